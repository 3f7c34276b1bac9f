//! Scoring every tile that a unit can reach, by a stance's weights.

use super::surroundings::{Fact, Nearest, Tally};
use super::{THREAT_HORIZON, salt, shuffled, threat_range};
use crate::grid::{Facing, Guide, Rect, Tile};

use crate::rules::combat::{AttackArc, Stand, attack, blow, engagement, sight, slopes, targeting, weapons};
use crate::rules::content::Weapon;
use crate::rules::movement::{Reach, journey, reach};
use crate::rules::state::{Actor, Area, Unit, UnitId};
use crate::rules::stats::Arm;
use crate::rules::{Battle, Fault, stats};
use smallvec::SmallVec;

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

struct Foe {
    unit: UnitId,
    at: Tile,
    /// Whether its worth must be worked out afresh for each tile.
    varies: bool,
    /// The worth of striking it, by arc and by whether the striker is an engaged shooter, where no hook has a say.
    worths: [[Option<Option<f64>>; 2]; 3],
}

struct Survey<'a> {
    battle: &'a Battle,
    unit: UnitId,
    weights: &'a Weights,
    /// With any weapon, from any height.
    range: u32,
    fights: bool,
    missiles: SmallVec<[&'a Arm; 2]>,
    area: Option<Area>,
    /// For a melee unit in order of placing, and for others the nearest first.
    foes: Vec<Foe>,
}

