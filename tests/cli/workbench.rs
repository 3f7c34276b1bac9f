//! A modder's tools: faults for what cannot be meant, the log, prices, and the editor's settings.

use crate::test_folder::{TestFolder, each};
use serde_json::Value;
use std::collections::BTreeSet;

#[test]
fn what_cannot_be_meant_is_a_fault_with_a_hint() {
    let cases: [(&str, &[&str]); 7] = [
        ("{ damage = 9, range = 7 }", &["no weapon", "weapon = \"missile\""]),
        ("{ category = 'protected', crush_damage = 9 }", &["no weapon"]),
        ("{ damage = 9, traits = { 'fearles' } }", &["did you mean `fearless`"]),
        ("{ damage = 9, traits = { 'Flies' } }", &["did you mean `flies`"]),
        ("{ damage = 9, classes = { 'militray' } }", &["did you mean `military`"]),
        ("{ damage = 9, figure = 'sword' }", &["unknown picture", "PNG"]),
        ("{ hitpoints = 0, weapons = { { rnage = 2 } } }", &["above 0", "`kind` is missing", "did you mean `range`"]),
    ];
    each(cases, |(fields, words)| {
        TestFolder::with_lua(&format!("acies.register_unit('u', {fields})")).run("check").fails(words);
    });
    TestFolder::with_lua("acies.register_unit('u', { weapon = 'melee' })").run("check --strict").fails(&["no damage"]);
    TestFolder::with_lua("local _ = acies.definition('unit', 'archer')").run("check").fails(&["based_on"]);
}

#[test]
fn a_word_that_something_looks_for_is_no_misspelling() {
    let lua = "acies.register_unit('u', { damage = 9, traits = { 'flier' }, classes = { 'heros' } })
        acies.register_formation('f', { width = 2, classes = { 'heros' } })
        acies.on('unit_died', function(_, event) return event.unit:has_trait('flier') end)";
    TestFolder::with_lua(lua).run("check --strict").succeeds();
}

#[test]
fn the_log_tells_the_battle_with_its_reasons_and_does_not_change_it() {
    let folder = TestFolder::with_lua("acies.on('turn_ended', function(battle) battle:pause('here') end)");
    let lines = folder.run("run demo --log --json").succeeds().json_lines();
    let (result, log) = lines.split_last().unwrap();
    assert_eq!(result["digest"], folder.digest("demo").as_str());

    let turns: Vec<u64> = log.iter().map(|line| line["turn"].as_u64().unwrap()).collect();
    assert!(turns.is_sorted() && turns.last() == result["turns"].as_u64().as_ref());
    let count = |words: &str| log.iter().filter(|line| line["text"].as_str().unwrap().contains(words)).count();
    assert_eq!(count(" hits ") + count(" misses "), result["attacks"].as_u64().unwrap() as usize);
    for words in ["Gaul's plan: ", "Hastati: ", " moves to ", " falls", " gains "] {
        assert!(count(words) > 0, "no line has {words:?}");
    }
}

#[test]
fn a_stances_mistakes_give_their_turn_and_seed() {
    each(["{ move = { -5, -5 } }", "{ skill = 'again' }", "{ mvoe = 1 }"], |command| {
        let folder = TestFolder::with_lua(&format!(
            "acies.register_skill('again', {{ phase = 'move', use = function() end }})
            acies.override('unit', 'base:swordsman', {{ skills = {{ 'again' }} }})
            acies.override('stance', 'base:aggressive', {{ move = function(battle) return battle.turn == 2 and {command} end }})"
        ));
        let duel = r#"(version: 1, size: (9, 3), sides: [(name: "a", units: [(type: "swordsman", at: (1, 1))]),
            (name: "b", units: [(type: "swordsman", at: (7, 1))])])"#;
        folder.write("duel.ron", duel);
        folder.run("run duel.ron --seed 7").fails(&["on turn 2 of seed 7"]);
    });
}

fn price_of(result: &Value) -> f64 {
    result["price"].as_f64().unwrap()
}

