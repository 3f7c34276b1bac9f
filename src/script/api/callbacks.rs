//! Answering the rules' questions by calling Lua.

use crate::ai;
use crate::rules::breakpoint::Local;
use crate::rules::command::{Command, Target};
use crate::rules::content::{Drawn, LayoutInput, PlacedSlot, Reading, Ruleset, Slot, check_slot_count, check_slots};
use crate::rules::hooks::{Callback, Hook, HookContext, HookValue, Scripts};
use crate::rules::state::{Actor, Event, SideId, UnitId};
use crate::rules::{Battle, Fault, Origin};
use crate::script::api::bridge::Bridge;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::LocatedValue;
use crate::script::vm::budget::Allowance;
use crate::script::vm::compile::compile;
use crate::script::vm::debugging::{restore_local, take_error_callers};
use crate::script::vm::describe::describe;
use crate::script::vm::handle::Handle;
use crate::script::vm::host::{Host, Lent, Permission, StoredCallback};
use crate::script::vm::sandbox;
use crate::script::vm::seal::Role;
use crate::script::vm::stack::gate::Gate;
use crate::script::vm::stack::values::Value;
use mlua::{Function, Lua, MultiValue, Table};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

const MOST_CACHED_SLOTS: usize = 100_000;

/// The results of earlier calls of layouts. They can be reused because a layout depends on its input alone.
#[derive(Default)]
struct LayoutCache {
    results: FxHashMap<(Callback, LayoutInput), Arc<[Slot]>>,
    slot_count: usize,
}

struct Console {
    globals: Table,
    /// Shows the values that a line returns as text.
    show: Function,
}

pub struct LuaScripts {
    pub(super) lua: Lua,
    gate: Gate,
    pub(super) host: Rc<Host>,
    layouts: RefCell<LayoutCache>,
    /// This is made when the console is first used.
    console: OnceCell<Console>,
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
        lent: Lent,
        place: &'static str,
        run: impl FnOnce(Bridge, &StoredCallback) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let battle = lent.battle().map_or(Handle::NO_BATTLE, Handle::of);
        self.host.call(callback, lent, place, |stored| {
            self.gate.enter(|stack| run(Bridge::new(stack, battle), stored)).map_err(with_callers)
        })
    }

    fn run_layout(&self, bridge: Bridge, layout: &StoredCallback, input: &LayoutInput) -> Result<Arc<[Slot]>, Fault> {
        let returned = bridge.stack.owned(bridge.call(layout, (&input.roster, &input.params))?);
        let Some(table) = returned.as_table() else {
            let found = describe(&returned);
            return Err(Fault::new(format!("a layout must return a list of slots, and this one returned {found}")));
        };
        check_slot_count(table.raw_len())?;

        let rules = self.host.loaded_rules()?;
        let list = LocatedValue::of(&self.host, &returned, layout.origin.clone(), None)?;
        let mut slots = Vec::new();
        for (index, item) in list.items()?.enumerate() {
            let slot = Fields::read(item, |fields| fields.slot(&rules.names));
            slots.push(slot.map_err(|fault| fault.within(format!("slot {} of the layout", index + 1)))?);
        }
        check_slots(&slots)?;
        Ok(slots.into())
    }

    fn open_console(&self) -> Result<&Console, Fault> {
        if let Some(console) = self.console.get() {
            return Ok(console);
        }

        Gate::record_creation_order(&self.lua)?;
        let globals = sandbox::environment(&self.host, Some(""))?;
        let show = sandbox::assertions(&self.lua, &self.host)?.show;
        // Each line is a chunk of its own, which must see what earlier lines assigned.
        globals.set_safeenv(false);
        Ok(self.console.get_or_init(|| Console { globals, show }))
    }
}

/// Gives a fault the callers that were noted as it was raised, unless it has those of an inner callback.
#[cold]
fn with_callers(mut fault: Fault) -> Fault {
    let callers = take_error_callers();
    if fault.callers.is_empty() && !callers.is_empty() {
        fault.origin.get_or_insert_with(|| callers[0].line.clone());
        fault.callers = callers;
    }
    fault
}

