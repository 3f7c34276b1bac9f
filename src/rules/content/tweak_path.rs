//! The paths that `--set`, `--vary` and `--solve` take, and that a save keeps.
//!
//! A path is parsed where it enters the program, and prints as it was typed. The names in it are looked up later, once
//! the mods and the scenario are loaded.

use crate::rules::content::{Id, Kind, Names, split_id};
use crate::rules::{Fault, StringEnum};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum TweakPath {
    /// A field of a definition, as in `formation.box.bonus.melee_armour`. There is at least one key.
    Field { kind: Kind, name: String, keys: Vec<String> },
    /// The value of a setting, as in `setting.fog`.
    Setting(String),
    /// Whether a rule is on, as in `rule.fatigue`.
    Rule(String),
    /// A part of the scenario, as in `side.Rome.commander` or `side.Rome.Hastati.units.swordsman`.
    Side(SidePath),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SidePath {
    /// A side's name, perhaps followed by a dot and a formation's. Names may hold dots, so only the scenario can tell
    /// where one ends.
    pub target: String,
    pub field: SideField,
}

/// A field of a side, or of one of its formations. Both have a `Stance`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SideField {
    Commander,
    Faction,
    Team,
    Stance,
    Type,
    Facing,
    /// How many units of this type the formation has.
    Units(String),
    Param(String),
}

impl TweakPath {
    /// The kind and name of the definition that the path leads into. A side's path leads into none.
    pub fn definition(&self) -> Option<(Kind, &str)> {
        match self {
            Self::Field { kind, name, .. } => Some((*kind, name)),
            Self::Setting(name) => Some((Kind::Setting, name)),
            Self::Rule(name) => Some((Kind::Rule, name)),
            Self::Side(_) => None,
        }
    }

    /// Like `definition`, with the name looked up.
    pub fn find_definition(&self, names: &Names) -> Option<(Kind, Id)> {
        let (kind, name) = self.definition()?;
        Some((kind, names.resolve(kind, name, None).ok()?))
    }

    pub fn is_side(&self) -> bool {
        matches!(self, Self::Side(_))
    }

    /// A battle's state holds its sides and the values of its settings. Any other change is a change to the rules.
    pub fn is_in_battle_state(&self) -> bool {
        matches!(self, Self::Setting(_) | Self::Side(_))
    }

    /// Whether the path holds the full id of something that this mod registers.
    pub fn mentions_mod(&self, mod_id: &str) -> bool {
        let is_of_mod = |name: &String| split_id(name).0 == mod_id;
        match self {
            Self::Field { name, keys, .. } => is_of_mod(name) || keys.iter().any(is_of_mod),
            Self::Setting(name) | Self::Rule(name) => is_of_mod(name),
            Self::Side(path) => matches!(&path.field, SideField::Units(name) if is_of_mod(name)),
        }
    }
}

impl FromStr for TweakPath {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let parts: Vec<&str> = text.split('.').collect();
        match parts[..] {
            ["side", ref rest @ ..] => SidePath::parse(rest).map(Self::Side),
            ["setting", name] => Ok(Self::Setting(name.to_owned())),
            ["rule", name] => Ok(Self::Rule(name.to_owned())),
            [kind, name, ref keys @ ..] if !keys.is_empty() => Ok(Self::Field {
                kind: Kind::from_name(kind)
                    .ok_or_else(|| Fault::unknown("kind", kind, Kind::names().chain(["side"])))?,
                name: name.to_owned(),
                keys: keys.iter().map(ToString::to_string).collect(),
            }),
            _ => {
                let hint = "as in `unit.archer.range`, or `setting.ID` or `rule.ID`";
                Err(Fault::new("expected KIND.ID.FIELD").hint(hint))
            }
        }
    }
}

