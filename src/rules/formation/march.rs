//! A formation's Move, and closing up where it stands.

use crate::grid::{Footing, Route, Tile};
use crate::rules::formation::{
    Deployment, Design, Detours, LOOK_AHEAD, Seating, advance, bending, deployment, seating, spacing, walks, withdrawal,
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

/// The first part of the way, long enough for this turn.
struct Way {
    route: Route,
    /// For each waypoint that it reaches, how many tiles lead there.
    waypoints_at: Vec<usize>,
    reaches_goal: bool,
}

fn way_for(footing: &Footing, start: Tile, journey: &Journey, enough: usize) -> Option<Way> {
    let mut way = Way { route: Route::default(), waypoints_at: Vec::new(), reaches_goal: false };
    let mut from = start;
    for &waypoint in journey.via.iter().chain([&journey.goal]) {
        if way.route.tiles.len() > enough {
            return Some(way);
        }
        let leg = Route::over(footing, from, waypoint)?;
        way.route.tiles.extend(leg.tiles);
        way.route.cost += leg.cost;
        way.waypoints_at.push(way.route.tiles.len());
        from = waypoint;
    }
    way.reaches_goal = true;
    Some(way)
}

/// The deployment for this turn's part of a way, how many tiles its pace pays for, and whether that is a march.
fn plan_travel(
    battle: &Battle,
    formation: FormationId,
    journey: &Journey,
    way: &Way,
) -> Result<(Deployment, usize, bool), Fault> {
    let footing = footing::of(battle, formation);
    let paid_in = |form| {
        deployment::pace(battle, formation, form)
            .map(|pace| footing.affordable(battle[formation].anchor, &way.route.tiles, pace))
    };
    if way.reaches_goal && paid_in(battle[formation].kind)? == way.route.tiles.len() {
        let deployment =
            deployment::in_own_form(battle, formation, journey.facing.unwrap_or(battle[formation].facing))?;
        return Ok((deployment, way.route.tiles.len(), false));
    }
    let first_leg = way.waypoints_at.iter().copied().find(|&end| end > 0).unwrap_or(0);
    let deployment = deployment::for_march(
        battle,
        formation,
        deployment::heading(battle.state(), formation, &way.route.tiles[..first_leg]),
    )?;
    let paid = paid_in(deployment.form)?;
    Ok((deployment, paid, true))
}

pub fn forecast(battle: &Battle, formation: FormationId, journey: &Journey) -> Result<Option<Forecast>, Fault> {
    let Some(way) = way_for(&footing::of(battle, formation), battle[formation].anchor, journey, usize::MAX) else {
        return Ok(None);
    };
    let (deployment, paid, marches) = plan_travel(battle, formation, journey, &way)?;
    let this_turn = advance::until_contact(
        battle,
        formation,
        &deployment::footprint(battle.state(), formation, &deployment),
        &way.route.tiles[..paid],
    );
    let facing = journey.facing.unwrap_or(battle[formation].facing);
    let at_rest = seating::choose_slots(
        battle,
        Design::of(battle, formation, battle[formation].kind),
        &battle.state().members(formation),
        spacing::free_goal(battle, formation, journey)?,
        facing,
    )?;
    Ok(Some(Forecast { route: way.route.tiles, this_turn, halted_by_contact: this_turn < paid, marches, at_rest }))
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
    let enough = LOOK_AHEAD + 4 * pace as usize;
    // Not before it is near, since those who stand there now may yet leave.
    let is_near = journey.via.is_empty() && (1..=2 * pace + 2).contains(&anchor.distance(journey.goal));
    let goal = if is_near { spacing::free_goal(battle, formation, journey)? } else { journey.goal };
    let journey = &Journey { goal, ..journey.clone() };
    let Some(way) = way_for(&footing::of(battle, formation), anchor, journey, enough) else {
        return close_up(battle, formation).map(|()| None);
    };
    let (deployment, paid, marches) = plan_travel(battle, formation, journey, &way)?;
    let clear = advance::until_contact(
        battle,
        formation,
        &deployment::footprint(battle.state(), formation, &deployment),
        &way.route.tiles[..paid],
    );
    let route = &way.route.tiles[..clear];

    let mut walkers = deployment::adopt(battle, formation, deployment, route.last().copied().unwrap_or(anchor))?;
    let taken = if marches {
        advance::in_step(battle, formation, &walkers, route)
    } else {
        advance::move_anchor(battle, formation, route);
        route.len()
    };
    let arrived = way.reaches_goal && taken == way.route.tiles.len();
    walks::aim_at_slots(battle, formation, &mut walkers, if arrived { Detours::Any } else { Detours::ShortOnly });
    let forming = walks::walk_together(battle, &mut walkers, marches)?;
    walks::face_as_slots(battle, &walkers);
    battle.emit(Event::MoveEnded(Actor::Formation(formation)));

    // A march that reaches the goal has yet to take its own shape there.
    let has_turned = journey.facing.is_none_or(|facing| facing == battle[formation].facing);
    let done = arrived && !marches && !forming && has_turned;
    let passed = way.waypoints_at.iter().filter(|&&end| end <= taken).count().min(journey.via.len());
    Ok((!done).then(|| Journey { via: journey.via[passed..].to_vec(), ..journey.clone() }))
}

/// A pass: the anchor stays, and members close up on their slots.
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
