//! Looking at earlier turns, and playing on from one of them.

use super::Game;
use super::undo::Branch;
use crate::history::record::Point;
use crate::history::{Action, Record, Replay, Snapshot};
use crate::rules::state::State;
use crate::rules::{Battle, Fault};
use std::rc::Rc;

/// Undo brings back no more than this many abandoned branches.
const MOST_BRANCHES: usize = 32;

/// What comes after the earlier turn that is shown. It is kept until play goes on from that turn.
pub(super) struct Future {
    pub latest_state: State,
    pub record: Record,
}

impl Game {
    /// The latest turn that has begun.
    pub fn last_turn(&self) -> u32 {
        self.future.as_ref().map_or(self.battle.turn(), |future| future.latest_state.progress.turn)
    }

    pub fn is_in_the_past(&self) -> bool {
        self.future.is_some()
    }

    /// Abandons the turns after the one that is shown. Undo brings them back.
    pub fn branch(&mut self) {
        self.abandon_future(self.current_point());
    }

    /// `shown` is the start of the turn that was shown.
    pub(super) fn abandon_future(&mut self, shown: Point) {
        let Some(future) = self.future.take() else { return };
        let mut record = self.record.clone();
        record.append(future.record);

        if self.undo_branches.len() == MOST_BRANCHES {
            self.undo_branches.remove(0);
        }
        self.undo_branches.push(Branch { turn: shown.turn, latest_state: future.latest_state, record });
        self.branched_at = Some(shown.checkpoint);
    }

    /// Shows the start of a turn. With None, or if that turn cannot be shown, it shows the latest state.
    pub fn go_to_turn(&mut self, turn: Option<u32>) -> Result<(), Fault> {
        if turn.is_none() && self.future.is_none() {
            return Ok(());
        }

        // The record is made whole again before it is split at the new turn.
        let latest_state = match self.future.take() {
            Some(future) => {
                self.record.append(future.record);
                future.latest_state
            }
            None => self.battle.state().clone(),
        };

        let found = match turn {
            Some(turn) => self.start_of_turn(turn),
            None => Ok(None),
        };
        match &found {
            Ok(Some(snapshot)) => self.show_snapshot(snapshot, latest_state),
            Ok(None) | Err(_) => self.replace_battle(Rc::clone(self.battle.rules()), latest_state),
        }
        found.map(drop)
    }

    fn show_snapshot(&mut self, snapshot: &Snapshot, latest_state: State) {
        let point = Point {
            checkpoint: self.battle.checkpoint(),
            turn: snapshot.state.progress.turn,
            steps: snapshot.steps,
            log_len: snapshot.log_len,
        };
        self.future = Some(Future { latest_state, record: self.record.split_off(&point) });
        self.replace_battle(Rc::clone(self.battle.rules()), State::clone(&snapshot.state));
    }

    /// A turn whose snapshot was thinned out is replayed from an earlier snapshot. If the rules have changed since
    /// then, a replay would not give the turn as it was, so the earlier snapshot is returned instead.
    fn start_of_turn(&self, turn: u32) -> Result<Option<Snapshot>, Fault> {
        let Some(snapshot) = self.record.snapshots.iter().rfind(|snapshot| snapshot.state.progress.turn <= turn) else {
            return Ok(None);
        };
        let later_steps = self.record.steps.get(snapshot.steps..).unwrap_or_default();
        if snapshot.state.progress.turn == turn || later_steps.iter().any(|step| step.action == Action::Reload) {
            return Ok(Some(snapshot.clone()));
        }

        let battle = Battle::resume(Rc::clone(self.battle.rules()), State::clone(&snapshot.state));
        let mut replay = Replay::new(battle, later_steps, Some((turn, None)));
        while replay.advance()? {}

        let replayed = replay.game();
        Ok(Some(Snapshot {
            state: Rc::new(replayed.battle.state().clone()),
            steps: snapshot.steps + replayed.record.steps.len(),
            log_len: snapshot.log_len + replayed.record.log.len(),
        }))
    }
}