impl SidePath {
    /// `parts` are those that follow `side`.
    fn parse(parts: &[&str]) -> Result<Self, Fault> {
        if let Some(path) = Self::with_shortest_target(parts, 1) {
            return Ok(path);
        }

        let unknown = match parts {
            [] | [_] => return Err(Fault::new("expected side.NAME.FIELD").hint("as in `side.Rome.commander`")),

            [_, field] => field.to_string(),
            [_, _, field @ ..] => field.join("."),
        };
        Err(Fault::unknown("field", &unknown, SideField::NAMES))
    }

    /// Splits the parts at the first place, from `least_parts` on, where the rest of them spell a field.
    fn with_shortest_target(parts: &[&str], least_parts: usize) -> Option<Self> {
        (least_parts..parts.len()).find_map(|length| {
            let (target, field) = parts.split_at(length);
            Some(Self { field: SideField::from_parts(field)?, target: target.join(".") })
        })
    }

    /// The other way to read the same text, if there is one. In `side.Rome.units.stance`, `units` may be the name of a
    /// formation.
    pub fn with_longer_target(&self) -> Option<Self> {
        let text = format!("{}.{}", self.target, self.field);
        let parts: Vec<&str> = text.split('.').collect();
        Self::with_shortest_target(&parts, self.target.split('.').count() + 1)
    }
}

impl SideField {
    const NAMES: [&str; 8] = ["commander", "faction", "team", "stance", "type", "facing", "units.TYPE", "params.NAME"];

    fn from_parts(parts: &[&str]) -> Option<Self> {
        match parts {
            ["commander"] => Some(Self::Commander),
            ["faction"] => Some(Self::Faction),
            ["team"] => Some(Self::Team),
            ["stance"] => Some(Self::Stance),
            ["type"] => Some(Self::Type),
            ["facing"] => Some(Self::Facing),
            [_] | [_, ""] => None,
            ["units", name @ ..] => Some(Self::Units(name.join("."))),
            ["params", name @ ..] => Some(Self::Param(name.join("."))),
            _ => None,
        }
    }
}

impl fmt::Display for TweakPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Field { kind, name, keys } => write!(f, "{kind}.{name}.{}", keys.join(".")),
            Self::Setting(name) => write!(f, "setting.{name}"),
            Self::Rule(name) => write!(f, "rule.{name}"),
            Self::Side(path) => path.fmt(f),
        }
    }
}

impl fmt::Display for SidePath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "side.{}.{}", self.target, self.field)
    }
}

impl fmt::Display for SideField {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Commander => f.write_str("commander"),
            Self::Faction => f.write_str("faction"),
            Self::Team => f.write_str("team"),
            Self::Stance => f.write_str("stance"),
            Self::Type => f.write_str("type"),
            Self::Facing => f.write_str("facing"),
            Self::Units(name) => write!(f, "units.{name}"),
            Self::Param(name) => write!(f, "params.{name}"),
        }
    }
}

impl TryFrom<String> for TweakPath {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self, Fault> {
        text.parse().map_err(|fault: Fault| fault.within(format!("cannot vary `{text}`")))
    }
}

impl From<TweakPath> for String {
    fn from(path: TweakPath) -> Self {
        path.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::TweakPath;

    #[test]
    fn a_path_prints_as_it_was_typed() {
        let paths = [
            "unit.base:legionary.weapons.2.ammo",
            "setting.fog",
            "setting.fog.default",
            "rule.rout",
            "side.St. Albans.commander",
            "side.Rome.first.units.m:archer",
            "side.Rome.2.params.facing",
        ];
        for text in paths {
            assert_eq!(text.parse::<TweakPath>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_malformed_path_says_what_is_wrong() {
        let cases = [
            ("unit.archer", "expected KIND.ID.FIELD"),
            ("unti.archer.range", "did you mean `unit`"),
            ("side.Rome", "expected side.NAME.FIELD"),
            ("side.Rome.comander", "did you mean `commander`"),
            ("side.Rome.first.unit.archer", "unknown field `unit.archer`"),
        ];
        for (text, words) in cases {
            let said = text.parse::<TweakPath>().unwrap_err().to_string();
            assert!(said.contains(words), "{text}: {said}");
        }
    }
}
