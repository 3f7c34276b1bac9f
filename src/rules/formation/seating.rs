//! Who gets which slot.

use crate::grid::{Facing, Tile};
use crate::rules::content::{
    FormationType, Id, LayoutInput, PlacedSlot, Roster, Ruleset, Slot, TunableValues, UnitType,
};
use crate::rules::formation::slot_matching;
use crate::rules::hooks::Callback;
use crate::rules::state::{FormationId, State, UnitId};
use crate::rules::{Battle, Fault, Refusal, RefusalCode, require};
use std::cmp::Ordering;
use std::sync::Arc;

/// A type of formation, with the parameters that have been chosen for it.
#[derive(Clone, Copy)]
pub struct Design<'a> {
    pub kind: Id,
    pub params: &'a TunableValues,
}

impl<'a> Design<'a> {
    /// A type with its default parameters.
    pub fn plain(kind: Id) -> Self {
        static DEFAULTS: TunableValues = TunableValues::new();
        Self { kind, params: &DEFAULTS }
    }

    /// A type with the parameters that a formation has now.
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

    /// The units that have a seat, in the order of their slots.
    pub fn units(&self) -> impl Iterator<Item = UnitId> {
        self.seats.iter().flatten().copied()
    }

    /// The index of each slot that is taken, with who takes it.
    pub fn occupied(&self) -> impl Iterator<Item = (usize, UnitId)> {
        self.seats.iter().enumerate().filter_map(|(slot, unit)| Some((slot, (*unit)?)))
    }

