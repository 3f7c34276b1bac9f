//! A formation's Move, and closing up where it stands.

use crate::grid::{Footing, Route, Tile};
use crate::rules::formation::{
    Deployment, Detours, LOOK_AHEAD, Seating, advance, bending, deployment, seating, spacing, walks, withdrawal,
};
use crate::rules::movement::footing;
use crate::rules::state::{Actor, Event, Formation, FormationId, Journey, Order};
use crate::rules::{Battle, Fault};

/// What a Move would come to, for showing before it is given.
pub struct Forecast {
    pub route: Vec<Tile>,
    /// How much of the route this turn covers, at most.
    pub this_turn: usize,
    pub halted_by_contact: bool,
    pub marches: bool,
    /// The slots at the goal.
    pub at_rest: Seating,
}

/// The route of a journey through its waypoints, or the first part of it.
#[derive(Default)]
struct Itinerary {
    tiles: Vec<Tile>,
    /// For each waypoint that it reaches, how many tiles lead there.
    leg_ends: Vec<usize>,
    reaches_goal: bool,
}

/// What a formation does with one turn of a Move.
struct TravelPlan {
    deployment: Deployment,
    /// How many tiles of the itinerary its pace pays for.
    affordable: usize,
    /// How many of those it can take before it meets an enemy.
    clear: usize,
    /// It marches unless it can reach the goal this turn in its own shape.
    marches: bool,
}

/// Adds one leg after another, until it has the goal or more than `enough` tiles. Returns None if a leg has no route.
fn itinerary_for(footing: &Footing, start: Tile, journey: &Journey, enough: usize) -> Option<Itinerary> {
    let mut itinerary = Itinerary::default();
    let mut from = start;
    for &waypoint in journey.via.iter().chain([&journey.goal]) {
        if itinerary.tiles.len() > enough {
            return Some(itinerary);
        }
        let leg = Route::over(footing, from, waypoint)?;
        itinerary.tiles.extend(leg.tiles);
        itinerary.leg_ends.push(itinerary.tiles.len());
        from = waypoint;
    }
    itinerary.reaches_goal = true;
    Some(itinerary)
}

fn plan_travel(
    battle: &Battle,
    formation: FormationId,
    journey: &Journey,
    itinerary: &Itinerary,
) -> Result<TravelPlan, Fault> {
    let Formation { anchor, kind, facing, .. } = battle[formation];
    let tiles = &itinerary.tiles;
    let footing = footing::of(battle, formation);
    let affordable_in =
        |form| deployment::pace(battle, formation, form).map(|pace| footing.affordable(anchor, tiles, pace));

    let marches = !itinerary.reaches_goal || affordable_in(kind)? != tiles.len();
    let deployment = if marches {
        let first_leg = itinerary.leg_ends.iter().copied().find(|&end| end > 0).unwrap_or(0);
        let heading = deployment::heading(battle.state(), formation, &tiles[..first_leg]);
        deployment::for_march(battle, formation, heading)?
    } else {
        deployment::in_own_form(battle, formation, journey.facing.unwrap_or(facing))?
    };
    let affordable = if marches { affordable_in(deployment.form)? } else { tiles.len() };

    let mut clear = affordable;
    if !battle[formation].members().all(|unit| battle.kind_of(unit).flies) {
        let footprint = deployment::footprint(battle.state(), formation, &deployment);
        clear = advance::tiles_until_contact(battle, formation, &footprint, &tiles[..affordable]);
    }
    Ok(TravelPlan { deployment, affordable, clear, marches })
}

