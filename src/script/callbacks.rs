//! Answering the rules' questions by calling Lua.

use super::api::{Bridge, describe};
use super::budget::Allowance;
use super::datum::Datum;
use super::errors::syntax_fault;
use super::fields::Fields;
use super::host::{Host, Lent, Power};
use super::sandbox;
use crate::rules::formation::{PlacedSlot, Roster, Slot, check_slots};
use crate::rules::*;
use mlua::{Function, Lua, MultiValue, Table, Value};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// Slots kept from earlier calls of layouts, which are functions of their roster alone.
const MOST_CACHED_SLOTS: usize = 100_000;

#[derive(Default)]
struct Layouts {
    known: FxHashMap<(Callback, Roster), Rc<[Slot]>>,
    slots: usize,
}

pub struct LuaScripts {
    lua: Lua,
    host: Rc<Host>,
    layouts: RefCell<Layouts>,
    /// The console's globals, and how it shows a value.
    console: OnceCell<(Table, Function)>,
}

impl LuaScripts {
    pub fn new(lua: Lua, host: Rc<Host>) -> Self {
        Self { lua, host, layouts: RefCell::default(), console: OnceCell::new() }
    }

    fn bridge(&self, battle: &Battle) -> Bridge<'_> {
        Bridge::to(&self.lua, &self.host, battle)
    }

    fn ask_slot_rule<T>(
        &self,
        callback: Callback,
        (battle, unit, slot): (&Battle, UnitId, PlacedSlot),
        read: impl FnOnce(Bridge, Value) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let bridge = self.bridge(battle);
        self.host.call(callback, Lent::Shared(battle), "a slot rule", |rule| {
            read(bridge, rule.call((bridge.out(unit)?, bridge.out(slot)?, bridge.battle()))?)
        })
    }

    fn call_skill<T>(
        &self,
        callback: Callback,
        (bridge, lent, place): (Bridge, Lent, &'static str),
        (unit, target): (UnitId, Target),
        read: impl FnOnce(Value) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.host.call(callback, lent, place, |skill| {
            read(skill.call((bridge.battle(), bridge.out(unit)?, bridge.out(target)?))?)
        })
    }

    fn lay_out(&self, layout: &Function, roster: Roster, origin: Origin) -> Result<Rc<[Slot]>, Fault> {
        let counts = Category::words().zip(roster.0).chain([("count", roster.count())]);
        let returned: Value = layout.call(self.lua.create_table_from(counts)?)?;
        match returned.as_table().map(Table::raw_len) {
            None => {
                return Err(Fault::new(format!(
                    "a layout must return a list of slots, and this one returned {}",
                    describe(&returned)
                )));
            }
            Some(count) if count > limits::SLOTS => {
                return Err(Fault::new(format!("{count} slots are past the limit of 4,096 in a formation")));
            }
            Some(_) => {}
        }
        let (rules, list) = (self.host.loaded_rules()?, Datum::of(&self.host, &returned, origin, None)?);
        let read = |(index, slot)| {
            Fields::read(slot, |fields| fields.slot(&rules.names))
                .map_err(|fault| fault.within(format!("slot {} of the layout", index + 1)))
        };
        let slots = list.items()?.enumerate().map(read).collect::<Result<Rc<[Slot]>, Fault>>()?;
        check_slots(&slots).map(|()| slots)
    }
}

fn score(bridge: Bridge, value: &Value, of: &str) -> Result<f64, Fault> {
    match value {
        Value::Nil | Value::Boolean(_) => Ok(f64::from(is_true(value))),
        _ => bridge.number(value, f64::MIN).map_err(|fault| fault.within(format!("what {of} returned"))),
    }
}

fn is_true(value: &Value) -> bool {
    !matches!(value, Value::Nil | Value::Boolean(false))
}

impl Scripts for LuaScripts {
    fn layout(&self, callback: Callback, roster: Roster) -> Result<Rc<[Slot]>, Fault> {
        if let Some(slots) = self.layouts.borrow().known.get(&(callback, roster)) {
            return Ok(Rc::clone(slots));
        }
        let slots = self
            .host
            .call(callback, Lent::Nothing, "a layout", |layout| self.lay_out(layout, roster, self.origin(callback)))?;
        let cache = &mut *self.layouts.borrow_mut();
        if cache.slots > MOST_CACHED_SLOTS {
            *cache = Default::default();
        }
        cache.slots += slots.len() + 1;
        cache.known.insert((callback, roster), Rc::clone(&slots));
        Ok(slots)
    }

