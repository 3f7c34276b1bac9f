//! Reading what mods registered into definitions.

use crate::rules::content::{
    About, Commander, CustomStat, DamageType, Gauge, Id, Kind, Meter, ModifierKind, Names, Overlay, RecordedResult,
    Rule, Ruleset, ScenarioScript, Setting, Skill, SlotRule, Sprite, Stance, Stat, StatusType, split_id,
};
use crate::rules::hooks::{Callback, Hook, HookKind, Hooks};
use crate::rules::state::EventKind;
use crate::rules::{Fault, Origin, StringEnum, capitalised};
use crate::script::load::pictures::{read_looks, read_sprite};
use crate::script::load::registry::Draft;
use crate::script::mods::library::Library;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::LocatedValue;
use crate::script::vm::host::Host;
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Reader<'a> {
    pub host: &'a Host,
    pub library: &'a Library,
    /// These include what has been removed, so that it is not a mistake to mention it.
    pub names: &'a Names,
    pub removed: &'a BTreeMap<(Kind, Id), Origin>,
    pub sounds: &'a [Id],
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
            Kind::Slope => rules.slopes.insert(self.slope(about)),
            Kind::Stat => rules.stats.insert(self.stat(about)),
            Kind::Setting => rules.settings.insert(self.setting(about)),
            Kind::DamageType => rules.damage_types.insert(DamageType { about }),
            Kind::Scenario => rules.scenarios.insert(self.scenario(about)),
            Kind::Overlay => rules.overlays.insert(self.overlay(about)),
            Kind::Commander => rules.commanders.insert(Commander { about, plan: self.required_callback("plan") }),
            Kind::Skill => rules.skills.insert(self.skill(about)),
            Kind::Gauge => rules.gauges.insert(self.gauge(about)),
            Kind::Status => rules.statuses.insert(self.status(about)),
            Kind::Meter => rules.meters.insert(self.meter(about)),
            Kind::Rule => self.add_rule(about, rules),
            Kind::Stance => self.add_stance(about, rules),
            Kind::SlotRule => rules.slot_rules.insert(self.slot_rule(about)),
        }
    }

    fn setting(&mut self, about: About) -> Setting {
        Setting { about, group: self.fields.get("group", LocatedValue::string), tunable: self.fields.tunable() }
    }

    fn overlay(&mut self, about: About) -> Overlay {
        Overlay {
            about,
            colour: self.fields.get("colour", LocatedValue::colour).unwrap_or([255, 214, 90]),
            shown: self.fields.flag("shown", true),
            draw: self.required_callback("draw"),
        }
    }

    fn gauge(&mut self, about: About) -> Gauge {
        Gauge {
            about,
            colour: self.fields.get("colour", LocatedValue::colour).unwrap_or([120, 170, 255]),
            value: self.required_callback("value"),
        }
    }

    fn status(&mut self, about: About) -> StatusType {
        StatusType {
            about,
            modifiers: self.fields.modifiers(self.names, ModifierKind::ALL),
            hooks: self.bearer_hooks(),
            ignores_player: self.fields.flag("ignores_player", false),
            flees: self.fields.flag("flees", false),
            charges: self.fields.flag("charges", false),
            forbids_attack: !self.fields.flag("can_attack", true),
        }
    }

    fn meter(&mut self, about: About) -> Meter {
        Meter {
            about,
            max: self.fields.get("max", |value| value.number(0.0)).unwrap_or(1.0),
            modifiers: self.fields.modifiers(self.names, ModifierKind::ALL),
        }
    }

    fn slot_rule(&mut self, about: About) -> SlotRule {
        SlotRule { about, accepts: self.callback("accepts"), prefers: self.callback("prefers") }
    }

    fn add_stance(&mut self, about: About, rules: &mut Ruleset) {
        if self.fields.flag("default", false) {
            rules.default_stance = Some(about.id);
        }
        rules.stances.insert(Stance { about, moves: self.callback("move"), attacks: self.callback("attack") });
    }

    fn about(&mut self) -> About {
        let Draft { id, definition: value, .. } = self.draft;
        // Inheriting has removed this field, so it can only be here if an override added it.
        self.fields.get("based_on", |_| Err::<(), _>(Fault::new("an override cannot change what it is based on")));
        let (_, bare) = split_id(id);
        let from_id = || bare.split('_').map(capitalised).collect::<Vec<_>>().join(" ");

        About {
            id: *id,
            name: self.fields.get("name", LocatedValue::string).unwrap_or_else(from_id),
            description: self.fields.get("description", LocatedValue::string).unwrap_or_default(),
            based_on: self.draft.based_on,
            origin: value.place.origin(),
            source: Some(Rc::<LocatedValue>::clone(value)),
        }
    }

    pub fn callback(&mut self, name: &'a str) -> Option<Callback> {
        let role = role(self.draft, &format!("`{name}`"));
        self.fields.get(name, |value| Ok(self.host.keep(value.function()?, value.place.call(), role)))
    }

    fn required_callback(&mut self, name: &'a str) -> Option<Callback> {
        let role = role(self.draft, &format!("`{name}`"));
        self.fields.require(name, |value| Ok(self.host.keep(value.function()?, value.place.call(), role)))
    }

    pub fn id(&mut self, name: &'a str, kind: Kind) -> Option<Id> {
        self.fields.get(name, |value| value.id(self.names, kind)).filter(|&id| !self.removed.contains_key(&(kind, id)))
    }

    pub fn ids(&mut self, name: &'a str, kind: Kind) -> Vec<Id> {
        let ids = self.fields.list(name, |value| value.id(self.names, kind));
        ids.into_iter().filter(|&id| !self.removed.contains_key(&(kind, id))).collect()
    }

    /// Reads the hooks of a unit type, formation or status, which run only for the units that have it.
    pub fn bearer_hooks(&mut self) -> Hooks {
        self.hooks(HookKind::has_bearer, "this hook has no bearer")
    }

    /// `refusal` is the message for a hook that is not allowed here.
    pub fn hooks(&mut self, is_allowed: fn(HookKind) -> bool, refusal: &str) -> Hooks {
        let mut hooks = Hooks::new();
        self.fields.each("hooks", |name, hook| {
            let kind = HookKind::from_name(name).ok_or_else(|| Fault::unknown("hook", name, HookKind::names()))?;
            if !is_allowed(kind) {
                return Err(Fault::new(refusal).hint(format!("use `acies.hook(\"{name}\", …)`")));
            }
            let role = role(self.draft, &format!("the hook `{kind}`"));
            let callback = self.host.keep(hook.function()?, hook.place.call(), role);
            hooks.push(Hook { kind, order: self.draft.order, callback });
            Ok(())
        });
        hooks
    }

    fn hooks_of_any_kind(&mut self) -> Hooks {
        self.hooks(|_| true, "")
    }

    pub fn sprite(&mut self) -> Option<Sprite> {
        self.fields.get("sprite", |value| read_sprite(value, self.library))
    }

    fn add_rule(&mut self, about: About, rules: &mut Ruleset) {
        let is_on = self.fields.flag("enabled", true);
        let handlers = self.handlers();
        let hooks = self.hooks_of_any_kind();
        if is_on {
            rules.hooks.extend(hooks);
            for (kind, handler) in handlers {
                rules.handlers[kind as usize].push((self.draft.order, handler));
            }
        }
        rules.named_rules.insert(Rule { about, is_on });
    }

    fn handlers(&mut self) -> Vec<(EventKind, Callback)> {
        let mut handlers = Vec::new();
        self.fields.each("on", |name, handler| {
            let kind = EventKind::from_name(name).ok_or_else(|| Fault::unknown("event", name, EventKind::names()))?;
            let role = role(self.draft, &format!("the handler `{kind}`"));
            handlers.push((kind, self.host.keep(handler.function()?, handler.place.call(), role)));
            Ok(())
        });
        handlers
    }

    fn scenario(&mut self, about: About) -> ScenarioScript {
        let handlers = self.handlers();
        let objective = self.fields.get("objective", LocatedValue::string).unwrap_or_default();
        let mut advice = Vec::new();
        self.fields.each("advice", |side, text| {
            advice.push((side.to_owned(), text.string()?));
            Ok(())
        });
        let recorded = self.fields.get("recorded", recorded_result);
        let group = self.fields.get("group", LocatedValue::string).unwrap_or_default();
        let order = self.fields.get("order", LocatedValue::count);
        let next = self.fields.get("next", LocatedValue::string);
        let build = self.callback("build");
        let hooks = self.hooks_of_any_kind();
        ScenarioScript { about, objective, group, order, next, advice, recorded, build, hooks, handlers }
    }

    fn stat(&mut self, about: About) -> CustomStat {
        let (_, bare) = split_id(about.id.as_str());
        let is_built_in = Stat::built_in(bare).is_some() || Stat::family(bare).is_some();
        if is_built_in || ["cost", "name", "description"].contains(&bare) {
            self.fields.report(bare, Fault::new(format!("`{bare}` is already a built-in stat or field")));
        }
        CustomStat { about, default: self.fields.get("default", |value| value.number(0.0)).unwrap_or(0.0) }
    }

    fn skill(&mut self, about: About) -> Skill {
        let default = Skill::default();
        Skill {
            about,
            phase: self.fields.get("phase", |value| value.word("phase")).unwrap_or(default.phase),
            target: self.fields.get("target", |value| value.word("target")).unwrap_or(default.target),
            range: self.fields.get("range", LocatedValue::count).unwrap_or(default.range),
            area: self.fields.get("area", LocatedValue::count).unwrap_or(default.area),
            looks: read_looks(&mut self.fields, self.library, self.sounds),
            cooldown: self.fields.get("cooldown", LocatedValue::count).unwrap_or(default.cooldown),
            effect: self.required_callback("use"),
            can_use: self.callback("can_use"),
            score: self.callback("score"),
            score_members: self.fields.flag("score_members", default.score_members),
        }
    }
}

/// What a callback is called in an error's trail.
fn role(draft: &Draft, part: &str) -> String {
    format!("{part} of the {} `{}`", draft.kind, draft.id)
}

fn recorded_result(table: &LocatedValue) -> Result<RecordedResult, Fault> {
    Fields::read(table, |fields| {
        let winner = fields.require("winner", LocatedValue::string).unwrap_or_default();
        let mut dead = Vec::new();
        fields.each("dead", |side, value| {
            let share = value.number(0.0)?;
            if share > 1.0 {
                return Err(value.expected("a share from 0 to 1"));
            }
            dead.push((side.to_owned(), share));
            Ok(())
        });
        RecordedResult { winner, dead }
    })
}
