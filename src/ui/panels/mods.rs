//! What is loaded, and how the last reload went.

use super::widgets::{heading, source};
use crate::ui::app::App;
use crate::ui::theme::{BAD, GOLD};
use egui::Ui;

pub fn show(app: &mut App, ui: &mut Ui) {
    let session = &app.session;
    let (status, mut switched) = (&session.status, None);
    for (title, texts, ink) in [
        ("Errors", [status.failure.as_slice(), &status.errors].concat(), BAD),
        ("Warnings", status.warnings.clone(), GOLD),
    ] {
        if !texts.is_empty() {
            heading(ui, title);
            texts.iter().for_each(|text| source(ui, text, ink));
        }
    }
    if !status.changes.is_empty() {
        heading(ui, "The last reload changed");
        status.changes.iter().take(100).for_each(|change| drop(ui.label(change)));
    }
    heading(ui, "Mods");
    for (id, found) in &session.library.mods {
        let mut loaded = session.mods.iter().any(|other| other.id == *id) || session.options.enabled.contains(id);
        let place = found.folder.as_ref().map_or("built in".to_owned(), |folder| folder.display().to_string());
        let switch = ui.add_enabled(
            found.manifest.optional,
            egui::Checkbox::new(&mut loaded, format!("{id} {}", found.manifest.version)),
        );
        if switch.on_hover_text(&place).on_disabled_hover_text(format!("{place}\nAlways loaded")).changed() {
            switched = Some((id.clone(), loaded));
        }
        ui.indent(id, |ui| ui.label(egui::RichText::new(&found.manifest.description).size(11.0).weak()));
    }
    if let Some((id, on)) = switched {
        app.session.switch_mod(&id, on);
    }
}
