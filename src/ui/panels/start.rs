//! The start screen: the scenarios by their groups, and the player's own battles, each with a picture.

use crate::rules::{StringEnum, capitalised, format_number};
use crate::ui::background::thumbnails::{self, Source, Thumbnail, Thumbnails};
use crate::ui::documents::medals::Best;
use crate::ui::documents::workspace::Workspace;
use crate::ui::intent::{Departure, FileIntent, Intents, WindowIntent};
use crate::ui::panels::catalogue::{self, Listed};
use crate::ui::panels::challenge_card::{colour_of, draw_medal};
use crate::ui::panels::widgets::{self, button, traced};
use crate::ui::theme::{self, BACKDROP, FAINT, GOLD, TEXT};
use crate::ui::view::View;
use egui::text::LayoutJob;
use egui::{
    Align, Align2, CentralPanel, Color32, CornerRadius, FontId, Frame, Key, Layout, Response, RichText, ScrollArea,
    Sense, TextureHandle, Ui, UiBuilder, Vec2, vec2,
};
use std::path::PathBuf;

const CARD: Vec2 = vec2(232.0, 196.0);
const GAP: f32 = 12.0;
/// In a narrower window the buttons of the title row need all of it.
const ROOM_FOR_SUBTITLE: f32 = 1050.0;
const MY_BATTLES: &str = "My battles";
const FIRST_MOD: &str = "my_mod";
const NO_BATTLES_YET: &str =
    "The set-ups and battles that you save will be here. Begin with a custom battle or an empty field.";

struct Card {
    /// A scenario's id, or the path of a file.
    opens: PathBuf,
    name: String,
    description: String,
    picture: Option<TextureHandle>,
}

pub struct StartScreen {
    scenarios: Vec<Listed>,
    group: String,
    cards: Vec<Card>,
    /// None once all the pictures have come.
    thumbnails: Option<Thumbnails>,
}

impl StartScreen {
    /// With no `group`, it opens on the first.
    pub fn new(workspace: &Workspace, group: Option<&str>) -> Self {
        let scenarios = catalogue::scenarios(&workspace.mods.in_force.library);
        let first_group = scenarios.first().map_or(MY_BATTLES, |listed| &listed.group);
        let group = group.unwrap_or(first_group).to_owned();
        let mut screen = Self { scenarios, group: String::new(), cards: Vec::new(), thumbnails: None };
        screen.open_group(workspace, group);
        screen
    }

    pub fn group(&self) -> &str {
        &self.group
    }

    fn open_group(&mut self, workspace: &Workspace, group: String) {
        let mut sources = Vec::new();
        self.cards.clear();
        for listed in self.scenarios.iter().filter(|listed| listed.group == group) {
            let Listed { id, name, description, document, .. } = listed;
            self.cards.push(Card {
                opens: id.into(),
                name: name.clone(),
                description: description.clone(),
                picture: None,
            });
            sources.push(Source::Text(document.clone()));
        }
        if group == MY_BATTLES
            && let Some(folder) = &workspace.own_folder
        {
            for path in catalogue::own_files(folder) {
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                self.cards.push(Card { opens: path.clone(), name, description: String::new(), picture: None });
                sources.push(Source::File(path));
            }
        }

        let mods = &workspace.mods;
        self.thumbnails = Some(Thumbnails::start(mods.library.clone(), mods.project().options.clone(), sources));
        self.group = group;
    }

    pub fn is_drawing(&self) -> bool {
        self.thumbnails.is_some()
    }

    fn collect_thumbnails(&mut self, context: &egui::Context) {
        while let Some(Thumbnail { index, caption, image }) = self.thumbnails.as_mut().and_then(Thumbnails::take) {
            let card = &mut self.cards[index];
            if card.description.is_empty() || image.is_none() {
                card.description = caption;
            }
            card.picture = image.map(|image| widgets::texture(context, &image));
        }
        self.thumbnails.take_if(|thumbnails| thumbnails.is_finished());
    }

    /// While it `is_under_a_dialog`, Esc is for that dialog.
    pub fn show(&mut self, context: &egui::Context, view: View, is_under_a_dialog: bool, intents: &mut Intents) {
        self.collect_thumbnails(context);
        if !is_under_a_dialog && context.input(|input| input.key_pressed(Key::Escape)) {
            intents.push(FileIntent::CloseStartScreen);
        }

        let width = context.content_rect().width();
        let columns = ((width - 50.0) / (CARD.x + GAP)).clamp(1.0, 7.0).floor();
        let edge = ((width - columns * (CARD.x + GAP) - 6.0) / 2.0).max(0.0);
        let backdrop = CentralPanel::default().frame(Frame::new().fill(BACKDROP));
        context.root_ui(|ui| {
            backdrop.show(ui, |ui| {
                let inside = ui.max_rect().shrink2(vec2(edge, 0.0)).with_min_y(22.0);
                ui.scope_builder(UiBuilder::new().max_rect(inside), |ui| self.show_contents(ui, view, intents));
            });
        });
    }

