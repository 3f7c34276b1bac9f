//! The state behind a log of what was overwritten. Nothing outside this file can change a battle unlogged.

use super::Topic;
use crate::grid::{Facing, Tile};
use crate::rules::cache::{Hidden, Landscape, Occupancy, Occupant, StatCache};
use crate::rules::content::{Id, Slot, TunableValues};
use crate::rules::state::{
    Actor, Area, Dice, Entry, Formation, FormationId, Health, Key, Map, Mark, Message, Order, Progress, Seat, Settings,
    Side, State, Status, Stored, Stream, TableId, Unit, UnitId, UnitTurn,
};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem::swap;
use std::rc::Rc;
use std::sync::Arc;

/// A value for one part of the state. Exchanging it with the state leaves it holding the old value, so the same
/// exchange does, undoes and redoes.
#[derive(Debug)]
pub(super) enum Change {
    Unit(UnitId, Box<Unit>),
    Pose(UnitId, Tile, Facing),
    Health(UnitId, Health),
    UnitTurn(UnitId, UnitTurn),
    Meter {
        unit: UnitId,
        meter: Id,
        value: f64,
        alters_stats: bool,
    },
    Statuses(UnitId, Vec<Status>),
    UnitOrder(UnitId, Option<Arc<Order>>),
    Seat(UnitId, Option<Seat>),
    /// `Some` adds a unit, and `None` removes the last one.
    LastUnit(Option<Box<Unit>>),
    Formation(FormationId, Box<Formation>),
    Anchor(FormationId, Tile, Facing),
    /// The same slots, some of them shifted.
    ShiftedSlots(FormationId, Arc<[Slot]>),
    FormationMoved(FormationId, bool),
    /// The area that a formation attacks, and whether it may advance.
    FormationAttack(FormationId, Option<Area>, bool),
    LastFormation(Option<Box<Formation>>),
    Progress(Progress),
    Queue(Vec<Entry>),
    /// `Some` inserts an entry, and `None` removes it.
    QueueEntry(usize, Option<Entry>),
    Dice(Stream, Dice),
    Stored(TableId, Box<StoredEntry>),
    LastTable(TableId),
    Mark(Tile, Option<Box<Mark>>),
    Map(Arc<Map>),
    /// A tile's terrain, as a position in the legend.
    Tile(Tile, u8),
    Legend(Vec<Id>),
    Sides(Vec<Side>),
    Settings(Settings),
    Chosen(TunableValues),
    Script(Option<Id>),
    Messages(Vec<Message>),
    PlansDue(bool),
    Reserved(Actor, Id, bool),
    Reason(Topic, Option<Arc<str>>),
}

/// One entry of a storage table. A value of `None` removes the key.
#[derive(Debug)]
pub(super) struct StoredEntry {
    pub key: Key,
    pub value: Option<Stored>,
}

/// A point in a battle's past that it can be unwound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Checkpoint(usize);

/// What an undo took back, for redo.
#[derive(Debug)]
pub struct Undone(Vec<Change>);

pub(in crate::rules) struct Journal {
    state: State,
    occupancy: Occupancy,
    stat_cache: StatCache,
    /// Shared with copies of the battle, until one of them changes its map.
    landscape: Rc<Landscape>,
    hidden: RefCell<Hidden>,
    log: VecDeque<Change>,
    /// How many changes have been dropped from the front of the log.
    forgotten: usize,
}

impl Journal {
    pub fn new(state: State) -> Self {
        Self {
            occupancy: Occupancy::new(&state),
            stat_cache: StatCache::new(&state),
            landscape: Rc::default(),
            hidden: RefCell::default(),
            state,
            log: VecDeque::new(),
            forgotten: 0,
        }
    }

    /// Makes a journal for another state that has the same map and rules, and so can share the landscape cache.
    pub fn beside(&self, state: State) -> Self {
        Self { landscape: Rc::clone(&self.landscape), ..Self::new(state) }
    }

    #[inline]
    pub fn state(&self) -> &State {
        &self.state
    }

    #[inline]
    pub fn occupancy(&self) -> &Occupancy {
        &self.occupancy
    }

    #[inline]
    pub fn stat_cache(&self) -> &StatCache {
        &self.stat_cache
    }

    /// Drops the caches that depend on the rules.
    pub fn clear_caches(&mut self) {
        self.stat_cache = StatCache::new(&self.state);
        self.landscape = Rc::default();
    }

    #[inline]
    pub fn landscape(&self) -> &Landscape {
        &self.landscape
    }

