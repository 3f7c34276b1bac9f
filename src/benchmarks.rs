//! `cargo bench --features benchmarks`.

use crate::files::{Document, Scenario, decode};
use crate::grid::{Facing, Footing, Ground, Rect, Route, Tile};
use crate::history::Game;
use crate::rules::Battle;
use crate::rules::content::Ruleset;
use crate::rules::formation::{Design, seating};
use crate::rules::movement::reach;
use crate::rules::state::{Actor, Topic, UnitId};
use crate::script::{Library, LoadOptions};
use divan::Bencher;
use std::rc::Rc;

fn rules() -> Rc<Ruleset> {
    Library::scan(&[]).load(&LoadOptions::default()).into_rules().expect("the built-in mods load")
}

fn armies(units: i32, loose: bool) -> Scenario {
    let mut script = std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/armies"));
    script.arg(units.to_string());
    if loose {
        script.arg("loose");
    }
    let output = script.output().expect("the script runs");
    Scenario::parse(&Document::new("", "", decode(&output.stdout))).expect("it prints a scenario")
}

fn start(scenario: &Scenario, rules: &Rc<Ruleset>) -> Battle {
    scenario.battle(rules, &Document::default()).expect("the scenario opens")
}

fn after(turns: u32, mut battle: Battle) -> Battle {
    battle.run(turns, |battle| battle.forget_before(battle.checkpoint())).expect("base does not fail");
    battle
}

#[divan::bench(args = [false, true], sample_count = 10)]
fn whole_battle_of_200_loose(bencher: Bencher, loose: bool) {
    let rules = rules();
    let scenario = armies(200, loose);
    bencher.bench_local(|| after(u32::MAX, start(&scenario, &rules)));
}

#[divan::bench]
fn path_across_a_rough_map_of_128(bencher: Bencher) {
    let cost = |tile: Tile| [0, 2, 1, 1, 1][crate::ai::shuffled(1, (tile.x * 128 + tile.y) as u64) as usize % 5];
    let bounds = Rect::of_size(128, 128);
    // A fresh ground each time, since one keeps what it has found.
    let ground =
        || Ground::new(bounds, bounds.tiles().map(|tile| if tile.x % 127 == 0 { 1 } else { cost(tile) }).collect());
    bencher.with_inputs(ground).bench_local_refs(|ground| {
        Route::over(&Footing::on(ground), Tile::new(0, 0), Tile::new(127, 100)).expect("a way")
    });
}

#[divan::bench]
fn reach_of_one_unit(bencher: Bencher) {
    // Two in turn, since the latest reach is remembered.
    let battle = start(&armies(200, true), &rules());
    let mut units = [UnitId(0), UnitId(1)].into_iter().cycle();
    bencher.bench_local(|| units.next().map(|unit| reach::tiles(&battle, unit)));
}

#[divan::bench(args = [25, 200])]
fn seating_a_box_of(bencher: Bencher, count: usize) {
    let battle = start(&armies(400, true), &rules());
    let units: Vec<UnitId> = battle.units().take(count).collect();
    bencher.bench_local(|| {
        seating::seat_following_next(&battle, Design::plain("base:box".into()), &units, Tile::new(30, 20), Facing::NE)
    });
}

#[divan::bench]
fn lua_call_of_a_stance_with_nobody_to_strike(bencher: Bencher) {
    let rules = rules();
    let mut battle = start(&armies(200, false), &rules);
    let attack = rules.stances["base:aggressive".into()].attacks.expect("it attacks");
    bencher.bench_local(|| rules.scripts.decide(attack, &mut battle, Actor::Unit(UnitId(0))));
}

#[divan::bench(args = ["base:general", "base:strategist"], sample_count = 5)]
fn plans_for_a_turn_of_200_units(bencher: Bencher, commander: &str) {
    // With the armies about to meet, which is when the strategist thinks.
    let rules = rules();
    let position = after(2, start(&armies(200, false), &rules)).state().clone();
    let prepared = || {
        let mut battle = Battle::resume(Rc::clone(&rules), position.clone());
        crate::rules::turn::plans::appoint(&mut battle, crate::rules::state::SideId(0), Some(commander.into()))
            .expect("it is there");
        battle
    };
    let mut sample = prepared();
    sample.make_plans().expect("base does not fail");
    let reason = &sample.state().reasons[&Topic::Plan(crate::rules::state::SideId(0))];
    // The count of rollouts, where there are any.
    eprintln!("{reason}");
    bencher.with_inputs(prepared).bench_local_values(|mut battle| battle.make_plans().expect("base does not fail"));
}

#[divan::bench(sample_count = 30)]
fn reload_from_disk_under_200_units(bencher: Bencher) {
    let mut game = Game::new(start(&armies(200, false), &rules()));
    bencher.bench_local(|| {
        let loaded =
            Library::scan(&[concat!(env!("CARGO_MANIFEST_DIR"), "/mods").into()]).load(&LoadOptions::default());
        game.reload(loaded.into_rules().expect("the mods load"), false)
    });
}

#[divan::bench(args = [200, 10_000])]
fn frame_with_units(bencher: Bencher, units: i32) {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, armies(units, false).to_ron()).expect("it can be written");
    bencher.bench_local(crate::ui::headless_frames(file.path()).expect("the scenario opens"));
}
