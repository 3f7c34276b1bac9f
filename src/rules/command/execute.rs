//! Carrying out a checked command.

use crate::rules::combat::{attack, damage, skills};
use crate::rules::command::{Command, Plan, check, orders};
use crate::rules::formation::{assault, march, ranks};
use crate::rules::hooks::handlers;
use crate::rules::movement::walk;
use crate::rules::state::{Actor, Event, Order};
use crate::rules::turn::queue;
use crate::rules::{Battle, Failure, Fault};

/// Plays a command for the active unit or formation. A formation's Move or Attack becomes its standing order.
pub fn play(battle: &mut Battle, command: &Command) -> Result<(), Failure> {
    let plan = battle.raise_deferred(check::plan(battle, command))?;
    Ok(battle.transact(|battle| match plan {
        Plan::Travel(formation, journey) => {
            orders::set(battle, Actor::Formation(formation), Some(Order::Move(journey)));
            battle.play_on()
        }
        // It is the stance that decides how far an Attack goes.
        Plan::Assault(formation, assault) => {
            orders::set(battle, Actor::Formation(formation), Some(Order::Attack { assault, met: false }));
            battle.play_on()
        }
        // A unit's own move ends its standing order, but a pass does not.
        Plan::Walk { unit, .. } if *command != Command::Pass => {
            orders::set(battle, Actor::Unit(unit), None);
            carry_out(battle, plan)
        }
        _ => carry_out(battle, plan),
    })?)
}

pub(in crate::rules) fn carry_out(battle: &mut Battle, plan: Plan) -> Result<(), Fault> {
    let entry = battle.active();
    match plan {
        Plan::Walk { unit, path, facing } => walk::take_move(battle, unit, &path, facing)?,
        Plan::Hold(actor) => {
            orders::set(battle, actor, None);
            match actor {
                Actor::Unit(unit) => walk::take_move(battle, unit, &[], None)?,
                Actor::Formation(formation) => march::close_up(battle, formation)?,
            }
        }
        Plan::Strike { attacker, target, weapon } => {
            damage::strike(battle, attacker, target, weapon, false)?;
            if !attack::has_attacks_left(battle, attacker) {
                battle.emit(Event::AttacksSpent { unit: attacker });
            }
        }
        Plan::SkipAttacks(unit) => battle.emit(Event::AttacksSpent { unit }),
        Plan::UseSkill { user, skill, target } => skills::use_skill(battle, user, skill, target)?,
        Plan::CloseUp(formation) => march::close_up(battle, formation)?,
        Plan::Travel(formation, journey) => {
            march::travel(battle, formation, &journey)?;
        }
        Plan::Assault(formation, assault) => assault::carry_out(battle, formation, assault)?,
        Plan::Reshape(formation, params, seating) => ranks::reshape(battle, formation, params, *seating)?,
        Plan::Become(formation, seating) => ranks::take_seats(battle, formation, *seating)?,
    }

    handlers::run(battle)?;
    queue::requeue(battle, entry);
    Ok(())
}
