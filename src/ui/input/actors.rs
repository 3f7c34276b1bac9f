//! Queries that work the same way for a unit and for a formation.

use crate::grid::Facing;
use crate::rules::Battle;
use crate::rules::content::Id;
use crate::rules::state::{Actor, UnitId};

/// The unit itself, or the members of the formation.
pub fn units_of(battle: &Battle, actor: Actor) -> impl Iterator<Item = UnitId> + use<> {
    match actor {
        Actor::Unit(unit) => vec![unit].into_iter(),
        Actor::Formation(formation) => battle.state().members(formation).into_iter(),
    }
}

pub fn facing_of(battle: &Battle, actor: Actor) -> Facing {
    match actor {
        Actor::Unit(unit) => battle[unit].facing,
        Actor::Formation(formation) => battle[formation].facing,
    }
}

/// The stance that it has been given, rather than that of its type.
pub fn own_stance(battle: &Battle, actor: Actor) -> Option<Id> {
    match actor {
        Actor::Unit(unit) => battle[unit].stance,
        Actor::Formation(formation) => battle[formation].stance,
    }
}
