//! A formation's Attack on an area.

use crate::grid::{Facing, Footing, Route, Tile};
use crate::rules::combat::{AttackArc, Stand, blow, engagement, sight, targeting};
use crate::rules::formation::{
    Approach, Deployment, Detours, LOOK_AHEAD, Walker, advance, approach, bending, deployment, step_out, walks,
};
use crate::rules::movement::{footing, walk};
use crate::rules::state::{Actor, Area, Assault, Event, Formation, FormationId, UnitId};
use crate::rules::{Battle, Fault, stats};

/// One turn of an Attack: the formation advances in its own shape as far as it needs to and may, and members
/// in contact step out and turn to strike.
pub(in crate::rules) fn carry_out(battle: &mut Battle, formation: FormationId, assault: Assault) -> Result<(), Fault> {
    bending::straighten_if_free(battle, formation);
    battle.emit(Event::AreaChosen { formation, area: assault.area, advancing: assault.advance != Some(0) });

    let (deployment, path) = plan_advance(battle, formation, assault)?;
    let destination = path.last().copied().unwrap_or(battle[formation].anchor);
    let mut walkers = deployment::adopt(battle, formation, deployment, destination)?;
    advance::move_anchor_in_step(battle, formation, &walkers, &path);

    walks::aim_at_slots(battle, formation, &mut walkers, Detours::ShortOnly);
    step_out::aim_at_enemies(battle, formation, &mut walkers, assault)?;
    walks::walk_together(battle, &mut walkers, false)?;
    for walker in walkers.iter().filter(|walker| !walker.has_moved) {
        let facing = fighting_facing(battle, walker, assault.area)?;
        walk::turn_to(battle, walker.unit, facing);
    }
    battle.emit(Event::MoveEnded(Actor::Formation(formation)));
    Ok(())
}

/// The deployment for this turn, and the tiles that the anchor is to take.
fn plan_advance(battle: &Battle, formation: FormationId, assault: Assault) -> Result<(Deployment, Vec<Tile>), Fault> {
    let Formation { anchor, kind, side, facing, .. } = battle[formation];
    let area = assault.area;
    let goal = nearest_enemy_in(battle, formation, area).map_or(area.centre, |enemy| battle[enemy].at);
    let footing = footing::of(battle, formation);
    let pace = deployment::pace(battle, formation, kind)?.min(assault.advance.unwrap_or(u32::MAX));
    let route = route_toward(&footing, anchor, goal, LOOK_AHEAD + pace as usize).unwrap_or_default();

    let in_contact =
        battle[formation].members().any(|unit| approach::touches_enemy(battle, side, battle[unit].at, area));
    let heading = if in_contact {
        // Wheeling in contact would reseat everyone and tear the front open.
        facing
    } else if pace > 0 {
        deployment::heading(battle.state(), formation, &route.tiles)
    } else {
        deployment::heading(battle.state(), formation, &[goal])
    };
    let deployment = deployment::in_own_form(battle, formation, assault.facing.unwrap_or(heading))?;

    let footprint = deployment::footprint(battle.state(), formation, &deployment);
    let approach = Approach {
        battle,
        formation,
        footing,
        side,
        anchor,
        facing: deployment.facing,
        footprint: &footprint,
        area,
        pace,
        in_contact,
    };
    let path = approach.path(&route);
    Ok((deployment, path))
}

/// The seen enemy that is nearest to the area's centre, and of those to the anchor. Those who flee are a last resort.
fn nearest_enemy_in(battle: &Battle, formation: FormationId, area: Area) -> Option<UnitId> {
    let Formation { anchor, side, .. } = battle[formation];
    let tie_break = |enemy: UnitId| battle[enemy].at.distance_squared(anchor) as u64;
    sight::nearest_seen_enemy(battle, side, area.centre, area.rect(), |enemy| !stats::flees(battle, enemy), tie_break)
        .or_else(|| sight::nearest_seen_enemy(battle, side, area.centre, area.rect(), |_| true, tie_break))
}

/// Missiles can cross what feet cannot, so if no route leads to the goal, this goes as near as the ground allows.
fn route_toward(footing: &Footing, anchor: Tile, goal: Tile, wanted: usize) -> Option<Route> {
    if let Some(route) = Route::toward(footing, anchor, goal, wanted) {
        return Some(route);
    }
    let nearest = anchor.line_to(goal).take_while(|&tile| footing.ground.connected(anchor, tile)).last()?;
    Route::toward(footing, anchor, nearest, wanted)
}

/// The way that a member turns at the end of its walk: to the enemy whom it can hurt most, or else as its slot does.
fn fighting_facing(battle: &Battle, walker: &Walker, area: Area) -> Result<Facing, Fault> {
    let unit = walker.unit;
    if !engagement::fights_hand_to_hand(battle, unit) {
        return Ok(walker.facing);
    }
    let worth = |enemy, arc| worth_of_facing(battle, unit, enemy, arc, area).map(Some);
    Ok(targeting::best_posture(battle, unit, battle[unit].at, walker.facing, worth)?.facing)
}

/// The damage that a member can expect to do. An enemy who flees is worth less, and one outside the area least of all.
fn worth_of_facing(battle: &Battle, unit: UnitId, enemy: UnitId, arc: AttackArc, area: Area) -> Result<f64, Fault> {
    if !area.contains(battle[enemy].at) {
        return Ok(-0.5);
    }
    if stats::flees(battle, enemy) {
        return Ok(0.0);
    }
    let stand = Stand { facing: None, ..blow::stand_now(battle, unit)? };
    Ok(blow::preview_in_arc(battle, unit, enemy, arc, stand)?.expected())
}
