//! Playing a recorded battle again, perhaps under other rules, and comparing the two.

use super::{Action, Game, LogEntry, Record, Step, Summary};
use crate::rules::state::Entry;
use crate::rules::turn::queue;
use crate::rules::{Battle, Failure, Fault};
use serde::Serialize;
use std::collections::VecDeque;

pub struct Replay {
    game: Game,
    pending: VecDeque<Step>,
    /// The turn and the entry to stop at. With no entry it stops at the start of that turn, and with None it plays to
    /// the end.
    stop: Option<(u32, Option<Entry>)>,
    /// Whether it is to stop with the last turn's plans yet to be made.
    stops_before_plans: bool,
    /// The player's commands that were no longer legal, or whose actor never came up.
    skipped: usize,
}

impl Replay {
    pub fn new(battle: Battle, steps: &[Step], stop: Option<(u32, Option<Entry>)>) -> Self {
        let pending = steps.iter().filter(|step| step.action != Action::Reload).cloned().collect();
        Self { game: Game::new(battle), pending, stop, stops_before_plans: false, skipped: 0 }
    }

    /// A replay from a fresh start up to where the recorded battle stands.
    pub fn of(recorded: &Battle, record: &Record, fresh: Battle) -> Self {
        let stop = recorded.active().map(|entry| (recorded.turn(), Some(entry)));
        Self { stops_before_plans: recorded.awaits_plans(), ..Self::new(fresh, &record.steps, stop) }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn into_game(self) -> Game {
        self.game
    }

    /// The next recorded step whose moment has come. Under other rules actors may come up in another order, and
    /// some not at all.
    fn take_due_step(&mut self) -> Option<Step> {
        let battle = self.game.battle();
        let turn = battle.turn();
        let active = battle.active();
        let first = self.pending.front()?;
        if first.turn > turn || (battle.awaits_plans() && !first.before_plans) {
            return None;
        }

        let actor_will_not_come =
            || first.active != active && first.active.is_some_and(|entry| !queue::is_still_to_act(battle, entry));
        if first.turn < turn || actor_will_not_come() {
            return self.pending.pop_front();
        }

        let mut this_turn = self.pending.iter().take_while(|step| step.turn == turn);
        let position = this_turn.position(|step| step.active == active)?;
        self.pending.remove(position)
    }

    /// Plays one recorded step, or lets one actor play by itself. Returns false once the replay is finished.
    pub fn advance(&mut self) -> Result<bool, Fault> {
        let turn = self.game.battle().turn();
        let active = self.game.battle().active();
        if self.stop.is_some_and(|(last, entry)| turn > last || (turn == last && entry.is_none())) {
            return Ok(false);
        }

        if let Some(step) = self.take_due_step() {
            self.play_step(step)?;
            return Ok(true);
        }

        let waits_for_plans = self.game.battle().awaits_plans() && !self.stops_before_plans;
        let is_at_stop = self.stop == Some((turn, active)) && !waits_for_plans;
        if active.is_none() || (is_at_stop && self.pending.is_empty()) {
            return Ok(false);
        }
        self.game.play_on()?;
        Ok(true)
    }

    /// Skips a step that is refused, or that is a command for an actor who is not the active one.
    fn play_step(&mut self, step: Step) -> Result<(), Fault> {
        let battle = self.game.battle();
        let is_on_time = step.turn == battle.turn() && step.active == battle.active();
        if matches!(step.action, Action::Play(_)) && !is_on_time {
            self.skipped += 1;
            return Ok(());
        }

        let result = Failure::separate(self.game.act_in_same_step(step.action))?;
        if result.is_err() {
            self.skipped += 1;
        }
        Ok(())
    }

    /// Compares the finished replay with the recorded battle.
    pub fn compare(&self, recorded: &Battle, record: &Record) -> Comparison {
        let first_difference = self.first_difference(recorded, record);
        let recorded = Summary::of(recorded);
        let replayed = Summary::of(self.game.battle());
        let same = first_difference.is_none() && recorded.digest == replayed.digest;
        Comparison { same, first_difference, skipped_commands: self.skipped + self.pending.len(), recorded, replayed }
    }

    fn first_difference(&self, recorded: &Battle, record: &Record) -> Option<Difference> {
        let recorded_log = &record.log;
        let replayed_log = self.game.record().log.get(self.entries_missing_from(record)..).unwrap_or_default();
        let matching = recorded_log.iter().zip(replayed_log).take_while(|(old, new)| old == new).count();
        if matching == recorded_log.len().max(replayed_log.len()) {
            return None;
        }

        let turn = replayed_log[..matching].iter().rev().find_map(|entry| match entry {
            LogEntry::Turn(turn) => Some(*turn),
            _ => None,
        });
        let describe = |log: &[LogEntry], battle| match log.get(matching) {
            Some(entry) => entry.describe(battle),
            None => "nothing more happens".to_owned(),
        };
        Some(Difference {
            turn: turn.unwrap_or(1),
            recorded: describe(recorded_log, recorded),
            replayed: describe(replayed_log, self.game.battle()),
        })
    }

    /// How many entries at the start of the replay's log are not in the recorded one.
    fn entries_missing_from(&self, record: &Record) -> usize {
        // A save of version 1 lacks what mods logged as the battle was set up.
        let lacks_opening = record.log_dropped == 0 && record.snapshots.first().is_some_and(|first| first.log_len == 0);
        if lacks_opening {
            self.game.record().snapshots.first().map_or(0, |first| first.log_len)
        } else {
            record.log_dropped
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub same: bool,
    pub first_difference: Option<Difference>,
    pub skipped_commands: usize,
    pub recorded: Summary,
    pub replayed: Summary,
}

impl Comparison {
    /// Both outcomes as rows of a table, with a heading.
    pub fn side_by_side(&self) -> Vec<Vec<String>> {
        let mut rows = vec![
            vec![String::new(), "recorded".to_owned(), "replayed".to_owned()],
            vec!["outcome".to_owned(), self.recorded.headline(), self.replayed.headline()],
        ];
        for (index, side) in self.recorded.sides.iter().enumerate() {
            let losses = |summary: &Summary| match summary.sides.get(index) {
                Some(side) => format!("{} alive, {} lost", side.alive, side.lost),
                None => String::new(),
            };
            rows.push(vec![side.name.clone(), losses(&self.recorded), losses(&self.replayed)]);
        }
        rows
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    pub turn: u32,
    pub recorded: String,
    pub replayed: String,
}
