//! Changes from outside the order of the turn: setting up, mods' effects and storage, the editor, and a reload.

pub mod editor;
pub mod effects;
mod loss;
pub mod reload;
pub mod setup;
pub mod store;

pub use loss::Loss;
pub(super) use loss::{Cause, Losses};
pub use setup::{FormationSetup, Setup, SetupError, SideSetup, UnitSetup};
