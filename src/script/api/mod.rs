//! The battle, its units and its formations as Lua sees them.
//!
//! A new field or method needs an entry in `battle`, `effects`, `planning`, `playing`, `actor`, `unit` or `formation`,
//! and an annotation in `assets/api/acies.lua`.

pub mod actor;
pub mod battle;
pub mod bridge;
pub mod building;
pub mod call;
pub mod callbacks;
pub mod commands;
pub mod dispatch;
pub mod effects;
pub mod filter;
pub mod formation;
pub mod hook_answers;
pub mod incoming;
pub mod member;
pub mod outgoing;
pub mod planning;
pub mod playing;
pub mod profiling;
pub mod shapes;
pub mod storage;
pub mod unit;
