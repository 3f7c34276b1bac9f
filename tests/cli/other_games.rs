//! Settings, scripts, shared symbols, allies, and taking content away.

use crate::test_folder::{SCENARIO, TestFolder, edited};

const LETHALITY: &str = r#"
    acies.register_setting("lethality", { default = 1, min = 0, max = 3 })
    acies.register_setting("weather", { choices = { "fair", "foul" } })
    acies.hook("damage_dealt", function(_, _, damage) return damage * acies.setting("lethality") end)"#;

/// A whole game in one file.
const GAME: &str = r#"
    acies.register_terrain("void", { symbol = "." })
    acies.register_unit("drone", { category = "melee", weapon = "melee", hitpoints = 10, damage = 10 })
    acies.register_stance("hunt", {
      default = true,
      move = function(_, unit) return (unit:best_move({ strike = 9, approach = 1, toward = unit:nearest_enemy() })) end,
      attack = function(_, unit) return unit:best_attack() end,
    })
    acies.register_scenario("duel_of_drones", { build = function() return { size = { 9, 3 }, sides = {
      { units = { { type = "drone", at = { 0, 1 } } } }, { units = { { type = "drone", at = { 8, 1 } } } },
    } } end })"#;

fn with_field(field: &str) -> String {
    edited(SCENARIO, "version: 1,", &format!("version: 1, {field},"))
}

