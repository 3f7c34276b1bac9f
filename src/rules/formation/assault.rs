//! A formation's Attack on an area.

use crate::grid::{Facing, Rect, Route, Tile};
use crate::rules::content::Weapon;

use crate::rules::combat::{AttackArc, Stand, blow, engagement, sight, targeting};
use crate::rules::formation::{Approach, Detours, LOOK_AHEAD, Walker, advance, approach, bending, deployment, walks};
use crate::rules::movement::{footing, walk};
use crate::rules::state::{Actor, Area, Assault, Event, Formation, FormationId, SideId, UnitId};
use crate::rules::{Battle, Fault, stats};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// One turn of an Attack: the formation advances in its own shape as far as it needs to and may, and members
/// in contact step out and turn to strike.
pub(in crate::rules) fn carry_out(battle: &mut Battle, formation: FormationId, assault: Assault) -> Result<(), Fault> {
    bending::straighten_if_free(battle, formation);
    let Formation { anchor, kind, side, facing, .. } = &battle[formation];
    let area = assault.area;
    let anchor = *anchor;
    let kind = *kind;
    let side = *side;
    let facing = *facing;
    battle.emit(Event::AreaChosen { formation, area, advancing: assault.advance != Some(0) });

    let nearness = |enemy: UnitId| battle[enemy].at.spread(anchor) as u64;
    let search = (area.centre, area.rect());
    let nearest = sight::nearest_seen_enemy(battle, side, search, |enemy| !stats::flees(battle, enemy), nearness)
        .or_else(|| sight::nearest_seen_enemy(battle, side, search, |_| true, nearness));
    let goal = nearest.map_or(area.centre, |enemy| battle[enemy].at);
    let footing = footing::of(battle, formation);
    let pace = deployment::pace(battle, formation, kind)?.min(assault.advance.unwrap_or(u32::MAX));
    let way_to = |place| Route::toward(&footing, anchor, place, LOOK_AHEAD + pace as usize);
    let route = way_to(goal).unwrap_or_else(|| {
        // Missiles can cross what feet cannot, so go as near as the ground allows.
        let bank = anchor.line_to(goal).take_while(|&tile| footing.ground.connected(anchor, tile)).last();
        bank.and_then(way_to).unwrap_or_default()
    });

    // Wheeling in contact would reseat everyone and tear the front open.
    let in_contact =
        battle[formation].members().any(|unit| approach::touches_enemy(battle, side, battle[unit].at, area));
    let ahead = if pace > 0 { &route.tiles[..] } else { std::slice::from_ref(&goal) };
    let heading = if in_contact { facing } else { deployment::heading(battle.state(), formation, ahead) };
    let deployment = deployment::in_own_form(battle, formation, assault.facing.unwrap_or(heading))?;

    let footprint = deployment::footprint(battle.state(), formation, &deployment);
    let facing = deployment.facing;
    let footprint = &footprint[..];
    let path =
        Approach { battle, formation, footing, side, anchor, facing, footprint, area, pace, in_contact }.path(&route);

    let mut walkers = deployment::adopt(battle, formation, deployment, path.last().copied().unwrap_or(anchor))?;
    advance::in_step(battle, formation, &walkers, &path);
    walks::aim_at_slots(battle, formation, &mut walkers, Detours::ShortOnly);
    aim_at_enemies(battle, formation, &mut walkers, assault)?;
    walks::walk_together(battle, &mut walkers, false)?;
    for walker in walkers.iter().filter(|walker| !walker.spent) {
        let facing = fighting_facing(battle, walker, area)?;
        walk::turn_to(battle, walker.unit, facing);
    }
    battle.emit(Event::MoveEnded(Actor::Formation(formation)));
    Ok(())
}

/// The way that a member turns at the end of its walk: to the enemy whom it can hurt most, or else as its slot does.
fn fighting_facing(battle: &Battle, walker: &Walker, area: Area) -> Result<Facing, Fault> {
    let unit = walker.unit;
    if !engagement::fights_hand_to_hand(battle, unit) {
        return Ok(walker.facing);
    }
    let worth = |enemy: UnitId, arc| {
        if !area.contains(battle[enemy].at) {
            return Ok(Some(-0.5));
        }
        if stats::flees(battle, enemy) {
            return Ok(Some(0.0));
        }
        let stand = Stand { facing: None, ..blow::stand_now(battle, unit)? };
        Ok(Some(blow::preview_in_arc(battle, unit, enemy, arc, stand)?.expected()))
    };
    Ok(targeting::best_posture(battle, unit, battle[unit].at, walker.facing, worth)?.facing)
}

/// The best arc in which a melee unit on a tile could strike an enemy in the area.
fn best_arc_from(battle: &Battle, side: SideId, tile: Tile, range: u32, area: Area) -> Option<AttackArc> {
    let enemies = targeting::enemies_along(battle, side, tile, range).map(|(_, enemy, _)| enemy);
    enemies.filter(|&enemy| area.contains(battle[enemy].at)).map(|enemy| blow::arc_from(battle, tile, enemy)).max()
}

