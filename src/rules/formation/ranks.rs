//! Changing who is in a formation and where, once the change has been checked.

use crate::rules::combat::{Engagement, engagement};
use crate::rules::command::orders;
use crate::rules::content::{Id, TunableValues};
use crate::rules::formation::{Design, Seating, seating};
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
    let name = name.map(Arc::from);
    let (holes, stance, order, area, params, ready_on) = Default::default();
    let body = Formation {
        name,
        kind,
        form: kind,
        side,
        anchor,
        facing,
        slots,
        seats,
        holes,
        stance,
        order,
        moved,
        area,
        advancing: false,
        params,
        ready_on,
    };
    battle.emit(Event::Formed { formation, body: Box::new(body) });
    for unit in battle.state().members(formation) {
        enlist(battle, unit, formation);
    }
    battle.to_requeue.push(Actor::Formation(formation));
    formation
}

pub(super) fn enlist(battle: &mut Battle, unit: UnitId, formation: FormationId) {
    orders::set(battle, Actor::Unit(unit), None);
    battle.emit(Event::Joined { unit, formation });
}

/// Changes the formation to the seating's type. Walks are shortened only now, since checks do not need that.
pub(in crate::rules) fn take_seats(
    battle: &mut Battle,
    formation: FormationId,
    mut seating: Seating,
) -> Result<(), Fault> {
    seating::shorten_walks(battle, &mut seating)?;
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
        let_go(battle, unit);
    }
    let old_kind = battle[formation].kind;
    let old_form = battle[formation].form;
    let form = seating.kind;
    battle.emit(Event::Seated { formation, kind, form, slots: seating.slots, seats: seating.seats });
    if (kind, form) != (old_kind, old_form) {
        battle.emit(Event::FormationChanged { formation, old_kind, old_form });
    }
    battle.to_requeue.push(Actor::Formation(formation));
}

pub(in crate::rules) fn seat_anew(battle: &mut Battle, formation: FormationId, form: Id) -> Result<(), Fault> {
    let Formation { kind, anchor, facing, .. } = battle[formation];
    let mut seating = seating::choose_slots(
        battle,
        Design::of(battle, formation, form),
        &battle.state().members(formation),
        anchor,
        facing,
    )?;
    seating::shorten_walks(battle, &mut seating)?;
    take_form(battle, formation, kind, seating);
    keep_minimum(battle, formation)
}

fn let_go(battle: &mut Battle, unit: UnitId) {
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
    units.iter().for_each(|&unit| let_go(battle, unit));
    weakened.into_iter().try_for_each(|formation| keep_minimum(battle, formation))
}

/// Below its minimum a formation becomes its `prior`, and so on down, or disbands.
pub(in crate::rules) fn keep_minimum(battle: &mut Battle, formation: FormationId) -> Result<(), Fault> {
    let Formation { mut kind, anchor, facing, .. } = battle[formation];
    let members = battle.state().members(formation);
    if members.len() >= battle.rules().formations[kind].min.max(1) {
        return Ok(());
    }
    while let Some(prior) = battle.rules().formations[kind].prior {
        let seating = seating::choose_slots(battle, Design::of(battle, formation, prior), &members, anchor, facing)?;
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
        let_go(battle, unit);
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
    let mut filled = Vec::new();
    for hole in holes {
        let mut filler = None;
        let mut some_are_pinned = false;
        for (slot, unit) in battle[formation].seated().rev().take_while(|&(slot, _)| slot > hole) {
            if !filled.contains(&slot)
                && seating::fits(battle, battle[formation].form, unit, battle.state().placed_slot(formation, hole))?
            {
                if engagement::strongest_on(battle, unit)? == Engagement::None {
                    filler = Some(slot);
                    break;
                }
                some_are_pinned = true;
            }
        }
        match filler {
            Some(slot) => battle.emit(Event::SeatsSwapped { formation, slots: [hole, slot] }),
            None => {
                if some_are_pinned {
                    waiting.push(hole);
                }
            }
        }
        filled.push(hole);
    }
    if waiting != battle[formation].holes {
        battle.emit(Event::HolesSet { formation, holes: waiting });
    }
    Ok(())
}
