//! The battle, its units and its formations as Lua sees them.
//!
//! A handle is a light userdata that packs a battle's serial with an index. Handles are therefore equal by value,
//! cost no allocation, and as table keys come out in the same order in every process.

mod actor;
mod battle;
mod effects;
mod formation;
mod incoming;
mod outgoing;
mod storage;
mod unit;

pub use incoming::{describe, plain};
pub use storage::storage_natives;
#[cfg(test)]
pub use {incoming::COMMAND_FIELDS, unit::WEIGHTS};

use super::host::{Host, Power, stale_handle};
use super::sandbox::function;
use crate::rules::*;
use mlua::{Function, LightUserData, Lua, LuaString, MultiValue, Value};
use outgoing::Outgoing;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Lua hashes only the low 32 bits of a pointer, so on 64-bit systems the serial cannot affect a table's order.
const SERIAL_SHIFT: u32 = if usize::BITS > 32 { 32 } else { 22 };

pub fn short_serial(battle: &Battle) -> u32 {
    battle.serial() & (usize::MAX >> SERIAL_SHIFT) as u32
}

/// A handle's battle, and its actor unless it is the battle's own handle.
fn unpack(value: &Value) -> Option<(u32, Option<Actor>)> {
    let bits = value.as_light_userdata()?.0.addr();
    let index = ((bits & ((1 << SERIAL_SHIFT) - 1)) >> 2) as u32;
    let actor = match bits & 3 {
        1 => Some(Actor::Unit(UnitId(index))),
        2 => Some(Actor::Formation(FormationId(index))),
        _ => None,
    };
    Some(((bits >> SERIAL_SHIFT) as u32, actor))
}

/// Carries values between Lua and one battle.
#[derive(Clone, Copy)]
pub struct Bridge<'a> {
    lua: &'a Lua,
    host: &'a Host,
    serial: u32,
}

type Reply = Result<MultiValue, Fault>;

impl<'a> Bridge<'a> {
    pub fn to(lua: &'a Lua, host: &'a Host, battle: &Battle) -> Self {
        Self { lua, host, serial: short_serial(battle) }
    }

    fn handle(self, actor: Option<Actor>) -> Value {
        let low = match actor {
            Some(Actor::Unit(unit)) => unit.index() << 2 | 1,
            Some(Actor::Formation(formation)) => formation.index() << 2 | 2,
            None => 3,
        };
        Value::LightUserData(LightUserData(std::ptr::without_provenance_mut(
            (self.serial as usize) << SERIAL_SHIFT | low,
        )))
    }

    pub fn battle(self) -> Value {
        self.handle(None)
    }

    #[inline]
    fn look<T>(self, look: impl FnOnce(&Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        self.host.look(self.serial, look)
    }

    /// Looks at the battle on behalf of an actor's handle, which an undo may have outdated.
    #[inline]
    fn look_for<T>(self, actor: Option<Actor>, look: impl FnOnce(&Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        self.look(
            |battle| if actor.is_none_or(|actor| battle.knows(actor)) { look(battle) } else { Err(stale_handle()) },
        )
    }
}

/// A call of a method, with the arguments after `self`.
struct Call<'a> {
    bridge: Bridge<'a>,
    name: &'static str,
    arguments: [Value; 4],
}

impl Call<'_> {
    /// Reads argument `index`, saying which one it was if it is wrong.
    #[inline]
    fn read<T>(&self, index: usize, read: impl FnOnce(Bridge, &Value) -> Result<T, Fault>) -> Result<T, Fault> {
        read(self.bridge, &self.arguments[index])
            .map_err(|fault| fault.within(format!("argument {} of `{}`", index + 1, self.name)))
    }

    #[inline]
    fn optional<T>(
        &self,
        index: usize,
        read: impl FnOnce(Bridge, &Value) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        (!matches!(self.arguments[index], Value::Nil)).then(|| self.read(index, read)).transpose()
    }

    fn unit(&self, index: usize) -> Result<UnitId, Fault> {
        self.read(index, |bridge, value| bridge.unit(value))
    }

