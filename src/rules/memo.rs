//! Answers that are asked for far more often than they change. Each is worked out when first asked, and the
//! journal forgets it when anything that it rests on is written.

use super::sight::whole_tiles;
use super::*;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// What a unit's type, seat and statuses come to.
#[derive(Debug, PartialEq)]
pub(super) struct Figures {
    /// As in `Stat::BUILT_IN`.
    stats: [f64; Stat::BUILT_IN.len()],
    pub range: u32,
    pub sight: u32,
    pub weapon: Option<Weapon>,
    /// The `HookKind::bit` of each hook that applies to it.
    pub hooks: u16,
    pub in_place: bool,
    /// The type of its formation, if that forbids attacks.
    pub forbidden_by: Option<Id>,
}

impl Figures {
    /// 0 for a mod's own stat.
    #[inline]
    pub fn stat(&self, stat: Stat) -> f64 {
        stat.position().map_or(0.0, |position| self.stats[position])
    }
}

#[derive(Default)]
pub(super) struct Memo {
    pub figures: Vec<OnceCell<Figures>>,
    pub commanders: Vec<OnceCell<Option<UnitId>>>,
    /// A stance surveys a unit's reach, and its command is then checked against the same.
    pub reach: RefCell<Option<(UnitId, Rc<Reach>)>>,
}

impl Memo {
    pub fn new(state: &State) -> Self {
        let mut memo = Self::default();
        memo.fit(state);
        memo
    }

    /// Follows the state's lists as they grow and shrink.
    pub fn fit(&mut self, state: &State) {
        self.figures.resize_with(state.units.len(), OnceCell::new);
        self.commanders.resize_with(state.formations.len(), OnceCell::new);
    }

    pub fn forget_unit(&mut self, unit: UnitId) {
        self.figures[unit.index()] = OnceCell::new();
    }

    pub fn forget_formation(&mut self, state: &State, formation: FormationId) {
        self.commanders[formation.index()] = OnceCell::new();
        state.formations[formation.index()].members().for_each(|unit| self.forget_unit(unit));
    }

    /// After a unit or its slot has moved, which matters only if that takes it into or out of place.
    pub fn note_move(&mut self, state: &State, unit: UnitId) {
        if self.figures[unit.index()].get().is_some_and(|figures| figures.in_place != state.in_place(unit)) {
            self.forget_unit(unit);
        }
    }
}

impl Battle {
    #[inline]
    pub(super) fn figures(&self, unit: UnitId) -> &Figures {
        self.memo().figures[unit.index()].get_or_init(|| self.work_out_figures(unit))
    }

    fn work_out_figures(&self, unit: UnitId) -> Figures {
        let standing = self.standing(unit);
        let formation = self[unit].formation().map(|formation| self[formation].kind);
        let stats = self.built_in_stats(unit, standing);
        let tiles = |stat: Stat| stat.position().map_or(0, |position| whole_tiles(stats[position]));
        Figures {
            range: tiles(Stat::Range),
            sight: tiles(Stat::Sight),
            stats,
            weapon: self.kind_of(unit).weapon,
            hooks: self.hook_bits(unit),
            forbidden_by: formation.filter(|&kind| !self.rules().formations[kind].can_attack),
            in_place: standing.is_some_and(|standing| standing.held.is_some()),
        }
    }

    /// Also fills the memo, so that the next check finds whatever is not forgotten in between.
    #[cfg(test)]
    pub fn assert_memo_is_fresh(&self) {
        self.units().for_each(|unit| assert_eq!(*self.figures(unit), self.work_out_figures(unit), "{unit:?}"));
        self.formations().for_each(|formation| assert_eq!(self.commander(formation), self[formation].commander()));
    }

    #[inline]
    pub fn commander(&self, formation: FormationId) -> Option<UnitId> {
        *self.memo().commanders[formation.index()].get_or_init(|| self[formation].commander())
    }
}
