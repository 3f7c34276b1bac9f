//! The checks that keep an edited save from being in an impossible state.

use crate::grid::Tile;
use crate::rules::content::{Slot, check_slots};
use crate::rules::limits;
use crate::rules::state::{Entry, FormationId, Health, Life, Outcome, Progress, Seat, State, Stored};
use std::collections::BTreeSet;

/// What is wrong, and the path to it within the state.
pub(super) struct InvalidField {
    pub path: Vec<String>,
    pub problem: String,
}

impl InvalidField {
    pub fn at(path: &[&str], problem: &str) -> Self {
        Self { path: path.iter().map(ToString::to_string).collect(), problem: problem.to_owned() }
    }
}

/// Checks the state, and gives each member its seat, which a save records only in the formation.
pub(super) fn checked(mut state: State) -> Result<State, InvalidField> {
    check_counts(&state)?;
    check_units(&state)?;
    for index in 0..state.formations.len() {
        check_formation(&state, index)?;
        seat_members(&mut state, index)?;
    }
    check_references(&state)?;
    Ok(state)
}

fn ensure(holds: bool, field: &str, problem: &str) -> Result<(), InvalidField> {
    if holds { Ok(()) } else { Err(InvalidField::at(&[field], problem)) }
}

/// A mistake in the unit or formation at `index`. `what` is `unit` or `formation`.
fn item_flaw(what: &str, index: usize, problem: &str) -> InvalidField {
    InvalidField::at(&[&format!("{what}s"), &index.to_string()], &format!("this {what} {problem}"))
}

fn is_sane(number: f64) -> bool {
    number.abs() <= limits::NUMBER.powi(4)
}

fn is_a_distance(offset: Tile) -> bool {
    offset.x.unsigned_abs().max(offset.y.unsigned_abs()) <= 1 << 20
}

fn check_counts(state: &State) -> Result<(), InvalidField> {
    let Progress { turn, attacks, unit_turns, outcome, .. } = state.progress;
    ensure((1..=limits::SIDES).contains(&state.sides.len()), "sides", "a battle has 1 to 64 sides")?;
    ensure(state.units.len() <= limits::UNITS, "units", "it is past the limit of 50,000 units")?;
    ensure((1..=limits::TURNS).contains(&turn), "progress", &format!("there is no turn {turn}"))?;
    ensure(attacks.max(unit_turns) < 1 << 62, "progress", "a count is too large")?;
    ensure(state.storage.last_table < 1 << 31, "last_table", "a count is too large")?;
    let no_side = matches!(outcome, Some(Outcome::Won(side)) if side.index() >= state.sides.len());
    ensure(!no_side, "progress", "the winner is no side")
}

fn check_units(state: &State) -> Result<(), InvalidField> {
    let mut taken = BTreeSet::new();
    for (index, unit) in state.units.iter().enumerate() {
        let check = |holds: bool, problem: &str| if holds { Ok(()) } else { Err(item_flaw("unit", index, problem)) };
        let Health { points, out_of } = unit.health;
        check(unit.side.index() < state.sides.len(), "is of no side")?;
        check(unit.life != Life::Unseen, "is neither alive, dead nor removed")?;
        if unit.alive() {
            check(state.map.bounds().contains(unit.at), "is off the map")?;
            check(taken.insert(unit.at), "shares its tile with another")?;
        }

        let possible = if unit.alive() { points > 0.0 && points <= out_of * (1.0 + 1e-9) } else { points == 0.0 };
        check(possible && out_of > 0.0 && is_sane(out_of), "has impossible health")?;
        let modifiers = unit.statuses.iter().flat_map(|status| &status.modifiers).map(|modifier| modifier.value);
        check(modifiers.chain([unit.turn.roll]).all(is_sane), "has a number that is too large or no number")?;
        let is_possible_meter = |&(_, value): &(_, f64)| (0.0..=limits::NUMBER).contains(&value);
        check(unit.meters.iter().all(is_possible_meter), "has an impossible meter")?;
        check(is_a_distance(unit.turn.travel), "has travelled too far")?;
    }
    Ok(())
}

fn check_formation(state: &State, index: usize) -> Result<(), InvalidField> {
    let formation = &state.formations[index];
    let invalid = |problem: &str| item_flaw("formation", index, problem);
    let check = |holds: bool, problem: &str| if holds { Ok(()) } else { Err(invalid(problem)) };

    check_slots(&formation.slots).map_err(|fault| invalid(&format!("has {fault}")))?;
    check(formation.side.index() < state.sides.len(), "is of no side")?;
    if formation.alive() {
        check(state.map.bounds().contains(formation.anchor), "is off the map")?;
        check(formation.members().next().is_some(), "has no members")?;
    }

    let is_empty_slot = |&slot: &usize| formation.seats.get(slot) == Some(&None);
    check(formation.holes.iter().all(is_empty_slot), "has a hole that is not an empty slot")?;
    check(formation.holes.iter().collect::<BTreeSet<_>>().len() == formation.holes.len(), "has a hole twice")?;

    let has_sane_bonus = |slot: &Slot| slot.bonus.iter().all(|modifier| is_sane(modifier.value));
    check(formation.slots.iter().all(has_sane_bonus), "has a number that is too large or no number")?;
    check(formation.slots.iter().all(|slot| is_a_distance(slot.shift)), "has a slot that is shifted too far")
}

fn seat_members(state: &mut State, index: usize) -> Result<(), InvalidField> {
    let formation = &state.formations[index];
    for (slot, member) in formation.seated() {
        let unit = state.units.get_mut(member.index());
        let Some(unit) = unit.filter(|unit| unit.alive() && unit.side == formation.side && unit.seat.is_none()) else {
            return Err(item_flaw("formation", index, "has a member that is missing, dead, an enemy or seated twice"));
        };
        unit.seat = Some(Seat { formation: FormationId(index as u32), slot });
    }
    Ok(())
}

fn check_references(state: &State) -> Result<(), InvalidField> {
    let is_unmade = |value: &Stored| matches!(*value, Stored::Table(table) if table > state.storage.last_table);
    let mut stored = state.storage.tables.values().flat_map(|table| table.values());
    ensure(!stored.any(is_unmade), "storage", "storage names a table that was never made")?;

    let all_there = state.queue.iter().all(|entry| state.knows(entry.actor));
    ensure(all_there, "queue", "the queue names someone who is not there")?;

    let due = |entry: &Entry| state.is_due(*entry) && entry.phase == state.progress.phase;
    let can_go_on = state.progress.outcome.is_some() || state.queue.last().is_some_and(due);
    ensure(can_go_on, "queue", "the battle is not over, and yet the queue does not begin with someone who can act")
}
