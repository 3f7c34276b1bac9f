//! Properties of units that are in no formation, on random crowded boards.

use super::{events_of, facing, place, terrain};
use crate::ai::{self, Weights};
use crate::files::{Scenario, SideEntry, UnitEntry};
use crate::grid::{Facing, Tile};
use crate::rules::combat::{Engagement, attack, blow, engagement, sight, targeting};
use crate::rules::command::{Command, Target};
use crate::rules::content::{Id, Ruleset};
use crate::rules::movement::reach;
use crate::rules::state::{Actor, Entry, Event, Phase, Unit, UnitId};
use crate::rules::{Battle, stats};
use crate::testing::{Mods, assert_sound, move_to, seeded, start, without_battle_model};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::rc::Rc;

const SIDE: i32 = 10;
const KINDS: [&str; 9] =
    ["swordsman", "spearman", "archer", "cavalry", "healer", "catapult", "wader", "climber", "squinter"];

thread_local! {
    static RULES: Rc<Ruleset> = load_rules();
}

fn load_rules() -> Rc<Ruleset> {
    let mods = Mods::with(include_str!("strange_troops.lua"));
    mods.library().load(&without_battle_model()).into_rules().unwrap()
}

/// A crowded board, some way into its battle.
#[derive(Debug)]
struct Board {
    scenario: Scenario,
    entries_played: usize,
}

fn board() -> impl Strategy<Value = Board> {
    board_of(SIDE)
}

fn board_of(side: i32) -> impl Strategy<Value = Board> {
    let rows = terrain(side as usize, 250 / side as u32);
    let unit = (prop::sample::select(&KINDS[..]), place(side), facing())
        .prop_map(|(kind, at, facing)| unit_entry(kind, at, facing));
    let units = prop::collection::vec(unit, 6..30);
    (rows, units, any::<u64>(), 0..70_usize).prop_map(move |(rows, units, seed, entries_played)| {
        let sides = deal_to_two_sides(&rows, units);
        let elevation = if seed % 2 == 0 { Some(hills(side, seed)) } else { None };
        let scenario = Scenario { terrain: Some(rows), elevation, seed: Some(seed), sides, ..Scenario::empty() };
        Board { scenario, entries_played }
    })
}

fn unit_entry(kind: &str, at: Tile, facing: Facing) -> UnitEntry {
    UnitEntry { kind: kind.to_owned(), at, facing, ..UnitEntry::default() }
}

/// Units that would stand on water, on rock or on another unit are dropped.
fn deal_to_two_sides(rows: &[String], units: Vec<UnitEntry>) -> Vec<SideEntry> {
    let mut sides = vec![SideEntry::default(); 2];
    let mut taken = BTreeSet::new();
    for (index, unit) in units.into_iter().enumerate() {
        let symbol = rows[unit.at.y as usize].as_bytes()[unit.at.x as usize];
        if matches!(symbol, b'~' | b'#') || taken.contains(&unit.at) {
            continue;
        }
        taken.insert(unit.at);
        sides[index % 2].units.push(unit);
    }
    sides
}

/// Rows of elevation, in squares two tiles wide of levels 0 to 2.
fn hills(side: i32, seed: u64) -> Vec<String> {
    let level = |x: i32, y: i32| char::from(b'0' + (ai::shuffled(seed, (x * side + y) as u64) % 3) as u8);
    (0..side).map(|y| (0..side).map(|x| level(x / 2, y / 2)).collect()).collect()
}

fn played(board: &Board) -> Battle {
    let mut battle = RULES.with(|rules| start(&board.scenario, rules));
    play_entries(&mut battle, board.entries_played);
    battle
}

fn play_entries(battle: &mut Battle, entries: usize) {
    for _ in 0..entries {
        battle.play_on().unwrap();
    }
}

/// Plays on to the next move of a unit.
fn next_mover(battle: &mut Battle) -> Option<UnitId> {
    loop {
        match battle.active()? {
            Entry { actor: Actor::Unit(unit), phase: Phase::Move } => return Some(unit),
            _ => battle.play_on().unwrap(),
        }
    }
}

/// Tries every move of the active unit, and checks that each enemy who engages it afterwards can attack it.
fn check_moves_while_engaged(battle: &mut Battle, unit: UnitId) -> Result<(), TestCaseError> {
    let engagers = engagement::engagers(battle, unit).unwrap();
    let before = battle.checkpoint();
    let start = battle[unit].at;
    let mut ends = reach::tiles(battle, unit).unwrap();
    ends.push(start);
    if engagers.is_empty() {
        return Ok(());
    }

    for end in ends {
        let engages_fully = |&enemy: &UnitId| engagement::engages(battle, enemy, start) == Ok(Engagement::Full);
        let engaged_fully: Vec<bool> = engagers.iter().map(engages_fully).collect();
        battle.play(&move_to(end)).unwrap();

        for (&enemy, was_full) in engagers.iter().zip(engaged_fully) {
            let still_engages = engagement::engages(battle, enemy, end) != Ok(Engagement::None);
            prop_assert!(still_engages || !was_full, "it slipped a full engagement");
            if still_engages {
                let weapon = &stats::weapons(battle, enemy)[0];
                let Unit { at, facing, .. } = battle[enemy];
                prop_assert!(attack::check_reach(battle, enemy, weapon, at, facing, unit).is_ok());
            }
        }
        battle.unwind(before);
    }
    Ok(())
}

