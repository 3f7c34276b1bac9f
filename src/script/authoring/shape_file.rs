//! A file that registers a drawn shape, with the numbers of a formation that is already there.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::content::{BASE_MOD, Id, Ruleset, Slot, split_id};
use crate::script::authoring::definition_of;
use crate::script::authoring::lua_text::{self, quoted};
use crate::script::value::located_value::Label;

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
    /// Fields of the original that hold functions, which cannot be copied.
    pub left_out: Vec<String>,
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

impl ShapeFile {
    pub fn like(rules: &Ruleset, original: Id, mod_id: &str) -> Self {
        let (formation, mut fields, mut left_out) = (&rules.formations[original], Vec::new(), Vec::new());
        let entries = definition_of(&formation.about).and_then(|definition| definition.entries()).into_iter().flatten();
        for (label, value) in
            entries.filter(|(label, _)| !matches!(label, Label::Name(name) if NOT_KEPT.contains(&name.as_str())))
        {
            match lua_text::value(value) {
                Some(value) => fields.push(format!("{} = {value}", lua_text::key(label))),
                None => left_out.push(label.to_string()),
            }
        }
        let listing =
            rules.units.iter().filter(|unit| unit.formations.as_ref().is_some_and(|list| list.contains(&original)));
        let owner = split_id(original.as_str()).0;
        let needs = (![BASE_MOD, mod_id].contains(&owner)).then(|| owner.to_owned());
        let is_reachable = |id: &Id| [BASE_MOD, mod_id, owner].contains(&split_id(id).0);
        let listing_units = listing.map(|unit| unit.about.id).filter(is_reachable).collect();
        Self { mod_id: mod_id.to_owned(), needs, min: formation.min, fields, listing_units, left_out }
    }

    pub fn manifest(&self, description: &str) -> String {
        let text = |text: &str| ron::to_string(text).unwrap_or_default();
        let depends = self.needs.as_deref().map_or(String::new(), |id| format!("    depends: [{}],\n", text(id)));
        format!("(\n    description: {},\n    api: 1,\n{depends})\n", text(description))
    }

    pub fn lua(&self, name: &str, description: &str, slots: &[Slot]) -> String {
        let mut lines = vec![format!("acies.register_formation({}, {{", quoted(name))];
        lines.extend((!description.is_empty()).then(|| format!("  description = {},", quoted(description))));
        lines.push("  shape = [[".to_owned());
        lines.extend(drawing(slots).into_iter().map(|row| format!("    {row}")));
        lines.push("  ]],".to_owned());
        let turned = (1..).zip(slots).filter(|(_, slot)| slot.facing != Facing::N);
        let turned: String = turned
            .map(|(number, slot)| format!("    [{number}] = {{ facing = \"{}\" }},\n", slot.facing.name()))
            .collect();
        lines.extend((!turned.is_empty()).then(|| format!("  slots = {{\n{turned}  }},")));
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
