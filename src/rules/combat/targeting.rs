//! Choosing whom to strike, and which way to face for it.

use crate::grid::{Facing, Facings, Rect, Tile};
use crate::rules::content::Id;
use crate::rules::stats::Arm;

use crate::rules::combat::{AttackArc, attack, blow, engagement, sight, slopes};
use crate::rules::content::Weapon;
use crate::rules::state::{Area, Order, SideId, State, Unit, UnitId};
use crate::rules::{Battle, Failure, Fault, stats};
use smallvec::SmallVec;

/// Expected damages closer than this are equal, so that rounding never picks a target.
const TOLERANCE: f64 = 1e-9;

/// The best that a melee unit can do from one tile.
#[derive(Clone, Copy)]
pub struct Posture {
    pub facing: Facing,
    /// With the worth of striking it.
    pub target: Option<(UnitId, f64)>,
    /// Enemies next to the tile that the facing leaves on a flank or at the rear.
    pub exposed_to: u32,
}

type Targets = SmallVec<[UnitId; 32]>;

/// The enemies that a unit's weapons reach as it stands, in order of placing.
pub fn targets(battle: &Battle, unit: UnitId) -> Result<Vec<UnitId>, Fault> {
    targets_with(battle, unit, None)
}

pub fn targets_with(battle: &Battle, unit: UnitId, weapon: Option<Id>) -> Result<Vec<UnitId>, Fault> {
    let mut targets = reached_by(battle, unit, |arm| weapon.is_none_or(|name| name == arm.name))?.into_vec();
    targets.sort_unstable();
    Ok(targets)
}

/// In no order.
fn reached_by(battle: &Battle, unit: UnitId, counts: impl Fn(&Arm) -> bool) -> Result<Targets, Fault> {
    let arms = stats::arms(battle, unit);
    let mut targets = Targets::new();
    for arm in arms.iter().filter(|arm| arm.usable && battle[unit].alive() && counts(arm)) {
        add_reached(battle, unit, arm, &mut targets)?;
    }
    if arms.len() > 1 {
        targets.sort_unstable();
        targets.dedup();
    }
    Ok(targets)
}

fn add_reached(battle: &Battle, unit: UnitId, arm: &Arm, targets: &mut Targets) -> Result<(), Fault> {
    let Unit { at, facing, side, .. } = battle[unit];
    if arm.kind == Weapon::Missile {
        let area = Rect::around(at, arm.range + slopes::most_range(battle));
        let in_view = sight::in_plain_view(battle, unit, area);
        for enemy in battle.occupancy().within(area, battle.enemies_of(side)) {
            if attack::covers(battle, arm, at, enemy.at)
                && (in_view.contains(enemy.at) || attack::has_shot(battle, unit, at, enemy.unit))
                && attack::is_let_through(battle, unit, arm, at, enemy.unit)
            {
                targets.push(enemy.unit);
            }
        }
        return Ok(());
    }
    for direction in battle.occupancy().enemies_around(side, at).with(facing) {
        if let Some((enemy, _)) = enemy_along(battle, side, at, direction, arm.range)
            && Failure::separate(attack::check_reach(battle, unit, arm, (at, facing), enemy))?.is_ok()
        {
            targets.push(enemy);
        }
    }
    Ok(())
}

/// The area that the unit, or its formation, is attacking this turn.
pub fn area_of(state: &State, unit: UnitId) -> Option<Area> {
    let chosen = state[unit].formation().and_then(|formation| state[formation].area);
    match state.order_of(state.mover(unit)) {
        Some(Order::Attack { assault, .. }) => chosen.or(Some(assault.area)),
        _ => chosen,
    }
}

/// The enemies that a unit could attack now, in no order. Under an Attack they are those in the area, or failing
/// that those that engage it and those that `also` accepts. Those who flee are a last resort.
pub fn candidates(battle: &Battle, unit: UnitId, also: impl Fn(UnitId) -> bool) -> Result<Targets, Fault> {
    if attack::check_can_attack(battle, unit).is_err() {
        return Ok(Targets::new());
    }
    let mut targets = reached_by(battle, unit, |arm| attack::attacks_left(battle, unit, arm) > 0)?;
    if !targets.is_empty()
        && let Some(area) = area_of(battle.state(), unit)
    {
        if targets.iter().any(|&target| area.contains(battle[target].at)) {
            targets.retain(|target| area.contains(battle[*target].at));
        } else {
            let engagers = engagement::engagers(battle, unit)?;
            targets.retain(|&mut target| engagers.contains(&target) || also(target));
        }
    }
    if targets.iter().any(|&target| !stats::flees(battle, target)) {
        targets.retain(|&mut target| !stats::flees(battle, target));
    }
    Ok(targets)
}

