//! Scoring every tile that a unit can reach, by a stance's weights.

use super::enemies::threat_range;
use super::score_map::{self, ScoreMap};
use super::strikes::{Enemy, Strike, StrikeScorer};
use super::surroundings::{Fact, Nearest, Tally};
use super::tie_breaks::{salt, shuffled};
use crate::grid::{Facing, Guide, Rect, Tile};
use crate::rules::combat::engagement;
use crate::rules::content::Weapon;
use crate::rules::movement::{Reach, journey, reach};
use crate::rules::state::{Actor, Area, Unit, UnitId};
use crate::rules::{Battle, Fault, stats};

/// What each feature of a tile is worth. Those left at 0 are not worked out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weights {
    /// Having a target.
    pub strike: f64,
    /// Each point of damage expected on the best target.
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
    /// Each level of the tile's elevation.
    pub elevation: f64,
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

/// The best tile and facing for a unit's move now. Staying put is always among the choices.
pub fn best_move(battle: &Battle, unit: UnitId, weights: &Weights) -> Result<Choice, Fault> {
    if !score_map::is_watching(unit) {
        return weigh_moves(battle, unit, weights, |_, _| {});
    }
    let mut scores = Vec::new();
    let best = weigh_moves(battle, unit, weights, |tile, score| scores.push((tile, score)))?;
    score_map::note(ScoreMap { scores, best: best.tile });
    Ok(best)
}

/// `note` is told the score of each tile.
fn weigh_moves(
    battle: &Battle,
    unit: UnitId,
    weights: &Weights,
    mut note: impl FnMut(Tile, f64),
) -> Result<Choice, Fault> {
    let Unit { at: start, facing, .. } = battle[unit];
    let steps = reach::steps_of(battle, unit)?;
    let mut best = Choice { tile: start, facing, score: 0.0, target: None };
    if !battle[unit].alive() {
        return Ok(best);
    }

    let salt = salt(battle, Actor::Unit(unit));
    let mut strikes = StrikeScorer::new(battle, unit, weights, steps, salt);
    let approach = Approach::new(battle, unit, weights, steps);
    let reach = reach::of(battle, unit)?;
    let window = Rect::around(start, steps).within(battle.bounds());
    let facts = gather_facts(battle, unit, weights, &strikes, window, &reach)?;
    let nearest_enemy = distances_to_enemies(battle, unit, weights, &strikes.enemies, window);
    let positions = PositionScorer { battle, weights, approach, facts: &facts, nearest_enemy };

    let watched = weights.watch.or(weights.toward);
    let idle_facing =
        |tile: Tile| watched.and_then(|place| tile.direction_to(place)).or(start.direction_to(tile)).unwrap_or(facing);
    let tie_break = |tile| tile_tie_break(salt, start, tile);

    let mut is_first = true;
    let mut fighting_facing = None;
    for (tile, cost) in reach.ends(battle) {
        if tile != start && weights.leash.is_some_and(|leash| !leash.contains(tile)) {
            continue;
        }

        let mut score = positions.score(tile, cost);
        let mut strike = Strike::default();
        if facts.count(tile, Fact::EnemyInRange) > 0.0 {
            strike = strikes.best_from(tile, idle_facing)?;
            score = score + strike.worth + weights.engaged * facts.count(tile, Fact::Engager);
        }

        note(tile, score);
        if is_first || score > best.score || (score == best.score && tie_break(tile) > tie_break(best.tile)) {
            best = Choice { tile, facing, score, target: strike.target };
            fighting_facing = strike.facing;
            is_first = false;
        }
    }

    best.facing = fighting_facing
        .or_else(|| facing_to_nearest_enemy(best.tile, &strikes.enemies, &facts))
        .unwrap_or(idle_facing(best.tile));
    Ok(best)
}

/// The higher value wins. Staying put beats every other tile, and the rest are shuffled.
fn tile_tie_break(salt: u64, start: Tile, tile: Tile) -> u64 {
    if tile == start { u64::MAX } else { shuffled(salt, (tile.x as u64) << 32 | tile.y as u64) }
}

/// Returns None unless some enemy is in range of the tile.
fn facing_to_nearest_enemy(tile: Tile, enemies: &[Enemy], facts: &Tally) -> Option<Facing> {
    if facts.count(tile, Fact::EnemyInRange) == 0.0 {
        return None;
    }
    let nearest = enemies.iter().min_by_key(|enemy| tile.distance_squared(enemy.at))?;
    tile.direction_to(nearest.at)
}

