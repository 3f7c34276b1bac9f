//! Painting a formation's slots on a grid.

use super::widgets::{self, traced};
use crate::grid::{Facing, Rect, Tile};
use crate::history::Action;
use crate::rules::content::{Accepts, Brief, Category, Id, Roster, Slot, split_id};
use crate::rules::{Battle, StringEnum, capitalised};
use crate::ui::app::App;
use crate::ui::render::soldiers::heading;
use crate::ui::theme::{self, BAD, FAINT, GOLD};
use egui::{Align2, Color32, DragValue, FontId, Sense, Ui, Vec2, vec2};

/// In the order of `Category`.
const COLOURS: [[u8; 3]; 4] = [[196, 150, 44], [176, 62, 50], [58, 128, 84], [70, 104, 168]];

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Paint,
    Order,
    Turn,
}

pub struct Painter {
    original: Id,
    name: String,
    /// In fill order, counted from the grid's corner.
    slots: Vec<Slot>,
    size: [i32; 2],
    tool: Tool,
    takes: [bool; 4],
    /// How many have been given their place in the fill order by hand.
    ordered: usize,
    /// Whether the original changes its shape in ways that a drawing cannot.
    loses_growth: bool,
    problem: Option<String>,
}

fn place(slot: &Slot) -> Tile {
    Tile::new(slot.right, slot.back)
}

fn extent(slots: &[Slot]) -> Rect {
    slots
        .iter()
        .map(|slot| Rect::at(place(slot)))
        .reduce(|all, one| all.including(one.min))
        .unwrap_or(Rect::at(Tile::default()))
}

impl Painter {
    /// It begins as one of that type stands on the field, or else as it would with sixteen men.
    pub fn of(battle: &Battle, original: Id) -> Self {
        let sample = Brief { roster: Roster { categories: [0, 16, 0, 0], ..Roster::default() }, ..Brief::default() };
        let standing =
            battle.formations().find(|&body| battle[body].form == original).map(|body| battle[body].slots.clone());
        let slots =
            standing.or_else(|| battle.rules().formations[original].slots_for(sample, &*battle.rules().scripts).ok());
        let slots = slots.filter(|slots| extent(slots).width().max(extent(slots).height()) <= 36).unwrap_or_default();
        let size = [(extent(&slots).width() + 4).max(13), (extent(&slots).height() + 4).max(8)];
        let shift = Tile::new((size[0] - extent(&slots).width()) / 2, 2) - extent(&slots).min;
        let moved = |slot: &Slot| Slot { right: slot.right + shift.x, back: slot.back + shift.y, ..slot.clone() };
        let name = format!("my_{}", split_id(&original).1);
        let takes = [false, true, false, false];
        let definition = &battle.rules().formations[original];
        let mut painter = Self {
            original,
            name,
            slots: slots.iter().map(moved).collect(),
            size,
            tool: Tool::Paint,
            takes,
            ordered: 0,
            loses_growth: definition.next.is_some() || !definition.params.is_empty(),
            problem: None,
        };
        let own_order = painter.slots.clone();
        painter.order_the_rest();
        if painter.slots != own_order {
            (painter.ordered, painter.slots) = (own_order.len(), own_order);
        }
        painter
    }

    /// Front first, and from the middle outward.
    fn order_the_rest(&mut self) {
        let middle = extent(&self.slots).min.x + (extent(&self.slots).width() - 1) / 2;
        self.ordered = self.ordered.min(self.slots.len());
        self.slots[self.ordered..].sort_by_key(|slot| (slot.back, (slot.right - middle).abs(), slot.right));
    }

    fn touch(&mut self, tile: Tile, is_secondary: bool) {
        let accepts: Accepts =
            Category::ALL.iter().copied().filter(|&category| self.takes[category as usize]).collect();
        match (self.tool, self.slots.iter().position(|slot| place(slot) == tile)) {
            (Tool::Paint, Some(index)) if is_secondary => {
                self.slots.remove(index);
                self.ordered -= usize::from(index < self.ordered);
            }
            (Tool::Paint, index) if !is_secondary && accepts != Accepts::default() => {
                // Only one slot may take a lead.
                for slot in
                    self.slots.iter_mut().filter(|slot| accepts.has(Category::Lead) && slot.accepts.has(Category::Lead))
                {
                    slot.accepts = slot.accepts.categories().map(|category| category.max(Category::Melee)).collect();
                }
                match index {
                    Some(index) => self.slots[index].accepts = accepts,
                    None => self.slots.push(Slot::new(tile.x, tile.y, accepts)),
                }
            }
            (Tool::Order, _) if is_secondary => self.ordered = 0,
            (Tool::Order, Some(index)) if index >= self.ordered => {
                self.slots.swap(index, self.ordered);
                self.ordered += 1;
            }
            (Tool::Turn, Some(index)) => {
                self.slots[index].facing = self.slots[index].facing.turned(if is_secondary { -1 } else { 1 })
            }
            _ => {}
        }
        self.order_the_rest();
    }

