//! Reading modifiers and slots, which both definitions and callbacks give.

use crate::rules::content::{Accepts, Category, Modifier, ModifierKind, Names, Slot, Stat};
use crate::rules::{StringEnum, limits};
use crate::script::value::fields::Fields;
use crate::script::value::located_value::LocatedValue;

impl Fields<'_> {
    /// `bonus`, `penalty` or `add`. `damage` and `armour` each name three stats, and as fractions those of mods'
    /// damage types too.
    pub fn modifiers(&mut self, names: &Names, kinds: &[ModifierKind]) -> Vec<Modifier> {
        let mut modifiers = Vec::new();
        for &kind in kinds {
            self.each(kind.as_str(), |name, value| {
                let stats = match Stat::family(name) {
                    Some(family) if kind == ModifierKind::Amount => family.to_vec(),
                    Some(_) if name == "damage" => Stat::damage_types(names).into_iter().map(|pair| pair.0).collect(),
                    Some(_) => Stat::damage_types(names).into_iter().map(|pair| pair.1).collect(),
                    None => vec![Stat::resolve(names, name, Some(value.place.mod_id()))?],
                };
                let value = value.number(if kind == ModifierKind::Amount { f64::MIN } else { 0.0 })?;
                modifiers.extend(stats.into_iter().map(|stat| Modifier { stat, kind, value }));
                Ok(())
            });
        }
        modifiers
    }

    /// What a drawn slot and a laid-out one may both have.
    pub fn slot_extras(&mut self, names: &Names, slot: &mut Slot) {
        slot.facing = self.get("facing", |facing| facing.word("facing")).unwrap_or_default();
        slot.bonus = self.modifiers(names, ModifierKind::ALL);
        slot.tags = self.list("tags", LocatedValue::tag);
        slot.classes = self.list("classes", LocatedValue::tag);
    }

    /// One slot of a layout.
    pub fn slot(&mut self, names: &Names) -> Slot {
        let reach = 2 * limits::SLOTS as i64;
        let mut offset = |name| self.require(name, |offset| offset.whole(-reach..=reach)).unwrap_or(0) as i32;
        let right = offset("right");
        let back = offset("back");
        let accepts = self.require("accepts", |accepts| accepts.list(|category| category.word::<Category>("category")));
        let mut slot = Slot::new(right, back, accepts.into_iter().flatten().collect::<Accepts>());
        self.slot_extras(names, &mut slot);
        slot
    }
}
