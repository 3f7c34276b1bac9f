//! A battle with its history, undo and redo.

use super::record::Point;
use super::{Action, LogEntry, Record, Snapshot, Step};
use crate::rules::content::Ruleset;
use crate::rules::edit::{Loss, reload};
use crate::rules::state::{Checkpoint, Event, SideId, State, Undone};
use crate::rules::{Battle, Failure, Fault, catch_panic, stats};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// Undo reaches back over about this many changes to the state. The timeline reaches further.
const MOST_UNDO_CHANGES: usize = 400_000;

/// Undo brings back no more than this many courses that were given up.
const MOST_BRANCHES: usize = 32;

/// The latest state and the record after the turn on show, kept until play goes on from that turn.
struct Future {
    present: State,
    record: Record,
}

/// A course of the battle that play turned away from.
struct Branch {
    /// The turn at whose start the two courses part.
    turn: u32,
    present: State,
    record: Record,
}

pub struct Game {
    battle: Battle,
    record: Record,
    undoable: Vec<Point>,
    redoable: Vec<(Undone, Record)>,
    future: Option<Future>,
    /// The courses that were given up by playing on from an earlier turn, for undo, and those that undo has left, for redo.
    given_up: Vec<Branch>,
    taken_back: Vec<Branch>,
    /// Where in the journal the latest course was given up, if the journal still reaches there.
    branched_at: Option<Checkpoint>,
    /// Whether the player has done anything since it was last saved.
    pub is_unsaved: bool,
    /// Under fog of war, the sides whose knowledge the player has, and what they know at this revision.
    watchers: Vec<SideId>,
    view: OnceCell<Battle>,
    /// For the window to animate.
    events: Vec<Event>,
    /// Goes up with every change.
    revision: u64,
    /// With the revision that it was summed at.
    strength: RefCell<Option<(u64, Vec<f64>)>>,
}

impl Game {
    pub fn new(mut battle: Battle) -> Self {
        let mut record = Record::default();
        LogEntry::record(&battle.take_opening(), &mut record.deeds);
        Self::resume(battle, record)
    }

    pub fn resume(mut battle: Battle, record: Record) -> Self {
        battle.swap_events(&mut Vec::new());
        let undoable = Vec::new();
        let redoable = Vec::new();
        let events = Vec::new();
        let mut game = Self {
            battle,
            record,
            undoable,
            redoable,
            future: None,
            given_up: Vec::new(),
            taken_back: Vec::new(),
            branched_at: None,
            is_unsaved: false,
            watchers: Vec::new(),
            view: OnceCell::new(),
            events,
            revision: 0,
            strength: RefCell::default(),
        };
        game.note_new_turn();
        game
    }

    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// The battle as the player may know it. Whatever he is shown comes from this.
    pub fn view(&self) -> &Battle {
        match self.watchers() {
            Some(sides) => self.view.get_or_init(|| self.battle.as_seen_by(sides)),
            None => &self.battle,
        }
    }

    /// None if nothing is hidden. The fog lifts when the battle is over.
    pub fn watchers(&self) -> Option<&[SideId]> {
        Some(&self.watchers[..]).filter(|sides| !sides.is_empty() && self.battle.outcome().is_none())
    }

    /// Whether the fog may hide some of a side.
    pub fn is_hidden(&self, side: SideId) -> bool {
        let is_ally = |&watcher: &SideId| self.battle.allies_of(watcher) == self.battle.allies_of(side);
        self.watchers().is_some_and(|sides| !sides.iter().any(is_ally))
    }

    pub fn set_watchers(&mut self, sides: Vec<SideId>) {
        if sides != self.watchers {
            self.watchers = sides;
            self.note_change();
        }
    }

    fn note_change(&mut self) {
        self.revision += 1;
        self.view.take();
    }

