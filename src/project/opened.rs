//! A scenario or save, from a path or by name.

use crate::files::{DesignTask, Document, Player, Save, SavedMod, Scenario, decode, read_limited};
use crate::history::{Action, Game};
use crate::rules::content::{Kind, Ruleset, SideField, TunableValue, TweakPath};
use crate::rules::edit::{Loss, reload};
use crate::rules::{Battle, Failure, Fault};
use crate::script::{FairPlay, Library, LoadOptions, Loaded, Tweak, build_scenario, is_zip};
use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

#[derive(Clone)]
pub struct Opened {
    /// Where the scenario's faults are located.
    pub document: Document,
    whole_file: Document,
    pub scenario: Scenario,
    pub save: Option<Save>,
}

pub struct Started {
    pub game: Game,
    pub players: Vec<Player>,
    /// How the mods differ from those that a save was made with.
    pub notes: Vec<String>,
}

/// A save may be larger than a scenario, so this is decided before the file is read, from its first lines.
fn looks_like_a_save(path: &Path) -> bool {
    let mut head = Vec::new();
    if path.is_file()
        && let Ok(file) = std::fs::File::open(path)
    {
        // An error will be reported when the whole file is read.
        let _ = file.take(4096).read_to_end(&mut head);
    }
    Save::is_save(&Document::new("", "", decode(&head)))
}

fn fair_play_of(scenario: &Scenario) -> Option<FairPlay> {
    let design = scenario.challenge.as_ref()?.design.as_ref()?;
    Some(FairPlay {
        mods: scenario.own_mods(),
        like: design.like.clone(),
        owner: scenario.owner.clone(),
        gives_slots: design.task == DesignTask::SlotRule,
    })
}

/// Whether a mod had any part in a saved battle. `text` is that of the save.
pub(super) fn has_used(save: &Save, text: &str, saved: &SavedMod) -> bool {
    // A save spells every id in full, so this text begins each one that belongs to the mod.
    let quoted = format!("{:?}", saved.id);
    let start_of_id = format!("{}:", &quoted[..quoted.len() - 1]);

    saved.acts
        || save.present.storage.table_of(&saved.id).is_some()
        || save.set.iter().any(|(path, _)| path.mentions_mod(&saved.id))
        || save.scenario.mods.contains(&saved.id)
        || text.contains(&start_of_id)
}

/// Puts these values first, but for those whose paths are set again.
fn add_earlier_tweaks(options: &mut LoadOptions, earlier: &[(TweakPath, TunableValue)]) {
    let mut kept = Vec::new();
    for (path, value) in earlier {
        if options.tweaks.iter().all(|tweak| tweak.path != *path) {
            kept.push(Tweak { path: path.clone(), value: value.clone() });
        }
    }
    options.tweaks.splice(..0, kept);
}

impl Opened {
    /// The text of the file at `name`. If there is no such file, it is that of the scenario with that name.
    pub fn find(library: &Library, name: &Path) -> Result<Document, Fault> {
        if let Some(shared) = library.shared.as_ref().filter(|shared| shared.path == name) {
            return Ok(shared.document());
        }
        let shown = name.to_string_lossy();
        if !name.exists() || (name.is_dir() && library.scenario(&shown).is_ok()) {
            return library.scenario(&shown);
        }
        if is_zip(name) {
            return library.scenario_of_zip(name);
        }
        if let Some(of_a_mod) = library.scenario_at(name) {
            return Ok(of_a_mod.clone());
        }

        let bytes = if looks_like_a_save(name) {
            read_limited(name, Save::MEGABYTES, "a save")
        } else {
            read_limited(name, Scenario::MEGABYTES, "a scenario")
        };
        let bytes = bytes.map_err(|fault| Fault::new(format!("{shown} {}", fault.message)))?;
        Ok(Document::new("", &shown, decode(&bytes)))
    }

    pub fn parse(document: &Document) -> Result<Self, Fault> {
        if Save::is_save(document) {
            let save = Save::parse(document)?;
            // Its scenario has no lines of its own to point at, so only the file's name is kept.
            let named = Document { origin: document.origin.clone(), text: "".into() };
            return Ok(Self {
                document: named,
                whole_file: document.clone(),
                scenario: save.scenario.clone(),
                save: Some(save),
            });
        }

        let mut scenario = Scenario::parse(document)?;
        let own_mod = &document.origin.mod_id;
        if !own_mod.is_empty() && !scenario.mods.contains(own_mod) {
            scenario.mods.push(own_mod.clone());
        }
        Ok(Self { document: document.clone(), whole_file: document.clone(), scenario, save: None })
    }

