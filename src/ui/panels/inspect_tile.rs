//! What the Inspect tab says of the tile under the pointer.

use crate::grid::Tile;
use crate::rules::content::{Id, Slope, Terrain};
use crate::rules::movement::{footing, reach};
use crate::rules::state::UnitId;
use crate::rules::{Battle, format_number};
use crate::ui::theme::BAD;
use egui::Ui;
use std::collections::BTreeSet;

pub fn show(ui: &mut Ui, battle: &Battle, tile: Tile, selection: &BTreeSet<UnitId>) {
    let Some(terrain) = battle.terrain_at(tile) else { return };
    let level = battle.state().map.level(tile);
    ui.label(format!("{tile} {}: {}", terrain.about.name, properties(terrain, level).join(", ")));
    if level > 0 {
        for Slope { about, .. } in battle.rules().slopes.iter() {
            ui.weak(format!("{}: {}", about.name, about.description));
        }
    }

    if let Some(&unit) = selection.first() {
        // The cost is that of the last step on a straight way from the unit.
        if let Some(toward_unit) = tile.direction_to(battle[unit].at) {
            let from = tile.step(toward_unit);
            let cost = footing::of(battle, unit).step(from, tile);
            if cost != usual_cost(terrain) {
                ui.label(format!("For {}, from {from}: {}", battle.label(unit.into()), describe_cost(cost)));
            }
        }
        let could_go_there = selection.len() == 1 && !battle[unit].turn.moved && battle.unit_at(tile).is_none();
        if could_go_there && let Err(why) = reach::path_for(battle, unit, tile) {
            ui.colored_label(BAD, format!("Out of reach: {why}"));
        }
    }
    ui.separator();
}

fn usual_cost(terrain: &Terrain) -> Option<u32> {
    terrain.cost_for(&[]).map(u32::from)
}

fn describe_cost(cost: Option<u32>) -> String {
    cost.map_or("impassable".to_owned(), |cost| format!("costs {cost}"))
}

fn list_classes(classes: &[Id]) -> String {
    let names: Vec<&str> = classes.iter().map(Id::as_str).collect();
    names.join(" and ")
}

fn properties(terrain: &Terrain, level: u8) -> Vec<String> {
    let mut properties = vec![describe_cost(usual_cost(terrain))];
    for (class, cost) in &terrain.costs {
        properties.push(format!("{cost} for {class}"));
    }
    if !terrain.closed_to.is_empty() {
        properties.push(format!("closed to {}", list_classes(&terrain.closed_to)));
    }
    if !terrain.open_to.is_empty() {
        properties.push(format!("open to {}", list_classes(&terrain.open_to)));
    }
    if level > 0 {
        properties.push(format!("elevation {level}"));
    }
    if terrain.hides {
        properties.push("hides".to_owned());
    }
    if terrain.cover > 0.0 {
        properties.push(format!("cover {}", format_number(terrain.cover)));
    }
    properties
}