pub fn forecast(battle: &Battle, formation: FormationId, journey: &Journey) -> Result<Option<Forecast>, Fault> {
    let Formation { anchor, kind, facing, .. } = battle[formation];
    let Some(itinerary) = itinerary_for(&footing::of(battle, formation), anchor, journey, usize::MAX) else {
        return Ok(None);
    };
    let plan = plan_travel(battle, formation, journey, &itinerary)?;

    let goal = spacing::free_goal(battle, formation, journey)?;
    let at_rest = seating::choose_for_members(battle, formation, kind, goal, journey.facing.unwrap_or(facing))?;
    Ok(Some(Forecast {
        route: itinerary.tiles,
        this_turn: plan.clear,
        halted_by_contact: plan.clear < plan.affordable,
        marches: plan.marches,
        at_rest,
    }))
}

/// One turn of a Move. Returns what is left of it: it is done once the formation has arrived and formed up.
pub(in crate::rules) fn travel(
    battle: &mut Battle,
    formation: FormationId,
    journey: &Journey,
) -> Result<Option<Journey>, Fault> {
    if journey.withdraws {
        return withdrawal::withdraw(battle, formation, journey);
    }
    bending::straighten_if_free(battle, formation);
    let Formation { anchor, kind, .. } = battle[formation];
    let pace = deployment::pace(battle, formation, kind)?;

    // The goal is moved clear of friends only once it is near, since those who stand there now may yet leave.
    let is_near = journey.via.is_empty() && (1..=2 * pace + 2).contains(&anchor.distance(journey.goal));
    let goal = if is_near { spacing::free_goal(battle, formation, journey)? } else { journey.goal };
    let mut journey = Journey { goal, ..journey.clone() };

    let enough = LOOK_AHEAD + 4 * pace as usize;
    let Some(itinerary) = itinerary_for(&footing::of(battle, formation), anchor, &journey, enough) else {
        close_up(battle, formation)?;
        return Ok(None);
    };
    let TravelPlan { deployment, clear, marches, .. } = plan_travel(battle, formation, &journey, &itinerary)?;
    let route = &itinerary.tiles[..clear];

    let mut walkers = deployment::adopt(battle, formation, deployment, route.last().copied().unwrap_or(anchor))?;
    let taken = if marches {
        advance::move_anchor_in_step(battle, formation, &walkers, route)
    } else {
        advance::move_anchor(battle, formation, route);
        route.len()
    };
    let has_arrived = itinerary.reaches_goal && taken == itinerary.tiles.len();
    let detours = if has_arrived { Detours::Any } else { Detours::ShortOnly };
    walks::aim_at_slots(battle, formation, &mut walkers, detours);
    let is_forming = walks::walk_together(battle, &mut walkers, marches)?;
    walks::face_as_slots(battle, &walkers);
    battle.emit(Event::MoveEnded(Actor::Formation(formation)));

    // A march that reaches the goal has yet to take its own shape there.
    let has_turned = journey.facing.is_none_or(|facing| facing == battle[formation].facing);
    if has_arrived && !marches && !is_forming && has_turned {
        return Ok(None);
    }
    let legs_done = itinerary.leg_ends.iter().filter(|&&end| end <= taken).count();
    journey.via.drain(..legs_done.min(journey.via.len()));
    Ok(Some(journey))
}

/// What a formation does when it passes: the anchor stays, and members close up on their slots.
pub(in crate::rules) fn close_up(battle: &mut Battle, formation: FormationId) -> Result<(), Fault> {
    bending::straighten_if_free(battle, formation);
    let Formation { anchor, facing, form, kind, .. } = battle[formation];
    let on_the_way = matches!(battle.state().order_of(Actor::Formation(formation)), Some(Order::Move(_)));
    let deployment = deployment::in_form(battle, formation, if on_the_way { form } else { kind }, facing)?;

    let mut walkers = deployment::adopt(battle, formation, deployment, anchor)?;
    walks::aim_at_slots(battle, formation, &mut walkers, Detours::Any);
    walks::walk_together(battle, &mut walkers, false)?;
    walks::face_as_slots(battle, &walkers);
    battle.emit(Event::MoveEnded(Actor::Formation(formation)));
    Ok(())
}
