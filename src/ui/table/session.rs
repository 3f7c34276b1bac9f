//! The battle on the table, the mods under it, and the files that it comes from and goes to.

use super::thinker::Thinker;
use super::work::Piece;
use crate::files::{Document, Player, SavedMod, Scenario};
use crate::history::{Action, Game, rule_changes};
use crate::project::{Opened, Project, Started, Watcher};
use crate::rules::command::orders;
use crate::rules::content::Ruleset;
use crate::rules::content::{Id, Kind, TunableValue};
use crate::rules::state::{Actor, SideId};
use crate::rules::{Battle, Failure, Fault};
use crate::script::{Library, LoadOptions, Loaded, render};
use crate::script::{Tweak, target_of};
use crate::ui::trace;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

/// A reload that would cost the battle something.
pub struct HeldBack {
    pub losses: Vec<String>,
    loaded: Loaded,
    options: LoadOptions,
}

#[derive(Default)]
pub struct ModStatus {
    /// Why the latest files are not in force, with source lines.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// What the last reload changed.
    pub changes: Vec<String>,
    pub held_back: Option<HeldBack>,
    /// A callback failed, which pauses the battle until the mods change.
    pub failure: Option<String>,
}

pub struct Session {
    pub opened: Opened,
    pub game: Game,
    pub players: Vec<Player>,
    /// The files as they are now, and as they were when the rules in force were loaded.
    pub library: Library,
    pub library_in_force: Library,
    pub options: LoadOptions,
    pub mods: Vec<SavedMod>,
    pub status: ModStatus,
    /// Goes up whenever other rules come into force.
    pub rules_revision: u64,
    /// Why the battle can only be looked at.
    pub frozen: Option<String>,
    /// The file that it was opened from or last saved to, and whether that is a save.
    pub file: Option<(PathBuf, bool)>,
    /// For the player to be told.
    pub news: Vec<String>,
    pub project_options: LoadOptions,
    pub(super) setup: super::setup::SetUp,
    pub desk: super::desk::Desk,
    pub(super) watcher: Watcher,
    /// With the revision of the rules that it has loaded.
    thinker: Option<(u64, Thinker)>,
    /// What the rules in force were loaded with.
    pub options_in_force: LoadOptions,
}

impl Session {
    pub fn start(project: Project, file: Option<&Path>, seed: Option<u64>) -> Result<Self, Vec<Fault>> {
        let mut watcher = Watcher::new(project.clone(), None);
        let library = watcher.changed(Duration::ZERO).unwrap_or_default();
        let file = &file.map_or_else(|| project.first_scenario(&library), Path::to_owned);
        let mut opened = Opened::parse(&Opened::find(&library, file)?)?;
        opened.scenario.seed = seed.filter(|_| opened.save.is_none()).or(opened.scenario.seed);
        // With a faulty mod the window opens on the built-in ones if it can, and shows the fault until it is mended.
        let (in_force, (options, loaded, started)) = match begin(&opened, &library, &project.options) {
            Ok(begun) => (library.clone(), begun),
            Err(faults) if library.load(&opened.load_options(&library, &project.options)).rules.is_some() => {
                return Err(faults);
            }
            Err(faults) => {
                let built_in = Library::scan(&[]);
                let begun =
                    begin(&opened, &built_in, &project.options).ok().filter(|_| opened.save.is_none()).ok_or(faults)?;
                (built_in, begun)
            }
        };
        let Started { game, players, notes } = started;
        let mut session = Self {
            frozen: opened.check_mods_found(&library).err().map(|fault| fault.to_string()),
            file: file.is_file().then(|| (file.to_owned(), opened.save.is_some())),
            mods: loaded.saved_mods(),
            opened,
            game,
            players,
            library,
            library_in_force: in_force,
            options_in_force: options.clone(),
            thinker: None,
            setup: Default::default(),
            desk: Default::default(),
            options,
            status: ModStatus::default(),
            rules_revision: 0,
            news: notes,
            project_options: project.options,
            watcher,
        };
        match session.library.fingerprint() == session.library_in_force.fingerprint() {
            true => session.note_warnings(&loaded),
            false => session.reload(),
        }
        // Changes to the sides become part of the scenario, or they would overrule every later set-up.
        if !session.battle().rules().restaged.is_empty() {
            session.opened.scenario = session.opened.restaged(session.game.battle().rules());
            [&mut session.options, &mut session.project_options]
                .into_iter()
                .for_each(|options| options.tweaks.retain(|tweak| !tweak.path.starts_with(crate::files::SIDE_PATH)));
            session.reload();
            session.news.pop();
        }
        Ok(session)
    }

