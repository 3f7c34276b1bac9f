//! Reading values that come from Lua.

use crate::grid::{Facing, Tile};
use crate::rules::content::{Colour, Id, Kind, Stat, TunableValues};
use crate::rules::state::{Actor, Outcome, SideId, UnitId};
use crate::rules::{Fault, StringEnum};
use crate::script::api::bridge::Bridge;
use crate::script::value::located_value::LocatedValue;
use crate::script::value::readers::{number_from, whole_in};
use crate::script::vm::describe::describe;
use crate::script::vm::errors::caller;
use crate::script::vm::handle::Handle;
use crate::script::vm::host::stale_handle;
use crate::script::vm::stack::values::{Table, Value};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

impl<'a> Bridge<'a> {
    #[cold]
    pub fn expected(self, wanted: &str, value: Value<'a>) -> Fault {
        Fault::new(format!("expected {wanted}, found {}", describe(&self.stack.owned(value))))
    }

    #[inline]
    pub fn number(self, value: Value<'a>, least: f64) -> Result<f64, Fault> {
        let Value::Number(number) = value else { return Err(self.expected("a number", value)) };
        number_from(number, least).map_err(|wanted| self.expected(&wanted, value))
    }

    pub fn whole(self, value: Value<'a>, range: RangeInclusive<i64>) -> Result<i64, Fault> {
        let Value::Number(number) = value else { return Err(self.expected("a whole number", value)) };
        whole_in(number, range).map_err(|wanted| self.expected(&wanted, value))
    }

    pub fn count(self, value: Value<'a>) -> Result<u32, Fault> {
        self.whole(value, 0..=i64::from(Tile::FARTHEST)).map(|count| count as u32)
    }

    pub fn flag(self, value: Value<'a>) -> Result<bool, Fault> {
        if let Value::Flag(flag) = value { Ok(flag) } else { Err(self.expected("true or false", value)) }
    }