/// Where to stand behind a man who keeps to his lane, if there is an enemy at the head of his file. Depth counts in a
/// fight, so nobody leaves such a file.
fn place_behind(battle: &Battle, leader: &Walker, front: Facing) -> Option<Tile> {
    let unit = &battle[leader.unit];
    let formation = unit.formation()?;
    if front.offset().cross(leader.goal - battle[formation].slot_tile(leader.slot)) != 0 {
        return None;
    }
    let lane = std::iter::successors(Some(leader.goal.step(front)), |tile| Some(tile.step(front)));
    let has_enemy_ahead = lane.take(LOOK_AHEAD).any(|tile| battle.enemy_at(unit.side, tile).is_some());
    has_enemy_ahead.then(|| leader.goal.step(front.turned(4)))
}

/// Members who are fighting stay in the fight, and those whose slots give them nobody to strike step out.
fn aim_at_enemies(
    battle: &Battle,
    formation: FormationId,
    walkers: &mut [Walker],
    assault: Assault,
) -> Result<(), Fault> {
    let side = battle[formation].side;
    let area = assault.area;
    let step_out = assault.step_out;
    if step_out == 0 {
        return Ok(());
    }
    let reach = |unit| stats::melee_range(battle, unit).unwrap_or(1);
    let strikes = |walker: &Walker, tile: Tile| best_arc_from(battle, side, tile, reach(walker.unit), area);
    let mut taken = FxHashSet::with_capacity_and_hasher(walkers.len(), FxBuildHasher);
    let mut unplaced = Vec::new();
    for (index, walker) in walkers.iter_mut().enumerate() {
        let near = Rect::around(walker.goal, step_out.saturating_add(reach(walker.unit).max(1)));
        if !walker.holds.by.is_empty()
            && engagement::fights_hand_to_hand(battle, walker.unit)
            && strikes(walker, walker.start).is_some()
        {
            walker.goal = walker.start;
            taken.insert(walker.start);
        } else if walker.steps > 0
            && stats::weapon(battle, walker.unit) == Some(Weapon::Melee)
            && engagement::fights_hand_to_hand(battle, walker.unit)
            && battle.occupancy().within(near.within(area.rect()), battle.enemies_of(side)).next().is_some()
        {
            unplaced.push(index);
        }
    }
    unplaced
        .retain(|&index| strikes(&walkers[index], walkers[index].goal).is_none() || !taken.insert(walkers[index].goal));
    if unplaced.is_empty() {
        return Ok(());
    }
    taken.extend(
        (0..walkers.len()).filter(|index| unplaced.binary_search(index).is_err()).map(|index| walkers[index].goal),
    );

    // The front rank chooses first, so that each file can follow its leader.
    let body = &battle[formation];
    let by_slot_tile: FxHashMap<Tile, usize> =
        walkers.iter().enumerate().map(|(index, walker)| (body.slot_tile(walker.slot), index)).collect();
    unplaced
        .sort_by_key(|&index| -walkers[index].facing.offset().dot(body.slot_tile(walkers[index].slot) - body.anchor));
    for index in unplaced {
        let front = walkers[index].facing;
        let leader = by_slot_tile.get(&body.slot_tile(walkers[index].slot).step(front));
        if let Some(place) = leader.and_then(|&leader| place_behind(battle, &walkers[leader], front)) {
            if taken.insert(place) {
                walkers[index].goal = place;
            }
            continue;
        }
        let walker = &walkers[index];
        let slot = battle[formation].slot_tile(walker.slot);
        let range = reach(walker.unit);
        let search = Rect::around(slot, step_out);
        let vacant = |tile: Tile| battle.unit_at(tile).is_none_or(|unit| unit == walker.unit);
        let is_backward = |tile: Tile| tile.distance(slot) > 1 && front.offset().dot(tile - slot) < 0;
        // Straight ahead keeps the file together. Within a step of the slot the bonus holds, so there the arc decides.
        let ahead = battle[formation].facing.offset();
        let rank = |tile: Tile, arc| {
            (
                front.offset().cross(tile - slot) != 0,
                tile.distance(slot).max(1),
                std::cmp::Reverse(arc),
                tile.spread(slot),
                ahead.cross(tile - slot),
                ahead.dot(slot - tile),
            )
        };
        let mut posts = Vec::new();
        for enemy in battle.occupancy().within(search.grown(range.max(1)).within(area.rect()), battle.enemies_of(side))
        {
            let around = Rect::around(enemy.at, range.max(1)).within(search);
            posts.extend(around.tiles().filter(|&tile| vacant(tile) && !is_backward(tile) && !taken.contains(&tile)));
        }
        posts.sort_unstable();
        posts.dedup();
        let mut posts: Vec<_> = posts
            .into_iter()
            .filter_map(|tile| Some((rank(tile, best_arc_from(battle, side, tile, range, area)?), tile)))
            .collect();
        posts.sort_unstable();
        let mut post = None;
        for &(_, tile) in posts.iter().filter(|(_, tile)| tile.distance(walker.start) <= walker.steps) {
            if walker.reach(battle)?.cost(tile).is_some() {
                post = Some(tile);
                break;
            }
        }
        // The end of a long line takes more than a turn to come round.
        let far_posts = posts.iter().map(|&(_, tile)| tile).filter(|tile| tile.distance(slot) > walker.steps);
        if let Some(tile) = post.or_else(|| far_posts.min_by_key(|tile| tile.spread(walker.start))) {
            walkers[index].goal = tile;
            taken.insert(tile);
        }
    }
    Ok(())
}
