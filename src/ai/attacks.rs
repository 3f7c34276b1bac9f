//! Choosing an attack with some common sense.

use super::{salt, shuffled};
use crate::rules::combat::{blow, damage, targeting, weapons};
use crate::rules::content::Weapon;
use crate::rules::state::{Actor, UnitId};
use crate::rules::{Battle, Fault, stats};

/// Harm to a friend counts this many times the same harm to an enemy.
const FRIENDS_WEIGH: f64 = 1.5;

/// Whom a unit had best attack now: an armed enemy that a hit would kill, else the one where it does most harm,
/// counting splash on friends against it. Under an Attack with nobody in the area, it takes on anyone who is armed.
pub fn best_attack(battle: &Battle, unit: UnitId) -> Result<Option<UnitId>, Fault> {
    let is_armed = |target| stats::weapon(battle, target).is_some();
    let shoots = stats::weapon(battle, unit) == Some(Weapon::Missile);
    let targets = targeting::candidates(battle, unit, |target| shoots && is_armed(target))?;
    let splashes = damage::splashes(battle, unit);
    if targets.len() <= usize::from(!splashes) {
        return Ok(targets.first().copied());
    }
    let salt = salt(battle, Actor::Unit(unit));
    // Rounded, so that the last digits of a sum never pick a target.
    let whole = |number: f64| (number * 1e6 + 0.5) as i64;
    // If one of them flees, they all do. The one who is nearest to death goes first.
    if !splashes && stats::flees(battle, targets[0]) {
        let rank = |target: UnitId| (whole(stats::hp(battle, target)), shuffled(salt, u64::from(target.0)));
        return Ok(targets.into_iter().min_by_key(|&target| rank(target)));
    }
    let stand = blow::stand_now(battle, unit)?;
    let mut best: Option<((bool, i64), _, UnitId)> = None;
    for target in targets {
        let blow = blow::preview_in_arc(battle, unit, target, blow::arc_from(battle, stand.from, target), stand)?;
        let mut harm = blow.damage;
        if splashes {
            for (victim, amount, _) in
                damage::splash_on(battle, (unit, weapons::best(battle, unit, target, stand)?), target, stand)?
            {
                harm += if battle.is_friend(battle[unit].side, victim) { -FRIENDS_WEIGH * amount } else { amount };
            }
        }
        let kills = blow.damage >= stats::hp(battle, target) && is_armed(target);
        let worth = (kills, whole(if kills { blow.chance } else { blow.chance * harm }));
        if (!splashes || harm > 0.0) && best.is_none_or(|(most, ..)| worth >= most) {
            let tie_break = (-whole(battle[target].health.share()), shuffled(salt, u64::from(target.0)));
            best = best.max(Some((worth, tie_break, target)));
        }
    }
    Ok(best.map(|(.., target)| target))
}
