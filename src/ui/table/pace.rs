//! When the battle goes on by itself, and when it waits for the player.
//!
//! An army is given its orders as each turn begins, and the turn then plays out. A few loose men are asked one by one.

use crate::history::Game;
use crate::rules::state::Event;
use std::time::{Duration, Instant};

use super::session::Session;
use crate::ai::{self, skill_targets};
use crate::history::Action;
use crate::rules::Battle;
use crate::rules::combat::{Engagement, attack, engagement, sight, skills, targeting};
use crate::rules::command::Command;
use crate::rules::state::{Actor, Entry, Order, Phase, UnitId};
use crate::ui::input::controls::units_of;
use crate::ui::render::animation::Animation;

/// Stances get this much of a frame, so that a long turn never freezes the window.
const SLICE: Duration = Duration::from_millis(12);
/// With more units than this, each gets less time on screen, so that a turn takes about as long.
const UNHURRIED_UNITS: f64 = 60.0;
const MOST_IN_A_DUEL: usize = 12;
/// Outside a duel, loose men set off close behind each other, in the time that so many would take one by one.
const UNHURRIED_WALKERS: f64 = 4.0;

pub const SPEEDS: [(&str, f64); 5] = [("½×", 0.5), ("1×", 1.0), ("3×", 3.0), ("10×", 10.0), ("Instant", f64::INFINITY)];

/// How much of the player's part stances have been asked to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handover {
    Phase(u32, Phase),
    Turn(u32),
}

/// What a player who is running on would want to stop for, if it changed.
#[derive(PartialEq)]
struct Outlook {
    /// For each of his formations: whether it has an order, and whether it is at grips.
    own: Vec<(Actor, bool, bool)>,
    loose_have_orders: bool,
    loose_are_engaged: bool,
    enemy_formations: usize,
    last_message: Option<std::sync::Arc<str>>,
}

impl Outlook {
    fn of(session: &Session) -> Self {
        let battle = session.battle();
        let state = session.battle().state();
        let is_engaged = |unit| engagement::strongest_on(battle, unit).is_ok_and(|hold| hold != Engagement::None);
        let loose = || battle.units().filter(|&unit| battle[unit].seat.is_none() && session.commands(unit.into()));
        let is_seen = |unit| battle.sides().any(|side| session.is_human(side) && sight::sees(battle, side, unit));
        let (own, enemies): (Vec<_>, Vec<_>) =
            battle.formations().partition(|&body| session.is_human(battle[body].side));
        Self {
            own: own
                .into_iter()
                .map(|body| (body.into(), battle[body].order.is_some(), battle[body].members().any(is_engaged)))
                .collect(),
            loose_have_orders: loose().any(|unit| battle[unit].order.is_some()),
            loose_are_engaged: loose().any(is_engaged),
            enemy_formations: enemies.into_iter().filter(|&body| battle[body].members().any(is_seen)).count(),
            last_message: state.messages.last().map(|message| message.text.clone()),
        }
    }
}

pub struct Pace {
    pub paused: bool,
    /// A position in `SPEEDS`.
    pub speed: usize,
    pub handover: Option<Handover>,
    /// Whether the player chooses members' attacks too.
    pub commands_members: bool,
    /// None leaves it to the size of his army.
    pub one_by_one: Option<bool>,
    /// The turn whose orders have been given.
    ordered: Option<u32>,
    was_duel: bool,
    /// How things stood when he said to run on, and the last turn to run to.
    running_on: Option<(Outlook, u32)>,
    /// Seconds at normal speed until the next actor.
    wait: f64,
}

