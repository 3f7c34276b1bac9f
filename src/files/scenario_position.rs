//! Turning a battle's present position back into a scenario.

use super::{FormationEntry, Player, Scenario, SideEntry, Troops, UnitEntry};
use crate::rules::Battle;
use crate::rules::content::{BASE_MOD, Id, Kind, Names, split_id};
use crate::rules::state::{Formation, Settings, SideId, Unit};

/// An id as a scenario would spell it, so that it means the same in any mod's folder.
fn spelled(names: &Names, kind: Kind, id: Id) -> String {
    let (owner, bare) = split_id(&id);
    if owner == BASE_MOD && names.is_alone(kind, id) { bare.to_owned() } else { id.to_string() }
}

fn unit_entry(names: &Names, unit: &Unit) -> UnitEntry {
    UnitEntry {
        name: unit.name.as_deref().map(str::to_owned),
        kind: spelled(names, Kind::Unit, unit.kind),
        at: unit.at,
        facing: unit.facing,
        stance: unit.stance.map(|id| spelled(names, Kind::Stance, id)),
    }
}

fn formation_entry(battle: &Battle, formation: &Formation) -> FormationEntry {
    let names = &battle.rules().names;
    let mut counts: Vec<(String, u32)> = Vec::new();
    for member in formation.members() {
        let kind = spelled(names, Kind::Unit, battle[member].kind);
        match counts.iter_mut().find(|(counted, _)| *counted == kind) {
            Some((_, count)) => *count += 1,
            None => counts.push((kind, 1)),
        }
    }

    let mut params = battle.rules().formations[formation.kind].params_given(&formation.params);
    params.retain(|name, _| formation.params.contains_key(name));

    FormationEntry {
        name: formation.name.as_deref().map(str::to_owned),
        kind: Some(spelled(names, Kind::Formation, formation.kind)),
        at: formation.anchor,
        facing: formation.facing,
        stance: formation.stance.map(|id| spelled(names, Kind::Stance, id)),
        units: Troops(counts),
        loose: false,
        params,
    }
}

fn side_entry(battle: &Battle, side: SideId, players: &[Player]) -> SideEntry {
    let names = &battle.rules().names;
    let loose = battle.units().map(|unit| &battle[unit]).filter(|unit| unit.side == side && unit.seat.is_none());
    let formations = battle.formations().map(|formation| &battle[formation]).filter(|body| body.side == side);
    SideEntry {
        name: battle[side].name.clone(),
        faction: battle[side].faction.clone(),
        team: battle[side].team.clone(),
        commander: battle[side].commander.map(|id| spelled(names, Kind::Commander, id)),
        player: players.get(side.index()).copied().unwrap_or_default(),
        units: loose.map(|unit| unit_entry(names, unit)).collect(),
        formations: formations.map(|formation| formation_entry(battle, formation)).collect(),
    }
}

impl Scenario {
    /// This scenario with the map, sides and living units of a battle as they stand. Wounds and orders are not kept.
    pub fn with_position(&self, battle: &Battle, players: &[Player]) -> Self {
        let state = battle.state();
        let Settings { seed, dice, turn_limit } = state.settings;
        let scenario = Self {
            seed: Some(seed),
            dice: if dice { None } else { Some(false) },
            turn_limit: if turn_limit == Settings::default().turn_limit { None } else { Some(turn_limit) },
            sides: battle.sides().map(|side| side_entry(battle, side, players)).collect(),
            script: state.script.map(|id| id.to_string()),
            owner: None,
            ..self.with_settings(battle)
        };
        scenario.with_map(&state.map, battle.rules())
    }
}
