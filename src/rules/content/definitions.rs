//! The definitions that mods register.

use crate::rules::content::{About, Gaits, Id, Modifier, Param, Slot, Stat, TunableValues, Weapon, WeaponType};
use crate::rules::hooks::{Callback, Hooks};
use crate::rules::state::{EventKind, Phase};
use crate::rules::{Fault, StringEnum, string_enum};
use std::sync::Arc;

string_enum! {
    /// The categories of unit, in the order in which they choose slots.
    Category {
        Lead = "lead" saved "Lead",
        Melee = "melee" saved "Melee",
        Ranged = "ranged" saved "Ranged",
        Protected = "protected" saved "Protected",
    }
}

string_enum! { TargetKind { Enemy = "enemy", Ally = "ally", Tile = "tile", None = "none" } }

/// The only trait that the engine knows. A unit that has it may attack after a march.
pub const ATTACKS_ON_THE_MOVE: &str = "attacks_on_the_move";
/// The trait of a unit that crosses any ground, units and engagement.
pub const FLIES: &str = "flies";

pub type Colour = [u8; 3];

/// A PNG file of a mod.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sprite {
    pub mod_id: String,
    pub file: String,
}

/// The sprites of units that need no file. The window draws figures in code, and these names tell it which.
pub const STOCK_FIGURES: [&str; 15] = [
    "sword",
    "shield",
    "helmet",
    "banner",
    "pick",
    "cross",
    "spear",
    "bow",
    "javelin",
    "pilum",
    "horse",
    "horse_bow",
    "wheel",
    "elephant",
    "catapult",
];
/// The same for terrains.
pub const STOCK_GROUND: [&str; 5] = ["grass", "mud", "forest", "water", "rock"];

/// The pictures and the sound of a weapon or a skill in use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Looks {
    /// It flies from the user to the target.
    pub missile: Option<Sprite>,
    /// It bursts on the target.
    pub effect: Option<Sprite>,
    pub sound: Option<Id>,
}

#[derive(Clone, Debug)]
pub struct UnitType {
    pub about: About,
    pub category: Category,
    pub classes: Vec<Id>,
    pub gait: Gaits,
    pub traits: Vec<Id>,
    /// The formations that it may enter, including all that `next` and `prior` lead to from them. None means any.
    pub formations: Option<Vec<Id>>,
    pub default_formation: Option<Id>,
    /// The kind of weapon that it prefers.
    pub weapon: Option<Weapon>,
    pub weapons: Vec<WeaponType>,
    pub attacks_on_the_move: bool,
    pub flies: bool,
    pub cost: f64,
    pub stats: [f64; Stat::BUILT_IN.len()],
    pub custom_stats: Vec<(Id, f64)>,
    pub counters: Vec<(Id, f64)>,
    pub skills: Vec<Id>,
    pub stance: Option<Id>,
    pub sprite: Option<Sprite>,
    /// A picture of the whole unit from above, and its width in tiles.
    pub figure: Option<Sprite>,
    pub figure_size: f64,
    pub hooks: Hooks,
}

impl Default for UnitType {
    fn default() -> Self {
        Self {
            about: About::default(),
            category: Category::Protected,
            classes: Vec::new(),
            gait: Gaits::PLAIN,
            traits: Vec::new(),
            formations: Some(Vec::new()),
            default_formation: None,
            weapon: None,
            weapons: Vec::new(),
            attacks_on_the_move: false,
            flies: false,
            cost: 0.0,
            stats: Stat::BUILT_IN.map(|(_, _, default)| default),
            custom_stats: Vec::new(),
            counters: Vec::new(),
            skills: Vec::new(),
            stance: None,
            sprite: None,
            figure: None,
            figure_size: 1.0,
            hooks: Hooks::default(),
        }
    }
}

impl UnitType {
    /// The first weapon of the kind that it prefers, or else its first.
    pub fn main_weapon(&self) -> Option<&WeaponType> {
        self.weapons.iter().find(|weapon| Some(weapon.kind) == self.weapon).or(self.weapons.first())
    }

    /// Whether a word names its category or one of its classes.
    pub fn is(&self, word: Id) -> bool {
        self.classes.contains(&word) || self.category.as_str() == word.as_str()
    }
}

/// Where a formation's slots come from.
#[derive(Clone, Debug)]
pub enum Arrangement {
    Drawn(Arc<[Slot]>),
    Layout(Callback),
    Width(u32),
}

