//! Which enemies each side is known not to see, so that hidden armies do not search each other at every move.
//!
//! The journal reports who has moved, and `combat::sight` unmarks the enemies that those units might now see.

use crate::rules::cache::SideSet;
use crate::rules::state::{SideId, UnitId};

#[derive(Clone, Copy, Default)]
struct Entry {
    hidden_from: SideSet,
    /// The sides whose list of candidates holds the unit.
    listed_by: SideSet,
    /// Whether it is in `Hidden::dirty`.
    is_dirty: bool,
}

/// The enemies that a side might see: every living enemy who is not marked as hidden, and perhaps other units.
struct Candidates {
    side: SideId,
    units: Vec<UnitId>,
}

/// This stays empty until a first mark is made, so that a battle in which all is seen pays nothing.
#[derive(Default)]
pub(in crate::rules) struct Hidden {
    units: Vec<Entry>,
    /// How many units are hidden from some side.
    marked: usize,
    /// The units that have changed since the marks were last brought up to date.
    dirty: Vec<UnitId>,
    /// There is one list for each side that has asked.
    candidates: Vec<Candidates>,
}

impl Hidden {
    #[inline]
    pub fn is_marked(&self, side: SideId, unit: UnitId) -> bool {
        self.units.get(unit.index()).is_some_and(|entry| entry.hidden_from.contains(side))
    }

    pub fn is_marked_for_any(&self, sides: SideSet, unit: UnitId) -> bool {
        self.units.get(unit.index()).is_some_and(|entry| entry.hidden_from.meets(sides))
    }

    pub fn has_marks(&self) -> bool {
        self.marked > 0
    }

    fn entry(&mut self, unit: UnitId) -> &mut Entry {
        if self.units.len() <= unit.index() {
            self.units.resize(unit.index() + 1, Entry::default());
        }
        &mut self.units[unit.index()]
    }

    pub fn mark(&mut self, side: SideId, unit: UnitId) {
        if !self.is_marked_for_any(SideSet::ALL, unit) {
            self.marked += 1;
        }
        self.entry(unit).hidden_from.insert(side);
    }

    pub fn unmark(&mut self, sides: SideSet, unit: UnitId) {
        let mut entry = *self.entry(unit);
        let was_marked = entry.hidden_from.meets(sides);
        entry.hidden_from = entry.hidden_from.difference(sides);
        if was_marked && entry.hidden_from.is_empty() {
            self.marked -= 1;
        }

        for list in &mut self.candidates {
            if sides.contains(list.side) && !entry.listed_by.contains(list.side) {
                entry.listed_by.insert(list.side);
                list.units.push(unit);
            }
        }
        self.units[unit.index()] = entry;
    }

    /// Notes that the unit has moved, come or gone, or may see farther.
    #[inline]
    pub fn note_change(&mut self, unit: UnitId) {
        if self.units.is_empty() {
            return;
        }
        let entry = self.entry(unit);
        if !entry.is_dirty {
            entry.is_dirty = true;
            self.dirty.push(unit);
        }
    }

    #[inline]
    pub fn next_changed(&mut self) -> Option<UnitId> {
        let unit = self.dirty.pop()?;
        self.units[unit.index()].is_dirty = false;
        Some(unit)
    }

    /// The enemies that a side might see. Returns None until a list has been set for that side.
    pub fn maybe_seen(&self, side: SideId) -> Option<&[UnitId]> {
        let list = self.candidates.iter().find(|list| list.side == side)?;
        Some(&list.units)
    }

    /// Replaces the list of the enemies that a side might see.
    pub fn set_maybe_seen(&mut self, side: SideId, units: Vec<UnitId>) {
        if let Some(position) = self.candidates.iter().position(|list| list.side == side) {
            for unit in self.candidates.swap_remove(position).units {
                self.units[unit.index()].listed_by.remove(side);
            }
        }

        // Changes are noted only while there are entries. From now on they matter even if nobody is marked.
        if self.units.is_empty() {
            self.units.push(Entry::default());
        }
        for &unit in &units {
            self.entry(unit).listed_by.insert(side);
        }
        self.candidates.push(Candidates { side, units });
    }
}
