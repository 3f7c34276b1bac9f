//! A definition as it is in force: what its mod wrote, with the defaults filled in and other content named in full.

use crate::rules::StringEnum;
use crate::rules::content::{About, FormationType, Id, Kind, Ruleset, Skill, Stat, UnitType, bare_name};
use crate::rules::stats::modifiers;
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use crate::script::value::place::Place;
use std::rc::Rc;

/// A definition as its mod wrote it, after every override.
pub fn as_written(about: &About) -> Option<&LocatedValue> {
    let source: &dyn std::any::Any = about.source.as_deref()?;
    source.downcast_ref()
}

struct Filler {
    definition: LocatedValue,
    /// The place of every value that nobody wrote.
    place: Rc<Place>,
}

impl Filler {
    fn value(&self, shape: Shape) -> LocatedValue {
        LocatedValue { shape, place: Rc::clone(&self.place) }
    }

    fn set(&mut self, field: &str, shape: Shape) {
        let value = self.value(shape);
        if let Some(fields) = self.definition.entries_mut() {
            fields.insert(Label::name(field), value);
        }
    }

    /// A number that was written keeps its place in the file.
    fn number(&mut self, field: &str, number: impl Into<f64>) {
        if self.definition.field(field).is_none_or(LocatedValue::is_false) {
            self.set(field, Shape::Number(number.into()));
        }
    }

    fn text(&mut self, field: &str, text: &str) {
        self.set(field, Shape::Text(text.to_owned()));
    }

    fn id(&mut self, field: &str, id: Option<Id>) {
        if let Some(id) = id {
            self.text(field, &id);
        }
    }

    fn ids(&mut self, field: &str, ids: &[Id]) {
        let items = (1..).map(Label::Position).zip(ids.iter().map(|id| self.value(Shape::Text(id.to_string()))));
        self.set(field, Shape::Table(items.collect()));
    }

    fn unit(&mut self, rules: &Ruleset, unit: &UnitType) {
        self.text("category", unit.category.as_str());
        if let Some(weapon) = unit.main_weapon() {
            self.text("weapon", weapon.kind.as_str());
        }
        self.ids("classes", &unit.classes);
        self.ids("traits", &unit.traits);
        self.ids("skills", &unit.skills);
        match &unit.formations {
            Some(formations) => self.ids("formations", formations),
            None => self.text("formations", "any"),
        }
        self.id("default_formation", unit.default_formation);
        self.id("stance", unit.stance);
        self.number("cost", unit.cost);
        for (&(_, name, _), &value) in Stat::BUILT_IN.iter().zip(&unit.stats) {
            self.number(name, value);
        }
        for stat in rules.stats.iter() {
            let id = stat.about.id;
            let field = if self.definition.field(&id).is_some() { id.as_str() } else { field_of_stat(rules, id) };
            self.number(field, modifiers::of_type(rules, unit, Stat::Custom(id)));
        }
    }

    fn formation(&mut self, formation: &FormationType) {
        self.number("min", formation.min as f64);
        self.number("support", formation.support[0]);
        self.number("turn_rate", formation.turn_rate.unwrap_or(4));
        self.ids("classes", &formation.classes);
        self.ids("traits", &formation.traits);
        self.ids("skills", &formation.skills);
        self.ids("slot_rules", &formation.slot_rules);
        self.ids("cannot_become", &formation.cannot_become);
        self.id("next", formation.next);
        self.id("prior", formation.prior);
        self.id("marches_as", formation.marches_as);
        self.id("stance", formation.stance);
    }

    fn skill(&mut self, skill: &Skill) {
        self.text("phase", skill.phase.as_str());
        self.text("target", skill.target.as_str());
        self.number("range", skill.range);
        self.number("area", skill.area);
        self.number("cooldown", skill.cooldown);
    }
}

/// A mod's stat goes by its bare name, unless another mod has a stat of that name too.
pub fn field_of_stat(rules: &Ruleset, stat: Id) -> &'static str {
    let bare = bare_name(stat.as_str());
    let namesakes = rules.names.ids(Kind::Stat).iter().filter(|other| bare_name(other) == bare).count();
    if namesakes == 1 { bare } else { stat.as_str() }
}

pub fn definition_in_force(rules: &Ruleset, kind: Kind, id: Id) -> Option<LocatedValue> {
    let about = rules.about(kind, id)?;
    let mut filler =
        Filler { definition: as_written(about)?.clone(), place: Rc::new(Place::Default(about.origin.clone())) };
    filler.text("id", &id);
    filler.text("name", &about.name);
    filler.id("based_on", about.based_on);
    match kind {
        Kind::Unit => filler.unit(rules, &rules.units[id]),
        Kind::Formation => filler.formation(&rules.formations[id]),
        Kind::Skill => filler.skill(&rules.skills[id]),
        Kind::Terrain => {
            filler.number("cost", rules.terrains[id].cost);
            filler.number("cover", rules.terrains[id].cover);
        }
        Kind::Meter => filler.number("max", rules.meters[id].max),
        Kind::Stat => filler.number("default", rules.stats[id].default),
        _ => {}
    }
    Some(filler.definition)
}
