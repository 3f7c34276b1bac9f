//! Setting a battle out from a scenario.

use super::{Document, FormationEntry, Scenario, SideEntry, UnitEntry};
use crate::rules::content::{Id, Kind, Ruleset, Terrain, split_id};
use crate::rules::edit::{FormationSetup, Setup, SetupError, SideSetup, UnitSetup};
use crate::rules::formation::by_precedence;
use crate::rules::state::{Map, Side};
use crate::rules::{Battle, Fault, limits};
use std::collections::BTreeSet;
use std::rc::Rc;

/// A scenario with more faults than this is reported in part.
const MOST_FAULTS: usize = 20;

/// Turns names into ids, and gathers what is wrong.
struct Resolver<'a> {
    rules: &'a Ruleset,
    in_mod: Option<&'a str>,
    document: &'a Document,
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
            let origin = self.document.origin_of(path);
            self.faults.push(if origin.file.is_empty() { fault } else { fault.at(origin) });
        }
    }

    fn id(&self, kind: Kind, name: &Option<String>) -> Result<Option<Id>, Fault> {
        name.as_ref().map(|name| self.rules.names.resolve(kind, name, self.in_mod)).transpose()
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
        let kind = self.rules.names.resolve(Kind::Unit, &entry.kind, self.in_mod)?;
        let (name, stance) = (self.name(false, &entry.name)?, self.id(Kind::Stance, &entry.stance)?);
        Ok(UnitSetup { name, kind, at: entry.at, facing: entry.facing, stance })
    }

    fn formation(&mut self, entry: &'a FormationEntry) -> Result<FormationSetup, Fault> {
        let units = entry.units.resolve(&self.rules.names, self.in_mod)?;
        let with_default =
            units.iter().map(|&(kind, _)| &self.rules.units[kind]).filter(|kind| kind.default_formation.is_some());
        let default = with_default.min_by(|a, b| by_precedence(a, b)).and_then(|kind| kind.default_formation);
        let kind = self.id(Kind::Formation, &entry.kind)?.or(default);
        let kind =
            kind.ok_or_else(|| Fault::new("this formation has no `type`, and its units have no `default_formation`"))?;
        let (name, stance) = (self.name(true, &entry.name)?, self.id(Kind::Stance, &entry.stance)?);
        Ok(FormationSetup { name, kind, at: entry.at, facing: entry.facing, stance, units, loose: entry.loose })
    }

    fn side(&mut self, index: usize, entry: &'a SideEntry) -> SideSetup {
        let number = index.to_string();
        let name = if entry.name.is_empty() { format!("Side {}", index + 1) } else { entry.name.clone() };
        if !entry.name.is_empty() && !self.side_names.insert(&entry.name) {
            self.report(&["sides", &number, "name"], Fault::new(format!("two sides are named `{name}`")).about(&name));
        }
        let mut setup = SideSetup {
            side: Side { name, faction: entry.faction.clone() },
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

    fn map(&mut self, scenario: &Scenario) -> Option<Map> {
        let rows = scenario.terrain.as_deref();
        let drawn_size = rows.map(|rows| (rows.first().map_or(0, |row| row.chars().count()) as u64, rows.len() as u64));
        let field = if rows.is_some() { "terrain" } else { "size" };
        let (width, height) = self.keep(&[field], checked_size(scenario.size, drawn_size))?;

        let terrain = |symbol: char| {
            let known = self
                .rules
                .terrains
                .iter()
                .map(|terrain| format!("`{}` {}", terrain.symbol, split_id(&terrain.about.id).1));
            self.rules.terrain_for(symbol).ok_or_else(|| {
                let hint = format!("known: {}", known.collect::<Vec<_>>().join(", "));
                Fault::new(format!("unknown terrain symbol `{symbol}`")).about(&symbol.to_string()).hint(hint)
            })
        };
        let Some(rows) = rows else {
            let open = self.keep(&[field], terrain(Terrain::OPEN))?;
            return Map::drawn(width, height, |_| open);
        };
        let row = |(y, row): (usize, &String)| match row.chars().count() {
            length if length == width as usize => row.chars().map(terrain).collect::<Result<Vec<Id>, Fault>>(),
            length => Err(Fault::new(format!(
                "ragged terrain: row {} is {length} tiles long, and the first is {width}",
                y + 1
            ))),
        };
        let rows: Vec<_> = rows.iter().enumerate().map(row).collect();
        let rows: Vec<_> =
            rows.into_iter().enumerate().map(|(y, row)| self.keep(&[field, &y.to_string()], row)).collect();
        let rows: Vec<Vec<Id>> = rows.into_iter().collect::<Option<_>>()?;
        let map = Map::drawn(width, height, |tile| rows[tile.y as usize][tile.x as usize]);
        self.keep(&[field], map.ok_or_else(|| Fault::new("a map has at most 256 kinds of terrain")))
    }
}

fn checked_size(given: Option<(u64, u64)>, drawn: Option<(u64, u64)>) -> Result<(i32, i32), Fault> {
    let (width, height) = drawn.or(given).ok_or_else(|| Fault::new("the scenario needs a `size` or a `terrain`"))?;
    if given.is_some_and(|given| given != (width, height)) {
        Err(Fault::new(format!("`terrain` is {width} × {height}, which is not the `size`"))
            .hint("give one or the other"))
    } else if width.max(height) > limits::MAP_SIDE as u64 {
        Err(Fault::new(format!("a map of {width} × {height} is past the limit of 1024 × 1024")))
    } else if width.min(height) == 0 {
        Err(Fault::new("the map has no tiles"))
    } else {
        Ok((width as i32, height as i32))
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

    /// Sets the battle out. `document` is where faults are located; bare names mean what they do in `in_mod`.
    pub fn battle(&self, rules: &Rc<Ruleset>, document: &Document, in_mod: Option<&str>) -> Result<Battle, Vec<Fault>> {
        let mut resolver = Resolver {
            rules,
            in_mod,
            document,
            faults: Vec::new(),
            names: BTreeSet::new(),
            side_names: BTreeSet::new(),
        };
        if let Err((field, fault)) = self.check_counts() {
            resolver.report(&[field], fault);
            return Err(resolver.faults);
        }
        let map = resolver.map(self);
        let sides = self.sides.iter().enumerate().map(|(index, side)| resolver.side(index, side)).collect();
        let Some(map) = map.filter(|_| resolver.faults.is_empty()) else { return Err(resolver.faults) };
        match Battle::new(Rc::clone(rules), &Setup { settings: self.settings(), map: Rc::new(map), sides }) {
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
