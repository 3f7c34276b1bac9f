//! One call of a handle's method: its arguments, its cost and its answer.

use crate::grid::Tile;
use crate::rules::command::{Command, orders};
use crate::rules::content::{Id, Kind};
use crate::rules::state::{Actor, UnitId};
use crate::rules::{Battle, Failure, Fault, Refusal, StringEnum};
use crate::script::api::bridge::Bridge;
use crate::script::api::outgoing::Outgoing;
use crate::script::vm::host::Permission;
use crate::script::vm::stack::values::{Returned, Value};

pub struct Call<'a> {
    pub bridge: Bridge<'a>,
    pub name: &'static str,
}

impl<'a> Call<'a> {
    /// Arguments count from 0, starting with the one after `self`.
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
        read(self.bridge, self.argument(index)).map_err(|fault| self.name_argument(index, fault))
    }

    #[cold]
    #[inline(never)]
    fn name_argument(&self, index: usize, fault: Fault) -> Fault {
        fault.within(format!("argument {} of `{}`", index + 1, self.name))
    }

    #[inline]
    pub fn optional<T>(
        &self,
        index: usize,
        read: impl FnOnce(Bridge<'a>, Value<'a>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        self.read(index, |bridge, value| if value.is_nil() { Ok(None) } else { read(bridge, value).map(Some) })
    }

    #[inline]
    pub fn unit(&self, index: usize) -> Result<UnitId, Fault> {
        self.read(index, Bridge::unit)
    }

    pub fn units(&self, index: usize) -> Result<Vec<UnitId>, Fault> {
        self.read(index, Bridge::units)
    }

    #[inline]
    pub fn place(&self, index: usize) -> Result<Tile, Fault> {
        self.read(index, Bridge::place)
    }

    #[inline]
    pub fn id(&self, index: usize, kind: Kind) -> Result<Id, Fault> {
        self.read(index, |bridge, value| bridge.callers_id(value, kind))
    }

    #[inline]
    pub fn id_or_removed(&self, index: usize, kind: Kind) -> Result<Id, Fault> {
        self.read(index, |bridge, value| bridge.id_or_removed(value, kind))
    }

    pub fn command(&self, index: usize) -> Result<Command, Fault> {
        self.read(index, |bridge, value| bridge.command(value, bridge.stack.calling_mod()))
    }

    /// How many units a query over all of them has to look at.
    pub fn unit_count(&self) -> Result<usize, Fault> {
        self.bridge.read_battle(|battle| Ok(battle.state().units.len()))
    }

    /// Answers a question about the battle, and charges `work` to the budget.
    #[inline]
    pub fn query<T: Outgoing<'a>>(&self, work: usize, query: impl FnOnce(&Battle) -> Result<T, Fault>) -> Returned<'a> {
        self.bridge.spend(work)?;
        self.bridge.push(self.bridge.read_battle(query)?)
    }

    /// Returns the value to Lua, or else nil with the refusal's code and message.
    pub fn answer<T: Outgoing<'a>>(&self, result: Result<T, Refusal>) -> Returned<'a> {
        match result {
            Ok(value) => self.bridge.push(value),
            Err(refusal) => self.bridge.push((Value::Nil, refusal.code().as_str(), refusal.to_string())),
        }
    }

    /// Returns the refusal `NotAllowed` to Lua.
    pub fn refuse(&self, reason: &'static str) -> Returned<'a> {
        self.answer::<()>(Err(Refusal::NotAllowed(reason)))
    }

    pub fn change<T: Outgoing<'a>>(
        &self,
        permission: Permission,
        change: impl FnOnce(&mut Battle) -> Result<T, Failure>,
    ) -> Returned<'a> {
        self.bridge.spend(40)?;
        let result = self.bridge.stack.host.change_battle(self.bridge.serial, permission, self.name, change)?;
        self.answer(result)
    }

    pub fn effect<T: Outgoing<'a>>(&self, effect: impl FnOnce(&mut Battle) -> Result<T, Failure>) -> Returned<'a> {
        self.change(Permission::Effects, effect)
    }

    /// Like `effect`, but a commander may cause it too, if all the actors take its orders.
    pub fn order<T: Outgoing<'a>>(
        &self,
        actors: impl IntoIterator<Item = impl Into<Actor>>,
        effect: impl FnOnce(&mut Battle) -> Result<T, Failure>,
    ) -> Returned<'a> {
        let is_commander = self.bridge.stack.host.permission() == Permission::Command;
        self.change(Permission::Command, |battle| {
            if is_commander {
                for actor in actors {
                    self.check_takes_orders(battle, actor.into())?;
                }
            }
            effect(battle)
        })
    }

    fn check_takes_orders(&self, battle: &Battle, actor: Actor) -> Result<(), Failure> {
        let side = battle.state().side_of(actor);
        if Some(side) != battle.viewpoint() {
            let name = self.name;
            let owner = &battle[side].name;
            let problem =
                format!("`{name}` is not allowed on a unit or formation of {owner}: a commander has only its own side");
            return Err(Fault::new(problem).about(name).into());
        }
        if let Some(status) = orders::status_ignoring_player(battle, actor) {
            let problem = format!("it takes no orders while it has the status {}", status.about.id);
            return Err(Refusal::Unsuitable(problem).into());
        }
        Ok(())
    }
}
