use super::{Action, Game, Replay, rule_changes};
use crate::grid::Tile;
use crate::rules::state::{FormationId, Key, Stored};
use crate::testing::{Mods, assert_sound, move_to, rules_with, scenario, start, tile};
use std::rc::Rc;

mod properties;

const FIELD: &str = r#"(version: 1, dice: false, size: (30, 30), sides: [
    (name: "red", formations: [(name: "f", type: "block", at: (10, 10), stance: "passive", units: {"guard": 6})]),
    (name: "blue", units: [(name: "e", type: "guard", at: (25, 25), stance: "passive")])])"#;

fn trial_mod(hitpoints: u32, formation: &str) -> String {
    format!(
        r#"acies.register_unit("guard", {{ category = "melee", formations = "any", weapon = "melee", hitpoints = {hitpoints}, skills = {{ "dodge" }} }})
        acies.register_status("proud", {{}})
        acies.on("turn_ended", function(battle) battle.storage.turns = (battle.storage.turns or 0) + 1 end)
        {formation}"#
    )
}

fn mod_with_block(fields: &str) -> String {
    trial_mod(100, &format!(r#"acies.register_formation("block", {{ min = 2, {fields} }})"#))
}

fn new_game() -> (Mods, Game) {
    let mods = Mods::with(&mod_with_block("width = 3, bonus = { speed = 0.5 }, penalty = { speed = 0.1 }"));
    let game = Game::new(start(&scenario(FIELD), &mods.rules()));
    (mods, game)
}

fn reload(mods: &Mods, game: &mut Game, lua: &str, forced: bool) -> Result<(), Vec<String>> {
    mods.write("trial/init.lua", lua);
    game.reload(mods.rules(), forced).unwrap()
}

fn console(game: &mut Game, code: &str) -> String {
    game.act(Action::Console(code.to_owned())).unwrap()
}

fn places(game: &Game) -> Vec<Tile> {
    game.battle().units().map(|unit| game.battle()[unit].at).collect()
}

#[test]
fn a_reload_keeps_shares_of_health_cooldowns_statuses_and_storage() {
    let (mods, mut game) = new_game();
    game.run(2).unwrap();
    console(
        &mut game,
        r#"u = battle:unit(1) battle:damage(u, 40) battle:add_status(u, "proud", 9) battle:play({ unit = u, skill = "dodge" })"#,
    );
    let before = places(&game);
    for _ in 0..3 {
        reload(&mods, &mut game, &trial_mod(200, r#"acies.register_formation("block", { width = 3 })"#), false)
            .unwrap();
    }
    assert_eq!(
        console(
            &mut game,
            r#"battle:unit(1).hp, battle:unit(1):has_status("proud"), battle:unit(1):cooldown("dodge")"#
        ),
        "120, true, 3"
    );
    assert_eq!(places(&game), before);
    game.run(1).unwrap();
    let storage = &game.battle().state().storage;
    assert_eq!(
        storage.get(storage.table_of("trial").unwrap(), &Key::Text("turns".into())),
        Some(&Stored::Number(3.0)),
        "a handler doubled"
    );
}

#[test]
fn changed_slots_set_down_those_not_engaged_as_one_step_for_undo() {
    let (mods, mut game) = new_game();
    console(&mut game, r#"e = battle:unit("e") battle:push(e, { 8, 12 }) battle:face(e, "NE")"#);
    let pinned = game.battle().unit_at(tile(9, 11)).unwrap();
    let before = places(&game);
    reload(&mods, &mut game, &mod_with_block("width = 6"), false).unwrap();
    let battle = game.battle();
    for (slot, unit) in battle[FormationId(0)].seated() {
        assert_eq!(battle[unit].at, if unit == pinned { tile(9, 11) } else { battle[FormationId(0)].slot_tile(slot) });
    }
    assert_eq!(battle.units().filter(|&unit| battle[unit].at.y == 10).count(), 5);
    game.undo().unwrap();
    assert_eq!(places(&game), before);
}

#[test]
fn a_reload_that_costs_something_is_held_back_and_names_it() {
    let cases = [
        (mod_with_block(r#"shape = "m m m m m""#), "would lose their slots in f: Guard 6"),
        (trial_mod(100, ""), "the formation `trial:block` is gone, so these would disband: f"),
        (r#"acies.register_formation("block", { width = 3 })"#.to_owned(), "the unit `trial:guard` is gone"),
    ];
    for (lua, named) in cases {
        let (mods, mut game) = new_game();
        let digest = game.battle().digest();
        let rules = game.battle().rules().clone();
        let losses = reload(&mods, &mut game, &lua, false).unwrap_err();
        assert!(losses.iter().any(|loss| loss.contains(named)), "{losses:?}");
        assert_eq!(game.battle().digest(), digest);
        assert!(Rc::ptr_eq(&rules, game.battle().rules()));

        reload(&mods, &mut game, &lua, true).unwrap();
        assert_sound(game.battle());
        assert!(game.battle().formations().all(|formation| game.battle().state().members(formation).len() < 6));
        game.undo().unwrap();
        assert_eq!(game.battle().digest(), digest);
        game.run(2).unwrap();
    }
}

#[test]
fn a_reload_says_what_changed() {
    let (mods, game) = new_game();
    mods.write("trial/init.lua", &mod_with_block("width = 3, bonus = { speed = 0.5 }, penalty = { speed = 0.2 }"));
    assert_eq!(rule_changes(game.battle().rules(), &mods.rules()), ["trial:block: speed penalty 0.1 → 0.2"]);
}

#[test]
fn a_reload_frees_the_rules_before_it() {
    let (mods, mut game) = new_game();
    let library = mods.library();
    for _ in 0..1000 {
        let old = Rc::downgrade(game.battle().rules());
        game.reload(library.load(&Default::default()).into_rules().unwrap(), false).unwrap().unwrap();
        assert_eq!(old.strong_count(), 0);
    }
    assert_eq!(game.record().steps.len(), 1);
}

#[test]
fn the_timeline_keeps_the_future_until_play_goes_on() {
    let (mods, mut game) = new_game();
    let mut starts = vec![game.battle().digest()];
    for turn in 1..6 {
        if turn == 3 {
            reload(&mods, &mut game, &mod_with_block("width = 6"), false).unwrap();
        }
        game.run(1).unwrap();
        starts.push(game.battle().digest());
    }
    console(&mut game, "battle:damage(battle:unit(1), 1)");

    let present = game.battle().digest();
    for turn in [2, 5, 1, 6, 3] {
        game.go_to_turn(Some(turn)).unwrap();
        assert_eq!(game.battle().digest(), starts[turn as usize - 1]);
        assert_eq!(game.last_turn(), 6);
    }
    game.go_to_turn(None).unwrap();
    assert_eq!(game.battle().digest(), present);
    game.go_to_turn(Some(2)).unwrap();
    game.play_on().unwrap();
    assert_eq!(game.last_turn(), 2);
    assert!(!game.is_in_the_past());
    assert_eq!(game.record().steps.len(), 0);
}

#[test]
fn undo_brings_back_the_turns_that_playing_on_gave_up() {
    let (_mods, mut game) = new_game();
    game.run(5).unwrap();
    let first = game.battle().digest();
    game.go_to_turn(Some(2)).unwrap();
    let branch_point = game.battle().digest();
    game.mark_for_undo();
    game.branch();
    game.run(1).unwrap();
    console(&mut game, "battle:damage(battle:unit(1), 1)");
    let second = game.battle().digest();

    game.undo().unwrap();
    assert_eq!(game.last_turn(), 3);
    game.undo().unwrap();
    assert_eq!(game.battle().digest(), branch_point);
    assert_eq!(game.last_turn(), 6);
    game.redo();
    assert_eq!(game.battle().digest(), second);
    assert_eq!(game.record().steps.len(), 1);

    // The first branch comes back even after a look at another turn has cleared the steps in between.
    game.go_to_turn(Some(1)).unwrap();
    game.undo().unwrap();
    game.go_to_turn(None).unwrap();
    assert_eq!(game.battle().digest(), first);
    assert_eq!(game.record().steps.len(), 0);
}

#[test]
fn thinned_snapshots_are_played_again_from_earlier_ones() {
    let crowd = r#"(version: 1, size: (70, 70), sides: [(formations: [(type: "syntagma", at: (34, 34), stance: "passive", units: {"spearman": 3600})])])"#;
    let mut game = Game::new(start(&scenario(crowd), &rules_with(&[])));
    let mut starts = Vec::new();
    for _ in 0..45 {
        starts.push(game.battle().digest());
        console(&mut game, "battle:damage(battle:unit(battle.turn), 1)");
        game.run(1).unwrap();
    }
    let kept: Vec<u32> = game.record().snapshots.iter().map(|snapshot| snapshot.state.progress.turn).collect();
    let thinned = (1..45).find(|turn| !kept.contains(turn)).unwrap();
    assert_eq!(game.record().steps.len(), 45);
    game.go_to_turn(Some(thinned)).unwrap();
    assert_eq!(game.battle().digest(), starts[thinned as usize - 1]);
}

#[test]
fn what_if_finds_the_first_difference_and_lets_stances_take_over() {
    let (mods, mut game) = new_game();
    game.play_on().unwrap();
    game.act(Action::Play(move_to(tile(21, 25)))).unwrap();
    game.run(2).unwrap();
    let compare = |rules| {
        let mut replay = Replay::of(game.battle(), game.record(), start(&scenario(FIELD), &rules));
        while replay.advance().unwrap() {}
        replay.compare(game.battle(), game.record())
    };
    assert!(compare(mods.rules()).same);
    mods.write("trial/slow.lua", r#"acies.override("unit", "guard", { speed = 2 })"#);
    let slower = compare(mods.rules());
    assert!(!slower.same);
    assert_eq!(slower.skipped_commands, 1);
    assert_eq!(slower.replayed.turns, 2);
    assert_eq!(slower.first_difference.unwrap().recorded, "e moves to (21, 25)");
}