impl Survey<'_> {
    /// Each neighbour marks the tiles that it bears on, which is far less work than each tile looking around.
    fn gather_facts(&self, window: Rect, reach: &Reach) -> Result<Tally, Fault> {
        let battle = self.battle;
        let unit = self.unit;
        let weights = self.weights;
        let mut tally = Tally::new(window);
        for &Foe { unit: enemy, at, .. } in &self.foes {
            tally.add(Rect::around(at, self.range.max(1)), Fact::FoeInRange);
            if weights.threatened != 0.0 && stats::weapon(battle, enemy) == Some(Weapon::Melee) {
                tally.add(Rect::around(at, threat_range(battle, enemy)), Fact::Threat);
            }
            if weights.engaged != 0.0 && window.grown(1).contains(at) {
                let could_end_on =
                    |tile| battle.unit_at(tile).is_none_or(|other| other == unit) && reach.cost(tile).is_some();
                for way in engagement::ways_engaged(battle, enemy, could_end_on)? {
                    tally.add(Rect::at(at.step(way)), Fact::Engager);
                }
            }
        }
        if weights.friends != 0.0 {
            let friends = battle.occupancy().within(window.grown(1), battle.allies_of(battle[unit].side));
            friends
                .filter(|friend| friend.unit != unit)
                .for_each(|friend| tally.add(Rect::around(friend.at, 1), Fact::Friend));
        }
        Ok(tally.summed())
    }

    /// None for an enemy outside the area that it is to attack. One who flees is worth no more than having a target.
    fn worth(&self, enemy: UnitId, arc: AttackArc, from: Tile, engaged_shooter: bool) -> Result<Option<f64>, Fault> {
        let battle = self.battle;
        let unit = self.unit;
        let weights = self.weights;
        if stats::flees(battle, enemy) {
            let is_in_area = self.area.is_none_or(|area| area.contains(battle[enemy].at));
            return Ok(if is_in_area { Some(0.0) } else { None });
        }
        let steps = if blow::varies_by_place(battle, unit, enemy) { blow::steps_to(battle, unit, from)? } else { 0 };
        let blow = blow::preview_in_arc(
            battle,
            unit,
            enemy,
            arc,
            Stand { from, steps, engaged_shooter, overhead: 1.0, facing: None },
        )?;
        let enemy = &self.battle[enemy];
        let worth = weights.damage * blow.expected()
            + weights.wounded * (1.0 - enemy.health.share())
            + [0.0, weights.flank, weights.rear][arc as usize]
            + weights.committed * f64::from(arc != AttackArc::Front && enemy.turn.moved);
        Ok(self.area.is_none_or(|area| area.contains(enemy.at)).then_some(worth))
    }

    #[inline(always)]
    fn is_for_main_weapon(&self, from: Tile, to: Tile) -> bool {
        let arms = stats::arms(self.battle, self.unit);
        arms.len() == 1
            || weapons::only_one_in_range(self.battle, self.unit, from, to).is_some_and(|arm| arm.name == arms[0].name)
    }

    #[inline(always)]
    fn worth_of_foe(
        &mut self,
        index: usize,
        arc: AttackArc,
        from: Tile,
        engaged_shooter: bool,
    ) -> Result<Option<f64>, Fault> {
        if self.foes[index].varies || !self.is_for_main_weapon(from, self.foes[index].at) {
            return self.worth(self.foes[index].unit, arc, from, engaged_shooter);
        }
        if let Some(known) = self.foes[index].worths[arc as usize][usize::from(engaged_shooter)] {
            return Ok(known);
        }
        let worth = self.worth(self.foes[index].unit, arc, from, engaged_shooter)?;
        Ok(*self.foes[index].worths[arc as usize][usize::from(engaged_shooter)].insert(worth))
    }

    /// The facing, target and worth of fighting hand to hand from a tile.
    fn fight_from(&mut self, tile: Tile, idle_facing: Facing) -> Result<(Facing, Option<UnitId>, f64), Fault> {
        let posture = targeting::best_posture(self.battle, self.unit, tile, idle_facing, |enemy, arc| {
            match self.foes.binary_search_by_key(&enemy, |foe| foe.unit) {
                Ok(index) => self.worth_of_foe(index, arc, tile, false),
                Err(_) => self.worth(enemy, arc, tile, false),
            }
        })?;
        let strike = posture.target.map_or(0.0, |(_, worth)| self.weights.strike + worth);
        let value = strike + self.weights.exposed * f64::from(posture.exposed_to);
        Ok((posture.facing, posture.target.map(|target| target.0), value))
    }

    /// The target and worth of shooting from a tile. A shooter among many looks only at the first few in range.
    fn shoot_from(&mut self, tile: Tile) -> Result<(Option<UnitId>, f64), Fault> {
        let battle = self.battle;
        let mut best = None::<(UnitId, f64)>;
        let mut weighed = 0;
        let engaged_shooter = blow::is_engaged_shooter(battle, self.unit, tile)?;
        for index in 0..self.foes.len() {
            let Foe { unit: enemy, at, .. } = self.foes[index];
            let reaches = |arm: &&Arm| {
                attack::covers(battle, arm, tile, at) && attack::is_let_through(battle, self.unit, arm, tile, enemy)
            };
            if tile.distance(at) <= self.range && self.missiles.iter().any(reaches) && battle.clear_line(tile, at) {
                let worth = self.worth_of_foe(index, blow::arc_from(battle, tile, enemy), tile, engaged_shooter)?;
                best = best.filter(|best| Some(best.1) >= worth).or(worth.map(|worth| (enemy, worth)));
                weighed += 1;
                if weighed == 3 {
                    break;
                }
            }
        }
        Ok((best.map(|best| best.0), best.map_or(0.0, |best| self.weights.strike + best.1)))
    }

    /// The better of fighting and shooting from a tile. Only a fight settles the facing.
    fn strike_from(
        &mut self,
        tile: Tile,
        idle_facing: impl Fn(Tile) -> Facing,
    ) -> Result<(Option<Facing>, Option<UnitId>, f64), Fault> {
        let mut best = (None, None, 0.0);
        if self.fights {
            let (facing, target, worth) = self.fight_from(tile, idle_facing(tile))?;
            best = (Some(facing), target, worth);
        }
        if !self.missiles.is_empty() {
            let (target, worth) = self.shoot_from(tile)?;
            if target.is_some() && (best.1.is_none() || worth > best.2) {
                best = (best.0.filter(|_| best.1.is_some()), target, worth);
            }
        }
        Ok(best)
    }
}

