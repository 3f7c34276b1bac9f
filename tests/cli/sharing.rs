//! Mods and scenarios as people make them, and as they travel.

use crate::test_folder::{SCENARIO, TestFolder, each, edited};
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

const PAIR: &str = "acies.register_formation('pair', { min = 2, width = 2 })";

pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_packed_mod_plays_and_tests_as_its_folder_did() {
    let home = TestFolder::new();
    let friend = TestFolder::new();
    home.run("new legion").succeeds();
    home.write("mods/broken/a.lua", "error('not packed')");
    home.run("pack broken").fails(&["not packed"]);
    home.run("pack mods/legion/").succeeds();
    home.run("pack legion --out fight.ron").fails(&["not a zip"]);
    friend.write("mods/legion (1).zip", std::fs::read(home.path("legion.zip")).unwrap());
    assert_eq!(friend.digest("legion:legion"), home.digest("legion:legion --disable broken"));
    friend.run("test legion").succeeds();
    friend.run("check --strict").succeeds();
}

#[test]
fn a_zip_loads_however_it_was_made() {
    each(["", "m/", "./m/", "m\\", "m-main/", "m/m/"], |inside| {
        let folder = TestFolder::new();
        let code = format!("{inside}a.lua");
        let manifest = format!("{inside}mod.ron");
        folder.write("mods/m.ZIP", zipped(&[(&code, PAIR), (&manifest, "()"), ("__MACOSX/._a.lua", "\0junk")]));
        folder.run("check --strict --json").succeeds().prints(&["m:pair"]);
    });
}

#[test]
fn a_zip_is_held_to_the_limits_and_to_itself() {
    let huge = " ".repeat(5 << 20);
    let cases = [
        ("../a.lua", "", "outside"),
        ("/a.lua", "", "outside"),
        ("C:\\a.lua", "", "outside"),
        ("a.lua", &huge, "4 MB"),
    ];
    each(cases, |(name, text, cause)| {
        let folder = TestFolder::new();
        folder.write("mods/m.zip", zipped(&[(name, text)]));
        folder.run("check").fails(&[cause]);
    });
    TestFolder::with(&[("mods/m.zip", "<html>")]).run("check").fails(&["m.zip", "cannot be read as a zip"]);
}

#[test]
fn a_folder_comes_before_a_zip_of_the_same_mod() {
    let folder = TestFolder::with_lua(PAIR);
    folder.write("mods/m.zip", zipped(&[("a.lua", "error('stale')")]));
    folder.run("run fight.ron").succeeds().says(&["m.zip is not read"]);
}

#[test]
fn a_mod_one_folder_too_deep_is_read_from_there() {
    each(["m/m", "m-1.2/m", "m/m-main"], |nested| {
        let folder = TestFolder::new();
        for (file, text) in [("mod.ron", "()"), ("a.lua", PAIR), ("scenarios/s.ron", SCENARIO)] {
            folder.write(&format!("mods/{nested}/{file}"), text);
        }
        folder.run("run m:s").succeeds().says(&[nested, "too deep"]);
    });
    let namesake = TestFolder::with(&[("mods/m/m/a.lua", "require('m.b')"), ("mods/m/m/b.lua", "")]);
    namesake.run("check --strict").succeeds();
}

#[test]
fn a_misnamed_file_is_named_by_every_command() {
    let cases = [
        ("A.LUA", "A.lua"),
        ("a.lua.txt", "it a.lua"),
        ("Mod.ron", "it mod.ron"),
        ("mod.ron.txt", "it mod.ron"),
        ("Scenarios/s.RON", "scenarios/s.ron"),
        ("mod.json", "in RON"),
        ("inner/mod.ron", "inside another"),
    ];
    each(cases, |(file, hint)| {
        let folder = TestFolder::with(&[("mods/m/b.lua", PAIR), (&format!("mods/m/{file}"), "()")]);
        each(["check", "list", "run fight.ron"], |command| {
            drop(folder.run(command).succeeds().says(&[&format!("m/{file} is not read"), hint]))
        });
    });
}

#[test]
fn a_dependency_s_version_is_checked() {
    let check = |wanted: &str, version: &str| {
        let manifests = [format!("(depends: [{wanted:?}])"), format!("(version: {version:?})")];
        TestFolder::with(&[("mods/m/mod.ron", &manifests[0]), ("mods/kit/mod.ron", &manifests[1])]).run("check")
    };
    each(
        [("kit >= 1.2", "1.10"), ("kit>=1.2, <2", "v1.3.0-beta"), ("kit == 3", "3"), ("kit", "any")],
        |(wanted, version)| drop(check(wanted, version).succeeds()),
    );
    check("kit >= 1.2", "1.1.9").fails(&["`m` needs `kit` >= 1.2", "version 1.1.9"]);
    check("kit >= 1.2", "").fails(&["gives no version"]);
    check("kit@1.2", "1.2").fails(&["kit >= 1.2"]);
    check("kit >= new", "1").fails(&["mod.ron:1", "cannot read the version"]);
}

