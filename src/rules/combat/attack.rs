//! Whether a unit can attack, and whom its weapon reaches.

use crate::grid::{Facing, Tile};
use crate::rules::combat::{Engagement, engagement, sight};
use crate::rules::content::{Stat, Weapon};
use crate::rules::state::UnitId;
use crate::rules::{Battle, Failure, Refusal, limits, require, stats};

pub fn attacks_left(battle: &Battle, unit: UnitId) -> u32 {
    let attacks =
        stats::whole_on_turn(stats::value(battle, unit, Stat::AttackRate), battle.turn()).min(limits::ATTACKS);
    if battle[unit].turn.acted { 0 } else { attacks.saturating_sub(battle[unit].turn.attacks) }
}

/// The conditions that attacks and attack skills share.
#[inline]
pub(in crate::rules) fn check_free_to_fight(battle: &Battle, unit: UnitId) -> Result<(), Refusal> {
    if let Some(kind) = battle.stats_of(unit).forbidden_by {
        return Err(Refusal::FormationForbids(kind));
    }
    if battle[unit].turn.marched && !battle.kind_of(unit).attacks_on_the_move { Err(Refusal::Marching) } else { Ok(()) }
}

pub fn check_can_attack(battle: &Battle, unit: UnitId) -> Result<(), Refusal> {
    require(stats::weapon(battle, unit).is_some(), Refusal::Unarmed)?;
    check_free_to_fight(battle, unit)?;
    require(attacks_left(battle, unit) > 0, Refusal::OutOfAttacks)
}

/// Whether the attacker's weapon would reach the target from a tile, facing one way.
pub fn check_reach(
    battle: &Battle,
    attacker: UnitId,
    from: Tile,
    facing: Facing,
    target: UnitId,
) -> Result<(), Failure> {
    let (side, to) = (battle[attacker].side, battle[target].at);
    require(battle[target].alive() && battle[target].side != side, Refusal::WrongTarget("a living enemy"))?;
    let (distance, range) = (from.distance(to), stats::range(battle, attacker));
    if stats::weapon(battle, attacker) == Some(Weapon::Missile) {
        require(distance <= range, Refusal::TooFar { distance, range })?;
        return Ok(require(has_shot(battle, attacker, from, target), Refusal::Hidden)?);
    }
    require(distance <= range.max(1), Refusal::TooFar { distance, range: range.max(1) })?;
    let direction = from.direction_to(to).unwrap_or(facing);
    if distance <= 1 {
        // A hook that widens a unit's engagement widens its reach with it.
        let as_it_stands = (from, facing) == (battle[attacker].at, battle[attacker].facing);
        let engaged = facing.angle_to(direction) <= 1
            || (as_it_stands && engagement::engages_toward(battle, attacker, direction)? != Engagement::None);
        return Ok(require(engaged, Refusal::OutsideArc)?);
    }
    require(direction == facing && facing.offset().cross(to - from) == 0, Refusal::OutsideArc)?;
    let screened = from.line_to(to).any(|tile| tile != to && battle.enemy_at(side, tile).is_some());
    Ok(require(!screened && battle.ground().clear_line(from, to), Refusal::Hidden)?)
}

/// Whether a shooter on a tile has a clear line to an enemy whom it or its side sees, at whatever range.
#[inline]
pub(in crate::rules) fn has_shot(battle: &Battle, shooter: UnitId, from: Tile, target: UnitId) -> bool {
    let to = battle[target].at;
    battle.ground().clear_line(from, to)
        && (from.distance(to) <= stats::sight(battle, shooter) || sight::sees(battle, battle[shooter].side, target))
}
