//! Friends who meet in a narrow place, going opposite ways.

use crate::grid::{Rect, Tile};

use crate::rules::combat::engagement;
use crate::rules::movement::{footing, journey, reach};
use crate::rules::state::{Event, Order, UnitId};
use crate::rules::{Battle, Fault};

/// A unit that friends block changes tiles with one within its steps, if that brings both nearer to where they are
/// going. Returns whether it did.
pub(in crate::rules) fn squeeze_past(battle: &mut Battle, unit: UnitId, goal: Tile, steps: u32) -> Result<bool, Fault> {
    let state = battle.state();
    let start = battle[unit].at;
    let goal_of = |friend: UnitId| match state.order_of(state.mover(friend)) {
        Some(Order::Move(journey)) if state.mover(friend) != state.mover(unit) => {
            Some((friend, journey.via.first().copied().unwrap_or(journey.goal)))
        }
        _ => None,
    };
    let near = battle.occupancy().within(Rect::around(start, steps), battle.allies_of(battle[unit].side));
    let mut friends: Vec<(UnitId, Tile)> = near.filter_map(|friend| goal_of(friend.unit)).collect();
    let guide = |unit, goal| journey::guide_to(battle, unit, goal, steps, |_| false);
    let Some(own_way) = friends.first().and_then(|_| guide(unit, goal)) else { return Ok(false) };
    let holds = engagement::holds_at(battle, unit, start)?;
    let reach = reach::with_steps(battle, unit, if holds.by.is_empty() { steps } else { 0 }, &holds)?;

    friends.retain(|&(friend, _)| {
        reach.cost(battle[friend].at).is_some() && own_way.remaining(battle[friend].at) < own_way.remaining(start)
    });
    friends.sort_by_key(|&(friend, _)| (own_way.rank(battle[friend].at), friend));
    for (friend, its_goal) in friends {
        let there = battle[friend].at;
        let gains = guide(friend, its_goal).is_some_and(|way| way.remaining(start) < way.remaining(there));
        let could_go = footing::of(battle, friend).step(there, start).is_some();
        if gains && could_go && engagement::holds_at(battle, friend, there)?.by.is_empty() {
            battle.emit(Event::Stepped { unit, from: start, to: there, pushed: true });
            battle.emit(Event::Stepped { unit: friend, from: there, to: start, pushed: true });
            return Ok(true);
        }
    }
    Ok(false)
}
