//! Changing one thing in a scenario by its path, as `--set` and `--vary` do.

use super::{FormationEntry, Scenario, SideEntry};
use crate::grid::Facing;
use crate::rules::content::{Kind, Names, SideField, SidePath, TunableValue, TunableValues};
use crate::rules::{Fault, StringEnum};

/// The side, or the formation of a side, that a path leads to.
struct Target {
    side: usize,
    formation: Option<usize>,
}

/// A field's new value, and what is needed to look up the names in it.
struct Change<'a> {
    field: &'a SideField,
    value: &'a TunableValue,
    names: &'a Names,
    owner: Option<&'a str>,
}

impl Change<'_> {
    /// The value as a name. The word `none` clears the field.
    fn optional_name(&self) -> Option<String> {
        let name = self.value.to_string();
        if name == "none" { None } else { Some(name) }
    }
}

impl Scenario {
    pub fn set(&mut self, names: &Names, path: &SidePath, value: &TunableValue) -> Result<(), Fault> {
        self.set_field(names, path, value).map_err(|fault| fault.within(format!("cannot vary `{path}`")))
    }

    fn set_field(&mut self, names: &Names, path: &SidePath, value: &TunableValue) -> Result<(), Fault> {
        // Where a path can be read in several ways, the one with the longest names that exist is meant.
        let readings = std::iter::successors(Some(path.clone()), SidePath::with_longer_target);
        let longest = readings.filter(|reading| self.find_target(&reading.target).is_ok()).last();
        let path = longest.as_ref().unwrap_or(path);

        let target = self.find_target(&path.target)?;
        let change = Change { field: &path.field, value, names, owner: self.owner.as_deref() };
        let side = &mut self.sides[target.side];
        match target.formation {
            Some(index) => side.formations[index].apply(&change),
            None => side.apply(&change),
        }
    }

    fn find_target(&self, target: &str) -> Result<Target, Fault> {
        let side_names: Vec<String> = self.sides.iter().enumerate().map(|(index, side)| side.name_at(index)).collect();
        if let Some(side) = side_names.iter().position(|name| name == target) {
            return Ok(Target { side, formation: None });
        }

        // A side's name may hold dots, so the longest one that fits is meant.
        for (dot, _) in target.rmatch_indices('.') {
            if let Some(side) = side_names.iter().position(|name| *name == target[..dot]) {
                let formation = self.sides[side].find_formation(&target[dot + 1..])?;
                return Ok(Target { side, formation: Some(formation) });
            }
        }

        let first_part = target.split('.').next().unwrap_or(target);
        Err(Fault::unknown("side", first_part, side_names.iter().map(String::as_str)))
    }
}

impl SideEntry {
    /// The side's name, or a numbered one if it has none.
    pub fn name_at(&self, index: usize) -> String {
        if self.name.is_empty() { format!("Side {}", index + 1) } else { self.name.clone() }
    }

    /// A formation is known by its name, by its number from 1, or as `first`.
    fn find_formation(&self, wanted: &str) -> Result<usize, Fault> {
        let names: Vec<String> = self.formations.iter().map(|entry| entry.name.clone().unwrap_or_default()).collect();
        let numbers: Vec<String> = (1..=names.len()).map(|number| number.to_string()).collect();
        for labels in [&names, &numbers] {
            if let Some(index) = labels.iter().position(|label| label == wanted) {
                return Ok(index);
            }
        }
        if wanted == "first" && !self.formations.is_empty() {
            return Ok(0);
        }

        let known = names.iter().chain(&numbers).map(String::as_str).filter(|label| !label.is_empty());
        Err(Fault::unknown("formation", wanted, known))
    }

