//! Undo and redo: of the player's steps, and of branching off from an earlier turn.

use super::Game;
use crate::history::Record;
use crate::rules::Fault;
use crate::rules::state::{State, Undone};
use std::rc::Rc;

/// Undo reaches back over about this many changes to the state. The timeline reaches further.
const MOST_UNDO_CHANGES: usize = 400_000;

/// What one undo took out of the battle and out of the record.
pub(super) struct UndoneStep {
    changes: Undone,
    record: Record,
}

/// A whole history of the battle, which the player left by playing on from an earlier turn.
pub(super) struct Branch {
    /// The turn at whose start the two histories part.
    pub turn: u32,
    pub latest_state: State,
    pub record: Record,
}

impl Game {
    /// Makes this moment one that undo comes back to. The player has chosen to go on from it.
    pub fn mark_for_undo(&mut self) {
        self.is_unsaved = true;
        if self.undoable.last().is_none_or(|&point| self.has_changed_since(point)) {
            self.undoable.push(self.current_point());
        }
    }

    pub(super) fn trim_undo_log(&mut self) {
        let battle = &self.battle;
        let too_old = self.undoable.partition_point(|point| battle.changes_since(point.checkpoint) > MOST_UNDO_CHANGES);
        self.undoable.drain(..too_old);

        let earliest_needed = self.undoable.first().map_or(self.battle.checkpoint(), |point| point.checkpoint);
        self.battle.forget_before(earliest_needed);
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_branches.is_empty() || self.undoable.first().is_some_and(|&point| self.has_changed_since(point))
    }

    pub fn can_redo(&self) -> bool {
        !self.redoable.is_empty() || !self.redo_branches.is_empty()
    }

    /// Takes back the player's last step, with all that stances did after it. If that step abandoned later turns, they
    /// come back.
    pub fn undo(&mut self) -> Result<(), Fault> {
        // Going back to the present moment would do nothing.
        self.undoable.retain(|point| point.checkpoint != self.battle.checkpoint());

        if let Some(point) = self.undoable.pop_if(|point| Some(point.checkpoint) != self.branched_at) {
            let changes = self.battle.unwind(point.checkpoint);
            let record = self.record.split_off(&point);
            self.redoable.push(UndoneStep { changes, record });
            self.is_unsaved = true;
            self.bump_revision();
        } else if let Some(branch) = self.undo_branches.pop() {
            let turn = branch.turn;
            let previous = self.switch_to_branch(branch);
            self.redo_branches.push(previous);
            self.go_to_turn(Some(turn))?;
        }
        Ok(())
    }

    pub fn redo(&mut self) {
        if let Some(step) = self.redoable.pop() {
            self.redo_step(step);
        } else if let Some(branch) = self.redo_branches.pop() {
            let previous = self.switch_to_branch(branch);
            self.undo_branches.push(previous);
        }
    }

    fn redo_step(&mut self, step: UndoneStep) {
        self.undoable.push(self.current_point());
        self.battle.redo(step.changes);
        self.record.append(step.record);
        self.is_unsaved = true;
        self.bump_revision();
    }

    /// Goes to the end of another branch. Returns the whole of the current one, including its steps that were undone.
    fn switch_to_branch(&mut self, branch: Branch) -> Branch {
        while let Some(step) = self.redoable.pop() {
            self.redo_step(step);
        }
        let (latest_state, record) = self.latest();

        self.future = None;
        self.record = branch.record;
        self.is_unsaved = true;
        self.replace_battle(Rc::clone(self.battle.rules()), branch.latest_state);
        Branch { turn: branch.turn, latest_state, record }
    }
}
