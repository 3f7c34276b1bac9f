//! Using skills.

use crate::grid::Tile;
use crate::rules::combat::{attack, sight};
use crate::rules::command::Target;
use crate::rules::content::{Id, Skill, TargetKind};
use crate::rules::state::{Actor, Event, Phase, UnitId};
use crate::rules::turn::initiative;
use crate::rules::{Battle, Failure, Fault, Refusal, require};

pub fn skills_of(battle: &Battle, user: Actor) -> &[Id] {
    match user {
        Actor::Unit(unit) => &battle.kind_of(unit).skills,
        Actor::Formation(formation) => &battle.rules().formations[battle[formation].kind].skills,
    }
}

/// Whose skill it is when a unit calls for it: the unit's own, else its formation's.
pub fn user_for(battle: &Battle, unit: UnitId, skill: Id) -> Actor {
    let own = Actor::Unit(unit);
    let mover = battle.state().mover(unit);
    let has_skill = |user| skills_of(battle, user).contains(&skill);
    if !has_skill(own) && has_skill(mover) { mover } else { own }
}

/// The unit itself, or the formation's members.
fn units_of(battle: &Battle, user: Actor) -> impl Iterator<Item = UnitId> {
    // A chain of two parts, one of them empty, gives both cases the same type without allocating.
    let mut lone_unit = None;
    let mut seats: &[Option<UnitId>] = &[];
    match user {
        Actor::Unit(unit) => lone_unit = Some(unit),
        Actor::Formation(formation) => seats = &battle[formation].seats,
    }
    lone_unit.into_iter().chain(seats.iter().flatten().copied())
}

/// Checks everything about using a skill in a phase, except its target.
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

/// Checks a skill's target, and returns it as the skill will receive it.
pub fn check_target(battle: &Battle, user: Actor, skill: Id, target: Target) -> Result<Target, Failure> {
    let definition = &battle.rules().skills[skill];
    let target = convert_target(battle, user, skill, target)?;
    let tile = match target {
        Target::Tile(tile) => tile,
        Target::Unit(other) => battle[other].at,
        Target::None => units_of(battle, user).next().map_or(Tile::default(), |unit| battle[unit].at),
    };
    require(battle.bounds().contains(tile), Refusal::WrongTarget("on the map"))?;

    let distance = units_of(battle, user).map(|unit| battle[unit].at.distance(tile)).min().unwrap_or(0);
    let range = definition.range;
    require(distance <= range, Refusal::TooFar { distance, range })?;

    if let Some(can_use) = definition.can_use {
        let is_allowed = battle.rules().scripts.skill_allows(can_use, battle, user, target)?;
        require(is_allowed, Refusal::SkillDeclines(skill))?;
    }
    Ok(target)
}

/// Converts a target to the kind that a skill takes. A unit stands for its tile, and a tile for the unit on it.
pub(in crate::rules) fn convert_target(
    battle: &Battle,
    user: Actor,
    skill: Id,
    target: Target,
) -> Result<Target, Refusal> {
    let kind = battle.rules().skills[skill].target;
    match kind {
        TargetKind::None => Ok(Target::None),
        TargetKind::Tile => match target {
            Target::Tile(_) => Ok(target),
            Target::Unit(other) if battle.state().knows(other.into()) => Ok(Target::Tile(battle[other].at)),
            Target::Unit(_) | Target::None => Err(Refusal::WrongTarget("a tile")),
        },
        TargetKind::Ally | TargetKind::Enemy => {
            let side = battle.state().side_of(user);
            let wants_ally = kind == TargetKind::Ally;
            let wanted = if wants_ally { "a living ally" } else { "a living enemy" };
            let other = living_unit_at(battle, target).ok_or(Refusal::WrongTarget(wanted))?;
            require(battle.is_friend(side, other) == wants_ally, Refusal::WrongTarget(wanted))?;
            require(sight::sees(battle, side, other), Refusal::Hidden)?;
            Ok(Target::Unit(other))
        }
    }
}

fn living_unit_at(battle: &Battle, target: Target) -> Option<UnitId> {
    match target {
        Target::Unit(unit) if battle.state().knows(unit.into()) && battle[unit].alive() => Some(unit),
        Target::Tile(tile) => battle.unit_at(tile),
        Target::Unit(_) | Target::None => None,
    }
}

pub(in crate::rules) fn use_skill(battle: &mut Battle, user: Actor, skill: Id, target: Target) -> Result<(), Fault> {
    let Skill { phase, cooldown, effect, .. } = battle.rules().skills[skill];
    let Some(unit) = initiative::initiative_unit(battle, user) else { return Ok(()) };
    let formation = if user == Actor::Unit(unit) { None } else { battle[unit].formation() };
    // The units that give up their attacks are listed first, since the skill may break the formation up.
    let spent: Vec<UnitId> = if phase == Phase::Attack { units_of(battle, user).collect() } else { Vec::new() };

    battle.emit(Event::SkillUsed { unit, formation, skill, target, ready_on: battle.turn().saturating_add(cooldown) });
    if let Some(effect) = effect {
        battle.privileged(|battle, scripts| scripts.use_skill(effect, battle, user, target))?;
    }
    for unit in spent {
        battle.emit(Event::AttacksSpent { unit });
    }
    Ok(())
}
