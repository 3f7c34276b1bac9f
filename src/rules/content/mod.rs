//! What mods register: ids, definitions, stats and slots, gathered in a `Ruleset`. Nothing here changes in a battle.

mod catalog;
mod definitions;
mod drawing;
mod id;
mod names;
mod ruleset;
mod shape;
mod slots;
mod sounds;
mod stat;
mod terrain;
mod tunable;
mod tweak_path;
mod weapon;

pub use catalog::{About, Catalog, Defined, Source};
pub use definitions::{
    ATTACKS_ON_THE_MOVE, Arrangement, Category, Colour, Commander, CustomStat, FLIES, FormationType, Looks, Meter,
    RecordedResult, Rule, STOCK_FIGURES, STOCK_GROUND, ScenarioScript, Skill, SlotRule, Sprite, Stance, StatusType,
    TargetKind, UnitType,
};
pub use drawing::{Drawn, Figure, Gauge, Overlay, Reading};
pub use id::{BASE_MOD, Id, bare_name, is_usable_name, mod_of, split_id};
pub use names::{Kind, Names};
pub use ruleset::Ruleset;
pub use shape::parse_shape;
pub use slots::{Accepts, LayoutInput, PlacedSlot, Roster, Slot, check_slot_count, check_slots, rows};
pub use sounds::{StockSound, find_sound};
pub use stat::{Modifier, ModifierKind, Stat};
pub use terrain::{Gaits, Slope, Terrain};
pub use tunable::{Param, Setting, Tunable, TunableValue, TunableValues};
pub use tweak_path::{SideField, SidePath, TweakPath};
pub use weapon::{DamageType, Weapon, WeaponType};