impl Default for Pace {
    fn default() -> Self {
        let (handover, one_by_one, ordered, running_on) = Default::default();
        Self {
            paused: false,
            speed: 1,
            handover,
            commands_members: false,
            one_by_one,
            ordered,
            running_on,
            wait: 0.0,
            was_duel: false,
        }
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

/// Whether its stance would spend a skill on this move.
fn would_use_skill(battle: &Battle, actor: Actor) -> bool {
    let is_moving = matches!(battle.state().order_of(actor), Some(Order::Move(_)));
    matches!(actor, Actor::Unit(_)) && !is_moving && ai::best_skill(battle, actor).is_ok_and(|skill| skill.is_some())
}

/// With no order, no stance of the player's choosing and nobody to fight, it holds its ground.
fn is_idle(battle: &Battle, actor: Actor) -> bool {
    let stance = match actor {
        Actor::Unit(unit) => battle[unit].stance,
        Actor::Formation(formation) => battle[formation].stance,
    };
    let has_company =
        |unit: UnitId| battle.occupancy().enemies_around(battle[unit].side, battle[unit].at).next().is_some();
    stance.is_none() && battle.state().order_of(actor).is_none() && !units_of(battle, actor).any(has_company)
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

/// Sets the latest action or entry in motion, and gives the seconds until the next should follow.
pub fn pause_after(game: &Game, animation: &mut Animation) -> f64 {
    let units = f64::from(game.battle().state().progress.living_at_turn_start);
    let walked_alone = game.events().iter().any(|event| matches!(event, Event::MoveEnded(Actor::Unit(_))));
    let unhurried = if walked_alone && units > MOST_IN_A_DUEL as f64 { UNHURRIED_WALKERS } else { UNHURRIED_UNITS };
    animation.show(game.battle(), game.events()) * (unhurried / units).min(1.0)
}

impl Pace {
    pub fn is_duel(&self, session: &Session) -> bool {
        let state = session.battle().state();
        let is_few = || state.units.iter().filter(|unit| session.is_human(unit.side)).nth(MOST_IN_A_DUEL).is_none();
        self.one_by_one.unwrap_or_else(|| !state.formations.iter().any(|body| session.is_human(body.side)) && is_few())
    }

    fn is_under_way(session: &Session) -> bool {
        !session.is_setting_up() && session.battle().outcome().is_none() && !session.battle().awaits_plans()
    }

    /// Whether the turn waits for the player to end it. In a duel it does only if someone has an order to change.
    pub fn awaits_orders(&self, session: &Session) -> bool {
        let battle = session.battle();
        let has_say = || {
            let is_duel = self.is_duel(session);
            let has_order = |unit| battle.state().order_of(battle.state().mover(unit)).is_some();
            battle.units().any(|unit| session.commands(unit.into()) && (!is_duel || has_order(unit)))
        };
        Self::is_under_way(session)
            && self.ordered != Some(battle.turn())
            && !self.is_handed_over(battle)
            && self.running_on.is_none()
            && has_say()
    }

    pub fn end_turn(&mut self, session: &Session) {
        (self.ordered, self.paused) = (Some(session.battle().turn()), false);
    }

    pub fn run_on(&mut self, session: &Session) {
        const LONGEST_RUN: u32 = 12;
        self.end_turn(session);
        self.running_on = Some((Outlook::of(session), session.battle().turn() + LONGEST_RUN));
    }

    pub fn stop_running_on(&mut self) {
        self.running_on = None;
    }

    /// The battle is now at another moment.
    pub fn jump(&mut self, session: &Session) {
        let battle = session.battle();
        (self.handover, self.running_on) = (None, None);
        self.ordered =
            battle.units().any(|unit| battle[unit].turn.moved).then(|| battle.turn()).filter(|_| self.is_duel(session));
    }

    /// The active entry, if it is the player's and no order or handover already says what to do.
    pub fn awaited(&self, session: &Session) -> Option<Entry> {
        let battle = session.battle();
        let entry = battle.active().filter(|entry| session.commands(entry.actor))?;
        let order = battle.state().order_of(entry.actor);
        let waits = || match (entry.phase, entry.actor) {
            (Phase::Attack, Actor::Unit(unit)) => {
                let aims = self.commands_members || (battle[unit].seat.is_none() && self.is_duel(session));
                aims && !matches!(order, Some(Order::Attack { .. })) && has_something_to_do(battle, unit)
            }
            // A Move that has run into the enemy would otherwise stand unnoticed while its men are cut down.
            (_, actor) => {
                let is_stuck = || {
                    matches!(order, Some(Order::Move(_)))
                        && is_caught(battle, actor)
                        && !was_just_ordered(session, actor)
                };
                self.is_duel(session) && (order.is_none() || is_stuck() || would_use_skill(battle, actor))
            }
        };
        (Self::is_under_way(session) && !self.is_handed_over(battle) && waits() && !self.awaits_orders(session))
            .then_some(entry)
    }

    fn is_handed_over(&self, battle: &Battle) -> bool {
        [Some(Handover::Phase(battle.turn(), battle.phase())), Some(Handover::Turn(battle.turn()))]
            .contains(&self.handover)
    }

    /// Whether it will play on without the player.
    pub fn is_running(&self, session: &Session) -> bool {
        let held = session.status.failure.is_some() || session.frozen.is_some() || session.is_setting_up();
        let paused = (self.paused || session.game.is_in_the_past()) && !self.is_handed_over(session.battle());
        !held
            && !paused
            && session.battle().active().is_some()
            && !self.awaits_orders(session)
            && self.awaited(session).is_none()
    }

    /// Shows what the latest action or entry did.
    pub fn show(&mut self, session: &Session, animation: &mut Animation) {
        if SPEEDS[self.speed].1.is_finite() {
            self.wait = self.wait.min(0.0) + pause_after(&session.game, animation);
        }
    }

    /// Lets the active actor's order or stance play. False if nothing was done.
    pub fn step(&mut self, session: &mut Session, animation: &mut Animation) -> bool {
        self.ordered = Some(session.battle().turn()).filter(|_| !session.battle().awaits_plans()).or(self.ordered);
        let played = session.play_on();
        if played {
            self.show(session, animation);
        }
        played
    }

    /// Whether the active one is the player's, and is to stay as it is rather than do as its stance would.
    fn stands_still(&self, session: &Session) -> bool {
        let battle = session.battle();
        let Some(Entry { actor, phase: Phase::Move }) = battle.active() else { return false };
        let is_his = session.commands(actor) && battle[battle.state().side_of(actor)].commander.is_none();
        is_his
            && !battle.awaits_plans()
            && !self.is_handed_over(battle)
            && (is_idle(battle, actor) || would_use_skill(battle, actor))
    }

    pub fn advance(&mut self, session: &mut Session, animation: &mut Animation, seconds: f64) {
        let began = Instant::now();
        let elapsed = (seconds * SPEEDS[self.speed].1).min(10.0);
        animation.advance(elapsed);
        // Duellists who have just formed up have had no orders yet.
        let is_duel = self.is_duel(session);
        if std::mem::replace(&mut self.was_duel, is_duel) && !is_duel {
            self.ordered = None;
        }
        self.wait = (self.wait - elapsed).max(-elapsed);
        loop {
            let turn = session.battle().turn();
            if self.ordered != Some(turn) && Self::is_under_way(session) {
                self.running_on.take_if(|(before, last)| turn >= *last || *before != Outlook::of(session));
                self.ordered = if self.awaits_orders(session) { self.ordered } else { Some(turn) };
            }
            let goes_on = self.wait <= 0.0 && began.elapsed() < SLICE && self.is_running(session);
            let played = goes_on
                && if self.stands_still(session) {
                    session.act(Action::Play(Command::Pass), true).is_ok()
                } else {
                    self.step(session, animation)
                };
            if !played {
                break;
            }
        }
        self.handover = self.handover.filter(|_| self.is_handed_over(session.battle()));
    }
}
