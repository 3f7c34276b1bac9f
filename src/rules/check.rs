//! Checking a command: a typed refusal, or a plan that cannot be refused.

use super::formation::Seating;
use super::refusal::require;
use super::*;
use crate::grid::{Facing, Tile};

pub(super) enum Plan {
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

impl Battle {
    /// Answers as playing the command would, and changes nothing.
    pub fn check(&self, command: &Command) -> Result<(), Failure> {
        self.plan(command).map(drop)
    }

    pub(super) fn plan(&self, command: &Command) -> Result<Plan, Failure> {
        let Entry { actor, phase } = self.active().ok_or(Refusal::BattleOver)?;
        match (actor, command) {
            (Actor::Unit(unit), _) => self.plan_for_unit(unit, phase, command),
            (Actor::Formation(formation), Command::Member(unit, own)) => {
                require(!matches!(**own, Command::Attack(_)), Refusal::WrongPhase(Phase::Attack))?;
                require(self[*unit].formation() == Some(formation), Refusal::NotAllowed("that unit is not a member"))?;
                require(!self[*unit].turn.moved, Refusal::AlreadyMoved)?;
                self.plan_for_unit(*unit, phase, own)
            }
            (Actor::Formation(formation), _) => self.plan_for_formation(formation, command),
        }
    }

    fn plan_for_unit(&self, unit: UnitId, phase: Phase, command: &Command) -> Result<Plan, Failure> {
        Ok(match (command, phase) {
            (Command::Member(named, own), _) => {
                require(*named == unit, Refusal::NotAllowed("that unit is not the active one"))?;
                self.plan_for_unit(unit, phase, own)?
            }
            (&Command::Skill(skill, target), _) => {
                self.check_skill_ready(unit, skill, phase)?;
                Plan::UseSkill { unit, skill, target: self.check_skill_target(unit, skill, target)? }
            }
            (Command::Pass, Phase::Attack) => Plan::StandDown(unit),
            (&Command::Attack(target), Phase::Attack) => {
                self.check_can_attack(unit)?;
                self.check_reach(unit, self[unit].at, self[unit].facing, target)?;
                Plan::Strike { attacker: unit, target }
            }
            (_, Phase::Attack) => return Err(Refusal::WrongPhase(Phase::Move).into()),
            (Command::Attack(_), Phase::Move) => return Err(Refusal::WrongPhase(Phase::Attack).into()),
            (Command::Pass, Phase::Move) => Plan::Walk { unit, path: Vec::new(), facing: None },
            (Command::Hold, Phase::Move) => Plan::Hold(Actor::Unit(unit)),
            (Command::Move(Move { to, via, facing }), Phase::Move) => {
                require(via.is_empty(), Refusal::NotAllowed("one unit takes waypoints only in a standing order"))?;
                Plan::Walk { unit, path: self.path_for(unit, to.unwrap_or(self[unit].at))?, facing: *facing }
            }
            (Command::AttackArea(_) | Command::Become(_), Phase::Move) => {
                return Err(Refusal::NotAllowed("that is a command for a formation").into());
            }
        })
    }

    fn plan_for_formation(&self, formation: FormationId, command: &Command) -> Result<Plan, Failure> {
        Ok(match command {
            Command::Pass => Plan::CloseUp(formation),
            Command::Hold => Plan::Hold(Actor::Formation(formation)),
            Command::Move(order) => Plan::Travel(formation, self.check_journey(Actor::Formation(formation), order)?),
            &Command::AttackArea(assault) => Plan::Assault(formation, self.check_assault(assault)?),
            &Command::Become(kind) => Plan::Become(formation, Box::new(self.check_become(formation, kind)?)),
            Command::Attack(_) => return Err(Refusal::WrongPhase(Phase::Attack).into()),
            &Command::Skill(skill, _) if self.rules().skills[skill].phase == Phase::Attack => {
                return Err(Refusal::WrongPhase(Phase::Attack).into());
            }
            Command::Skill(..) | Command::Member(..) => {
                return Err(Refusal::NotAllowed("a skill is a member's: name it with `unit`").into());
            }
        })
    }
}
