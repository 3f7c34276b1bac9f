//! Events in, actions out. Nothing here draws or changes a battle.

pub mod brush;
pub mod controls;
pub mod copying;
pub mod forecast;
mod frontage;
pub mod guides;
pub mod keys;
pub mod pointer;
pub mod previews;
