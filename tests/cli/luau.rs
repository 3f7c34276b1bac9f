//! What Luau adds to Lua 5.1 neither ends the program nor makes battles differ between runs.

use crate::test_folder::{TestFolder, each};

#[test]
fn luau_syntax_loads_with_a_warning_on_its_line() {
    let cases = [
        ("local n = 7 print(`half of {n} // 2`)", "half of 7 // 2"),
        ("print(`{`a{1}`} \\{ \\` é {'}'}`)", "a1 { ` é }"),
        ("local n = 1 n += 1 print(n)", "2"),
        ("for n = 1, 2 do if n == 1 then continue end print(n) end", "2"),
        ("print(if true then 'yes' else 'no')", "yes"),
        ("type Pair<T> = { T } local n: number = 3 print(n :: any)", "3"),
        ("@native local function f() return 4 end print(f())", "4"),
    ];
    each(cases, |(code, printed)| {
        let outcome = TestFolder::with_lua(&format!("-- //\n{code}")).run("check --json").succeeds();
        assert_eq!(outcome.stderr.lines().next(), Some(printed));
        let warnings = &outcome.json()["warnings"];
        assert!(warnings[0]["line"] == 2 && warnings[0].to_string().contains("not Lua 5.1"), "{warnings}");
    });
}

#[test]
fn floor_division_is_refused_wherever_it_stands() {
    each(["print(`half is {7 // 2}`)", "local n = `7` n //= 2"], |code| {
        TestFolder::with_lua(&format!("\n{code}")).run("check").fails(&["init.lua:2", "math.floor"]);
    });
}

#[test]
fn a_nul_byte_hides_no_code() {
    let deep = format!("for _ in {{}} do end\n\0x = {}", "{".repeat(90_000));
    each([deep.as_str(), "print(1)\n--\0\nprint(2)"], |code| {
        TestFolder::with_lua(code).run("check").fails(&["init.lua:2", "NUL"]);
    });
    assert!(TestFolder::with_lua("print(1)\n\0\0").run("check").succeeds().stderr.starts_with("1\n"));
}

#[test]
fn the_lint_reads_a_file_with_luau_syntax() {
    let code = "local count = 0\nacies.on('turn_ended', function()\n  count += 1\nend)";
    TestFolder::with_lua(code).run("check").succeeds().says(&["not Lua 5.1", "own variable `count`"]);
}

#[test]
fn deep_or_long_text_loads_or_is_refused() {
    let nested = |open: &str, core: &str, close: &str, depth| open.repeat(depth) + core + &close.repeat(depth);
    let shapes = [
        ("(", "1", ")"),
        ("{", "", "}"),
        ("- ", "1", ""),
        ("1 + ", "1", ""),
        ("'a' .. ", "'a'", ""),
        ("", "_G", "._G"),
        ("function() return ", "1", " end"),
        ("`{", "1", "}`"),
        ("if true then 1 else ", "1", ""),
    ];
    each(shapes.into_iter().flat_map(|shape| [300, 990, 50_000].map(|depth| (shape, depth))), |(shape, depth)| {
        // The loop and the faulty field make each reader of the syntax parse the file.
        let expression = nested(shape.0, shape.1, shape.2, depth);
        let code = format!("for _ in {{}} do end local _ = {expression}");
        let status = TestFolder::with_lua(&code).run("check").status;
        assert!(matches!(status, Some(0 | 1)), "{shape:?} {depth}: {status:?}");
        TestFolder::with_lua(&format!("acies.register_status('s', {{ bonsu = 1 }}) {code}")).run("check").exits(1);
    });
}

#[test]
fn no_way_of_walking_a_table_shows_the_order_of_addresses() {
    let walks = [
        "for k in t do show(k) end",
        "for k, v in (t) do show(k) end",
        "for k in t, nil, nil do show(k) end",
        "for k in (function() do return t end end)() -- do\n do show(k) end",
        "for k in setmetatable(t, { __metatable = 1 }) do show(k) end",
        "for k in pairs({}) and t do show(k) end",
        "local function pairs(x) return x end for k in pairs(t) do show(k) end",
        "for k in pairs(t) do show(k) end",
        "for k in pairs(t) do show(k) t[k] = nil end",
        "for k in next, t do show(k) t[k] = nil end",
        "while next(t) do show(next(t)) t[next(t)] = nil end",
        "for k in setmetatable({}, { __iter = function() return pairs({}), t end }) do show(k) end",
        "local step = pairs({}) for k in step, t do show(k) end",
        "for i = 1, 50 do show(keys[i]) end for k in next, t, keys[50] do show(k) end",
    ];
    let expected: String = (1..=103).map(|place| format!("{place}\n")).collect();
    each(walks, |walk| {
        let code = format!(
            "local t, keys, places = {{}}, {{ 1, 'a', 'b' }}, {{}}
            for i = 4, 103, 2 do keys[i], keys[i + 1] = {{}}, function() return i end end
            for i = #keys, 1, -1 do t[keys[i]], places[keys[i]] = true, i end
            local function show(key) print(places[key]) end\n{walk}"
        );
        assert_eq!(TestFolder::with_lua(&code).run("run fight.ron --turns 0").succeeds().stderr, expected);
    });
}

#[test]
fn a_loop_over_a_table_still_works_where_its_order_is_fixed() {
    let code = "local seen = {}
        for i, item in { 'a', 'b' } do seen[#seen + 1] = i .. item end
        for word in ('c d'):gmatch('%a') do seen[#seen + 1] = word end
        local own = setmetatable({ [{}] = 1 }, { __metatable = 1, __iter = function() return ipairs({ 'e' }) end })
        for _, item in own do seen[#seen + 1] = item end
        acies.on('battle_started', function(battle)
          battle.storage.list = { 'f' }
          for _, item in battle.storage.list do print(table.concat(seen, ' '), item) end
        end)";
    assert_eq!(TestFolder::with_lua(code).run("run fight.ron").succeeds().stderr, "1a 2b c d e\tf\n");
}

#[test]
fn no_text_shows_an_address() {
    let cases = [
        ("print(string.format('%d%% %* %s %*', 5, {}, 'x', print))", "5% table x function"),
        ("print(('%*|%*'):format(nil, 1.5))", "nil|1.5"),
        ("local t = {} print(`{t} and {print}`)", "table and function"),
        ("print(`{setmetatable({}, { __tostring = function() return 'own' end })}`)", "own"),
        ("error(print)", "error: an error was raised with a function in place of a message"),
    ];
    each(cases, |(code, printed)| {
        assert_eq!(TestFolder::with_lua(code).run("check").stderr.lines().next(), Some(printed))
    });
}