    pub fn placed(&self, index: usize) -> PlacedSlot<'_> {
        PlacedSlot { index, slot: &self.slots[index], tile: self.slots[index].tile(self.anchor, self.facing) }
    }

    /// Refuses a seating that is below its type's minimum. If a unit was not allowed in, that is given as the reason.
    pub fn check_enough(&self, rules: &Ruleset) -> Result<(), Refusal> {
        let min = rules.formations[self.kind].min.max(1);
        let seated = self.seated();
        let not_allowed = self.refusal_with(RefusalCode::NotAllowed);
        require(seated >= min, not_allowed.cloned().unwrap_or(Refusal::TooFew { formation: self.kind, min, seated }))
    }

    /// The first refusal with this code among those who were left out.
    fn refusal_with(&self, code: RefusalCode) -> Option<&Refusal> {
        self.left_out.iter().map(|(_, refusal)| refusal).find(|refusal| refusal.code() == code)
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
    if let Some(own) = &state[state[unit].side].faction
        && !factions.is_empty()
        && !factions.iter().any(|faction| *faction == own.as_str())
    {
        return Err(Refusal::WrongFaction { formation, factions: factions.clone() });
    }
    Ok(())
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

/// How much the slot rules together prefer this unit in this slot.
pub(super) fn preference(battle: &Battle, kind: Id, unit: UnitId, slot: PlacedSlot) -> Result<f64, Fault> {
    preferring_rules(battle.rules(), kind)
        .map(|prefers| battle.rules().scripts.slot_prefers(prefers, battle, unit, slot))
        .sum()
}

/// Seats a formation's present members in a form, with the parameters that it has now.
pub(super) fn choose_for_members(
    battle: &Battle,
    formation: FormationId,
    form: Id,
    anchor: Tile,
    facing: Facing,
) -> Result<Seating, Fault> {
    choose_slots(battle, Design::of(battle, formation, form), &battle.state().members(formation), anchor, facing)
}

/// Lets units choose slots in order of precedence. `shorten_walks` then reorders units of the same type.
fn choose_slots(
    battle: &Battle,
    design: Design,
    units: &[UnitId],
    anchor: Tile,
    facing: Facing,
) -> Result<Seating, Fault> {
    let mut admitted = Vec::new();
    let mut left_out = Vec::new();
    for &unit in units {
        match check_admitted(battle.state(), battle.rules(), unit, design.kind) {
            Ok(()) => admitted.push(unit),
            Err(refusal) => left_out.push((unit, refusal)),
        }
    }
    admitted.sort_by(|&one, &other| by_precedence(battle.kind_of(one), battle.kind_of(other)).then(one.cmp(&other)));

    let slots = lay_out_slots(battle, design, &admitted)?;
    let mut seating = Seating { kind: design.kind, anchor, facing, seats: vec![None; slots.len()], slots, left_out };
    let has_class_slots = seating.slots.iter().any(|slot| !slot.classes.is_empty());
    for unit in admitted {
        if let Some(slot) = best_free_slot(battle, &seating, unit, has_class_slots)? {
            seating.seats[slot] = Some(unit);
        } else if let Some(Displacement { occupant, from, to }) =
            find_displacement(battle, &seating, unit, has_class_slots)?
        {
            seating.seats[from] = Some(unit);
            seating.seats[to] = Some(occupant);
        } else {
            let refusal = why_no_slot(battle, &seating, unit)?;
            seating.left_out.push((unit, refusal));
        }
    }
    Ok(seating)
}

/// The slots of a design for some units, which must be sorted by type.
fn lay_out_slots(battle: &Battle, design: Design, units: &[UnitId]) -> Result<Arc<[Slot]>, Fault> {
    if units.is_empty() {
        return Ok(Arc::from([]));
    }
    let mut roster = Roster::default();
    for same_type in units.chunk_by(|&one, &other| battle[one].kind == battle[other].kind) {
        roster.add(battle.kind_of(same_type[0]), same_type.len());
    }
    let input = LayoutInput { roster, params: design.params.clone(), settings: battle.state().chosen.clone() };
    battle.rules().formations[design.kind].slots_for(input, &*battle.rules().scripts)
}

fn free_slots_for<'a>(battle: &'a Battle, seating: &'a Seating, unit: UnitId) -> impl Iterator<Item = usize> + 'a {
    let kind = battle.kind_of(unit);
    (0..seating.seats.len()).filter(move |&slot| seating.seats[slot].is_none() && seating.slots[slot].takes(kind))
}

/// A slot that asks for the unit's class comes before one that anyone could fill. After that, the slot rules'
/// preferences decide, and then the order of the slots.
fn best_free_slot(
    battle: &Battle,
    seating: &Seating,
    unit: UnitId,
    has_class_slots: bool,
) -> Result<Option<usize>, Fault> {
    let has_preferences = preferring_rules(battle.rules(), seating.kind).next().is_some();
    let mut best_slot = None;
    let mut best_score = None;
    for slot in free_slots_for(battle, seating, unit) {
        if refusing_rule(battle, seating.kind, unit, seating.placed(slot))?.is_some() {
            continue;
        }
        let asks_for_class = !seating.slots[slot].classes.is_empty();
        let cannot_be_beaten = !has_preferences && asks_for_class == has_class_slots;
        if cannot_be_beaten {
            return Ok(Some(slot));
        }

        let score = (asks_for_class, preference(battle, seating.kind, unit, seating.placed(slot))?);
        let is_no_better = best_score.is_some_and(|best| best >= score);
        if !is_no_better {
            best_slot = Some(slot);
            best_score = Some(score);
        }
    }
    Ok(best_slot)
}

/// A seated unit's move to a free slot, which leaves its own slot for another unit.
struct Displacement {
    occupant: UnitId,
    from: usize,
    to: usize,
}

/// Slot rules or classes may deny a unit the free slots. This finds a seated unit that could take one of those and give
/// up its own, so that whether both are seated does not depend on which chose first. Without slots by class, only a
/// unit of the same type makes way.
fn find_displacement(
    battle: &Battle,
    seating: &Seating,
    unit: UnitId,
    has_class_slots: bool,
) -> Result<Option<Displacement>, Fault> {
    let has_room = if has_class_slots {
        seating.seats.contains(&None)
    } else {
        free_slots_for(battle, seating, unit).next().is_some()
    };
    if !has_room {
        return Ok(None);
    }

    for (from, occupant) in seating.occupied() {
        let may_make_way = has_class_slots || battle[occupant].kind == battle[unit].kind;
        if may_make_way
            && fits(battle, seating.kind, unit, seating.placed(from))?
            && let Some(to) = best_free_slot(battle, seating, occupant, has_class_slots)?
        {
            return Ok(Some(Displacement { occupant, from, to }));
        }
    }
    Ok(None)
}

fn why_no_slot(battle: &Battle, seating: &Seating, unit: UnitId) -> Result<Refusal, Fault> {
    if let Some(slot) = free_slots_for(battle, seating, unit).next()
        && let Some(rule) = refusing_rule(battle, seating.kind, unit, seating.placed(slot))?
    {
        return Ok(Refusal::SlotRuleRefuses(rule));
    }
    Ok(Refusal::NoSlot { formation: seating.kind, category: battle.kind_of(unit).category })
}

/// The same as `choose_following_next`, with the slots then shared out so that the units walk least.
pub fn seat_following_next(
    battle: &Battle,
    design: Design,
    units: &[UnitId],
    anchor: Tile,
    facing: Facing,
) -> Result<Seating, Fault> {
    let mut seating = choose_following_next(battle, design, units, anchor, facing)?;
    slot_matching::shorten_walks(battle, &mut seating)?;
    Ok(seating)
}

/// Seats units of one side in a type or, while some find no slot, in its `next` if that seats more.
pub fn choose_following_next(
    battle: &Battle,
    design: Design,
    units: &[UnitId],
    at: Tile,
    facing: Facing,
) -> Result<Seating, Fault> {
    let mut seating = choose_slots(battle, design, units, at, facing)?;
    while seating.refusal_with(RefusalCode::NoSlot).is_some()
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
