//! The form, facing and pace that a formation takes for one move.

use crate::grid::{Facing, Tile};
use crate::rules::content::{Id, Stat};
use crate::rules::formation::{Design, Seating, Walker, ranks, seating, walks};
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
    /// None if everyone keeps their seats.
    pub seating: Option<Seating>,
}

/// A member's steps in a form. In a form that it has not taken yet, it has the penalty but not the bonus.
pub(in crate::rules) fn steps_in_form(battle: &Battle, unit: UnitId, form: Id) -> Result<u32, Fault> {
    if battle[unit].formation().is_some_and(|formation| battle[formation].form == form) {
        return reach::steps_of(battle, unit);
    }
    reach::steps_at_speed(
        battle,
        unit,
        modifiers::stat_as(battle.state(), battle.rules(), unit, Stat::Speed, Some(Membership { form, held: None })),
    )
}

/// The steps of the slowest member.
pub fn pace(battle: &Battle, formation: FormationId, form: Id) -> Result<u32, Fault> {
    let slowest = |pace: Option<u32>, unit| Ok(Some(pace.unwrap_or(u32::MAX).min(steps_in_form(battle, unit, form)?)));
    battle[formation].members().try_fold(None, slowest).map(Option::unwrap_or_default)
}

/// The facing along the first tiles of a route.
pub(super) fn heading(state: &State, formation: FormationId, ahead: &[Tile]) -> Facing {
    let Formation { anchor, facing, .. } = state[formation];
    ahead.iter().take(LOOK_AHEAD).next_back().map_or(facing, |&tile| facing.steered(tile - anchor))
}

/// As near to a facing as it can turn in one move.
fn within_turn_rate(battle: &Battle, formation: FormationId, facing: Facing) -> Facing {
    let body = &battle[formation];
    battle.rules().formations[body.kind].turn_rate.map_or(facing, |rate| body.facing.toward(facing, rate))
}

/// Its own shape at a facing. Turning alone never costs a member its seat: the old seating stays instead.
pub(super) fn in_own_form(battle: &Battle, formation: FormationId, facing: Facing) -> Result<Deployment, Fault> {
    in_form(battle, formation, battle[formation].kind, facing)
}

pub(super) fn in_form(battle: &Battle, formation: FormationId, form: Id, facing: Facing) -> Result<Deployment, Fault> {
    let facing = within_turn_rate(battle, formation, facing);
    let same_form = battle[formation].form == form;
    if same_form && battle[formation].facing == facing {
        return Ok(Deployment { form, facing, seating: None });
    }
    let seating = seating::choose_slots(
        battle,
        Design::of(battle, formation, form),
        &battle.state().members(formation),
        battle[formation].anchor,
        facing,
    )?;
    Ok(Deployment { form, facing, seating: Some(seating).filter(|seating| !same_form || seating.left_out.is_empty()) })
}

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
    bound_for: Tile,
) -> Result<Vec<Walker>, Fault> {
    let steps = battle[formation].members().map(|unit| Ok((unit, steps_in_form(battle, unit, deployment.form)?)));
    let steps = steps.collect::<Result<Vec<_>, Fault>>()?;
    if battle[formation].facing != deployment.facing {
        battle.emit(Event::Anchored { formation, anchor: battle[formation].anchor, facing: deployment.facing });
    }
    match deployment.seating {
        Some(mut seating) => {
            seating.anchor = bound_for;
            seating::shorten_walks(battle, &mut seating)?;
            ranks::take_form(battle, formation, battle[formation].kind, seating);
            ranks::keep_minimum(battle, formation)?;
        }
        None => ranks::fill_holes(battle, formation)?,
    }
    let still_members = steps.into_iter().filter(|&(unit, _)| battle[unit].formation() == Some(formation));
    let mut walkers = Vec::with_capacity(battle[formation].seats.len());
    for (unit, steps) in still_members {
        walkers.push(walks::walker_for(battle, unit, steps)?);
    }
    walkers.sort_by_key(|walker| walker.slot);
    Ok(walkers)
}

/// The slots that are taken, as offsets from the anchor, with who takes them.
pub(super) fn footprint(state: &State, formation: FormationId, deployment: &Deployment) -> Vec<(Tile, UnitId)> {
    let own = (&state[formation].slots, &state[formation].seats);
    let (slots, seats) = deployment.seating.as_ref().map_or(own, |seating| (&seating.slots, &seating.seats));
    slots
        .iter()
        .zip(seats)
        .filter_map(|(slot, unit)| Some((slot.tile(Tile::default(), deployment.facing), (*unit)?)))
        .collect()
}
