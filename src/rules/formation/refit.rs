//! Fitting a formation to reloaded rules or a changed setting.

use crate::rules::content::{Brief, Roster, Ruleset, TunableValues};
use crate::rules::edit::{Cause, Losses};
use crate::rules::formation::{Design, Detours, ranks, seating, walks};
use crate::rules::movement::{placement, walk};
use crate::rules::state::{Actor, Event, Formation, FormationId};
use crate::rules::{Battle, Fault};

/// Where the slots are not what the `old` rules and settings gave, seats everyone anew, and sets down those who are
/// not engaged.
pub(in crate::rules) fn fit_to_rules(
    battle: &mut Battle,
    formation: FormationId,
    old: (&Ruleset, &TunableValues),
    losses: &mut Losses,
) -> Result<(), Fault> {
    if !battle[formation].alive() {
        return Ok(());
    }
    let Formation { kind, form, anchor, facing, .. } = battle[formation];
    let members = battle.state().members(formation);
    let label = battle.label(Actor::Formation(formation));
    let form = if battle.rules().formations[kind].marches_as == Some(form) { form } else { kind };
    let changed = form != battle[formation].form || slots_changed(battle, formation, old)?;
    if changed && form == kind {
        let seating =
            seating::choose_following_next(battle, Design::of(battle, formation, kind), &members, anchor, facing)?;
        ranks::take_seats(battle, formation, seating)?;
    } else if changed {
        ranks::seat_anew(battle, formation, form)?;
    }
    if battle[formation].alive() {
        ranks::keep_minimum(battle, formation)?;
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
fn slots_changed(battle: &Battle, formation: FormationId, old: (&Ruleset, &TunableValues)) -> Result<bool, Fault> {
    let form = battle[formation].form;
    let mut roster = Roster::default();
    for (slot, unit) in battle[formation].seated() {
        if seating::check_admitted(battle.state(), battle.rules(), unit, form).is_err()
            || !battle[formation].slots[slot].takes(battle.kind_of(unit))
        {
            return Ok(true);
        }
        roster.add(battle.kind_of(unit), 1);
    }
    let brief = |settings: &TunableValues| Brief {
        roster: roster.clone(),
        params: battle[formation].params.clone(),
        settings: settings.clone(),
    };
    let before = &old.0.formations[form];
    let after = &battle.rules().formations[form];
    let slots = after.slots_for(brief(&battle.state().chosen), &*battle.rules().scripts)?;
    let as_before = before.slots_for(brief(old.1), &*old.0.scripts).is_ok_and(|old_slots| old_slots == slots);
    Ok(before.slot_rules != after.slot_rules || !(as_before || slots == battle[formation].slots))
}

fn set_down_in_slots(battle: &mut Battle, formation: FormationId) -> Result<(), Fault> {
    let mut walkers =
        battle[formation].members().map(|unit| walks::walker_for(battle, unit, 0)).collect::<Result<Vec<_>, _>>()?;
    for walker in &mut walkers {
        walker.spent = !walker.holds.by.is_empty();
    }
    walks::aim_at_slots(battle, formation, &mut walkers, Detours::Any);
    for walker in walkers
        .iter()
        .filter(|walker| !walker.spent && placement::can_stand(battle, walker.unit, walker.goal))
        .collect::<Vec<_>>()
    {
        battle.emit(Event::SetDown { unit: walker.unit, at: walker.goal, facing: walker.facing });
    }
    walk::make_room(battle)
}
