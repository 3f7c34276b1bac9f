//! What to load, beyond the mods that are always on.
use crate::rules::content::TunableValue;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoadOptions {
    /// Optional mods to switch on.
    pub enabled: Vec<String>,
    /// Mods to leave out, with those that depend on them.
    pub disabled: Vec<String>,
    pub tweaks: Vec<Tweak>,
}

/// One registered number or setting, set from outside: `formation.box.bonus.melee_armour`, `setting.fog`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tweak {
    pub path: String,
    pub value: TunableValue,
}

impl Tweak {
    /// Not of a side or a setting's value, which a battle holds itself.
    pub fn is_of_a_definition(&self) -> bool {
        let is_a_choice = self.path.strip_prefix("setting.").is_some_and(|rest| !rest.contains('.'));
        !is_a_choice && !self.path.starts_with(crate::files::SIDE_PATH)
    }
}
