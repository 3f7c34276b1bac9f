//! A formation's withdrawal: it steps back in its own shape, with its front to the enemy.

use crate::grid::{Facing, Rect, Route, Tile};
use crate::rules::combat::engagement;
use crate::rules::formation::{Detours, Walker, advance, bending, deployment, walks};
use crate::rules::movement::{footing, placement, walk};
use crate::rules::state::{Actor, Event, Formation, FormationId, Journey, UnitId};
use crate::rules::{Battle, Fault};

/// With an enemy this near it gives only one tile, so that it cannot slip away by moving twice before he does.
const CLOSE: u32 = 2;

/// One turn of it. Returns what is left: it is done once the formation has arrived and formed up.
pub(in crate::rules) fn withdraw(
    battle: &mut Battle,
    formation: FormationId,
    journey: &Journey,
) -> Result<Option<Journey>, Fault> {
    bending::straighten_if_free(battle, formation);
    let Formation { anchor, facing, kind, .. } = battle[formation];
    let is_pressed = is_pressed(battle, formation);
    let pace = deployment::pace(battle, formation, kind)?;
    let pace = if is_pressed { pace.min(1) } else { pace.div_ceil(2) };
    let deployment = deployment::in_own_form(battle, formation, facing)?;
    let footprint = deployment::footprint(battle.state(), formation, &deployment);
    let goal = clear_of_friends(battle, formation, &footprint, journey.goal);
    let route = Route::over(&footing::of(battle, formation), anchor, goal).unwrap_or_default().tiles;
    let paid = &route[..footing::of(battle, formation).affordable(anchor, &route, pace)];
    let path = &paid[..advance::until_contact(battle, formation, &footprint, paid)];

    let mut walkers = deployment::adopt(battle, formation, deployment, path.last().copied().unwrap_or(anchor))?;
    let is_among_friends = path.iter().any(|&stop| covers_friends(battle, formation, &footprint, stop));
    let is_forming = if !path.is_empty() && (is_pressed || is_among_friends) {
        step_back_together(battle, formation, &walkers, path)?;
        true
    } else {
        advance::move_anchor(battle, formation, path);
        walks::aim_at_slots(battle, formation, &mut walkers, Detours::Any);
        let is_forming = walks::walk_together(battle, &mut walkers, false)?;
        walks::face_as_slots(battle, &walkers);
        is_forming
    };
    battle.emit(Event::MoveEnded(Actor::Formation(formation)));
    let is_done = path.len() == route.len() && !is_forming;
    Ok(if is_done { None } else { Some(Journey { goal, ..journey.clone() }) })
}

fn covers_friends(battle: &Battle, formation: FormationId, footprint: &[(Tile, UnitId)], anchor: Tile) -> bool {
    let mut others = footprint.iter().filter_map(|&(offset, _)| battle.unit_at(anchor + offset));
    others.any(|other| is_outside_friend(battle, formation, other))
}

/// Where friends stand on the goal it goes on past them, since to stop short would leave it in the fight.
fn clear_of_friends(battle: &Battle, formation: FormationId, footprint: &[(Tile, UnitId)], goal: Tile) -> Tile {
    let body = &battle[formation];
    let way = body.anchor.direction_to(goal).unwrap_or(body.facing.turned(4));
    let ground = footing::ground_of(battle, formation);
    let onward = std::iter::successors(Some(goal), |tile| Some(tile.step(way)));
    let mut stops = onward.take_while(|&tile| ground.passable(tile));
    stops.find(|&stop| !covers_friends(battle, formation, footprint, stop)).unwrap_or(goal)
}

fn is_outside_friend(battle: &Battle, formation: FormationId, unit: UnitId) -> bool {
    battle.is_friend(battle[formation].side, unit) && battle[unit].formation() != Some(formation)
}

fn is_pressed(battle: &Battle, formation: FormationId) -> bool {
    let enemies = battle.enemies_of(battle[formation].side);
    battle[formation].members().any(|unit| {
        let mut near = battle.occupancy().within(Rect::around(battle[unit].at, CLOSE), enemies);
        near.any(|enemy| engagement::fights_hand_to_hand(battle, enemy.unit))
    })
}

/// Every member takes the anchor's own steps, so the shape holds, and files through any friends who are in the way.
fn step_back_together(
    battle: &mut Battle,
    formation: FormationId,
    walkers: &[Walker],
    path: &[Tile],
) -> Result<(), Fault> {
    let mut movers: Vec<&Walker> = walkers.iter().filter(|walker| !walker.spent).collect();
    for walker in &movers {
        battle.emit(Event::MoveSpent { unit: walker.unit, marched: false });
    }
    let facings: Vec<(UnitId, Facing)> =
        movers.iter().map(|walker| (walker.unit, battle[walker.unit].facing)).collect();
    for &stop in path {
        let Some(way) = battle[formation].anchor.direction_to(stop) else { continue };
        advance::move_anchor(battle, formation, &[stop]);
        movers.sort_by_key(|walker| -way.offset().dot(battle[walker.unit].at));
        for walker in &movers {
            let at = battle[walker.unit].at;
            let leads_away = |&(enemy, _): &(UnitId, _)| way.offset().dot(battle[enemy].at - at) < 0;
            if battle[walker.unit].alive() && walker.steps > 0 && walker.holds.by.iter().all(leads_away) {
                let steps = way_through_friends(battle, formation, walker.unit, way);
                walk::along(battle, walker.unit, &steps)?;
            }
        }
    }
    walk::make_room(battle)?;
    for (unit, facing) in facings {
        walk::turn_to(battle, unit, facing);
    }
    for walker in walkers {
        if battle[walker.unit].at != walker.start {
            for &(enemy, _) in &walker.holds.by {
                battle.emit(Event::GaveGround { unit: walker.unit, enemy });
            }
        }
    }
    Ok(())
}

/// The steps to the first free tile, past any friends of other bodies. It is empty if anything else is in the way.
fn way_through_friends(battle: &Battle, formation: FormationId, unit: UnitId, way: Facing) -> Vec<Tile> {
    let mut steps = Vec::new();
    let mut tile = battle[unit].at.step(way);
    while placement::can_stand(battle, unit, tile) {
        steps.push(tile);
        match battle.unit_at(tile) {
            None => return steps,
            Some(other) if is_outside_friend(battle, formation, other) => tile = tile.step(way),
            Some(_) => break,
        }
    }
    Vec::new()
}
