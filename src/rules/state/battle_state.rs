//! The battle as plain data: all that a digest covers and a save holds.

use crate::grid::Tile;
use crate::rules::content::{Id, TunableValues};
use crate::rules::state::{Actor, Dice, Formation, Map, Mark, SideId, Storage, Unit};
use crate::rules::string_enum;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub settings: Settings,
    pub map: Arc<Map>,
    pub sides: Vec<Side>,
    pub units: Vec<Unit>,
    pub formations: Vec<Formation>,
    pub progress: Progress,
    /// The rest of the turn in reverse, so that the next entry can be popped. Entries whose actor has died or has
    /// already acted are dropped when they come up.
    pub queue: Vec<Entry>,
    pub dice: [Dice; 2],
    pub storage: Storage,
    pub marks: BTreeMap<Tile, Mark>,
    /// The values that have been chosen for mods' settings.
    #[serde(default, skip_serializing_if = "TunableValues::is_empty")]
    pub chosen: TunableValues,
    /// The registered scenario whose handlers and hooks apply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<Id>,
    /// The latest messages from mods to the player.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    /// A turn has begun, and the commanders have yet to plan it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub plans_due: bool,
    /// The skills that stances leave alone, each with the unit or formation that has it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub reserved_skills: BTreeSet<(Actor, Id)>,
    /// The reasons that commanders and stances gave. The digest leaves them out, since their wording decides nothing.
    #[serde(skip)]
    pub reasons: BTreeMap<Topic, Arc<str>>,
}

/// For `#[serde(with = …)]`, where a copy of a state must keep its reasons.
pub mod with_reasons {
    use super::State;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(state: &State, serializer: S) -> Result<S::Ok, S::Error> {
        (state, &state.reasons).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<State, D::Error> {
        let (state, reasons) = Deserialize::deserialize(deserializer)?;
        Ok(State { reasons, ..state })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Message {
    pub turn: u32,
    pub text: Arc<str>,
}

/// What a commander or a stance gives a reason for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topic {
    Plan(SideId),
    /// An actor's part in its side's plan.
    Role(Actor),
    /// What an actor's stance last did.
    #[serde(rename = "Deed")]
    LastAction(Actor),
    /// Why the battle ended.
    Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub seed: u64,
    pub dice: bool,
    pub turn_limit: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 1, dice: true, turn_limit: 200 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    pub turn: u32,
    pub phase: Phase,
    pub outcome: Option<Outcome>,
    /// Whether two sides that are enemies have had units. If not, nobody can win, and the battle runs to its limit.
    pub contested: bool,
    pub living_at_turn_start: u32,
    /// The living units, summed over the turns that have been played.
    pub unit_turns: u64,
    pub attacks: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Side {
    pub name: String,
    pub faction: Option<String>,
    /// Sides of one team are allies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commander: Option<Id>,
}

string_enum! { Phase { Move = "move" saved "Move", Attack = "attack" saved "Attack" } }

/// One actor's place in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub actor: Actor,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Won(SideId),
    Draw,
}
