//! Reading values that come from Lua.

use super::{Bridge, unpack};
use crate::grid::{Facing, Tile};
use crate::rules::*;
use crate::script::datum::{Datum, as_number};
use crate::script::errors::caller;
use crate::script::fields::{number_from, whole_in};
use crate::script::host::{Host, stale_handle};
use mlua::{BorrowedStr, Table, Value};
use std::ops::RangeInclusive;

/// Gives the mod whose bare names apply. Finding it is slow, so it is asked only when there is a name to resolve.
pub type InMod<'a> = &'a dyn Fn() -> Option<String>;

/// A value as a message would name it.
pub fn describe(value: &Value) -> String {
    match (value, unpack(value), as_number(value)) {
        (_, Some((_, actor)), _) => format!("a {}", super::CLASSES[super::class_of(actor)].to_lowercase()),
        (.., Some(number)) => number.to_string(),
        (Value::Nil, ..) => "nil".to_owned(),
        (Value::Boolean(flag), ..) => flag.to_string(),
        (Value::String(text), ..) => {
            format!("the string {:?}", text.to_string_lossy().chars().take(40).collect::<String>())
        }
        _ => format!("a {}", value.type_name()),
    }
}

/// A stored table's entries as an ordinary table.
pub fn plain(host: &Host, table: Table) -> Result<Table, Fault> {
    Ok(if table.has_metatable() { host.prelude().plain.call(table)? } else { table })
}

