//! Reading values that come from Lua.

use super::{Bridge, Handle};
use crate::grid::{Facing, Tile};
use crate::rules::command::{Command, Move, Target};
use crate::rules::content::{Id, Kind, Stat};
use crate::rules::hooks::HookValue;
use crate::rules::state::{Actor, Area, Assault, Entry, Outcome, Phase, SideId, UnitId};
use crate::rules::{Battle, Fault, StringEnum};
use crate::script::datum::{LocatedValue, as_number};
use crate::script::errors::{caller, mod_of_chunk};
use crate::script::fields::{number_from, whole_in};
use crate::script::host::stale_handle;
use crate::script::stack::{Table, Value};
use std::ops::RangeInclusive;

/// A value as a message would name it.
pub fn describe(value: &mlua::Value) -> String {
    match (value, as_number(value)) {
        (mlua::Value::LightUserData(handle), _) => format!("a {}", Handle::unpack(handle.0.addr()).class()),
        (_, Some(number)) => number.to_string(),
        (mlua::Value::Nil, _) => "nil".to_owned(),
        (mlua::Value::Boolean(flag), _) => flag.to_string(),
        (mlua::Value::String(text), _) => {
            format!("the string {:?}", text.to_string_lossy().chars().take(40).collect::<String>())
        }
        _ => format!("a {}", value.type_name()),
    }
}

pub const COMMAND_FIELDS: [&str; 13] = [
    "move",
    "via",
    "facing",
    "attack_area",
    "radius",
    "advance",
    "step_out",
    "hold",
    "attack",
    "skill",
    "target",
    "become",
    "unit",
];

