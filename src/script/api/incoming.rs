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

    /// Text for the window to show.
    pub fn short_text(self, value: Value<'a>) -> Result<String, Fault> {
        Ok(self.text(value)?.chars().filter(|c| !c.is_control()).take(200).collect())
    }

    /// The name of a weapon that some type of unit has.
    pub fn weapon(self, value: Value<'a>) -> Result<Id, Fault> {
        let rules = self.stack.host.loaded_rules()?;
        let name = self.text(value)?;
        let known = || rules.units.iter().flat_map(|unit| &unit.weapons).map(|weapon| weapon.name);
        let listed = || known().map(|own| own.as_str()).collect::<std::collections::BTreeSet<_>>();
        known().find(|own| *own == name).ok_or_else(|| Fault::unknown("weapon", name, listed()))
    }

    pub fn params(self, value: Value<'a>) -> Result<TunableValues, Fault> {
        self.located(self.table(value, "a table").map(Value::Table)?)?.tunable_values()
    }

    pub fn colour(self, value: Value<'a>) -> Result<Colour, Fault> {
        self.located(value)?.colour()
    }

    /// A side's name, or `"draw"`.
    pub fn outcome(self, value: Value<'a>) -> Result<Outcome, Fault> {
        match self.side(value) {
            Err(_) if value.text() == Some("draw") => Ok(Outcome::Draw),
            side => side.map(Outcome::Won),
        }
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

    /// An id as the calling mod means it.
    pub fn own_id(self, value: Value<'a>, kind: Kind) -> Result<Id, Fault> {
        let rules = self.stack.host.loaded_rules()?;
        let name = self.text(value)?;
        rules.names.in_any_mod(kind, name).map_or_else(|| rules.names.resolve(kind, name, self.stack.calling_mod()), Ok)
    }

    /// For a question, which content that a mod has removed can answer too: nobody has it.
    pub fn id_or_removed(self, value: Value<'a>, kind: Kind) -> Result<Id, Fault> {
        self.own_id(value, kind)
            .or_else(|fault| self.stack.host.loaded_rules()?.names.find_removed(kind, self.text(value)?).ok_or(fault))
    }

    pub fn stat(self, value: Value<'a>) -> Result<Stat, Fault> {
        let name = self.text(value)?;
        if let Some(stat) = Stat::built_in(name) {
            return Ok(stat);
        } else if let Some(family) = Stat::family(name) {
            return Err(Fault::new(format!("`{name}` names three stats"))
                .hint(format!("ask for one, such as `{}`", family[0].name())));
        }
        let names = &self.stack.host.loaded_rules()?.names;
        let common = names.in_any_mod(Kind::Stat, name).map(Stat::Custom);
        let stat = common.map_or_else(|| Stat::resolve(names, name, self.stack.calling_mod()), Ok);
        stat.or_else(|fault| names.find_removed(Kind::Stat, name).map(Stat::Custom).ok_or(fault))
    }

    pub fn actor(self, value: Value<'a>) -> Result<Actor, Fault> {
        let Some(Handle { serial, actor: Some(actor) }) = value.handle() else {
            return Err(self.expected("a unit or a formation", value));
        };
        if serial == self.serial { self.look_for(Some(actor), |_| Ok(actor)) } else { Err(stale_handle()) }
    }

    pub fn unit(self, value: Value<'a>) -> Result<UnitId, Fault> {
        match actor_in(value) {
            Some(Actor::Unit(unit)) => self.actor(value).map(|_| unit),
            _ => Err(self.expected("a unit", value)),
        }
    }

    pub fn side(self, value: Value<'a>) -> Result<SideId, Fault> {
        let name = self.text(value)?;
        self.look(|battle| {
            let unknown = || Fault::unknown("side", name, battle.state().sides.iter().map(|side| side.name.as_str()));
            battle.sides().find(|&side| battle[side].name == name).ok_or_else(unknown)
        })
    }

    /// `{3, 4}`, or anything with `x` and `y`.
    pub fn place(self, value: Value<'a>) -> Result<Tile, Fault> {
        let not_a_place = || self.expected("a place, such as {3, 4}", value);
        let Value::Table(table) = value else {
            let actor = actor_in(value).ok_or_else(not_a_place).and_then(|_| self.actor(value))?;
            return self.look(|battle| Ok(battle.state().place_of(actor)));
        };
        let get = |key| self.stack.get(table, key);
        let (x, y) = match get(Value::Text(b"x")) {
            Value::Nil => (get(Value::Number(1.0)), get(Value::Number(2.0))),
            x => (x, get(Value::Text(b"y"))),
        };
        if x.is_nil() || y.is_nil() {
            return Err(not_a_place());
        }
        let coordinate =
            |value| self.whole(value, -i64::from(Tile::FARTHEST)..=i64::from(Tile::FARTHEST)).map(|whole| whole as i32);
        Ok(Tile::new(coordinate(x)?, coordinate(y)?))
    }

    /// A stored table is read as an ordinary one.
    fn table(self, value: Value<'a>, wanted: &str) -> Result<Table<'a>, Fault> {
        let plain = match value {
            Value::Table(table) if self.stack.has_metatable(table) => {
                self.call(&self.stack.host.prelude().plain, value)?
            }
            _ => value,
        };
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
        self.stack.each_item(table, move |stack, item| read(Bridge::to(stack, battle), item))
    }

    /// The values of the named fields, in their order. Any other field is a fault. Nil is an empty table.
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
            let is_it = |known: &&str| known.as_bytes().first() == name.first() && known.as_bytes() == name;
            let unknown = || Fault::unknown("field", &String::from_utf8_lossy(name), names.iter().copied());
            values[names.iter().position(is_it).ok_or_else(unknown)?] = value;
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
        #[cold]
        fn blame(fault: Fault, name: &str) -> Fault {
            fault.about(name).within(format!("`{name}`"))
        }
        if value.is_nil() { Ok(None) } else { read(self, value).map(Some).map_err(|fault| blame(fault, name)) }
    }

    pub fn located(self, value: Value<'a>) -> Result<LocatedValue, Fault> {
        LocatedValue::of(self.stack.host, &self.stack.owned(value), caller(self.stack.lua()).unwrap_or_default(), None)
    }
}

pub fn actor_in(value: Value) -> Option<Actor> {
    value.handle()?.actor
}
