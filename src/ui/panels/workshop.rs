//! Any formation with any roster, redrawn on every save.

use super::{tunables, widgets};
use crate::grid::{Facing, Tile};
use crate::lab::{FormationPreview, describe_modifiers};
use crate::rules::Fault;
use crate::rules::content::{FormationType, Id, TunableValues};
use crate::rules::formation::Design;
use crate::rules::state::SideId;
use crate::ui::app::App;
use crate::ui::render::art::Art;
use crate::ui::render::camera::Camera;
use crate::ui::render::canvas::{Canvas, Cell, Ink};
use crate::ui::render::soldiers::Figure;
use crate::ui::table::session::Session;
use crate::ui::theme::{self, BAD, GOLD};
use egui::{Align2, Color32, FontId, Sense, Ui, vec2};
use std::rc::Rc;

const MOST_SKETCHES: usize = 256;

/// With the parameters and the settings.
type SketchKey = (Id, Vec<(Id, u32)>, Facing, Option<String>, [TunableValues; 2]);

/// Recent sketches under the rules in force.
#[derive(Default)]
pub struct Sketches {
    rules_revision: u64,
    made: Vec<(SketchKey, Rc<Result<FormationPreview, Fault>>)>,
}

impl Sketches {
    /// With a side, its faction must allow the formation.
    pub fn get(
        &mut self,
        session: &Session,
        design: Design,
        troops: &[(Id, u32)],
        facing: Facing,
        side: Option<SideId>,
    ) -> Rc<Result<FormationPreview, Fault>> {
        if self.rules_revision != session.rules_revision || self.made.len() > MOST_SKETCHES {
            *self = Self { rules_revision: session.rules_revision, made: Vec::new() };
        }
        let faction = side.and_then(|side| session.battle().state().sides.get(side.index())?.faction.clone());
        let rules = (session.battle().rules(), &session.battle().state().chosen);
        let key = (design.kind, troops.to_vec(), facing, faction.clone(), [design.params.clone(), rules.1.clone()]);
        let position = self.made.iter().position(|entry| entry.0 == key).unwrap_or_else(|| {
            self.made.push((key, Rc::new(FormationPreview::new(rules, design, troops, facing, faction))));
            self.made.len() - 1
        });
        Rc::clone(&self.made[position].1)
    }
}

#[derive(Default)]
pub struct Workshop {
    pub open: bool,
    kind: Id,
    troops: Vec<(Id, u32)>,
    facing: Facing,
    params: TunableValues,
}

pub fn show(app: &mut App, context: &egui::Context) {
    let art = app.art();
    let rules = app.session.battle().rules();
    let workshop = &mut app.panels.workshop;
    let Some(formation) =
        rules.formations.find(workshop.kind).or(rules.formations.iter().next()).filter(|_| workshop.open)
    else {
        return;
    };
    if std::mem::replace(&mut workshop.kind, formation.about.id) != formation.about.id {
        workshop.troops = widgets::sample_roster(rules, formation);
    }
    workshop.params = formation.params_given(&workshop.params);
    let window = egui::Window::new("Formation workshop").open(&mut workshop.open).collapsible(false).resizable(false);
    window.pivot(Align2::CENTER_CENTER).default_pos(app.camera.viewport.center() + vec2(0.0, 30.0)).show(
        context,
        |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.set_width(270.0);
                    egui::ComboBox::from_id_salt("workshop type")
                        .width(200.0)
                        .height(420.0)
                        .selected_text(&formation.about.name)
                        .show_ui(ui, |ui| {
                            rules.formations.iter().for_each(|other| {
                                drop(ui.selectable_value(&mut workshop.kind, other.about.id, &other.about.name))
                            });
                        });
                    widgets::facing_choice(ui, &mut workshop.facing);
                    let changes = ui.horizontal_wrapped(|ui| tunables::params(ui, formation, &workshop.params)).inner;
                    workshop.params.extend(
                        changes.into_iter().filter(|change| formation.check_params(&[change.clone()].into()).is_ok()),
                    );
                    egui::ScrollArea::vertical()
                        .min_scrolled_height(420.0)
                        .max_height(420.0)
                        .show(ui, |ui| widgets::roster_sliders(ui, rules, &mut workshop.troops));
                });
                ui.vertical(|ui| {
                    ui.set_width(520.0);
                    match &*app.panels.sketches.get(
                        &app.session,
                        Design { kind: formation.about.id, params: &workshop.params },
                        &workshop.troops,
                        workshop.facing,
                        None,
                    ) {
                        Ok(preview) => {
                            draw(ui, &art, preview);
                            explain(ui, preview, formation);
                        }
                        Err(fault) => widgets::source(ui, &app.session.explained(std::slice::from_ref(fault)), BAD),
                    }
                });
            });
        },
    );
}

