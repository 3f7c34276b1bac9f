//! Watching a stance weigh a unit's move, so that the window can show the scores.

use crate::grid::Tile;
use crate::rules::command::autoplay;
use crate::rules::state::{Entry, Phase, UnitId};
use crate::rules::{Battle, Fault};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// What one call of `best_move` made of each tile.
pub struct ScoreMap {
    pub scores: Vec<(Tile, f64)>,
    pub best: Tile,
}

thread_local! {
    static WATCHED: Cell<Option<UnitId>> = const { Cell::new(None) };
    static LATEST: RefCell<Option<ScoreMap>> = const { RefCell::new(None) };
}

#[inline]
pub(super) fn is_watching(unit: UnitId) -> bool {
    WATCHED.get() == Some(unit)
}

pub(super) fn note(map: ScoreMap) {
    LATEST.set(Some(map));
}

/// Asks the unit's stance for a move, on a copy of the battle in which it is that unit's turn. Gives the scores of the
/// last `best_move` that the stance called for the unit, if it called any.
pub fn score_map(battle: &Battle, unit: UnitId) -> Result<Option<ScoreMap>, Fault> {
    let rules = battle.rules();
    let actor = battle.state().mover(unit);
    let Some(callback) = autoplay::stance_of(battle, actor).and_then(|stance| rules.stances[stance].moves) else {
        return Ok(None);
    };

    let mut state = battle.state().clone();
    state.progress.phase = Phase::Move;
    state.units[unit.index()].turn.moved = false;
    state.queue.push(Entry { actor, phase: Phase::Move });
    let mut copy = Battle::frozen(Rc::clone(rules), state);

    WATCHED.set(Some(unit));
    let decided = rules.scripts.decide(callback, &mut copy, actor);
    WATCHED.set(None);
    let map = LATEST.take();
    decided.map(|_| map)
}
