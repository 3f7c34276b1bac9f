//! Output that cannot be delivered.

use crate::test_folder::{TestFolder, each, finish};
use std::fs;

#[test]
fn a_closed_pipe_loses_no_file() {
    let lines = ["run fight.ron --save out", "lab fight.ron --battles 2 --csv out"];
    each(lines, |line| {
        let folder = TestFolder::new();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        finish(folder.command(line).stdout(writer)).fails(&["stdout"]);
        assert!(!folder.read("out").is_empty());
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_stdout_is_reported_and_ends_a_watch() {
    let full = || fs::File::options().write(true).open("/dev/full").unwrap();
    each(["run fight.ron", "check --watch", "list", "show box --units swordsman=12", "lab duel --battles 1"], |line| {
        finish(TestFolder::new().command(line).stdout(full())).fails(&["No space left"]);
    });
    finish(TestFolder::new().command("run absent.ron").stderr(full())).exits(1);
}

#[test]
fn a_file_that_cannot_be_written_is_kept_elsewhere() {
    // Permissions do not bind root, but nobody can write below a plain file.
    let cases = [("run fight.ron --save", "run"), ("lab fight.ron --battles 2 --csv", "report")];
    each(cases, |(write, read)| {
        let folder = TestFolder::new();
        let outcome = folder.run(&format!("{write} fight.ron/out --json")).fails(&["cannot write", "fight.ron/out"]);
        let kept =
            outcome.stderr.split_once("written to ").and_then(|(_, rest)| rest.split_once(" instead")).unwrap().0;
        assert_eq!(finish(folder.command(read).args([kept, "--json"])).succeeds().json(), outcome.json());
        fs::remove_file(kept).unwrap();
    });
    TestFolder::new().run("new legion --mods fight.ron/mods").fails(&["cannot write"]);
}

#[test]
fn the_scenario_and_a_read_only_file_are_not_written_over() {
    let folder = TestFolder::with(&[("kept.ron", "precious")]);
    folder.run("lab fight.ron --battles 1 --csv ./fight.ron").fails(&["would write over"]);
    let mut permissions = fs::metadata(folder.path("kept.ron")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("kept.ron"), permissions).unwrap();
    folder.run("run fight.ron --save kept.ron").fails(&["read-only", "instead"]);
    assert_eq!([folder.read("fight.ron"), folder.read("kept.ron")], [crate::test_folder::SCENARIO, "precious"]);
}

#[test]
fn output_replaces_only_a_file_of_its_own_kind() {
    let folder = TestFolder::with(&[
        ("mods/m/mod.ron", "()"),
        ("mods/m/a.lua", "local note = { saved_by = 1 } -- seed variant winner digest"),
        ("budget.csv", "seed,price\n1,2\n"),
        ("notes.md", "Notes (version: 1, saved_by: Anna)\nseed,variant,winner,digest\nare its columns"),
        ("typo.ron", "(players: [], sides: [])"),
    ]);
    folder.run("run fight.ron --turns 1 --save save.ron").succeeds();
    folder.run("lab fight.ron --battles 1 --csv table.csv").succeeds();
    folder.write("titled.csv", format!("My trial\r\n{}", folder.read("table.csv").replace(',', ";")));
    let others = ["fight.ron", "typo.ron", "notes.md", "mods/m/mod.ron", "mods/m/a.lua", "budget.csv"];
    let writers: [(&str, &[&str]); 3] = [
        ("run duel --save", &["table.csv"]),
        ("lab duel --battles 2 --csv", &["save.ron"]),
        ("play duel --screenshot", &["table.csv", "save.ron"]),
    ];
    for (write, more) in writers {
        each(others.iter().chain(more), |file| {
            let before = folder.read(file);
            folder.run(&format!("{write} {file}")).fails(&[file, "would write over"]);
            assert_eq!(folder.read(file), before);
        });
    }
    folder.write("empty", "");
    each([(0, "save.ron"), (0, "empty"), (1, "table.csv"), (1, "titled.csv")], |(writer, file)| {
        let before = folder.read(file);
        folder.run(&format!("{} {file}", writers[writer].0)).succeeds();
        assert_ne!(folder.read(file), before);
    });
}

#[test]
#[cfg(unix)]
fn a_quota_of_file_size_is_reported_and_leaves_the_old_save() {
    const OLD: &str = "(version: 1, saved_by: \"acies\")";
    let folder = TestFolder::with(&[("out/save.ron", OLD)]);
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -f 1; exec \"$0\" run fight.ron --save out/save.ron", env!("CARGO_BIN_EXE_acies")]);
    limited.current_dir(folder.path("")).stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped());
    finish(&mut limited).fails(&["cannot write", "save.ron", "too large"]).prints(&["digest"]);
    assert_eq!((folder.read("out/save.ron").as_str(), fs::read_dir(folder.path("out")).unwrap().count()), (OLD, 1));
}
