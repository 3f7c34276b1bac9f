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
use crate::script::vm::stack::{Table, Value};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

impl<'a> Bridge<'a> {
    #[cold]
    pub fn expected(self, wanted: &str, value: Value<'a>) -> Fault {
        Fault::new(format!("expected {wanted}, found {}", describe(&self.stack.owned(value))))
    }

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

    pub fn word<W: StringEnum>(self, value: Value<'a>, what: &str) -> Result<W, Fault> {
        let text = self.text(value)?;
        W::from_name(text).ok_or_else(|| Fault::unknown(what, text, W::names()))
    }

    pub fn facing(self, value: Value<'a>) -> Result<Facing, Fault> {
        self.word(value, "facing")
    }

    pub fn id(self, value: Value<'a>, kind: Kind, in_mod: Option<&str>) -> Result<Id, Fault> {
        self.stack.host.loaded_rules()?.names.resolve(kind, self.text(value)?, in_mod)
    }

    /// Reads an id as the calling mod means it.
    pub fn callers_id(self, value: Value<'a>, kind: Kind) -> Result<Id, Fault> {
        let rules = self.stack.host.loaded_rules()?;
        let name = self.text(value)?;
        // Finding the calling mod is slow, and most names mean the same in every mod.
        match rules.names.in_any_mod(kind, name) {
            Some(id) => Ok(id),
            None => rules.names.resolve(kind, name, self.stack.calling_mod()),
        }
    }

    /// Like `callers_id`, but also accepts content that a mod has removed. A query about that finds that nobody has it.
    pub fn id_or_removed(self, value: Value<'a>, kind: Kind) -> Result<Id, Fault> {
        self.callers_id(value, kind).or_else(|fault| {
            let rules = self.stack.host.loaded_rules()?;
            rules.names.find_removed(kind, self.text(value)?).ok_or(fault)
        })
    }

    pub fn stat(self, value: Value<'a>) -> Result<Stat, Fault> {
        let name = self.text(value)?;
        if let Some(stat) = Stat::built_in(name) {
            return Ok(stat);
        }
        if let Some(family) = Stat::family(name) {
            return Err(Fault::new(format!("`{name}` names three stats"))
                .hint(format!("ask for one, such as `{}`", family[0].name())));
        }

        let names = &self.stack.host.loaded_rules()?.names;
        if let Some(id) = names.in_any_mod(Kind::Stat, name) {
            return Ok(Stat::Custom(id));
        }
        let stat = Stat::resolve(names, name, self.stack.calling_mod());
        stat.or_else(|fault| names.find_removed(Kind::Stat, name).map(Stat::Custom).ok_or(fault))
    }

    pub fn actor(self, value: Value<'a>) -> Result<Actor, Fault> {
        let Some(Handle { serial, actor: Some(actor) }) = value.handle() else {
            return Err(self.expected("a unit or a formation", value));
        };
        if serial != self.serial {
            return Err(stale_handle());
        }
        self.read_battle_for(Some(actor), |_| Ok(actor))
    }

    pub fn unit(self, value: Value<'a>) -> Result<UnitId, Fault> {
        let Some(Actor::Unit(unit)) = actor_in(value) else { return Err(self.expected("a unit", value)) };
        // This checks that the handle is not stale.
        self.actor(value)?;
        Ok(unit)
    }

    pub fn side(self, value: Value<'a>) -> Result<SideId, Fault> {
        let name = self.text(value)?;
        self.read_battle(|battle| {
            let unknown = || Fault::unknown("side", name, battle.state().sides.iter().map(|side| side.name.as_str()));
            battle.sides().find(|&side| battle[side].name == name).ok_or_else(unknown)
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

        let named_x = self.stack.get(table, Value::Text(b"x"));
        let is_list = named_x.is_nil();
        let x = if is_list { self.stack.get(table, Value::Number(1.0)) } else { named_x };
        let y = self.stack.get(table, if is_list { Value::Number(2.0) } else { Value::Text(b"y") });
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
    fn table(self, value: Value<'a>, wanted: &str) -> Result<Table<'a>, Fault> {
        let may_be_stored = matches!(value, Value::Table(table) if self.stack.has_metatable(table));
        let plain = if may_be_stored { self.call(&self.stack.host.prelude().plain, value)? } else { value };
        if let Value::Table(table) = plain { Ok(table) } else { Err(self.expected(wanted, value)) }
    }

    pub fn list<T: 'static>(
        self,
        value: Value<'a>,
        read: for<'item> fn(Bridge<'item>, Value<'item>) -> Result<T, Fault>,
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
            // Comparing the first bytes rules out most names quickly.
            let is_match = |known: &&str| known.as_bytes().first() == name.first() && known.as_bytes() == name;
            let Some(position) = names.iter().position(is_match) else {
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

#[cold]
fn name_field(fault: Fault, name: &str) -> Fault {
    fault.about(name).within(format!("`{name}`"))
}

pub fn actor_in(value: Value) -> Option<Actor> {
    value.handle()?.actor
}