    fn show_contents(&mut self, ui: &mut Ui, view: View, intents: &mut Intents) {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        ui.horizontal(|ui| show_title_row(ui, intents));
        ui.horizontal_wrapped(|ui| self.show_tabs(ui, view));
        if self.group == MY_BATTLES {
            ui.horizontal(|ui| {
                if self.cards.is_empty() {
                    ui.label(NO_BATTLES_YET);
                } else if button(ui, "Show their files").on_hover_text("You can copy or delete them there.").clicked() {
                    intents.push(FileIntent::ShowOwnFolder);
                }
            });
        }
        ScrollArea::vertical().id_salt(&self.group).auto_shrink(false).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for card in &self.cards {
                    let best = view.workspace.medals.best(&card.opens.to_string_lossy());
                    if show_card(ui, card, best).clicked() {
                        intents.push(Departure::OpenFile(card.opens.clone()));
                    }
                }
            });
        });
    }

    fn show_tabs(&mut self, ui: &mut Ui, view: View) {
        let mut groups: Vec<String> = self.scenarios.iter().map(|listed| listed.group.clone()).collect();
        groups.retain(|group| group != MY_BATTLES);
        groups.push(MY_BATTLES.to_owned());
        groups.dedup();

        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding = vec2(14.0, 6.0);
        for group in groups {
            let tab = ui.selectable_label(group == self.group, RichText::new(&group).font(theme::bold(15.0)));
            if traced(&group, tab).clicked() {
                self.open_group(view.workspace, group);
            }
        }
    }
}

fn show_title_row(ui: &mut Ui, intents: &mut Intents) {
    ui.label(RichText::new("Acies").font(theme::bold(28.0)).color(GOLD));
    if ui.available_width() > ROOM_FOR_SUBTITLE {
        ui.label(RichText::new("Choose a battle, or make your own.").size(15.0));
    }
    if widgets::main_button(ui, "Custom battle", vec2(130.0, 26.0)).clicked() {
        intents.push(FileIntent::ChooseCustomBattle);
    }
    if button(ui, "Empty field").clicked() {
        intents.push(Departure::to_empty_field());
    }
    if button(ui, "Write a formation").on_hover_text("Start a mod of your own, and edit it while it fights.").clicked()
    {
        intents.push(FileIntent::StartMod(FIRST_MOD.to_owned()));
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.add_space(GAP);
        if button(ui, "Back to the field").on_hover_text("Esc").clicked() {
            intents.push(FileIntent::CloseStartScreen);
        }
        if button(ui, "Settings").clicked() {
            intents.push(WindowIntent::ToggleSettings);
        }
        if button(ui, "Open a file…").clicked() {
            intents.push(FileIntent::ChooseFileToOpen);
        }
    });
}

fn show_card(ui: &mut Ui, card: &Card, best: Option<&Best>) -> Response {
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
    ui.painter().rect_filled(rect, 8.0, Color32::from_gray(if response.hovered() { 62 } else { 42 }));
    let [width, height] = thumbnails::SIZE.map(|side| side as f32);
    let picture = rect.with_max_y(rect.top() + CARD.x * height / width);
    if let Some(texture) = &card.picture {
        egui::Image::new(texture).corner_radius(CornerRadius { nw: 8, ne: 8, sw: 0, se: 0 }).paint_at(ui, picture);
    }

    if let Some(Best { medal: Some(medal), cost, wins, .. }) = best {
        let strip = picture.with_min_y(picture.bottom() - 20.0);
        ui.painter().rect_filled(strip, 0.0, Color32::from_black_alpha(170));
        let words = format!("{}: {wins} wins for {}", capitalised(medal.as_str()), format_number(*cost));
        ui.painter().text(
            strip.left_center() + vec2(9.0, 0.0),
            Align2::LEFT_CENTER,
            words,
            theme::bold(12.0),
            colour_of(*medal),
        );
        draw_medal(ui.painter(), strip.right_top() + vec2(-22.0, 0.0), 15.0, *medal);
    }

    let corner = picture.left_bottom() + vec2(9.0, 5.0);
    let write = |text: &str, below: f32, rows: usize, font: FontId, colour: Color32| {
        let mut words = LayoutJob::simple(text.to_owned(), font, colour, CARD.x - 18.0);
        words.wrap.max_rows = rows;
        ui.painter().galley(corner + vec2(0.0, below), ui.painter().layout_job(words), colour);
    };
    write(&card.name, 0.0, 1, theme::bold(14.0), TEXT);
    write(&card.description, 22.0, 2, FontId::proportional(11.5), FAINT);
    let id = card.opens.file_name().unwrap_or_default().to_string_lossy();
    traced(&id, response).on_hover_text(format!("{}\n{}", card.name, card.description))
}
