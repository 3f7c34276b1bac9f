//! A scenario or save, from a path or by name.

use crate::files::{Document, Player, Save, SavedMod, Scenario, decode, read_limited};
use crate::history::{Action, Game};
use crate::rules::content::{Kind, Ruleset, SideField};
use crate::rules::edit::{Loss, reload};
use crate::rules::{Battle, Failure, Fault};
use crate::script::{Library, LoadOptions, Loaded, Tweak, built, is_zip};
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

impl Opened {
    /// The text of the file at `name`, else of the scenario called that.
    pub fn find(library: &Library, name: &Path) -> Result<Document, Fault> {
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
        // A save may be larger than a scenario, and says in its first lines that it is one.
        let mut head = Vec::new();
        if name.is_file() {
            let _ = std::fs::File::open(name).and_then(|file| file.take(4096).read_to_end(&mut head));
        }
        let is_save = Save::is_save(&Document::new("", "", decode(&head)));
        let (megabytes, what) = if is_save { (Save::MEGABYTES, "a save") } else { (Scenario::MEGABYTES, "a scenario") };
        let bytes =
            read_limited(name, megabytes, what).map_err(|fault| Fault::new(format!("{shown} {}", fault.message)))?;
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

    fn saved_mods(&self) -> &[SavedMod] {
        self.save.as_ref().map_or(&[], |save| &save.mods)
    }

    /// Whether a mod had any part in the saved battle. A save has every id in full.
    fn has_used(&self, saved: &SavedMod) -> bool {
        let quoted = format!("{:?}", saved.id);
        let has_stored = self.save.as_ref().is_some_and(|save| save.present.storage.table_of(&saved.id).is_some());
        let is_set = self.save.iter().flat_map(|save| &save.set).any(|(path, _)| path.mentions_mod(&saved.id));
        saved.acts
            || has_stored
            || is_set
            || self.scenario.mods.contains(&saved.id)
            || self.whole_file.text.contains(&format!("{}:", &quoted[..quoted.len() - 1]))
    }

    /// Names the mods that it needs and the library lacks.
    pub fn check_mods_found(&self, library: &Library) -> Result<(), Fault> {
        let is_missing = |id: &&String| !library.mods.contains_key(*id);
        if self.save.is_none() {
            let unknown = |id: &String| Fault::unknown("mod", id, library.mods.keys().map(String::as_str));
            return self
                .scenario
                .mods
                .iter()
                .find(is_missing)
                .map_or(Ok(()), |id| Err(unknown(id).at(self.document.origin_of(&["mods"]))));
        }
        let missing: Vec<&str> = self
            .saved_mods()
            .iter()
            .filter(|saved| is_missing(&&saved.id) && self.has_used(saved))
            .map(|saved| saved.id.as_str())
            .collect();
        let fault = || {
            Fault::new(format!("the save needs mods that are missing: {}", missing.join(", ")))
                .hint("name their folder with `--mods`")
        };
        if missing.is_empty() { Ok(()) } else { Err(fault()) }
    }

    /// `options`, with the mods that this needs switched on.
    pub fn load_options(&self, library: &Library, options: &LoadOptions) -> LoadOptions {
        let mut options = options.clone();
        let needed = match &self.save {
            Some(save) => save.mods.iter().map(|saved| &saved.id).collect::<Vec<_>>(),
            None => self.scenario.mods.iter().collect(),
        };
        options.enabled.extend(needed.into_iter().filter(|id| library.mods.contains_key(*id)).cloned());
        let saved = self.save.iter().flat_map(|save| save.set.clone()).map(|(path, value)| Tweak { path, value });
        let not_set_anew: Vec<Tweak> =
            saved.filter(|saved| options.tweaks.iter().all(|new| new.path != saved.path)).collect();
        options.tweaks.splice(..0, not_set_anew);
        options.disabled.extend(self.scenario.disable.iter().filter(|id| library.mods.contains_key(*id)).cloned());
        library.switch_on_providers(&mut options, self.scenario.names());
        options
    }

    /// Loads the mods that this needs, all of which must be there.
    pub fn load(&self, library: &Library, options: &LoadOptions) -> Result<(Rc<Ruleset>, Loaded), Vec<Fault>> {
        self.check_mods_found(library)?;
        let loaded = library.load(&self.load_options(library, options));
        Ok((loaded.rules.clone().ok_or_else(|| loaded.errors.clone())?, loaded))
    }

    /// The scenario's battle as it begins, even if a save is open.
    pub fn fresh_battle(&self, rules: &Rc<Ruleset>) -> Result<Battle, Vec<Fault>> {
        built(&self.scenario, rules)?.battle(rules, &self.document)
    }

    /// How the mods differ from those of the save.
    pub fn changed_mods(&self, now: &[SavedMod]) -> Vec<String> {
        let note = |current: &SavedMod| match self.saved_mods().iter().find(|saved| saved.id == current.id) {
            None => Some(format!("the mod `{}` was not loaded when this was saved", current.id)),
            Some(saved) if saved.version != current.version => Some(format!(
                "the mod `{}` has changed since this was saved, from version {} to {}",
                saved.id, saved.version, current.version
            )),
            Some(saved) => {
                (saved.hash != current.hash).then(|| format!("the mod `{}` has changed since this was saved", saved.id))
            }
        };
        let gone = self
            .saved_mods()
            .iter()
            .filter(|saved| now.iter().all(|current| current.id != saved.id) && !self.has_used(saved));
        let gone =
            gone.map(|saved| format!("the mod `{}` is no longer loaded, and the save names nothing of it", saved.id));
        now.iter().filter(|_| self.save.is_some()).filter_map(note).chain(gone).collect()
    }

    /// The battle where the save left it, or as the scenario begins.
    pub fn start(&self, rules: &Rc<Ruleset>, mods: &[SavedMod]) -> Result<Started, Vec<Fault>> {
        let Some(save) = &self.save else {
            let scenario = built(&self.scenario, rules)?;
            let players = scenario.sides.iter().map(|side| side.player).collect();
            return Ok(Started {
                game: Game::new(scenario.battle(rules, &self.document)?),
                players,
                notes: Vec::new(),
            });
        };
        let mut game = Game::resume(Battle::resume(Rc::clone(rules), save.present.clone()), save.record.clone());
        let mut notes = self.changed_mods(mods);
        // With a mod missing, the position is left as it was so that it can still be looked at.
        let all_there =
            save.mods.iter().all(|saved| mods.iter().any(|loaded| loaded.id == saved.id) || !self.has_used(saved));
        let losses = reload::adapt(&mut Battle::resume(Rc::clone(rules), save.present.clone()), rules)
            .map_err(Failure::into_fault)?;
        let was_tampered_with =
            save.record.steps.iter().any(|step| matches!(step.action, Action::Edit(_) | Action::Reload));
        if all_there && !losses.is_empty() && !notes.is_empty() {
            let _ = game.reload(Rc::clone(rules), true)?;
            notes.extend(losses.iter().map(Loss::as_report));
        } else if all_there && !losses.is_empty() && !was_tampered_with {
            let located = |loss: &Loss| {
                let fault = loss.as_fault(&rules.names).within(Save::IMPOSSIBLE);
                let origin = self.whole_file.origin_of_word(fault.culprit.as_deref(), &["present", "units"]);
                fault.at(origin)
            };
            return Err(losses.iter().map(located).collect());
        }
        for (&setting, value) in rules.forced.iter().filter(|&(id, value)| save.present.chosen.get(id) != Some(value)) {
            game.act(Action::Choose(setting, value.clone())).map_err(Failure::into_fault)?;
        }
        if let Some((path, _)) = rules.restaged.iter().find(|(path, _)| path.field != SideField::Commander) {
            let fault = Fault::new(format!("cannot vary `{path}` in a save, whose armies are already on the field"));
            return Err(fault.hint("only a side's commander can be changed there: use the scenario").into());
        }
        let restaged = (!rules.restaged.is_empty()).then(|| built(&self.scenario, rules)).transpose()?;
        for (side, entry) in game.battle().sides().zip(restaged.iter().flat_map(|scenario| &scenario.sides)) {
            let resolve =
                |name: &String| rules.names.resolve_in_scenario(Kind::Commander, name, self.scenario.owner.as_deref());
            let commander = entry.commander.as_ref().map(resolve).transpose()?;
            game.act(Action::Appoint(side, commander)).map_err(Failure::into_fault)?;
        }
        game.is_unsaved = false;
        Ok(Started { game, players: save.players.clone(), notes })
    }

    /// The scenario with what the command line changed in its sides. A save's own has that in it already.
    pub fn restaged(&self, rules: &Ruleset) -> Scenario {
        let changed = (self.save.is_none() && !rules.restaged.is_empty()).then(|| built(&self.scenario, rules).ok());
        changed.flatten().map_or_else(|| self.scenario.clone(), std::borrow::Cow::into_owned)
    }

    pub fn to_save(&self, game: &Game, mods: Vec<SavedMod>, players: &[Player], options: &LoadOptions) -> Save {
        let (present, record) = game.latest();
        let mut scenario = self.restaged(game.battle().rules());
        // So that it replays without the command line that it began under.
        scenario.disable.extend(options.disabled.iter().filter(|id| !self.scenario.disable.contains(id)).cloned());
        if self.save.is_none() {
            let names = &game.battle().rules().names;
            let forced = &game.battle().rules().forced;
            let id_of = |name: &str| names.resolve_in_scenario(Kind::Setting, name, self.scenario.owner.as_deref());
            scenario.settings.retain(|name, _| !id_of(name).is_ok_and(|id| forced.contains_key(&id)));
            scenario.settings.extend(forced.clone());
        }
        let set = options
            .tweaks
            .iter()
            .filter(|tweak| !tweak.path.is_in_battle_state())
            .map(|tweak| (tweak.path.clone(), tweak.value.clone()))
            .collect();
        Save { scenario, mods, players: players.to_vec(), set, record, present }
    }
}