    pub fn battle(&self) -> &Battle {
        self.game.battle()
    }

    /// The battle as the player may know it. All that is drawn, listed, previewed or forecast comes from this.
    pub fn view(&self) -> &Battle {
        self.game.view()
    }

    pub fn is_thinking(&self) -> bool {
        self.thinker.as_ref().is_some_and(|(_, thinker)| thinker.is_at_work()) && self.battle().awaits_plans()
    }

    pub fn is_human(&self, side: SideId) -> bool {
        self.players.get(side.index()) == Some(&Player::Human)
    }

    /// Whether the player gives this actor its commands.
    pub fn commands(&self, actor: Actor) -> bool {
        self.is_human(self.battle().state().side_of(actor)) && orders::unruly_by(self.battle(), actor).is_none()
    }

    pub fn set_player(&mut self, side: SideId, player: Player) {
        self.players.resize(self.battle().state().sides.len(), Player::Ai);
        self.players[side.index()] = player;
    }

    pub fn rendered(&self, faults: &[Fault], are_warnings: bool, document: Option<&Document>) -> Vec<String> {
        faults.iter().map(|fault| render(fault, are_warnings, &self.library, document, false)).collect()
    }

    /// As one text, with source lines from the mods and from the file that is open.
    pub fn explained(&self, faults: &[Fault]) -> String {
        self.rendered(faults, false, Some(&self.opened.document)).join("\n")
    }

    fn note_warnings(&mut self, loaded: &Loaded) {
        self.status.warnings = self.rendered(&[loaded.warnings.clone(), loaded.lints()].concat(), true, None);
    }

    pub fn note_failure(&mut self, fault: &Fault) {
        trace(|| format!("failure {fault}"));
        self.status.failure = Some(render(fault, false, &self.library_in_force, None, false));
    }

    /// Lets the commanders plan, or the active actor play. False if that is yet to be done, or has failed.
    pub fn play_on(&mut self) -> bool {
        let result = match self.frozen {
            Some(_) => return false,
            None if !self.battle().awaits_plans() => self.game.play_on(),
            None => {
                self.thinker.take_if(|(revision, _)| *revision != self.rules_revision);
                let start = || {
                    (self.rules_revision, Thinker::new(self.library_in_force.clone(), self.options_in_force.clone()))
                };
                let Some(thought) =
                    self.thinker.get_or_insert_with(start).1.plans(self.game.revision(), self.game.battle())
                else {
                    return false;
                };
                thought.printed.into_iter().for_each(crate::script::print_line);
                thought.events.map(|events| self.game.repeat(&events))
            }
        };
        result.map_err(|fault| self.note_failure(&fault)).is_ok()
    }

    /// Does what the player asks. A refusal is the error; a mod's failure is noted too, unless it was typed.
    pub fn act(&mut self, action: Action, joins_last_step: bool) -> Result<String, String> {
        if let Some(why) = &self.frozen {
            return Err(why.clone());
        }
        let typed = matches!(action, Action::Console(_));
        let described = format!("{action:?}");
        let result = if joins_last_step { self.game.act_further(action) } else { self.game.act(action) };
        trace(|| format!("action {} {described}", if result.is_ok() { "done" } else { "refused" }));
        result.map_err(|failure| {
            if let (Failure::Fault(fault), false) = (&failure, typed) {
                self.note_failure(fault);
            }
            failure.to_string()
        })
    }

