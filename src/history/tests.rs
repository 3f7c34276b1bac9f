use super::{Action, Edit, Game, Replay, rule_changes};
use crate::files::Save;
use crate::project::Opened;
use crate::rules::Failure;
use crate::rules::command::{Command, Move, Target};
use crate::rules::content::Id;
use crate::rules::edit::{FormationSetup, UnitSetup};
use crate::rules::state::{Actor, Area, Assault, FormationId, Key, SideId, Stored, UnitId};
use crate::script::Library;
use crate::testing::{Mods, assert_sound, document, move_to, rules_with, scenario, seeded, start, tile};
use proptest::prelude::*;

const FIELD: &str = r#"(version: 1, dice: false, size: (30, 30), sides: [
    (name: "red", formations: [(name: "f", type: "block", at: (10, 10), stance: "passive", units: {"guard": 6})]),
    (name: "blue", units: [(name: "e", type: "guard", at: (25, 25), stance: "passive")])])"#;

fn trial(hitpoints: u32, formation: &str) -> String {
    format!(
        r#"acies.register_unit("guard", {{ category = "melee", formations = "any", weapon = "melee", hitpoints = {hitpoints}, skills = {{ "dodge" }} }})
        acies.register_status("proud", {{}})
        acies.on("turn_ended", function(battle) battle.storage.turns = (battle.storage.turns or 0) + 1 end)
        {formation}"#
    )
}

