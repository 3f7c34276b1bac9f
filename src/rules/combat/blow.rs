//! The chance and damage of one attack. Previews and real attacks share this.

use crate::grid::{Facing, Tile};
use crate::rules::combat::{engagement, weapons};
use crate::rules::content::{Id, Ruleset, Weapon};
use crate::rules::hooks::{HookContext, HookKind};
use crate::rules::movement::reach;
use crate::rules::state::{State, Unit, UnitId};
use crate::rules::stats::{Damage, WeaponStats};
use crate::rules::{Battle, Fault, hooks, stats, string_enum};

string_enum! {
    #[derive(serde::Serialize, serde::Deserialize)]
    AttackArc { Front = "front", Flank = "flank", Rear = "rear" }
}

impl AttackArc {
    /// The arc of a unit at `at` in which `attacker` stands.
    #[inline]
    pub fn of(at: Tile, facing: Facing, attacker: Tile) -> Self {
        match at.direction_to(attacker).map_or(0, |direction| facing.angle_to(direction)) {
            0 | 1 => Self::Front,
            2 => Self::Flank,
            _ => Self::Rear,
        }
    }

    pub fn chance_bonus(self) -> f64 {
        match self {
            Self::Front => 0.0,
            Self::Flank => 0.1,
            Self::Rear => 0.2,
        }
    }
}

const MOST_SUPPORTERS: usize = 3;

/// An attack worked out. The attack itself uses the same figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preview {
    pub chance: f64,
    /// The damage if it hits.
    pub damage: f64,
    pub arc: AttackArc,
    /// The weapon's accuracy, already lowered if the shooter is engaged or has a friend in the way.
    pub accuracy: f64,
    pub cover: f64,
    pub support: f64,
    pub weapon: Id,
}

impl Preview {
    pub fn expected(&self) -> f64 {
        self.chance * self.damage
    }
}

/// Where a blow is struck from, and how the attacker got there.
#[derive(Clone, Copy, Debug)]
pub struct Stand {
    pub from: Tile,
    /// Tiles walked this turn. Only hooks read it.
    pub steps: u32,
    pub engaged_shooter: bool,
    /// The share of its accuracy that a missile keeps over a friend's head.
    pub overhead: f64,
    /// It is None for a move that is only being considered, after which the attacker could face any way.
    pub facing: Option<Facing>,
}

/// One attack with one weapon, whether real or previewed.
pub(super) struct Blow<'a> {
    pub attacker: UnitId,
    pub weapon: &'a WeaponStats,
    pub target: UnitId,
    pub arc: AttackArc,
    pub stand: Stand,
}

impl Blow<'_> {
    fn hook_context(&self) -> HookContext {
        HookContext::Blow {
            attacker: self.attacker,
            target: self.target,
            arc: self.arc,
            from: self.stand.from,
            steps: self.stand.steps,
            weapon: (self.weapon.name, self.weapon.kind),
        }
    }
}

pub fn stand_now(battle: &Battle, attacker: UnitId) -> Result<Stand, Fault> {
    let from = battle[attacker].at;
    let steps = battle[attacker].turn.walked;
    Ok(Stand {
        from,
        steps,
        facing: Some(battle[attacker].facing),
        engaged_shooter: is_engaged_shooter(battle, attacker, from)?,
        overhead: overhead_share(battle, attacker)?,
    })
}

/// The `overhead` hook is called once for all of a shooter's targets, since a call for each would be slow.
fn overhead_share(battle: &Battle, attacker: UnitId) -> Result<f64, Fault> {
    if stats::usable_weapons(battle, attacker, Weapon::Missile).next().is_none() {
        return Ok(1.0);
    }
    if let Some((latest, share)) = battle.stat_cache().overhead.get()
        && latest == attacker
    {
        return Ok(share);
    }
    let share =
        hooks::apply(battle, HookKind::Overhead, Some(attacker), HookContext::Unit(attacker), 1.0_f64)?.max(0.0);
    battle.stat_cache().overhead.set(Some((attacker, share)));
    Ok(share)
}

/// A friend who stands lower than the shooter is not in the way.
fn is_over_a_friend(battle: &Battle, attacker: UnitId, from: Tile, to: Tile) -> bool {
    let map = &battle.state().map;
    let is_friend = |unit| unit != attacker && battle.is_friend(battle[attacker].side, unit);
    from.line_to(to).any(|tile| battle.unit_at(tile).is_some_and(is_friend) && map.level(tile) >= map.level(from))
}

