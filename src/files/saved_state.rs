//! A battle's state as a save holds it.

use super::validate::{Flaw, checked};
use crate::grid::{Facing, Tile};
use crate::rules::content::{Category, Id, Modifier, Slot, TunableValues};
use crate::rules::state::{
    Actor, Area, Dice, Entry, Formation, Health, Key, Life, Map, Mark, Message, Order, Phase, Progress, Settings, Side,
    SideId, State, Status, Storage, Stored, TableId, Topic, Unit, UnitId, UnitTurn,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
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
    /// In the order of acting.
    queue: Vec<(Actor, Phase)>,
    dice: [Dice; 2],
    storage: BTreeMap<TableId, BTreeMap<Key, Stored>>,
    last_table: TableId,
    marks: Vec<(Tile, Mark)>,
    #[serde(default, skip_serializing_if = "is_default")]
    chosen: TunableValues,
    #[serde(default, skip_serializing_if = "is_default")]
    script: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    messages: Vec<Message>,
    #[serde(default, skip_serializing_if = "is_default")]
    plans_due: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    reasons: BTreeMap<Topic, Arc<str>>,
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
    walked: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    travel: Tile,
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
    #[serde(default, skip_serializing_if = "is_default")]
    ammo_used: Vec<(Id, u32)>,
    #[serde(default, skip_serializing_if = "is_default")]
    meters: BTreeMap<Id, f64>,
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
    #[serde(default, skip_serializing_if = "is_default")]
    advancing: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    params: TunableValues,
    #[serde(default, skip_serializing_if = "is_default")]
    ready_on: Vec<(Id, u32)>,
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
    classes: Vec<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    unit: Option<UnitId>,
    #[serde(default, skip_serializing_if = "is_default")]
    shift: Tile,
}

impl SavedUnit {
    fn of(unit: &Unit) -> Self {
        let Unit { kind, side, at, facing, life, stance, .. } = *unit;
        let UnitTurn { roll, draw, moved, marched, halted, walked, travel, attacks, acted } = unit.turn;
        let name = unit.name.as_deref().map(str::to_owned);
        let order = unit.order.as_deref().cloned();
        let health = (unit.health.points, unit.health.out_of);
        let roll = (roll, draw);
        let statuses = unit.statuses.clone();
        let ready_on = unit.ready_on.clone();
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
            walked,
            attacks,
            acted,
            stance,
            order,
            statuses,
            ready_on,
            ammo_used: unit.ammo_used.clone(),
            travel,
            meters: unit.meters.iter().copied().collect(),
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
            walked,
            attacks,
            acted,
            stance,
            statuses,
            ready_on,
            ..
        } = self;
        let name = self.name.map(Arc::from);
        let order = self.order.map(Arc::new);
        let health = Health { points: self.health.0, out_of: self.health.1 };
        let turn = UnitTurn {
            roll: self.roll.0,
            draw: self.roll.1,
            moved,
            marched,
            halted,
            walked,
            travel: self.travel,
            attacks,
            acted,
        };
        Unit {
            name,
            kind,
            side,
            at,
            facing,
            life,
            health,
            stance,
            order,
            seat: None,
            statuses,
            ready_on,
            turn,
            ammo_used: self.ammo_used,
            meters: self.meters.into_iter().filter(|&(_, value)| value != 0.0).collect(),
        }
    }
}

impl SavedFormation {
    fn of(formation: &Formation) -> Self {
        let Formation { kind, form, side, anchor: at, facing, stance, moved, area, advancing, .. } = *formation;
        let slot = |(slot, &unit): (&Slot, _)| SavedSlot {
            at: Tile::new(slot.right, slot.back),
            accepts: slot.accepts.categories().collect(),
            facing: slot.facing,
            bonus: slot.bonus.clone(),
            tags: slot.tags.clone(),
            classes: slot.classes.clone(),
            shift: slot.shift,
            unit,
        };
        let name = formation.name.as_deref().map(str::to_owned);
        let order = formation.order.as_deref().cloned();
        let slots = formation.slots.iter().zip(&formation.seats).map(slot).collect();
        let holes = formation.holes.clone();
        let params = formation.params.clone();
        let ready_on = formation.ready_on.clone();
        Self {
            name,
            kind,
            form,
            side,
            at,
            facing,
            slots,
            holes,
            stance,
            order,
            moved,
            area,
            advancing,
            params,
            ready_on,
        }
    }

    fn restore(self) -> Formation {
        let Self {
            kind, form, side, at: anchor, facing, holes, stance, moved, area, advancing, params, ready_on, ..
        } = self;
        let seats = self.slots.iter().map(|slot| slot.unit).collect();
        let slot = |SavedSlot { at, accepts, facing, bonus, tags, classes, shift, .. }| Slot {
            shift,
            right: at.x,
            back: at.y,
            accepts: accepts.into_iter().collect(),
            facing,
            bonus,
            tags,
            classes,
        };
        let name = self.name.map(Arc::from);
        let order = self.order.map(Arc::new);
        let slots = self.slots.into_iter().map(slot).collect();
        Formation {
            name,
            kind,
            form,
            side,
            anchor,
            facing,
            slots,
            seats,
            holes,
            stance,
            order,
            moved,
            area,
            advancing,
            params,
            ready_on,
        }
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
            chosen: state.chosen.clone(),
            script: state.script,
            messages: state.messages.clone(),
            plans_due: state.plans_due,
            reasons: state.reasons.clone(),
        }
    }

    pub fn restore(self, maps: &[Arc<Map>]) -> Result<State, Flaw> {
        checked(State {
            settings: self.settings,
            map: Arc::clone(maps.get(self.map).ok_or_else(|| Flaw::at(&["map"], "it names a map that is not there"))?),
            sides: self.sides,
            units: self.units.into_iter().map(SavedUnit::restore).collect(),
            formations: self.formations.into_iter().map(SavedFormation::restore).collect(),
            progress: self.progress,
            queue: self.queue.into_iter().rev().map(|(actor, phase)| Entry { actor, phase }).collect(),
            dice: self.dice,
            storage: Storage::holding(self.storage, self.last_table),
            marks: self.marks.into_iter().collect(),
            chosen: self.chosen,
            script: self.script,
            messages: self.messages,
            plans_due: self.plans_due,
            reasons: self.reasons,
        })
    }
}
