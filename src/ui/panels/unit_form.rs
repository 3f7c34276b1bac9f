//! The fields of the unit editor: a unit's name, looks, numbers and weapons.

use crate::rules::content::{Category, STOCK_FIGURES, Weapon, bare_name};
use crate::rules::{StringEnum, capitalised, format_number};
use crate::script::authoring::{Numbers, UnitDraft, UnitFields, WeaponDraft};
use crate::ui::panels::widgets::{button, heading, traced};
use egui::{ComboBox, DragValue, Grid, TextEdit, Ui};

const NUMBERS_IN_A_ROW: usize = 3;
const MOST_WEAPONS: usize = 8;
const LARGEST_NUMBER: f64 = 1e6;
/// These are dragged by hundredths, and all others by whole numbers.
const FRACTIONAL: [&str; 3] = ["accuracy", "attack_rate", "splash"];

/// `pictures` are the PNG files of the mod that the unit will be written to.
pub fn show(ui: &mut Ui, draft: &mut UnitDraft, pictures: &[String]) {
    ui.horizontal(|ui| {
        ui.label("Name");
        traced("unit name", ui.add(TextEdit::singleline(&mut draft.name).char_limit(64).desired_width(150.0)));
        choose_figure(ui, &mut draft.fields, pictures);
        choose_word::<Category>(ui, "category", &mut draft.fields.category);
    });
    show_numbers(ui, "unit", &mut draft.fields.numbers);

    heading(ui, "Weapons");
    let mut removed = None;
    for (index, weapon) in draft.fields.weapons.iter_mut().enumerate() {
        if ui.push_id(index, |ui| show_weapon(ui, index, weapon)).inner {
            removed = Some(index);
        }
    }
    if let Some(index) = removed {
        draft.fields.weapons.remove(index);
    }
    if draft.fields.weapons.len() < MOST_WEAPONS {
        ui.horizontal(|ui| {
            for &kind in Weapon::ALL {
                if button(ui, &format!("Add a {kind} weapon")).clicked() {
                    draft.add_weapon(kind);
                }
            }
        });
    }
}

fn choose_word<W: StringEnum + PartialEq>(ui: &mut Ui, name: &str, word: &mut W) {
    let list = ComboBox::from_id_salt(name).width(84.0).selected_text(word.as_str()).show_ui(ui, |ui| {
        for &choice in W::ALL {
            ui.selectable_value(word, choice, choice.as_str());
        }
    });
    traced(name, list.response);
}

fn choose_figure(ui: &mut Ui, fields: &mut UnitFields, pictures: &[String]) {
    let shown = [&fields.figure, &fields.sprite].into_iter().find(|name| !name.is_empty()).cloned();
    let list =
        ComboBox::from_id_salt("figure").width(100.0).truncate().selected_text(shown.as_deref().unwrap_or("figure"));
    let list = list.show_ui(ui, |ui| {
        for picture in pictures {
            ui.selectable_value(&mut fields.figure, picture.clone(), picture);
        }
        for name in STOCK_FIGURES {
            if traced(name, ui.selectable_label(shown.as_deref() == Some(name), name)).clicked() {
                name.clone_into(&mut fields.sprite);
                fields.figure.clear();
            }
        }
    });
    traced("figure", list.response).on_hover_text("A stock figure, or a PNG file in your mod");
}

fn show_numbers(ui: &mut Ui, owner: &str, numbers: &mut Numbers) {
    Grid::new(numbers.first().map(|&(field, _)| field)).min_col_width(44.0).show(ui, |ui| {
        for row in numbers.chunks_mut(NUMBERS_IN_A_ROW) {
            for (field, value) in row {
                ui.label(capitalised(&bare_name(field).replace('_', " ")));
                let step = if FRACTIONAL.contains(field) { 0.01 } else { 1.0 };
                let drag =
                    DragValue::new(value).range(0.0..=LARGEST_NUMBER).clamp_existing_to_range(false).speed(step / 4.0);
                let drag = drag.update_while_editing(false).custom_formatter(|value, _| format_number(value));
                let drag = drag.custom_parser(|text| text.trim().replace(',', ".").parse().ok());
                let response =
                    traced(&format!("{owner} {field}"), ui.add(drag.max_decimals(if step < 1.0 { 2 } else { 0 })));
                if response.dragged() {
                    *value = (*value * 100.0).round() / 100.0;
                }
            }
            ui.end_row();
        }
    });
}

/// Says whether the user has asked to remove it.
fn show_weapon(ui: &mut Ui, index: usize, weapon: &mut WeaponDraft) -> bool {
    let owner = format!("weapon {}", index + 1);
    let mut is_removed = false;
    ui.horizontal(|ui| {
        ui.add(TextEdit::singleline(&mut weapon.name).char_limit(32).desired_width(72.0));
        choose_word::<Weapon>(ui, "kind of weapon", &mut weapon.kind);
        ui.label("Ammo");
        let ammo = DragValue::new(&mut weapon.ammo).speed(0.2);
        ui.add(ammo.custom_formatter(|ammo, _| if ammo == 0.0 { "∞".to_owned() } else { ammo.to_string() }));
        ui.label("Least range");
        ui.add(DragValue::new(&mut weapon.min_range).speed(0.1));
        is_removed = traced(&format!("remove {owner}"), ui.small_button("Remove")).clicked();
    });
    show_numbers(ui, &owner, &mut weapon.damages);
    show_numbers(ui, &owner, &mut weapon.numbers);
    ui.separator();
    is_removed
}
