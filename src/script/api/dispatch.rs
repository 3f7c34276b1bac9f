//! Finding a handle's fields and methods by name.

use crate::rules::state::{Actor, FormationId, UnitId};
use crate::rules::{Fault, FaultKind, Refusal};
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::member::Member;
use crate::script::api::storage::storage_natives;
use crate::script::api::{actor, battle, effects, formation, planning, unit};
use crate::script::vm::describe::describe;
use crate::script::vm::handle::{Class, Handle};
use crate::script::vm::host::{Host, stale_handle};
use crate::script::vm::stack::{Returned, Stack, Value, native};
use mlua::{Function, LightUserData, Lua, LuaString};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// What a member belongs to.
trait Subject: Sized + 'static {
    const CLASSES: &[Class];

    fn of(handle: Handle) -> Option<Self>;
}

macro_rules! subjects {
    ($($subject:ty: $($class:ident)|+, $actor:pat => $value:expr;)+) => {$(
        impl Subject for $subject {
            const CLASSES: &[Class] = &[$(Class::$class),+];

            fn of(handle: Handle) -> Option<Self> {
                if let $actor = handle.actor { Some($value) } else { None }
            }
        }
    )+};
}

subjects! {
    (): Battle, None => ();
    Actor: Unit | Formation, Some(actor) => actor;
    UnitId: Unit, Some(Actor::Unit(unit)) => unit;
    FormationId: Formation, Some(Actor::Formation(formation)) => formation;
}

/// A member, whatever it belongs to. Each answers none if it is not of that sort, or not for that handle.
trait AnyMember {
    fn read<'a>(&self, stack: Stack<'a>, handle: Handle) -> Option<Returned<'a>>;
    fn call<'a>(&self, stack: Stack<'a>, handle: Handle) -> Option<Returned<'a>>;
}

impl<S: Subject> AnyMember for Member<S> {
    fn read<'a>(&self, stack: Stack<'a>, handle: Handle) -> Option<Returned<'a>> {
        let (Self::Field(_, read), bridge, own) = (self, Bridge::to(stack, handle), S::of(handle)?) else {
            return None;
        };
        Some(bridge.look_for(handle.actor, |battle| read(bridge, battle, own)))
    }

    fn call<'a>(&self, stack: Stack<'a>, handle: Handle) -> Option<Returned<'a>> {
        let &Self::Method(name, body) = self else { return None };
        let bridge = Bridge::to(stack, handle);
        let own = S::of(handle)?;
        let known = if handle.actor.is_some() { bridge.look_for(handle.actor, |_| Ok(())) } else { Ok(()) };
        let call = Call { bridge, name };
        Some(match known.and_then(|()| body(&call, own)) {
            // The mod that asked is not at fault, and goes on without what another has removed.
            Err(fault) if fault.kind == FaultKind::Removed && fault.origin.is_none() => {
                call.answer::<()>(Err(Refusal::NotAllowed("it names content that a mod has removed")))
            }
            result => result,
        })
    }
}

struct Entry {
    class: Class,
    name: &'static str,
    member: &'static dyn AnyMember,
    /// Keeps the name at its address.
    _interned: LuaString,
    /// The method as a value, once a mod has asked for it so.
    function: OnceCell<Function>,
}

#[derive(Default)]
struct Members {
    entries: Vec<Entry>,
    /// For the address of an interned name, its position in `entries` for each class.
    positions: FxHashMap<usize, [Option<u16>; 3]>,
}

impl Members {
    fn add<S: Subject>(&mut self, lua: &Lua, members: &'static [Member<S>]) -> mlua::Result<()> {
        for (&class, member) in S::CLASSES.iter().flat_map(|class| members.iter().map(move |member| (class, member))) {
            let (Member::Field(name, _) | Member::Method(name, _)) = *member;
            let interned = lua.create_string(name)?;
            let positions = self.positions.entry(interned.as_bytes().as_ptr().addr()).or_default();
            positions[class as usize] = Some(self.entries.len() as u16);
            self.entries.push(Entry { class, name, member, _interned: interned, function: OnceCell::new() });
        }
        Ok(())
    }

