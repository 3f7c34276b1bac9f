//! Opening a shared file, and writing one: a battle together with the mods that it needs.

use crate::files::{Document, Save, SavedMod, ShareNote};
use crate::project::opened::{Opened, has_used};
use crate::project::writing::DESIGNS;
use crate::rules::Fault;
use crate::rules::content::{Ruleset, mod_of};
use crate::script::{Bundle, Library, LoadOptions, Shared, pack, search_path, without_printing};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

pub fn read_shared(path: &Path) -> Result<Arc<Shared>, Fault> {
    Ok(Arc::new(Shared::new(path, Bundle::read(path)?)))
}

/// Gives a library the mods of a shared file. The player's own designs stay on, in case it is a design challenge.
pub fn use_shared(library: &mut Library, shared: &Arc<Shared>) {
    library.use_shared(shared, |id| id == DESIGNS && shared.is_a_challenge);
}

/// A shared file that has yet to be written.
pub struct Sharing {
    pub zip: Vec<u8>,
    /// The mods that are in it.
    pub mods: Vec<String>,
    /// The user's mods that were loaded, and that the battle does not need.
    pub unneeded_mods: Vec<String>,
    /// The files of its mods that Acies does not read, which may be private.
    pub left_out: Vec<String>,
}

impl Sharing {
    pub fn describe_mods(&self) -> String {
        match &self.mods[..] {
            [] => "It needs only the mods that are built in.".to_owned(),
            [only] => format!("It holds the mod {only}."),
            several => format!("It holds the mods {}.", several.join(", ")),
        }
    }
}

/// Packs a battle with the mods that it needs, and with those that `options` switches on.
pub fn share(library: &Library, options: &LoadOptions, opened: &Opened) -> Result<Sharing, Vec<Fault>> {
    let (rules, loaded) = without_printing(|| opened.load(library, options))?;
    let loaded_mods = loaded.saved_mods();
    let started = without_printing(|| opened.start(&rules, &loaded_mods))?;
    let all_options = opened.load_options(library, options);
    let save = opened.to_save(&started.game, loaded_mods.clone(), &started.players, &all_options);

    let mut needed = mods_with_a_part(library, &rules, save)?;
    needed.extend(options.enabled.iter().cloned());
    add_mods_that_these_use(library, &loaded_mods, &mut needed);

    let mut mods = BTreeMap::new();
    let mut left_out = Vec::new();
    for id in needed.iter().filter(|&id| !library.mods[id].is_built_in) {
        let packed = pack(library, id)?;
        left_out.extend(packed.left_out.iter().map(|file| format!("{id}/{file}")));
        mods.insert(id.clone(), packed.files);
    }

    let will_be_there = |id: &String| needed.contains(id) || crate::embedded::mods().get_dir(id).is_some();
    let battle = match opened.save.clone() {
        Some(mut save) => {
            save.mods.retain(|saved| will_be_there(&saved.id));
            save.into_ron()?
        }
        None => opened.document.text.to_string(),
    };
    let note = ShareNote {
        version: ShareNote::VERSION,
        scenario_of: opened.scenario.owner.clone().filter(|_| opened.save.is_none()),
        enable: needed.iter().filter(|&id| library.mods[id].manifest.optional).cloned().collect(),
        disable: all_options.disabled.into_iter().filter(will_be_there).collect(),
        set: all_options.tweaks.into_iter().map(|tweak| (tweak.path, tweak.value)).collect(),
    };

    let unneeded_mods = loaded_mods.into_iter().map(|loaded| loaded.id).filter(|id| !will_be_there(id)).collect();
    let bundle = Bundle { note, battle, mods };
    let sharing =
        Sharing { zip: bundle.to_zip()?, mods: bundle.mods.keys().cloned().collect(), unneeded_mods, left_out };
    without_printing(|| check_it_opens_alone(bundle))?;
    Ok(sharing)
}

/// The mods whose content is in a battle, or could come to be, and those that change its rules.
fn mods_with_a_part(library: &Library, rules: &Ruleset, save: Save) -> Result<BTreeSet<String>, Fault> {
    let mut ids = BTreeSet::new();
    let text = save.clone().into_ron()?;
    for saved in &save.mods {
        if has_used(&save, &text, saved) || rules.has_content_for_everybody(&saved.id) {
            ids.insert(saved.id.clone());
        }
    }
    for (kind, name) in save.scenario.names() {
        if let Ok(id) = rules.names.resolve_in_scenario(kind, &name, save.scenario.owner.as_deref()) {
            ids.insert(mod_of(&id).to_owned());
        }
    }

    // A commander may choose any formation that is loaded, and so may any other Lua that asks for them all.
    let has_commander = save.present.sides.iter().any(|side| side.commander.is_some());
    if has_commander || ids.iter().any(|id| mentions(library, id, ":forms(")) {
        ids.extend(rules.formations.iter().map(|formation| mod_of(&formation.about.id).to_owned()));
        // These are the answers to challenges, which are not for the friend who is sent one.
        if save.scenario.challenge.is_some() && !text.contains(&format!("\"{DESIGNS}:")) {
            ids.remove(DESIGNS);
        }
    }
    Ok(ids)
}

/// Whether the Lua of one of the user's mods has this text in it.
fn mentions(library: &Library, id: &str, text: &str) -> bool {
    let source = &library.mods[id];
    !source.is_built_in && source.lua.values().any(|lua| lua.document.text.contains(text))
}

/// Adds the mods that these depend on or name the content of, and so on. It keeps only those that are loaded.
fn add_mods_that_these_use(library: &Library, loaded: &[SavedMod], ids: &mut BTreeSet<String>) {
    ids.retain(|id| loaded.iter().any(|other| other.id == *id));
    let mut unread = Vec::from_iter(ids.iter().cloned());
    while let Some(id) = unread.pop() {
        let dependencies = search_path(library, &library.mods[&id]);
        for SavedMod { id: other, .. } in loaded {
            let is_named = ['"', '\''].iter().any(|quote| mentions(library, &id, &format!("{quote}{other}:")));
            if (is_named || dependencies.contains(other)) && ids.insert(other.clone()) {
                unread.push(other.clone());
            }
        }
    }
}

/// Opens it as a friend with no mods of his own would.
fn check_it_opens_alone(bundle: Bundle) -> Result<(), Vec<Fault>> {
    let shared = Arc::new(Shared::new(Path::new("the shared file"), bundle));
    let mut library = Library::scan(&[]);
    use_shared(&mut library, &shared);
    let opened = Opened::parse(&shared.document())?;
    let (rules, loaded) = opened.load(&library, &LoadOptions::default())?;
    opened.start(&rules, &loaded.saved_mods())?;
    Ok(())
}

/// Shares a scenario or save that is in no file. `owner` is the mod that a scenario belongs to.
pub fn share_text(
    library: &Library,
    options: &LoadOptions,
    owner: Option<&str>,
    text: String,
) -> Result<Sharing, Vec<Fault>> {
    share(library, options, &Opened::parse(&Document::new(owner.unwrap_or_default(), "", text))?)
}
