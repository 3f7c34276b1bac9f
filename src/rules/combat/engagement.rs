//! The tiles that melee units hold, and how they hinder enemies.

use crate::grid::{Facing, Facings, Tile};
use crate::rules::combat::attack;
use crate::rules::content::Weapon;
use crate::rules::hooks::{HookContext, HookKind};
use crate::rules::state::UnitId;
use crate::rules::{Battle, Fault, Refusal, hooks, stats, string_enum};
use smallvec::SmallVec;

string_enum! { Engagement { None = "none", Partial = "partial", Full = "full" } }

impl Engagement {
    /// How a unit that faces one way engages its neighbour in a direction.
    pub fn toward(facing: Facing, direction: Facing) -> Self {
        match facing.angle_to(direction) {
            0 => Self::Full,
            1 => Self::Partial,
            _ => Self::None,
        }
    }
}

/// The enemies that engage a unit on some tile.
#[derive(Clone, Default)]
pub(in crate::rules) struct Holds {
    pub by: SmallVec<[(UnitId, Engagement); 4]>,
    /// Enemies whose engagement a hook has cancelled. Entering the tiles that they engage does not end this move.
    pub slipped: SmallVec<[UnitId; 4]>,
}

impl Holds {
    pub fn strongest(&self) -> Engagement {
        self.by.iter().map(|&(_, engagement)| engagement).max().unwrap_or(Engagement::None)
    }
}

pub(in crate::rules) fn fights_hand_to_hand(battle: &Battle, unit: UnitId) -> bool {
    stats::melee_range(battle, unit).is_some() && attack::check_free_to_fight(battle, unit).is_ok()
}

fn can_engage(battle: &Battle, unit: UnitId) -> bool {
    !stats::flees(battle, unit)
        && stats::usable_weapons(battle, unit, Weapon::Melee).any(|weapon| weapon.attack_rate > 0.0)
        && attack::check_free_to_fight(battle, unit).is_ok()
}

/// The directions in which a unit engages a tile that `matters`.
#[inline]
pub fn ways_engaged(battle: &Battle, unit: UnitId, matters: impl Fn(Tile) -> bool) -> Result<Facings, Fault> {
    let facing = battle[unit].facing;
    let is_hooked = hooks::any(battle, HookKind::Engages, Some(unit));
    let mut ways = Facings::default();
    if !is_hooked && !can_engage(battle, unit) {
        return Ok(ways);
    }

    // A hook may engage in any direction. Without one, a unit engages the three tiles in front of it.
    let front = Facings::default().with(facing.turned(-1)).with(facing).with(facing.turned(1));
    let candidates = if is_hooked { Facings::ALL } else { front };
    for way in candidates {
        if !matters(battle[unit].at.step(way)) {
            continue;
        }
        if !is_hooked || engages_toward(battle, unit, way)? != Engagement::None {
            ways = ways.with(way);
        }
    }
    Ok(ways)
}

/// How a unit engages the tile next to it in a direction.
#[inline]
pub fn engages_toward(battle: &Battle, unit: UnitId, direction: Facing) -> Result<Engagement, Fault> {
    if stats::flees(battle, unit) || battle.stats_of(unit).disarmed_by.is_some() {
        return Ok(Engagement::None);
    }

    let by_facing = Engagement::toward(battle[unit].facing, direction);
    let before_hooks =
        if by_facing != Engagement::None && can_engage(battle, unit) { by_facing } else { Engagement::None };
    let context = HookContext::Zone { unit, tile: battle[unit].at.step(direction) };
    hooks::apply(battle, HookKind::Engages, Some(unit), context, before_hooks)
}

pub fn engages(battle: &Battle, unit: UnitId, tile: Tile) -> Result<Engagement, Fault> {
    let at = battle[unit].at;
    if !battle[unit].alive() || at.distance(tile) != 1 {
        return Ok(Engagement::None);
    }
    match at.direction_to(tile) {
        Some(direction) => engages_toward(battle, unit, direction),
        None => Ok(Engagement::None),
    }
}

pub fn engaged_tiles(battle: &Battle, unit: UnitId) -> Result<Vec<(Tile, Engagement)>, Fault> {
    let mut tiles = Vec::new();
    for tile in battle[unit].at.neighbours().filter(|&tile| battle.bounds().contains(tile)) {
        let engagement = engages(battle, unit, tile)?;
        if engagement != Engagement::None {
            tiles.push((tile, engagement));
        }
    }
    Ok(tiles)
}

/// The enemies that would engage a unit if it stood on a tile. None engages a flier.
pub(in crate::rules) fn holds_at(battle: &Battle, unit: UnitId, tile: Tile) -> Result<Holds, Fault> {
    let mut holds = Holds::default();
    for direction in battle.occupancy().enemies_around(battle[unit].side, tile) {
        if battle.kind_of(unit).flies {
            break;
        }
        let Some(enemy) = battle.unit_at(tile.step(direction)) else { continue };
        let before_hooks = engages_toward(battle, enemy, direction.turned(4))?;
        let context = HookContext::Contact { unit, enemy };
        match hooks::apply(battle, HookKind::EngagedBy, Some(unit), context, before_hooks)? {
            Engagement::None if before_hooks == Engagement::None => {}
            Engagement::None => holds.slipped.push(enemy),
            engagement => holds.by.push((enemy, engagement)),
        }
    }
    Ok(holds)
}

pub fn strongest_on(battle: &Battle, unit: UnitId) -> Result<Engagement, Fault> {
    if !battle[unit].alive() {
        return Ok(Engagement::None);
    }
    Ok(holds_at(battle, unit, battle[unit].at)?.strongest())
}

/// The enemies that engage a unit where it stands, in order of placing.
pub fn engagers(battle: &Battle, unit: UnitId) -> Result<Vec<UnitId>, Fault> {
    let holds = holds_at(battle, unit, battle[unit].at)?;
    let mut enemies: Vec<UnitId> = holds.by.iter().map(|&(enemy, _)| enemy).collect();
    enemies.sort_unstable();
    Ok(enemies)
}

/// Why engagement at the start forbids a move to `to`, if it does.
pub(in crate::rules) fn forbids_move(
    battle: &Battle,
    holds: &Holds,
    from: Tile,
    to: Tile,
) -> Result<Option<Refusal>, Fault> {
    let too_far = from.distance(to) > 1;
    for &(enemy, engagement) in &holds.by {
        if engagement == Engagement::Full && (too_far || engages(battle, enemy, to)? != Engagement::Partial) {
            return Ok(Some(Refusal::FullyEngaged(battle[enemy].at)));
        }
    }

    if too_far && let Some(&(enemy, _)) = holds.by.first() {
        return Ok(Some(Refusal::PartiallyEngaged(battle[enemy].at)));
    }
    Ok(None)
}
