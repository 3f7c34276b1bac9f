//! Switching on the optional mods whose content a scenario or a command line names.

use crate::rules::content::{Kind, SideField, TweakPath, split_id};
use crate::rules::{Fault, FaultKind, StringEnum};
use crate::script::load::options::{LoadOptions, Tweak};
use crate::script::mods::library::Library;
use crate::script::mods::source::{ModSource, is_test};
use crate::script::vm::printing::without_printing;

/// The content that a path or its value names, as in `unit.huscarl.speed` and `side.Rome.first.type=schiltron`.
fn named_by(tweak: &Tweak) -> Option<(Kind, String)> {
    let TweakPath::Side(path) = &tweak.path else {
        return tweak.path.definition().map(|(kind, name)| (kind, name.to_owned()));
    };
    let value = tweak.value.to_string();
    match &path.field {
        SideField::Units(unit) => Some((Kind::Unit, unit.clone())),
        SideField::Type => Some((Kind::Formation, value)),
        SideField::Commander => Some((Kind::Commander, value)),
        SideField::Stance => Some((Kind::Stance, value)),
        // A parameter that is named after a kind, such as `unit`, may well hold the name of one.
        SideField::Param(name) => Some((Kind::from_name(name)?, value)),
        SideField::Faction | SideField::Team | SideField::Facing => None,
    }
}

/// Searches the mod's text for the call, since loading every optional mod to find out would slow each start.
fn registers(source: &ModSource, kind: Kind, bare: &str) -> bool {
    let calls = ['"', '\''].map(|quote| format!("register_{kind}({quote}{bare}{quote}"));
    let mut files = source.lua.iter().filter(|(file, _)| !is_test(file));
    files.any(|(_, lua)| calls.iter().any(|call| lua.document.text.contains(call)))
}

impl Library {
    /// If the fault is an unknown name that an unloaded mod registers, adds a hint that says how to get it.
    pub(super) fn with_provider_hint(&self, fault: Fault, is_loaded: impl Fn(&str) -> bool) -> Fault {
        if fault.kind != FaultKind::UnknownId {
            return fault;
        }
        let Some(name) = fault.culprit.clone() else { return fault };

        for source in self.mods.values() {
            let id = &source.id;
            let could_be_added = source.manifest.replaces.is_empty() && !is_loaded(id);
            if could_be_added && Kind::ALL.iter().any(|&kind| registers(source, kind, &name)) {
                return fault.hint(format!("the mod `{id}` has a `{name}`: add \"{id}\" to `depends` in mod.ron"));
            }
        }
        fault
    }

    /// A full id switches its mod on. A bare name does so only if it would otherwise mean nothing, and never for a mod
    /// that replaces another. The names in the options' own paths count too.
    pub fn switch_on_providers(&self, options: &mut LoadOptions, names: impl IntoIterator<Item = (Kind, String)>) {
        let mut wanted: Vec<(Kind, String)> = names.into_iter().collect();
        wanted.extend(options.tweaks.iter().filter_map(named_by));

        // The names that exist without any more mods. Finding them takes a load, so it waits until they are needed.
        let mut known = None;
        for (kind, name) in &wanted {
            let (owner, bare) = split_id(name);
            for source in self.mods.values() {
                let is_chosen = options.enabled.contains(&source.id) || options.disabled.contains(&source.id);
                if !source.manifest.optional || is_chosen {
                    continue;
                }
                let provides = if !owner.is_empty() {
                    source.id == owner
                } else if source.manifest.replaces.is_empty() && registers(source, *kind, bare) {
                    let known = known.get_or_insert_with(|| without_printing(|| self.load(options).names));
                    known.ids(*kind).iter().all(|id| split_id(id).1 != bare)
                } else {
                    false
                };
                if provides {
                    options.enabled.push(source.id.clone());
                }
            }
        }
    }
}
