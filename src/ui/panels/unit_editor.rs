//! The unit editor: a new unit that starts from another, with its price, and the Lua that it will be written as.

use crate::grid::Facing;
use crate::lab::price::Price;
use crate::project::writing::{UnitTrial, try_unit};
use crate::rules::content::{Id, Ruleset, mod_of};
use crate::rules::state::SideId;
use crate::rules::{Fault, capitalised};
use crate::script::authoring::UnitDraft;
use crate::script::without_printing;
use crate::ui::background::price_run::PriceRun;
use crate::ui::intent::{Intents, RulesIntent};
use crate::ui::panels::widgets::{self, heading, traced};
use crate::ui::panels::{troops, unit_form};
use crate::ui::render::art::Art;
use crate::ui::render::soldiers::Figure;
use crate::ui::theme::{self, BAD, GOLD};
use crate::ui::trace::trace;
use crate::ui::view::View;
use egui::{ComboBox, Label, ProgressBar, RichText, Ui, vec2};

const FORM_WIDTH: f32 = 470.0;
const SIDE_WIDTH: f32 = 250.0;
const HEIGHT: f32 = 400.0;
const PRICE_HEIGHT: f32 = 130.0;

/// What the mods make of a draft.
struct Tried {
    draft: UnitDraft,
    mods_revision: u64,
    trial: UnitTrial,
    /// Its figure, or why it does not load.
    art: Result<Art, String>,
}

#[derive(Default)]
enum Pricing {
    #[default]
    NotBegun,
    Running(PriceRun),
    Found(Price),
    Failed(String),
}

pub struct UnitEditor {
    draft: UnitDraft,
    tried: Option<Tried>,
    pricing: Pricing,
    /// The draft that the price is of, without what has no bearing on a battle.
    priced: Option<UnitDraft>,
}

fn first_fault(faults: &[Fault]) -> String {
    faults.first().map(|fault| capitalised(&fault.explanation())).unwrap_or_default()
}

fn without_name_or_cost(draft: &UnitDraft) -> UnitDraft {
    let mut plain = draft.clone();
    plain.name.clear();
    plain.fields.sprite.clear();
    plain.fields.figure.clear();
    plain.fields.numbers.retain(|&(field, _)| field != "cost");
    plain
}

impl UnitEditor {
    pub fn new(rules: &Ruleset, original: Id) -> Self {
        Self { draft: UnitDraft::based_on(rules, original), tried: None, pricing: Pricing::NotBegun, priced: None }
    }

    pub fn is_pricing(&self) -> bool {
        matches!(self.pricing, Pricing::Running(_))
    }

