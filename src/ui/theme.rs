//! Colours and type.

use crate::rules::content::Colour;
use crate::rules::state::SideId;
use egui::{Color32, FontFamily};

pub const BACKDROP: Color32 = Color32::from_rgb(22, 24, 27);
pub const GOLD: Color32 = Color32::from_rgb(255, 208, 92);
pub const GOOD: Color32 = Color32::from_rgb(130, 214, 132);
pub const BAD: Color32 = Color32::from_rgb(255, 122, 110);
pub const REACH: Color32 = Color32::from_rgba_premultiplied(64, 68, 70, 74);
pub const FULLY_ENGAGED: Color32 = Color32::from_rgb(255, 40, 60);
pub const PARTIALLY_ENGAGED: Color32 = Color32::from_rgb(255, 160, 20);

/// Sides also differ by the shape of their tokens.
pub fn side_colour(side: SideId) -> Color32 {
    const COLOURS: [Colour; 6] =
        [[186, 46, 46], [36, 88, 178], [176, 124, 14], [122, 62, 168], [16, 132, 122], [90, 90, 96]];
    colour(COLOURS[side.index() % COLOURS.len()])
}

/// For text on a dark panel.
pub fn side_ink(side: SideId) -> Color32 {
    side_colour(side).lerp_to_gamma(Color32::WHITE, 0.45)
}

pub fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn apply(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    // The proportional face has no arrows.
    let monospace = fonts.families[&FontFamily::Monospace].first().cloned();
    fonts.families.entry(FontFamily::Proportional).or_default().extend(monospace);
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        style.visuals.panel_fill = Color32::from_rgb(33, 36, 40);
        style.visuals.window_fill = Color32::from_rgb(38, 41, 46);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(220);
        // Weak text fades toward this.
        style.visuals.widgets.noninteractive.weak_bg_fill = Color32::from_gray(84);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.25;
        style.animation_time = 0.0;
    });
}
