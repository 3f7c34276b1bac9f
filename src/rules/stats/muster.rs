//! What a side's units add up to.

use crate::rules::Battle;
use crate::rules::content::Id;
use crate::rules::state::{Life, SideId, UnitId};

/// Sums of cost, in which a unit that costs less than 1 counts as 1.
#[derive(Clone, Copy, Default)]
pub struct Muster {
    /// The dead and the removed too.
    pub fielded: f64,
    pub alive: f64,
    /// Those who were taken off the board without dying.
    pub removed: f64,
    /// The living, each by its share of health.
    pub strength: f64,
}

/// Of a side's units, or of those that have a status.
pub fn muster(battle: &Battle, side: SideId, status: Option<Id>) -> Muster {
    let mut sums = Muster::default();
    for unit in (0..battle.state().units.len() as u32).map(UnitId) {
        if battle[unit].side == side
            && battle[unit].life != Life::Unseen
            && status.is_none_or(|status| battle.state().has_status(unit, status))
        {
            let cost = battle.kind_of(unit).cost.max(1.0);
            sums.fielded += cost;
            if battle[unit].alive() {
                sums.alive += cost;
                sums.strength += cost * battle[unit].health.share();
            } else if battle[unit].life == Life::Removed {
                sums.removed += cost;
            }
        }
    }
    sums
}
