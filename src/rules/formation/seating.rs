//! Who gets which slot.

use super::{PlacedSlot, Roster, Slot};
use crate::grid::{Facing, Tile};
use crate::rules::refusal::require;
use crate::rules::*;
use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;
use rustc_hash::FxHashMap;
use std::cmp::Ordering;
use std::rc::Rc;

/// Past this many, the least walk is approximated: finding it exactly takes cubic time.
const MOST_MATCHED_EXACTLY: usize = 400;

/// A way to seat some units, not yet taken.
#[derive(Clone, Debug)]
pub struct Seating {
    pub kind: Id,
    pub anchor: Tile,
    pub facing: Facing,
    pub slots: Rc<[Slot]>,
    pub seats: Vec<Option<UnitId>>,
    pub left_out: Vec<(UnitId, Refusal)>,
}

impl Seating {
    pub fn seated(&self) -> usize {
        self.seats.iter().flatten().count()
    }

    pub fn placed(&self, index: usize) -> PlacedSlot<'_> {
        PlacedSlot { index, slot: &self.slots[index], tile: self.slots[index].tile(self.anchor, self.facing) }
    }

    pub fn check_enough(&self, rules: &Ruleset) -> Result<(), Refusal> {
        let (min, seated) = (rules.formations[self.kind].min.max(1), self.seated());
        let barred = self.left_out.iter().map(|(_, refusal)| refusal).find(|refusal| refusal.code() == "not_allowed");
        require(seated >= min, barred.cloned().unwrap_or(Refusal::TooFew { formation: self.kind, min, seated }))
    }
}

/// The order in which unit types choose slots.
pub fn by_precedence(one: &UnitType, other: &UnitType) -> Ordering {
    let by_id = || one.about.id.as_str().cmp(other.about.id.as_str());
    one.category.cmp(&other.category).then(other.cost.total_cmp(&one.cost)).then_with(by_id)
}

/// Steps weigh most. The straight-line distance then shares a long walk among many, and keeps paths from crossing.
fn walk_weight(from: Tile, to: Tile) -> i64 {
    (i64::from(from.distance(to).min(1 << 13)) << 32) + from.spread(to).min(1 << 22)
}

/// For each walker, the place that it takes so that the total walk is least. There are as many places as walkers.
pub fn least_walk(from: &[Tile], to: &[Tile]) -> Vec<usize> {
    let places: FxHashMap<Tile, usize> = to.iter().enumerate().map(|(place, &tile)| (tile, place)).collect();
    let in_place: Option<Vec<usize>> = from.iter().map(|tile| places.get(tile).copied()).collect();
    if let Some(in_place) =
        in_place.filter(|_| from.iter().collect::<std::collections::BTreeSet<_>>().len() == from.len())
    {
        return in_place;
    }
    let mut taken = vec![0; from.len()];
    let (mut walkers, mut places): (Vec<usize>, Vec<usize>) = (0..from.len()).map(|index| (index, index)).unzip();
    match_by_halves(from, to, &mut walkers, &mut places, &mut taken);
    taken
}

fn match_by_halves(from: &[Tile], to: &[Tile], walkers: &mut [usize], places: &mut [usize], taken: &mut [usize]) {
    let count = walkers.len();
    if count <= MOST_MATCHED_EXACTLY {
        let weights =
            Matrix::from_fn(count, count, |(walker, place)| walk_weight(from[walkers[walker]], to[places[place]]));
        for (walker, place) in kuhn_munkres_min(&weights).1.into_iter().enumerate() {
            taken[walkers[walker]] = places[place];
        }
        return;
    }
    let extent = places.iter().fold(crate::grid::Rect::at(to[places[0]]), |rect, &place| rect.including(to[place]));
    let along = |tile: Tile| if extent.width() > extent.height() { (tile.x, tile.y) } else { (tile.y, tile.x) };
    walkers.sort_by_key(|&walker| along(from[walker]));
    places.sort_by_key(|&place| along(to[place]));
    let (walkers, places) = (walkers.split_at_mut(count / 2), places.split_at_mut(count / 2));
    match_by_halves(from, to, walkers.0, places.0, taken);
    match_by_halves(from, to, walkers.1, places.1, taken);
}

