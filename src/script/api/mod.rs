//! The battle, its units and its formations as Lua sees them.
//!
//! A new field or method is an entry in `battle`, `effects`, `actor`, `unit` or `formation`, and its annotation in
//! `assets/api/acies.lua`.

pub mod actor;
pub mod battle;
pub mod bridge;
pub mod call;
pub mod callbacks;
pub mod commands;
pub mod dispatch;
pub mod effects;
pub mod formation;
pub mod hook_answers;
pub mod incoming;
pub mod member;
pub mod outgoing;
pub mod storage;
pub mod unit;

pub mod building;
pub mod shapes;

pub mod planning;
pub mod profiling;