    /// Waits up to `patience` for the mods to change, and reloads if they do.
    pub fn watch_mods(&mut self, patience: Duration) -> bool {
        self.watcher.changed(patience).map(|library| self.library = library).inspect(|()| self.reload()).is_some()
    }

    pub fn switch_mod(&mut self, id: &str, on: bool) {
        let is_optional = self.library.mods.get(id).is_some_and(|source| source.manifest.optional);
        let options = &mut self.options;
        let scenario = &mut self.opened.scenario;
        let enables = on && is_optional;
        let disables = !on && !is_optional;
        for (list, is_listed) in [
            (&mut options.enabled, enables),
            (&mut scenario.mods, enables),
            (&mut options.disabled, disables),
            (&mut scenario.disable, disables),
        ] {
            list.retain(|other| other != id);
            list.extend(is_listed.then(|| id.to_owned()));
        }
        self.reload();
    }

    /// As `--set rule.ID=…` does.
    pub fn switch_rule(&mut self, id: Id, on: bool) {
        let names = &self.game.battle().rules().names;
        self.options.tweaks.retain(|tweak| target_of(names, tweak).ok() != Some((Kind::Rule, id)));
        self.options.tweaks.push(Tweak { path: format!("rule.{id}"), value: TunableValue::Flag(on) });
        self.reload();
    }

    pub fn reload(&mut self) {
        if self.frozen.is_some() && self.opened.check_mods_found(&self.library).is_ok() {
            (self.options, self.frozen) = (self.opened.load_options(&self.library, &self.options), None);
        }
        // A mod that has been deleted cannot be asked for. What the battle loses with it holds the reload back.
        let mut options = self.options.clone();
        for list in [&mut options.enabled, &mut options.disabled] {
            list.retain(|id| self.library.mods.contains_key(id));
        }
        if self.library.fingerprint() != self.library_in_force.fingerprint()
            || options.enabled != self.options_in_force.enabled
            || options.disabled != self.options_in_force.disabled
        {
            self.drop_outdated_numbers(&options);
        }
        options.tweaks.extend(self.desk.tweaks());
        let loaded = self.library.load(&options);
        self.status.held_back = None;
        self.status.errors = self.rendered(&loaded.errors, false, None);
        if self.frozen.is_none() {
            self.put_in_force(loaded, options, false);
        }
        self.status.errors.iter().for_each(|error| trace(|| format!("reload failed {}", error.replace('\n', " "))));
    }

    pub fn apply_anyway(&mut self) {
        if let Some(HeldBack { loaded, options, .. }) = self.status.held_back.take() {
            self.put_in_force(loaded, options, true);
        }
    }

    fn put_in_force(&mut self, loaded: Loaded, options: LoadOptions, forced: bool) {
        let Some(rules) = loaded.rules.clone() else { return };
        let mut changes = rule_changes(self.battle().rules(), &rules);
        match self.game.reload(rules, forced) {
            Err(fault) => self.status.errors = self.rendered(&[fault], false, None),
            Ok(Err(losses)) => {
                trace(|| format!("reload held back {}", losses.join("; ")));
                self.status.held_back = Some(HeldBack { losses, loaded, options });
            }
            Ok(Ok(())) => {
                let before = self.library_in_force.file_hashes();
                let now = self.library.file_hashes();
                let differs = |file: &&String| before.get(*file) != now.get(*file);
                let files: std::collections::BTreeSet<&String> =
                    before.keys().chain(now.keys()).filter(differs).collect();
                // Linting reads every file again, which a dragged number cannot wait for.
                if !files.is_empty() || self.mods != loaded.saved_mods() {
                    self.note_warnings(&loaded);
                }
                if changes.is_empty() {
                    changes.extend(files.into_iter().map(|file| format!("{file} changed")));
                }
                trace(|| format!("reloaded {}", changes.join("; ")));
                let more = changes.len().checked_sub(4).filter(|&more| more > 0).map(|more| format!("and {more} more"));
                self.news.push(
                    ["Reloaded".to_owned()]
                        .into_iter()
                        .chain(changes.iter().take(4).cloned())
                        .chain(more)
                        .collect::<Vec<_>>()
                        .join("\n"),
                );
                (self.status.changes, self.status.failure) = (changes, None);
                self.options_in_force = options;
                (self.mods, self.library_in_force) = (loaded.saved_mods(), self.library.clone());
                self.rules_revision += 1;
            }
        }
    }

