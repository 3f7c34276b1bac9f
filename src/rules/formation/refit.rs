//! Fitting a formation to reloaded rules or a changed setting.

use crate::rules::content::{LayoutInput, Roster, Ruleset, TunableValues};
use crate::rules::edit::{Cause, Losses};
use crate::rules::formation::{Design, Detours, ranks, seating, walks};
use crate::rules::movement::{placement, walk};
use crate::rules::state::{Actor, Event, Formation, FormationId};
use crate::rules::{Battle, Fault};

/// If the slots differ from what the `old` rules and settings gave, this seats everyone anew, and puts those who are
/// not engaged straight onto their slots.
pub(in crate::rules) fn fit_to_rules(
    battle: &mut Battle,
    formation: FormationId,
    old: (&Ruleset, &TunableValues),
    losses: &mut Losses,
) -> Result<(), Fault> {
    if !battle[formation].alive() {
        return Ok(());
    }
    let (old_rules, old_settings) = old;
    let Formation { kind, form, anchor, facing, .. } = battle[formation];
    let members = battle.state().members(formation);
    let label = battle.label(Actor::Formation(formation));

    let form = if battle.rules().formations[kind].marches_as == Some(form) { form } else { kind };
    let changed = form != battle[formation].form || slots_changed(battle, formation, old_rules, old_settings)?;
    if changed && form == kind {
        let seating =
            seating::choose_following_next(battle, Design::of(battle, formation, kind), &members, anchor, facing)?;
        ranks::take_seats(battle, formation, seating)?;
    } else if changed {
        ranks::reassign_seats(battle, formation, form)?;
    }
    if battle[formation].alive() {
        ranks::enforce_minimum(battle, formation)?;
    }

    for unit in members.into_iter().filter(|&unit| battle[unit].seat.is_none()) {
        losses.note(Cause::Slots(label.clone()), battle, Actor::Unit(unit));
    }
    if battle[formation].alive() && (changed || battle[formation].kind != kind) {
        set_down_in_slots(battle, formation)?;
    }
    Ok(())
}

/// Losses leave holes that a fresh layout would not have, so the two rulesets are compared on one roster.
fn slots_changed(
    battle: &Battle,
    formation: FormationId,
    old_rules: &Ruleset,
    old_settings: &TunableValues,
) -> Result<bool, Fault> {
    let body = &battle[formation];
    let mut roster = Roster::default();
    for (slot, unit) in body.seated() {
        let is_admitted = seating::check_admitted(battle.state(), battle.rules(), unit, body.form).is_ok();
        if !is_admitted || !body.slots[slot].takes(battle.kind_of(unit)) {
            return Ok(true);
        }
        roster.add(battle.kind_of(unit), 1);
    }

    let input = |settings: &TunableValues| LayoutInput {
        roster: roster.clone(),
        params: body.params.clone(),
        settings: settings.clone(),
    };
    let old_type = &old_rules.formations[body.form];
    let new_type = &battle.rules().formations[body.form];
    let new_slots = new_type.slots_for(input(&battle.state().chosen), &*battle.rules().scripts)?;
    let old_slots = old_type.slots_for(input(old_settings), &*old_rules.scripts);
    let has_same_slots = old_slots.is_ok_and(|old_slots| old_slots == new_slots) || new_slots == body.slots;
    Ok(old_type.slot_rules != new_type.slot_rules || !has_same_slots)
}

fn set_down_in_slots(battle: &mut Battle, formation: FormationId) -> Result<(), Fault> {
    let mut walkers = Vec::new();
    for unit in battle[formation].members() {
        let mut walker = walks::walker_for(battle, unit, 0)?;
        // Only the engaged stay where they are, whether or not the others have moved this turn.
        walker.has_moved = !walker.holds.by.is_empty();
        walkers.push(walker);
    }
    walks::aim_at_slots(battle, formation, &mut walkers, Detours::Any);

    for walker in walkers {
        if !walker.has_moved && placement::can_stand(battle, walker.unit, walker.goal) {
            battle.emit(Event::SetDown { unit: walker.unit, at: walker.goal, facing: walker.facing });
        }
    }
    walk::separate_stacked_units(battle)
}
