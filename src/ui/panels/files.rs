//! Opening and saving, and asking before anything unsaved is lost.

use super::Panels;
use super::widgets::{heading, source, traced};
use crate::files::{Scenario, SideEntry};
use crate::history::Game;
use crate::ui::app::App;
use crate::ui::table::autosave::Autosave;
use crate::ui::table::session::{Session, output_kind};
use crate::ui::theme::{BAD, GOLD};
use egui::{Key, TextEdit, Ui};
use std::path::{Path, PathBuf};

/// Something that would take the battle off the table.
pub enum Intent {
    Quit,
    Open(PathBuf),
    Scenario(Box<Scenario>),
    Adopt(Box<Game>),
}

impl Intent {
    pub fn empty_field() -> Self {
        let side = |name: &str| SideEntry { name: name.to_owned(), ..SideEntry::default() };
        let sides = vec![side("Red"), side("Blue")];
        Self::Scenario(Box::new(Scenario {
            name: "Untitled".to_owned(),
            size: Some((40, 22)),
            sides,
            ..Scenario::empty()
        }))
    }
}

pub enum Dialog {
    Open { path: String, problem: Option<String>, scenarios: Option<Vec<(String, Scenario)>> },
    Save { path: String, as_save: bool, problem: Option<String>, may_replace: Option<String>, then: Option<Intent> },
    Unsaved(Intent),
    Recover(PathBuf),
}

impl Panels {
    pub fn choose_file_to_open(&mut self) {
        self.dialog = Some(Dialog::Open { path: String::new(), problem: None, scenarios: None });
    }

    pub fn choose_file_to_save(&mut self, session: &Session, as_save: bool, then: Option<Intent>) {
        let own = session.file.as_ref().filter(|file| file.1 == as_save).map(|file| file.0.display().to_string());
        let path = own.clone().unwrap_or_else(|| if as_save { "battle.ron" } else { "scenario.ron" }.to_owned());
        self.dialog = Some(Dialog::Save { path, as_save, problem: None, may_replace: own, then });
    }
}

impl App {
    pub fn intend(&mut self, intent: Intent) {
        if self.session.unsaved
            || (matches!(intent, Intent::Quit)
                && !self.session.desk.turned.is_empty()
                && self.session.file.as_ref().is_none_or(|file| !file.1))
        {
            crate::ui::trace(|| "asking about unsaved work".to_owned());
            self.panels.dialog = Some(Dialog::Unsaved(intent));
        } else {
            self.carry_out(intent);
        }
    }

    /// Says whether it worked.
    fn carry_out(&mut self, intent: Intent) -> bool {
        let (path, result) = match intent {
            Intent::Quit => {
                self.quit = true;
                (String::new(), Ok(()))
            }
            Intent::Open(path) => (path.display().to_string(), self.session.open_file(&path)),
            Intent::Scenario(scenario) => (String::new(), self.session.open_scenario(*scenario)),
            Intent::Adopt(game) => {
                self.session.adopt(*game);
                (String::new(), Ok(()))
            }
        };
        self.panels.dialog = result.err().map(|problem| Dialog::Open { path, problem: Some(problem), scenarios: None });
        if self.panels.dialog.is_none() {
            self.panels.start = Default::default();
            self.after_opening();
        }
        self.panels.dialog.is_none()
    }
}

pub fn show(app: &mut App, context: &egui::Context) {
    let Some(dialog) = app.panels.dialog.take() else { return };
    let dismissed = context.input(|input| input.key_pressed(Key::Escape));
    let kept = egui::Modal::new("dialog".into()).show(context, |ui| {
        ui.set_width(if matches!(dialog, Dialog::Open { .. }) { 640.0 } else { 440.0 });
        match dialog {
            Dialog::Open { .. } => open(app, ui, dialog),
            Dialog::Save { .. } => save(app, ui, dialog),
            Dialog::Unsaved(intent) => unsaved(app, ui, intent),
            Dialog::Recover(path) => recover(app, ui, path),
        }
    });
    app.panels.dialog = app.panels.dialog.take().or(kept.inner.filter(|_| !dismissed));
}

/// A field that keeps the keyboard, with its buttons. Gives whether it was confirmed, or none if it was cancelled.
fn path_field(ui: &mut Ui, path: &mut String, verb: &str) -> Option<bool> {
    let row = ui.horizontal(|ui| {
        let mut output =
            TextEdit::singleline(path).desired_width(ui.available_width() - 130.0).hint_text("A file's path").show(ui);
        let entered = ui.input(|input| input.key_pressed(Key::Enter)) && output.response.lost_focus();
        if !output.response.has_focus() {
            let whole = egui::text::CCursorRange::two(
                egui::text::CCursor::new(0),
                egui::text::CCursor::new(path.chars().count()),
            );
            output.state.cursor.set_char_range(Some(whole));
            output.state.store(ui.ctx(), output.response.id);
            output.response.request_focus();
        }
        let confirmed = (ui.button(verb).clicked() || entered) && !path.trim().is_empty();
        (!ui.button("Cancel").clicked()).then_some(confirmed)
    });
    row.inner
}

