//! The API, its annotations, the reference and the manual's examples, held to each other.

use super::reference::{Annotations, BEGINNING};
use super::*;
use crate::rules::*;
use crate::testing::Mods;
use std::collections::BTreeSet;

fn annotations() -> Annotations {
    Annotations::parse(ASSETS.get_file("api/acies.lua").unwrap().contents_utf8().unwrap())
}

fn set<T: ToString>(items: impl IntoIterator<Item = T>) -> BTreeSet<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[test]
fn the_annotations_name_every_field_and_method_and_no_others() {
    let annotations = annotations();
    for (class, names) in api::member_names() {
        assert_eq!(
            set(annotations.entries(&class).chain(annotations.functions(&format!("{class}:")))),
            set(names),
            "{class}"
        );
    }
    assert_eq!(set(annotations.functions("acies.")), set(register::function_names()));
    assert_eq!(set(annotations.entries("EventName")), set(EventKind::words()));
    assert_eq!(set(annotations.entries("HookName")), set(HookKind::words()));
    assert_eq!(set(annotations.entries("Command")), set(api::COMMAND_FIELDS));
    assert_eq!(set(annotations.entries("Weights")), set(api::WEIGHTS));
}

#[test]
fn the_annotations_name_every_field_of_every_definition() {
    let (annotations, host, library, names) = (annotations(), host::Host::new(), Library::default(), Names::default());
    for &kind in Kind::ALL {
        let datum = datum::Datum { shape: datum::Shape::Table(Default::default()), origin: Default::default() };
        let draft = register::Draft { kind, id: "trial:empty".into(), datum, order: 0 };
        let mut reader = definitions::Reader {
            host: &host,
            library: &library,
            names: &names,
            draft: &draft,
            fields: fields::Fields::of(&draft.datum),
        };
        reader.read(&mut Ruleset::new(
            Names::default(),
            Box::new(callbacks::LuaScripts::new(mlua::Lua::new(), host::Host::new().into())),
        ));
        assert_eq!(set(annotations.entries(&format!("{kind:?}Definition"))), set(reader.fields.asked()), "{kind}");
    }
}

#[test]
fn the_reference_is_made_from_the_annotations() {
    let (path, made) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/api.md"), format!("{BEGINNING}{}", annotations().to_markdown()));
    if std::env::var_os("ACIES_BLESS").is_some() {
        std::fs::write(path, &made).unwrap();
    }
    assert!(
        crate::files::decode(&std::fs::read(path).unwrap()) == made,
        "run `ACIES_BLESS=1 cargo test reference` to write docs/api.md"
    );
}

#[test]
fn a_load_leaves_no_lua_state_behind() {
    let mods = Mods::with(r#"acies.on("turn_ended", function() return require("base:lib.layout") end)"#);
    let (loaded, workings) = mods.library().load_with_test(&LoadOptions::default(), None);
    let (lua, host) = workings.map(|workings| (workings.lua.weak(), std::rc::Rc::downgrade(&workings.host))).unwrap();
    assert!(lua.try_upgrade().is_some());
    drop(loaded);
    assert!(lua.try_upgrade().is_none() && host.upgrade().is_none());
}
