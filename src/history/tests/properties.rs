//! Saving and replaying, under random actions and at random moments.

use crate::files::Save;
use crate::grid::{Facing, Tile};
use crate::history::{Action, Edit, Game, Replay};
use crate::project::Opened;
use crate::rules::Failure;
use crate::rules::command::{Command, Move, Target};
use crate::rules::content::Id;
use crate::rules::edit::{FormationSetup, UnitSetup};
use crate::rules::state::{Actor, Area, Assault, FormationId, SideId, UnitId};
use crate::script::Library;
use crate::testing::{assert_sound, document, rules_with, seeded};
use proptest::prelude::*;

fn unit() -> impl Strategy<Value = UnitId> {
    (0..80_u32).prop_map(UnitId)
}

fn run_of_units() -> impl Strategy<Value = Vec<UnitId>> {
    (0..70_u32, 0..20_u32).prop_map(|(first, count)| (first..first + count).map(UnitId).collect())
}

fn formation() -> impl Strategy<Value = FormationId> {
    (0..7_u32).prop_map(FormationId)
}

fn actor() -> impl Strategy<Value = Actor> {
    prop_oneof![unit().prop_map(Actor::Unit), formation().prop_map(Actor::Formation)]
}

fn place() -> impl Strategy<Value = Tile> {
    (-2..40, -2..26).prop_map(Tile::from)
}

fn facing() -> impl Strategy<Value = Facing> {
    prop::sample::select(&Facing::ALL[..])
}

fn base_id(names: &'static [&'static str]) -> impl Strategy<Value = Id> {
    prop::sample::select(names).prop_map(|name| Id::from(&format!("base:{name}")))
}

fn formation_type() -> impl Strategy<Value = Id> {
    base_id(&["box", "wedge", "testudo", "phalanx", "open_line", "closed_column", "nothing"])
}

fn move_order() -> impl Strategy<Value = Move> {
    (prop::option::of(place()), prop::collection::vec(place(), 0..3), prop::option::of(facing()))
        .prop_map(|(to, via, facing)| Move { to, via, facing })
}

fn command() -> impl Strategy<Value = Command> {
    let radius = prop_oneof![0..9_u32, Just(u32::MAX)];
    let assault = (place(), radius)
        .prop_map(|(centre, radius)| Assault { step_out: radius, ..Assault::on(Area { centre, radius }) });
    let skill = base_id(&["dodge", "heal", "nothing"]);
    prop_oneof![
        move_order().prop_map(Command::Move),
        assault.prop_map(Command::AttackArea),
        unit().prop_map(Command::Attack),
        (skill, unit()).prop_map(|(skill, unit)| Command::Skill(skill, Target::Unit(unit))),
        formation_type().prop_map(Command::Become),
        Just(Command::Hold),
        Just(Command::Pass),
    ]
}

fn edit() -> impl Strategy<Value = Edit> {
    let unit_type = base_id(&["hero", "archer", "worker"]);
    let place_unit = (0..3_u32, unit_type, place(), facing()).prop_map(|(side, kind, at, facing)| {
        Edit::PlaceUnit(SideId(side), UnitSetup { name: None, kind, at, facing, stance: None })
    });
    let place_formation = (formation_type(), place(), facing(), 0..14_u32).prop_map(|(kind, at, facing, count)| {
        let units = vec![("base:swordsman".into(), count)];
        let params = Default::default();
        let setup = FormationSetup { name: None, kind, at, facing, stance: None, units, loose: false, params };
        Edit::PlaceFormation(SideId(0), setup)
    });
    let terrain = base_id(&["water", "forest", "grass"]);
    prop_oneof![
        place_unit,
        place_formation,
        (actor(), place(), facing()).prop_map(|(actor, at, facing)| Edit::Relocate(actor, at, facing)),
        run_of_units().prop_map(Edit::Remove),
        (prop::collection::vec(place(), 0..60), terrain).prop_map(|(tiles, terrain)| Edit::Paint(tiles, terrain)),
        (0..45, 0..30).prop_map(|(width, height)| Edit::Resize(width, height)),
    ]
}

/// Any action at all on the demo, whether legal or not.
fn action() -> impl Strategy<Value = Action> {
    let order_group = (run_of_units(), move_order(), prop::option::of(0..9_u32))
        .prop_map(|(units, order, width)| Action::OrderGroup { units, order, width });
    let stance = base_id(&["skirmish", "defensive", "stand_ground"]);
    prop_oneof![
        3 => command().prop_map(Action::Play),
        1 => (unit(), command()).prop_map(|(unit, command)| Action::Play(Command::Member(unit, Box::new(command)))),
        3 => (actor(), command()).prop_map(|(actor, command)| Action::Order(actor, command)),
        1 => order_group,
        2 => (formation_type(), run_of_units()).prop_map(|(kind, units)| Action::Form(kind, units)),
        1 => (formation(), unit()).prop_map(|(formation, unit)| Action::Join(formation, unit)),
        1 => unit().prop_map(Action::Leave),
        1 => (formation(), formation_type()).prop_map(|(formation, kind)| Action::Become(formation, kind)),
        1 => formation().prop_map(Action::Disband),
        1 => (actor(), stance).prop_map(|(actor, stance)| Action::SetStance(actor, Some(stance))),
        3 => edit().prop_map(Action::Edit),
    ]
}

