//! Challenges: their terms, their medals, and that each built-in one is a real puzzle.

use crate::test_folder::{TestFolder, each};
use serde_json::{Value, json};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SPEARS: &str = r#"(formations: [(at: (15, 16), units: {"spearman": 12})])"#;

/// A folder with the mod that has the answers to the design challenges.
fn with_answers() -> TestFolder {
    let folder = TestFolder::new();
    for file in ["mod.ron", "answers.lua"] {
        let text = std::fs::read(format!("{ROOT}/tests/mods/answers/{file}")).unwrap();
        folder.write(&format!("mods/answers/{file}"), text);
    }
    folder
}

fn challenges(folder: &TestFolder) -> Vec<Value> {
    folder.run("challenge --json").succeeds().json_lines()
}

fn gold_army(id: &str) -> String {
    let name = id.trim_start_matches("challenges:");
    std::fs::read_to_string(format!("{ROOT}/tests/challenges/{name}.ron")).unwrap()
}

fn judge(folder: &TestFolder, challenge: &str, army: &str) -> Value {
    folder.write("army.ron", army);
    folder.json(&format!("challenge {challenge} --army army.ron --jobs 1"))
}

#[test]
fn every_challenge_has_a_gold_army() {
    let folder = with_answers();
    let challenges = challenges(&folder);
    assert!(challenges.len() >= 12);
    assert_eq!(challenges.iter().filter(|challenge| !challenge["design"].is_null()).count(), 3);
    each(challenges, |challenge| {
        let id = challenge["challenge"].as_str().unwrap();
        let score = judge(&folder, id, &gold_army(id));
        assert_eq!(score["medal"], "gold", "{id}: {score}");
    });
}

#[test]
fn after_the_first_three_one_type_in_its_default_formation_earns_nothing() {
    let folder = TestFolder::new();
    each(challenges(&folder).iter().skip(3).filter(|challenge| challenge["design"].is_null()), |challenge| {
        let id = challenge["challenge"].as_str().unwrap();
        let [[left, top], [right, _]]: [[i64; 2]; 2] = serde_json::from_value(challenge["zone"].clone()).unwrap();
        for (unit, cost) in challenge["units"].as_object().unwrap() {
            let men = (challenge["budget"].as_f64().unwrap() / cost.as_f64().unwrap()).floor();
            let at = ((left + right) / 2, top + 2);
            let score = judge(&folder, id, &format!("(formations: [(at: {at:?}, units: {{{unit:?}: {men}}})])"));
            assert_eq!(score["medal"], Value::Null, "{id} with {unit}: {score}");
        }
    });
}