    /// Up to the moment on show.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The latest state and the whole record, even while an earlier turn is on show.
    pub fn latest(&self) -> (State, Record) {
        let mut record = self.record.clone();
        let Some(future) = &self.future else { return (self.battle.state().clone(), record) };
        record.append(future.record.clone());
        (future.present.clone(), record)
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Of each side, now, as far as the player knows.
    pub fn strength(&self) -> Vec<f64> {
        let kept = &mut *self.strength.borrow_mut();
        kept.take_if(|(revision, _)| *revision != self.revision);
        kept.get_or_insert_with(|| (self.revision, stats::strength_by_side(self.view()))).1.clone()
    }

    /// The events of the latest action or entry.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    fn point(&self) -> Point {
        let steps = self.record.steps.len();
        let deeds = self.record.deeds.len();
        Point { checkpoint: self.battle.checkpoint(), turn: self.battle.turn(), steps, deeds }
    }

    /// Makes a change whole or not at all, and records it.
    fn attempt<T, E>(
        &mut self,
        step: Option<Action>,
        change: impl FnOnce(&mut Battle) -> Result<T, E>,
    ) -> Result<T, E> {
        let before = self.point();
        let active = self.battle.active();
        let before_plans = self.battle.awaits_plans();
        let result = change(&mut self.battle);
        self.battle.swap_events(&mut self.events);
        if result.is_err() {
            if self.battle.checkpoint() != before.checkpoint {
                self.battle.unwind(before.checkpoint);
            }
            self.events.clear();
        } else if self.battle.checkpoint() != before.checkpoint || !self.events.is_empty() {
            self.give_up_future(before);
            self.record.steps.extend(step.map(|action| Step { turn: before.turn, active, action, before_plans }));
            LogEntry::record(&self.events, &mut self.record.deeds);
            self.redoable.clear();
            self.taken_back.clear();
            self.note_change();
            self.note_new_turn();
        }
        result
    }

    fn note_new_turn(&mut self) {
        let turn = self.battle.turn();
        if self.record.strength.len() < turn as usize {
            self.record.strength.resize(turn as usize, stats::strength_by_side(&self.battle));
            let steps = self.record.steps.len();
            let deeds = self.record.deeds.len();
            self.record.snapshots.push(Snapshot { state: self.battle.state().clone().into(), steps, deeds });
            self.record.thin();
        }
    }

    fn trim_undo_log(&mut self) {
        let battle = &self.battle;
        let too_old = self.undoable.partition_point(|point| battle.changes_since(point.checkpoint) > MOST_UNDO_CHANGES);
        self.undoable.drain(..too_old);
        self.battle.forget_before(self.undoable.first().map_or(self.battle.checkpoint(), |point| point.checkpoint));
    }

    /// Does what a player asks, as one step for undo. Returns what the console printed.
    pub fn act(&mut self, action: Action) -> Result<String, Failure> {
        let before = self.point();
        let printed = self.act_further(action)?;
        if self.battle.checkpoint() != before.checkpoint {
            self.undoable.push(before);
        }
        self.trim_undo_log();
        Ok(printed)
    }

    /// As `act`, but one undo takes it back together with the step before it.
    pub fn act_further(&mut self, action: Action) -> Result<String, Failure> {
        let printed = self.attempt(Some(action.clone()), |battle| action.perform(battle))?;
        self.is_unsaved = true;
        Ok(printed)
    }

    /// Makes this moment one that undo comes back to. The player has chosen to go on from it.
    pub fn mark_for_undo(&mut self) {
        self.is_unsaved = true;
        if self.undoable.last().is_none_or(|point| point.checkpoint != self.battle.checkpoint()) {
            self.undoable.push(self.point());
        }
    }

    /// Lets the active actor's order or stance play.
    pub fn play_on(&mut self) -> Result<(), Fault> {
        self.attempt(None, Battle::play_on)?;
        self.trim_undo_log();
        Ok(())
    }

