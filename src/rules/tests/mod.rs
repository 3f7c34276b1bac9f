//! Seeded properties of the rules. Each numbered rule has its own examples in `tests/mods/rules`.

mod caches;
mod formations;
mod loose_units;

use crate::grid::{Facing, Tile};
use crate::rules::Battle;
use crate::rules::state::Event;
use proptest::prelude::*;

fn facing() -> impl Strategy<Value = Facing> {
    prop::sample::select(&Facing::ALL[..])
}

fn place(side: i32) -> impl Strategy<Value = Tile> {
    (0..side, 0..side).prop_map(Tile::from)
}

/// Rows of a square map, with about `rough` in 100 tiles not grass.
fn terrain(side: usize, rough: u32) -> impl Strategy<Value = Vec<String>> {
    let symbol = prop_oneof![100 - rough => Just('.'), rough => prop::sample::select(&['m', 'f', '~', '#'][..])];
    prop::collection::vec(prop::collection::vec(symbol, side).prop_map(String::from_iter), side)
}

/// The events that `act` causes.
fn events_of(battle: &mut Battle, act: impl FnOnce(&mut Battle)) -> Vec<Event> {
    let mut events = Vec::new();
    battle.take_events_into(&mut events);
    act(battle);
    battle.take_events_into(&mut events);
    events
}
