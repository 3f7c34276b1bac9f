//! Scenarios. Files and Lua tables are both read into these types, by serde.

use super::{Challenge, Document};
use crate::grid::{Facing, Tile};
use crate::rules::content::{Id, Kind, Names, TunableValues};
use crate::rules::state::Settings;
use crate::rules::{Battle, Fault};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub version: u32,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub objective: String,
    /// Where the start screen lists it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub group: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<u32>,
    /// The scenario that the window offers once this one is won.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub challenge: Option<Challenge>,
    /// A registered scenario, whose rules apply. With no `sides` here, it builds the battle too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    pub seed: Option<u64>,
    pub dice: Option<bool>,
    pub turn_limit: Option<u32>,
    #[serde(default)]
    pub mods: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disable: Vec<String>,
    /// Values for the settings that mods register.
    #[serde(default, skip_serializing_if = "TunableValues::is_empty")]
    pub settings: TunableValues,
    pub size: Option<(u64, u64)>,
    pub terrain: Option<Vec<String>>,
    /// Terrains by symbol, in place of what the symbols would otherwise mean.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub legend: BTreeMap<String, String>,
    /// A digit for each tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elevation: Option<Vec<String>>,
    pub sides: Vec<SideEntry>,
    /// The mod in whose `scenarios` folder it is, which decides what its bare names mean.
    #[serde(skip)]
    pub owner: Option<String>,
}

/// For `#[serde(with = …)]`, where a copy of a scenario must keep its owner.
pub mod with_owner {
    use super::Scenario;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(scenario: &Scenario, serializer: S) -> Result<S::Ok, S::Error> {
        (scenario, &scenario.owner).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Scenario, D::Error> {
        let (scenario, owner) = Deserialize::deserialize(deserializer)?;
        Ok(Scenario { owner, ..scenario })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Player {
    Human,
    #[default]
    Ai,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SideEntry {
    pub name: String,
    pub faction: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commander: Option<String>,
    pub player: Player,
    pub units: Vec<UnitEntry>,
    pub formations: Vec<FormationEntry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnitEntry {
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    pub at: Tile,
    #[serde(default)]
    pub facing: Facing,
    pub stance: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FormationEntry {
    pub name: Option<String>,
    /// If it is left out, the units' `default_formation` is used.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub at: Tile,
    #[serde(default)]
    pub facing: Facing,
    pub stance: Option<String>,
    pub units: Troops,
    /// Stands the units in the slots, but leaves them loose.
    #[serde(default)]
    pub loose: bool,
    #[serde(default, skip_serializing_if = "TunableValues::is_empty")]
    pub params: TunableValues,
}

/// How many of each unit type. The file has a map, but a list does not lose a repeated type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Troops(pub Vec<(String, u32)>);

impl Serialize for Troops {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(kind, count)| (kind, count)))
    }
}

impl<'de> Deserialize<'de> for Troops {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Troops {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("counts of units, as in {\"swordsman\": 9}")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

impl std::str::FromStr for Troops {
    type Err = String;

    /// Reads a roster as it is typed on the command line: `swordsman=12,archer=4`.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut counts = Vec::new();
        for part in text.split(',') {
            let (kind, count) = part.split_once('=').unwrap_or((part, "1"));
            let kind = kind.trim();
            match count.trim().parse() {
                Ok(count) if !kind.is_empty() => counts.push((kind.to_owned(), count)),
                _ => return Err(format!("`{part}` should be a type and a count, as in swordsman=12")),
            }
        }
        Ok(Self(counts))
    }
}

impl Troops {
    pub fn count(&self) -> u64 {
        self.0.iter().map(|&(_, count)| u64::from(count)).sum()
    }

    pub fn names(&self) -> impl Iterator<Item = (Kind, String)> {
        self.0.iter().map(|(kind, _)| (Kind::Unit, kind.clone()))
    }

    pub fn resolve(&self, names: &Names, owner: Option<&str>) -> Result<Vec<(Id, u32)>, Fault> {
        self.0.iter().map(|(kind, count)| Ok((names.resolve_in_scenario(Kind::Unit, kind, owner)?, *count))).collect()
    }
}

impl Scenario {
    /// No larger scenario is opened.
    pub const MEGABYTES: u64 = 32;

    pub fn empty() -> Self {
        Self { version: VERSION, ..Self::default() }
    }

    pub fn parse(document: &Document) -> Result<Self, Fault> {
        document.check_version("version", VERSION)?;
        let owner = Some(document.origin.mod_id.clone()).filter(|id| !id.is_empty());
        Ok(Self { owner, ..document.parse()? })
    }

    /// The scenario's own objective, or that of its script if it has none.
    pub fn objective<'a>(&'a self, battle: &'a Battle) -> &'a str {
        match battle.state().script {
            Some(script) if self.objective.is_empty() => &battle.rules().scenarios[script].objective,
            _ => &self.objective,
        }
    }

    pub fn settings(&self) -> Settings {
        let default = Settings::default();
        Settings {
            seed: self.seed.unwrap_or(default.seed),
            dice: self.dice.unwrap_or(default.dice),
            turn_limit: self.turn_limit.unwrap_or(default.turn_limit),
        }
    }

    /// A copy that has the battle's present settings in place of its own.
    pub fn with_settings(&self, battle: &Battle) -> Self {
        let mut settings = battle.state().chosen.clone();
        settings.retain(|&id, value| {
            battle.rules().settings.find(id).is_some_and(|setting| setting.tunable.check(value).is_ok())
        });
        Self { settings, ..self.clone() }
    }

    /// A copy in which the first side's first formation has another type, or is `loose`.
    pub fn with_first_formation(&self, kind: &str) -> Result<Self, Fault> {
        let mut scenario = self.clone();
        let first = scenario.sides.first_mut().and_then(|side| side.formations.first_mut());
        let first = first.ok_or_else(|| Fault::new("the scenario's first side has no formation to vary"))?;
        first.set_type(kind);
        Ok(scenario)
    }
}
