//! How the state refers to its units, formations and sides.

use serde::{Deserialize, Serialize};

macro_rules! define_ids {
    ($($name:ident),+) => {$(
        /// A position in the state's list. Never reused.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )+};
}

define_ids!(UnitId, FormationId, SideId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Actor {
    Unit(UnitId),
    Formation(FormationId),
}

impl From<UnitId> for Actor {
    fn from(unit: UnitId) -> Self {
        Self::Unit(unit)
    }
}

impl From<FormationId> for Actor {
    fn from(formation: FormationId) -> Self {
        Self::Formation(formation)
    }
}
