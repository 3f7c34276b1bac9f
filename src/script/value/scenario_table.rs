//! A scenario written as a Lua table, as tests and `build` functions write them.

use crate::files::{FormationEntry, Player, Scenario, SideEntry, Troops, UnitEntry};
use crate::grid::Tile;
use crate::rules::Fault;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::LocatedValue;
use std::collections::BTreeMap;

pub fn scenario(table: &LocatedValue) -> Result<Scenario, Fault> {
    Fields::read(table, |fields| Scenario {
        owner: None,
        version: fields
            .get("version", |version| version.whole(1..=1))
            .map_or(Scenario::empty().version, |version| version as u32),
        name: fields.get("name", LocatedValue::string).unwrap_or_default(),
        description: fields.get("description", LocatedValue::string).unwrap_or_default(),
        objective: fields.get("objective", LocatedValue::string).unwrap_or_default(),
        script: fields.get("script", LocatedValue::string),
        disable: Vec::new(),
        seed: fields.get("seed", |seed| seed.whole(0..=1 << 53)).map(|seed| seed as u64),
        dice: Some(fields.flag("dice", true)),
        turn_limit: fields.get("turn_limit", LocatedValue::count),
        mods: fields.list("mods", LocatedValue::string),
        size: fields.get("size", LocatedValue::pair).map(|(width, height)| (width.max(0) as u64, height.max(0) as u64)),
        terrain: fields.get("terrain", |rows| rows.list(LocatedValue::string)),
        settings: fields.get("settings", LocatedValue::tunable_values).unwrap_or_default(),
        legend: fields.get("legend", legend).unwrap_or_default(),
        elevation: fields.get("elevation", |rows| rows.list(LocatedValue::string)),
        sides: fields.require("sides", |sides| sides.list(side)).unwrap_or_default(),
    })
}

fn legend(table: &LocatedValue) -> Result<BTreeMap<String, String>, Fault> {
    table.named()?.into_iter().map(|(symbol, terrain)| Ok((symbol.to_owned(), terrain.string()?))).collect()
}

fn side(table: &LocatedValue) -> Result<SideEntry, Fault> {
    let player = |player: &LocatedValue| match player.text()? {
        "Human" => Ok(Player::Human),
        "Ai" => Ok(Player::Ai),
        other => Err(Fault::unknown("player", other, ["Human", "Ai"])),
    };
    Fields::read(table, |fields| SideEntry {
        name: fields.get("name", LocatedValue::string).unwrap_or_default(),
        faction: fields.get("faction", LocatedValue::string),
        team: fields.get("team", LocatedValue::string),
        commander: fields.get("commander", LocatedValue::string),
        player: fields.get("player", player).unwrap_or_default(),
        units: fields.list("units", |unit| Fields::read(unit, |fields| placing(fields, true))),
        formations: fields.list("formations", formation),
    })
}

/// The fields that a unit and a formation both have.
fn placing(fields: &mut Fields, needs_type: bool) -> UnitEntry {
    let kind = if needs_type {
        fields.require("type", LocatedValue::string)
    } else {
        fields.get("type", LocatedValue::string)
    };
    UnitEntry {
        name: fields.get("name", LocatedValue::string),
        kind: kind.unwrap_or_default(),
        at: fields.require("at", LocatedValue::pair).map(|(x, y)| Tile::new(x as i32, y as i32)).unwrap_or_default(),
        facing: fields.get("facing", |facing| facing.word("facing")).unwrap_or_default(),
        stance: fields.get("stance", LocatedValue::string),
    }
}

fn formation(table: &LocatedValue) -> Result<FormationEntry, Fault> {
    let troops = |units: &LocatedValue| {
        units.named()?.into_iter().map(|(kind, count)| Ok((kind.to_owned(), count.count()?))).collect()
    };
    Fields::read(table, |fields| {
        let UnitEntry { name, kind, at, facing, stance } = placing(fields, false);
        let units = Troops(fields.require("units", troops).unwrap_or_default());
        let loose = fields.flag("loose", false);
        FormationEntry {
            name,
            kind: Some(kind).filter(|kind| !kind.is_empty()),
            at,
            facing,
            stance,
            units,
            loose,
            params: fields.get("params", LocatedValue::tunable_values).unwrap_or_default(),
        }
    })
}
