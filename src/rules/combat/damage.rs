//! Carrying out an attack, and changing health.

use crate::rules::combat::{AttackArc, Preview, Stand, blow, weapons};
use crate::rules::content::{Id, Weapon};
use crate::rules::formation::ranks;
use crate::rules::state::{Event, Health, Stream, UnitId};
use crate::rules::stats::{Arm, LEAST_HEALTH};
use crate::rules::{Battle, Failure, Fault, stats};

pub fn splashes(battle: &Battle, attacker: UnitId) -> bool {
    stats::arms(battle, attacker).iter().any(|arm| arm.usable && arm.splash > 0.0)
}

/// What a hit on the target would do to those who share an edge with it.
#[inline]
pub fn splash_on(
    battle: &Battle,
    (attacker, arm): (UnitId, &Arm),
    target: UnitId,
    stand: Stand,
) -> Result<Vec<(UnitId, f64, AttackArc)>, Fault> {
    let splash = arm.splash;
    let mut victims = Vec::new();
    if splash > 0.0 {
        for victim in battle[target].at.neighbours().step_by(2).filter_map(|tile| battle.unit_at(tile)) {
            let arc = blow::arc_from(battle, stand.from, victim);
            victims.push((victim, blow::damage_against(battle, (attacker, arm), victim, arc, stand)? * splash, arc));
        }
    }
    Ok(victims)
}

fn arm_named(battle: &Battle, unit: UnitId, name: Id) -> Result<&Arm, Fault> {
    weapons::named(battle, unit, name).map_err(|refusal| Failure::from(refusal).into_fault())
}

/// Resolves one attack. A free one does not count against the attacker's attacks this turn.
pub(in crate::rules) fn strike(
    battle: &mut Battle,
    attacker: UnitId,
    target: UnitId,
    with: Id,
    free: bool,
) -> Result<(), Fault> {
    let stand = blow::stand_now(battle, attacker)?;
    let arc = blow::arc_from(battle, stand.from, target);
    let Preview { chance, damage, .. } =
        blow::preview_with(battle, (attacker, arm_named(battle, attacker, with)?), target, arc, stand)?;
    let (hit, share) = match battle.state().settings.dice {
        true => (battle.draw(Stream::Rules, |dice| dice.chance(chance)), 1.0),
        false => (true, chance),
    };
    // Worked out before anyone falls, since a death can end a bonus.
    let arm = arm_named(battle, attacker, with)?;
    let weapon = (arm.name, arm.kind);
    let splashed = if hit { splash_on(battle, (attacker, arm), target, stand)? } else { Vec::new() };
    let damage = if hit { damage } else { 0.0 };
    battle.emit(Event::Attacked { attacker, target, arc, chance, hit, damage: damage * share, free, weapon });
    if let Some(left) = weapons::ammo(battle, attacker, with) {
        weapons::set_ammo(battle, attacker, with, left.saturating_sub(1));
    }
    for (victim, amount, arc) in std::iter::once((target, damage, arc)).chain(splashed) {
        wound(battle, victim, amount * share, Some(attacker), Some((arc, weapon)))?;
    }
    Ok(())
}

pub(in crate::rules) fn wound(
    battle: &mut Battle,
    unit: UnitId,
    amount: f64,
    by: Option<UnitId>,
    blow: Option<(AttackArc, (Id, Weapon))>,
) -> Result<(), Fault> {
    if amount <= 0.0 || !battle[unit].alive() {
        return Ok(());
    }
    let before = stats::health(battle, unit);
    let points = Some(before.points - amount).filter(|&left| left >= LEAST_HEALTH).unwrap_or(0.0);
    let health = Health { points, ..before };
    let (arc, weapon) = blow.unzip();
    battle.emit(Event::Damaged { unit, amount: amount.min(before.points), health, source: by, arc, weapon });
    if points == 0.0 {
        battle.emit(Event::Died { unit, killer: by, formation: battle[unit].formation() });
        ranks::lose_member(battle, unit)?;
    }
    Ok(())
}

pub(in crate::rules) fn restore(battle: &mut Battle, unit: UnitId, amount: f64) {
    let before = stats::health(battle, unit);
    let points = (before.points + amount).min(before.out_of);
    if battle[unit].alive() && points > before.points {
        battle.emit(Event::Healed { unit, amount: points - before.points, health: Health { points, ..before } });
    }
}
