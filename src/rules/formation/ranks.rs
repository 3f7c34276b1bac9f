//! Changing who is in a formation and where, once the change has been checked.

use crate::rules::combat::{Engagement, engagement};
use crate::rules::command::orders;
use crate::rules::content::{Id, TunableValues};
use crate::rules::formation::titles;
use crate::rules::formation::{Seating, seating, slot_matching};
use crate::rules::state::{Actor, Event, Formation, FormationId, SideId, UnitId};
use crate::rules::{Battle, Fault};
use std::sync::Arc;

pub(in crate::rules) fn create_formation(
    battle: &mut Battle,
    side: SideId,
    name: Option<&str>,
    seating: Seating,
) -> FormationId {
    let formation = FormationId(battle.state().formations.len() as u32);
    let Seating { kind, anchor, facing, slots, seats, .. } = seating;
    let moved = battle.turn() > 0 && seats.iter().flatten().all(|&unit| battle[unit].turn.moved);
    let title = if name.is_none() { titles::next_title(battle, &seats) } else { None };
    let body = Formation {
        name: name.map(Arc::from),
        kind,
        form: kind,
        side,
        anchor,
        facing,
        slots,
        seats,
        holes: Vec::new(),
        stance: None,
        order: None,
        moved,
        area: None,
        advancing: false,
        params: TunableValues::new(),
        ready_on: Vec::new(),
        title,
    };
    battle.emit(Event::Formed { formation, body: Box::new(body) });

    for unit in battle.state().members(formation) {
        record_join(battle, unit, formation);
    }
    battle.to_requeue.push(Actor::Formation(formation));
    formation
}

/// Announces that a unit which has been given a seat has joined, and ends its own standing order.
pub(super) fn record_join(battle: &mut Battle, unit: UnitId, formation: FormationId) {
    orders::set(battle, Actor::Unit(unit), None);
    battle.emit(Event::Joined { unit, formation });
}

/// Changes the formation to the seating's type. Walks are shortened only now, since checks do not need that.
pub(in crate::rules) fn take_seats(
    battle: &mut Battle,
    formation: FormationId,
    mut seating: Seating,
) -> Result<(), Fault> {
    slot_matching::shorten_walks(battle, &mut seating)?;
    take_form(battle, formation, seating.kind, seating);
    Ok(())
}

pub(in crate::rules) fn reshape(
    battle: &mut Battle,
    formation: FormationId,
    params: TunableValues,
    seating: Seating,
) -> Result<(), Fault> {
    battle.emit(Event::ParamsSet { formation, params });
    take_seats(battle, formation, seating)
}

/// Takes the seating's slots, as a formation of type `kind`.
pub(super) fn take_form(battle: &mut Battle, formation: FormationId, kind: Id, seating: Seating) {
    for &(unit, _) in &seating.left_out {
        remove_member(battle, unit);
    }

    let old_kind = battle[formation].kind;
    let old_form = battle[formation].form;
    let form = seating.kind;
    battle.emit(Event::Seated { formation, kind, form, slots: seating.slots, seats: seating.seats });
    if kind != old_kind || form != old_form {
        battle.emit(Event::FormationChanged { formation, old_kind, old_form });
    }
    battle.to_requeue.push(Actor::Formation(formation));
}

pub(in crate::rules) fn reassign_seats(battle: &mut Battle, formation: FormationId, form: Id) -> Result<(), Fault> {
    let Formation { kind, anchor, facing, .. } = battle[formation];
    let mut seating = seating::choose_for_members(battle, formation, form, anchor, facing)?;
    slot_matching::shorten_walks(battle, &mut seating)?;
    take_form(battle, formation, kind, seating);
    enforce_minimum(battle, formation)
}

fn remove_member(battle: &mut Battle, unit: UnitId) {
    if let Some(formation) = battle[unit].formation() {
        battle.emit(Event::Left { unit, formation });
        battle.to_requeue.extend([Actor::Unit(unit), Actor::Formation(formation)]);
    }
}

pub(in crate::rules) fn lose_member(battle: &mut Battle, unit: UnitId) -> Result<(), Fault> {
    release(battle, &[unit])
}

/// Takes units out of whatever formations they are in.
pub(super) fn release(battle: &mut Battle, units: &[UnitId]) -> Result<(), Fault> {
    let mut weakened: Vec<FormationId> = units.iter().filter_map(|&unit| battle[unit].formation()).collect();
    weakened.sort_unstable();
    weakened.dedup();

    for &unit in units {
        remove_member(battle, unit);
    }
    for formation in weakened {
        enforce_minimum(battle, formation)?;
    }
    Ok(())
}

/// Below its minimum a formation becomes its `prior`, and so on down, or disbands.
pub(in crate::rules) fn enforce_minimum(battle: &mut Battle, formation: FormationId) -> Result<(), Fault> {
    let Formation { mut kind, anchor, facing, .. } = battle[formation];
    if battle[formation].members().count() >= battle.rules().formations[kind].min.max(1) {
        return Ok(());
    }
    while let Some(prior) = battle.rules().formations[kind].prior {
        let seating = seating::choose_for_members(battle, formation, prior, anchor, facing)?;
        if seating.check_enough(battle.rules()).is_ok() {
            return take_seats(battle, formation, seating);
        }
        kind = prior;
    }
    dissolve(battle, formation);
    Ok(())
}

pub(in crate::rules) fn dissolve(battle: &mut Battle, formation: FormationId) {
    for unit in battle.state().members(formation) {
        remove_member(battle, unit);
    }
    battle.emit(Event::Disbanded { formation });
}

/// Each hole is filled by the last member after it that is free and accepted there. The gap that this member
/// leaves stays open, so a loss moves one member at most.
pub(super) fn fill_holes(battle: &mut Battle, formation: FormationId) -> Result<(), Fault> {
    if battle[formation].holes.is_empty() {
        return Ok(());
    }
    let mut holes = battle[formation].holes.clone();
    holes.sort_unstable();

    let mut waiting = Vec::new();
    let mut earlier_holes = Vec::new();
    for hole in holes {
        match find_filler(battle, formation, hole, &earlier_holes)? {
            Filler::InSlot(slot) => battle.emit(Event::SeatsSwapped { formation, slots: [hole, slot] }),
            Filler::AllEngaged => waiting.push(hole),
            Filler::Nobody => {}
        }
        earlier_holes.push(hole);
    }
    if waiting != battle[formation].holes {
        battle.emit(Event::HolesSet { formation, holes: waiting });
    }
    Ok(())
}

/// Who can fill a hole.
enum Filler {
    InSlot(usize),
    /// Everyone who fits is engaged, so the hole waits for a later turn.
    AllEngaged,
    Nobody,
}

fn find_filler(battle: &Battle, formation: FormationId, hole: usize, earlier_holes: &[usize]) -> Result<Filler, Fault> {
    let body = &battle[formation];
    let mut filler = Filler::Nobody;
    for (slot, unit) in body.seated().rev().take_while(|&(slot, _)| slot > hole) {
        if earlier_holes.contains(&slot) {
            continue;
        }
        if !seating::fits(battle, body.form, unit, battle.state().placed_slot(formation, hole))? {
            continue;
        }
        if engagement::strongest_on(battle, unit)? == Engagement::None {
            return Ok(Filler::InSlot(slot));
        }
        filler = Filler::AllEngaged;
    }
    Ok(filler)
}
