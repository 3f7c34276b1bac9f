//! The documents together, and the changes that touch more than one of them.

use crate::files::{Challenge, Scenario, SideEntry};
use crate::history::{Action, Game};
use crate::lab::challenge::Terms;
use crate::project::{Opened, Project, Started, Watcher};
use crate::rules::breakpoint::{Pause, locals_of};
use crate::rules::content::{BASE_MOD, split_id};
use crate::rules::{Failure, Fault};
use crate::script::{Library, LoadOptions, Tweak, debugged, is_shared_file};
use crate::ui::documents::attempt::id_of_file;
use crate::ui::documents::games::{BattleDocument, Games, empty_field};
use crate::ui::documents::medals::Medals;
use crate::ui::documents::mods::{LoadedRules, Mods, explain};
use crate::ui::documents::tuning::Tuning;
use crate::ui::trace::trace;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

/// The file that the battle was opened from or last saved to.
pub struct OwnFile {
    pub path: PathBuf,
    pub is_a_save: bool,
}

pub struct Workspace {
    pub games: Games,
    pub mods: Mods,
    pub tuning: Tuning,
    pub file: Option<OwnFile>,
    /// Where My battles are kept, if the user has a data folder.
    pub own_folder: Option<PathBuf>,
    pub medals: Medals,
    /// The terms with which the set-up is about to be saved as a challenge.
    pub new_challenge: Option<Challenge>,
    /// Names the mods that an open save needs and that are missing. Until they are there, it can only be looked at.
    pub missing_mods: Option<String>,
    /// What the user has yet to be told.
    pub notices: Vec<String>,
    /// How often another game has been put on show.
    switches: u64,
}

/// Loads the mods that a scenario or save needs, and starts its battle.
fn begin(opened: &Opened, library: &Library, options: &LoadOptions) -> Result<(LoadedRules, Started), Vec<Fault>> {
    if opened.save.is_none() {
        opened.check_mods_found(library)?;
    }
    let loaded = LoadedRules::load(library, opened.load_options(library, options))?;
    if opened.scenario.challenge.is_some() {
        Terms::of(&opened.scenario, &loaded.rules)
            .map_err(|fault| fault.at(opened.document.origin_of(&["challenge"])))?;
    }
    let started = opened.start(&loaded.rules, &loaded.mods)?;
    Ok((loaded, started))
}

/// With a faulty mod the window opens on the built-in ones if it can, and shows the fault until it is mended.
fn begin_despite_faulty_mods(
    opened: &Opened,
    library: &Library,
    options: &LoadOptions,
) -> Result<(LoadedRules, Started), Vec<Fault>> {
    let faults = match begin(opened, library, options) {
        Ok(begun) => return Ok(begun),
        Err(faults) => faults,
    };
    let mods_load = library.load(&opened.load_options(library, options)).rules.is_some();
    if mods_load || opened.save.is_some() {
        return Err(faults);
    }
    begin(opened, &Library::scan(&[]), options).map_err(|_| faults)
}

/// Opens the file that the window starts with.
fn begin_first(
    file: &Path,
    seed: Option<u64>,
    library: &Library,
    options: &LoadOptions,
) -> Result<(Opened, LoadedRules, Started), Vec<Fault>> {
    let mut opened = Opened::parse(&Opened::find(library, file)?)?;
    if opened.save.is_none() && seed.is_some() {
        opened.scenario.seed = seed;
    }
    let (in_force, started) = begin_despite_faulty_mods(&opened, library, options)?;
    Ok((opened, in_force, started))
}

fn missing_mods(opened: &Opened, library: &Library) -> Option<String> {
    opened.check_mods_found(library).err().map(|fault| fault.to_string())
}

fn set_membership(list: &mut Vec<String>, id: &str, is_listed: bool) {
    list.retain(|other| other != id);
    if is_listed {
        list.push(id.to_owned());
    }
}

