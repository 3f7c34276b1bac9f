//! Using skills.

use crate::rules::combat::{attack, sight};
use crate::rules::command::Target;
use crate::rules::content::{Id, Skill, TargetKind};
use crate::rules::state::{Event, Phase, UnitId};
use crate::rules::{Battle, Failure, Fault, Refusal, require};

/// Everything about a skill's use in a phase but its target.
pub fn check_ready(battle: &Battle, unit: UnitId, skill: Id, phase: Phase) -> Result<(), Refusal> {
    let needed = battle.rules().skills[skill].phase;
    require(needed == phase, Refusal::WrongPhase(needed))?;
    require(phase == Phase::Attack || !battle[unit].turn.moved, Refusal::AlreadyMoved)?;
    require(battle.kind_of(unit).skills.contains(&skill), Refusal::NoSuchSkill(skill))?;
    let wait = battle.state().cooldown(unit, skill);
    require(wait == 0, Refusal::Cooldown { skill, ready_on: battle.turn() + wait })?;
    if phase == Phase::Attack {
        attack::check_free_to_fight(battle, unit)?;
        require(battle[unit].turn.attacks == 0 && !battle[unit].turn.acted, Refusal::OutOfAttacks)?;
    }
    Ok(())
}

/// Returns the target as the skill will receive it.
pub fn check_target(battle: &Battle, unit: UnitId, skill: Id, target: Target) -> Result<Target, Failure> {
    let (definition, side) = (&battle.rules().skills[skill], battle[unit].side);
    let aimed_at = match target {
        Target::Unit(other) => Some(other).filter(|&other| battle[other].alive()),
        Target::Tile(tile) => battle.unit_at(tile),
        Target::None => None,
    };
    let (target, tile) = match (definition.target, target) {
        (TargetKind::None, _) => (Target::None, battle[unit].at),
        (TargetKind::Tile, Target::Tile(tile)) => (target, tile),
        (TargetKind::Tile, Target::Unit(other)) => (Target::Tile(battle[other].at), battle[other].at),
        (TargetKind::Tile, Target::None) => return Err(Refusal::WrongTarget("a tile").into()),
        (kind, _) => {
            let (friendly, wanted) = match kind {
                TargetKind::Ally => (true, "a living ally"),
                _ => (false, "a living enemy"),
            };
            let other = aimed_at.filter(|&other| (battle[other].side == side) == friendly);
            let other = other.ok_or(Refusal::WrongTarget(wanted))?;
            require(sight::sees(battle, side, other), Refusal::Hidden)?;
            (Target::Unit(other), battle[other].at)
        }
    };
    require(battle.ground().bounds().contains(tile), Refusal::WrongTarget("on the map"))?;
    let (distance, range) = (battle[unit].at.distance(tile), definition.range);
    require(distance <= range, Refusal::TooFar { distance, range })?;
    if let Some(can_use) = definition.can_use {
        require(battle.rules().scripts.skill_allows(can_use, battle, unit, target)?, Refusal::SkillDeclines(skill))?;
    }
    Ok(target)
}

pub(in crate::rules) fn use_skill(battle: &mut Battle, unit: UnitId, skill: Id, target: Target) -> Result<(), Fault> {
    let Skill { phase, cooldown, effect, .. } = battle.rules().skills[skill];
    battle.emit(Event::SkillUsed { unit, skill, target, ready_on: battle.turn().saturating_add(cooldown) });
    if let Some(effect) = effect {
        battle.privileged(|battle, scripts| scripts.use_skill(effect, battle, unit, target))?;
    }
    if phase == Phase::Attack {
        battle.emit(Event::AttacksSpent { unit });
    }
    Ok(())
}
