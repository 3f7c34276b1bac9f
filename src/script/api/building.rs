//! Having a registered scenario build its map and sides.

use crate::files::Scenario;
use crate::rules::content::{Id, Kind, Names, Ruleset, ScenarioScript, TunableValues, split_id};
use crate::rules::state::Dice;
use crate::rules::{Fault, limits};
use crate::script::api::callbacks::LuaScripts;
use crate::script::value::located_value::LocatedValue;
use crate::script::value::readers::whole_in;
use crate::script::value::scenario_table;
use crate::script::vm::describe::{as_number, describe};
use crate::script::vm::host::Lent;
use crate::script::vm::natives::function;
use mlua::{Table, Value};
use std::borrow::Cow;
use std::cell::RefCell;

/// The scenario as it is played: built, if it only names its script, and with the command line's changes.
pub fn built<'a>(scenario: &'a Scenario, rules: &Ruleset) -> Result<Cow<'a, Scenario>, Fault> {
    let mut scenario = from_script(scenario, rules)?;
    rules.restaged.iter().try_for_each(|(path, value)| scenario.to_mut().set(&rules.names, path, value))?;
    Ok(scenario)
}

/// With the map and sides that the script builds from its seed and settings.
fn from_script<'a>(scenario: &'a Scenario, rules: &Ruleset) -> Result<Cow<'a, Scenario>, Fault> {
    let Some(name) = scenario.script.as_ref().filter(|_| scenario.sides.is_empty()) else {
        return Ok(Cow::Borrowed(scenario));
    };
    let script = &rules.scenarios[rules.names.resolve_in_scenario(Kind::Scenario, name, scenario.owner.as_deref())?];
    let asked = resolved(&scenario.settings, &rules.names, scenario.owner.as_deref())?;
    let scripts = LuaScripts::of(rules);
    scripts.host.settings.replace(asked.clone().into_iter().chain(rules.forced.clone()).collect());
    let own_mod = split_id(script.about.id.as_str()).0;
    let build = || {
        let mut made = scripts.build(script, scenario.settings().seed)?;
        spell_out(&mut made, &rules.names, own_mod)?;
        made.settings = resolved(&made.settings, &rules.names, Some(own_mod))?.into_iter().chain(asked).collect();
        Ok(made)
    };
    let made = build().map_err(|fault: Fault| {
        fault.within(format!("scenario `{}`", script.about.id)).at(script.about.origin_of("build"))
    })?;
    let either = |built: String, given: &String| if built.is_empty() { given.clone() } else { built };
    Ok(Cow::Owned(Scenario {
        name: either(made.name, &scenario.name),
        description: either(made.description, &scenario.description),
        objective: either(made.objective, &scenario.objective),
        script: Some(script.about.id.to_string()),
        seed: scenario.seed,
        dice: scenario.dice.or(made.dice),
        turn_limit: scenario.turn_limit.or(made.turn_limit),
        mods: scenario.mods.iter().filter(|id| *id != own_mod).cloned().chain([own_mod.to_owned()]).collect(),
        disable: scenario.disable.clone(),
        owner: Some(own_mod.to_owned()),
        ..made
    }))
}

fn resolved(settings: &TunableValues, names: &Names, owner: Option<&str>) -> Result<TunableValues, Fault> {
    settings
        .iter()
        .map(|(name, value)| Ok((names.resolve_in_scenario(Kind::Setting, name, owner)?, value.clone())))
        .collect()
}

/// Bare names mean what they do in the mod, and must go on meaning that outside it.
fn spell_out(scenario: &mut Scenario, names: &Names, in_mod: &str) -> Result<(), Fault> {
    scenario
        .names_mut()
        .into_iter()
        .try_for_each(|(kind, name)| names.resolve(kind, name, Some(in_mod)).map(|id: Id| *name = id.to_string()))
}

impl LuaScripts {
    fn build(&self, script: &ScenarioScript, seed: u64) -> Result<Scenario, Fault> {
        let no_build =
            || Fault::new("it has no `build`").hint("give it one, or name it as the `script` of a scenario file");
        self.host.call(script.build.ok_or_else(no_build)?, Lent::Nothing, "a scenario's `build`", |build| {
            let table: Value = build.function.call(self.dice(seed)?)?;
            if !table.is_table() {
                return Err(Fault::new(format!("`build` must return a table, and returned {}", describe(&table))));
            }
            scenario_table::scenario(&LocatedValue::of(&self.host, &table, build.origin.clone(), None)?)
        })
    }

    /// Not the battle's own, whose first rolls would otherwise follow from the map.
    fn dice(&self, seed: u64) -> Result<Table, Fault> {
        let [dice, _] = Dice::streams(!seed).map(RefCell::new);
        let random = move |_: &_, _: &_, (_, sides): (Value, Value)| {
            let sides = as_number(&sides)
                .ok_or("a whole number".to_owned())
                .and_then(|number| whole_in(number, 1..=limits::NUMBER as i64))
                .map_err(|wanted| Fault::new(format!("`dice:random` expected {wanted}, found {}", describe(&sides))))?;
            Ok(dice.borrow_mut().roll(sides as u64) as f64)
        };
        Ok(self.lua.create_table_from([("random", function(&self.lua, &self.host, random)?)])?)
    }
}