#[test]
fn a_design_that_changes_nothing_earns_nothing_whatever_bonus_it_claims() {
    let folder = TestFolder::with_lua(
        r#"
        local bonus = { armour = 50, melee_damage = 50 }
        local hooks = { damage_taken = function() return 0 end }
        acies.register_formation("block", { width = 5, bonus = bonus, hooks = hooks, traits = { "fearless" } })
        acies.register_stance("same", { based_on = "base:aggressive" })"#,
    );
    let armies = [
        ("two_fronts", r#"type: "m:block", at: (12, 11), units: {"swordsman": 25}"#),
        (
            "right_man",
            r#"type: "m:block", at: (12, 12), stance: "stand_ground", units: {"swordsman": 12, "archer": 12}"#,
        ),
        ("feint", r#"at: (15, 14), stance: "m:same", units: {"swordsman": 20}"#),
    ];
    each(armies, |(challenge, formation)| {
        let score = judge(&folder, challenge, &format!("(formations: [({formation})])"));
        assert_eq!((&score["medal"], &score["disqualified"]), (&Value::Null, &Value::Null), "{score}");
    });
}

#[test]
fn the_list_gives_the_terms_and_the_tutorial_leads_into_the_first() {
    let first = challenges(&TestFolder::new()).remove(0);
    assert_eq!(first["challenge"], "challenges:hedge");
    assert_eq!(first["zone"], json!([[3, 14], [26, 20]]));
    assert_eq!((first["budget"].as_f64(), first["units"]["base:archer"].as_f64()), (Some(150.0), Some(7.0)));
    let tutorial = std::fs::read_to_string(format!("{ROOT}/mods/base/first_battle.lua")).unwrap();
    assert!(tutorial.contains(r#"next = "challenges:hedge""#));
}

#[test]
fn the_medal_goes_by_the_wins_and_the_cost_and_not_by_the_jobs() {
    let folder = TestFolder::new();
    let gold = judge(&folder, "hedge", SPEARS);
    assert_eq!((gold["cost"].as_f64(), &gold["medal"]), (Some(120.0), &json!("gold")));
    assert_eq!(folder.json("challenge hedge --army army.ron --jobs 3"), gold);
    assert_eq!(judge(&folder, "hedge", &SPEARS.replace("12", "13"))["medal"], "silver");
    assert_eq!(judge(&folder, "hedge", &SPEARS.replace("spearman", "swordsman"))["medal"], Value::Null);
}

#[test]
fn an_army_that_breaks_the_terms_is_refused() {
    let folder = TestFolder::new();
    let armies = [
        (SPEARS.replace("12", "16"), "over the budget of 150"),
        (SPEARS.replace("16", "12"), "outside your zone"),
        (SPEARS.replace("16", "21"), "army.ron"),
        (SPEARS.replace(r#""spearman": 12"#, r#""cavalry": 4"#), "not for sale"),
        (SPEARS.replace("spearman", "spearmen"), "spearman"),
        (SPEARS.replace("(formations", r#"(commander: "general", formations"#), "no commander"),
        ("(units: [])".to_owned(), "no troops"),
        ("(formations: [".to_owned(), "army.ron"),
    ];
    each(armies, |(army, words)| {
        folder.write("army.ron", army);
        folder.run("challenge hedge --army army.ron").fails(&[words]);
    });
    folder.run("challenge demo --army army.ron").fails(&[]);
    folder.run("challenge hedge --army missing.ron").fails(&["missing.ron"]);
}

#[test]
fn changed_rules_earn_no_medal() {
    let is_disqualified = |score: Value| score["medal"].is_null() && score["disqualified"].is_string();
    let folder = TestFolder::with(&[("army.ron", SPEARS)]);
    assert!(is_disqualified(folder.json("challenge hedge --army army.ron --set unit.cavalry.hitpoints=20")));

    folder.run("copy base").succeeds();
    assert_eq!(judge(&folder, "hedge", SPEARS)["medal"], "gold");
    folder.write("mods/base/units.lua", folder.read("mods/base/units.lua").replace("mounted = 2.5", "mounted = 9"));
    assert!(is_disqualified(judge(&folder, "hedge", SPEARS)));

    let meddler = TestFolder::with_lua(r#"acies.override("unit", "base:cavalry", { hitpoints = 20 })"#);
    assert!(is_disqualified(judge(&meddler, "hedge", SPEARS)));

    let shaper = TestFolder::with_lua(r#"acies.register_formation("wall", { width = 6, bonus = { armour = 9 } })"#);
    assert_eq!(judge(&shaper, "hedge", SPEARS)["medal"], "gold");
    assert!(is_disqualified(judge(&shaper, "hedge", &SPEARS.replace("(at", r#"(type: "m:wall", at"#))));
}

#[test]
fn a_mod_can_ship_a_challenge_with_troops_of_its_own() {
    let folder = TestFolder::with_lua(r#"acies.register_unit("giant", { damage = 90, hitpoints = 900, cost = 50 })"#);
    folder.write(
        "mods/m/scenarios/giants.ron",
        r#"(version: 1, size: (12, 8), challenge: (budget: 100, zone: ((0, 0), (3, 7)), units: ["giant"]),
            sides: [(name: "You"), (name: "Foe", units: [(type: "swordsman", at: (10, 3))])])"#,
    );
    assert!(challenges(&folder).iter().any(|challenge| challenge["challenge"] == "m:giants"));
    assert_eq!(judge(&folder, "m:giants", r#"(units: [(type: "m:giant", at: (1, 3))])"#)["medal"], "gold");
}