    fn of_all(lua: &Lua) -> mlua::Result<Self> {
        let mut members = Self::default();
        members.add(lua, battle::MEMBERS)?;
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

    /// None for a member of the other kind of actor, which reads as nil so that one stance can serve both.
    #[inline(always)]
    fn find(&self, class: Class, address: usize, name: impl FnOnce() -> String) -> Result<Option<usize>, Fault> {
        let positions = self.positions.get(&address).unwrap_or(&[None; 3]);
        match positions[class as usize] {
            Some(position) => Ok(Some(position.into())),
            None if class != Class::Battle && positions[1..] != [None; 2] => Ok(None),
            None => Err(self.unknown(class, &name())),
        }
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

fn index(stack: Stack) -> Returned {
    let handle = stack.subject().ok_or_else(stale_handle)?;
    let members = members(stack);
    let name = || {
        if let Value::Text(name) = stack.argument(1) {
            String::from_utf8_lossy(name).into_owned()
        } else {
            String::new()
        }
    };
    // Positions read as nil, so that `place[1] or place.x` works on a handle.
    let position = stack.key_address().map_or(Ok(None), |address| members.find(handle.class(), address, name))?;
    let Some(position) = position else { return Bridge::to(stack, handle).out(Value::Nil) };
    let Entry { member, function, .. } = &members.entries[position];
    member.read(stack, handle).unwrap_or_else(|| {
        let made =
            function.get().map_or_else(|| native(stack.lua(), call_as_value, position), |own| Ok(own.clone()))?;
        stack.push_owned(function.get_or_init(|| made))
    })
}

fn call_by_name(stack: Stack) -> Returned {
    let handle = stack.subject().ok_or_else(stale_handle)?;
    let members = members(stack);
    let class = handle.class();
    let position = members.find(class, stack.method_address(), || stack.method_name())?;
    position.and_then(|position| members.entries[position].member.call(stack, handle)).unwrap_or_else(|| {
        let name = stack.method_name();
        let hint = match position {
            Some(_) => format!("it is a field: read it as `{class}.{name}`"),
            None => "a stance is given both units and formations: tell them apart by `kind`".to_owned(),
        };
        Err(Fault::new(format!("`{name}` is not a method of a {class}")).about(&name).hint(hint))
    })
}

fn call_as_value(stack: Stack) -> Returned {
    let Entry { class, name, member, .. } = members(stack).entries[stack.label()];
    stack.subject().and_then(|handle| member.call(stack, handle)).unwrap_or_else(|| {
        let fault = Fault::new(format!("`{name}` is a method of a {class}")).about(name);
        Err(fault.hint(format!("call it with a colon: `{class}:{name}(…)`")))
    })
}

fn assign(stack: Stack) -> Returned {
    let key = stack.argument(1);
    let key = key.text().map_or_else(|| describe(&stack.owned(key)), |name| format!("`{name}`"));
    Err(Fault::new(format!("{key} cannot be assigned: a handle's fields are read-only"))
        .hint("change the battle with an effect, and keep a mod's own data in `battle.storage`"))
}

fn show(stack: Stack) -> Returned {
    let handle = stack.subject().ok_or_else(stale_handle)?;
    let bridge = Bridge::to(stack, handle);
    let Some(actor) = handle.actor else { return bridge.out("battle") };
    bridge.out(bridge.look_for(handle.actor, |battle| Ok(battle.label(actor))).as_deref().unwrap_or("a stale handle"))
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
    let metatable = lua.create_table()?;
    metatable.set("__index", native(lua, index, 0)?)?;
    metatable.set("__namecall", native(lua, call_by_name, 0)?)?;
    metatable.set("__newindex", native(lua, assign, 0)?)?;
    metatable.set("__tostring", native(lua, show, 0)?)?;
    metatable.set("__metatable", "handle")?;
    lua.set_type_metatable::<LightUserData>(Some(metatable));
    storage_natives(lua)
}
