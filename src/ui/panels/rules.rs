//! Turning the numbers of a formation, a unit, a skill or a setting.

use super::widgets::{self, traced};
use crate::rules::content::{Id, Kind, Ruleset};
use crate::rules::state::UnitId;
use crate::rules::{StringEnum, capitalised, format_number};
use crate::script::authoring::{Home, Number, numbers_of};
use crate::ui::app::App;
use crate::ui::theme::{self, FAINT, GOLD, TEXT};
use egui::{Button, ComboBox, DragValue, RichText, Slider, Ui, vec2};

const KINDS: [Kind; 7] =
    [Kind::Formation, Kind::Unit, Kind::Skill, Kind::Setting, Kind::Status, Kind::Meter, Kind::Terrain];

#[derive(Default)]
pub struct RulesTab {
    subject: Option<(Kind, Id)>,
    /// The selection that the subject last followed: its first unit, how many it has, and their formation's type.
    followed: Option<(UnitId, usize, Option<Id>)>,
    /// With the revision of the rules and the subject that they are of.
    numbers: Option<((u64, Kind, Id), Vec<Number>)>,
}

fn share_sign(number: &Number) -> Option<&'static str> {
    match number.words.iter().rev().nth(1)?.as_str() {
        "bonus" => Some("+"),
        "penalty" => Some("−"),
        _ => None,
    }
}

pub fn label(number: &Number) -> String {
    let words = number
        .words
        .iter()
        .filter(|word| !["bonus", "penalty", "default", "weapons", "params"].contains(&word.as_str()));
    let text = words.cloned().collect::<Vec<_>>().join(" ");
    capitalised(if text.is_empty() { "value" } else { &text })
}

pub fn shown(number: &Number, value: f64) -> String {
    share_sign(number).map_or_else(|| format_number(value), |sign| format!("{sign}{:.0}%", 100.0 * value))
}

/// The ends of its slider, and its step. Others can be typed.
fn scale(rules: &Ruleset, number: &Number) -> ([f64; 2], f64) {
    let params = rules.formations[number.id]
        .params
        .iter()
        .filter(|_| number.kind == Kind::Formation && number.words[0] == "params");
    let tunable =
        params.filter(|param| param.name.replace('_', " ") == number.words[1]).map(|param| &param.tunable).next();
    let tunable = tunable.or(rules
        .settings
        .find(number.id)
        .filter(|_| number.kind == Kind::Setting)
        .map(|setting| &setting.tunable));
    let is_whole =
        number.value.fract() == 0.0 && number.value != 0.0 && share_sign(number).is_none() && tunable.is_none();
    let is_count =
        is_whole && !["accuracy", "attack rate", "cover"].contains(&number.words[number.words.len() - 1].as_str());
    let most = (2.0 * number.value.abs()).max(if is_count { 4.0 } else { 1.0 }).ceil();
    let least = if number.value < 0.0 { -most } else { 0.0 };
    let [least, most] =
        tunable.map_or([least, most], |tunable| [tunable.min.unwrap_or(least), tunable.max.unwrap_or(most)]);
    (
        [least, most.max(least + 0.01)],
        tunable.and_then(|tunable| tunable.step).unwrap_or(if is_count { 1.0 } else { 0.01 }),
    )
}

fn choose_subject(app: &mut App, ui: &mut Ui) -> Option<(Kind, Id)> {
    let battle = app.session.view();
    let tab = &mut app.panels.rules;
    let selection = &app.controls.selection;
    let rules = battle.rules();
    let selected =
        selection.first().map(|&unit| (unit, selection.len(), battle[unit].formation().map(|body| battle[body].kind)));
    let before = tab.subject;
    if let Some((unit, ..)) = selected.filter(|_| tab.followed != selected) {
        let formation = app.controls.sole_formation(battle).map(|body| (Kind::Formation, battle[body].kind));
        tab.subject = formation.or(Some((Kind::Unit, battle[unit].kind)));
    }
    tab.followed = selected;
    let on_the_field = battle
        .formations()
        .map(|body| (Kind::Formation, battle[body].kind))
        .chain(battle.units().map(|unit| (Kind::Unit, battle[unit].kind)));
    let (mut kind, mut id) =
        tab.subject.into_iter().chain(on_the_field).find(|&(kind, id)| rules.about(kind, id).is_some())?;
    ui.horizontal(|ui| {
        let kinds =
            ComboBox::from_id_salt("kind").width(92.0).selected_text(capitalised(kind.as_str())).show_ui(ui, |ui| {
                for (other, &first) in
                    KINDS.into_iter().filter_map(|other| Some((other, rules.names.ids(other).first()?)))
                {
                    if ui.selectable_label(kind == other, capitalised(other.as_str())).clicked() && kind != other {
                        (kind, id) = (other, first);
                    }
                }
            });
        traced("kind", kinds.response);
        let name = |id| rules.about(kind, id).map_or("", |about| &about.name);
        let title = RichText::new(name(id)).font(theme::bold(14.0));
        let ids =
            ComboBox::from_id_salt("subject").width(ui.available_width()).height(420.0).truncate().selected_text(title);
        traced(
            "subject",
            ids.show_ui(ui, |ui| {
                rules.names.ids(kind).iter().for_each(|&other| drop(ui.selectable_value(&mut id, other, name(other))))
            })
            .response,
        );
    });
    tab.subject = Some((kind, id));
    if tab.subject != before {
        app.odds.forget_curve();
    }
    tab.subject
}

