//! Scoring an army at a challenge, on fixed seeds.

use crate::files::{Document, SavedMod, SideEntry};
use crate::lab::challenge::{PLAYER, Terms, cost_of_army};
use crate::lab::runner::{Progress, play_all};
use crate::lab::statistics::interval;
use crate::lab::trial::{Row, Variant};
use crate::project::Opened;
use crate::rules::content::Ruleset;
use crate::rules::{Fault, string_enum};
use crate::script::{Library, LoadOptions, build_scenario, is_among};
use serde::Serialize;

pub const BATTLES: u64 = 100;
pub const WINS_FOR_BRONZE: u64 = 51;
pub const WINS_FOR_SILVER: u64 = 90;
/// Gold is silver for no more than this share of the budget.
pub const SHARE_FOR_GOLD: f64 = 0.8;

string_enum! { Medal { Bronze = "bronze" saved "bronze", Silver = "silver" saved "silver", Gold = "gold" saved "gold" } }

/// These are the JSON fields of `acies challenge --army`.
#[derive(Clone, Serialize)]
pub struct Score {
    pub cost: f64,
    pub budget: f64,
    pub battles: u64,
    pub wins: u64,
    pub win_rate: f64,
    pub interval: [f64; 2],
    pub medal: Option<Medal>,
    /// Why it could earn no medal, however it did.
    pub disqualified: Option<String>,
}

/// An army that keeps to the terms of a challenge, and is ready to be tried.
pub struct Entry {
    /// It is to be played on the seeds from 1 to `BATTLES`.
    pub variant: Variant,
    cost: f64,
    budget: f64,
    pub disqualified: Option<String>,
    /// The user's mods that change the rules.
    pub meddling_mods: Vec<String>,
}

impl Entry {
    /// Faults in the army are located in `army_file`, if it came from one.
    pub fn new(
        library: &Library,
        options: &LoadOptions,
        challenge: &Opened,
        army: &SideEntry,
        army_file: &Document,
    ) -> Result<Self, Vec<Fault>> {
        if army.commander.is_some() {
            let fault = Fault::new("an army in a challenge has no commander").at(army_file.origin_of(&["commander"]));
            return Err(fault.into());
        }
        let mut with_army = challenge.clone();
        with_army.scenario = challenge.scenario.with_army(army);
        let (rules, loaded) = with_army.load(library, options)?;
        let terms = Terms::of(&challenge.scenario, &rules)
            .map_err(|fault| fault.at(challenge.document.origin_of(&["challenge"])))?;

        // The challenge is set out alone first, so that any later fault is known to be the army's.
        challenge.scenario.with_army(&SideEntry::default()).battle(&rules, &challenge.document)?;
        let in_army = |faults: Vec<Fault>| Vec::from_iter(faults.into_iter().map(|fault| locate_in(army_file, fault)));
        let battle =
            build_scenario(&with_army.scenario, &rules)?.battle(&rules, &Document::default()).map_err(in_army)?;
        terms.check_army(&battle).map_err(|fault| locate_in(army_file, fault))?;
        if battle.occupancy().living(PLAYER) == 0 {
            return Err(locate_in(army_file, Fault::new("the army has no troops")).into());
        }

        let meddling_mods = meddling_mods(&loaded.saved_mods(), &terms, &rules);
        let options = with_army.load_options(library, options);
        let changed = why_rules_differ(library, &options, challenge, &loaded.saved_mods(), &meddling_mods);
        Ok(Self {
            variant: Variant::new("", library, &options, with_army.scenario),
            cost: cost_of_army(&battle),
            budget: terms.budget,
            disqualified: changed.or_else(|| terms.fault_of_design(&battle)),
            meddling_mods,
        })
    }

    /// Gives none if it was stopped first.
    pub fn judge(&self, jobs: usize, progress: &Progress) -> Result<Option<Score>, Vec<Fault>> {
        let rows = play_all(std::slice::from_ref(&self.variant), 1..BATTLES + 1, jobs, progress).whole()?;
        if (rows.len() as u64) < BATTLES {
            return Ok(None);
        }
        Ok(Some(self.score(count_wins(&rows))))
    }

    pub fn score(&self, wins: u64) -> Score {
        Score {
            cost: self.cost,
            budget: self.budget,
            battles: BATTLES,
            wins,
            win_rate: wins as f64 / BATTLES as f64,
            interval: interval(wins, BATTLES),
            medal: if self.disqualified.is_some() { None } else { medal_for(wins, self.cost, self.budget) },
            disqualified: self.disqualified.clone(),
        }
    }
}

pub fn count_wins(rows: &[Row]) -> u64 {
    rows.iter().filter(|row| row.result() > 0).count() as u64
}

/// The most that an army may cost and still earn gold.
pub fn cost_for_gold(budget: f64) -> f64 {
    // The product can fall short of a whole number by a rounding error.
    (budget * SHARE_FOR_GOLD + 1e-9).floor()
}

fn medal_for(wins: u64, cost: f64, budget: f64) -> Option<Medal> {
    match wins {
        WINS_FOR_SILVER.. if cost <= cost_for_gold(budget) => Some(Medal::Gold),
        WINS_FOR_SILVER.. => Some(Medal::Silver),
        WINS_FOR_BRONZE.. => Some(Medal::Bronze),
        _ => None,
    }
}

fn locate_in(army_file: &Document, fault: Fault) -> Fault {
    if army_file.origin.file.is_empty() {
        return fault;
    }
    let origin = army_file.origin_of_word(fault.culprit.as_deref(), &[]);
    fault.at(origin)
}

/// The mods from outside the challenge that would change its battles even if none of their content took the field.
fn meddling_mods(loaded: &[SavedMod], terms: &Terms, rules: &Ruleset) -> Vec<String> {
    let mut meddling = Vec::new();
    for SavedMod { id, acts, .. } in loaded {
        let changes_all = *acts || rules.has_content_for_everybody(id);
        if changes_all && !is_among(id, &terms.mods, &rules.names) {
            meddling.push(id.clone());
        }
    }
    meddling
}

fn why_rules_differ(
    library: &Library,
    options: &LoadOptions,
    challenge: &Opened,
    loaded: &[SavedMod],
    meddling_mods: &[String],
) -> Option<String> {
    if let Some(tweak) = options.tweaks.first() {
        return Some(format!("`{}` has been changed.", tweak.path));
    }
    if let Some(id) = meddling_mods.first() {
        return Some(format!("The mod `{id}` changes the rules."));
    }

    let built_in = Library::scan(&[]);
    let origin = &challenge.document.origin;
    for SavedMod { id, hash, .. } in loaded {
        let Some(original) = built_in.mods.get(id).filter(|_| !library.mods[id].is_built_in) else { continue };
        let original_challenge = original.texts.get(&origin.file).filter(|_| origin.mod_id == *id);
        if original.rules_hash() != *hash || original_challenge.is_some_and(|file| file.text != challenge.document.text)
        {
            return Some(format!("Your copy of the mod `{id}` has been changed."));
        }
    }
    None
}
