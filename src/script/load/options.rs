//! What to load, beyond the mods that are always on.

use crate::rules::content::{TunableValue, TweakPath};
use crate::script::load::fair_play::FairPlay;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LoadOptions {
    /// Optional mods to switch on.
    pub enabled: Vec<String>,
    /// Mods to leave out, with those that depend on them.
    pub disabled: Vec<String>,
    pub tweaks: Vec<Tweak>,
    pub fair_play: Option<FairPlay>,
}

/// One value that is set from outside the mods and the scenario, as by `--set`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tweak {
    pub path: TweakPath,
    pub value: TunableValue,
}
