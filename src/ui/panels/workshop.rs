//! The formation workshop: any formation with any roster, redrawn on every save.

use crate::grid::{Facing, Tile};
use crate::lab::FormationPreview;
use crate::rules::content::{FormationType, Id, Ruleset, TunableValues};
use crate::rules::formation::Design;
use crate::rules::state::SideId;
use crate::ui::intent::Intents;
use crate::ui::panels::sketches::{self, Sketches};
use crate::ui::panels::{faults, troops, tunables, widgets};
use crate::ui::render::art::Art;
use crate::ui::render::camera::Camera;
use crate::ui::render::canvas::{Canvas, Cell, Ink};
use crate::ui::render::soldiers::Figure;
use crate::ui::theme::{self, BAD, GOLD};
use crate::ui::view::View;
use egui::{Align2, Color32, ComboBox, FontId, Pos2, ScrollArea, Sense, Ui, Vec2, vec2};

const PICTURE_SIZE: Vec2 = vec2(520.0, 330.0);
const GRASS: Color32 = Color32::from_rgb(104, 118, 78);
/// On smaller tiles than this, in points, the slots are not numbered.
const SMALLEST_NUMBERED: f32 = 20.0;
const MOST_LEFT_OUT: usize = 4;

#[derive(Default)]
pub struct Workshop {
    pub is_open: bool,
    kind: Id,
    troops: Vec<(Id, u32)>,
    facing: Facing,
    params: TunableValues,
    sketches: Sketches,
}

impl Workshop {
    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        if !self.is_open {
            return;
        }
        let rules = view.rules();
        let Some(formation) = rules.formations.find(self.kind).or(rules.formations.iter().next()) else { return };
        if self.kind != formation.about.id {
            self.kind = formation.about.id;
            self.troops = sketches::sample_roster(rules, formation);
        }
        self.params = formation.params_given(&self.params);

        let mut is_open = true;
        let centre = view.field.camera.viewport.center() + vec2(0.0, 30.0);
        widgets::floating_window("Formation workshop", centre, &mut is_open).show(context, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| self.show_choices(ui, rules, formation));
                ui.vertical(|ui| self.show_result(ui, view, formation, intents));
            });
        });
        self.is_open = is_open;
    }

    fn show_choices(&mut self, ui: &mut Ui, rules: &Ruleset, formation: &FormationType) {
        ui.set_width(270.0);
        let list = ComboBox::from_id_salt("workshop type").width(200.0).height(420.0);
        list.selected_text(&formation.about.name).show_ui(ui, |ui| {
            for other in rules.formations.iter() {
                ui.selectable_value(&mut self.kind, other.about.id, &other.about.name);
            }
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.label("Facing ");
            for facing in Facing::ALL {
                ui.selectable_value(&mut self.facing, facing, facing.name());
            }
        });

        let changes = ui.horizontal_wrapped(|ui| tunables::params(ui, formation, &self.params)).inner;
        if formation.check_params(&changes).is_ok() {
            self.params.extend(changes);
        }
        let area = ScrollArea::vertical().min_scrolled_height(420.0).max_height(420.0);
        area.show(ui, |ui| troops::roster_sliders(ui, rules, &mut self.troops));
    }

    fn show_result(&mut self, ui: &mut Ui, view: View, formation: &FormationType, intents: &mut Intents) {
        ui.set_width(PICTURE_SIZE.x);
        let design = Design { kind: formation.about.id, params: &self.params };
        match self.sketches.get(view, design, &self.troops, self.facing) {
            Ok(preview) => {
                draw(ui, &view.field.art, preview);
                explain(ui, preview, formation);
                faults::link(ui, &preview.definition().about.origin.to_string(), intents);
            }
            Err(fault) => faults::show(ui, &view.workspace.explain(std::slice::from_ref(fault)), BAD, intents),
        }
    }
}

fn draw(ui: &mut Ui, art: &Art, preview: &FormationPreview) {
    let (response, painter) = ui.allocate_painter(PICTURE_SIZE, Sense::hover());
    let FormationPreview { battle, seating, .. } = preview;
    let extent = preview.extent().grown(1);
    let mut camera = Camera::default();
    camera.frame(response.rect, response.rect, extent);
    let centre_of = |index: usize| camera.centre_of(seating.placed(index).tile - extent.min);

    painter.rect_filled(response.rect, 4.0, GRASS);
    let mut canvas = Canvas::default();
    canvas.rect(camera.square(Tile::default() - extent.min), theme::GOLD_INK.faded(0.25));
    for (index, seated) in seating.seats.iter().enumerate() {
        if let Some(unit) = *seated {
            let facing = seating.facing.turned(seating.slots[index].facing as i32);
            let figure = Figure::at_rest(art.look(battle[unit].kind), SideId(0), facing);
            figure.draw(&mut canvas, centre_of(index), camera.zoom);
        } else {
            canvas.spot(Cell::DISC, centre_of(index), 0.38 * camera.zoom, Ink::of([62; 3]));
        }
    }
    troops::paint(&painter, art, &canvas);

    if camera.zoom >= SMALLEST_NUMBERED {
        for (index, seated) in seating.seats.iter().enumerate() {
            let letters = if seated.is_none() { seating.slots[index].accepts.letters() } else { String::new() };
            label_slot(&painter, centre_of(index), camera.zoom, index + 1, &letters);
        }
    }
}

/// Draws a slot's place in the fill order, and the letters of the categories that it is waiting for.
fn label_slot(painter: &egui::Painter, centre: Pos2, size: f32, number: usize, letters: &str) {
    let font = FontId::proportional((0.28 * size).clamp(9.0, 13.0).round());
    let number = painter.layout_no_wrap(number.to_string(), font.clone(), GOLD);
    let badge = Align2::CENTER_CENTER.anchor_size(centre + vec2(-0.16, 0.3) * size, number.size());
    painter.rect_filled(badge.expand2(vec2(1.5, -1.0)), 3.0, theme::BACKDROP);
    painter.galley(badge.min, number, GOLD);
    painter.text(centre, Align2::CENTER_CENTER, letters, font, Color32::LIGHT_GRAY);
}

/// `asked` is the type that was chosen. With this roster, its `next` or `prior` may have taken over.
fn explain(ui: &mut Ui, preview: &FormationPreview, asked: &FormationType) {
    let definition = preview.definition();
    let rules = preview.battle.rules();
    let seated = preview.seating.seated();
    let slots = preview.seating.slots.len();
    ui.label(format!("{seated} seated in {slots} slots. Numbers are the fill order, and the gold tile is the anchor."));
    ui.label(troops::bonus_and_penalty(definition));

    let mut growth = match asked.prior {
        Some(prior) => format!("Below {} it becomes {}.", asked.min, rules.formations.name(prior)),
        None => format!("Below {} it disbands.", asked.min),
    };
    if let Some(next) = asked.next {
        let next = &rules.formations[next];
        growth += &format!(" Once full, and with {} or more, it becomes {}.", next.min, next.about.name);
    }
    ui.label(growth);

    if definition.about.id != asked.about.id {
        ui.colored_label(GOLD, format!("With this roster, {} has taken over.", definition.about.name));
    }
    for (kind, count, why) in preview.left_out().into_iter().take(MOST_LEFT_OUT) {
        ui.colored_label(BAD, format!("Left out: {count} × {}, because {why}", rules.units.name(kind)));
    }
    if let Some(why) = &preview.refusal {
        ui.colored_label(BAD, format!("It cannot form: {why}"));
    }
}
