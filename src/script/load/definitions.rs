//! Reading what mods registered into definitions.

use crate::embedded;
use crate::rules::content::{
    ATTACKS_ON_THE_MOVE, About, Arrangement, CustomStat, FormationType, Gauge, Id, Kind, ModifierKind, Names, Ruleset,
    Skill, SlotRule, Sprite, Stance, Stat, StatusType, Terrain, UnitType, parse_shape, split_id,
};
use crate::rules::hooks::{Callback, Hook, HookKind, Hooks};
use crate::rules::{Fault, Locate, StringEnum, capitalised, limits};
use crate::script::load::registry::Draft;
use crate::script::mods::library::Library;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use crate::script::vm::host::Host;
use std::rc::Rc;

const LARGEST_SPRITE: u32 = 512;

pub struct Reader<'a> {
    pub host: &'a Host,
    pub library: &'a Library,
    pub names: &'a Names,
    pub draft: &'a Draft,
    pub fields: Fields<'a>,
}

impl<'a> Reader<'a> {
    /// Adds the draft to the ruleset, and gives its faults.
    pub fn read_into(mut self, rules: &mut Ruleset) -> Vec<Fault> {
        self.read(rules);
        let context = format!("{} `{}`", self.draft.kind, self.draft.id);
        self.fields.finish().into_iter().map(|fault| fault.within(&context)).collect()
    }

    pub fn read(&mut self, rules: &mut Ruleset) {
        let about = self.about();
        match self.draft.kind {
            Kind::Unit => rules.units.insert(self.unit(about)),
            Kind::Formation => rules.formations.insert(self.formation(about)),
            Kind::Terrain => rules.terrains.insert(self.terrain(about)),
            Kind::Stat => rules.stats.insert(self.stat(about)),
            Kind::Skill => rules.skills.insert(self.skill(about)),
            Kind::Gauge => rules.gauges.insert(Gauge {
                about,
                colour: self.fields.get("colour", LocatedValue::colour).unwrap_or([120, 170, 255]),
                value: self.fields.require("value", |value| Ok(self.host.keep(value.function()?, value.place.call()))),
            }),
            Kind::Status => {
                let modifiers = self.fields.modifiers(self.names, ModifierKind::ALL);
                rules.statuses.insert(StatusType { about, modifiers, hooks: self.hooks() });
            }
            Kind::Stance => {
                rules.default_stance = self.fields.flag("default", false).then_some(about.id).or(rules.default_stance);
                rules.stances.insert(Stance { about, moves: self.callback("move"), attacks: self.callback("attack") });
            }
            Kind::SlotRule => {
                rules.slot_rules.insert(SlotRule {
                    about,
                    accepts: self.callback("accepts"),
                    prefers: self.callback("prefers"),
                });
            }
        }
    }

    fn about(&mut self) -> About {
        let Draft { id, definition: value, .. } = self.draft;
        let from_id = || split_id(id).1.split('_').map(capitalised).collect::<Vec<_>>().join(" ");
        let place =
            |(label, field): (&Label, &LocatedValue)| (label.to_string(), Rc::clone(&field.place) as Rc<dyn Locate>);
        let origins = value.entries().into_iter().flatten().map(place);
        let mut about = About {
            id: *id,
            name: self.fields.get("name", LocatedValue::string).unwrap_or_else(from_id),
            description: self.fields.get("description", LocatedValue::string).unwrap_or_default(),
            origin: value.place.origin(),
            field_origins: origins.collect(),
            ..About::default()
        };
        value.flatten("", &mut about.written);
        about
    }

    fn callback(&mut self, name: &'a str) -> Option<Callback> {
        self.fields.get(name, |value| Ok(self.host.keep(value.function()?, value.place.call())))
    }

    fn id(&mut self, name: &'a str, kind: Kind) -> Option<Id> {
        self.fields.get(name, |value| value.id(self.names, kind))
    }

    fn ids(&mut self, name: &'a str, kind: Kind) -> Vec<Id> {
        self.fields.list(name, |value| value.id(self.names, kind))
    }

