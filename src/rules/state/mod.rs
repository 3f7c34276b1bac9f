//! The battle as plain data, the events that change it, and the journal that can take a change back.

mod apply;
mod battle_state;
mod dice;
mod event;
mod formation;
mod ids;
mod journal;
mod map;
mod order;
mod queries;
mod storage;
mod unit;

pub use battle_state::{Entry, Message, Outcome, Phase, Progress, Settings, Side, State, Topic, with_reasons};
pub use dice::{Dice, Stream};
pub use event::{Announcement, Event, EventKind};
pub use formation::{Formation, Title};
pub use ids::{Actor, FormationId, SideId, UnitId};
pub(super) use journal::Journal;
pub use journal::{Checkpoint, Undone};
pub use map::{Map, Mark};
pub use order::{Area, Assault, Journey, Order};
pub(super) use storage::ROOT;
pub use storage::{Key, Storage, Stored, TableId};
pub use unit::{Health, Life, Seat, Status, Unit, UnitTurn};
