//! Hints that shorten the search for someone who sees a tile.

use crate::rules::state::UnitId;
use std::cell::{Cell, RefCell};

/// These shorten searches without ever changing their answers.
#[derive(Default)]
pub(in crate::rules) struct SightHints {
    /// An upper bound on every unit's sight.
    pub farthest: Cell<u32>,
    /// For each unit, an upper bound on its own sight.
    pub ceilings: RefCell<Vec<u32>>,
    /// Who last saw each unit, and so probably still does.
    pub spotters: RefCell<Vec<Option<UnitId>>>,
}
