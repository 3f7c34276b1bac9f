//! The Console tab: Lua on the live battle.

use crate::script::capture_printed;
use crate::ui::intent::{GameIntent, Intents};
use crate::ui::theme::{BAD, GOLD};
use egui::text::{CCursor, CCursorRange};
use egui::{Color32, Key, Label, RichText, ScrollArea, TextEdit, TextStyle, Ui};

const LONGEST_TRANSCRIPT: usize = 300;
/// In characters.
const LONGEST_ANSWER: usize = 4000;
const INTRODUCTION: &str = "Lua on the live battle. Each line can be undone; Up recalls it. Try:
  battle:active()
  battle:damage(battle:units()[1], 20)";

#[derive(Default)]
pub struct Console {
    line: String,
    transcript: Vec<(String, Color32)>,
    history: Vec<String>,
    /// How many lines back in the history `line` is from.
    recalled: usize,
    wants_focus: bool,
}

impl Console {
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    fn add(&mut self, text: String, colour: Color32) {
        self.transcript.push((text, colour));
        if self.transcript.len() > LONGEST_TRANSCRIPT {
            self.transcript.remove(0);
        }
    }

    /// Takes in what mods have printed since the last call.
    pub fn collect_printed(&mut self) {
        for line in capture_printed() {
            self.add(line, Color32::LIGHT_GRAY);
        }
    }

    /// Records a line that has been run, with what it came to or why it failed.
    pub fn add_answer(&mut self, code: String, answer: Result<String, String>) {
        self.add(format!("> {code}"), GOLD);
        self.collect_printed();
        match answer {
            Ok(value) if value.is_empty() => {}
            Ok(value) => self.add(value.chars().take(LONGEST_ANSWER).collect(), Color32::WHITE),
            Err(problem) => self.add(problem, BAD),
        }
        self.history.retain(|earlier| *earlier != code);
        self.history.push(code);
        self.recalled = 0;
    }

    fn recall(&mut self, lines_back: usize) {
        self.recalled = lines_back.min(self.history.len());
        self.line = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
    }

    pub fn show(&mut self, ui: &mut Ui, intents: &mut Intents) {
        let area = ScrollArea::vertical().auto_shrink(false).max_height(ui.available_height() - 30.0);
        area.stick_to_bottom(true).show(ui, |ui| {
            ui.weak(INTRODUCTION);
            for (text, colour) in &self.transcript {
                ui.add(Label::new(RichText::new(text).monospace().color(*colour)).selectable(true));
            }
        });
        self.show_input_line(ui, intents);
    }

    fn show_input_line(&mut self, ui: &mut Ui, intents: &mut Intents) {
        let field = TextEdit::singleline(&mut self.line).font(TextStyle::Monospace).desired_width(f32::INFINITY);
        let mut output = field.hint_text("Lua").show(ui);
        let is_pressed = |key| ui.input(|input| input.key_pressed(key));

        if output.response.has_focus() && (is_pressed(Key::ArrowUp) || is_pressed(Key::ArrowDown)) {
            self.recall(if is_pressed(Key::ArrowUp) { self.recalled + 1 } else { self.recalled.saturating_sub(1) });
            let end = CCursor::new(self.line.chars().count());
            output.state.cursor.set_char_range(Some(CCursorRange::one(end)));
            output.state.store(ui.ctx(), output.response.id);
        }

        let was_entered = output.response.lost_focus() && is_pressed(Key::Enter);
        if self.wants_focus || was_entered {
            output.response.request_focus();
            self.wants_focus = false;
        }
        if was_entered && !self.line.trim().is_empty() {
            intents.push(GameIntent::RunLua(std::mem::take(&mut self.line)));
        }
    }
}
