//! A battle's state as a save holds it, and the checks that keep an edited one from being impossible.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::formation::{Slot, check_slots};
use crate::rules::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedState {
    settings: Settings,
    progress: Progress,
    /// A position in the save's list of maps.
    map: usize,
    sides: Vec<Side>,
    units: Vec<SavedUnit>,
    formations: Vec<SavedFormation>,
    /// First first.
    queue: Vec<(Actor, Phase)>,
    dice: [Dice; 2],
    storage: BTreeMap<TableId, BTreeMap<Key, Stored>>,
    last_table: TableId,
    marks: Vec<(Tile, Mark)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedUnit {
    #[serde(default, skip_serializing_if = "is_default")]
    name: Option<String>,
    #[serde(rename = "type")]
    kind: Id,
    side: SideId,
    at: Tile,
    facing: Facing,
    life: Life,
    /// Points, out of.
    health: (f64, f64),
    /// Roll, draw.
    roll: (f64, u32),
    #[serde(default, skip_serializing_if = "is_default")]
    moved: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    marched: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    halted: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    attacks: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    acted: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    stance: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    order: Option<Order>,
    #[serde(default, skip_serializing_if = "is_default")]
    statuses: Vec<Status>,
    #[serde(default, skip_serializing_if = "is_default")]
    ready_on: Vec<(Id, u32)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedFormation {
    name: Option<String>,
    #[serde(rename = "type")]
    kind: Id,
    form: Id,
    side: SideId,
    at: Tile,
    facing: Facing,
    slots: Vec<SavedSlot>,
    holes: Vec<usize>,
    stance: Option<Id>,
    order: Option<Order>,
    moved: bool,
    area: Option<Area>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSlot {
    /// Right, back.
    at: Tile,
    accepts: Vec<Category>,
    #[serde(default, skip_serializing_if = "is_default")]
    facing: Facing,
    #[serde(default, skip_serializing_if = "is_default")]
    bonus: Vec<Modifier>,
    #[serde(default, skip_serializing_if = "is_default")]
    tags: Vec<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    unit: Option<UnitId>,
}

/// Each tile is a character: `a` for the first terrain of the legend, and so on up the code points.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedMap {
    legend: Vec<Id>,
    rows: Vec<String>,
}

fn ensure(holds: bool, problem: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem()) }
}

impl SavedMap {
    pub fn of(map: &Map) -> Self {
        let letter = |&position: &u8| char::from_u32('a' as u32 + u32::from(position)).unwrap_or('a');
        let rows = map.tiles.chunks(map.width as usize).map(|row| row.iter().map(letter).collect()).collect();
        Self { legend: map.legend.clone(), rows }
    }

    pub fn restore(&self) -> Result<Rc<Map>, String> {
        let (width, height) = (self.rows.first().map_or(0, |row| row.chars().count()), self.rows.len());
        let sides = 1..=limits::MAP_SIDE as usize;
        ensure(sides.contains(&width) && sides.contains(&height), || {
            "the map is empty, or past the limit of 1024 × 1024".into()
        })?;
        ensure(self.rows.iter().all(|row| row.chars().count() == width), || "the map's rows are ragged".into())?;
        let position = |letter: char| u8::try_from((letter as u32).checked_sub('a' as u32)?).ok();
        let tiles = self.rows.iter().flat_map(|row| row.chars());
        let tiles = tiles
            .map(|letter| position(letter).filter(|&at| usize::from(at) < self.legend.len()))
            .collect::<Option<_>>();
        let tiles = tiles.ok_or("the map has a tile that is not in its legend")?;
        Ok(Rc::new(Map { width: width as i32, height: height as i32, legend: self.legend.clone(), tiles }))
    }
}

impl SavedUnit {
    fn of(unit: &Unit) -> Self {
        let Unit { kind, side, at, facing, life, stance, .. } = *unit;
        let UnitTurn { roll, draw, moved, marched, halted, attacks, acted } = unit.turn;
        let (name, order) = (unit.name.as_deref().map(str::to_owned), unit.order.as_deref().cloned());
        let (health, roll) = ((unit.health.points, unit.health.out_of), (roll, draw));
        let (statuses, ready_on) = (unit.statuses.clone(), unit.ready_on.clone());
        Self {
            name,
            kind,
            side,
            at,
            facing,
            life,
            health,
            roll,
            moved,
            marched,
            halted,
            attacks,
            acted,
            stance,
            order,
            statuses,
            ready_on,
        }
    }

