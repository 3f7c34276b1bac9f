//! Who gets which slot.

use crate::grid::{Facing, Tile};
use crate::rules::content::{Brief, FormationType, Id, PlacedSlot, Roster, Ruleset, Slot, TunableValues, UnitType};
use crate::rules::hooks::Callback;
use crate::rules::movement::{MOST_MATCHED_EXACTLY, footing, least_walk, least_walk_keeping, walk_weight};
use crate::rules::state::{FormationId, State, UnitId};
use crate::rules::{Battle, Fault, Refusal, RefusalCode, require};
use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;
use rustc_hash::FxHashMap;
use std::cmp::Ordering;
use std::sync::Arc;

/// A type of formation, with the parameters that have been chosen for it.
#[derive(Clone, Copy)]
pub struct Design<'a> {
    pub kind: Id,
    pub params: &'a TunableValues,
}

impl<'a> Design<'a> {
    pub fn plain(kind: Id) -> Self {
        static DEFAULTS: TunableValues = TunableValues::new();
        Self { kind, params: &DEFAULTS }
    }

    /// With the parameters that a formation has now.
    pub fn of(battle: &'a Battle, formation: FormationId, kind: Id) -> Self {
        Self { kind, params: &battle[formation].params }
    }
}

/// A way to seat some units, not yet taken.
#[derive(Clone, Debug)]
pub struct Seating {
    pub kind: Id,
    pub anchor: Tile,
    pub facing: Facing,
    pub slots: Arc<[Slot]>,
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
        let min = rules.formations[self.kind].min.max(1);
        let seated = self.seated();
        let barred =
            self.left_out.iter().map(|(_, refusal)| refusal).find(|refusal| refusal.code() == RefusalCode::NotAllowed);
        require(seated >= min, barred.cloned().unwrap_or(Refusal::TooFew { formation: self.kind, min, seated }))
    }
}

/// The order in which unit types choose slots.
pub fn by_precedence(one: &UnitType, other: &UnitType) -> Ordering {
    let by_id = || one.about.id.as_str().cmp(other.about.id.as_str());
    one.category.cmp(&other.category).then(other.cost.total_cmp(&one.cost)).then_with(by_id)
}

/// Whether a unit's list, classes and faction let it into a type of formation.
pub fn check_admitted(state: &State, rules: &Ruleset, unit: UnitId, formation: Id) -> Result<(), Refusal> {
    let kind = rules.type_of(&state[unit]);
    let definition = &rules.formations[formation];
    if kind.formations.as_ref().is_some_and(|list| !list.contains(&formation)) {
        return Err(Refusal::NotListed { unit: state[unit].kind, formation });
    }
    let FormationType { classes, factions, .. } = definition;
    if !definition.takes_class_of(kind) {
        return Err(Refusal::WrongClass { unit: state[unit].kind, formation, classes: classes.clone() });
    }
    match &state[state[unit].side].faction {
        Some(own) if !factions.is_empty() && !factions.iter().any(|faction| *faction == own.as_str()) => {
            Err(Refusal::WrongFaction { formation, factions: factions.clone() })
        }
        _ => Ok(()),
    }
}

/// The first slot rule of a formation that refuses the unit this slot.
pub(super) fn refusing_rule(battle: &Battle, kind: Id, unit: UnitId, slot: PlacedSlot) -> Result<Option<Id>, Fault> {
    for &rule in &battle.rules().formations[kind].slot_rules {
        if let Some(accepts) = battle.rules().slot_rules[rule].accepts
            && !battle.rules().scripts.slot_accepts(accepts, battle, unit, slot)?
        {
            return Ok(Some(rule));
        }
    }
    Ok(None)
}

pub(super) fn fits(battle: &Battle, kind: Id, unit: UnitId, slot: PlacedSlot) -> Result<bool, Fault> {
    Ok(slot.slot.takes(battle.kind_of(unit)) && refusing_rule(battle, kind, unit, slot)?.is_none())
}

fn preferring_rules(rules: &Ruleset, kind: Id) -> impl Iterator<Item = Callback> {
    rules.formations[kind].slot_rules.iter().filter_map(|&rule| rules.slot_rules[rule].prefers)
}

fn preference(battle: &Battle, kind: Id, unit: UnitId, slot: PlacedSlot) -> Result<f64, Fault> {
    preferring_rules(battle.rules(), kind)
        .map(|prefers| battle.rules().scripts.slot_prefers(prefers, battle, unit, slot))
        .sum()
}

