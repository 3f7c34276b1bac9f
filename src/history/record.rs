//! What is kept of a battle's past.

use super::{LogEntry, Step};
use crate::rules::state::{Checkpoint, State};
use std::rc::Rc;
use std::sync::Arc;

/// Snapshots thin out once they hold more units than this between them.
const MOST_SNAPSHOT_UNITS: usize = 120_000;

/// The state as a turn began.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// Shared, so that a copy of the record for a save is cheap.
    pub state: Rc<State>,
    /// How many of the record's steps came before it.
    pub steps: usize,
    /// How many of the record's log entries came before it.
    pub log_len: usize,
}

/// A battle's whole history.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub steps: Vec<Step>,
    pub log: Vec<LogEntry>,
    /// How many of the earliest log entries were dropped to keep a save small enough.
    pub log_dropped: usize,
    pub snapshots: Vec<Snapshot>,
    /// For each turn begun, each side's health.
    pub strength: Vec<Vec<f64>>,
}

impl Record {
    /// Removes and returns everything after a point.
    pub(super) fn split_off(&mut self, point: &Point) -> Self {
        let snapshots = self.snapshots.partition_point(|snapshot| snapshot.state.progress.turn <= point.turn);
        Self {
            steps: self.steps.split_off(point.steps.min(self.steps.len())),
            log: self.log.split_off(point.log_len.min(self.log.len())),
            log_dropped: 0,
            snapshots: self.snapshots.split_off(snapshots),
            strength: self.strength.split_off((point.turn as usize).min(self.strength.len())),
        }
    }

    pub(super) fn append(&mut self, later: Self) {
        self.steps.extend(later.steps);
        self.log.extend(later.log);
        self.snapshots.extend(later.snapshots);
        self.strength.extend(later.strength);
    }

    /// Makes the record smaller. It drops every second snapshot until one is left, then the earlier half of the log
    /// until that is empty, and finally the last snapshot. Returns false if there was nothing left to drop.
    pub fn shrink(&mut self) -> bool {
        if self.snapshots.len() > 1 {
            self.snapshots = self.snapshots.iter().step_by(2).cloned().collect();
        } else if !self.log.is_empty() {
            let count = self.log.len().div_ceil(2);
            self.log.drain(..count);
            self.log_dropped += count;
            for snapshot in &mut self.snapshots {
                snapshot.log_len = snapshot.log_len.saturating_sub(count);
            }
        } else {
            return self.snapshots.pop().is_some();
        }
        true
    }

    /// The memory that the snapshots take, measured in units. Snapshots share a map until the ground changes.
    fn weight_of_snapshots(&self) -> usize {
        let mut weight = 0;
        for (index, Snapshot { state, .. }) in self.snapshots.iter().enumerate() {
            weight += state.units.len() + state.storage.bytes / 128 + 20;
            if index > 0 && !Arc::ptr_eq(&state.map, &self.snapshots[index - 1].state.map) {
                weight += state.map.tiles.len() / 512;
            }
        }
        weight
    }

    /// Drops the snapshots that leave the smallest gaps for their age, so that old turns are kept less densely.
    pub(super) fn thin_snapshots(&mut self) {
        while self.snapshots.len() > 3 && self.weight_of_snapshots() > MOST_SNAPSHOT_UNITS {
            let turn = |index: usize| f64::from(self.snapshots[index].state.progress.turn);
            let last = self.snapshots.len() - 1;
            let gap = |index: usize| (turn(index + 1) - turn(index - 1)) / (turn(last) - turn(index));
            let least_needed = (1..last).min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
            self.snapshots.remove(least_needed.unwrap_or(1));
        }
    }
}

/// A moment, as places in the journal and the record.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub checkpoint: Checkpoint,
    pub turn: u32,
    pub steps: usize,
    pub log_len: usize,
}