fn expected(wanted: &str, value: &Value) -> Fault {
    Fault::new(format!("expected {wanted}, found {}", describe(value)))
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

impl Bridge<'_> {
    pub fn calling_mod(self) -> Option<String> {
        caller(self.lua).map(|origin| origin.mod_id)
    }

    pub fn number(self, value: &Value, least: f64) -> Result<f64, Fault> {
        let number = as_number(value).ok_or_else(|| expected("a number", value))?;
        number_from(number, least).map_err(|wanted| expected(&wanted, value))
    }

    pub fn whole(self, value: &Value, range: RangeInclusive<i64>) -> Result<i64, Fault> {
        let number = as_number(value).ok_or_else(|| expected("a whole number", value))?;
        whole_in(number, range).map_err(|wanted| expected(&wanted, value))
    }

    pub fn count(self, value: &Value) -> Result<u32, Fault> {
        self.whole(value, 0..=i64::from(Tile::FARTHEST)).map(|count| count as u32)
    }

    pub fn flag(self, value: &Value) -> Result<bool, Fault> {
        value.as_boolean().ok_or_else(|| expected("true or false", value))
    }

    pub fn text(self, value: &Value) -> Result<BorrowedStr, Fault> {
        value.as_string().and_then(|text| text.to_str().ok()).ok_or_else(|| expected("a string", value))
    }

    pub fn word<W: Word>(self, value: &Value, what: &str) -> Result<W, Fault> {
        let text = self.text(value)?;
        W::from_word(&text).ok_or_else(|| Fault::unknown(what, &text, W::words()))
    }

    pub fn facing(self, value: &Value) -> Result<Facing, Fault> {
        self.word(value, "facing")
    }

    pub fn id(self, value: &Value, kind: Kind, in_mod: InMod) -> Result<Id, Fault> {
        self.host.loaded_rules()?.names.resolve(kind, &self.text(value)?, in_mod().as_deref())
    }

    pub fn stat(self, value: &Value) -> Result<Stat, Fault> {
        let name = self.text(value)?;
        if let Some(stat) = Stat::built_in(&name) {
            return Ok(stat);
        } else if let Some(family) = Stat::family(&name) {
            return Err(Fault::new(format!("`{name}` names three stats"))
                .hint(format!("ask for one, such as `{}`", family[0].name())));
        }
        Stat::resolve(&self.host.loaded_rules()?.names, &name, self.calling_mod().as_deref())
    }

    pub fn actor(self, value: &Value) -> Result<Actor, Fault> {
        let Some((serial, Some(actor))) = unpack(value) else { return Err(expected("a unit or a formation", value)) };
        if serial == self.serial { self.look_for(Some(actor), |_| Ok(actor)) } else { Err(stale_handle()) }
    }

    pub fn unit(self, value: &Value) -> Result<UnitId, Fault> {
        match unpack(value) {
            Some((_, Some(Actor::Unit(unit)))) => self.actor(value).map(|_| unit),
            _ => Err(expected("a unit", value)),
        }
    }

    pub fn side(self, value: &Value) -> Result<SideId, Fault> {
        let name = self.text(value)?;
        self.look(|battle| {
            let unknown = || Fault::unknown("side", &name, battle.state().sides.iter().map(|side| side.name.as_str()));
            battle.sides().find(|&side| battle[side].name == *name).ok_or_else(unknown)
        })
    }

    /// `{3, 4}`, or anything with `x` and `y`.
    pub fn place(self, value: &Value) -> Result<Tile, Fault> {
        let not_a_place = || expected("a place, such as {3, 4}", value);
        let Value::Table(table) = value else {
            let actor =
                unpack(value).and_then(|handle| handle.1).ok_or_else(not_a_place).and_then(|_| self.actor(value))?;
            return self.look(|battle| Ok(battle.place_of(actor)));
        };
        let (x, y): (Value, Value) = match table.get("x")? {
            Value::Nil => (table.get(1)?, table.get(2)?),
            x => (x, table.get("y")?),
        };
        if matches!((&x, &y), (Value::Nil, _) | (_, Value::Nil)) {
            return Err(not_a_place());
        }
        let coordinate =
            |value| self.whole(value, -i64::from(Tile::FARTHEST)..=i64::from(Tile::FARTHEST)).map(|whole| whole as i32);
        Ok(Tile::new(coordinate(&x)?, coordinate(&y)?))
    }

    pub fn table(self, value: &Value, wanted: &str) -> Result<Table, Fault> {
        plain(self.host, value.as_table().ok_or_else(|| expected(wanted, value))?.clone())
    }

    pub fn list<T>(self, value: &Value, read: impl Fn(Self, &Value) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let table = self.table(value, "a list")?;
        self.host.budget.spend(10 * table.raw_len())?;
        table.sequence_values::<Value>().map(|item| read(self, &item?)).collect()
    }

    /// The values of the named fields, in their order. Any other field is a fault. Nil is an empty table.
    pub fn fields<const N: usize>(self, value: &Value, names: [&str; N]) -> Result<[Value; N], Fault> {
        let mut values = [const { Value::Nil }; N];
        if matches!(value, Value::Nil) {
            return Ok(values);
        }
        let mut stranger = None;
        self.table(value, "a table")?.for_each(|key: Value, value: Value| {
            let name = key.as_string().map(|name| name.as_bytes());
            match name.and_then(|name| names.iter().position(|known| known.as_bytes() == &*name)) {
                Some(position) => values[position] = value,
                None => stranger = Some(key),
            }
            Ok(())
        })?;
        match stranger {
            Some(Value::String(name)) => Err(Fault::unknown("field", &name.to_string_lossy(), names)),
            Some(_) => Err(Fault::new("expected `name = value` entries, found a list")
                .hint(format!("known: {}", names.join(", ")))),
            None => Ok(values),
        }
    }

    /// Reads a field that may be nil, naming it in a fault.
    #[inline]
    pub fn field<T>(
        self,
        name: &str,
        value: &Value,
        read: impl FnOnce(Self, &Value) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        (!matches!(value, Value::Nil))
            .then(|| read(self, value).map_err(|fault| fault.about(name).within(format!("`{name}`"))))
            .transpose()
    }

    pub fn datum(self, value: &Value) -> Result<Datum, Fault> {
        Datum::of(self.host, value, caller(self.lua).unwrap_or_default(), None)
    }

    pub fn journey(self, to: &Value, via: &Value, facing: &Value) -> Result<Move, Fault> {
        let via = self.field("via", via, |bridge, via| bridge.list(via, Self::place))?.unwrap_or_default();
        Ok(Move { to: self.field("move", to, Self::place)?, via, facing: self.field("facing", facing, Self::facing)? })
    }

    pub fn command(self, value: &Value, in_mod: InMod) -> Result<Command, Fault> {
        if matches!(value, Value::Nil | Value::Boolean(false)) {
            return Ok(Command::Pass);
        } else if !value.is_table() {
            return Err(expected("a command, which is a table", value));
        }
        let mut values = self.fields(value, COMMAND_FIELDS)?;
        for value in values.iter_mut().filter(|value| matches!(value, Value::Boolean(false))) {
            *value = Value::Nil;
        }
        let [to, via, facing, area, radius, advance, step_out, hold, attack, skill, target, kind, unit] = &values;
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
        let given =
            COMMAND_FIELDS.iter().zip(&values).filter(|(_, value)| !matches!(value, Value::Nil)).map(|(name, _)| *name);
        if let Some(extra) = given.into_iter().find(|name| *name != "unit" && !companions.contains(name)) {
            let fault = Fault::new(format!("`{extra}` does not go with `{}`", companions[0]));
            return Err(fault.about(extra).hint("a command does one thing"));
        }
        Ok(match self.field("unit", unit, Self::unit)? {
            Some(member) => Command::Member(member, Box::new(command)),
            None => command,
        })
    }

    fn target(self, value: &Value) -> Result<Target, Fault> {
        match unpack(value) {
            Some((_, Some(Actor::Unit(_)))) => self.unit(value).map(Target::Unit),
            _ => self.place(value).map(Target::Tile),
        }
    }

    /// What a hook returned, read as the same type that it was given.
    pub fn hook_answer(self, battle: &Battle, given: &HookValue, answer: &Value) -> Result<HookValue, Fault> {
        Ok(match given {
            HookValue::Number(_) => HookValue::Number(self.number(answer, f64::MIN)?),
            HookValue::Flag(_) => HookValue::Flag(self.flag(answer)?),
            HookValue::Engagement(_) => HookValue::Engagement(self.word(answer, "engagement")?),
            HookValue::Verdict(_) if *answer == Value::Boolean(false) => HookValue::Verdict(None),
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
    fn entries(self, battle: &Battle, value: &Value) -> Result<Vec<Entry>, Fault> {
        let [actor, phase] = self.fields(value, ["actor", "phase"])?;
        let phase = self.word(&phase, "phase")?;
        let actors = match (self.actor(&actor)?, phase) {
            (Actor::Unit(unit), Phase::Move) => vec![battle.mover(unit)],
            (Actor::Formation(formation), Phase::Attack) => battle[formation].members().map(Actor::Unit).collect(),
            (actor, _) => vec![actor],
        };
        self.host.budget.spend(actors.len())?;
        Ok(actors.into_iter().map(|actor| Entry { actor, phase }).collect())
    }
}
