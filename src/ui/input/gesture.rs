//! A click or a drag on the board, in tiles.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::state::Area;

/// The radius of an Attack that is given by a click rather than by dragging out an area.
const CLICKED_ATTACK_RADIUS: u32 = 2;

/// A press of a mouse button and its release.
#[derive(Clone, Debug, PartialEq)]
pub struct Gesture {
    pub from: Tile,
    pub to: Tile,
    /// The tiles that the pointer passed over.
    pub trail: Vec<Tile>,
    /// The direction of the drag, or `None` for a click.
    pub dragged: Option<Facing>,
    /// Whether it was made with the right button.
    pub secondary: bool,
    /// Whether Shift was held when the button was pressed.
    pub shift: bool,
    /// The same for Ctrl, or on a Mac for Cmd.
    pub command: bool,
}

impl Gesture {
    /// A plain click of the left button.
    pub(super) fn click(tile: Tile) -> Self {
        Self { from: tile, to: tile, trail: vec![tile], dragged: None, secondary: false, shift: false, command: false }
    }

    pub(super) fn is_drag(&self) -> bool {
        self.dragged.is_some()
    }

    /// The area of an Attack, which is dragged out from its centre.
    pub fn area(&self) -> Area {
        let radius = if self.is_drag() { self.from.distance(self.to) } else { CLICKED_ATTACK_RADIUS };
        Area { centre: self.from, radius }
    }

    /// The box that has the gesture's two ends as opposite corners.
    pub fn rect(&self) -> Rect {
        Rect::at(self.from).including(self.to)
    }
}
