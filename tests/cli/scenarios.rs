//! Scenario files, right and wrong.

use crate::test_folder::{SCENARIO, TestFolder, each, edited, encodings, finish};

#[test]
fn a_scenario_is_the_same_however_it_is_stored() {
    let folder = TestFolder::new();
    let text = edited(SCENARIO, "West", "Légion Ω");
    folder.write("clean.ron", &text);
    let clean = folder.json("run clean.ron");
    assert_eq!(clean["sides"][0]["name"], "Légion Ω");
    let commented = format!("// version: 9\n/* sides: ( */ {}", text.replace(",\n", ", // é\n"));
    each(encodings(&text).into_iter().chain([commented.into_bytes()]), |bytes| {
        folder.write("my battles/l'été 1.ron", bytes);
        assert_eq!(finish(folder.command("run --json").arg("my battles/l'été 1.ron")).succeeds().json(), clean);
    });
}

#[test]
fn every_documented_field_is_read() {
    let folder = TestFolder::with(&[(
        "full.ron",
        r#"(version: 1, name: "Full", seed: 11, dice: false, turn_limit: 2, mods: [],
            terrain: ["..........", "..........", "..........", "..........", "..........", ".f~m#....."],
            sides: [
                (name: "A", faction: "roman", player: Human, formations: [
                    (name: "f", type: "closed_column", at: (3, 2), facing: E, stance: "passive",
                     units: {"swordsman": 9}),
                ]),
                (name: "B", player: Ai, units: [(name: "u", type: "base:worker", at: (9, 5), stance: "passive")]),
            ])"#,
    )]);
    let result = folder.json("run full.ron");
    assert_eq!([&result["seed"], &result["turns"], &result["attacks"], &result["sides"][0]["alive"]], [11, 2, 0, 9]);
    assert_eq!(folder.json("run full.ron --seed 5")["seed"], 5);
}

#[test]
fn each_wrong_scenario_has_its_place_and_cause() {
    let flooded = format!("terrain: {:?}", [".~.........."; 8]);
    let body = |kind: &str, count: u32| {
        format!("\"East\", formations: [(type: \"{kind}\", at: (6, 4), units: {{\"swordsman\": {count}}})],")
    };
    let cases = [
        (SCENARIO, "", 1, "empty"),
        ("    ],\n)\n", "", 13, "cut short"),
        ("version: 1", "version: 2, novelty: 1", 2, "version 2"),
        ("size:", "szie:", 4, "`size`"),
        ("size: (12, 8)", "size: (0, 8)", 4, "no tiles"),
        ("size: (12, 8)", "size: (1025, 8)", 4, "1024"),
        ("size: (12, 8)", "size: (4000000000, 4000000000)", 4, "1024"),
        ("size: (12, 8)", "terrain: [\"...\", \"..\"]", 4, "ragged"),
        ("size: (12, 8)", "terrain: [\"..?\"]", 4, "`?`"),
        ("size: (12, 8)", "size: (12, 8), mods: [\"absent\"]", 4, "absent"),
        ("size: (12, 8)", &flooded, 7, "(1, 2)"),
        ("\"archer\"", "\"archr\"", 8, "archer"),
        ("(1, 4)", "(12, 4)", 8, "off the map"),
        ("(1, 4)", "(-1, 4)", 8, "off the map"),
        ("(1, 4)", "(2147483647, -2147483648)", 8, "off the map"),
        ("(10, 4)", "(10, 2)", 12, "another unit"),
        ("facing: W", "facing: Left", 11, "Left"),
        ("facing: W", "stance: \"agressive\"", 11, "aggressive"),
        ("\"East\"", "\"West\"", 10, "two sides"),
        ("\"East\",", &body("box", 2), 10, "9"),
        ("\"East\",", &body("skirmish", 9), 10, "class"),
        ("\"East\",", &body("box", 4_000_000_000), 5, "50,000"),
        ("\"East\",", &body("closed_column", 5000), 10, "4,096"),
    ];
    each(cases, |(old, new, line, cause)| {
        let folder = TestFolder::with(&[("wrong.ron", &edited(SCENARIO, old, new))]);
        assert_eq!(folder.run("run wrong.ron").fails(&[&format!("wrong.ron:{line}"), cause]).stdout, "");
    });
}

