//! Scoring every tile that a unit can reach, by a stance's weights.

use super::{THREAT_HORIZON, salt, shuffled, threat_range};
use crate::grid::{Facing, Guide, Rect, Tile};
use crate::rules::*;

/// What each feature of a tile is worth. Those left at 0 are not worked out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weights {
    /// Having a target.
    pub strike: f64,
    /// Each point of damage expected on the best one.
    pub damage: f64,
    /// The share of its health that the target has lost.
    pub wounded: f64,
    pub flank: f64,
    pub rear: f64,
    /// Being on the flank or rear of a target that has moved, and so cannot turn.
    pub committed: f64,
    /// Each enemy next to the tile that would be on the unit's flank or rear.
    pub exposed: f64,
    /// Each enemy that engages the tile.
    pub engaged: f64,
    /// Each melee enemy that could strike the tile this turn.
    pub threatened: f64,
    /// Each step of distance from the nearest enemy, up to the unit's range.
    pub distance: f64,
    pub cover: f64,
    /// Each friend next to the tile.
    pub friends: f64,
    /// Each step walked.
    pub steps: f64,
    /// Each step nearer to `toward`.
    pub approach: f64,
    pub toward: Option<Tile>,
    /// Only tiles in this area, or else the unit's own, are considered.
    pub leash: Option<Area>,
    /// Where to face when there is nobody to strike.
    pub watch: Option<Tile>,
}

#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub tile: Tile,
    pub facing: Facing,
    pub score: f64,
    pub target: Option<UnitId>,
}

struct Foe {
    unit: UnitId,
    at: Tile,
    /// 0 unless it fights hand to hand.
    threat_range: u32,
}

struct Survey<'a> {
    battle: &'a Battle,
    unit: UnitId,
    weights: &'a Weights,
    weapon: Option<Weapon>,
    range: u32,
    area: Option<Area>,
    foes: Vec<Foe>,
    guide: Option<Guide>,
}

impl Survey<'_> {
    fn worth(&self, enemy: UnitId, blow: &Preview) -> Option<f64> {
        let (weights, enemy) = (self.weights, &self.battle[enemy]);
        let worth = weights.damage * blow.expected()
            + weights.wounded * (1.0 - enemy.health.share())
            + [0.0, weights.flank, weights.rear][blow.arc as usize]
            + weights.committed * f64::from(blow.arc != Arc::Front && enemy.turn.moved);
        self.area.is_none_or(|area| area.contains(enemy.at)).then_some(worth)
    }

    /// The facing, target and worth of fighting from a tile.
    fn fight_from(&self, tile: Tile, idle_facing: Facing) -> Result<(Facing, Option<UnitId>, f64), Fault> {
        let (battle, weights) = (self.battle, self.weights);
        if self.weapon == Some(Weapon::Melee) {
            let posture = battle.posture(self.unit, tile, idle_facing, |enemy, blow| self.worth(enemy, blow))?;
            let worth = posture.target.and_then(|(enemy, blow)| self.worth(enemy, &blow));
            let value = worth.map_or(0.0, |worth| weights.strike + worth) + weights.exposed * f64::from(posture.exposed_to);
            return Ok((posture.facing, posture.target.map(|target| target.0), value));
        }
        // Foes are sorted by distance from the start. A shooter among many looks only at the first few in range.
        let mut best: Option<(UnitId, f64)> = None;
        let in_range = |foe: &&Foe| tile.distance(foe.at) <= self.range && battle.ground().clear_line(tile, foe.at);
        for foe in self.foes.iter().filter(|_| self.weapon.is_some()).filter(in_range).take(3) {
            let worth = self.worth(foe.unit, &battle.preview_from(self.unit, tile, foe.unit)?);
            best = best.filter(|best| Some(best.1) >= worth).or(worth.map(|worth| (foe.unit, worth)));
        }
        let nearest = self.foes.iter().min_by_key(|foe| tile.spread(foe.at));
        let facing = nearest.and_then(|foe| tile.direction_to(foe.at)).unwrap_or(idle_facing);
        Ok((facing, best.map(|best| best.0), best.map_or(0.0, |best| weights.strike + best.1)))
    }

    /// All that is cheap to know of a tile.
    fn position_score(&self, tile: Tile, steps: u32) -> f64 {
        let (battle, weights) = (self.battle, self.weights);
        let mut score = weights.steps * f64::from(steps);
        if let Some(guide) = &self.guide {
            let (remaining, spread) = guide.rank(tile);
            let gained = f64::from(guide.remaining(battle[self.unit].at)) - f64::from(remaining);
            // Of tiles equally many steps away, the one most nearly on the line.
            score += weights.approach * (gained - (spread as f64).sqrt() / 1000.0);
        }
        if weights.threatened != 0.0 {
            let threats = self.foes.iter().filter(|foe| tile.distance(foe.at) <= foe.threat_range).count();
            score += weights.threatened * threats as f64;
        }
        if weights.distance != 0.0 {
            let nearest = self.foes.iter().map(|foe| tile.distance(foe.at)).fold(self.range.max(1), u32::min);
            score += weights.distance * f64::from(nearest);
        }
        if weights.cover != 0.0 {
            score += weights.cover * battle.terrain_at(tile).map_or(0.0, |terrain| terrain.cover);
        }
        if weights.friends != 0.0 {
            let others = tile.neighbours().filter_map(|next| battle.unit_at(next)).filter(|&other| other != self.unit);
            score += weights.friends * others.filter(|&other| battle[other].side == battle[self.unit].side).count() as f64;
        }
        score
    }

    fn engagers(&self, tile: Tile) -> Result<f64, Fault> {
        let adjacent = self.foes.iter().filter(|foe| self.weights.engaged != 0.0 && foe.at.distance(tile) == 1);
        adjacent.map(|foe| Ok(f64::from(self.battle.engages(foe.unit, tile)? != Engagement::None))).sum()
    }
}

