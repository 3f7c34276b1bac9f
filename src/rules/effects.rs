//! Changes that skills, handlers, tests and the console make directly.

use super::refusal::require;
use super::*;
use crate::grid::{Facing, Tile};
use std::rc::Rc;

impl Battle {
    /// A transaction around a change that cannot itself fail.
    pub(super) fn change(&mut self, change: impl FnOnce(&mut Self)) -> Result<(), Failure> {
        self.transact(|battle| {
            change(battle);
            Ok(())
        })
    }

    pub(super) fn check_alive(&self, unit: UnitId) -> Result<(), Refusal> {
        require(self[unit].alive(), Refusal::NotAllowed("that unit is no longer on the board"))
    }

    /// Ignores armour. The dead take no harm.
    pub fn damage(&mut self, unit: UnitId, amount: f64, source: Option<UnitId>) -> Result<(), Failure> {
        Ok(self.transact(|battle| battle.wound(unit, amount, source, None))?)
    }

    pub fn heal(&mut self, unit: UnitId, amount: f64) -> Result<(), Failure> {
        self.change(|battle| battle.restore(unit, amount))
    }

    /// An attack out of turn, which does not use up the attacker's own.
    pub fn attack(&mut self, attacker: UnitId, target: UnitId) -> Result<(), Failure> {
        self.check_alive(attacker)?;
        require(self.kind_of(attacker).weapon.is_some(), Refusal::Unarmed)?;
        self.check_free_to_fight(attacker)?;
        self.check_reach(attacker, self[attacker].at, self[attacker].facing, target)?;
        Ok(self.transact(|battle| battle.strike(attacker, target, true))?)
    }

    /// Moves a unit to any free tile, whatever its engagement. Its steps follow the straight line.
    pub fn push(&mut self, unit: UnitId, to: Tile) -> Result<(), Failure> {
        self.check_alive(unit)?;
        let start = self[unit].at;
        if to != start {
            self.check_vacant(to)?;
        }
        self.change(|battle| {
            for to in start.line_to(to) {
                if battle.check_vacant(to).is_ok() {
                    battle.emit(Event::Stepped { unit, from: battle[unit].at, to, pushed: true });
                }
            }
        })
    }

    /// Two units change tiles, whatever their engagement.
    pub fn swap_tiles(&mut self, one: UnitId, other: UnitId) -> Result<(), Failure> {
        self.check_alive(one)?;
        self.check_alive(other)?;
        let (here, there) = (self[one].at, self[other].at);
        self.change(|battle| {
            if one != other {
                battle.emit(Event::Stepped { unit: one, from: here, to: there, pushed: true });
                battle.emit(Event::Stepped { unit: other, from: there, to: here, pushed: true });
            }
        })
    }

    pub fn face(&mut self, unit: UnitId, facing: Facing) -> Result<(), Failure> {
        self.check_alive(unit)?;
        self.change(|battle| battle.turn_to(unit, facing))
    }

    /// Ends a unit's move, or takes away the steps of one that is still to come this turn.
    pub fn halt(&mut self, unit: UnitId) -> Result<(), Failure> {
        self.change(|battle| battle.emit(Event::Halted { unit }))
    }

    /// Lasts for `turns`, this one included, or until removed. Adding one that the unit has replaces it.
    pub fn add_status(
        &mut self,
        unit: UnitId,
        id: Id,
        turns: Option<u32>,
        modifiers: Vec<Modifier>,
    ) -> Result<(), Failure> {
        let last_turn = turns.map(|turns| self.turn().max(1).saturating_add(turns) - 1);
        self.change(|battle| {
            if battle[unit].alive() {
                battle.emit(Event::StatusAdded { unit, status: Status { id, last_turn, modifiers } });
            }
        })
    }

    pub fn has_status(&self, unit: UnitId, status: Id) -> bool {
        self[unit].statuses.iter().any(|held| held.id == status)
    }

    pub fn remove_status(&mut self, unit: UnitId, status: Id) -> Result<(), Failure> {
        self.change(|battle| {
            if battle.has_status(unit, status) {
                battle.emit(Event::StatusRemoved { unit, status });
            }
        })
    }

    /// None goes back to the type's own.
    pub fn set_stance(&mut self, actor: Actor, stance: Option<Id>) -> Result<(), Failure> {
        self.change(|battle| battle.emit(Event::StanceSet { actor, stance }))
    }

    pub fn log(&mut self, text: String) -> Result<(), Failure> {
        self.change(|battle| battle.emit(Event::Logged(text)))
    }

    pub fn mark(&mut self, tile: Tile, mark: Option<Mark>) -> Result<(), Failure> {
        require(self.ground().bounds().contains(tile), Refusal::OffMap(tile))?;
        self.change(|battle| battle.emit(Event::Marked { tile, mark }))
    }

    pub fn spawn(&mut self, side: SideId, setup: &UnitSetup) -> Result<UnitId, Failure> {
        self.check_vacant(setup.at)?;
        self.check_name_free(setup.name.as_deref())?;
        self.transact(|battle| battle.place_unit(side, setup))
    }

    pub(super) fn check_name_free(&self, name: Option<&str>) -> Result<(), Refusal> {
        let taken = name.is_some_and(|name| self.named(name).is_some_and(|actor| self.is_alive(actor)));
        require(!taken, Refusal::NotAllowed("that name is taken"))
    }

    /// The latest unit, else formation, of that name.
    pub fn named(&self, name: &str) -> Option<Actor> {
        self.unit_named(name).map(Actor::Unit).or_else(|| self.formation_named(name).map(Actor::Formation))
    }

    pub fn unit_named(&self, name: &str) -> Option<UnitId> {
        self.state().units.iter().rposition(|unit| unit.name.as_deref() == Some(name)).map(|at| UnitId(at as u32))
    }

    pub fn formation_named(&self, name: &str) -> Option<FormationId> {
        let formations = &self.state().formations;
        formations.iter().rposition(|body| body.name.as_deref() == Some(name)).map(|at| FormationId(at as u32))
    }

    pub(super) fn place_unit(&mut self, side: SideId, setup: &UnitSetup) -> Result<UnitId, Failure> {
        let unit = UnitId(self.state().units.len() as u32);
        require(unit.index() < limits::UNITS, Refusal::NotAllowed("a battle has at most 50,000 units"))?;
        let hitpoints = self.rules().units[setup.kind].stats[0];
        let body = Unit {
            name: setup.name.as_deref().map(Rc::from),
            kind: setup.kind,
            side,
            at: setup.at,
            facing: setup.facing,
            life: Life::Alive,
            health: Health { points: hitpoints, out_of: hitpoints },
            stance: setup.stance,
            order: None,
            seat: None,
            statuses: Vec::new(),
            ready_on: Vec::new(),
            turn: UnitTurn::default(),
        };
        self.emit(Event::Spawned { unit, body: Box::new(body) });
        if self.turn() > 0 {
            self.enter_turn(unit)?;
        }
        Ok(unit)
    }

    /// Takes a unit off the board without a death.
    pub fn remove(&mut self, unit: UnitId) -> Result<(), Failure> {
        self.check_alive(unit)?;
        Ok(self.transact(|battle| battle.take_off_board(unit))?)
    }

    pub(super) fn take_off_board(&mut self, unit: UnitId) -> Result<(), Fault> {
        self.emit(Event::Removed { unit });
        self.lose_member(unit)
    }
}
