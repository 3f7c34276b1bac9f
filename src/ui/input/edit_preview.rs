//! Previews what a gesture would do while a battle is being set up.

use crate::grid::Rect;
use crate::history::Edit;
use crate::rules::edit::FormationSetup;
use crate::rules::state::SideId;
use crate::rules::{Battle, format_number};
use crate::ui::input::actors::units_of;
use crate::ui::input::brush::{Brush, Tool, preview_formation};
use crate::ui::input::controls::Controls;
use crate::ui::input::gesture::Gesture;
use crate::ui::input::previews::{Preview, member_places};
use crate::ui::render::canvas::Ink;
use crate::ui::render::marks::Mark;
use crate::ui::theme::HOSTILE_INK;

const MAX_TINTED_TILES: usize = 20_000;

impl Preview {
    pub fn of_edit(battle: &Battle, brush: &Brush, controls: &Controls, gesture: &Gesture) -> Self {
        let mut preview = Self::default();
        let Some(edits) = brush.edits(battle, controls, gesture) else {
            // The gesture is for selecting, so a drag shows its box.
            if gesture.is_drag() {
                preview.marks.push(Mark::Area(gesture.rect(), Ink::WHITE));
            }
            return preview;
        };

        for edit in edits {
            match edit {
                Edit::PlaceUnit(side, unit) => {
                    preview.marks.push(Mark::Ghost { kind: unit.kind, side, at: unit.at, facing: unit.facing });
                }
                Edit::PlaceFormation(side, setup) => preview.show_new_formation(battle, side, &setup),
                Edit::Relocate(actor, to, facing) => {
                    let offset = to - battle.state().place_of(actor);
                    for unit in units_of(battle, actor) {
                        preview.marks.push(Mark::Destination(battle[unit].at + offset, Some(facing)));
                    }
                }
                _ => preview.show_painted_tiles(battle, brush, gesture),
            }
        }

        if !preview.refused {
            preview.show_cost_of_ghosts(battle);
        }
        preview
    }

    fn show_new_formation(&mut self, battle: &Battle, side: SideId, setup: &FormationSetup) {
        let formation = match preview_formation(battle, side, setup) {
            Ok(formation) => formation,
            Err(fault) => {
                self.refuse(fault);
                return;
            }
        };

        for place in member_places(&formation.seating) {
            let kind = formation.battle[place.unit].kind;
            self.marks.push(Mark::Ghost { kind, side, at: place.tile + setup.at, facing: place.facing });
        }

        if let Some((_, reason)) = formation.seating.left_out.first() {
            self.refuse(reason);
        } else if let Some(reason) = &formation.refusal {
            self.refuse(reason);
        }
    }

    fn show_painted_tiles(&mut self, battle: &Battle, brush: &Brush, gesture: &Gesture) {
        let ink = match brush.tool {
            Tool::Terrain(terrain) => Ink::of(battle.rules().terrains[terrain].colour).faded(0.8),
            Tool::Eraser => HOSTILE_INK.faded(0.4),
            _ => Ink::WHITE.faded(0.3),
        };
        for tile in brush.painted_tiles(battle, gesture).into_iter().take(MAX_TINTED_TILES) {
            self.marks.push(Mark::Tint(tile, ink));
        }
        self.marks.push(Mark::Area(Rect::at(gesture.to), Ink::WHITE));
    }

    /// Says how many units would be placed and what they cost, if there is more than one.
    fn show_cost_of_ghosts(&mut self, battle: &Battle) {
        let mut count = 0;
        let mut cost = 0.0;
        for mark in &self.marks {
            if let Mark::Ghost { kind, .. } = *mark {
                count += 1;
                cost += battle.rules().units[kind].cost;
            }
        }
        if count > 1 {
            self.add_line(format!("{count} men, costing {}", format_number(cost)));
        }
    }
}
