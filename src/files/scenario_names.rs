//! The names of content in a scenario.

use super::{Document, Scenario};
use crate::rules::Fault;
use crate::rules::content::{Kind, Names};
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

    /// A warning for each bare name in a mod's scenario that means one thing there and another in the mod's Lua.
    pub fn doubtful_names(&self, document: &Document, names: &Names) -> Vec<Fault> {
        let mut scenario = self.clone();
        let used: BTreeSet<(Kind, &mut String)> = scenario.names_mut().into_iter().collect();
        let warning = |(kind, name): (Kind, &mut String)| {
            let taken = names.find(kind, name, None)?;
            let own = names.find(kind, name, Some(&document.origin.mod_id)).filter(|&own| own != taken)?;
            let fault =
                Fault::new(format!("in a scenario the {kind} `{name}` means `{taken}`, not `{own}`")).about(name);
            Some(fault.at(document.origin_of_word(Some(name), &["sides"])).hint(format!("write `{own}` or `{taken}`")))
        };
        used.into_iter().filter_map(warning).collect()
    }
}
