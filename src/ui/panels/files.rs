//! Opening and saving, and asking before anything unsaved is lost.

use super::Panels;
use super::widgets::{heading, source, traced};
use crate::files::{Scenario, SideEntry};
use crate::history::Game;
use crate::ui::app::{App, Mode};
use crate::ui::table::autosave::Autosave;
use crate::ui::table::session::Session;
use crate::ui::table::work::Piece;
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
    fn pieces_at_risk(&self, session: &Session) -> Vec<Piece> {
        let mut pieces = session.unsaved_pieces();
        if matches!(self, Self::Adopt(_)) {
            pieces.retain(|&piece| piece == Piece::Battle);
        }
        pieces
    }

    /// Dragged numbers stay in force when another file is opened.
    fn risks_numbers(&self, session: &Session) -> bool {
        matches!(self, Self::Quit) && session.desk.is_unsaved()
    }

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
    Save { path: String, piece: Piece, problem: Option<String>, may_replace: Option<String>, then: Option<Intent> },
    Unsaved(Intent),
    Recover(PathBuf),
}

impl Panels {
    pub fn choose_file_to_open(&mut self) {
        self.dialog = Some(Dialog::Open { path: String::new(), problem: None, scenarios: None });
    }

    pub fn choose_file_to_save(&mut self, session: &Session, piece: Piece, then: Option<Intent>) {
        let as_save = piece.is_a_save();
        let own = session.file.as_ref().filter(|file| file.1 == as_save && piece != Piece::EarlierBattle);
        let own = own.map(|file| file.0.display().to_string());
        let path = own.clone().unwrap_or_else(|| if as_save { "battle.ron" } else { "scenario.ron" }.to_owned());
        self.dialog = Some(Dialog::Save { path, piece, problem: None, may_replace: own, then });
    }
}

impl App {
    pub fn intend(&mut self, intent: Intent) {
        if !intent.pieces_at_risk(&self.session).is_empty() || intent.risks_numbers(&self.session) {
            crate::ui::trace(|| "asking about unsaved work".to_owned());
            self.panels.dialog = Some(Dialog::Unsaved(intent));
        } else {
            self.carry_out(intent);
        }
    }

    /// Goes on from what a window that crashed left behind.
    pub fn restore(&mut self, save: &Path) {
        let Some(autosave) = &mut self.autosave else { return };
        let restored = autosave.restore(&mut self.session, save);
        self.panels.start = Default::default();
        self.after_opening();
        self.pace.paused = true;
        match restored {
            Ok(()) if self.session.is_setting_up() => self.mode = Mode::SetUp,
            Ok(()) => {}
            Err(problem) => {
                let path = save.display().to_string();
                self.panels.dialog = Some(Dialog::Open { path, problem: Some(problem), scenarios: None });
            }
        }
    }

    fn carry_out(&mut self, intent: Intent) {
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
    let Dialog::Save { path, piece, problem, may_replace, then } = &mut dialog else { return None };
    ui.heading(if piece.is_a_save() { "Save the battle" } else { "Save as a scenario" });
    ui.label(if piece.is_a_save() {
        "With its whole history, to go on from or replay."
    } else {
        "The map and the units where they stand, without wounds or orders."
    });
    let would_replace = |path: &String| Path::new(path.trim()).exists();
    let warned = may_replace.as_ref() == Some(path) && would_replace(path);
    if path_field(ui, path, if warned { "Replace" } else { "Save" })? {
        if let Err(fault) = piece.output().check_target(Path::new(path.trim())) {
            *problem = Some(fault.to_string());
        } else if would_replace(path) && may_replace.replace(path.clone()).as_ref() != Some(path) {
            *problem = None;
        } else if let Err(why) = app.session.write(Path::new(path.trim()), *piece) {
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
    ui.heading("Some work is not saved");
    let button = |ui: &mut Ui, label: &str| traced(label, ui.button(label)).clicked();
    let mut to_save = None;
    for piece in intent.pieces_at_risk(&app.session) {
        let (what, label) = match piece {
            Piece::SetUp => ("The set-up has changed.", "Save set-up…"),
            Piece::EarlierBattle => ("The battle before this one is in no file.", "Save earlier battle…"),
            Piece::Battle | Piece::Position => ("The battle has gone on.", "Save battle…"),
        };
        ui.horizontal(|ui| {
            if button(ui, label) {
                to_save = Some(piece);
            }
            ui.label(what);
        });
    }
    let mut writes_numbers = false;
    if intent.risks_numbers(&app.session) {
        ui.horizontal(|ui| {
            writes_numbers = button(ui, "Write numbers");
            ui.label("Numbers that you dragged are in no Lua file.");
        });
    }
    ui.separator();
    let (discards, cancels) = ui.horizontal(|ui| (button(ui, "Discard"), button(ui, "Cancel"))).inner;
    if let Some(piece) = to_save {
        app.panels.choose_file_to_save(&app.session, piece, Some(intent));
    } else if writes_numbers {
        match app.session.write_numbers() {
            Ok(_) => app.intend(intent),
            Err(why) => app.tell(why, true),
        }
    } else if discards {
        app.carry_out(intent);
    } else if !cancels {
        return Some(Dialog::Unsaved(intent));
    }
    None
}

fn recover(app: &mut App, ui: &mut Ui, path: PathBuf) -> Option<Dialog> {
    ui.heading("Acies did not close properly");
    ui.label("The battle, the set-up and any dragged numbers were kept. Go on from them?");
    let labels = ["Restore", "Delete it", "Ask next time"];
    let clicked = ui.horizontal(|ui| labels.map(|label| traced(label, ui.button(label)).clicked())).inner;
    match clicked.iter().position(|&clicked| clicked) {
        Some(0) => app.restore(&path),
        Some(1) => Autosave::discard(&path),
        Some(_) => {}
        None => return Some(Dialog::Recover(path)),
    }
    None
}
