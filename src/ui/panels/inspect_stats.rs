//! A unit's stats in the Inspect tab, each with its parts and where they were written.

use crate::rules::content::{Modifier, ModifierKind, Ruleset, Stat, split_id};
use crate::rules::state::UnitId;
use crate::rules::stats::{StatSource, modifiers};
use crate::rules::{Battle, StringEnum, format_number, stats};
use crate::ui::intent::Intents;
use crate::ui::panels::faults;
use crate::ui::panels::widgets::heading;
use crate::ui::theme::{BAD, GOOD};
use egui::{RichText, Ui};

/// One term in the sum of a stat.
struct Part {
    text: String,
    /// The `file:line` at which it was written, if it was.
    place: Option<String>,
}

pub fn show(ui: &mut Ui, battle: &Battle, unit: UnitId, intents: &mut Intents) {
    heading(ui, "Stats");
    for &(stat, ..) in Stat::BUILT_IN.iter() {
        show_stat(ui, battle, unit, stat, intents);
    }
    for custom in battle.rules().stats.iter() {
        show_stat(ui, battle, unit, Stat::Custom(custom.about.id), intents);
    }
}

/// Shows a line such as `melee armour 6 (from 5, +20% Box)`.
fn show_stat(ui: &mut Ui, battle: &Battle, unit: UnitId, stat: Stat, intents: &mut Intents) {
    let value = stats::value(battle, unit, stat);
    let base = modifiers::base(battle.state(), battle.rules(), unit, stat);
    if value == 0.0 && base == 0.0 {
        return;
    }
    let (_, name) = split_id(stat.name());
    let title = format!("{} {}", name.replace('_', " "), format_number(value));
    let mut parts = vec![Part { text: format_number(base), place: place_of_base(battle, unit, stat) }];
    for (source, modifier) in modifiers::reasons(battle.state(), battle.rules(), unit, stat) {
        parts.push(modifier_part(battle.rules(), source, &modifier, value));
    }

    if let [only] = &parts[..] {
        ui.label(title).on_hover_ui(|ui| show_place(ui, only, intents));
        return;
    }
    let terms: Vec<&str> = parts.iter().map(|part| part.text.as_str()).collect();
    ui.colored_label(if value >= base { GOOD } else { BAD }, format!("{title} (from {})", terms.join(", ")));
    ui.indent(stat.name(), |ui| {
        for part in &parts {
            show_place(ui, part, intents);
        }
    });
}

/// A stat such as `melee_damage` may be written on the unit's first weapon, by its own name, or as `damage`.
fn place_of_base(battle: &Battle, unit: UnitId, stat: Stat) -> Option<String> {
    let kind = battle.kind_of(unit);
    let first_weapon = kind.weapons.iter().find(|weapon| weapon.name == stats::weapons(battle, unit)[0].name);
    let field = if first_weapon.is_some_and(|weapon| weapon.stat(stat).is_some()) {
        "weapons"
    } else {
        let (_, name) = split_id(stat.name());
        let last_word = name.rsplit('_').next().unwrap_or(name);
        [name, last_word].into_iter().find(|field| kind.about.has(field))?
    };
    Some(kind.about.origin_of(field).to_string())
}

fn modifier_part(rules: &Ruleset, source: StatSource, modifier: &Modifier, total: f64) -> Part {
    let (about, field, prefix) = match source {
        StatSource::Formation(id) => (&rules.formations[id].about, modifier.kind.as_str(), ""),
        StatSource::Slot(id) => (&rules.formations[id].about, "slots", "slot in "),
        StatSource::Meter(id) => (&rules.meters[id].about, modifier.kind.as_str(), ""),
        StatSource::Status(id) => (&rules.statuses[id].about, modifier.kind.as_str(), ""),
    };
    let takes_all = total == 0.0 && modifier.kind == ModifierKind::Penalty && modifier.value > 1.0;
    let amount = if takes_all { "all lost to".to_owned() } else { modifier.signed() };
    Part { text: format!("{amount} {prefix}{}", about.name), place: Some(about.origin_of(field).to_string()) }
}

fn show_place(ui: &mut Ui, part: &Part, intents: &mut Intents) {
    let place = part.place.as_deref().unwrap_or("the default");
    if place.contains(':') {
        faults::link(ui, place, intents);
    } else {
        ui.label(RichText::new(place).size(10.5).weak());
    }
}
