//! A skill as a standing order, and skills that the player keeps from the stance.
//!
//! A formation that is ordered to use a skill of its members passes the order to each who has it, and itself only
//! brings them into range.

use crate::grid::Tile;
use crate::rules::combat::skills;
use crate::rules::command::{Command, Plan, Target, check, execute, orders};
use crate::rules::content::Id;
use crate::rules::formation::march;
use crate::rules::movement::{footing, journey, placement, reach, walk};
use crate::rules::state::{Actor, Entry, Event, FormationId, Journey, Order, UnitId};
use crate::rules::{Battle, Failure, Fault, Refusal, require};

/// Those who would use a skill if the actor were ordered to: the actor itself, or else its members who have it.
pub fn users(battle: &Battle, actor: Actor, skill: Id) -> Vec<Actor> {
    let has_skill = |&user: &Actor| skills::skills_of(battle, user).contains(&skill);
    match actor {
        _ if has_skill(&actor) => vec![actor],
        Actor::Formation(formation) => battle[formation].members().map(Actor::Unit).filter(has_skill).collect(),
        Actor::Unit(_) => Vec::new(),
    }
}

/// Checks that a skill can stand as an order, and returns its target as the skill will receive it. The skill need not
/// be ready, nor the target in range.
pub fn check(battle: &Battle, actor: Actor, skill: Id, target: Target) -> Result<Target, Failure> {
    let &user = users(battle, actor, skill).first().ok_or(Refusal::NoSuchSkill(skill))?;
    let target = skills::convert_target(battle, user, skill, target)?;
    match skills::check_target(battle, user, skill, target) {
        Err(Failure::Refused(Refusal::TooFar { .. })) => Ok(target),
        checked => checked,
    }
}

/// Ends the orders that a formation's old order gave its members, and gives those that its new one does.
pub(super) fn pass_to_members(battle: &mut Battle, formation: FormationId, new: Option<&Order>) {
    if let Some(old @ Order::Skill(..)) = battle.state().order_of(formation.into()).cloned() {
        for unit in members_under(battle, formation, &old) {
            orders::set(battle, unit.into(), None);
        }
    }
    if let Some(order @ &Order::Skill(skill, _)) = new {
        for user in users(battle, formation.into(), skill) {
            if user != formation.into() {
                orders::set(battle, user, Some(order.clone()));
            }
        }
    }
}

fn members_under(battle: &Battle, formation: FormationId, order: &Order) -> Vec<UnitId> {
    battle[formation].members().filter(|&unit| battle[unit].order.as_deref() == Some(order)).collect()
}

/// Uses an ordered skill that the active entry could call for now, if there is one. Returns whether it did.
pub(super) fn use_if_due(battle: &mut Battle, entry: Entry) -> Result<bool, Fault> {
    for actor in ordered_actors(battle, entry) {
        let Some(&Order::Skill(skill, target)) = battle.state().order_of(actor) else { continue };
        if !skills::skills_of(battle, actor).contains(&skill) {
            continue;
        }
        let mut command = Command::Skill(skill, target);
        if let Actor::Unit(unit) = actor {
            command = Command::Member(unit, Box::new(command));
        }

        match Failure::separate(check::plan(battle, &command))? {
            Ok(plan) => {
                end_order(battle, actor);
                execute::carry_out(battle, plan)?;
                return Ok(true);
            }
            Err(Refusal::SkillDeclines(_) | Refusal::WrongTarget(_) | Refusal::Hidden) => end_order(battle, actor),
            Err(_) => {}
        }
    }
    Ok(false)
}

/// Those with a skill for an order, of whom an entry can act for. A member's move is its formation's entry, and a
/// formation's attack is that of any member.
fn ordered_actors(battle: &Battle, entry: Entry) -> Vec<Actor> {
    let has_order = |&actor: &Actor| matches!(battle.state().order_of(actor), Some(Order::Skill(..)));
    let mut actors = Vec::new();
    match entry.actor {
        Actor::Unit(unit) => actors.extend(battle[unit].formation().map(Actor::Formation).filter(has_order)),
        Actor::Formation(formation) => actors.extend(battle[formation].members().map(Actor::Unit).filter(has_order)),
    }
    if has_order(&entry.actor) {
        actors.push(entry.actor);
    }
    actors
}

/// An order that a formation passed to its members ends with that of the last of them.
fn end_order(battle: &mut Battle, actor: Actor) {
    let ended = battle.state().order_of(actor).cloned();
    orders::set(battle, actor, None);
    if let Actor::Unit(unit) = actor
        && let Some(formation) = battle[unit].formation()
        && let Some(ended) = ended
        && battle.state().order_of(formation.into()) == Some(&ended)
        && members_under(battle, formation, &ended).is_empty()
    {
        orders::set(battle, formation.into(), None);
    }
}

/// The tile that a skill is aimed at. With no target, that is where its user stands.
pub fn aim_of(battle: &Battle, user: Actor, target: Target) -> Tile {
    match target {
        Target::Tile(tile) => tile,
        Target::Unit(unit) if battle.state().knows(unit.into()) => battle[unit].at,
        Target::Unit(_) | Target::None => battle.state().place_of(user),
    }
}

