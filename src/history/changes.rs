//! Saying what a reload changed.

use crate::rules::StringEnum;
use crate::rules::content::{About, Arrangement, BASE_MOD, Id, Kind, LayoutInput, Roster, Ruleset, split_id};
use std::collections::BTreeSet;

/// The counts of each category in a small, a middling and a mixed roster.
const SAMPLE_ROSTERS: [[usize; 4]; 3] = [[0, 9, 0, 0], [0, 16, 0, 0], [1, 20, 8, 2]];

/// A line for each change, such as `closed_line: speed penalty 0.1 → 0.2`. A change inside a function is noticed only
/// if the function is a layout.
pub fn rule_changes(old: &Ruleset, new: &Ruleset) -> Vec<String> {
    let mut lines = Vec::new();
    for &kind in Kind::ALL {
        let what = kind.as_str().replace('_', " ");
        for &id in new.names.ids(kind) {
            if let Some(before) = old.about(kind, id)
                && let Some(after) = new.about(kind, id)
            {
                let name = short_name(id);
                for change in field_changes(before, after) {
                    lines.push(format!("{name}: {change}"));
                }
                if kind == Kind::Formation && layout_changed(old, new, id) {
                    lines.push(format!("{name}: layout changed"));
                }
            } else {
                lines.push(format!("new {what} {id}"));
            }
        }

        for &id in old.names.ids(kind) {
            if new.about(kind, id).is_none() {
                lines.push(format!("removed {what} {id}"));
            }
        }
    }
    lines
}

/// The base mod's ids are shown without their prefix.
fn short_name(id: Id) -> &'static str {
    let (mod_id, name) = split_id(id.as_str());
    if mod_id == BASE_MOD { name } else { id.as_str() }
}

fn field_changes(before: &About, after: &About) -> Vec<String> {
    let old_fields = before.written();
    let new_fields = after.written();
    let paths: BTreeSet<&String> = old_fields.keys().chain(new_fields.keys()).collect();

    let mut changes = Vec::new();
    for path in paths {
        let old = old_fields.get(path).map_or("none", String::as_str);
        let new = new_fields.get(path).map_or("none", String::as_str);
        if old == new {
            continue;
        }

        // The path `penalty.speed` reads as "speed penalty".
        let field = path.rsplit('.').collect::<Vec<_>>().join(" ");
        if fits_on_a_line(old) && fits_on_a_line(new) {
            changes.push(format!("{field} {old} → {new}"));
        } else {
            changes.push(format!("{field} changed"));
        }
    }
    changes
}

fn fits_on_a_line(value: &str) -> bool {
    value.len() <= 60 && !value.contains('\n')
}

/// Two functions cannot be compared, so this compares the slots that they give for a few rosters.
fn layout_changed(old: &Ruleset, new: &Ruleset, id: Id) -> bool {
    if !matches!(new.formations[id].arrangement, Arrangement::Layout(_)) {
        return false;
    }
    SAMPLE_ROSTERS.into_iter().any(|categories| {
        let brief = LayoutInput { roster: Roster { categories, ..Roster::default() }, ..LayoutInput::default() };
        let old_slots = old.formations[id].slots_for(brief.clone(), &*old.scripts).ok();
        let new_slots = new.formations[id].slots_for(brief, &*new.scripts).ok();
        old_slots != new_slots
    })
}
