//! The input of the renderer, and the captions that its parts put on the field.

use std::collections::BTreeSet;

use egui::Pos2;

use crate::grid::Tile;
use crate::rules::Battle;
use crate::rules::combat::sight;
use crate::rules::state::{SideId, UnitId};
use crate::ui::render::animation::Animation;
use crate::ui::render::camera::Camera;
use crate::ui::render::canvas::Ink;
use crate::ui::render::marks::Mark;

/// Everything that a picture of the field depends on.
pub struct Scene<'a> {
    /// The battle as far as the player may know it.
    pub battle: &'a Battle,
    /// The revision of the rules, and that of the battle. Whatever is slow to draw is cached until they change.
    pub revisions: (u64, u64),
    pub camera: Camera,
    pub animation: &'a Animation,
    pub selection: &'a BTreeSet<UnitId>,
    /// Under fog of war, only what these sides can see is shown.
    pub watchers: Option<&'a [SideId]>,
    pub marks: &'a [Mark],
    /// The parts of the screen that panels cover. No banner is placed there.
    pub covered: &'a [egui::Rect],
}

impl Scene<'_> {
    pub(super) fn rules_revision(&self) -> u64 {
        let (rules, _battle) = self.revisions;
        rules
    }

    pub(super) fn is_fogged(&self, tile: Tile) -> bool {
        let Some(sides) = self.watchers else { return false };
        !sides.iter().any(|&side| sight::sees_tile(self.battle, side, tile))
    }

    /// Where a unit is drawn, which is between two tiles while it walks.
    pub(super) fn screen_position(&self, unit: UnitId) -> Pos2 {
        self.camera.to_screen(self.animation.position(unit, self.battle[unit].at))
    }
}

/// A line of text on the field.
pub struct Caption {
    /// The middle of its bottom edge.
    pub at: Pos2,
    pub text: String,
    pub ink: Ink,
}
