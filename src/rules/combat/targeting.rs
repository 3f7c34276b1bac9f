//! Choosing whom to strike, and which way to face for it.

use crate::grid::{Facing, Facings, Rect, Tile};
use crate::rules::combat::{AttackArc, attack, blow, engagement, sight, slopes};
use crate::rules::content::{Id, Weapon};
use crate::rules::state::{Area, Order, SideId, State, Unit, UnitId};
use crate::rules::stats::WeaponStats;
use crate::rules::{Battle, Failure, Fault, stats};
use smallvec::SmallVec;

/// Expected damages closer than this are equal, so that rounding never picks a target.
const TOLERANCE: f64 = 1e-9;

/// The best that a melee unit can do from one tile.
#[derive(Clone, Copy)]
pub struct Posture {
    pub facing: Facing,
    /// The enemy to attack, with the worth of attacking it.
    pub target: Option<(UnitId, f64)>,
    /// Enemies next to the tile that the facing leaves on a flank or at the rear.
    pub exposed_to: u32,
}

type Targets = SmallVec<[UnitId; 32]>;

/// The enemies that a unit's weapons reach as it stands, in order of placing.
pub fn targets(battle: &Battle, unit: UnitId) -> Result<Vec<UnitId>, Fault> {
    targets_with(battle, unit, None)
}

pub fn targets_with(battle: &Battle, unit: UnitId, wanted: Option<Id>) -> Result<Vec<UnitId>, Fault> {
    let mut targets = reached_by(battle, unit, |weapon| wanted.is_none_or(|name| name == weapon.name))?.into_vec();
    targets.sort_unstable();
    Ok(targets)
}

/// The enemies that the weapons which `accepts` picks out can reach, in no particular order.
fn reached_by(battle: &Battle, unit: UnitId, accepts: impl Fn(&WeaponStats) -> bool) -> Result<Targets, Fault> {
    let weapons = stats::weapons(battle, unit);
    let mut targets = Targets::new();
    if !battle[unit].alive() {
        return Ok(targets);
    }

    for weapon in weapons.iter().filter(|weapon| weapon.usable && accepts(weapon)) {
        match weapon.kind {
            Weapon::Missile => add_missile_targets(battle, unit, weapon, &mut targets),
            Weapon::Melee => add_melee_targets(battle, unit, weapon, &mut targets)?,
        }
    }
    if weapons.len() > 1 {
        targets.sort_unstable();
        targets.dedup();
    }
    Ok(targets)
}

fn add_missile_targets(battle: &Battle, unit: UnitId, weapon: &WeaponStats, targets: &mut Targets) {
    let Unit { at, side, .. } = battle[unit];
    let area = Rect::around(at, weapon.range + slopes::most_range(battle));
    let in_view = sight::in_plain_view(battle, unit, area);
    for enemy in battle.occupancy().within(area, battle.enemies_of(side)) {
        if !attack::covers(battle, weapon, at, enemy.at) {
            continue;
        }
        let has_shot = in_view.contains(enemy.at) || attack::has_shot(battle, unit, at, enemy.unit);
        if has_shot && attack::is_allowed_by_hooks(battle, unit, weapon, at, enemy.unit) {
            targets.push(enemy.unit);
        }
    }
}

