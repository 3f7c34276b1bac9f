//! What mods register: ids, definitions, stats and slots, gathered in a `Ruleset`. Nothing here changes in a battle.

mod catalog;
mod definitions;
mod id;
mod names;
mod ruleset;
mod shape;
mod slots;
mod stat;

pub use catalog::{About, Catalog, Defined};
pub use definitions::{
    ATTACKS_ON_THE_MOVE, Arrangement, Category, Colour, CustomStat, FormationType, Gauge, Reading, Skill, SlotRule,
    Sprite, Stance, StatusType, TargetKind, Terrain, UnitType, Weapon,
};
pub use id::{BASE_MOD, Id, is_usable_name, split_id};
pub use names::{Kind, Names};
pub use ruleset::Ruleset;
pub use shape::parse_shape;
pub use slots::{Accepts, PlacedSlot, Roster, Slot, check_slot_count, check_slots, rows};
pub use stat::{Modifier, ModifierKind, Stat};