/// The best tile and facing for a unit's move now. Staying put is always among the choices.
pub fn best_move(battle: &Battle, unit: UnitId, weights: &Weights) -> Result<Choice, Fault> {
    let Unit { at: start, side, facing, .. } = battle[unit];
    let (steps, range, weapon) = (battle.steps(unit)?, battle.range_of(unit), battle.kind_of(unit).weapon);
    let horizon = if weights.threatened == 0.0 { range.max(1) } else { range.max(THREAT_HORIZON / 2) };
    let mut foes: Vec<Foe> = (battle.seen_enemies(side, Rect::around(start, steps + horizon)).into_iter())
        .map(|enemy| {
            let matters = weights.threatened != 0.0 && battle.kind_of(enemy).weapon == Some(Weapon::Melee);
            Foe { unit: enemy, at: battle[enemy].at, threat_range: if matters { threat_range(battle, enemy) } else { 0 } }
        })
        .collect();
    let salt = salt(battle, Actor::Unit(unit));
    if weapon != Some(Weapon::Melee) {
        foes.sort_by_key(|foe| (start.spread(foe.at), shuffled(salt, u64::from(foe.unit.0))));
    }
    let guide = weights.toward.filter(|_| weights.approach != 0.0).map(|goal| {
        // Others will move before long, so only terrain is worth a detour.
        battle.guide(unit, goal, steps, |_| false).unwrap_or(Guide::straight(goal))
    });
    let survey = Survey { battle, unit, weights, weapon, range, area: battle.area_of(unit), foes, guide };

    let reach = battle.reach(unit)?;
    let mut best: Option<(Choice, u64)> = None;
    for tile in reach.ends(battle) {
        if !battle[unit].alive() || (tile != start && weights.leash.is_some_and(|leash| !leash.contains(tile))) {
            continue;
        }
        let watched = weights.watch.or(weights.toward).and_then(|place| tile.direction_to(place));
        let idle_facing = || watched.or(start.direction_to(tile)).unwrap_or(facing);
        let mut choice = Choice { tile, facing, score: survey.position_score(tile, reach.cost(tile).unwrap_or(0)), target: None };
        if survey.foes.iter().any(|foe| tile.distance(foe.at) <= range.max(1)) {
            let (facing, target, worth) = survey.fight_from(tile, idle_facing())?;
            let score = choice.score + worth + weights.engaged * survey.engagers(tile)?;
            choice = Choice { tile, facing, score, target };
        } else {
            choice.facing = idle_facing();
        }
        // Staying put wins a tie, and the rest are drawn by lot.
        let lot = if tile == start { u64::MAX } else { shuffled(salt, (tile.x as u64) << 32 | tile.y as u64) };
        if best.is_none_or(|(best, best_lot)| (choice.score, lot) > (best.score, best_lot)) {
            best = Some((choice, lot));
        }
    }
    Ok(best.map_or(Choice { tile: start, facing, score: 0.0, target: None }, |best| best.0))
}
