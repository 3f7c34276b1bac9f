//! In a design challenge the player's formations keep their design, and get the challenge's numbers.

use crate::rules::Fault;
use crate::rules::content::{FormationType, Kind, Names, Ruleset, mod_of};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FairPlay {
    /// The mods that the challenge is made of.
    pub mods: BTreeSet<String>,
    /// The formation whose numbers all others get, and the mod in which that name is to be read.
    pub like: String,
    pub owner: Option<String>,
    /// Whether they get its slots too, and so keep only their slot rules.
    pub gives_slots: bool,
}

/// Whether a mod is one of these, or one that they depend on.
pub fn is_among(mod_id: &str, mods: &BTreeSet<String>, names: &Names) -> bool {
    mods.iter().filter_map(|own| names.search_paths.get(own)).flatten().any(|other| other == mod_id)
}

impl FairPlay {
    pub(super) fn apply(&self, rules: &mut Ruleset) -> Result<(), Fault> {
        let like = rules.names.resolve_in_scenario(Kind::Formation, &self.like, self.owner.as_deref())?;
        let like = rules.formations[like].clone();
        let is_players = |formation: &&FormationType| !is_among(mod_of(&formation.about.id), &self.mods, &rules.names);
        let players: Vec<FormationType> = rules.formations.iter().filter(is_players).cloned().collect();

        for own in players {
            let FormationType { arrangement, faces_outward, params, .. } =
                if self.gives_slots { like.clone() } else { own.clone() };
            rules.formations.replace(FormationType {
                about: own.about,
                slot_rules: own.slot_rules,
                min: own.min,
                arrangement,
                faces_outward,
                params,
                has_plain_slots: true,
                next: None,
                prior: None,
                marches_as: None,
                ..like.clone()
            });
        }
        Ok(())
    }
}
