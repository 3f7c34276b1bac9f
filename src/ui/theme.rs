//! Colours, and the style of the panels.

use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, vec2};

use super::render::canvas::Ink;
use crate::rules::content::Colour;
use crate::rules::state::SideId;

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

/// For text on a dark panel.
pub fn side_ink(side: SideId) -> Color32 {
    side_colour(side).mixed(Ink::WHITE, 0.45).into()
}

pub fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, egui::FontFamily::Name(super::fonts::BOLD.into()))
}

pub fn apply(context: &egui::Context) {
    super::fonts::install(context);
    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.panel_fill, visuals.window_stroke) = (PANEL, PANEL, Stroke::NONE);
        (visuals.window_corner_radius, visuals.menu_corner_radius) = (CornerRadius::same(10), CornerRadius::same(8));
        visuals.window_shadow =
            egui::Shadow { offset: [0, 2], blur: 8, spread: 0, color: Color32::from_black_alpha(70) };
        (visuals.popup_shadow, visuals.window_highlight_topmost) = (visuals.window_shadow, false);
        (visuals.selection.bg_fill, visuals.selection.stroke) = (GOLD, Stroke::new(1.0, BACKDROP));
        (visuals.slider_trailing_fill, visuals.hyperlink_color) = (true, Color32::from_rgb(134, 184, 240));
        let widgets = &mut visuals.widgets;
        for (state, grey) in [
            (&mut widgets.inactive, 52),
            (&mut widgets.hovered, 72),
            (&mut widgets.active, 84),
            (&mut widgets.open, 62),
        ] {
            (state.weak_bg_fill, state.bg_fill) = (Color32::from_gray(grey), Color32::from_gray(grey + 14));
            (state.corner_radius, state.bg_stroke, state.fg_stroke.color, state.expansion) =
                (CornerRadius::same(6), Stroke::NONE, TEXT, 0.0);
        }
        // Weak text fades toward the second.
        (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.weak_bg_fill) =
            (Color32::from_gray(214), Color32::from_gray(96));
        (style.spacing.button_padding, style.spacing.item_spacing) = (vec2(8.0, 3.0), vec2(6.0, 4.0));
        let sizes = [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.0)];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Heading, bold(18.0));
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.25;
        style.animation_time = 0.0;
    });
}