/// Compiles a line as an expression if it is one, and otherwise as statements.
fn compile_console_line(code: &str) -> Result<Vec<u8>, Fault> {
    if let Ok(bytecode) = compile(&format!("return {code}"), Role::Test) {
        return Ok(bytecode);
    }
    compile(code, Role::Test).map_err(|error| {
        let mut fault = error.to_fault(Origin::default(), code);
        fault.origin = None;
        fault
    })
}

/// `callback` names the function that returned the value, for messages.
fn read_score<'a>(bridge: Bridge<'a>, value: Value<'a>, callback: &str) -> Result<f64, Fault> {
    match value {
        Value::Nil | Value::Flag(false) => Ok(0.0),
        Value::Flag(true) => Ok(1.0),
        _ => bridge.number(value, f64::MIN).map_err(|fault| fault.within(format!("what {callback} returned"))),
    }
}

/// A gauge returns either a table or just its share.
fn read_gauge<'a>(bridge: Bridge<'a>, answer: Value<'a>) -> Result<Reading, Fault> {
    let [share, label, colour, details] = match answer {
        Value::Table(_) => bridge.fields(answer, &["share", "label", "colour", "details"])?,
        _ => [answer, Value::Nil, Value::Nil, Value::Nil],
    };
    let read_lines = |bridge: Bridge<'a>, lines| bridge.list(lines, |bridge, line| bridge.short_text(line));
    Ok(Reading {
        share: bridge.number(share, f64::MIN)?.clamp(0.0, 1.0),
        label: bridge.field("label", label, Bridge::short_text)?,
        colour: bridge.field("colour", colour, Bridge::colour)?,
        details: bridge.field("details", details, read_lines)?.unwrap_or_default(),
    })
}

impl Scripts for LuaScripts {
    fn layout(&self, callback: Callback, input: LayoutInput) -> Result<Arc<[Slot]>, Fault> {
        let key = (callback, input);
        if let Some(slots) = self.layouts.borrow().results.get(&key) {
            return Ok(Arc::clone(slots));
        }

        let (_, input) = &key;
        self.host.settings.replace(input.settings.clone());
        let slots =
            self.call(callback, Lent::Nothing, "a layout", |bridge, layout| self.run_layout(bridge, layout, input))?;

        let cache = &mut *self.layouts.borrow_mut();
        if cache.slot_count > MOST_CACHED_SLOTS {
            *cache = LayoutCache::default();
        }
        cache.slot_count += slots.len() + 1;
        cache.results.insert(key, Arc::clone(&slots));
        Ok(slots)
    }

    fn slot_accepts(&self, callback: Callback, battle: &Battle, unit: UnitId, slot: PlacedSlot) -> Result<bool, Fault> {
        self.call(callback, Lent::Shared(battle), "a slot rule", |bridge, rule| {
            Ok(bridge.call(rule, (unit, slot, bridge.battle()))?.is_true())
        })
    }

    fn slot_prefers(&self, callback: Callback, battle: &Battle, unit: UnitId, slot: PlacedSlot) -> Result<f64, Fault> {
        self.call(callback, Lent::Shared(battle), "a slot rule", |bridge, rule| {
            let answer = bridge.call(rule, (unit, slot, bridge.battle()))?;
            read_score(bridge, answer, "`prefers`")
        })
    }

    fn skill_allows(&self, callback: Callback, battle: &Battle, user: Actor, target: Target) -> Result<bool, Fault> {
        self.call(callback, Lent::Shared(battle), "a skill's `can_use`", |bridge, skill| {
            Ok(bridge.call(skill, (bridge.battle(), user, target))?.is_true())
        })
    }

    fn skill_score(&self, callback: Callback, battle: &Battle, user: Actor, target: Target) -> Result<f64, Fault> {
        self.call(callback, Lent::Shared(battle), "a skill's `score`", |bridge, skill| {
            let answer = bridge.call(skill, (bridge.battle(), user, target))?;
            read_score(bridge, answer, "`score`")
        })
    }

