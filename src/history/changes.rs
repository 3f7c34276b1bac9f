//! Saying what a reload changed.

use crate::rules::StringEnum;
use crate::rules::content::{About, Arrangement, BASE_MOD, Brief, Id, Kind, Roster, Ruleset, split_id};
use std::collections::BTreeSet;

/// As in `closed_line: speed penalty 0.1 → 0.2`. Of changes inside functions, only a layout's are seen.
pub fn rule_changes(old: &Ruleset, new: &Ruleset) -> Vec<String> {
    let mut lines = Vec::new();
    for &kind in Kind::ALL {
        let what = kind.as_str().replace('_', " ");
        for &id in new.names.ids(kind) {
            let name = if split_id(&id).0 == BASE_MOD { split_id(&id).1 } else { id.as_str() };
            match (old.about(kind, id), new.about(kind, id)) {
                (Some(before), Some(after)) => {
                    let mut changes = field_changes(before, after);
                    if kind == Kind::Formation && layout_changed(old, new, id) {
                        changes.push("layout changed".to_owned());
                    }
                    lines.extend(changes.into_iter().map(|line| format!("{name}: {line}")));
                }
                _ => lines.push(format!("new {what} {id}")),
            }
        }
        let removed = old.names.ids(kind).iter().filter(|&&id| new.about(kind, id).is_none());
        lines.extend(removed.map(|id| format!("removed {what} {id}")));
    }
    lines
}

fn field_changes(before: &About, after: &About) -> Vec<String> {
    let written = [before.written(), after.written()];
    let change = |path: &String| {
        let [was, is] = written.each_ref().map(|fields| fields.get(path).map_or("none", String::as_str));
        let field = path.rsplit('.').collect::<Vec<_>>().join(" ");
        let fits_a_line = [was, is].iter().all(|value| value.len() <= 60 && !value.contains('\n'));
        (was != is).then(|| if fits_a_line { format!("{field} {was} → {is}") } else { format!("{field} changed") })
    };
    written.iter().flat_map(|fields| fields.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(change).collect()
}

/// Two functions cannot be compared, so their slots are, for a small, a middling and a mixed roster.
fn layout_changed(old: &Ruleset, new: &Ruleset, id: Id) -> bool {
    let differs = |categories: [usize; 4]| {
        let brief = Brief { roster: Roster { categories, ..Roster::default() }, ..Brief::default() };
        let [was, is] = [old, new].map(|rules| rules.formations[id].slots_for(brief.clone(), &*rules.scripts).ok());
        was != is
    };
    matches!(new.formations[id].arrangement, Arrangement::Layout(_))
        && [[0, 9, 0, 0], [0, 16, 0, 0], [1, 20, 8, 2]].into_iter().any(differs)
}
