//! The roll that orders a turn.

use crate::rules::content::Stat;
use crate::rules::hooks::{HookContext, HookKind};
use crate::rules::state::{Actor, Event, State, Stream, UnitId, UnitTurn};
use crate::rules::{Battle, Fault, hooks, stats};
use std::cmp::Ordering;

/// The unit at whose roll an actor moves.
pub fn initiative_unit(battle: &Battle, actor: Actor) -> Option<UnitId> {
    match actor {
        Actor::Unit(unit) => Some(unit),
        Actor::Formation(formation) => battle.commander(formation),
    }
}

/// The lesser unit moves earlier and attacks later.
pub(super) fn compare(state: &State, one: UnitId, other: UnitId) -> Ordering {
    roll_rank(state, one).cmp(&roll_rank(state, other))
}

/// Packs the roll, the draw and the id into one number, which sorts far faster than the three.
pub(super) fn roll_rank(state: &State, unit: UnitId) -> u128 {
    let UnitTurn { roll, draw, .. } = state[unit].turn;
    // As an integer, this sorts in the same order as the float does.
    let sortable_roll = if roll.is_sign_negative() { !roll.to_bits() } else { roll.to_bits() | 1 << 63 };
    u128::from(sortable_roll) << 64 | u128::from(draw) << 32 | u128::from(unit.0)
}

/// What the dice gave one unit.
#[derive(Clone, Default)]
struct Throw {
    die: u64,
    /// This breaks ties between equal rolls.
    draw: u32,
}

pub(in crate::rules) fn roll_for(battle: &mut Battle, units: &[UnitId]) -> Result<(), Fault> {
    let throws: Vec<Throw> = if battle.state().settings.dice {
        battle.draw(Stream::Rules, |dice| {
            units.iter().map(|_| Throw { die: dice.roll(10), draw: dice.bits() as u32 }).collect()
        })
    } else {
        vec![Throw::default(); units.len()]
    };

    for (&unit, Throw { die, draw }) in units.iter().zip(throws) {
        let modifier = stats::value(battle, unit, Stat::Initiative) - stats::value(battle, unit, Stat::ArmourWeight);
        let roll = hooks::apply(battle, HookKind::Roll, Some(unit), HookContext::Unit(unit), modifier + die as f64)?;
        // Adding zero turns -0 into 0, which would otherwise sort apart.
        battle.emit(Event::Rolled { unit, roll: roll + 0.0, draw });
    }
    Ok(())
}
