//! Carrying out an attack, and changing health.

use crate::rules::combat::{AttackArc, Preview, Stand, blow};
use crate::rules::content::Stat;
use crate::rules::formation::ranks;
use crate::rules::state::{Event, Health, Stream, UnitId};
use crate::rules::stats::LEAST_HEALTH;
use crate::rules::{Battle, Fault, stats};

pub fn splashes(battle: &Battle, attacker: UnitId) -> bool {
    stats::value(battle, attacker, Stat::Splash) > 0.0
}

/// What a hit on the target would do to those who share an edge with it.
#[inline]
pub fn splash_on(
    battle: &Battle,
    attacker: UnitId,
    target: UnitId,
    stand: Stand,
) -> Result<Vec<(UnitId, f64, AttackArc)>, Fault> {
    let (splash, mut victims) = (stats::value(battle, attacker, Stat::Splash), Vec::new());
    if splash > 0.0 {
        for victim in battle[target].at.neighbours().step_by(2).filter_map(|tile| battle.unit_at(tile)) {
            let arc = blow::arc_from(battle, stand.from, victim);
            victims.push((victim, blow::damage_against(battle, attacker, victim, arc, stand)? * splash, arc));
        }
    }
    Ok(victims)
}

/// Resolves one attack. A free one does not count against the attacker's attacks this turn.
pub(in crate::rules) fn strike(battle: &mut Battle, attacker: UnitId, target: UnitId, free: bool) -> Result<(), Fault> {
    let stand = blow::stand_now(battle, attacker)?;
    let arc = blow::arc_from(battle, stand.from, target);
    let Preview { chance, damage, .. } = blow::preview_in_arc(battle, attacker, target, arc, stand)?;
    let (hit, share) = match battle.state().settings.dice {
        true => (battle.draw(Stream::Rules, |dice| dice.chance(chance)), 1.0),
        false => (true, chance),
    };
    // Worked out before anyone falls, since a death can end a bonus.
    let splashed = if hit { splash_on(battle, attacker, target, stand)? } else { Vec::new() };
    let damage = if hit { damage } else { 0.0 };
    battle.emit(Event::Attacked { attacker, target, arc, chance, hit, damage: damage * share, free });
    for (victim, amount, arc) in std::iter::once((target, damage, arc)).chain(splashed) {
        wound(battle, victim, amount * share, Some(attacker), Some(arc))?;
    }
    Ok(())
}

pub(in crate::rules) fn wound(
    battle: &mut Battle,
    unit: UnitId,
    amount: f64,
    by: Option<UnitId>,
    arc: Option<AttackArc>,
) -> Result<(), Fault> {
    if amount <= 0.0 || !battle[unit].alive() {
        return Ok(());
    }
    let before = stats::health(battle, unit);
    let points = Some(before.points - amount).filter(|&left| left >= LEAST_HEALTH).unwrap_or(0.0);
    let health = Health { points, ..before };
    battle.emit(Event::Damaged { unit, amount: amount.min(before.points), health, source: by, arc });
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