/// The `candidates` that it would hurt most; of equals, the most wounded.
pub fn best_targets(battle: &Battle, unit: UnitId) -> Result<Targets, Fault> {
    let mut targets = candidates(battle, unit, |_| false)?;
    if targets.len() > 1 {
        let from = battle[unit].at;
        let mut damages = SmallVec::<[f64; 16]>::new();
        let stand = blow::stand_now(battle, unit)?;
        for &target in &targets {
            damages.push(
                blow::preview_in_arc(battle, unit, target, blow::arc_from(battle, from, target), stand)?.expected(),
            );
        }
        let most = damages.iter().copied().fold(0.0, f64::max);
        let mut damages = damages.iter();
        targets.retain(|_| damages.next().is_some_and(|&damage| damage >= most - TOLERANCE));
        let least = targets.iter().map(|&target| battle[target].health.share()).fold(1.0, f64::min);
        targets.retain(|target| battle[*target].health.share() <= least + TOLERANCE);
    }
    Ok(targets)
}

/// The first enemy that a melee weapon of this range would meet along a direction.
#[inline(always)]
fn enemy_along(battle: &Battle, side: SideId, from: Tile, direction: Facing, range: u32) -> Option<(UnitId, u32)> {
    let mut tile = from;
    for distance in 1..range.max(1) + 1 {
        tile = tile.step(direction);
        if let Some(enemy) = battle.enemy_at(side, tile) {
            return (distance == 1 || battle.clear_line(from, tile)).then_some((enemy, distance));
        }
    }
    None
}

/// `enemy_along` for every direction, with the direction and the distance.
#[inline]
pub(in crate::rules) fn enemies_along(
    battle: &Battle,
    side: SideId,
    from: Tile,
    range: u32,
) -> impl Iterator<Item = (Facing, UnitId, u32)> {
    let directions = if range > 1 { Facings::ALL } else { battle.occupancy().enemies_around(side, from) };
    directions.filter_map(move |direction| {
        enemy_along(battle, side, from, direction, range).map(|(enemy, distance)| (direction, enemy, distance))
    })
}

/// The facing from which a melee unit on a tile hurts most, leaves fewest enemies beside and behind it, and
/// pins one fully; of equals, the nearest to `preferred`. `worth` weighs an attack, and none rules it out.
pub fn best_posture(
    battle: &Battle,
    unit: UnitId,
    at: Tile,
    preferred: Facing,
    mut worth: impl FnMut(UnitId, AttackArc) -> Result<Option<f64>, Fault>,
) -> Result<Posture, Fault> {
    let mut adjacent = Facings::default();
    let mut met_any = false;
    let mut prospects: [Option<(UnitId, f64)>; 8] = [None; 8];
    for (direction, enemy, distance) in
        enemies_along(battle, battle[unit].side, at, stats::melee_range(battle, unit).unwrap_or(1))
    {
        (adjacent, met_any) = (if distance == 1 { adjacent.with(direction) } else { adjacent }, true);
        if stats::usable_arms(battle, unit, Weapon::Melee).any(|arm| {
            attack::covers(battle, arm, at, battle[enemy].at) && attack::is_let_through(battle, unit, arm, at, enemy)
        }) {
            prospects[direction as usize] =
                worth(enemy, blow::arc_from(battle, at, enemy))?.map(|worth| (enemy, worth));
        }
    }
    let mut best = (Posture { facing: preferred, target: None, exposed_to: 0 }, f64::NEG_INFINITY, 0);
    if !met_any {
        return Ok(best.0);
    }
    for facing in preferred.fan() {
        let mut target = prospects[facing as usize];
        for way in [facing.turned(-1), facing.turned(1)] {
            let other = prospects[way as usize];
            if adjacent.has(way) && other.is_some_and(|other| target.is_none_or(|best| other.1 > best.1)) {
                target = other;
            }
        }
        let value = target.map_or(-1.0, |target| target.1);
        if value <= best.1 - TOLERANCE {
            continue;
        }
        let at_angle = |eighths: i32| u32::from(adjacent.has(facing.turned(eighths)));
        let flanks = at_angle(2) + at_angle(-2);
        let quarters = at_angle(3) + at_angle(-3);
        let rear = at_angle(4);
        let footing = i64::from(at_angle(0)) - 2 * i64::from(2 * flanks + 3 * quarters + 4 * rear);
        if value > best.1 + TOLERANCE || footing > best.2 {
            best = (Posture { facing, target, exposed_to: flanks + quarters + rear }, value, footing);
        }
    }
    Ok(best.0)
}
