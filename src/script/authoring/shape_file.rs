//! A file that registers a drawn shape, with the numbers of a formation that is already there.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::StringEnum;
use crate::rules::content::{BASE_MOD, Id, ModifierKind, Ruleset, Slot, Stat, split_id};
use crate::script::authoring::definition_of;
use crate::script::authoring::lua_text::{self, quoted};
use crate::script::value::located_value::Label;
use std::collections::BTreeMap;

/// Those that make or name the original's own slots.
const NOT_KEPT: [&str; 10] =
    ["name", "description", "shape", "layout", "width", "slots", "params", "faces", "next", "min"];

#[derive(Clone)]
pub struct ShapeFile {
    mod_id: String,
    /// The original's mod, unless that is base or the same.
    pub needs: Option<String>,
    min: usize,
    fields: Vec<String>,
    /// Types that list the formations which they may enter, the original among them.
    listing_units: Vec<Id>,
}

/// As a `shape` draws them. The fill order is given only where it is not the usual one.
pub fn drawing(slots: &[Slot]) -> Vec<String> {
    let place = |slot: &Slot| Tile::new(slot.right, slot.back);
    let Some(extent) = slots.iter().map(|slot| Rect::at(place(slot))).reduce(|all, one| all.including(one.min)) else {
        return Vec::new();
    };
    let middle = extent.min.x + (extent.width() - 1) / 2;
    let is_usual = slots.is_sorted_by_key(|slot| (slot.back, (slot.right - middle).abs(), slot.right));
    let word = |tile: Tile| match slots.iter().position(|slot| place(slot) == tile) {
        Some(index) if is_usual => slots[index].accepts.letters(),
        Some(index) => format!("{}{}", slots[index].accepts.letters(), index + 1),
        None => ".".to_owned(),
    };
    let width = extent.tiles().map(|tile| word(tile).len()).max().unwrap_or(1);
    let row = |y| {
        (extent.min.x..=extent.max.x).map(|x| format!("{:width$}", word(Tile::new(x, y)))).collect::<Vec<_>>().join(" ")
    };
    (extent.min.y..=extent.max.y).map(|y| row(y).trim_end().to_owned()).collect()
}

/// What a slot has beyond its place and its categories, as fields of a Lua table.
fn slot_fields(slot: &Slot) -> Vec<String> {
    let mut fields = Vec::new();
    if slot.facing != Facing::N {
        fields.push(format!("facing = {}", quoted(slot.facing.name())));
    }
    for &kind in ModifierKind::ALL {
        // `damage` and `melee_damage` may both have been given, and a table has one entry for a stat.
        let mut sums: BTreeMap<Stat, f64> = BTreeMap::new();
        for modifier in slot.bonus.iter().filter(|modifier| modifier.kind == kind) {
            *sums.entry(modifier.stat).or_default() += modifier.value;
        }
        let entry = |(stat, value): (&Stat, &f64)| format!("{} = {value}", lua_text::key(&Label::name(stat.name())));
        if !sums.is_empty() {
            fields.push(format!("{kind} = {{ {} }}", sums.iter().map(entry).collect::<Vec<_>>().join(", ")));
        }
    }
    for (field, words) in [("tags", &slot.tags), ("classes", &slot.classes)] {
        if !words.is_empty() {
            let words: Vec<String> = words.iter().map(|word| quoted(word)).collect();
            fields.push(format!("{field} = {{ {} }}", words.join(", ")));
        }
    }
    fields
}

impl ShapeFile {
    pub fn like(rules: &Ruleset, original: Id, mod_id: &str) -> Self {
        let formation = &rules.formations[original];
        let mut fields = Vec::new();
        let mut holds_lua = false;
        let entries = definition_of(&formation.about).and_then(|definition| definition.entries()).into_iter().flatten();
        for (label, value) in
            entries.filter(|(label, _)| !matches!(label, Label::Name(name) if NOT_KEPT.contains(&name.as_str())))
        {
            match lua_text::value(value) {
                Some(value) => fields.push(format!("{} = {value}", lua_text::key(label))),
                None => holds_lua = true,
            }
        }
        // A function cannot be written out, so it is inherited.
        if holds_lua {
            fields.insert(0, format!("based_on = {}", quoted(&original)));
            for field in ["faces", "next"].into_iter().filter(|field| formation.about.has(field)) {
                fields.push(format!("{field} = false"));
            }
        }
        let listing =
            rules.units.iter().filter(|unit| unit.formations.as_ref().is_some_and(|list| list.contains(&original)));
        let owner = split_id(original.as_str()).0;
        let needs = (![BASE_MOD, mod_id].contains(&owner)).then(|| owner.to_owned());
        let is_reachable = |id: &Id| [BASE_MOD, mod_id, owner].contains(&split_id(id).0);
        let listing_units = listing.map(|unit| unit.about.id).filter(is_reachable).collect();
        Self { mod_id: mod_id.to_owned(), needs, min: formation.min, fields, listing_units }
    }

    pub fn manifest(&self, description: &str) -> String {
        let text = |text: &str| ron::to_string(text).unwrap_or_default();
        let depends = self.needs.as_deref().map_or(String::new(), |id| format!("    depends: [{}],\n", text(id)));
        format!("(\n    description: {},\n    api: 1,\n{depends})\n", text(description))
    }

    pub fn lua(&self, name: &str, description: &str, slots: &[Slot]) -> String {
        let mut lines = vec![format!("acies.register_formation({}, {{", quoted(name))];
        lines.push(format!("  description = {},", quoted(description)));
        lines.push("  shape = [[".to_owned());
        lines.extend(drawing(slots).into_iter().map(|row| format!("    {row}")));
        lines.push("  ]],".to_owned());
        let special: Vec<(usize, Vec<String>)> =
            (1..).zip(slots.iter().map(slot_fields)).filter(|(_, fields)| !fields.is_empty()).collect();
        if !special.is_empty() {
            lines.push("  slots = {".to_owned());
            for (number, fields) in special {
                lines.push(format!("    [{number}] = {{ {} }},", fields.join(", ")));
            }
            lines.push("  },".to_owned());
        }
        lines.push(format!("  min = {},", self.min.min(slots.len())));
        lines.extend(self.fields.iter().map(|field| format!("  {field},")));
        lines.push("})".to_owned());
        let id = quoted(&format!("{}:{name}", self.mod_id));
        let admit = |unit: &Id| {
            format!(
                "\nacies.override(\"unit\", {}, function(unit) table.insert(unit.formations, {id}) end)",
                quoted(unit)
            )
        };
        lines.extend(self.listing_units.iter().map(admit));
        lines.join("\n") + "\n"
    }
}
