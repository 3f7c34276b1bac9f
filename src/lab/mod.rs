//! Many battles, and what they say.

mod armies;
pub mod challenge;
pub mod custom_battle;
pub mod evolve;
mod formation_preview;
mod genome;
pub mod judging;
mod matrix;
pub mod price;
mod recruiting;
mod report;
mod runner;
pub mod solve;
pub mod standings;
mod statistics;
mod table;
mod trial;

pub use formation_preview::{FormationPreview, describe_modifiers};
pub use matrix::Matrix;
pub use report::Report;
pub use runner::{Played, Progress, play_all};
pub use statistics::interval;
pub use table::{read_csv, write_csv};
pub use trial::{Row, Stopping, Variant};
