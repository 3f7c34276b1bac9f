//! Finding, ordering and joining up mods.

use crate::test_folder::{SCENARIO, TestFolder, each, edited, encodings};
use serde_json::json;

const PAIR: &str = "acies.register_formation('pair', {\n  shape = [[\n    m1 m2\n  ]],\n})\n";

fn unit(id: &str) -> String {
    format!("acies.register_unit('{id}', {{ category = 'melee', hitpoints = 5 }})")
}

/// What the mods print as they load.
fn printed(folder: &TestFolder, arguments: &str) -> String {
    folder.run(arguments).succeeds().stderr.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn files_load_however_an_editor_stored_them() {
    let [marked, windows, ..] = encodings(PAIR);
    let latin1 = [b"-- l\xe9gion\n", PAIR.as_bytes()].concat();
    each([marked, windows, latin1, PAIR.replace(' ', "\t").into_bytes()], |bytes| {
        let folder = TestFolder::new();
        folder.write("mods/m/pair.lua", bytes);
        assert_eq!(folder.json("show pair --units swordsman=2")["seated"], 2);
    });
}

#[test]
fn manifests_load_however_an_editor_stored_them() {
    each(encodings("// A comment.\n(\n    name: \"Légion\",\n    optional: true,\n)\n"), |bytes| {
        let folder = TestFolder::with_lua("print('on')");
        folder.write("mods/m/mod.ron", bytes);
        assert_eq!([printed(&folder, "check"), printed(&folder, "check --enable m")], ["", "on"]);
    });
}

#[test]
fn backups_and_hidden_files_are_left_alone() {
    let folder = TestFolder::with_lua(PAIR);
    let litter = ["init.lua~", "init.lua.bak", "#init.lua#", ".#init.lua", "._init.lua", ".init.lua.swp", ".git/x.lua"];
    for file in litter.map(|file| format!("m/{file}")).into_iter().chain([".trash/x.lua".into(), "notes.txt".into()]) {
        folder.write(&format!("mods/{file}"), "this is not Lua");
    }
    assert_eq!(folder.json("check --strict")["ok"], true);
}

#[test]
fn files_run_once_in_path_order_but_not_tests() {
    let folder = TestFolder::with(&[
        ("mods/m/a.lua", "print('a', require('lib.z'), require('lib.z'))"),
        ("mods/m/b.lua", "print('b')"),
        ("mods/m/lib/z.lua", "print('z') return 7"),
        ("mods/m/tests/t.lua", "print('t')"),
    ]);
    assert_eq!(printed(&folder, "check"), "z a 7 7 b");
}

#[test]
fn mods_load_by_dependency_then_id_and_optional_ones_wait() {
    let folder = TestFolder::with(&[
        ("mods/a/mod.ron", "(depends: [\"c\"])"),
        ("mods/c/mod.ron", "(optional: true)"),
        ("mods/d/mod.ron", "(optional: true)"),
        ("modded.ron", &edited(SCENARIO, "size:", "mods: [\"d\"], size:")),
    ]);
    for id in ["a", "b", "c", "d"] {
        folder.write(&format!("mods/{id}/init.lua"), format!("print('{id}')"));
    }
    assert_eq!(printed(&folder, "check"), "b c a");
    assert_eq!(printed(&folder, "check --enable d"), "b c a d");
    assert_eq!(printed(&folder, "run modded.ron --turns 0"), "b c a d");
}

#[test]
fn named_folders_replace_the_default_one() {
    let folder = TestFolder::with(&[
        ("mods/a/x.lua", "print('a')"),
        ("one/c/x.lua", "print('c')"),
        ("two/b/x.lua", "print('b')"),
    ]);
    assert_eq!(printed(&folder, "check --mods one --mods two"), "b c");
}

#[test]
fn a_dependency_shares_its_modules_and_not_its_globals() {
    let folder = TestFolder::with(&[
        ("mods/a/mod.ron", "(depends: [\"z\"])"),
        ("mods/a/init.lua", "print(require('z:lib.tools').answer, secret, _G.secret)"),
        ("mods/z/lib/tools.lua", "secret = 1 return { answer = 42 }"),
        ("mods/z/more.lua", "print(secret)"),
    ]);
    assert_eq!(printed(&folder, "check"), "1 42 nil nil");
}

#[test]
fn a_bare_name_in_a_mod_is_its_own_then_a_dependencys_then_bases() {
    let test = r#"acies.test("names", function(t)
          local battle = t:battle("duel")
          for x, id in ipairs({ "m:archer", "lib:hero", "base:worker" }) do
            t:equal(battle:spawn({ type = id:match(":(.*)"), side = battle.sides[1], at = { x, 0 } }).type, id)
          end
        end)"#;
    let folder = TestFolder::with(&[
        ("mods/lib/init.lua", &(unit("archer") + &unit("hero"))),
        ("mods/stranger/init.lua", &unit("worker")),
        ("mods/m/mod.ron", "(depends: [\"lib\"])"),
        ("mods/m/init.lua", &unit("archer")),
        ("mods/m/tests/names.lua", test),
    ]);
    folder.run("test m").succeeds().prints(&["1 passed"]);
}

#[test]
fn a_bare_name_outside_is_bases_or_the_only_one() {
    let formation = |id| format!("acies.register_formation('{id}', {{ width = 3 }})");
    let folder = TestFolder::with(&[
        ("mods/a/init.lua", &["box", "lone", "twin"].map(formation).concat()),
        ("mods/b/init.lua", &formation("twin")),
    ]);
    each([("box", "base:box"), ("lone", "a:lone"), ("b:twin", "b:twin")], |(name, id)| {
        assert_eq!(folder.json(&format!("show {name} --units swordsman=12"))["formation"], id);
    });
    folder.run("show twin --units swordsman=12").fails(&["a:twin", "b:twin"]);
}

#[test]
fn an_override_merges_maps_and_replaces_lists() {
    let original =
        "acies.register_formation('f', { width = 3, classes = { 'ranged', 'mounted' }, bonus = { speed = 0.5 } })";
    let overrides = [
        "{ classes = { 'foot_sword' }, bonus = { melee_armor = 0.25 } }",
        "function(f) f.classes = { 'foot_sword' }; f.bonus.melee_armour = f.bonus.speed / 2 end",
    ];
    each(overrides, |change| {
        let folder = TestFolder::with(&[("mods/z/init.lua", original), ("mods/a/mod.ron", "(depends: [\"z\"])")]);
        folder.write("mods/a/init.lua", format!("acies.override('formation', 'z:f', {change})"));
        let shown = folder.json("show f --units swordsman=2,cavalry=1");
        assert_eq!(json!([shown["bonus"], shown["seated"]]), json!([{ "speed": 0.5, "melee_armour": 0.25 }, 2]));
    });
}

#[test]
fn a_mod_brings_its_own_scenarios_and_sprites() {
    let folder = TestFolder::with(&[
        ("mods/m/scenarios/scuffle.ron", SCENARIO),
        ("mods/m/init.lua", "acies.override('unit', 'base:archer', { sprite = 'art/own.png' })"),
        ("mods/m/art/own.png", "not a picture"),
    ]);
    folder.run("check").fails(&["own.png", "not a PNG"]);
    folder.write("mods/m/art/own.png", include_bytes!("../../mods/shield_wall/sprites/huscarl.png"));
    assert_eq!(folder.digest("scuffle"), folder.digest("fight.ron"));
}

#[test]
fn a_lua_file_has_a_limit() {
    TestFolder::with_lua(&" ".repeat((4 << 20) + 1)).run("check").fails(&["init.lua", "4 MB"]);
}
