//! A battle's state is all in the battle: Lua keeps none of its own from one callback to the next.

use crate::test_folder::{TestFolder, each};

/// `setup` is on line 1, and `write` on line 3.
fn each_turn(setup: &str, write: &str) -> String {
    format!("{setup}\nacies.on('turn_ended', function(battle)\n{write}\nend)")
}

fn printed(folder: &TestFolder) -> String {
    folder.run("run fight.ron --turns 3").succeeds().stderr.trim_end().replace('\n', " ")
}

#[test]
fn a_write_that_would_outlast_its_callback_is_an_error_at_its_line() {
    let cases = [
        ("local n = 0", "n = n + 1", 3),
        ("local n = 0", "local other other, n = 1, 2", 3),
        ("local n = 0", "n += 1", 3),
        ("local f", "function f() end", 3),
        ("", "count = 1", 3),
        ("", "_G.count = 1", 3),
        ("", "string.count = 1", 3),
        ("local s = { n = 0 } function s:tick() self.n = self.n + 1 end", "s:tick()", 1),
        ("local function make() local n = 0 return function() n = n + 1 end end local tick = make()", "tick()", 1),
        ("local function make(n) return function() n = n + 1 end end local tick = make(0)", "tick()", 1),
        ("local t = { deep = { [{}] = {} } }", "select(2, next(t.deep)).n = 1", 3),
        ("local t = { [{}] = true }", "next(t).n = 1", 3),
        ("local t = {}", "table.insert(t, 1)", 3),
        ("local t = { 2, 1 }", "table.sort(t)", 3),
        ("local t = {}", "rawset(t, 'n', 1)", 3),
        ("local t = {}", "setmetatable(t, {})", 3),
        ("local t = setmetatable({}, { __index = {} })", "getmetatable(t).__index.n = 1", 3),
        ("", "require('base:lib.layout').n = 1", 3),
        ("local f = acies.cached(function() return {} end)", "f().n = 1", 3),
        ("local n = 0 local f = acies.cached(function() n = n + 1 end)", "f()", 1),
    ];
    each(cases, |(setup, write, line)| {
        let folder = TestFolder::with_lua(&each_turn(setup, write));
        folder.run("run fight.ron").fails(&[&format!("--> mods/m/init.lua:{line}"), "battle.storage"]);
    });
    TestFolder::with_lua(&each_turn("local word = ('a b'):gmatch('%a')", "word()"))
        .run("run fight.ron")
        .fails(&["gmatch"]);
}

#[test]
fn what_a_callback_makes_is_its_own_to_change() {
    let cases = [
        ("", "local n = 0 local function add() n = n + 1 end add() add() print(n)", "2 2 2"),
        ("local function make() local n = 0 return function() n = n + 1 return n end end", "print(make()())", "1 1 1"),
        ("local n = 7", "for n = 1, (function() return 1 end)() do n = n + 1 print(n) end", "2 2 2"),
        (
            "local C = {} C.__index = C function C:set() self.n = 5 return self end",
            "print(setmetatable({}, C):set().n)",
            "5 5 5",
        ),
        ("local n = 0 local function add() n = n + 1 end add() add()", "print(n)", "2 2 2"),
        (
            "local START = { n = 0 }",
            "local s = battle.storage s.t = s.t or START s.t.n = s.t.n + 1 print(s.t.n)",
            "1 2 3",
        ),
        (
            "",
            "local n = 0 if battle.forked then return end battle:fork('West', function() n = n + 1 end) print(n)",
            "1 1 1",
        ),
    ];
    each(cases, |(setup, write, expected)| {
        assert_eq!(printed(&TestFolder::with_lua(&each_turn(setup, write))), expected)
    });
}

#[test]
fn a_cached_function_runs_once_for_each_set_of_arguments() {
    let setup = "local fib fib = acies.cached(function(n) if n == 2 then print('worked') end \
        return n < 2 and n or fib(n - 1) + fib(n - 2) end)";
    assert_eq!(
        printed(&TestFolder::with_lua(&each_turn(setup, "print(fib(60 + battle.turn % 2) % 10)"))),
        "worked 1 0 1"
    );

    let cases = [("f(battle)", "only numbers"), ("f()", "pass it as an argument"), ("acies.cached(f)", "files load")];
    each(cases, |(call, advice)| {
        let setup = "local f = acies.cached(function() return acies.setting('gives_up_at') end)";
        TestFolder::with_lua(&each_turn(setup, call)).run("run fight.ron").fails(&[advice]);
    });
}

#[test]
fn a_battle_with_a_cache_goes_on_from_a_save_as_it_would_have() {
    // The cached tables are made in one order in the whole battle, and in the other after the save.
    let write = "local set = { [made(battle.turn > 2 and 'b' or 'a')] = true, [made('b')] = true, [made('a')] = true }
        battle.storage[battle.turn] = next(set).name";
    let folder =
        TestFolder::with_lua(&each_turn("local made = acies.cached(function(name) return { name = name } end)", write));
    folder.run("run fight.ron --turns 2 --save half.ron").succeeds();
    assert_eq!(folder.digest("half.ron"), folder.digest("fight.ron"));
}