    fn use_skill(&self, callback: Callback, battle: &mut Battle, user: Actor, target: Target) -> Result<(), Fault> {
        self.call(callback, Lent::Exclusive(battle, Permission::Effects), "a skill", |bridge, skill| {
            bridge.call(skill, (bridge.battle(), user, target))?;
            Ok(())
        })
    }

    fn decide(&self, callback: Callback, battle: &mut Battle, actor: Actor) -> Result<Command, Fault> {
        // Most stances attack with `acies.strike`, and there is no need to go through Lua to get to that.
        if let Actor::Unit(unit) = actor
            && self.host.is_ready_made_strike(callback)
        {
            return battle
                .raise_deferred(ai::strike(battle, unit))
                .map(|strike| strike.map_or(Command::Pass, Command::from));
        }
        self.call(callback, Lent::Exclusive(battle, Permission::Decide), "a stance", |bridge, stance| {
            let answer = bridge.call(stance, (bridge.battle(), actor))?;
            let command = bridge.command(answer, Some(&stance.origin.mod_id));
            command.map_err(|fault| fault.within("the stance gave an illegal command"))
        })
    }

    fn plan(&self, callback: Callback, view: &mut Battle, side: SideId) -> Result<(), Fault> {
        let name = view[side].name.clone();
        self.call(callback, Lent::Exclusive(view, Permission::Command), "a commander", |bridge, commander| {
            bridge.call(commander, (bridge.battle(), name))?;
            Ok(())
        })
    }

    fn handle(&self, callback: Callback, battle: &mut Battle, event: &Event) -> Result<(), Fault> {
        self.call(callback, Lent::Exclusive(battle, Permission::Effects), "an event handler", |bridge, handler| {
            bridge.call(handler, (bridge.battle(), event))?;
            Ok(())
        })
    }

    fn hook(&self, hook: Hook, battle: &Battle, context: HookContext, value: HookValue) -> Result<HookValue, Fault> {
        self.call(hook.callback, Lent::Shared(battle), "a hook", |bridge, stored| {
            let answer = bridge.call(stored, (bridge.battle(), context, &value))?;
            if answer.is_nil() {
                return Ok(value);
            }
            let new_value = bridge.hook_answer(battle, &value, answer);
            new_value.map_err(|fault| fault.within(format!("what the hook `{}` returned", hook.kind)))
        })
    }

    fn gauge(&self, callback: Callback, battle: &Battle, actor: Actor) -> Result<Option<Reading>, Fault> {
        self.call(callback, Lent::Shared(battle), "a gauge", |bridge, gauge| {
            let answer = bridge.call(gauge, (bridge.battle(), actor))?;
            if !answer.is_true() {
                return Ok(None);
            }
            read_gauge(bridge, answer).map(Some).map_err(|fault| fault.within("what the gauge returned"))
        })
    }

    fn overlay(&self, callback: Callback, battle: &Battle) -> Result<Vec<Drawn>, Fault> {
        self.call(callback, Lent::Shared(battle), "an overlay", |bridge, overlay| {
            let answer = bridge.call(overlay, bridge.battle())?;
            bridge.shapes(answer).map_err(|fault| fault.within("what the overlay returned"))
        })
    }

    fn console(&self, battle: &mut Battle, code: &str, locals: &[(String, Local)]) -> Result<String, Fault> {
        let Console { globals, show } = self.open_console()?;
        for (name, local) in locals {
            globals.raw_set(name.as_str(), restore_local(&self.lua, local, Handle::of(battle))?)?;
        }
        let bytecode = compile_console_line(code)?;
        globals.raw_set("battle", Handle::of(battle).to_userdata())?;
        let line = sandbox::instantiate(&self.lua, &bytecode, "=console", globals)?;

        self.host.lend(Lent::Exclusive(battle, Permission::Play), "the console", || {
            self.host.metered(Allowance::CALLBACK, || Ok(show.call(line.call::<MultiValue>(())?)?))
        })
    }

    fn origin(&self, callback: Callback) -> Origin {
        self.host.origin(callback)
    }
}
