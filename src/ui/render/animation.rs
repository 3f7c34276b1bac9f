//! Shows events as motion. The battle has already changed, so this only decides where and how things are drawn.
//!
//! All times are in seconds at normal speed.

use std::f64::consts::PI;

use egui::Vec2;
use rustc_hash::FxHashMap;

use crate::grid::Tile;
use crate::rules::Battle;
use crate::rules::command::{Target, skill_orders};
use crate::rules::content::{Id, Looks, Sprite, Weapon};
use crate::rules::state::{Event, UnitId};
use crate::ui::render::camera::middle_of;
use crate::ui::render::soldiers::Figure;

const STEP_TIME: f64 = 0.13;
const STRIKE_TIME: f64 = 0.36;
const FLIGHT_TIME: f64 = 1.4 * STRIKE_TIME;
const BURST_TIME: f64 = 0.5;
const TEXT_TIME: f64 = 0.8;

/// No more effects than this are shown at once, and no more dying units.
const MAX_EFFECTS: usize = 600;
/// A melee hit is shown as a charge if the attacker has walked at least this far in its turn.
const MIN_CHARGE_DISTANCE: u32 = 3;
/// In a battle with more units than this, a number for every hit would cover the fight.
const MAX_UNITS_IN_SMALL_BATTLE: u32 = 16;

struct Walk {
    /// The first is the tile where the walk began.
    tiles: Vec<Tile>,
    started: f64,
}

impl Walk {
    fn step_count(&self) -> usize {
        self.tiles.len() - 1
    }
}

struct Strike {
    /// A unit vector from the attacker toward the target.
    direction: Vec2,
    started: f64,
}

/// A unit that has been killed is drawn standing until the hit has landed.
struct Death {
    unit: UnitId,
    falls_at: f64,
}

pub enum EffectKind {
    Shot {
        from: Tile,
    },
    Spark {
        from: Tile,
        is_charge: bool,
    },
    Text {
        text: String,
        is_harmful: bool,
    },
    /// A mod's own missile.
    Missile {
        from: Tile,
        picture: Sprite,
    },
    /// A mod's own effect, which covers the tiles within `radius`.
    Burst {
        radius: u32,
        picture: Sprite,
    },
}

pub struct Effect {
    pub kind: EffectKind,
    pub at: Tile,
    starts: f64,
    duration: f64,
}

#[derive(Default)]
pub struct Animation {
    /// The present time. It runs faster when the game's speed is higher.
    clock: f64,
    walks: FxHashMap<UnitId, Walk>,
    strikes: FxHashMap<UnitId, Strike>,
    deaths: Vec<Death>,
    effects: Vec<Effect>,
}

fn is_small(battle: &Battle) -> bool {
    battle.state().progress.living_at_turn_start <= MAX_UNITS_IN_SMALL_BATTLE
}

impl Animation {
    /// Moves the clock on, and drops whatever has finished.
    pub fn advance(&mut self, seconds: f64) {
        self.clock += seconds;
        let now = self.clock;
        self.walks.retain(|_, walk| now < walk.started + STEP_TIME * walk.step_count() as f64);
        self.strikes.retain(|_, strike| now < strike.started + STRIKE_TIME);
        self.deaths.retain(|death| now < death.falls_at);
        self.effects.retain(|effect| now < effect.starts + effect.duration);
    }

    pub fn skip(&mut self) {
        *self = Self::default();
    }

    pub fn is_running(&self) -> bool {
        !self.walks.is_empty() || !self.effects.is_empty() || !self.strikes.is_empty() || !self.deaths.is_empty()
    }

    /// Starts the animations for some events, and returns how long the next actor should wait.
    /// That is less time than the animations take, so that one actor's motion overlaps the next one's.
    pub fn show(&mut self, battle: &Battle, events: &[Event]) -> f64 {
        let is_small_battle = is_small(battle);
        let mut most_steps = 0;
        let mut attack_pause: f64 = 0.0;
        let mut time_to_land = STRIKE_TIME;
        for event in events {
            match *event {
                Event::Stepped { unit, from, to, .. } => {
                    let walk =
                        self.walks.entry(unit).or_insert_with(|| Walk { tiles: vec![from], started: self.clock });
                    // One step of a flier may pass over several tiles.
                    walk.tiles.extend(from.line_to(to));
                    most_steps = most_steps.max(walk.step_count());
                }
                Event::Attacked { attacker, target, hit, weapon: (weapon, _), .. } => {
                    self.start_attack(battle, attacker, target, weapon, hit);
                    attack_pause = if is_small_battle { STRIKE_TIME / 1.5 } else { STRIKE_TIME / 6.0 };
                }
                Event::Damaged { unit, amount, .. } if is_small_battle => {
                    let text = EffectKind::Text { text: format!("-{amount:.0}"), is_harmful: true };
                    self.add_effect(text, battle[unit].at, time_to_land, TEXT_TIME);
                }
                Event::Healed { unit, amount, .. } if is_small_battle => {
                    let text = EffectKind::Text { text: format!("+{amount:.0}"), is_harmful: false };
                    self.add_effect(text, battle[unit].at, 0.0, TEXT_TIME);
                }
                Event::SkillUsed { unit, skill, formation, target, .. } => {
                    if is_small_battle || formation.is_some() {
                        let name = battle.rules().skills.name(skill).to_owned();
                        self.add_effect(
                            EffectKind::Text { text: name, is_harmful: false },
                            battle[unit].at,
                            0.0,
                            TEXT_TIME,
                        );
                    }
                    let takes = self.start_skill(battle, unit, skill, target);
                    time_to_land = takes.max(STRIKE_TIME);
                    attack_pause = takes.max(attack_pause);
                }
                Event::Died { unit, .. } if self.deaths.len() < MAX_EFFECTS => {
                    self.deaths.push(Death { unit, falls_at: self.clock + time_to_land });
                }
                _ => {}
            }
        }

        let walk_pause = most_steps as f64 * STEP_TIME * 0.6;
        walk_pause.max(attack_pause)
    }

