//! Finding a handle's fields and methods by name.

use crate::rules::state::{Actor, FormationId, UnitId};
use crate::rules::{Fault, FaultKind};
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::member::Member;
use crate::script::api::storage::storage_natives;
use crate::script::api::{actor, battle, effects, formation, planning, playing, unit};
use crate::script::vm::describe::describe;
use crate::script::vm::handle::{Class, Handle};
use crate::script::vm::host::{Host, stale_handle};
use crate::script::vm::stack::gate::native;
use crate::script::vm::stack::values::{Returned, Stack, Value};
use mlua::{Function, LightUserData, Lua, LuaString};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// What a field or method belongs to: the battle, which is `()`, a unit, a formation, or either kind of actor.
trait Receiver: Sized + 'static {
    const CLASSES: &[Class];

    fn of(handle: Handle) -> Option<Self>;
}

impl Receiver for () {
    const CLASSES: &[Class] = &[Class::Battle];

    fn of(handle: Handle) -> Option<Self> {
        if handle.actor.is_none() { Some(()) } else { None }
    }
}

impl Receiver for Actor {
    const CLASSES: &[Class] = &[Class::Unit, Class::Formation];

    fn of(handle: Handle) -> Option<Self> {
        handle.actor
    }
}

impl Receiver for UnitId {
    const CLASSES: &[Class] = &[Class::Unit];

    fn of(handle: Handle) -> Option<Self> {
        if let Some(Actor::Unit(unit)) = handle.actor { Some(unit) } else { None }
    }
}

impl Receiver for FormationId {
    const CLASSES: &[Class] = &[Class::Formation];

    fn of(handle: Handle) -> Option<Self> {
        if let Some(Actor::Formation(formation)) = handle.actor { Some(formation) } else { None }
    }
}

/// A field or method, whatever it belongs to.
trait AnyMember {
    /// Returns `None` if this is not a field of that handle.
    fn read<'a>(&self, stack: Stack<'a>, handle: Handle) -> Option<Returned<'a>>;
    /// Returns `None` if this is not a method of that handle.
    fn call<'a>(&self, stack: Stack<'a>, handle: Handle) -> Option<Returned<'a>>;
}

impl<R: Receiver> AnyMember for Member<R> {
    fn read<'a>(&self, stack: Stack<'a>, handle: Handle) -> Option<Returned<'a>> {
        let Self::Field(_, read) = self else { return None };
        let receiver = R::of(handle)?;
        let bridge = Bridge::new(stack, handle);
        Some(bridge.read_battle_for(handle.actor, |battle| read(bridge, battle, receiver)))
    }

    fn call<'a>(&self, stack: Stack<'a>, handle: Handle) -> Option<Returned<'a>> {
        let &Self::Method(name, body) = self else { return None };
        let receiver = R::of(handle)?;
        let bridge = Bridge::new(stack, handle);
        let call = Call { bridge, name };

        if handle.actor.is_some()
            && let Err(stale) = bridge.read_battle_for(handle.actor, |_| Ok(()))
        {
            return Some(Err(stale));
        }
        Some(match body(&call, receiver) {
            // The calling mod is not to blame for naming content that another mod has removed, so it gets a refusal.
            Err(fault) if fault.kind == FaultKind::Removed && fault.origin.is_none() => {
                call.refuse("it names content that a mod has removed")
            }
            result => result,
        })
    }
}

struct Entry {
    class: Class,
    name: &'static str,
    member: &'static dyn AnyMember,
    /// This keeps Lua's one copy of the name alive, so that its address stays the same.
    _interned: LuaString,
    /// The method as a Lua function. It is made when a mod first reads the method without calling it.
    function: OnceCell<Function>,
}

#[derive(Default)]
struct Members {
    entries: Vec<Entry>,
    /// For the address of an interned name, its position in `entries` for each class.
    positions: FxHashMap<usize, [Option<u16>; 3]>,
}

impl Members {
    fn add<R: Receiver>(&mut self, lua: &Lua, members: &'static [Member<R>]) -> mlua::Result<()> {
        for &class in R::CLASSES {
            for member in members {
                let (Member::Field(name, _) | Member::Method(name, _)) = *member;
                let interned = lua.create_string(name)?;
                let positions = self.positions.entry(interned.as_bytes().as_ptr().addr()).or_default();
                positions[class as usize] = Some(self.entries.len() as u16);
                self.entries.push(Entry { class, name, member, _interned: interned, function: OnceCell::new() });
            }
        }
        Ok(())
    }

    fn of_all(lua: &Lua) -> mlua::Result<Self> {
        let mut members = Self::default();
        members.add(lua, battle::MEMBERS)?;
        members.add(lua, playing::MEMBERS)?;
        members.add(lua, effects::MEMBERS)?;
        members.add(lua, planning::MEMBERS)?;
        members.add(lua, actor::MEMBERS)?;
        members.add(lua, unit::MEMBERS)?;
        members.add(lua, formation::MEMBERS)?;
        Ok(members)
    }

