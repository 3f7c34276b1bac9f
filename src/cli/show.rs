//! `show`.

use super::arguments::Show;
use super::terminal::{Done, Terminal};
use crate::grid::Tile;
use crate::lab::{FormationPreview, describe_modifiers};
use crate::rules::content::{FormationType, Id, Kind, ModifierKind, PlacedSlot, split_id};
use crate::rules::formation::Design;
use crate::rules::{Fault, StringEnum};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A layout may spread its slots too far apart to draw.
const LARGEST_DRAWING: i32 = 250_000;

/// The two capital letters that stand for a unit type in the drawing.
struct Code {
    kind: Id,
    letters: String,
}

/// Each seated type gets its first letter, and the first of its other letters that makes the code unique.
fn codes(preview: &FormationPreview) -> Vec<Code> {
    let mut codes: Vec<Code> = Vec::new();
    for &unit in preview.seating.seats.iter().flatten() {
        let kind = preview.battle[unit].kind;
        if codes.iter().any(|code| code.kind == kind) {
            continue;
        }
        let spelling: Vec<char> =
            bare_name(&kind).to_uppercase().chars().filter(|c| c.is_alphabetic()).chain('A'..='Z').collect();
        let mut candidates = spelling[1..].iter().map(|second| format!("{}{second}", spelling[0]));
        let letters = candidates.find(|letters| codes.iter().all(|code| code.letters != *letters)).unwrap_or_default();
        codes.push(Code { kind, letters });
    }
    codes
}

fn bare_name(id: &str) -> &str {
    let (_, bare) = split_id(id);
    bare
}

fn drawing(preview: &FormationPreview) -> String {
    let FormationPreview { battle, seating, .. } = preview;
    let extent = preview.extent();
    if extent.width().saturating_mul(extent.height()) > LARGEST_DRAWING {
        return format!("({} × {} tiles is too large to draw: use --json)", extent.width(), extent.height());
    }

    let codes = codes(preview);
    let mut cells: BTreeMap<Tile, String> = BTreeMap::new();
    for (index, unit) in seating.seats.iter().enumerate() {
        let code = unit.and_then(|unit| codes.iter().find(|code| code.kind == battle[unit].kind));
        let label = code.map_or_else(|| seating.slots[index].accepts.letters(), |code| code.letters.clone());
        cells.insert(seating.placed(index).tile, format!("{label}{}", index + 1));
    }

    let width = cells.values().map(String::len).max().unwrap_or(1);
    let mut rows = Vec::new();
    for y in extent.min.y..=extent.max.y {
        let mut row = String::new();
        for x in extent.min.x..=extent.max.x {
            let cell = cells.get(&Tile::new(x, y)).map_or(".", String::as_str);
            row += &format!("  {cell:^width$}");
        }
        rows.push(row.trim_end().to_owned());
    }

    let key: Vec<String> = codes.iter().map(|code| format!("{} {}", code.letters, bare_name(&code.kind))).collect();
    let empty = if seating.seats.contains(&None) { "; small letters are what an empty slot accepts" } else { "" };
    format!("{}\n\n{}\nNumbers are the fill order{empty}.", rows.join("\n"), key.join(", "))
}

fn listed(words: &[Id]) -> String {
    words.iter().map(Id::as_str).collect::<Vec<_>>().join(", ")
}

/// Says whom a bonus or a penalty is for, unless it is for everyone.
fn only_for(words: &[Id]) -> String {
    if words.is_empty() { String::new() } else { format!(" (for {})", listed(words)) }
}

