//! Events in, actions out. Nothing here draws or changes a battle.

pub mod actors;
pub mod brush;
pub mod controls;
pub mod copying;
mod edit_preview;
mod forecast;
mod frontage;
pub mod gesture;
pub mod guides;
pub mod hints;
mod hit_text;
pub mod keys;
mod move_preview;
mod order_preview;
mod orders;
pub mod pointer;
pub mod previews;
pub mod shape_draft;
pub mod skills;
