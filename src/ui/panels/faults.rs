//! A fault in a panel, with its source lines and links to them.

use crate::ui::intent::{FileIntent, Intents};
use crate::ui::panels::widgets::traced;
use crate::ui::theme::GOOD;
use egui::{Color32, Label, RichText, ScrollArea, Ui};

/// A note that has one of these ends in a `file:line`.
const BEFORE_A_PLACE: [&str; 2] = ["called from ", "registered at "];

/// A `file:line` that opens in the user's editor.
pub fn link(ui: &mut Ui, place: &str, intents: &mut Intents) {
    if traced(place, ui.link(RichText::new(place).size(11.5))).on_hover_text("Open it in your editor").clicked() {
        intents.push(FileIntent::OpenInEditor(place.to_owned()));
    }
}

/// `text` is a fault as the terminal would show it: a headline, quoted source, notes, and then help.
pub fn show(ui: &mut Ui, text: &str, colour: Color32, intents: &mut Intents) {
    let (headline, rest) = text.split_once('\n').unwrap_or((text, ""));
    let (rest, help) = rest.split_once("= help: ").unwrap_or((rest, ""));
    let mut parts = rest.split("= note: ").map(without_empty_margin);
    let quoted = parts.next().unwrap_or_default();

    ui.label(RichText::new(headline).color(colour));
    show_quoted_source(ui, text, quoted, intents);
    for note in parts {
        show_note(ui, note.trim(), intents);
    }
    if !help.is_empty() {
        ui.label(RichText::new(help).color(GOOD));
    }
}

fn without_empty_margin(text: &str) -> &str {
    text.trim_end().trim_end_matches('|').trim_end()
}

/// The lines must not wrap, or the marks under them would point at the wrong word.
fn show_quoted_source(ui: &mut Ui, whole_fault: &str, quoted: &str, intents: &mut Intents) {
    let mut source = Vec::new();
    for line in quoted.lines() {
        let trimmed = line.trim_start();
        match trimmed.strip_prefix("--> ").or(trimmed.strip_prefix("::: ")) {
            Some(place) => link(ui, place, intents),
            None => source.push(line),
        }
    }
    if !source.is_empty() {
        let label = Label::new(RichText::new(source.join("\n")).monospace().size(11.5)).extend().selectable(true);
        ScrollArea::horizontal().id_salt(whole_fault).show(ui, |ui| ui.add(label));
    }
}

fn show_note(ui: &mut Ui, note: &str, intents: &mut Intents) {
    for words in BEFORE_A_PLACE {
        if let Some(start) = note.find(words) {
            let (step, place) = note.split_at(start + words.len());
            ui.horizontal_wrapped(|ui| {
                ui.weak(step);
                link(ui, place, intents);
            });
            return;
        }
    }
    ui.weak(note);
}
