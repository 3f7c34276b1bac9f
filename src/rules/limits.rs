//! Sizes past which input is refused, before memory or time is spent on it.

pub const MAP_SIDE: i32 = 1024;

/// The highest elevation, so that a scenario can give each tile a digit.
pub const LEVEL: u8 = 9;

pub const UNITS: usize = 50_000;

pub const SIDES: usize = 64;

pub const SLOTS: usize = 4096;

pub const TURNS: u32 = 1_000_000;

pub const WAYPOINTS: usize = 1024;

/// How deep a chain of events that cause other events may go.
pub const EVENT_DEPTH: u32 = 64;

/// Handler calls that the handlers of one event may cause, however shallow.
pub const CAUSED_HANDLERS: u32 = 200_000;

/// Attacks by one unit in a turn.
pub const ATTACKS: u32 = 1000;

/// Bytes of all mods' storage together.
pub const STORAGE_BYTES: usize = 64 << 20;

/// No number from a mod is larger, so that no product of a few of them is infinite.
pub const NUMBER: f64 = 1e15;

/// How many messages the state keeps. Older ones are only in the log.
pub const MESSAGES: usize = 100;

/// Shapes in one overlay.
pub const SHAPES: usize = 10_000;