    fn hooks(&mut self) -> Hooks {
        let mut hooks = Hooks::new();
        self.fields.each("hooks", |name, hook| {
            let kind = HookKind::from_name(name).ok_or_else(|| Fault::unknown("hook", name, HookKind::names()))?;
            if !kind.has_bearer() {
                return Err(Fault::new("this hook has no bearer").hint(format!("use `acies.hook(\"{name}\", …)`")));
            }
            hooks.push(Hook {
                kind,
                order: self.draft.order,
                callback: self.host.keep(hook.function()?, hook.place.call()),
            });
            Ok(())
        });
        hooks
    }

    fn sprite(&mut self) -> Option<Sprite> {
        self.fields.get("sprite", |value| {
            let sprite = Sprite { mod_id: value.place.mod_id().to_owned(), file: value.string()? };
            let Some(bytes) = self.library.sprite(&sprite) else {
                let own = self.library.mods.get(&sprite.mod_id).into_iter().flat_map(|source| source.images.keys());
                let stock = embedded::assets().get_dir("sprites").into_iter().flat_map(|folder| folder.files());
                let stock = stock.filter_map(|file| file.path().file_stem()?.to_str());
                return Err(Fault::unknown("sprite", &sprite.file, own.map(String::as_str).chain(stock)));
            };
            let header = png::Decoder::new(std::io::Cursor::new(bytes)).read_header_info().map(png::Info::size);
            match header {
                Ok((width, height)) if width.max(height) <= LARGEST_SPRITE => Ok(sprite),
                Ok(_) => Err(Fault::new(format!("{} is past the limit of 512 × 512 pixels", sprite.file))),
                Err(error) => Err(Fault::new(format!("{} is not a PNG file: {error}", sprite.file))),
            }
        })
    }

    fn unit(&mut self, about: About) -> UnitType {
        let mut unit = UnitType { about, ..UnitType::default() };
        unit.category = self.fields.require("category", |value| value.word("category")).unwrap_or(unit.category);
        unit.classes = self.fields.list("classes", LocatedValue::tag);
        unit.traits = self.fields.list("traits", LocatedValue::tag);
        unit.attacks_on_the_move = unit.traits.iter().any(|word| *word == ATTACKS_ON_THE_MOVE);
        let formations = self.fields.get("formations", |value| match &value.shape {
            Shape::Text(word) if word == "any" => Ok(None),
            Shape::Text(_) => Err(value.expected("a list of formations, or \"any\"")),
            _ => value.list(|item| item.id(self.names, Kind::Formation)).map(Some),
        });
        unit.formations = formations.unwrap_or(unit.formations);
        unit.default_formation = self.id("default_formation", Kind::Formation);
        unit.weapon = self.fields.get("weapon", |value| value.word("weapon"));
        unit.cost = self.fields.get("cost", |value| value.number(0.0)).unwrap_or(0.0);
        self.fields.each("counters", |class, factor| {
            factor.number(0.0).map(|factor| unit.counters.push((class.into(), factor)))
        });
        unit.skills = self.ids("skills", Kind::Skill);
        unit.stance = self.id("stance", Kind::Stance);
        (unit.sprite, unit.hooks) = (self.sprite(), self.hooks());
        self.base_stats(&mut unit);
        unit
    }

    fn base_stats(&mut self, unit: &mut UnitType) {
        let positive = |value: &LocatedValue| {
            value.number(f64::MIN).and_then(|hitpoints| match hitpoints > 0.0 {
                true => Ok(hitpoints),
                false => Err(value.expected("a number above 0")),
            })
        };
        unit.stats[0] = self.fields.require("hitpoints", positive).unwrap_or(1.0);
        let families = ["damage", "armour"].into_iter().filter_map(|name| Some((name, Stat::family(name)?.to_vec())));
        for (name, stats) in families.chain(Stat::BUILT_IN[1..].iter().map(|&(stat, name, _)| (name, vec![stat]))) {
            if let Some(value) = self.fields.get(name, |value| value.number(0.0)) {
                stats.iter().filter_map(|stat| stat.position()).for_each(|position| unit.stats[position] = value);
            }
        }
        for (name, value) in self.draft.definition.named().unwrap_or_default() {
            if let Some(id) = self.names.find(Kind::Stat, name, Some(value.place.mod_id())) {
                unit.custom_stats.extend(self.fields.get(name, |value| value.number(0.0)).map(|value| (id, value)));
            }
        }
        self.fields.suggest(self.names.ids(Kind::Stat).iter().map(|id| split_id(id.as_str()).1));
    }

