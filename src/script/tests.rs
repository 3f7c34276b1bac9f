//! Tests of `script` as a whole. The first ones check that the engine has exactly the names that its annotations have,
//! and `tests/api` checks their types.

use crate::embedded;
use crate::history::Game;
use crate::rules::content::{Kind, Names, Ruleset};
use crate::rules::hooks::HookKind;
use crate::rules::state::EventKind;
use crate::rules::{Origin, StringEnum};
use crate::script::api::callbacks::LuaScripts;
use crate::script::api::commands::COMMAND_FIELDS;
use crate::script::api::dispatch::{install, member_names};
use crate::script::api::unit::WEIGHTS;
use crate::script::load::definitions::Reader;
use crate::script::load::options::LoadOptions;
use crate::script::load::register::function_names;
use crate::script::load::registry::Draft;
use crate::script::mods::library::Library;
use crate::script::mods::source::is_test;
use crate::script::syntax::field_lines::FieldLines;
use crate::script::syntax::lint::lint;
use crate::script::syntax::loops::guard_loops;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::{LocatedValue, Shape};
use crate::script::value::place::Place;
use crate::script::vm::compile::compile;
use crate::script::vm::host::Host;
use crate::script::vm::sandbox;
use crate::script::vm::seal::Role;
use crate::script::vm::stack::gate::native;
use crate::testing::{Mods, scenario, seeded, start};
use std::collections::BTreeSet;

struct Annotations {
    text: &'static str,
}

impl Annotations {
    /// The fields of a class, or the values of an alias.
    fn entries(&self, name: &str) -> Vec<&str> {
        let name = format!("acies.{name}");
        let declaration = self.text.lines().position(|line| declares(line, &name)).unwrap();

        let mut entries = Vec::new();
        for line in self.text.lines().skip(declaration + 1) {
            let Some(rest) = line.strip_prefix("---@field ").or(line.strip_prefix("---| ")) else { break };
            let entry = rest.trim_start_matches("public ").split(' ').next().unwrap();
            entries.push(entry.trim_matches(['?', '"']));
        }
        entries
    }

    fn functions(&self, prefix: &str) -> Vec<&str> {
        let start = format!("function {prefix}");
        self.text.lines().filter_map(|line| line.strip_prefix(&start)?.split('(').next()).collect()
    }
}

fn declares(line: &str, name: &str) -> bool {
    let mut words = line.split(' ');
    matches!(words.next(), Some("---@class" | "---@alias")) && words.next() == Some(name)
}

fn annotations() -> Annotations {
    Annotations { text: embedded::assets().get_file("api/acies.lua").unwrap().contents_utf8().unwrap() }
}

fn set<T: ToString>(items: impl IntoIterator<Item = T>) -> BTreeSet<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[test]
fn the_annotations_name_every_field_and_method_and_no_others() {
    let annotations = annotations();
    for (class, names) in member_names() {
        let mut annotated = annotations.entries(&class);
        annotated.extend(annotations.functions(&format!("{class}:")));
        assert_eq!(set(annotated), set(names), "{class}");
    }
    assert_eq!(set(annotations.functions("acies.")), set(function_names()));
    assert_eq!(set(annotations.entries("EventName")), set(EventKind::names()));
    assert_eq!(set(annotations.entries("HookName")), set(HookKind::names()));
    assert_eq!(set(annotations.entries("Command")), set(COMMAND_FIELDS));
    assert_eq!(set(annotations.entries("Weights")), set(WEIGHTS));
}

#[test]
fn the_annotations_name_every_field_of_every_definition() {
    let annotations = annotations();
    let host = std::rc::Rc::new(Host::new());
    let library = Library::default();
    let names = Names::default();
    for &kind in Kind::ALL {
        let definition = LocatedValue {
            shape: Shape::Table(Default::default()),
            place: Place::Call(Origin::default(), None).into(),
        };
        let draft = Draft { kind, id: "trial:empty".into(), based_on: None, definition: definition.into(), order: 0 };
        let mut reader = Reader {
            sounds: &[],
            host: &host,
            library: &library,
            names: &names,
            removed: &names.removed,
            draft: &draft,
            fields: Fields::of(&draft.definition),
        };
        let (lua, gate) = sandbox::create(&host, install).unwrap();
        reader.read(&mut Ruleset::new(Names::default(), Box::new(LuaScripts::new(lua, gate, host.clone()))));
        assert_eq!(set(annotations.entries(&format!("{kind:?}Definition"))), set(reader.fields.asked()), "{kind}");
    }
}

