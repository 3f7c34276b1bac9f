//! The manual's examples, run as they are written.

use crate::test_folder::TestFolder;

/// Each fenced block of a page, with its info string.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text =
        std::fs::read_to_string(format!("{}/docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap().replace('\r', "");
    let fenced = text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.map(|(info, body)| (info.to_owned(), format!("{body}\n"))).collect()
}

#[test]
fn the_tutorial_works_word_for_word_in_an_empty_folder() {
    let folder = TestFolder::new();
    let mut commands = 0;
    for (info, body) in blocks("tutorial.md") {
        if let Some((_, file)) = info.split_once(" file=") {
            folder.write(file, body);
        } else if info == "sh" {
            for line in body.lines().filter(|line| !line.starts_with("acies play") && !line.contains("--watch")) {
                folder.run(line.strip_prefix("acies ").unwrap()).succeeds();
                commands += 1;
            }
        }
    }
    assert!(commands >= 5, "only {commands} commands were found");
    folder.run("check --strict").succeeds();
    let led = folder.json("lab even --battles 40");
    assert!(led["wins"]["Legion"].as_u64() >= Some(28), "{led}");
}

#[test]
fn every_lua_example_of_the_modding_guide_loads() {
    let examples: Vec<_> = ["modding.md", "another-game.md", "tactics.md", "commanders.md"]
        .into_iter()
        .flat_map(blocks)
        .filter(|(info, _)| info == "lua")
        .collect();
    assert!(examples.len() >= 3);
    for (_, code) in examples {
        TestFolder::with_lua(&code).run("check").succeeds();
    }
}

#[test]
fn the_example_scenario_plays() {
    let (_, scenario) = blocks("files.md").into_iter().find(|(info, _)| info == "ron").unwrap();
    assert_eq!(TestFolder::with(&[("ford.ron", &scenario)]).json("run ford.ron --turns 1")["turns"], 1);
}
