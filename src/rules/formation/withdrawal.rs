//! A formation's withdrawal: it steps back in its own shape, with its front to the enemy.

use crate::grid::{Facing, Rect, Route, Tile};
use crate::rules::combat::engagement;
use crate::rules::formation::{Detours, Walker, advance, bending, deployment, walks};
use crate::rules::movement::{footing, placement, walk};
use crate::rules::state::{Actor, Event, Formation, FormationId, Journey, UnitId};
use crate::rules::{Battle, Fault};

/// With an enemy this near, a formation gives only one tile, so that it cannot escape by moving twice before he does.
const PRESSING_DISTANCE: u32 = 2;

/// One turn of a withdrawal. Returns what is left of it: it is done once the formation has arrived and formed up.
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
    let goal = goal_past_friends(battle, formation, &footprint, journey.goal);
    let route = Route::over(&footing::of(battle, formation), anchor, goal).unwrap_or_default().tiles;
    let affordable = &route[..footing::of(battle, formation).affordable(anchor, &route, pace)];
    let path = &affordable[..advance::tiles_until_contact(battle, formation, &footprint, affordable)];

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

/// If friends stand on the goal, the formation goes on past them, since to stop short would leave it in the fight.
fn goal_past_friends(battle: &Battle, formation: FormationId, footprint: &[(Tile, UnitId)], goal: Tile) -> Tile {
    let body = &battle[formation];
    let direction = body.anchor.direction_to(goal).unwrap_or(body.facing.turned(4));
    let ground = footing::ground_of(battle, formation);

    let mut stop = goal;
    while ground.passable(stop) {
        if !covers_friends(battle, formation, footprint, stop) {
            return stop;
        }
        stop = stop.step(direction);
    }
    goal
}

fn is_outside_friend(battle: &Battle, formation: FormationId, unit: UnitId) -> bool {
    battle.is_friend(battle[formation].side, unit) && battle[unit].formation() != Some(formation)
}

/// Whether an enemy who fights hand to hand is close to any member.
fn is_pressed(battle: &Battle, formation: FormationId) -> bool {
    let enemies = battle.enemies_of(battle[formation].side);
    battle[formation].members().any(|unit| {
        let mut near = battle.occupancy().within(Rect::around(battle[unit].at, PRESSING_DISTANCE), enemies);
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
    let mut movers: Vec<&Walker> = walkers.iter().filter(|walker| !walker.has_moved).collect();
    for walker in &movers {
        battle.emit(Event::MoveSpent { unit: walker.unit, marched: false });
    }
    let facings: Vec<(UnitId, Facing)> =
        movers.iter().map(|walker| (walker.unit, battle[walker.unit].facing)).collect();

    for &stop in path {
        let Some(direction) = battle[formation].anchor.direction_to(stop) else { continue };
        advance::move_anchor(battle, formation, &[stop]);
        // Those who are farthest along go first, and so clear the tiles for the rest.
        movers.sort_by_key(|walker| -direction.offset().dot(battle[walker.unit].at));
        for walker in &movers {
            if can_step_back(battle, walker, direction) {
                let steps = path_through_friends(battle, formation, walker.unit, direction);
                walk::along(battle, walker.unit, &steps)?;
            }
        }
    }
    walk::separate_stacked_units(battle)?;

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

/// An engaged member can step only in a direction that leads away from every enemy who engages it.
fn can_step_back(battle: &Battle, walker: &Walker, direction: Facing) -> bool {
    let unit = &battle[walker.unit];
    let leads_away_from = |enemy: UnitId| direction.offset().dot(battle[enemy].at - unit.at) < 0;
    unit.alive() && walker.steps > 0 && walker.holds.by.iter().all(|&(enemy, _)| leads_away_from(enemy))
}

/// The steps to the first free tile, past any friends who are not members. It is empty if anything else is in the way.
fn path_through_friends(battle: &Battle, formation: FormationId, unit: UnitId, direction: Facing) -> Vec<Tile> {
    let mut steps = Vec::new();
    let mut tile = battle[unit].at.step(direction);
    while placement::can_stand(battle, unit, tile) {
        steps.push(tile);
        let Some(occupant) = battle.unit_at(tile) else { return steps };
        if !is_outside_friend(battle, formation, occupant) {
            break;
        }
        tile = tile.step(direction);
    }
    Vec::new()
}
