//! The shapes that the selection can take, and whom each would leave out.

use crate::grid::{self, Facing, Tile};
use crate::rules::content::{FormationType, Id};
use crate::rules::formation::{Design, Seating, membership};
use crate::rules::state::UnitId;
use crate::rules::{Battle, limits};
use crate::ui::intent::{Intents, WindowIntent};
use crate::ui::panels::sketches::{self, Sketches};
use crate::ui::panels::troops;
use crate::ui::panels::widgets::traced;
use crate::ui::theme::{BAD, GOLD};
use crate::ui::view::View;
use egui::style::ScrollStyle;
use egui::{Align2, Button, Color32, FontId, Rect, Response, ScrollArea, Sense, Ui, Vec2, vec2};

const MOST_CHOICES: usize = 100;
const MOST_DOTS: usize = 400;

struct Choice {
    kind: Id,
    slots: Vec<Tile>,
    /// Why the selection cannot take this shape.
    refusal: Option<String>,
    /// Who would have no place in it.
    left_out: Option<String>,
}

#[derive(PartialEq)]
struct Selection {
    revision: u64,
    moment: u64,
    units: Vec<UnitId>,
}

#[derive(Default)]
pub struct FormationBar {
    made_for: Option<Selection>,
    choices: Vec<Choice>,
    sketches: Sketches,
    /// Where the More button has asked the bar to scroll to.
    scroll_to: Option<f32>,
}

fn slot_tiles(seating: &Seating) -> Vec<Tile> {
    seating.slots.iter().map(|slot| Tile::new(slot.right, slot.back)).collect()
}

fn describe_left_out(battle: &Battle, seating: &Seating) -> Option<String> {
    let (_, why) = seating.left_out.first()?;
    let who = troops::count_by_type(battle, seating.left_out.iter().map(|(unit, _)| *unit));
    Some(format!("Leaves out {who}: {why}"))
}

fn try_seating(view: View, kind: Id, units: &[UnitId]) -> Result<Seating, String> {
    if units.len() > limits::SLOTS {
        return Err("a formation has at most 4,096 slots".to_owned());
    }
    let battle = view.battle();
    let seating = match view.field.controls.sole_formation(battle) {
        Some(formation) => membership::check_become(battle, formation, kind),
        None => membership::check_form(battle, kind, units, None, None),
    };
    seating.map_err(|why| why.to_string())
}

impl FormationBar {
    /// A shape that the selection cannot take is pictured with a sample roster.
    fn choice(&mut self, view: View, formation: &FormationType, units: &[UnitId]) -> Choice {
        let kind = formation.about.id;
        match try_seating(view, kind, units) {
            Ok(seating) => {
                let left_out = describe_left_out(view.battle(), &seating);
                Choice { kind, slots: slot_tiles(&seating), refusal: None, left_out }
            }
            Err(why) => {
                let roster = sketches::sample_roster(view.rules(), formation);
                let sample = self.sketches.get(view, Design::plain(kind), &roster, Facing::N);
                let slots = sample.as_ref().map(|sample| slot_tiles(&sample.seating)).unwrap_or_default();
                Choice { kind, slots, refusal: Some(why), left_out: None }
            }
        }
    }

    fn update_choices(&mut self, view: View) {
        let units = view.field.controls.own_units(view.games());
        let selection = Selection { revision: view.workspace.revision(), moment: view.moment(), units };
        if self.made_for.as_ref() != Some(&selection) {
            let formations = view.rules().formations.iter().take(MOST_CHOICES);
            self.choices = formations.map(|formation| self.choice(view, formation, &selection.units)).collect();
            self.choices.sort_by_key(|choice| choice.refusal.is_some());
            self.made_for = Some(selection);
        }
    }