    fn restore(self) -> Unit {
        let Self {
            kind,
            side,
            at,
            facing,
            life,
            moved,
            marched,
            halted,
            attacks,
            acted,
            stance,
            statuses,
            ready_on,
            ..
        } = self;
        let (name, order) = (self.name.map(Rc::from), self.order.map(Rc::new));
        let health = Health { points: self.health.0, out_of: self.health.1 };
        let turn = UnitTurn { roll: self.roll.0, draw: self.roll.1, moved, marched, halted, attacks, acted };
        Unit { name, kind, side, at, facing, life, health, stance, order, seat: None, statuses, ready_on, turn }
    }
}

impl SavedFormation {
    fn of(formation: &Formation) -> Self {
        let Formation { kind, form, side, anchor: at, facing, stance, moved, area, .. } = *formation;
        let slot = |(slot, &unit): (&Slot, _)| SavedSlot {
            at: Tile::new(slot.right, slot.back),
            accepts: slot.accepts.categories().collect(),
            facing: slot.facing,
            bonus: slot.bonus.clone(),
            tags: slot.tags.clone(),
            unit,
        };
        let (name, order) = (formation.name.as_deref().map(str::to_owned), formation.order.as_deref().cloned());
        let (slots, holes) =
            (formation.slots.iter().zip(&formation.seats).map(slot).collect(), formation.holes.clone());
        Self { name, kind, form, side, at, facing, slots, holes, stance, order, moved, area }
    }

    fn restore(self) -> Formation {
        let Self { kind, form, side, at: anchor, facing, holes, stance, moved, area, .. } = self;
        let seats = self.slots.iter().map(|slot| slot.unit).collect();
        let slot = |SavedSlot { at, accepts, facing, bonus, tags, .. }| Slot {
            right: at.x,
            back: at.y,
            accepts: accepts.into_iter().collect(),
            facing,
            bonus,
            tags,
        };
        let (name, order, slots) =
            (self.name.map(Rc::from), self.order.map(Rc::new), self.slots.into_iter().map(slot).collect());
        Formation { name, kind, form, side, anchor, facing, slots, seats, holes, stance, order, moved, area }
    }
}

impl SavedState {
    pub fn of(state: &State, map: usize) -> Self {
        Self {
            settings: state.settings,
            progress: state.progress,
            map,
            sides: state.sides.clone(),
            units: state.units.iter().map(SavedUnit::of).collect(),
            formations: state.formations.iter().map(SavedFormation::of).collect(),
            queue: state.queue.iter().rev().map(|entry| (entry.actor, entry.phase)).collect(),
            dice: state.dice.clone(),
            storage: state.storage.tables.clone(),
            last_table: state.storage.last_table,
            marks: state.marks.iter().map(|(&tile, mark)| (tile, mark.clone())).collect(),
        }
    }

    pub fn restore(self, maps: &[Rc<Map>]) -> Result<State, String> {
        let mut state = State {
            settings: self.settings,
            map: Rc::clone(maps.get(self.map).ok_or("it names a map that is not there")?),
            sides: self.sides,
            units: self.units.into_iter().map(SavedUnit::restore).collect(),
            formations: self.formations.into_iter().map(SavedFormation::restore).collect(),
            progress: self.progress,
            queue: self.queue.into_iter().rev().map(|(actor, phase)| Entry { actor, phase }).collect(),
            dice: self.dice,
            storage: Storage::holding(self.storage, self.last_table),
            marks: self.marks.into_iter().collect(),
        };
        check_counts(&state)?;
        check_units(&state)?;
        seat_members(&mut state)?;
        check_references(&state)?;
        Ok(state)
    }
}

fn is_sane(number: f64) -> bool {
    number.abs() <= limits::NUMBER.powi(4)
}

