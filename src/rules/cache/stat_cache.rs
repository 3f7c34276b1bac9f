//! Stats, commanders and the latest reach. Each is worked out when first asked for, and the journal drops it
//! when anything that it depends on changes.

use crate::rules::content::{Id, Stat, Weapon};
use crate::rules::movement::Reach;
use crate::rules::state::{FormationId, State, UnitId};
use crate::rules::stats::WeaponStats;
use smallvec::SmallVec;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

/// A unit's stats, with its type, seat and statuses all applied.
#[derive(Debug, PartialEq)]
pub(in crate::rules) struct UnitStats {
    /// The built-in stats in the order of `Stat::BUILT_IN`, with its main weapon in hand.
    pub values: [f64; Stat::BUILT_IN.len()],
    pub weapons: SmallVec<[WeaponStats; 2]>,
    pub sight: u32,
    pub weapon: Option<Weapon>,
    /// The `HookKind::bit` of each hook that applies to it.
    pub hooks: u16,
    pub in_place: bool,
    /// Its arcs are measured from its slot's facing, and not its own.
    pub arcs_from_slot: bool,
    /// The type of its formation, if that forbids attacks.
    pub forbidden_by: Option<Id>,
    /// A status that forbids attacks.
    pub disarmed_by: Option<Id>,
}

impl UnitStats {
    /// Returns 0 for a mod's own stat.
    #[inline]
    pub fn stat(&self, stat: Stat) -> f64 {
        stat.position().map_or(0.0, |position| self.values[position])
    }
}

#[derive(Default)]
pub(in crate::rules) struct StatCache {
    pub stats: Vec<OnceCell<UnitStats>>,
    pub commanders: Vec<OnceCell<Option<UnitId>>>,
    /// The latest reach is kept because a stance scores it, and the stance's command is then checked against it.
    pub reach: RefCell<Option<(UnitId, Rc<Reach>)>>,
    /// The latest answer of the `overhead` hooks, which choosing, checking and making one shot all need.
    pub overhead: Cell<Option<(UnitId, f64)>>,
}

impl StatCache {
    pub fn new(state: &State) -> Self {
        let mut stat_cache = Self::default();
        stat_cache.fit(state);
        stat_cache
    }

    /// Resizes the cache to match the state's lists of units and formations.
    pub fn fit(&mut self, state: &State) {
        self.stats.resize_with(state.units.len(), OnceCell::new);
        self.commanders.resize_with(state.formations.len(), OnceCell::new);
    }

    /// Drops what holds only until the next change of any kind.
    #[inline]
    pub fn forget_latest(&mut self) {
        *self.reach.get_mut() = None;
        self.overhead.set(None);
    }

    pub fn forget_unit(&mut self, unit: UnitId) {
        self.stats[unit.index()] = OnceCell::new();
    }

    pub fn forget_commander(&mut self, formation: FormationId) {
        self.commanders[formation.index()] = OnceCell::new();
    }

    pub fn forget_formation(&mut self, state: &State, formation: FormationId) {
        self.forget_commander(formation);
        for unit in state.formations[formation.index()].members() {
            self.forget_unit(unit);
        }
    }

    pub fn note_slots_moved(&mut self, state: &State, formation: FormationId) {
        for unit in state[formation].members() {
            self.note_move(state, unit);
        }
    }

    /// This is called after a unit or its slot has moved. That matters only if that takes it into or out of place.
    pub fn note_move(&mut self, state: &State, unit: UnitId) {
        if self.stats[unit.index()].get().is_some_and(|stats| stats.in_place != state.in_place(unit)) {
            self.forget_unit(unit);
        }
    }
}
