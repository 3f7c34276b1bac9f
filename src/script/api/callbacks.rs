//! Answering the rules' questions by calling Lua.

use crate::rules::command::{Command, Target};
use crate::rules::content::{Brief, Drawn, PlacedSlot, Reading, Ruleset, Slot, check_slot_count, check_slots};
use crate::rules::hooks::{Callback, Hook, HookContext, HookValue, Scripts};
use crate::rules::state::{Actor, Event, SideId, UnitId};
use crate::rules::{Battle, Fault, Origin};
use crate::script::api::bridge::Bridge;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::LocatedValue;
use crate::script::vm::budget::Allowance;
use crate::script::vm::compile::compile;
use crate::script::vm::describe::describe;
use crate::script::vm::handle::Handle;
use crate::script::vm::host::{Host, Lent, Power, StoredCallback};
use crate::script::vm::sandbox;
use crate::script::vm::seal::Role;
use crate::script::vm::stack::{Gate, Value};
use mlua::{Function, Lua, MultiValue, Table};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

/// Slots kept from earlier calls of layouts, which are functions of their brief alone.
const MOST_CACHED_SLOTS: usize = 100_000;

#[derive(Default)]
struct Layouts {
    known: FxHashMap<(Callback, Brief), Arc<[Slot]>>,
    slots: usize,
}

pub struct LuaScripts {
    pub(super) lua: Lua,
    gate: Gate,
    pub(super) host: Rc<Host>,
    layouts: RefCell<Layouts>,
    /// The console's globals, and how it shows a value.
    console: OnceCell<(Table, Function)>,
}

impl LuaScripts {
    pub fn new(lua: Lua, gate: Gate, host: Rc<Host>) -> Self {
        Self { lua, gate, host, layouts: RefCell::default(), console: OnceCell::new() }
    }

    pub(super) fn of(rules: &Ruleset) -> &Self {
        (&*rules.scripts as &dyn std::any::Any).downcast_ref().expect("mods are Lua")
    }

    fn call<T>(
        &self,
        callback: Callback,
        (battle, lent): (Handle, Lent),
        place: &'static str,
        run: impl FnOnce(Bridge, &StoredCallback) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.host.call(callback, lent, place, |stored| self.gate.enter(|stack| run(Bridge::to(stack, battle), stored)))
    }

    fn lay_out(&self, bridge: Bridge, layout: &StoredCallback, brief: &Brief) -> Result<Arc<[Slot]>, Fault> {
        let returned = bridge.stack.owned(bridge.call(&layout.function, (&brief.roster, &brief.params))?);
        let not_a_list = || {
            Fault::new(format!("a layout must return a list of slots, and this one returned {}", describe(&returned)))
        };
        check_slot_count(returned.as_table().ok_or_else(not_a_list)?.raw_len())?;
        let rules = self.host.loaded_rules()?;
        let list = LocatedValue::of(&self.host, &returned, layout.origin.clone(), None)?;
        let read = |(index, slot)| {
            Fields::read(slot, |fields| fields.slot(&rules.names))
                .map_err(|fault| fault.within(format!("slot {} of the layout", index + 1)))
        };
        let slots = list.items()?.enumerate().map(read).collect::<Result<Arc<[Slot]>, Fault>>()?;
        check_slots(&slots).map(|()| slots)
    }
}

fn shared(battle: &Battle) -> (Handle, Lent<'_>) {
    (Handle::of(battle), Lent::Shared(battle))
}

fn exclusive(battle: &mut Battle, power: Power) -> (Handle, Lent<'_>) {
    (Handle::of(battle), Lent::Exclusive(battle, power))
}

fn score<'a>(bridge: Bridge<'a>, value: Value<'a>, of: &str) -> Result<f64, Fault> {
    match value {
        Value::Nil | Value::Flag(_) => Ok(f64::from(value.is_true())),
        _ => bridge.number(value, f64::MIN).map_err(|fault| fault.within(format!("what {of} returned"))),
    }
}

fn reading<'a>(bridge: Bridge<'a>, answer: Value<'a>) -> Result<Reading, Fault> {
    let [share, label, colour, details] = match answer {
        Value::Table(_) => bridge.fields(answer, &["share", "label", "colour", "details"])?,
        _ => [answer, Value::Nil, Value::Nil, Value::Nil],
    };
    Ok(Reading {
        share: bridge.number(share, f64::MIN)?.clamp(0.0, 1.0),
        label: bridge.field("label", label, Bridge::short_text)?,
        colour: bridge.field("colour", colour, Bridge::colour)?,
        details: bridge
            .field("details", details, |bridge, lines| bridge.list(lines, |bridge, line| bridge.short_text(line)))?
            .unwrap_or_default(),
    })
}

impl Scripts for LuaScripts {
    fn layout(&self, callback: Callback, brief: Brief) -> Result<Arc<[Slot]>, Fault> {
        let key = (callback, brief);
        if let Some(slots) = self.layouts.borrow().known.get(&key) {
            return Ok(Arc::clone(slots));
        }
        self.host.settings.replace(key.1.settings.clone());
        let slots = self.call(callback, (Handle::NO_BATTLE, Lent::Nothing), "a layout", |bridge, layout| {
            self.lay_out(bridge, layout, &key.1)
        })?;
        let cache = &mut *self.layouts.borrow_mut();
        if cache.slots > MOST_CACHED_SLOTS {
            *cache = Default::default();
        }
        cache.slots += slots.len() + 1;
        cache.known.insert(key, Arc::clone(&slots));
        Ok(slots)
    }