    /// Where the shapes do not all fit, a button shows the next of them.
    pub fn show(&mut self, ui: &mut Ui, view: View, size: Vec2, intents: &mut Intents) {
        self.update_choices(view);
        ui.style_mut().always_scroll_the_only_direction = true;
        ui.spacing_mut().scroll =
            ScrollStyle { floating_allocated_width: 0.0, dormant_handle_opacity: 0.7, ..ScrollStyle::thin() };
        ui.spacing_mut().item_spacing.x = 2.0;
        let mut area = ScrollArea::horizontal().max_width(size.x - 24.0);
        if let Some(offset) = self.scroll_to.take() {
            area = area.horizontal_scroll_offset(offset);
        }
        let bar = area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            self.show_choices(ui, view, size.y, intents);
        });

        let hidden = bar.content_size.x - bar.inner_rect.width();
        let offset = bar.state.clamped_offset().x;
        let is_at_end = offset >= hidden - 1.0;
        let more = Button::new(if is_at_end { "⏴" } else { "⏵" }).small();
        if hidden > 1.0 && ui.add_sized([20.0, size.y], more).on_hover_text("More formations").clicked() {
            self.scroll_to = Some(if is_at_end { 0.0 } else { hidden.min(offset + 0.8 * size.x) });
        }
    }

    fn show_choices(&self, ui: &mut Ui, view: View, height: f32, intents: &mut Intents) {
        let battle = view.battle();
        let current = view.field.controls.sole_formation(battle).map(|formation| battle[formation].kind);
        for choice in &self.choices {
            let definition = &battle.rules().formations[choice.kind];
            let button = choice.button(ui, &definition.about.name, height, current == Some(choice.kind));
            if traced(&choice.kind, button).on_hover_ui(|ui| choice.describe(ui, definition)).clicked() {
                if let Some(left_out) = &choice.left_out {
                    intents.push(WindowIntent::Refuse(left_out.clone()));
                }
                intents.push(view.field.controls.form(view.games(), choice.kind));
            }
        }
    }
}

impl Choice {
    fn button(&self, ui: &mut Ui, name: &str, height: f32, is_current: bool) -> Response {
        let name = ui.painter().layout_no_wrap(name.to_owned(), FontId::proportional(10.5), Color32::PLACEHOLDER);
        let (rect, response) = ui.allocate_exact_size(vec2((name.size().x + 6.0).max(42.0), height), Sense::click());
        let (background, foreground) = match self.refusal {
            Some(_) => (40, 105),
            None if response.hovered() => (76, 235),
            None => (56, 235),
        };
        let colour = if is_current { GOLD } else { Color32::from_gray(foreground) };

        ui.painter().rect_filled(rect, 6.0, Color32::from_gray(background));
        if self.left_out.is_some() {
            ui.painter().circle_filled(rect.right_top() + vec2(-6.0, 6.0), 3.0, BAD);
        }
        draw_slots(ui, rect.with_max_y(rect.bottom() - 15.0).shrink(3.0), &self.slots, colour);
        let label = Align2::CENTER_BOTTOM.anchor_size(rect.center_bottom() - vec2(0.0, 2.0), name.size());
        ui.painter().galley(label.min, name, colour);
        response
    }

    fn describe(&self, ui: &mut Ui, definition: &FormationType) {
        ui.strong(&definition.about.name);
        ui.label(&definition.about.description);
        ui.label(troops::bonus_and_penalty(definition));
        if let Some(left_out) = &self.left_out {
            ui.colored_label(BAD, left_out);
        }
        if let Some(why) = &self.refusal {
            ui.colored_label(BAD, format!("Not now: {why}"));
        }
    }
}

/// Draws a dot for each slot, scaled to fit.
fn draw_slots(ui: &Ui, rect: Rect, tiles: &[Tile], colour: Color32) {
    let Some(&first) = tiles.first() else { return };
    let extent = tiles.iter().fold(grid::Rect::at(first), |extent, &tile| extent.including(tile));
    let pitch = (rect.size() / vec2(extent.width() as f32, extent.height() as f32)).min_elem().min(6.0);
    let middle = vec2((extent.min.x + extent.max.x) as f32, (extent.min.y + extent.max.y) as f32) / 2.0;
    for tile in tiles.iter().take(MOST_DOTS) {
        let centre = rect.center() + (vec2(tile.x as f32, tile.y as f32) - middle) * pitch;
        ui.painter().circle_filled(centre, (0.42 * pitch).max(0.7), colour);
    }
}
