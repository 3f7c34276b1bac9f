//! Ordering skills, looking into Lua, a mod's own pictures, and the unit editor.

use crate::history::Action;
use crate::rules::breakpoint::Local;
use crate::rules::command::Target;
use crate::rules::content::{Id, Kind, Weapon};
use crate::rules::state::{Actor, Order, UnitId};
use crate::script::authoring::{NumberSource, UnitDraft, numbers_of};
use crate::testing::tile;
use crate::ui::documents::saving::SaveKind;
use crate::ui::input::brush::Tool;
use crate::ui::intent::{FieldIntent, Mode, RulesIntent, WindowIntent};
use crate::ui::render::animation::EffectKind;
use crate::ui::render::marks::Mark;
use crate::ui::tests::window::{FIELD, TRIAL, Window};
use egui::{Event, Key, Modifiers};

const MAGE: UnitId = UnitId(0);
const SKIRMISH: &str = r#"(version: 1, dice: false, mods: ["fantasy"], size: (30, 14), sides: [
    (name: "red", player: Human, units: [(type: "fantasy:mage", at: (4, 5), facing: E)]),
    (name: "blue", units: [(type: "elephant", at: (10, 5), stance: "passive"), (type: "elephant", at: (10, 9), stance: "passive")])])"#;

fn skirmish() -> Window {
    let mut window = Window::on(Some(SKIRMISH));
    window.app.playback.asks_each_move = Some(false);
    window.app.playback.reset(&window.app.workspace.games);
    window.click(tile(4, 5));
    window
}

fn end_turn(window: &mut Window) {
    window.key(Key::Enter, Modifiers::NONE);
    window.settle();
}

fn fireball_cooldown(window: &Window) -> u32 {
    window.battle().state().cooldown(Actor::Unit(MAGE), "fantasy:fireball".into())
}

#[test]
fn a_skill_is_aimed_while_orders_are_given_and_outlives_a_save() {
    let mut window = skirmish();
    window.press_button("auto fantasy:fireball");
    end_turn(&mut window);
    assert_eq!(fireball_cooldown(&window), 0, "the stance spent it");

    window.press_button("fantasy:fireball");
    window.frame(vec![Event::PointerMoved(window.app.field.camera.centre_of(tile(10, 9)))]);
    let widths = |marks: &[Mark]| {
        Vec::<i32>::from_iter(
            marks.iter().filter_map(|mark| if let Mark::Area(area, _) = mark { Some(area.width()) } else { None }),
        )
    };
    assert_eq!(widths(&window.app.field.hints.guides), [12], "the range, as far as it is on the map");
    assert_eq!(widths(&window.app.field.hints.preview.marks), [3]);
    window.click(tile(10, 9));

    window.write("save.ron", SaveKind::Battle).unwrap();
    let digest = window.battle().digest();
    window.open("save.ron");
    assert_eq!(window.battle().digest(), digest);
    let order = Order::Skill("fantasy:fireball".into(), Target::Tile(tile(10, 9)));
    assert_eq!(window.battle().state().order_of(MAGE.into()), Some(&order));
    end_turn(&mut window);
    assert_eq!(fireball_cooldown(&window), 2);
}

#[test]
fn a_mods_figure_missile_and_effect_are_drawn() {
    let mut window = skirmish();
    let art = window.frame(Vec::new()).art;
    assert!(art.look("fantasy:mage".into()).figure.is_some());

    window.app.playback.speed = Default::default();
    window.key(Key::Enter, Modifiers::NONE);
    let mut drawn = Vec::new();
    for _ in 0..600 {
        window.draw(Vec::new());
        for (effect, _) in window.app.playback.animation.effects() {
            if let EffectKind::Missile { picture, .. } | EffectKind::Burst { picture, .. } = &effect.kind {
                assert!(art.cutout(picture).is_some());
                drawn.push(picture.file.clone());
            }
        }
    }
    drawn.dedup();
    assert_eq!(drawn, ["art/fireball.png", "art/flames.png"]);
}

#[test]
fn the_scores_on_the_field_are_those_that_the_stance_moves_by() {
    let mut window = skirmish();
    window.apply(FieldIntent::ShowScores(true));
    window.frame(Vec::new());
    let guides = &window.app.field.hints.guides;
    assert!(guides.iter().filter(|mark| matches!(mark, Mark::Score { .. })).count() > 50);
    let best = guides.iter().find_map(|mark| if let Mark::Target(tile, _) = mark { Some(*tile) } else { None });

    window.key(Key::T, Modifiers::NONE);
    window.settle();
    assert_eq!(Some(window.battle()[MAGE].at), best);
}

const HANDLER: &str = r#"
local function inspect(battle, victim)
  local facts = { hp = victim.hp }
  STOP
  battle:heal(victim, facts.hp)
end
acies.on("turn_ended", function(battle)
  local scout = battle:unit("scout")
  battle:damage(scout, 40)
  inspect(battle, scout)
end)"#;

fn stopped_by(line: &str) -> Window {
    let mut window = Window::on(Some(FIELD));
    window.save_mod(&format!("{TRIAL}{}", HANDLER.replace("STOP", line)));
    window.key(Key::T, Modifiers::NONE);
    window.settle();
    window
}