/// Opening files.
impl Workspace {
    pub fn start(project: Project, file: Option<&Path>, seed: Option<u64>) -> Result<Self, Vec<Fault>> {
        let project = match file {
            Some(file) => project.for_opening(file)?,
            None => project,
        };
        let mut watcher = Watcher::new(project.clone(), None);
        let library = watcher.changed(Duration::ZERO).unwrap_or_default();
        let is_named = file.is_some();
        let file = file.map_or_else(|| project.first_scenario(&library), Path::to_owned);
        let (opened, in_force, started) = match begin_first(&file, seed, &library, &project.options) {
            Ok(begun) => begun,
            // A mod may have taken away what the usual scenario needs, and that must not shut the user out.
            Err(faults) if !is_named => {
                let opened = Opened::unwritten(empty_field());
                let Ok((in_force, mut started)) = begin_despite_faulty_mods(&opened, &library, &project.options) else {
                    return Err(faults);
                };
                started.notes.push(format!("The scenario `{}` does not open: {}", file.display(), faults[0]));
                (opened, in_force, started)
            }
            Err(faults) => return Err(faults),
        };
        let Started { game, players, notes } = started;
        let mut workspace = Self {
            missing_mods: missing_mods(&opened, &library),
            games: Games::new(BattleDocument { opened, game }, players),
            mods: Mods::new(watcher, library, in_force),
            tuning: Tuning::default(),
            file: None,
            own_folder: None,
            medals: Medals::default(),
            new_challenge: None,
            notices: notes,
            switches: 0,
        };
        workspace.note_opened_from(&file);
        if workspace.mods.files_have_changed() {
            workspace.reload();
        }
        workspace.move_side_changes_into_scenario();
        Ok(workspace)
    }

    /// What `--set side.…` changed becomes part of the scenario, or it would overrule every later set-up.
    fn move_side_changes_into_scenario(&mut self) {
        let rules = &self.mods.in_force.rules;
        if rules.side_tweaks.is_empty() {
            return;
        }
        let opened = &mut self.games.current.opened;
        opened.scenario = opened.tweaked_scenario(rules);
        let is_kept = |tweak: &Tweak| !tweak.path.is_side();
        self.mods.options.tweaks.retain(is_kept);
        self.mods.project_mut().options.tweaks.retain(is_kept);
        self.reload_quietly();
    }

    fn note_opened_from(&mut self, name: &Path) {
        if is_shared_file(name) {
            // A friend's challenge may have the id of one of the player's own, and must not take its medal.
            if let Some(attempt) = &mut self.games.attempt {
                attempt.id = id_of_file(name);
            }
            if self.mods.library.mods.values().any(|source| !source.is_built_in) {
                self.notices
                    .push("This battle is played under the mods that it was shared with, and not yours.".to_owned());
            }
        } else if name.is_file() {
            self.file = Some(OwnFile { path: name.to_owned(), is_a_save: self.games.current.opened.save.is_some() });
        }
    }

    /// Leaves the documents as they are unless the file opens. The error is fit to show.
    pub fn open_file(&mut self, name: &Path) -> Result<(), String> {
        let library = &self.mods.library;
        let (owner, _) = split_id(name.to_str().unwrap_or_default());
        // The other scenarios of a shared mod are opened by their ids, and need that mod too.
        let project = if library.is_shared(owner) && !name.exists() {
            self.mods.project().clone()
        } else {
            self.mods.project().for_opening(name).map_err(|fault| fault.to_string())?
        };
        self.open_file_in(project, name)
    }

    pub(super) fn open_file_in(&mut self, project: Project, name: &Path) -> Result<(), String> {
        let library = project.scan();
        let document = Opened::find(&library, name).map_err(|fault| fault.to_string())?;
        let opened = Opened::parse(&document).map_err(|fault| explain(&library, &[fault], Some(&document)))?;
        self.open(opened, project, &library)?;
        self.note_opened_from(name);
        Ok(())
    }

    /// If a shared file is open, its mods stay only if the scenario names one of them.
    pub fn open_scenario(&mut self, scenario: Scenario) -> Result<(), String> {
        let mut project = self.mods.project().clone();
        if !scenario.own_mods().iter().any(|id| id != BASE_MOD && self.mods.library.is_shared(id)) {
            project.shared = None;
        }
        let library = project.scan();
        self.open(Opened::unwritten(scenario), project, &library)
    }

