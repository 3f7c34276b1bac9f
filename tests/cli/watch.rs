//! `--watch`, through every way of saving.

use crate::desk::{Desk, Running, SCENARIO, edited};
use std::fs;

fn status(id: &str) -> String {
    format!("acies.register_status('{id}', {{}})")
}

/// `check --watch`, which has loaded `m:first`.
struct Watch(Running);

impl Watch {
    fn start(desk: &Desk) -> Self {
        let watch = Self(Running::start(&mut desk.command("check --watch --json")));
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

fn watched() -> (Desk, Watch) {
    let desk = Desk::with_lua(&status("first"));
    let watch = Watch::start(&desk);
    (desk, watch)
}

#[test]
fn saving_in_place_by_rename_or_by_emptying() {
    let (desk, watch) = watched();
    for id in ["same1", "same2"] {
        desk.write("mods/m/init.lua", status(id));
        watch.loads(&format!("m:{id}"));
    }
    for id in ["renamed", "renamed_again"] {
        desk.write("mods/m/.init.tmp", status(id));
        desk.rename("mods/m/init.lua", "mods/m/init.lua~");
        desk.rename("mods/m/.init.tmp", "mods/m/init.lua");
        watch.loads(&format!("m:{id}"));
    }
    desk.write("mods/m/init.lua", "");
    desk.write("mods/m/init.lua", status("refilled"));
    watch.loads("m:refilled");
}

#[test]
fn new_and_deleted_folders() {
    let (desk, watch) = watched();
    for id in ["made", "edited"] {
        desk.write("mods/n/deep/down/file.lua", status(id));
        watch.loads(&format!("n:{id}"));
    }
    fs::remove_dir_all(desk.path("mods/n")).unwrap();
    watch.drops("n:edited");
}

#[test]
fn a_mods_folder_that_appears_or_is_replaced() {
    let desk = Desk::new();
    let watch = Watch(Running::start(&mut desk.command("check --watch --json")));
    watch.loads("base:box");
    desk.write("mods/m/init.lua", status("first"));
    watch.loads("m:first");
    desk.write("fresh/m/init.lua", status("replaced"));
    desk.rename("mods", "stale");
    desk.rename("fresh", "mods");
    watch.loads("m:replaced");
    desk.write("mods/m/init.lua", status("edited"));
    watch.loads("m:edited");
}

#[test]
#[cfg(unix)]
fn linked_mods_and_files() {
    use std::os::unix::fs::symlink;
    let desk = Desk::with(&[("elsewhere/init.lua", &status("first")), ("loose/one.lua", ""), ("mods/n/init.lua", "")]);
    symlink("../elsewhere", desk.path("mods/m")).unwrap();
    symlink("../../loose/one.lua", desk.path("mods/n/one.lua")).unwrap();
    let watch = Watch::start(&desk);
    desk.write("elsewhere/init.lua", status("folder"));
    watch.loads("m:folder");
    desk.write("loose/one.lua", status("file"));
    watch.loads("n:file");
}

#[test]
fn any_number_of_bad_saves() {
    let (desk, watch) = watched();
    for round in 0..10 {
        desk.write("mods/m/init.lua", format!("error('bad save {round}')"));
        watch.0.wait_for("the fault", |line| line.contains("\"ok\":false") && line.contains(&format!("save {round}")));
    }
    desk.write("mods/m/init.lua", status("mended"));
    watch.loads("m:mended");
}

#[test]
fn required_files_manifests_and_sprites() {
    let (desk, watch) = watched();
    desk.write("mods/m/name.lua", "return 'one'");
    desk.write("mods/m/init.lua", "acies.register_terrain(require('name'), { symbol = 'x', sprite = 'x.png' })");
    watch.0.wait_for("the missing sprite", |line| line.contains("x.png"));
    desk.write("mods/m/x.png", include_bytes!("../../assets/sprites/mud.png"));
    watch.loads("m:one");
    desk.write("mods/m/name.lua", "return 'two'");
    watch.loads("m:two");
    desk.write("mods/m/mod.ron", "(optional: true)");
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
        let desk = Desk::with(&[(file, &before)]);
        let running = Running::start(&mut desk.command(&format!("{arguments} --watch")));
        running.wait_for("the first result", |_| true);
        desk.write(file, after);
        running.wait_for(sign, |line| line.contains(sign));
    }
}
