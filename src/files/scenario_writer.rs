//! Writing a position down as a scenario, in RON that a person would have written.

use super::{FormationEntry, Player, Scenario, SideEntry, Troops, UnitEntry};
use crate::grid::{Facing, Tile};
use crate::rules::Battle;
use crate::rules::content::{BASE_MOD, Id, Kind, Names, TunableValue, TunableValues, split_id};
use crate::rules::state::{Formation, Settings, SideId, Unit};
use std::fmt::Write;

/// An id as a scenario would spell it, so that it means the same in any mod's folder.
fn spelled(names: &Names, kind: Kind, id: Id) -> String {
    let (owner, bare) = split_id(&id);
    if owner == BASE_MOD && names.is_alone(kind, id) { bare } else { &id }.to_owned()
}

fn unit_entry(names: &Names, unit: &Unit) -> UnitEntry {
    let name = unit.name.as_deref().map(str::to_owned);
    let stance = unit.stance.map(|id| spelled(names, Kind::Stance, id));
    UnitEntry { name, kind: spelled(names, Kind::Unit, unit.kind), at: unit.at, facing: unit.facing, stance }
}

fn formation_entry(battle: &Battle, formation: &Formation) -> FormationEntry {
    let mut units = Troops::default();
    let names = &battle.rules().names;
    for kind in formation.members().map(|unit| spelled(names, Kind::Unit, battle[unit].kind)) {
        match units.0.iter_mut().find(|entry| entry.0 == kind) {
            Some(entry) => entry.1 += 1,
            None => units.0.push((kind, 1)),
        }
    }
    let name = formation.name.as_deref().map(str::to_owned);
    let stance = formation.stance.map(|id| spelled(names, Kind::Stance, id));
    let kind = Some(spelled(names, Kind::Formation, formation.kind));
    let at = formation.anchor;
    let facing = formation.facing;
    let mut params = battle.rules().formations[formation.kind].params_given(&formation.params);
    params.retain(|name, _| formation.params.contains_key(name));
    FormationEntry { name, kind, at, facing, stance, units, loose: false, params }
}

fn quoted(text: &str) -> String {
    ron::to_string(text).unwrap_or_default()
}

/// None if it is empty.
fn written_map<'a>(entries: impl Iterator<Item = (&'a str, String)>) -> Option<String> {
    let entries: Vec<String> = entries.map(|(key, value)| format!("{}: {value}", quoted(key))).collect();
    (!entries.is_empty()).then(|| format!("{{{}}}", entries.join(", ")))
}

fn written_tunables(values: &TunableValues) -> Option<String> {
    let written =
        |value: &TunableValue| if let TunableValue::Text(text) = value { quoted(text) } else { value.to_string() };
    written_map(values.iter().map(|(name, value)| (name.as_str(), written(value))))
}

