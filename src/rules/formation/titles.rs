//! What a formation with no name is called.

use crate::rules::Battle;
use crate::rules::content::Id;
use crate::rules::state::{Formation, Title, UnitId};
use rustc_hash::FxHashSet;

const NUMERALS: [(u32, &str); 9] =
    [(100, "C"), (90, "XC"), (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")];

/// The most common type among the men, with the lowest number that no formation of that type on the field has.
pub fn next_title(battle: &Battle, seats: &[Option<UnitId>]) -> Option<Title> {
    let mut counts: Vec<(Id, u32)> = Vec::new();
    for &unit in seats.iter().flatten() {
        match counts.iter_mut().find(|(kind, _)| *kind == battle[unit].kind) {
            Some((_, count)) => *count += 1,
            None => counts.push((battle[unit].kind, 1)),
        }
    }
    let (troops, _) = counts.into_iter().rev().max_by_key(|&(_, count)| count)?;

    let titles = battle.formations().filter_map(|formation| battle[formation].title);
    let taken: FxHashSet<u32> = titles.filter(|title| title.troops == troops).map(|title| title.number).collect();
    let number = (1..).find(|number| !taken.contains(number))?;
    Some(Title { troops, number })
}

/// A formation from an old save has no title, and is called after its shape and its `index`.
pub fn describe(battle: &Battle, formation: &Formation, index: usize) -> String {
    match formation.title {
        Some(Title { troops, number }) => format!("{} {}", battle.rules().units.name(troops), numeral(number)),
        None => format!("{} {}", battle.rules().formations.name(formation.kind), index + 1),
    }
}

fn numeral(number: u32) -> String {
    if number >= 400 {
        return number.to_string();
    }
    let mut text = String::new();
    let mut left = number;
    for (value, letters) in NUMERALS {
        while left >= value {
            text += letters;
            left -= value;
        }
    }
    text
}
