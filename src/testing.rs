//! What the unit tests share.

use crate::files::{Document, Scenario};
use crate::grid::{Facing, Tile};
use crate::rules::Battle;
use crate::rules::combat::sight;
use crate::rules::command::{Command, Move};
use crate::rules::content::{Ruleset, TunableValue, TweakPath};
use crate::rules::movement::placement::can_stand;
use crate::rules::state::{Seat, Storage, UnitId};
use crate::script::{Library, LoadOptions, Tweak};
use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;
use tempfile::TempDir;

/// Gives a property test the same cases on every run. `ACIES_FUZZ=N` tries N times as many, from another seed.
pub fn seeded(cases: u32) -> Config {
    let effort: u32 = std::env::var("ACIES_FUZZ").map_or(1, |effort| effort.parse().unwrap());
    let rng_seed = RngSeed::Fixed(effort.into());
    Config {
        cases: cases * effort,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 200,
        max_global_rejects: u32::MAX,
        ..Config::default()
    }
}

/// A folder of mods that a test can change.
pub struct Mods(pub TempDir);

impl Mods {
    /// One mod, named `trial`, of one file.
    pub fn with(lua: &str) -> Self {
        let mods = Self(TempDir::new().unwrap());
        mods.write("trial/init.lua", lua);
        mods
    }

    pub fn write(&self, file: impl AsRef<Path>, text: &str) {
        let path = self.0.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn library(&self) -> Library {
        Library::scan(&[self.0.path().to_owned()])
    }

    pub fn rules(&self) -> Rc<Ruleset> {
        self.library().load(&LoadOptions::default()).into_rules().unwrap()
    }
}

/// Options for tests of the engine, in which nobody should flee or get a bonus for charging.
pub fn without_battle_model() -> LoadOptions {
    let switch_off = |rule: &str| Tweak { path: TweakPath::Rule(rule.to_owned()), value: TunableValue::Flag(false) };
    LoadOptions { tweaks: ["charge", "cohesion", "fatigue", "rout"].map(switch_off).into(), ..LoadOptions::default() }
}

pub fn rules_with(enabled: &[&str]) -> Rc<Ruleset> {
    let options = LoadOptions { enabled: enabled.iter().map(ToString::to_string).collect(), ..LoadOptions::default() };
    Library::scan(&[]).load(&options).into_rules().unwrap()
}

pub fn document(text: &str) -> Document {
    Document::new("", "test.ron", text)
}

pub fn scenario(text: &str) -> Scenario {
    Scenario::parse(&document(text)).unwrap()
}

pub fn start(scenario: &Scenario, rules: &Rc<Ruleset>) -> Battle {
    crate::script::build_scenario(scenario, rules).unwrap().battle(rules, &Document::default()).unwrap()
}

pub fn tile(x: i32, y: i32) -> Tile {
    Tile::new(x, y)
}

pub fn move_to(to: Tile) -> Command {
    Command::Move(Move { to: Some(to), ..Move::default() })
}

/// Checks all that must hold of any battle between two commands.
pub fn assert_sound(battle: &Battle) {
    let mut tiles = BTreeSet::new();
    for unit in battle.units() {
        let at = battle[unit].at;
        assert!(tiles.insert(at), "two units share {at}");
        assert!(can_stand(battle, unit, at), "a unit stands on impassable {at}");
        assert_eq!(battle.unit_at(at), Some(unit));
        let is_enemy = |&direction: &Facing| battle.enemy_at(battle[unit].side, at.step(direction)).is_some();
        assert!(battle.occupancy().enemies_around(battle[unit].side, at).eq(Facing::ALL.into_iter().filter(is_enemy)));
        if let Some(Seat { formation, slot }) = battle[unit].seat {
            assert_eq!(battle[formation].seats[slot], Some(unit), "two units share a slot");
            assert!(
                battle[formation].slots[slot].takes(battle.kind_of(unit)),
                "a member sits where it is not accepted"
            );
        }
    }

    for formation in battle.formations() {
        let body = &battle[formation];
        assert!(body.members().all(|unit| battle[unit].alive() && battle[unit].formation() == Some(formation)));
        assert!(body.members().count() >= battle.rules().formations[body.kind].min);
    }

    let Storage { tables, last_table, .. } = battle.state().storage.clone();
    assert_eq!(battle.state().storage, Storage::holding(tables, last_table), "the count of bytes has drifted");
    battle.assert_stat_cache_is_fresh();
    assert_sight_is_true(battle);
    assert_eq!(battle.active().is_some(), battle.outcome().is_none());
}

/// Checks the cached answers about sight against the plain search, which has no cache.
pub fn assert_sight_is_true(battle: &Battle) {
    for side in battle.sides() {
        let enemies = || battle.units().filter(|&unit| !battle.is_friend(side, unit));
        let seen: Vec<_> = enemies().filter(|&unit| sight::sees_tile(battle, side, battle[unit].at)).collect();
        let nearest = sight::nearest_seen_enemy(battle, side, Tile::default(), battle.bounds(), |_| true, |_| 0);
        let key = |unit: &UnitId| {
            let at = battle[*unit].at;
            (Tile::default().distance(at), Tile::default().distance_squared(at))
        };
        assert_eq!(nearest, seen.iter().copied().min_by_key(key));
        assert!(enemies().filter(|&unit| sight::sees(battle, side, unit)).eq(seen));
    }

    for watcher in battle.units() {
        let view = sight::in_plain_view(battle, watcher, battle.bounds());
        let mut in_view = battle.units().map(|unit| battle[unit].at).filter(|&tile| view.contains(tile));
        assert!(in_view.all(|tile| sight::sees_tile(battle, battle[watcher].side, tile)));
    }
}
