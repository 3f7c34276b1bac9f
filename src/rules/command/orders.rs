//! Giving and following standing orders.

use crate::grid::{Rect, Tile};
use crate::rules::combat::sight;
use crate::rules::command::{Command, Move, skill_orders};
use crate::rules::content::StatusType;
use crate::rules::formation::march;
use crate::rules::movement::{footing, journey, placement};
use crate::rules::state::{Actor, Area, Assault, Event, Journey, Order, SideId};
use crate::rules::{Battle, Failure, Fault, Refusal, limits, require};
use std::sync::Arc;

pub(in crate::rules) fn set(battle: &mut Battle, actor: Actor, order: Option<Order>) {
    if battle.state().order_of(actor) == order.as_ref() || !battle.state().is_alive(actor) {
        return;
    }
    if let Actor::Formation(formation) = actor {
        skill_orders::pass_to_members(battle, formation, order.as_ref());
    }
    battle.emit(Event::OrderSet { actor, order: order.map(Arc::new) });
}

/// The status that makes a loose unit or a formation ignore the player. For a formation it is its commander's status.
pub fn status_ignoring_player(battle: &Battle, actor: Actor) -> Option<&StatusType> {
    let unit = match actor {
        Actor::Unit(unit) if battle[unit].seat.is_some() => return None,
        Actor::Unit(unit) => unit,
        Actor::Formation(formation) => battle.commander(formation)?,
    };
    battle[unit].statuses.iter().map(|status| &battle.rules().statuses[status.id]).find(|status| status.ignores_player)
}

pub fn check_journey(battle: &Battle, actor: Actor, order: &Move) -> Result<Journey, Refusal> {
    require(order.via.len() <= limits::WAYPOINTS, Refusal::NotAllowed("a Move has at most 1024 waypoints"))?;
    let start = battle.state().place_of(actor);
    let mut via = order.via.clone();
    if let Some(goal) = order.to {
        via.push(goal);
    }
    via.dedup();

    let footing = footing::of(battle, actor);
    let mut from = start;
    for &tile in via.iter().skip_while(|&&tile| tile == start) {
        placement::check_ground(footing::ground_of(battle, actor), tile)?;
        require(footing.has_way(from, tile), Refusal::NoWay(tile))?;
        from = tile;
    }

    let goal = via.pop().unwrap_or(start);
    let along_last_leg = via.last().unwrap_or(&start).direction_to(goal);
    let facing = match actor {
        Actor::Unit(_) => order.facing,
        Actor::Formation(_) => order.facing.or(along_last_leg),
    };
    Ok(Journey { via, goal, facing, withdraws: false })
}

pub fn check_withdrawal(battle: &Battle, actor: Actor, place: Tile) -> Result<Journey, Refusal> {
    let Actor::Formation(formation) = actor else {
        return Err(Refusal::NotAllowed("only a formation can withdraw"));
    };
    let order = Move { to: Some(place), via: Vec::new(), facing: Some(battle[formation].facing) };
    Ok(Journey { withdraws: true, ..check_journey(battle, actor, &order)? })
}

pub(in crate::rules) fn check_assault(bounds: Rect, assault: Assault) -> Result<Assault, Refusal> {
    let Area { centre, radius } = assault.area;
    require(bounds.contains(centre), Refusal::OffMap(centre))?;
    // A distance greater than the largest map has the same effect as that map's side.
    let bounded = |distance: u32| distance.min(limits::MAP_SIDE as u32);
    let advance = assault.advance.map(bounded);
    let step_out = bounded(assault.step_out);
    Ok(Assault { area: Area { centre, radius: bounded(radius) }, advance, step_out, ..assault })
}