/// The fields that units and formations share, leaving out those at their defaults.
fn placing(
    name: &Option<String>,
    kind: Option<&String>,
    at: Tile,
    facing: Facing,
    stance: &Option<String>,
) -> Vec<String> {
    let text = |field: &str, value: Option<&String>| value.map(|value| format!("{field}: {}", quoted(value)));
    let facing = (facing != Facing::N).then(|| format!("facing: {}", facing.name()));
    [
        text("name", name.as_ref()),
        text("type", kind),
        Some(format!("at: {at}")),
        facing,
        text("stance", stance.as_ref()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn write_list(out: &mut String, indent: &str, field: &str, items: impl Iterator<Item = String>) {
    let lines: String = items.map(|item| format!("{indent}    {item},\n")).collect();
    if !lines.is_empty() {
        let _ = write!(out, "{indent}{field}: [\n{lines}{indent}],\n");
    }
}

impl SideEntry {
    fn to_ron(&self) -> String {
        const INDENT: &str = "            ";
        let mut out = format!("(\n{INDENT}name: {},\n", quoted(&self.name));
        out.extend(self.faction.iter().map(|faction| format!("{INDENT}faction: {},\n", quoted(faction))));
        out.extend(self.team.iter().map(|team| format!("{INDENT}team: {},\n", quoted(team))));
        out.extend(self.commander.iter().map(|commander| format!("{INDENT}commander: {},\n", quoted(commander))));
        if self.player == Player::Human {
            out.push_str(&format!("{INDENT}player: Human,\n"));
        }
        let unit = |unit: &UnitEntry| placing(&unit.name, Some(&unit.kind), unit.at, unit.facing, &unit.stance);
        write_list(&mut out, INDENT, "units", self.units.iter().map(|entry| format!("({})", unit(entry).join(", "))));
        let formation = |body: &FormationEntry| {
            let mut fields = placing(&body.name, body.kind.as_ref(), body.at, body.facing, &body.stance);
            let counts: Vec<String> =
                body.units.0.iter().map(|(kind, count)| format!("{}: {count}", quoted(kind))).collect();
            fields.push(format!("units: {{{}}}", counts.join(", ")));
            fields.extend(written_tunables(&body.params).map(|params| format!("params: {params}")));
            if body.loose {
                fields.push("loose: true".to_owned());
            }
            format!("({})", fields.join(", "))
        };
        write_list(&mut out, INDENT, "formations", self.formations.iter().map(formation));
        out + "        )"
    }
}

impl Scenario {
    /// This scenario with the map, sides and living units of a battle as they stand. Wounds and orders are not kept.
    pub fn with_position(&self, battle: &Battle, players: &[Player]) -> Self {
        let map = &battle.state().map;
        let settings = battle.state().settings;
        let side = |side: SideId| {
            let loose =
                battle.units().map(|unit| &battle[unit]).filter(|unit| unit.side == side && unit.seat.is_none());
            let formations = battle.formations().map(|formation| &battle[formation]).filter(|body| body.side == side);
            SideEntry {
                name: battle[side].name.clone(),
                faction: battle[side].faction.clone(),
                team: battle[side].team.clone(),
                commander: battle[side].commander.map(|id| spelled(&battle.rules().names, Kind::Commander, id)),
                player: players.get(side.index()).copied().unwrap_or_default(),
                units: loose.map(|unit| unit_entry(&battle.rules().names, unit)).collect(),
                formations: formations.map(|formation| formation_entry(battle, formation)).collect(),
            }
        };
        Self {
            seed: Some(settings.seed),
            dice: Some(settings.dice).filter(|dice| !dice),
            turn_limit: Some(settings.turn_limit).filter(|&limit| limit != Settings::default().turn_limit),

            sides: battle.sides().map(side).collect(),
            script: battle.state().script.map(|id| id.to_string()),
            owner: None,
            ..self.with_settings(battle)
        }
        .with_map(map, battle.rules())
    }

    /// One line for each unit, formation and row of terrain.
    pub fn to_ron(&self) -> String {
        let listed = |names: &[String]| {
            (!names.is_empty())
                .then(|| format!("[{}]", names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ")))
        };
        let fields = [
            ("version", Some(self.version.to_string())),
            ("name", Some(quoted(&self.name))),
            ("description", (!self.description.is_empty()).then(|| quoted(&self.description))),
            ("objective", (!self.objective.is_empty()).then(|| quoted(&self.objective))),
            ("script", self.script.as_deref().map(quoted)),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("dice", self.dice.map(|dice| dice.to_string())),
            ("turn_limit", self.turn_limit.map(|limit| limit.to_string())),
            ("mods", listed(&self.mods)),
            ("disable", listed(&self.disable)),
            ("settings", written_tunables(&self.settings)),
            ("legend", written_map(self.legend.iter().map(|(symbol, id)| (symbol.as_str(), quoted(id))))),
            ("size", self.size.map(|(width, height)| format!("({width}, {height})"))),
        ];
        let mut out = String::from("(\n");
        out.extend(fields.into_iter().filter_map(|(field, value)| Some(format!("    {field}: {},\n", value?))));
        write_list(&mut out, "    ", "terrain", self.terrain.iter().flatten().map(|row| quoted(row)));
        write_list(&mut out, "    ", "elevation", self.elevation.iter().flatten().map(|row| quoted(row)));
        write_list(&mut out, "    ", "sides", self.sides.iter().map(SideEntry::to_ron));
        out + if self.sides.is_empty() { "    sides: [],\n)\n" } else { ")\n" }
    }
}
