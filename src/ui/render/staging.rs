//! Turns the events of one action into motion, effects and sounds.

use egui::Vec2;

use crate::grid::Tile;
use crate::rules::command::{Target, skill_orders};
use crate::rules::content::{Id, Looks, Stat, StockSound, Weapon};
use crate::rules::state::{Event, UnitId};
use crate::rules::{Battle, StringEnum, stats};
use crate::ui::render::animation::{Animation, EffectKind};
use crate::ui::render::art::{Mount, mount_of};
use crate::ui::render::camera::middle_of;
use crate::ui::render::motion::STRIKE_TIME;
use crate::ui::render::soldiers::heading;

const BURST_TIME: f64 = 0.5;
const DUST_TIME: f64 = 0.8;
const TEXT_TIME: f64 = 0.8;
const SPENT_SHOT_TIME: f64 = 2.0;
/// In a large battle, shooters loose together at this interval.
const VOLLEY_BEAT: f64 = 0.7;
const TIME_BETWEEN_FOOTFALLS: f64 = 0.42;
/// The next actor sets off when a walk is this far done, so that their motions overlap.
const WALK_OVERLAP: f64 = 0.6;

/// How far a charge throws back the man whom it meets, in tiles.
const CHARGE_THROW: f32 = 0.6;
/// The shock of a charge runs through this many men who stand one behind the other.
const MEN_JOLTED: u32 = 3;
/// In a battle with more units than this, a number for every hit would cover the fight.
const MAX_UNITS_IN_SMALL_BATTLE: u32 = 16;

struct Stage<'a> {
    battle: &'a Battle,
    animation: &'a mut Animation,
    is_small_battle: bool,
    /// How long the next actor should wait.
    pause: f64,
    /// The delay until the latest blow or shot lands.
    time_to_land: f64,
    /// The last unit that walked, and how long the longest walk takes.
    walker: Option<(UnitId, f64)>,
}

/// Starts the animations for some events, and returns how long the next actor should wait.
pub fn stage(battle: &Battle, events: &[Event], animation: &mut Animation) -> f64 {
    let is_small_battle = battle.state().progress.living_at_turn_start <= MAX_UNITS_IN_SMALL_BATTLE;
    let mut stage = Stage { battle, animation, is_small_battle, pause: 0.0, time_to_land: 0.0, walker: None };
    for event in events {
        stage.show(event);
    }
    stage.sound_footfalls();
    stage.pause
}

fn direction_between(from: Tile, to: Tile) -> Vec2 {
    (middle_of(to) - middle_of(from)).normalized()
}

fn flight_time(from: Tile, to: Tile) -> f64 {
    0.3 + 0.045 * f64::from(from.distance(to).min(16))
}

/// A number from 0 to 1 that looks random, and differs from one unit and turn to the next.
fn scatter_of(battle: &Battle, unit: UnitId) -> f32 {
    (f64::from(unit.0 + 37 * battle.turn()) * 0.618).fract() as f32
}

