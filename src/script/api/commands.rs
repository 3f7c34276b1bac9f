//! Reading a command from Lua.

use crate::grid::Tile;
use crate::rules::Fault;
use crate::rules::command::{Command, Move, Target};
use crate::rules::content::Kind;
use crate::rules::state::{Actor, Area, Assault};
use crate::script::api::bridge::Bridge;
use crate::script::api::incoming::actor_in;
use crate::script::vm::stack::values::Value;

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

/// The values in a command's table. `move` and `become` are keywords in Rust, so they are `to` and `new_type` here.
struct CommandFields<'a> {
    to: Value<'a>,
    via: Value<'a>,
    facing: Value<'a>,
    attack_area: Value<'a>,
    radius: Value<'a>,
    advance: Value<'a>,
    step_out: Value<'a>,
    hold: Value<'a>,
    attack: Value<'a>,
    skill: Value<'a>,
    target: Value<'a>,
    new_type: Value<'a>,
    unit: Value<'a>,
    with: Value<'a>,
    params: Value<'a>,
    withdraw: Value<'a>,
}

impl<'a> CommandFields<'a> {
    /// The values are in the order of `COMMAND_FIELDS`.
    #[inline]
    fn from_values(values: [Value<'a>; COMMAND_FIELDS.len()]) -> Self {
        let [
            to,
            via,
            facing,
            attack_area,
            radius,
            advance,
            step_out,
            hold,
            attack,
            skill,
            target,
            new_type,
            unit,
            with,
            params,
            withdraw,
        ] = values;
        Self {
            to,
            via,
            facing,
            attack_area,
            radius,
            advance,
            step_out,
            hold,
            attack,
            skill,
            target,
            new_type,
            unit,
            with,
            params,
            withdraw,
        }
    }
}

/// A command, with the names of the fields that belong to its kind. The first of them names the kind.
struct ReadCommand {
    command: Command,
    own_fields: &'static [&'static str],
}

impl<'a> Bridge<'a> {
    pub fn move_order(self, to: Value<'a>, via: Value<'a>, facing: Value<'a>) -> Result<Move, Fault> {
        let via = self.field("via", via, |bridge, via| bridge.list(via, |bridge, place| bridge.place(place)))?;
        Ok(Move {
            to: self.field("move", to, Self::place)?,
            via: via.unwrap_or_default(),
            facing: self.field("facing", facing, Self::facing)?,
        })
    }

    /// Nil and false mean a pass. Bare names are looked up as `in_mod` means them.
    pub fn command(self, value: Value<'a>, in_mod: Option<&str>) -> Result<Command, Fault> {
        if !value.is_true() {
            return Ok(Command::Pass);
        }
        if !matches!(value, Value::Table(_)) {
            return Err(self.expected("a command, which is a table", value));
        }

        let mut values = self.fields(value, &COMMAND_FIELDS)?;
        // A field that is false counts as left out.
        for value in &mut values {
            if matches!(value, Value::Flag(false)) {
                *value = Value::Nil;
            }
        }
        let fields = CommandFields::from_values(values);
        let ReadCommand { command, own_fields } = self.command_of_kind(&fields, in_mod)?;
        check_no_other_fields(&values, own_fields)?;

        Ok(match self.field("unit", fields.unit, Self::unit)? {
            Some(member) => Command::Member(member, Box::new(command)),
            None => command,
        })
    }

    /// The first of the fields tested here that is given decides the kind. With none of them, it is a move or a pass.
    fn command_of_kind(self, fields: &CommandFields<'a>, in_mod: Option<&str>) -> Result<ReadCommand, Fault> {
        if let Some(centre) = self.field("attack_area", fields.attack_area, Self::place)? {
            let command = Command::AttackArea(self.assault(centre, fields)?);
            return Ok(ReadCommand {
                command,
                own_fields: &["attack_area", "radius", "facing", "advance", "step_out"],
            });
        }
        if let Some(enemy) = self.field("attack", fields.attack, Self::unit)? {
            let command = match self.field("with", fields.with, Self::weapon)? {
                Some(weapon) => Command::AttackWith(enemy, weapon),
                None => Command::Attack(enemy),
            };
            return Ok(ReadCommand { command, own_fields: &["attack", "with"] });
        }
        if let Some(place) = self.field("withdraw", fields.withdraw, Self::place)? {
            return Ok(ReadCommand { command: Command::Withdraw(place), own_fields: &["withdraw"] });
        }
        if let Some(params) = self.field("params", fields.params, Self::params)? {
            return Ok(ReadCommand { command: Command::Params(params), own_fields: &["params"] });
        }
        if let Some(skill) = self.field("skill", fields.skill, |bridge, name| bridge.id(name, Kind::Skill, in_mod))? {
            let target = self.field("target", fields.target, Self::target)?.unwrap_or(Target::None);
            return Ok(ReadCommand { command: Command::Skill(skill, target), own_fields: &["skill", "target"] });
        }
        let read_type = |bridge: Self, name| bridge.id(name, Kind::Formation, in_mod);
        if let Some(new_type) = self.field("become", fields.new_type, read_type)? {
            return Ok(ReadCommand { command: Command::Become(new_type), own_fields: &["become"] });
        }
        if self.field("hold", fields.hold, Self::flag)?.is_some() {
            return Ok(ReadCommand { command: Command::Hold, own_fields: &["hold"] });
        }

        let order = self.move_order(fields.to, fields.via, fields.facing)?;
        let command = if order == Move::default() { Command::Pass } else { Command::Move(order) };
        Ok(ReadCommand { command, own_fields: &["move", "via", "facing"] })
    }

    fn assault(self, centre: Tile, fields: &CommandFields<'a>) -> Result<Assault, Fault> {
        let radius = self.field("radius", fields.radius, Self::count)?.unwrap_or(1);
        Ok(Assault {
            area: Area { centre, radius },
            facing: self.field("facing", fields.facing, Self::facing)?,
            advance: self.field("advance", fields.advance, Self::count)?,
            step_out: self.field("step_out", fields.step_out, Self::count)?.unwrap_or(0),
            quarry: None,
        })
    }

    fn target(self, value: Value<'a>) -> Result<Target, Fault> {
        match actor_in(value) {
            Some(Actor::Unit(_)) => self.unit(value).map(Target::Unit),
            _ => self.place(value).map(Target::Tile),
        }
    }
}

/// `values` are in the order of `COMMAND_FIELDS`. Any command may have a `unit`.
fn check_no_other_fields(values: &[Value], own_fields: &[&str]) -> Result<(), Fault> {
    for (name, value) in COMMAND_FIELDS.iter().zip(values) {
        if !value.is_nil() && *name != "unit" && !own_fields.contains(name) {
            let fault = Fault::new(format!("`{name}` does not go with `{}`", own_fields[0]));
            return Err(fault.about(name).hint("a command does one thing"));
        }
    }
    Ok(())
}