    fn apply(&mut self, change: &Change) -> Result<(), Fault> {
        let name = change.optional_name();
        match change.field {
            SideField::Commander => {
                // The name is checked now, or its fault would later be blamed on the scenario's file.
                if let Some(name) = &name {
                    change.names.resolve_in_scenario(Kind::Commander, name, change.owner)?;
                }
                self.commander = name;
            }
            SideField::Faction => self.faction = name,
            SideField::Team => self.team = name,
            SideField::Stance => {
                for unit in &mut self.units {
                    unit.stance = name.clone();
                }
                for formation in &mut self.formations {
                    formation.stance = name.clone();
                }
            }
            field @ (SideField::Type | SideField::Facing | SideField::Units(_) | SideField::Param(_)) => {
                let hint = format!("put the formation's name or number before it, as in `first.{field}`");
                return Err(Fault::new(format!("`{field}` is a field of a formation, not of a side")).hint(hint));
            }
        }
        Ok(())
    }
}

impl FormationEntry {
    /// The type `loose` keeps the present type's slots, and stands the units in them without forming them.
    pub fn set_type(&mut self, kind: &str) {
        self.loose = kind == "loose";
        if !self.loose && self.kind.as_deref() != Some(kind) {
            self.kind = Some(kind.to_owned());
            self.params = TunableValues::new();
        }
    }

    fn apply(&mut self, change: &Change) -> Result<(), Fault> {
        let text = change.value.to_string();
        match change.field {
            SideField::Type => self.set_type(&text),
            SideField::Stance => self.stance = change.optional_name(),
            SideField::Facing => {
                let facing = Facing::from_name(&text.to_uppercase());
                self.facing = facing.ok_or_else(|| Fault::unknown("facing", &text, Facing::names()))?;
            }
            SideField::Param(name) => {
                self.params.insert(name.as_str().into(), change.value.clone());
            }
            SideField::Units(name) => {
                let resolve = |name: &str| change.names.resolve_in_scenario(Kind::Unit, name, change.owner);
                let kind = resolve(name)?;
                let count = text.parse().map_err(|_| Fault::new(format!("`{text}` is not a count of units")))?;
                self.units.0.retain(|(other, _)| resolve(other) != Ok(kind));
                if count > 0 {
                    self.units.0.push((name.clone(), count));
                }
            }
            field @ (SideField::Commander | SideField::Faction | SideField::Team) => {
                let fault = Fault::new(format!("`{field}` is a field of a side, not of a formation"));
                return Err(fault.hint("leave out the formation"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::files::Scenario;
    use crate::rules::Fault;
    use crate::rules::content::{Names, TweakPath};

    const SCENARIO: &str = r#"(version: 1, sides: [(name: "St. Albans", formations: [
        (name: "No. 1", at: (1, 1), units: {}), (name: "units", at: (5, 1), units: {}),
    ])])"#;

    fn changed(path: &str) -> Result<Scenario, Fault> {
        let Ok(TweakPath::Side(path)) = path.parse() else { panic!("{path} is not a side's path") };
        let mut scenario = crate::testing::scenario(SCENARIO);
        scenario.set(&Names::default(), &path, &"hold".into())?;
        Ok(scenario)
    }

    #[test]
    fn names_may_hold_dots_and_the_words_of_fields() {
        let cases = [
            ("side.St. Albans.stance", [true, true]),
            ("side.St. Albans.No. 1.stance", [true, false]),
            ("side.St. Albans.first.stance", [true, false]),
            ("side.St. Albans.2.stance", [false, true]),
            ("side.St. Albans.units.stance", [false, true]),
            ("side.St. Albans.first.params.stance", [false, false]),
        ];
        for (path, expected) in cases {
            let scenario = changed(path).unwrap();
            let has_stance: Vec<bool> = scenario.sides[0].formations.iter().map(|body| body.stance.is_some()).collect();
            assert_eq!(has_stance, expected, "{path}");
        }
    }

    #[test]
    fn a_field_in_the_wrong_place_is_explained() {
        let message = |path| changed(path).unwrap_err().message.clone();
        assert!(message("side.St. Albans.type").contains("a field of a formation"));
        assert!(message("side.St. Albans.first.team").contains("a field of a side"));
        assert!(message("side.St. Albans.3.type").contains("unknown formation `3`"));
    }
}
