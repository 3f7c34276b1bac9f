//! Controls for mods' settings and formations' parameters.

use super::widgets::traced;
use crate::rules::content::{FormationType, Tunable, TunableValue, TunableValues};
use egui::{ComboBox, DragValue, Slider, TextEdit, Ui};

/// Gives the new value once the player lets go, so that a drag is one change and one step for undo.
pub fn tunable(ui: &mut Ui, name: &str, tunable: &Tunable, now: &TunableValue) -> Option<TunableValue> {
    let id = ui.id().with(name);
    let mut value = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| now.clone());
    let response = match (&mut value, tunable.min.zip(tunable.max)) {
        (value, _) if !tunable.choices.is_empty() => {
            let list = ComboBox::from_id_salt(id).selected_text(value.to_string());
            list.show_ui(ui, |ui| {
                for choice in &tunable.choices {
                    ui.selectable_value(value, choice.clone(), choice.to_string());
                }
            })
            .response
        }
        (TunableValue::Flag(flag), _) => ui.checkbox(flag, ""),
        (TunableValue::Number(number), Some((min, max))) => ui.add(
            Slider::new(number, min..=max)
                .step_by(tunable.step.unwrap_or(0.0))
                .custom_formatter(|number, _| crate::rules::format_number(number))
                .clamping(egui::SliderClamping::Edits),
        ),
        (TunableValue::Number(number), None) => {
            let range = tunable.min.unwrap_or(f64::MIN)..=tunable.max.unwrap_or(f64::MAX);
            ui.add(DragValue::new(number).range(range).speed(tunable.step.unwrap_or(0.05)))
        }
        (TunableValue::Text(text), _) => ui.add(TextEdit::singleline(text).desired_width(120.0)),
    };
    let response = traced(name, response);
    if response.is_pointer_button_down_on() || (response.has_focus() && !matches!(value, TunableValue::Flag(_))) {
        ui.data_mut(|data| data.insert_temp(id, value));
        return None;
    }
    (value != *now).then_some(value)
}

/// The parameters that the player has just changed.
pub fn params(ui: &mut Ui, formation: &FormationType, chosen: &TunableValues) -> TunableValues {
    ui.spacing_mut().slider_width = 70.0;
    let mut changes = TunableValues::new();
    for param in &formation.params {
        let label = ui.label(param.name.replace('_', " "));
        if !param.description.is_empty() {
            label.on_hover_text(&param.description);
        }
        // A layout counts in tiles, so one whose numbers are all whole is not offered fractions.
        let is_whole = |number: f64| number.fract() == 0.0;
        let counts = matches!(param.tunable.default, TunableValue::Number(default) if is_whole(default))
            && [param.tunable.min, param.tunable.max].into_iter().flatten().all(is_whole);
        let shown = Tunable { step: param.tunable.step.or(counts.then_some(1.0)), ..param.tunable.clone() };
        let changed = tunable(ui, &param.name, &shown, param.tunable.read(chosen.get(&param.name)));
        changes.extend(changed.map(|value| (param.name, value)));
    }
    changes
}
