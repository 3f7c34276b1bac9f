//! Slots, and the rosters that they are laid out for.

use crate::grid::{Facing, Tile};
use crate::rules::content::{Arrangement, Category, FormationType, Id, Modifier, TunableValues, UnitType};
use crate::rules::hooks::Scripts;
use crate::rules::{Fault, StringEnum, limits};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A set of categories.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Accepts(u8);

impl Accepts {
    pub fn has(self, category: Category) -> bool {
        self.0 & (1 << category as u8) != 0
    }

    pub fn categories(self) -> impl Iterator<Item = Category> {
        Category::ALL.iter().copied().filter(move |&category| self.has(category))
    }

    /// The letters that stand for it in a drawn shape, such as `mr` for melee and ranged.
    pub fn letters(self) -> String {
        self.categories().map(|category| &category.as_str()[..1]).collect()
    }
}

impl FromIterator<Category> for Accepts {
    fn from_iter<T: IntoIterator<Item = Category>>(categories: T) -> Self {
        Self(categories.into_iter().fold(0, |bits, category| bits | 1 << category as u8))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub right: i32,
    pub back: i32,
    pub accepts: Accepts,
    /// The way that it faces when the formation faces north.
    pub facing: Facing,
    pub bonus: Vec<Modifier>,
    pub tags: Vec<Id>,
    /// If any are listed, a unit needs one of these classes to take the slot.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<Id>,
    /// How far pushing has moved it from where the shape puts it, on the map.
    #[serde(default)]
    pub shift: Tile,
}

impl Slot {
    /// Whether it has a bonus, tags or classes.
    pub fn is_special(&self) -> bool {
        !self.bonus.is_empty() || !self.tags.is_empty() || !self.classes.is_empty()
    }

    pub fn new(right: i32, back: i32, accepts: Accepts) -> Self {
        Self { right, back, accepts, ..Self::default() }
    }

    #[inline]
    pub fn takes(&self, unit: &UnitType) -> bool {
        if !self.accepts.has(unit.category) {
            return false;
        }
        self.classes.is_empty() || self.classes.iter().any(|class| unit.classes.contains(class))
    }

    #[inline]
    pub fn tile(&self, anchor: Tile, facing: Facing) -> Tile {
        anchor + Tile::new(self.right, self.back).turned_to(facing) + self.shift
    }
}

/// A slot as a slot rule sees it.
#[derive(Clone, Copy)]
pub struct PlacedSlot<'a> {
    pub index: usize,
    pub slot: &'a Slot,
    pub tile: Tile,
}

/// How many units of each category and class are to be seated.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Roster {
    pub categories: [usize; 4],
    pub classes: BTreeMap<Id, usize>,
}

impl Roster {
    pub fn count(&self) -> usize {
        self.categories.iter().sum()
    }

    pub fn add(&mut self, kind: &UnitType, count: usize) {
        self.categories[kind.category as usize] += count;
        for &class in &kind.classes {
            *self.classes.entry(class).or_default() += count;
        }
    }
}

/// The input of a layout function: everything that its slots may depend on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LayoutInput {
    pub roster: Roster,
    pub params: TunableValues,
    pub settings: TunableValues,
}

/// Rows `width` wide, each filled centre outward and left before right. Only the first slot takes a lead.
pub fn rows(width: u32, count: usize) -> Vec<Slot> {
    let width = width.max(1) as usize;
    let mut slots = Vec::with_capacity(count);
    for index in 0..count {
        let place = (index % width) as i32;
        let right = if place % 2 == 1 { -(place + 1) / 2 } else { place / 2 };
        let back = (index / width) as i32;
        let categories = Category::ALL.iter().copied().filter(|&category| index == 0 || category != Category::Lead);
        slots.push(Slot::new(right, back, categories.collect()));
    }
    slots
}

pub fn check_slot_count(count: usize) -> Result<(), Fault> {
    if count > limits::SLOTS {
        return Err(Fault::new(format!("{count} slots are past the limit of 4,096 in a formation")));
    }
    Ok(())
}

/// Checks that there are not too many slots, that at most one takes a lead, and that no two share a tile.
pub fn check_slots(slots: &[Slot]) -> Result<(), Fault> {
    check_slot_count(slots.len())?;

    let mut leads = slots.iter().enumerate().filter(|(_, slot)| slot.accepts.has(Category::Lead));
    if let Some((first, _)) = leads.next()
        && let Some((second, _)) = leads.next()
    {
        return Err(Fault::new(format!("two lead slots: slots {} and {} both accept `lead`", first + 1, second + 1))
            .hint("at most one slot may accept a lead"));
    }

    let mut taken = BTreeMap::new();
    for (index, slot) in slots.iter().enumerate() {
        if let Some(earlier) = taken.insert((slot.right, slot.back), index) {
            let first = earlier + 1;
            let second = index + 1;
            let Slot { right, back, .. } = slot;
            let place = format!("right = {right}, back = {back}");
            return Err(Fault::new(format!("two slots on one tile: slots {first} and {second} are both at {place}")));
        }
    }
    Ok(())
}

impl FormationType {
    /// Its slots for a roster, in fill order.
    pub fn slots_for(&self, input: LayoutInput, scripts: &dyn Scripts) -> Result<Arc<[Slot]>, Fault> {
        let mut slots = match self.arrangement {
            Arrangement::Drawn(ref slots) => Arc::clone(slots),
            Arrangement::Width(width) => rows(width, input.roster.count().min(limits::SLOTS)).into(),
            Arrangement::Layout(layout) => {
                scripts.layout(layout, LayoutInput { params: self.params_given(&input.params), ..input })?
            }
        };
        if self.has_plain_slots {
            slots = slots.iter().map(|slot| Slot { bonus: Vec::new(), ..slot.clone() }).collect();
        }
        if !self.faces_outward {
            return Ok(slots);
        }

        let outward = |slot: &Slot| Tile::default().direction_to(Tile::new(slot.right, slot.back));
        let turned = |slot: &Slot| Slot { facing: outward(slot).unwrap_or(slot.facing), ..slot.clone() };
        Ok(slots.iter().map(turned).collect())
    }
}