    /// A scenario that is in no file.
    pub fn unwritten(scenario: Scenario) -> Self {
        Self { document: Document::default(), whole_file: Document::default(), scenario, save: None }
    }

    fn has_used(&self, saved: &SavedMod) -> bool {
        self.save.as_ref().is_some_and(|save| has_used(save, &self.whole_file.text, saved))
    }

    /// Fails if the library lacks a mod that this needs.
    pub fn check_mods_found(&self, library: &Library) -> Result<(), Fault> {
        let Some(save) = &self.save else {
            if let Some(id) = self.scenario.mods.iter().find(|id| !library.mods.contains_key(*id)) {
                let fault = Fault::unknown("mod", id, library.mods.keys().map(String::as_str));
                return Err(fault.at(self.document.origin_of(&["mods"])));
            }
            return Ok(());
        };

        let is_missing = |saved: &&SavedMod| !library.mods.contains_key(&saved.id) && self.has_used(saved);
        let missing: Vec<&str> = save.mods.iter().filter(is_missing).map(|saved| saved.id.as_str()).collect();
        if !missing.is_empty() {
            let fault = Fault::new(format!("the save needs mods that are missing: {}", missing.join(", ")));
            return Err(fault.hint("name their folder with `--mods`"));
        }
        Ok(())
    }

    /// `options`, with the mods that this needs switched on.
    pub fn load_options(&self, library: &Library, options: &LoadOptions) -> LoadOptions {
        let mut options = options.clone();
        let needed = match &self.save {
            Some(save) => save.mods.iter().map(|saved| &saved.id).collect::<Vec<_>>(),
            None => self.scenario.mods.iter().collect(),
        };
        options.enabled.extend(needed.into_iter().filter(|id| library.mods.contains_key(*id)).cloned());
        options.disabled.extend(self.scenario.disable.iter().filter(|id| library.mods.contains_key(*id)).cloned());

        if let Some(shared) = &library.shared {
            let note = &shared.bundle.note;
            let is_undecided = |id: &&String| {
                library.mods.contains_key(*id) && !options.enabled.contains(id) && !options.disabled.contains(id)
            };
            let enabled = Vec::from_iter(note.enable.iter().filter(is_undecided).cloned());
            let disabled = Vec::from_iter(note.disable.iter().filter(is_undecided).cloned());
            options.enabled.extend(enabled);
            options.disabled.extend(disabled);
            add_earlier_tweaks(&mut options, &note.set);
        }
        if let Some(save) = &self.save {
            add_earlier_tweaks(&mut options, &save.set);
        }

        options.fair_play = fair_play_of(&self.scenario);
        library.switch_on_providers(&mut options, self.scenario.names());
        options
    }

    /// Loads the mods that this needs, all of which must be there.
    pub fn load(&self, library: &Library, options: &LoadOptions) -> Result<(Rc<Ruleset>, Loaded), Vec<Fault>> {
        self.check_mods_found(library)?;
        let loaded = library.load(&self.load_options(library, options));
        match loaded.rules.clone() {
            Some(rules) => Ok((rules, loaded)),
            None => Err(loaded.errors),
        }
    }

    /// The scenario's battle as it begins, even if a save is open.
    pub fn fresh_battle(&self, rules: &Rc<Ruleset>) -> Result<Battle, Vec<Fault>> {
        build_scenario(&self.scenario, rules)?.battle(rules, &self.document)
    }

    /// How the mods differ from those of the save.
    pub fn changed_mods(&self, now: &[SavedMod]) -> Vec<String> {
        let Some(save) = &self.save else { return Vec::new() };
        let mut notes = Vec::new();
        for current in now {
            let id = &current.id;
            let Some(saved) = save.mods.iter().find(|saved| saved.id == *id) else {
                notes.push(format!("the mod `{id}` was not loaded when this was saved"));
                continue;
            };
            if saved.version != current.version {
                let versions = format!("from version {} to {}", saved.version, current.version);
                notes.push(format!("the mod `{id}` has changed since this was saved, {versions}"));
            } else if saved.hash != current.hash {
                notes.push(format!("the mod `{id}` has changed since this was saved"));
            }
        }

        for saved in &save.mods {
            if now.iter().all(|current| current.id != saved.id) && !self.has_used(saved) {
                notes.push(format!("the mod `{}` is no longer loaded, and the save names nothing of it", saved.id));
            }
        }
        notes
    }

    /// The battle where the save left it, or as the scenario begins.
    pub fn start(&self, rules: &Rc<Ruleset>, mods: &[SavedMod]) -> Result<Started, Vec<Fault>> {
        if let Some(save) = &self.save {
            return self.resume(save, rules, mods);
        }
        let scenario = build_scenario(&self.scenario, rules)?;
        let players = scenario.sides.iter().map(|side| side.player).collect();
        let game = Game::new(scenario.battle(rules, &self.document)?);
        Ok(Started { game, players, notes: Vec::new() })
    }

