//! Measuring the Lua that a piece of work runs.

use crate::rules::Fault;
use crate::rules::content::Ruleset;
use crate::script::api::callbacks::LuaScripts;
use crate::script::vm::profile::Profile;
use crate::script::vm::stack::gate::Gate;

/// Runs `work` and measures its Lua. Profiling cannot be switched off, so the ruleset stays slow afterwards.
pub fn profiled<T>(rules: &Ruleset, work: impl FnOnce() -> T) -> Result<(T, Profile), Fault> {
    let LuaScripts { lua, host, .. } = LuaScripts::of(rules);
    let profile = host.start_profile();
    Gate::start_profile(lua)?;
    let result = work();
    Ok((result, profile.borrow().clone()))
}
