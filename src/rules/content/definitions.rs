//! The definitions that mods register.

use crate::rules::content::{About, Defined, Id, Modifier, Slot, Stat};
use crate::rules::hooks::{Callback, Hooks};
use crate::rules::state::Phase;
use crate::rules::{StringEnum, string_enum};
use std::rc::Rc;

string_enum! {
    /// In the order in which they choose slots.
    Category {
        Lead = "lead" saved "Lead", Melee = "melee" saved "Melee",
        Ranged = "ranged" saved "Ranged", Protected = "protected" saved "Protected",
    }
}

string_enum! { Weapon { Melee = "melee", Missile = "missile" } }

string_enum! { TargetKind { Enemy = "enemy", Ally = "ally", Tile = "tile", None = "none" } }

/// The one trait that the rules know: its bearers may attack after a march.
pub const ATTACKS_ON_THE_MOVE: &str = "attacks_on_the_move";

pub type Colour = [u8; 3];

/// A PNG file of a mod.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sprite {
    pub mod_id: String,
    pub file: String,
}

#[derive(Clone, Debug)]
pub struct UnitType {
    pub about: About,
    pub category: Category,
    pub classes: Vec<Id>,
    pub traits: Vec<Id>,
    /// Those it may enter, with all that `next` and `prior` reach from them. None means any.
    pub formations: Option<Vec<Id>>,
    pub default_formation: Option<Id>,
    pub weapon: Option<Weapon>,
    pub attacks_on_the_move: bool,
    pub cost: f64,
    pub stats: [f64; Stat::BUILT_IN.len()],
    pub custom_stats: Vec<(Id, f64)>,
    pub counters: Vec<(Id, f64)>,
    pub skills: Vec<Id>,
    pub stance: Option<Id>,
    pub sprite: Option<Sprite>,
    pub hooks: Hooks,
}

impl Default for UnitType {
    fn default() -> Self {
        Self {
            about: About::default(),
            category: Category::Protected,
            classes: Vec::new(),
            traits: Vec::new(),
            formations: Some(Vec::new()),
            default_formation: None,
            weapon: None,
            attacks_on_the_move: false,
            cost: 0.0,
            stats: Stat::BUILT_IN.map(|(_, _, default)| default),
            custom_stats: Vec::new(),
            counters: Vec::new(),
            skills: Vec::new(),
            stance: None,
            sprite: None,
            hooks: Hooks::default(),
        }
    }
}

impl UnitType {
    /// Whether a word names its category or one of its classes.
    pub fn is(&self, word: Id) -> bool {
        self.classes.contains(&word) || self.category.as_str() == word.as_str()
    }
}

/// Where a formation's slots come from.
#[derive(Clone, Debug)]
pub enum Arrangement {
    Drawn(Rc<[Slot]>),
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
    pub slot_rules: Vec<Id>,
    /// With the amounts of `add`.
    pub bonus: Vec<Modifier>,
    pub penalty: Vec<Modifier>,
    pub bonus_for: Vec<Id>,
    pub penalty_for: Vec<Id>,
    /// Against a blow on the front, the flank and the rear.
    pub support: [f64; 3],
    pub arcs_from_slots: bool,
    pub traits: Vec<Id>,
    pub can_attack: bool,
    pub next: Option<Id>,
    pub prior: Option<Id>,
    pub marches_as: Option<Id>,
    pub cannot_become: Vec<Id>,
    pub stance: Option<Id>,
    pub hooks: Hooks,
}

impl FormationType {
    /// Whether it names no classes, or one of a unit's.
    pub fn takes_class_of(&self, unit: &UnitType) -> bool {
        self.classes.is_empty() || self.classes.iter().any(|class| unit.classes.contains(class))
    }
}

#[derive(Clone, Debug)]
pub struct Terrain {
    pub about: About,
    pub symbol: char,
    /// None where impassable.
    pub cost: Option<u8>,
    pub hides: bool,
    pub cover: f64,
    pub colour: Colour,
    pub sprite: Option<Sprite>,
}

impl Terrain {
    /// The symbol of what fills a map that is given by size alone.
    pub const OPEN: char = '.';
}

impl Default for Terrain {
    fn default() -> Self {
        let (about, colour) = (About::default(), [128; 3]);
        Self { about, symbol: '?', cost: Some(1), hides: false, cover: 0.0, colour, sprite: None }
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
}

#[derive(Clone, Debug)]
pub struct Skill {
    pub about: About,
    pub phase: Phase,
    pub target: TargetKind,
    pub range: u32,
    pub cooldown: u32,
    pub effect: Option<Callback>,
    pub can_use: Option<Callback>,
    pub score: Option<Callback>,
    /// Whether `score` is asked for a formation's members too.
    pub score_members: bool,
}

impl Default for Skill {
    fn default() -> Self {
        let (about, phase, target) = (About::default(), Phase::Attack, TargetKind::None);
        Self {
            about,
            phase,
            target,
            range: 1,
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

#[derive(Clone, Debug, Default)]
pub struct SlotRule {
    pub about: About,
    pub accepts: Option<Callback>,
    pub prefers: Option<Callback>,
}

#[derive(Clone, Debug, Default)]
pub struct Gauge {
    pub about: About,
    pub colour: Colour,
    pub value: Option<Callback>,
}

/// What a gauge shows for one unit or formation.
pub struct Reading {
    /// From 0 to 1.
    pub share: f64,
    pub label: Option<String>,
    pub colour: Option<Colour>,
}

macro_rules! defined {
    ($($definition:ty),+) => {$(
        impl Defined for $definition {
            fn about(&self) -> &About {
                &self.about
            }
        }
    )+};
}

defined!(UnitType, FormationType, Terrain, CustomStat, StatusType, Skill, Stance, SlotRule, Gauge);