#[test]
fn a_load_leaves_no_lua_state_behind() {
    let mods = Mods::with(r#"acies.on("turn_ended", function() return require("base:lib.layout") end)"#);
    let (loaded, state) = mods.library().load_with_test(&LoadOptions::default(), None);
    let state = state.unwrap();
    let lua = state.lua.weak();
    let host = std::rc::Rc::downgrade(&state.host);
    drop(state);
    assert!(lua.try_upgrade().is_some());

    drop(loaded);
    assert!(lua.try_upgrade().is_none());
    assert!(host.upgrade().is_none());
}

#[test]
fn built_in_files_need_no_guards_on_their_loops() {
    for source in Library::scan(&[]).mods.values() {
        for (file, lua) in source.lua.iter().filter(|(file, _)| !is_test(file)) {
            let text = &*lua.document.text;
            assert!(guard_loops(text).is_ok_and(|guarded| guarded == text), "{file} must loop by `pairs` or `ipairs`");
        }
    }
}

#[test]
fn a_panic_in_a_load_is_one_of_its_errors() {
    let places =
        ["panic_in_rust()", "pcall(panic_in_rust)", "acies.register_formation('f', { layout = panic_in_rust })"];
    for code in places {
        let loaded = Mods::with(code).library().load(&LoadOptions::default());
        assert!(loaded.rules.is_none(), "{code}");
        assert!(loaded.errors[0].message.contains("as a test asked"), "{code}");
    }
}

#[test]
fn a_panic_in_a_reload_leaves_the_old_rules_and_the_battle() {
    let mods = Mods::with("acies.register_formation('f', { width = 3 })");
    let field = r#"(version: 1, size: (20, 20), sides: [
        (formations: [(type: "f", at: (5, 5), units: {"swordsman": 6})]), (units: [(type: "archer", at: (15, 15))])])"#;
    let old = mods.rules();
    let mut game = Game::new(start(&scenario(field), &old));
    let mut untouched = Game::new(start(&scenario(field), &old));

    // The panic comes half way through the reload, in a callback inside a callback.
    mods.write(
        "trial/init.lua",
        "acies.register_formation('f', { shape = 'm m m m m' })
        acies.hook('chance', panic_in_rust)
        acies.on('unit_left', function(battle, event) event.unit:preview(battle:unit(7), { x = 1, y = 1 }) end)",
    );
    assert!(game.reload(mods.rules(), true).unwrap_err().message.contains("as a test asked"));
    assert!(std::rc::Rc::ptr_eq(game.battle().rules(), &old));

    assert_eq!(game.run(5), Ok(()));
    assert_eq!(untouched.run(5), Ok(()));
    assert_eq!(game.battle().digest(), untouched.battle().digest());
}

#[test]
fn a_native_works_inside_a_coroutine() {
    let (lua, _gate) = sandbox::create(&Host::new().into(), install).unwrap();
    let echo = native(&lua, |stack| stack.push_owned(stack.owned(stack.argument(0))), 0).unwrap();
    assert_eq!(lua.create_thread(echo).unwrap().resume::<String>("there and back").unwrap(), "there and back");
}

proptest::proptest! {
    #![proptest_config(seeded(1500))]

    /// The zip is a packed mod with a few bytes changed.
    #[test]
    fn no_damaged_zip_makes_a_scan_panic(damage in proptest::collection::vec((0..400_usize, 0..=255_u8), 1..4)) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("m")).unwrap();
        std::fs::write(folder.path().join("m/mod.ron"), r#"(depends: ["base >= 0.1"], libraries: [])"#).unwrap();
        std::fs::write(folder.path().join("m/a.lua"), "return 1").unwrap();

        let mut bytes = crate::script::pack(&Library::scan(&[folder.path().to_owned()]), "m").unwrap().to_zip("m").unwrap();
        let length = bytes.len();
        for (at, byte) in damage {
            bytes[at % length] = byte;
        }

        let mods = tempfile::tempdir().unwrap();
        std::fs::write(mods.path().join("m.zip"), bytes).unwrap();
        let library = Library::scan(&[mods.path().to_owned()]);
        proptest::prop_assert!(library.mods.values().any(|source| source.folder.is_some()));
    }

    /// The statements are put together at random, some with a stray token, so that many compile and reach the parser.
    #[test]
    fn no_text_makes_a_reader_panic(
        text in r#"((local x = |x \.\.= |print |for k in |return |type T = )?(x|é|1|0b1|1_0|'//'|`a\{x\}//`|`|\{\}|\[\[`\]\]|\(x :: any\)|if x then 1 else 2)( do end| // 2| --`|\PC)?\n){1,3}"#
    ) {
        if compile(&text, Role::Library).is_ok() {
            FieldLines::of(&text);
            proptest::prop_assert!(lint(&text, &Origin::default(), &BTreeSet::from([1])).len() <= 1);
        }
    }
}
