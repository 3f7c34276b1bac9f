//! Members of an attacking formation leaving their slots to reach an enemy.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::combat::{AttackArc, blow, engagement, targeting};
use crate::rules::content::Weapon;
use crate::rules::formation::{LOOK_AHEAD, Walker};
use crate::rules::state::{Area, Assault, Formation, FormationId, SideId, UnitId};
use crate::rules::{Battle, Fault, stats};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// A tile from which a member could strike. The fields are compared in order, and the least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    /// Stepping straight ahead keeps the file together.
    leaves_file: bool,
    /// This is never below 1: within a step of the slot the formation's bonus holds, so there the arc decides.
    distance_from_slot: u32,
    arc: Reverse<AttackArc>,
    squared_distance_from_slot: i64,
    /// This and the next field break ties relative to the formation's facing.
    to_the_right: i64,
    behind: i64,
    tile: Tile,
}

struct Planner<'a> {
    battle: &'a Battle,
    body: &'a Formation,
    side: SideId,
    area: Area,
    /// How far a member may go from its slot.
    max_distance: u32,
    /// The goals that members have been given so far.
    taken: FxHashSet<Tile>,
}

/// Changes the walkers' goals, so that members who are fighting stay in the fight, and those whose slots give them
/// nobody to strike step out.
pub(super) fn aim_at_enemies(
    battle: &Battle,
    formation: FormationId,
    walkers: &mut [Walker],
    assault: Assault,
) -> Result<(), Fault> {
    if assault.step_out == 0 {
        return Ok(());
    }
    let body = &battle[formation];
    let taken = FxHashSet::with_capacity_and_hasher(walkers.len(), FxBuildHasher);
    let mut planner =
        Planner { battle, body, side: body.side, area: assault.area, max_distance: assault.step_out, taken };

    let unplaced = planner.keep_those_with_a_target(walkers);
    if unplaced.is_empty() {
        return Ok(());
    }
    for (index, walker) in walkers.iter().enumerate() {
        if unplaced.binary_search(&index).is_err() {
            planner.taken.insert(walker.goal);
        }
    }
    planner.place(walkers, unplaced)
}

