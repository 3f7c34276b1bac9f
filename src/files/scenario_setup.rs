//! Setting a battle out from a scenario.

use super::{Document, FormationEntry, Scenario, SideEntry, UnitEntry};
use crate::rules::content::{Id, Kind, Ruleset, TunableValue, TunableValues};
use crate::rules::edit::{FormationSetup, Setup, SetupError, SideSetup, UnitSetup};
use crate::rules::formation::by_precedence;
use crate::rules::state::Side;
use crate::rules::{Battle, Fault, Origin, limits};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

/// A scenario with more faults than this is reported in part.
const MOST_FAULTS: usize = 20;

/// Turns names into ids, and gathers what is wrong.
struct Resolver<'a> {
    rules: &'a Ruleset,
    owner: Option<&'a str>,
    document: &'a Document,
    /// Where to blame a scenario that is in no file.
    builder: Option<Origin>,
    faults: Vec<Fault>,
    names: BTreeSet<(bool, &'a str)>,
    side_names: BTreeSet<&'a str>,
}

impl<'a> Resolver<'a> {
    fn keep<T>(&mut self, path: &[&str], result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.report(path, fault)).ok()
    }

    fn report(&mut self, path: &[&str], fault: Fault) {
        if self.faults.len() < MOST_FAULTS {
            let origin =
                Some(self.document.origin_of(path)).filter(|origin| !origin.file.is_empty()).or(self.builder.clone());
            self.faults.push(origin.into_iter().fold(fault, Fault::at));
        }
    }

    fn id(&self, kind: Kind, name: &Option<String>) -> Result<Option<Id>, Fault> {
        name.as_ref().map(|name| self.rules.names.resolve_in_scenario(kind, name, self.owner)).transpose()
    }

    fn name(&mut self, is_formation: bool, name: &'a Option<String>) -> Result<Option<String>, Fault> {
        match name {
            Some(name) if !self.names.insert((is_formation, name)) => {
                Err(Fault::new(format!("the name `{name}` is used twice")).about(name))
            }
            _ => Ok(name.clone()),
        }
    }

    fn unit(&mut self, entry: &'a UnitEntry) -> Result<UnitSetup, Fault> {
        let kind = self.rules.names.resolve_in_scenario(Kind::Unit, &entry.kind, self.owner)?;
        let name = self.name(false, &entry.name)?;
        let stance = self.id(Kind::Stance, &entry.stance)?;
        Ok(UnitSetup { name, kind, at: entry.at, facing: entry.facing, stance })
    }

    fn formation(&mut self, entry: &'a FormationEntry) -> Result<FormationSetup, Fault> {
        let units = entry.units.resolve(&self.rules.names, self.owner)?;
        let with_default =
            units.iter().map(|&(kind, _)| &self.rules.units[kind]).filter(|kind| kind.default_formation.is_some());
        let default = with_default.min_by(|a, b| by_precedence(a, b)).and_then(|kind| kind.default_formation);
        let kind = self.id(Kind::Formation, &entry.kind)?.or(default);
        let kind =
            kind.ok_or_else(|| Fault::new("this formation has no `type`, and its units have no `default_formation`"))?;
        let name = self.name(true, &entry.name)?;
        let stance = self.id(Kind::Stance, &entry.stance)?;
        Ok(FormationSetup {
            name,
            kind,
            at: entry.at,
            facing: entry.facing,
            stance,
            units,
            loose: entry.loose,
            params: entry.params.clone(),
        })
    }

    fn settings(&mut self, given: &TunableValues) -> TunableValues {
        let rules = self.rules;
        let owner = self.owner;
        let read = |name: &str, value: &TunableValue| {
            let id = rules.names.resolve_in_scenario(Kind::Setting, name, owner)?;
            rules.settings[id]
                .tunable
                .check(value)
                .map_err(|problem| Fault::new(format!("`{name}` {problem}")).about(name))?;
            Ok((id, value.clone()))
        };
        given.iter().filter_map(|(name, value)| self.keep(&["settings", name], read(name, value))).collect()
    }

    fn side(&mut self, index: usize, entry: &'a SideEntry) -> SideSetup {
        let number = index.to_string();
        let name = entry.name_at(index);
        if !entry.name.is_empty() && !self.side_names.insert(&entry.name) {
            self.report(&["sides", &number, "name"], Fault::new(format!("two sides are named `{name}`")).about(&name));
        }
        let commander =
            self.keep(&["sides", &number, "commander"], self.id(Kind::Commander, &entry.commander)).flatten();
        let mut setup = SideSetup {
            side: Side { name, faction: entry.faction.clone(), team: entry.team.clone(), commander },
            units: Vec::new(),
            formations: Vec::new(),
        };
        for (position, unit) in entry.units.iter().enumerate() {
            let unit = self.unit(unit);
            setup.units.extend(self.keep(&["sides", &number, "units", &position.to_string()], unit));
        }
        for (position, formation) in entry.formations.iter().enumerate() {
            let formation = self.formation(formation);
            setup.formations.extend(self.keep(&["sides", &number, "formations", &position.to_string()], formation));
        }
        setup
    }
}

