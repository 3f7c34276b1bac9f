//! The names of content in a scenario.

use super::Scenario;
use crate::rules::content::Kind;
use std::collections::BTreeSet;

impl Scenario {
    pub fn names_mut(&mut self) -> Vec<(Kind, &mut String)> {
        let mut names: Vec<_> = self.legend.values_mut().map(|name| (Kind::Terrain, name)).collect();
        if let Some(challenge) = &mut self.challenge {
            names.extend(challenge.names_mut());
        }
        for side in &mut self.sides {
            if let Some(commander) = &mut side.commander {
                names.push((Kind::Commander, commander));
            }
            for unit in &mut side.units {
                names.push((Kind::Unit, &mut unit.kind));
                if let Some(stance) = &mut unit.stance {
                    names.push((Kind::Stance, stance));
                }
            }
            for formation in &mut side.formations {
                if let Some(kind) = &mut formation.kind {
                    names.push((Kind::Formation, kind));
                }
                if let Some(stance) = &mut formation.stance {
                    names.push((Kind::Stance, stance));
                }
                for (kind, _) in &mut formation.units.0 {
                    names.push((Kind::Unit, kind));
                }
            }
        }
        names
    }

    pub fn names(&self) -> BTreeSet<(Kind, String)> {
        self.clone().names_mut().into_iter().map(|(kind, name)| (kind, name.clone())).collect()
    }
}
