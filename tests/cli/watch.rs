//! `--watch`, through every way of saving.

use crate::test_folder::{Running, SCENARIO, TestFolder, edited};
use std::fs;

fn status(id: &str) -> String {
    format!("acies.register_status('{id}', {{}})")
}

/// `check --watch`, which has loaded `m:first`.
struct Watch(Running);

impl Watch {
    fn start(folder: &TestFolder) -> Self {
        let watch = Self(Running::start(&mut folder.command("check --watch --json")));
        watch.loads("m:first");
        watch
    }

    #[track_caller]
    fn loads(&self, id: &str) {
        self.0.wait_for(id, |line| line.contains("\"ok\":true") && line.contains(&format!("\"{id}\"")));
    }

    #[track_caller]
    fn drops(&self, id: &str) {
        self.0.wait_for(id, |line| line.contains("\"ok\":true") && !line.contains(&format!("\"{id}\"")));
    }
}

fn watched() -> (TestFolder, Watch) {
    let folder = TestFolder::with_lua(&status("first"));
    let watch = Watch::start(&folder);
    (folder, watch)
}

#[test]
fn saving_in_place_by_rename_or_by_emptying() {
    let (folder, watch) = watched();
    for id in ["same1", "same2"] {
        folder.write("mods/m/init.lua", status(id));
        watch.loads(&format!("m:{id}"));
    }
    for id in ["renamed", "renamed_again"] {
        folder.write("mods/m/.init.tmp", status(id));
        folder.rename("mods/m/init.lua", "mods/m/init.lua~");
        folder.rename("mods/m/.init.tmp", "mods/m/init.lua");
        watch.loads(&format!("m:{id}"));
    }
    folder.write("mods/m/init.lua", "");
    folder.write("mods/m/init.lua", status("refilled"));
    watch.loads("m:refilled");
}

#[test]
fn new_and_deleted_folders() {
    let (folder, watch) = watched();
    for id in ["made", "edited"] {
        folder.write("mods/n/deep/down/file.lua", status(id));
        watch.loads(&format!("n:{id}"));
    }
    fs::remove_dir_all(folder.path("mods/n")).unwrap();
    watch.drops("n:edited");
}

#[test]
fn a_mods_folder_that_appears_or_is_replaced() {
    let folder = TestFolder::new();
    let watch = Watch(Running::start(&mut folder.command("check --watch --json")));
    watch.loads("base:box");
    folder.write("mods/m/init.lua", status("first"));
    watch.loads("m:first");
    folder.write("fresh/m/init.lua", status("replaced"));
    folder.rename("mods", "stale");
    folder.rename("fresh", "mods");
    watch.loads("m:replaced");
    folder.write("mods/m/init.lua", status("edited"));
    watch.loads("m:edited");
}

#[test]
#[cfg(unix)]
fn linked_mods_and_files() {
    use std::os::unix::fs::symlink;
    let folder =
        TestFolder::with(&[("elsewhere/init.lua", &status("first")), ("loose/one.lua", ""), ("mods/n/init.lua", "")]);
    symlink("../elsewhere", folder.path("mods/m")).unwrap();
    symlink("../../loose/one.lua", folder.path("mods/n/one.lua")).unwrap();
    let watch = Watch::start(&folder);
    folder.write("elsewhere/init.lua", status("folder"));
    watch.loads("m:folder");
    folder.write("loose/one.lua", status("file"));
    watch.loads("n:file");
}

#[test]
fn any_number_of_bad_saves() {
    let (folder, watch) = watched();
    for round in 0..10 {
        folder.write("mods/m/init.lua", format!("error('bad save {round}')"));
        watch.0.wait_for("the fault", |line| line.contains("\"ok\":false") && line.contains(&format!("save {round}")));
    }
    folder.write("mods/m/init.lua", status("mended"));
    watch.loads("m:mended");
}

#[test]
fn required_files_manifests_and_sprites() {
    let (folder, watch) = watched();
    folder.write("mods/m/name.lua", "return 'one'");
    folder.write("mods/m/init.lua", "acies.register_terrain(require('name'), { symbol = 'x', sprite = 'x.png' })");
    watch.0.wait_for("the missing sprite", |line| line.contains("x.png"));
    folder.write("mods/m/x.png", include_bytes!("../../mods/shield_wall/sprites/huscarl.png"));
    watch.loads("m:one");
    folder.write("mods/m/name.lua", "return 'two'");
    watch.loads("m:two");
    folder.write("mods/m/mod.ron", "(optional: true)");
    watch.drops("m:two");
}

#[test]
fn test_show_and_run_watch_too() {
    let code = |min| format!("acies.register_formation('f', {{ width = 2, bonus = {{ speed = {min} }} }})");
    let test = |title| format!("acies.test('{title}', function() end)");
    let cases = [
        ("test", "mods/m/tests/t.lua", test("before"), test("after"), "after"),
        ("show f --units archer=2 --json", "mods/m/init.lua", code(0.25), code(0.75), "0.75"),
        ("run fight.ron", "fight.ron", SCENARIO.to_owned(), edited(SCENARIO, "West", "Renamed"), "Renamed"),
    ];
    for (arguments, file, before, after, sign) in cases {
        let folder = TestFolder::with(&[(file, &before)]);
        let running = Running::start(&mut folder.command(&format!("{arguments} --watch")));
        running.wait_for("the first result", |_| true);
        folder.write(file, after);
        running.wait_for(sign, |line| line.contains(sign));
    }
}
