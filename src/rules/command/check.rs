//! Checking a command: a typed refusal, or a plan that cannot be refused.

use crate::grid::{Facing, Tile};
use crate::rules::combat::{skills, weapons};
use crate::rules::command::{Command, Move, Target, orders};
use crate::rules::content::{Id, TunableValues};
use crate::rules::formation::{Seating, membership};
use crate::rules::movement::reach;
use crate::rules::state::{Actor, Assault, Entry, FormationId, Journey, Phase, UnitId};
use crate::rules::{Battle, Failure, Refusal, require};

pub(in crate::rules) enum Plan {
    Walk { unit: UnitId, path: Vec<Tile>, facing: Option<Facing> },
    Hold(Actor),
    Strike { attacker: UnitId, target: UnitId, weapon: Id },
    StandDown(UnitId),
    UseSkill { user: Actor, skill: Id, target: Target },
    CloseUp(FormationId),
    Travel(FormationId, Journey),
    Assault(FormationId, Assault),
    Become(FormationId, Box<Seating>),
    Reshape(FormationId, TunableValues, Box<Seating>),
}

pub(in crate::rules) fn plan(battle: &Battle, command: &Command) -> Result<Plan, Failure> {
    let Entry { actor, phase } = battle.active().ok_or(Refusal::BattleOver)?;
    match (actor, command) {
        (Actor::Unit(unit), _) => plan_for_unit(battle, unit, phase, command),
        (Actor::Formation(formation), Command::Member(unit, own)) => {
            require(
                !matches!(**own, Command::Attack(_) | Command::AttackWith(..)),
                Refusal::WrongPhase(Phase::Attack),
            )?;
            require(battle[*unit].formation() == Some(formation), Refusal::NotAllowed("that unit is not a member"))?;
            require(!battle[*unit].turn.moved, Refusal::AlreadyMoved)?;
            plan_for_unit(battle, *unit, phase, own)
        }
        (Actor::Formation(formation), _) => plan_for_formation(battle, formation, command),
    }
}

fn plan_for_unit(battle: &Battle, unit: UnitId, phase: Phase, command: &Command) -> Result<Plan, Failure> {
    let strike = |target, with| {
        weapons::check_attack(battle, unit, target, with, false).map(|weapon| Plan::Strike {
            attacker: unit,
            target,
            weapon,
        })
    };
    Ok(match (command, phase) {
        (Command::Member(named, own), _) => {
            require(*named == unit, Refusal::NotAllowed("that unit is not the active one"))?;
            plan_for_unit(battle, unit, phase, own)?
        }
        (&Command::Skill(skill, target), _) => {
            plan_skill(battle, skills::user_for(battle, unit, skill), (skill, target), phase)?
        }
        (Command::Pass, Phase::Attack) => Plan::StandDown(unit),
        (&Command::Attack(target), Phase::Attack) => strike(target, None)?,
        (&Command::AttackWith(target, weapon), Phase::Attack) => strike(target, Some(weapon))?,
        (_, Phase::Attack) => return Err(Refusal::WrongPhase(Phase::Move).into()),
        (Command::Attack(_) | Command::AttackWith(..), Phase::Move) => {
            return Err(Refusal::WrongPhase(Phase::Attack).into());
        }
        (Command::Pass, Phase::Move) => Plan::Walk { unit, path: Vec::new(), facing: None },
        (Command::Hold, Phase::Move) => Plan::Hold(Actor::Unit(unit)),
        (Command::Move(Move { to, via, facing }), Phase::Move) => {
            require(via.is_empty(), Refusal::NotAllowed("one unit takes waypoints only in a standing order"))?;
            Plan::Walk { unit, path: reach::path_for(battle, unit, to.unwrap_or(battle[unit].at))?, facing: *facing }
        }
        (Command::AttackArea(_) | Command::Withdraw(_) | Command::Become(_) | Command::Params(_), Phase::Move) => {
            return Err(Refusal::NotAllowed("that is a command for a formation").into());
        }
    })
}

fn plan_skill(battle: &Battle, user: Actor, (skill, target): (Id, Target), phase: Phase) -> Result<Plan, Failure> {
    skills::check_ready(battle, user, skill, phase)?;
    Ok(Plan::UseSkill { user, skill, target: skills::check_target(battle, user, skill, target)? })
}

fn plan_for_formation(battle: &Battle, formation: FormationId, command: &Command) -> Result<Plan, Failure> {
    Ok(match command {
        Command::Pass => Plan::CloseUp(formation),
        Command::Hold => Plan::Hold(Actor::Formation(formation)),
        Command::Move(order) => {
            Plan::Travel(formation, orders::check_journey(battle, Actor::Formation(formation), order)?)
        }
        &Command::Withdraw(place) => {
            Plan::Travel(formation, orders::check_withdrawal(battle, formation.into(), place)?)
        }
        &Command::AttackArea(assault) => Plan::Assault(formation, orders::check_assault(battle.bounds(), assault)?),
        &Command::Become(kind) => Plan::Become(formation, Box::new(membership::check_become(battle, formation, kind)?)),
        Command::Params(changes) => {
            let (params, seating) = membership::check_params(battle, formation, changes)?;
            Plan::Reshape(formation, params, Box::new(seating))
        }
        &Command::Skill(skill, target) if skills::skills_of(battle, formation.into()).contains(&skill) => {
            plan_skill(battle, formation.into(), (skill, target), Phase::Move)?
        }
        Command::Attack(_) | Command::AttackWith(..) => return Err(Refusal::WrongPhase(Phase::Attack).into()),
        &Command::Skill(skill, _) if battle.rules().skills[skill].phase == Phase::Attack => {
            return Err(Refusal::WrongPhase(Phase::Attack).into());
        }
        Command::Skill(..) | Command::Member(..) => {
            return Err(Refusal::NotAllowed("the formation has no such skill: name a member with `unit`").into());
        }
    })
}
