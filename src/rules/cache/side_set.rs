//! A set of sides.

use crate::rules::state::SideId;

/// It has one bit for each side.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SideSet(u64);

impl SideSet {
    pub const ALL: Self = Self(u64::MAX);

    pub fn only(side: SideId) -> Self {
        Self(1 << side.0)
    }

    pub(in crate::rules) fn others(self) -> Self {
        Self(!self.0)
    }

    pub(in crate::rules) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(super) fn difference(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(super) fn insert(&mut self, side: SideId) {
        *self = self.with(Self::only(side));
    }

    pub(super) fn remove(&mut self, side: SideId) {
        *self = self.difference(Self::only(side));
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn contains(self, side: SideId) -> bool {
        self.meets(Self::only(side))
    }

    pub(in crate::rules) fn first(self) -> Option<SideId> {
        if self.is_empty() { None } else { Some(SideId(self.0.trailing_zeros())) }
    }

    /// Whether the two sets have a side in common.
    pub(in crate::rules) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