impl Battle {
    /// Whether a unit's list, classes and faction let it into a type of formation.
    pub fn check_admitted(&self, unit: UnitId, formation: Id) -> Result<(), Refusal> {
        let (kind, definition) = (self.kind_of(unit), &self.rules().formations[formation]);
        if kind.formations.as_ref().is_some_and(|list| !list.contains(&formation)) {
            return Err(Refusal::NotListed { unit: self[unit].kind, formation });
        }
        let FormationType { classes, factions, .. } = definition;
        if !definition.takes_class_of(kind) {
            return Err(Refusal::WrongClass { unit: self[unit].kind, formation, classes: classes.clone() });
        }
        match &self[self[unit].side].faction {
            Some(own) if !factions.is_empty() && !factions.iter().any(|faction| *faction == own.as_str()) => {
                Err(Refusal::WrongFaction { formation, factions: factions.clone() })
            }
            _ => Ok(()),
        }
    }

    /// The first slot rule of a formation that refuses the unit this slot.
    pub(super) fn refusing_rule(&self, kind: Id, unit: UnitId, slot: PlacedSlot) -> Result<Option<Id>, Fault> {
        for &rule in &self.rules().formations[kind].slot_rules {
            if let Some(accepts) = self.rules().slot_rules[rule].accepts
                && !self.rules().scripts.slot_accepts(accepts, self, unit, slot)?
            {
                return Ok(Some(rule));
            }
        }
        Ok(None)
    }

    pub(super) fn fits(&self, kind: Id, unit: UnitId, slot: PlacedSlot) -> Result<bool, Fault> {
        Ok(slot.slot.accepts.has(self.kind_of(unit).category) && self.refusing_rule(kind, unit, slot)?.is_none())
    }

    fn preferring_rules(&self, kind: Id) -> impl Iterator<Item = Callback> {
        self.rules().formations[kind].slot_rules.iter().filter_map(|&rule| self.rules().slot_rules[rule].prefers)
    }

    fn preference(&self, kind: Id, unit: UnitId, slot: PlacedSlot) -> Result<f64, Fault> {
        self.preferring_rules(kind).map(|prefers| self.rules().scripts.slot_prefers(prefers, self, unit, slot)).sum()
    }

    /// Lets units choose slots in order of precedence. Those of one type have yet to share theirs out.
    pub(super) fn choose_slots(
        &self,
        kind: Id,
        units: &[UnitId],
        anchor: Tile,
        facing: Facing,
    ) -> Result<Seating, Fault> {
        let (mut choosers, mut left_out, mut roster) = (Vec::new(), Vec::new(), Roster::default());
        for &unit in units {
            match self.check_admitted(unit, kind) {
                Ok(()) => choosers.push(unit),
                Err(refusal) => left_out.push((unit, refusal)),
            }
        }
        choosers.sort_by(|&one, &other| by_precedence(self.kind_of(one), self.kind_of(other)).then(one.cmp(&other)));
        choosers.iter().for_each(|&unit| roster.0[self.kind_of(unit).category as usize] += 1);
        let slots = match choosers.is_empty() {
            true => Rc::from([]),
            false => self.rules().formations[kind].slots_for(roster, &*self.rules().scripts)?,
        };
        let mut seating = Seating { kind, anchor, facing, seats: vec![None; slots.len()], slots, left_out };
        for unit in choosers {
            match self.best_free_slot(&seating, unit)? {
                Some(slot) => seating.seats[slot] = Some(unit),
                None if self.make_way_for(&mut seating, unit)? => {}
                None => seating.left_out.push((unit, self.why_no_slot(&seating, unit)?)),
            }
        }
        Ok(seating)
    }

