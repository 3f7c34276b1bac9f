//! Changes from outside the order of the turn: setting up, mods' effects and storage, the editor, and a reload.

pub mod editor;
pub mod effects;
pub mod reload;
mod reload_losses;
pub mod settings;
pub mod setup;
pub mod storage;
pub mod terrain;

pub use reload_losses::Loss;
pub(super) use reload_losses::{Cause, Losses};
pub use setup::{FormationSetup, Setup, SetupError, SideSetup, UnitSetup};