    /// Leaves the session as it is unless the file opens. The error is fit to show.
    pub fn open_file(&mut self, name: &Path) -> Result<(), String> {
        self.watcher.project_mut().include_if_zip(name);
        if let Some(library) = self.watcher.rescan() {
            self.library = library;
            self.reload();
        }
        let document = Opened::find(&self.library, name).map_err(|fault| fault.to_string())?;
        let opened =
            Opened::parse(&document).map_err(|fault| self.rendered(&[fault], false, Some(&document)).join("\n"))?;
        self.open(opened)?;
        self.file = name.is_file().then(|| (name.to_owned(), self.opened.save.is_some()));
        Ok(())
    }

    pub fn open_scenario(&mut self, scenario: Scenario) -> Result<(), String> {
        self.open(Opened::unwritten(scenario))
    }

    fn open(&mut self, opened: Opened) -> Result<(), String> {
        let begun = begin(&opened, &self.library, &self.project_options);
        let (options, loaded, started) =
            begun.map_err(|faults| self.rendered(&faults, false, Some(&opened.document)).join("\n\n"))?;
        trace(|| format!("opened {}", opened.scenario.name));
        self.frozen = opened.check_mods_found(&self.library).err().map(|fault| fault.to_string());
        self.options_in_force = options.clone();
        (self.game, self.players, self.options, self.opened) = (started.game, started.players, options, opened);
        (self.mods, self.library_in_force, self.status) =
            (loaded.saved_mods(), self.library.clone(), ModStatus::default());
        (self.file, self.setup) = Default::default();
        self.news.extend(started.notes);
        self.rules_revision += 1;
        self.note_warnings(&loaded);
        if !self.desk.turned.is_empty() {
            self.drop_outdated_numbers(&self.options.clone());
            self.reload();
        }
        Ok(())
    }

    /// Puts another course of the same scenario on the table.
    pub fn adopt(&mut self, game: Game) {
        self.game = game;
        self.game.is_unsaved = true;
        self.rules_revision += 1;
    }

    /// What the lab and a restart begin from: the scenario, or the position if it has been edited.
    pub fn starting_scenario(&self) -> Result<Scenario, String> {
        let edited =
            self.game.record().steps.iter().any(|step| matches!(step.action, Action::Edit(_) | Action::Become(..)));
        if self.is_setting_up() {
            self.scenario_of(Piece::SetUp)
        } else if edited && self.battle().turn() == 1 {
            self.scenario_of(Piece::Position)
        } else {
            Ok(self.opened.scenario.with_settings(self.battle()))
        }
    }
}

fn begin(
    opened: &Opened,
    library: &Library,
    options: &LoadOptions,
) -> Result<(LoadOptions, Loaded, Started), Vec<Fault>> {
    if opened.save.is_none() {
        opened.check_mods_found(library)?;
    }
    let options = opened.load_options(library, options);
    let loaded = library.load(&options);
    let rules: Rc<Ruleset> = loaded.rules.clone().ok_or_else(|| loaded.errors.clone())?;
    let started = opened.start(&rules, &loaded.saved_mods())?;
    Ok((options, loaded, started))
}
