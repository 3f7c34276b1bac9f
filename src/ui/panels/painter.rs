//! The window in which a formation's slots are painted on a grid.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::content::{Accepts, Category, Id, Slot, split_id};
use crate::rules::{Battle, StringEnum, capitalised};
use crate::ui::input::shape_draft::{ShapeDraft, tile_of};
use crate::ui::intent::{Intents, RulesIntent};
use crate::ui::panels::widgets::{self, traced};
use crate::ui::render::soldiers::heading;
use crate::ui::theme::{self, BAD, FAINT, GOLD};
use crate::ui::view::View;
use egui::{Align2, Color32, DragValue, FontId, Response, Sense, TextEdit, Ui, Vec2, vec2};

/// The grid is drawn as large as fits in this.
const GRID_ROOM: Vec2 = vec2(520.0, 320.0);
const MOST_TILES_A_SIDE: i32 = 40;

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Paint,
    Order,
    Turn,
}

pub struct Painter {
    original: Id,
    name: String,
    draft: ShapeDraft,
    tool: Tool,
    /// Whether new slots take each `Category`.
    takes: [bool; 4],
    /// The cell that the drag under way has reached.
    dragged_to: Option<Tile>,
    /// Whether the original changes its shape in ways that a drawing cannot.
    loses_growth: bool,
    /// Why the shape could not be written.
    pub problem: Option<String>,
}

fn colour_of(slot: &Slot) -> Color32 {
    match slot.accepts.categories().next().unwrap_or(Category::Melee) {
        Category::Lead => Color32::from_rgb(196, 150, 44),
        Category::Melee => Color32::from_rgb(176, 62, 50),
        Category::Ranged => Color32::from_rgb(58, 128, 84),
        Category::Protected => Color32::from_rgb(70, 104, 168),
    }
}

impl Painter {
    pub fn new(battle: &Battle, original: Id) -> Self {
        let definition = &battle.rules().formations[original];
        let (_, name) = split_id(&original);
        let mut takes = [false; 4];
        takes[Category::Melee as usize] = true;
        Self {
            original,
            name: format!("my_{name}"),
            draft: ShapeDraft::of(battle, original),
            tool: Tool::Paint,
            takes,
            dragged_to: None,
            loses_growth: definition.next.is_some() || !definition.params.is_empty(),
            problem: None,
        }
    }

