//! The terms of a challenge, and whether an army keeps to them.

use crate::files::{Challenge, DesignTask, Scenario};
use crate::grid::Rect;
use crate::rules::content::{Id, Kind, Ruleset, mod_of};
use crate::rules::state::SideId;
use crate::rules::{Battle, Fault, format_number};
use crate::script::is_among;
use std::collections::{BTreeMap, BTreeSet};

pub const PLAYER: SideId = SideId(0);

/// A challenge with its names resolved.
pub struct Terms {
    pub budget: f64,
    pub zone: Rect,
    /// The types that are for sale, each with the most that may be bought.
    pub units: Vec<(Id, Option<u32>)>,
    pub task: Option<DesignTask>,
    /// The mods that the challenge is made of.
    pub mods: BTreeSet<String>,
}

pub fn cost_of_army(battle: &Battle) -> f64 {
    let own = battle.units().filter(|&unit| battle[unit].side == PLAYER);
    own.fold(0.0, |sum, unit| sum + battle.kind_of(unit).cost)
}

impl Terms {
    pub fn of(scenario: &Scenario, rules: &Ruleset) -> Result<Self, Fault> {
        let Some(challenge) = &scenario.challenge else {
            return Err(Fault::new("that scenario is not a challenge").hint("`acies challenge` lists them"));
        };
        let Challenge { budget, units, most, design, .. } = challenge;
        if !(budget.is_finite() && *budget > 0.0) || units.is_empty() {
            return Err(Fault::new("a challenge needs a `budget` above 0, and some `units` to buy"));
        }
        if scenario.sides.len() < 2 {
            return Err(Fault::new("a challenge needs two `sides` in its file: the player's, and then the enemy's"));
        }

        let owner = scenario.owner.as_deref();
        let limits: BTreeMap<Id, u32> = most.resolve(&rules.names, owner)?.into_iter().collect();
        let mut for_sale = Vec::new();
        for name in units {
            let unit = rules.names.resolve_in_scenario(Kind::Unit, name, owner)?;
            for_sale.push((unit, limits.get(&unit).copied()));
        }
        let task = design.as_ref().map(|design| design.task);
        Ok(Self { budget: *budget, zone: challenge.zone(), units: for_sale, task, mods: scenario.own_mods() })
    }

    pub fn sells(&self, unit: Id) -> bool {
        self.units.iter().any(|&(for_sale, _)| for_sale == unit)
    }

    /// Whether a definition is the challenge's own, rather than the player's.
    pub fn provides(&self, id: Id, rules: &Ruleset) -> bool {
        is_among(mod_of(&id), &self.mods, &rules.names)
    }

    /// Whether an army in this shape can earn a medal.
    pub fn allows_shape(&self, shape: Id, rules: &Ruleset) -> bool {
        match self.task {
            None => self.provides(shape, rules),
            Some(DesignTask::Shape | DesignTask::SlotRule) => !self.provides(shape, rules),
            Some(DesignTask::Stance) => true,
        }
    }

    /// Fails if the first side of a battle that has not begun could not have been bought, or stands outside the zone.
    pub fn check_army(&self, battle: &Battle) -> Result<(), Fault> {
        let rules = battle.rules();
        let mut counts: BTreeMap<Id, u32> = BTreeMap::new();
        for unit in battle.units().map(|unit| &battle[unit]).filter(|unit| unit.side == PLAYER) {
            if !self.sells(unit.kind) {
                let for_sale: Vec<&str> = self.units.iter().map(|(unit, _)| unit.as_str()).collect();
                let fault = Fault::new(format!("`{}` is not for sale in this challenge", unit.kind));
                return Err(fault.hint(format!("it has {}", for_sale.join(", "))));
            }
            if !self.zone.contains(unit.at) {
                let Rect { min, max } = self.zone;
                return Err(Fault::new(format!(
                    "a man at {} is outside your zone, which runs from {min} to {max}",
                    unit.at
                )));
            }
            *counts.entry(unit.kind).or_default() += 1;
        }

        for &(unit, most) in &self.units {
            let count = counts.get(&unit).copied().unwrap_or(0);
            if let Some(most) = most.filter(|&most| count > most) {
                return Err(Fault::new(format!(
                    "that is {count} × {}, and you may have {most}",
                    rules.units.name(unit)
                )));
            }
        }
        let cost = cost_of_army(battle);
        if cost > self.budget {
            let budget = format_number(self.budget);
            return Err(Fault::new(format!(
                "that army costs {}, which is over the budget of {budget}",
                format_number(cost)
            )));
        }
        Ok(())
    }

    /// Why an army can earn no medal, if it lacks the design that is asked for or has one that is not.
    pub fn fault_of_design(&self, battle: &Battle) -> Option<String> {
        let rules = battle.rules();
        let is_players = |id: Id| !self.provides(id, rules);
        let formations: Vec<_> = battle.formations().map(|id| &battle[id]).filter(|body| body.side == PLAYER).collect();
        let loose: Vec<_> =
            battle.units().map(|id| &battle[id]).filter(|unit| unit.side == PLAYER && unit.seat.is_none()).collect();
        let stances: Vec<Option<Id>> =
            formations.iter().map(|body| body.stance).chain(loose.iter().map(|unit| unit.stance)).collect();

        if self.task == Some(DesignTask::Stance) {
            let all_have_his = stances.iter().all(|stance| stance.is_some_and(is_players));
            return if all_have_his {
                None
            } else {
                Some("All your troops must have a stance that you wrote.".to_owned())
            };
        }
        if let Some(stance) = stances.into_iter().flatten().find(|&stance| is_players(stance)) {
            return Some(format!("The stance {} is not part of this challenge.", rules.stances.name(stance)));
        }

        let own_shape = formations.iter().map(|body| body.kind).find(|&kind| is_players(kind));
        let is_one_of_his = own_shape.is_some() && formations.len() == 1 && loose.is_empty();
        match self.task {
            None => Some(format!("The formation {} is not part of this challenge.", rules.formations.name(own_shape?))),
            Some(_) if is_one_of_his => None,
            Some(DesignTask::Shape) => {
                Some("All your men must stand in one formation that you painted or wrote.".to_owned())
            }
            Some(_) => Some("All your men must stand in one formation that has your slot rule.".to_owned()),
        }
    }
}
