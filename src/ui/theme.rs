//! Colours, and the style of the panels.

use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, vec2};

use crate::rules::content::Colour;
use crate::rules::state::SideId;
use crate::ui::fonts;
use crate::ui::render::canvas::Ink;

pub const BACKDROP: Color32 = Color32::from_rgb(24, 26, 27);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(29, 31, 32, 246);
pub const TEXT: Color32 = Color32::from_rgb(238, 234, 224);
pub const FAINT: Color32 = Color32::from_rgb(158, 156, 148);
pub const GOLD: Color32 = Color32::from_rgb(236, 188, 78);
pub const GOOD: Color32 = Color32::from_rgb(140, 208, 132);
pub const BAD: Color32 = Color32::from_rgb(255, 132, 116);
pub const GOLD_INK: Ink = Ink::of([250, 204, 84]);
pub const HOSTILE_INK: Ink = Ink::of([255, 122, 52]);

/// Sides also differ in their shields, outlines and banners.
pub fn side_colour(side: SideId) -> Ink {
    const COLOURS: [Colour; 6] =
        [[192, 58, 46], [42, 98, 176], [186, 132, 20], [126, 70, 170], [20, 136, 126], [96, 96, 102]];
    Ink::of(COLOURS[side.index() % COLOURS.len()])
}

/// A side's colour, made light enough for text on a dark panel.
pub fn side_ink(side: SideId) -> Color32 {
    side_colour(side).mixed(Ink::WHITE, 0.45).into()
}

pub fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, egui::FontFamily::Name(fonts::BOLD.into()))
}

pub fn apply(context: &egui::Context) {
    fonts::install(context);
    // The size of the interface is one of the player's settings, which are remembered.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style_windows(&mut style.visuals);
        style_widgets(&mut style.visuals);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.text_styles.insert(TextStyle::Heading, bold(18.0));
        style.text_styles.insert(TextStyle::Body, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Button, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.25;
        style.animation_time = 0.0;
    });
}

fn style_windows(visuals: &mut egui::Visuals) {
    let shadow = egui::Shadow { offset: [0, 2], blur: 8, spread: 0, color: Color32::from_black_alpha(70) };
    visuals.window_shadow = shadow;
    visuals.popup_shadow = shadow;
    visuals.window_fill = PANEL;
    visuals.panel_fill = PANEL;
    visuals.window_stroke = Stroke::NONE;
    visuals.window_corner_radius = CornerRadius::same(10);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.window_highlight_topmost = false;
}

fn style_widgets(visuals: &mut egui::Visuals) {
    visuals.selection.bg_fill = GOLD;
    visuals.selection.stroke = Stroke::new(1.0, BACKDROP);
    visuals.slider_trailing_fill = true;
    visuals.hyperlink_color = Color32::from_rgb(134, 184, 240);

    let widgets = &mut visuals.widgets;
    let greys =
        [(&mut widgets.inactive, 52), (&mut widgets.hovered, 72), (&mut widgets.active, 84), (&mut widgets.open, 62)];
    for (widget, grey) in greys {
        widget.weak_bg_fill = Color32::from_gray(grey);
        widget.bg_fill = Color32::from_gray(grey + 14);
        widget.corner_radius = CornerRadius::same(6);
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke.color = TEXT;
        widget.expansion = 0.0;
    }
    widgets.noninteractive.fg_stroke.color = Color32::from_gray(214);
    // Weak text fades toward this colour.
    widgets.noninteractive.weak_bg_fill = Color32::from_gray(96);
}
