//! `show`.

use super::arguments::Show;
use super::terminal::{Done, Terminal};
use crate::grid::Tile;
use crate::lab::{FormationPreview, describe_modifiers};
use crate::rules::content::{Id, Kind, ModifierKind, PlacedSlot, split_id};
use crate::rules::formation::Design;
use crate::rules::state::UnitId;
use crate::rules::{Fault, Refusal, StringEnum};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A layout may spread its slots too far apart to draw.
const LARGEST_DRAWING: i32 = 250_000;

/// A short capital code for each type that is seated, as short as tells them apart.
fn codes(preview: &FormationPreview) -> Vec<(Id, String)> {
    let mut codes: Vec<(Id, String)> = Vec::new();
    for kind in preview.seating.seats.iter().flatten().map(|&unit| preview.battle[unit].kind) {
        if codes.iter().all(|entry| entry.0 != kind) {
            let letters: Vec<char> =
                split_id(&kind).1.to_uppercase().chars().filter(|c| c.is_alphabetic()).chain('A'..='Z').collect();
            let mut candidates = letters[1..].iter().map(|second| format!("{}{second}", letters[0]));
            codes.push((kind, candidates.find(|code| codes.iter().all(|entry| entry.1 != *code)).unwrap_or_default()));
        }
    }
    codes
}

fn drawing(preview: &FormationPreview) -> String {
    let FormationPreview { battle, seating, .. } = preview;
    let codes = codes(preview);
    let extent = preview.extent();
    if extent.width().saturating_mul(extent.height()) > LARGEST_DRAWING {
        return format!("({} × {} tiles is too large to draw: use --json)", extent.width(), extent.height());
    }
    let cell = |(index, unit): (usize, &Option<UnitId>)| {
        let code = unit.and_then(|unit| codes.iter().find(|entry| entry.0 == battle[unit].kind));
        let label = code.map_or_else(|| seating.slots[index].accepts.letters(), |entry| entry.1.clone());
        (seating.placed(index).tile, format!("{label}{}", index + 1))
    };
    let cells: BTreeMap<Tile, String> = seating.seats.iter().enumerate().map(cell).collect();
    let width = cells.values().map(String::len).max().unwrap_or(1);
    let row = |y| {
        (extent.min.x..=extent.max.x)
            .map(|x| format!("  {:^width$}", cells.get(&Tile::new(x, y)).map_or(".", String::as_str)))
            .collect::<String>()
    };
    let rows: Vec<String> = (extent.min.y..=extent.max.y).map(|y| row(y).trim_end().to_owned()).collect();
    let key: Vec<String> = codes.iter().map(|(kind, code)| format!("{code} {}", split_id(kind).1)).collect();
    let empty = if seating.seats.contains(&None) { "; small letters are what an empty slot accepts" } else { "" };
    format!("{}\n\n{}\nNumbers are the fill order{empty}.", rows.join("\n"), key.join(", "))
}

fn describe(preview: &FormationPreview, asked: Id) -> String {
    let seating = &preview.seating;
    let definition = preview.definition();
    let about = &definition.about;
    let seated = seating.seated();
    let mut lines = vec![format!(
        "{} ({}) facing {}: {seated} seated in {} slots",
        about.name,
        about.id,
        seating.facing.name(),
        seating.slots.len()
    )];
    if asked != about.id {
        lines.push(format!("{asked} is full, so its `next` takes over."));
    }
    lines.push(format!("\n{}\n", drawing(preview)));
    let narrowed = |words: &[Id]| words.iter().map(Id::as_str).collect::<Vec<_>>().join(", ");
    for (what, modifiers, only) in [
        ("bonus:  ", &definition.bonus, &definition.bonus_for),
        ("penalty:", &definition.penalty, &definition.penalty_for),
    ] {
        let only = if only.is_empty() { String::new() } else { format!(" (for {})", narrowed(only)) };
        lines.push(format!("{what} {}{only}", describe_modifiers(modifiers)));
    }
    let with_bonus = seating.slots.iter().enumerate().filter(|(_, slot)| !slot.bonus.is_empty());
    lines.extend(with_bonus.map(|(index, slot)| format!("slot {}:  {}", index + 1, describe_modifiers(&slot.bonus))));
    let by_class = seating.slots.iter().enumerate().filter(|(_, slot)| !slot.classes.is_empty());
    lines.extend(by_class.map(|(index, slot)| format!("slot {}:  only for {}", index + 1, narrowed(&slot.classes))));
    lines.extend(definition.params.iter().map(|param| {
        format!("--param {}=… [default: {}] {}", param.name, param.tunable.default, param.description)
            .trim_end()
            .to_owned()
    }));
    lines.extend(
        preview
            .left_out()
            .into_iter()
            .map(|(kind, count, why)| format!("left out: {count} × {}, because {why}", split_id(&kind).1)),
    );
    lines.join("\n")
}

fn as_json(preview: &FormationPreview) -> Value {
    let FormationPreview { battle, seating, .. } = preview;
    let definition = preview.definition();
    let slot = |(index, unit): (usize, &Option<UnitId>)| {
        let PlacedSlot { slot, tile, .. } = seating.placed(index);
        json!({
            "index": index + 1, "right": slot.right, "back": slot.back, "x": tile.x, "y": tile.y,
            "facing": seating.facing.turned(slot.facing as i32), "unit": unit.map(|unit| battle[unit].kind), "classes": slot.classes,
            "accepts": slot.accepts.categories().map(StringEnum::as_str).collect::<Vec<_>>(),
        })
    };
    let of_kind = |kind| {
        let modifiers = definition.bonus.iter().chain(&definition.penalty).filter(|modifier| modifier.kind == kind);
        modifiers
            .map(|modifier| (modifier.stat.name().to_owned(), json!(modifier.value)))
            .collect::<serde_json::Map<_, _>>()
    };
    let left_out = |(kind, count, why): (Id, usize, &Refusal)| json!({ "type": kind, "count": count, "code": why.code().as_str(), "message": why.to_string() });
    json!({
        "ok": preview.refusal.is_none(), "formation": seating.kind, "facing": seating.facing, "seated": seating.seated(),
        "slots": seating.seats.iter().enumerate().map(slot).collect::<Vec<_>>(),
        "left_out": preview.left_out().into_iter().map(left_out).collect::<Vec<_>>(),
        "bonus": of_kind(ModifierKind::Bonus), "penalty": of_kind(ModifierKind::Penalty), "add": of_kind(ModifierKind::Amount),
    })
}

pub fn show(terminal: &mut Terminal, arguments: &Show) -> Done {
    terminal.warn_of_strays();
    let names = arguments.units.names().chain([(Kind::Formation, arguments.formation.clone())]);
    let rules = terminal.library.load(&terminal.options_naming(names)).into_rules()?;
    let kind = rules.names.resolve(Kind::Formation, &arguments.formation, None)?;
    let preview = FormationPreview::new(
        (&rules, &rules.forced),
        Design { kind, params: &arguments.param.iter().cloned().collect() },
        &arguments.units.resolve(&rules.names, None)?,
        arguments.facing,
        arguments.faction.clone(),
    )?;
    terminal.result(&as_json(&preview), || describe(&preview, kind))?;
    preview
        .refusal
        .map_or(Ok(()), |refusal| Err(Fault::new(format!("it cannot form ({}): {refusal}", refusal.code())).into()))
}
