//! Choosing an attack with some common sense.

use super::{salt, shuffled};
use crate::rules::combat::{attack, blow, damage, engagement, targeting};
use crate::rules::content::Weapon;
use crate::rules::state::{Actor, UnitId};
use crate::rules::{Battle, Fault, stats};

/// Harm to a friend counts this many times the same harm to an enemy.
const FRIENDS_WEIGH: f64 = 1.5;

/// Whom a unit had best attack now: an armed enemy that a hit would kill, else the one where it does most harm,
/// counting splash on friends against it. Under an Attack with nobody in the area, it takes on anyone who is armed.
pub fn best_attack(battle: &Battle, unit: UnitId) -> Result<Option<UnitId>, Fault> {
    let mut targets = targeting::targets_in_no_order(battle, unit)?;
    if targets.is_empty() || attack::check_can_attack(battle, unit).is_err() {
        return Ok(None);
    }
    if let Some(area) = targeting::area_of(battle.state(), unit) {
        let any_in_area = targets.iter().any(|&target| area.contains(battle[target].at));
        let shoots = stats::weapon(battle, unit) == Some(Weapon::Missile);
        let engagers = if any_in_area || shoots { Vec::new() } else { engagement::engagers(battle, unit)? };
        targets.retain(|&mut target| match any_in_area {
            true => area.contains(battle[target].at),
            false => engagers.contains(&target) || (shoots && stats::weapon(battle, target).is_some()),
        });
    }
    let splashes = damage::splashes(battle, unit);
    if let ([only], false) = (&targets[..], splashes) {
        return Ok(Some(*only));
    }
    let (stand, salt) = (blow::stand_now(battle, unit)?, salt(battle, Actor::Unit(unit)));
    let mut best = None;
    for target in targets {
        let blow = blow::preview_in_arc(battle, unit, target, blow::arc_from(battle, stand.from, target), stand)?;
        let mut harm = blow.damage;
        for (victim, amount, _) in damage::splash_on(battle, unit, target, stand)? {
            harm += if battle[victim].side == battle[unit].side { -FRIENDS_WEIGH * amount } else { amount };
        }
        let kills = blow.damage >= stats::hp(battle, target) && stats::weapon(battle, target).is_some();
        // Rounded, so that the last digits of a sum never pick a target.
        let whole = |number: f64| (number * 1e6).round() as i64;
        let worth = whole(if kills { blow.chance } else { blow.chance * harm });
        let rank = (kills, worth, -whole(battle[target].health.share()), shuffled(salt, u64::from(target.0)), target);
        if !splashes || harm > 0.0 {
            best = best.max(Some(rank));
        }
    }
    Ok(best.map(|(.., target)| target))
}
