//! Saying what a reload changed.

use crate::rules::StringEnum;
use crate::rules::content::{About, BASE_MOD, Kind, Ruleset, split_id};
use std::collections::BTreeSet;

/// As in `closed_line: speed penalty 0.1 → 0.2`. Changes inside functions are not seen here.
pub fn rule_changes(old: &Ruleset, new: &Ruleset) -> Vec<String> {
    let mut lines = Vec::new();
    for &kind in Kind::ALL {
        let what = kind.as_str().replace('_', " ");
        for &id in new.names.ids(kind) {
            let name = if split_id(&id).0 == BASE_MOD { split_id(&id).1 } else { id.as_str() };
            match (old.about(kind, id), new.about(kind, id)) {
                (Some(before), Some(after)) => {
                    lines.extend(field_changes(before, after).map(|line| format!("{name}: {line}")))
                }
                _ => lines.push(format!("new {what} {id}")),
            }
        }
        let removed = old.names.ids(kind).iter().filter(|&&id| new.about(kind, id).is_none());
        lines.extend(removed.map(|id| format!("removed {what} {id}")));
    }
    lines
}

fn field_changes<'a>(before: &'a About, after: &'a About) -> impl Iterator<Item = String> + 'a {
    let paths: BTreeSet<&String> = before.written.keys().chain(after.written.keys()).collect();
    paths.into_iter().filter_map(move |path| {
        let [was, is] = [before, after].map(|about| about.written.get(path).map_or("none", String::as_str));
        let field = path.rsplit('.').collect::<Vec<_>>().join(" ");
        let fits_a_line = [was, is].iter().all(|value| value.len() <= 60 && !value.contains('\n'));
        (was != is).then(|| if fits_a_line { format!("{field} {was} → {is}") } else { format!("{field} changed") })
    })
}