    /// Stands for `play_on`, where that was done to a copy of the battle on another thread.
    pub fn repeat(&mut self, events: &[Event]) {
        let Ok(()) = self.attempt(None, |battle| {
            battle.repeat(events);
            Ok::<_, std::convert::Infallible>(())
        });
        self.trim_undo_log();
    }

    /// Orders and stances play until so many turns have ended, or the battle has.
    pub fn run(&mut self, turns: u32) -> Result<(), Fault> {
        let until = self.battle.turn().saturating_add(turns);
        while self.battle.outcome().is_none() && self.battle.turn() < until {
            self.play_on()?;
        }
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        !self.given_up.is_empty()
            || self.undoable.first().is_some_and(|point| point.checkpoint != self.battle.checkpoint())
    }

    pub fn can_redo(&self) -> bool {
        !self.redoable.is_empty() || !self.taken_back.is_empty()
    }

    /// Takes back the player's last step, with all that stances did after it. If that step gave up later turns, they
    /// come back.
    pub fn undo(&mut self) -> Result<(), Fault> {
        self.undoable.retain(|point| point.checkpoint != self.battle.checkpoint());
        if let Some(point) = self.undoable.pop_if(|point| Some(point.checkpoint) != self.branched_at) {
            self.redoable.push((self.battle.unwind(point.checkpoint), self.record.cut(&point)));
            self.is_unsaved = true;
            self.note_change();
        } else if let Some(branch) = self.given_up.pop() {
            let turn = branch.turn;
            let left = self.change_course(branch);
            self.taken_back.push(left);
            self.scrub(Some(turn))?;
        }
        Ok(())
    }

    pub fn redo(&mut self) {
        if !self.redo_step()
            && let Some(branch) = self.taken_back.pop()
        {
            let left = self.change_course(branch);
            self.given_up.push(left);
        }
    }

    fn redo_step(&mut self) -> bool {
        let Some((undone, later)) = self.redoable.pop() else { return false };
        self.undoable.push(self.point());
        self.battle.redo(undone);
        self.record.append(later);
        self.is_unsaved = true;
        self.note_change();
        true
    }

    /// Goes to the end of another course, and gives back the whole of this one, with its steps that were undone.
    fn change_course(&mut self, branch: Branch) -> Branch {
        while self.redo_step() {}
        let (present, record) = self.latest();
        self.future = None;
        self.record = branch.record;
        self.is_unsaved = true;
        self.start_afresh(Rc::clone(self.battle.rules()), branch.present);
        Branch { turn: branch.turn, present, record }
    }

    /// Swaps the rules, whole or not at all. If that would cost the battle something, it is held back unless
    /// `forced`, and the inner error says what. Setting members down in changed slots is one step for undo.
    pub fn reload(&mut self, rules: Rc<Ruleset>, forced: bool) -> Result<Result<(), Vec<String>>, Fault> {
        let old_rules = Rc::clone(self.battle.rules());
        let old_state = self.battle.state().clone();
        let before = self.point();
        catch_panic("reloading", || self.swap_rules(rules, forced)).unwrap_or_else(|fault| {
            // The journal may have stopped half way through a change, so it cannot be trusted to undo it.
            self.record.cut(&before);
            self.start_afresh(old_rules, old_state);
            Err(fault)
        })
    }

    /// Replaces the battle, and with it the undo log.
    fn start_afresh(&mut self, rules: Rc<Ruleset>, state: State) {
        self.battle = Battle::resume(rules, state);
        self.battle.swap_events(&mut self.events);
        self.branched_at = None;
        (self.undoable, self.redoable) = (Vec::new(), Vec::new());
        self.note_change();
    }