/// The distance to the nearest seen enemy, found by asking every friend about every enemy.
fn nearest_seen_by_plain_search(battle: &Battle, unit: UnitId) -> Option<u32> {
    let Unit { at, side, .. } = battle[unit];
    let friends = || battle.units().filter(|&other| battle[other].side == side);
    let is_seen = |tile: Tile| friends().any(|friend| sight::spots_from(battle, friend, battle[friend].at, tile));
    let enemy_tiles = battle.units().filter(|&other| battle[other].side != side).map(|enemy| battle[enemy].at);
    enemy_tiles.filter(|&tile| is_seen(tile)).map(|tile| at.distance(tile)).min()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_tile_is_reachable_exactly_when_the_move_is_accepted(board in board()) {
        let mut battle = played(&board);
        let Some(unit) = next_mover(&mut battle) else { return Ok(()) };
        let reachable = reach::tiles(&battle, unit).unwrap();
        let before = battle.checkpoint();
        let start = battle[unit].at;
        for tile in battle.bounds().grown(1).tiles().filter(|&tile| tile != start) {
            prop_assert_eq!(battle.play(&move_to(tile)).is_ok(), reachable.contains(&tile), "{}", tile);
            prop_assert_eq!(battle[unit].at, if reachable.contains(&tile) { tile } else { start });
            battle.unwind(before);
        }
    }

    #[test]
    fn check_answers_as_play_does_and_a_refusal_changes_nothing(
        board in board(),
        to in place(SIDE),
        pick in 0..30_usize,
    ) {
        let mut battle = played(&board);
        let Some(other) = battle.units().nth(pick % battle.units().count().max(1)) else { return Ok(()) };
        let skill = |name| Command::Skill(Id::from(name), Target::Unit(other));
        let commands = [
            Command::Attack(other),
            skill("base:heal"),
            skill("base:dodge"),
            Command::Become("base:box".into()),
            move_to(to),
        ];

        for command in commands {
            let digest = battle.digest();
            let checked = battle.check(&command);
            prop_assert_eq!(&battle.digest(), &digest);
            prop_assert_eq!(&battle.play(&command), &checked);
            prop_assert_eq!(battle.digest() == digest, checked.is_err());
        }
    }

    #[test]
    fn the_ais_move_is_accepted_and_walks_the_path_that_was_shown(board in board(), toward in place(SIDE)) {
        let mut battle = played(&board);
        let Some(unit) = next_mover(&mut battle) else { return Ok(()) };
        let weights = Weights { strike: 3.0, approach: 1.0, toward: Some(toward), ..Default::default() };
        let tile = ai::best_move(&battle, unit, &weights).unwrap().tile;
        let shown = reach::path_for(&battle, unit, tile).unwrap();

        let events = events_of(&mut battle, |battle| battle.play(&move_to(tile)).unwrap());
        let step = |event: &Event| if let Event::Stepped { to, .. } = *event { Some(to) } else { None };
        prop_assert_eq!(events.iter().filter_map(step).collect::<Vec<_>>(), shown);
    }

    #[test]
    fn the_targets_are_those_that_can_be_attacked_and_the_preview_is_the_blow(board in board()) {
        let mut battle = played(&board);
        while battle.active().is_some_and(|entry| entry.phase == Phase::Move) {
            battle.play_on().unwrap();
        }
        let Some(Entry { actor: Actor::Unit(unit), .. }) = battle.active() else { return Ok(()) };
        let targets = targeting::candidates(&battle, unit, |_| true).unwrap();
        let before = battle.checkpoint();

        let others: Vec<UnitId> = battle.units().collect();
        for other in others {
            let shown = blow::preview_from(&battle, unit, battle[unit].at, other, None).unwrap();
            let mut is_accepted = false;
            let events = events_of(&mut battle, |battle| is_accepted = battle.play(&Command::Attack(other)).is_ok());
            prop_assert_eq!(is_accepted, targets.contains(&other));

            for event in events {
                if let Event::Attacked { chance, hit, damage, weapon, .. } = event {
                    prop_assert_eq!(chance, shown.chance);
                    prop_assert_eq!(weapon.0, shown.weapon);
                    prop_assert!(!hit || damage == shown.damage);
                }
            }
            battle.unwind(before);
        }
    }

    #[test]
    fn undo_restores_the_digest_and_redo_the_one_after(board in board(), entries in 1..80) {
        let entries = entries as usize;
        let mut battle = played(&board);
        let checkpoint = battle.checkpoint();
        let before = battle.digest();
        play_entries(&mut battle, entries);
        let after = battle.digest();

        let undone = battle.unwind(checkpoint);
        assert_sound(&battle);
        prop_assert_eq!(battle.digest(), before);
        battle.redo(undone);
        prop_assert_eq!(&battle.digest(), &after);

        battle.unwind(checkpoint);
        play_entries(&mut battle, entries);
        prop_assert_eq!(battle.digest(), after, "playing it again went another way");
    }

    #[test]
    fn a_unit_that_stays_engaged_can_be_attacked(board in board()) {
        let mut battle = played(&board);
        for _ in 0..10 {
            let Some(unit) = next_mover(&mut battle) else { break };
            check_moves_while_engaged(&mut battle, unit)?;
            battle.play_on().unwrap();
        }
    }

    #[test]
    fn the_nearest_seen_enemy_is_the_one_that_a_plain_search_finds(board in prop_oneof![board(), board_of(75)]) {
        let battle = played(&board);
        for unit in battle.units() {
            let expected = nearest_seen_by_plain_search(&battle, unit);
            let found = ai::nearest_enemy(&battle, Actor::Unit(unit), false, None, None);
            prop_assert_eq!(found.map(|(_, distance)| distance), expected);
        }
    }
}
