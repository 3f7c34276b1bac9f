//! What a reload takes from a battle, and how to tell the player.

use crate::rules::content::{Id, Kind, Names};
use crate::rules::state::Actor;
use crate::rules::{Battle, Fault, StringEnum};
use std::collections::BTreeMap;

/// What is gone from the rules, or has changed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::rules) enum Cause {
    Formation(Id),
    Script(Id),
    Commander(Id),
    Stance(Id),
    Status(Id),
    Terrain {
        gone: Id,
        open: Id,
    },
    Unit(Id),
    /// Units stand on terrain that has become impassable to them.
    Ground,
    /// Members lose their slots in the formation with this label.
    Slots(String),
}

#[derive(Clone, Debug)]
pub struct Loss {
    cause: Cause,
    /// The units and formations that are affected.
    names: Vec<String>,
}

/// Whether a loss is told as what a reload would do, or as what it did.
#[derive(Clone, Copy)]
enum Tense {
    Would,
    Did,
}

impl Loss {
    pub fn as_warning(&self) -> String {
        self.describe(Tense::Would)
    }

    pub fn as_report(&self) -> String {
        self.describe(Tense::Did)
    }

    /// The loss as an error, for a save that claims to have been made under these same rules.
    pub fn as_fault(&self, names: &Names) -> Fault {
        let unknown = |kind: Kind, id: &Id| Fault::unknown(kind.as_str(), id, names.ids(kind).iter().map(Id::as_str));
        match &self.cause {
            Cause::Formation(id) => unknown(Kind::Formation, id),
            Cause::Commander(id) => unknown(Kind::Commander, id),
            Cause::Script(id) => unknown(Kind::Scenario, id),
            Cause::Stance(id) => unknown(Kind::Stance, id),
            Cause::Status(id) => unknown(Kind::Status, id),
            Cause::Terrain { gone, .. } => unknown(Kind::Terrain, gone),
            Cause::Unit(id) => unknown(Kind::Unit, id),
            Cause::Ground => Fault::new(self.with_names("these stand on impassable ground".to_owned())),
            Cause::Slots(label) => Fault::new(self.with_names(format!("these cannot have their slots in {label}"))),
        }
    }

    fn describe(&self, tense: Tense) -> String {
        let in_tense = |would: &'static str, did: &'static str| match tense {
            Tense::Would => would,
            Tense::Did => did,
        };
        let gone = |what, id, would, did| format!("the {what} `{id}` is gone, so {}", in_tense(would, did));

        self.with_names(match &self.cause {
            Cause::Formation(id) => gone("formation", id, "these would disband", "these disbanded"),
            Cause::Script(id) => {
                gone("scenario", id, "the battle would go on without its rules", "the battle goes on without its rules")
            }
            Cause::Commander(id) => gone("commander", id, "its side would have none", "its side has none"),
            Cause::Stance(id) => gone("stance", id, "these would go back to their own", "these went back to their own"),
            Cause::Status(id) => gone("status", id, "these would lose it", "these lost it"),
            Cause::Terrain { gone: id, open } => {
                gone("terrain", id, "it would become", "it became") + &format!(" `{open}`")
            }
            Cause::Unit(id) => gone("unit", id, "these would be removed", "these were removed"),
            Cause::Ground => {
                format!("their ground is now impassable, so these {} moved off it", in_tense("would be", "were"))
            }
            Cause::Slots(label) => format!("these {} their slots in {label}", in_tense("would lose", "lost")),
        })
    }

    fn with_names(&self, cause: String) -> String {
        const MOST_NAMES: usize = 8;
        match self.names.len() {
            0 => cause,
            1..=MOST_NAMES => format!("{cause}: {}", self.names.join(", ")),
            count => format!("{cause}: {} and {} more", self.names[..MOST_NAMES].join(", "), count - MOST_NAMES),
        }
    }
}

#[derive(Default)]
pub(in crate::rules) struct Losses(BTreeMap<Cause, Vec<String>>);

impl Losses {
    pub fn into_list(self) -> Vec<Loss> {
        self.0.into_iter().map(|(cause, names)| Loss { cause, names }).collect()
    }

    /// Notes a loss that affects no particular unit or formation.
    pub fn note_without_actor(&mut self, cause: Cause) {
        self.0.entry(cause).or_default();
    }

    pub fn note(&mut self, cause: Cause, battle: &Battle, actor: Actor) {
        self.0.entry(cause).or_default().push(battle.label(actor));
    }
}