    fn formation(&mut self, about: About) -> FormationType {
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
        let formation = FormationType {
            about,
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
            arcs_from_slots: self.fields.get("arcs", from_slots).unwrap_or(false),
            traits: self.fields.list("traits", LocatedValue::tag),
            can_attack: self.fields.flag("can_attack", true),
            next: self.id("next", Kind::Formation),
            prior: self.id("prior", Kind::Formation),
            marches_as: self.id("marches_as", Kind::Formation),
            cannot_become: self.ids("cannot_become", Kind::Formation),
            stance: self.id("stance", Kind::Stance),
            hooks: self.hooks(),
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
                let (index, count) = (
                    if let Label::Position(place) = label { place.wrapping_sub(1) as usize } else { usize::MAX },
                    slots.len(),
                );
                let missing = || Fault::new(format!("there is no slot {label}: the fill order runs from 1 to {count}"));
                let slot = slots.get_mut(index).ok_or_else(missing)?;
                Fields::read(extras, |fields| fields.slot_extras(self.names, slot))
            })
        });
        let width = self.fields.get("width", |value| value.whole(1..=limits::SLOTS as i64));
        let (layout, width) =
            (self.callback("layout").map(Arrangement::Layout), width.map(|width| Arrangement::Width(width as u32)));
        drawn.map(|slots| Arrangement::Drawn(slots.into())).or(layout).or(width).unwrap_or_default()
    }

    fn terrain(&mut self, about: About) -> Terrain {
        let symbol = self
            .fields
            .require("symbol", |value| value.text()?.parse::<char>().map_err(|_| value.expected("one character")));
        let cost = self.fields.get("cost", |value| value.whole(1..=255)).unwrap_or(1) as u8;
        let default = Terrain::default();
        Terrain {
            about,
            symbol: symbol.unwrap_or(default.symbol),
            cost: self.fields.flag("passable", true).then_some(cost),
            hides: self.fields.flag("hides", false),
            cover: self.fields.get("cover", |value| value.number(0.0)).unwrap_or(0.0),
            colour: self.fields.get("colour", LocatedValue::colour).unwrap_or(default.colour),
            sprite: self.sprite(),
        }
    }

    fn stat(&mut self, about: About) -> CustomStat {
        let bare = split_id(about.id.as_str()).1;
        if Stat::built_in(bare).is_some()
            || Stat::family(bare).is_some()
            || ["cost", "name", "description"].contains(&bare)
        {
            self.fields.report(bare, Fault::new(format!("`{bare}` is already a built-in stat or field")));
        }
        CustomStat { about, default: self.fields.get("default", |value| value.number(0.0)).unwrap_or(0.0) }
    }

    fn skill(&mut self, about: About) -> Skill {
        let default = Skill::default();
        Skill {
            about,
            phase: self.fields.require("phase", |value| value.word("phase")).unwrap_or(default.phase),
            target: self.fields.get("target", |value| value.word("target")).unwrap_or(default.target),
            range: self.fields.get("range", LocatedValue::count).unwrap_or(default.range),
            cooldown: self.fields.get("cooldown", LocatedValue::count).unwrap_or(default.cooldown),
            effect: self.fields.require("use", |value| Ok(self.host.keep(value.function()?, value.place.call()))),
            can_use: self.callback("can_use"),
            score: self.callback("score"),
            score_members: self.fields.flag("score_members", default.score_members),
        }
    }
}
