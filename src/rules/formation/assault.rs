//! A formation's Attack on an area.

use super::walks::{Footing, Walker};
use crate::grid::{Rect, Route, Tile};
use crate::rules::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

impl Battle {
    /// One turn of an Attack: the formation advances in its own shape as far as it needs to and may, and members
    /// in contact step out and turn to strike.
    pub(in crate::rules) fn assault(&mut self, formation: FormationId, assault: Assault) -> Result<(), Fault> {
        let (Formation { anchor, kind, side, facing, .. }, area) = (&self[formation], assault.area);
        let (anchor, kind, side, facing) = (*anchor, *kind, *side, *facing);
        self.emit(Event::AreaChosen { formation, area });

        let nearness = |enemy: UnitId| self[enemy].at.spread(anchor) as u64;
        let quarry = self.nearest_seen_enemy(side, (area.centre, area.rect()), |_| true, nearness);
        let goal = quarry.map_or(area.centre, |enemy| self[enemy].at);
        let route = Route::over(self.ground(), anchor, goal).unwrap_or_else(|| {
            // Missiles can cross what feet cannot, so go as near as the ground allows.
            let bank = anchor.line_to(goal).take_while(|&tile| self.ground().connected(anchor, tile)).last();
            bank.and_then(|bank| Route::over(self.ground(), anchor, bank)).unwrap_or_default()
        });
        let pace = self.pace(formation, kind)?.min(assault.advance.unwrap_or(u32::MAX));

        // Wheeling in contact would reseat everyone and tear the front open.
        let in_contact = self[formation].members().any(|unit| self.touches_enemy(side, self[unit].at, area));
        let ahead = if pace > 0 { &route.tiles[..] } else { std::slice::from_ref(&goal) };
        let heading = if in_contact { facing } else { self.heading(formation, ahead) };
        let array = self.own_array(formation, assault.facing.unwrap_or(heading))?;

        let footprint = self.footprint(formation, &array);
        let paid = &route.tiles[..route.affordable(self.ground(), pace)];
        let clear = &paid[..self.until_contact(formation, &footprint, paid)];
        let stops = std::iter::once(&anchor).chain(clear).take(clear.len());
        let needed = stops.take_while(|&&at| !self.is_close_enough(side, &footprint, at, area)).count();

        let mut walkers = self.take_array(formation, array, clear[..needed].last().copied().unwrap_or(anchor))?;
        self.advance_in_step(formation, &walkers, &clear[..needed]);
        self.aim_at_slots(formation, &mut walkers, Footing::Passing);
        self.aim_at_enemies(formation, &mut walkers, assault)?;
        self.walk_together(&mut walkers, false)?;
        for walker in walkers.iter().filter(|walker| !walker.spent) {
            let unit = walker.unit;
            let worth = |enemy: UnitId, arc| {
                Ok(Some(if area.contains(self[enemy].at) {
                    self.blow(unit, enemy, arc, false)?.expected()
                } else {
                    -0.5
                }))
            };
            let facing = match self.fights_hand_to_hand(unit) {
                true => self.posture(unit, self[unit].at, walker.facing, worth)?.facing,
                false => walker.facing,
            };
            self.turn_to(walker.unit, facing);
        }
        self.emit(Event::MoveEnded(Actor::Formation(formation)));
        Ok(())
    }

    fn touches_enemy(&self, side: SideId, tile: Tile, area: Area) -> bool {
        self.occupancy().enemies_around(side, tile).any(|direction| area.contains(tile.step(direction)))
    }

    /// A body with melee troops needs contact. One without needs most of its shooters in range.
    fn is_close_enough(&self, side: SideId, footprint: &[(Tile, UnitId)], anchor: Tile, area: Area) -> bool {
        let armed_with = |weapon| footprint.iter().filter(move |&&(_, unit)| self.weapon_of(unit) == Some(weapon));
        let has_melee_troops =
            armed_with(Weapon::Melee).any(|&(_, unit)| self.kind_of(unit).category == Category::Melee);
        let shooters = armed_with(Weapon::Missile).count();
        if has_melee_troops || shooters == 0 {
            let mut tiles = armed_with(Weapon::Melee).map(|&(offset, _)| anchor + offset);
            return tiles.any(|tile| self.touches_enemy(side, tile, area) && self.on_same_ground(anchor, tile));
        }
        let in_range = armed_with(Weapon::Missile).filter(|&&(offset, unit)| {
            let (from, range) = (anchor + offset, self.range_of(unit));
            let mut enemies =
                self.occupancy().within(Rect::around(from, range).within(area.rect()), Sides::against(side));
            enemies.any(|enemy| self.has_shot(unit, from, enemy.unit))
        });
        3 * in_range.count() >= 2 * shooters
    }