fn block(fields: &str) -> String {
    trial(100, &format!(r#"acies.register_formation("block", {{ min = 2, {fields} }})"#))
}

fn field() -> (Mods, Game) {
    let mods = Mods::with(&block("width = 3, bonus = { speed = 0.5 }, penalty = { speed = 0.1 }"));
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

fn places(game: &Game) -> Vec<crate::grid::Tile> {
    game.battle().units().map(|unit| game.battle()[unit].at).collect()
}

#[test]
fn a_reload_keeps_shares_of_health_cooldowns_statuses_and_storage() {
    let (mods, mut game) = field();
    game.run(2).unwrap();
    console(
        &mut game,
        r#"u = battle:unit(1) battle:damage(u, 40) battle:add_status(u, "proud", 9) battle:play({ unit = u, skill = "dodge" })"#,
    );
    let before = places(&game);
    for _ in 0..3 {
        reload(&mods, &mut game, &trial(200, r#"acies.register_formation("block", { width = 3 })"#), false).unwrap();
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
    let (mods, mut game) = field();
    console(&mut game, r#"e = battle:unit("e") battle:push(e, { 8, 12 }) battle:face(e, "NE")"#);
    let pinned = game.battle().unit_at(tile(9, 11)).unwrap();
    let before = places(&game);
    reload(&mods, &mut game, &block("width = 6"), false).unwrap();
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
        (block(r#"shape = "m m m m m""#), "would lose their slots in f: Guard 6"),
        (trial(100, ""), "the formation `trial:block` is gone, so these would disband: f"),
        (r#"acies.register_formation("block", { width = 3 })"#.to_owned(), "the unit `trial:guard` is gone"),
    ];
    for (lua, named) in cases {
        let (mods, mut game) = field();
        let digest = game.battle().digest();
        let rules = game.battle().rules().clone();
        let losses = reload(&mods, &mut game, &lua, false).unwrap_err();
        assert!(losses.iter().any(|loss| loss.contains(named)), "{losses:?}");
        assert!(game.battle().digest() == digest && std::rc::Rc::ptr_eq(&rules, game.battle().rules()));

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
    let (mods, game) = field();
    mods.write("trial/init.lua", &block("width = 3, bonus = { speed = 0.5 }, penalty = { speed = 0.2 }"));
    assert_eq!(rule_changes(game.battle().rules(), &mods.rules()), ["trial:block: speed penalty 0.1 → 0.2"]);
}

#[test]
fn a_reload_frees_the_rules_before_it() {
    let (mods, mut game) = field();
    let library = mods.library();
    for _ in 0..1000 {
        let old = std::rc::Rc::downgrade(game.battle().rules());
        game.reload(library.load(&Default::default()).into_rules().unwrap(), false).unwrap().unwrap();
        assert_eq!(old.strong_count(), 0);
    }
    assert_eq!(game.record().steps.len(), 1);
}

#[test]
fn the_timeline_keeps_the_future_until_play_goes_on() {
    let (mods, mut game) = field();
    let mut starts = vec![game.battle().digest()];
    for turn in 1..6 {
        if turn == 3 {
            reload(&mods, &mut game, &block("width = 6"), false).unwrap();
        }
        game.run(1).unwrap();
        starts.push(game.battle().digest());
    }
    console(&mut game, "battle:damage(battle:unit(1), 1)");
    let present = game.battle().digest();
    for turn in [2, 5, 1, 6, 3] {
        game.scrub(Some(turn)).unwrap();
        assert_eq!((&game.battle().digest(), game.last_turn()), (&starts[turn as usize - 1], 6));
    }
    game.scrub(None).unwrap();
    assert_eq!(game.battle().digest(), present);
    game.scrub(Some(2)).unwrap();
    game.play_on().unwrap();
    assert_eq!((game.last_turn(), game.is_in_the_past(), game.record().steps.len()), (2, false, 0));
}

#[test]
fn undo_brings_back_the_turns_that_playing_on_gave_up() {
    let (_mods, mut game) = field();
    game.run(5).unwrap();
    let first = game.battle().digest();
    game.scrub(Some(2)).unwrap();
    let parting = game.battle().digest();
    game.mark_for_undo();
    game.branch();
    game.run(1).unwrap();
    console(&mut game, "battle:damage(battle:unit(1), 1)");
    let second = game.battle().digest();

    game.undo().unwrap();
    assert_eq!(game.last_turn(), 3);
    game.undo().unwrap();
    assert_eq!((game.battle().digest(), game.last_turn()), (parting, 6));
    game.redo();
    assert_eq!((game.battle().digest(), game.record().steps.len()), (second, 1));

    // Even once a look at another turn has cleared the steps in between.
    game.scrub(Some(1)).unwrap();
    game.undo().unwrap();
    game.scrub(None).unwrap();
    assert_eq!((game.battle().digest(), game.record().steps.len()), (first, 0));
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
    game.scrub(Some(thinned)).unwrap();
    assert_eq!(game.battle().digest(), starts[thinned as usize - 1]);
}

#[test]
fn what_if_finds_the_first_difference_and_lets_stances_take_over() {
    let (mods, mut game) = field();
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
    assert_eq!((slower.same, slower.skipped_commands, slower.replayed.turns), (false, 1, 2));
    assert_eq!(slower.first_difference.unwrap().recorded, "e moves to (21, 25)");
}

/// Any action at all, legal or not, on the demo.
fn action() -> impl Strategy<Value = Action> {
    let unit = || (0..80_u32).prop_map(UnitId);
    let place = || (-2..40, -2..26).prop_map(crate::grid::Tile::from);
    let formation = || (0..7_u32).prop_map(FormationId);
    let facing = || prop::sample::select(&crate::grid::Facing::ALL[..]);
    let id = |ids: &'static [&'static str]| prop::sample::select(ids).prop_map(|id| Id::from(&format!("base:{id}")));
    let kind = || id(&["box", "wedge", "testudo", "phalanx", "open_line", "closed_column", "nothing"]);
    let actor = || prop_oneof![unit().prop_map(Actor::Unit), formation().prop_map(Actor::Formation)];
    let journey = || {
        (prop::option::of(place()), prop::collection::vec(place(), 0..3), prop::option::of(facing()))
            .prop_map(|(to, via, facing)| Move { to, via, facing })
    };
    let simple = || {
        prop_oneof![
            journey().prop_map(Command::Move),
            (place(), prop_oneof![0..9_u32, Just(u32::MAX)]).prop_map(|(centre, radius)| Command::AttackArea(
                Assault { step_out: radius, ..Assault::on(Area { centre, radius }) }
            )),
            unit().prop_map(Command::Attack),
            (id(&["dodge", "heal", "nothing"]), unit())
                .prop_map(|(skill, unit)| Command::Skill(skill, Target::Unit(unit))),
            kind().prop_map(Command::Become),
            Just(Command::Hold),
            Just(Command::Pass),
        ]
    };
    let run_of_units =
        || (0..70_u32, 0..20_u32).prop_map(|(first, count)| (first..first + count).map(UnitId).collect::<Vec<_>>());
    let edit = prop_oneof![
        (0..3_u32, id(&["hero", "archer", "worker"]), place(), facing()).prop_map(|(side, kind, at, facing)| {
            Edit::PlaceUnit(SideId(side), UnitSetup { name: None, kind, at, facing, stance: None })
        }),
        (kind(), place(), facing(), 0..14_u32).prop_map(|(kind, at, facing, count)| {
            Edit::PlaceFormation(
                SideId(0),
                FormationSetup {
                    name: None,
                    kind,
                    at,
                    facing,
                    stance: None,
                    units: vec![("base:swordsman".into(), count)],
                    loose: false,
                    params: Default::default(),
                },
            )
        }),
        (actor(), place(), facing()).prop_map(|(actor, at, facing)| Edit::Relocate(actor, at, facing)),
        run_of_units().prop_map(Edit::Remove),
        (prop::collection::vec(place(), 0..60), id(&["water", "forest", "grass"]))
            .prop_map(|(tiles, terrain)| Edit::Paint(tiles, terrain)),
        (0..45, 0..30).prop_map(|(width, height)| Edit::Resize(width, height)),
    ];
    prop_oneof![
        3 => simple().prop_map(Action::Play),
        1 => (unit(), simple()).prop_map(|(unit, own)| Action::Play(Command::Member(unit, Box::new(own)))),
        3 => (actor(), simple()).prop_map(|(actor, command)| Action::Order(actor, command)),
        1 => (run_of_units(), journey(), prop::option::of(0..9_u32)).prop_map(|(units, order, width)| Action::OrderGroup { units, order, width }),
        2 => (kind(), run_of_units()).prop_map(|(kind, units)| Action::Form(kind, units)),
        1 => (formation(), unit()).prop_map(|(formation, unit)| Action::Join(formation, unit)),
        1 => unit().prop_map(Action::Leave),
        1 => (formation(), kind()).prop_map(|(formation, kind)| Action::Become(formation, kind)),
        1 => formation().prop_map(Action::Disband),
        1 => (actor(), id(&["skirmish", "defensive", "stand_ground"])).prop_map(|(actor, stance)| Action::SetStance(actor, Some(stance))),
        3 => edit.prop_map(Action::Edit),
    ]
}

fn reopened(opened: &Opened, game: &Game, library: &Library) -> Game {
    let (_, loaded) = opened.load(library, &Default::default()).unwrap();
    let text = opened.to_save(game, loaded.saved_mods(), &[], &Default::default()).into_ron().unwrap();
    assert!(Save::is_save(&document(&text)));
    let again = Opened::parse(&document(&text)).unwrap();
    let (rules, loaded) = again.load(library, &Default::default()).unwrap();
    again.start(&rules, &loaded.saved_mods()).unwrap().game
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_stream_of_commands_leaves_a_sound_battle_that_saves_and_replays(stream in prop::collection::vec((action(), 0..25, 0..12), 1..40)) {
        let library = Library::scan(&[]);
        let opened = Opened::parse(&library.scenario("demo").unwrap()).unwrap();
        let rules = rules_with(&[]);
        let mut game = Game::new(opened.fresh_battle(&rules).unwrap());
        for (action, entries, whim) in stream {
            let before = game.battle().digest();
            match game.act(action) {
                Err(Failure::Fault(fault)) => prop_assert!(false, "{}", fault),
                Err(Failure::Refused(_)) => prop_assert_eq!(game.battle().digest(), before),
                Ok(_) if whim == 0 => game.undo().unwrap(),
                Ok(_) => {}
            }
            assert_sound(game.battle());
            (0..entries * (whim % 3)).for_each(|_| game.play_on().unwrap());
        }
        let resumed = reopened(&opened, &game, &library);
        prop_assert_eq!(resumed.battle().digest(), game.battle().digest());
        let mut replay = Replay::of(resumed.battle(), resumed.record(), opened.fresh_battle(&rules).unwrap());
        while replay.advance().unwrap() {}
        let comparison = replay.compare(resumed.battle(), resumed.record());
        prop_assert!(comparison.same, "{:?}", comparison);
    }

    #[test]
    fn a_resumed_battle_ends_as_an_unbroken_one(pick in 0..100_usize, seed in any::<u64>(), cuts in prop::collection::vec(0..300, 1..4), switches in any::<u32>()) {
        let library = Library::scan(&[]);
        let examples: Vec<_> = library.scenarios().into_iter().filter(|(name, _)| name.contains(':') || name == "demo").collect();
        let mut opened = Opened::parse(&examples[pick % examples.len()].1).unwrap();
        let optional = library.mods.values().filter(|source| source.manifest.optional && source.manifest.replaces.is_empty()).enumerate();
let switches = if opened.scenario.mods == ["muskets"] { 0 } else { switches };
        opened.scenario.mods.extend(optional.filter(|(bit, _)| switches >> bit & 3 != 0).map(|(_, source)| source.id.clone()));
        (opened.scenario.seed, opened.scenario.turn_limit) = (Some(seed), Some(15));
        let fresh = || Game::new(opened.fresh_battle(&opened.load(&library, &Default::default()).unwrap().0).unwrap());
        let mut unbroken = fresh();
        let mut resumed = fresh();
        for entries in cuts {
            (0..entries).for_each(|_| resumed.play_on().unwrap());
            resumed = reopened(&opened, &resumed, &library);
        }
        [&mut unbroken, &mut resumed].into_iter().for_each(|game| game.run(u32::MAX).unwrap());
        prop_assert_eq!(resumed.battle().digest(), unbroken.battle().digest());
        prop_assert_eq!(&resumed.record().deeds, &unbroken.record().deeds);
    }
}
