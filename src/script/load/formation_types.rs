//! Reading a type of formation.

use crate::rules::content::{About, Arrangement, FormationType, Kind, ModifierKind, Names, Param, Slot, parse_shape};
use crate::rules::{Fault, limits};
use crate::script::load::definitions::Reader;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::{Label, LocatedValue, Shape};

impl Reader<'_> {
    pub fn formation(&mut self, about: About) -> FormationType {
        let names = self.names;
        let bonus = self.fields.modifiers(names, &[ModifierKind::Bonus, ModifierKind::Amount]);
        let penalty = self.fields.modifiers(names, &[ModifierKind::Penalty]);
        let formation = FormationType {
            about,
            params: self.params(),
            skills: self.ids("skills", Kind::Skill),
            turn_rate: self.fields.get("turn_rate", |value| value.whole(1..=4)).map(|rate| rate as u32),
            min: self.fields.get("min", |value| value.whole(1..=limits::SLOTS as i64)).unwrap_or(1) as usize,
            classes: self.fields.list("classes", LocatedValue::tag),
            factions: self.fields.list("factions", LocatedValue::tag),
            arrangement: self.arrangement(),
            has_plain_slots: false,
            faces_outward: self.fields.get("faces", |value| is_first_of(value, "outward", "forward")).unwrap_or(false),
            slot_rules: self.ids("slot_rules", Kind::SlotRule),
            bonus,
            penalty,
            bonus_for: self.fields.list("bonus_for", LocatedValue::tag),
            penalty_for: self.fields.list("penalty_for", LocatedValue::tag),
            support: self.fields.get("support", support_by_arc).unwrap_or([0.1; 3]),
            arcs_from_slots: self.fields.get("arcs", |value| is_first_of(value, "slot", "unit")).unwrap_or(true),
            traits: self.fields.list("traits", LocatedValue::tag),
            can_attack: self.fields.flag("can_attack", true),
            next: self.id("next", Kind::Formation),
            prior: self.id("prior", Kind::Formation),
            marches_as: self.id("marches_as", Kind::Formation),
            cannot_become: self.ids("cannot_become", Kind::Formation),
            stance: self.id("stance", Kind::Stance),
            hooks: self.bearer_hooks(),
        };

        if let Arrangement::Drawn(slots) = &formation.arrangement
            && slots.len() < formation.min
        {
            let problem = format!("`min` is {}, and the shape has only {} slots", formation.min, slots.len());
            self.fields.report("min", Fault::new(problem));
        }
        formation
    }

    fn params(&mut self) -> Vec<Param> {
        let mut params = Vec::new();
        self.fields.each("params", |name, table| {
            Fields::read(table, |fields| {
                let description = fields.get("description", LocatedValue::string).unwrap_or_default();
                params.push(Param { name: name.into(), description, tunable: fields.tunable() });
            })
        });
        params
    }

    fn require_one_arrangement(&mut self) {
        let given: Vec<&str> = ["shape", "layout", "width"].into_iter().filter(|name| self.fields.has(name)).collect();
        let problem = match given.len() {
            0 => "it has no slots".to_owned(),
            1 => return,
            _ => format!("it has both `{}`", given.join("` and `")),
        };
        let field = given.last().unwrap_or(&"shape");
        self.fields.report(field, Fault::new(problem).hint("give one of `shape`, `layout` or `width`"));
    }

    fn arrangement(&mut self) -> Arrangement {
        self.require_one_arrangement();

        let mut drawn = self.fields.get("shape", |value| parse_shape(value.text()?));
        let has_shape = self.fields.has("shape");
        self.fields.get("slots", |value| match &mut drawn {
            Some(slots) => read_slot_extras(value, slots, self.names),
            // The shape's own fault has been reported.
            None if has_shape => Ok(()),
            None => {
                Err(Fault::new("only a `shape` takes this").hint("a layout gives these fields on each slot itself"))
            }
        });
        let width = self.fields.get("width", |value| value.whole(1..=limits::SLOTS as i64));
        let layout = self.callback("layout");

        if let Some(slots) = drawn {
            Arrangement::Drawn(slots.into())
        } else if let Some(layout) = layout {
            Arrangement::Layout(layout)
        } else if let Some(width) = width {
            Arrangement::Width(width as u32)
        } else {
            Arrangement::default()
        }
    }
}

/// Reads a word that must be one of two, and says whether it is the first.
fn is_first_of(value: &LocatedValue, first: &str, second: &str) -> Result<bool, Fault> {
    let word = value.text()?;
    if word != first && word != second {
        return Err(Fault::unknown("value", word, [first, second]));
    }
    Ok(word == first)
}

/// Reads one number for all arcs, or a table with a number for each.
fn support_by_arc(value: &LocatedValue) -> Result<[f64; 3], Fault> {
    let Shape::Table(_) = value.shape else { return Ok([value.number(0.0)?; 3]) };
    Fields::read(value, |fields| {
        ["front", "flank", "rear"].map(|arc| fields.get(arc, |value| value.number(0.0)).unwrap_or(0.0))
    })
}

/// Reads a table whose keys are the numbers of slots, counted from 1 in the fill order.
fn read_slot_extras(table: &LocatedValue, slots: &mut [Slot], names: &Names) -> Result<(), Fault> {
    let count = slots.len();
    for (label, extras) in table.table()? {
        let slot = match *label {
            Label::Position(number) if (1..=count as i64).contains(&number) => &mut slots[number as usize - 1],
            _ => return Err(Fault::new(format!("there is no slot {label}: the fill order runs from 1 to {count}"))),
        };
        Fields::read(extras, |fields| fields.slot_extras(names, slot))?;
    }
    Ok(())
}
