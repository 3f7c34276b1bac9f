//! Stats, commanders and the latest reach. Each is worked out when first asked for, and the journal drops it
//! when anything that it depends on changes.

use crate::rules::content::{Id, Stat, Weapon};
use crate::rules::movement::Reach;
use crate::rules::state::{FormationId, State, UnitId};
use crate::rules::stats::Arm;
use smallvec::SmallVec;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A unit's stats, with its type, seat and statuses all applied.
#[derive(Debug, PartialEq)]
pub(in crate::rules) struct UnitStats {
    /// As in `Stat::BUILT_IN`, with its main weapon in hand.
    pub values: [f64; Stat::BUILT_IN.len()],
    pub arms: SmallVec<[Arm; 1]>,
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
    pub flees: bool,
}

impl UnitStats {
    /// 0 for a mod's own stat.
    #[inline]
    pub fn stat(&self, stat: Stat) -> f64 {
        stat.position().map_or(0.0, |position| self.values[position])
    }
}

#[derive(Default)]
pub(in crate::rules) struct StatCache {
    pub stats: Vec<OnceCell<UnitStats>>,
    pub commanders: Vec<OnceCell<Option<UnitId>>>,
    /// A stance surveys a unit's reach, and its command is then checked against the same.
    pub reach: RefCell<Option<(UnitId, Rc<Reach>)>>,
}

impl StatCache {
    pub fn new(state: &State) -> Self {
        let mut stat_cache = Self::default();
        stat_cache.fit(state);
        stat_cache
    }

    /// Follows the state's lists as they grow and shrink.
    pub fn fit(&mut self, state: &State) {
        self.stats.resize_with(state.units.len(), OnceCell::new);
        self.commanders.resize_with(state.formations.len(), OnceCell::new);
    }

    pub fn forget_unit(&mut self, unit: UnitId) {
        self.stats[unit.index()] = OnceCell::new();
    }

    pub fn forget_commander(&mut self, formation: FormationId) {
        self.commanders[formation.index()] = OnceCell::new();
    }

    pub fn forget_formation(&mut self, state: &State, formation: FormationId) {
        self.forget_commander(formation);
        state.formations[formation.index()].members().for_each(|unit| self.forget_unit(unit));
    }

    /// After a unit or its slot has moved, which matters only if that takes it into or out of place.
    pub fn note_move(&mut self, state: &State, unit: UnitId) {
        if self.stats[unit.index()].get().is_some_and(|stats| stats.in_place != state.in_place(unit)) {
            self.forget_unit(unit);
        }
    }
}
