//! What each type of formation would make of some units, for a commander to choose among.

use std::collections::BTreeMap;

use crate::grid::{Rect, Tile};
use crate::rules::content::{FormationType, Id, Stat};
use crate::rules::formation::{Design, seating};
use crate::rules::state::{Actor, UnitId};
use crate::rules::stats::modifiers;
use crate::rules::{Battle, Fault};

pub struct Prospect {
    pub kind: Id,
    pub seated: usize,
    /// Of the slots that would be taken, facing north.
    pub extent: Rect,
    /// The files that have anyone in them.
    pub files: usize,
    /// Means over those seated.
    pub stats: BTreeMap<Id, f64>,
}

/// Every type that they could form, in load order. One that would hand over to its `next` is left to that.
pub fn forms(battle: &Battle, units: &[UnitId]) -> Result<Vec<Prospect>, Fault> {
    let Some(&first) = units.first() else { return Ok(Vec::new()) };
    let mut prospects = Vec::new();
    for FormationType { about, .. } in battle.rules().formations.iter() {
        let design = Design::plain(about.id);
        let at = battle.state().place_of(Actor::Unit(first));
        let seating = seating::choose_following_next(battle, design, units, at, battle[first].facing)?;
        if seating.kind != about.id || seating.check_enough(battle.rules()).is_err() {
            continue;
        }
        let seated: Vec<_> =
            seating.seats.iter().zip(&*seating.slots).filter_map(|(unit, slot)| Some(((*unit)?, slot))).collect();
        let places = seated.iter().map(|(_, slot)| Tile::new(slot.right, slot.back));
        let mean = |stat: Stat| {
            let value =
                |&(unit, slot)| modifiers::in_slot(battle.state(), battle.rules(), unit, (about.id, slot), stat);
            (Id::from(stat.name()), seated.iter().map(value).sum::<f64>() / seated.len() as f64)
        };
        let custom = battle.rules().stats.iter().map(|stat| Stat::Custom(stat.about.id));
        prospects.push(Prospect {
            kind: about.id,
            seated: seated.len(),
            files: places.clone().map(|place| place.x).collect::<std::collections::BTreeSet<_>>().len(),
            extent: places.map(Rect::at).reduce(|all, one| all.including(one.min)).unwrap_or(Rect::at(at)),
            stats: Stat::BUILT_IN.iter().map(|entry| entry.0).chain(custom).map(mean).collect(),
        });
    }
    Ok(prospects)
}