    /// Says whether it is still open.
    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) -> bool {
        // Loading the mods is too slow for each step of a drag.
        if !context.input(|input| input.pointer.any_down()) {
            self.try_draft(view);
        }
        self.take_price();

        let mut is_open = true;
        widgets::floating_window("New unit", view.field.camera.focus.center(), &mut is_open).show(context, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.set_width(FORM_WIDTH);
                    ui.set_min_height(HEIGHT + 30.0);
                    self.choose_original(ui, view.rules());
                    let pictures = self.pictures();
                    widgets::scrolled(ui, "unit form", HEIGHT, |ui| unit_form::show(ui, &mut self.draft, &pictures));
                });
                ui.vertical(|ui| {
                    ui.set_width(SIDE_WIDTH);
                    self.show_outcome(ui, view.rules(), intents);
                });
            });
        });
        is_open
    }

    fn try_draft(&mut self, view: View) {
        let mods = &view.workspace.mods;
        if self.tried.as_ref().is_some_and(|tried| tried.draft == self.draft && tried.mods_revision == mods.revision) {
            return;
        }
        let trial = try_unit(mods.project(), &mods.in_force.library, &mods.in_force.options, &self.draft);
        let rules = without_printing(|| trial.library.load(&trial.options).into_rules());
        let art = rules.map(|rules| Art::new(&rules, &trial.library)).map_err(|faults| first_fault(&faults));

        let to_price = Some(without_name_or_cost(&self.draft));
        if art.is_ok() && self.priced != to_price {
            self.priced = to_price;
            self.pricing = match without_printing(|| PriceRun::start(&trial)) {
                Ok(run) => Pricing::Running(run),
                Err(faults) => Pricing::Failed(first_fault(&faults)),
            };
        }
        self.tried = Some(Tried { draft: self.draft.clone(), mods_revision: mods.revision, trial, art });
    }

    fn take_price(&mut self) {
        let Pricing::Running(run) = &mut self.pricing else { return };
        match run.take_result() {
            Some(Ok(price)) => {
                trace(|| format!("priced {}", price.estimate.price));
                self.pricing = Pricing::Found(price);
            }
            Some(Err(faults)) => self.pricing = Pricing::Failed(first_fault(&faults)),
            None => {}
        }
    }

    fn pictures(&self) -> Vec<String> {
        let Some(Tried { trial, .. }) = &self.tried else { return Vec::new() };
        let own_mod = trial.library.mods.get(mod_of(&trial.unit));
        own_mod.map(|source| source.images.keys().cloned().collect()).unwrap_or_default()
    }

    fn choose_original(&mut self, ui: &mut Ui, rules: &Ruleset) {
        let mut original = self.draft.based_on;
        ui.horizontal(|ui| {
            ui.label("Based on");
            let list = ComboBox::from_id_salt("original").height(360.0).selected_text(rules.units.name(original));
            let list = list.show_ui(ui, |ui| {
                for unit in rules.units.iter() {
                    ui.selectable_value(&mut original, unit.about.id, &unit.about.name);
                }
            });
            traced("based on", list.response).on_hover_text("Choosing another starts afresh");
        });
        if original != self.draft.based_on {
            self.draft = UnitDraft::based_on(rules, original);
        }
    }

    fn show_outcome(&mut self, ui: &mut Ui, rules: &Ruleset, intents: &mut Intents) {
        let Some(Tried { trial, art, .. }) = &self.tried else { return };
        let art = match art {
            Ok(art) => art,
            Err(problem) => {
                ui.colored_label(BAD, problem);
                return;
            }
        };
        ui.horizontal(|ui| {
            for (side, facing) in [(SideId(0), Facing::NE), (SideId(1), Facing::NW)] {
                troops::token(ui, art, Figure::at_rest(art.look(trial.unit), side, facing), 72.0, false);
            }
        });
        let path = trial.path.display().to_string();
        // The price has the same room before and after it is found, so that the buttons stay where they are.
        ui.vertical(|ui| {
            ui.set_min_height(PRICE_HEIGHT);
            self.show_price(ui, rules);
        });

        ui.separator();
        ui.small(path);
        widgets::scrolled(ui, "unit lua", HEIGHT / 3.0, |ui| {
            ui.add(Label::new(RichText::new(self.draft.lua()).monospace().size(10.5)).selectable(true));
        });
        ui.horizontal(|ui| {
            let then_place = widgets::main_button(ui, "Write and place", vec2(140.0, 24.0)).clicked();
            if widgets::button(ui, "Write unit").clicked() || then_place {
                intents.push(RulesIntent::WriteUnit { draft: Box::new(self.draft.clone()), then_place });
            }
        });
    }

    fn show_price(&mut self, ui: &mut Ui, rules: &Ruleset) {
        heading(ui, "Price");
        let price = match &self.pricing {
            Pricing::Found(price) => price,
            Pricing::Running(run) => {
                ui.add(ProgressBar::new(run.share_done()));
                ui.weak("Playing battles to find it…");
                return;
            }
            Pricing::Failed(problem) => {
                ui.colored_label(BAD, problem);
                return;
            }
            Pricing::NotBegun => return,
        };

        let [least, most] = price.estimate.interval;
        ui.horizontal(|ui| {
            ui.label(RichText::new(price.estimate.price.to_string()).font(theme::bold(20.0)).color(GOLD));
            ui.weak(format!("{least} to {most}"));
            if widgets::button(ui, "Use as cost").clicked() {
                self.draft.set_cost(price.estimate.price);
            }
        });
        for (title, units) in [("Beats", &price.beats), ("Beaten by", &price.beaten_by)] {
            let names: Vec<&str> = units.iter().map(|&unit| rules.units.name(unit)).collect();
            ui.small(format!("{title}: {}", if names.is_empty() { "none".to_owned() } else { names.join(", ") }));
        }
    }
}
