//! Carrying out an attack, and changing health.

use crate::rules::combat::blow::Blow;
use crate::rules::combat::{AttackArc, Preview, Stand, blow, weapons};
use crate::rules::content::{Id, Weapon};
use crate::rules::formation::ranks;
use crate::rules::state::{Event, Health, Stream, UnitId};
use crate::rules::stats::{LEAST_HEALTH, WeaponStats};
use crate::rules::{Battle, Failure, Fault, stats};

/// What is known of the cause of some damage. Only an attack has an arc and a weapon.
#[derive(Clone, Copy, Default)]
pub(in crate::rules) struct DamageSource {
    pub unit: Option<UnitId>,
    pub arc: Option<AttackArc>,
    pub weapon: Option<(Id, Weapon)>,
}

pub fn splashes(battle: &Battle, attacker: UnitId) -> bool {
    stats::weapons(battle, attacker).iter().any(|weapon| weapon.usable && weapon.splash > 0.0)
}

/// The units that share an edge with the target, each with the splash damage that a hit would do to it and the arc.
#[inline]
pub fn splash_on(
    battle: &Battle,
    attacker: UnitId,
    weapon: &WeaponStats,
    target: UnitId,
    stand: Stand,
) -> Result<Vec<(UnitId, f64, AttackArc)>, Fault> {
    let mut victims = Vec::new();
    if weapon.splash > 0.0 {
        for victim in battle[target].at.neighbours().step_by(2).filter_map(|tile| battle.unit_at(tile)) {
            let arc = blow::arc_from(battle, stand.from, victim);
            let full_damage = blow::damage_after_hooks(battle, &Blow { attacker, weapon, target: victim, arc, stand })?;
            victims.push((victim, full_damage * weapon.splash, arc));
        }
    }
    Ok(victims)
}

fn weapon_named(battle: &Battle, unit: UnitId, name: Id) -> Result<&WeaponStats, Fault> {
    weapons::named(battle, unit, name).map_err(|refusal| Failure::from(refusal).into_fault())
}

/// Resolves one attack. A free one does not count against the attacker's attacks this turn.
pub(in crate::rules) fn strike(
    battle: &mut Battle,
    attacker: UnitId,
    target: UnitId,
    weapon_name: Id,
    free: bool,
) -> Result<(), Fault> {
    let stand = blow::stand_now(battle, attacker)?;
    let arc = blow::arc_from(battle, stand.from, target);
    let weapon = weapon_named(battle, attacker, weapon_name)?;
    let Preview { chance, damage, .. } = blow::preview(battle, &Blow { attacker, weapon, target, arc, stand })?;

    // Without dice every attack hits, and its damage is scaled by its chance.
    let uses_dice = battle.state().settings.dice;
    let hit = if uses_dice { battle.draw(Stream::Rules, |dice| dice.chance(chance)) } else { true };
    let share = if uses_dice { 1.0 } else { chance };
    let damage = if hit { damage } else { 0.0 };

    // The splash is worked out before anyone falls, since a death can end a bonus.
    let weapon = weapon_named(battle, attacker, weapon_name)?;
    let splashed = if hit { splash_on(battle, attacker, weapon, target, stand)? } else { Vec::new() };
    let weapon = (weapon.name, weapon.kind);

    battle.emit(Event::Attacked { attacker, target, arc, chance, hit, damage: damage * share, free, weapon });
    if let Some(left) = weapons::ammo(battle, attacker, weapon_name) {
        weapons::set_ammo(battle, attacker, weapon_name, left.saturating_sub(1));
    }

    let source = |arc| DamageSource { unit: Some(attacker), arc: Some(arc), weapon: Some(weapon) };
    wound(battle, target, damage * share, source(arc))?;
    for (victim, amount, victim_arc) in splashed {
        wound(battle, victim, amount * share, source(victim_arc))?;
    }
    Ok(())
}

/// Takes health from a unit, and kills it if none is left.
pub(in crate::rules) fn wound(
    battle: &mut Battle,
    unit: UnitId,
    amount: f64,
    source: DamageSource,
) -> Result<(), Fault> {
    if amount <= 0.0 || !battle[unit].alive() {
        return Ok(());
    }

    let before = stats::health(battle, unit);
    let left = before.points - amount;
    let points = if left >= LEAST_HEALTH { left } else { 0.0 };
    battle.emit(Event::Damaged {
        unit,
        amount: amount.min(before.points),
        health: Health { points, ..before },
        source: source.unit,
        arc: source.arc,
        weapon: source.weapon,
    });

    if points == 0.0 {
        battle.emit(Event::Died { unit, killer: source.unit, formation: battle[unit].formation() });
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