/// The folders and RON files in the folder that `path` is in.
fn listing(path: &str) -> Vec<PathBuf> {
    let folder =
        if Path::new(path).is_dir() { Path::new(path) } else { Path::new(path).parent().unwrap_or(Path::new("")) };
    let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten().take(2000);
    let visible = entries
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| folder.join(entry.file_name()));
    let mut paths: Vec<PathBuf> =
        visible.filter(|path| path.is_dir() || path.extension().is_some_and(|extension| extension == "ron")).collect();
    paths.sort_by_cached_key(|path| (path.is_dir(), path.clone()));
    paths
}

fn open(app: &mut App, ui: &mut Ui, mut dialog: Dialog) -> Option<Dialog> {
    let Dialog::Open { path, problem, scenarios } = &mut dialog else { return None };
    ui.heading("Open a scenario or save");
    let mut chosen = path_field(ui, path, "Open")?.then(|| PathBuf::from(path.trim()));
    problem.iter().for_each(|problem| source(ui, problem, BAD));
    let parsed = |(id, document)| Some((id, Scenario::parse(&document).ok()?));
    let scenarios =
        scenarios.get_or_insert_with(|| app.session.library.scenarios().into_iter().filter_map(parsed).collect());
    ui.columns(2, |columns| {
        let list = |name| {
            egui::ScrollArea::vertical().id_salt(name).min_scrolled_height(380.0).max_height(380.0).auto_shrink(false)
        };
        heading(&mut columns[0], "Built in, and from mods");
        list("scenarios").show(&mut columns[0], |ui| {
            for (id, scenario) in scenarios.iter() {
                let label = ui.selectable_label(false, if scenario.name.is_empty() { id } else { &scenario.name });
                chosen = chosen
                    .take()
                    .or(label.on_hover_text(format!("{id}\n{}", scenario.description)).clicked().then(|| id.into()));
            }
        });
        heading(&mut columns[1], "Files");
        list("files").show(&mut columns[1], |ui| {
            for entry in listing(path) {
                let label = format!(
                    "{}{}",
                    entry.file_name().unwrap_or_default().to_string_lossy(),
                    if entry.is_dir() { "/" } else { "" }
                );
                match ui.selectable_label(false, label).clicked() {
                    true if entry.is_dir() => *path = entry.join("").display().to_string(),
                    true => chosen = Some(entry),
                    false => {}
                }
            }
        });
    });
    chosen.map_or(Some(dialog), |path| {
        app.intend(Intent::Open(path));
        None
    })
}

fn save(app: &mut App, ui: &mut Ui, mut dialog: Dialog) -> Option<Dialog> {
    let Dialog::Save { path, as_save, problem, may_replace, then } = &mut dialog else { return None };
    ui.heading(if *as_save { "Save the battle" } else { "Save as a scenario" });
    ui.label(if *as_save {
        "With its whole history, to go on from or replay."
    } else {
        "The map and the units where they stand, without wounds or orders."
    });
    let would_replace = |path: &String| Path::new(path.trim()).exists();
    let warned = may_replace.as_ref() == Some(path) && would_replace(path);
    if path_field(ui, path, if warned { "Replace" } else { "Save" })? {
        if let Err(fault) = output_kind(*as_save).check_target(Path::new(path.trim())) {
            *problem = Some(fault.to_string());
        } else if would_replace(path) && may_replace.replace(path.clone()).as_ref() != Some(path) {
            *problem = None;
        } else if let Err(why) = app.session.write(Path::new(path.trim()), *as_save) {
            *problem = Some(why);
        } else {
            then.take().into_iter().for_each(|intent| app.intend(intent));
            return None;
        }
    }
    if warned {
        ui.colored_label(GOLD, "That file exists. Saving replaces it.");
    }
    problem.iter().for_each(|problem| drop(ui.colored_label(BAD, problem)));
    Some(dialog)
}

fn unsaved(app: &mut App, ui: &mut Ui, intent: Intent) -> Option<Dialog> {
    ui.heading("This battle is not saved");
    if !app.session.desk.turned.is_empty() {
        ui.label("Some numbers that you turned are in no Lua file. Write them in Design, or save the battle, which keeps them.");
    }
    let labels = ["Save battle…", "Save as scenario…", "Discard", "Cancel"];
    let clicked = ui.horizontal(|ui| labels.map(|label| traced(label, ui.button(label)).clicked())).inner;
    match clicked.iter().position(|&clicked| clicked) {
        Some(choice @ (0 | 1)) => app.panels.choose_file_to_save(&app.session, choice == 0, Some(intent)),
        Some(2) => drop(app.carry_out(intent)),
        Some(_) => {}
        None => return Some(Dialog::Unsaved(intent)),
    }
    None
}

fn recover(app: &mut App, ui: &mut Ui, path: PathBuf) -> Option<Dialog> {
    ui.heading("Acies did not close properly");
    ui.label("The battle that was on the table was saved. Go on from it?");
    let labels = ["Restore", "Delete it", "Ask next time"];
    let clicked = ui.horizontal(|ui| labels.map(|label| traced(label, ui.button(label)).clicked())).inner;
    match clicked.iter().position(|&clicked| clicked) {
        Some(0) if app.carry_out(Intent::Open(path.clone())) => {
            (app.session.unsaved, app.session.file, app.pace.paused) = (true, None, true);
            Autosave::discard(&path);
        }
        Some(1) => Autosave::discard(&path),
        Some(_) => {}
        None => return Some(Dialog::Recover(path)),
    }
    None
}
