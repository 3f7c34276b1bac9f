//! Predicts what would come of an Attack, by playing it out on a few copies of the battle.

use std::collections::BTreeSet;

use crate::history::Action;
use crate::rules::combat::AttackArc;
use crate::rules::state::{Actor, Event, UnitId};
use crate::rules::{Battle, StringEnum};

const TRIALS: u64 = 3;
/// Each trial is played for no more turns than this.
const MAX_TURNS: u32 = 9;
/// In a battle with more units than this, a forecast would hold up the window.
const MAX_UNITS: usize = 260;

/// The lines of a tooltip: a title, when the attack would land, and the likely losses.
///
/// Returns `None` if the battle is too large, or if the orders cannot be played out.
pub fn forecast_attack(battle: &Battle, own: &[UnitId], enemies: &[UnitId], orders: &[Action]) -> Option<Vec<String>> {
    if battle.units().count() > MAX_UNITS {
        return None;
    }

    let mut forecast = Forecast {
        ours: Party::new(battle, own)?,
        theirs: Party::new(battle, enemies)?,
        turns_to_strike: Vec::new(),
        opening_attacks: [0; 3],
        total_turns: 0,
    };
    for seed in 0..TRIALS {
        forecast.play_trial(battle, orders, seed)?;
    }
    Some(forecast.describe(battle))
}

/// The attackers or the defenders, and what has happened to them in all the trials so far.
struct Party {
    /// The formation of the first unit, or that unit itself if it is loose. A trial ends when it is gone.
    main_actor: Actor,
    units: BTreeSet<UnitId>,
    total_losses: usize,
    times_broken: u64,
}

impl Party {
    /// Returns `None` if there are no units.
    fn new(battle: &Battle, units: &[UnitId]) -> Option<Self> {
        let main_actor = battle.state().mover(*units.first()?);
        Some(Self { main_actor, units: units.iter().copied().collect(), total_losses: 0, times_broken: 0 })
    }

    fn survives_in(&self, trial: &Battle) -> bool {
        trial.state().is_alive(self.main_actor)
    }

    fn record_result(&mut self, before: &Battle, after: &Battle) {
        self.total_losses += self.units.iter().filter(|&&unit| before[unit].alive() && !after[unit].alive()).count();
        if matches!(self.main_actor, Actor::Formation(_)) && !self.survives_in(after) {
            self.times_broken += 1;
        }
    }

    fn average_losses(&self) -> f64 {
        (self.total_losses as f64 / TRIALS as f64).round()
    }

    fn usually_breaks(&self) -> bool {
        2 * self.times_broken > TRIALS
    }
}

struct Forecast {
    ours: Party,
    theirs: Party,
    /// For each trial in which ours attacked at all, the turn in which they first did. The present turn is 1.
    turns_to_strike: Vec<u32>,
    /// The number of attacks in those turns, for each `AttackArc`.
    opening_attacks: [u32; 3],
    /// How long all the trials have lasted between them.
    total_turns: u32,
}

impl Forecast {
    /// Returns `None` if an order is refused or a mod fails.
    fn play_trial(&mut self, battle: &Battle, orders: &[Action], seed: u64) -> Option<()> {
        let mut trial = battle.fork_without_hiding(seed);
        // A battle keeps no events until they are first asked for.
        let mut events = Vec::new();
        trial.take_events_into(&mut events);
        for order in orders {
            order.perform(&mut trial).ok()?;
        }

        let mut first_strike_turn = None;
        while trial.turn() < battle.turn() + MAX_TURNS && self.is_undecided(&trial) {
            let turn = trial.turn();
            trial.run(1, |_| {}).ok()?;
            self.total_turns += 1;
            trial.take_events_into(&mut events);
            for event in &events {
                let Some(arc) = self.arc_of_our_attack(event) else { continue };
                if first_strike_turn.is_none() {
                    first_strike_turn = Some(turn);
                }
                if first_strike_turn == Some(turn) {
                    self.opening_attacks[arc as usize] += 1;
                }
            }
        }

        if let Some(turn) = first_strike_turn {
            self.turns_to_strike.push(turn - battle.turn() + 1);
        }
        self.ours.record_result(battle, &trial);
        self.theirs.record_result(battle, &trial);
        Some(())
    }

    fn is_undecided(&self, trial: &Battle) -> bool {
        trial.outcome().is_none() && self.ours.survives_in(trial) && self.theirs.survives_in(trial)
    }

    /// The arc that was struck, if the event is an attack by one of ours on one of theirs.
    fn arc_of_our_attack(&self, event: &Event) -> Option<AttackArc> {
        let Event::Attacked { attacker, target, arc, .. } = event else { return None };
        if self.ours.units.contains(attacker) && self.theirs.units.contains(target) { Some(*arc) } else { None }
    }

    /// Of arcs that were struck equally often, the earliest in `AttackArc::ALL` is chosen.
    fn most_struck_arc(&self) -> AttackArc {
        let arcs = AttackArc::ALL.iter().copied().rev();
        arcs.max_by_key(|&arc| self.opening_attacks[arc as usize]).unwrap_or(AttackArc::Front)
    }

    fn describe(mut self, battle: &Battle) -> Vec<String> {
        let enemy = battle.label(self.theirs.main_actor);
        let title = format!("Attack {enemy}");
        if self.turns_to_strike.is_empty() {
            return vec![title, format!("They would not come to blows within {MAX_TURNS} turns.")];
        }

        self.turns_to_strike.sort_unstable();
        let median = self.turns_to_strike[self.turns_to_strike.len() / 2];
        let when = if median == 1 { "this turn".to_owned() } else { format!("in {median} turns") };
        let strike = format!("Strikes {when}, mostly on their {}.", self.most_struck_arc());

        let turns = self.total_turns.div_ceil(TRIALS as u32);
        let period = if turns == 1 { "this turn".to_owned() } else { format!("over {turns} turns") };
        let our_losses = self.ours.average_losses();
        let their_losses = self.theirs.average_losses();
        let losses = format!("Likely losses {period}: {our_losses} of yours, {their_losses} of theirs.");
        let mut lines = vec![title, strike, losses];
        if self.theirs.usually_breaks() {
            lines.push(format!("With your other orders, {enemy} would likely break by then."));
        } else if self.ours.usually_breaks() {
            lines.push("Yours would likely break by then.".to_owned());
        }
        lines
    }
}