    /// Shows a skill's own pictures, if it has any. Returns how long its missile is in the air.
    fn start_skill(&mut self, battle: &Battle, user: UnitId, skill: Id, target: Target) -> f64 {
        let skill = &battle.rules().skills[skill];
        let from = battle[user].at;
        let to = skill_orders::aim_of(battle, user.into(), target);
        let mut flight_time = 0.0;
        if let Some(picture) = skill.looks.missile.clone() {
            flight_time = FLIGHT_TIME;
            self.add_effect(EffectKind::Missile { from, picture }, to, 0.0, flight_time);
        }
        if let Some(picture) = skill.looks.effect.clone() {
            self.add_effect(EffectKind::Burst { radius: skill.area, picture }, to, flight_time, BURST_TIME);
        }
        flight_time
    }

    fn start_attack(&mut self, battle: &Battle, attacker: UnitId, target: UnitId, weapon: Id, hit: bool) {
        let Some(weapon) = battle.kind_of(attacker).weapons.iter().find(|other| other.name == weapon) else { return };
        let Looks { missile, effect } = weapon.looks.clone();
        let from = battle[attacker].at;
        let to = battle[target].at;
        let is_shot = weapon.kind == Weapon::Missile;
        if is_shot {
            let shot = missile.map_or(EffectKind::Shot { from }, |picture| EffectKind::Missile { from, picture });
            self.add_effect(shot, to, 0.0, FLIGHT_TIME);
        }

        if hit {
            let is_charge = !is_shot && battle[attacker].turn.walked >= MIN_CHARGE_DISTANCE;
            let delay = if is_shot { FLIGHT_TIME } else { 0.5 * STRIKE_TIME };
            let spark = EffectKind::Spark { from, is_charge };
            self.add_effect(
                effect.map_or(spark, |picture| EffectKind::Burst { radius: 0, picture }),
                to,
                delay,
                STRIKE_TIME,
            );
        } else if is_small(battle) {
            let text = EffectKind::Text { text: "miss".to_owned(), is_harmful: false };
            self.add_effect(text, to, STRIKE_TIME, TEXT_TIME / 2.0);
        }

        let direction = (middle_of(to) - middle_of(from)).normalized();
        self.strikes.insert(attacker, Strike { direction, started: self.clock });
    }

    fn add_effect(&mut self, kind: EffectKind, at: Tile, delay: f64, duration: f64) {
        if self.effects.len() < MAX_EFFECTS {
            self.effects.push(Effect { kind, at, starts: self.clock + delay, duration });
        }
    }

    /// The point of the map, in tiles, at which to draw a unit that the battle has on the tile `at`.
    #[inline]
    pub fn position(&self, unit: UnitId, at: Tile) -> Vec2 {
        let Some(walk) = self.walks.get(&unit) else { return middle_of(at) };
        let steps_taken = ((self.clock - walk.started) / STEP_TIME) as f32;
        let point_after = |steps: usize| middle_of(walk.tiles.get(steps).copied().unwrap_or(at));
        let previous = point_after(steps_taken as usize);
        let next = point_after(steps_taken as usize + 1);
        previous + (next - previous) * steps_taken.fract()
    }

    /// Puts a unit's figure into the pose of its walk and its strike.
    pub fn pose(&self, unit: UnitId, mut figure: Figure) -> Figure {
        if let Some(walk) = self.walks.get(&unit) {
            // Each unit has its own phase, so that they do not all walk in step.
            let UnitId(phase) = unit;
            let steps_taken = (self.clock - walk.started) / STEP_TIME;
            figure.stride = (steps_taken * 4.0 + f64::from(phase)).sin() as f32;
        }

        if let Some(strike) = self.strikes.get(&unit) {
            let progress = (self.clock - strike.started) / STRIKE_TIME;
            figure.thrust = (progress * PI).sin() as f32;
            // He turns toward the target as he strikes, and back again afterwards.
            let turn = (1.6 * figure.thrust).min(1.0);
            figure.forward = (figure.forward + (strike.direction - figure.forward) * turn).normalized();
        }
        figure
    }

    /// The units that are dead in the battle, but are still drawn standing.
    pub fn dying_units(&self) -> impl Iterator<Item = UnitId> {
        self.deaths.iter().map(|death| death.unit)
    }

    /// The effects that have started, each with its progress from 0 to 1.
    pub fn effects(&self) -> impl Iterator<Item = (&Effect, f32)> {
        let started = self.effects.iter().filter(|effect| effect.starts <= self.clock);
        started.map(|effect| (effect, ((self.clock - effect.starts) / effect.duration) as f32))
    }
}