    fn free_slots_for<'a>(&self, seating: &'a Seating, unit: UnitId) -> impl Iterator<Item = usize> + 'a {
        let category = self.kind_of(unit).category;
        (0..seating.seats.len())
            .filter(move |&at| seating.seats[at].is_none() && seating.slots[at].accepts.has(category))
    }

    fn best_free_slot(&self, seating: &Seating, unit: UnitId) -> Result<Option<usize>, Fault> {
        let has_preferences = self.preferring_rules(seating.kind).next().is_some();
        let mut best: Option<(usize, f64)> = None;
        for slot in self.free_slots_for(seating, unit) {
            if self.refusing_rule(seating.kind, unit, seating.placed(slot))?.is_none() {
                if !has_preferences {
                    return Ok(Some(slot));
                }
                let score = self.preference(seating.kind, unit, seating.placed(slot))?;
                best = best.filter(|best| best.1 >= score).or(Some((slot, score)));
            }
        }
        Ok(best.map(|(slot, _)| slot))
    }

    /// Moves a unit of the same type to a free slot that slot rules refuse this one, so that whether both are
    /// seated does not depend on which chose first.
    fn make_way_for(&self, seating: &mut Seating, unit: UnitId) -> Result<bool, Fault> {
        if self.free_slots_for(seating, unit).next().is_none() {
            return Ok(false);
        }
        for slot in 0..seating.seats.len() {
            if let Some(fellow) = seating.seats[slot].filter(|&fellow| self[fellow].kind == self[unit].kind)
                && self.fits(seating.kind, unit, seating.placed(slot))?
                && let Some(free) = self.best_free_slot(seating, fellow)?
            {
                (seating.seats[slot], seating.seats[free]) = (Some(unit), Some(fellow));
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn why_no_slot(&self, seating: &Seating, unit: UnitId) -> Result<Refusal, Fault> {
        let first_free = self.free_slots_for(seating, unit).next();
        let rule = first_free.map(|slot| self.refusing_rule(seating.kind, unit, seating.placed(slot))).transpose()?;
        let full = Refusal::NoSlot { formation: seating.kind, category: self.kind_of(unit).category };
        Ok(rule.flatten().map_or(full, Refusal::SlotRuleRefuses))
    }

    /// Units of one type exchange slots, as far as slot rules are indifferent, so that the total walk is least.
    pub(super) fn share_out(&self, seating: &mut Seating) -> Result<(), Fault> {
        let mut seated: Vec<(UnitId, usize)> =
            seating.seats.iter().enumerate().filter_map(|(slot, unit)| Some(((*unit)?, slot))).collect();
        seated.sort_by_key(|&(unit, _)| (self[unit].kind.as_str(), unit));
        let has_rules = !self.rules().formations[seating.kind].slot_rules.is_empty();
        for fellows in seated.chunk_by(|one, other| self[one.0].kind == self[other.0].kind) {
            let from: Vec<Tile> = fellows.iter().map(|&(unit, _)| self[unit].at).collect();
            let to: Vec<Tile> = fellows.iter().map(|&(_, slot)| seating.placed(slot).tile).collect();
            let places = match has_rules {
                true if fellows.len() <= MOST_MATCHED_EXACTLY => self.least_walk_by_rules(seating, fellows)?,
                false if from.iter().any(|&tile| tile != from[0]) => least_walk(&from, &to),
                _ => continue,
            };
            for (&(unit, _), place) in fellows.iter().zip(places) {
                seating.seats[fellows[place].1] = Some(unit);
            }
        }
        Ok(())
    }

    fn least_walk_by_rules(&self, seating: &Seating, fellows: &[(UnitId, usize)]) -> Result<Vec<usize>, Fault> {
        // Refusals outweigh preferences, which outweigh any walk.
        const REFUSED: i128 = 1 << 112;
        let mut weights = Matrix::new(fellows.len(), fellows.len(), REFUSED);
        for (row, &(unit, own)) in fellows.iter().enumerate() {
            for (column, &(_, slot)) in fellows.iter().enumerate() {
                let placed = seating.placed(slot);
                if slot == own || self.refusing_rule(seating.kind, unit, placed)?.is_none() {
                    let liking = (self.preference(seating.kind, unit, placed)?.clamp(-1e7, 1e7) * 1e6).round() as i128;
                    weights[(row, column)] = i128::from(walk_weight(self[unit].at, placed.tile)) - (liking << 56);
                }
            }
        }
        Ok(kuhn_munkres_min(&weights).1)
    }

    /// Seats units of one side in a type or, while some find no slot, in its `next` if that seats more.
    pub fn seat_following_next(
        &self,
        kind: Id,
        units: &[UnitId],
        anchor: Tile,
        facing: Facing,
    ) -> Result<Seating, Fault> {
        let mut seating = self.choose_following_next(kind, units, anchor, facing)?;
        self.share_out(&mut seating)?;
        Ok(seating)
    }

    pub(super) fn choose_following_next(
        &self,
        kind: Id,
        units: &[UnitId],
        at: Tile,
        facing: Facing,
    ) -> Result<Seating, Fault> {
        let mut seating = self.choose_slots(kind, units, at, facing)?;
        while seating.left_out.iter().any(|(_, refusal)| refusal.code() == "no_slot")
            && let Some(next) = self.rules().formations[seating.kind].next
        {
            let larger = self.choose_slots(next, units, at, facing)?;
            if larger.check_enough(self.rules()).is_err() || larger.seated() <= seating.seated() {
                break;
            }
            seating = larger;
        }
        Ok(seating)
    }
}
