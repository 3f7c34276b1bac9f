//! The names of content in a scenario.

use super::Scenario;
use crate::rules::content::Kind;
use std::collections::BTreeSet;

impl Scenario {
    pub fn names_mut(&mut self) -> Vec<(Kind, &mut String)> {
        let mut names: Vec<_> = self.legend.values_mut().map(|name| (Kind::Terrain, name)).collect();
        for side in &mut self.sides {
            names.extend(side.commander.iter_mut().map(|name| (Kind::Commander, name)));
            for unit in &mut side.units {
                names.push((Kind::Unit, &mut unit.kind));
                names.extend(unit.stance.iter_mut().map(|name| (Kind::Stance, name)));
            }
            for formation in &mut side.formations {
                names.extend(formation.kind.iter_mut().map(|name| (Kind::Formation, name)));
                names.extend(formation.stance.iter_mut().map(|name| (Kind::Stance, name)));
                names.extend(formation.units.0.iter_mut().map(|(name, _)| (Kind::Unit, name)));
            }
        }
        names
    }

    /// Each once.
    pub fn names(&self) -> BTreeSet<(Kind, String)> {
        self.clone().names_mut().into_iter().map(|(kind, name)| (kind, name.clone())).collect()
    }
}
