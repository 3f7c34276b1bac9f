//! A stranger's mod reaches nothing outside the game, and cannot hang it.

use crate::test_folder::{TestFolder, each};

#[test]
fn nothing_outside_the_game_is_in_reach() {
    let names = ["io", "os", "debug", "package", "load", "loadstring", "loadfile", "dofile", "getfenv", "setfenv"];
    each(names, |name| {
        let code = format!("local ok, found = pcall(function() return {name} end) print(ok and type(found) or 'nil')");
        assert_eq!(TestFolder::with_lua(&code).run("check").succeeds().stderr, "nil\n", "{name}");
    });
    TestFolder::with_lua("math.random(6)").run("check").fails(&["battle:random"]);
}

#[test]
fn one_mod_cannot_change_anothers_library() {
    let meddling =
        ["string.upper = nil", "getmetatable('').__index.upper = nil", "rawset(math, 'pi', 3)", "acies.on = nil"];
    each(meddling, |code| {
        let folder = TestFolder::with(&[
            ("mods/a/init.lua", &format!("pcall(function() {code} end)")),
            ("mods/b/init.lua", "print(string.upper('a'), ('b'):upper(), math.pi > 3, type(acies.on))"),
        ]);
        folder.run("check").succeeds().says(&["A\tB\ttrue\tfunction"]);
    });
}

#[test]
fn runaway_code_is_stopped_and_named() {
    let cases = [
        ("while true do end", "limit"),
        ("while true do pcall(function() while true do end end) end", "limit"),
        ("local function spin() repeat until false end xpcall(spin, spin) spin()", "limit"),
        ("table.sort({ 1, 2 }, function() while true do end end)", "limit"),
        ("string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')", "limit"),
        ("local function dive() return 1 + dive() end dive()", "stack overflow"),
        ("local text = 'x' while true do text = text .. text end", "limit"),
        ("local all = {} while true do all[#all + 1] = ('x'):rep(1e6) .. #all end", "limit"),
        ("pcall(string.rep, 'x', 5e8)", "256 MB"),
    ];
    each(cases, |(code, cause)| {
        TestFolder::with_lua(&format!("\n{code}")).run("check").fails(&["m/init.lua", cause]);
        let in_battle = TestFolder::with_lua(&format!("\nacies.on('turn_ended', function() {code} end)"));
        in_battle.run("run fight.ron").fails(&["m/init.lua:2", cause]);
    });
}

#[test]
fn a_loop_of_costly_calls_is_stopped() {
    let calls =
        ["battle:digest()", "battle:unit(1):reachable()", "battle:log('x')", "battle.storage.x = {}", "text:upper()"];
    each(calls, |call| {
        let code = format!(
            "local text = ('x'):rep(1e7) acies.on('turn_ended', function(battle) while true do {call} end end)"
        );
        TestFolder::with_lua(&code).run("run fight.ron").fails(&["m/init.lua:1", "limit"]);
    });
}

#[test]
fn events_that_cause_events_are_stopped() {
    each([1, 2], |copies| {
        let folder = TestFolder::with_lua(&format!(
            "acies.on('turn_ended', function(battle) battle:add_status(battle:unit(1), 'dodging', 1) end)
            acies.on('status_added', function(battle, event)
              for _ = 1, {copies} do battle:add_status(event.unit, 'dodging', 1) end
            end)"
        ));
        folder.run("run fight.ron").fails(&["m/init.lua:2", "limit"]);
    });
}

#[test]
fn a_stance_that_never_ends_its_turn_is_stopped() {
    let folder = TestFolder::with_lua(
        "acies.register_skill('fidget', { phase = 'move', use = function() end })
        acies.register_stance('restless', { move = function() return { skill = 'fidget' } end })
        acies.override('unit', 'base:archer', { skills = { 'fidget' }, stance = 'restless' })",
    );
    folder.run("run fight.ron").fails(&["m/init.lua:2", "restless"]);
}

#[test]
fn a_test_that_runs_out_of_memory_does_not_fail_the_next() {
    let tests = "acies.test('glutton', function() local list while true do list = { list, 1, 2, 3 } end end)
        acies.test('modest', function(t) t:equal(#string.rep('x', 2e7), 2e7) end)";
    let outcome = TestFolder::with(&[("mods/m/tests/memory.lua", tests)]).run("test m --json").exits(1);
    let passed: Vec<_> = outcome.json_lines().iter().map(|line| line["ok"].as_bool()).collect();
    assert_eq!(passed[..2], [Some(false), Some(true)]);
    assert!(outcome.stdout.contains("256 MB"));
}
