//! Turns gestures into edits while a battle is being set up: painting troops and ground, and dragging out formations.

use std::collections::BTreeSet;

use crate::grid::{Facing, Rect, Tile};
use crate::history::Edit;
use crate::lab::FormationPreview;
use crate::rules::content::{Id, TunableValues};
use crate::rules::edit::{FormationSetup, UnitSetup};
use crate::rules::formation::Design;
use crate::rules::movement::placement;
use crate::rules::state::{Actor, SideId};
use crate::rules::{Battle, Fault, limits};
use crate::ui::input::actors::facing_of;
use crate::ui::input::controls::Controls;
use crate::ui::input::copying::copies_at;
use crate::ui::input::frontage::{Frontage, Part, extent_if_all_seated, params_for_width};
use crate::ui::input::gesture::Gesture;

/// One gesture paints no more loose units than this.
const MAX_PAINTED_UNITS: usize = 2000;
/// A formation that is placed by a click has this many men for each rank.
const DEFAULT_WIDTH: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// Selects, and drags units and formations about.
    Hand,
    Eraser,
    /// Places a copy of the selection.
    Stamp,
    Unit(Id),
    Terrain(Id),
    /// Paints the height of the ground.
    Level(u8),
}

pub struct Brush {
    pub tool: Tool,
    pub side: SideId,
    /// With `None`, new troops face the enemy.
    pub facing: Option<Facing>,
    /// The brush's diameter, in tiles.
    pub size: u32,
    /// The type of formation in which units are placed. With `None`, they are painted loose.
    pub shape: Option<Id>,
    pub ranks: u32,
    /// Unit types and their counts. Unless this is empty, a new formation has these instead of the tool's unit.
    pub troops: Vec<(Id, u32)>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { tool: Tool::Hand, side: SideId(0), facing: None, size: 1, shape: None, ranks: 2, troops: Vec::new() }
    }
}

impl Brush {
    /// The edits that a gesture asks for, or `None` if the gesture is for selecting.
    pub fn edits(&self, battle: &Battle, controls: &Controls, gesture: &Gesture) -> Option<Vec<Edit>> {
        let grabbed = grabbed_actor(battle, controls, gesture.from);
        if gesture.secondary {
            let Some(actor) = grabbed else { return Some(Vec::new()) };
            return Some(vec![turn_edit(battle, actor, gesture)]);
        }

        let edits = match self.tool {
            Tool::Hand => {
                if !gesture.is_drag() {
                    return None;
                }
                drag_edits(battle, controls, grabbed?, gesture)
            }
            Tool::Stamp => copies_at(battle, &controls.selected_actors(battle), self.side, gesture.to),
            Tool::Eraser => {
                let tiles = self.painted_tiles(battle, gesture);
                vec![Edit::Remove(tiles.into_iter().filter_map(|tile| battle.unit_at(tile)).collect())]
            }
            Tool::Terrain(terrain) => vec![Edit::Paint(self.painted_tiles(battle, gesture), terrain)],
            Tool::Level(level) => vec![Edit::Level(self.painted_tiles(battle, gesture), level)],
            Tool::Unit(unit) => match self.shape {
                Some(kind) => vec![Edit::PlaceFormation(self.side, self.new_formation(battle, kind, unit, gesture))],
                None => self.loose_unit_edits(battle, unit, gesture),
            },
        };
        Some(edits)
    }

    /// The tiles of the map that the brush passes over. With Shift, they are those of the box that was dragged out.
    pub(super) fn painted_tiles(&self, battle: &Battle, gesture: &Gesture) -> Vec<Tile> {
        let bounds = battle.bounds();
        let mut tiles = BTreeSet::new();
        if gesture.shift {
            tiles.extend(gesture.rect().within(bounds).tiles());
        } else {
            let footprint = self.footprint();
            for &centre in &gesture.trail {
                tiles.extend(footprint.iter().map(|&offset| centre + offset));
            }
        }
        tiles.into_iter().filter(|&tile| bounds.contains(tile)).collect()
    }

    /// The tiles of the round brush, as offsets from the tile under the pointer.
    fn footprint(&self) -> Vec<Tile> {
        let size = self.size as i32;
        // The coordinates are doubled, because the middle of a brush of even size lies between tiles.
        let doubled_middle = Tile::new(size - 1, size - 1);
        let is_in_circle = |&tile: &Tile| (tile + tile).distance_squared(doubled_middle) <= i64::from(size * size);
        let under_pointer = Tile::new((size - 1) / 2, (size - 1) / 2);
        Rect::of_size(size, size).tiles().filter(is_in_circle).map(|tile| tile - under_pointer).collect()
    }

