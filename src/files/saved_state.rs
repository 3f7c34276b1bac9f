//! A battle's state as a save holds it.

use super::validate::{InvalidField, checked};
use crate::grid::{Facing, Tile};
use crate::rules::content::{Category, Id, Modifier, Slot, TunableValues};
use crate::rules::state::{
    Actor, Area, Dice, Entry, Formation, Health, Key, Life, Map, Mark, Message, Order, Phase, Progress, Settings, Side,
    SideId, State, Status, Storage, Stored, TableId, Title, Topic, Unit, UnitId, UnitTurn,
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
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
    /// The next to act comes first.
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
    reserved_skills: BTreeSet<(Actor, Id)>,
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
    /// The points, and the hitpoints that they were measured against.
    health: (f64, f64),
    /// The initiative roll, and the draw that breaks its ties.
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
    #[serde(default, skip_serializing_if = "is_default")]
    title: Option<Title>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSlot {
    /// `x` is to the right of the anchor, and `y` is behind it.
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
        let UnitTurn { roll, draw, moved, marched, halted, walked, travel, attacks, acted } = unit.turn;
        Self {
            name: unit.name.as_deref().map(str::to_owned),
            kind: unit.kind,
            side: unit.side,
            at: unit.at,
            facing: unit.facing,
            life: unit.life,
            health: (unit.health.points, unit.health.out_of),
            roll: (roll, draw),
            moved,
            marched,
            halted,
            walked,
            travel,
            attacks,
            acted,
            stance: unit.stance,
            order: unit.order.as_deref().cloned(),
            statuses: unit.statuses.clone(),
            ready_on: unit.ready_on.clone(),
            ammo_used: unit.ammo_used.clone(),
            meters: unit.meters.iter().copied().collect(),
        }
    }

    fn restore(self) -> Unit {
        let (points, out_of) = self.health;
        let (roll, draw) = self.roll;
        let turn = UnitTurn {
            roll,
            draw,
            moved: self.moved,
            marched: self.marched,
            halted: self.halted,
            walked: self.walked,
            travel: self.travel,
            attacks: self.attacks,
            acted: self.acted,
        };
        Unit {
            name: self.name.map(Arc::from),
            kind: self.kind,
            side: self.side,
            at: self.at,
            facing: self.facing,
            life: self.life,
            health: Health { points, out_of },
            stance: self.stance,
            order: self.order.map(Arc::new),
            seat: None,
            statuses: self.statuses,
            ready_on: self.ready_on,
            turn,
            ammo_used: self.ammo_used,
            meters: self.meters.into_iter().filter(|&(_, value)| value != 0.0).collect(),
        }
    }
}

impl SavedSlot {
    fn of(slot: &Slot, unit: Option<UnitId>) -> Self {
        Self {
            at: Tile::new(slot.right, slot.back),
            accepts: slot.accepts.categories().collect(),
            facing: slot.facing,
            bonus: slot.bonus.clone(),
            tags: slot.tags.clone(),
            classes: slot.classes.clone(),
            shift: slot.shift,
            unit,
        }
    }

    fn restore(self) -> Slot {
        Slot {
            shift: self.shift,
            right: self.at.x,
            back: self.at.y,
            accepts: self.accepts.into_iter().collect(),
            facing: self.facing,
            bonus: self.bonus,
            tags: self.tags,
            classes: self.classes,
        }
    }
}

impl SavedFormation {
    fn of(formation: &Formation) -> Self {
        Self {
            name: formation.name.as_deref().map(str::to_owned),
            kind: formation.kind,
            form: formation.form,
            side: formation.side,
            at: formation.anchor,
            facing: formation.facing,
            slots: formation
                .slots
                .iter()
                .zip(&formation.seats)
                .map(|(slot, &unit)| SavedSlot::of(slot, unit))
                .collect(),
            holes: formation.holes.clone(),
            stance: formation.stance,
            order: formation.order.as_deref().cloned(),
            moved: formation.moved,
            area: formation.area,
            advancing: formation.advancing,
            params: formation.params.clone(),
            ready_on: formation.ready_on.clone(),
            title: formation.title,
        }
    }

    fn restore(self) -> Formation {
        Formation {
            name: self.name.map(Arc::from),
            kind: self.kind,
            form: self.form,
            side: self.side,
            anchor: self.at,
            facing: self.facing,
            seats: self.slots.iter().map(|slot| slot.unit).collect(),
            slots: self.slots.into_iter().map(SavedSlot::restore).collect(),
            holes: self.holes,
            stance: self.stance,
            order: self.order.map(Arc::new),
            moved: self.moved,
            area: self.area,
            advancing: self.advancing,
            params: self.params,
            ready_on: self.ready_on,
            title: self.title,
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
            reserved_skills: state.reserved_skills.clone(),
            reasons: state.reasons.clone(),
        }
    }

    pub fn restore(self, maps: &[Arc<Map>]) -> Result<State, InvalidField> {
        let map = maps.get(self.map).ok_or_else(|| InvalidField::at(&["map"], "it names a map that is not there"))?;
        checked(State {
            settings: self.settings,
            map: Arc::clone(map),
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
            reserved_skills: self.reserved_skills,
            reasons: self.reasons,
        })
    }
}
