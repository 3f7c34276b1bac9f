//! The start screen: every scenario, with a picture.

use crate::files::Scenario;
use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

use egui::{Align2, Color32, FontId, Rect, RichText, Sense, TextureHandle, Ui, Vec2, pos2, vec2};

use super::Intent;
use super::widgets::{self, traced};
use crate::files::Document;
use crate::project::Opened;
use crate::rules::catch_panic;
use crate::rules::content::{BASE_MOD, split_id};
use crate::script::{Library, LoadOptions, built, capture_printed};
use crate::ui::app::App;
use crate::ui::render::camera::Camera;
use crate::ui::render::canvas::Image;
use crate::ui::render::{Renderer, Scene, raster};
use crate::ui::theme::{self, BACKDROP, FAINT, GOLD, TEXT};

const PICTURE: [usize; 2] = [464, 260];
const CARD: Vec2 = vec2(232.0, 196.0);
/// These lead, for a newcomer's sake. The rest keep their order.
const FIRST: [&str; 4] = ["first_battle", "demo", "skirmish", "duel"];

struct Entry {
    id: String,
    name: String,
    description: String,
    picture: Option<TextureHandle>,
}

/// A scenario's place in the list, its name and description once built, and its picture.
type Painted = (usize, String, String, Image);

#[derive(Default)]
pub struct StartScreen {
    entries: Option<Vec<Entry>>,
    painter: Option<Receiver<Painted>>,
}

impl StartScreen {
    pub fn is_open(&self) -> bool {
        self.entries.is_some()
    }

    pub fn is_painting(&self) -> bool {
        self.painter.is_some()
    }

    fn collect_pictures(&mut self, context: &egui::Context) {
        while let (Some(painter), Some(entries)) = (&self.painter, &mut self.entries) {
            match painter.try_recv() {
                Ok((place, name, description, image)) => {
                    let entry = &mut entries[place];
                    (entry.picture, entry.description) = (Some(widgets::texture(context, &image)), description);
                    entry.name = if name.is_empty() { entry.id.clone() } else { name };
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.painter = None,
            }
        }
    }
}

fn paint(library: &Library, options: &LoadOptions, document: &Document) -> Option<(String, String, Image)> {
    let opened = Opened::parse(document).ok()?;
    let rules = library.load(&opened.load_options(library, options)).rules?;
    let scenario = built(&opened.scenario, &rules).ok()?;
    let battle = scenario.battle(&rules, document).ok()?;
    let mut camera = Camera::default();
    let whole = Rect::from_min_size(pos2(0.0, 0.0), vec2(PICTURE[0] as f32, PICTURE[1] as f32));
    camera.frame(whole, whole.expand(12.0), battle.bounds());
    let animation = &Default::default();
    let selection = &BTreeSet::new();
    let scene = Scene {
        battle: &battle,
        revisions: (0, 0),
        camera,
        animation,
        selection,
        watchers: None,
        marks: &[],
        covered: &[],
    };
    let image = raster::rasterise(&Renderer::default().picture(&scene, library, Duration::from_secs(5)), PICTURE);
    Some((scenario.name.clone(), scenario.description.clone(), image))
}

impl App {
    pub fn open_start_screen(&mut self) {
        let library = self.session.library_in_force.clone();
        let options = self.session.project_options.clone();
        let mut scenarios = library.scenarios();
        let rank =
            |id: &str| FIRST.iter().position(|&first| matches!(split_id(id), ("" | BASE_MOD, name) if name == first));
        scenarios.sort_by_key(|(id, _)| rank(id).unwrap_or(FIRST.len()));
        let entry = |(id, document): &(String, Document)| {
            let Scenario { name, description, .. } = Scenario::parse(document).unwrap_or_default();
            Entry { id: id.clone(), name: if name.is_empty() { id.clone() } else { name }, description, picture: None }
        };
        let entries = scenarios.iter().map(entry).collect();
        let (sender, receiver) = channel();
        let work = move || {
            capture_printed();
            for (place, (_, document)) in scenarios.iter().enumerate() {
                let painted =
                    catch_panic("a scenario was being drawn", || paint(&library, &options, document)).ok().flatten();
                if painted
                    .is_some_and(|(name, description, image)| sender.send((place, name, description, image)).is_err())
                {
                    return;
                }
            }
        };
        let painter = std::thread::Builder::new().stack_size(16 << 20).spawn(work).ok().map(|_| receiver);
        self.panels.start = StartScreen { entries: Some(entries), painter };
    }
}

pub fn show(app: &mut App, context: &egui::Context) {
    app.panels.start.collect_pictures(context);
    let mut chosen = None;
    let mut closes = app.panels.dialog.is_none() && context.input(|input| input.key_pressed(egui::Key::Escape));
    let columns = ((context.screen_rect().width() - 50.0) / (CARD.x + 12.0)).clamp(1.0, 7.0).floor();
    let edge = ((context.screen_rect().width() - columns * (CARD.x + 12.0) - 6.0) / 2.0).max(0.0);
    egui::CentralPanel::default().frame(egui::Frame::new().fill(BACKDROP.gamma_multiply(0.96))).show(context, |ui| {
        let inside = ui.max_rect().shrink2(vec2(edge, 0.0)).with_min_y(22.0);
        ui.scope_builder(egui::UiBuilder::new().max_rect(inside), |ui| {
            ui.spacing_mut().item_spacing = vec2(12.0, 12.0);
            ui.horizontal(|ui| {
                ui.label(RichText::new("Acies").font(theme::bold(28.0)).color(GOLD));
                ui.label(RichText::new("Choose a battle, or set up your own.").size(15.0));
                chosen = widgets::main_button(ui, "Empty field", vec2(110.0, 26.0)).clicked().then(Intent::empty_field);
                if ui.button("Open a file…").clicked() {
                    app.panels.choose_file_to_open();
                }
                closes |= ui.button("Back to the field").on_hover_text("Esc").clicked();
            });
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.horizontal_wrapped(|ui| {
                    for entry in app.panels.start.entries.iter().flatten().filter(|entry| is_clicked(ui, entry)) {
                        chosen = Some(Intent::Open(entry.id.clone().into()));
                    }
                });
            });
        });
    });
    if closes {
        app.panels.start = StartScreen::default();
    }
    chosen.into_iter().for_each(|intent| app.intend(intent));
}

fn is_clicked(ui: &mut Ui, entry: &Entry) -> bool {
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
    let picture = rect.with_max_y(rect.top() + CARD.x * PICTURE[1] as f32 / PICTURE[0] as f32);
    ui.painter().rect_filled(rect, 8.0, Color32::from_gray(if response.hovered() { 62 } else { 42 }));
    if let Some(texture) = &entry.picture {
        egui::Image::new(texture)
            .corner_radius(egui::CornerRadius { nw: 8, ne: 8, sw: 0, se: 0 })
            .paint_at(ui, picture);
    }
    let painter = ui.painter().with_clip_rect(rect.shrink(4.0));
    let corner = picture.left_bottom() + vec2(9.0, 5.0);
    painter.text(corner, Align2::LEFT_TOP, &entry.name, theme::bold(14.0), TEXT);
    let mut words =
        egui::text::LayoutJob::simple(entry.description.clone(), FontId::proportional(11.5), FAINT, CARD.x - 18.0);
    words.wrap.max_rows = 2;
    painter.galley(corner + vec2(0.0, 22.0), painter.layout_job(words), FAINT);
    traced(&entry.id, response).on_hover_text(format!("{}\n{}", entry.id, entry.description)).clicked()
}