#[test]
fn a_scenario_as_people_type_it_is_the_same_battle() {
    let clean = TestFolder::new().digest("fight.ron");
    let cases = [
        ("(10, 2), facing: W", "(10, 2), facing: \"W\""),
        ("(10, 2), facing: W", "[10, 2], facing: w"),
        ("(12, 8)", "[12, 8]"),
        ("\"West\",", "\"West\", player: \"human\","),
        ("\"East\",", "\"East\", player: AI,"),
        ("\"Scuffle\"", "r#\"A \"b, players: \" (c\"#"),
        ("name: \"Scuffle\",", "/* /* a */ players: 2 */"),
    ];
    each(cases, |(old, new)| {
        assert_eq!(TestFolder::with(&[("typed.ron", &edited(SCENARIO, old, new))]).digest("typed.ron"), clean)
    });
    let bodies = |units: &str| {
        let text = edited(
            SCENARIO,
            "\"West\",",
            &format!("\"West\", formations: [(type: \"box\", at: (5, 4), units: {units})],"),
        );
        TestFolder::with(&[("typed.ron", &text)]).digest("typed.ron")
    };
    assert_eq!(bodies("{swordsman: 8, archer: 1}"), bodies(r#"{"swordsman": 8, "archer": 1}"#));
    TestFolder::with(&[("typed.ron", r#"{"version": 1}"#)]).run("run typed.ron").fails(&["not JSON"]);
    each(["# players: two", "-- it's a note"], |comment| {
        let folder = TestFolder::with(&[("typed.ron", &edited(SCENARIO, "name: \"Scuffle\",", comment))]);
        folder.run("run typed.ron").fails(&["typed.ron:3", "`//`"]);
    });
}

#[test]
fn a_save_needs_only_the_mods_that_had_a_part_in_it() {
    let in_use = "acies.register_unit('pike', { category = 'melee', hitpoints = 9 })";
    let cases = [
        (PAIR, "archer", true),
        (in_use, "pike", false),
        ("acies.hook('chance', function() return 1 end)", "archer", false),
    ];
    each(cases, |(code, unit, opens)| {
        let folder = TestFolder::with_lua(code);
        folder.write("fight.ron", SCENARIO.replace("archer", unit));
        folder.run("run fight.ron --turns 1 --save saved.ron").succeeds();
        let whole = folder.digest("saved.ron");
        folder.rename("mods", "gone");
        match opens {
            true => assert_eq!(folder.digest("saved.ron"), whole),
            false => drop(folder.run("run saved.ron").fails(&["missing: m"])),
        }
    });
}

#[test]
fn the_licences_cover_the_fonts_and_every_direct_dependency() {
    let licences =
        TestFolder::new().run("licences").succeeds().prints(&["SIL OPEN FONT LICENSE", "Noto Sans", "Roblox"]).stdout;
    let manifest = include_str!("../../Cargo.toml").replace('\r', "");
    let lock = include_str!("../../Cargo.lock").replace('\r', "");
    let section = manifest.split("[dependencies]\n").nth(1).unwrap().split("\n[").next().unwrap();
    for (name, _) in section.lines().filter(|line| !line.contains("optional")).filter_map(|line| line.split_once(" = "))
    {
        let mut versions = lock
            .split(&format!("name = {name:?}\nversion = \""))
            .skip(1)
            .filter_map(|rest| rest.split('"').next())
            .collect::<Vec<_>>()
            .into_iter();
        assert!(
            versions.any(|version| licences.contains(&format!("\n{name} {version}:"))),
            "run .ci/notices for {name}"
        );
    }
}

#[test]
fn a_copy_of_base_with_every_file_edited_has_no_warnings() {
    let folder = TestFolder::new();
    folder.run("copy base").succeeds();
    let mut open = vec![folder.path("mods/base")];
    let mut edited = 0;
    while let Some(path) = open.pop() {
        if let Ok(entries) = path.read_dir() {
            open.extend(entries.map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "lua") {
            std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + "-- edited\n").unwrap();
            edited += 1;
        }
    }
    assert!(edited > 40);
    folder.run("check --strict").succeeds();
}

#[test]
fn each_command_that_loads_mods_names_a_file_that_is_in_none() {
    let commands = [
        "check",
        "list",
        "show box --units swordsman=9",
        "run demo --turns 0",
        "lab demo --battles 1",
        "matrix --units swordsman=9 --formations box,closed_line --battles 2",
    ];
    each(commands, |command| {
        let folder = TestFolder::with(&[("mods/wedge.lua", "")]);
        assert_eq!(folder.run(command).succeeds().stderr.matches("wedge.lua is in no mod").count(), 1);
    });
}

#[test]
fn pack_warns_of_a_scenario_that_will_not_open() {
    let folder = TestFolder::with(&[("mods/m/scenarios/s.ron", &edited(SCENARIO, "version: 1,", ""))]);
    folder.run("pack m").succeeds().says(&["s.ron", "begins `(version: 1,`"]).prints(&["with 1 warning"]);
}

#[test]
fn a_command_run_inside_a_mod_says_that_the_mod_is_not_loaded() {
    let folder = TestFolder::with_lua(PAIR);
    let inside =
        |arguments| crate::test_folder::finish(folder.command(arguments).current_dir(folder.path("mods/m"))).succeeds();
    inside("check").says(&["are not loaded", "--mods"]);
    assert_eq!((inside("check --mods ..").stderr, folder.run("check").stderr), Default::default());
}