/// Whether a hook or a slope could make two attacks in the same arc differ.
#[inline(always)]
pub fn varies_by_place(battle: &Battle, attacker: UnitId, target: UnitId) -> bool {
    !battle.state().map.elevation.is_empty() || has_attack_hooks(battle, attacker, target)
}

#[inline(always)]
fn has_attack_hooks(battle: &Battle, attacker: UnitId, target: UnitId) -> bool {
    hooks::any(battle, HookKind::Chance, Some(attacker))
        || hooks::any(battle, HookKind::DamageDealt, Some(attacker))
        || hooks::any(battle, HookKind::DamageTaken, Some(target))
}

/// The tiles that a unit will have walked once it is on a tile: by its path, or else as the crow flies.
pub fn steps_to(battle: &Battle, unit: UnitId, tile: Tile) -> Result<u32, Fault> {
    let Unit { at, turn, .. } = battle[unit];
    let may_move = tile != at && !turn.moved && battle[unit].alive();
    let path = if may_move { reach::of(battle, unit)?.path_to(tile) } else { None };
    Ok(turn.walked.saturating_add(path.map_or(at.distance(tile), |path| path.len() as u32)))
}

pub fn preview_from(
    battle: &Battle,
    attacker: UnitId,
    from: Tile,
    target: UnitId,
    with: Option<&WeaponStats>,
) -> Result<Preview, Fault> {
    let steps = if varies_by_place(battle, attacker, target) { steps_to(battle, attacker, from)? } else { 0 };
    let facing = if from == battle[attacker].at { Some(battle[attacker].facing) } else { None };
    let engaged_shooter = is_engaged_shooter(battle, attacker, from)?;
    let stand = Stand { from, steps, facing, engaged_shooter, overhead: overhead_share(battle, attacker)? };

    let weapon = match with {
        Some(weapon) => weapon,
        None => weapons::best(battle, attacker, target, stand)?,
    };
    preview(battle, &Blow { attacker, weapon, target, arc: arc_from(battle, from, target), stand })
}

/// The facing from which a unit's arcs are measured.
#[inline]
pub fn front_of(battle: &Battle, unit: UnitId) -> Facing {
    match battle[unit].seat {
        Some(seat) if battle.stats_of(unit).arcs_from_slot => battle[seat.formation].slot_facing(seat.slot),
        _ => battle[unit].facing,
    }
}

#[inline]
pub fn arc_from(battle: &Battle, from: Tile, target: UnitId) -> AttackArc {
    AttackArc::of(battle[target].at, front_of(battle, target), from)
}

/// Whether a unit on a tile would be a shooter who is engaged.
pub fn is_engaged_shooter(battle: &Battle, unit: UnitId, from: Tile) -> Result<bool, Fault> {
    let is_shooter = stats::weapons(battle, unit).iter().any(|weapon| weapon.kind == Weapon::Missile);
    if !is_shooter || battle.occupancy().enemies_around(battle[unit].side, from).next().is_none() {
        return Ok(false);
    }
    Ok(!engagement::holds_at(battle, unit, from)?.by.is_empty())
}

/// A preview, for a caller who has already worked out the arc.
#[inline]
pub fn preview_in_arc(
    battle: &Battle,
    attacker: UnitId,
    target: UnitId,
    arc: AttackArc,
    stand: Stand,
) -> Result<Preview, Fault> {
    let weapon = weapons::best(battle, attacker, target, stand)?;
    preview(battle, &Blow { attacker, weapon, target, arc, stand })
}

pub(super) fn preview(battle: &Battle, blow: &Blow) -> Result<Preview, Fault> {
    let Blow { attacker, weapon, target, arc, .. } = *blow;
    let target_tile = battle[target].at;

    let mut accuracy = weapon.accuracy;
    let mut cover = 0.0;
    let mut support = 0.0;
    match weapon.kind {
        Weapon::Missile => {
            accuracy = missile_accuracy(battle, blow);
            cover = battle.terrain_at(target_tile).map_or(0.0, |terrain| terrain.cover);
        }
        Weapon::Melee => support = support_for(battle, target, arc),
    }

    let mut chance = (accuracy + arc.chance_bonus() - cover - support).clamp(0.05, 0.95);
    let may_call_hooks =
        has_attack_hooks(battle, attacker, target) || battle.state().map.rise(blow.stand.from, target_tile) != 0;
    let damage = if may_call_hooks {
        chance = chance_after_hooks(battle, blow, chance)?;
        damage_after_hooks(battle, blow)?
    } else {
        damage_before_hooks(battle, blow).max(0.0)
    };
    Ok(Preview { chance, damage, arc, accuracy, cover, support, weapon: weapon.name })
}

