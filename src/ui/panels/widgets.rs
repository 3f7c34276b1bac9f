//! Small pieces that several panels use, and that know nothing of battles.

use crate::ui::panels::layout::{CARD_PADDING, MARGIN, SIDE_PANEL_WIDTH};
use crate::ui::render::canvas::Image;
use crate::ui::theme;
use crate::ui::trace::trace;
use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Button, Id, Key, Pos2, Response, RichText, ScrollArea, TextEdit, Ui, Vec2};

/// A framed panel whose `pivot` is at a fixed place.
pub fn card<T>(context: &egui::Context, name: &str, pivot: Align2, at: Pos2, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let area = egui::Area::new(Id::unique(name)).pivot(pivot).fixed_pos(at);
    area.show(context, |ui| card_frame(context).show(ui, contents).inner).inner
}

/// A card that is only read. It fades under the pointer, and clicks go through it to the field.
pub fn caption(context: &egui::Context, name: &str, pivot: Align2, at: Pos2, contents: impl FnOnce(&mut Ui)) {
    let id = Id::unique(name);
    let covered = context.memory(|memory| memory.area_rect(id));
    let is_under_pointer = covered.zip(context.pointer_latest_pos()).is_some_and(|(rect, at)| rect.contains(at));
    egui::Area::new(id).pivot(pivot).fixed_pos(at).interactable(false).show(context, |ui| {
        if is_under_pointer {
            ui.multiply_opacity(0.15);
        }
        card_frame(context).show(ui, contents);
    });
}

fn card_frame(context: &egui::Context) -> egui::Frame {
    egui::Frame::window(&context.global_style()).inner_margin(egui::Margin::symmetric(10, 7))
}

/// The card at the right of Design and of the Lab. Its contents are told how tall they may be.
pub fn side_panel(context: &egui::Context, contents: impl FnOnce(&mut Ui, f32)) {
    let screen = context.content_rect().shrink(MARGIN);
    card(context, "side panel", Align2::RIGHT_TOP, screen.right_top(), |ui| {
        ui.set_width(SIDE_PANEL_WIDTH - CARD_PADDING);
        contents(ui, (0.7 * screen.height()).max(screen.height() - 200.0));
    });
}

/// A window that can be moved and closed, and that first opens around `centre`.
pub fn floating_window<'a>(title: &str, centre: Pos2, is_open: &'a mut bool) -> egui::Window<'a> {
    let window = egui::Window::new(title.to_owned()).open(is_open).collapsible(false).resizable(false);
    window.pivot(Align2::CENTER_CENTER).default_pos(centre)
}

/// An area that is as tall as its contents, and scrolls once they are taller than `height`.
pub fn scrolled(ui: &mut Ui, name: &str, height: f32, contents: impl FnOnce(&mut Ui)) {
    let area = ScrollArea::vertical().id_salt(name).min_scrolled_height(height).max_height(height);
    area.auto_shrink([false, true]).show(ui, contents);
}

pub fn main_button(ui: &mut Ui, label: &str, size: Vec2) -> Response {
    let text = RichText::new(label).font(theme::bold(14.0)).color(theme::BACKDROP);
    traced(label, ui.add_sized(size, Button::new(text).fill(theme::GOLD)))
}

pub fn main_button_if(ui: &mut Ui, is_enabled: bool, label: &str, size: Vec2) -> Response {
    ui.add_enabled_ui(is_enabled, |ui| main_button(ui, label, size)).inner
}

pub fn button(ui: &mut Ui, label: &str) -> Response {
    traced(label, ui.button(label))
}

pub fn toggle(label: &str, is_on: bool) -> Button<'static> {
    Button::new(RichText::new(label).color(if is_on { theme::BACKDROP } else { theme::TEXT })).selected(is_on)
}

/// A checkbox for a value that the panel cannot change itself. Gives the new value when it is clicked.
pub fn checkbox(ui: &mut Ui, is_on: bool, label: &str, hint: &str) -> Option<bool> {
    let mut value = is_on;
    let response = ui.checkbox(&mut value, label);
    if !hint.is_empty() {
        response.on_hover_text(hint);
    }
    if value == is_on { None } else { Some(value) }
}

pub fn heading(ui: &mut Ui, text: impl Into<String>) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).font(theme::bold(12.5)).color(theme::GOLD));
}

pub fn texture(context: &egui::Context, image: &Image) -> egui::TextureHandle {
    let pixels = egui::ColorImage::from_rgba_unmultiplied(image.size, image.pixels.as_flattened());
    context.load_texture("picture", pixels, egui::TextureOptions::LINEAR)
}

#[derive(PartialEq)]
pub enum PathAnswer {
    StillTyping,
    Confirmed,
    Cancelled,
}

/// A field for a file's path that keeps the keyboard, with a button for `verb` and one to cancel.
pub fn path_field(ui: &mut Ui, path: &mut String, verb: &str) -> PathAnswer {
    let row = ui.horizontal(|ui| {
        let field =
            TextEdit::singleline(path).desired_width(ui.available_width() - 130.0).hint_text("A name or a path");
        let mut output = field.show(ui);
        let was_entered = ui.input(|input| input.key_pressed(Key::Enter)) && output.response.lost_focus();
        if !output.response.has_focus() {
            let whole = CCursorRange::two(CCursor::new(0), CCursor::new(path.chars().count()));
            output.state.cursor.set_char_range(Some(whole));
            output.state.store(ui.ctx(), output.response.id);
            output.response.request_focus();
        }

        let is_confirmed = ui.button(verb).clicked() || was_entered;
        if ui.button("Cancel").clicked() {
            PathAnswer::Cancelled
        } else if is_confirmed && !path.trim().is_empty() {
            PathAnswer::Confirmed
        } else {
            PathAnswer::StillTyping
        }
    });
    row.inner
}

/// Tells the tests that drive the window where a widget is, once and whenever it moves.
pub fn traced(name: &str, response: Response) -> Response {
    let id = Id::unique(("traced", name));
    let centre = response.rect.center();
    let before = response.ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), centre));
    if before != centre {
        trace(|| format!("widget {centre:?} {name}"));
    }
    response
}
