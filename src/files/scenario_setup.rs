//! Setting a battle out from a scenario.

use super::scenario_map::MapFault;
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
    unit_names: BTreeSet<&'a str>,
    formation_names: BTreeSet<&'a str>,
    side_names: BTreeSet<&'a str>,
}

/// Notes that a name is taken, and fails if it already was.
fn claim_name<'a>(taken: &mut BTreeSet<&'a str>, name: &'a Option<String>) -> Result<Option<String>, Fault> {
    if let Some(name) = name
        && !taken.insert(name)
    {
        return Err(Fault::new(format!("the name `{name}` is used twice")).about(name));
    }
    Ok(name.clone())
}

impl<'a> Resolver<'a> {
    fn new(scenario: &'a Scenario, rules: &'a Ruleset, document: &'a Document) -> Self {
        Self {
            rules,
            owner: scenario.owner.as_deref(),
            document,
            builder: None,
            faults: Vec::new(),
            unit_names: BTreeSet::new(),
            formation_names: BTreeSet::new(),
            side_names: BTreeSet::new(),
        }
    }

    fn ok_or_report<T>(&mut self, path: &[&str], result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.report(path, fault)).ok()
    }

    fn report(&mut self, path: &[&str], mut fault: Fault) {
        if self.faults.len() >= MOST_FAULTS {
            return;
        }
        if !self.document.origin.file.is_empty() {
            fault = fault.at(self.document.origin_of(path));
        } else if let Some(builder) = &self.builder {
            fault = fault.at(builder.clone());
        }
        self.faults.push(fault);
    }

    fn id(&self, kind: Kind, name: &Option<String>) -> Result<Option<Id>, Fault> {
        name.as_ref().map(|name| self.rules.names.resolve_in_scenario(kind, name, self.owner)).transpose()
    }

    /// The `default_formation` of the unit type that takes precedence among those that have one. If the units are
    /// too few for it, this is the first of its `prior` types for which they are enough.
    fn default_formation(&self, units: &[(Id, u32)]) -> Option<Id> {
        let kinds = units.iter().map(|&(kind, _)| &self.rules.units[kind]);
        let first = kinds.filter(|kind| kind.default_formation.is_some()).min_by(|a, b| by_precedence(a, b))?;

        let count: u64 = units.iter().map(|&(_, count)| u64::from(count)).sum();
        let formations = &self.rules.formations;
        let mut smaller = std::iter::successors(first.default_formation, |&kind| formations[kind].prior);
        smaller.find(|&kind| formations[kind].min as u64 <= count).or(first.default_formation)
    }

    fn unit(&mut self, entry: &'a UnitEntry) -> Result<UnitSetup, Fault> {
        let kind = self.rules.names.resolve_in_scenario(Kind::Unit, &entry.kind, self.owner)?;
        let name = claim_name(&mut self.unit_names, &entry.name)?;
        let stance = self.id(Kind::Stance, &entry.stance)?;
        Ok(UnitSetup { name, kind, at: entry.at, facing: entry.facing, stance })
    }

    fn formation(&mut self, entry: &'a FormationEntry) -> Result<FormationSetup, Fault> {
        let units = entry.units.resolve(&self.rules.names, self.owner)?;
        let Some(kind) = self.id(Kind::Formation, &entry.kind)?.or(self.default_formation(&units)) else {
            return Err(Fault::new("this formation has no `type`, and its units have no `default_formation`"));
        };
        let count: u64 = units.iter().map(|&(_, count)| u64::from(count)).sum();
        let are_too_few = entry.kind.is_none() && count < self.rules.formations[kind].min as u64;
        let name = claim_name(&mut self.formation_names, &entry.name)?;
        let stance = self.id(Kind::Stance, &entry.stance)?;
        Ok(FormationSetup {
            name,
            kind,
            at: entry.at,
            facing: entry.facing,
            stance,
            units,
            loose: entry.loose || are_too_few,
            params: entry.params.clone(),
        })
    }

    fn setting(&self, name: &str, value: &TunableValue) -> Result<Id, Fault> {
        let id = self.rules.names.resolve_in_scenario(Kind::Setting, name, self.owner)?;
        let tunable = &self.rules.settings[id].tunable;
        tunable.check(value).map_err(|problem| Fault::new(format!("`{name}` {problem}")).about(name))?;
        Ok(id)
    }

    fn settings(&mut self, given: &TunableValues) -> TunableValues {
        let mut chosen = TunableValues::new();
        for (name, value) in given {
            if let Some(id) = self.ok_or_report(&["settings", name], self.setting(name, value)) {
                chosen.insert(id, value.clone());
            }
        }
        chosen
    }

    fn side(&mut self, index: usize, entry: &'a SideEntry) -> SideSetup {
        let number = index.to_string();
        let name = entry.name_at(index);
        if !entry.name.is_empty() && !self.side_names.insert(&entry.name) {
            self.report(&["sides", &number, "name"], Fault::new(format!("two sides are named `{name}`")).about(&name));
        }
        let commander =
            self.ok_or_report(&["sides", &number, "commander"], self.id(Kind::Commander, &entry.commander)).flatten();
        let mut setup = SideSetup {
            side: Side { name, faction: entry.faction.clone(), team: entry.team.clone(), commander },
            units: Vec::new(),
            formations: Vec::new(),
        };

        for (position, unit) in entry.units.iter().enumerate() {
            match self.unit(unit) {
                Ok(unit) => setup.units.push(unit),
                Err(fault) => self.report(&["sides", &number, "units", &position.to_string()], fault),
            }
        }
        for (position, formation) in entry.formations.iter().enumerate() {
            match self.formation(formation) {
                Ok(formation) => setup.formations.push(formation),
                Err(fault) => self.report(&["sides", &number, "formations", &position.to_string()], fault),
            }
        }
        setup
    }
}