#[inline(always)]
fn missile_accuracy(battle: &Battle, blow: &Blow) -> f64 {
    let stand = &blow.stand;
    let mut accuracy = blow.weapon.accuracy;
    if stand.engaged_shooter {
        accuracy /= 2.0;
    }
    if stand.overhead != 1.0 && is_over_a_friend(battle, blow.attacker, stand.from, battle[blow.target].at) {
        accuracy *= stand.overhead;
    }
    accuracy
}

#[inline(never)]
fn chance_after_hooks(battle: &Battle, blow: &Blow, chance: f64) -> Result<f64, Fault> {
    let chance = hooks::apply(battle, HookKind::Chance, Some(blow.attacker), blow.hook_context(), chance)?;
    Ok(chance.clamp(0.0, 1.0))
}

/// How much the members of the target's formation who stand next to it lower the chance of a melee hit.
fn support_for(battle: &Battle, target: UnitId, arc: AttackArc) -> f64 {
    let Some(formation) = battle[target].formation() else { return 0.0 };
    let Unit { at, side, .. } = battle[target];
    let friends = battle.occupancy().friends_around(side, at).filter_map(|way| battle.unit_at(at.step(way)));
    let supporters = friends.filter(|&unit| battle[unit].formation() == Some(formation)).take(MOST_SUPPORTERS);
    let support_each = battle.rules().formations[battle[formation].kind].support[arc as usize];
    support_each * supporters.count() as f64
}

#[inline(always)]
fn damage_before_hooks(battle: &Battle, blow: &Blow) -> f64 {
    let Blow { attacker, weapon, target, .. } = *blow;
    after_armour(battle, target, &weapon.damages) * counter_factor(battle.state(), battle.rules(), attacker, target)
}

#[inline(always)]
fn after_armour(battle: &Battle, target: UnitId, damages: &[Damage]) -> f64 {
    let mut total = 0.0;
    for damage in damages {
        total += damage.amount * 10.0 / (10.0 + stats::value(battle, target, damage.armour));
    }
    total
}

/// What damage by type comes to. Hooks see it as a blow of a weapon called `name`, which is a missile unless its source
/// is next to the target. With no source, the target stands in as the attacker and only `damage_taken` is asked.
pub(in crate::rules) fn damage_of_effect(
    battle: &Battle,
    target: UnitId,
    damages: &[Damage],
    name: Id,
    source: Option<UnitId>,
) -> Result<f64, Fault> {
    let attacker = source.unwrap_or(target);
    let from = battle[attacker].at;
    let kind = if from.distance(battle[target].at) > 1 { Weapon::Missile } else { Weapon::Melee };
    let arc = if from == battle[target].at { AttackArc::Front } else { arc_from(battle, from, target) };
    let context = HookContext::Blow { attacker, target, arc, from, steps: 0, weapon: (name, kind) };

    let mut amount = after_armour(battle, target, damages);
    if source.is_some() {
        amount = hooks::apply(battle, HookKind::DamageDealt, source, context, amount)?;
    }
    Ok(hooks::apply(battle, HookKind::DamageTaken, Some(target), context, amount)?.max(0.0))
}

#[inline(never)]
pub(super) fn damage_after_hooks(battle: &Battle, blow: &Blow) -> Result<f64, Fault> {
    let context = blow.hook_context();
    let base = damage_before_hooks(battle, blow);
    let dealt = hooks::apply(battle, HookKind::DamageDealt, Some(blow.attacker), context, base)?;
    let taken = hooks::apply(battle, HookKind::DamageTaken, Some(blow.target), context, dealt)?;
    Ok(taken.max(0.0))
}

/// The attacker's highest factor among the target's classes.
#[inline(always)]
pub fn counter_factor(state: &State, rules: &Ruleset, attacker: UnitId, target: UnitId) -> f64 {
    let counters = &rules.type_of(&state[attacker]).counters;
    if counters.is_empty() {
        return 1.0;
    }
    let applicable = counters.iter().filter(|(class, _)| rules.type_of(&state[target]).classes.contains(class));
    applicable.map(|&(_, factor)| factor).reduce(f64::max).unwrap_or(1.0)
}
