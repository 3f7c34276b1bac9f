//! The chance and damage of one attack. Previews and real attacks share this.

use crate::grid::{Facing, Tile};
use crate::rules::combat::{engagement, weapons};
use crate::rules::content::{Id, Ruleset, Weapon};
use crate::rules::hooks::{HookContext, HookKind};
use crate::rules::movement::reach;
use crate::rules::state::{State, Unit, UnitId};
use crate::rules::stats::Arm;
use crate::rules::{Battle, Fault, hooks, stats, string_enum};

string_enum! { AttackArc { Front = "front", Flank = "flank", Rear = "rear" } }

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
        [0.0, 0.1, 0.2][self as usize]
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
    /// Lowered already, for a shooter who is engaged or has a friend in the way.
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
    /// None for a move that is being weighed, after which it could face any way.
    pub facing: Option<Facing>,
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

/// It is asked once for all of a shooter's targets, since a hook on each blow would be dear.
fn overhead_share(battle: &Battle, attacker: UnitId) -> Result<f64, Fault> {
    if stats::usable_arms(battle, attacker, Weapon::Missile).next().is_none() {
        return Ok(1.0);
    }
    Ok(hooks::apply(battle, HookKind::Overhead, Some(attacker), HookContext::Unit(attacker), 1.0_f64)?.max(0.0))
}

/// A friend who stands lower than the shooter is not in the way.
fn is_over_a_friend(battle: &Battle, attacker: UnitId, from: Tile, to: Tile) -> bool {
    let map = &battle.state().map;
    from.line_to(to).any(|tile| {
        let is_friend = |unit| unit != attacker && battle.is_friend(battle[attacker].side, unit);
        battle.unit_at(tile).is_some_and(is_friend) && map.level(tile) >= map.level(from)
    })
}

/// Whether two blows in the same arc may differ: by a hook or a slope.
#[inline(always)]
pub fn varies_by_place(battle: &Battle, attacker: UnitId, target: UnitId) -> bool {
    !battle.state().map.elevation.is_empty() || is_hooked(battle, attacker, target)
}

#[inline(always)]
fn is_hooked(battle: &Battle, attacker: UnitId, target: UnitId) -> bool {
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
    with: Option<&Arm>,
) -> Result<Preview, Fault> {
    let steps = if varies_by_place(battle, attacker, target) { steps_to(battle, attacker, from)? } else { 0 };
    let facing = (from == battle[attacker].at).then_some(battle[attacker].facing);
    let engaged_shooter = is_engaged_shooter(battle, attacker, from)?;
    let stand = Stand { from, steps, facing, engaged_shooter, overhead: overhead_share(battle, attacker)? };
    let arm = with.map_or_else(|| weapons::best(battle, attacker, target, stand), Ok)?;
    preview_with(battle, (attacker, arm), target, arc_from(battle, from, target), stand)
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
    let has_company = || battle.occupancy().enemies_around(battle[unit].side, from).next().is_some();
    Ok(stats::arms(battle, unit).iter().any(|arm| arm.kind == Weapon::Missile)
        && has_company()
        && !engagement::holds_at(battle, unit, from)?.by.is_empty())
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
    preview_with(battle, (attacker, weapons::best(battle, attacker, target, stand)?), target, arc, stand)
}

pub(super) fn preview_with(
    battle: &Battle,
    (attacker, arm): (UnitId, &Arm),
    target: UnitId,
    arc: AttackArc,
    stand: Stand,
) -> Result<Preview, Fault> {
    let mut accuracy = arm.accuracy;
    if arm.kind == Weapon::Missile {
        if stand.engaged_shooter {
            accuracy /= 2.0;
        }
        if stand.overhead != 1.0 && is_over_a_friend(battle, attacker, stand.from, battle[target].at) {
            accuracy *= stand.overhead;
        }
    }
    let (cover, support) = match arm.kind {
        Weapon::Missile => (battle.terrain_at(battle[target].at).map_or(0.0, |terrain| terrain.cover), 0.0),
        Weapon::Melee => (0.0, support_for(battle, target, arc)),
    };
    let chance = (accuracy + arc.chance_bonus() - cover - support).clamp(0.05, 0.95);
    let (chance, damage) =
        if is_hooked(battle, attacker, target) || battle.state().map.rise(stand.from, battle[target].at) != 0 {
            hooked(battle, (attacker, arm), target, arc, stand, chance)?
        } else {
            (chance, plain_damage(battle, (attacker, arm), target).max(0.0))
        };
    Ok(Preview { chance, damage, arc, accuracy, cover, support, weapon: arm.name })
}

/// The chance and the damage, once hooks have had their say.
#[inline(never)]
fn hooked(
    battle: &Battle,
    (attacker, arm): (UnitId, &Arm),
    target: UnitId,
    arc: AttackArc,
    stand: Stand,
    chance: f64,
) -> Result<(f64, f64), Fault> {
    let context = context_of((attacker, arm), target, arc, stand);
    let chance = hooks::apply(battle, HookKind::Chance, Some(attacker), context, chance)?.clamp(0.0, 1.0);
    Ok((chance, damage_against(battle, (attacker, arm), target, arc, stand)?))
}

fn context_of((attacker, arm): (UnitId, &Arm), target: UnitId, arc: AttackArc, stand: Stand) -> HookContext {
    HookContext::Blow { attacker, target, arc, from: stand.from, steps: stand.steps, weapon: (arm.name, arm.kind) }
}

fn support_for(battle: &Battle, target: UnitId, arc: AttackArc) -> f64 {
    let (Unit { at, side, .. }, Some(formation)) = (&battle[target], battle[target].formation()) else { return 0.0 };
    let friends = battle.occupancy().friends_around(*side, *at).filter_map(|way| battle.unit_at(at.step(way)));
    let fellows = friends.filter(|&unit| battle[unit].formation() == Some(formation)).take(MOST_SUPPORTERS);
    battle.rules().formations[battle[formation].kind].support[arc as usize] * fellows.count() as f64
}

#[inline(always)]
fn plain_damage(battle: &Battle, (attacker, arm): (UnitId, &Arm), target: UnitId) -> f64 {
    let mut total = 0.0;
    for damage in &arm.damages {
        total += damage.amount * 10.0 / (10.0 + stats::value(battle, target, damage.armour));
    }
    total * counter_factor(battle.state(), battle.rules(), attacker, target)
}

pub(super) fn damage_against(
    battle: &Battle,
    (attacker, arm): (UnitId, &Arm),
    target: UnitId,
    arc: AttackArc,
    stand: Stand,
) -> Result<f64, Fault> {
    let dealt = plain_damage(battle, (attacker, arm), target);
    let context = context_of((attacker, arm), target, arc, stand);
    let dealt = hooks::apply(battle, HookKind::DamageDealt, Some(attacker), context, dealt)?;
    Ok(hooks::apply(battle, HookKind::DamageTaken, Some(target), context, dealt)?.max(0.0))
}

/// The attacker's highest factor among the target's classes.
#[inline]
pub fn counter_factor(state: &State, rules: &Ruleset, attacker: UnitId, target: UnitId) -> f64 {
    let applies = rules
        .type_of(&state[attacker])
        .counters
        .iter()
        .filter(|(class, _)| rules.type_of(&state[target]).classes.contains(class));
    applies.map(|&(_, factor)| factor).reduce(f64::max).unwrap_or(1.0)
}
