//! Completing each unit type's list of formations, once every definition has been read.

use crate::rules::content::Ruleset;

/// Listing a formation also allows those that `next` and `prior` reach from it.
pub fn widen_formation_lists(rules: &mut Ruleset) {
    for list in rules.units.iter_mut().filter_map(|unit| unit.formations.as_mut()) {
        let mut done = 0;
        while let Some(&id) = list.get(done) {
            done += 1;
            let formation = &rules.formations[id];
            for link in [formation.next, formation.prior] {
                if let Some(reached) = link
                    && !list.contains(&reached)
                {
                    list.push(reached);
                }
            }
        }
    }
}