    /// The facing of troops that are placed at a tile. Unless the player has chosen one, it is toward the enemy, or
    /// with no enemy toward the middle of the map, and it is never diagonal.
    fn facing_at(&self, battle: &Battle, tile: Tile) -> Facing {
        if let Some(chosen) = self.facing {
            return chosen;
        }

        let enemies = battle.units().filter(|&unit| !battle.is_friend(self.side, unit));
        let enemy_centre = Tile::centre_of(enemies.map(|unit| battle[unit].at));
        let target = enemy_centre.unwrap_or(Tile::new(battle.bounds().width() / 2, tile.y));
        let offset = target - tile;
        let along_axis = if offset.x.abs() >= offset.y.abs() { Tile::new(offset.x, 0) } else { Tile::new(0, offset.y) };
        Tile::default().direction_to(along_axis).unwrap_or(Facing::E)
    }

    /// A stroke skips the tiles that are not free. A single tile is always tried, so that the player is told why not.
    fn loose_unit_edits(&self, battle: &Battle, kind: Id, gesture: &Gesture) -> Vec<Edit> {
        let tiles = self.painted_tiles(battle, gesture);
        let is_single_tile = tiles.len() == 1;
        let facing = self.facing_at(battle, gesture.from);

        let is_usable = |&tile: &Tile| is_single_tile || placement::check_vacant(battle, kind, tile).is_ok();
        let place = |at| Edit::PlaceUnit(self.side, UnitSetup { name: None, kind, at, facing, stance: None });
        tiles.into_iter().filter(is_usable).take(MAX_PAINTED_UNITS).map(place).collect()
    }

    /// A formation of type `kind` whose front is the line that was dragged.
    fn new_formation(&self, battle: &Battle, kind: Id, unit: Id, gesture: &Gesture) -> FormationSetup {
        let mut front = Frontage::of(gesture);
        let definition = &battle.rules().formations[kind];
        let wanted_count = front.width.unwrap_or(DEFAULT_WIDTH) * self.ranks;
        let count = wanted_count.clamp(definition.min as u32, limits::SLOTS as u32);
        let units = if self.troops.is_empty() { vec![(unit, count)] } else { self.troops.clone() };

        // Whichever end the drag began at, the formation does not turn its back on the enemy.
        let usual_facing = self.facing_at(battle, front.middle);
        let mut facing = front.facing.unwrap_or(usual_facing);
        if facing.angle_to(usual_facing) > 2 {
            facing = facing.turned(4);
            front = front.turned_round();
        }

        let mut setup = FormationSetup {
            name: None,
            kind,
            at: front.middle,
            facing,
            stance: None,
            units,
            loose: false,
            params: TunableValues::new(),
        };
        if let Some(width) = front.width {
            setup.params = params_for_width(definition, width, |params| self.extent_with(battle, &setup, params));
            if let Some(extent) = self.extent_with(battle, &setup, &setup.params) {
                setup.at = front.anchor_for(Part::whole(width), extent);
            }
        }
        setup
    }

    /// The extent that a new formation would have with other parameters.
    fn extent_with(&self, battle: &Battle, setup: &FormationSetup, params: &TunableValues) -> Option<Rect> {
        let trial = FormationSetup { params: params.clone(), ..setup.clone() };
        let preview = preview_formation(battle, self.side, &trial).ok()?;
        extent_if_all_seated(&preview.seating)
    }
}

/// Works out how a formation that has not been placed yet would stand.
pub(super) fn preview_formation(
    battle: &Battle,
    side: SideId,
    setup: &FormationSetup,
) -> Result<FormationPreview, Fault> {
    let design = Design { kind: setup.kind, params: &setup.params };
    let faction = battle[side].faction.clone();
    FormationPreview::new(battle.rules(), &battle.state().chosen, design, &setup.units, setup.facing, faction)
}

/// What a press on a tile takes hold of. A member brings its whole formation, unless it alone is selected.
fn grabbed_actor(battle: &Battle, controls: &Controls, tile: Tile) -> Option<Actor> {
    let unit = battle.unit_at(tile)?;
    if controls.sole_unit() == Some(unit) { Some(Actor::Unit(unit)) } else { Some(battle.state().mover(unit)) }
}

/// A drag turns the actor to face along it, and a click turns it by an eighth.
fn turn_edit(battle: &Battle, actor: Actor, gesture: &Gesture) -> Edit {
    let facing = gesture.dragged.unwrap_or(facing_of(battle, actor).turned(1));
    Edit::Relocate(actor, battle.state().place_of(actor), facing)
}

/// Moves the grabbed actor by the length of the drag. If it is selected, the rest of the selection moves too.
fn drag_edits(battle: &Battle, controls: &Controls, grabbed: Actor, gesture: &Gesture) -> Vec<Edit> {
    let state = battle.state();
    let offset = gesture.to - gesture.from;
    let selected = controls.selected_actors(battle);
    let mut moved = if selected.contains(&grabbed) { selected } else { vec![grabbed] };

    // The foremost moves first, so that none is set down where another still stands.
    moved.sort_by_key(|&actor| -state.place_of(actor).dot(offset));
    let relocate = |actor| Edit::Relocate(actor, state.place_of(actor) + offset, facing_of(battle, actor));
    moved.into_iter().map(relocate).collect()
}