#[test]
fn a_setting_comes_from_the_command_line_else_the_scenario_else_its_default() {
    let folder = TestFolder::with_lua(LETHALITY);
    folder.write("harmless.ron", with_field(r#"settings: {"m:lethality": 0}"#));
    let is_won = |arguments: &str| folder.json(&format!("run {arguments}"))["winner"].is_string();
    assert!(is_won("fight.ron") && !is_won("harmless.ron"));
    assert!(!is_won("fight.ron --set setting.lethality=0") && is_won("harmless.ron --set setting.lethality=1"));
    folder.run("run fight.ron --set setting.lethality=4").fails(&["from 0 to 3"]);
    folder.run("run fight.ron --set setting.weather=wet").fails(&["one of fair, foul"]);
    let reports = folder.run("lab fight.ron --battles 3 --vary setting.lethality=0,1 --json").succeeds().json_lines();
    assert_eq!([&reports[0]["draws"], &reports[1]["draws"]], [3, 0]);
}

#[test]
fn a_setting_cannot_be_read_as_files_load() {
    TestFolder::with_lua(&format!("{LETHALITY}\nlocal n = acies.setting('lethality')"))
        .run("check")
        .fails(&["mid-battle"]);
}

#[test]
fn a_save_keeps_settings_ammunition_changed_ground_and_its_script() {
    let folder = TestFolder::with_lua(&format!(
        "{LETHALITY}\nacies.on('turn_ended', function(battle) battle:set_terrain({{ battle.turn, 0 }}, 'rock') end)"
    ));
    for seed in 1..=4 {
        let battle = format!("skirmish --seed {seed} --set setting.lethality=2");
        folder.run(&format!("run {battle} --turns 9 --save save.ron")).succeeds();
        assert_eq!(folder.digest("save.ron --turns 5"), folder.digest(&format!("{battle} --turns 14")));
        folder.run("replay save.ron").succeeds();
    }
}

#[test]
fn a_legend_settles_a_symbol_that_two_mods_use() {
    let folder = TestFolder::with(&[
        ("mods/fen/init.lua", "acies.register_terrain('bog', { symbol = 'x' })"),
        ("mods/peaks/init.lua", "acies.register_terrain('crag', { symbol = 'x', passable = false })"),
    ]);
    let run = |legend: &str| {
        folder.write(
            "map.ron",
            format!(r#"(version: 1, terrain: ["x."], {legend} sides: [(units: [(type: "archer", at: (0, 0))])])"#),
        );
        folder.run("run map.ron --turns 1")
    };
    folder.run("check").succeeds().says(&["same symbol", "legend"]);
    run("").fails(&["fen:bog", "peaks:crag", "legend"]);
    run(r#"legend: {"x": "fen:bog"},"#).succeeds();
    run(r#"legend: {"x": "peaks:crag"},"#).fails(&["impassable"]);
}

#[test]
fn what_is_removed_is_gone_and_what_named_it_goes_on() {
    let folder = TestFolder::with_lua("acies.remove('unit', 'archer') acies.remove('skill', 'dodge')");
    folder.run("run fight.ron").fails(&["has been removed", "m/init.lua"]);
    folder.run("run duel").succeeds();
    TestFolder::with_lua("acies.remove('unit', 'arhcer')").run("check").fails(&["archer"]);
}

#[test]
fn a_disabled_mod_is_left_out_with_those_that_depend_on_it() {
    let folder =
        TestFolder::with(&[("mods/bad/init.lua", "error('no')"), ("mods/needy/mod.ron", r#"(depends: ["bad"])"#)]);
    folder.run("check").fails(&["no"]);
    let mods = folder.json("check --disable bad")["mods"].to_string();
    assert!(mods.contains("base") && !mods.contains("bad") && !mods.contains("needy"), "{mods}");
    folder.run("check --disable bda").fails(&["unknown mod"]);
}

#[test]
fn a_game_plays_without_base_and_without_the_examples() {
    let replacing = TestFolder::with(&[("mods/game/init.lua", GAME), ("mods/game/mod.ron", r#"(replaces: ["base"])"#)]);
    let beside = TestFolder::with(&[("mods/game/init.lua", GAME)]);
    let as_base = TestFolder::with(&[("mods/base/init.lua", GAME)]);
    assert_eq!(replacing.json("check --strict")["mods"], serde_json::json!(["game"]));
    for (folder, flag) in [(replacing, ""), (beside, "--disable base"), (as_base, "")] {
        assert!(folder.json(&format!("run duel_of_drones --save save.ron {flag}"))["winner"].is_string());
        folder.run("replay save.ron").succeeds();
    }
}

#[test]
fn a_mods_own_name_is_not_taken_over_by_content_that_base_gained_later() {
    let folder = TestFolder::with_lua("acies.register_unit('legionary', { damage = 1, formations = {} })");
    folder.run("show closed_line --units m:legionary=9").fails(&["m:legionary"]);
    folder.run("show closed_line --units legionary=9").succeeds();
}

#[test]
fn allies_share_their_wins_in_the_lab_and_in_its_table() {
    let scenario = r#"(version: 1, size: (9, 9), sides: [
        (name: "A", team: "t", units: [(type: "worker", at: (0, 0))]),
        (name: "B", team: "t", units: [(type: "hero", at: (1, 0))]),
        (name: "C", units: [(type: "worker", at: (8, 8), stance: "passive")])])"#;
    let folder = TestFolder::with(&[("teams.ron", scenario)]);
    let report = folder.json("lab teams.ron --battles 4 --csv out.csv");
    assert_eq!(report["wins"], serde_json::json!({ "A": 4, "B": 4, "C": 0 }));
    assert_eq!(folder.json("report out.csv"), report);
}

#[test]
fn a_scenario_table_is_read_with_the_faults_of_any_other_table() {
    let run = |fields: &str| {
        let code = format!("acies.register_scenario('s', {{\n build = function() return {{ {fields} }} end }})");
        TestFolder::with_lua(&code).run("run m:s")
    };
    let with_unit = |unit: &str| format!("size = {{ 5, 5 }}, name = false, sides = {{ {{ units = {{ {unit} }} }} }}");
    run(&with_unit("{ type = 'archer', at = { x = 1, y = 1 }, stance = false }")).succeeds();

    let cases = [
        (with_unit("{ type = 'archer' }"), "`sides`: `units`: the field `at` is missing"),
        (with_unit("{ type = 'archer', at = { 1, 1 }, facnig = 'N' }"), "did you mean `facing`"),
        (with_unit("{ type = 'archer', at = { 1, 1 }, facing = 'up' }"), "`facing`: unknown facing `up`"),
        (with_unit("{ type = 'archer', at = { 1 } }"), "`at`: expected two numbers"),
        ("seed = 1.5, sides = {}".to_owned(), "`seed`: expected a whole number, found 1.5"),
        ("version = 2, sides = {}".to_owned(), "`version`: expected a whole number from 1 to 1"),
        ("disable = { 'm' }, sides = {}".to_owned(), "only in a scenario file"),
    ];
    for (fields, words) in cases {
        run(&fields).fails(&["init.lua:2", words]);
    }
}

#[test]
fn a_faulty_build_names_its_line() {
    let folder = TestFolder::with_lua(
        "acies.register_scenario('s', {\n build = function() return { size = { 5, 5 }, sides = { { units = { { type = 'arhcer', at = { 1, 1 } } } } } } end })",
    );
    folder.run("run s").fails(&["arhcer", "archer", "init.lua:2"]);
}

#[test]
fn a_weapon_is_varied_by_its_name() {
    let digest =
        |path: &str| TestFolder::new().digest(&format!("skirmish --seed 3 --set unit.legionary.weapons.{path}=2"));
    assert_eq!(digest("pilum.ammo"), digest("1.ammo"));
    TestFolder::new().run("check --set unit.legionary.weapons.pilun.ammo=2").fails(&["named `pilun`"]);
}
