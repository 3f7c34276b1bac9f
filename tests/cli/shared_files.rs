//! `acies share`, and opening what it writes.

use crate::sharing::zipped;
use crate::test_folder::{SCENARIO, TestFolder, each, edited};
use serde_json::json;
use std::io::Write;

const TOUGH_SWORDSMEN: &str = "acies.override('unit', 'swordsman', { hitpoints = 500 })";
const NOTE: (&str, &str) = ("share.ron", "(version: 1)");

fn send(home: &TestFolder, friend: &TestFolder, file: &str) {
    friend.write(file, std::fs::read(home.path(file)).unwrap());
}

fn names_in(folder: &TestFolder, file: &str) -> Vec<String> {
    let zip = zip::ZipArchive::new(std::fs::File::open(folder.path(file)).unwrap()).unwrap();
    zip.file_names().map(|name| name.unwrap().into_owned()).collect()
}

#[test]
fn a_friend_plays_the_same_battle_whatever_mods_he_has() {
    let home = TestFolder::new();
    home.run("new legion").succeeds();
    assert_eq!(home.json("share legion:legion"), json!({ "file": "legion.acies", "mods": ["legion"] }));

    let friend = TestFolder::new();
    send(&home, &friend, "legion.acies");
    friend.write("mods/legion/a.lua", "error('his own legion')");
    friend.write("mods/base/a.lua", "error('his own base')");
    friend.write("mods/tough/a.lua", TOUGH_SWORDSMEN);
    assert_eq!(friend.digest("legion.acies"), home.digest("legion:legion"));
    assert_ne!(friend.digest("legion.acies --enable tough"), home.digest("legion:legion"));
    for command in ["lab legion.acies --battles 2", "profile legion.acies --turns 1", "share legion.acies --out again"]
    {
        friend.run(command).succeeds();
    }
    assert_eq!(friend.digest("again.acies"), home.digest("legion:legion"));
    assert_eq!(std::fs::read_dir(friend.path("mods")).unwrap().count(), 3);
    assert_eq!(std::fs::read_dir(friend.path("mods/legion")).unwrap().count(), 1);
}