#[test]
fn a_price_follows_the_units_worth_and_not_its_cost() {
    let folder = TestFolder::with_lua(
        "for _, id in ipairs({ 'legionary', 'archer', 'javelineer', 'horse_archer', 'chariot', 'catapult', 'hero', 'elephant' }) do
          acies.remove('unit', id)
        end
        acies.register_unit('copy', { based_on = 'cavalry', cost = 900 })
        acies.register_unit('giant', { based_on = 'cavalry', hitpoints = 700, melee_damage = 120 })",
    );
    let price = |unit: &str| {
        let mut lines = folder.run(&format!("price {unit} --battles 32 --json")).succeeds().json_lines();
        lines.pop().unwrap()
    };
    let copy = price("copy");
    let [least, most] = [0, 1].map(|end| copy["interval"][end].as_f64().unwrap());
    assert!(least < price_of(&copy) && price_of(&copy) < most && (10.0..30.0).contains(&price_of(&copy)), "{copy}");
    assert_eq!(copy["beaten_by"][0], "base:spearman");
    assert!(!copy["beaten_by"].as_array().unwrap().contains(&"base:cavalry".into()), "{copy}");
    assert_eq!(copy, price("copy --jobs 1"));
    assert!(price_of(&price("giant")) > 2.0 * price_of(&copy));
    folder.run("price cpoy").fails(&["did you mean"]);
}

#[test]
fn a_budget_plays_unit_types_at_equal_cost() {
    let folder = TestFolder::new();
    let outcome = folder.run("matrix --budget 200 --types spearman,cavalry,worker --battles 6 --json").succeeds();
    let lines = outcome.json_lines();
    assert_eq!(Vec::from_iter(lines.iter().map(|line| &line["unit"])), ["base:spearman", "base:cavalry"]);
    assert_eq!(lines[0]["against"]["base:cavalry"]["wins"], 6);
    assert!(outcome.stderr.contains("left out base:worker"));
    folder.run("matrix --budget 5").fails(&["more than the budget"]);
}

#[test]
fn a_new_mods_editor_knows_the_sandboxs_globals_and_no_others() {
    let folder = TestFolder::with_lua("for name in pairs(_G) do print('global ' .. name) end");
    let printed = folder.run("new fresh").succeeds().stderr + &folder.run("check").succeeds().stderr;
    let in_sandbox: BTreeSet<&str> = printed.lines().filter_map(|line| line.strip_prefix("global ")).collect();

    let settings: Value = serde_json::from_str(&folder.read("mods/fresh/.luarc.json")).unwrap();
    let is_on = |library: &&str| settings["runtime.builtin"][*library] != "disable";
    let libraries_of_lua_5_1 = ["basic", "coroutine", "debug", "io", "math", "os", "package", "string", "table"];
    let mut in_editor: BTreeSet<&str> = libraries_of_lua_5_1.into_iter().filter(is_on).collect();
    let declarations = folder.read("mods/fresh/.acies/sandbox.lua") + &folder.read("mods/fresh/.acies/acies.lua");
    for line in declarations.lines() {
        let name = line.trim_start_matches("function ").split(['(', ' ']).next().unwrap();
        let is_global = !name.is_empty() && name != "local" && !name.contains(['-', '.', ':']);
        if is_global {
            in_editor.insert(name);
        }
    }
    assert_eq!(in_editor, in_sandbox);
}

#[test]
fn a_new_damage_takes_the_place_of_a_mods_own_type_too() {
    let folder = TestFolder::with_lua(
        "acies.register_damage_type('plasma', {})
        acies.register_unit('marine', { weapon = 'missile', plasma_damage = 14 })
        acies.register_unit('heavy', { based_on = 'marine', damage = 30 })",
    );
    folder.write(
        "mods/m/tests/heavy.lua",
        "acies.test('heavy', function(t)
          local heavy = acies.definition('unit', 'heavy')
          t:equal(heavy.plasma_damage or 0, 0)
          t:equal(heavy.damage, 30)
        end)",
    );
    folder.run("test m").succeeds();
}

#[test]
fn the_fault_of_a_mod_is_given_when_its_scenario_is_not_found() {
    TestFolder::with_lua("acies.unit({})").run("run m:field").fails(&["init.lua:1"]);
}
