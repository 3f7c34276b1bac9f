//! The parts of the window. Only the files of `app` have them all.

use crate::platform::Job;
use crate::rules::content::StockSound;
use crate::ui::background::clip::Clip;
use crate::ui::background::judge::Judge;
use crate::ui::background::odds::Odds;
use crate::ui::documents::autosave::Autosave;
use crate::ui::documents::preferences::Preferences;
use crate::ui::documents::workspace::Workspace;
use crate::ui::field::Field;
use crate::ui::input::keys::Keyboard;
use crate::ui::intent::Mode;
use crate::ui::modes::all::Modes;
use crate::ui::modes::shared::SharedPanels;
use crate::ui::panels::dialog::Dialog;
use crate::ui::panels::notice::Notice;
use crate::ui::panels::unit_editor::UnitEditor;
use crate::ui::playback::control::Playback;
use crate::ui::sound::mixer::Voice;
use crate::ui::sound::soundscape::Soundscape;
use crate::ui::view::View;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct App {
    pub workspace: Workspace,
    pub playback: Playback,
    pub field: Field,
    pub modes: Modes,
    pub shared: SharedPanels,
    pub odds: Odds,
    pub judge: Judge,
    pub keyboard: Keyboard,
    pub autosave: Option<Autosave>,
    /// The clip that is being written.
    pub clip: Option<Job<Clip>>,
    pub preferences: Preferences,
    /// The file of the settings, and what it holds.
    preferences_file: Option<(PathBuf, Preferences)>,
    pub soundscape: Soundscape,
    /// The sounds that are to begin now.
    pub voices: Vec<Voice>,
    pub has_quit: bool,
}

impl App {
    pub fn new(workspace: Workspace) -> Self {
        // From here on, what mods print goes to the console.
        crate::script::capture_printed();
        Self {
            field: Field::new(&workspace, false),
            workspace,
            playback: Playback::default(),
            modes: Modes::default(),
            shared: SharedPanels::default(),
            odds: Odds::default(),
            judge: Judge::default(),
            keyboard: Keyboard::default(),
            autosave: None,
            clip: None,
            preferences: Preferences::default(),
            preferences_file: None,
            soundscape: Soundscape::default(),
            voices: Vec::new(),
            has_quit: false,
        }
    }

    /// From now on the autosave, the settings and My battles are kept in this folder.
    pub fn use_data_folder(&mut self, folder: &Path) {
        self.autosave = Autosave::in_folder(folder);
        self.shared.dialog = self.autosave.as_ref().and_then(Autosave::abandoned).map(Dialog::Recover);
        self.workspace.own_folder = Some(folder.join("battles"));

        if let Err(fault) = self.workspace.medals.keep_in(&folder.join("medals.json")) {
            self.workspace.notices.push(fault.to_string());
        }

        let path = folder.join("settings.json");
        match Preferences::read(&path) {
            Ok(preferences) => self.preferences = preferences,
            Err(why) => self.workspace.notices.push(why),
        }
        self.playback.speed = self.preferences.speed;
        self.preferences_file = Some((path, self.preferences));
    }

    pub fn save_preferences(&mut self) {
        if let Some((path, written)) = &mut self.preferences_file
            && *written != self.preferences
        {
            *written = self.preferences;
            if let Err(fault) = self.preferences.write(path) {
                self.refuse(format!("Your settings could not be saved: {fault}"));
            }
        }
    }

    pub fn mode(&self) -> Mode {
        self.modes.current(&self.workspace.games)
    }

    pub fn view(&self) -> View<'_> {
        View {
            workspace: &self.workspace,
            playback: &self.playback,
            field: &self.field,
            odds: &self.odds,
            judge: &self.judge,
            preferences: self.preferences,
            mode: self.mode(),
            is_editing: self.modes.brush(self.mode()).is_some(),
        }
    }

    /// The view, and beside it the panels' own state, which is all that they may change.
    pub fn split_for_panels(&mut self) -> (View<'_>, &mut Modes, &mut SharedPanels) {
        let View { mode, is_editing, preferences, .. } = self.view();
        let Self { workspace, playback, field, odds, judge, modes, shared, .. } = self;
        (View { workspace, playback, field, odds, judge, preferences, mode, is_editing }, modes, shared)
    }

    /// Whether something on the screen makes the battle wait.
    pub fn is_held(&self) -> bool {
        let view = self.view();
        view.is_editing
            || self.shared.has_modal()
            || (view.mode == Mode::Play && self.modes.play.briefing.is_open(view))
    }

    /// Whether the picture will change without any input.
    pub fn is_busy(&self) -> bool {
        let is_playing = !self.is_held() && (self.playback.is_running(&self.workspace) || self.playback.is_step_due());
        is_playing
            || self.field.is_painting
            || self.field.pointer.is_zooming()
            || self.playback.animation.is_running()
            || self.shared.is_busy()
    }

    /// Whether work in the background will have something new to show, for which a few frames a second are enough.
    pub fn is_calculating(&self) -> bool {
        self.odds.is_counting()
            || self.judge.is_running()
            || self.modes.lab.is_running()
            || self.clip.is_some()
            || self.shared.unit_editor.as_ref().is_some_and(UnitEditor::is_pricing)
    }

    /// Autosaves, and waits up to `patience` for the mods to change. Says whether there is anything new to show.
    pub fn between_frames(&mut self, patience: Duration) -> bool {
        if let Some(autosave) = &mut self.autosave
            && let Err(fault) = autosave.write_if_due(&self.workspace)
        {
            self.refuse(format!("Autosave failed: {fault}"));
            return true;
        }
        self.workspace.watch_mods(patience)
    }

    pub fn tell(&mut self, text: impl AsRef<str>) {
        self.shared.notice = Some(Notice::news(text.as_ref()));
    }

    /// Tells the user why something was not done.
    pub fn refuse(&mut self, why: impl ToString) {
        self.shared.notice = Some(Notice::refusal(&why.to_string()));
        self.soundscape.play(StockSound::Refusal);
    }

    /// Under fog of war the player knows what his sides know. With no side of his own, or while editing, he sees all.
    /// Whoever is hidden or gone leaves the selection.
    pub fn update_visibility(&mut self) {
        let is_foggy = self.field.has_fog && !self.view().is_editing;
        let games = &mut self.workspace.games;
        let mut watchers = Vec::new();
        if is_foggy {
            watchers.extend(games.battle().sides().filter(|&side| games.is_human(side)));
        }
        games.shown_mut().set_watchers(watchers);
        let (game, pauses) = games.shown_with_pauses();
        pauses.drop_if_stale(game);
        self.field.controls.tidy(games.visible_battle());
    }

    /// For a tool that would give a hidden enemy away. If the fog is on, this tells the user so.
    pub fn check_fog_is_off(&mut self) -> bool {
        let is_off = self.workspace.games.shown().watchers().is_none();
        if !is_off {
            self.refuse("That would show the hidden enemy. Press F to lift the fog of war first.");
        }
        is_off
    }
}
