//! What would come of an Attack, found by playing it out in a few forks.

use std::collections::BTreeSet;

use crate::history::Action;
use crate::rules::combat::AttackArc;
use crate::rules::state::{Actor, Event, UnitId};
use crate::rules::{Battle, StringEnum};

const TRIES: u64 = 3;
const HORIZON: u32 = 9;
/// In a larger battle it would hold the window up.
const MOST_UNITS: usize = 260;

#[derive(Default)]
struct Tally {
    turns_to_strike: Vec<u32>,
    blows: [u32; 3],
    losses: [usize; 2],
    breaks: [u64; 2],
}

/// A title, and then a line on each of time and losses.
pub fn of_attack(battle: &Battle, own: &[UnitId], enemies: &[UnitId], orders: &[Action]) -> Option<Vec<String>> {
    let (&first, &target) = own.first().zip(enemies.first()).filter(|_| battle.units().count() <= MOST_UNITS)?;
    let bodies = [first, target].map(|unit| battle.state().mover(unit));
    let mut tally = Tally::default();

    let parties = [own, enemies].map(|units| units.iter().copied().collect::<BTreeSet<_>>());
    for seed in 0..TRIES {
        let mut fork = battle.rehearsal(seed);
        let mut events = Vec::new();
        let mut struck = None;
        fork.swap_events(&mut events);
        orders.iter().try_for_each(|order| order.perform(&mut fork).map(drop)).ok()?;
        while fork.outcome().is_none()
            && fork.turn() < battle.turn() + HORIZON
            && bodies.iter().all(|&body| fork.state().is_alive(body))
        {
            let turn = fork.turn();
            fork.run(1, |_| {}).ok()?;
            fork.swap_events(&mut events);
            for event in &events {
                if let Event::Attacked { attacker, target, arc, .. } = event
                    && parties[0].contains(attacker)
                    && parties[1].contains(target)
                    && *struck.get_or_insert(turn) == turn
                {
                    tally.blows[*arc as usize] += 1;
                }
            }
        }
        tally.turns_to_strike.extend(struck.map(|turn| turn - battle.turn() + 1));
        for side in 0..2 {
            tally.losses[side] +=
                parties[side].iter().filter(|&&unit| !fork[unit].alive() && battle[unit].alive()).count();
            tally.breaks[side] +=
                u64::from(matches!(bodies[side], Actor::Formation(_)) && !fork.state().is_alive(bodies[side]));
        }
    }
    Some(tally.describe(&battle.label(bodies[1])))
}

impl Tally {
    fn describe(&mut self, enemy: &str) -> Vec<String> {
        self.turns_to_strike.sort_unstable();
        let Some(&turns) = self.turns_to_strike.get(self.turns_to_strike.len() / 2) else {
            return vec![format!("Attack {enemy}"), format!("They would not come to blows within {HORIZON} turns.")];
        };
        let arc = AttackArc::ALL.iter().rev().max_by_key(|&&arc| self.blows[arc as usize]).unwrap_or(&AttackArc::Front);
        let when = if turns == 1 { "Strikes this turn".to_owned() } else { format!("Strikes in {turns} turns") };
        let end = match self.breaks.map(|count| 2 * count > TRIES) {
            [_, true] => format!(" {enemy} would likely break."),
            [true, _] => " Yours would likely break.".to_owned(),
            _ => String::new(),
        };
        let [ours, theirs] = self.losses.map(|lost| (lost as f64 / TRIES as f64).round());
        vec![
            format!("Attack {enemy}"),
            format!("{when}, mostly on their {arc}.{end}"),
            format!("Likely losses: {ours} of yours, {theirs} of theirs."),
        ]
    }
}
