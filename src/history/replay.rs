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
    /// The turn and entry to stop at; with no entry, the start of that turn. None plays to the end.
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

    /// From a fresh start up to where the recorded battle stands.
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
        let first =
            self.pending.front().filter(|step| step.turn <= turn && (step.before_plans || !battle.awaits_plans()))?;
        let missed = first.turn < turn
            || (first.active != active && first.active.is_some_and(|entry| !queue::is_to_come(battle, entry)));
        let mut this_turn = self.pending.iter().take_while(|step| step.turn == turn);
        let position = if missed { 0 } else { this_turn.position(|step| step.active == active)? };
        self.pending.remove(position)
    }

    /// Plays one command or entry. False once there is no more.
    pub fn advance(&mut self) -> Result<bool, Fault> {
        let turn = self.game.battle().turn();
        let active = self.game.battle().active();
        if self.stop.is_some_and(|(last, entry)| turn > last || (turn == last && entry.is_none())) {
            return Ok(false);
        }
        if let Some(step) = self.take_due_step() {
            let lapsed = matches!(step.action, Action::Play(_)) && (step.turn, step.active) != (turn, active);
            if lapsed || Failure::separate(self.game.act_further(step.action))?.is_err() {
                self.skipped += 1;
            }
            return Ok(true);
        }
        let is_there =
            self.stop == Some((turn, active)) && (self.stops_before_plans || !self.game.battle().awaits_plans());
        if active.is_none() || (is_there && self.pending.is_empty()) {
            return Ok(false);
        }
        self.game.play_on().map(|()| true)
    }

    /// Sets the finished replay against the recorded battle.
    pub fn compare(&self, recorded: &Battle, record: &Record) -> Comparison {
        // A save of version 1 lacks what mods logged as the battle was set up.
        let lacks_opening = record.deeds_dropped == 0 && record.snapshots.first().is_some_and(|first| first.deeds == 0);
        let opening = self.game.record().snapshots.first().filter(|_| lacks_opening).map_or(0, |first| first.deeds);
        let replayed = self.game.battle();
        let deeds = self.game.record().deeds.get(opening + record.deeds_dropped..).unwrap_or_default();
        let agreed = record.deeds.iter().zip(deeds).take_while(|(was, is)| was == is).count();
        let turn = deeds[..agreed]
            .iter()
            .rev()
            .find_map(|deed| if let LogEntry::Turn(turn) = deed { Some(*turn) } else { None });
        let told = |deeds: &[LogEntry], battle| {
            deeds.get(agreed).map_or("nothing more happens".to_owned(), |deed: &LogEntry| deed.describe(battle))
        };
        let first_difference = (agreed < record.deeds.len().max(deeds.len())).then(|| Difference {
            turn: turn.unwrap_or(1),
            recorded: told(&record.deeds, recorded),
            replayed: told(deeds, replayed),
        });
        let recorded = Summary::of(recorded);
        let replayed = Summary::of(replayed);
        let same = first_difference.is_none() && recorded.digest == replayed.digest;
        Comparison { same, first_difference, skipped_commands: self.skipped + self.pending.len(), recorded, replayed }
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
        let both = [&self.recorded, &self.replayed];
        let row = |label: &str, cells: [String; 2]| [label.to_owned()].into_iter().chain(cells).collect::<Vec<_>>();
        let mut rows =
            vec![row("", ["recorded", "replayed"].map(str::to_owned)), row("outcome", both.map(Summary::headline))];
        for (index, side) in self.recorded.sides.iter().enumerate() {
            let fate = |summary: &Summary| {
                summary.sides.get(index).map(|side| format!("{} alive, {} lost", side.alive, side.lost))
            };
            rows.push(row(&side.name, both.map(|summary| fate(summary).unwrap_or_default())));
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
