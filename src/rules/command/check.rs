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
    SkipAttacks(UnitId),
    UseSkill { user: Actor, skill: Id, target: Target },
    CloseUp(FormationId),
    Travel(FormationId, Journey),
    Assault(FormationId, Assault),
    Become(FormationId, Box<Seating>),
    Reshape(FormationId, TunableValues, Box<Seating>),
}

pub(in crate::rules) fn plan(battle: &Battle, command: &Command) -> Result<Plan, Failure> {
    let Entry { actor, phase } = battle.active().ok_or(Refusal::BattleOver)?;
    match actor {
        Actor::Unit(unit) => plan_for_unit(battle, unit, phase, command),
        Actor::Formation(formation) => match command {
            Command::Member(unit, command) => plan_for_member(battle, formation, *unit, phase, command),
            _ => plan_for_formation(battle, formation, command),
        },
    }
}

fn plan_for_member(
    battle: &Battle,
    formation: FormationId,
    unit: UnitId,
    phase: Phase,
    command: &Command,
) -> Result<Plan, Failure> {
    let is_attack = matches!(command, Command::Attack(_) | Command::AttackWith(..));
    require(!is_attack, Refusal::WrongPhase(Phase::Attack))?;
    require(battle[unit].formation() == Some(formation), Refusal::NotAllowed("that unit is not a member"))?;
    require(!battle[unit].turn.moved, Refusal::AlreadyMoved)?;
    plan_for_unit(battle, unit, phase, command)
}

fn plan_for_unit(battle: &Battle, unit: UnitId, phase: Phase, command: &Command) -> Result<Plan, Failure> {
    match (command, phase) {
        (Command::Member(named, command), _) => {
            require(*named == unit, Refusal::NotAllowed("that unit is not the active one"))?;
            plan_for_unit(battle, unit, phase, command)
        }
        (&Command::Skill(skill, target), _) => {
            plan_skill(battle, skills::user_for(battle, unit, skill), skill, target, phase)
        }

        (Command::Pass, Phase::Attack) => Ok(Plan::SkipAttacks(unit)),
        (&Command::Attack(target), Phase::Attack) => plan_strike(battle, unit, target, None),
        (&Command::AttackWith(target, weapon), Phase::Attack) => plan_strike(battle, unit, target, Some(weapon)),
        (_, Phase::Attack) => Err(Refusal::WrongPhase(Phase::Move).into()),

        (Command::Attack(_) | Command::AttackWith(..), Phase::Move) => Err(Refusal::WrongPhase(Phase::Attack).into()),
        (Command::Pass, Phase::Move) => Ok(Plan::Walk { unit, path: Vec::new(), facing: None }),
        (Command::Hold, Phase::Move) => Ok(Plan::Hold(Actor::Unit(unit))),
        (Command::Move(order), Phase::Move) => plan_walk(battle, unit, order),
        (Command::AttackArea(_) | Command::Withdraw(_) | Command::Become(_) | Command::Params(_), Phase::Move) => {
            Err(Refusal::NotAllowed("that is a command for a formation").into())
        }
    }
}

fn plan_walk(battle: &Battle, unit: UnitId, order: &Move) -> Result<Plan, Failure> {
    require(order.via.is_empty(), Refusal::NotAllowed("one unit takes waypoints only in a standing order"))?;
    let path = reach::path_for(battle, unit, order.to.unwrap_or(battle[unit].at))?;
    Ok(Plan::Walk { unit, path, facing: order.facing })
}

fn plan_strike(battle: &Battle, attacker: UnitId, target: UnitId, weapon: Option<Id>) -> Result<Plan, Failure> {
    let weapon = weapons::check_attack(battle, attacker, target, weapon, false)?;
    Ok(Plan::Strike { attacker, target, weapon })
}

fn plan_skill(battle: &Battle, user: Actor, skill: Id, target: Target, phase: Phase) -> Result<Plan, Failure> {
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
            plan_skill(battle, formation.into(), skill, target, Phase::Move)?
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
