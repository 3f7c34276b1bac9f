//! Turning gestures into edits: painting troops and ground, and dragging out formations.

use std::collections::BTreeSet;

use super::controls::{Controls, Gesture};
use super::copying;
use super::frontage::{self, Frontage};
use crate::grid::{Facing, Rect, Tile};
use crate::history::Edit;
use crate::lab::FormationPreview;
use crate::rules::content::{Id, TunableValues};
use crate::rules::edit::{FormationSetup, UnitSetup};
use crate::rules::formation::Design;
use crate::rules::movement::placement;
use crate::rules::state::{Actor, SideId};
use crate::rules::{Battle, Fault, limits};

const MOST_PAINTED: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// Selects, and drags units and formations about.
    Hand,
    Eraser,
    /// Places a copy of the selection.
    Stamp,
    Unit(Id),
    Terrain(Id),
    Level(u8),
}

pub struct Brush {
    pub tool: Tool,
    pub side: SideId,
    /// None faces the enemy.
    pub facing: Option<Facing>,
    /// Tiles across.
    pub size: u32,
    /// The formation in which units are placed. None paints them loose.
    pub shape: Option<Id>,
    pub ranks: u32,
    /// If there are any, a formation has these in place of the tool's unit.
    pub troops: Vec<(Id, u32)>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { tool: Tool::Hand, side: SideId(0), facing: None, size: 1, shape: None, ranks: 2, troops: Vec::new() }
    }
}

pub fn facing_of(battle: &Battle, actor: Actor) -> Facing {
    match actor {
        Actor::Unit(unit) => battle[unit].facing,
        Actor::Formation(formation) => battle[formation].facing,
    }
}

/// A formation that is to be placed, as it would stand.
pub fn sketch(battle: &Battle, side: SideId, body: &FormationSetup) -> Result<FormationPreview, Fault> {
    let design = Design { kind: body.kind, params: &body.params };
    FormationPreview::new(
        (battle.rules(), &battle.state().chosen),
        design,
        &body.units,
        body.facing,
        battle[side].faction.clone(),
    )
}

impl Brush {
    /// What the hand picks up at a tile: a formation, unless that one member alone is selected.
    pub fn held(controls: &Controls, battle: &Battle, tile: Tile) -> Option<Actor> {
        let unit = battle.unit_at(tile)?;
        let is_alone = controls.selection.len() == 1 && controls.selection.contains(&unit);
        Some(if is_alone { Actor::Unit(unit) } else { battle.state().mover(unit) })
    }

    /// Toward the enemy if there is one, else across the map, and square to its edges.
    fn facing_at(&self, battle: &Battle, tile: Tile) -> Facing {
        let enemies = battle.units().filter(|&unit| !battle.is_friend(self.side, unit)).map(|unit| battle[unit].at);
        let way = Tile::centre_of(enemies).unwrap_or(Tile::new(battle.bounds().width() / 2, tile.y)) - tile;
        let square = if way.x.abs() >= way.y.abs() { Tile::new(way.x, 0) } else { Tile::new(0, way.y) };
        self.facing.or(Tile::default().direction_to(square)).unwrap_or(Facing::E)
    }

    pub fn covered(&self, battle: &Battle, gesture: &Gesture) -> Vec<Tile> {
        let before = (self.size as i32 - 1) / 2;
        let size = self.size as i32;
        let dab = |tile: Tile| {
            Rect::of_size(size, size).tiles().map(move |offset| (offset, tile + offset - Tile::new(before, before)))
        };
        let is_round = |&(offset, _): &(Tile, Tile)| {
            (offset + offset).spread(Tile::new(size - 1, size - 1)) <= i64::from(size * size)
        };
        let tiles: BTreeSet<Tile> = match gesture.shift {
            true => gesture.rect().within(battle.bounds()).tiles().collect(),
            false => gesture.trail.iter().copied().flat_map(dab).filter(is_round).map(|(_, tile)| tile).collect(),
        };
        tiles.into_iter().filter(|&tile| battle.bounds().contains(tile)).collect()
    }

    fn formation(&self, battle: &Battle, (unit, kind): (Id, Id), gesture: &Gesture) -> FormationSetup {
        let front = Frontage::of(gesture);
        let definition = &battle.rules().formations[kind];
        let count = (front.width.unwrap_or(6) * self.ranks).clamp(definition.min as u32, limits::SLOTS as u32);
        let units = if self.troops.is_empty() { vec![(unit, count)] } else { self.troops.clone() };
        // Whichever end the drag began at, it does not turn its back on the enemy.
        let toward = self.facing_at(battle, front.middle);
        let facing =
            front.facing.map_or(toward, |facing| if facing.angle_to(toward) > 2 { facing.turned(4) } else { facing });
        let body = FormationSetup {
            name: None,
            kind,
            at: front.middle,
            facing,
            stance: None,
            units,
            loose: false,
            params: TunableValues::new(),
        };
        let measure = |params: &TunableValues| {
            let seating =
                sketch(battle, self.side, &FormationSetup { params: params.clone(), ..body.clone() }).ok()?.seating;
            seating.left_out.is_empty().then(|| frontage::width_of(&seating))
        };
        FormationSetup {
            params: front.width.map(|width| frontage::params_for(definition, width, measure)).unwrap_or_default(),
            ..body
        }
    }

    /// None where the gesture is for selecting.
    pub fn edits(&self, battle: &Battle, controls: &Controls, gesture: &Gesture) -> Option<Vec<Edit>> {
        let held = Self::held(controls, battle, gesture.from);
        let tiles = self.covered(battle, gesture);
        let place = |actor| battle.state().place_of(actor);
        Some(match (self.tool, held) {
            (_, Some(actor)) if gesture.secondary => {
                vec![Edit::Relocate(actor, place(actor), gesture.dragged.unwrap_or(facing_of(battle, actor).turned(1)))]
            }
            _ if gesture.secondary => Vec::new(),
            (Tool::Hand, Some(actor)) if gesture.dragged.is_some() => {
                let shift = gesture.to - gesture.from;
                let selected = controls.actors(battle);
                let mut moved = if selected.contains(&actor) { selected } else { vec![actor] };
                // The foremost first, so that none is set down where another still stands.
                moved.sort_by_key(|&actor| -place(actor).dot(shift));
                moved
                    .into_iter()
                    .map(|actor| Edit::Relocate(actor, place(actor) + shift, facing_of(battle, actor)))
                    .collect()
            }
            (Tool::Hand, _) => return None,
            (Tool::Stamp, _) => copying::stamped(battle, &controls.actors(battle), self.side, gesture.to),
            (Tool::Eraser, _) => {
                vec![Edit::Remove(tiles.into_iter().filter_map(|tile| battle.unit_at(tile)).collect())]
            }
            (Tool::Terrain(terrain), _) => vec![Edit::Paint(tiles, terrain)],
            (Tool::Level(level), _) => vec![Edit::Level(tiles, level)],
            (Tool::Unit(unit), _) if let Some(kind) = self.shape => {
                vec![Edit::PlaceFormation(self.side, self.formation(battle, (unit, kind), gesture))]
            }
            (Tool::Unit(kind), _) => {
                let is_one = tiles.len() == 1;
                let facing = self.facing_at(battle, gesture.from);
                let free =
                    tiles.into_iter().filter(|&tile| is_one || placement::check_vacant(battle, kind, tile).is_ok());
                free.take(MOST_PAINTED)
                    .map(|at| Edit::PlaceUnit(self.side, UnitSetup { name: None, kind, at, facing, stance: None }))
                    .collect()
            }
        })
    }
}