impl Default for Arrangement {
    fn default() -> Self {
        Self::Width(1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct FormationType {
    pub about: About,
    pub min: usize,
    pub classes: Vec<Id>,
    pub factions: Vec<Id>,
    pub arrangement: Arrangement,
    pub faces_outward: bool,
    /// Whether its slots' own bonuses are left out, as they are in a design challenge.
    pub has_plain_slots: bool,
    pub slot_rules: Vec<Id>,
    /// This also holds the flat amounts from the definition's `add`.
    pub bonus: Vec<Modifier>,
    pub penalty: Vec<Modifier>,
    pub bonus_for: Vec<Id>,
    pub penalty_for: Vec<Id>,
    /// How much each neighbouring member lowers the chance of a melee hit on the front, the flank and the rear.
    pub support: [f64; 3],
    pub arcs_from_slots: bool,
    pub traits: Vec<Id>,
    pub can_attack: bool,
    pub next: Option<Id>,
    pub prior: Option<Id>,
    pub marches_as: Option<Id>,
    pub cannot_become: Vec<Id>,
    pub params: Vec<Param>,
    pub skills: Vec<Id>,
    /// The most eighths of a circle that it turns in one move.
    pub turn_rate: Option<u32>,
    pub stance: Option<Id>,
    pub hooks: Hooks,
}

impl FormationType {
    /// The value of each of its parameters: the chosen one if that is valid, and otherwise the default.
    pub fn params_given(&self, chosen: &TunableValues) -> TunableValues {
        let mut values = TunableValues::new();
        for param in &self.params {
            let value = param.tunable.read(chosen.get(&param.name));
            values.insert(param.name, value.clone());
        }
        values
    }

    pub fn check_params(&self, chosen: &TunableValues) -> Result<(), Fault> {
        for (name, value) in chosen {
            let Some(param) = self.params.iter().find(|param| param.name == *name) else {
                let known = self.params.iter().map(|param| param.name.as_str());
                return Err(Fault::unknown("parameter", name, known).within(self.about.id));
            };
            if let Err(problem) = param.tunable.check(value) {
                return Err(Fault::new(format!("`{name}` {problem}")).about(name));
            }
        }
        Ok(())
    }

    /// Whether the unit has one of the classes that it takes. A formation that names no classes takes any unit.
    pub fn takes_class_of(&self, unit: &UnitType) -> bool {
        self.classes.is_empty() || self.classes.iter().any(|class| unit.classes.contains(class))
    }
}

#[derive(Clone, Debug, Default)]
pub struct CustomStat {
    pub about: About,
    pub default: f64,
}

#[derive(Clone, Debug, Default)]
pub struct StatusType {
    pub about: About,
    pub modifiers: Vec<Modifier>,
    pub hooks: Hooks,
    pub ignores_player: bool,
    pub flees: bool,
    /// Whether the window shows its bearer as charging home.
    pub charges: bool,
    pub forbids_attack: bool,
}

/// A number that every unit keeps. It starts at 0, and stays from 0 to `max`.
#[derive(Clone, Debug, Default)]
pub struct Meter {
    pub about: About,
    pub max: f64,
    /// The modifiers when the meter is at 1. They grow in proportion to its value.
    pub modifiers: Vec<Modifier>,
}

impl Meter {
    pub fn alters(&self, stat: Stat) -> bool {
        self.modifiers.iter().any(|modifier| modifier.stat == stat)
    }
}

/// A named set of handlers and hooks. If the rule is on, the ruleset's own lists include them.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub about: About,
    pub is_on: bool,
}

#[derive(Clone, Debug)]
pub struct Skill {
    pub about: About,
    pub phase: Phase,
    pub target: TargetKind,
    pub range: u32,
    /// The radius around the target that it affects. This is only shown: the skill's `use` does the work.
    pub area: u32,
    pub looks: Looks,
    pub cooldown: u32,
    pub effect: Option<Callback>,
    pub can_use: Option<Callback>,
    pub score: Option<Callback>,
    /// Whether `score` is asked for a formation's members too.
    pub score_members: bool,
}

impl Default for Skill {
    fn default() -> Self {
        Self {
            about: About::default(),
            phase: Phase::Attack,
            target: TargetKind::None,
            range: 1,
            area: 0,
            looks: Looks::default(),
            cooldown: 0,
            effect: None,
            can_use: None,
            score: None,
            score_members: true,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Stance {
    pub about: About,
    pub moves: Option<Callback>,
    pub attacks: Option<Callback>,
}

/// An AI that plans for a whole side.
#[derive(Clone, Debug, Default)]
pub struct Commander {
    pub about: About,
    pub plan: Option<Callback>,
}

#[derive(Clone, Debug, Default)]
pub struct SlotRule {
    pub about: About,
    pub accepts: Option<Callback>,
    pub prefers: Option<Callback>,
}

/// A scenario that a mod registered.
#[derive(Clone, Debug, Default)]
pub struct ScenarioScript {
    pub about: About,
    pub objective: String,
    pub group: String,
    pub order: Option<u32>,
    pub next: Option<String>,
    /// What to try, by the name of each side that the player may take.
    pub advice: Vec<(String, String)>,
    pub recorded: Option<RecordedResult>,
    /// It is None for a script that only adds rules to a scenario file.
    pub build: Option<Callback>,
    pub hooks: Hooks,
    pub handlers: Vec<(EventKind, Callback)>,
}

/// How the real battle that a scenario stands for came out.
#[derive(Clone, Debug)]
pub struct RecordedResult {
    pub winner: String,
    /// The share of its men who died, by the name of each side for which that is known.
    pub dead: Vec<(String, f64)>,
}