const LIBRARY: &str = "local M, calls, keywords, seen = { total = 0 }, 0, nil, {}
    function M.count(word)
      keywords = keywords or require('words')
      calls = calls + 1
      M.total = M.total + 1
      table.insert(seen, word)
      scratch = (scratch or 0) + 1
      keywords.used = (keywords.used or 0) + 1
      return calls .. M.total .. #seen .. scratch .. keywords.used
    end
    function M.memoize(f)
      local known = {}
      return function(x) known[x] = known[x] or f(x) return known[x] end
    end
    function M.machine() return { go = function(self) self.state = 'gone' end } end
    return M";

fn with_library(setup: &str, write: &str) -> TestFolder {
    TestFolder::with(&[
        ("mods/m/mod.ron", r#"(libraries: ["vendor"])"#),
        ("mods/m/vendor/kit.lua", LIBRARY),
        ("mods/m/vendor/words.lua", "return {}"),
        ("mods/m/init.lua", &each_turn(&format!("local kit = require('kit') {setup}"), write)),
    ])
}

#[test]
fn a_library_may_change_what_is_private_to_it_until_the_callback_ends() {
    assert_eq!(printed(&with_library("", "kit.count('a') print(kit.count('b'))")), "22222 22222 22222");
    let doubling = "local double = kit.memoize(function(x) return 2 * x end)";
    assert_eq!(printed(&with_library(doubling, "print(double(battle.turn))")), "2 4 6");
    with_library("local machine = kit.machine()", "machine:go()")
        .run("run fight.ron")
        .fails(&["kit.lua", "init.lua:3"]);
    with_library("", "kit.total = 5").run("run fight.ron").fails(&["init.lua:3", "battle.storage"]);
}

#[test]
fn a_test_may_keep_state_and_still_finds_a_mod_that_does() {
    let tests = "local turns = {}
        acies.on('turn_started', function(battle) turns[#turns + 1] = battle.turn latest = battle.turn end)
        acies.test('its own', function(t)
          require('init').limit = 9
          t:battle('duel'):run(2)
          t:equal({ turns, latest }, { { 1, 2, 3 }, 3 })
          require('init').limit = 1
        end)
        acies.test('the mods', function(t) t:battle('duel'):run(2) end)";
    let code = "local M = {}\nacies.on('turn_ended', function(battle)\nif battle.turn > M.limit then M.late = true end end) return M";
    let outcome = TestFolder::with(&[("mods/m/init.lua", code), ("mods/m/tests/a.lua", tests)]).run("test m");
    outcome.fails(&["init.lua:3"]).prints(&["ok   m/tests/a.lua: its own", "FAIL m/tests/a.lua: the mods"]);
}

#[test]
fn the_built_in_mods_play_the_same_with_the_guards_that_they_are_spared() {
    let folder = TestFolder::new();
    let led = "skirmish --set side.West.commander=strategist --set side.East.commander=general";
    let plain = folder.digest(led);
    folder.run("copy base").succeeds();
    let mut folders = vec![folder.path("mods/base")];
    while let Some(next) = folders.pop() {
        for path in std::fs::read_dir(next).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|ending| ending == "lua") {
                std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + "-- edited\n").unwrap();
            }
        }
    }
    assert_eq!(folder.digest(led), plain);
}

#[test]
fn the_order_of_a_walk_depends_on_the_keys_alone() {
    let write = "local t, keys = { [true] = 1, [2.5] = 1, [-1] = 1 }, {}
        for i = 1, 40 do keys[i] = {} t[keys[i]] = 1 end
        for letter in ('dbeac'):gmatch('.') do t[letter] = 1 end
        for id = 4, 1, -1 do t[battle:unit(id)] = 1 end
        for i = 1, 40 do t[keys[i]] = nil end
        local order = ''
        for key in pairs(t) do order = order .. tostring(type(key) == 'userdata' and key.id or key) .. ',' end
        if battle.turn == 1 then print(order) end";
    assert_eq!(printed(&TestFolder::with_lua(&each_turn("", write))), "-1,2.5,a,b,c,d,e,true,1,2,3,4,");
}

#[test]
fn the_memory_limit_counts_only_what_is_in_use() {
    let churn = "for i = 1, 12 do local garbage = ('y'):rep(3e7) end print(#kept)";
    let folder = TestFolder::with_lua(&each_turn("local kept = { ('a'):rep(1e8), ('b'):rep(9e7) }", churn));
    assert_eq!(printed(&folder), "2 2 2");

    each([0, 3, 7], |garbage| {
        let growth = format!(
            "local kept = {{}} for i = 1, 99 do for _ = 1, {garbage} do local _ = ('g'):rep(1e6 + i) end
              kept[i] = ('k'):rep(2e7 + i) print(i) end"
        );
        let said = TestFolder::with_lua(&each_turn("", &growth)).run("run fight.ron").fails(&["256 MB"]).stderr;
        assert_eq!(said.lines().take_while(|line| line.parse::<u32>().is_ok()).last(), Some("13"));
    });
}
