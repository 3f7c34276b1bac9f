//! What a mod's author is told about mistakes.

use crate::test_folder::{TestFolder, each};
use serde_json::{Value, json};

#[track_caller]
fn assert_fault(fault: &Value, file: &str, line: u32, words: &[&str]) {
    assert_eq!(json!([fault["mod"], fault["file"], fault["line"]]), json!(["m", file, line]), "{fault}");
    assert!(words.iter().all(|word| fault.to_string().contains(word)), "{fault} should say {words:?}");
}

#[test]
fn each_fault_of_loading_has_its_place_and_cause() {
    let cases: &[(&str, &[&str])] = &[
        ("local x = = 1", &["syntax error"]),
        ("goto done", &["5.1"]),
        ("local x <const> = 1", &["5.1"]),
        ("local x = 1 << 2", &["5.1"]),
        ("local x = 5 & 2", &["5.1"]),
        ("local x = 7 // 2", &["5.1"]),
        ("local x = nil + 1", &["nil"]),
        ("acies.register_formaton('f', {})", &["register_formation"]),
        ("acies.register_formation('f', { width = 2, bonsu = {} })", &["bonsu", "`bonus`"]),
        ("acies.register_status('s', { bonus = { sped = 1 } })", &["sped", "`speed`"]),
        ("acies.register_formation('f', { width = 2, next = 'phalnx' })", &["phalnx", "phalanx"]),
        ("acies.register_unit('u', { category = 'mele', hitpoints = 1 })", &["`melee`"]),
        ("acies.register_skill('s', {})", &["`use`", "missing"]),
        ("acies.register_unit('u', { damage = 9, hp = 50 })", &["`hitpoints`"]),
        ("acies.register_unit('u', { damage = 9, flies = true })", &["if it is a trait", "traits = {"]),
        ("acies.register_unit('u', { damage = 9, traits = { 'flying' } })", &["`flies`"]),
        ("acies.register_unit('u', { damage = 9, traits = { 'fly' } })", &["`flies`"]),
        ("acies.register_unit('u', { damage = 9, classes = { 'flies' } })", &["`traits`"]),
        ("acies.on('unit_dead', print)", &["unit_died"]),
        ("acies.hook('chanse', print)", &["`chance`"]),
        ("acies.override('formation', 'base:bx', {})", &["box"]),
        ("acies.override('formation', 'base:box', { mni = 2 })", &["`min`"]),
        ("acies.register_formation('f', { width = 'wide' })", &["width", "number"]),
        ("acies.register_status('s', { bonus = { speed = 0 / 0 } })", &["speed", "NaN"]),
        ("acies.register_formation('f', { width = 2, min = -3 })", &["min", "-3"]),
        ("acies.register_formation('f', { shape = 'l m l' })", &["two lead slots"]),
        ("acies.register_formation('f', { shape = 'm q' })", &["`q`"]),
        ("acies.register_formation('f', { shape = ('m '):rep(4097) })", &["4,096"]),
        ("acies.register_formation('f', { width = 2, next = 'f' })", &["loop of `next`"]),
        ("acies.register_formation('f', { width = 2, prior = 'f' })", &["loop of `prior`"]),
        ("local s = {}; s.bonus = s; acies.register_status('s', s)", &["cyclic"]),
        ("for _, id in ipairs({ 'a', 'b' }) do acies.register_terrain(id, { symbol = 'x' }) end", &["same symbol"]),
        ("acies.register_unit('u', { category = 'melee', hitpoints = 1, sprite = 'no.png' })", &["no.png"]),
        ("require('Helper')", &["helper"]),
        ("require('../other/init')", &["mod"]),
        ("require('other:init')", &["depend"]),
        ("require('init')", &["circular"]),
    ];
    each(cases, |&(code, words)| {
        let folder = TestFolder::with(&[("mods/m/helper.lua", ""), ("mods/other/init.lua", "")]);
        folder.write("mods/m/init.lua", format!("-- A comment.\n\n{code}\n"));
        let report = folder.run("check --json").fails(&["m/init.lua:3", code]).json();
        assert_eq!((&report["ok"], report["errors"].as_array().unwrap().len()), (&json!(false), 1), "{report}");
        assert_fault(&report["errors"][0], "init.lua", 3, words);
    });
}