fn bounds(state: &State) -> Rect {
    Rect { min: Tile::new(0, 0), max: Tile::new(state.map.width - 1, state.map.height - 1) }
}

fn check_counts(state: &State) -> Result<(), String> {
    let Progress { turn, attacks, unit_turns, outcome, .. } = state.progress;
    ensure((1..=limits::SIDES).contains(&state.sides.len()), || "a battle has 1 to 64 sides".into())?;
    ensure(state.units.len() <= limits::UNITS, || "it is past the limit of 50,000 units".into())?;
    ensure((1..=limits::TURNS).contains(&turn), || format!("there is no turn {turn}"))?;
    ensure(attacks.max(unit_turns) < 1 << 62 && state.storage.last_table < 1 << 31, || "a count is too large".into())?;
    ensure(!matches!(outcome, Some(Outcome::Won(side)) if side.index() >= state.sides.len()), || {
        "the winner is no side".into()
    })
}

fn check_units(state: &State) -> Result<(), String> {
    let mut taken = BTreeSet::new();
    for (index, unit) in state.units.iter().enumerate() {
        let check = |holds: bool, problem: &str| ensure(holds, || format!("unit {index} {problem}"));
        let Health { points, out_of } = unit.health;
        check(unit.side.index() < state.sides.len(), "is of no side")?;
        check(!unit.alive() || bounds(state).contains(unit.at), "is off the map")?;
        check(!unit.alive() || taken.insert(unit.at), "shares its tile with another")?;
        let possible = if unit.alive() { points > 0.0 && points <= out_of * (1.0 + 1e-9) } else { points == 0.0 };
        check(possible && out_of > 0.0 && is_sane(out_of), "has impossible health")?;
        let modifiers = unit.statuses.iter().flat_map(|status| &status.modifiers).map(|modifier| modifier.value);
        check(modifiers.chain([unit.turn.roll]).all(is_sane), "has a number that is too large or no number")?;
    }
    Ok(())
}

fn seat_members(state: &mut State) -> Result<(), String> {
    let map = bounds(state);
    for (index, formation) in state.formations.iter().enumerate() {
        let check = |holds: bool, problem: &str| ensure(holds, || format!("formation {index} {problem}"));
        check_slots(&formation.slots).map_err(|fault| format!("formation {index}: {fault}"))?;
        check(formation.side.index() < state.sides.len(), "is of no side")?;
        check(!formation.alive() || map.contains(formation.anchor), "is off the map")?;
        check(!formation.alive() || formation.members().next().is_some(), "has no members")?;
        let is_hole = |&slot: &usize| formation.seats.get(slot) == Some(&None);
        check(formation.holes.iter().all(is_hole), "has a hole that is not an empty slot")?;
        check(formation.holes.iter().collect::<BTreeSet<_>>().len() == formation.holes.len(), "has a hole twice")?;
        let sane = |slot: &Slot| slot.bonus.iter().all(|modifier| is_sane(modifier.value));
        check(formation.slots.iter().all(sane), "has a number that is too large or no number")?;
        for (slot, member) in formation.seated() {
            let unit = state.units.get_mut(member.index());
            let unit = unit.filter(|unit| unit.alive() && unit.side == formation.side && unit.seat.is_none());
            let problem = || format!("formation {index} has a member that is missing, dead, an enemy or seated twice");
            unit.ok_or_else(problem)?.seat = Some(Seat { formation: FormationId(index as u32), slot });
        }
    }
    Ok(())
}

fn check_references(state: &State) -> Result<(), String> {
    let exists = |actor: Actor| match actor {
        Actor::Unit(unit) => unit.index() < state.units.len(),
        Actor::Formation(formation) => formation.index() < state.formations.len(),
    };
    ensure(state.queue.iter().all(|entry| exists(entry.actor)), || "the queue names someone who is not there".into())?;
    let due = |entry: &Entry| state.is_due(*entry) && entry.phase == state.progress.phase;
    let can_go_on = state.progress.outcome.is_some() || state.queue.last().is_some_and(due);
    ensure(can_go_on, || "the battle is not over, and yet the queue does not begin with someone who can act".into())
}
