//! Using skills.

use crate::grid::Tile;
use crate::rules::combat::{attack, sight};
use crate::rules::command::Target;
use crate::rules::content::{Id, Skill, TargetKind};
use crate::rules::state::{Actor, Event, Phase, UnitId};
use crate::rules::turn::initiative;
use crate::rules::{Battle, Failure, Fault, Refusal, require};

/// Everything about a skill's use in a phase but its target.
pub fn skills_of(battle: &Battle, user: Actor) -> &[Id] {
    match user {
        Actor::Unit(unit) => &battle.kind_of(unit).skills,
        Actor::Formation(formation) => &battle.rules().formations[battle[formation].kind].skills,
    }
}

/// Whose skill it is when a unit calls for it: the unit's own, else its formation's.
pub fn user_for(battle: &Battle, unit: UnitId, skill: Id) -> Actor {
    let users = [Actor::Unit(unit), battle.state().mover(unit)];
    users.into_iter().find(|&user| skills_of(battle, user).contains(&skill)).unwrap_or(users[0])
}

fn units_of(battle: &Battle, user: Actor) -> impl Iterator<Item = UnitId> {
    let (unit, formation) = match user {
        Actor::Unit(unit) => (Some(unit), None),
        Actor::Formation(formation) => (None, Some(formation)),
    };
    unit.into_iter().chain(formation.into_iter().flat_map(|formation| battle[formation].members()))
}

/// Everything about a skill's use in a phase but its target.
pub fn check_ready(battle: &Battle, user: Actor, skill: Id, phase: Phase) -> Result<(), Refusal> {
    let needed = battle.rules().skills[skill].phase;
    require(needed == phase, Refusal::WrongPhase(needed))?;
    let moved = match user {
        Actor::Unit(unit) => battle[unit].turn.moved,
        Actor::Formation(formation) => battle[formation].moved,
    };
    require(phase == Phase::Attack || !moved, Refusal::AlreadyMoved)?;
    require(skills_of(battle, user).contains(&skill), Refusal::NoSuchSkill(skill))?;
    let wait = battle.state().cooldown(user, skill);
    require(wait == 0, Refusal::Cooldown { skill, ready_on: battle.turn() + wait })?;
    if phase == Phase::Attack {
        for unit in units_of(battle, user) {
            attack::check_free_to_fight(battle, unit)?;
            require(battle[unit].turn.attacks == 0, Refusal::OutOfAttacks)?;
        }
        require(units_of(battle, user).any(|unit| !battle[unit].turn.acted), Refusal::OutOfAttacks)?;
    }
    Ok(())
}

/// Returns the target as the skill will receive it.
pub fn check_target(battle: &Battle, user: Actor, skill: Id, target: Target) -> Result<Target, Failure> {
    let definition = &battle.rules().skills[skill];
    let side = battle.state().side_of(user);
    let aimed_at = match target {
        Target::Unit(other) => Some(other).filter(|&other| battle[other].alive()),
        Target::Tile(tile) => battle.unit_at(tile),
        Target::None => None,
    };
    let (target, tile) = match (definition.target, target) {
        (TargetKind::None, _) => {
            (Target::None, units_of(battle, user).next().map_or(Tile::default(), |unit| battle[unit].at))
        }
        (TargetKind::Tile, Target::Tile(tile)) => (target, tile),
        (TargetKind::Tile, Target::Unit(other)) => (Target::Tile(battle[other].at), battle[other].at),
        (TargetKind::Tile, Target::None) => return Err(Refusal::WrongTarget("a tile").into()),
        (kind, _) => {
            let (friendly, wanted) = match kind {
                TargetKind::Ally => (true, "a living ally"),
                _ => (false, "a living enemy"),
            };
            let other = aimed_at.filter(|&other| battle.is_friend(side, other) == friendly);
            let other = other.ok_or(Refusal::WrongTarget(wanted))?;
            require(sight::sees(battle, side, other), Refusal::Hidden)?;
            (Target::Unit(other), battle[other].at)
        }
    };
    require(battle.bounds().contains(tile), Refusal::WrongTarget("on the map"))?;
    let nearest = units_of(battle, user).map(|unit| battle[unit].at.distance(tile)).min();
    let distance = nearest.unwrap_or(0);
    let range = definition.range;
    require(distance <= range, Refusal::TooFar { distance, range })?;
    if let Some(can_use) = definition.can_use {
        require(battle.rules().scripts.skill_allows(can_use, battle, user, target)?, Refusal::SkillDeclines(skill))?;
    }
    Ok(target)
}

pub(in crate::rules) fn use_skill(battle: &mut Battle, user: Actor, skill: Id, target: Target) -> Result<(), Fault> {
    let Skill { phase, cooldown, effect, .. } = battle.rules().skills[skill];
    let Some(unit) = initiative::roller_of(battle, user) else { return Ok(()) };
    let formation = battle[unit].formation().filter(|_| user != Actor::Unit(unit));
    // Listed first, since the skill may break the formation up.
    let spent: Vec<UnitId> = units_of(battle, user).filter(|_| phase == Phase::Attack).collect();
    battle.emit(Event::SkillUsed { unit, formation, skill, target, ready_on: battle.turn().saturating_add(cooldown) });
    if let Some(effect) = effect {
        battle.privileged(|battle, scripts| scripts.use_skill(effect, battle, user, target))?;
    }
    spent.into_iter().for_each(|unit| battle.emit(Event::AttacksSpent { unit }));
    Ok(())
}
