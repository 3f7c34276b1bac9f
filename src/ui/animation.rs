//! Showing events as motion. The battle has already changed: this only decides where things are drawn.

use super::camera::middle_of;
use crate::grid::Tile;
use crate::rules::Battle;
use crate::rules::content::Weapon;
use crate::rules::state::{Event, UnitId};
use egui::Vec2;
use rustc_hash::FxHashMap;

/// In seconds at normal speed.
const STEP: f64 = 0.09;
const BLOW: f64 = 0.3;
const AFTERMATH: f64 = 0.8;
const MOST_EFFECTS: usize = 400;

struct Walk {
    tiles: Vec<Tile>,
    began: f64,
}

pub enum Sight {
    Shot { from: Tile },
    Swing { from: Tile },
    Text { text: String, harmful: bool },
    Fall(UnitId),
}

pub struct Effect {
    pub sight: Sight,
    pub at: Tile,
    began: f64,
    lasts: f64,
}

#[derive(Default)]
pub struct Animation {
    /// Runs faster at higher speeds.
    clock: f64,
    walks: FxHashMap<UnitId, Walk>,
    effects: Vec<Effect>,
}

impl Animation {
    pub fn advance(&mut self, seconds: f64) {
        self.clock += seconds;
        let clock = self.clock;
        self.walks.retain(|_, walk| clock < walk.began + STEP * (walk.tiles.len() - 1) as f64);
        self.effects.retain(|effect| clock < effect.began + effect.lasts);
    }

    pub fn skip(&mut self) {
        (self.walks, self.effects) = Default::default();
    }

    pub fn is_running(&self) -> bool {
        !self.walks.is_empty() || !self.effects.is_empty()
    }

    /// Gives how long the next actor should wait, which is less than the motion lasts so that they overlap.
    pub fn show(&mut self, battle: &Battle, events: &[Event]) -> f64 {
        let (mut longest_walk, mut pause) = (0, 0.0_f64);
        for event in events {
            let mut add = |sight, at, delay: f64, lasts| {
                if self.effects.len() < MOST_EFFECTS {
                    self.effects.push(Effect { sight, at, began: self.clock + delay, lasts });
                }
                pause = pause.max(BLOW / 3.0);
            };
            let text = |text: String, harmful| Sight::Text { text, harmful };
            match *event {
                Event::Stepped { unit, from, to, .. } => {
                    let walk = self.walks.entry(unit).or_insert_with(|| Walk { tiles: vec![from], began: self.clock });
                    walk.tiles.push(to);
                    longest_walk = longest_walk.max(walk.tiles.len() - 1);
                }
                Event::Attacked { attacker, target, hit, weapon, .. } => {
                    let (from, at) = (battle[attacker].at, battle[target].at);
                    let is_shot = weapon.1 == Weapon::Missile;
                    add(if is_shot { Sight::Shot { from } } else { Sight::Swing { from } }, at, 0.0, BLOW);
                    if !hit {
                        add(text("miss".to_owned(), false), at, BLOW, AFTERMATH / 2.0);
                    }
                }
                Event::Damaged { unit, amount, .. } => {
                    add(text(format!("-{amount:.0}"), true), battle[unit].at, BLOW, AFTERMATH)
                }
                Event::Healed { unit, amount, .. } => {
                    add(text(format!("+{amount:.0}"), false), battle[unit].at, 0.0, AFTERMATH)
                }
                Event::SkillUsed { unit, skill, .. } => {
                    add(text(battle.rules().skills.name(skill).to_owned(), false), battle[unit].at, 0.0, AFTERMATH)
                }
                Event::Died { unit, .. } => add(Sight::Fall(unit), battle[unit].at, 0.0, BLOW + AFTERMATH),
                _ => {}
            }
        }
        let walkers_share = if self.walks.len() > 8 && events.len() > 20 { 1.0 } else { 0.5 };
        pause.max(longest_walk as f64 * STEP * walkers_share)
    }

    /// In tiles.
    #[inline]
    pub fn position(&self, unit: UnitId, at: Tile) -> Vec2 {
        let Some(walk) = self.walks.get(&unit) else { return middle_of(at) };
        let steps = ((self.clock - walk.began) / STEP) as f32;
        let along = |index: usize| middle_of(walk.tiles.get(index).copied().unwrap_or(at));
        along(steps as usize) + (along(steps as usize + 1) - along(steps as usize)) * steps.fract()
    }

    /// Those that have begun, each with how far through it is.
    pub fn effects(&self) -> impl Iterator<Item = (&Effect, f32)> {
        let begun = self.effects.iter().filter(|effect| effect.began <= self.clock);
        begun.map(|effect| (effect, ((self.clock - effect.began) / effect.lasts) as f32))
    }
}