    pub fn text(self, value: Value<'a>) -> Result<&'a str, Fault> {
        value.text().ok_or_else(|| self.expected("a string", value))
    }

    /// Reads text for the window to show, which is cut short and loses its control characters.
    pub fn short_text(self, value: Value<'a>) -> Result<String, Fault> {
        Ok(self.text(value)?.chars().filter(|c| !c.is_control()).take(200).collect())
    }

    /// The name of a weapon that some type of unit has.
    pub fn weapon(self, value: Value<'a>) -> Result<Id, Fault> {
        let rules = self.stack.host.loaded_rules()?;
        let name = self.text(value)?;
        let known = || rules.units.iter().flat_map(|unit| &unit.weapons).map(|weapon| weapon.name);
        if let Some(weapon) = known().find(|weapon| *weapon == name) {
            return Ok(weapon);
        }

        let names: BTreeSet<&str> = known().map(|weapon| weapon.as_str()).collect();
        Err(Fault::unknown("weapon", name, names))
    }

    pub fn params(self, value: Value<'a>) -> Result<TunableValues, Fault> {
        let table = self.table(value, "a table")?;
        self.located(Value::Table(table))?.tunable_values()
    }

    pub fn colour(self, value: Value<'a>) -> Result<Colour, Fault> {
        self.located(value)?.colour()
    }

    /// Reads the name of the winning side, or `"draw"`. A side that is named "draw" comes first.
    pub fn outcome(self, value: Value<'a>) -> Result<Outcome, Fault> {
        let side = self.side(value);
        if side.is_err() && value.text() == Some("draw") {
            return Ok(Outcome::Draw);
        }
        side.map(Outcome::Won)
    }

    /// The bytes of a string, for a caller who only compares them.
    #[inline]
    pub fn bytes(self, value: Value<'a>) -> Result<&'a [u8], Fault> {
        if let Value::Text(bytes) = value { Ok(bytes) } else { Err(self.expected("a string", value)) }
    }

    pub fn word<W: StringEnum>(self, value: Value<'a>, what: &str) -> Result<W, Fault> {
        let bytes = self.bytes(value)?;
        match W::ALL.iter().find(|word| is_same_text(word.as_str(), bytes)) {
            Some(&word) => Ok(word),
            None => Err(Fault::unknown(what, self.text(value)?, W::names())),
        }
    }

    pub fn facing(self, value: Value<'a>) -> Result<Facing, Fault> {
        self.word(value, "facing")
    }

    pub fn id(self, value: Value<'a>, kind: Kind, in_mod: Option<&str>) -> Result<Id, Fault> {
        self.stack.host.loaded_rules()?.names.resolve(kind, self.text(value)?, in_mod)
    }

    /// Reads an id as the calling mod means it.
    #[inline]
    pub fn callers_id(self, value: Value<'a>, kind: Kind) -> Result<Id, Fault> {
        match self.stack.host.known_names.ids(kind).get(self.bytes(value)?) {
            Some(id) => Ok(id),
            None => self.resolve_id(self.text(value)?, kind),
        }
    }

    #[cold]
    fn resolve_id(self, name: &str, kind: Kind) -> Result<Id, Fault> {
        let rules = self.stack.host.loaded_rules()?;
        // Finding the calling mod is slow, and most names mean the same in every mod.
        let Some(id) = rules.names.in_any_mod(kind, name) else {
            return rules.names.resolve(kind, name, self.stack.calling_mod());
        };
        self.stack.host.known_names.ids(kind).remember(self.stack.lua(), name, id)?;
        Ok(id)
    }

    /// Like `callers_id`, but also accepts content that a mod has removed. A query about that finds that nobody has it.
    #[inline]
    pub fn id_or_removed(self, value: Value<'a>, kind: Kind) -> Result<Id, Fault> {
        self.callers_id(value, kind).or_else(|fault| {
            let rules = self.stack.host.loaded_rules()?;
            rules.names.find_removed(kind, self.text(value)?).ok_or(fault)
        })
    }

    #[inline]
    pub fn stat(self, value: Value<'a>) -> Result<Stat, Fault> {
        match self.stack.host.known_names.stats.get(self.bytes(value)?) {
            Some(stat) => Ok(stat),
            None => self.resolve_stat(self.text(value)?),
        }
    }

    #[cold]
    fn resolve_stat(self, name: &str) -> Result<Stat, Fault> {
        if let Some(family) = Stat::family(name) {
            return Err(Fault::new(format!("`{name}` names three stats"))
                .hint(format!("ask for one, such as `{}`", family[0].name())));
        }

        let names = &self.stack.host.loaded_rules()?.names;
        if let Some(stat) = Stat::built_in(name).or_else(|| names.in_any_mod(Kind::Stat, name).map(Stat::Custom)) {
            self.stack.host.known_names.stats.remember(self.stack.lua(), name, stat)?;
            return Ok(stat);
        }
        let stat = Stat::resolve(names, name, self.stack.calling_mod());
        stat.or_else(|fault| names.find_removed(Kind::Stat, name).map(Stat::Custom).ok_or(fault))
    }

    #[inline]
    pub fn actor(self, value: Value<'a>) -> Result<Actor, Fault> {
        let Some(Handle { serial, actor: Some(actor) }) = value.handle() else {
            return Err(self.expected("a unit or a formation", value));
        };
        if serial != self.serial {
            return Err(stale_handle());
        }
        self.read_battle_for(Some(actor), |_| Ok(actor))
    }

    #[inline]
    pub fn unit(self, value: Value<'a>) -> Result<UnitId, Fault> {
        let Some(Actor::Unit(unit)) = actor_in(value) else { return Err(self.expected("a unit", value)) };
        // This checks that the handle is not stale.
        self.actor(value)?;
        Ok(unit)
    }

    pub fn units(self, value: Value<'a>) -> Result<Vec<UnitId>, Fault> {
        // Lists of units are long, so the battle is asked only once how many it has.
        let count = self.read_battle(|battle| Ok(battle.state().units.len()))?;
        self.list(value, move |bridge, item| match item.handle() {
            Some(Handle { serial, actor: Some(Actor::Unit(unit)) })
                if serial == bridge.serial && unit.index() < count =>
            {
                Ok(unit)
            }
            _ => bridge.unit(item),
        })
    }

    pub fn side(self, value: Value<'a>) -> Result<SideId, Fault> {
        let name = self.bytes(value)?;
        self.read_battle(|battle| match battle.sides().find(|&side| is_same_text(&battle[side].name, name)) {
            Some(side) => Ok(side),
            None => {
                let known = battle.state().sides.iter().map(|side| side.name.as_str());
                Err(Fault::unknown("side", self.text(value)?, known))
            }
        })
    }

    /// Reads `{3, 4}`, a table with `x` and `y`, or the place of a unit or formation.
    pub fn place(self, value: Value<'a>) -> Result<Tile, Fault> {
        let not_a_place = || self.expected("a place, such as {3, 4}", value);
        if actor_in(value).is_some() {
            let actor = self.actor(value)?;
            return self.read_battle(|battle| Ok(battle.state().place_of(actor)));
        }
        let Value::Table(table) = value else { return Err(not_a_place()) };

        let named_x = self.stack.field(table, c"x");
        let is_list = named_x.is_nil();
        let x = if is_list { self.stack.get(table, Value::Number(1.0)) } else { named_x };
        let y = if is_list { self.stack.get(table, Value::Number(2.0)) } else { self.stack.field(table, c"y") };
        if x.is_nil() || y.is_nil() {
            return Err(not_a_place());
        }
        Ok(Tile::new(self.coordinate(x)?, self.coordinate(y)?))
    }

    fn coordinate(self, value: Value<'a>) -> Result<i32, Fault> {
        let farthest = i64::from(Tile::FARTHEST);
        Ok(self.whole(value, -farthest..=farthest)? as i32)
    }

    /// A table in `battle.storage` is copied, so that it can be read like an ordinary one.
    pub fn table(self, value: Value<'a>, wanted: &str) -> Result<Table<'a>, Fault> {
        let may_be_stored = matches!(value, Value::Table(table) if self.stack.has_metatable(table));
        let plain = if may_be_stored { self.call(&self.stack.host.prelude().plain, value)? } else { value };
        if let Value::Table(table) = plain { Ok(table) } else { Err(self.expected(wanted, value)) }
    }

    pub fn list<T: 'static>(
        self,
        value: Value<'a>,
        read: impl for<'item> Fn(Bridge<'item>, Value<'item>) -> Result<T, Fault> + 'static,
    ) -> Result<Vec<T>, Fault> {
        let table = self.table(value, "a list")?;
        self.spend(10 * self.stack.length(table))?;
        let battle = self.battle();
        self.stack.each_item(table, move |stack, item| read(Bridge::new(stack, battle), item))
    }

    /// The values of the named fields, in the order of `names`. Any other field is a fault. Nil counts as an
    /// empty table.
    #[inline]
    pub fn fields<const N: usize>(self, value: Value<'a>, names: &[&str; N]) -> Result<[Value<'a>; N], Fault> {
        let mut values = [Value::Nil; N];
        if !value.is_nil() {
            self.read_fields(self.table(value, "a table")?, names, &mut values)?;
        }
        Ok(values)
    }

    fn read_fields(self, table: Table<'a>, names: &[&str], values: &mut [Value<'a>]) -> Result<(), Fault> {
        for (key, value) in self.stack.pairs(table) {
            let Value::Text(name) = key else {
                return Err(Fault::new("expected `name = value` entries, found a list")
                    .hint(format!("known: {}", names.join(", "))));
            };
            let Some(position) = names.iter().position(|known| is_same_text(known, name)) else {
                return Err(Fault::unknown("field", &String::from_utf8_lossy(name), names.iter().copied()));
            };
            values[position] = value;
        }
        Ok(())
    }

    /// Reads a field that may be nil, naming it in a fault.
    #[inline]
    pub fn field<T>(
        self,
        name: &str,
        value: Value<'a>,
        read: impl FnOnce(Self, Value<'a>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        if value.is_nil() {
            return Ok(None);
        }
        read(self, value).map(Some).map_err(|fault| name_field(fault, name))
    }

    pub fn required_field<T>(
        self,
        name: &str,
        value: Value<'a>,
        read: impl FnOnce(Self, Value<'a>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.field(name, value, read)?.ok_or_else(|| Fault::new(format!("the field `{name}` is missing")))
    }

    /// Copies a value out of Lua, so that the readers in `script::value` can be used on it.
    pub fn located(self, value: Value<'a>) -> Result<LocatedValue, Fault> {
        LocatedValue::of(self.stack.host, &self.stack.owned(value), caller(self.stack.lua()).unwrap_or_default(), None)
    }
}

/// Comparing the first bytes rules out most words quickly.
#[inline]
pub fn is_same_text(word: &str, bytes: &[u8]) -> bool {
    word.len() == bytes.len() && word.as_bytes().first() == bytes.first() && word.as_bytes() == bytes
}

#[cold]
fn name_field(fault: Fault, name: &str) -> Fault {
    fault.about(name).within(format!("`{name}`"))
}

pub fn actor_in(value: Value) -> Option<Actor> {
    value.handle()?.actor
}
