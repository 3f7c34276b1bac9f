//! What an order or an edit would do, shown before it is given. All of it comes from the rules' own checks.
//!
//! `order_preview` and `edit_preview` make the previews.

use crate::grid::{Facing, Tile};
use crate::rules::capitalised;
use crate::rules::formation::Seating;
use crate::rules::state::UnitId;
use crate::ui::render::marks::Mark;

#[derive(Default)]
pub struct Preview {
    pub marks: Vec<Mark>,
    /// The text of the tooltip beside the pointer. The first line is its title.
    pub lines: Vec<String>,
    /// Whether the rules would refuse the action, in which case the text says why.
    pub refused: bool,
}

impl Preview {
    /// Replaces the text by the reason for a refusal.
    pub(super) fn refuse(&mut self, reason: impl ToString) {
        self.lines = vec![capitalised(&reason.to_string())];
        self.refused = true;
    }

    pub(super) fn add_line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }
}

/// Where a member of a formation would stand.
pub(super) struct MemberPlace {
    pub unit: UnitId,
    pub tile: Tile,
    pub facing: Facing,
}

pub(super) fn member_places(seating: &Seating) -> impl Iterator<Item = MemberPlace> {
    seating.seats.iter().enumerate().filter_map(|(index, &seat)| {
        let unit = seat?;
        let placed = seating.placed(index);
        Some(MemberPlace { unit, tile: placed.tile, facing: seating.facing.turned(placed.slot.facing as i32) })
    })
}