/// A player's action, and what follows it.
#[derive(Debug)]
struct Round {
    action: Action,
    is_undone: bool,
    /// How many entries then play by themselves.
    entries: i32,
}

fn round() -> impl Strategy<Value = Round> {
    (action(), 0..25, 0..12).prop_map(|(action, entries, roll): (Action, i32, i32)| Round {
        action,
        is_undone: roll == 0,
        entries: entries * (roll % 3),
    })
}

fn play_entries(game: &mut Game, count: i32) {
    for _ in 0..count {
        game.play_on().unwrap();
    }
}

fn fresh_game(opened: &Opened, library: &Library) -> Game {
    let (rules, _) = opened.load(library, &Default::default()).unwrap();
    Game::new(opened.fresh_battle(&rules).unwrap())
}

fn save_and_reopen(opened: &Opened, game: &Game, library: &Library) -> Game {
    let (_, loaded) = opened.load(library, &Default::default()).unwrap();
    let text = opened.to_save(game, loaded.saved_mods(), &[], &Default::default()).into_ron().unwrap();
    assert!(Save::is_save(&document(&text)));

    let reopened = Opened::parse(&document(&text)).unwrap();
    let (rules, loaded) = reopened.load(library, &Default::default()).unwrap();
    reopened.start(&rules, &loaded.saved_mods()).unwrap().game
}

/// Opens the demo or one of the mods' scenarios. The bits of `switches` choose which optional mods are added.
fn open_example(library: &Library, pick: usize, switches: u32) -> Opened {
    let scenarios = library.scenarios().into_iter();
    let examples: Vec<_> = scenarios.filter(|(name, _)| name.contains(':') || name == "demo").collect();
    let (_, example) = &examples[pick % examples.len()];
    let mut opened = Opened::parse(example).unwrap();
    if opened.scenario.mods == ["muskets"] {
        return opened;
    }

    let optional =
        library.mods.values().filter(|source| source.manifest.optional && source.manifest.replaces.is_empty());
    for (bit, source) in optional.enumerate() {
        // Testing two bits adds each mod three times in four.
        if (switches >> bit) & 3 != 0 {
            opened.scenario.mods.push(source.id.clone());
        }
    }
    opened
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_stream_of_commands_leaves_a_sound_battle_that_saves_and_replays(
        rounds in prop::collection::vec(round(), 1..40),
    ) {
        let library = Library::scan(&[]);
        let opened = Opened::parse(&library.scenario("demo").unwrap()).unwrap();
        let rules = rules_with(&[]);
        let mut game = Game::new(opened.fresh_battle(&rules).unwrap());

        for round in rounds {
            let before = game.battle().digest();
            match game.act(round.action) {
                Err(Failure::Fault(fault)) => prop_assert!(false, "{}", fault),
                Err(Failure::Refused(_)) => prop_assert_eq!(game.battle().digest(), before),
                Ok(_) if round.is_undone => game.undo().unwrap(),
                Ok(_) => {}
            }
            assert_sound(game.battle());
            play_entries(&mut game, round.entries);
        }

        let resumed = save_and_reopen(&opened, &game, &library);
        prop_assert_eq!(resumed.battle().digest(), game.battle().digest());

        let mut replay = Replay::of(resumed.battle(), resumed.record(), opened.fresh_battle(&rules).unwrap());
        while replay.advance().unwrap() {}
        let comparison = replay.compare(resumed.battle(), resumed.record());
        prop_assert!(comparison.same, "{:?}", comparison);
    }

    #[test]
    fn a_resumed_battle_ends_as_an_unbroken_one(
        pick in 0..100_usize,
        seed in any::<u64>(),
        entries_between_saves in prop::collection::vec(0..300, 1..4),
        switches in any::<u32>(),
    ) {
        let library = Library::scan(&[]);
        let mut opened = open_example(&library, pick, switches);
        opened.scenario.seed = Some(seed);
        opened.scenario.turn_limit = Some(15);

        let mut unbroken = fresh_game(&opened, &library);
        let mut resumed = fresh_game(&opened, &library);
        for entries in entries_between_saves {
            play_entries(&mut resumed, entries);
            resumed = save_and_reopen(&opened, &resumed, &library);
        }
        unbroken.run(u32::MAX).unwrap();
        resumed.run(u32::MAX).unwrap();

        prop_assert_eq!(resumed.battle().digest(), unbroken.battle().digest());
        prop_assert_eq!(&resumed.record().log, &unbroken.record().log);
    }
}