    fn slot_accepts(&self, callback: Callback, battle: &Battle, unit: UnitId, slot: PlacedSlot) -> Result<bool, Fault> {
        self.call(callback, shared(battle), "a slot rule", |bridge, rule| {
            Ok(bridge.call(&rule.function, (unit, slot, bridge.battle()))?.is_true())
        })
    }

    fn slot_prefers(&self, callback: Callback, battle: &Battle, unit: UnitId, slot: PlacedSlot) -> Result<f64, Fault> {
        self.call(callback, shared(battle), "a slot rule", |bridge, rule| {
            score(bridge, bridge.call(&rule.function, (unit, slot, bridge.battle()))?, "`prefers`")
        })
    }

    fn skill_allows(&self, callback: Callback, battle: &Battle, user: Actor, target: Target) -> Result<bool, Fault> {
        self.call(callback, shared(battle), "a skill's `can_use`", |bridge, skill| {
            Ok(bridge.call(&skill.function, (bridge.battle(), user, target))?.is_true())
        })
    }

    fn skill_score(&self, callback: Callback, battle: &Battle, user: Actor, target: Target) -> Result<f64, Fault> {
        self.call(callback, shared(battle), "a skill's `score`", |bridge, skill| {
            score(bridge, bridge.call(&skill.function, (bridge.battle(), user, target))?, "`score`")
        })
    }

    fn use_skill(&self, callback: Callback, battle: &mut Battle, user: Actor, target: Target) -> Result<(), Fault> {
        self.call(callback, exclusive(battle, Power::Act), "a skill", |bridge, skill| {
            bridge.call(&skill.function, (bridge.battle(), user, target)).map(drop)
        })
    }

    fn decide(&self, callback: Callback, battle: &mut Battle, actor: Actor) -> Result<Command, Fault> {
        self.call(callback, exclusive(battle, Power::Decide), "a stance", |bridge, stance| {
            let answer = bridge.call(&stance.function, (bridge.battle(), actor))?;
            let command = bridge.command(answer, Some(&stance.origin.mod_id));
            command.map_err(|fault| fault.within("the stance gave an illegal command"))
        })
    }

    fn plan(&self, callback: Callback, view: &mut Battle, side: SideId) -> Result<(), Fault> {
        let name = view[side].name.clone();
        self.call(callback, exclusive(view, Power::Command), "a commander", |bridge, commander| {
            bridge.call(&commander.function, (bridge.battle(), name)).map(drop)
        })
    }

    fn handle(&self, callback: Callback, battle: &mut Battle, event: &Event) -> Result<(), Fault> {
        self.call(callback, exclusive(battle, Power::Act), "an event handler", |bridge, handler| {
            bridge.call(&handler.function, (bridge.battle(), event)).map(drop)
        })
    }

    fn hook(&self, hook: Hook, battle: &Battle, context: HookContext, value: HookValue) -> Result<HookValue, Fault> {
        self.call(hook.callback, shared(battle), "a hook", |bridge, stored| {
            match bridge.call(&stored.function, (bridge.battle(), context, &value))? {
                Value::Nil => Ok(value),
                answer => bridge
                    .hook_answer(battle, &value, answer)
                    .map_err(|fault| fault.within(format!("what the hook `{}` returned", hook.kind))),
            }
        })
    }

    fn gauge(&self, callback: Callback, battle: &Battle, actor: Actor) -> Result<Option<Reading>, Fault> {
        self.call(callback, shared(battle), "a gauge", |bridge, gauge| {
            let answer = bridge.call(&gauge.function, (bridge.battle(), actor))?;
            let read = || reading(bridge, answer).map_err(|fault| fault.within("what the gauge returned"));
            answer.is_true().then(read).transpose()
        })
    }

    fn overlay(&self, callback: Callback, battle: &Battle) -> Result<Vec<Drawn>, Fault> {
        self.call(callback, shared(battle), "an overlay", |bridge, overlay| {
            bridge
                .shapes(bridge.call(&overlay.function, bridge.battle())?)
                .map_err(|fault| fault.within("what the overlay returned"))
        })
    }

    fn console(&self, battle: &mut Battle, code: &str) -> Result<String, Fault> {
        let (globals, show) = match self.console.get() {
            Some(console) => console,
            None => {
                Gate::note_births(&self.lua)?;
                let made = (sandbox::environment(&self.host, Some(""))?, sandbox::assertions(&self.lua, &self.host)?.1);
                // Each line is a chunk of its own, which must see what earlier lines assigned.
                made.0.set_safeenv(false);
                self.console.get_or_init(|| made)
            }
        };
        let bytecode =
            compile(&format!("return {code}"), Role::Test).or_else(|_| compile(code, Role::Test)).map_err(|error| {
                let mut fault = error.to_fault(Origin::default(), code);
                fault.origin = None;
                fault
            })?;
        globals.raw_set("battle", Handle::of(battle).owned())?;
        let line = sandbox::instantiate(&self.lua, &bytecode, "=console", globals)?;
        self.host.lend(Lent::Exclusive(battle, Power::Drive), "the console", || {
            self.host.metered(Allowance::CALLBACK, || Ok(show.call(line.call::<MultiValue>(())?)?))
        })
    }

    fn origin(&self, callback: Callback) -> Origin {
        self.host.origin(callback)
    }
}