fn add_melee_targets(battle: &Battle, unit: UnitId, weapon: &WeaponStats, targets: &mut Targets) -> Result<(), Fault> {
    let Unit { at, facing, side, .. } = battle[unit];
    for direction in battle.occupancy().enemies_around(side, at).with(facing) {
        if let Some((enemy, _)) = enemy_along(battle, side, at, direction, weapon.range)
            && Failure::separate(attack::check_reach(battle, unit, weapon, at, facing, enemy))?.is_ok()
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

    let mut targets = reached_by(battle, unit, |weapon| attack::attacks_left(battle, unit, weapon) > 0)?;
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

    if targets.len() > 1 && targets.iter().any(|&target| !stats::flees(battle, target)) {
        targets.retain(|&mut target| !stats::flees(battle, target));
    }
    Ok(targets)
}

/// The `candidates` that a unit would hurt most. Among equals, it keeps the most wounded.
pub fn best_targets(battle: &Battle, unit: UnitId) -> Result<Targets, Fault> {
    let mut targets = candidates(battle, unit, |_| false)?;
    if targets.len() <= 1 {
        return Ok(targets);
    }

    let stand = blow::stand_now(battle, unit)?;
    let mut damages = SmallVec::<[f64; 16]>::new();
    for &target in &targets {
        let arc = blow::arc_from(battle, stand.from, target);
        damages.push(blow::preview_in_arc(battle, unit, target, arc, stand)?.expected());
    }

    // `retain` visits the targets in order, so each is paired with its own damage.
    let most_damage = damages.iter().copied().fold(0.0, f64::max);
    let mut damages = damages.iter();
    targets.retain(|_| damages.next().is_some_and(|&damage| damage >= most_damage - TOLERANCE));

    let least_health = targets.iter().map(|&target| battle[target].health.share()).fold(1.0, f64::min);
    targets.retain(|target| battle[*target].health.share() <= least_health + TOLERANCE);
    Ok(targets)
}

/// The first enemy that a melee weapon of this range would meet along a direction, with its distance.
#[inline(always)]
fn enemy_along(battle: &Battle, side: SideId, from: Tile, direction: Facing, range: u32) -> Option<(UnitId, u32)> {
    let mut tile = from;
    for distance in 1..range.max(1) + 1 {
        tile = tile.step(direction);
        if let Some(enemy) = battle.enemy_at(side, tile) {
            let is_clear = distance == 1 || battle.clear_line(from, tile);
            return if is_clear { Some((enemy, distance)) } else { None };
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

/// The best way for a melee unit on a tile to face. The best attack counts first, then having few enemies beside and
/// behind it and one straight ahead, and last being near to `preferred`. `worth` scores an attack, or rules it out by
/// returning None.
pub fn best_posture(
    battle: &Battle,
    unit: UnitId,
    at: Tile,
    preferred: Facing,
    mut worth: impl FnMut(UnitId, AttackArc) -> Result<Option<f64>, Fault>,
) -> Result<Posture, Fault> {
    let range = stats::melee_range(battle, unit).unwrap_or(1);
    let mut surroundings = Surroundings::default();
    let mut met_any = false;
    for (direction, enemy, distance) in enemies_along(battle, battle[unit].side, at, range) {
        met_any = true;
        if distance == 1 {
            surroundings.adjacent = surroundings.adjacent.with(direction);
        }
        if melee_reaches(battle, unit, at, enemy)
            && let Some(worth) = worth(enemy, blow::arc_from(battle, at, enemy))?
        {
            surroundings.attacks[direction as usize] = Some((enemy, worth));
        }
    }

    if !met_any {
        return Ok(Posture { facing: preferred, target: None, exposed_to: 0 });
    }
    Ok(surroundings.choose_facing(preferred))
}

/// Whether any of a unit's melee weapons would reach an enemy from a tile, if the unit faced it.
#[inline]
fn melee_reaches(battle: &Battle, unit: UnitId, from: Tile, enemy: UnitId) -> bool {
    stats::usable_weapons(battle, unit, Weapon::Melee).any(|weapon| {
        attack::covers(battle, weapon, from, battle[enemy].at)
            && attack::is_allowed_by_hooks(battle, unit, weapon, from, enemy)
    })
}

/// The enemies around a tile.
#[derive(Default)]
struct Surroundings {
    /// The directions in which an enemy stands on the next tile.
    adjacent: Facings,
    /// For each direction, the enemy that could be attacked there and the worth of attacking it.
    attacks: [Option<(UnitId, f64)>; 8],
}

impl Surroundings {
    #[inline]
    fn choose_facing(&self, preferred: Facing) -> Posture {
        let mut best = Posture { facing: preferred, target: None, exposed_to: 0 };
        let mut best_worth = f64::NEG_INFINITY;
        let mut best_safety = 0;
        for facing in preferred.nearest_first() {
            let target = self.best_attack(facing);
            let worth = target.map_or(-1.0, |(_, worth)| worth);
            if worth <= best_worth - TOLERANCE {
                continue;
            }

            let enemies_at = |eighths: i32| if self.adjacent.has(facing.turned(eighths)) { 1_u32 } else { 0 };
            let ahead = enemies_at(0);
            let flanks = enemies_at(2) + enemies_at(-2);
            let rear_corners = enemies_at(3) + enemies_at(-3);
            let rear = enemies_at(4);
            // Exposure is doubled so that an enemy straight ahead only breaks ties.
            let exposure = 2 * flanks + 3 * rear_corners + 4 * rear;
            let safety = i64::from(ahead) - 2 * i64::from(exposure);

            if worth > best_worth + TOLERANCE || safety > best_safety {
                best = Posture { facing, target, exposed_to: flanks + rear_corners + rear };
                best_worth = worth;
                best_safety = safety;
            }
        }
        best
    }

    /// The best attack straight ahead, or on an adjacent enemy to either side of that.
    #[inline]
    fn best_attack(&self, facing: Facing) -> Option<(UnitId, f64)> {
        let mut best = self.attacks[facing as usize];
        for way in [facing.turned(-1), facing.turned(1)] {
            if self.adjacent.has(way)
                && let Some((enemy, worth)) = self.attacks[way as usize]
                && best.is_none_or(|(_, best_worth)| worth > best_worth)
            {
                best = Some((enemy, worth));
            }
        }
        best
    }
}