#[test]
fn it_holds_the_mods_that_the_battle_needs_and_nothing_private() {
    let home = TestFolder::new();
    home.write("scuffle.ron", SCENARIO);
    home.write("mods/tough/a.lua", TOUGH_SWORDSMEN);
    home.write("mods/tough/mod.ron", r#"(depends: ["tools"])"#);
    home.write("mods/tough/LICENSE", "mine");
    home.write("mods/tough/diary.txt", "private");
    home.write("mods/tools.zip", zipped(&[("tools/a.lua", ""), ("tools/password.txt", "private")]));
    home.write("mods/secret/a.lua", "acies.register_formation('plan', { width = 2 })");

    home.run("share scuffle.ron").succeeds().says(&["secret", "tough/diary.txt", "password.txt"]);
    let mods = ["mods/tools/a.lua", "mods/tough/LICENSE", "mods/tough/a.lua", "mods/tough/mod.ron"];
    assert_eq!(names_in(&home, "scuffle.acies"), [&["share.ron", "battle.ron"][..], &mods].concat());
    assert_eq!(home.json("share scuffle.ron --enable secret")["mods"], json!(["secret", "tools", "tough"]));

    // A commander may choose any formation.
    home.write("led.ron", edited(SCENARIO, r#"name: "West","#, r#"name: "West", commander: "general","#));
    assert_eq!(home.json("share led.ron")["mods"], json!(["secret", "tools", "tough"]));
}

#[test]
fn the_options_of_the_command_line_go_with_it() {
    each(
        ["--set unit.swordsman.hitpoints=50", "--enable classic_turn", "--set side.Line.commander=general"],
        |options| {
            let home = TestFolder::new();
            home.run(&format!("share mob {options}")).succeeds();
            assert_eq!(home.digest("mob.acies"), home.digest(&format!("mob {options}")));
            assert_ne!(home.digest("mob.acies"), home.digest("mob"));
        },
    );
}

#[test]
fn a_shared_save_goes_on_replays_and_is_saved_with_its_mods_again() {
    let home = TestFolder::new();
    home.run("new legion").succeeds();
    home.write("mods/unused/a.lua", "acies.register_formation('plan', { width = 2 })");
    home.run("run legion:legion --turns 3 --save three.ron").succeeds();
    home.run("share three.ron").succeeds();

    let friend = TestFolder::new();
    send(&home, &friend, "three.acies");
    assert_eq!(friend.run("replay three.acies").succeeds().stderr, "");
    friend.run("run three.acies --turns 1 --save four.acies").succeeds();
    assert_eq!(friend.digest("four.acies"), home.digest("legion:legion"));
    friend.run("run three.acies --save plain.ron").succeeds().says(&[".acies"]);
}

#[test]
fn a_shared_challenge_is_scored() {
    let home = TestFolder::new();
    home.write("army.ron", include_str!("../challenges/hedge.ron"));
    home.run("share challenges:hedge").succeeds();
    assert_eq!(home.json("challenge hedge.acies --army army.ron"), home.json("challenge hedge --army army.ron"));
}

#[test]
fn it_opens_after_a_mail_program_or_an_archiver_has_had_it() {
    let folder = TestFolder::new();
    folder.write("scuffle.ron", SCENARIO);
    let windows_text = format!("\u{feff}{}", SCENARIO.replace('\n', "\r\n"));
    let rezipped = zipped(&[("a/share.ron", NOTE.1), ("a/battle.ron", &windows_text), ("__MACOSX/._a", "\0")]);
    each(["a.acies", "A.ACIES", "a.acies.zip"], |name| {
        folder.write(name, &rezipped);
        assert_eq!(folder.digest(name), folder.digest("scuffle.ron"));
    });
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let whole = zipped(&[NOTE, ("battle.ron", SCENARIO)]);
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 0xff;
    let rows = [
        (Vec::new(), "cannot be read as a zip"),
        (whole[..whole.len() - 30].to_vec(), "cannot be read as a zip"),
        (flipped, "is damaged"),
        (zipped(&[("m/a.lua", "")]), "holds no share.ron"),
        (zipped(&[NOTE]), "holds no battle.ron"),
        (zipped(&[("share.ron", "(version: 2, more: 1)")]), "newer Acies"),
        (zipped(&[NOTE, ("battle.ron", SCENARIO), ("mods/../../a.lua", "")]), "outside the zip"),
        (zipped(&[NOTE, ("battle.ron", SCENARIO), ("mods/m/a.lua", "x = = 1")]), "m/a.lua:1"),
    ];
    each(rows, |(bytes, cause)| {
        let folder = TestFolder::new();
        folder.write("bad.acies", bytes);
        folder.run("run bad.acies").fails(&[cause]);
    });
    TestFolder::new().run("run gone.acies").fails(&["gone.acies cannot be read"]);
}

#[test]
fn an_oversized_file_is_refused() {
    let folder = TestFolder::new();
    std::fs::File::create(folder.path("huge.acies")).unwrap().set_len(300 << 20).unwrap();
    folder.run("run huge.acies").fails(&["limit of 256 MB in a shared battle"]);

    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("swollen.acies")).unwrap());
    zip.start_file("battle.ron", zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    zip.write_all(&vec![b' '; 257 << 20]).unwrap();
    zip.finish().unwrap();
    folder.run("run swollen.acies").fails(&["once it is unpacked"]);
}

#[test]
fn it_writes_over_nothing_but_a_shared_file() {
    let folder = TestFolder::new();
    folder.write("notes.acies", "mine");
    folder.run("share duel --out notes.acies").fails(&["not a shared battle"]);
    assert_eq!(folder.read("notes.acies"), "mine");
    folder.run("share duel --out out.acies").succeeds();
    folder.run("share mob --out out.acies").succeeds();
    assert_eq!(folder.digest("out.acies"), folder.digest("mob"));
}

#[test]
fn a_file_of_version_1_opens() {
    let folder = TestFolder::new();
    folder.write("old.acies", include_bytes!("../formats/shared/v1.acies"));
    assert_eq!(folder.json("run old.acies --turns 1")["sides"][0]["name"], "Us");
}
