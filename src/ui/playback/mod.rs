//! When the battle goes on by itself, and when it waits for the player.
//!
//! An army is given its orders as each turn begins, and the turn then plays out. A few loose men are asked one by one.

pub mod control;
mod decisions;
pub mod news;
mod situation;
pub mod speed;