    fn place(&self, index: usize) -> Result<crate::grid::Tile, Fault> {
        self.read(index, |bridge, value| bridge.place(value))
    }

    fn id(&self, index: usize, kind: Kind) -> Result<Id, Fault> {
        self.read(index, |bridge, value| bridge.id(value, kind, &|| bridge.calling_mod()))
    }

    /// `work` is what it costs of the budget.
    #[inline]
    fn query<T: Outgoing>(&self, work: usize, query: impl FnOnce(&Battle) -> Result<T, Fault>) -> Reply {
        self.bridge.host.budget.spend(work)?;
        self.bridge.look(|battle| Ok(MultiValue::from_vec(vec![self.bridge.out(query(battle)?)?])))
    }

    /// The value, or nil with a refusal's code and message.
    fn answer<T: Outgoing>(&self, result: Result<T, Refusal>) -> Reply {
        Ok(MultiValue::from_vec(match result {
            Ok(value) => vec![self.bridge.out(value)?],
            Err(refusal) => vec![Value::Nil, self.bridge.out(refusal.code())?, self.bridge.out(refusal.to_string())?],
        }))
    }

    fn change<T: Outgoing>(&self, power: Power, change: impl FnOnce(&mut Battle) -> Result<T, Failure>) -> Reply {
        self.bridge.host.budget.spend(40)?;
        self.answer(self.bridge.host.change(self.bridge.serial, power, self.name, change)?)
    }

    fn effect<T: Outgoing>(&self, effect: impl FnOnce(&mut Battle) -> Result<T, Failure>) -> Reply {
        self.change(Power::Act, effect)
    }
}

