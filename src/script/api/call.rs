//! One call of a handle's method: its arguments, its cost and its answer.

use crate::grid::Tile;
use crate::rules::command::{Command, orders};
use crate::rules::content::{Id, Kind};
use crate::rules::state::{Actor, UnitId};
use crate::rules::{Battle, Failure, Fault, Refusal, StringEnum};
use crate::script::api::bridge::Bridge;
use crate::script::api::outgoing::Outgoing;
use crate::script::vm::host::Power;
use crate::script::vm::stack::{Returned, Value};

pub struct Call<'a> {
    pub bridge: Bridge<'a>,
    pub name: &'static str,
}

impl<'a> Call<'a> {
    /// Counting from the one after `self`.
    #[inline]
    pub fn argument(&self, index: usize) -> Value<'a> {
        self.bridge.stack.argument(index + 1)
    }

    /// Reads argument `index`, saying which one it was if it is wrong.
    #[inline]
    pub fn read<T>(
        &self,
        index: usize,
        read: impl FnOnce(Bridge<'a>, Value<'a>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        read(self.bridge, self.argument(index)).map_err(|fault| self.blame(index, fault))
    }

    #[cold]
    fn blame(&self, index: usize, fault: Fault) -> Fault {
        fault.within(format!("argument {} of `{}`", index + 1, self.name))
    }

    #[inline]
    pub fn optional<T>(
        &self,
        index: usize,
        read: impl FnOnce(Bridge<'a>, Value<'a>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        self.read(index, |bridge, value| (!value.is_nil()).then(|| read(bridge, value)).transpose())
    }

    pub fn unit(&self, index: usize) -> Result<UnitId, Fault> {
        self.read(index, Bridge::unit)
    }

    pub fn units(&self, index: usize) -> Result<Vec<UnitId>, Fault> {
        self.read(index, |lua, units| lua.list(units, |lua, unit| lua.unit(unit)))
    }

    pub fn place(&self, index: usize) -> Result<Tile, Fault> {
        self.read(index, Bridge::place)
    }

    pub fn id(&self, index: usize, kind: Kind) -> Result<Id, Fault> {
        self.read(index, |bridge, value| bridge.own_id(value, kind))
    }

    pub fn id_or_removed(&self, index: usize, kind: Kind) -> Result<Id, Fault> {
        self.read(index, |bridge, value| bridge.id_or_removed(value, kind))
    }

    pub fn command(&self, index: usize) -> Result<Command, Fault> {
        self.read(index, |bridge, value| bridge.command(value, bridge.stack.calling_mod()))
    }

    /// `work` is what it costs of the budget.
    #[inline]
    pub fn query<T: Outgoing<'a>>(&self, work: usize, query: impl FnOnce(&Battle) -> Result<T, Fault>) -> Returned<'a> {
        self.bridge.spend(work)?;
        self.bridge.out(self.bridge.look(query)?)
    }

    /// The value, or nil with a refusal's code and message.
    pub fn answer<T: Outgoing<'a>>(&self, result: Result<T, Refusal>) -> Returned<'a> {
        match result {
            Ok(value) => self.bridge.out(value),
            Err(refusal) => self.bridge.out((Value::Nil, refusal.code().as_str(), refusal.to_string())),
        }
    }

    pub fn change<T: Outgoing<'a>>(
        &self,
        power: Power,
        change: impl FnOnce(&mut Battle) -> Result<T, Failure>,
    ) -> Returned<'a> {
        self.bridge.spend(40)?;
        self.answer(self.bridge.stack.host.change(self.bridge.serial, power, self.name, change)?)
    }

    pub fn effect<T: Outgoing<'a>>(&self, effect: impl FnOnce(&mut Battle) -> Result<T, Failure>) -> Returned<'a> {
        self.change(Power::Act, effect)
    }

    /// An effect that a commander may have too, on its own side.
    pub fn order<T: Outgoing<'a>>(
        &self,
        actors: impl IntoIterator<Item = impl Into<Actor>>,
        effect: impl FnOnce(&mut Battle) -> Result<T, Failure>,
    ) -> Returned<'a> {
        let is_commander = self.bridge.stack.host.power() == Power::Command;
        self.change(Power::Command, |battle| {
            for actor in actors.into_iter().map(Into::into).filter(|_| is_commander) {
                let side = battle.state().side_of(actor);
                if Some(side) != battle.viewpoint() {
                    let name = self.name;
                    let owner = &battle[side].name;
                    let problem = format!(
                        "`{name}` is not allowed on a unit or formation of {owner}: a commander has only its own side"
                    );
                    return Err(Fault::new(problem).about(name).into());
                }
                if let Some(status) = orders::unruly_by(battle, actor) {
                    let problem = format!("it takes no orders while it has the status {}", status.about.id);
                    return Err(Refusal::Unsuitable(problem).into());
                }
            }
            effect(battle)
        })
    }
}
