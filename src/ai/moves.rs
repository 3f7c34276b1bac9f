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
    striker: Striker<'a>,
    weights: &'a Weights,
    weapon: Option<Weapon>,
    range: u32,
    area: Option<Area>,
    foes: Vec<Foe>,
    guide: Option<Guide>,
    /// The tiles that it might reach, and what is true of each.
    window: Rect,
    facts: Vec<Facts>,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    threats: u16,
    friends: u8,
    engagers: u8,
    near_a_foe: bool,
}

impl Survey<'_> {
    fn index(&self, tile: Tile) -> usize {
        ((tile.y - self.window.min.y) * self.window.width() + tile.x - self.window.min.x) as usize
    }

    fn paint(&mut self, area: Rect, paint: impl Fn(&mut Facts)) {
        let area = area.within(self.window);
        for y in (area.min.y..=area.max.y).filter(|_| area.width() > 0) {
            let row = self.index(Tile::new(area.min.x, y));
            self.facts[row..row + area.width() as usize].iter_mut().for_each(&paint);
        }
    }

    /// Each neighbour marks the tiles that it bears on, which is far less work than each tile looking around.
    fn gather_facts(&mut self, reach: &Reach) -> Result<(), Fault> {
        let (battle, unit, weights) = (self.battle, self.unit, self.weights);
        for index in 0..self.foes.len() {
            let Foe { unit: enemy, at, threat_range } = self.foes[index];
            self.paint(Rect::around(at, self.range.max(1)), |facts| facts.near_a_foe = true);
            if threat_range > 0 {
                self.paint(Rect::around(at, threat_range), |facts| facts.threats = facts.threats.saturating_add(1));
            }
            if weights.engaged != 0.0 && self.window.grown(1).contains(at) {
                for tile in at.neighbours().filter(|&tile| battle.unit_at(tile).is_none_or(|other| other == unit)) {
                    if reach.cost(tile).is_some() && battle.engages(enemy, tile)? != Engagement::None {
                        self.paint(Rect::at(tile), |facts| facts.engagers += 1);
                    }
                }
            }
        }
        if weights.friends != 0.0 {
            let friends = battle.occupancy().within(self.window.grown(1), Sides::only(battle[unit].side));
            friends
                .filter(|friend| friend.unit != unit)
                .for_each(|friend| self.paint(Rect::around(friend.at, 1), |facts| facts.friends += 1));
        }
        Ok(())
    }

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
            let posture = self.striker.posture(tile, idle_facing, |enemy, blow| self.worth(enemy, blow))?;
            let worth = posture.target.and_then(|(enemy, blow)| self.worth(enemy, &blow));
            let value =
                worth.map_or(0.0, |worth| weights.strike + worth) + weights.exposed * f64::from(posture.exposed_to);
            return Ok((posture.facing, posture.target.map(|target| target.0), value));
        }
        // Foes are sorted by distance from the start. A shooter among many looks only at the first few in range.
        let mut best: Option<(UnitId, f64)> = None;
        let in_range = |foe: &&Foe| tile.distance(foe.at) <= self.range && battle.ground().clear_line(tile, foe.at);
        let hampered = self.striker.is_hampered(tile)?;
        for foe in self.foes.iter().filter(|_| self.weapon.is_some()).filter(in_range).take(3) {
            let worth = self.worth(foe.unit, &self.striker.preview(tile, hampered, foe.unit)?);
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
        let facts = self.facts[self.index(tile)];
        score += weights.threatened * f64::from(facts.threats);
        if weights.distance != 0.0 {
            let nearest = self.foes.iter().map(|foe| tile.distance(foe.at)).fold(self.range.max(1), u32::min);
            score += weights.distance * f64::from(nearest);
        }
        if weights.cover != 0.0 {
            score += weights.cover * battle.terrain_at(tile).map_or(0.0, |terrain| terrain.cover);
        }
        score + weights.friends * f64::from(facts.friends)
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
            Foe {
                unit: enemy,
                at: battle[enemy].at,
                threat_range: if matters { threat_range(battle, enemy) } else { 0 },
            }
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
    let (reach, window) = (battle.reach(unit)?, Rect::around(start, steps).within(battle.ground().bounds()));
    let facts = vec![Facts::default(); (window.width() * window.height()) as usize];
    let mut survey = Survey {
        battle,
        unit,
        striker: battle.striker(unit),
        weights,
        weapon,
        range,
        area: battle.area_of(unit),
        foes,
        guide,
        window,
        facts,
    };
    survey.gather_facts(&reach)?;

    let watched = weights.watch.or(weights.toward);
    let idle_facing =
        |tile: Tile| watched.and_then(|place| tile.direction_to(place)).or(start.direction_to(tile)).unwrap_or(facing);
    // Staying put wins a tie, and the rest are drawn by lot.
    let lot = |tile: Tile| if tile == start { u64::MAX } else { shuffled(salt, (tile.x as u64) << 32 | tile.y as u64) };
    let mut best: Option<Choice> = None;
    for tile in reach.ends(battle) {
        if !battle[unit].alive() || (tile != start && weights.leash.is_some_and(|leash| !leash.contains(tile))) {
            continue;
        }
        let mut choice =
            Choice { tile, facing, score: survey.position_score(tile, reach.cost(tile).unwrap_or(0)), target: None };
        let facts = survey.facts[survey.index(tile)];
        if facts.near_a_foe {
            let (facing, target, worth) = survey.fight_from(tile, idle_facing(tile))?;
            choice = Choice {
                tile,
                facing,
                score: choice.score + worth + weights.engaged * f64::from(facts.engagers),
                target,
            };
        }
        if best
            .is_none_or(|best| choice.score > best.score || (choice.score == best.score && lot(tile) > lot(best.tile)))
        {
            best = Some(if facts.near_a_foe { choice } else { Choice { facing: idle_facing(tile), ..choice } });
        }
    }
    Ok(best.unwrap_or(Choice { tile: start, facing, score: 0.0, target: None }))
}
