//! Saves, which are also replays.

use super::saved_map::SavedMap;
use super::saved_state::{SavedState, is_default};
use super::text::ron_options;
use super::validate::InvalidField;
use super::{Document, Player, Scenario};
use crate::history::{LogEntry, Record, Snapshot, Step};
use crate::rules::Fault;
use crate::rules::content::{TunableValue, TweakPath};
use crate::rules::state::{Map, State};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Each version has only added fields and variants, so one reader opens them all.
const VERSION: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedMod {
    pub id: String,
    pub version: String,
    /// A hash of its Lua files and manifest, which ignores line ends.
    pub hash: String,
    /// Whether it changes battles in which none of its own content appears.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub acts: bool,
}

#[derive(Clone, Debug)]
pub struct Save {
    pub scenario: Scenario,
    pub mods: Vec<SavedMod>,
    pub players: Vec<Player>,
    /// Numbers that were set from outside the mods, by path.
    pub set: Vec<(TweakPath, TunableValue)>,
    pub record: Record,
    pub present: State,
}

/// The two long lists are borrowed for writing, since a copy of them would double the memory that a battle takes.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SaveFile<Snapshots = Vec<SavedSnapshot>, Log = Vec<LogEntry>> {
    version: u32,
    /// This and `players` are what tell a save from a scenario.
    saved_by: String,
    mods: Vec<SavedMod>,
    players: Vec<Player>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    set: Vec<(TweakPath, TunableValue)>,
    scenario: Scenario,
    /// The mod that the scenario belongs to.
    #[serde(default, skip_serializing_if = "is_default")]
    scenario_of: Option<String>,
    commands: Vec<Step>,
    maps: Vec<SavedMap>,
    present: SavedState,
    snapshots: Snapshots,
    strength: Vec<Vec<f64>>,
    /// How many of the log's earliest entries there was no room for.
    #[serde(rename = "deeds_dropped", default, skip_serializing_if = "is_default")]
    log_entries_dropped: usize,
    #[serde(rename = "deeds")]
    log: Log,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSnapshot {
    commands: usize,
    #[serde(rename = "deeds")]
    log_entries: usize,
    state: SavedState,
}

/// A list that is made item by item as it is written.
struct Streamed<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Streamed<I> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl Save {
    pub const IMPOSSIBLE: &str = "the save is in an impossible state";

    /// No larger save is opened, and so none is written.
    pub const MEGABYTES: u64 = 512;

    pub fn is_save(document: &Document) -> bool {
        document.has("saved_by") || document.has("players")
    }

    /// A save that would be too large to open gives up its older snapshots, and then the start of its log. A replay of
    /// its commands can give both again.
    pub fn into_ron(self) -> Result<String, Fault> {
        self.into_ron_within((Self::MEGABYTES << 20) as usize)
    }

    pub(super) fn into_ron_within(mut self, most_bytes: usize) -> Result<String, Fault> {
        loop {
            let text = self.to_ron();
            if text.len() <= most_bytes {
                return Ok(text);
            }
            if !self.record.shrink() {
                return Err(Fault::new("the battle is past the limit of 512 MB in a save, even with no history"));
            }
        }
    }

    /// Each map once. A state shares the map of the one before it until the ground changes.
    fn distinct_maps(&self) -> Vec<&Arc<Map>> {
        let mut maps: Vec<&Arc<Map>> = Vec::new();
        for state in self.record.snapshots.iter().map(|old| &*old.state).chain([&self.present]) {
            if !maps.iter().any(|map| Arc::ptr_eq(map, &state.map)) {
                maps.push(&state.map);
            }
        }
        maps
    }

    fn to_ron(&self) -> String {
        let maps = self.distinct_maps();
        let saved = |state: &State| {
            let map = maps.iter().position(|map| Arc::ptr_eq(map, &state.map)).expect("every state's map is listed");
            SavedState::of(state, map)
        };
        let snapshot =
            |old: &Snapshot| SavedSnapshot { commands: old.steps, log_entries: old.log_len, state: saved(&old.state) };
        let file = SaveFile {
            version: VERSION,
            saved_by: concat!("acies ", env!("CARGO_PKG_VERSION")).to_owned(),
            mods: self.mods.clone(),
            players: self.players.clone(),
            set: self.set.clone(),
            scenario: self.scenario.clone(),
            scenario_of: self.scenario.owner.clone(),
            commands: self.record.steps.clone(),
            present: saved(&self.present),
            snapshots: Streamed(self.record.snapshots.iter().map(snapshot)),
            maps: SavedMap::of_all(&maps),
            strength: self.record.strength.clone(),
            log_entries_dropped: self.record.log_dropped,
            log: &self.record.log,
        };

        // The capacity is generous, since growing would copy megabytes, and pages that are never written cost nothing.
        let units = (self.record.snapshots.len() + 1) * self.present.units.len();
        let mut text = String::with_capacity(400 * units + 64 * self.record.log.len());
        let style = ron::ser::PrettyConfig::new().depth_limit(3).indentor(" ").new_line("\n").compact_structs(false);
        ron_options().to_writer_pretty(&mut text, &file, style).expect("a save is plain data");
        text + "\n"
    }

    pub fn parse(document: &Document) -> Result<Self, Fault> {
        document.check_version("version", VERSION)?;
        let file: SaveFile = document.parse()?;
        let damaged = |within: &[&str], InvalidField { path, problem }| {
            let path: Vec<&str> = within.iter().copied().chain(path.iter().map(String::as_str)).collect();
            Fault::new(problem).within(Self::IMPOSSIBLE).at(document.origin_of(&path))
        };
        let maps =
            SavedMap::restore_all(&file.maps).map_err(|problem| damaged(&[], InvalidField::at(&["maps"], problem)))?;
        let present = file.present.restore(&maps).map_err(|invalid| damaged(&["present"], invalid))?;

        let mut record = Record {
            steps: file.commands,
            log: file.log,
            log_dropped: file.log_entries_dropped,
            snapshots: Vec::new(),
            strength: file.strength,
        };
        for (position, snapshot) in file.snapshots.into_iter().enumerate() {
            let damaged = |invalid| damaged(&["snapshots", &position.to_string(), "state"], invalid);
            let state = snapshot.state.restore(&maps).map_err(damaged)?;
            let previous_turn = record.snapshots.last().map_or(0, |earlier| earlier.state.progress.turn);
            let is_in_order = (previous_turn + 1..=present.progress.turn).contains(&state.progress.turn);
            if !is_in_order || snapshot.commands > record.steps.len() || snapshot.log_entries > record.log.len() {
                return Err(damaged(InvalidField::at(&[], "a snapshot is out of order")));
            }
            record.snapshots.push(Snapshot {
                state: state.into(),
                steps: snapshot.commands,
                log_len: snapshot.log_entries,
            });
        }

        if record.strength.len() != present.progress.turn as usize {
            return Err(damaged(&[], InvalidField::at(&["strength"], "`strength` does not have a row for each turn")));
        }
        let scenario = Scenario { owner: file.scenario_of, ..file.scenario };
        Ok(Self { scenario, mods: file.mods, players: file.players, set: file.set, record, present })
    }
}