/// Sets a standing order, or ends one. It is free, and moves nobody.
pub fn give(battle: &mut Battle, actor: Actor, command: &Command) -> Result<(), Failure> {
    require(battle.state().is_alive(actor), Refusal::NotAllowed("it is no longer on the board"))?;
    let is_member = matches!(actor, Actor::Unit(unit) if battle[unit].seat.is_some());
    let is_about_a_skill = match command {
        Command::Pass | Command::Hold => matches!(battle.state().order_of(actor), Some(Order::Skill(..))),
        _ => matches!(command, Command::Skill(..)),
    };
    require(!is_member || is_about_a_skill, Refusal::NotAllowed("a member follows its formation's order"))?;

    let order = match command {
        &Command::Skill(skill, target) => Some(Order::Skill(skill, skill_orders::check(battle, actor, skill, target)?)),
        Command::Pass | Command::Hold => None,
        Command::Move(order) => Some(Order::Move(check_journey(battle, actor, order)?)),
        &Command::Withdraw(place) => Some(Order::Move(check_withdrawal(battle, actor, place)?)),
        &Command::AttackArea(assault) => {
            Some(Order::Attack { assault: check_assault(battle.bounds(), assault)?, met: false })
        }
        _ => {
            let reason = "only a Move, a withdrawal, a skill or an Attack on an area can stand as an order";
            return Err(Refusal::NotAllowed(reason).into());
        }
    };
    battle.change(|battle| set(battle, actor, order))
}

/// Moves the actor as its Move or its skill requires, if one stands, and drops an Attack that is done. Returns whether it has moved.
pub(in crate::rules) fn follow(battle: &mut Battle, actor: Actor) -> Result<bool, Fault> {
    let Some(order) = battle.state().order_of(actor).cloned() else { return Ok(false) };
    let journey = match order {
        Order::Move(ref journey) => journey,
        Order::Skill(skill, target) => return skill_orders::move_for(battle, actor, skill, target),
        Order::Attack { assault, met } => {
            update_attack(battle, actor, assault, met);
            return Ok(false);
        }
    };

    let rest = match actor {
        Actor::Unit(unit) => journey::follow(battle, unit, journey)?,
        Actor::Formation(formation) => march::travel(battle, formation, journey)?,
    };
    // A handler may have given a new order on the way.
    if battle.state().order_of(actor) == Some(&order) {
        set(battle, actor, rest.map(Order::Move));
    }
    Ok(true)
}

/// The ground that an enemy stands on, as far as a side can see him, and a margin around it.
pub fn area_around(battle: &Battle, side: SideId, enemy: Actor) -> Option<Area> {
    const MARGIN: u32 = 2;

    if !battle.state().knows(enemy) || !battle.state().is_alive(enemy) {
        return None;
    }
    let units = match enemy {
        Actor::Unit(unit) => vec![unit],
        Actor::Formation(formation) => battle.state().members(formation),
    };
    let seen = units.into_iter().filter(|&unit| sight::sees(battle, side, unit));
    let tiles: Vec<Tile> = seen.map(|unit| battle[unit].at).collect();
    let centre = Tile::centre_of(tiles.iter().copied())?;
    let farthest = tiles.iter().map(|tile| tile.distance(centre)).max().unwrap_or(0);
    Some(Area { centre, radius: farthest + MARGIN })
}

/// Where an Attack's quarry now is. If it has none, or he is gone or out of sight, the area stays where it was.
pub fn present_area(battle: &Battle, side: SideId, assault: Assault) -> Area {
    assault.quarry.and_then(|quarry| area_around(battle, side, quarry)).unwrap_or(assault.area)
}

/// An Attack is done when no enemy is seen in its area, provided that one was seen there before, or that the actor has
/// got there.
fn update_attack(battle: &mut Battle, actor: Actor, mut assault: Assault, has_met_enemy: bool) {
    let side = battle.state().side_of(actor);
    assault.area = present_area(battle, side, assault);
    let place = battle.state().place_of(actor);
    let sees_enemy = sight::nearest_seen_enemy(battle, side, place, assault.area.rect(), |_| true, |_| 0).is_some();

    let is_done = !sees_enemy && (has_met_enemy || assault.area.contains(place));
    let order = if is_done { None } else { Some(Order::Attack { assault, met: has_met_enemy || sees_enemy }) };
    set(battle, actor, order);
}