/// Lets units choose slots in order of precedence. `shorten_walks` then reorders units of the same type.
pub(super) fn choose_slots(
    battle: &Battle,
    Design { kind, params }: Design,
    units: &[UnitId],
    anchor: Tile,
    facing: Facing,
) -> Result<Seating, Fault> {
    let mut choosers = Vec::new();
    let mut left_out = Vec::new();
    let mut roster = Roster::default();
    for &unit in units {
        match check_admitted(battle.state(), battle.rules(), unit, kind) {
            Ok(()) => choosers.push(unit),
            Err(refusal) => left_out.push((unit, refusal)),
        }
    }
    choosers.sort_by(|&one, &other| by_precedence(battle.kind_of(one), battle.kind_of(other)).then(one.cmp(&other)));
    for same_type in choosers.chunk_by(|&one, &other| battle[one].kind == battle[other].kind) {
        roster.add(battle.kind_of(same_type[0]), same_type.len());
    }
    let brief = Brief { roster, params: params.clone(), settings: battle.state().chosen.clone() };
    let slots = match choosers.is_empty() {
        true => Arc::from([]),
        false => battle.rules().formations[kind].slots_for(brief, &*battle.rules().scripts)?,
    };
    let mut seating = Seating { kind, anchor, facing, seats: vec![None; slots.len()], slots, left_out };
    let by_class = seating.slots.iter().any(|slot| !slot.classes.is_empty());
    for unit in choosers {
        match best_free_slot(battle, &seating, unit, by_class)? {
            Some(slot) => seating.seats[slot] = Some(unit),
            None if make_way_for(battle, &mut seating, unit, by_class)? => {}
            None => seating.left_out.push((unit, why_no_slot(battle, &seating, unit)?)),
        }
    }
    Ok(seating)
}

fn free_slots_for<'a>(battle: &'a Battle, seating: &'a Seating, unit: UnitId) -> impl Iterator<Item = usize> + 'a {
    let kind = battle.kind_of(unit);
    (0..seating.seats.len()).filter(move |&at| seating.seats[at].is_none() && seating.slots[at].takes(kind))
}

/// A slot that asks for the unit's class comes before one that anyone could fill.
fn best_free_slot(battle: &Battle, seating: &Seating, unit: UnitId, by_class: bool) -> Result<Option<usize>, Fault> {
    let has_preferences = preferring_rules(battle.rules(), seating.kind).next().is_some();
    let mut best: Option<(usize, (bool, f64))> = None;
    for slot in free_slots_for(battle, seating, unit) {
        if refusing_rule(battle, seating.kind, unit, seating.placed(slot))?.is_none() {
            let asks_for_it = !seating.slots[slot].classes.is_empty();
            if !has_preferences && asks_for_it == by_class {
                return Ok(Some(slot));
            }
            let score = (asks_for_it, preference(battle, seating.kind, unit, seating.placed(slot))?);
            best = best.filter(|best| best.1 >= score).or(Some((slot, score)));
        }
    }
    Ok(best.map(|(slot, _)| slot))
}

/// Moves a unit to a free slot that slot rules or classes deny this one, so that whether both are seated does not
/// depend on which chose first. Without slots by class, only one of the same type makes way.
fn make_way_for(battle: &Battle, seating: &mut Seating, unit: UnitId, by_class: bool) -> Result<bool, Fault> {
    let has_room =
        if by_class { seating.seats.contains(&None) } else { free_slots_for(battle, seating, unit).next().is_some() };
    for slot in (0..seating.seats.len()).filter(|_| has_room) {
        if let Some(fellow) = seating.seats[slot].filter(|&fellow| by_class || battle[fellow].kind == battle[unit].kind)
            && fits(battle, seating.kind, unit, seating.placed(slot))?
            && let Some(free) = best_free_slot(battle, seating, fellow, by_class)?
        {
            (seating.seats[slot], seating.seats[free]) = (Some(unit), Some(fellow));
            return Ok(true);
        }
    }
    Ok(false)
}

fn why_no_slot(battle: &Battle, seating: &Seating, unit: UnitId) -> Result<Refusal, Fault> {
    let first_free = free_slots_for(battle, seating, unit).next();
    let rule = first_free.map(|slot| refusing_rule(battle, seating.kind, unit, seating.placed(slot))).transpose()?;
    let full = Refusal::NoSlot { formation: seating.kind, category: battle.kind_of(unit).category };
    Ok(rule.flatten().map_or(full, Refusal::SlotRuleRefuses))
}

/// Units of one type exchange slots, as far as slot rules are indifferent, so that the total walk is least.
pub(super) fn shorten_walks(battle: &Battle, seating: &mut Seating) -> Result<(), Fault> {
    match_by_type(battle, seating, least_walk)
}

