//! A loose unit plans its move by what its side sees, and may then walk into an enemy that it did not see.

use crate::grid::{Rect, Tile};
use crate::rules::combat::{engagement, sight};
use crate::rules::hooks::{HookContext, HookKind};
use crate::rules::movement::placement;
use crate::rules::state::UnitId;
use crate::rules::{Battle, Fault, hooks};

/// The enemies in an area that a unit's side does not see.
pub(super) fn unseen_enemies(battle: &Battle, unit: UnitId, area: Rect) -> Vec<UnitId> {
    let side = battle[unit].side;
    let area = area.within(battle.bounds());
    let in_view = sight::in_plain_view(battle, unit, area);
    let mut unseen = Vec::new();
    if in_view != area {
        for enemy in battle.occupancy().within(area, battle.enemies_of(side)) {
            if !in_view.contains(enemy.at) && !sight::sees(battle, side, enemy.unit) {
                unseen.push(enemy.unit);
            }
        }
    }
    unseen
}

/// The part of a planned path that can be walked. It ends before an unseen enemy, or on a tile that one engages.
pub(super) fn walkable_part<'a>(battle: &Battle, unit: UnitId, path: &'a [Tile]) -> Result<&'a [Tile], Fault> {
    if path.is_empty() {
        return Ok(path);
    }
    if battle.kind_of(unit).flies {
        let can_land = |&tile: &Tile| placement::check_vacant(battle, battle[unit].kind, tile).is_ok();
        return Ok(&path[..path.iter().rposition(can_land).map_or(0, |last| last + 1)]);
    }
    let start = battle[unit].at;
    let extent = path.iter().fold(Rect::at(start), |extent, &tile| extent.including(tile));
    let unseen = unseen_enemies(battle, unit, extent.grown(1));
    if unseen.is_empty() {
        return Ok(path);
    }

    let engaged_tiles = tiles_engaged_by(battle, unit, &unseen)?;
    let is_wall =
        |tile| battle.enemy_at(battle[unit].side, tile).is_some() || !placement::can_stand(battle, unit, tile);
    let mut length = 0;
    let mut from = start;
    for &to in path {
        let is_between_walls = is_wall(Tile::new(from.x, to.y)) && is_wall(Tile::new(to.x, from.y));
        if is_wall(to) || is_between_walls {
            break;
        }
        length += 1;
        from = to;
        if engaged_tiles.contains(&to) {
            break;
        }
    }

    // The unit cannot stop on a friend.
    while length > 0 && battle.unit_at(path[length - 1]).is_some() {
        length -= 1;
    }
    Ok(&path[..length])
}

/// The tiles on which these enemies would stop the unit's move.
fn tiles_engaged_by(battle: &Battle, unit: UnitId, enemies: &[UnitId]) -> Result<Vec<Tile>, Fault> {
    let mut tiles = Vec::new();
    for &enemy in enemies {
        if hooks::apply(battle, HookKind::StoppedBy, Some(unit), HookContext::Contact { unit, enemy }, true)? {
            for direction in engagement::ways_engaged(battle, enemy, |_| true)? {
                tiles.push(battle[enemy].at.step(direction));
            }
        }
    }
    Ok(tiles)
}
