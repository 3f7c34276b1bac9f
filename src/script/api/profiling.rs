//! Measuring the Lua that a piece of work runs.

use crate::rules::Fault;
use crate::rules::content::Ruleset;
use crate::script::api::callbacks::LuaScripts;
use crate::script::vm::profile::Profile;
use crate::script::vm::stack::Gate;
use std::any::Any;

/// The rules stay slow afterwards.
pub fn profiled<T>(rules: &Ruleset, work: impl FnOnce() -> T) -> Result<(T, Profile), Fault> {
    let scripts: &dyn Any = &*rules.scripts;
    let LuaScripts { lua, host, .. } = scripts.downcast_ref().expect("mods are Lua");
    let profile = host.start_profile();
    Gate::start_profile(lua)?;
    Ok((work(), profile.borrow().clone()))
}