impl Scenario {
    /// A fault comes with the field that it is in.
    fn check_counts(&self) -> Result<(), (&'static str, Fault)> {
        let mut units = 0;
        for side in &self.sides {
            units += side.units.len() as u64;
            units += side.formations.iter().map(|formation| formation.units.count()).sum::<u64>();
        }

        if units > limits::UNITS as u64 {
            Err(("sides", Fault::new(format!("{units} units are past the limit of 50,000"))))
        } else if !(1..=limits::SIDES).contains(&self.sides.len()) {
            Err(("sides", Fault::new("a scenario has 1 to 64 sides")))
        } else if !(1..=limits::TURNS).contains(&self.settings().turn_limit) {
            Err(("turn_limit", Fault::new("`turn_limit` is from 1 to 1,000,000")))
        } else {
            Ok(())
        }
    }

    /// Sets the battle out. `document` is where faults are located.
    pub fn battle(&self, rules: &Rc<Ruleset>, document: &Document) -> Result<Battle, Vec<Fault>> {
        let mut resolver = Resolver::new(self, rules, document);
        let Some(setup) = self.setup(&mut resolver) else { return Err(resolver.faults) };
        match Battle::new(Rc::clone(rules), &setup) {
            Ok(battle) => Ok(battle),
            Err(SetupError::Fault(fault)) => Err(vec![fault]),
            Err(SetupError::Misplaced(misplaced)) => {
                for item in misplaced {
                    let side = &self.sides[item.side];
                    let context = if item.is_formation {
                        format!("cannot place the formation at {}", side.formations[item.position].at)
                    } else {
                        format!("cannot place the {}", side.units[item.position].kind)
                    };
                    let list = if item.is_formation { "formations" } else { "units" };
                    let path = ["sides", &item.side.to_string(), list, &item.position.to_string()];
                    resolver.report(&path, item.fault.within(context));
                }
                Err(resolver.faults)
            }
        }
    }

    /// Returns `None` if there are faults, which the resolver then holds.
    fn setup<'a>(&'a self, resolver: &mut Resolver<'a>) -> Option<Setup> {
        let rules = resolver.rules;
        let script = resolver.ok_or_report(&["script"], resolver.id(Kind::Scenario, &self.script)).flatten();
        resolver.builder = script.map(|script| rules.scenarios[script].about.origin_of("build"));
        if let Err((field, fault)) = self.check_counts() {
            resolver.report(&[field], fault);
            return None;
        }

        let map = match self.map(rules) {
            Ok(map) => Some(map),
            Err(faults) => {
                for MapFault { field, part, fault } in faults {
                    resolver.report(&[field, &part], fault);
                }
                None
            }
        };
        let sides = self.sides.iter().enumerate().map(|(index, side)| resolver.side(index, side)).collect();
        let chosen = resolver.settings(&self.settings);
        if !resolver.faults.is_empty() {
            return None;
        }
        Some(Setup { settings: self.settings(), map: Arc::new(map?), sides, chosen, script })
    }
}