/// The best tile and facing for a unit's move now. Staying put is always among the choices.
pub fn best_move(battle: &Battle, unit: UnitId, weights: &Weights) -> Result<Choice, Fault> {
    let Unit { at: start, side, facing, .. } = battle[unit];
    let steps = reach::steps_of(battle, unit)?;
    let range = stats::range(battle, unit);
    let weapon = stats::weapon(battle, unit);
    let mut best = Choice { tile: start, facing, score: 0.0, target: None };
    if !battle[unit].alive() {
        return Ok(best);
    }
    let longest = stats::longest_range(battle, unit) + slopes::most_range(battle);
    let horizon = longest.max(if weights.threatened == 0.0 { 1 } else { THREAT_HORIZON / 2 });
    let around = Rect::around(start, steps + horizon);
    let salt = salt(battle, Actor::Unit(unit));
    let mut foes = sight::seen_enemies_given(battle, side, around, sight::in_plain_view(battle, unit, around));
    if weapon != Some(Weapon::Melee) {
        foes.sort_by_cached_key(|&foe| (start.spread(battle[foe].at), shuffled(salt, u64::from(foe.0))));
    }
    let foe = |enemy: UnitId| Foe {
        unit: enemy,
        at: battle[enemy].at,
        varies: blow::varies_by_place(battle, unit, enemy),
        worths: Default::default(),
    };
    let mut survey = Survey {
        battle,
        unit,
        weights,
        range: longest,
        fights: stats::melee_range(battle, unit).is_some(),
        missiles: stats::usable_arms(battle, unit, Weapon::Missile).collect(),
        area: targeting::area_of(battle.state(), unit),
        foes: foes.into_iter().map(foe).collect(),
    };
    let guide = weights.toward.filter(|_| weights.approach != 0.0).map(|goal| {
        // Others will move before long, so only terrain is worth a detour.
        let guide = journey::guide_to(battle, unit, goal, steps, |_| false).unwrap_or(Guide::straight(goal));
        (f64::from(guide.remaining(start)), guide)
    });
    let reach = reach::of(battle, unit)?;
    let window = Rect::around(start, steps).within(battle.bounds());
    let facts = survey.gather_facts(window, &reach)?;
    let nearest =
        (weights.distance != 0.0).then(|| Nearest::new(window, range.max(1), survey.foes.iter().map(|foe| foe.at)));

    let watched = weights.watch.or(weights.toward);
    let idle_facing =
        |tile: Tile| watched.and_then(|place| tile.direction_to(place)).or(start.direction_to(tile)).unwrap_or(facing);
    // Staying put wins a tie, and the rest are drawn by lot.
    let lot = |tile: Tile| if tile == start { u64::MAX } else { shuffled(salt, (tile.x as u64) << 32 | tile.y as u64) };
    let mut any_yet = false;
    let mut fighting_facing = None;
    for (tile, cost) in reach.ends(battle) {
        if tile != start && weights.leash.is_some_and(|leash| !leash.contains(tile)) {
            continue;
        }
        let count = facts.at(tile);
        let mut score = weights.steps * f64::from(cost);
        if let Some((from_start, guide)) = &guide {
            let (remaining, spread) = guide.rank(tile);
            // Of tiles equally many steps away, the one most nearly on the line.
            score += weights.approach * (from_start - f64::from(remaining) - (spread as f64).sqrt() / 1000.0);
        }
        score += weights.threatened * count(Fact::Threat);
        if let Some(nearest) = &nearest {
            score += weights.distance * f64::from(nearest.at(tile));
        }
        if weights.cover != 0.0 {
            score += weights.cover * battle.terrain_at(tile).map_or(0.0, |terrain| terrain.cover);
        }
        score += weights.elevation * f64::from(battle.state().map.level(tile));
        score += weights.friends * count(Fact::Friend);
        let mut way = None;
        let mut target = None;
        if count(Fact::FoeInRange) > 0.0 {
            let worth;
            (way, target, worth) = survey.strike_from(tile, idle_facing)?;
            score = score + worth + weights.engaged * count(Fact::Engager);
        }
        if !any_yet || score > best.score || (score == best.score && lot(tile) > lot(best.tile)) {
            (best, any_yet, fighting_facing) = (Choice { tile, facing, score, target }, true, way);
        }
    }
    let toward_a_foe = || {
        let foes = survey.foes.iter().filter(|_| facts.at(best.tile)(Fact::FoeInRange) > 0.0);
        best.tile.direction_to(foes.min_by_key(|foe| best.tile.spread(foe.at))?.at)
    };
    Ok(Choice { facing: fighting_facing.or_else(toward_a_foe).unwrap_or(idle_facing(best.tile)), ..best })
}
