//! The player's best army at each challenge, which is kept from one run to the next.

use crate::files::{Document, SideEntry, decode, write_atomically};
use crate::lab::judging::{Medal, Score};
use crate::rules::Fault;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Serialize, Deserialize)]
pub struct Best {
    pub medal: Option<Medal>,
    pub cost: f64,
    pub wins: u64,
    /// As an army file has it.
    army: String,
}

#[derive(Default)]
pub struct Medals {
    by_challenge: BTreeMap<String, Best>,
    /// With none, they last only as long as the window.
    file: Option<PathBuf>,
}

impl Best {
    pub fn army(&self) -> Option<SideEntry> {
        SideEntry::parse(&Document::new("", "", self.army.as_str())).ok()
    }

    /// Until an army wins reliably, more wins are better. From there on a lower cost is.
    fn is_better_than(&self, other: &Self) -> bool {
        if self.medal != other.medal {
            return self.medal > other.medal;
        }
        let by_cost = other.cost.total_cmp(&self.cost);
        let by_wins = self.wins.cmp(&other.wins);
        let order = if self.medal >= Some(Medal::Silver) { by_cost.then(by_wins) } else { by_wins.then(by_cost) };
        order.is_gt()
    }
}

fn read(path: &Path) -> Result<BTreeMap<String, Best>, Fault> {
    if !path.exists() {
        return Ok(BTreeMap::new());
    }
    let unreadable = |why: String| Fault::new(format!("{} cannot be read, so no medal is kept: {why}", path.display()));
    let bytes = std::fs::read(path).map_err(|error| unreadable(error.to_string()))?;
    serde_json::from_str(&decode(&bytes)).map_err(|error| unreadable(error.to_string()))
}

impl Medals {
    /// A damaged file is left as it is, so that it can be mended.
    pub fn keep_in(&mut self, path: &Path) -> Result<(), Fault> {
        self.file = Some(path.to_owned());
        self.by_challenge = read(path)?;
        Ok(())
    }

    pub fn best(&self, challenge: &str) -> Option<&Best> {
        self.by_challenge.get(challenge)
    }

    /// Keeps the army if it has done better than any before it.
    pub fn offer(&mut self, challenge: &str, army: &SideEntry, score: &Score) -> Result<(), Fault> {
        if score.disqualified.is_some() {
            return Ok(());
        }
        let new = Best { medal: score.medal, cost: score.cost, wins: score.wins, army: army.to_ron() };
        self.keep_better(BTreeMap::from([(challenge.to_owned(), new)]))
    }

    /// Adds the medals of another file of them, where they are better.
    pub fn merge(&mut self, json: &[u8]) -> Result<(), Fault> {
        let others = serde_json::from_str(&decode(json));
        self.keep_better(others.map_err(|error| Fault::new(format!("the medals cannot be read: {error}")))?)
    }

    fn keep_better(&mut self, mut offered: BTreeMap<String, Best>) -> Result<(), Fault> {
        // Another window may have won medals meanwhile.
        if let Some(path) = &self.file {
            self.by_challenge.extend(read(path)?);
        }
        offered.retain(|challenge, new| self.best(challenge).is_none_or(|old| new.is_better_than(old)));
        if offered.is_empty() {
            return Ok(());
        }
        self.by_challenge.extend(offered);
        match &self.file {
            Some(path) => write_atomically(path, &serde_json::to_vec_pretty(&self.by_challenge).unwrap_or_default()),
            None => Ok(()),
        }
    }
}
