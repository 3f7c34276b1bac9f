//! Tuning numbers, writing them, and the odds.

use crate::history::Action;
use crate::rules::content::{Category, Kind, Slot};
use crate::rules::state::{FormationId, SideId, UnitId};
use crate::rules::stats;
use crate::script::authoring::{Number, NumberSource, numbers_of};
use crate::ui::intent::{Mode, OddsIntent, WindowIntent};
use crate::ui::tests::window::{FIELD, TRIAL, Window};

impl Window {
    fn number(&self, unit: &str, field: &str) -> Number {
        let numbers =
            numbers_of(self.battle().rules(), &self.app.workspace.mods.in_force.library, Kind::Unit, unit.into());
        numbers.into_iter().find(|number| number.path().to_string().ends_with(field)).unwrap()
    }

    fn tune(&mut self, unit: &str, field: &str, value: f64) {
        self.app.workspace.tune(&self.number(unit, field), value).unwrap();
    }

    fn file(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path("trial").join(name)).unwrap()
    }

    fn count_odds(&mut self) {
        self.frame(Vec::new());
        while self.app.odds.is_counting() {
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.frame(Vec::new());
        }
    }

    fn health(&self) -> f64 {
        stats::hp(self.battle(), UnitId(0))
    }
}

#[test]
fn write_changes_one_literal_in_any_encoding_and_revert_takes_it_back() {
    let text = format!("-- 100 men, é{TRIAL}\n").replace('\n', "\r\n");
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let mut window = Window::on(Some(FIELD));
        std::fs::write(window.path("trial/init.lua"), encode(&text)).unwrap();
        while !window.app.between_frames(std::time::Duration::from_secs(10)) {}
        window.tune("trial:guard", "hitpoints", 55.5);
        assert_eq!((window.health(), window.file("init.lua")), (55.5, encode(&text)));
        window.app.workspace.write_numbers().unwrap();
        assert_eq!((window.health(), window.file("init.lua")), (55.5, encode(&text.replace("= 100", "= 55.5"))));
        window.app.workspace.revert().unwrap();
        assert_eq!((window.health(), window.file("init.lua")), (100.0, encode(&text)));
    }
}

#[test]
fn a_computed_or_built_in_number_is_written_as_an_override() {
    let mut window = Window::on(Some(FIELD));
    window.save_mod(&TRIAL.replace("= 100", "= 2 * 50"));
    assert_eq!(window.number("trial:guard", "hitpoints").source, NumberSource::Computed);
    window.tune("trial:guard", "hitpoints", 70.0);
    window.tune("base:archer", "range", 3.0);
    window.app.workspace.write_numbers().unwrap();
    let overrides = "acies.override(\"unit\", \"trial:guard\", { hitpoints = 70 })\n\
                     acies.override(\"unit\", \"base:archer\", { range = 3 })\n";
    assert_eq!(String::from_utf8(window.file("overrides.lua")).unwrap(), overrides);
    assert_eq!((window.health(), window.app.workspace.tuning.numbers.len()), (70.0, 0));
}

#[test]
fn what_an_editor_saves_meanwhile_is_never_lost() {
    let mut window = Window::on(Some(FIELD));
    window.tune("trial:guard", "hitpoints", 70.0);
    window.mods.write("trial/init.lua", &format!("-- new\n{TRIAL}"));
    window.app.workspace.write_numbers().unwrap();
    assert_eq!(window.file("init.lua"), format!("-- new\n{}", TRIAL.replace("= 100", "= 70")).as_bytes());

    let edited = TRIAL.replace("= 100", "= 80");
    window.tune("trial:guard", "hitpoints", 60.0);
    window.mods.write("trial/init.lua", &edited);
    assert!(window.app.workspace.write_numbers().unwrap_err().contains("edited in its file"));
    assert!(window.app.workspace.revert().unwrap_err().message.contains("edited since"));
    assert_eq!((window.file("init.lua"), window.health()), (edited.into_bytes(), 80.0));
}

#[test]
fn a_painted_shape_comes_back_as_it_was_drawn() {
    let mut window = Window::on(Some(FIELD));
    let slot = |right, back, category| Slot::new(right, back, [category].into_iter().collect());
    let turned = Slot { facing: crate::grid::Facing::W, ..slot(-1, 1, Category::Melee) };
    let drawn = [turned, slot(0, 0, Category::Lead), slot(1, 1, Category::Ranged)];
    let (id, _) = window.app.workspace.write_shape("trial:block".into(), "tip", &drawn).unwrap();
    let rules = window.battle().rules();
    assert_eq!(rules.formations[id].slots_for(Default::default(), &*rules.scripts).unwrap()[..], drawn);
}

#[test]
fn the_odds_follow_a_number_and_the_pinned_rules_do_not() {
    let duel = r#"(version: 1, size: (6, 3), sides: [(name: "a", player: Human, units: [(type: "trial:guard", at: (1, 1), facing: E)]),
        (name: "b", units: [(type: "swordsman", at: (4, 1), facing: W)])])"#;
    let mut window = Window::on(Some(duel));
    window.apply(WindowIntent::SwitchTo(Mode::Design));
    window.apply(OddsIntent::Pin);
    window.tune("trial:guard", "hitpoints", 100_000.0);
    window.count_odds();
    let now = window.app.odds.now().unwrap();
    let pinned = window.app.odds.baseline().unwrap();
    assert_eq!(now.tallies[0].wins(SideId(0)), 1000);
    assert!(pinned.tallies[0].share(SideId(0)) < 0.2);
}

#[test]
fn pinned_rules_that_lack_a_formation_give_no_baseline() {
    let mut window = Window::on(Some(FIELD));
    window.apply(WindowIntent::SwitchTo(Mode::Design));
    window.apply(OddsIntent::Pin);
    let slots: Vec<Slot> = (0..30).map(|n| Slot::new(n % 6, n / 6, [Category::Melee].into_iter().collect())).collect();
    let (id, _) = window.app.workspace.write_shape("trial:block".into(), "wide", &slots).unwrap();
    window.apply(Action::Become(FormationId(0), id));
    window.frame(Vec::new());
    let problem = |window: &Window| window.app.odds.baseline()?.problem;
    while problem(&window).is_none() && window.app.odds.is_counting() {
        std::thread::sleep(std::time::Duration::from_millis(20));
        window.frame(Vec::new());
    }
    assert!(problem(&window).is_some_and(|problem| problem.contains("wide")));
}

#[test]
fn the_heat_map_counts_where_men_fall() {
    let duel = r#"(version: 1, size: (6, 3), sides: [(name: "a", player: Human, units: [(type: "trial:guard", at: (1, 1), stance: "passive")]),
        (name: "b", units: [(type: "swordsman", at: (4, 1), facing: W)])])"#;
    let mut window = Window::on(Some(duel));
    window.apply(WindowIntent::SwitchTo(Mode::Design));
    window.count_odds();
    let findings = window.app.odds.now().unwrap();
    assert_eq!(findings.deaths, [(crate::testing::tile(1, 1), 1000)].into());
    let plain = window.frame(Vec::new()).canvas.quads.len();
    window.app.odds.shows_deaths = true;
    assert!(window.frame(Vec::new()).canvas.quads.len() > plain);
}