#[test]
fn what_is_no_scenario_at_all_is_refused() {
    let deep = format!("(version: 1, sides: {}", "[(units: ".repeat(100_000));
    let contents = [vec![0; 64], vec![0xff, 0xfe, 0x28], b"{\"version\": 1}".to_vec(), deep.into_bytes()];
    each(contents, |bytes| {
        let folder = TestFolder::new();
        folder.write("odd.ron", bytes);
        folder.run("run odd.ron").fails(&["odd.ron"]);
    });
    TestFolder::new().run("run tmp").fails(&["tmp"]);
}

#[test]
fn files_and_armies_have_limits() {
    let unit = |at: u32| format!("(type: \"worker\", at: ({}, {})),\n", at % 1000, at / 1000);
    let units: String = (0..50_001).map(unit).collect();
    let army = format!("(version: 1, name: \"Horde\", size: (1024, 1024), sides: [(name: \"A\", units: [{units}])])");
    each([(SCENARIO.to_owned() + &" ".repeat(32 << 20), "32 MB"), (army, "50,000")], |(text, limit)| {
        TestFolder::with(&[("huge.ron", &text)]).run("run huge.ron --turns 0").fails(&["huge.ron", limit]);
    });
}

#[test]
fn the_largest_map_plays() {
    let folder = TestFolder::with(&[("wide.ron", &edited(SCENARIO, "(12, 8)", "(1024, 1024)"))]);
    assert_eq!(folder.json("run wide.ron --turns 2")["turns"], 2);
}

#[test]
fn a_mods_scenario_switches_it_on_by_path_as_by_name() {
    let folder = TestFolder::with_lua("acies.override('unit', 'base:swordsman', { hitpoints = 500 })");
    folder.write("mods/m/mod.ron", "(optional: true)");
    folder.write("mods/m/scenarios/own.ron", SCENARIO);
    assert_eq!(folder.digest("mods/m/scenarios/own.ron"), folder.digest("m:own"));
    assert_ne!(folder.digest("fight.ron"), folder.digest("m:own"));
    folder.run("check").succeeds().prints(&["`m` is off", "--enable m"]);
}

#[test]
fn a_file_that_ends_in_the_middle_of_a_word_is_cut_short() {
    let folder = TestFolder::with(&[("cut.ron", &SCENARIO[..SCENARIO.find("des: [").unwrap()])]);
    folder.run("run cut.ron").fails(&["cut.ron:5", "cut short"]);
}

#[test]
fn a_scenario_as_people_type_it_plays_the_same_or_names_the_slip() {
    let same = [
        ("    ", "\u{a0}\u{a0}"),
        ("version", "\u{200b}version"),
        ("facing: E", "facing: East"),
        ("facing: W", "facing: \"west\""),
        ("version: 1,", "version: 1, dice: True,"),
    ];
    each(same, |(clean, typed)| {
        let folder = TestFolder::with(&[("clean.ron", SCENARIO), ("typed.ron", &SCENARIO.replace(clean, typed))]);
        assert_eq!(folder.digest("typed.ron"), folder.digest("clean.ron"));
    });

    let refused = [
        ("version: 1", "version = 1", "write a field as in"),
        ("version: 1,", "version: 1", "needs a comma"),
        ("(12, 8)", "12x8", "a pair of numbers"),
        ("(1, 2)", "(x: 1, y: 2)", "a place is written"),
        ("version: 1,", "version: 1, mods: \"base\",", "square brackets"),
        ("(\n    version", "version", "the whole file goes between"),
    ];
    each(refused, |(clean, typed, cause)| {
        TestFolder::with(&[("typed.ron", &edited(SCENARIO, clean, typed))]).run("run typed.ron").fails(&[cause]);
    });
}
