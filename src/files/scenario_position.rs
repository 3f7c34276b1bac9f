//! Turning a battle's present position back into a scenario.

use super::{FormationEntry, Player, Scenario, SideEntry, Troops, UnitEntry};
use crate::rules::Battle;
use crate::rules::content::{BASE_MOD, Id, Kind, Names, split_id};
use crate::rules::formation::{Design, seating};
use crate::rules::state::{Formation, FormationId, Settings, SideId, Unit, UnitId};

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

/// Whether a formation that was set out afresh would stand on the very tiles that this one does.
fn stands_as_new(battle: &Battle, formation: &Formation) -> bool {
    let members: Vec<UnitId> = formation.members().collect();
    let design = Design { kind: formation.kind, params: &formation.params };
    let Ok(seating) = seating::seat_following_next(battle, design, &members, formation.anchor, formation.facing) else {
        return false;
    };
    let is_held = |slot| battle.unit_at(seating.placed(slot).tile).is_some_and(|unit| members.contains(&unit));
    seating.left_out.is_empty() && seating.occupied().all(|(slot, _)| is_held(slot))
}

/// The members of any formation that is not among `formed` are written as loose units.
fn side_entry(battle: &Battle, side: SideId, players: &[Player], formed: &[FormationId]) -> SideEntry {
    let names = &battle.rules().names;
    let is_loose = |unit: &Unit| unit.formation().is_none_or(|formation| formed.binary_search(&formation).is_err());
    let loose = battle.units().map(|unit| &battle[unit]).filter(|unit| unit.side == side && is_loose(unit));
    let formations = formed.iter().map(|&formation| &battle[formation]).filter(|body| body.side == side);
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
        self.with_troops(battle, players, &Vec::from_iter(battle.formations()))
    }

    /// The same, except that every man is on his own tile. A formation that is out of shape is written as loose men.
    pub fn with_exact_position(&self, battle: &Battle, players: &[Player]) -> Self {
        let in_shape = battle.formations().filter(|&formation| stands_as_new(battle, &battle[formation]));
        self.with_troops(battle, players, &Vec::from_iter(in_shape))
    }

    fn with_troops(&self, battle: &Battle, players: &[Player], formed: &[FormationId]) -> Self {
        let state = battle.state();
        let Settings { seed, dice, turn_limit } = state.settings;
        let scenario = Self {
            seed: Some(seed),
            dice: if dice { None } else { Some(false) },
            turn_limit: if turn_limit == Settings::default().turn_limit { None } else { Some(turn_limit) },
            sides: battle.sides().map(|side| side_entry(battle, side, players, formed)).collect(),
            script: state.script.map(|id| id.to_string()),
            group: String::new(),
            order: None,
            owner: None,
            ..self.with_settings(battle)
        };
        scenario.with_map(&state.map, battle.rules())
    }
}
