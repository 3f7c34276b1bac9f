//! Carrying out a checked command.

use super::check::Plan;
use super::*;
use crate::grid::{Facing, Tile};

impl Battle {
    /// The active unit or formation does this. A formation's command becomes its standing order.
    pub fn play(&mut self, command: &Command) -> Result<(), Failure> {
        let plan = self.plan(command)?;
        Ok(self.transact(|battle| match plan {
            Plan::Travel(formation, journey) => {
                battle.set_order(Actor::Formation(formation), Some(Order::Move(journey)));
                battle.play_on()
            }
            // It is the stance that decides how far an Attack goes.
            Plan::Assault(formation, assault) => {
                battle.set_order(Actor::Formation(formation), Some(Order::Attack { assault, met: false }));
                battle.play_on()
            }
            Plan::Walk { unit, .. } if *command != Command::Pass => {
                battle.set_order(Actor::Unit(unit), None);
                battle.execute(plan)
            }
            _ => battle.execute(plan),
        })?)
    }

    pub(super) fn execute(&mut self, plan: Plan) -> Result<(), Fault> {
        let entry = self.active();
        match plan {
            Plan::Walk { unit, path, facing } => self.take_move(unit, &path, facing)?,
            Plan::Hold(actor) => {
                self.set_order(actor, None);
                match actor {
                    Actor::Unit(unit) => self.take_move(unit, &[], None)?,
                    Actor::Formation(formation) => self.close_up(formation)?,
                }
            }
            Plan::Strike { attacker, target } => {
                self.strike(attacker, target, false)?;
                if self.attacks_left(attacker) == 0 {
                    self.emit(Event::AttacksSpent { unit: attacker });
                }
            }
            Plan::StandDown(unit) => self.emit(Event::AttacksSpent { unit }),
            Plan::UseSkill { unit, skill, target } => self.use_skill(unit, skill, target)?,
            Plan::CloseUp(formation) => self.close_up(formation)?,
            Plan::Travel(formation, journey) => drop(self.travel(formation, &journey)?),
            Plan::Assault(formation, assault) => self.assault(formation, assault)?,
            Plan::Become(formation, seating) => self.take_seats(formation, *seating)?,
        }
        self.run_handlers()?;
        self.requeue_displaced(entry);
        Ok(())
    }

    /// One unit's whole move.
    pub(super) fn take_move(&mut self, unit: UnitId, path: &[Tile], facing: Option<Facing>) -> Result<(), Fault> {
        self.emit(Event::MoveSpent { unit, marched: false });
        self.walk(unit, path)?;
        self.make_room()?;
        if let Some(facing) = facing {
            self.turn_to(unit, facing);
        }
        self.emit(Event::MoveEnded(Actor::Unit(unit)));
        Ok(())
    }
}
