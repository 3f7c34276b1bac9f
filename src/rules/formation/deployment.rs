//! The form, facing and pace that a formation takes for one move.

use crate::grid::{Facing, Tile};
use crate::rules::content::{Id, Slot, Stat};
use crate::rules::formation::{Seating, Walker, ranks, seating, slot_matching, walks};
use crate::rules::movement::reach;
use crate::rules::state::{Event, Formation, FormationId, State, UnitId};
use crate::rules::stats::{Membership, modifiers};
use crate::rules::{Battle, Fault};

/// How far along its route a formation looks to choose its facing.
pub(super) const LOOK_AHEAD: usize = 8;

/// The form and facing that a formation has for one move.
pub(super) struct Deployment {
    pub form: Id,
    pub facing: Facing,
    /// This is None if everyone keeps their seats.
    pub seating: Option<Seating>,
}

/// A member's steps in a form. In a form that it has not taken yet, it has the penalty but not the bonus.
pub(in crate::rules) fn steps_in_form(battle: &Battle, unit: UnitId, form: Id) -> Result<u32, Fault> {
    if battle[unit].formation().is_some_and(|formation| battle[formation].form == form) {
        return reach::steps_of(battle, unit);
    }
    let membership = Membership { form, held: None };
    let speed = modifiers::stat_as(battle.state(), battle.rules(), unit, Stat::Speed, Some(membership));
    reach::steps_at_speed(battle, unit, speed)
}

/// The steps of the slowest member.
pub fn pace(battle: &Battle, formation: FormationId, form: Id) -> Result<u32, Fault> {
    let mut slowest = None;
    for unit in battle[formation].members() {
        let steps = steps_in_form(battle, unit, form)?;
        if slowest.is_none_or(|slowest| steps < slowest) {
            slowest = Some(steps);
        }
    }
    Ok(slowest.unwrap_or(0))
}

/// The facing along the first tiles of a route.
pub(super) fn heading(state: &State, formation: FormationId, ahead: &[Tile]) -> Facing {
    let Formation { anchor, facing, .. } = state[formation];
    ahead.iter().take(LOOK_AHEAD).next_back().map_or(facing, |&tile| facing.steer_toward(tile - anchor))
}

/// The nearest to a facing that the formation can turn in one move.
fn within_turn_rate(battle: &Battle, formation: FormationId, facing: Facing) -> Facing {
    let body = &battle[formation];
    battle.rules().formations[body.kind].turn_rate.map_or(facing, |rate| body.facing.toward(facing, rate))
}

/// The deployment in the formation's own shape, as opposed to its marching form.
pub(super) fn in_own_form(battle: &Battle, formation: FormationId, facing: Facing) -> Result<Deployment, Fault> {
    in_form(battle, formation, battle[formation].kind, facing)
}

pub(super) fn in_form(battle: &Battle, formation: FormationId, form: Id, facing: Facing) -> Result<Deployment, Fault> {
    let facing = within_turn_rate(battle, formation, facing);
    let is_same_form = battle[formation].form == form;
    if is_same_form && battle[formation].facing == facing {
        return Ok(Deployment { form, facing, seating: None });
    }

    let seating = seating::choose_for_members(battle, formation, form, battle[formation].anchor, facing)?;
    // Turning alone never costs a member its seat: the old seating stays instead.
    if is_same_form && !seating.left_out.is_empty() {
        return Ok(Deployment { form, facing, seating: None });
    }
    Ok(Deployment { form, facing, seating: Some(seating) })
}

/// The deployment in its marching form, if it has one that seats everyone, and otherwise in its own shape.
pub(super) fn for_march(battle: &Battle, formation: FormationId, facing: Facing) -> Result<Deployment, Fault> {
    if let Some(form) = battle.rules().formations[battle[formation].kind].marches_as {
        let deployment = in_form(battle, formation, form, facing)?;
        if deployment.seating.as_ref().is_none_or(|seating| seating.left_out.is_empty()) {
            return Ok(deployment);
        }
    }
    in_own_form(battle, formation, facing)
}

/// Adopts a deployment, seating members for where the anchor is going. Returns a walker for each member.
pub(super) fn adopt(
    battle: &mut Battle,
    formation: FormationId,
    deployment: Deployment,
    destination: Tile,
) -> Result<Vec<Walker>, Fault> {
    // Steps are worked out before the form changes, so that a new form gives no bonus to this move.
    let mut steps_by_member = Vec::new();
    for unit in battle[formation].members() {
        steps_by_member.push((unit, steps_in_form(battle, unit, deployment.form)?));
    }

    if battle[formation].facing != deployment.facing {
        battle.emit(Event::Anchored { formation, anchor: battle[formation].anchor, facing: deployment.facing });
    }
    match deployment.seating {
        Some(mut seating) => {
            seating.anchor = destination;
            slot_matching::shorten_walks(battle, &mut seating)?;
            ranks::take_form(battle, formation, battle[formation].kind, seating);
            ranks::enforce_minimum(battle, formation)?;
        }
        None => ranks::fill_holes(battle, formation)?,
    }

    let mut walkers = Vec::with_capacity(battle[formation].seats.len());
    for (unit, steps) in steps_by_member {
        let is_still_member = battle[unit].formation() == Some(formation);
        if is_still_member {
            walkers.push(walks::walker_for(battle, unit, steps)?);
        }
    }
    walkers.sort_by_key(|walker| walker.slot);
    Ok(walkers)
}

/// The slots that are taken, as offsets from the anchor, with who takes them.
pub(super) fn footprint(state: &State, formation: FormationId, deployment: &Deployment) -> Vec<(Tile, UnitId)> {
    let offset = |slot: &Slot| slot.tile(Tile::default(), deployment.facing);
    let body = &state[formation];
    match &deployment.seating {
        Some(seating) => seating.occupied().map(|(slot, unit)| (offset(&seating.slots[slot]), unit)).collect(),
        None => body.seated().map(|(slot, unit)| (offset(&body.slots[slot]), unit)).collect(),
    }
}
