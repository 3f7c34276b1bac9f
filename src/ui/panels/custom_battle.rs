//! Choosing a map, a budget and an opponent, for a battle that is made to order.

use crate::files::{Document, Scenario};
use crate::lab::custom_battle::{self, Request};
use crate::rules::capitalised;
use crate::script::without_printing;
use crate::ui::background::thumbnails::{self, Source, Thumbnails};
use crate::ui::documents::workspace::Workspace;
use crate::ui::intent::{Departure, FileIntent, Intents};
use crate::ui::panels::catalogue::{self, CHALLENGES, LESSONS, Listed};
use crate::ui::panels::widgets::{self, button, traced};
use crate::ui::theme::BAD;
use crate::ui::view::View;
use egui::{ComboBox, DragValue, Grid, Sense, Slider, TextureHandle, Ui, vec2};
use std::time::SystemTime;

const USUAL_BUDGET: u32 = 600;
const PICTURE_WIDTH: f32 = 340.0;
const NO_COMMANDER: &str = "No commander";

#[derive(Clone, PartialEq)]
struct Choices {
    /// A place in the list of maps.
    map: usize,
    request: Request,
}

pub struct CustomBattleDialog {
    maps: Vec<Listed>,
    choices: Choices,
    made: Option<(Choices, Result<Scenario, String>)>,
    thumbnail: Option<Thumbnails>,
    picture: Option<TextureHandle>,
}

impl CustomBattleDialog {
    /// The fields of the lessons and the challenges are too small for armies. It begins with a map that a script makes, and a new seed.
    pub fn new(workspace: &Workspace) -> Self {
        let mut maps = catalogue::scenarios(&workspace.mods.in_force.library);
        maps.retain(|listed| listed.group != LESSONS && listed.group != CHALLENGES);
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let commander = workspace.mods.in_force.rules.commanders.iter().next().map(|commander| commander.about.id);
        let request = Request { seed: now.as_secs() % 1000, budget: USUAL_BUDGET, commander, has_own_army: true };
        let choices = Choices { map: maps.iter().position(|listed| listed.is_scripted).unwrap_or(0), request };
        Self { maps, choices, made: None, thumbnail: None, picture: None }
    }

    pub fn is_drawing(&self) -> bool {
        self.thumbnail.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, view: View, intents: &mut Intents) {
        ui.heading("Custom battle");
        ui.horizontal_top(|ui| {
            self.show_picture(ui);
            Grid::new("custom battle").spacing([10.0, 10.0]).show(ui, |ui| self.show_choices(ui, view));
        });
        // Making the battle is too slow for each step of a drag.
        if !ui.input(|input| input.pointer.any_down()) {
            self.make_battle(view.workspace);
        }

        ui.horizontal(|ui| {
            let Some((_, made)) = &self.made else { return };
            let Request { has_own_army, budget, .. } = self.choices.request;
            let main_label = if has_own_army { "Fight" } else { "Choose my army" };
            let goes_on = widgets::main_button_if(ui, made.is_ok(), main_label, vec2(130.0, 26.0)).clicked();
            let fights = goes_on && has_own_army;
            let mut sets_up = goes_on && !has_own_army;
            if has_own_army {
                sets_up = ui.add_enabled_ui(made.is_ok(), |ui| button(ui, "Set up first")).inner.clicked();
            }
            if button(ui, "Cancel").clicked() {
                intents.push(FileIntent::CloseDialog);
            }
            match made {
                Ok(scenario) if fights => intents.push(Departure::OpenScenario(Box::new(scenario.clone()))),
                Ok(scenario) if sets_up => intents.push(Departure::SetUpScenario(Box::new(scenario.clone()), budget)),
                Ok(_) => {}
                Err(problem) => {
                    ui.add(egui::Label::new(egui::RichText::new(problem).color(BAD)).wrap());
                }
            }
        });
    }

    fn make_battle(&mut self, workspace: &Workspace) {
        let is_current = self.made.as_ref().is_some_and(|(made_from, _)| *made_from == self.choices);
        let Some(map) = self.maps.get(self.choices.map).filter(|_| !is_current) else { return };
        let library = &workspace.mods.in_force.library;
        let options = &workspace.mods.project().options;
        let made = without_printing(|| custom_battle::make(library, options, &map.document, &self.choices.request));

        self.thumbnail = None;
        match &made {
            Ok(scenario) => {
                let source = Source::Text(Document::new("", "", scenario.to_ron()));
                self.thumbnail = Some(Thumbnails::start(library.clone(), options.clone(), vec![source]));
            }
            Err(_) => self.picture = None,
        }
        self.made = Some((self.choices.clone(), made.map_err(|faults| capitalised(&faults[0].explanation()))));
    }

    fn show_picture(&mut self, ui: &mut Ui) {
        if let Some(thumbnail) = self.thumbnail.as_mut().and_then(Thumbnails::take) {
            self.picture = thumbnail.image.map(|image| widgets::texture(ui.ctx(), &image));
            self.thumbnail = None;
        }
        let [width, height] = thumbnails::SIZE.map(|side| side as f32);
        let (rect, _) = ui.allocate_exact_size(vec2(PICTURE_WIDTH, PICTURE_WIDTH * height / width), Sense::hover());
        if let Some(texture) = &self.picture {
            egui::Image::new(texture).corner_radius(8.0).paint_at(ui, rect);
        }
    }

    fn show_choices(&mut self, ui: &mut Ui, view: View) {
        let Choices { map, request } = &mut self.choices;
        ui.label("Map");
        let name = self.maps.get(*map).map_or("", |listed| &listed.name);
        let list = ComboBox::from_id_salt("map").width(210.0).height(360.0).selected_text(name).show_ui(ui, |ui| {
            for (index, listed) in self.maps.iter().enumerate() {
                traced(&format!("map {}", listed.id), ui.selectable_value(map, index, &listed.name));
            }
        });
        traced("map", list.response);
        ui.end_row();

        ui.label("Seed");
        ui.horizontal(|ui| {
            traced("seed", ui.add(DragValue::new(&mut request.seed)));
            if button(ui, "Another")
                .on_hover_text("Each seed gives other armies, and on some maps other ground.")
                .clicked()
            {
                request.seed = request.seed.wrapping_add(1);
            }
        });
        ui.end_row();

        ui.label("Budget");
        ui.spacing_mut().slider_width = 150.0;
        let budget = Slider::new(&mut request.budget, custom_battle::BUDGETS).logarithmic(true).step_by(50.0);
        traced("budget", ui.add(budget)).on_hover_text("Each side has this much to spend on troops.");
        ui.end_row();

        ui.label("Opponent");
        let commanders = &view.rules().commanders;
        let name = request.commander.map_or(NO_COMMANDER, |commander| commanders.name(commander));
        ComboBox::from_id_salt("opponent").width(210.0).selected_text(name).show_ui(ui, |ui| {
            let choice = ui.selectable_value(&mut request.commander, None, NO_COMMANDER);
            choice.on_hover_text("The enemy's troops simply advance in line. This is the easiest.");
            for commander in commanders.iter() {
                let about = &commander.about;
                ui.selectable_value(&mut request.commander, Some(about.id), &about.name)
                    .on_hover_text(&about.description);
            }
        });
        ui.end_row();

        ui.label("Your army");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut request.has_own_army, true, "Ready made");
            traced("I will choose it", ui.selectable_value(&mut request.has_own_army, false, "I will choose it"));
        });
        ui.end_row();
    }
}