    /// Opens another battle of the scenario that is open, under the same mods.
    pub fn open_variation(&mut self, scenario: Scenario) -> Result<(), String> {
        self.open(Opened::unwritten(scenario), self.mods.project().clone(), &self.mods.library.clone())
    }

    /// `library` is that of `project`. Tuned numbers stay in force in the new battle.
    fn open(&mut self, opened: Opened, project: Project, library: &Library) -> Result<(), String> {
        let (in_force, Started { game, players, notes }) = begin(&opened, library, &project.options)
            .map_err(|faults| explain(library, &faults, Some(&opened.document)))?;
        trace(|| format!("opened {}", opened.scenario.name));
        *self.mods.project_mut() = project;
        self.mods.rescan();
        self.missing_mods = missing_mods(&opened, library);
        self.switches += self.games.pauses.revision;
        self.games = Games::new(BattleDocument { opened, game }, players);
        self.mods.replace(in_force);
        self.file = None;
        self.notices.extend(notes);

        let has_tuned_numbers = !self.tuning.numbers.is_empty();
        if has_tuned_numbers {
            self.drop_outdated_numbers(&self.mods.options.clone());
        }
        if has_tuned_numbers || self.mods.files_have_changed() {
            self.reload();
        }
        Ok(())
    }
}

/// Acting in the game on show, and putting another on show.
impl Workspace {
    /// Goes up whenever other rules come into force or another game is put on show. With the game's own revision, it
    /// tells whether anything that was worked out from them still holds.
    pub fn revision(&self) -> u64 {
        self.mods.revision + self.switches + self.games.pauses.revision
    }

    /// Faults as one text, with source lines from the mods and from the file that is open.
    pub fn explain(&self, faults: &[Fault]) -> String {
        self.mods.explain(faults, Some(&self.games.current.opened.document))
    }

    fn check_playable(&self) -> Result<(), String> {
        match &self.missing_mods {
            Some(why) => Err(why.clone()),
            None => Ok(()),
        }
    }

    /// Does what the player asks, and gives what the console printed. If it `joins_last_step`, one undo takes back
    /// both. A mod's failure also pauses the battle, unless it came from a line typed in the console.
    pub fn act(&mut self, action: Action, joins_last_step: bool) -> Result<String, String> {
        self.check_playable()?;
        if let Some(attempt) = self.games.attempt.as_ref().filter(|_| self.games.is_setting_up()) {
            attempt.check(self.games.battle(), &action)?;
        }
        let was_typed = matches!(action, Action::Console(_));
        let described = format!("{action:?}");
        let game = self.games.shown_mut();
        let (result, pauses) =
            debugged(|| if joins_last_step { game.act_in_same_step(action) } else { game.act(action) });
        self.note_pauses(pauses);
        trace(|| format!("action {} {described}", if result.is_ok() { "done" } else { "refused" }));
        if !was_typed && let Err(Failure::Fault(fault)) = &result {
            self.mods.note_failure(fault);
        }
        result.map_err(|failure| failure.to_string())
    }

    /// Stops the window at the first of the pauses that mods have just made.
    pub fn note_pauses(&mut self, pauses: Vec<Pause>) {
        let (game, own) = self.games.shown_with_pauses();
        own.add(pauses, game);
    }

    /// Runs a line typed in the console. While Lua is paused or has failed, the line can use its locals.
    pub fn run_lua(&mut self, code: &str) -> Result<String, String> {
        if let Some(answer) = self.games.pauses.run_lua(code) {
            return answer.map_err(|fault| fault.to_string());
        }
        if let Some(failure) = &self.mods.status.failure {
            self.games
                .shown_mut()
                .lend_locals(&locals_of(&failure.fault.callers))
                .map_err(|fault| fault.to_string())?;
        }
        self.act(Action::Console(code.to_owned()), false)
    }

    /// A reload reaches only the game on show, so one that comes on show may still be under older rules.
    fn after_switch(&mut self) {
        let rules = &self.mods.in_force.rules;
        let game = self.games.shown_mut();
        if !Rc::ptr_eq(rules, game.battle().rules())
            && let Err(fault) = game.reload(Rc::clone(rules), true)
        {
            self.notices.push(fault.to_string());
        }
        self.switches += 1;
        self.games.pauses.clear();
        self.mods.status.failure = None;
    }