/// A field or method of a handle to an `S`.
enum Member<S> {
    Field(&'static str, fn(Bridge, &Battle, S) -> Result<Value, Fault>),
    Method(&'static str, fn(&Call, S) -> Reply),
}

type FieldReader = dyn Fn(Bridge, &Battle, Option<Actor>) -> Result<Value, Fault>;

#[derive(Clone)]
enum Entry {
    Field(Rc<FieldReader>),
    Method(Function),
    /// A member of the other kind of actor, which reads as nil so that one stance can serve both.
    Absent,
}

const CLASSES: [&str; 3] = ["Battle", "Unit", "Formation"];

fn class_of(actor: Option<Actor>) -> usize {
    actor.map_or(0, |actor| if matches!(actor, Actor::Unit(_)) { 1 } else { 2 })
}

/// The members of each class, found by the address of their interned name.
#[derive(Default)]
struct Members {
    entries: [FxHashMap<usize, Entry>; 3],
    /// Keeps those addresses valid.
    names: [Vec<(&'static str, LuaString)>; 3],
}

impl Members {
    fn add<S: 'static>(
        &mut self,
        (lua, host): (&Lua, &Rc<Host>),
        class: usize,
        members: &'static [Member<S>],
        subject: fn(Option<Actor>) -> Option<S>,
    ) -> mlua::Result<()> {
        for member in members {
            let (name, entry) = match *member {
                Member::Field(name, read) => {
                    let read = move |bridge: Bridge, battle: &Battle, actor| {
                        subject(actor).map_or(Ok(Value::Nil), |own| read(bridge, battle, own))
                    };
                    (name, Entry::Field(Rc::new(read)))
                }
                Member::Method(name, body) => {
                    let method =
                        move |lua: &Lua, host: &Host, (handle, a, b, c, d): (Value, Value, Value, Value, Value)| {
                            let own =
                                unpack(&handle).and_then(|(serial, actor)| Some((serial, actor, subject(actor)?)));
                            let (serial, actor, own) = own.ok_or_else(|| {
                                let class = CLASSES[class].to_lowercase();
                                Fault::new(format!("`{name}` is a method of a {class}"))
                                    .about(name)
                                    .hint(format!("call it with a colon: `{class}:{name}(…)`"))
                            })?;
                            let bridge = Bridge { lua, host, serial };
                            if actor.is_some() {
                                bridge.look_for(actor, |_| Ok(()))?;
                            }
                            body(&Call { bridge, name, arguments: [a, b, c, d] }, own)
                        };
                    (name, Entry::Method(function(lua, host, method)?))
                }
            };
            let interned = lua.create_string(name)?;
            if class > 0 {
                self.entries[3 - class].entry(interned.to_pointer().addr()).or_insert(Entry::Absent);
            }
            self.entries[class].insert(interned.to_pointer().addr(), entry);
            self.names[class].push((name, interned));
        }
        Ok(())
    }

    fn of_all(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Self> {
        let (mut members, state) = (Self::default(), (lua, host));
        members.add(state, 0, battle::MEMBERS, |actor| actor.is_none().then_some(()))?;
        members.add(state, 0, effects::MEMBERS, |actor| actor.is_none().then_some(()))?;
        members.add(state, 1, actor::MEMBERS, |actor| actor)?;
        members.add(state, 2, actor::MEMBERS, |actor| actor)?;
        members.add(state, 1, unit::MEMBERS, |actor| if let Actor::Unit(unit) = actor? { Some(unit) } else { None })?;
        members.add(state, 2, formation::MEMBERS, |actor| {
            if let Actor::Formation(body) = actor? { Some(body) } else { None }
        })?;
        Ok(members)
    }

    #[inline]
    fn index(&self, lua: &Lua, host: &Host, handle: &Value, key: &Value) -> Result<Value, Fault> {
        let (serial, actor) = unpack(handle).ok_or_else(stale_handle)?;
        let (bridge, class) = (Bridge { lua, host, serial }, class_of(actor));
        match self.entries[class].get(&key.to_pointer().addr()) {
            Some(Entry::Field(read)) => bridge.look_for(actor, |battle| read(bridge, battle, actor)),
            Some(Entry::Method(method)) => Ok(Value::Function(method.clone())),
            // Positions read as nil, so that `place[1] or place.x` works on a handle.
            _ if !key.is_string() => Ok(Value::Nil),
            Some(Entry::Absent) => Ok(Value::Nil),
            None => {
                let what = format!("{} field or method", CLASSES[class].to_lowercase());
                Err(Fault::unknown(&what, &key.to_string()?, self.names[class].iter().map(|entry| entry.0)))
            }
        }
    }
}

/// The names of each class's fields and methods, for checking the annotations against.
#[cfg(test)]
pub fn member_names() -> Vec<(&'static str, Vec<&'static str>)> {
    let lua = Lua::new();
    let members = Members::of_all(&lua, &Rc::new(Host::new())).unwrap();
    CLASSES
        .into_iter()
        .zip(members.names)
        .map(|(class, names)| (class, names.into_iter().map(|entry| entry.0).collect()))
        .collect()
}

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let members = Members::of_all(lua, host)?;
    let index = move |lua: &Lua, host: &Host, (handle, key): (Value, Value)| members.index(lua, host, &handle, &key);
    let assign = |_: &Lua, _: &Host, (_, key): (Value, Value)| {
        let fault = Fault::new(format!("`{}` cannot be assigned: a handle's fields are read-only", key.to_string()?));
        Err::<(), _>(fault.hint("change the battle with an effect, and keep a mod's own data in `battle.storage`"))
    };
    let show = |lua: &Lua, host: &Host, handle: Value| {
        let Some((serial, Some(actor))) = unpack(&handle) else { return Ok("battle".to_owned()) };
        Ok(Bridge { lua, host, serial }
            .look_for(Some(actor), |battle| Ok(battle.label(actor)))
            .unwrap_or("a stale handle".to_owned()))
    };
    let metatable = lua.create_table()?;
    metatable.set("__index", function(lua, host, index)?)?;
    metatable.set("__newindex", function(lua, host, assign)?)?;
    metatable.set("__tostring", function(lua, host, show)?)?;
    metatable.set("__metatable", "handle")?;
    lua.set_type_metatable::<LightUserData>(Some(metatable));
    Ok(())
}
