//! Reading modifiers and slots, which both definitions and callbacks give.

use crate::rules::content::{Accepts, Category, Modifier, ModifierKind, Names, Slot, Stat};
use crate::rules::{Fault, StringEnum, limits};
use crate::script::value::fields::Fields;
use crate::script::value::located_value::LocatedValue;

/// The stats that one key of a table of modifiers stands for. `damage` and `armour` each name the three built-in stats.
/// In a bonus or a penalty they also name those of mods' damage types.
fn stats_named(name: &str, kind: ModifierKind, names: &Names, in_mod: &str) -> Result<Vec<Stat>, Fault> {
    let Some(family) = Stat::family(name) else { return Ok(vec![Stat::resolve(names, name, Some(in_mod))?]) };
    if kind == ModifierKind::Amount {
        return Ok(family.to_vec());
    }
    let of_each_type = Stat::damage_types(names).into_iter();
    Ok(of_each_type.map(|(damage, armour)| if name == "damage" { damage } else { armour }).collect())
}

impl Fields<'_> {
    /// Reads the fields `bonus`, `penalty` and `add`, or those of them that `kinds` names.
    pub fn modifiers(&mut self, names: &Names, kinds: &[ModifierKind]) -> Vec<Modifier> {
        let mut modifiers = Vec::new();
        for &kind in kinds {
            self.each(kind.as_str(), |name, value| {
                let stats = stats_named(name, kind, names, value.place.mod_id())?;
                let value = value.number(if kind == ModifierKind::Amount { f64::MIN } else { 0.0 })?;
                modifiers.extend(stats.into_iter().map(|stat| Modifier { stat, kind, value }));
                Ok(())
            });
        }
        modifiers
    }

    /// Reads the fields that a slot may have whether it comes from a `shape` or from a `layout`.
    pub fn slot_extras(&mut self, names: &Names, slot: &mut Slot) {
        slot.facing = self.get("facing", |facing| facing.word("facing")).unwrap_or_default();
        slot.bonus = self.modifiers(names, ModifierKind::ALL);
        slot.tags = self.list("tags", LocatedValue::tag);
        slot.classes = self.list("classes", LocatedValue::tag);
    }

    /// Reads one slot of a layout.
    pub fn slot(&mut self, names: &Names) -> Slot {
        let reach = 2 * limits::SLOTS as i64;
        let mut offset = |name| self.require(name, |offset| offset.whole(-reach..=reach)).unwrap_or(0) as i32;
        let right = offset("right");
        let back = offset("back");
        let accepts = self.require("accepts", |accepts| accepts.list(|category| category.word::<Category>("category")));
        let mut slot = Slot::new(right, back, accepts.unwrap_or_default().into_iter().collect::<Accepts>());
        self.slot_extras(names, &mut slot);
        slot
    }
}
