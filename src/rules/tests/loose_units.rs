use super::{facing, place, terrain};
use crate::files::{Scenario, SideEntry, UnitEntry};
use crate::rules::combat::{Engagement, attack, blow, engagement, sight, targeting};
use crate::rules::command::{Command, Target};
use crate::rules::content::{Id, Ruleset};
use crate::rules::movement::reach;
use crate::rules::state::{Actor, Entry, Event, Phase, Unit, UnitId};
use crate::rules::{Battle, stats};
use crate::testing::{Mods, assert_sound, move_to, seeded, start, without_battle_model};
use proptest::prelude::*;
use std::collections::BTreeSet;

const SIDE: i32 = 10;
const KINDS: [&str; 9] =
    ["swordsman", "spearman", "archer", "cavalry", "healer", "catapult", "wader", "climber", "squinter"];

thread_local! {
    static RULES: std::rc::Rc<Ruleset> = Mods::with(include_str!("strange_troops.lua")).library().load(&without_battle_model()).into_rules().unwrap();
}

/// A crowded board, some way into its battle.
fn board() -> impl Strategy<Value = (Scenario, usize)> {
    board_of(SIDE)
}

fn board_of(side: i32) -> impl Strategy<Value = (Scenario, usize)> {
    let unit = (prop::sample::select(&KINDS[..]), place(side), facing());
    (terrain(side as usize, 250 / side as u32), prop::collection::vec(unit, 6..30), any::<u64>(), 0..70_usize).prop_map(
        move |(rows, units, seed, entries)| {
            let mut sides = vec![SideEntry::default(); 2];
            let mut taken = BTreeSet::new();
            for (index, (kind, at, facing)) in units.into_iter().enumerate() {
                if !matches!(rows[at.y as usize].as_bytes()[at.x as usize], b'~' | b'#') && taken.insert(at) {
                    sides[index % 2].units.push(UnitEntry {
                        kind: kind.to_owned(),
                        at,
                        facing,
                        ..UnitEntry::default()
                    });
                }
            }
            let level =
                |x: i32, y: i32| char::from(b'0' + (crate::ai::shuffled(seed, (x * side + y) as u64) % 3) as u8);
            let elevation =
                (seed % 2 == 0).then(|| (0..side).map(|y| (0..side).map(|x| level(x / 2, y / 2)).collect()).collect());
            (Scenario { terrain: Some(rows), elevation, seed: Some(seed), sides, ..Scenario::empty() }, entries)
        },
    )
}

fn played((scenario, entries): &(Scenario, usize)) -> Battle {
    let mut battle = RULES.with(|rules| start(scenario, rules));
    (0..*entries).for_each(|_| battle.play_on().unwrap());
    battle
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
    fn check_answers_as_play_does_and_a_refusal_changes_nothing(board in board(), to in place(SIDE), pick in 0..30_usize) {
        let mut battle = played(&board);
        let Some(other) = battle.units().nth(pick % battle.units().count().max(1)) else { return Ok(()) };
        let skill = |name| Command::Skill(Id::from(name), Target::Unit(other));
        for command in [Command::Attack(other), skill("base:heal"), skill("base:dodge"), Command::Become("base:box".into()), move_to(to)] {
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
        let weights = crate::ai::Weights { strike: 3.0, approach: 1.0, toward: Some(toward), ..Default::default() };
        let tile = crate::ai::best_move(&battle, unit, &weights).unwrap().tile;
        let shown = reach::path_for(&battle, unit, tile).unwrap();
        let mut events = Vec::new();
        battle.swap_events(&mut events);
        battle.play(&move_to(tile)).unwrap();
        battle.swap_events(&mut events);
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
        for other in battle.units().collect::<Vec<_>>() {
            let shown = blow::preview_from(&battle, unit, battle[unit].at, other, None).unwrap();
            let mut events = Vec::new();
            battle.swap_events(&mut events);
            prop_assert_eq!(battle.play(&Command::Attack(other)).is_ok(), targets.contains(&other));
            battle.swap_events(&mut events);
            for event in events {
                if let Event::Attacked { chance, hit, damage, weapon, .. } = event {
                    prop_assert_eq!((chance, weapon.0), (shown.chance, shown.weapon));
                    prop_assert!(!hit || damage == shown.damage);
                }
            }
            battle.unwind(before);
        }
    }

    #[test]
    fn undo_restores_the_digest_and_redo_the_one_after(board in board(), entries in 1..80) {
        let mut battle = played(&board);
        let checkpoint = battle.checkpoint();
        let before = battle.digest();
        (0..entries).for_each(|_| battle.play_on().unwrap());
        let after = battle.digest();
        let undone = battle.unwind(checkpoint);
        assert_sound(&battle);
        prop_assert_eq!(battle.digest(), before);
        battle.redo(undone);
        prop_assert_eq!(&battle.digest(), &after);

        battle.unwind(checkpoint);
        (0..entries).for_each(|_| battle.play_on().unwrap());
        prop_assert_eq!(battle.digest(), after, "playing it again went another way");
    }

    #[test]
    fn a_unit_that_stays_engaged_can_be_attacked(board in board()) {
        let mut battle = played(&board);
        for _ in 0..10 {
            let Some(unit) = next_mover(&mut battle) else { break };
            let engagers = engagement::engagers(&battle, unit).unwrap();
            let before = battle.checkpoint();
            for end in reach::tiles(&battle, unit).unwrap().into_iter().chain([battle[unit].at]).filter(|_| !engagers.is_empty()) {
                let fully: Vec<bool> = engagers.iter().map(|&enemy| engagement::engages(&battle, enemy, battle[unit].at) == Ok(Engagement::Full)).collect();
                battle.play(&move_to(end)).unwrap();
                for (&enemy, fully) in engagers.iter().zip(fully) {
                    let stays = engagement::engages(&battle, enemy, end) != Ok(Engagement::None);
                    prop_assert!(stays || !fully, "it slipped a full engagement");
                    prop_assert!(!stays || attack::check_reach(&battle, enemy, &stats::arms(&battle, enemy)[0], (battle[enemy].at, battle[enemy].facing), unit).is_ok());
                }
                battle.unwind(before);
            }
            battle.play_on().unwrap();
        }
    }

    #[test]
    fn the_nearest_seen_enemy_is_the_one_that_a_plain_search_finds(board in prop_oneof![board(), board_of(75)]) {
        let battle = played(&board);
        for unit in battle.units() {
            let Unit { at, side, .. } = battle[unit];
            let spots = |friend: UnitId, to| sight::spots_from(&battle, friend, battle[friend].at, to);
            let is_seen = |&enemy: &UnitId| battle.units().any(|friend| battle[friend].side == side && spots(friend, battle[enemy].at));
            let nearest = battle.units().filter(|&other| battle[other].side != side).filter(is_seen).map(|enemy| at.distance(battle[enemy].at)).min();
            prop_assert_eq!(crate::ai::nearest_enemy(&battle, Actor::Unit(unit), false, None, None).map(|found| found.1), nearest);
        }
    }
}