impl<'a> Bridge<'a> {
    /// The mod whose bare names apply.
    pub fn calling_mod(self) -> Option<&'a str> {
        self.stack.chunks().take(64).find_map(mod_of_chunk)
    }

    #[cold]
    fn expected(self, wanted: &str, value: Value) -> Fault {
        Fault::new(format!("expected {wanted}, found {}", describe(&self.stack.owned(value))))
    }

    pub fn number(self, value: Value, least: f64) -> Result<f64, Fault> {
        let Value::Number(number) = value else { return Err(self.expected("a number", value)) };
        number_from(number, least).map_err(|wanted| self.expected(&wanted, value))
    }

    pub fn whole(self, value: Value, range: RangeInclusive<i64>) -> Result<i64, Fault> {
        let Value::Number(number) = value else { return Err(self.expected("a whole number", value)) };
        whole_in(number, range).map_err(|wanted| self.expected(&wanted, value))
    }

    pub fn count(self, value: Value) -> Result<u32, Fault> {
        self.whole(value, 0..=i64::from(Tile::FARTHEST)).map(|count| count as u32)
    }

    pub fn flag(self, value: Value) -> Result<bool, Fault> {
        if let Value::Flag(flag) = value { Ok(flag) } else { Err(self.expected("true or false", value)) }
    }

    pub fn text(self, value: Value<'_>) -> Result<&str, Fault> {
        value.text().ok_or_else(|| self.expected("a string", value))
    }

    pub fn word<W: StringEnum>(self, value: Value, what: &str) -> Result<W, Fault> {
        let text = self.text(value)?;
        W::from_name(text).ok_or_else(|| Fault::unknown(what, text, W::names()))
    }

    pub fn facing(self, value: Value) -> Result<Facing, Fault> {
        self.word(value, "facing")
    }

    pub fn id(self, value: Value, kind: Kind, in_mod: Option<&str>) -> Result<Id, Fault> {
        self.stack.host.loaded_rules()?.names.resolve(kind, self.text(value)?, in_mod)
    }

    pub fn stat(self, value: Value) -> Result<Stat, Fault> {
        let name = self.text(value)?;
        if let Some(stat) = Stat::built_in(name) {
            return Ok(stat);
        } else if let Some(family) = Stat::family(name) {
            return Err(Fault::new(format!("`{name}` names three stats"))
                .hint(format!("ask for one, such as `{}`", family[0].name())));
        }
        Stat::resolve(&self.stack.host.loaded_rules()?.names, name, self.calling_mod())
    }

    pub fn actor(self, value: Value) -> Result<Actor, Fault> {
        let Some(Handle { serial, actor: Some(actor) }) = Handle::in_value(value) else {
            return Err(self.expected("a unit or a formation", value));
        };
        if serial == self.serial { self.look_for(Some(actor), |_| Ok(actor)) } else { Err(stale_handle()) }
    }

    pub fn unit(self, value: Value) -> Result<UnitId, Fault> {
        match actor_in(value) {
            Some(Actor::Unit(unit)) => self.actor(value).map(|_| unit),
            _ => Err(self.expected("a unit", value)),
        }
    }

    pub fn side(self, value: Value) -> Result<SideId, Fault> {
        let name = self.text(value)?;
        self.look(|battle| {
            let unknown = || Fault::unknown("side", name, battle.state().sides.iter().map(|side| side.name.as_str()));
            battle.sides().find(|&side| battle[side].name == name).ok_or_else(unknown)
        })
    }

    /// `{3, 4}`, or anything with `x` and `y`.
    pub fn place(self, value: Value) -> Result<Tile, Fault> {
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
    fn table(self, value: Value, wanted: &str) -> Result<Table, Fault> {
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
        value: Value,
        read: impl Fn(Self, Value) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let table = self.table(value, "a list")?;
        self.spend(10 * self.stack.length(table))?;
        self.stack.each_item(table, |item| read(self, item))
    }

    /// The values of the named fields, in their order. Any other field is a fault. Nil is an empty table.
    #[inline]
    pub fn fields<const N: usize>(self, value: Value, names: &[&str; N]) -> Result<[Value<'a>; N], Fault> {
        let mut values = [Value::Nil; N];
        if !value.is_nil() {
            self.read_fields(self.table(value, "a table")?, names, &mut values)?;
        }
        Ok(values)
    }

    fn read_fields(self, table: Table, names: &[&str], values: &mut [Value<'a>]) -> Result<(), Fault> {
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
    pub fn field<'v, T>(
        self,
        name: &str,
        value: Value<'v>,
        read: impl FnOnce(Self, Value<'v>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        #[cold]
        fn blame(fault: Fault, name: &str) -> Fault {
            fault.about(name).within(format!("`{name}`"))
        }
        if value.is_nil() { Ok(None) } else { read(self, value).map(Some).map_err(|fault| blame(fault, name)) }
    }

    pub fn datum(self, value: Value) -> Result<LocatedValue, Fault> {
        LocatedValue::of(self.stack.host, &self.stack.owned(value), caller(self.stack.lua()).unwrap_or_default(), None)
    }

    pub fn journey(self, to: Value, via: Value, facing: Value) -> Result<Move, Fault> {
        let via = self.field("via", via, |bridge, via| bridge.list(via, Self::place))?.unwrap_or_default();
        Ok(Move { to: self.field("move", to, Self::place)?, via, facing: self.field("facing", facing, Self::facing)? })
    }

    pub fn command(self, value: Value, in_mod: Option<&str>) -> Result<Command, Fault> {
        if !value.is_true() {
            return Ok(Command::Pass);
        } else if !matches!(value, Value::Table(_)) {
            return Err(self.expected("a command, which is a table", value));
        }
        let mut values = self.fields(value, &COMMAND_FIELDS)?;
        values.iter_mut().filter(|value| matches!(value, Value::Flag(false))).for_each(|value| *value = Value::Nil);
        let [to, via, facing, area, radius, advance, step_out, hold, attack, skill, target, kind, unit] = values;
        let (command, companions): (Command, &[&str]) = if let Some(centre) =
            self.field("attack_area", area, Self::place)?
        {
            let area = Area { centre, radius: self.field("radius", radius, Self::count)?.unwrap_or(1) };
            let assault = Assault {
                area,
                facing: self.field("facing", facing, Self::facing)?,
                advance: self.field("advance", advance, Self::count)?,
                step_out: self.field("step_out", step_out, Self::count)?.unwrap_or(0),
            };
            (Command::AttackArea(assault), &["attack_area", "radius", "facing", "advance", "step_out"])
        } else if let Some(enemy) = self.field("attack", attack, Self::unit)? {
            (Command::Attack(enemy), &["attack"])
        } else if let Some(skill) = self.field("skill", skill, |bridge, name| bridge.id(name, Kind::Skill, in_mod))? {
            (
                Command::Skill(skill, self.field("target", target, Self::target)?.unwrap_or(Target::None)),
                &["skill", "target"],
            )
        } else if let Some(kind) =
            self.field("become", kind, |bridge, name| bridge.id(name, Kind::Formation, in_mod))?
        {
            (Command::Become(kind), &["become"])
        } else if self.field("hold", hold, Self::flag)?.is_some() {
            (Command::Hold, &["hold"])
        } else {
            let order = self.journey(to, via, facing)?;
            (if order == Move::default() { Command::Pass } else { Command::Move(order) }, &["move", "via", "facing"])
        };
        let mut given = COMMAND_FIELDS.iter().zip(&values).filter(|(_, value)| !value.is_nil()).map(|(name, _)| *name);
        if let Some(extra) = given.find(|name| *name != "unit" && !companions.contains(name)) {
            let fault = Fault::new(format!("`{extra}` does not go with `{}`", companions[0]));
            return Err(fault.about(extra).hint("a command does one thing"));
        }
        Ok(match self.field("unit", unit, Self::unit)? {
            Some(member) => Command::Member(member, Box::new(command)),
            None => command,
        })
    }

    fn target(self, value: Value) -> Result<Target, Fault> {
        match actor_in(value) {
            Some(Actor::Unit(_)) => self.unit(value).map(Target::Unit),
            _ => self.place(value).map(Target::Tile),
        }
    }

    /// What a hook returned, read as the same type that it was given.
    pub fn hook_answer(self, battle: &Battle, given: &HookValue, answer: Value) -> Result<HookValue, Fault> {
        Ok(match given {
            HookValue::Number(_) => HookValue::Number(self.number(answer, f64::MIN)?),
            HookValue::Flag(_) => HookValue::Flag(self.flag(answer)?),
            HookValue::Engagement(_) => HookValue::Engagement(self.word(answer, "engagement")?),
            HookValue::Verdict(_) if answer == Value::Flag(false) => HookValue::Verdict(None),
            HookValue::Verdict(_) => match self.side(answer) {
                Err(_) if self.text(answer).is_ok_and(|word| word == "draw") => HookValue::Verdict(Some(Outcome::Draw)),
                side => HookValue::Verdict(Some(Outcome::Won(side?))),
            },
            HookValue::Turn(_) => {
                HookValue::Turn(self.list(answer, |bridge, entry| bridge.entries(battle, entry))?.concat())
            }
        })
    }

    /// A member's move stands for its formation's, and a formation's attack for those of its members.
    fn entries(self, battle: &Battle, value: Value) -> Result<Vec<Entry>, Fault> {
        let [actor, phase] = self.fields(value, &["actor", "phase"])?;
        let phase = self.word(phase, "phase")?;
        let actors = match (self.actor(actor)?, phase) {
            (Actor::Unit(unit), Phase::Move) => vec![battle.state().mover(unit)],
            (Actor::Formation(formation), Phase::Attack) => battle[formation].members().map(Actor::Unit).collect(),
            (actor, _) => vec![actor],
        };
        self.spend(actors.len())?;
        Ok(actors.into_iter().map(|actor| Entry { actor, phase }).collect())
    }
}

pub fn actor_in(value: Value) -> Option<Actor> {
    Handle::in_value(value)?.actor
}
