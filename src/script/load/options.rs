//! What to load, beyond the mods that are always on.

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Optional mods to switch on.
    pub enabled: Vec<String>,
    pub tweaks: Vec<Tweak>,
}

/// One registered number, set from outside: `formation.box.bonus.melee_armour`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tweak {
    pub path: String,
    pub value: f64,
}
