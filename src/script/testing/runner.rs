//! Running a mod's Lua tests.

use crate::files::{Document, Scenario};
use crate::rules::content::{Kind, Ruleset};
use crate::rules::{Fault, Origin};
use crate::script::api::building::built;
use crate::script::load::options::LoadOptions;
use crate::script::load::pipeline::LuaState;
use crate::script::load::scenarios::stand_in;
use crate::script::mods::library::Library;
use crate::script::value::located_value::LocatedValue;
use crate::script::value::scenario_table;
use crate::script::vm::budget::Allowance;
use crate::script::vm::errors::caller;
use crate::script::vm::handle::Handle;
use crate::script::vm::host::Host;
use crate::script::vm::natives::function;
use crate::script::vm::sandbox;
use mlua::{LightUserData, Lua, Table, Value};
use std::rc::Rc;

pub struct TestOutcome {
    pub title: String,
    pub origin: Origin,
    /// Empty if it passed.
    pub faults: Vec<Fault>,
}

/// Runs one file in a fresh Lua state, with its mod switched on. A file that does not load is one failed test.
pub fn run_test_file(
    library: &Library,
    options: &LoadOptions,
    mod_id: &str,
    file: &str,
    filter: &str,
) -> Vec<TestOutcome> {
    let mut options = options.clone();
    options.enabled.push(mod_id.to_owned());
    let (loaded, state) = library.load_with_test(&options, Some((mod_id, file)));
    let file_is_wanted =
        format!("{mod_id}/{file}").trim_start_matches(&format!("{mod_id}/tests/")).contains(filter) || file == filter;
    let unloadable = |faults| {
        let origin = Origin { mod_id: mod_id.to_owned(), file: file.to_owned(), line: None };
        let might_match = library.document(&origin).is_some_and(|document| document.text.contains(filter));
        (file_is_wanted || might_match)
            .then(|| TestOutcome { title: "the file loads".to_owned(), origin, faults })
            .into_iter()
            .collect()
    };
    let (Some(_), Some(state)) = (&loaded.rules, state) else { return unloadable(loaded.errors) };
    let tester = match tester(&state, library, mod_id) {
        Ok(tester) => tester,
        Err(fault) => return unloadable(vec![fault]),
    };
    let LuaState { host, tests, .. } = &state;
    let wanted = tests.iter().filter(|test| file_is_wanted || test.title.contains(filter));
    let outcomes = wanted.map(|test| {
        host.seal.switch(false);
        let result = host.metered(Allowance::TEST, || Ok(test.body.call::<()>(&tester)?));
        host.drop_test_battles();
        let faults = result.err().map(|fault| fault.at(test.origin.clone())).into_iter().collect();
        TestOutcome { title: test.title.clone(), origin: test.origin.clone(), faults }
    });
    outcomes.collect()
}

/// The `t` that each test receives.
fn tester(LuaState { lua, host, .. }: &LuaState, library: &Library, mod_id: &str) -> Result<Table, Fault> {
    let tester = sandbox::assertions(lua, host)?.0;
    let library = library.clone();
    let mod_id = mod_id.to_owned();
    let battle = move |lua: &Lua, host: &Host, (_, scenario, seed): (Value, Value, Option<u64>)| {
        let (mut scenario, document) = match &scenario {
            Value::String(name) => {
                let name = name.to_string_lossy();
                let files = library.scenario_files();
                let own_file = files.into_iter().find(|file| file.0 == format!("{mod_id}:{name}")).map(|file| file.1);
                let own_script = host.loaded_rules()?.names.find(
                    Kind::Scenario,
                    &format!("{mod_id}:{}", name.trim_start_matches(&format!("{mod_id}:"))),
                    None,
                );
                let own = own_file.or(own_script.map(|id| stand_in(id, None)));
                let document = own.map_or_else(|| library.scenario(&name), Ok)?;
                (Scenario::parse(&document)?, document)
            }
            table => (
                scenario_table::scenario(&LocatedValue::of(host, table, caller(lua).unwrap_or_default(), None)?)?,
                Document::default(),
            ),
        };
        scenario.seed = seed.or(scenario.seed);
        scenario.owner.get_or_insert_with(|| mod_id.clone());
        let battle = start_battle(host, &scenario, &document);
        host.seal.switch(false);
        battle
    };
    tester.set("battle", function(lua, host, battle)?)?;
    tester.set_readonly(true);
    Ok(tester)
}

fn start_battle(host: &Host, scenario: &Scenario, document: &Document) -> Result<LightUserData, Fault> {
    let rules: Rc<Ruleset> = host.loaded_rules()?;
    if !host.in_test_body() {
        return Err(Fault::new("`t:battle` works only in a test's own code, not in a callback"));
    } else if let Some(missing) = scenario.mods.iter().find(|id| !rules.names.search_paths.contains_key(*id)) {
        return Err(Fault::new(format!("the mod `{missing}` is not loaded in this test"))
            .hint("add it to `depends`, or pass `--enable`"));
    }
    let mut battle = built(scenario, &rules)?.battle(&rules, document).map_err(|mut faults| faults.swap_remove(0))?;
    battle.make_plans()?;
    host.budget.spend(2000 + battle.state().map.tiles.len() / 4 + 10 * battle.state().units.len())?;
    let handle = Handle::of(&battle);
    host.add_test_battle(battle, handle.serial);
    Ok(handle.owned())
}
