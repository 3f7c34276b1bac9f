//! A battle with its history, undo and redo.

mod reload;
mod timeline;
mod undo;

use super::record::Point;
use super::{Action, LogEntry, Record, Snapshot, Step};
use crate::grid::Tile;
use crate::rules::breakpoint::Local;
use crate::rules::combat::sight;
use crate::rules::content::Ruleset;
use crate::rules::state::{Checkpoint, Event, SideId, State};
use crate::rules::{Battle, Failure, Fault, stats};
use std::cell::{OnceCell, RefCell};
use std::convert::Infallible;
use std::rc::Rc;
use timeline::Future;
use undo::{Branch, UndoneStep};

/// Each side's total health, and the revision at which it was added up.
struct CachedStrength {
    revision: u64,
    by_side: Vec<f64>,
}

pub struct Game {
    battle: Battle,
    record: Record,
    undoable: Vec<Point>,
    redoable: Vec<UndoneStep>,
    future: Option<Future>,
    /// The branches that were abandoned by playing on from an earlier turn. Undo goes back to them.
    undo_branches: Vec<Branch>,
    /// The branches that undo has left. Redo goes back to them.
    redo_branches: Vec<Branch>,
    /// Where in the journal the latest branch was abandoned, if the journal still reaches there.
    branched_at: Option<Checkpoint>,
    /// Whether the player has done anything since it was last saved.
    pub is_unsaved: bool,
    /// Under fog of war, the sides whose knowledge the player has.
    watchers: Vec<SideId>,
    /// What those sides know at this revision.
    view: OnceCell<Battle>,
    /// The events of the latest change, for the window to animate.
    events: Vec<Event>,
    /// Goes up with every change.
    revision: u64,
    strength: RefCell<Option<CachedStrength>>,
}

impl Game {
    pub fn new(mut battle: Battle) -> Self {
        let mut record = Record::default();
        LogEntry::record(&battle.take_setup_events(), &mut record.log);
        Self::resume(battle, record)
    }

    pub fn resume(mut battle: Battle, record: Record) -> Self {
        // The battle keeps no events until they have been asked for once.
        battle.take_events_into(&mut Vec::new());

        let mut game = Self {
            battle,
            record,
            undoable: Vec::new(),
            redoable: Vec::new(),
            future: None,
            undo_branches: Vec::new(),
            redo_branches: Vec::new(),
            branched_at: None,
            is_unsaved: false,
            watchers: Vec::new(),
            view: OnceCell::new(),
            events: Vec::new(),
            revision: 0,
            strength: RefCell::default(),
        };
        game.snapshot_if_new_turn();
        game
    }

    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// The battle as the player may know it. Everything that the player is shown comes from this.
    pub fn view(&self) -> &Battle {
        match self.watchers() {
            Some(sides) => self.view.get_or_init(|| self.battle.copy_for_player(sides)),
            None => &self.battle,
        }
    }

    /// The sides whose knowledge the player has, or None if nothing is hidden. The fog lifts when the battle is over.
    pub fn watchers(&self) -> Option<&[SideId]> {
        if self.watchers.is_empty() || self.battle.outcome().is_some() { None } else { Some(&self.watchers) }
    }

    /// Whether the fog may hide some of a side's units.
    pub fn is_hidden(&self, side: SideId) -> bool {
        let is_ally = |&watcher: &SideId| self.battle.allies_of(watcher) == self.battle.allies_of(side);
        self.watchers().is_some_and(|sides| !sides.iter().any(is_ally))
    }

    /// Whether the fog, if there is any, leaves a tile in the player's sight.
    pub fn is_in_sight(&self, tile: Tile) -> bool {
        self.watchers().is_none_or(|sides| sides.iter().any(|&side| sight::sees_tile(&self.battle, side, tile)))
    }

    pub fn set_watchers(&mut self, sides: Vec<SideId>) {
        if sides != self.watchers {
            self.watchers = sides;
            self.bump_revision();
        }
    }

    fn bump_revision(&mut self) {
        self.revision += 1;
        self.view.take();
    }

