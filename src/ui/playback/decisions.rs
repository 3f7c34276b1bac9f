//! Whether one of the player's troops has a decision for him to make.

use crate::ai::{self, skill_targets};
use crate::history::{Action, Game};
use crate::rules::Battle;
use crate::rules::combat::{Engagement, attack, engagement, skills, targeting};
use crate::rules::state::{Actor, Order, Phase, UnitId};
use crate::ui::input::actors::{own_stance, units_of};

fn has_skill_to_use(battle: &Battle, user: Actor) -> bool {
    skills::skills_of(battle, user).iter().any(|&skill| {
        skills::check_ready(battle, user, skill, Phase::Attack).is_ok()
            && skill_targets(battle, user, skill).is_ok_and(|targets| !targets.is_empty())
    })
}

/// Whether it can strike someone, or it or its formation can use a skill, in the attack phase.
pub fn has_something_to_do(battle: &Battle, unit: UnitId) -> bool {
    let can_strike = attack::check_can_attack(battle, unit).is_ok()
        && targeting::targets(battle, unit).is_ok_and(|targets| !targets.is_empty());
    can_strike || has_skill_to_use(battle, Actor::Unit(unit)) || has_skill_to_use(battle, battle.state().mover(unit))
}

/// Whether its stance would spend a skill on this move.
pub fn would_use_skill(battle: &Battle, actor: Actor) -> bool {
    let is_moving = matches!(battle.state().order_of(actor), Some(Order::Move(_) | Order::Skill(..)));
    matches!(actor, Actor::Unit(_)) && !is_moving && ai::best_skill(battle, actor).is_ok_and(|skill| skill.is_some())
}

/// Whether it has no order, no stance of the player's choosing and no enemy beside it. It then holds its ground.
pub fn is_idle(battle: &Battle, actor: Actor) -> bool {
    let stance = own_stance(battle, actor);
    let is_beside_an_enemy =
        |unit: UnitId| battle.occupancy().enemies_around(battle[unit].side, battle[unit].at).next().is_some();
    stance.is_none() && battle.state().order_of(actor).is_none() && !units_of(battle, actor).any(is_beside_an_enemy)
}

/// Whether it has a Move from an earlier turn, and has run into the enemy. The order would otherwise stand unnoticed
/// while its men are cut down.
pub fn is_stuck(game: &Game, actor: Actor) -> bool {
    let battle = game.battle();
    let is_fully_engaged = |unit| engagement::strongest_on(battle, unit) == Ok(Engagement::Full);
    matches!(battle.state().order_of(actor), Some(Order::Move(_)))
        && units_of(battle, actor).any(is_fully_engaged)
        && !was_ordered_this_turn(game, actor)
}

fn was_ordered_this_turn(game: &Game, actor: Actor) -> bool {
    let mut this_turn = game.record().steps.iter().rev().take_while(|step| step.turn == game.battle().turn());
    this_turn.any(|step| match &step.action {
        Action::Order(ordered, _) => *ordered == actor,
        Action::OrderGroup { units, .. } => units.iter().any(|&unit| Actor::Unit(unit) == actor),
        _ => false,
    })
}
