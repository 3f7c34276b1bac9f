//! When the battle goes on by itself, and when it waits for the player.

use super::animation::Animation;
use super::controls::units_of;
use super::session::Session;
use crate::ai::skill_targets;
use crate::history::Action;
use crate::rules::Battle;
use crate::rules::combat::{Engagement, attack, engagement, skills, targeting};

use crate::rules::state::{Actor, Entry, Order, Phase, UnitId};
use std::time::{Duration, Instant};

/// Stances get this much of a frame, so that a long turn never freezes the window.
const SLICE: Duration = Duration::from_millis(12);
/// With more units than this, each gets less time on screen, so that a turn takes about as long.
const UNHURRIED_UNITS: f64 = 40.0;

pub const SPEEDS: [(&str, f64); 5] = [("½×", 0.5), ("1×", 1.0), ("3×", 3.0), ("10×", 10.0), ("Instant", f64::INFINITY)];

/// How much of the player's part stances have been asked to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handover {
    Phase(u32, Phase),
    Turn(u32),
}

pub struct Pace {
    pub paused: bool,
    /// A position in `SPEEDS`.
    pub speed: usize,
    pub handover: Option<Handover>,
    /// Whether the player chooses members' attacks too.
    pub commands_members: bool,
    /// Seconds at normal speed until the next actor.
    wait: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self { paused: false, speed: 1, handover: None, commands_members: false, wait: 0.0 }
    }
}

fn has_something_to_do(battle: &Battle, unit: UnitId) -> bool {
    let can_strike = attack::check_can_attack(battle, unit).is_ok()
        && targeting::targets(battle, unit).is_ok_and(|targets| !targets.is_empty());
    let has_skill = |user: Actor| {
        skills::skills_of(battle, user).iter().any(|&skill| {
            skills::check_ready(battle, user, skill, Phase::Attack).is_ok()
                && skill_targets(battle, user, skill).is_ok_and(|targets| !targets.is_empty())
        })
    };
    can_strike || has_skill(Actor::Unit(unit)) || has_skill(battle.state().mover(unit))
}

fn is_caught(battle: &Battle, actor: Actor) -> bool {
    units_of(battle, actor).any(|unit| engagement::strongest_on(battle, unit) == Ok(Engagement::Full))
}

fn was_just_ordered(session: &Session, actor: Actor) -> bool {
    let mut this_turn =
        session.game.record().steps.iter().rev().take_while(|step| step.turn == session.battle().turn());
    this_turn.any(|step| match &step.action {
        Action::Order(ordered, _) => *ordered == actor,
        Action::OrderGroup { units, .. } => units.iter().any(|&unit| Actor::Unit(unit) == actor),
        _ => false,
    })
}

impl Pace {
    /// The active entry, if it is the player's and no order or handover already says what to do.
    pub fn awaited(&self, session: &Session) -> Option<Entry> {
        let battle = session.battle();
        let entry = battle.active().filter(|entry| {
            session.is_human(battle.state().side_of(entry.actor))
                && !self.is_handed_over(battle)
                && !battle.awaits_plans()
        })?;
        let order = battle.state().order_of(entry.actor);
        let waits = match (entry.phase, entry.actor) {
            (Phase::Attack, Actor::Unit(unit)) => {
                let follows = (battle[unit].seat.is_some() && !self.commands_members)
                    || matches!(order, Some(Order::Attack { .. }));
                !follows && has_something_to_do(battle, unit)
            }
            // A Move that has run into the enemy would otherwise stand unnoticed while its men are cut down.
            (_, actor) => order.is_none_or(|order| {
                matches!(order, Order::Move(_)) && is_caught(battle, actor) && !was_just_ordered(session, actor)
            }),
        };
        waits.then_some(entry)
    }

    fn is_handed_over(&self, battle: &Battle) -> bool {
        [Some(Handover::Phase(battle.turn(), battle.phase())), Some(Handover::Turn(battle.turn()))]
            .contains(&self.handover)
    }

    /// Whether it will play on without the player.
    pub fn is_running(&self, session: &Session) -> bool {
        let held = session.status.failure.is_some() || session.frozen.is_some();
        let paused = (self.paused || session.game.is_in_the_past()) && !self.is_handed_over(session.battle());
        !held && !paused && session.battle().active().is_some() && self.awaited(session).is_none()
    }

    /// Shows what the latest action or entry did.
    pub fn show(&mut self, session: &Session, animation: &mut Animation) {
        if SPEEDS[self.speed].1.is_finite() {
            let units = f64::from(session.battle().state().progress.living_at_turn_start);
            self.wait = self.wait.min(0.0)
                + animation.show(session.battle(), session.game.events()) * (UNHURRIED_UNITS / units).min(1.0);
        }
    }

    /// Lets the active actor's order or stance play.
    pub fn step(&mut self, session: &mut Session, animation: &mut Animation) -> bool {
        let played = session.play_on();
        if played {
            self.show(session, animation);
        }
        played
    }

    pub fn advance(&mut self, session: &mut Session, animation: &mut Animation, seconds: f64) {
        let (began, elapsed) = (Instant::now(), (seconds * SPEEDS[self.speed].1).min(10.0));
        animation.advance(elapsed);
        self.wait = (self.wait - elapsed).max(-elapsed);
        while self.wait <= 0.0 && began.elapsed() < SLICE && self.is_running(session) && self.step(session, animation) {
        }
        self.handover = self.handover.filter(|_| self.is_handed_over(session.battle()));
    }
}