    fn names(&self, class: Class) -> impl Iterator<Item = &'static str> {
        self.entries.iter().filter(move |entry| entry.class == class).map(|entry| entry.name)
    }

    /// Returns `None` for a member of the other kind of actor. It reads as nil, so that one stance can serve both.
    #[inline(always)]
    fn find(&self, class: Class, address: usize, name: impl FnOnce() -> String) -> Result<Option<usize>, Fault> {
        let positions = self.positions.get(&address).unwrap_or(&[None; 3]);
        if let Some(position) = positions[class as usize] {
            return Ok(Some(position.into()));
        }

        let belongs_to_an_actor =
            positions[Class::Unit as usize].is_some() || positions[Class::Formation as usize].is_some();
        if class != Class::Battle && belongs_to_an_actor { Ok(None) } else { Err(self.unknown(class, &name())) }
    }

    #[cold]
    fn unknown(&self, class: Class, name: &str) -> Fault {
        Fault::unknown(&format!("{class} field or method"), name, self.names(class))
    }
}

#[inline]
fn members(stack: Stack<'_>) -> &Members {
    stack.host.api.get().and_then(|members| members.downcast_ref()).expect("the API is installed")
}

/// A handle's `__index`.
#[inline(always)]
fn index(stack: Stack) -> Returned {
    let handle = stack.receiver().ok_or_else(stale_handle)?;
    let members = members(stack);

    // A key that is not a string reads as nil, so that `place[1] or place.x` works on a handle.
    let Some(address) = stack.key_address() else { return Ok(stack.push(Value::Nil)) };
    let Some(position) = members.find(handle.class(), address, || key_name(stack))? else {
        return Ok(stack.push(Value::Nil));
    };

    let Entry { member, function, .. } = &members.entries[position];
    if let Some(field) = member.read(stack, handle) {
        return field;
    }
    method_as_value(stack, function, position)
}

#[cold]
fn method_as_value<'a>(stack: Stack<'a>, function: &OnceCell<Function>, position: usize) -> Returned<'a> {
    if let Some(method) = function.get() {
        return stack.push_owned(method);
    }
    let method = native(stack.lua(), call_as_value, position)?;
    stack.push_owned(function.get_or_init(|| method))
}

#[cold]
fn key_name(stack: Stack) -> String {
    match stack.argument(1) {
        Value::Text(name) => String::from_utf8_lossy(name).into_owned(),
        _ => String::new(),
    }
}

/// A handle's `__namecall`, which Luau uses for `handle:method()`.
#[inline(always)]
fn call_by_name(stack: Stack) -> Returned {
    let handle = stack.receiver().ok_or_else(stale_handle)?;
    let members = members(stack);
    let class = handle.class();
    let position = members.find(class, stack.method_address(), || stack.method_name())?;
    if let Some(position) = position
        && let Some(result) = members.entries[position].member.call(stack, handle)
    {
        return result;
    }
    Err(not_a_method(class, &stack.method_name(), position.is_some()))
}

#[cold]
fn not_a_method(class: Class, name: &str, is_field: bool) -> Fault {
    let hint = if is_field {
        format!("it is a field: read it as `{class}.{name}`")
    } else {
        "a stance is given both units and formations: tell them apart by `kind`".to_owned()
    };
    Fault::new(format!("`{name}` is not a method of a {class}")).about(name).hint(hint)
}

/// The function that `handle.method` gives. Its label is the method's position in `Members::entries`.
fn call_as_value(stack: Stack) -> Returned {
    let Entry { class, name, member, .. } = members(stack).entries[stack.label()];
    if let Some(handle) = stack.receiver()
        && let Some(result) = member.call(stack, handle)
    {
        return result;
    }

    let fault = Fault::new(format!("`{name}` is a method of a {class}")).about(name);
    Err(fault.hint(format!("call it with a colon: `{class}:{name}(…)`")))
}

/// A handle's `__newindex`.
fn assign(stack: Stack) -> Returned {
    let key = stack.argument(1);
    let key = match key.text() {
        Some(name) => format!("`{name}`"),
        None => describe(&stack.owned(key)),
    };
    Err(Fault::new(format!("{key} cannot be assigned: a handle's fields are read-only"))
        .hint("change the battle with an effect, and keep a mod's own data in `battle.storage`"))
}

/// A handle's `__tostring`.
fn show(stack: Stack) -> Returned {
    let handle = stack.receiver().ok_or_else(stale_handle)?;
    let bridge = Bridge::new(stack, handle);
    let Some(actor) = handle.actor else { return bridge.push("battle") };
    let label = bridge.read_battle_for(handle.actor, |battle| Ok(battle.label(actor)));
    bridge.push(label.as_deref().unwrap_or("a stale handle"))
}

/// The names of each class's fields and methods, for checking the annotations against.
#[cfg(test)]
pub fn member_names() -> Vec<(String, Vec<&'static str>)> {
    use crate::rules::StringEnum;

    let lua = Lua::new();
    let members = Members::of_all(&lua).unwrap();
    Class::ALL.iter().map(|&class| (format!("{class:?}"), members.names(class).collect())).collect()
}

/// Gives handles their fields and methods. Returns the functions that `prelude/` builds storage on.
pub fn install(lua: &Lua, host: &Host) -> mlua::Result<mlua::Table> {
    let members = Members::of_all(lua)?;
    host.api.get_or_init(|| Box::new(members));
    let strike = native(lua, unit::strike, 0)?;
    host.strike.get_or_init(|| strike);

    let metatable = lua.create_table()?;
    metatable.set("__index", native(lua, index, 0)?)?;
    metatable.set("__namecall", native(lua, call_by_name, 0)?)?;
    metatable.set("__newindex", native(lua, assign, 0)?)?;
    metatable.set("__tostring", native(lua, show, 0)?)?;
    metatable.set("__metatable", "handle")?;
    lua.set_type_metatable::<LightUserData>(Some(metatable));

    storage_natives(lua)
}
