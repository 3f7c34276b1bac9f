//! Turning gestures into edits.

use super::controls::{Controls, Gesture};
use super::session::Session;
use crate::grid::{Facing, Tile};
use crate::history::{Action, Edit};
use crate::rules::Battle;
use crate::rules::content::Id;
use crate::rules::edit::{FormationSetup, UnitSetup};
use crate::rules::movement::placement;
use crate::rules::state::{Actor, SideId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// Selects, and drags units and formations about.
    Hand,
    Eraser,
    Unit(Id),
    Formation(Id),
    Terrain(Id),
    Level(u8),
}

pub struct Editor {
    pub tool: Tool,
    pub side: SideId,
    pub facing: Facing,
    /// The roster of a formation to place.
    pub troops: Vec<(Id, u32)>,
}

impl Default for Editor {
    fn default() -> Self {
        Self { tool: Tool::Hand, side: SideId(0), facing: Facing::E, troops: Vec::new() }
    }
}

impl Editor {
    /// What the hand picks up at a tile: a formation, unless that one member alone is selected.
    pub fn held(controls: &Controls, battle: &Battle, tile: Tile) -> Option<Actor> {
        let unit = battle.unit_at(tile)?;
        Some(if controls.selection.len() == 1 && controls.selection.contains(&unit) {
            Actor::Unit(unit)
        } else {
            battle.state().mover(unit)
        })
    }

    pub fn interpret(
        &self,
        session: &Session,
        controls: &mut Controls,
        gesture: Gesture,
    ) -> Result<Vec<Action>, &'static str> {
        let (battle, side) = (session.battle(), self.side);
        let (held, tiles) = (Self::held(controls, battle, gesture.from), gesture.rect().within(battle.bounds()));
        let edits = match (self.tool, held, gesture.dragged) {
            (_, Some(actor), Some(facing)) if gesture.secondary => {
                vec![Edit::Relocate(actor, battle.state().place_of(actor), facing)]
            }
            (_, Some(actor), None) if gesture.secondary => vec![turned(battle, actor)],
            _ if gesture.secondary => Vec::new(),
            (Tool::Hand, Some(actor), Some(_)) => {
                vec![Edit::Relocate(
                    actor,
                    battle.state().place_of(actor) + (gesture.to - gesture.from),
                    facing_of(battle, actor),
                )]
            }
            (Tool::Hand, ..) => {
                controls.change_selection(session, gesture);
                Vec::new()
            }
            (Tool::Eraser, ..) => vec![Edit::Remove(tiles.tiles().filter_map(|tile| battle.unit_at(tile)).collect())],
            (Tool::Terrain(terrain), ..) => vec![Edit::Paint(tiles.tiles().collect(), terrain)],
            (Tool::Level(level), ..) => vec![Edit::Level(tiles.tiles().collect(), level)],
            (Tool::Unit(kind), _, dragged) => {
                let free = gesture
                    .rect()
                    .tiles()
                    .filter(|&tile| dragged.is_none() || placement::check_vacant(battle, kind, tile).is_ok())
                    .take(2000);
                free.map(|at| {
                    Edit::PlaceUnit(side, UnitSetup { name: None, kind, at, facing: self.facing, stance: None })
                })
                .collect()
            }
            (Tool::Formation(kind), _, dragged) => {
                let (at, facing, units) = (gesture.from, dragged.unwrap_or(self.facing), self.troops.clone());
                if units.is_empty() {
                    return Err("Give the formation some units first");
                }
                vec![Edit::PlaceFormation(
                    side,
                    FormationSetup {
                        name: None,
                        kind,
                        at,
                        facing,
                        stance: None,
                        units,
                        loose: false,
                        params: Default::default(),
                    },
                )]
            }
        };
        Ok(edits.into_iter().map(Action::Edit).collect())
    }
}

fn facing_of(battle: &Battle, actor: Actor) -> Facing {
    match actor {
        Actor::Unit(unit) => battle[unit].facing,
        Actor::Formation(formation) => battle[formation].facing,
    }
}

/// An eighth of a turn clockwise.
fn turned(battle: &Battle, actor: Actor) -> Edit {
    Edit::Relocate(actor, battle.state().place_of(actor), facing_of(battle, actor).turned(1))
}
