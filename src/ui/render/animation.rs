//! Showing events as motion. The battle has already changed: this only decides where and how things are drawn.

use egui::Vec2;
use rustc_hash::FxHashMap;

use super::camera::middle_of;
use super::soldiers::Figure;
use crate::grid::Tile;
use crate::rules::Battle;
use crate::rules::content::Weapon;
use crate::rules::state::{Event, UnitId};

/// In seconds at normal speed.
const STEP: f64 = 0.13;
const BLOW: f64 = 0.36;
const AFTERMATH: f64 = 0.8;
const MOST_EFFECTS: usize = 600;
/// A blow after a run of so many tiles lands as a charge.
const RUN_UP: u32 = 3;
/// In a larger battle, numbers for every blow would cover the fight.
const MOST_UNITS_NUMBERED: u32 = 16;

struct Walk {
    tiles: Vec<Tile>,
    began: f64,
}

pub enum Sight {
    Shot { from: Tile },
    Spark { from: Tile, is_charge: bool },
    Text { text: String, harmful: bool },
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
    /// When each began, and which way it goes.
    blows: FxHashMap<UnitId, (f64, Vec2)>,
    /// The dead stand until the blow has landed.
    falling: Vec<(UnitId, f64)>,
    effects: Vec<Effect>,
}

impl Animation {
    pub fn advance(&mut self, seconds: f64) {
        self.clock += seconds;
        let clock = self.clock;
        self.walks.retain(|_, walk| clock < walk.began + STEP * (walk.tiles.len() - 1) as f64);
        self.blows.retain(|_, (began, _)| clock < *began + BLOW);
        self.falling.retain(|&(_, lands)| clock < lands);
        self.effects.retain(|effect| clock < effect.began + effect.lasts);
    }

    pub fn skip(&mut self) {
        *self = Self::default();
    }

    pub fn is_running(&self) -> bool {
        !(self.walks.is_empty() && self.effects.is_empty() && self.blows.is_empty() && self.falling.is_empty())
    }

    /// Gives how long the next actor should wait, which is less than the motion lasts so that they overlap.
    pub fn show(&mut self, battle: &Battle, events: &[Event]) -> f64 {
        let mut longest_walk = 0;
        let mut pause = 0.0_f64;
        let is_numbered = battle.state().progress.living_at_turn_start <= MOST_UNITS_NUMBERED;
        for event in events {
            let mut add = |sight, at, delay: f64, lasts| {
                if self.effects.len() < MOST_EFFECTS {
                    self.effects.push(Effect { sight, at, began: self.clock + delay, lasts });
                }
            };
            let text = |text: String, harmful| Sight::Text { text, harmful };
            match *event {
                Event::Stepped { unit, from, to, .. } => {
                    let walk = self.walks.entry(unit).or_insert_with(|| Walk { tiles: vec![from], began: self.clock });
                    walk.tiles.push(to);
                    longest_walk = longest_walk.max(walk.tiles.len() - 1);
                }
                Event::Attacked { attacker, target, hit, weapon, .. } => {
                    let from = battle[attacker].at;
                    let at = battle[target].at;
                    let is_shot = weapon.1 == Weapon::Missile;
                    if is_shot {
                        add(Sight::Shot { from }, at, 0.0, 1.4 * BLOW);
                    }
                    if hit {
                        let is_charge = !is_shot && battle[attacker].turn.walked >= RUN_UP;
                        add(Sight::Spark { from, is_charge }, at, BLOW * if is_shot { 1.4 } else { 0.5 }, BLOW);
                    } else if is_numbered {
                        add(text("miss".to_owned(), false), at, BLOW, AFTERMATH / 2.0);
                    }
                    self.blows.insert(attacker, (self.clock, (middle_of(at) - middle_of(from)).normalized()));
                    pause = pause.max(BLOW / if is_numbered { 1.5 } else { 6.0 });
                }
                Event::Damaged { unit, amount, .. } if is_numbered => {
                    add(text(format!("-{amount:.0}"), true), battle[unit].at, BLOW, AFTERMATH)
                }
                Event::Healed { unit, amount, .. } if is_numbered => {
                    add(text(format!("+{amount:.0}"), false), battle[unit].at, 0.0, AFTERMATH)
                }
                Event::SkillUsed { unit, skill, formation, .. } if is_numbered || formation.is_some() => {
                    add(text(battle.rules().skills.name(skill).to_owned(), false), battle[unit].at, 0.0, AFTERMATH);
                }
                Event::Died { unit, .. } if self.falling.len() < MOST_EFFECTS => {
                    self.falling.push((unit, self.clock + BLOW))
                }
                _ => {}
            }
        }
        pause.max(longest_walk as f64 * STEP * 0.6)
    }

    /// In tiles.
    #[inline]
    pub fn position(&self, unit: UnitId, at: Tile) -> Vec2 {
        let Some(walk) = self.walks.get(&unit) else { return middle_of(at) };
        let steps = ((self.clock - walk.began) / STEP) as f32;
        let along = |index: usize| middle_of(walk.tiles.get(index).copied().unwrap_or(at));
        along(steps as usize) + (along(steps as usize + 1) - along(steps as usize)) * steps.fract()
    }

    pub fn pose(&self, unit: UnitId, mut figure: Figure) -> Figure {
        if let Some(walk) = self.walks.get(&unit) {
            figure.stride = ((self.clock - walk.began) / STEP * 4.0 + f64::from(unit.0)).sin() as f32;
        }
        if let Some(&(began, way)) = self.blows.get(&unit) {
            figure.thrust = ((self.clock - began) / BLOW * std::f64::consts::PI).sin() as f32;
            figure.ahead = (figure.ahead + (way - figure.ahead) * (1.6 * figure.thrust).min(1.0)).normalized();
        }
        figure
    }

    pub fn falling(&self) -> impl Iterator<Item = UnitId> {
        self.falling.iter().map(|&(unit, _)| unit)
    }

    /// Those that have begun, each with how far through it is.
    pub fn effects(&self) -> impl Iterator<Item = (&Effect, f32)> {
        let begun = self.effects.iter().filter(|effect| effect.began <= self.clock);
        begun.map(|effect| (effect, ((self.clock - effect.began) / effect.lasts) as f32))
    }
}
