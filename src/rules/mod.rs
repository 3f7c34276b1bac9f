//! The game itself: ruleset, battle state, commands and events. Knows no Lua, and no content by name.
//!
//! There is one road for change. A command is checked (`check`), carried out as events (`execute`), and only
//! applying an event alters the state (`apply`). What each event overwrites is logged, for rollback and undo.

mod apply;
mod autoplay;
mod battle;
mod callbacks;
mod catalog;
mod check;
mod combat;
mod command;
mod conform;
mod content;
mod dice;
mod edit;
mod effects;
mod engagement;
mod event;
mod execute;
mod fault;
pub mod formation;
mod hooks;
mod id;
mod journal;
pub mod limits;
mod memo;
mod movement;
mod occupancy;
mod orders;
mod presence;
mod refusal;
mod setup;
mod sight;
mod skills;
mod state;
mod stats;
mod storage;
mod targeting;
mod transaction;
mod turn;
mod words;

pub use battle::Battle;
pub use callbacks::{Callback, Scripts};
pub use catalog::{About, BASE_MOD, Defined, Kind, Names, Ruleset, nearest_word, split};
pub use combat::{Arc, Preview};
pub use command::{Area, Assault, Command, Journey, Move, Order, Target};
pub use conform::Loss;
pub use content::*;
pub use dice::{Dice, Stream};
pub use engagement::Engagement;
pub use event::{Event, EventKind};
pub use fault::{Fault, Origin};
pub use hooks::{Hook, HookContext, HookKind, HookValue, Hooks};
pub use id::Id;
pub use journal::{Checkpoint, Undone};
pub use movement::Reach;
pub use presence::Sides;
pub use refusal::{Failure, Refusal};
pub use setup::{FormationSetup, Setup, SetupError, SideSetup, UnitSetup};
pub use state::*;
pub use stats::{Modifier, ModifierKind, Stat, StatSource};
pub use storage::{Key, Storage, Stored, TableId};
pub(crate) use words::words;
pub use words::{Word, capitalised, figure, is_usable_name};

#[cfg(test)]
mod tests;