    fn grid(&mut self, ui: &mut Ui) {
        let side = (vec2(520.0, 320.0) / vec2(self.size[0] as f32, self.size[1] as f32)).min_elem().floor();
        let (response, painter) =
            ui.allocate_painter(vec2(self.size[0] as f32, self.size[1] as f32) * side, Sense::click_and_drag());
        let response = traced("grid", response);
        let grid = Rect::of_size(self.size[0], self.size[1]);
        let cell = |tile: Tile| {
            egui::Rect::from_min_size(response.rect.min + vec2(tile.x as f32, tile.y as f32) * side, Vec2::splat(side))
                .shrink(1.0)
        };
        let is_held = self.tool != Tool::Turn && response.is_pointer_button_down_on();
        let is_secondary = response.secondary_clicked() || ui.input(|input| input.pointer.secondary_down());
        if let Some(at) =
            response.interact_pointer_pos().filter(|_| is_held || response.clicked() || response.secondary_clicked())
        {
            let within = ((at - response.rect.min) / side).floor();
            Some(Tile::new(within.x as i32, within.y as i32))
                .filter(|&tile| grid.contains(tile))
                .into_iter()
                .for_each(|tile| self.touch(tile, is_secondary));
        }
        grid.tiles().for_each(|tile| _ = painter.rect_filled(cell(tile), 4.0, Color32::from_gray(44)));
        for (index, slot) in self.slots.iter().enumerate() {
            let rect = cell(place(slot));
            let font = FontId::proportional(0.27 * side);
            painter.rect_filled(
                rect,
                4.0,
                theme::colour(COLOURS[slot.accepts.categories().next().map_or(1, |first| first as usize)]),
            );
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                slot.accepts.letters().to_uppercase(),
                theme::bold(0.3 * side),
                Color32::WHITE,
            );
            painter.text(
                rect.left_bottom() + vec2(2.0, 0.0),
                Align2::LEFT_BOTTOM,
                index + 1,
                font,
                if index < self.ordered { GOLD } else { Color32::LIGHT_GRAY },
            );
            if slot.is_special() {
                painter.circle_filled(rect.right_top() + vec2(-0.16, 0.16) * side, 0.09 * side, GOLD);
            }
            if slot.facing != Facing::N || self.tool == Tool::Turn {
                painter.arrow(
                    rect.center() + heading(slot.facing) * (0.2 * side),
                    heading(slot.facing) * (0.28 * side),
                    (1.6, Color32::WHITE),
                );
            }
        }
    }

    /// Says whether to write it.
    fn show(&mut self, ui: &mut Ui) -> bool {
        ui.horizontal(|ui| {
            for (tool, label) in [(Tool::Paint, "Slots"), (Tool::Order, "Fill order"), (Tool::Turn, "Facing")] {
                traced(label, ui.selectable_value(&mut self.tool, tool, label));
            }
            ui.separator();
            for &category in Category::ALL.iter().filter(|_| self.tool == Tool::Paint) {
                traced(
                    category.as_str(),
                    ui.checkbox(&mut self.takes[category as usize], capitalised(category.as_str())),
                );
            }
        });
        ui.colored_label(
            FAINT,
            match self.tool {
                Tool::Paint => {
                    "The front is at the top. Drag to paint slots for those ticked, and right-drag to erase."
                }
                Tool::Order => "Click the slots in the order that they fill. Right-click begins again.",
                Tool::Turn => "Click a slot to turn its man to the right, and right-click to the left.",
            },
        );
        self.grid(ui);
        if self.slots.iter().any(Slot::is_special) {
            ui.colored_label(
                FAINT,
                "A gold dot marks a slot with its own bonus, tags or classes. Erasing it loses them.",
            );
        }
        if self.loses_growth {
            ui.colored_label(
                FAINT,
                "The new shape is fixed, so it will have neither the original's parameters nor its `next`.",
            );
        }
        self.problem.iter().for_each(|problem| drop(ui.colored_label(BAD, problem)));
        let row = ui.horizontal(|ui| {
            let used = extent(&self.slots).max;
            ui.add(DragValue::new(&mut self.size[0]).range(used.x + 1..=40).suffix(" wide"));
            ui.add(DragValue::new(&mut self.size[1]).range(used.y + 1..=40).suffix(" deep"));
            if traced("Clear", ui.button("Clear")).clicked() {
                (self.slots, self.ordered) = Default::default();
            }
            ui.label(format!("{} slots", self.slots.len()));
            ui.add(egui::TextEdit::singleline(&mut self.name).desired_width(130.0));
            ui.add_enabled_ui(!self.slots.is_empty(), |ui| widgets::main_button(ui, "Write shape", vec2(100.0, 22.0)))
                .inner
                .clicked()
        });
        row.inner
    }
}

pub fn show(app: &mut App, context: &egui::Context) {
    // It would cover the fault.
    let is_troubled = app.session.status.failure.is_some();
    let Some(mut painter) = app.panels.painter.take_if(|_| !is_troubled) else { return };
    let mut is_open = true;
    let window = egui::Window::new("Paint a formation")
        .open(&mut is_open)
        .collapsible(false)
        .resizable(false)
        .pivot(Align2::CENTER_CENTER);
    if window.default_pos(app.camera.focus.center()).show(context, |ui| painter.show(ui)).and_then(|shown| shown.inner)
        == Some(true)
    {
        let written = app.session.write_shape(painter.original, painter.name.trim(), &painter.slots);
        painter.problem = written.as_ref().err().map(|fault| capitalised(&fault.to_string()));
        if let Ok((id, told)) = written {
            let battle = app.session.view();
            let selected = app.controls.sole_formation(battle).filter(|&body| battle[body].kind == painter.original);
            app.tell(
                told + if selected.is_some() { ", and the selected troops take the new shape" } else { "" },
                false,
            );
            app.perform(Ok(selected.map(|body| Action::Become(body, id)).into_iter().collect()));
        }
    }
    app.panels.painter = is_open.then_some(painter);
}
