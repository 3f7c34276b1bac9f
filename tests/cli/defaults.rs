//! Under default settings nothing is lost, no answer is wrong, and text stays text.

use crate::test_folder::{SCENARIO, TestFolder, each, edited};
use std::io::Write;

const PAIR: &str = "acies.register_formation('pair', { min = 2, width = 2 })";
const LINES: &str = r#"(version: 1, size: (25, 25), sides: [
    (name: "A", formations: [(type: "closed_line", at: (12, 18), units: {"swordsman": 10})]),
    (name: "B", formations: [(type: "closed_line", at: (12, 6), facing: S, units: {"swordsman": 10})])])"#;

fn giant(name: &str) -> String {
    format!(
        "acies.register_unit('{name}', {{ category = 'melee', classes = {{ 'military' }}, formations = 'any',
          weapon = 'melee', hitpoints = 1000, melee_damage = 99 }})"
    )
}

fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn names_in(folder: &TestFolder, file: &str) -> Vec<String> {
    let zip = zip::ZipArchive::new(std::fs::File::open(folder.path(file)).unwrap()).unwrap();
    zip.file_names().map(|name| name.unwrap().into_owned()).collect()
}

#[test]
fn pack_replaces_only_an_earlier_pack_of_the_same_mod() {
    let others: [&[(&str, &str)]; 3] =
        [&[("word/document.xml", "x")], &[("n/init.lua", "")], &[("m/init.lua", ""), ("m/art.psd", "x")]];
    each(others, |files| {
        let folder = TestFolder::with_lua(PAIR);
        folder.write("out.zip", zip_of(files));
        folder.run("pack m --out out.zip").fails(&["would write over"]);
        assert_eq!(names_in(&folder, "out.zip").len(), files.len());
    });
    let folder = TestFolder::with_lua(PAIR);
    folder.run("pack m").succeeds();
    folder.run("pack m").succeeds();
}

#[test]
fn pack_takes_only_what_a_mod_is_made_of() {
    let folder =
        TestFolder::with(&[("mods/m/a.lua", PAIR), ("mods/m/keys.json", "{}"), ("mods/m/lib/LICENSE.txt", "MIT")]);
    folder.run("pack m").succeeds().says(&["left out 1 file", "keys.json"]);
    assert_eq!(names_in(&folder, "m.zip"), ["m/a.lua", "m/lib/LICENSE.txt"]);
}

#[cfg(unix)]
#[test]
fn pack_follows_no_link_out_of_the_mod() {
    let folder = TestFolder::with(&[("mods/m/a.lua", PAIR), ("private/README.md", "secret")]);
    std::os::unix::fs::symlink("../../private", folder.path("mods/m/ref")).unwrap();
    folder.run("pack m").succeeds();
    assert_eq!(names_in(&folder, "m.zip"), ["m/a.lua"]);
    folder.write("private/passwords.lua", "return {}");
    folder.run("pack m").fails(&["ref/passwords.lua", "link"]);
}