fn draw(ui: &mut Ui, art: &Art, preview: &FormationPreview) {
    let (response, painter) = ui.allocate_painter(vec2(520.0, 330.0), Sense::hover());
    let FormationPreview { battle, seating, .. } = preview;
    let extent = preview.extent().grown(1);
    let mut camera = Camera::default();
    camera.frame(response.rect, response.rect, extent);
    painter.rect_filled(response.rect, 4.0, Color32::from_rgb(104, 118, 78));
    let centre = |tile: Tile| camera.centre_of(tile - extent.min);
    let mut canvas = Canvas::default();
    canvas.rect(camera.square(Tile::default() - extent.min), theme::GOLD_INK.faded(0.25));
    for (index, unit) in seating.seats.iter().enumerate() {
        let placed = seating.placed(index);
        let size = camera.zoom;
        let figure =
            |unit| Figure::at_rest(art.look(unit), SideId(0), seating.facing.turned(placed.slot.facing as i32));
        match unit {
            Some(unit) => figure(battle[*unit].kind).draw(&mut canvas, centre(placed.tile), size),
            None => canvas.spot(Cell::DISC, centre(placed.tile), 0.38 * size, Ink::of([62; 3])),
        }
    }
    widgets::paint(&painter, art, &canvas);
    for (index, unit) in seating.seats.iter().enumerate().filter(|_| camera.zoom >= 20.0) {
        let placed = seating.placed(index);
        let font = FontId::proportional((0.28 * camera.zoom).clamp(9.0, 13.0).round());
        let number = painter.layout_no_wrap((index + 1).to_string(), font.clone(), GOLD);
        let badge =
            Align2::CENTER_CENTER.anchor_size(centre(placed.tile) + vec2(-0.16, 0.3) * camera.zoom, number.size());
        painter.rect_filled(badge.expand2(vec2(1.5, -1.0)), 3.0, theme::BACKDROP);
        painter.galley(badge.min, number, GOLD);
        if unit.is_none() {
            painter.text(
                centre(placed.tile),
                Align2::CENTER_CENTER,
                placed.slot.accepts.letters(),
                font,
                Color32::LIGHT_GRAY,
            );
        }
    }
}

fn explain(ui: &mut Ui, preview: &FormationPreview, asked: &FormationType) {
    let definition = preview.definition();
    let rules = preview.battle.rules();
    let seating = &preview.seating;
    ui.label(format!(
        "{} seated in {} slots. Numbers are the fill order, and the gold tile is the anchor.",
        seating.seated(),
        seating.slots.len()
    ));
    ui.label(format!(
        "Bonus: {}\nPenalty: {}",
        describe_modifiers(&definition.bonus),
        describe_modifiers(&definition.penalty)
    ));
    let below = asked.prior.map_or("disbands".to_owned(), |prior| format!("becomes {}", rules.formations.name(prior)));
    let above = asked.next.map_or(String::new(), |next| {
        format!(
            " Once full, and with {} or more, it becomes {}.",
            rules.formations[next].min,
            rules.formations.name(next)
        )
    });
    ui.label(format!("Below {} it {below}.{above}", asked.min));
    if definition.about.id != asked.about.id {
        ui.colored_label(GOLD, format!("With this roster, {} has taken over.", definition.about.name));
    }
    for (kind, count, why) in preview.left_out().into_iter().take(4) {
        ui.colored_label(BAD, format!("Left out: {count} × {}, because {why}", rules.units.name(kind)));
    }
    preview.refusal.iter().for_each(|why| drop(ui.colored_label(BAD, format!("It cannot form: {why}"))));
    widgets::link(ui, &definition.about.origin.to_string());
}
