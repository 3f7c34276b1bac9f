//! The editor's changes, which ignore the rules of play.

use crate::grid::{Facing, Tile};
use crate::rules::content::Id;
use crate::rules::movement::{footing, placement};
use crate::rules::state::{Actor, Dice, Event, Map, Settings, Side, Stream, UnitId};
use crate::rules::{Battle, Failure, Refusal, limits, require};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Makes an edit, which is allowed at any time and reopens a finished battle. If it takes a side's last unit away,
/// nobody wins: the battle goes on uncontested.
pub fn apply<T>(battle: &mut Battle, edit: impl FnOnce(&mut Battle) -> Result<T, Failure>) -> Result<T, Failure> {
    battle.transact(|battle| {
        let result = battle.privileged(|battle, _| edit(battle))?;
        let contested = battle.occupancy().has_enemies_standing();
        if battle.outcome().is_some() || battle.state().progress.contested != contested {
            battle.emit(Event::BattleReopened { contested });
        }
        Ok(result)
    })
}

/// Sets a unit, or a whole formation in its slots, down somewhere else.
pub fn relocate(battle: &mut Battle, actor: Actor, at: Tile, facing: Facing) -> Result<(), Failure> {
    require(battle.state().is_alive(actor), Refusal::NotAllowed("it is no longer on the board"))?;
    require(battle.bounds().contains(at), Refusal::OffMap(at))?;
    battle.transact(|battle| {
        match actor {
            Actor::Unit(unit) => set_down(battle, actor, unit, at, facing)?,
            Actor::Formation(formation) => {
                battle.emit(Event::Anchored { formation, anchor: at, facing });
                let seated: Vec<_> = battle[formation].seated().collect();
                for (slot, unit) in seated {
                    let slot_tile = battle[formation].slot_tile(slot);
                    let slot_facing = battle[formation].slot_facing(slot);
                    set_down(battle, actor, unit, slot_tile, slot_facing)?;
                }
            }
        }
        Ok(())
    })
}

/// Sets down one unit of the actor that is being moved. It may take a tile from another, who will be moved too.
fn set_down(battle: &mut Battle, moved: Actor, unit: UnitId, at: Tile, facing: Facing) -> Result<(), Failure> {
    placement::check_ground(footing::ground_of(battle, unit), at)?;
    let moves_too = |other: UnitId| other == unit || battle.state().mover(other) == moved;
    require(battle.unit_at(at).is_none_or(moves_too), Refusal::Occupied(at))?;
    battle.emit(Event::SetDown { unit, at, facing });
    Ok(())
}

/// Paints tiles with a terrain. It skips any tile whose unit could not stand on that terrain.
pub fn paint(battle: &mut Battle, tiles: &[Tile], terrain: Id) -> Result<(), Failure> {
    let could_stay = |unit| battle.rules().terrains[terrain].cost_for(&battle.kind_of(unit).classes).is_some();
    let painted: FxHashSet<Tile> =
        tiles.iter().copied().filter(|&tile| battle.unit_at(tile).is_none_or(could_stay)).collect();
    let old = Arc::clone(&battle.state().map);
    redraw(battle, old.width, old.height, |tile| {
        if painted.contains(&tile) { terrain } else { old.terrain(tile).unwrap_or(terrain) }
    })
}

/// Resizes the map, keeping its top left corner. New tiles are open ground.
pub fn resize(battle: &mut Battle, width: i32, height: i32) -> Result<(), Failure> {
    let allowed = 1..=limits::MAP_SIDE;
    let is_allowed = allowed.contains(&width) && allowed.contains(&height);
    require(is_allowed, Refusal::NotAllowed("a map is 1 to 1024 tiles a side"))?;

    let actors = battle.units().map(Actor::Unit).chain(battle.formations().map(Actor::Formation));
    let cut_off = actors.map(|actor| battle.state().place_of(actor)).any(|tile| tile.x >= width || tile.y >= height);
    require(!cut_off, Refusal::NotAllowed("units stand on the part that would be cut off"))?;

    let old = Arc::clone(&battle.state().map);
    let open = battle.rules().open_ground().unwrap_or(old.legend[0]);
    redraw(battle, width, height, |tile| old.terrain(tile).unwrap_or(open))
}

/// Replaces the map's size and terrain, and keeps its elevation.
pub(in crate::rules) fn redraw(
    battle: &mut Battle,
    width: i32,
    height: i32,
    terrain_at: impl Fn(Tile) -> Id,
) -> Result<(), Failure> {
    let map = Map::drawn(width, height, terrain_at).ok_or(Refusal::NotAllowed("a map has at most 256 terrains"))?;
    let map = map.raised(|tile| battle.state().map.level(tile));
    replace_map(battle, map)
}

pub fn set_level(battle: &mut Battle, tiles: &[Tile], level: u8) -> Result<(), Failure> {
    require(level <= limits::LEVEL, Refusal::NotAllowed("elevation runs from 0 to 9"))?;
    let old = Arc::clone(&battle.state().map);
    let raised = tiles.iter().collect::<FxHashSet<_>>();
    let level_at = |tile| if raised.contains(&tile) { level } else { old.level(tile) };
    replace_map(battle, Map::clone(&old).raised(level_at))
}

fn replace_map(battle: &mut Battle, map: Map) -> Result<(), Failure> {
    battle.change(|battle| {
        if map != *battle.state().map {
            battle.emit(Event::MapChanged(Arc::new(map)));
        }
    })
}

pub fn set_sides(battle: &mut Battle, sides: Vec<Side>) -> Result<(), Failure> {
    require((1..=limits::SIDES).contains(&sides.len()), Refusal::NotAllowed("a battle has 1 to 64 sides"))?;
    let keeps_used_sides = battle.state().units.iter().all(|unit| unit.side.index() < sides.len());
    require(keeps_used_sides, Refusal::NotAllowed("a side that has had units cannot be taken away"))?;

    let names: BTreeSet<&str> = sides.iter().map(|side| side.name.as_str()).filter(|name| !name.is_empty()).collect();
    require(names.len() == sides.len(), Refusal::NotAllowed("each side needs a name of its own"))?;

    battle.change(|battle| battle.emit(Event::SidesChanged(sides)))
}

/// A new seed starts the dice afresh.
pub fn set_settings(battle: &mut Battle, settings: Settings) -> Result<(), Failure> {
    require(settings.turn_limit > 0, Refusal::NotAllowed("the turn limit is at least 1"))?;
    battle.change(|battle| {
        if settings.seed != battle.state().settings.seed {
            for (stream, dice) in [Stream::Rules, Stream::Stances].into_iter().zip(Dice::streams(settings.seed)) {
                battle.emit(Event::DiceDrawn { stream, dice });
            }
        }
        battle.emit(Event::SettingsChanged(settings));
    })
}
