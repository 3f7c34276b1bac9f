//! The manual's examples, run as they are written, and its links.

use crate::test_folder::{TestFolder, each};
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect()
}

fn text_of(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap().replace('\r', "")
}

/// Each fenced block of a page, with its info string.
fn blocks(page: &Path) -> Vec<(String, String)> {
    let text = text_of(page);
    let fenced = text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.map(|(info, body)| (info.to_owned(), format!("{body}\n"))).collect()
}

/// Writes the page's files and runs its `sh` commands, but for those that open the window. Gives how many it ran.
/// A block that is marked `console` needs the source's folder or a long time, and is not run.
fn follow(page: &Path, folder: &TestFolder) -> usize {
    let mut commands = 0;
    for (info, body) in blocks(page) {
        if let Some((_, file)) = info.split_once(" file=") {
            folder.write(file, body);
        } else if info == "sh" {
            for command in body.lines().filter_map(|line| line.strip_prefix("acies ")) {
                match command.strip_prefix("play ") {
                    Some(battle) => folder.run(&format!("run {battle} --turns 1")).succeeds(),
                    None => folder.run(command).succeeds(),
                };
                commands += 1;
            }
        }
    }
    commands
}

#[test]
fn the_tutorial_works_word_for_word_in_an_empty_folder() {
    let folder = TestFolder::new();
    let commands = follow(&Path::new(ROOT).join("docs/tutorial.md"), &folder);
    assert!(commands >= 5, "only {commands} commands were found");
    folder.run("check --strict").succeeds();
    let led = folder.json("lab even --battles 40");
    assert!(led["wins"]["Legion"].as_u64() >= Some(28), "{led}");
}

#[test]
fn the_commands_of_every_other_page_work_in_an_empty_folder() {
    let mut commands = 0;
    for page in pages_in("docs").iter().filter(|page| !page.ends_with("tutorial.md")) {
        commands += follow(page, &TestFolder::new());
    }
    assert!(commands >= 30, "only {commands} commands were found");
}

#[test]
fn every_lua_example_loads() {
    let mut examples: Vec<_> = pages_in("docs").iter().flat_map(|page| blocks(page)).collect();
    examples.retain(|(info, _)| info == "lua");
    assert!(examples.len() >= 20);
    each(examples, |(_, code)| _ = TestFolder::with_lua(&code).run("check").succeeds());
}

/// As GitHub makes them. A heading that is repeated gets `-1` after it.
fn anchors_of(page: &Path) -> Vec<String> {
    let mut anchors = Vec::new();
    for line in text_of(page).lines().filter(|line| line.starts_with('#')) {
        let mut anchor = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        if anchors.contains(&anchor) {
            anchor += "-1";
        }
        anchors.push(anchor);
    }
    anchors
}

#[test]
fn every_link_within_the_project_leads_somewhere() {
    let mut links = 0;
    for page in ["", "docs", "docs/api"].into_iter().flat_map(pages_in) {
        let text = text_of(&page);
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in targets.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{} links to {link}", page.display());
            assert!(
                anchor.is_empty() || anchors_of(&target).contains(&anchor.into()),
                "{} links to {link}",
                page.display()
            );
            links += 1;
        }
    }
    assert!(links > 100, "only {links} links were found");
}