impl Planner<'_> {
    /// Reserves a tile for each member who can strike from where it stands or from its goal. Returns, in ascending
    /// order, the indices of the other members who could step out.
    fn keep_those_with_a_target(&mut self, walkers: &mut [Walker]) -> Vec<usize> {
        let mut candidates = Vec::new();
        for (index, walker) in walkers.iter_mut().enumerate() {
            if self.is_fighting(walker) {
                walker.goal = walker.start;
                self.taken.insert(walker.start);
            } else if self.could_step_out(walker) {
                candidates.push(index);
            }
        }

        let mut unplaced = Vec::new();
        for index in candidates {
            let Walker { unit, goal, .. } = walkers[index];
            if self.can_strike_from(unit, goal) && !self.taken.contains(&goal) {
                self.taken.insert(goal);
            } else {
                unplaced.push(index);
            }
        }
        unplaced
    }

    fn is_fighting(&self, walker: &Walker) -> bool {
        !walker.holds.by.is_empty()
            && engagement::fights_hand_to_hand(self.battle, walker.unit)
            && self.can_strike_from(walker.unit, walker.start)
    }

    /// Whether it is a melee unit that can move, with an enemy near enough to its goal.
    fn could_step_out(&self, walker: &Walker) -> bool {
        let battle = self.battle;
        let is_able = walker.steps > 0
            && stats::weapon(battle, walker.unit) == Some(Weapon::Melee)
            && engagement::fights_hand_to_hand(battle, walker.unit);
        if !is_able {
            return false;
        }
        let radius = self.max_distance.saturating_add(self.melee_range(walker.unit).max(1));
        let nearby = Rect::around(walker.goal, radius).within(self.area.rect());
        battle.occupancy().within(nearby, battle.enemies_of(self.side)).next().is_some()
    }

    fn melee_range(&self, unit: UnitId) -> u32 {
        stats::melee_range(self.battle, unit).unwrap_or(1)
    }

    fn can_strike_from(&self, unit: UnitId, tile: Tile) -> bool {
        self.best_arc_from(tile, self.melee_range(unit)).is_some()
    }

    /// The best arc in which a melee unit on a tile could strike an enemy in the area.
    fn best_arc_from(&self, tile: Tile, range: u32) -> Option<AttackArc> {
        let battle = self.battle;
        let enemies = targeting::enemies_along(battle, self.side, tile, range).map(|(_, enemy, _)| enemy);
        let in_area = enemies.filter(|&enemy| self.area.contains(battle[enemy].at));
        in_area.map(|enemy| blow::arc_from(battle, tile, enemy)).max()
    }

    /// Gives each unplaced member a goal behind the man in front of it, or else one from which it can strike.
    fn place(&mut self, walkers: &mut [Walker], mut unplaced: Vec<usize>) -> Result<(), Fault> {
        let body = self.body;
        let by_slot_tile: FxHashMap<Tile, usize> =
            walkers.iter().enumerate().map(|(index, walker)| (body.slot_tile(walker.slot), index)).collect();

        // The front rank chooses first, so that each file can follow its leader.
        let depth = |walker: &Walker| -walker.facing.offset().dot(body.slot_tile(walker.slot) - body.anchor);
        unplaced.sort_by_key(|&index| depth(&walkers[index]));

        for index in unplaced {
            let front = walkers[index].facing;
            let slot_ahead = body.slot_tile(walkers[index].slot).step(front);
            if let Some(&leader) = by_slot_tile.get(&slot_ahead)
                && let Some(place) = place_behind(self.battle, &walkers[leader], front)
            {
                if self.taken.insert(place) {
                    walkers[index].goal = place;
                }
            } else if let Some(tile) = self.choose_position(&walkers[index])? {
                walkers[index].goal = tile;
                self.taken.insert(tile);
            }
        }
        Ok(())
    }

    /// The best position that the member can reach this turn, or else the nearest of those that are far from its slot.
    fn choose_position(&self, walker: &Walker) -> Result<Option<Tile>, Fault> {
        let positions = self.ranked_positions(walker);
        for &Position { tile, .. } in &positions {
            if tile.distance(walker.start) <= walker.steps && walker.reach(self.battle)?.cost(tile).is_some() {
                return Ok(Some(tile));
            }
        }

        // The end of a long line takes more than a turn to come round.
        let slot = self.body.slot_tile(walker.slot);
        let far = positions.iter().map(|position| position.tile).filter(|tile| tile.distance(slot) > walker.steps);
        Ok(far.min_by_key(|tile| tile.distance_squared(walker.start)))
    }

    /// The free tiles near its slot from which the member could strike, the best first.
    fn ranked_positions(&self, walker: &Walker) -> Vec<Position> {
        let slot = self.body.slot_tile(walker.slot);
        let range = self.melee_range(walker.unit);
        let ahead = self.body.facing.offset();

        let mut positions = Vec::new();
        for tile in self.free_tiles_near_enemies(walker, range.max(1)) {
            let Some(arc) = self.best_arc_from(tile, range) else { continue };
            positions.push(Position {
                leaves_file: walker.facing.offset().cross(tile - slot) != 0,
                distance_from_slot: tile.distance(slot).max(1),
                arc: Reverse(arc),
                squared_distance_from_slot: tile.distance_squared(slot),
                to_the_right: ahead.cross(tile - slot),
                behind: ahead.dot(slot - tile),
                tile,
            });
        }
        positions.sort_unstable();
        positions
    }

    /// The tiles that the member may step out to, and that are within `range` of an enemy in the area.
    fn free_tiles_near_enemies(&self, walker: &Walker, range: u32) -> Vec<Tile> {
        let battle = self.battle;
        let slot = self.body.slot_tile(walker.slot);
        let allowed = Rect::around(slot, self.max_distance);
        let is_vacant = |tile: Tile| battle.unit_at(tile).is_none_or(|unit| unit == walker.unit);
        let is_backward = |tile: Tile| tile.distance(slot) > 1 && walker.facing.offset().dot(tile - slot) < 0;

        let mut tiles = Vec::new();
        let search = allowed.grown(range).within(self.area.rect());
        for enemy in battle.occupancy().within(search, battle.enemies_of(self.side)) {
            for tile in Rect::around(enemy.at, range).within(allowed).tiles() {
                if is_vacant(tile) && !is_backward(tile) && !self.taken.contains(&tile) {
                    tiles.push(tile);
                }
            }
        }
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }
}

/// Where to stand behind a man who stays in his file, if there is an enemy at the head of that file. Depth counts in a
/// fight, so nobody leaves such a file.
fn place_behind(battle: &Battle, leader: &Walker, front: Facing) -> Option<Tile> {
    let unit = &battle[leader.unit];
    let formation = unit.formation()?;
    let leaves_file = front.offset().cross(leader.goal - battle[formation].slot_tile(leader.slot)) != 0;
    if leaves_file {
        return None;
    }

    let tiles_ahead = std::iter::successors(Some(leader.goal.step(front)), |tile| Some(tile.step(front)));
    let has_enemy_ahead = tiles_ahead.take(LOOK_AHEAD).any(|tile| battle.enemy_at(unit.side, tile).is_some());
    if has_enemy_ahead { Some(leader.goal.step(front.turned(4))) } else { None }
}
