//! The engine has exactly the names that its annotations have. `tests/api` checks their types.

use super::*;
use crate::rules::StringEnum;
use crate::rules::content::{Kind, Names, Ruleset};
use crate::rules::hooks::HookKind;
use crate::rules::state::EventKind;
use crate::testing::Mods;
use std::collections::BTreeSet;

struct Annotations(&'static str);

impl Annotations {
    /// The fields of a class, or the values of an alias.
    fn entries(&self, name: &str) -> impl Iterator<Item = &str> {
        let name = format!("acies.{name}");
        let declares = |line: &&str| matches!(line.split(' ').collect::<Vec<_>>()[..], ["---@class" | "---@alias", own, ..] if own == name);
        let declaration = self.0.lines().position(|line| declares(&line)).unwrap();
        self.0
            .lines()
            .skip(declaration + 1)
            .map_while(|line| line.strip_prefix("---@field ").or(line.strip_prefix("---| ")))
            .filter_map(|rest| rest.trim_start_matches("public ").split(' ').next())
            .map(|entry| entry.trim_matches(['?', '"']))
    }

    fn functions(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.0.lines().filter_map(move |line| line.strip_prefix("function ")?.strip_prefix(prefix)?.split('(').next())
    }
}

fn annotations() -> Annotations {
    Annotations(ASSETS.get_file("api/acies.lua").unwrap().contents_utf8().unwrap())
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
    assert_eq!(set(annotations.entries("EventName")), set(EventKind::names()));
    assert_eq!(set(annotations.entries("HookName")), set(HookKind::names()));
    assert_eq!(set(annotations.entries("Command")), set(api::COMMAND_FIELDS));
    assert_eq!(set(annotations.entries("Weights")), set(api::WEIGHTS));
}

#[test]
fn the_annotations_name_every_field_of_every_definition() {
    let (annotations, host, library, names) = (annotations(), host::Host::new(), Library::default(), Names::default());
    for &kind in Kind::ALL {
        let datum = datum::LocatedValue { shape: datum::Shape::Table(Default::default()), origin: Default::default() };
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
fn a_load_leaves_no_lua_state_behind() {
    let mods = Mods::with(r#"acies.on("turn_ended", function() return require("base:lib.layout") end)"#);
    let (loaded, workings) = mods.library().load_with_test(&LoadOptions::default(), None);
    let (lua, host) = workings.map(|workings| (workings.lua.weak(), std::rc::Rc::downgrade(&workings.host))).unwrap();
    assert!(lua.try_upgrade().is_some());
    drop(loaded);
    assert!(lua.try_upgrade().is_none() && host.upgrade().is_none());
}
