//! A battle in a few figures.

use crate::rules::Battle;
use crate::rules::state::{Life, Message, SideId};
use serde::{Deserialize, Serialize};

/// How a battle stands. These are the JSON fields of `acies run`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub winner: Option<String>,
    pub over: bool,
    pub reason: Option<String>,
    pub turns: u32,
    pub unit_turns: u64,
    pub attacks: u64,
    pub seed: u64,
    pub digest: String,
    pub sides: Vec<SideSummary>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SideSummary {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    pub alive: u32,
    pub lost: usize,
    /// Those who left the field alive.
    pub removed: usize,
}

impl Summary {
    pub fn of(battle: &Battle) -> Self {
        let side = |side: SideId| SideSummary {
            name: battle[side].name.clone(),
            team: battle[side].team.clone(),
            alive: battle.occupancy().living(side),
            lost: battle.state().lost(side),
            removed: battle.state().units.iter().filter(|unit| unit.side == side && unit.life == Life::Removed).count(),
        };
        Self {
            winner: battle.state().winner().map(str::to_owned),
            over: battle.outcome().is_some(),
            reason: battle.state().verdict().map(str::to_owned),
            turns: battle.state().turns_played(),
            unit_turns: battle.state().progress.unit_turns,
            attacks: battle.state().progress.attacks,
            seed: battle.state().settings.seed,
            digest: battle.digest(),
            sides: battle.sides().map(side).collect(),
            messages: battle.state().messages.clone(),
        }
    }

    pub fn headline(&self) -> String {
        headline(self.winner.as_deref(), self.over, self.turns)
    }

    /// A battle's headline, without the cost of working out its digest.
    pub fn headline_of(battle: &Battle) -> String {
        headline(battle.state().winner(), battle.outcome().is_some(), battle.state().turns_played())
    }
}

fn headline(winner: Option<&str>, over: bool, turns: u32) -> String {
    let turns = format!("{turns} turn{}", if turns == 1 { "" } else { "s" });
    match winner {
        Some(winner) => format!("{winner} wins after {turns}"),
        None if over => format!("A draw after {turns}"),
        None => format!("Undecided after {turns}"),
    }
}
