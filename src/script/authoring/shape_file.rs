//! A file that registers a drawn shape, with the numbers of a formation that is already there.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::StringEnum;
use crate::rules::content::{About, BASE_MOD, Id, ModifierKind, Ruleset, Slot, Stat, split_id};
use crate::script::authoring::lua_text::{self, quoted};
use crate::script::value::in_force::as_written;
use crate::script::value::located_value::Label;
use std::collections::BTreeMap;

/// These fields name the original or describe its own slots, so the new formation does not copy them.
const NOT_KEPT: [&str; 10] =
    ["name", "description", "shape", "layout", "width", "slots", "params", "faces", "next", "min"];

#[derive(Clone)]
pub struct ShapeFile {
    mod_id: String,
    /// The original's mod, unless that is base or the same.
    pub needs: Option<String>,
    min: usize,
    fields: Vec<String>,
    /// The unit types that have the original in their list of `formations`, and so must be given the new one too.
    listing_units: Vec<Id>,
}

/// The rows of a `shape` for these slots. The fill order is given only where it is not the usual one.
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
    let mut rows = Vec::new();
    for y in extent.min.y..=extent.max.y {
        let words: Vec<String> =
            (extent.min.x..=extent.max.x).map(|x| format!("{:width$}", word(Tile::new(x, y)))).collect();
        rows.push(words.join(" ").trim_end().to_owned());
    }
    rows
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

/// The fields that a new shape keeps from the original, as Lua source.
fn copied_fields(original: &About) -> Vec<String> {
    let Some(entries) = as_written(original).and_then(|definition| definition.entries()) else { return Vec::new() };
    let mut fields = Vec::new();
    let mut has_function = false;
    for (label, value) in entries {
        if matches!(label, Label::Name(name) if NOT_KEPT.contains(&name.as_str())) {
            continue;
        }
        match lua_text::value(value) {
            Some(value) => fields.push(format!("{} = {value}", lua_text::key(label))),
            None => has_function = true,
        }
    }

    // A function cannot be written out, so it is inherited.
    if has_function {
        fields.insert(0, format!("based_on = {}", quoted(&original.id)));
        for field in ["faces", "next"] {
            if original.has(field) {
                fields.push(format!("{field} = false"));
            }
        }
    }
    fields
}

impl ShapeFile {
    pub fn like(rules: &Ruleset, original: Id, mod_id: &str) -> Self {
        let formation = &rules.formations[original];
        let (owner, _) = split_id(original.as_str());
        let needs = if owner == BASE_MOD || owner == mod_id { None } else { Some(owner.to_owned()) };

        let mut listing_units = Vec::new();
        for unit in rules.units.iter() {
            let lists_original = unit.formations.as_ref().is_some_and(|list| list.contains(&original));
            let (unit_mod, _) = split_id(&unit.about.id);
            if lists_original && [BASE_MOD, mod_id, owner].contains(&unit_mod) {
                listing_units.push(unit.about.id);
            }
        }

        let fields = copied_fields(&formation.about);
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
        for unit in &self.listing_units {
            let edit = format!("function(unit) table.insert(unit.formations, {id}) end");
            lines.push(format!("\nacies.override(\"unit\", {}, {edit})", quoted(unit)));
        }
        lines.join("\n") + "\n"
    }
}