/// Each nearby unit marks the tiles that it affects, which is far less work than looking around from each tile.
fn gather_facts(
    battle: &Battle,
    unit: UnitId,
    weights: &Weights,
    strikes: &StrikeScorer,
    window: Rect,
    reach: &Reach,
) -> Result<Tally, Fault> {
    let mut tally = Tally::new(window);
    let could_end_on = |tile| battle.unit_at(tile).is_none_or(|other| other == unit) && reach.cost(tile).is_some();
    for enemy in &strikes.enemies {
        tally.add(Rect::around(enemy.at, strikes.range.max(1)), Fact::EnemyInRange);
        let is_a_threat =
            || stats::weapon(battle, enemy.unit) == Some(Weapon::Melee) && !stats::flees(battle, enemy.unit);
        if weights.threatened != 0.0 && is_a_threat() {
            tally.add(Rect::around(enemy.at, threat_range(battle, enemy.unit)), Fact::Threat);
        }
        if weights.engaged != 0.0 && window.grown(1).contains(enemy.at) {
            for direction in engagement::ways_engaged(battle, enemy.unit, could_end_on)? {
                tally.add(Rect::at(enemy.at.step(direction)), Fact::Engager);
            }
        }
    }

    if weights.friends != 0.0 {
        for friend in battle.occupancy().within(window.grown(1), battle.allies_of(battle[unit].side)) {
            if friend.unit != unit {
                tally.add(Rect::around(friend.at, 1), Fact::Friend);
            }
        }
    }
    Ok(tally.summed())
}

/// Returns None if the weights do not ask for distances.
fn distances_to_enemies(
    battle: &Battle,
    unit: UnitId,
    weights: &Weights,
    enemies: &[Enemy],
    window: Rect,
) -> Option<Nearest> {
    if weights.distance == 0.0 {
        return None;
    }
    let limit = stats::range(battle, unit).max(1);
    Some(Nearest::new(window, limit, enemies.iter().map(|enemy| enemy.at)))
}

/// Measures how much nearer to `Weights::toward` a move would bring the unit.
struct Approach {
    guide: Guide,
    remaining_from_start: f64,
}

impl Approach {
    /// Returns None if the weights do not ask for an approach.
    fn new(battle: &Battle, unit: UnitId, weights: &Weights, steps: u32) -> Option<Self> {
        let goal = weights.toward?;
        if weights.approach == 0.0 {
            return None;
        }
        // Other units will move before long, so only terrain is worth a detour.
        let guide = journey::guide_to(battle, unit, goal, steps, |_| false).unwrap_or(Guide::straight(goal));
        Some(Self { remaining_from_start: f64::from(guide.remaining(battle[unit].at)), guide })
    }

    #[inline(always)]
    fn progress(&self, tile: Tile) -> f64 {
        let rank = self.guide.rank(tile);
        // Of tiles that are equally many steps away, this favours the one most nearly on the straight line.
        let off_line = (rank.distance_squared as f64).sqrt() / 1000.0;
        self.remaining_from_start - f64::from(rank.remaining) - off_line
    }
}

/// Scores everything about a tile except the fighting there.
struct PositionScorer<'a> {
    battle: &'a Battle,
    weights: &'a Weights,
    approach: Option<Approach>,
    facts: &'a Tally,
    nearest_enemy: Option<Nearest>,
}

impl PositionScorer<'_> {
    #[inline(always)]
    fn score(&self, tile: Tile, steps: u32) -> f64 {
        let weights = self.weights;
        let mut score = weights.steps * f64::from(steps);
        if let Some(approach) = &self.approach {
            score += weights.approach * approach.progress(tile);
        }
        score += weights.threatened * self.facts.count(tile, Fact::Threat);
        if let Some(nearest_enemy) = &self.nearest_enemy {
            score += weights.distance * f64::from(nearest_enemy.at(tile));
        }
        if weights.cover != 0.0 {
            score += weights.cover * self.battle.terrain_at(tile).map_or(0.0, |terrain| terrain.cover);
        }
        score += weights.elevation * f64::from(self.battle.state().map.level(tile));
        score += weights.friends * self.facts.count(tile, Fact::Friend);
        score
    }
}