fn describe(preview: &FormationPreview, asked: Id) -> String {
    let seating = &preview.seating;
    let definition = preview.definition();
    let about = &definition.about;
    let counts = format!("{} seated in {} slots", seating.seated(), seating.slots.len());
    let mut lines = vec![format!("{} ({}) facing {}: {counts}", about.name, about.id, seating.facing.name())];
    if asked != about.id {
        lines.push(format!("{asked} is full, so its `next` takes over."));
    }
    lines.push(format!("\n{}\n", drawing(preview)));

    lines.push(format!("bonus:   {}{}", describe_modifiers(&definition.bonus), only_for(&definition.bonus_for)));
    lines.push(format!("penalty: {}{}", describe_modifiers(&definition.penalty), only_for(&definition.penalty_for)));
    for (index, slot) in seating.slots.iter().enumerate() {
        if !slot.bonus.is_empty() {
            lines.push(format!("slot {}:  {}", index + 1, describe_modifiers(&slot.bonus)));
        }
    }
    for (index, slot) in seating.slots.iter().enumerate() {
        if !slot.classes.is_empty() {
            lines.push(format!("slot {}:  only for {}", index + 1, listed(&slot.classes)));
        }
    }

    for param in &definition.params {
        let line = format!("--param {}=… [default: {}] {}", param.name, param.tunable.default, param.description);
        lines.push(line.trim_end().to_owned());
    }
    for (kind, count, why) in preview.left_out() {
        lines.push(format!("left out: {count} × {}, because {why}", bare_name(&kind)));
    }
    lines.join("\n")
}

fn slot_as_json(preview: &FormationPreview, index: usize) -> Value {
    let FormationPreview { battle, seating, .. } = preview;
    let PlacedSlot { slot, tile, .. } = seating.placed(index);
    json!({
        "index": index + 1,
        "right": slot.right,
        "back": slot.back,
        "x": tile.x,
        "y": tile.y,
        "facing": seating.facing.turned(slot.facing as i32),
        "unit": seating.seats[index].map(|unit| battle[unit].kind),
        "classes": slot.classes,
        "accepts": slot.accepts.categories().map(StringEnum::as_str).collect::<Vec<_>>(),
    })
}

fn modifiers_as_json(definition: &FormationType, kind: ModifierKind) -> Value {
    let modifiers = definition.bonus.iter().chain(&definition.penalty).filter(|modifier| modifier.kind == kind);
    Value::Object(modifiers.map(|modifier| (modifier.stat.name().to_owned(), json!(modifier.value))).collect())
}

fn as_json(preview: &FormationPreview) -> Value {
    let seating = &preview.seating;
    let definition = preview.definition();
    let slots: Vec<Value> = (0..seating.seats.len()).map(|index| slot_as_json(preview, index)).collect();
    let mut left_out = Vec::new();
    for (kind, count, why) in preview.left_out() {
        left_out.push(json!({ "type": kind, "count": count, "code": why.code().as_str(), "message": why.to_string() }));
    }
    json!({
        "ok": preview.refusal.is_none(),
        "formation": seating.kind,
        "facing": seating.facing,
        "seated": seating.seated(),
        "slots": slots,
        "left_out": left_out,
        "bonus": modifiers_as_json(definition, ModifierKind::Bonus),
        "penalty": modifiers_as_json(definition, ModifierKind::Penalty),
        "add": modifiers_as_json(definition, ModifierKind::Amount),
    })
}

pub fn show(terminal: &mut Terminal, arguments: &Show) -> Done {
    terminal.warn_of_skipped_files();
    let names = arguments.units.names().chain([(Kind::Formation, arguments.formation.clone())]);
    let rules = terminal.library.load(&terminal.options_providing(names)).into_rules()?;
    let kind = rules.names.resolve(Kind::Formation, &arguments.formation, None)?;
    let preview = FormationPreview::new(
        &rules,
        &rules.forced,
        Design { kind, params: &arguments.param.iter().cloned().collect() },
        &arguments.units.resolve(&rules.names, None)?,
        arguments.facing,
        arguments.faction.clone(),
    )?;

    terminal.result(&as_json(&preview), || describe(&preview, kind))?;
    match preview.refusal {
        Some(refusal) => Err(Fault::new(format!("it cannot form ({}): {refusal}", refusal.code())).into()),
        None => Ok(()),
    }
}
