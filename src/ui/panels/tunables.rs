//! Controls for mods' settings and formations' parameters.

use crate::rules::content::{FormationType, Tunable, TunableValue, TunableValues};
use crate::rules::format_number;
use crate::ui::panels::widgets::traced;
use egui::{ComboBox, DragValue, Id, Response, Slider, SliderClamping, TextEdit, Ui};

/// Gives the new value once the player lets go, so that a drag is one change and one step for undo.
pub fn control(ui: &mut Ui, name: &str, tunable: &Tunable, now: &TunableValue) -> Option<TunableValue> {
    let id = ui.scope_id().with(name);
    let mut value = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| now.clone());
    let response = traced(name, widget(ui, id, tunable, &mut value));

    let is_being_typed = response.has_focus() && !matches!(value, TunableValue::Flag(_));
    if response.is_pointer_button_down_on() || is_being_typed {
        ui.data_mut(|data| data.insert_temp(id, value));
        return None;
    }
    if value == *now { None } else { Some(value) }
}

fn widget(ui: &mut Ui, id: Id, tunable: &Tunable, value: &mut TunableValue) -> Response {
    if !tunable.choices.is_empty() {
        let list = ComboBox::from_id_salt(id).selected_text(value.to_string()).show_ui(ui, |ui| {
            for choice in &tunable.choices {
                ui.selectable_value(value, choice.clone(), choice.to_string());
            }
        });
        return list.response;
    }
    match value {
        TunableValue::Flag(flag) => ui.checkbox(flag, ""),
        TunableValue::Text(text) => ui.add(TextEdit::singleline(text).desired_width(120.0)),
        TunableValue::Number(number) => {
            let range = tunable.min.unwrap_or(f64::MIN)..=tunable.max.unwrap_or(f64::MAX);
            if tunable.min.is_some() && tunable.max.is_some() {
                let slider = Slider::new(number, range).step_by(tunable.step.unwrap_or(0.0));
                ui.add(slider.custom_formatter(|number, _| format_number(number)).clamping(SliderClamping::Edits))
            } else {
                ui.add(DragValue::new(number).range(range).speed(tunable.step.unwrap_or(0.05)))
            }
        }
    }
}

/// A layout counts in tiles, so a parameter whose numbers are all whole is not offered fractions.
fn with_whole_steps(tunable: &Tunable) -> Tunable {
    let is_whole = |number: f64| number.fract() == 0.0;
    let is_a_count = matches!(tunable.default, TunableValue::Number(default) if is_whole(default))
        && tunable.min.is_none_or(is_whole)
        && tunable.max.is_none_or(is_whole);
    let mut tunable = tunable.clone();
    if is_a_count && tunable.step.is_none() {
        tunable.step = Some(1.0);
    }
    tunable
}

/// Shows a control for each of a formation's parameters, and gives those that the player has just changed.
pub fn params(ui: &mut Ui, formation: &FormationType, chosen: &TunableValues) -> TunableValues {
    ui.spacing_mut().slider_width = 70.0;
    let mut changes = TunableValues::new();
    for param in &formation.params {
        let label = ui.label(param.name.replace('_', " "));
        if !param.description.is_empty() {
            label.on_hover_text(&param.description);
        }
        let now = param.tunable.read(chosen.get(&param.name));
        if let Some(value) = control(ui, &param.name, &with_whole_steps(&param.tunable), now) {
            changes.insert(param.name, value);
        }
    }
    changes
}
