//! Which enemies each side is known not to see, so that hidden armies do not search each other at every move.
//!
//! The journal says who has moved, and `combat::sight` takes the marks off whom those might now see.

use crate::rules::cache::SideSet;
use crate::rules::state::{SideId, UnitId};

#[derive(Clone, Copy, Default)]
struct Entry {
    hidden_from: SideSet,
    /// The sides whose `doubtful` list holds the unit.
    listed_by: SideSet,
    is_stirred: bool,
}

/// Empty until a first mark is made, so that a battle in which all is seen pays nothing.
#[derive(Default)]
pub(in crate::rules) struct Hidden {
    units: Vec<Entry>,
    /// How many are hidden from some side.
    marked: usize,
    stirred: Vec<UnitId>,
    /// For each side that has asked, a list that holds every living enemy who is not marked, and perhaps others.
    doubtful: Vec<(SideId, Vec<UnitId>)>,
}

impl Hidden {
    #[inline]
    pub fn is_marked(&self, side: SideId, unit: UnitId) -> bool {
        self.units.get(unit.index()).is_some_and(|entry| entry.hidden_from.meets(SideSet::only(side)))
    }

    fn entry(&mut self, unit: UnitId) -> &mut Entry {
        if self.units.len() <= unit.index() {
            self.units.resize(unit.index() + 1, Entry::default());
        }
        &mut self.units[unit.index()]
    }

    pub fn mark(&mut self, side: SideId, unit: UnitId) {
        self.marked += usize::from(!self.is_marked_for_any(SideSet::ALL, unit));
        let entry = self.entry(unit);
        entry.hidden_from = entry.hidden_from.with(SideSet::only(side));
    }

    pub fn has_marks(&self) -> bool {
        self.marked > 0
    }

    pub fn unmark(&mut self, sides: SideSet, unit: UnitId) {
        let mut entry = *self.entry(unit);
        let still_hidden_from = entry.hidden_from.others().with(sides).others();
        self.marked -= usize::from(entry.hidden_from.meets(sides) && !still_hidden_from.meets(SideSet::ALL));
        entry.hidden_from = still_hidden_from;
        for (side, list) in &mut self.doubtful {
            if sides.meets(SideSet::only(*side)) && !entry.listed_by.meets(SideSet::only(*side)) {
                entry.listed_by = entry.listed_by.with(SideSet::only(*side));
                list.push(unit);
            }
        }
        self.units[unit.index()] = entry;
    }

    pub fn is_marked_for_any(&self, sides: SideSet, unit: UnitId) -> bool {
        self.units.get(unit.index()).is_some_and(|entry| entry.hidden_from.meets(sides))
    }

    /// The unit has moved, come or gone, or may see farther.
    #[inline]
    pub fn stir(&mut self, unit: UnitId) {
        if !self.units.is_empty() && !std::mem::replace(&mut self.entry(unit).is_stirred, true) {
            self.stirred.push(unit);
        }
    }

    #[inline]
    pub fn next_stirred(&mut self) -> Option<UnitId> {
        self.stirred.pop().inspect(|unit| self.units[unit.index()].is_stirred = false)
    }

    /// None until `doubt` has been called for the side.
    pub fn doubtful(&self, side: SideId) -> Option<&[UnitId]> {
        self.doubtful.iter().find(|own| own.0 == side).map(|own| &own.1[..])
    }

    /// Replaces the side's list.
    pub fn doubt(&mut self, side: SideId, units: Vec<UnitId>) {
        let old = self.doubtful.iter().position(|own| own.0 == side).map(|at| self.doubtful.swap_remove(at).1);
        for unit in old.unwrap_or_default() {
            self.units[unit.index()].listed_by = self.units[unit.index()].listed_by.without(side);
        }
        // From now on every move counts, even if nobody is marked.
        self.entry(UnitId(0));
        for &unit in &units {
            let entry = self.entry(unit);
            entry.listed_by = entry.listed_by.with(SideSet::only(side));
        }
        self.doubtful.push((side, units));
    }
}