#[test]
fn a_fault_in_a_long_definition_points_at_its_field() {
    let folder =
        TestFolder::with_lua("acies.register_formation('f', {\n  width = 2,\n  bonus = {\n    sped = 1,\n  },\n})");
    assert_fault(&folder.run("check --json").exits(1).json()["errors"][0], "init.lua", 4, &["sped"]);
}

#[test]
fn a_field_is_found_by_its_place_in_the_table_and_not_by_its_text() {
    let cases = [
        (
            "acies.register_status('s', {\n  -- speed = 1\n  description = 'speed = 2',\n  bonus = { ['speed'] = -1 },\n})",
            4,
        ),
        (
            "acies.register_status('s', { bonus = {\n  sight = 1 },\n  penalty = { speed = 1 }, add = {\n  speed = 'x' } })",
            4,
        ),
        ("local s = {\n  bonus = { speed = -1 },\n}\nacies.register_status('s', s)", 2),
        ("acies.register_formation('f', { width = 1, cannot_become = {\n  'box',\n  'speed',\n} })", 3),
    ];
    each(cases, |(code, line)| {
        let report = TestFolder::with_lua(code).run("check --json").exits(1).json();
        assert_fault(&report["errors"][0], "init.lua", line, &["speed"]);
    });
}

#[test]
fn a_duplicate_id_shows_both_places() {
    let code = "acies.register_status('twin', {})";
    let folder = TestFolder::with(&[("mods/m/a.lua", code), ("mods/m/b.lua", &format!("\n{code}"))]);
    folder.run("check").fails(&["m:twin", "twice", "a.lua:1", "b.lua:2"]);
}

#[test]
fn every_fault_of_a_load_comes_at_once() {
    let folder = TestFolder::with(&[
        ("mods/m/a.lua", "local = 1"),
        ("mods/m/b.lua", "acies.register_formation('f', {\n  width = -1,\n  bonsu = {},\n})"),
        ("mods/m/c.lua", "acies.register_formation('g', { width = 1, next = 'nothing' })"),
        ("mods/n/a.lua", "error('broken')"),
        ("mods/o/mod.ron", "(depends: [\"absent\"])"),
    ]);
    let places = ["m/a.lua:1", "m/b.lua:2", "m/b.lua:3", "m/c.lua:1", "n/a.lua:1", "o/mod.ron:1"];
    assert_eq!(folder.run("check --json").fails(&places).json()["errors"].as_array().unwrap().len(), places.len());
}

#[test]
fn each_fault_of_a_manifest_has_its_place_and_cause() {
    let cases: [(&str, &[&str]); 5] = [
        ("depends: [\"absent\"]", &["missing dependency", "absent"]),
        ("depends: [\"other\"]", &["circular", "m → other → m"]),
        ("dependz: []", &["`depends`"]),
        ("optional: \"yes\"", &["`true` or `false`"]),
        ("api: 2", &["api 2"]),
    ];
    each(cases, |(field, words)| {
        let folder = TestFolder::with(&[("mods/other/mod.ron", "(depends: [\"m\"])")]);
        folder.write("mods/m/mod.ron", format!("(\n    {field},\n)"));
        assert_fault(&folder.run("check --json").exits(1).json()["errors"][0], "mod.ron", 2, words);
    });
}

#[test]
fn each_fault_in_a_battle_has_its_place_and_cause() {
    let stance =
        |body: &str| format!("acies.override('stance', 'base:aggressive', {{ move = function(b, a) {body} end }})");
    let cases = [
        (stance("return { move = { -5, -5 } }"), "illegal command"),
        (stance("return { walk = { 1, 1 } }"), "unknown field `walk`"),
        (stance("return 7"), "illegal command"),
        (stance("b:heal(a, 1)"), "in a stance"),
        ("acies.hook('roll', function(b) return b:random(6) end)".to_owned(), "in a hook"),
        ("acies.on('turn_ended', function(b) b:damage(nil, 1) end)".to_owned(), "expected a unit"),
        ("acies.on('turn_ended', function() acies.register_status('s', {}) end)".to_owned(), "registering works only"),
    ];
    each(cases, |(code, cause)| {
        let outcome = TestFolder::with_lua(&format!("\n{code}")).run("run fight.ron").fails(&["m/init.lua:2", cause]);
        assert_eq!(outcome.stdout, "");
    });
}

