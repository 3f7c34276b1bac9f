//! Writing a scenario as RON that a person would have written.
//!
//! Serde would write every default and put each field on a line of its own, so this is done by hand. Each function
//! takes its struct apart in full, so that a new field does not compile until it is written here too.

use super::{Challenge, Design, FormationEntry, Player, Scenario, SideEntry, UnitEntry};
use crate::grid::Facing;
use crate::rules::content::{TunableValue, TunableValues};
use std::fmt::Display;

const INDENT: &str = "    ";

fn quoted(text: &str) -> String {
    ron::to_string(text).unwrap_or_default()
}

/// The `name: value` pairs of one struct.
#[derive(Default)]
struct RonFields(Vec<String>);

impl RonFields {
    fn add(&mut self, name: &str, value: impl Display) {
        self.0.push(format!("{name}: {value}"));
    }

    fn optional(&mut self, name: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.add(name, value);
        }
    }

    fn optional_text(&mut self, name: &str, text: &Option<String>) {
        self.optional(name, text.as_deref().map(quoted));
    }

    fn text_unless_empty(&mut self, name: &str, text: &str) {
        if !text.is_empty() {
            self.add(name, quoted(text));
        }
    }

    fn facing(&mut self, facing: Facing) {
        if facing != Facing::N {
            self.add("facing", facing.name());
        }
    }

    /// A list of strings on one line, unless it is empty.
    fn words(&mut self, name: &str, words: &[String]) {
        if !words.is_empty() {
            let words: Vec<String> = words.iter().map(|word| quoted(word)).collect();
            self.add(name, format!("[{}]", words.join(", ")));
        }
    }

    fn map<'a>(&mut self, name: &str, entries: impl Iterator<Item = (&'a str, impl Display)>) {
        let entries: Vec<String> = entries.map(|(key, value)| format!("{}: {value}", quoted(key))).collect();
        self.add(name, format!("{{{}}}", entries.join(", ")));
    }

    fn tunables(&mut self, name: &str, values: &TunableValues) {
        let written = |value: &TunableValue| match value {
            TunableValue::Text(text) => quoted(text),
            other => other.to_string(),
        };
        if !values.is_empty() {
            self.map(name, values.iter().map(|(key, value)| (key.as_str(), written(value))));
        }
    }

    /// A list with each item on a line of its own, unless it is empty.
    fn list(&mut self, name: &str, items: impl Iterator<Item = String>) {
        let items: Vec<String> = items.collect();
        if !items.is_empty() {
            self.add(name, format!("[\n{}]", indented(&items)));
        }
    }

    fn on_one_line(&self) -> String {
        format!("({})", self.0.join(", "))
    }

    fn on_many_lines(&self) -> String {
        format!("(\n{})", indented(&self.0))
    }
}

/// Indents every line of the items, and ends each item with a comma. A quoted string never holds a line break.
fn indented(items: &[String]) -> String {
    let inner_break = format!("\n{INDENT}");
    items.iter().map(|item| format!("{INDENT}{},\n", item.replace('\n', &inner_break))).collect()
}

impl UnitEntry {
    fn to_ron(&self) -> String {
        let Self { name, kind, at, facing, stance } = self;
        let mut fields = RonFields::default();
        fields.optional_text("name", name);
        fields.add("type", quoted(kind));
        fields.add("at", at);
        fields.facing(*facing);
        fields.optional_text("stance", stance);
        fields.on_one_line()
    }
}

impl FormationEntry {
    fn to_ron(&self) -> String {
        let Self { name, kind, at, facing, stance, units, loose, params } = self;
        let mut fields = RonFields::default();
        fields.optional_text("name", name);
        fields.optional_text("type", kind);
        fields.add("at", at);
        fields.facing(*facing);
        fields.optional_text("stance", stance);
        fields.map("units", units.0.iter().map(|(kind, count)| (kind.as_str(), count)));
        fields.tunables("params", params);
        if *loose {
            fields.add("loose", true);
        }
        fields.on_one_line()
    }
}

impl SideEntry {
    pub fn to_ron(&self) -> String {
        let Self { name, faction, team, commander, player, units, formations } = self;
        let mut fields = RonFields::default();
        fields.add("name", quoted(name));
        fields.optional_text("faction", faction);
        fields.optional_text("team", team);
        fields.optional_text("commander", commander);
        if *player == Player::Human {
            fields.add("player", "Human");
        }
        fields.list("units", units.iter().map(UnitEntry::to_ron));
        fields.list("formations", formations.iter().map(FormationEntry::to_ron));
        fields.on_many_lines()
    }
}

impl Challenge {
    fn to_ron(&self) -> String {
        let Self { budget, zone: (one, other), units, most, hint, lesson, design } = self;
        let mut fields = RonFields::default();
        fields.add("budget", budget);
        fields.add("zone", format!("({one}, {other})"));
        fields.add("units", format!("[{}]", Vec::from_iter(units.iter().map(|unit| quoted(unit))).join(", ")));
        if !most.0.is_empty() {
            fields.map("most", most.0.iter().map(|(kind, count)| (kind.as_str(), count)));
        }
        fields.text_unless_empty("hint", hint);
        fields.text_unless_empty("lesson", lesson);
        if let Some(Design { task, like, starter }) = design {
            let mut of_design = RonFields::default();
            of_design.add("task", format!("{task:?}"));
            of_design.add("like", quoted(like));
            of_design.text_unless_empty("starter", starter);
            fields.add("design", of_design.on_one_line());
        }
        fields.on_many_lines()
    }
}

impl Scenario {
    /// The text has one line for each unit, formation and row of terrain.
    pub fn to_ron(&self) -> String {
        let Self {
            version,
            name,
            description,
            objective,
            group,
            order,
            next,
            challenge,
            script,
            seed,
            dice,
            turn_limit,
            mods,
            disable,
            settings,
            size,
            terrain,
            legend,
            elevation,
            sides,
            owner: _,
        } = self;

        let mut fields = RonFields::default();
        fields.add("version", version);
        fields.add("name", quoted(name));
        fields.text_unless_empty("description", description);
        fields.text_unless_empty("objective", objective);
        fields.text_unless_empty("group", group);
        fields.optional("order", *order);
        fields.optional_text("next", next);
        fields.optional("challenge", challenge.as_ref().map(Challenge::to_ron));
        fields.optional_text("script", script);
        fields.optional("seed", *seed);
        fields.optional("dice", *dice);
        fields.optional("turn_limit", *turn_limit);
        fields.words("mods", mods);
        fields.words("disable", disable);
        fields.tunables("settings", settings);

        if !legend.is_empty() {
            fields.map("legend", legend.iter().map(|(symbol, id)| (symbol.as_str(), quoted(id))));
        }
        fields.optional("size", size.map(|(width, height)| format!("({width}, {height})")));
        fields.list("terrain", terrain.as_deref().unwrap_or_default().iter().map(|row| quoted(row)));
        fields.list("elevation", elevation.as_deref().unwrap_or_default().iter().map(|row| quoted(row)));

        if sides.is_empty() {
            fields.add("sides", "[]");
        } else {
            fields.list("sides", sides.iter().map(SideEntry::to_ron));
        }
        fields.on_many_lines() + "\n"
    }
}
