//! What a side's units add up to.

use crate::rules::Battle;
use crate::rules::content::Id;
use crate::rules::state::{Life, SideId, UnitId};

/// Sums of cost, in which a unit that costs less than 1 counts as 1.
#[derive(Clone, Copy, Default)]
pub struct Muster {
    /// All who took the field, including the dead and the removed.
    pub fielded: f64,
    pub alive: f64,
    /// Those who were taken off the board without dying.
    pub removed: f64,
    /// The living, each weighted by its share of health.
    pub strength: f64,
    /// These two are counts of heads.
    pub men: u32,
    pub dead: u32,
}

/// Adds up a side's units or, if a status is given, those of them that have it.
pub fn muster(battle: &Battle, side: SideId, status: Option<Id>) -> Muster {
    let mut sums = Muster::default();
    for id in (0..battle.state().units.len() as u32).map(UnitId) {
        let unit = &battle[id];
        if unit.side != side || unit.life == Life::Unseen {
            continue;
        }
        if status.is_some_and(|status| !battle.state().has_status(id, status)) {
            continue;
        }

        let cost = battle.kind_of(id).cost.max(1.0);
        sums.fielded += cost;
        sums.men += 1;
        if unit.alive() {
            sums.alive += cost;
            sums.strength += cost * unit.health.share();
        } else if unit.life == Life::Removed {
            sums.removed += cost;
        } else {
            sums.dead += 1;
        }
    }
    sums
}
