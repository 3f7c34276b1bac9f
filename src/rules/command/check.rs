//! Checking a command: a typed refusal, or a plan that cannot be refused.

use crate::grid::{Facing, Tile};
use crate::rules::combat::{attack, skills};
use crate::rules::command::{Command, Move, Target, orders};
use crate::rules::content::Id;
use crate::rules::formation::{Seating, membership};
use crate::rules::movement::reach;
use crate::rules::state::{Actor, Assault, Entry, FormationId, Journey, Phase, UnitId};
use crate::rules::{Battle, Failure, Refusal, require};

pub(in crate::rules) enum Plan {
    Walk { unit: UnitId, path: Vec<Tile>, facing: Option<Facing> },
    Hold(Actor),
    Strike { attacker: UnitId, target: UnitId },
    StandDown(UnitId),
    UseSkill { unit: UnitId, skill: Id, target: Target },
    CloseUp(FormationId),
    Travel(FormationId, Journey),
    Assault(FormationId, Assault),
    Become(FormationId, Box<Seating>),
}

pub(in crate::rules) fn plan(battle: &Battle, command: &Command) -> Result<Plan, Failure> {
    let Entry { actor, phase } = battle.active().ok_or(Refusal::BattleOver)?;
    match (actor, command) {
        (Actor::Unit(unit), _) => plan_for_unit(battle, unit, phase, command),
        (Actor::Formation(formation), Command::Member(unit, own)) => {
            require(!matches!(**own, Command::Attack(_)), Refusal::WrongPhase(Phase::Attack))?;
            require(battle[*unit].formation() == Some(formation), Refusal::NotAllowed("that unit is not a member"))?;
            require(!battle[*unit].turn.moved, Refusal::AlreadyMoved)?;
            plan_for_unit(battle, *unit, phase, own)
        }
        (Actor::Formation(formation), _) => plan_for_formation(battle, formation, command),
    }
}

fn plan_for_unit(battle: &Battle, unit: UnitId, phase: Phase, command: &Command) -> Result<Plan, Failure> {
    Ok(match (command, phase) {
        (Command::Member(named, own), _) => {
            require(*named == unit, Refusal::NotAllowed("that unit is not the active one"))?;
            plan_for_unit(battle, unit, phase, own)?
        }
        (&Command::Skill(skill, target), _) => {
            skills::check_ready(battle, unit, skill, phase)?;
            Plan::UseSkill { unit, skill, target: skills::check_target(battle, unit, skill, target)? }
        }
        (Command::Pass, Phase::Attack) => Plan::StandDown(unit),
        (&Command::Attack(target), Phase::Attack) => {
            attack::check_can_attack(battle, unit)?;
            attack::check_reach(battle, unit, battle[unit].at, battle[unit].facing, target)?;
            Plan::Strike { attacker: unit, target }
        }
        (_, Phase::Attack) => return Err(Refusal::WrongPhase(Phase::Move).into()),
        (Command::Attack(_), Phase::Move) => return Err(Refusal::WrongPhase(Phase::Attack).into()),
        (Command::Pass, Phase::Move) => Plan::Walk { unit, path: Vec::new(), facing: None },
        (Command::Hold, Phase::Move) => Plan::Hold(Actor::Unit(unit)),
        (Command::Move(Move { to, via, facing }), Phase::Move) => {
            require(via.is_empty(), Refusal::NotAllowed("one unit takes waypoints only in a standing order"))?;
            Plan::Walk { unit, path: reach::path_for(battle, unit, to.unwrap_or(battle[unit].at))?, facing: *facing }
        }
        (Command::AttackArea(_) | Command::Become(_), Phase::Move) => {
            return Err(Refusal::NotAllowed("that is a command for a formation").into());
        }
    })
}

fn plan_for_formation(battle: &Battle, formation: FormationId, command: &Command) -> Result<Plan, Failure> {
    Ok(match command {
        Command::Pass => Plan::CloseUp(formation),
        Command::Hold => Plan::Hold(Actor::Formation(formation)),
        Command::Move(order) => {
            Plan::Travel(formation, orders::check_journey(battle, Actor::Formation(formation), order)?)
        }
        &Command::AttackArea(assault) => Plan::Assault(formation, orders::check_assault(battle.ground(), assault)?),
        &Command::Become(kind) => Plan::Become(formation, Box::new(membership::check_become(battle, formation, kind)?)),
        Command::Attack(_) => return Err(Refusal::WrongPhase(Phase::Attack).into()),
        &Command::Skill(skill, _) if battle.rules().skills[skill].phase == Phase::Attack => {
            return Err(Refusal::WrongPhase(Phase::Attack).into());
        }
        Command::Skill(..) | Command::Member(..) => {
            return Err(Refusal::NotAllowed("a skill is a member's: name it with `unit`").into());
        }
    })
}
