//! Reading a command from Lua.

use crate::rules::Fault;
use crate::rules::command::{Command, Move, Target};
use crate::rules::content::Kind;
use crate::rules::state::{Actor, Area, Assault};
use crate::script::api::bridge::Bridge;
use crate::script::api::incoming::actor_in;
use crate::script::vm::stack::Value;

pub const COMMAND_FIELDS: [&str; 16] = [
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
    "with",
    "params",
    "withdraw",
];

impl<'a> Bridge<'a> {
    pub fn journey(self, to: Value<'a>, via: Value<'a>, facing: Value<'a>) -> Result<Move, Fault> {
        let via = self
            .field("via", via, |bridge, via| bridge.list(via, |bridge, place| bridge.place(place)))?
            .unwrap_or_default();
        Ok(Move { to: self.field("move", to, Self::place)?, via, facing: self.field("facing", facing, Self::facing)? })
    }

    pub fn command(self, value: Value<'a>, in_mod: Option<&str>) -> Result<Command, Fault> {
        if !value.is_true() {
            return Ok(Command::Pass);
        } else if !matches!(value, Value::Table(_)) {
            return Err(self.expected("a command, which is a table", value));
        }
        let mut values = self.fields(value, &COMMAND_FIELDS)?;
        values.iter_mut().filter(|value| matches!(value, Value::Flag(false))).for_each(|value| *value = Value::Nil);
        let [
            to,
            via,
            facing,
            area,
            radius,
            advance,
            step_out,
            hold,
            attack,
            skill,
            target,
            kind,
            unit,
            with,
            params,
            withdraw,
        ] = values;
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
            let with = self.field("with", with, Self::weapon)?;
            (with.map_or(Command::Attack(enemy), |weapon| Command::AttackWith(enemy, weapon)), &["attack", "with"])
        } else if let Some(place) = self.field("withdraw", withdraw, Self::place)? {
            (Command::Withdraw(place), &["withdraw"])
        } else if let Some(params) = self.field("params", params, Self::params)? {
            (Command::Params(params), &["params"])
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

    fn target(self, value: Value<'a>) -> Result<Target, Fault> {
        match actor_in(value) {
            Some(Actor::Unit(_)) => self.unit(value).map(Target::Unit),
            _ => self.place(value).map(Target::Tile),
        }
    }
}