    fn resume(&self, save: &Save, rules: &Rc<Ruleset>, mods: &[SavedMod]) -> Result<Started, Vec<Fault>> {
        let saved_battle = || Battle::resume(Rc::clone(rules), save.present.clone());
        let mut game = Game::resume(saved_battle(), save.record.clone());
        let mut notes = self.changed_mods(mods);

        // With a mod missing, the position is left as it was so that it can still be looked at.
        let is_loaded = |saved: &SavedMod| mods.iter().any(|loaded| loaded.id == saved.id);
        let has_all_mods = save.mods.iter().all(|saved| is_loaded(saved) || !self.has_used(saved));
        let losses = reload::adapt(&mut saved_battle(), rules).map_err(Failure::into_fault)?;
        if has_all_mods && !losses.is_empty() {
            // The position does not fit the rules. Changed mods or an edit explain that; otherwise the file is damaged.
            let was_edited =
                save.record.steps.iter().any(|step| matches!(step.action, Action::Edit(_) | Action::Reload));
            if !notes.is_empty() {
                let _ = game.reload(Rc::clone(rules), true)?;
                notes.extend(losses.iter().map(Loss::as_report));
            } else if !was_edited {
                return Err(losses.iter().map(|loss| self.impossible_state(loss, rules)).collect());
            }
        }

        for (&setting, value) in &rules.forced {
            if save.present.chosen.get(&setting) != Some(value) {
                game.act(Action::Choose(setting, value.clone())).map_err(Failure::into_fault)?;
            }
        }
        if !rules.side_tweaks.is_empty() {
            self.change_commanders(&mut game, rules)?;
        }
        game.is_unsaved = false;
        Ok(Started { game, players: save.players.clone(), notes })
    }

    fn impossible_state(&self, loss: &Loss, rules: &Ruleset) -> Fault {
        let fault = loss.as_fault(&rules.names).within(Save::IMPOSSIBLE);
        let origin = self.whole_file.origin_of_word(fault.culprit.as_deref(), &["present", "units"]);
        fault.at(origin)
    }

    /// Applies `--set side.…` to a saved battle, in which only the commanders can still be changed.
    fn change_commanders(&self, game: &mut Game, rules: &Ruleset) -> Result<(), Fault> {
        if let Some((path, _)) = rules.side_tweaks.iter().find(|(path, _)| path.field != SideField::Commander) {
            let fault = Fault::new(format!("cannot vary `{path}` in a save, whose armies are already on the field"));
            return Err(fault.hint("only a side's commander can be changed there: use the scenario"));
        }

        let scenario = build_scenario(&self.scenario, rules)?;
        let resolve = |name| rules.names.resolve_in_scenario(Kind::Commander, name, self.scenario.owner.as_deref());
        for (side, entry) in game.battle().sides().zip(&scenario.sides) {
            let commander = entry.commander.as_deref().map(resolve).transpose()?;
            game.act(Action::Appoint(side, commander)).map_err(Failure::into_fault)?;
        }
        Ok(())
    }

    /// The scenario with the command line's changes to its sides. A save's scenario has those in it already.
    pub fn tweaked_scenario(&self, rules: &Ruleset) -> Scenario {
        if self.save.is_some() || rules.side_tweaks.is_empty() {
            return self.scenario.clone();
        }
        build_scenario(&self.scenario, rules).map_or_else(|_| self.scenario.clone(), Cow::into_owned)
    }

    pub fn to_save(&self, game: &Game, mods: Vec<SavedMod>, players: &[Player], options: &LoadOptions) -> Save {
        let (present, record) = game.latest();
        let mut scenario = self.tweaked_scenario(game.battle().rules());

        // What the command line changed goes into the save, so that it replays without that command line.
        scenario.disable.extend(options.disabled.iter().filter(|id| !self.scenario.disable.contains(id)).cloned());
        if self.save.is_none() {
            let names = &game.battle().rules().names;
            let forced = &game.battle().rules().forced;
            let id_of = |name: &str| names.resolve_in_scenario(Kind::Setting, name, self.scenario.owner.as_deref());
            scenario.settings.retain(|name, _| !id_of(name).is_ok_and(|id| forced.contains_key(&id)));
            scenario.settings.extend(forced.clone());
        }
        let of_rules = options.tweaks.iter().filter(|tweak| !tweak.path.is_in_battle_state());
        let set = of_rules.map(|tweak| (tweak.path.clone(), tweak.value.clone())).collect();

        Save { scenario, mods, players: players.to_vec(), set, record, present }
    }
}
