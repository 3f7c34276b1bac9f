//! Lua on the live battle.

use crate::history::Action;
use crate::ui::app::App;
use crate::ui::theme::{BAD, GOLD};
use egui::{Color32, Key, RichText, Ui};

const LONGEST_TRANSCRIPT: usize = 300;

#[derive(Default)]
pub struct Console {
    pub wants_focus: bool,
    line: String,
    transcript: Vec<(String, Color32)>,
    history: Vec<String>,
    /// How many lines back in the history the line is from.
    recalled: usize,
}

impl Console {
    fn add(&mut self, text: String, ink: Color32) {
        self.transcript.push((text, ink));
        self.transcript.drain(..self.transcript.len().saturating_sub(LONGEST_TRANSCRIPT));
    }

    pub fn collect_printed(&mut self) {
        crate::script::capture_printed().into_iter().for_each(|line| self.add(line, Color32::LIGHT_GRAY));
    }

    fn recall(&mut self, back: usize) {
        self.recalled = back.min(self.history.len());
        self.line = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
    }
}

fn run(app: &mut App, code: String) {
    let result = app.session.act(Action::Console(code.clone()), false);
    app.pace.show(&app.session, &mut app.animation);
    app.controls.tidy(app.session.view());
    crate::ui::trace(|| format!("console {}", result.as_ref().unwrap_or_else(|problem| problem)));
    let console = &mut app.panels.console;
    console.add(format!("> {code}"), GOLD);
    console.collect_printed();
    match result {
        Ok(shown) if shown.is_empty() => {}
        Ok(shown) => console.add(shown.chars().take(4000).collect(), Color32::WHITE),
        Err(problem) => console.add(problem, BAD),
    }
    console.history.retain(|earlier| *earlier != code);
    console.history.push(code);
    console.recalled = 0;
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let console = &mut app.panels.console;
    egui::ScrollArea::vertical().auto_shrink(false).max_height(ui.available_height() - 30.0).stick_to_bottom(true).show(ui, |ui| {
        ui.weak("Lua on the live battle. Each line can be undone; Up recalls it. Try:\n  battle:active()\n  battle:damage(battle:units()[1], 20)");
        for (text, ink) in &console.transcript {
            ui.add(egui::Label::new(RichText::new(text).monospace().color(*ink)).selectable(true));
        }
    });
    let field =
        egui::TextEdit::singleline(&mut console.line).font(egui::TextStyle::Monospace).desired_width(f32::INFINITY);
    let mut output = field.hint_text("Lua").show(ui);
    let pressed = |key| ui.input(|input| input.key_pressed(key));
    if output.response.has_focus() && (pressed(Key::ArrowUp) || pressed(Key::ArrowDown)) {
        console.recall(if pressed(Key::ArrowUp) { console.recalled + 1 } else { console.recalled.saturating_sub(1) });
        output.state.cursor.set_char_range(Some(egui::text::CCursorRange::one(egui::text::CCursor::new(
            console.line.chars().count(),
        ))));
        output.state.store(ui.ctx(), output.response.id);
    }
    let entered = output.response.lost_focus() && pressed(Key::Enter);
    if std::mem::take(&mut console.wants_focus) || entered {
        output.response.request_focus();
    }
    if entered && !console.line.trim().is_empty() {
        let code = std::mem::take(&mut console.line);
        run(app, code);
    }
}