#[cfg(unix)]
#[test]
fn a_lab_that_is_told_to_end_writes_its_finished_rows() {
    each([("TERM", 143), ("HUP", 129), ("INT", 130)], |(signal, status)| {
        let folder = TestFolder::with_lua("acies.on('battle_started', function() print('begun') end)");
        let lab = crate::test_folder::Running::start(
            &mut folder.command("lab fight.ron --battles 9000000 --jobs 1 --csv t.csv"),
        );
        for _ in 0..4 {
            lab.stderr.recv_timeout(crate::test_folder::PATIENCE).unwrap();
        }
        let kill = format!("kill -{signal} {}", lab.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        lab.finish().exits(status);
        assert!(folder.json("report t.csv")["battles"].as_u64().unwrap() >= 3);
    });
}

#[test]
fn a_save_holds_only_the_changes_to_its_map_and_gives_each_turn_back() {
    let size_with = |lua: &str| {
        let folder = TestFolder::with_lua(lua);
        folder.write(
            "wide.ron",
            edited(SCENARIO, "(12, 8)", "(300, 300)").replace("facing:", r#"stance: "passive", facing:"#),
        );
        folder.run("run wide.ron --turns 40 --save x.ron").succeeds();
        folder.run("replay x.ron").succeeds();
        assert_eq!(folder.digest("x.ron --turns 5"), folder.digest("wide.ron --turns 45"));
        folder.read("x.ron").len()
    };
    let digging = "acies.on('turn_ended', function(battle) battle:set_terrain({ battle.turn, 50 }, 'mud') end)";
    assert!(size_with(digging) < size_with(PAIR) * 11 / 10);
}

#[test]
fn a_mods_scenario_means_the_mods_own_names_and_so_does_its_save() {
    let scenario = LINES.replacen("swordsman", "archer", 1);
    let folder = TestFolder::with(&[
        ("mods/m/a.lua", &giant("archer")),
        ("mods/m/scenarios/s.ron", &scenario),
        ("s.ron", &scenario),
    ]);
    let fighters = |arguments: &str| folder.json(&format!("lab {arguments} --battles 1"))["damage_by_type"].to_string();
    assert!(fighters("m:s").contains("m:archer"));
    assert!(fighters("mods/m/scenarios/s.ron --set side.A.first.units.archer=12").contains("m:archer"));
    assert!(fighters("s.ron").contains("base:archer"));
    folder.run("run m:s --turns 3 --save x.ron").succeeds();
    folder.run("replay x.ron").succeeds();
}

#[test]
fn the_examples_are_off_until_something_names_their_content() {
    let folder = TestFolder::new();
    assert_eq!(folder.json("check")["mods"], serde_json::json!(["base"]));
    each(["huscarl", "shield_wall:huscarl"], |name| {
        folder.write("s.ron", LINES.replacen("swordsman", name, 1));
        folder.run("run s.ron --turns 2 --save x.ron").succeeds();
        assert!(folder.read("x.ron").contains("shield_wall:huscarl"));
        folder.run("replay x.ron").succeeds();
    });
    folder.write("lines.ron", LINES.replace("swordsman", "spearman"));
    let commands = [
        "show schiltron --units spearman=12",
        "lab lines.ron --battles 1 --form closed_line,schiltron",
        "lab lines.ron --battles 1 --vary side.A.first.type=closed_line,schiltron",
        "matrix --units spearman=12 --formations schiltron --battles 1",
        "check --set unit.huscarl.speed=5",
    ];
    each(commands, |command| drop(folder.run(command).succeeds()));

    folder.write("s.ron", LINES.replacen("swordsman", "huscarl", 1));
    folder.write("mods/m/a.lua", giant("huscarl"));
    assert!(folder.json("lab s.ron --battles 1")["damage_by_type"]["m:huscarl"].is_number());
    folder.write("mods/m/a.lua", "acies.override('unit', 'shield_wall:huscarl', { speed = 5 })");
    folder.run("check").fails(&["depends"]);
}

#[test]
fn report_refuses_rows_of_different_experiments() {
    let changes = [("--set side.A.first.units.swordsman=16", ""), ("--set unit.swordsman.speed=5", ""), ("", PAIR)];
    each(changes, |(flags, lua)| {
        let folder = TestFolder::with(&[("s.ron", LINES), ("mods/m/a.lua", "")]);
        folder.run("lab s.ron --battles 2 --csv a.csv").succeeds();
        folder.write("mods/m/a.lua", lua);
        folder.run(&format!("lab s.ron --battles 2 --seed 3 --csv b.csv {flags}")).succeeds();
        folder.run("report a.csv b.csv").fails(&["b.csv", "another experiment"]);
        folder.write("joined.csv", folder.read("a.csv") + &folder.read("b.csv"));
        folder.run("report joined.csv").fails(&["another experiment"]);
    });
}

#[test]
fn report_knows_how_a_lab_stopped() {
    let folder = TestFolder::with(&[("s.ron", LINES)]);
    let labs =
        ["--until-decided --vary side.A.first.units.swordsman=10,14", "--solve side.A.first.units.swordsman=9..12"];
    each(labs, |flags| {
        let lab = folder.run(&format!("lab s.ron --battles 30 --csv t.csv --json {flags}")).succeeds().json_lines();
        let report = folder.run("report t.csv --json").succeeds().json_lines();
        assert!(report.len() > 1 && lab.starts_with(&report));
    });
}

#[test]
fn a_sweep_allows_for_its_number_of_comparisons() {
    let folder = TestFolder::with(&[("s.ron", LINES)]);
    let lines =
        folder.run("lab s.ron --battles 30 --json --vary side.A.first.units.swordsman=10,11,12,20").json_lines();
    let plain = lines[3]["comparison"]["p_value"].as_f64().unwrap();
    let adjusted = lines[3]["comparison"]["adjusted_p_value"].as_f64().unwrap();
    assert!(plain < 0.01 && adjusted == 3.0 * plain, "{plain} {adjusted}");
}

#[test]
fn every_command_on_a_save_says_that_a_mod_has_changed() {
    let folder = TestFolder::with_lua(PAIR);
    folder.run("run fight.ron --turns 1 --save x.ron").succeeds();
    folder.write("mods/m/init.lua", "");
    each(["lab x.ron --battles 1", "profile x.ron", "run x.ron", "play x.ron --clip x.gif"], |command| {
        folder.run(command).succeeds().says(&["`m` has changed"]);
    });
}

#[test]
fn battles_go_on_without_any_one_part_of_base() {
    let ids = TestFolder::new().json("check")["ids"].clone();
    let mut parts = Vec::new();
    for (kind, ids) in ids.as_object().unwrap() {
        parts.extend(ids.as_array().unwrap().iter().map(|id| (kind.as_str(), id.as_str().unwrap())));
    }
    // These are what the two battles themselves name.
    let named = ["general", "skirmish", "closed_line", "swordsman", "grass", "forest", "water", "mud"];
    parts.retain(|(_, id)| !named.contains(&id.trim_start_matches("base:")));
    assert!(parts.len() > 40);
    each(parts, |(kind, id)| {
        let folder =
            TestFolder::with(&[("s.ron", LINES), ("mods/m/a.lua", &format!("acies.remove('{kind}', '{id}')"))]);
        assert!(folder.json("run s.ron")["over"] == true);
        folder.run("run skirmish --seed 3 --turns 40 --set side.West.commander=general").succeeds();
    });
}

#[test]
fn a_sprite_that_is_cut_short_is_a_fault() {
    let whole = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/mods/shield_wall/sprites/huscarl.png")).unwrap();
    each([40, whole.len() / 2, whole.len() - 20], |length| {
        let folder = TestFolder::with_lua("acies.override('unit', 'base:hero', { sprite = 'hero.png' })");
        folder.write("mods/m/hero.png", &whole[..length]);
        folder.run("check").fails(&["hero.png", "cut short"]);
    });
}

#[test]
fn of_several_zips_of_a_mod_the_latest_loads() {
    let cases = [
        [("kit-1.9", "1.9.0"), ("kit-1.10", "1.10.0")],
        [("kit", "1.0.0"), ("kit (1)", "1.1.0")],
        [("kit-2.0.0-rc.1", "2.0.0-rc.1"), ("kit-2.0.0", "2.0.0")],
        [("kit-1.9", ""), ("kit-1.10", "")],
    ];
    each(cases, |zips| {
        let folder = TestFolder::new();
        for (name, version) in zips.into_iter().rev() {
            let files =
                [("kit/mod.ron", &*format!("(version: {version:?})")), ("kit/a.lua", &*format!("print({name:?})"))];
            folder.write(&format!("mods/{name}.zip"), zip_of(&files));
        }
        assert_eq!(folder.run("check").succeeds().stderr.lines().next(), Some(zips[1].0));
    });
}

#[test]
fn a_repositorys_zip_is_the_mod_of_the_repositorys_name() {
    each(["kit-main", "kit-master", "kit-1.2.0", "kit-v1.2-beta.1"], |name| {
        let folder = TestFolder::with(&[("mods/m/mod.ron", r#"(depends: ["kit"])"#)]);
        folder.write(&format!("mods/{name}.zip"), zip_of(&[(&format!("{name}/a.lua"), PAIR)]));
        assert!(folder.json("check")["ids"]["formation"].to_string().contains("kit:pair"));
    });
    let folder = TestFolder::with(&[("own/army-main/a.lua", PAIR), ("mods/m/mod.ron", r#"(depends: ["army-main"])"#)]);
    folder.run("pack army-main --mods own --out mods/army-main.zip").succeeds();
    folder.run("check").succeeds();
}

#[test]
fn a_packed_mod_opens_by_its_path() {
    let folder = TestFolder::new();
    let scenario = LINES.replace("swordsman", "giant");
    let mut files = vec![("legion/scenarios/one.ron", scenario.as_str())];
    let lua = giant("giant");
    files.push(("legion/a.lua", &lua));
    folder.write("legion.zip", zip_of(&files));
    assert!(folder.json("lab legion.zip --battles 1")["damage_by_type"]["legion:giant"].is_number());
    files.push(("legion/scenarios/two.ron", LINES));
    folder.write("legion.zip", zip_of(&files));
    folder.run("run legion.zip").fails(&["legion:one, legion:two"]);
}

#[test]
fn names_in_a_zip_keep_their_letters() {
    each(["légion", "le\u{301}gion"], |name| {
        // As many tools write it: UTF-8, without the flag that says so.
        let stand_in = "Q".repeat(name.len());
        let mut zip = zip_of(&[("m/a.lua", "print(require('légion'))"), (&format!("m/{stand_in}.lua"), "return 7")]);
        while let Some(at) = zip.windows(name.len()).position(|bytes| bytes == stand_in.as_bytes()) {
            zip[at..at + name.len()].copy_from_slice(name.as_bytes());
        }
        let folder = TestFolder::new();
        folder.write("mods/m.zip", zip);
        assert_eq!(folder.run("check").succeeds().stderr, "7\n");
    });
}

#[test]
fn list_names_what_is_broken() {
    let folder =
        TestFolder::with(&[("mods/m/mod.ron", "(name: "), ("mods/n/scenarios/s.ron", "(version: 1, sdes: [])")]);
    folder.run("list").fails(&["m/mod.ron:1", "s.ron:1"]).prints(&["m (broken)"]);
}

#[test]
fn windows_1252_is_read_as_it_was_written() {
    let folder = TestFolder::new();
    let (before, after) = SCENARIO.split_once("West").unwrap();
    folder.write("fight.ron", [before.as_bytes(), b"C\x9cur d\x92Al\xe8ne \x80", after.as_bytes()].concat());
    folder.run("run fight.ron").succeeds().prints(&["Cœur d’Alène €"]);
}

#[test]
fn no_control_code_of_a_mod_reaches_the_terminal() {
    let folder = TestFolder::with(&[
        ("mods/m/mod.ron", r#"(description: "a\u{1b}[2J\u{9b}2J")"#),
        ("mods/m/a.lua", r#"acies.on("battle_started", function(battle) battle:message("b\27[2J") end)"#),
        ("mods/m/tests/a.lua", "acies.test('c\\27[2J', function() error('d\\27[2J') end) -- \u{1b}[2J \u{9b}"),
        ("fight.ron", &SCENARIO.replace("West", "e\\u{1b}[2J")),
    ]);
    each(["list", "list --json", "run fight.ron", "lab fight.ron --battles 1", "test m"], |command| {
        let outcome = folder.run(command);
        let said = outcome.stdout + &outcome.stderr;
        assert!(said.contains("[2J") && !said.contains(['\u{1b}', '\u{9b}']), "{said:?}");
    });
    assert_eq!(folder.json("run fight.ron")["sides"][0]["name"], "e\u{1b}[2J");
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_whose_name_is_not_utf_8_works_as_any_other() {
    use std::os::unix::ffi::OsStrExt;
    let folder = TestFolder::new();
    let mods = folder.path("").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    let run =
        |arguments: &str| crate::test_folder::finish(folder.command(arguments).arg("--json").arg("--mods").arg(&mods));
    each(["new m", "copy shove", "list", "check", "test m", "run m:m"], |command| drop(run(command).succeeds()));
    let mut pack = folder.command("pack m --json --mods");
    crate::test_folder::finish(pack.arg(&mods).arg("--out").arg(mods.with_extension("zip"))).succeeds();
}

#[test]
fn a_definition_starts_from_what_it_is_based_on_after_every_override() {
    let code = "acies.register_unit('champion', { based_on = 'veteran', speed = 9 })
        acies.register_unit('veteran', { based_on = 'swordsman', nerve = 14 })
        acies.override('unit', 'swordsman', { hitpoints = 77 })
        acies.override('unit', 'veteran', function(veteran) veteran.hitpoints = veteran.hitpoints + 1 end)
        acies.on('battle_started', function(battle)
          local unit = battle:spawn({ type = 'champion', side = 'West', at = { 0, 0 } })
          print(unit:stat('hitpoints'), unit:stat('nerve'), unit:stat('speed'), unit:stat('sight'))
        end)";
    let outcome = TestFolder::with_lua(code).run("run fight.ron --set unit.swordsman.sight=3").succeeds();
    assert_eq!(outcome.stderr.lines().next(), Some("78\t14\t9\t3"));
    let circle = "acies.register_status('a', { based_on = 'b' })\nacies.register_status('b', { based_on = 'a' })";
    TestFolder::with_lua(circle).run("check").fails(&["based on itself"]);
    TestFolder::with_lua("acies.register_unit('a', { based_on = 'swordman' })").run("check").fails(&["`swordsman`?"]);
}

#[test]
fn a_change_that_every_weapon_would_hide_is_an_error() {
    let code = "acies.register_unit('slinger', { category = 'ranged', hitpoints = 5, weapons = { { kind = 'missile', range = 5 } } })";
    TestFolder::with_lua(code).run("check --set unit.slinger.range=9").fails(&["would change nothing", "`weapons`"]);
}

#[test]
fn a_packed_mod_keeps_its_id_under_another_name_and_takes_no_private_notes() {
    let folder =
        TestFolder::with(&[("mods/m/a.lua", PAIR), ("mods/m/readme_passwords.txt", "x"), ("mods/m/README.md", "x")]);
    folder.run("pack m").succeeds();
    assert_eq!(names_in(&folder, "m.zip"), ["m/README.md", "m/a.lua"]);
    folder.write("theirs/readme.txt", "");
    folder.rename("m.zip", "theirs/for_bob.zip");
    folder.run("show m:pair --units swordsman=2 --mods theirs").succeeds();
}

#[test]
fn a_definition_can_be_based_on_its_namesake_and_follows_its_numbers() {
    let folder = TestFolder::with_lua("acies.register_unit('archer', { based_on = 'archer', range = 11 })");
    folder.write("fight.ron", SCENARIO.replace("archer", "m:archer"));
    let said = folder.run("run fight.ron --set unit.archer.pierce_damage=90").succeeds().stderr;
    assert!(!said.contains("changed nothing"), "{said}");
    assert_ne!(folder.digest("fight.ron --set unit.archer.pierce_damage=90"), folder.digest("fight.ron"));
}

#[test]
fn naming_an_example_s_content_says_to_depend_on_it() {
    let folder = TestFolder::with_lua("acies.register_formation('ring', { based_on = 'schiltron' })");
    folder.run("check").fails(&["add \"schiltron\" to `depends`"]);
}

#[test]
fn skirmish_does_without_a_removed_terrain() {
    let folder =
        TestFolder::with_lua("for _, id in ipairs({ 'forest', 'water', 'mud' }) do acies.remove('terrain', id) end");
    folder.run("run skirmish").succeeds();
}

#[test]
fn check_says_when_it_has_left_out_an_edited_copy_of_an_example() {
    let folder = TestFolder::new();
    folder.run("copy shove").succeeds();
    assert!(!folder.run("check").succeeds().stdout.contains("was not checked"));
    folder.write("mods/shove/shove.lua", "this is no Lua");
    assert!(folder.run("check").succeeds().stdout.contains("`shove` is off, so it was not checked"));
}