impl Scenario {
    fn check_counts(&self) -> Result<(), (&'static str, Fault)> {
        let of_side = |side: &SideEntry| {
            side.units.len() as u64 + side.formations.iter().map(|body| body.units.count()).sum::<u64>()
        };
        let units: u64 = self.sides.iter().map(of_side).sum();
        let (field, message) = if units > limits::UNITS as u64 {
            ("sides", format!("{units} units are past the limit of 50,000"))
        } else if !(1..=limits::SIDES).contains(&self.sides.len()) {
            ("sides", "a scenario has 1 to 64 sides".to_owned())
        } else if !(1..=limits::TURNS).contains(&self.settings().turn_limit) {
            ("turn_limit", "`turn_limit` is from 1 to 1,000,000".to_owned())
        } else {
            return Ok(());
        };
        Err((field, Fault::new(message)))
    }

    /// Sets the battle out. `document` is where faults are located.
    pub fn battle(&self, rules: &Rc<Ruleset>, document: &Document) -> Result<Battle, Vec<Fault>> {
        let mut resolver = Resolver {
            rules,
            owner: self.owner.as_deref(),
            document,
            builder: None,
            faults: Vec::new(),
            names: BTreeSet::new(),
            side_names: BTreeSet::new(),
        };
        let script = resolver.keep(&["script"], resolver.id(Kind::Scenario, &self.script)).flatten();
        resolver.builder = script.map(|script| rules.scenarios[script].about.origin_of("build"));
        if let Err((field, fault)) = self.check_counts() {
            resolver.report(&[field], fault);
            return Err(resolver.faults);
        }
        let map = self
            .map(rules)
            .map_err(|faults| {
                faults
                    .into_iter()
                    .for_each(|(path, fault)| resolver.report(&path.each_ref().map(String::as_str), fault))
            })
            .ok();
        let sides = self.sides.iter().enumerate().map(|(index, side)| resolver.side(index, side)).collect();
        let chosen = resolver.settings(&self.settings);
        let Some(map) = map.filter(|_| resolver.faults.is_empty()) else { return Err(resolver.faults) };
        match Battle::new(
            Rc::clone(rules),
            &Setup { settings: self.settings(), map: Arc::new(map), sides, chosen, script },
        ) {
            Ok(battle) => Ok(battle),
            Err(SetupError::Fault(fault)) => Err(vec![fault]),
            Err(SetupError::Misplaced(misplaced)) => {
                for item in misplaced {
                    let side = &self.sides[item.side];
                    let (list, what) = match item.is_formation {
                        true => ("formations", format!("the formation at {}", side.formations[item.position].at)),
                        false => ("units", format!("the {}", side.units[item.position].kind)),
                    };
                    let path = ["sides", &item.side.to_string(), list, &item.position.to_string()];
                    resolver.report(&path, item.fault.within(format!("cannot place {what}")));
                }
                Err(resolver.faults)
            }
        }
    }
}
