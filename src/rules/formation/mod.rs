//! Formations: who sits where, and how they move and fight as one.

pub(super) mod advance;
mod approach;
pub(super) mod assault;
pub mod bending;
mod claims;
pub mod deployment;
mod firing_position;
pub mod march;
pub mod membership;
pub(super) mod ranks;
pub(super) mod refit;
pub mod seating;
mod slot_matching;
mod spacing;
mod step_out;
pub(super) mod titles;
pub(super) mod walks;
mod withdrawal;

use approach::Approach;
use claims::Claims;
use deployment::{Deployment, LOOK_AHEAD};
pub use membership::FormOptions;
pub use seating::{Design, Seating, by_precedence};
use walks::{Detours, Walker};