    /// Says whether it is still open.
    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) -> bool {
        let mut is_open = true;
        let window = widgets::floating_window("Paint a formation", view.field.camera.focus.center(), &mut is_open);
        window.show(context, |ui| {
            ui.horizontal(|ui| self.show_tools(ui));
            ui.colored_label(FAINT, self.hint());
            self.show_grid(ui);
            self.show_notes(ui);
            ui.horizontal(|ui| self.show_bottom_row(ui, intents));
        });
        is_open
    }

    fn show_tools(&mut self, ui: &mut Ui) {
        for (tool, label) in [(Tool::Paint, "Slots"), (Tool::Order, "Fill order"), (Tool::Turn, "Facing")] {
            traced(label, ui.selectable_value(&mut self.tool, tool, label));
        }
        ui.separator();
        ui.add_enabled_ui(self.tool == Tool::Paint, |ui| {
            for &category in Category::ALL {
                let name = category.as_str();
                traced(name, ui.checkbox(&mut self.takes[category as usize], capitalised(name)));
            }
        });
    }

    fn hint(&self) -> &'static str {
        match self.tool {
            Tool::Paint => "The front is at the top. Drag to paint slots for those ticked, and right-drag to erase.",
            Tool::Order => "Click the slots in the order that they fill. Right-click begins again.",
            Tool::Turn => "Click a slot to turn its man, or right-click for the other way. Drag to copy his facing.",
        }
    }

    fn show_grid(&mut self, ui: &mut Ui) {
        let grid = Rect::of_size(self.draft.width, self.draft.height);
        let tiles = vec2(self.draft.width as f32, self.draft.height as f32);
        let side = (GRID_ROOM / tiles).min_elem().floor();
        let (response, painter) = ui.allocate_painter(tiles * side, Sense::click_and_drag());
        let response = traced("grid", response);
        self.read_pointer(ui, &response, grid, side);

        let cell = |tile: Tile| {
            let corner = response.rect.min + vec2(tile.x as f32, tile.y as f32) * side;
            egui::Rect::from_min_size(corner, Vec2::splat(side)).shrink(1.0)
        };
        for tile in grid.tiles() {
            painter.rect_filled(cell(tile), 4.0, Color32::from_gray(44));
        }
        for (index, slot) in self.draft.slots.iter().enumerate() {
            self.draw_slot(&painter, cell(tile_of(slot)), side, index);
        }
    }

    /// A tool works on every cell that a drag passes over, however quick it is.
    fn read_pointer(&mut self, ui: &Ui, response: &Response, grid: Rect, side: f32) {
        let is_click = response.clicked() || response.secondary_clicked();
        let pointer = response.interact_pointer_pos().filter(|_| is_click || response.is_pointer_button_down_on());
        let Some(pointer) = pointer else {
            self.dragged_to = None;
            return;
        };
        let within = ((pointer - response.rect.min) / side).floor();
        let tile = Tile::new(within.x as i32, within.y as i32);
        let is_secondary = response.secondary_clicked() || ui.input(|input| input.pointer.secondary_down());
        if self.tool == Tool::Turn && is_click {
            self.draft.turn(tile, if is_secondary { -1 } else { 1 });
        }

        let from = self.dragged_to.replace(tile).unwrap_or(tile);
        let copied_facing = self.draft.facing_at(from);
        for cell in from.line_to(tile).chain([tile]).filter(|&cell| grid.contains(cell)) {
            match self.tool {
                Tool::Paint if is_secondary => self.draft.erase(cell),
                Tool::Paint => self.draft.paint(cell, self.accepts()),
                Tool::Order if is_secondary => self.draft.reset_order(),
                Tool::Order => self.draft.fill_next(cell),
                Tool::Turn => {
                    if let Some((wanted, present)) = copied_facing.zip(self.draft.facing_at(cell)) {
                        self.draft.turn(cell, wanted as i32 - present as i32);
                    }
                }
            }
        }
        if is_click {
            self.dragged_to = None;
        }
    }

    fn accepts(&self) -> Accepts {
        Category::ALL.iter().copied().filter(|&category| self.takes[category as usize]).collect()
    }

    fn draw_slot(&self, painter: &egui::Painter, rect: egui::Rect, side: f32, index: usize) {
        let slot = &self.draft.slots[index];
        painter.rect_filled(rect, 4.0, colour_of(slot));
        let letters = slot.accepts.letters().to_uppercase();
        painter.text(rect.center(), Align2::CENTER_CENTER, letters, theme::bold(0.3 * side), Color32::WHITE);

        let order_colour = if index < self.draft.ordered_by_hand { GOLD } else { Color32::LIGHT_GRAY };
        let corner = rect.left_bottom() + vec2(2.0, 0.0);
        painter.text(corner, Align2::LEFT_BOTTOM, index + 1, FontId::proportional(0.27 * side), order_colour);
        if slot.is_special() {
            painter.circle_filled(rect.right_top() + vec2(-0.16, 0.16) * side, 0.09 * side, GOLD);
        }
        if slot.facing != Facing::N || self.tool == Tool::Turn {
            let way = heading(slot.facing);
            painter.arrow(rect.center() + way * (0.2 * side), way * (0.28 * side), (1.6, Color32::WHITE));
        }
    }

    fn show_notes(&self, ui: &mut Ui) {
        if self.draft.slots.iter().any(Slot::is_special) {
            let note = "A gold dot marks a slot with its own bonus, tags or classes. Erasing it loses them.";
            ui.colored_label(FAINT, note);
        }
        if self.loses_growth {
            let note = "The new shape has just these slots. It will not grow with more men, as the original does.";
            ui.colored_label(FAINT, note);
        }
        if let Some(problem) = &self.problem {
            ui.colored_label(BAD, problem);
        }
    }

    fn show_bottom_row(&mut self, ui: &mut Ui, intents: &mut Intents) {
        let draft = &mut self.draft;
        let last_used = draft.extent().max;
        ui.add(DragValue::new(&mut draft.width).range(last_used.x + 1..=MOST_TILES_A_SIDE).suffix(" wide"));
        ui.add(DragValue::new(&mut draft.height).range(last_used.y + 1..=MOST_TILES_A_SIDE).suffix(" deep"));
        if widgets::button(ui, "Clear").clicked() {
            draft.clear();
        }
        ui.label(format!("{} slots", draft.slots.len()));
        ui.add(TextEdit::singleline(&mut self.name).desired_width(130.0));
        if widgets::main_button_if(ui, !draft.slots.is_empty(), "Write shape", vec2(100.0, 22.0)).clicked() {
            let name = self.name.trim().to_owned();
            intents.push(RulesIntent::WriteShape { original: self.original, name, slots: draft.slots.clone() });
        }
    }
}
