//! A scenario written as a Lua table, as tests write them.

use super::datum::Datum;
use super::fields::Fields;
use crate::files::{FormationEntry, Player, Scenario, SideEntry, Troops, UnitEntry};
use crate::grid::Tile;
use crate::rules::Fault;

pub fn scenario(table: &Datum) -> Result<Scenario, Fault> {
    Fields::read(table, |fields| Scenario {
        version: fields
            .get("version", |version| version.whole(1..=1))
            .map_or(Scenario::empty().version, |version| version as u32),
        name: fields.get("name", Datum::string).unwrap_or_default(),
        description: fields.get("description", Datum::string).unwrap_or_default(),
        seed: fields.get("seed", |seed| seed.whole(0..=1 << 53)).map(|seed| seed as u64),
        dice: Some(fields.flag("dice", true)),
        turn_limit: fields.get("turn_limit", Datum::count),
        mods: fields.list("mods", Datum::string),
        size: fields.get("size", Datum::pair).map(|(width, height)| (width.max(0) as u64, height.max(0) as u64)),
        terrain: fields.get("terrain", |rows| rows.list(Datum::string)),
        sides: fields.require("sides", |sides| sides.list(side)).unwrap_or_default(),
    })
}

fn side(table: &Datum) -> Result<SideEntry, Fault> {
    let player = |player: &Datum| match player.text()? {
        "Human" => Ok(Player::Human),
        "Ai" => Ok(Player::Ai),
        other => Err(Fault::unknown("player", other, ["Human", "Ai"])),
    };
    Fields::read(table, |fields| SideEntry {
        name: fields.get("name", Datum::string).unwrap_or_default(),
        faction: fields.get("faction", Datum::string),
        player: fields.get("player", player).unwrap_or_default(),
        units: fields.list("units", |unit| Fields::read(unit, |fields| placing(fields, true))),
        formations: fields.list("formations", formation),
    })
}

/// The fields that a unit and a formation both have.
fn placing(fields: &mut Fields, needs_type: bool) -> UnitEntry {
    let kind = if needs_type { fields.require("type", Datum::string) } else { fields.get("type", Datum::string) };
    UnitEntry {
        name: fields.get("name", Datum::string),
        kind: kind.unwrap_or_default(),
        at: fields.require("at", Datum::pair).map(|(x, y)| Tile::new(x as i32, y as i32)).unwrap_or_default(),
        facing: fields.get("facing", |facing| facing.word("facing")).unwrap_or_default(),
        stance: fields.get("stance", Datum::string),
    }
}

fn formation(table: &Datum) -> Result<FormationEntry, Fault> {
    let troops =
        |units: &Datum| units.named()?.into_iter().map(|(kind, count)| Ok((kind.to_owned(), count.count()?))).collect();
    Fields::read(table, |fields| {
        let UnitEntry { name, kind, at, facing, stance } = placing(fields, false);
        let (units, loose) = (Troops(fields.require("units", troops).unwrap_or_default()), fields.flag("loose", false));
        FormationEntry { name, kind: Some(kind).filter(|kind| !kind.is_empty()), at, facing, stance, units, loose }
    })
}
