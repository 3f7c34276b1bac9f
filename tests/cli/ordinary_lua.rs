//! The habits and libraries that a Lua programmer brings, and finding a fault.

use crate::test_folder::{TestFolder, each};

#[track_caller]
fn printed(folder: &TestFolder) -> String {
    folder.run("run fight.ron --turns 2").succeeds().stderr.trim_end().to_owned()
}

#[test]
fn a_weak_table_keeps_what_it_holds() {
    let ways = [
        "setmetatable(t, { __mode = 'v' })",
        "setmetatable(t, { ['__mo' .. 'de'] = 'v' })",
        "local mt = {} setmetatable(t, mt) mt.__mode = 'v'",
    ];
    each(ways, |way| {
        let code = format!(
            "local t = {{}} {way} t.x = {{}} for _ = 1, 1e6 do t.y = {{}} end print(t.x, getmetatable(t).__mode)"
        );
        assert_eq!(printed(&TestFolder::with_lua(&code)), "table\tv");
    });
}

#[test]
fn a_coroutine_lasts_for_its_callback() {
    let within = "acies.on('battle_started', function(battle)
        for id in coroutine.wrap(function() for _, unit in ipairs(battle:units()) do coroutine.yield(unit.id) end end) do
          battle.storage.sum = (battle.storage.sum or 0) + id
        end
        print(battle.storage.sum, coroutine.resume(coroutine.create(function() battle:unit_at('x') end)))
      end)";
    assert!(printed(&TestFolder::with_lua(within)).starts_with("10\tfalse\tm/init.lua:5: argument 1"));
    let across = "local step = coroutine.wrap(function() while true do coroutine.yield() end end)\nacies.on('turn_ended', function() step() end)";
    TestFolder::with_lua(across).run("run fight.ron").fails(&["init.lua:2", "coroutine", "battle.storage"]);
    let endless = "while true do coroutine.resume(coroutine.create(function() while true do end end)) end";
    TestFolder::with_lua(endless).run("check").fails(&["limit"]);
    TestFolder::with_lua("local function dive() coroutine.wrap(dive)() end dive()").run("check").fails(&["overflow"]);
}

#[test]
fn what_is_absent_says_what_to_use() {
    let cases = [
        ("os.time()", "battle.turn"),
        ("io.write('x')", "`print`"),
        ("loadstring('x')()", "write a function"),
        ("setfenv(1, {})", "`_G`"),
    ];
    each(cases, |(call, advice)| {
        TestFolder::with_lua(call).run("check").fails(&["is not available", advice]);
        TestFolder::with_lua(&format!("acies.on('turn_ended', function()\n{call} end)"))
            .run("run fight.ron")
            .fails(&[advice]);
    });
    assert!(
        !TestFolder::with_lua("local pos = {} pos.os.x = 1").run("check").exits(1).stderr.contains("not available")
    );
}

#[test]
fn a_redefined_standard_function_is_seen_at_once_and_by_its_own_mod_alone() {
    let cases = [
        ("function type() return 'own' end", "type(1)", "number"),
        ("_G['ty' .. 'pe'] = function() return 'own' end", "type(1)", "number"),
        ("function math.floor() return 'own' end", "math.floor(1.5)", "1"),
        ("local m = math m.floor = function() return 'own' end", "math.floor(1.5)", "1"),
        ("function string.mine() return 'own' end", "('x').mine and ('x'):mine()", "nil"),
        (
            "function ipairs() return next, { 'own' } end",
            "(function() for _, v in ipairs({ 1 }) do return v end end)()",
            "1",
        ),
    ];
    each(cases, |(change, call, usual)| {
        let uses = format!("print({call})");
        let folder = TestFolder::with(&[("mods/m/a.lua", change), ("mods/m/b.lua", &uses), ("mods/n/a.lua", &uses)]);
        assert_eq!(printed(&folder), format!("own\n{usual}"));
    });
    assert_eq!(printed(&TestFolder::with_lua("math.abs = function() return 'own' end print(math.abs(1))")), "own");
}

