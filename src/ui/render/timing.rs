//! How long each action is given on the screen.

use crate::history::Game;
use crate::rules::state::{Actor, Event};
use crate::ui::render::animation::Animation;
use crate::ui::render::staging::stage;

/// With no more loose men than this, the player is asked about each in turn, and each gets his full time.
pub const MOST_IN_A_DUEL: usize = 12;
/// With more units than this, each gets less time on screen, so that a turn takes about as long.
const UNHURRIED_UNITS: f64 = 60.0;
/// Outside a duel, loose men set off close behind each other, in the time that this many would take one by one.
const UNHURRIED_WALKERS: f64 = 4.0;

/// Sets the game's latest action in motion, and gives the seconds until the next should follow.
pub fn animate_latest(game: &Game, animation: &mut Animation) -> f64 {
    let units = f64::from(game.battle().state().progress.living_at_turn_start);
    let walked_alone = game.events().iter().any(|event| matches!(event, Event::MoveEnded(Actor::Unit(_))));
    let unhurried = if walked_alone && units > MOST_IN_A_DUEL as f64 { UNHURRIED_WALKERS } else { UNHURRIED_UNITS };
    let pause = stage(game.battle(), game.events(), animation) * (unhurried / units).min(1.0);

    // Nobody strikes before all have arrived, and nobody walks off before the last blow has landed.
    let ends_a_phase =
        game.events().iter().any(|event| matches!(event, Event::PhaseStarted(_) | Event::TurnEnded { .. }));
    if ends_a_phase { pause.max(animation.time_to_settle()) } else { pause }
}