#[test]
fn a_pause_shows_the_battle_and_the_locals_at_its_line() {
    let mut window = stopped_by("battle:pause('look')");
    let pause = window.app.workspace.games.pauses.current().unwrap();
    let lines: Vec<_> = pause.callers.iter().map(|caller| caller.line.line).collect();
    assert_eq!((pause.note.as_str(), lines), ("look", vec![Some(6), Some(12)]));
    assert_eq!(pause.callers[0].locals[1], ("victim".to_owned(), Local::Actor(UnitId(0).into())));
    assert_eq!(window.app.view().battle()[UnitId(0)].health.points, 60.0);

    let digest = window.battle().digest();
    let answer = window.app.workspace.run_lua("battle:damage(victim, 1), facts.hp, scout.hp");
    assert_eq!((answer.as_deref(), window.battle().digest()), (Ok("true, 60, 59"), digest));

    window.frame(Vec::new());
    window.press_button("Ignore this line");
    assert_eq!(window.app.view().battle()[UnitId(0)].health.points, 100.0);
    window.key(Key::T, Modifiers::NONE);
    window.settle();
    assert!(window.battle().turn() == 3 && window.app.workspace.games.pauses.current().is_none());
}

#[test]
fn an_error_shows_its_callers_and_their_locals() {
    for line in ["local _ = facts.missing.field", "error('oops')", "battle:damage(victim, 'much')"] {
        let mut window = stopped_by(line);
        let failure = window.app.workspace.mods.status.failure.as_ref().unwrap();
        assert!(failure.text.contains("init.lua:6"), "{}", failure.text);
        let names: Vec<&str> =
            failure.fault.callers.iter().flat_map(|caller| &caller.locals).map(|(name, _)| &**name).collect();
        assert_eq!(names, ["battle", "victim", "facts", "battle", "scout"]);
        assert_eq!(window.app.workspace.run_lua("facts.hp, victim.name").as_deref(), Ok(r#"60, "scout""#));
    }
}

#[test]
fn a_stat_at_its_default_can_be_tuned_and_written() {
    let mut window = Window::on(Some(FIELD));
    let library = &window.app.workspace.mods.in_force.library;
    let numbers = numbers_of(window.battle().rules(), library, Kind::Unit, "trial:guard".into());
    for (field, value) in [("speed", 7.0), ("nerve", 3.0)] {
        let number = numbers.iter().find(|number| number.words == [field]).unwrap();
        assert_eq!(number.source, NumberSource::Default);
        window.app.workspace.tune(number, value).unwrap();
    }
    window.app.workspace.write_numbers().unwrap();
    let answer = window
        .app
        .workspace
        .act(Action::Console("battle:unit(1):stat('speed'), battle:unit(1):stat('nerve')".into()), false);
    assert_eq!((answer.as_deref(), window.app.workspace.tuning.numbers.len()), (Ok("7, 3"), 0));
}

#[test]
fn every_edit_of_every_unit_comes_back_as_it_was_drafted() {
    let edits: [fn(&mut UnitDraft); 6] = [
        |draft| draft.set_cost(33.0),
        |draft| draft.add_weapon(Weapon::Missile),
        |draft| draft.fields.weapons.truncate(1),
        |draft| draft.fields.weapons.reverse(),
        |draft| draft.fields.weapons.clear(),
        |draft| {
            draft.fields.sprite = "elephant".to_owned();
            for weapon in &mut draft.fields.weapons {
                weapon.damages[2].1 += 5.0;
                weapon.numbers[0].1 += 2.0;
            }
        },
    ];
    let mut window = Window::on(Some(FIELD));
    for original in ["base:swordsman", "base:legionary", "base:archer", "base:catapult", "base:healer"] {
        for edit in edits {
            let mut draft = UnitDraft::based_on(window.battle().rules(), original.into());
            draft.name = "Caesar's \"own\" 军团\\".to_owned();
            edit(&mut draft);
            let (id, _) = window.app.workspace.write_unit(&draft).unwrap();
            let rules = window.battle().rules();
            assert!(UnitDraft::based_on(rules, id).fields == draft.fields, "{}", draft.lua());
            assert_eq!(rules.units.name(id), draft.name);
        }
    }
}

#[test]
fn the_editor_writes_a_unit_and_hands_it_to_the_brush() {
    let mut window = Window::on(Some(FIELD));
    window.apply(WindowIntent::SwitchTo(Mode::SetUp));
    window.apply(WindowIntent::EditUnit("base:spearman".into()));
    window.frame(Vec::new());
    window.frame(Vec::new());
    window.press_button("Write and place");
    assert_eq!(window.brush().tool, Tool::Unit(Id::from("trial:my_spearman")));
    let file = window.path("trial/units/my_spearman.lua");
    let lua =
        "acies.register_unit(\"my_spearman\", {\n  based_on = \"base:spearman\",\n  name = \"My Spearman\",\n})\n";
    assert_eq!(std::fs::read_to_string(&file).unwrap(), lua);

    // A file that the user has edited since is his.
    window.mods.write("trial/units/my_spearman.lua", &format!("{lua}-- Mine.\n"));
    let draft = Box::new(UnitDraft::based_on(window.battle().rules(), "base:spearman".into()));
    window.apply(RulesIntent::WriteUnit { draft, then_place: false });
    assert!(window.notice().contains("already exists") && std::fs::read_to_string(&file).unwrap().contains("Mine"));
}

#[test]
fn a_backtick_takes_up_room_of_its_own() {
    let window = Window::on(None);
    let width = |text: &str| {
        let font = egui::FontId::proportional(20.0);
        window.context.fonts_mut(|fonts| fonts.layout_no_wrap(text.to_owned(), font, egui::Color32::WHITE).size().x)
    };
    assert!(width("`move`") > width("move") + 8.0);
}