fn slider(app: &mut App, ui: &mut Ui, number: &Number) {
    let turned = app.session.desk.turned.iter().find(|(other, _)| other.path() == number.path()).cloned();
    let (number, before) = turned.clone().unwrap_or((number.clone(), number.value));
    let ink = if turned.is_some() { GOLD } else { TEXT };
    let (range, step) = scale(app.session.view().rules(), &number);
    let mut value = before;
    let (mark, hint) = match number.home {
        Home::Literal(_) => ("", format!("Written at {}", number.origin)),
        Home::BuiltIn => ("", format!("Built in, at {}. Write puts an override in your own mod", number.origin)),
        Home::Computed => ("computed", format!("Computed at {}, so Write adds an override", number.origin)),
        Home::Set => ("set", "Set on the command line, or by the save".to_owned()),
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.horizontal(|ui| {
        ui.label(RichText::new(label(&number)).color(ink)).on_hover_text(&hint);
        ui.label(RichText::new(mark).small().color(FAINT)).on_hover_text(&hint);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let per = if share_sign(&number).is_some() { 100.0 } else { 1.0 };
            let read = |text: &str| {
                text.trim_matches(['+', '−', '%', ' ']).replace(',', ".").parse::<f64>().ok().map(|typed| typed / per)
            };
            ui.spacing_mut().button_padding.y = 0.0;
            ui.add(
                DragValue::new(&mut value)
                    .speed(step)
                    .update_while_editing(false)
                    .custom_formatter(|value, _| shown(&number, value))
                    .custom_parser(read),
            );
        });
    });
    (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size.y, ui.spacing_mut().slider_rail_height) =
        (ui.available_width() - 4.0, 13.0, 4.0);
    let response = traced(
        &number.path(),
        ui.add(
            Slider::new(&mut value, range[0]..=range[1])
                .show_value(false)
                .step_by(step)
                .clamping(egui::SliderClamping::Edits),
        ),
    );
    app.odds.follow(&number);
    if value != before || response.is_pointer_button_down_on() {
        app.odds.plot(&number, range, step);
    }
    if value != before
        && let Err(why) = app.session.turn_number(&number, (value * 1e6).round() / 1e6)
    {
        app.tell(why, true);
    }
    ui.add_space(3.0);
}

fn write_and_revert(app: &mut App, ui: &mut Ui) {
    let count = app.session.desk.turned.len();
    let can_revert = app.session.desk.can_revert();
    ui.horizontal(|ui| {
        let hint = app
            .session
            .desk
            .turned
            .iter()
            .map(|(number, value)| format!("{} = {value}", number.path()))
            .collect::<Vec<_>>()
            .join("\n");
        if ui
            .add_enabled_ui(count > 0, |ui| widgets::main_button(ui, "Write", vec2(150.0, 22.0)))
            .inner
            .on_hover_text(hint)
            .clicked()
        {
            let result = app.session.write_numbers();
            app.tell(result.clone().unwrap_or_else(|why| why), result.is_err());
        }
        let revert = ui.add_enabled(can_revert, Button::new("Revert").min_size(vec2(ui.available_width(), 22.0)));
        if traced("Revert", revert).on_hover_text("The numbers not yet written, or else the last Write").clicked()
            && let Err(fault) = app.session.revert()
        {
            app.tell(fault.to_string(), true);
        }
    });
}

pub fn show(app: &mut App, ui: &mut Ui, height: f32) {
    /// Of all below the numbers, without a curve and with one.
    const FOOT: [f32; 2] = [180.0, 290.0];
    let Some((kind, id)) = choose_subject(app, ui) else { return drop(ui.weak("Place some troops first.")) };
    let rules = app.session.view().rules();
    let key = (app.session.rules_revision, kind, id);
    ui.horizontal(|ui| {
        rules.about(kind, id).into_iter().for_each(|about| widgets::link(ui, &about.origin.to_string()));
        if kind == Kind::Formation
            && traced("Paint", ui.small_button("Paint…")).on_hover_text("Draw a new shape with these numbers").clicked()
        {
            app.panels.painter = Some(super::painter::Painter::of(app.session.view(), id));
        }
    });
    app.panels.rules.numbers.take_if(|(made_for, _)| *made_for != key);
    let numbers = app
        .panels
        .rules
        .numbers
        .get_or_insert_with(|| (key, numbers_of(rules, &app.session.library_in_force, kind, id)))
        .1
        .clone();
    widgets::scrolled(ui, "numbers", (height - FOOT[usize::from(app.odds.curve().is_some())]).max(90.0), |ui| {
        numbers.iter().take(200).for_each(|number| drop(ui.push_id(number.path(), |ui| slider(app, ui, number))));
        if numbers.is_empty() {
            ui.weak("Its definition has no numbers.");
        }
    });
    write_and_revert(app, ui);
    super::odds::show(app, ui);
}
