//! What makes a scenario a challenge, and the file of an army that is sent to one.

use super::{Document, Scenario, SideEntry, Troops};
use crate::grid::{Rect, Tile};
use crate::rules::Fault;
use crate::rules::content::{BASE_MOD, Kind, split_id};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The first side of a challenge is bought and placed by the player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Challenge {
    pub budget: f64,
    /// Two opposite corners.
    pub zone: (Tile, Tile),
    /// The types that are for sale.
    pub units: Vec<String>,
    /// The most that he may have of a type. Any that is not here is limited only by the budget.
    #[serde(default)]
    pub most: Troops,
    #[serde(default)]
    pub hint: String,
    /// Why the answer works. It is told once he has a medal.
    #[serde(default)]
    pub lesson: String,
    pub design: Option<Design>,
}

/// What the player must make himself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    pub task: DesignTask,
    /// The formation whose numbers his own are given.
    pub like: String,
    /// Lua for him to begin from.
    #[serde(default)]
    pub starter: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DesignTask {
    Shape,
    SlotRule,
    Stance,
}

impl Challenge {
    /// Any army file is smaller than this.
    pub const ARMY_MEGABYTES: u64 = 4;

    pub fn zone(&self) -> Rect {
        let (one, other) = self.zone;
        Rect::at(one).including(other)
    }

    pub fn names_mut(&mut self) -> Vec<(Kind, &mut String)> {
        let limited = self.most.0.iter_mut().map(|(name, _)| name);
        let mut names: Vec<_> = self.units.iter_mut().chain(limited).map(|name| (Kind::Unit, name)).collect();
        if let Some(design) = &mut self.design {
            names.push((Kind::Formation, &mut design.like));
        }
        names
    }
}

impl SideEntry {
    pub fn parse(document: &Document) -> Result<Self, Fault> {
        document.parse()
    }
}

impl Scenario {
    /// A copy in which the first side has these troops, and keeps its own name, faction and team.
    pub fn with_army(&self, army: &SideEntry) -> Self {
        let mut scenario = self.clone();
        if let Some(first) = scenario.sides.first_mut() {
            first.units.clone_from(&army.units);
            first.formations.clone_from(&army.formations);
        }
        scenario
    }

    /// The mods that it is made of, whoever its first side may be.
    pub fn own_mods(&self) -> BTreeSet<String> {
        let mut mods = BTreeSet::from([BASE_MOD.to_owned()]);
        mods.extend(self.mods.iter().chain(&self.owner).cloned());
        let names = self.with_army(&SideEntry::default()).names();
        for name in names.iter().map(|(_, name)| name).chain(&self.script) {
            let (owner, _) = split_id(name);
            if !owner.is_empty() {
                mods.insert(owner.to_owned());
            }
        }
        mods
    }
}