    /// The record up to the moment that is shown.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The latest state and the whole record, even while an earlier turn is shown.
    pub fn latest(&self) -> (State, Record) {
        let mut record = self.record.clone();
        let Some(future) = &self.future else { return (self.battle.state().clone(), record) };
        record.append(future.record.clone());
        (future.latest_state.clone(), record)
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Each side's total health now, as far as the player knows.
    pub fn strength(&self) -> Vec<f64> {
        let mut cache = self.strength.borrow_mut();
        if let Some(cached) = &*cache
            && cached.revision == self.revision
        {
            return cached.by_side.clone();
        }

        let by_side = stats::strength_by_side(self.view());
        *cache = Some(CachedStrength { revision: self.revision, by_side: by_side.clone() });
        by_side
    }

    /// The events of the latest action or entry.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    fn current_point(&self) -> Point {
        Point {
            checkpoint: self.battle.checkpoint(),
            turn: self.battle.turn(),
            steps: self.record.steps.len(),
            log_len: self.record.log.len(),
        }
    }

    fn has_changed_since(&self, point: Point) -> bool {
        self.battle.checkpoint() != point.checkpoint
    }

    /// Makes a change whole or not at all, and records it. `action` is what the player did, if the change is theirs.
    fn attempt<T, E>(
        &mut self,
        action: Option<Action>,
        change: impl FnOnce(&mut Battle) -> Result<T, E>,
    ) -> Result<T, E> {
        let before = self.current_point();
        let active = self.battle.active();
        let before_plans = self.battle.awaits_plans();

        let result = change(&mut self.battle);
        self.battle.take_events_into(&mut self.events);

        if result.is_err() {
            if self.has_changed_since(before) {
                self.battle.unwind(before.checkpoint);
            }
            self.events.clear();
        } else if self.has_changed_since(before) || !self.events.is_empty() {
            self.abandon_future(before);
            if let Some(action) = action {
                self.record.steps.push(Step { turn: before.turn, active, action, before_plans });
            }
            LogEntry::record(&self.events, &mut self.record.log);
            self.redoable.clear();
            self.redo_branches.clear();
            self.bump_revision();
            self.snapshot_if_new_turn();
        }
        result
    }

    fn snapshot_if_new_turn(&mut self) {
        let turn = self.battle.turn() as usize;
        if self.record.strength.len() >= turn {
            return;
        }

        self.record.strength.resize(turn, stats::strength_by_side(&self.battle));
        self.record.snapshots.push(Snapshot {
            state: Rc::new(self.battle.state().clone()),
            steps: self.record.steps.len(),
            log_len: self.record.log.len(),
        });
        self.record.thin_snapshots();
    }

    /// Replaces the battle, and drops the undo log, which belonged to the old one.
    fn replace_battle(&mut self, rules: Rc<Ruleset>, state: State) {
        self.battle = Battle::resume(rules, state);
        self.battle.take_events_into(&mut self.events);
        self.branched_at = None;
        self.undoable.clear();
        self.redoable.clear();
        self.bump_revision();
    }

    /// Does what a player asks, as one step for undo. Returns what the console printed.
    pub fn act(&mut self, action: Action) -> Result<String, Failure> {
        let before = self.current_point();
        let printed = self.act_in_same_step(action)?;
        if self.has_changed_since(before) {
            self.undoable.push(before);
        }
        self.trim_undo_log();
        Ok(printed)
    }

    /// As `act`, but one undo takes it back together with the step before it.
    pub fn act_in_same_step(&mut self, action: Action) -> Result<String, Failure> {
        let printed = self.attempt(Some(action.clone()), |battle| action.perform(battle))?;
        self.is_unsaved = true;
        Ok(printed)
    }

    /// Makes these the globals of the console, and changes nothing in the battle.
    pub fn lend_locals(&mut self, locals: &[(String, Local)]) -> Result<(), Fault> {
        let rules = Rc::clone(self.battle.rules());
        rules.scripts.console(&mut self.battle, "", locals).map(drop)
    }

    /// Lets the active actor's order or stance play.
    pub fn play_on(&mut self) -> Result<(), Fault> {
        self.attempt(None, Battle::play_on)?;
        self.trim_undo_log();
        Ok(())
    }

    /// Applies the events of a `play_on` that was done to a copy of the battle on another thread.
    pub fn apply_events(&mut self, events: &[Event]) {
        let Ok(()) = self.attempt(None, |battle| {
            battle.apply_events(events);
            Ok::<_, Infallible>(())
        });
        self.trim_undo_log();
    }

    /// Lets orders and stances play until `turns` turns have ended, or the battle has.
    pub fn run(&mut self, turns: u32) -> Result<(), Fault> {
        let until = self.battle.turn().saturating_add(turns);
        while self.battle.outcome().is_none() && self.battle.turn() < until {
            self.play_on()?;
        }
        Ok(())
    }
}