/// The unit that must get into range: for a formation's own skill its nearest member, and else the farthest user.
fn unit_to_bring(battle: &Battle, actor: Actor, order: &Order, aim: Tile) -> Option<UnitId> {
    let &Order::Skill(skill, _) = order else { return None };
    let has_skill = skills::skills_of(battle, actor).contains(&skill);
    let distance = |&unit: &UnitId| battle[unit].at.distance(aim);
    match actor {
        Actor::Unit(unit) if has_skill => Some(unit),
        Actor::Unit(_) => None,
        Actor::Formation(formation) if has_skill => battle[formation].members().min_by_key(distance),
        Actor::Formation(formation) => members_under(battle, formation, order).into_iter().max_by_key(distance),
    }
}

/// Makes the move of an actor under a skill's order: into range, or else none. Returns false, and ends the order, if
/// it can never be carried out.
pub(super) fn move_for(battle: &mut Battle, actor: Actor, skill: Id, target: Target) -> Result<bool, Fault> {
    let place = battle.state().place_of(actor);
    let aim = aim_of(battle, actor, target);
    let is_target_lost = skills::convert_target(battle, actor, skill, target).is_err();
    let user = unit_to_bring(battle, actor, &Order::Skill(skill, target), aim).filter(|_| !is_target_lost);
    let range = if target == Target::None { u32::MAX } else { battle.rules().skills[skill].range };
    let Some(goal) = user.and_then(|user| place_in_range(battle, actor, user, aim, range)) else {
        orders::set(battle, actor, None);
        return Ok(false);
    };

    match actor {
        Actor::Unit(unit) => walk_into_range(battle, unit, goal, aim, range)?,
        Actor::Formation(formation) if goal == place => execute::carry_out(battle, Plan::CloseUp(formation))?,
        Actor::Formation(formation) => {
            let journey = Journey { via: Vec::new(), goal, facing: Some(battle[formation].facing), withdraws: false };
            march::travel(battle, formation, &journey)?;
        }
    }
    Ok(true)
}

/// The nearest place that the actor can get to, and at which `user` would have `aim` in range.
fn place_in_range(battle: &Battle, actor: Actor, user: UnitId, aim: Tile, range: u32) -> Option<Tile> {
    let place = battle.state().place_of(actor);
    let offset = battle[user].at - place;
    let is_in_range = |tile: Tile| (tile + offset).distance(aim) <= range;
    if is_in_range(place) {
        return Some(place);
    }
    let suits = |tile| {
        is_in_range(tile)
            && footing::ground_of(battle, actor).passable(tile)
            && footing::ways_of(battle, actor).connected(place, tile)
    };
    placement::nearest_tile(battle.bounds(), place, battle[user].facing, suits)
}

fn walk_into_range(battle: &mut Battle, unit: UnitId, goal: Tile, aim: Tile, range: u32) -> Result<(), Fault> {
    let start = battle[unit].at;
    let reach = reach::of(battle, unit)?;
    let in_range = reach.ends(battle).into_iter().filter(|&(tile, _)| tile.distance(aim) <= range);
    let path = match in_range.min_by_key(|&(tile, cost)| (cost, tile.distance_squared(start))) {
        Some((tile, _)) => reach.path_to(tile),
        None => journey::path_toward(battle, unit, goal)?,
    };
    let path = path.unwrap_or_default();
    let facing = path.last().unwrap_or(&start).direction_to(aim);

    // A skill of the move phase is used before the move, so one who has to walk uses it in the next turn.
    walk::take_move(battle, unit, &path, facing)
}

/// Whether the stance must leave a skill alone, because the player has reserved it or has ordered its use.
pub fn is_kept_from_stance(battle: &Battle, user: Actor, skill: Id) -> bool {
    let is_ordered = matches!(battle.state().order_of(user), Some(&Order::Skill(ordered, _)) if ordered == skill);
    is_ordered || battle.state().reserved_skills.contains(&(user, skill))
}

/// Whether a command for the active actor would use such a skill.
pub fn uses_kept_skill(battle: &Battle, command: &Command) -> bool {
    let Some(Entry { actor, .. }) = battle.active() else { return false };
    let (caller, command) = match command {
        Command::Member(unit, inner) => (Actor::Unit(*unit), &**inner),
        _ => (actor, command),
    };
    let &Command::Skill(skill, _) = command else { return false };
    let user = match caller {
        Actor::Unit(unit) => skills::user_for(battle, unit, skill),
        Actor::Formation(_) => caller,
    };
    is_kept_from_stance(battle, user, skill)
}

/// Keeps a skill from the stance, so that only an order uses it, or gives it back.
pub fn reserve(battle: &mut Battle, actor: Actor, skill: Id, is_reserved: bool) -> Result<(), Failure> {
    let users = users(battle, actor, skill);
    require(!users.is_empty(), Refusal::NoSuchSkill(skill))?;
    battle.change(|battle| {
        for user in users {
            if battle.state().reserved_skills.contains(&(user, skill)) != is_reserved {
                battle.emit(Event::SkillReserved { user, skill, is_reserved });
            }
        }
    })
}
