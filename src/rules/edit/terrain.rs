//! Changing the ground under a battle.

use crate::grid::Tile;
use crate::rules::content::Id;
use crate::rules::edit::effects;
use crate::rules::movement::placement;
use crate::rules::state::{Event, FormationId, UnitId};
use crate::rules::{Battle, Failure, Fault, Refusal, require};

/// Changes one tile's terrain. A unit that can no longer stand there is set down on the nearest free tile.
pub fn set(battle: &mut Battle, tile: Tile, terrain: Id) -> Result<(), Failure> {
    let map = &battle.state().map;
    let old = map.terrain(tile).ok_or(Refusal::OffMap(tile))?;
    let has_room = map.legend.len() <= usize::from(u8::MAX) || map.legend.contains(&terrain);
    require(has_room, Refusal::NotAllowed("a map has at most 256 terrains"))?;

    Ok(battle.transact(|battle| {
        if old != terrain {
            battle.emit(Event::TerrainSet { tile, terrain, old });
        }
        // This is a loop because two units may be on one tile in the middle of a move.
        while let Some(unit) = battle.unit_at(tile)
            && !placement::can_stand(battle, unit, tile)
        {
            displace(battle, unit)?;
        }

        let anchored: Vec<FormationId> = battle.formations().filter(|&id| battle[id].anchor == tile).collect();
        for formation in anchored {
            keep_anchor_on_ground(battle, formation);
        }
        Ok::<_, Fault>(())
    })?)
}

/// Moves a unit to the nearest tile where it can stand, or takes it off the board if there is none.
pub(in crate::rules) fn displace(battle: &mut Battle, unit: UnitId) -> Result<(), Fault> {
    let facing = battle[unit].facing;
    let Some(at) = placement::refuge(battle, unit, facing) else { return effects::take_off_board(battle, unit) };
    battle.emit(Event::SetDown { unit, at, facing });
    Ok(())
}

fn keep_anchor_on_ground(battle: &mut Battle, formation: FormationId) {
    let old = battle[formation].anchor;
    let facing = battle[formation].facing;
    let can_stand = |tile| battle[formation].members().all(|unit| placement::can_stand(battle, unit, tile));
    if can_stand(old) {
        return;
    }

    // A member's tile is preferred, since it is on the same side of any wall as the members are.
    let member_tiles = battle[formation].members().map(|unit| battle[unit].at);
    let of_member = member_tiles.filter(|&tile| can_stand(tile)).min_by_key(|tile| tile.distance_squared(old));
    let nearest = of_member.or_else(|| placement::nearest_tile(battle.bounds(), old, facing.turned(4), can_stand));
    if let Some(anchor) = nearest {
        battle.emit(Event::Anchored { formation, anchor, facing });
    }
}
