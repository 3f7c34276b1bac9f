//! Choosing units and formations by a filter, so that a rule need not ask each one in turn.

use crate::rules::cache::SideSet;
use crate::rules::content::{Id, Kind};
use crate::rules::state::{FormationId, UnitId};
use crate::rules::{Battle, Fault, stats};
use crate::script::api::bridge::Bridge;
use crate::script::vm::stack::values::Value;

const FILTER_FIELDS: [&str; 7] = ["side", "allied_with", "hostile_to", "flees", "status", "meter", "at_least"];

/// An actor passes if it meets every condition that is given.
pub struct Filter {
    pub sides: SideSet,
    flees: Option<bool>,
    status: Option<Id>,
    /// Any one of these must be above 0, and at `at_least` or more.
    meters: Option<Vec<Id>>,
    at_least: f64,
}

impl Filter {
    const ANYONE: Self = Self { sides: SideSet::ALL, flees: None, status: None, meters: None, at_least: 0.0 };

    #[inline(always)]
    pub fn accepts_unit(&self, battle: &Battle, unit: UnitId) -> bool {
        let has_meter = |meters: &Vec<Id>| {
            battle[unit].meters.iter().any(|(meter, value)| meters.contains(meter) && *value >= self.at_least)
        };
        self.sides.contains(battle[unit].side)
            && self.meters.as_ref().is_none_or(has_meter)
            && self.status.is_none_or(|status| battle.state().has_status(unit, status))
            && self.flees.is_none_or(|flees| flees == stats::flees(battle, unit))
    }

    /// A formation neither flees nor has a status, and its meter is the mean of its members' values.
    pub fn accepts_formation(&self, battle: &Battle, formation: FormationId) -> bool {
        let is_high_enough = |&meter: &Id| {
            let mean = battle.state().mean_of(formation.into(), |unit| battle[unit].meter(meter));
            mean > 0.0 && mean >= self.at_least
        };
        self.sides.contains(battle[formation].side)
            && self.flees != Some(true)
            && self.status.is_none()
            && self.meters.as_ref().is_none_or(|meters| meters.iter().any(is_high_enough))
    }

    /// The living units that pass, in order of placing.
    pub fn units(&self, battle: &Battle) -> Vec<UnitId> {
        let mut units = Vec::new();
        for unit in battle.units() {
            if self.accepts_unit(battle, unit) {
                units.push(unit);
            }
        }
        units
    }
}

impl<'a> Bridge<'a> {
    /// Reads a filter, the name of a side, or nil for anyone.
    pub fn filter(self, value: Value<'a>) -> Result<Filter, Fault> {
        match value {
            Value::Nil => Ok(Filter::ANYONE),
            Value::Text(_) => Ok(Filter { sides: SideSet::only(self.side(value)?), ..Filter::ANYONE }),
            Value::Table(_) => self.filter_table(value),
            _ => Err(self.expected("a side's name or a filter", value)),
        }
    }

    /// Whether a table is a filter, as opposed to a list. An empty table is a list.
    pub fn is_filter(self, value: Value<'a>) -> Result<bool, Fault> {
        let first_entry = self.stack.pairs(self.table(value, "a table")?).next();
        Ok(matches!(first_entry, Some((Value::Text(_), _))))
    }

    fn filter_table(self, table: Value<'a>) -> Result<Filter, Fault> {
        let [side, allied_with, hostile_to, flees, status, meter, at_least] = self.fields(table, &FILTER_FIELDS)?;
        if meter.is_nil() && !at_least.is_nil() {
            return Err(Fault::new("`at_least` needs a `meter`").about("at_least"));
        }

        let mut sides = self.field("side", side, Self::side)?.map_or(SideSet::ALL, SideSet::only);
        if let Some(side) = self.field("allied_with", allied_with, Self::side)? {
            sides = sides.intersection(self.read_battle(|battle| Ok(battle.allies_of(side)))?);
        }
        if let Some(side) = self.field("hostile_to", hostile_to, Self::side)? {
            sides = sides.intersection(self.read_battle(|battle| Ok(battle.enemies_of(side)))?);
        }
        Ok(Filter {
            sides,
            flees: self.field("flees", flees, Self::flag)?,
            status: self.field("status", status, |bridge, id| bridge.id_or_removed(id, Kind::Status))?,
            meters: self.field("meter", meter, Self::meters)?,
            at_least: self.field("at_least", at_least, |bridge, least| bridge.number(least, 0.0))?.unwrap_or(0.0),
        })
    }

    /// Reads the name of a meter, or a list of them.
    fn meters(self, value: Value<'a>) -> Result<Vec<Id>, Fault> {
        match value {
            Value::Table(_) => self.list(value, |bridge, id| bridge.id_or_removed(id, Kind::Meter)),
            _ => Ok(vec![self.id_or_removed(value, Kind::Meter)?]),
        }
    }
}
