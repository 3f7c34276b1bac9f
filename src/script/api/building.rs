//! Having a registered scenario build its map and sides.

use crate::files::Scenario;
use crate::rules::content::{Kind, Names, Ruleset, ScenarioScript, TunableValues, split_id};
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
pub fn build_scenario<'a>(scenario: &'a Scenario, rules: &Ruleset) -> Result<Cow<'a, Scenario>, Fault> {
    let mut scenario = match &scenario.script {
        Some(script) if scenario.sides.is_empty() => Cow::Owned(from_script(scenario, script, rules)?),
        _ => Cow::Borrowed(scenario),
    };
    for (path, value) in &rules.side_tweaks {
        scenario.to_mut().set(&rules.names, path, value)?;
    }
    Ok(scenario)
}

/// Has the named script build the map and sides, from the seed and settings of `given`.
fn from_script(given: &Scenario, name: &str, rules: &Ruleset) -> Result<Scenario, Fault> {
    let owner = given.owner.as_deref();
    let script = &rules.scenarios[rules.names.resolve_in_scenario(Kind::Scenario, name, owner)?];
    let settings = with_full_ids(&given.settings, &rules.names, owner)?;
    let made = run_script(script, given.settings().seed, settings, rules)
        .map_err(|fault| fault.within(format!("scenario `{}`", script.about.id)).at(script.about.origin_of("build")))?;

    let (own_mod, _) = split_id(script.about.id.as_str());
    let mut mods = given.mods.clone();
    mods.retain(|id| id != own_mod);
    mods.push(own_mod.to_owned());

    // Any field that is not named here is the script's to decide.
    let or_given = |made: String, given: &String| if made.is_empty() { given.clone() } else { made };
    Ok(Scenario {
        name: or_given(made.name, &given.name),
        description: or_given(made.description, &given.description),
        objective: or_given(made.objective, &given.objective),
        script: Some(script.about.id.to_string()),
        seed: given.seed,
        dice: given.dice.or(made.dice),
        turn_limit: given.turn_limit.or(made.turn_limit),
        mods,
        disable: given.disable.clone(),
        challenge: given.challenge.clone(),
        owner: Some(own_mod.to_owned()),
        ..made
    })
}

/// What the script builds, with every name as a full id. `settings` take the place of those that it gives.
fn run_script(script: &ScenarioScript, seed: u64, settings: TunableValues, rules: &Ruleset) -> Result<Scenario, Fault> {
    let scripts = LuaScripts::of(rules);
    scripts.host.settings.replace(settings.clone().into_iter().chain(rules.forced.clone()).collect());
    let mut made = scripts.build(script, seed)?;

    // Bare names mean what they do in the script's mod, and must go on meaning that outside it.
    let (own_mod, _) = split_id(script.about.id.as_str());
    for (kind, name) in made.names_mut() {
        *name = rules.names.resolve(kind, name, Some(own_mod))?.to_string();
    }
    made.settings = with_full_ids(&made.settings, &rules.names, Some(own_mod))?;
    made.settings.extend(settings);
    Ok(made)
}

fn with_full_ids(settings: &TunableValues, names: &Names, owner: Option<&str>) -> Result<TunableValues, Fault> {
    let mut resolved = TunableValues::new();
    for (name, value) in settings {
        resolved.insert(names.resolve_in_scenario(Kind::Setting, name, owner)?, value.clone());
    }
    Ok(resolved)
}

impl LuaScripts {
    fn build(&self, script: &ScenarioScript, seed: u64) -> Result<Scenario, Fault> {
        let Some(callback) = script.build else {
            let hint = "give it one, or name it as the `script` of a scenario file";
            return Err(Fault::new("it has no `build`").hint(hint));
        };
        self.host.call(callback, Lent::Nothing, "a scenario's `build`", |build| {
            let table: Value = build.function.call(self.dice(seed)?)?;
            if !table.is_table() {
                return Err(Fault::new(format!("`build` must return a table, and returned {}", describe(&table))));
            }
            scenario_table::scenario(&LocatedValue::of(&self.host, &table, build.origin.clone(), None)?)
        })
    }

    /// These are not the battle's own dice, or its first rolls would follow from the map.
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