    #[inline]
    pub fn hidden(&self) -> &RefCell<Hidden> {
        &self.hidden
    }

    // This is inlined together with `exchange`, so that each caller compiles to only the arm of its own change.
    #[inline(always)]
    pub(super) fn write(&mut self, mut change: Change) {
        self.exchange(&mut change);
        self.log.push_back(change);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.forgotten + self.log.len())
    }

    pub fn changes_since(&self, checkpoint: Checkpoint) -> usize {
        self.checkpoint().0.saturating_sub(checkpoint.0)
    }

    pub fn unwind(&mut self, checkpoint: Checkpoint) -> Undone {
        let mut undone = Vec::new();
        while self.checkpoint() > checkpoint
            && let Some(mut change) = self.log.pop_back()
        {
            self.exchange(&mut change);
            undone.push(change);
        }
        Undone(undone)
    }

    pub fn redo(&mut self, undone: Undone) {
        for change in undone.0.into_iter().rev() {
            self.write(change);
        }
    }

    pub fn forget_before(&mut self, checkpoint: Checkpoint) {
        let count = checkpoint.0.saturating_sub(self.forgotten).min(self.log.len());
        if count == self.log.len() {
            self.log.clear();
        } else {
            self.log.drain(..count);
        }
        self.forgotten += count;
    }

    fn edit_unit(&mut self, id: UnitId, edit: impl FnOnce(&mut Unit)) {
        let unit = &mut self.state.units[id.index()];
        let before = Occupant::of(id, unit);
        edit(unit);
        self.occupancy.replace(before, Occupant::of(id, unit));
        self.hidden.get_mut().note_change(id);
    }

    fn exchange_last_unit(&mut self, held: &mut Option<Box<Unit>>) {
        let units = &mut self.state.units;
        match held.take() {
            Some(unit) => {
                let id = UnitId(units.len() as u32);
                self.occupancy.replace(None, Occupant::of(id, &unit));
                self.hidden.get_mut().note_change(id);
                units.push(*unit);
            }
            None => {
                self.hidden.take();
                *held = units.pop().map(Box::new);
                let id = UnitId(units.len() as u32);
                self.occupancy.replace(held.as_ref().and_then(|unit| Occupant::of(id, unit)), None);
            }
        }
        self.stat_cache.fit(&self.state);
    }

    #[inline(always)]
    fn exchange_pose(&mut self, id: UnitId, at: &mut Tile, facing: &mut Facing) {
        let unit = &mut self.state.units[id.index()];
        swap(&mut unit.facing, facing);
        if unit.at != *at {
            self.edit_unit(id, |unit| swap(&mut unit.at, at));
            self.stat_cache.note_move(&self.state, id);
        }
    }

    fn exchange_formation(&mut self, id: FormationId, other: &mut Formation) {
        if self.state[id].has_same_slots_as(other) {
            // The members keep their cached stats, or one death would cost a large formation all of them. A member
            // whose seat changes loses its own through `Change::Seat`.
            self.stat_cache.forget_commander(id);
            swap(&mut self.state.formations[id.index()], other);
        } else {
            // Both the old members and the new ones are affected.
            self.stat_cache.forget_formation(&self.state, id);
            swap(&mut self.state.formations[id.index()], other);
            self.stat_cache.forget_formation(&self.state, id);
        }
    }

    fn exchange_anchor(&mut self, id: FormationId, anchor: &mut Tile, facing: &mut Facing) {
        let formation = &mut self.state.formations[id.index()];
        swap(&mut formation.anchor, anchor);
        swap(&mut formation.facing, facing);
        self.stat_cache.note_slots_moved(&self.state, id);
    }

    fn exchange_last_formation(&mut self, held: &mut Option<Box<Formation>>) {
        match held.take() {
            Some(formation) => self.state.formations.push(*formation),
            None => *held = self.state.formations.pop().map(Box::new),
        }
        self.stat_cache.fit(&self.state);
    }

    fn exchange_mark(&mut self, tile: Tile, held: &mut Option<Box<Mark>>) {
        let old = match held.take() {
            Some(mark) => self.state.marks.insert(tile, *mark),
            None => self.state.marks.remove(&tile),
        };
        *held = old.map(Box::new);
    }

    fn exchange_map(&mut self, map: &mut Arc<Map>) {
        swap(&mut self.state.map, map);
        self.clear_map_caches();
        if map.width != self.state.map.width || map.height != self.state.map.height {
            self.occupancy = Occupancy::new(&self.state);
        }
    }

    fn exchange_tile(&mut self, tile: Tile, legend_position: &mut u8) {
        let index = self.state.map.bounds().position_of(tile);
        swap(&mut Arc::make_mut(&mut self.state.map).tiles[index], legend_position);
        self.clear_map_caches();
    }

    fn clear_map_caches(&mut self) {
        self.landscape = Rc::default();
        self.hidden = RefCell::default();
    }

    /// Swaps the value in `change` with the one in the state, and keeps the caches true.
    #[inline(always)]
    #[expect(clippy::too_many_lines, reason = "one exhaustive match, with a short arm for each change")]
    fn exchange(&mut self, change: &mut Change) {
        let state = &mut self.state;
        let stat_cache = &mut self.stat_cache;
        stat_cache.forget_latest();

        match change {
            Change::Unit(id, other) => {
                stat_cache.forget_unit(*id);
                self.edit_unit(*id, |unit| swap(unit, other));
            }
            Change::Pose(id, at, facing) => self.exchange_pose(*id, at, facing),
            Change::Health(id, health) => swap(&mut state.units[id.index()].health, health),
            Change::UnitTurn(id, turn) => swap(&mut state.units[id.index()].turn, turn),
            Change::Meter { unit, meter, value, alters_stats } => {
                if *alters_stats {
                    stat_cache.forget_unit(*unit);
                }
                *value = state.units[unit.index()].replace_meter(*meter, *value);
            }
            Change::Statuses(id, statuses) => {
                stat_cache.forget_unit(*id);
                self.hidden.get_mut().note_change(*id);
                swap(&mut state.units[id.index()].statuses, statuses);
            }
            Change::UnitOrder(id, order) => swap(&mut state.units[id.index()].order, order),
            Change::Seat(id, seat) => {
                stat_cache.forget_unit(*id);
                swap(&mut state.units[id.index()].seat, seat);
            }
            Change::LastUnit(held) => self.exchange_last_unit(held),
            Change::Formation(id, other) => self.exchange_formation(*id, other),
            Change::Anchor(id, anchor, facing) => self.exchange_anchor(*id, anchor, facing),
            Change::ShiftedSlots(id, slots) => {
                swap(&mut state.formations[id.index()].slots, slots);
                stat_cache.note_slots_moved(state, *id);
            }
            Change::FormationMoved(id, moved) => swap(&mut state.formations[id.index()].moved, moved),
            Change::FormationAttack(id, area, advancing) => {
                swap(&mut state.formations[id.index()].area, area);
                swap(&mut state.formations[id.index()].advancing, advancing);
            }
            Change::LastFormation(held) => self.exchange_last_formation(held),
            Change::Progress(progress) => swap(&mut state.progress, progress),
            Change::Queue(queue) => swap(&mut state.queue, queue),
            Change::QueueEntry(position, held) => match held.take() {
                Some(entry) => state.queue.insert(*position, entry),
                None => *held = Some(state.queue.remove(*position)),
            },
            Change::Dice(stream, dice) => swap(&mut state.dice[*stream as usize], dice),
            Change::Stored(table, entry) => entry.value = state.storage.replace(*table, &entry.key, entry.value.take()),
            Change::LastTable(table) => swap(&mut state.storage.last_table, table),
            Change::Mark(tile, held) => self.exchange_mark(*tile, held),
            Change::Map(map) => self.exchange_map(map),
            Change::Tile(tile, position) => self.exchange_tile(*tile, position),
            Change::Legend(legend) => swap(&mut Arc::make_mut(&mut state.map).legend, legend),
            Change::Sides(sides) => {
                swap(&mut state.sides, sides);
                self.hidden.take();
                self.occupancy = Occupancy::new(state);
            }
            Change::Chosen(chosen) => swap(&mut state.chosen, chosen),
            Change::PlansDue(due) => swap(&mut state.plans_due, due),
            Change::Reserved(user, skill, is_reserved) => {
                let key = (*user, *skill);
                let reserved = &mut state.reserved_skills;
                *is_reserved = if *is_reserved { !reserved.insert(key) } else { reserved.remove(&key) };
            }
            Change::Reason(topic, held) => {
                *held = match held.take() {
                    Some(reason) => state.reasons.insert(*topic, reason),
                    None => state.reasons.remove(topic),
                };
            }
            Change::Messages(messages) => swap(&mut state.messages, messages),
            Change::Script(script) => {
                swap(&mut state.script, script);
                *stat_cache = StatCache::new(state);
                self.hidden.take();
            }
            Change::Settings(settings) => swap(&mut state.settings, settings),
        }
    }
}