impl Stage<'_> {
    fn show(&mut self, event: &Event) {
        match *event {
            Event::Stepped { unit, from, to, pushed } => self.step(unit, from, to, pushed),
            Event::StatusAdded { unit, ref status } if self.battle.rules().statuses[status.id].charges => {
                self.land_charge(unit);
            }
            Event::Attacked { attacker, target, hit, damage, weapon: (weapon, _), .. } => {
                self.attack(attacker, target, weapon, if hit { Some(damage) } else { None });
            }
            Event::Damaged { unit, amount, .. } if self.is_small_battle => {
                self.add_text(format!("-{amount:.0}"), true, unit, self.time_to_land);
            }
            Event::Healed { unit, amount, .. } if self.is_small_battle => {
                self.add_text(format!("+{amount:.0}"), false, unit, 0.0);
            }
            Event::SkillUsed { unit, skill, formation, target, .. } => {
                if self.is_small_battle || formation.is_some() {
                    self.add_text(self.battle.rules().skills.name(skill).to_owned(), false, unit, 0.0);
                }
                self.use_skill(unit, skill, target);
            }
            Event::Died { unit, .. } => self.animation.add_fall(unit, self.time_to_land),
            Event::Removed { unit } => self.animation.add_fall(unit, 0.0),
            Event::BattleEnded(_) => self.animation.start_finale(),
            Event::BattleReopened { .. } => self.animation.drop_finale(),
            _ => {}
        }
    }

    fn add_text(&mut self, text: String, is_harmful: bool, unit: UnitId, delay: f64) {
        self.animation.add_effect(EffectKind::Text { text, is_harmful }, self.battle[unit].at, delay, TEXT_TIME);
    }

    fn add_sound(&mut self, sound: StockSound, at: Tile, delay: f64) {
        self.animation.add_cue(sound.as_str().into(), Some(at), delay);
    }

    fn step(&mut self, unit: UnitId, from: Tile, to: Tile, is_pushed: bool) {
        let now = self.animation.now();
        let ends = self.animation.motions.step(unit, from, to, is_pushed, now);
        self.animation.settle_no_sooner_than(ends);
        self.pause = self.pause.max(WALK_OVERLAP * (ends - now));
        if is_pushed {
            self.animation.add_effect(EffectKind::Dust { radius: 0.6 }, from, 0.0, DUST_TIME);
            self.add_sound(StockSound::Thud, from, 0.0);
        } else {
            let longest = self.walker.map_or(0.0, |(_, longest)| longest);
            self.walker = Some((unit, longest.max(ends - now)));
        }
    }

    fn sound_footfalls(&mut self) {
        let Some((unit, duration)) = self.walker else { return };
        let kind = self.battle.kind_of(unit);
        if kind.flies {
            return;
        }
        let is_mounted = matches!(mount_of(kind), Mount::Horse | Mount::Chariot);
        let sound = if is_mounted { StockSound::Hooves } else { StockSound::March };
        for footfall in 0..(duration / TIME_BETWEEN_FOOTFALLS).ceil() as u32 {
            self.add_sound(sound, self.battle[unit].at, f64::from(footfall) * TIME_BETWEEN_FOOTFALLS);
        }
    }

    /// As the charger arrives he drives on into the man before him, who is thrown back onto those behind.
    fn land_charge(&mut self, charger: UnitId) {
        let battle = self.battle;
        let at = battle[charger].at;
        let enemy_toward = |way| battle.enemy_at(battle[charger].side, at.step(way)).is_some();
        let Some(way) = battle[charger].facing.nearest_first().find(|&way| enemy_toward(way)) else { return };
        let now = self.animation.now();
        let arrives = self.animation.motions.arrival(charger).unwrap_or(now);

        let mut throw = heading(way) * CHARGE_THROW;
        self.animation.motions.throw_back(charger, throw * 0.7, arrives);
        let mut tile = at.step(way);
        for rank in 0..MEN_JOLTED {
            let Some(enemy) = battle.enemy_at(battle[charger].side, tile) else { break };
            self.animation.motions.throw_back(enemy, throw, arrives + 0.07 * f64::from(rank));
            throw *= 0.6;
            tile = tile.step(way);
        }

        let delay = arrives - now;
        self.animation.add_effect(EffectKind::Dust { radius: 1.2 }, at.step(way), delay, DUST_TIME);
        self.animation.add_effect(EffectKind::Spark { from: at }, at.step(way), delay, STRIKE_TIME);
        self.animation.add_shake(at, delay);
        self.animation.settle_no_sooner_than(arrives + STRIKE_TIME);
        self.add_sound(StockSound::Charge, at, delay);
    }

    /// Shows a skill's own pictures, and plays its sound, if it has any.
    fn use_skill(&mut self, user: UnitId, skill: Id, target: Target) {
        let skill = &self.battle.rules().skills[skill];
        let from = self.battle[user].at;
        let to = skill_orders::aim_of(self.battle, user.into(), target);
        let mut delay = 0.0;
        if let Some(picture) = skill.looks.missile.clone() {
            delay = flight_time(from, to);
            self.animation.add_effect(EffectKind::Missile { from, picture }, to, 0.0, delay);
        }
        if let Some(picture) = skill.looks.effect.clone() {
            self.animation.add_effect(EffectKind::Burst { radius: skill.area, picture }, to, delay, BURST_TIME);
        }
        if let Some(sound) = skill.looks.sound {
            self.animation.add_cue(sound, Some(to), delay);
        }
        self.time_to_land = delay.max(STRIKE_TIME / 2.0);
        self.pause = self.pause.max(delay);
        self.animation.settle_no_sooner_than(self.animation.now() + delay);
    }

    /// `damage` is none for a miss.
    fn attack(&mut self, attacker: UnitId, target: UnitId, weapon: Id, damage: Option<f64>) {
        let battle = self.battle;
        let Some(weapon) = battle.kind_of(attacker).weapons.iter().find(|other| other.name == weapon) else { return };
        let from = battle[attacker].at;
        let to = battle[target].at;
        let is_shot = weapon.kind == Weapon::Missile;
        let now = self.animation.now();

        let mut begins = 0.0;
        if is_shot && !self.is_small_battle {
            begins = VOLLEY_BEAT - now % VOLLEY_BEAT + 0.15 * f64::from(scatter_of(battle, attacker));
        }
        self.time_to_land = begins + if is_shot { flight_time(from, to) } else { STRIKE_TIME / 2.0 };
        self.animation.motions.strike(attacker, direction_between(from, to), now + begins);
        self.animation.settle_no_sooner_than(now + self.time_to_land);

        let (usual_sound, sound_delay) =
            if is_shot { (StockSound::Volley, begins) } else { (StockSound::Clash, self.time_to_land) };
        self.animation.add_cue(weapon.looks.sound.unwrap_or(usual_sound.as_str().into()), Some(from), sound_delay);
        if is_shot {
            self.shoot(attacker, to, &weapon.looks, begins, damage.is_some());
        }
        match damage {
            Some(damage) => self.hit(attacker, target, &weapon.looks, is_shot, damage),
            None if self.is_small_battle => self.add_text("miss".to_owned(), false, target, self.time_to_land),
            None => {}
        }

        let share_of_a_strike = match (self.is_small_battle, is_shot) {
            (true, _) => 0.7,
            (false, false) => 0.16,
            (false, true) => 0.03,
        };
        self.pause = self.pause.max(share_of_a_strike * STRIKE_TIME);
    }

    fn shoot(&mut self, shooter: UnitId, to: Tile, looks: &Looks, delay: f64, hits: bool) {
        let from = self.battle[shooter].at;
        let duration = flight_time(from, to);
        if let Some(picture) = looks.missile.clone() {
            self.animation.add_effect(EffectKind::Missile { from, picture }, to, delay, duration);
            return;
        }

        let angle = std::f32::consts::TAU * scatter_of(self.battle, shooter);
        let scatter = Vec2::angled(angle) * if hits { 0.1 } else { 0.75 };
        self.animation.add_effect(EffectKind::Shot { from, scatter }, to, delay, duration);
        if !hits {
            self.animation.add_effect(EffectKind::SpentShot { from, scatter }, to, delay + duration, SPENT_SHOT_TIME);
        }
    }

    /// The target is thrown back by the share of his health that the blow takes, and further by a charge.
    fn hit(&mut self, attacker: UnitId, target: UnitId, looks: &Looks, is_shot: bool, damage: f64) {
        let battle = self.battle;
        let from = battle[attacker].at;
        let to = battle[target].at;
        let delay = self.time_to_land;
        let effect = match looks.effect.clone() {
            Some(picture) => EffectKind::Burst { radius: 0, picture },
            None => EffectKind::Spark { from },
        };
        self.animation.add_effect(effect, to, delay, STRIKE_TIME);

        let share = (damage / stats::value(battle, target, Stat::Hitpoints).max(1.0)).min(1.0) as f32;
        let mut throw = 0.1 + 0.4 * share;
        if is_shot {
            self.add_sound(StockSound::Thud, to, delay);
        } else if battle[attacker].statuses.iter().any(|status| battle.rules().statuses[status.id].charges) {
            throw += CHARGE_THROW / 2.0;
            self.animation.add_effect(EffectKind::Dust { radius: 0.8 }, to, delay, DUST_TIME);
        }
        let lands = self.animation.now() + delay;
        self.animation.motions.throw_back(target, direction_between(from, to) * throw, lands);
    }
}
