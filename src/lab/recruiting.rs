//! Spending a budget on an army, from whatever troops the rules have.

use crate::ai::shuffled;
use crate::rules::content::{Category, Id, Ruleset, Stat, UnitType};
use crate::rules::stats::modifiers;

/// Melee troops who are up to this much faster than is usual stand in the line. Faster ones go on the wings.
const LINE_SPEED: f64 = 1.25;
/// The least and the most of the budget that go on shooters, and as much on the wings.
const SMALL_SHARES: [f64; 2] = [0.12, 0.26];
/// More men than this are split into several bodies.
const MOST_IN_A_BODY: u32 = 36;
/// The line is bought in this many parts, each of which may be of another type.
const LINE_PARTS: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Line,
    Wing,
    Shooters,
}

pub struct Body {
    pub role: Role,
    pub troops: Id,
    pub men: u32,
    pub formation: Id,
}

struct Recruiter<'a> {
    rules: &'a Ruleset,
    candidates: &'a [&'a UnitType],
    seed: u64,
    choices_made: u64,
    money: f64,
    army: Vec<Body>,
}

/// Whether an army could be made of it.
pub fn is_recruit(unit: &UnitType) -> bool {
    let is_rank_and_file = matches!(unit.category, Category::Melee | Category::Ranged);
    is_rank_and_file && unit.cost > 0.0 && !unit.weapons.is_empty() && unit.default_formation.is_some()
}

/// A line of foot, with shooters and faster troops if there are any. What is left over would not buy one more man.
pub fn recruit(rules: &Ruleset, candidates: &[&UnitType], budget: f64, seed: u64) -> Vec<Body> {
    let mut recruiter = Recruiter { rules, candidates, seed, choices_made: 0, money: budget, army: Vec::new() };
    let [least, most] = SMALL_SHARES;
    for role in [Role::Shooters, Role::Wing] {
        let share = least + (most - least) * recruiter.choose(100) as f64 / 100.0;
        recruiter.buy(role, share * budget);
    }
    for parts_left in (1..=LINE_PARTS).rev() {
        recruiter.buy(Role::Line, recruiter.money / f64::from(parts_left));
    }
    recruiter.spend_the_rest();
    recruiter.army
}

impl Recruiter<'_> {
    /// A number below `count`.
    fn choose(&mut self, count: usize) -> usize {
        self.choices_made += 1;
        (shuffled(self.seed, self.choices_made) % count as u64) as usize
    }

    fn role_of(&self, unit: &UnitType) -> Role {
        let speed = |unit: &UnitType| modifiers::of_type(self.rules, unit, Stat::Speed);
        let mut melee_speeds: Vec<f64> = self
            .candidates
            .iter()
            .filter(|other| other.category == Category::Melee)
            .map(|other| speed(other))
            .collect();
        melee_speeds.sort_by(f64::total_cmp);
        match melee_speeds.get(melee_speeds.len().saturating_sub(1) / 2) {
            // Where everybody shoots, shooters make the line.
            None => Role::Line,
            Some(_) if unit.category == Category::Ranged => Role::Shooters,
            Some(usual) if speed(unit) > LINE_SPEED * usual => Role::Wing,
            Some(_) => Role::Line,
        }
    }

    /// The unit's usual formation, or else the first that it falls back on for which there are enough men.
    fn formation_for(&self, unit: &UnitType, men: u32) -> Option<Id> {
        let mut shapes = std::iter::successors(unit.default_formation, |&shape| self.rules.formations[shape].prior);
        shapes.find(|&shape| self.rules.formations[shape].min.max(1) <= men as usize)
    }

    /// Spends up to `money` on one of the types of a role that it buys enough of. If there is none, it spends nothing.
    fn buy(&mut self, role: Role, money: f64) {
        let men_for = |unit: &UnitType| (money / unit.cost) as u32;
        let mut suitable = self.candidates.to_vec();
        suitable.retain(|unit| self.role_of(unit) == role && self.formation_for(unit, men_for(unit)).is_some());
        if suitable.is_empty() {
            return;
        }

        let unit = suitable[self.choose(suitable.len())];
        let bodies = men_for(unit).div_ceil(MOST_IN_A_BODY);
        let men = men_for(unit) / bodies;
        let Some(formation) = self.formation_for(unit, men) else { return };
        for _ in 0..bodies {
            self.army.push(Body { role, troops: unit.about.id, men, formation });
            self.money -= unit.cost * f64::from(men);
        }
    }

    /// Adds a man at a time to each body that can be afforded one.
    fn spend_the_rest(&mut self) {
        let mut has_bought = true;
        while has_bought {
            has_bought = false;
            for body in self.army.iter_mut().rev() {
                let cost = self.rules.units[body.troops].cost;
                if cost <= self.money {
                    body.men += 1;
                    self.money -= cost;
                    has_bought = true;
                }
            }
        }
    }
}
