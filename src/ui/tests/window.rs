//! A window with no display, which the other tests drive.

use crate::grid::Tile;
use crate::history::Action;
use crate::project::Project;
use crate::rules::Battle;
use crate::rules::state::{Actor, Entry, FormationId, UnitId};
use crate::testing::Mods;
use crate::ui::app::apply::apply;
use crate::ui::app::frame;
use crate::ui::app::state::App;
use crate::ui::documents::saving::{self, SaveKind};
use crate::ui::documents::workspace::Workspace;
use crate::ui::input::brush::Brush;
use crate::ui::intent::Intent;
use crate::ui::playback::speed::Speed;
use crate::ui::render::picture::Picture;
use crate::ui::theme;
use egui::epaint::ClippedShape;
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const FIELD: &str = r#"(version: 1, dice: false, size: (30, 20), sides: [
    (name: "red", player: Human,
     units: [(name: "scout", type: "trial:guard", at: (2, 2)), (type: "trial:guard", at: (2, 4)), (type: "trial:guard", at: (3, 4))],
     formations: [(name: "f", type: "trial:block", at: (6, 12), units: {"trial:guard": 6})]),
    (name: "blue", units: [(name: "e", type: "trial:guard", at: (6, 2), facing: W, stance: "passive")])])"#;
pub const TRIAL: &str = r#"
    acies.register_unit("guard", { category = "melee", formations = "any", weapon = "melee", hitpoints = 100, melee_damage = 10, traits = { "fearless" } })
    acies.register_formation("block", { min = 2, width = 3 }) acies.remove("rule", "base:charge")"#;

pub const SCOUT: Actor = Actor::Unit(UnitId(0));
pub const BLOCK: Actor = Actor::Formation(FormationId(0));

pub struct Window {
    pub app: App,
    pub context: egui::Context,
    pub mods: Mods,
}

impl Window {
    pub fn on(scenario: Option<&str>) -> Self {
        let mods = Mods::with(TRIAL);
        mods.write("field.ron", scenario.unwrap_or_default());
        let file = scenario.map(|_| mods.0.path().join("field.ron"));
        let app = App::new(workspace_in(&mods, file.as_deref()));
        let mut window = Self { app, context: egui::Context::default(), mods };
        theme::apply(&window.context);
        window.app.playback.asks_each_move = scenario.map(|_| true);
        window.app.playback.speed = Speed::Instant;
        window.frame(Vec::new());
        window
    }

    /// Runs one frame, and gives the field and the panels' shapes.
    pub fn draw(&mut self, events: Vec<Event>) -> (Picture, Vec<ClippedShape>) {
        let screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        let input = egui::RawInput { events, screen_rect, ..Default::default() };
        let mut picture = None;
        let mut output = self.context.run_pass(input, |context| picture = Some(frame::run(&mut self.app, context)));
        output.textures_delta.clear();
        (picture.unwrap(), output.shapes)
    }

    /// Runs a frame with these events, and another in which their effects show.
    pub fn frame(&mut self, events: Vec<Event>) -> Picture {
        self.draw(events);
        let (picture, _) = self.draw(Vec::new());
        picture
    }

    /// Runs until it waits for the player.
    pub fn settle(&mut self) {
        self.app.playback.speed = Speed::Instant;
        while self.app.view().is_running() {
            self.frame(Vec::new());
        }
    }

    pub fn drag_between(&mut self, button: PointerButton, from: Pos2, to: Pos2, modifiers: Modifiers) {
        let change = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.frame(vec![Event::PointerMoved(from), change(from, true), Event::PointerMoved(to)]);
        self.frame(vec![change(to, false)]);
    }

    pub fn drag(&mut self, button: PointerButton, from: Tile, to: Tile, modifiers: Modifiers) {
        let camera = self.app.field.camera;
        self.drag_between(button, camera.centre_of(from), camera.centre_of(to), modifiers);
        self.settle();
    }

    pub fn click(&mut self, at: Tile) {
        self.drag(PointerButton::Primary, at, at, Modifiers::NONE);
    }

    pub fn right_click(&mut self, at: Tile) {
        self.drag(PointerButton::Secondary, at, at, Modifiers::NONE);
    }

    /// Clicks a button that `widgets` made, by its label.
    pub fn press_button(&mut self, label: &str) {
        let centre = self.context.data(|data| data.get_temp(egui::Id::unique(("traced", label))));
        let centre = centre.unwrap_or_else(|| panic!("no button called {label} has been shown"));
        self.drag_between(PointerButton::Primary, centre, centre, Modifiers::NONE);
    }

    pub fn key(&mut self, key: Key, modifiers: Modifiers) {
        let change = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![change(true), change(false)]);
    }

    pub fn apply(&mut self, intent: impl Into<Intent>) {
        apply(&mut self.app, intent);
    }

    pub fn battle(&self) -> &Battle {
        self.app.workspace.games.battle()
    }

    pub fn brush(&mut self) -> &mut Brush {
        self.app.modes.brush_mut(self.app.mode()).unwrap()
    }

    pub fn awaited(&self) -> Option<Entry> {
        self.app.playback.awaited(&self.app.workspace.games)
    }

    pub fn notice(&self) -> &str {
        self.app.shared.notice.as_ref().map_or("", |notice| &notice.text)
    }

    pub fn last_action(&self) -> &Action {
        &self.app.workspace.games.shown().record().steps.last().unwrap().action
    }

    /// A path in the folder of mods.
    pub fn path(&self, file: &str) -> PathBuf {
        self.mods.0.path().join(file)
    }

    pub fn write(&mut self, file: &str, kind: SaveKind) -> Result<(), String> {
        let path = self.path(file);
        saving::write(&mut self.app.workspace, &path, kind)
    }

    pub fn open(&mut self, file: &str) {
        self.app.workspace.open_file(&self.path(file)).unwrap();
    }

    pub fn save_mod(&mut self, lua: &str) {
        self.mods.write("trial/init.lua", lua);
        while !self.app.between_frames(Duration::from_secs(10)) {}
        self.frame(Vec::new());
    }
}

pub fn workspace_in(mods: &Mods, file: Option<&Path>) -> Workspace {
    let project = Project { folders: vec![mods.0.path().to_owned()], ..Project::default() };
    Workspace::start(project, file, None).unwrap()
}
