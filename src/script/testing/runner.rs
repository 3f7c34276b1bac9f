//! Running a mod's Lua tests.

use crate::files::{Document, Scenario};
use crate::rules::content::{Kind, Ruleset};
use crate::rules::{Fault, Origin};
use crate::script::api::building::build_scenario;
use crate::script::load::options::LoadOptions;
use crate::script::load::pipeline::LuaState;
use crate::script::load::scenarios::file_for_script;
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
    /// This is empty if the test passed.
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
    let is_file_wanted = selects_file(mod_id, file, filter);

    let mut errors = loaded.errors;
    if loaded.rules.is_some()
        && let Some(state) = state
    {
        match make_tester(&state, library, mod_id) {
            Ok(tester) => return run_tests(&state, &tester, if is_file_wanted { "" } else { filter }),
            Err(fault) => errors = vec![fault],
        }
    }

    // The titles of the file's tests are unknown, so the filter is looked for in its text.
    let origin = Origin { mod_id: mod_id.to_owned(), file: file.to_owned(), line: None };
    let might_match = library.document(&origin).is_some_and(|document| document.text.contains(filter));
    if is_file_wanted || might_match {
        vec![TestOutcome { title: "the file loads".to_owned(), origin, faults: errors }]
    } else {
        Vec::new()
    }
}

/// Whether the filter selects a whole file by its name.
fn selects_file(mod_id: &str, file: &str, filter: &str) -> bool {
    let path = format!("{mod_id}/{file}");
    let name = path.trim_start_matches(&format!("{mod_id}/tests/"));
    name.contains(filter) || file == filter
}

/// Runs the tests whose titles contain `filter`.
fn run_tests(state: &LuaState, tester: &Table, filter: &str) -> Vec<TestOutcome> {
    let host = &state.host;
    let mut outcomes = Vec::new();
    for test in state.tests.iter().filter(|test| test.title.contains(filter)) {
        host.seal.set_on(false);
        let result = host.metered(Allowance::TEST, || Ok(test.body.call::<()>(tester)?));
        host.drop_test_battles();

        let faults = match result {
            Ok(()) => Vec::new(),
            Err(fault) => vec![fault.at(test.origin.clone())],
        };
        outcomes.push(TestOutcome { title: test.title.clone(), origin: test.origin.clone(), faults });
    }
    outcomes
}

/// Makes the `t` that each test receives.
fn make_tester(state: &LuaState, library: &Library, mod_id: &str) -> Result<Table, Fault> {
    let tester = sandbox::assertions(&state.lua, &state.host)?.table;
    let maker = BattleMaker { library: library.clone(), mod_id: mod_id.to_owned() };
    let battle =
        function(&state.lua, &state.host, move |lua, host, (_, scenario, seed): (Value, Value, Option<u64>)| {
            maker.battle(lua, host, &scenario, seed)
        })?;
    tester.set("battle", battle)?;
    tester.set_readonly(true);
    Ok(tester)
}

/// What `t:battle` needs to find the scenarios of the mod that is being tested.
struct BattleMaker {
    library: Library,
    mod_id: String,
}

impl BattleMaker {
    fn battle(&self, lua: &Lua, host: &Host, given: &Value, seed: Option<u64>) -> Result<LightUserData, Fault> {
        let (mut scenario, document) = self.read_scenario(lua, host, given)?;
        scenario.seed = seed.or(scenario.seed);
        scenario.owner.get_or_insert_with(|| self.mod_id.clone());

        let battle = start_battle(host, &scenario, &document);
        host.seal.set_on(false);
        battle
    }

    /// A test gives either a scenario's name or a table that describes one.
    fn read_scenario(&self, lua: &Lua, host: &Host, given: &Value) -> Result<(Scenario, Document), Fault> {
        if let Value::String(name) = given {
            let document = self.find_scenario(host, &name.to_string_lossy())?;
            return Ok((Scenario::parse(&document)?, document));
        }
        let table = LocatedValue::of(host, given, caller(lua).unwrap_or_default(), None)?;
        Ok((scenario_table::scenario(&table)?, Document::default()))
    }

    /// Looks among the mod's own files first, then among the scenarios that it registers, and then everywhere.
    fn find_scenario(&self, host: &Host, name: &str) -> Result<Document, Fault> {
        let rules = host.loaded_rules()?;
        let prefix = format!("{}:", self.mod_id);

        let file_id = format!("{prefix}{name}");
        if let Some((_, document)) = self.library.scenario_files().into_iter().find(|(id, _)| *id == file_id) {
            return Ok(document);
        }
        let script_id = format!("{prefix}{}", name.trim_start_matches(&prefix));
        if let Some(id) = rules.names.find(Kind::Scenario, &script_id, None) {
            return Ok(file_for_script(id, None));
        }
        self.library.scenario(name)
    }
}

fn start_battle(host: &Host, scenario: &Scenario, document: &Document) -> Result<LightUserData, Fault> {
    let rules: Rc<Ruleset> = host.loaded_rules()?;
    if !host.in_test_body() {
        return Err(Fault::new("`t:battle` works only in a test's own code, not in a callback"));
    }
    if let Some(missing) = scenario.mods.iter().find(|id| !rules.names.search_paths.contains_key(*id)) {
        return Err(Fault::new(format!("the mod `{missing}` is not loaded in this test"))
            .hint("add it to `depends`, or pass `--enable`"));
    }

    let mut battle =
        build_scenario(scenario, &rules)?.battle(&rules, document).map_err(|mut faults| faults.swap_remove(0))?;
    battle.make_plans()?;
    host.budget.spend(2000 + battle.state().map.tiles.len() / 4 + 10 * battle.state().units.len())?;

    let handle = Handle::of(&battle);
    host.add_test_battle(battle, handle.serial);
    Ok(handle.to_userdata())
}