#[test]
fn a_vendored_library_runs_only_when_required_and_by_its_own_names() {
    let folder = TestFolder::with(&[
        ("mods/m/mod.ron", r#"(libraries: ["vendor/"])"#),
        ("mods/m/main.lua", "print(require('tree').leaf, require('vendor.tree') == require('tree'))"),
        ("mods/m/vendor/tree/init.lua", "#!/usr/bin/env lua\nreturn { leaf = require((...) .. '.leaf') }"),
        ("mods/m/vendor/tree/leaf.lua", "local clock = os.clock\nreturn ..., clock"),
        ("mods/m/vendor/tree/spec/all.lua", "describe('it', function() goto x end)"),
    ]);
    assert_eq!(printed(&folder), "tree.leaf\ttrue");
    folder.run("check --strict").succeeds();
    folder.write("mods/m/main.lua", "os.clock()");
    folder.run("check").fails(&["`os.clock` is not available", "battle.turn"]);
    folder.write("mods/m/mod.ron", r#"(libraries: ["vendor", "vendr"])"#);
    folder.run("check").fails(&["mod.ron:1", "vendr"]);
}

#[test]
fn lua_uses_the_portable_maths_library() {
    type Portable = fn(f64) -> f64;
    let functions: [(&str, Portable); 8] = [
        ("math.sin(x)", libm::sin),
        ("math.cos(x)", libm::cos),
        ("math.tan(x)", libm::tan),
        ("math.exp(x)", libm::exp),
        ("math.log(x)", libm::log),
        ("math.log10(x)", libm::log10),
        ("math.atan2(x, 3)", |x| libm::atan2(x, 3.0)),
        ("x ^ 1.7", |x| libm::pow(x, 1.7)),
    ];
    each(functions, |(call, portable)| {
        let code = format!("for i = 1, 2000 do local x = i / 37 print(string.format('%.17g', {call})) end");
        let answers: Vec<f64> =
            printed(&TestFolder::with_lua(&code)).lines().map(|line| line.parse().unwrap()).collect();
        assert!(answers.into_iter().eq((1..=2000).map(|i| portable(f64::from(i) / 37.0))), "{call}");
    });
}

#[test]
fn an_error_gives_its_callers_its_callback_and_its_moment() {
    each(["return n / 2", "error('no')", "return battle:unit_at(n)"], |failing| {
        let folder = TestFolder::with(&[
            ("mods/kit/lib.lua", &format!("return function(battle, n)\n{failing}\nend")),
            ("mods/user/mod.ron", r#"(depends: ["kit"])"#),
            (
                "mods/user/main.lua",
                "local half = require('kit:lib')\nlocal function handler(battle)\nif battle.turn == 2 then print(half(battle)) end\nend\nacies.on('turn_ended', handler)",
            ),
        ]);
        let said = folder.run("run fight.ron --seed 41").exits(1).stderr.replace('\\', "/");
        let steps = [
            "kit/lib.lua:2",
            "called from mods/user/main.lua:3",
            "`turn_ended`, registered at mods/user/main.lua:5",
            "turn 2 of seed 41",
        ];
        assert!(steps.map(|step| said.find(step).expect(&said)).is_sorted(), "{said}");
    });
    let commander = "acies.register_commander('c', { plan = function() error('no') end })";
    let outcome = TestFolder::with_lua(commander).run("run fight.ron --seed 9 --set side.West.commander=c");
    outcome.fails(&["`plan` of the commander `m:c`", "turn 1 of seed 9"]);
}

#[test]
fn a_profile_names_the_function_that_works() {
    let code = "local function grind()\nlocal n = 0 for i = 1, 1e6 do n = n + i end return n end
        acies.on('turn_ended', function() grind() end)";
    let profile = TestFolder::with_lua(code).json("profile fight.ron --turns 3");
    let function = &profile["functions"][0];
    let callback = &profile["callbacks"][0];
    assert!(function["name"] == "grind" && function["mod"] == "m" && function["line"] == 1, "{function}");
    assert!(callback["name"] == "the handler of `turn_ended`" && callback["calls"] == 3, "{callback}");
}