    fn swap_rules(&mut self, rules: Rc<Ruleset>, forced: bool) -> Result<Result<(), Vec<String>>, Fault> {
        let before = self.point();
        let old = self.battle.swap_rules(rules);
        let result = self.attempt(Some(Action::Reload), |battle| match reload::adapt(battle, &old) {
            Ok(losses) if losses.is_empty() || forced => Ok(()),
            Ok(losses) => Err(Ok(losses.iter().map(Loss::as_warning).collect())),
            Err(failure) => Err(Err(failure.into_fault())),
        });
        if let Err(problem) = result {
            self.battle.swap_rules(old);
            return problem.map(Err);
        }
        if self.battle.checkpoint() != before.checkpoint {
            self.undoable.push(before);
            self.trim_undo_log();
        } else if self.future.is_none()
            && self.record.steps.last().is_none_or(|step| step.action != Action::Reload || step.turn != before.turn)
        {
            let active = self.battle.active();
            let before_plans = self.battle.awaits_plans();
            self.record.steps.push(Step { turn: before.turn, active, action: Action::Reload, before_plans });
        }
        self.note_change();
        Ok(Ok(()))
    }

    /// The latest turn that has begun.
    pub fn last_turn(&self) -> u32 {
        self.future.as_ref().map_or(self.battle.turn(), |future| future.present.progress.turn)
    }

    /// Gives up the turns after the one that is shown. Undo brings them back.
    pub fn branch(&mut self) {
        self.give_up_future(self.point());
    }

    /// `now` is the start of the turn that was shown.
    fn give_up_future(&mut self, now: Point) {
        let Some(Future { present, record: later }) = self.future.take() else { return };
        let mut record = self.record.clone();
        record.append(later);
        if self.given_up.len() == MOST_BRANCHES {
            self.given_up.remove(0);
        }
        self.given_up.push(Branch { turn: now.turn, present, record });
        self.branched_at = Some(now.checkpoint);
    }

    pub fn is_in_the_past(&self) -> bool {
        self.future.is_some()
    }

    /// Shows the start of a turn, or with none the latest state.
    pub fn scrub(&mut self, turn: Option<u32>) -> Result<(), Fault> {
        if turn.is_none() && self.future.is_none() {
            return Ok(());
        }
        let mut future = self
            .future
            .take()
            .unwrap_or_else(|| Future { present: self.battle.state().clone(), record: Record::default() });
        self.record.append(std::mem::take(&mut future.record));
        let shown = turn.map(|turn| self.start_of(turn)).transpose().map(Option::flatten);
        let state = match &shown {
            Ok(Some(Snapshot { state, steps, deeds })) => {
                future.record =
                    self.record.cut(&Point { turn: state.progress.turn, steps: *steps, deeds: *deeds, ..self.point() });
                self.future = Some(future);
                State::clone(state)
            }
            _ => future.present,
        };
        self.start_afresh(Rc::clone(self.battle.rules()), state);
        shown.map(drop)
    }

    /// A turn whose snapshot was thinned out is played again from an earlier one. Where the rules have changed
    /// since, that would not be the turn as it was, so the earlier one stands in for it.
    fn start_of(&self, turn: u32) -> Result<Option<Snapshot>, Fault> {
        let mut earlier = self.record.snapshots.iter().rev().filter(|snapshot| snapshot.state.progress.turn <= turn);
        let Some(snapshot) = earlier.next() else { return Ok(None) };
        let steps = self.record.steps.get(snapshot.steps..).unwrap_or_default();
        if snapshot.state.progress.turn == turn || steps.iter().any(|step| step.action == Action::Reload) {
            return Ok(Some(snapshot.clone()));
        }
        let battle = Battle::resume(Rc::clone(self.battle.rules()), State::clone(&snapshot.state));
        let mut replay = super::Replay::new(battle, steps, Some((turn, None)));
        while replay.advance()? {}
        let again = replay.game();
        let steps = snapshot.steps + again.record.steps.len();
        let deeds = snapshot.deeds + again.record.deeds.len();
        Ok(Some(Snapshot { state: again.battle.state().clone().into(), steps, deeds }))
    }
}