#[test]
fn each_fault_of_a_layout_has_its_place_and_cause() {
    let cases = [
        ("{ slot(0, 'melee'), slot(0, 'melee') }", "two slots on one tile"),
        ("{ slot(0, 'lead'), slot(1, 'lead') }", "two lead slots"),
        ("{ slot(0.5, 'melee') }", "whole number"),
        ("nil", "list of slots"),
        ("many(4097)", "4,096"),
    ];
    each(cases, |(slots, cause)| {
        let folder = TestFolder::with_lua(&format!(
            "local function slot(right, kind) return {{ right = right, back = 0, accepts = {{ kind }} }} end
            local function many(n) local all = {{}} for i = 1, n do all[i] = slot(i, 'melee') end return all end
            acies.register_formation('f', {{ layout = function() return {slots} end }})"
        ));
        folder.run("show f --units swordsman=2").fails(&["m/init.lua:3", cause]);
    });
}

#[test]
fn a_handle_does_not_outlive_its_battle() {
    let tests = "local kept
        acies.test('keeps', function(t) kept = t:battle('duel'):unit(1) end)
        acies.test('reads', function() return kept.hp end)";
    TestFolder::with(&[("mods/m/tests/t.lua", tests)]).run("test").fails(&["t.lua:3", "after its battle"]);
}

/// Loads, and gives the warnings, on which `--strict` must fail.
fn warnings(code: &str) -> Vec<Value> {
    let folder = TestFolder::with_lua(code);
    let warnings = folder.json("check")["warnings"].as_array().unwrap().clone();
    folder.run("check --strict").exits(i32::from(!warnings.is_empty()));
    warnings
}

#[test]
fn rule_6_11_a_formation_must_give_more_than_it_takes() {
    let cases = [
        ("bonus = { speed = 0.2 }, penalty = { sight = 0.2 }", 1),
        ("bonus = { speed = 0.1, sight = 0.2 }, penalty = { range = 0.3 }", 1),
        ("bonus = { armour = 0.2 }, penalty = { speed = 0.3 }", 1),
        ("penalty = { speed = 0.1 }", 1),
        ("bonus = { speed = 0.3 }, penalty = { damage = 0.2 }", 0),
        ("min = 2", 0),
    ];
    each(cases, |(fields, count)| {
        assert_eq!(warnings(&format!("acies.register_formation('f', {{ width = 2, {fields} }})")).len(), count);
    });
}

fn handler(before: &str, body: &str) -> String {
    format!("{before}\nacies.on('turn_ended', function(battle)\n{body}\nend)")
}

#[test]
fn state_kept_in_a_files_variables_is_a_warning() {
    let cases = [
        ("local kept = 0", "kept = kept + 1", 3),
        ("local kept = {}", "kept[battle.turn] = true", 3),
        ("local kept = { inner = {} }", "kept.inner.turn = battle.turn", 3),
        ("local kept = {}", "table.insert(kept, battle.turn)", 3),
        ("", "kept = battle.turn", 3),
        ("local kept = 0; local function bump() kept = kept + 1 end", "bump()", 1),
    ];
    each(cases, |(before, body, line)| {
        let [warning] = warnings(&handler(before, body)).try_into().unwrap();
        assert_fault(&warning, "init.lua", line, &["`kept`", "error in a battle"]);
    });
}

#[test]
fn honest_variables_are_no_warning() {
    let cases = [
        ("local LIMIT = 3", "battle.storage.over = battle.turn > LIMIT"),
        ("local n = 0", "local n = 1; n = n + 1"),
        ("", "local n = 0; local function bump() n = n + 1 end; bump()"),
        ("local squares = {}; for i = 1, 9 do squares[i] = i * i end", "print(squares[2])"),
        ("local ids = {}; local function add(id) ids[#ids + 1] = id end; add('a')", "print(ids[1])"),
        ("local function fill(list) list[1] = 1 end", "fill({})"),
        ("", "local storage = battle.storage; storage.turn = battle.turn"),
    ];
    each(cases, |(before, body)| assert_eq!(json!(warnings(&handler(before, body))), json!([])));
}
