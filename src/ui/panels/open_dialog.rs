//! Choosing a scenario or a save to open.

use crate::files::Scenario;
use crate::script::Library;
use crate::ui::intent::{Departure, FileIntent, Intents};
use crate::ui::panels::catalogue::is_a_battle;
use crate::ui::panels::faults;
use crate::ui::panels::widgets::{self, PathAnswer};
use crate::ui::theme::BAD;
use egui::{ScrollArea, Ui};
use std::path::{Path, PathBuf};

const LIST_HEIGHT: f32 = 380.0;
/// The folder is read in every frame, so no more of it than this.
const MOST_ENTRIES: usize = 2000;

pub struct OpenDialog {
    path: String,
    /// Why the last file did not open.
    problem: Option<String>,
    /// Those that are built in or come with mods, by their ids.
    scenarios: Vec<(String, Scenario)>,
}

impl OpenDialog {
    pub fn new(library: &Library, path: &Path, problem: Option<String>) -> Self {
        let mut scenarios = Vec::new();
        for (id, document) in library.scenarios() {
            if let Ok(scenario) = Scenario::parse(&document) {
                scenarios.push((id, scenario));
            }
        }
        Self { path: path.display().to_string(), problem, scenarios }
    }

    pub fn show(&mut self, ui: &mut Ui, intents: &mut Intents) {
        ui.heading("Open a scenario or save");
        match widgets::path_field(ui, &mut self.path, "Open") {
            PathAnswer::Confirmed => intents.push(Departure::OpenFile(self.path.trim().into())),
            PathAnswer::Cancelled => intents.push(FileIntent::CloseDialog),
            PathAnswer::StillTyping => {}
        }
        if let Some(problem) = &self.problem {
            faults::show(ui, problem, BAD, intents);
        }
        ui.columns_const(|[left, right]| {
            list(left, "Built in, and from mods", |ui| self.show_scenarios(ui, intents));
            list(right, "Files", |ui| self.show_files(ui, intents));
        });
    }

    fn show_scenarios(&self, ui: &mut Ui, intents: &mut Intents) {
        for (id, scenario) in &self.scenarios {
            let name = if scenario.name.is_empty() { id } else { &scenario.name };
            if ui.selectable_label(false, name).on_hover_text(format!("{id}\n{}", scenario.description)).clicked() {
                intents.push(Departure::OpenFile(id.into()));
            }
        }
    }

    fn show_files(&mut self, ui: &mut Ui, intents: &mut Intents) {
        for path in folders_and_battles(Path::new(&self.path)) {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if path.is_dir() {
                if ui.selectable_label(false, format!("{name}/")).clicked() {
                    self.path = path.join("").display().to_string();
                }
            } else if ui.selectable_label(false, name).clicked() {
                intents.push(Departure::OpenFile(path));
            }
        }
    }
}

fn list(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    widgets::heading(ui, title);
    let area = ScrollArea::vertical().id_salt(title).min_scrolled_height(LIST_HEIGHT).max_height(LIST_HEIGHT);
    area.auto_shrink(false).show(ui, contents);
}

/// Lists the folder that `typed` is, or is in. Files come first.
fn folders_and_battles(typed: &Path) -> Vec<PathBuf> {
    let folder = if typed.is_dir() { typed } else { typed.parent().unwrap_or(Path::new("")) };
    let Ok(entries) = std::fs::read_dir(Path::new(".").join(folder)) else { return Vec::new() };
    let mut paths = Vec::new();
    for entry in entries.flatten().take(MOST_ENTRIES) {
        let path = folder.join(entry.file_name());
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        if !is_hidden && (path.is_dir() || is_a_battle(&path)) {
            paths.push(path);
        }
    }
    paths.sort_by_cached_key(|path| (path.is_dir(), path.clone()));
    paths
}
