//! Changing one thing in a scenario by its path, as `--set` and `--vary` do.

use super::{FormationEntry, Scenario, SideEntry};
use crate::grid::Facing;
use crate::rules::content::{Kind, Names, TunableValue};
use crate::rules::{Fault, StringEnum};

/// How every such path begins.
pub const SIDE_PATH: &str = "side.";

const SIDE_FIELDS: [&str; 4] = ["commander", "faction", "team", "stance"];

impl Scenario {
    /// As in `side.Rome.commander` and `side.Rome.Hastati.units.swordsman`.
    pub fn set(&mut self, names: &Names, path: &str, value: &TunableValue) -> Result<(), Fault> {
        let rest = path.strip_prefix(SIDE_PATH).unwrap_or(path);
        let known: Vec<String> = self.sides.iter().enumerate().map(|(index, side)| side.name_at(index)).collect();
        let result = match strip_name(rest, &known) {
            Some((index, rest)) => self.sides[index].set(names, self.owner.as_deref(), rest, value),
            None => Err(Fault::unknown("side", first_part(rest), known.iter().map(String::as_str))),
        };
        result.map_err(|fault| fault.within(format!("cannot vary `{path}`")))
    }
}

fn first_part(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

/// Which name a path begins with, and what follows it. A name may hold dots, so the longest counts.
fn strip_name<'a>(path: &'a str, names: &[String]) -> Option<(usize, &'a str)> {
    let after = |(index, name): (usize, &String)| Some((index, path.strip_prefix(name.as_str())?.strip_prefix('.')?));
    names.iter().enumerate().filter_map(after).min_by_key(|(_, rest)| rest.len())
}

/// `none` takes a word away.
fn word(value: &TunableValue) -> Option<String> {
    Some(value.to_string()).filter(|word| word != "none")
}

impl SideEntry {
    pub fn name_at(&self, index: usize) -> String {
        if self.name.is_empty() { format!("Side {}", index + 1) } else { self.name.clone() }
    }

    fn set(&mut self, names: &Names, owner: Option<&str>, path: &str, value: &TunableValue) -> Result<(), Fault> {
        match path {
            "commander" => {
                // Checked here, or the fault would be laid on the scenario's file.
                word(value).map(|name| names.resolve_in_scenario(Kind::Commander, &name, owner)).transpose()?;
                self.commander = word(value);
            }
            "faction" => self.faction = word(value),
            "team" => self.team = word(value),
            "stance" => {
                self.units.iter_mut().for_each(|unit| unit.stance = word(value));
                self.formations.iter_mut().for_each(|formation| formation.stance = word(value));
            }
            _ => {
                let known: Vec<String> =
                    self.formations.iter().map(|body| body.name.clone().unwrap_or_default()).collect();
                let numbers: Vec<String> = (1..=known.len()).map(|number| number.to_string()).collect();
                let first = ["first".to_owned()];
                let found = [&known[..], &numbers, &first[..known.len().min(1)]]
                    .into_iter()
                    .find_map(|list| strip_name(path, list));
                let words = known.iter().chain(&numbers).map(String::as_str).filter(|word| !word.is_empty());
                let unknown = || Fault::unknown("formation or field", first_part(path), words.chain(SIDE_FIELDS));
                let (index, rest) = found.ok_or_else(unknown)?;
                return self.formations[index].set(names, owner, rest, value);
            }
        }
        Ok(())
    }
}

impl FormationEntry {
    /// `loose` leaves its units standing in its slots.
    pub fn set_type(&mut self, kind: &str) {
        self.loose = kind == "loose";
        if !self.loose && self.kind.as_deref() != Some(kind) {
            (self.kind, self.params) = (Some(kind.to_owned()), Default::default());
        }
    }

    fn set(&mut self, names: &Names, owner: Option<&str>, path: &str, value: &TunableValue) -> Result<(), Fault> {
        let text = value.to_string();
        match path.split_once('.').unwrap_or((path, "")) {
            ("type", "") => self.set_type(&text),
            ("stance", "") => self.stance = word(value),
            ("facing", "") => {
                self.facing = Facing::from_name(&text.to_uppercase())
                    .ok_or_else(|| Fault::unknown("facing", &text, Facing::names()))?;
            }
            ("params", name) if !name.is_empty() => drop(self.params.insert(name.into(), value.clone())),
            ("units", name) if !name.is_empty() => {
                let kind = names.resolve_in_scenario(Kind::Unit, name, owner)?;
                let count = text.parse().map_err(|_| Fault::new(format!("`{text}` is not a count of units")))?;
                self.units.0.retain(|(other, _)| names.resolve_in_scenario(Kind::Unit, other, owner) != Ok(kind));
                self.units.0.extend((count > 0).then(|| (name.to_owned(), count)));
            }
            _ => return Err(Fault::unknown("field", path, ["type", "stance", "facing", "units.TYPE", "params.NAME"])),
        }
        Ok(())
    }
}