    /// The best arc in which a melee unit on a tile could strike an enemy in the area.
    fn best_arc_from(&self, side: SideId, tile: Tile, range: u32, area: Area) -> Option<Arc> {
        let enemies = self.enemies_along(side, tile, range).map(|(_, enemy, _)| &self[enemy]);
        let in_area = enemies.filter(|enemy| area.contains(enemy.at));
        in_area.map(|enemy| Arc::of(enemy.at, enemy.facing, tile)).max()
    }

    /// Members who are fighting stay in the fight, and those whose slots give them nobody to strike step out.
    fn aim_at_enemies(&self, formation: FormationId, walkers: &mut [Walker], assault: Assault) -> Result<(), Fault> {
        let (side, area, step_out) = (self[formation].side, assault.area, assault.step_out);
        if step_out == 0 {
            return Ok(());
        }
        let strikes = |walker: &Walker, tile: Tile| self.best_arc_from(side, tile, self.range_of(walker.unit), area);
        let mut taken = FxHashSet::with_capacity_and_hasher(walkers.len(), FxBuildHasher);
        let mut unplaced = Vec::new();
        for (index, walker) in walkers.iter_mut().enumerate() {
            let near = Rect::around(walker.goal, step_out.saturating_add(self.range_of(walker.unit).max(1)));
            if !walker.holds.by.is_empty()
                && self.fights_hand_to_hand(walker.unit)
                && strikes(walker, walker.start).is_some()
            {
                walker.goal = walker.start;
                taken.insert(walker.start);
            } else if walker.steps > 0
                && self.fights_hand_to_hand(walker.unit)
                && self.occupancy().within(near.within(area.rect()), Sides::against(side)).next().is_some()
            {
                unplaced.push(index);
            }
        }
        unplaced.retain(|&index| {
            strikes(&walkers[index], walkers[index].goal).is_none() || !taken.insert(walkers[index].goal)
        });
        if unplaced.is_empty() {
            return Ok(());
        }
        taken.extend(
            (0..walkers.len()).filter(|index| unplaced.binary_search(index).is_err()).map(|index| walkers[index].goal),
        );

        for index in unplaced {
            let walker = &walkers[index];
            let (slot, range) = (self[formation].slot_tile(walker.slot), self.range_of(walker.unit));
            let search = Rect::around(slot, step_out).within(Rect::around(walker.start, walker.steps));
            let vacant = |tile: Tile| self.unit_at(tile).is_none_or(|unit| unit == walker.unit);
            // Within a step of the slot the bonus holds, so there the better arc decides.
            let ahead = self[formation].facing.offset();
            let rank = |tile: Tile, arc| {
                (
                    tile.distance(slot).max(1),
                    std::cmp::Reverse(arc),
                    tile.spread(slot),
                    ahead.cross(tile - slot),
                    ahead.dot(slot - tile),
                )
            };
            let mut posts = Vec::new();
            for enemy in self.occupancy().within(search.grown(range.max(1)).within(area.rect()), Sides::against(side)) {
                let around = Rect::around(enemy.at, range.max(1)).within(search);
                posts.extend(around.tiles().filter(|&tile| vacant(tile) && !taken.contains(&tile)));
            }
            posts.sort_unstable();
            posts.dedup();
            let mut posts: Vec<_> = posts
                .into_iter()
                .filter_map(|tile| Some((rank(tile, self.best_arc_from(side, tile, range, area)?), tile)))
                .collect();
            posts.sort_unstable();
            for (_, tile) in posts {
                if walkers[index].reach(self)?.cost(tile).is_some() {
                    walkers[index].goal = tile;
                    taken.insert(tile);
                    break;
                }
            }
        }
        Ok(())
    }
}
