//! A line that stands over the field for a few seconds: what was just done, or why it was not.

use crate::rules::capitalised;
use crate::ui::theme::{BAD, GOOD};
use crate::ui::view::View;
use egui::{Align2, Area, Color32, FontId, Frame, Id, vec2};
use std::time::{Duration, Instant};

const TIME_SHOWN: Duration = Duration::from_secs(5);

pub struct Notice {
    pub text: String,
    colour: Color32,
    shown_at: Instant,
}

impl Notice {
    pub fn news(text: &str) -> Self {
        Self { text: capitalised(text), colour: GOOD, shown_at: Instant::now() }
    }

    pub fn refusal(text: &str) -> Self {
        Self { colour: BAD, ..Self::news(text) }
    }

    pub fn has_expired(&self) -> bool {
        self.shown_at.elapsed() > TIME_SHOWN
    }

    pub fn show(&self, context: &egui::Context, view: View) {
        let free = view.field.camera.focus;
        let place = free.center_bottom() - vec2(0.0, 48.0);
        let width = (free.width() - 60.0).max(100.0);
        let area = Area::new(Id::unique("notice")).pivot(Align2::CENTER_BOTTOM).fixed_pos(place).interactable(false);
        area.show(context, |ui| {
            let text = ui.painter().layout(self.text.clone(), FontId::proportional(14.0), self.colour, width);
            Frame::popup(ui.style()).show(ui, |ui| ui.label(text));
        });
    }
}