    fn slot_accepts(&self, callback: Callback, battle: &Battle, unit: UnitId, slot: PlacedSlot) -> Result<bool, Fault> {
        self.ask_slot_rule(callback, (battle, unit, slot), |_, answer| Ok(is_true(&answer)))
    }

    fn slot_prefers(&self, callback: Callback, battle: &Battle, unit: UnitId, slot: PlacedSlot) -> Result<f64, Fault> {
        self.ask_slot_rule(callback, (battle, unit, slot), |bridge, answer| score(bridge, &answer, "`prefers`"))
    }

    fn skill_allows(&self, callback: Callback, battle: &Battle, unit: UnitId, target: Target) -> Result<bool, Fault> {
        let setting = (self.bridge(battle), Lent::Shared(battle), "a skill's `can_use`");
        self.call_skill(callback, setting, (unit, target), |answer| Ok(is_true(&answer)))
    }

    fn skill_score(&self, callback: Callback, battle: &Battle, unit: UnitId, target: Target) -> Result<f64, Fault> {
        let setting @ (bridge, ..) = (self.bridge(battle), Lent::Shared(battle), "a skill's `score`");
        self.call_skill(callback, setting, (unit, target), |answer| score(bridge, &answer, "`score`"))
    }

    fn use_skill(&self, callback: Callback, battle: &mut Battle, unit: UnitId, target: Target) -> Result<(), Fault> {
        let setting = (self.bridge(battle), Lent::Exclusive(battle, Power::Act), "a skill");
        self.call_skill(callback, setting, (unit, target), |_| Ok(()))
    }

    fn decide(&self, callback: Callback, battle: &mut Battle, actor: Actor) -> Result<Command, Fault> {
        let bridge = self.bridge(battle);
        self.host.call(callback, Lent::Exclusive(battle, Power::Decide), "a stance", |stance| {
            let answer = stance.call((bridge.battle(), bridge.out(actor)?))?;
            let own_mod = || Some(self.origin(callback).mod_id);
            bridge.command(&answer, &own_mod).map_err(|fault| fault.within("the stance gave an illegal command"))
        })
    }

    fn handle(&self, callback: Callback, battle: &mut Battle, event: &Event) -> Result<(), Fault> {
        let bridge = self.bridge(battle);
        let event = bridge.event(battle, event)?;
        let lent = Lent::Exclusive(battle, Power::Act);
        self.host.call(callback, lent, "an event handler", |handler| Ok(handler.call((bridge.battle(), event))?))
    }

    fn hook(&self, hook: Hook, battle: &Battle, context: HookContext, value: HookValue) -> Result<HookValue, Fault> {
        let bridge = self.bridge(battle);
        self.host.call(hook.callback, Lent::Shared(battle), "a hook", |function| {
            match function.call((bridge.battle(), bridge.out(context)?, bridge.hook_value(battle, &value)?))? {
                Value::Nil => Ok(value),
                answer => bridge
                    .hook_answer(battle, &value, &answer)
                    .map_err(|fault| fault.within(format!("what the hook `{}` returned", hook.kind))),
            }
        })
    }

    fn console(&self, battle: &mut Battle, code: &str) -> Result<String, Fault> {
        let (globals, show) = match self.console.get() {
            Some(console) => console,
            None => {
                let made =
                    (sandbox::environment(&self.lua, &self.host)?, sandbox::assertions(&self.lua, &self.host)?.1);
                // Each line is a chunk of its own, which must see what earlier lines assigned.
                made.0.set_safeenv(false);
                self.console.get_or_init(|| made)
            }
        };
        let bytecode =
            sandbox::compile(&format!("return {code}")).or_else(|_| sandbox::compile(code)).map_err(|message| {
                let mut fault = syntax_fault(&message, Origin::default(), code);
                fault.origin = None;
                fault
            })?;
        globals.raw_set("battle", self.bridge(battle).battle())?;
        let line = sandbox::instantiate(&self.lua, &bytecode, "=console", globals)?;
        self.host.lend(Lent::Exclusive(battle, Power::Drive), "the console", || {
            self.host.metered(Allowance::CALLBACK, || Ok(show.call(line.call::<MultiValue>(())?)?))
        })
    }

    fn origin(&self, callback: Callback) -> Origin {
        self.host.origin(callback)
    }
}