/// For a newcomer: shifts the anchor, and shares out the slots, so that as many members as possible stay put.
pub(super) fn keep_the_settled(battle: &Battle, seating: &mut Seating) -> Result<(), Fault> {
    if battle.rules().formations[seating.kind].slot_rules.is_empty() {
        let seated = || seating.seats.iter().enumerate().filter_map(|(slot, unit)| Some((slot, (*unit)?)));
        let types: FxHashMap<Tile, Id> =
            seated().map(|(slot, unit)| (seating.placed(slot).tile, battle[unit].kind)).collect();
        let is_settled = |&unit: &UnitId| {
            battle[unit].seat.is_some_and(|seat| battle[seat.formation].slot_tile(seat.slot) == battle[unit].at)
        };
        let settled: Vec<UnitId> = seated().map(|(_, unit)| unit).filter(is_settled).collect();
        let staying = |shift: Tile| {
            settled.iter().filter(|&&unit| types.get(&(battle[unit].at - shift)) == Some(&battle[unit].kind)).count()
        };
        let shifts = std::iter::once(Tile::default()).chain(seating.facing.fan().map(Facing::offset));
        let ground = footing::common_ground(battle, seated().map(|(_, unit)| unit));
        let usable = shifts.filter(|&shift| shift == Tile::default() || ground.passable(seating.anchor + shift));
        seating.anchor =
            seating.anchor + usable.min_by_key(|&shift| std::cmp::Reverse(staying(shift))).unwrap_or_default();
    }
    match_by_type(battle, seating, least_walk_keeping)
}

fn match_by_type(
    battle: &Battle,
    seating: &mut Seating,
    matcher: fn(&[Tile], &[Tile]) -> Vec<usize>,
) -> Result<(), Fault> {
    let mut seated: Vec<(UnitId, usize)> =
        seating.seats.iter().enumerate().filter_map(|(slot, unit)| Some(((*unit)?, slot))).collect();
    seated.sort_by_key(|&(unit, _)| (battle[unit].kind.as_str(), unit));
    let has_rules = !battle.rules().formations[seating.kind].slot_rules.is_empty();
    for same_type in seated.chunk_by(|one, other| battle[one.0].kind == battle[other.0].kind) {
        let from: Vec<Tile> = same_type.iter().map(|&(unit, _)| battle[unit].at).collect();
        let to: Vec<Tile> = same_type.iter().map(|&(_, slot)| seating.placed(slot).tile).collect();
        let places = match has_rules {
            true if same_type.len() <= MOST_MATCHED_EXACTLY => least_walk_by_rules(battle, seating, same_type)?,
            false if from.iter().any(|&tile| tile != from[0]) => matcher(&from, &to),
            _ => continue,
        };
        for (&(unit, _), place) in same_type.iter().zip(places) {
            seating.seats[same_type[place].1] = Some(unit);
        }
    }
    Ok(())
}

fn least_walk_by_rules(battle: &Battle, seating: &Seating, same_type: &[(UnitId, usize)]) -> Result<Vec<usize>, Fault> {
    // Refusals outweigh preferences, which outweigh any walk.
    const REFUSED: i128 = 1 << 112;
    let mut weights = Matrix::new(same_type.len(), same_type.len(), REFUSED);
    for (row, &(unit, own)) in same_type.iter().enumerate() {
        for (column, &(_, slot)) in same_type.iter().enumerate() {
            let placed = seating.placed(slot);
            if slot == own || refusing_rule(battle, seating.kind, unit, placed)?.is_none() {
                let score = (preference(battle, seating.kind, unit, placed)?.clamp(-1e7, 1e7) * 1e6).round() as i128;
                weights[(row, column)] = i128::from(walk_weight(battle[unit].at, placed.tile)) - (score << 56);
            }
        }
    }
    Ok(kuhn_munkres_min(&weights).1)
}

/// Seats units of one side in a type or, while some find no slot, in its `next` if that seats more.
pub fn seat_following_next(
    battle: &Battle,
    design: Design,
    units: &[UnitId],
    anchor: Tile,
    facing: Facing,
) -> Result<Seating, Fault> {
    let mut seating = choose_following_next(battle, design, units, anchor, facing)?;
    shorten_walks(battle, &mut seating)?;
    Ok(seating)
}

pub fn choose_following_next(
    battle: &Battle,
    design: Design,
    units: &[UnitId],
    at: Tile,
    facing: Facing,
) -> Result<Seating, Fault> {
    let mut seating = choose_slots(battle, design, units, at, facing)?;
    while seating.left_out.iter().any(|(_, refusal)| refusal.code() == RefusalCode::NoSlot)
        && let Some(next) = battle.rules().formations[seating.kind].next
    {
        let larger = choose_slots(battle, Design { kind: next, ..design }, units, at, facing)?;
        if larger.check_enough(battle.rules()).is_err() || larger.seated() <= seating.seated() {
            break;
        }
        seating = larger;
    }
    Ok(seating)
}
