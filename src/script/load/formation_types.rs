//! Reading a type of formation.

use crate::rules::content::{About, Arrangement, FormationType, Kind, ModifierKind, Param, parse_shape};
use crate::rules::{Fault, limits};
use crate::script::load::definitions::Reader;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::{Label, LocatedValue, Shape};

impl Reader<'_> {
    pub fn formation(&mut self, about: About) -> FormationType {
        let names = self.names;
        let outward = |value: &LocatedValue| match value.text()? {
            word @ ("outward" | "forward") => Ok(word == "outward"),
            word => Err(Fault::unknown("value", word, ["outward", "forward"])),
        };
        let from_slots = |value: &LocatedValue| match value.text()? {
            word @ ("slot" | "unit") => Ok(word == "slot"),
            word => Err(Fault::unknown("value", word, ["slot", "unit"])),
        };
        let support = |value: &LocatedValue| match value.shape {
            Shape::Table(_) => Fields::read(value, |by_arc| {
                ["front", "flank", "rear"].map(|arc| by_arc.get(arc, |value| value.number(0.0)).unwrap_or(0.0))
            }),
            _ => value.number(0.0).map(|all_round| [all_round; 3]),
        };
        let bonus = self.fields.modifiers(names, &[ModifierKind::Bonus, ModifierKind::Amount]);
        let penalty = self.fields.modifiers(names, &[ModifierKind::Penalty]);
        let mut params = Vec::new();
        self.fields.each("params", |name, table| {
            Fields::read(table, |fields| {
                let description = fields.get("description", LocatedValue::string).unwrap_or_default();
                params.push(Param { name: name.into(), description, tunable: fields.tunable() });
            })
        });
        let formation = FormationType {
            about,
            params,
            skills: self.ids("skills", Kind::Skill),
            turn_rate: self.fields.get("turn_rate", |value| value.whole(1..=4)).map(|rate| rate as u32),
            min: self.fields.get("min", |value| value.whole(1..=limits::SLOTS as i64)).unwrap_or(1) as usize,
            classes: self.fields.list("classes", LocatedValue::tag),
            factions: self.fields.list("factions", LocatedValue::tag),
            arrangement: self.arrangement(),
            faces_outward: self.fields.get("faces", outward).unwrap_or(false),
            slot_rules: self.ids("slot_rules", Kind::SlotRule),

            bonus,
            penalty,
            bonus_for: self.fields.list("bonus_for", LocatedValue::tag),
            penalty_for: self.fields.list("penalty_for", LocatedValue::tag),
            support: self.fields.get("support", support).unwrap_or([0.1; 3]),
            arcs_from_slots: self.fields.get("arcs", from_slots).unwrap_or(true),
            traits: self.fields.list("traits", LocatedValue::tag),
            can_attack: self.fields.flag("can_attack", true),
            next: self.id("next", Kind::Formation),
            prior: self.id("prior", Kind::Formation),
            marches_as: self.id("marches_as", Kind::Formation),
            cannot_become: self.ids("cannot_become", Kind::Formation),
            stance: self.id("stance", Kind::Stance),
            hooks: self.borne_hooks(),
        };
        if let Arrangement::Drawn(slots) = &formation.arrangement
            && slots.len() < formation.min
        {
            self.fields.report(
                "min",
                Fault::new(format!("`min` is {}, and the shape has only {} slots", formation.min, slots.len())),
            );
        }
        formation
    }

    fn arrangement(&mut self) -> Arrangement {
        let given: Vec<&str> = ["shape", "layout", "width"].into_iter().filter(|name| self.fields.has(name)).collect();
        if given.len() != 1 {
            let message = if given.is_empty() {
                "it has no slots".to_owned()
            } else {
                format!("it has both `{}`", given.join("` and `"))
            };
            self.fields.report(
                given.last().unwrap_or(&"shape"),
                Fault::new(message).hint("give one of `shape`, `layout` or `width`"),
            );
        }
        let mut drawn = self.fields.get("shape", |value| parse_shape(value.text()?));
        let has_shape = self.fields.has("shape");
        self.fields.get("slots", |value| {
            let Some(slots) = &mut drawn else {
                let fault =
                    Fault::new("only a `shape` takes this").hint("a layout gives these fields on each slot itself");
                return if has_shape { Ok(()) } else { Err(fault) };
            };
            value.table()?.iter().try_for_each(|(label, extras)| {
                let index =
                    if let Label::Position(place) = label { place.wrapping_sub(1) as usize } else { usize::MAX };
                let count = slots.len();
                let missing = || Fault::new(format!("there is no slot {label}: the fill order runs from 1 to {count}"));
                let slot = slots.get_mut(index).ok_or_else(missing)?;
                Fields::read(extras, |fields| fields.slot_extras(self.names, slot))
            })
        });
        let width = self.fields.get("width", |value| value.whole(1..=limits::SLOTS as i64));
        let layout = self.callback("layout").map(Arrangement::Layout);
        let width = width.map(|width| Arrangement::Width(width as u32));
        drawn.map(|slots| Arrangement::Drawn(slots.into())).or(layout).or(width).unwrap_or_default()
    }
}
