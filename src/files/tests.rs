use super::{Player, decode, text};
use crate::history::{Action, Game, LogEntry, Replay, Step};
use crate::project::Opened;
use crate::rules::Battle;
use crate::rules::content::{Category, ModifierKind, Ruleset, Stat, parse_shape};
use crate::rules::state::{Key, Life, Mark, Order, Progress, Settings, SideId, Status, Stored};
use crate::script::Library;
use crate::testing::{document, scenario, seeded, start, tile};
use proptest::prelude::*;

// Each was written by the version that it names, and must never be regenerated.
const SCENARIO_V1: &str = include_str!("../../tests/formats/v1/scenario.ron");
const SAVE_V1: &str = include_str!("../../tests/formats/v1/save.ron");
const SAVE_V2: &str = include_str!("../../tests/formats/v2/save.ron");
const SHAKEN_V2: &str = include_str!("../../tests/formats/v2/shaken.ron");
const SAVE_V3: &str = include_str!("../../tests/formats/v3/save.ron");

thread_local! {
    static RULES: std::rc::Rc<Ruleset> = frozen_library().load(&Default::default()).into_rules().unwrap();
}

fn frozen_library() -> Library {
    Library::scan(&[concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/v1/mods").into()])
}

#[test]
fn a_scenario_of_version_1_opens_whole() {
    let scenario = scenario(SCENARIO_V1);
    let battle = RULES.with(|rules| start(&scenario, rules));
    assert_eq!(battle.state().settings, Settings { seed: 7, dice: true, turn_limit: 50 });
    assert_eq!((scenario.sides[0].player, battle[SideId(0)].faction.as_deref()), (Player::Human, Some("roman")));
    assert_eq!(battle.sides().map(|side| battle.occupancy().living(side)).collect::<Vec<_>>(), [8, 5]);
    let scout = &battle[battle.state().unit_named("scout").unwrap()];
    assert_eq!((scout.at, scout.facing.name(), scout.stance), (tile(1, 1), "E", Some("relic:charge".into())));
    assert_eq!(battle.terrain_at(tile(6, 0)).unwrap().about.id, "base:forest");
}

#[test]
fn a_save_of_version_1_opens_whole_and_replays() {
    let library = frozen_library();
    let opened = Opened::parse(&document(SAVE_V1)).unwrap();
    let (rules, loaded) = opened.load(&library, &crate::testing::without_battle_model()).unwrap();
    let mut game = opened.start(&rules, &loaded.saved_mods()).unwrap().game;
    let battle = game.battle();
    let record = game.record();
    assert_eq!((battle.turn(), record.snapshots.len(), record.steps.len()), (4, 4, 19));
    assert_eq!(battle[battle.state().unit_named("scout").unwrap()].statuses[0].id, "relic:blessed");
    assert_eq!(battle.state().marks.values().map(|mark| mark.label.as_str()).collect::<Vec<_>>(), ["here"]);
    let mut replay = Replay::of(battle, record, opened.fresh_battle(&rules).unwrap());
    while replay.advance().unwrap() {}
    assert_eq!(replay.compare(battle, record).skipped_commands, 0);
    assert_eq!(game.act(Action::Console("battle.storage.kept".to_owned())).unwrap(), r#"{ 1.5, "two", true, scout }"#);
    game.run(u32::MAX).unwrap();
}

#[test]
fn a_save_of_version_2_keeps_how_far_units_have_walked() {
    let opened = Opened::parse(&document(SAVE_V2)).unwrap();
    let (rules, loaded) = opened.load(&frozen_library(), &Default::default()).unwrap();
    let game = opened.start(&rules, &loaded.saved_mods()).unwrap().game;
    let battle = game.battle();
    assert_eq!(battle[battle.unit_at(tile(13, 5)).unwrap()].turn.walked, 1);
}

#[test]
fn men_who_were_shaken_in_a_save_of_version_2_stay_so() {
    let opened = Opened::parse(&document(SHAKEN_V2)).unwrap();
    let (rules, loaded) = opened.load(&Library::scan(&[]), &Default::default()).unwrap();
    let mut game = opened.start(&rules, &loaded.saved_mods()).unwrap().game;
    let mut ask = |code: &str| game.act(Action::Console(code.to_owned())).unwrap();
    assert_eq!(ask("select(2, battle:formation('caught'):gauge('cohesion'))"), r#""wavering""#);
    ask("for _, body in ipairs(battle:formations()) do battle:set_stance(body, 'passive') end");
    game.run(1).unwrap();
    let shock = game.act(Action::Console("battle:formation('caught'):meter('shock')".to_owned())).unwrap();
    assert!(shock.parse::<f64>().unwrap() > 2.0 / 3.0, "{shock}");
}

#[test]
fn a_save_of_version_3_keeps_the_map_of_each_turn() {
    let folder = |version| format!("{}/tests/formats/{version}/mods", env!("CARGO_MANIFEST_DIR")).into();
    let library = Library::scan(&[folder("v1"), folder("v3")]);
    let opened = Opened::parse(&document(SAVE_V3)).unwrap();
    let (rules, loaded) = opened.load(&library, &Default::default()).unwrap();
    let game = opened.start(&rules, &loaded.saved_mods()).unwrap().game;
    let mut woods = Vec::new();
    for snapshot in &game.record().snapshots {
        let map = &snapshot.state.map;
        woods.push(map.tiles.iter().filter(|&&place| &*map.legend[usize::from(place)] == "base:forest").count());
    }
    assert_eq!(woods, [1, 2, 3]);
    assert!(game.record().log.iter().any(|entry| matches!(entry, LogEntry::About(..))));
}

#[test]
fn a_save_too_large_to_open_gives_up_its_history_and_still_replays() {
    let library = Library::scan(&[]);
    let opened = Opened::parse(&library.scenario("demo").unwrap()).unwrap();
    let (rules, loaded) = opened.load(&library, &Default::default()).unwrap();
    let mut game = opened.start(&rules, &[]).unwrap().game;
    game.run(12).unwrap();
    let save = opened.to_save(&game, loaded.saved_mods(), &[], &Default::default());
    let mut most = save.clone().into_ron().unwrap().len();
    let mut has_dropped_entries = false;
    while let Ok(text) = save.clone().into_ron_within(most) {
        assert!(text.len() <= most);
        let record = super::Save::parse(&document(&text)).unwrap().record;
        let mut replay = Replay::of(game.battle(), &record, opened.fresh_battle(&rules).unwrap());
        while replay.advance().unwrap() {}
        assert!(replay.compare(game.battle(), &record).same);
        has_dropped_entries |= record.log_dropped > 0;
        most = text.len() * 9 / 10;
    }
    assert!(has_dropped_entries);
}

/// Each variant and field that a save takes from a type of the engine, as version 1 spells it.
#[test]
fn a_rename_in_rust_cannot_change_the_format() {
    fn assert_spelled<T: serde::Serialize + serde::de::DeserializeOwned>(values: &[&str]) {
        let options = text::ron_options();
        for value in values {
            assert_eq!(options.to_string(&options.from_str::<T>(value).unwrap()).unwrap(), *value);
        }
    }
    let list = |values: &'static str| values.split_whitespace().collect::<Vec<_>>();
    assert_spelled::<Action>(&list(
        r#"Play(Pass) Play(Hold) Play(Attack(1)) Play(Become("b")) Play(Member(1,Pass))
        Play(Move((to:(1,2),via:[],facing:NE)))
        Play(AttackArea((area:(centre:(1,2),radius:3),facing:N,advance:1,step_out:2,quarry:Formation(1))))
        Play(Skill("s",r#None)) Play(Skill("s",Unit(1))) Play(Skill("s",Tile((1,2))))
        Order(Unit(1),Hold) OrderGroup(units:[1],order:(to:(1,2),via:[],facing:E),width:2)
        Form("f",[1]) Join(0,1) Leave(1) Become(0,"f") Disband(0) SetStance(Formation(0),"s") Console("c") Reload
        ReserveSkill(Unit(1),"s",true)
        Edit(PlaceUnit(0,(name:"n",kind:"k",at:(1,2),facing:SE,stance:"s")))
        Edit(PlaceFormation(0,(name:"n",kind:"k",at:(1,2),facing:S,stance:"s",units:[("u",2)],loose:true)))
        Edit(Replace(0,(name:"n",kind:"k",at:(1,2),facing:S,stance:"s",units:[("u",2)],loose:false)))
        Edit(Relocate(Unit(1),(1,2),SW)) Edit(Remove([1])) Edit(Paint([(1,2)],"t")) Edit(Resize(3,4))
        Edit(Sides([(name:"n",faction:"f")])) Edit(Settings((seed:1,dice:true,turn_limit:9)))"#,
    ));
    assert_spelled::<Step>(&list(
        "(turn:1,active:(actor:Unit(0),phase:Move),action:Reload) (turn:1,active:(actor:Unit(0),phase:Attack),action:Reload)",
    ));
    assert_spelled::<LogEntry>(&list(
        r#"Turn(1) Moved(0,(1,2)) Pushed(0,(1,2)) Hit(0,1,2.5) Missed(0,1) Hurt(0,1,2.5) Used(0,"s") Died(0) Formed(0,"f")
        Disbanded(0) Note("n") About(Unit(0),"n") Ended(Won(0)) Ended(Draw)"#,
    ));
    assert_spelled::<Order>(&list(
        "Move((via:[],goal:(1,2),facing:W)) Move((via:[],goal:(1,2),facing:W,withdraws:true)) Attack(assault:(area:(centre:(1,2),radius:3),facing:NW,advance:1,step_out:0),met:true)",
    ));
    assert_spelled::<Order>(&[r#"Skill("s",Unit(1))"#]);
    assert_spelled::<Stat>(&list(
        r#"Hitpoints Regen Speed Sight Initiative ArmourWeight Accuracy AttackRate Range Splash MeleeDamage
        PierceDamage CrushDamage MeleeArmour PierceArmour CrushArmour Custom("s")"#,
    ));
    assert_spelled::<Status>(&[r#"(id:"s",last_turn:3,modifiers:[(stat:Speed,kind:Bonus,value:0.5)])"#]);
    assert_spelled::<Progress>(&[
        "(turn:1,phase:Move,outcome:Draw,contested:true,living_at_turn_start:2,unit_turns:3,attacks:4)",
    ]);
    assert_spelled::<Mark>(&[r#"(colour:(1,2,3),label:"l",last_turn:4)"#]);
    assert_spelled::<ModifierKind>(&list("Amount Bonus Penalty"));
    assert_spelled::<Category>(&list("Lead Melee Ranged Protected"));
    assert_spelled::<Life>(&list("Alive Dead Removed"));
    assert_spelled::<Player>(&list("Human Ai"));
    assert_spelled::<Key>(&list(r#"Whole(1) Text("t") Flag(true) Actor(Unit(0))"#));
    assert_spelled::<Stored>(&list(r#"Flag(true) Number(1.5) Text("t") Actor(Unit(0)) Table(1)"#));
}

#[test]
fn every_built_in_scenario_opens_and_is_written_back_as_the_same_battle() {
    let library = Library::scan(&[]);
    for (name, source) in library.scenarios() {
        let opened = Opened::parse(&source).unwrap();
        let (rules, _) = opened.load(&library, &Default::default()).unwrap();
        let battle = opened.fresh_battle(&rules).unwrap();
        let written = opened.scenario.with_position(&battle, &[Player::Human]);
        assert_eq!(scenario(&written.to_ron()), written, "{name}");
        let layout = |battle: &Battle| {
            let units = battle.units().map(|unit| &battle[unit]);
            units
                .map(|unit| (unit.at, (unit.kind, unit.side, unit.facing, unit.seat, unit.stance)))
                .collect::<std::collections::BTreeMap<_, _>>()
        };
        assert_eq!(layout(&start(&written, &rules)), layout(&battle), "{name}");
    }
}

#[test]
fn a_value_is_located_past_comments_and_strings() {
    let text = document(
        "(\n name: \"sides: [(\\\"\", // sides: ]\n /* ( */ sides: [\n  (a: (1, 2)),\n  (\n   units: [(), \n (at: 3)]),\n ])",
    );
    let line = |path: &[&str]| text.origin_of(path).line;
    assert_eq!(
        [line(&["sides"]), line(&["sides", "1"]), line(&["sides", "1", "units", "1"])],
        [Some(3), Some(5), Some(7)]
    );
    assert_eq!([line(&["sides", "0", "units"]), line(&["nothing"])], [Some(4), None]);
}

/// A text with some of its numbers, words and marks replaced, dropped or doubled.
fn mutated(text: &'static str) -> impl Strategy<Value = String> {
    const WORDS: [&str; 24] = [
        "0",
        "1",
        "2",
        "5",
        "13",
        "-1",
        "1023",
        "4294967295",
        "2147483647",
        "1e308",
        "NaN",
        "true",
        "false",
        "None",
        "Dead",
        "Alive",
        "Attack",
        "Move",
        "Unit",
        "Formation",
        "SW",
        "(",
        "]",
        "\"",
    ];
    let tokens: Vec<&str> = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '.' && c != '_').collect();
    let numbers: Vec<usize> =
        (0..tokens.len()).filter(|&at| tokens[at].starts_with(|c: char| c.is_ascii_digit())).collect();
    let position = prop_oneof![1 => 0..tokens.len(), 4 => prop::sample::select(numbers)];
    prop::collection::vec((position, prop_oneof![3 => 0..9_usize, 1 => 0..27_usize]), 1..4).prop_map(move |changes| {
        let mut tokens: Vec<String> = tokens.iter().map(ToString::to_string).collect();
        for (at, change) in changes {
            let mark = tokens[at].chars().next_back().unwrap_or(' ');
            tokens[at] = match WORDS.get(change) {
                Some(word) => format!("{word}{mark}"),
                None if change % 2 == 0 => String::new(),
                None => tokens[at].repeat(2),
            };
        }
        tokens.concat()
    })
}

/// Whatever opens must also play. Returns whether it opened.
fn opens_and_plays(text: &str) -> bool {
    let Ok(opened) = Opened::parse(&document(text)) else { return false };
    let Ok(started) = RULES.with(|rules| opened.start(rules, opened.save.as_ref().map_or(&[], |save| &save.mods)))
    else {
        return false;
    };
    let mut game: Game = started.game;
    if let Ok(fresh) = RULES.with(|rules| opened.fresh_battle(rules)) {
        let mut replay = Replay::of(game.battle(), game.record(), fresh);
        for _ in 0..500 {
            if replay.advance().is_err() {
                break;
            }
        }
        replay.compare(game.battle(), game.record());
    }
    // A fault is a fine result here. Only a panic fails the test.
    let _ = game.run(2);
    let _ = game.go_to_turn(Some(2));
    let _ = game.run(1);
    true
}

#[test]
fn the_fuzzed_files_open_when_left_alone() {
    assert!(opens_and_plays(SCENARIO_V1) && opens_and_plays(SAVE_V1));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_scenario_panics(text in mutated(SCENARIO_V1), cut in 0..4 * SCENARIO_V1.len()) {
        opens_and_plays(text.get(..cut).unwrap_or(&text));
    }

    #[test]
    fn no_save_panics(text in mutated(SAVE_V1)) {
        opens_and_plays(&text);
    }

    #[test]
    fn a_shape_is_refused_or_has_a_slot_for_each_word(drawing in "(([lmrp]{1,2}[0-9]{0,2}|[.]|m|m|\\PC|m9{12})[ \t]{1,2}|\r?\n){0,14}") {
        if let Ok(slots) = parse_shape(&drawing) {
            prop_assert_eq!(slots.len(), drawing.split_whitespace().filter(|&word| word != ".").count());
        }
    }

    #[test]
    fn every_encoding_gives_the_same_text(text in "[a-zé→\n]{0,40}") {
        let crlf = text.replace('\n', "\r\n");
        let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{crlf}").encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        for bytes in [crlf.clone().into_bytes(), format!("\u{feff}{text}").into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            prop_assert_eq!(&decode(&bytes), &text);
        }
    }
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn respelling_keeps_the_lines_of_any_text(
        text in r##"(\(|\)|\[|\]|\{|\}|,|\n| |facing: ?|player: ?|at: ?|units: ?|"|r#"|"#|r|#|--|/\*|\*/|//|w|é|"ß"|1|\\){0,14}"##
    ) {
        proptest::prop_assert_eq!(super::respell::normalise_spelling(&text).matches('\n').count(), text.matches('\n').count());
        proptest::prop_assert!(super::Scenario::parse(&super::Document::new("", "", text)).is_err());
    }
}
