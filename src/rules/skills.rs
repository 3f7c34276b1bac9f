//! Using skills.

use super::refusal::require;
use super::*;

impl Battle {
    /// The turns until a skill is ready: 0 when it is.
    pub fn cooldown(&self, unit: UnitId, skill: Id) -> u32 {
        let used = self[unit].ready_on.iter().find(|entry| entry.0 == skill);
        used.map_or(0, |entry| entry.1.saturating_sub(self.turn()))
    }

    /// Everything about a skill's use in a phase but its target.
    pub fn check_skill_ready(&self, unit: UnitId, skill: Id, phase: Phase) -> Result<(), Refusal> {
        let needed = self.rules().skills[skill].phase;
        require(needed == phase, Refusal::WrongPhase(needed))?;
        require(phase == Phase::Attack || !self[unit].turn.moved, Refusal::AlreadyMoved)?;
        require(self.kind_of(unit).skills.contains(&skill), Refusal::NoSuchSkill(skill))?;
        let wait = self.cooldown(unit, skill);
        require(wait == 0, Refusal::Cooldown { skill, ready_on: self.turn() + wait })?;
        if phase == Phase::Attack {
            self.check_free_to_fight(unit)?;
            require(self[unit].turn.attacks == 0 && !self[unit].turn.acted, Refusal::OutOfAttacks)?;
        }
        Ok(())
    }

    /// Gives the target as the skill will receive it.
    pub fn check_skill_target(&self, unit: UnitId, skill: Id, target: Target) -> Result<Target, Failure> {
        let (definition, side) = (&self.rules().skills[skill], self[unit].side);
        let aimed_at = match target {
            Target::Unit(other) => Some(other).filter(|&other| self[other].alive()),
            Target::Tile(tile) => self.unit_at(tile),
            Target::None => None,
        };
        let (target, tile) = match (definition.target, target) {
            (TargetKind::None, _) => (Target::None, self[unit].at),
            (TargetKind::Tile, Target::Tile(tile)) => (target, tile),
            (TargetKind::Tile, Target::Unit(other)) => (Target::Tile(self[other].at), self[other].at),
            (TargetKind::Tile, Target::None) => return Err(Refusal::WrongTarget("a tile").into()),
            (kind, _) => {
                let (friendly, wanted) = match kind {
                    TargetKind::Ally => (true, "a living ally"),
                    _ => (false, "a living enemy"),
                };
                let other = aimed_at.filter(|&other| (self[other].side == side) == friendly);
                let other = other.ok_or(Refusal::WrongTarget(wanted))?;
                require(self.sees(side, other), Refusal::Hidden)?;
                (Target::Unit(other), self[other].at)
            }
        };
        require(self.ground().bounds().contains(tile), Refusal::WrongTarget("on the map"))?;
        let (distance, range) = (self[unit].at.distance(tile), definition.range);
        require(distance <= range, Refusal::TooFar { distance, range })?;
        if let Some(can_use) = definition.can_use {
            require(self.rules().scripts.skill_allows(can_use, self, unit, target)?, Refusal::SkillDeclines(skill))?;
        }
        Ok(target)
    }

    pub(super) fn use_skill(&mut self, unit: UnitId, skill: Id, target: Target) -> Result<(), Fault> {
        let Skill { phase, cooldown, effect, .. } = self.rules().skills[skill];
        self.emit(Event::SkillUsed { unit, skill, target, ready_on: self.turn().saturating_add(cooldown) });
        if let Some(effect) = effect {
            self.privileged(|battle, scripts| scripts.use_skill(effect, battle, unit, target))?;
        }
        if phase == Phase::Attack {
            self.emit(Event::AttacksSpent { unit });
        }
        Ok(())
    }
}