    pub fn open_setup(&mut self) -> Result<(), String> {
        if !self.games.is_setting_up() {
            self.check_playable()?;
            self.games.open_setup(&self.mods)?;
            self.after_switch();
        }
        Ok(())
    }

    pub fn set_up_army(&mut self, army: &SideEntry) -> Result<(), String> {
        self.games.set_up_army(&self.mods, army)?;
        self.after_switch();
        Ok(())
    }

    /// Says whether a new battle began, as one does if the set-up has changed or `always_begins`.
    pub fn close_setup(&mut self, always_begins: bool) -> Result<bool, String> {
        if !self.games.is_setting_up() {
            return Ok(false);
        }
        let began = self.games.close_setup(&self.mods, always_begins)?;
        self.after_switch();
        Ok(began)
    }

    pub fn restart(&mut self, seed: Option<u64>) -> Result<(), String> {
        self.close_setup(false)?;
        let result = self.games.restart(&self.mods, seed);
        self.after_switch();
        result
    }

    pub fn go_back_to_earlier_battle(&mut self) {
        self.games.go_back();
        self.after_switch();
    }

    /// Replaces the current battle by another course of the same scenario.
    pub fn adopt(&mut self, mut game: Game) {
        game.is_unsaved = true;
        self.games.current.game = game;
        self.after_switch();
    }
}

/// Reloading the mods.
impl Workspace {
    /// Waits up to `patience` for the mods to change. If they do, reloads them and says so.
    pub fn watch_mods(&mut self, patience: Duration) -> bool {
        let have_changed = self.mods.watch(patience);
        if have_changed {
            self.reload();
        }
        have_changed
    }

    /// Reads the mods again at once, and reloads them if they have changed.
    pub fn rescan_mods(&mut self) {
        if self.mods.rescan() {
            self.reload();
        }
    }

    /// The scenario records the choice too, so that it is saved.
    pub fn switch_mod(&mut self, id: &str, is_on: bool) {
        let is_optional = self.mods.library.mods.get(id).is_some_and(|source| source.manifest.optional);
        let enables = is_on && is_optional;
        let disables = !is_on && !is_optional;
        let scenario = &mut self.games.current.opened.scenario;
        set_membership(&mut self.mods.options.enabled, id, enables);
        set_membership(&mut scenario.mods, id, enables);
        set_membership(&mut self.mods.options.disabled, id, disables);
        set_membership(&mut scenario.disable, id, disables);
    }

    pub fn reload(&mut self) {
        if let Some(notice) = self.reload_quietly() {
            self.notices.push(notice);
        }
    }

    /// If new rules came into force, gives a notice of what changed.
    pub(super) fn reload_quietly(&mut self) -> Option<String> {
        let opened = &self.games.current.opened;
        if self.missing_mods.is_some() && missing_mods(opened, &self.mods.library).is_none() {
            self.mods.options = opened.load_options(&self.mods.library, &self.mods.options);
            self.missing_mods = None;
        }

        let mut options = self.mods.loadable_options();
        let old = &self.mods.in_force.options;
        if self.mods.files_have_changed() || options.enabled != old.enabled || options.disabled != old.disabled {
            self.drop_outdated_numbers(&options);
        }
        options.tweaks.extend(self.tuning.tweaks());
        let loaded = self.mods.load(options)?;
        if self.missing_mods.is_some() {
            return None;
        }
        self.mods.put_in_force(loaded, self.games.shown_mut(), false)
    }

    fn drop_outdated_numbers(&mut self, options: &LoadOptions) {
        if !self.tuning.numbers.is_empty()
            && let Some(untuned) = self.mods.library.load(options).rules
        {
            self.notices.extend(self.tuning.drop_outdated(&untuned, &self.mods.library));
        }
    }

    pub fn force_held_back_reload(&mut self) {
        if let Some(notice) = self.mods.force_held_back(self.games.shown_mut()) {
            self.notices.push(notice);
        }
    }
}
