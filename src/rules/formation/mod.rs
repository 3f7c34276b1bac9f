//! Formations: their slots, who sits where, and how they move and fight as one.

mod assault;
mod march;
mod membership;
mod refit;
mod seating;
mod shape;
mod slots;
mod walks;

pub use membership::FormOptions;
pub use seating::{Seating, by_precedence, least_walk};
pub use shape::parse_shape;
pub use slots::{Accepts, PlacedSlot, Roster, Slot, check_slot_count, check_slots, rows};
