//! Friends who meet in a narrow place, going opposite ways.

use crate::grid::{Rect, Tile};
use crate::rules::combat::engagement;
use crate::rules::movement::{footing, journey, reach};
use crate::rules::state::{Event, Order, UnitId};
use crate::rules::{Battle, Fault};

/// A friend who is following a Move of its own.
struct Traveller {
    unit: UnitId,
    at: Tile,
    next_waypoint: Tile,
}

/// A unit that friends block changes tiles with one within its steps, if that brings both nearer to where they are
/// going.
pub(in crate::rules) fn squeeze_past(battle: &mut Battle, unit: UnitId, goal: Tile, steps: u32) -> Result<(), Fault> {
    let start = battle[unit].at;
    let mut friends = travellers_near(battle, unit, steps);
    if friends.is_empty() {
        return Ok(());
    }
    let Some(guide) = journey::guide_to(battle, unit, goal, steps, |_| false) else { return Ok(()) };
    let holds = engagement::holds_at(battle, unit, start)?;
    let usable_steps = if holds.by.is_empty() { steps } else { 0 };
    let reach = reach::with_steps(battle, unit, usable_steps, &holds)?;

    friends.retain(|friend| reach.cost(friend.at).is_some() && guide.remaining(friend.at) < guide.remaining(start));
    friends.sort_by_key(|friend| (guide.rank(friend.at), friend.unit));
    for friend in friends {
        let its_guide = journey::guide_to(battle, friend.unit, friend.next_waypoint, steps, |_| false);
        let gains = its_guide.is_some_and(|guide| guide.remaining(start) < guide.remaining(friend.at));
        let can_step = footing::of(battle, friend.unit).step(friend.at, start).is_some();
        if gains && can_step && engagement::holds_at(battle, friend.unit, friend.at)?.by.is_empty() {
            battle.emit(Event::Stepped { unit, from: start, to: friend.at, pushed: true });
            battle.emit(Event::Stepped { unit: friend.unit, from: friend.at, to: start, pushed: true });
            break;
        }
    }
    Ok(())
}

/// Members of the unit's own formation are left out.
fn travellers_near(battle: &Battle, unit: UnitId, radius: u32) -> Vec<Traveller> {
    let state = battle.state();
    let nearby = Rect::around(battle[unit].at, radius);
    let mut travellers = Vec::new();
    for friend in battle.occupancy().within(nearby, battle.allies_of(battle[unit].side)) {
        let mover = state.mover(friend.unit);
        if let Some(Order::Move(journey)) = state.order_of(mover)
            && mover != state.mover(unit)
        {
            let next_waypoint = journey.via.first().copied().unwrap_or(journey.goal);
            travellers.push(Traveller { unit: friend.unit, at: battle[friend.unit].at, next_waypoint });
        }
    }
    travellers
}
