//! What each type of formation would make of some units, for a commander to choose among.

use crate::grid::{Rect, Tile};
use crate::rules::content::{FormationType, Id, Slot, Stat};
use crate::rules::formation::{Design, Seating, seating};
use crate::rules::state::{Actor, UnitId};
use crate::rules::stats::modifiers;
use crate::rules::{Battle, Fault};
use std::collections::{BTreeMap, BTreeSet};

pub struct CandidateForm {
    pub kind: Id,
    pub seated: usize,
    /// The bounds of the slots that would be taken, facing north.
    pub extent: Rect,
    /// How many files have anyone in them.
    pub files: usize,
    /// The mean of each stat over the units that would be seated.
    pub stats: BTreeMap<Id, f64>,
}

/// Every type that the units could form, in load order. A type that would hand over to its `next` is left out, since
/// that one is listed in its own right.
pub fn forms(battle: &Battle, units: &[UnitId]) -> Result<Vec<CandidateForm>, Fault> {
    let Some(&first) = units.first() else { return Ok(Vec::new()) };
    let at = battle.state().place_of(Actor::Unit(first));

    let mut prospects = Vec::new();
    for FormationType { about, .. } in battle.rules().formations.iter() {
        let design = Design::plain(about.id);
        let seating = seating::choose_following_next(battle, design, units, at, battle[first].facing)?;
        if seating.kind == about.id && seating.check_enough(battle.rules()).is_ok() {
            prospects.push(prospect_of(battle, &seating));
        }
    }
    Ok(prospects)
}

fn prospect_of(battle: &Battle, seating: &Seating) -> CandidateForm {
    let seated: Vec<(UnitId, &Slot)> = seating.occupied().map(|(slot, unit)| (unit, &seating.slots[slot])).collect();

    let files: BTreeSet<i32> = seated.iter().map(|(_, slot)| slot.right).collect();
    let mut places = seated.iter().map(|(_, slot)| Tile::new(slot.right, slot.back));
    let first_place = places.next().unwrap_or(seating.anchor);
    let extent = places.fold(Rect::at(first_place), Rect::including);

    let built_in = Stat::BUILT_IN.iter().map(|&(stat, ..)| stat);
    let custom = battle.rules().stats.iter().map(|stat| Stat::Custom(stat.about.id));
    let all_stats: Vec<Stat> = built_in.chain(custom).collect();
    let mut totals = vec![0.0; all_stats.len()];
    for &(unit, slot) in &seated {
        let values = modifiers::in_slot(battle.state(), battle.rules(), unit, seating.kind, slot, &all_stats);
        for (total, value) in totals.iter_mut().zip(values) {
            *total += value;
        }
    }
    let means = totals.into_iter().map(|total| total / seated.len() as f64);
    let stats = all_stats.iter().map(|stat| Id::from(stat.name())).zip(means).collect();

    CandidateForm { kind: seating.kind, seated: seated.len(), extent, files: files.len(), stats }
}
