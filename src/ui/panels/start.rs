//! The start screen: every scenario, with a picture.

use crate::files::Scenario;
use crate::rules::content::{BASE_MOD, split_id};
use crate::ui::background::thumbnails::{self, Thumbnail};
use crate::ui::documents::mods::Mods;
use crate::ui::intent::{Departure, FileIntent, Intents};
use crate::ui::panels::widgets::{self, traced};
use crate::ui::theme::{self, BACKDROP, FAINT, GOLD, TEXT};
use egui::text::LayoutJob;
use egui::{
    Align2, CentralPanel, Color32, CornerRadius, FontId, Frame, Key, Response, RichText, ScrollArea, Sense,
    TextureHandle, Ui, UiBuilder, Vec2, vec2,
};
use std::sync::mpsc::{Receiver, TryRecvError};

const CARD: Vec2 = vec2(232.0, 196.0);
const GAP: f32 = 12.0;
/// These come first, for a newcomer's sake. The rest keep their order.
const FIRST: [&str; 4] = ["first_battle", "demo", "skirmish", "duel"];

struct Entry {
    id: String,
    name: String,
    description: String,
    picture: Option<TextureHandle>,
}

pub struct StartScreen {
    entries: Vec<Entry>,
    /// None once all the pictures have come.
    thumbnails: Option<Receiver<Thumbnail>>,
}

fn rank(id: &str) -> usize {
    match split_id(id) {
        ("" | BASE_MOD, name) => FIRST.iter().position(|&first| first == name).unwrap_or(FIRST.len()),
        _ => FIRST.len(),
    }
}

impl StartScreen {
    pub fn new(mods: &Mods) -> Self {
        let library = mods.in_force.library.clone();
        let mut scenarios = library.scenarios();
        scenarios.sort_by_key(|(id, _)| rank(id));

        let mut entries = Vec::new();
        let mut documents = Vec::new();
        for (id, document) in scenarios {
            let Scenario { name, description, .. } = Scenario::parse(&document).unwrap_or_default();
            entries.push(Entry { id, name, description, picture: None });
            documents.push(document);
        }
        let thumbnails = thumbnails::draw_in_background(library, mods.project().options.clone(), documents);
        Self { entries, thumbnails: Some(thumbnails) }
    }

    pub fn is_drawing(&self) -> bool {
        self.thumbnails.is_some()
    }

    fn collect_thumbnails(&mut self, context: &egui::Context) {
        while let Some(thumbnails) = &self.thumbnails {
            match thumbnails.try_recv() {
                Ok(thumbnail) => {
                    let entry = &mut self.entries[thumbnail.index];
                    entry.name = thumbnail.name;
                    entry.description = thumbnail.description;
                    entry.picture = Some(widgets::texture(context, &thumbnail.image));
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.thumbnails = None,
            }
        }
    }

    /// While it `is_under_a_dialog`, Esc is for that dialog.
    pub fn show(&mut self, context: &egui::Context, is_under_a_dialog: bool, intents: &mut Intents) {
        self.collect_thumbnails(context);
        if !is_under_a_dialog && context.input(|input| input.key_pressed(Key::Escape)) {
            intents.push(FileIntent::CloseStartScreen);
        }

        let width = context.content_rect().width();
        let columns = ((width - 50.0) / (CARD.x + GAP)).clamp(1.0, 7.0).floor();
        let edge = ((width - columns * (CARD.x + GAP) - 6.0) / 2.0).max(0.0);
        let backdrop = CentralPanel::default().frame(Frame::new().fill(BACKDROP.gamma_multiply(0.96)));
        context.root_ui(|ui| {
            backdrop.show(ui, |ui| {
                let inside = ui.max_rect().shrink2(vec2(edge, 0.0)).with_min_y(22.0);
                ui.scope_builder(UiBuilder::new().max_rect(inside), |ui| self.show_contents(ui, intents));
            });
        });
    }

    fn show_contents(&self, ui: &mut Ui, intents: &mut Intents) {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        ui.horizontal(|ui| show_title_row(ui, intents));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for entry in &self.entries {
                    if show_card(ui, entry).clicked() {
                        intents.push(Departure::OpenFile(entry.id.clone().into()));
                    }
                }
            });
        });
    }
}

fn show_title_row(ui: &mut Ui, intents: &mut Intents) {
    ui.label(RichText::new("Acies").font(theme::bold(28.0)).color(GOLD));
    ui.label(RichText::new("Choose a battle, or set up your own.").size(15.0));
    if widgets::main_button(ui, "Empty field", vec2(110.0, 26.0)).clicked() {
        intents.push(Departure::to_empty_field());
    }
    if ui.button("Open a file…").clicked() {
        intents.push(FileIntent::ChooseFileToOpen);
    }
    if ui.button("Back to the field").on_hover_text("Esc").clicked() {
        intents.push(FileIntent::CloseStartScreen);
    }
}

fn show_card(ui: &mut Ui, entry: &Entry) -> Response {
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
    ui.painter().rect_filled(rect, 8.0, Color32::from_gray(if response.hovered() { 62 } else { 42 }));
    let [width, height] = thumbnails::SIZE.map(|side| side as f32);
    let picture = rect.with_max_y(rect.top() + CARD.x * height / width);
    if let Some(texture) = &entry.picture {
        egui::Image::new(texture).corner_radius(CornerRadius { nw: 8, ne: 8, sw: 0, se: 0 }).paint_at(ui, picture);
    }

    let painter = ui.painter().with_clip_rect(rect.shrink(4.0));
    let corner = picture.left_bottom() + vec2(9.0, 5.0);
    let name = if entry.name.is_empty() { &entry.id } else { &entry.name };
    painter.text(corner, Align2::LEFT_TOP, name, theme::bold(14.0), TEXT);
    let mut words = LayoutJob::simple(entry.description.clone(), FontId::proportional(11.5), FAINT, CARD.x - 18.0);
    words.wrap.max_rows = 2;
    painter.galley(corner + vec2(0.0, 22.0), painter.layout_job(words), FAINT);
    traced(&entry.id, response).on_hover_text(format!("{}\n{}", entry.id, entry.description))
}
