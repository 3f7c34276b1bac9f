//! The Rules tab: tuning the numbers of a formation, a unit, a skill or a setting.

use crate::rules::content::{Id, Kind, Ruleset};
use crate::rules::state::UnitId;
use crate::rules::{Battle, StringEnum, capitalised};
use crate::script::authoring::{Number, NumberSource, numbers_of};
use crate::ui::documents::tuning::Tuning;
use crate::ui::intent::{Intents, OddsIntent, RulesIntent, WindowIntent};
use crate::ui::panels::number_format::{self, Scale};
use crate::ui::panels::widgets::{self, traced};
use crate::ui::panels::{faults, odds};
use crate::ui::theme::{self, FAINT, GOLD, TEXT};
use crate::ui::view::View;
use egui::{Align, Button, ComboBox, DragValue, Layout, RichText, Slider, SliderClamping, Ui, vec2};

const KINDS: [Kind; 7] =
    [Kind::Formation, Kind::Unit, Kind::Skill, Kind::Setting, Kind::Status, Kind::Meter, Kind::Terrain];
const MOST_NUMBERS: usize = 200;
/// The height of all that is not the list of numbers, and what a curve adds to it.
const OTHER_HEIGHT: f32 = 165.0;
const CURVE_HEIGHT: f32 = 110.0;

/// The definition whose numbers are on show.
#[derive(Clone, Copy, PartialEq)]
struct Subject {
    kind: Kind,
    id: Id,
}

/// Enough of the selection to tell when the user has changed it.
#[derive(Clone, Copy, PartialEq)]
struct Selected {
    first: UnitId,
    count: usize,
    formation_type: Option<Id>,
}

#[derive(Default)]
pub struct RulesTab {
    subject: Option<Subject>,
    followed: Option<Selected>,
    numbers: Vec<Number>,
    /// The revision of the mods and the subject that `numbers` are of.
    numbers_of: Option<(u64, Subject)>,
}

fn first_on_the_field(battle: &Battle) -> Option<Subject> {
    let formations = battle.formations().map(|formation| Subject { kind: Kind::Formation, id: battle[formation].kind });
    let units = battle.units().map(|unit| Subject { kind: Kind::Unit, id: battle[unit].kind });
    formations.chain(units).find(|subject| battle.rules().about(subject.kind, subject.id).is_some())
}

fn group_of(rules: &Ruleset, subject: Subject) -> Option<&str> {
    if subject.kind == Kind::Setting { rules.settings[subject.id].group.as_deref() } else { None }
}

/// The settings of a group are shown together. Anything else is shown alone.
fn listed_with(rules: &Ruleset, subject: Subject) -> Vec<Id> {
    let Some(group) = group_of(rules, subject) else { return vec![subject.id] };
    let members = rules.settings.iter().filter(|setting| setting.group.as_deref() == Some(group));
    members.map(|setting| setting.about.id).collect()
}

impl RulesTab {
    /// Gives the formation type that the user has asked to paint a new shape from, if he has.
    pub fn show(&mut self, ui: &mut Ui, view: View, height: f32, intents: &mut Intents) -> Option<Id> {
        let Some(subject) = self.choose_subject(ui, view, intents) else {
            ui.weak("Place some troops first.");
            return None;
        };
        let wants_to_paint = ui.horizontal(|ui| show_origin_row(ui, view.rules(), subject, intents)).inner;

        let wanted = Some((view.workspace.mods.revision, subject));
        if self.numbers_of != wanted {
            let library = &view.workspace.mods.in_force.library;
            let ids = listed_with(view.rules(), subject).into_iter();
            let mut numbers: Vec<Number> =
                ids.flat_map(|id| numbers_of(view.rules(), library, subject.kind, id)).collect();
            // A default that is dragged is no longer one, and would move up the list from under the pointer.
            numbers.sort_by_key(|new| self.numbers.iter().position(|old| old.path() == new.path()));
            self.numbers = numbers;
            self.numbers_of = wanted;
        }
        let other_height = if view.odds.curve().is_some() { OTHER_HEIGHT + CURVE_HEIGHT } else { OTHER_HEIGHT };
        widgets::scrolled(ui, "numbers", (height - other_height).max(90.0), |ui| {
            for number in self.numbers.iter().take(MOST_NUMBERS) {
                ui.push_id(number.path().to_string(), |ui| show_number(ui, view, number, intents));
            }
            if self.numbers.is_empty() {
                ui.weak("Its definition has no numbers.");
            }
        });

        ui.horizontal(|ui| show_write_and_revert(ui, &view.workspace.tuning, intents));
        odds::show(ui, view, &self.numbers, intents);
        if wants_to_paint { Some(subject.id) } else { None }
    }

    /// When the user selects other troops, their type becomes the subject.
    fn follow_selection(&mut self, view: View) {
        let battle = view.battle();
        let controls = &view.field.controls;
        let selected = controls.selection.first().map(|&first| Selected {
            first,
            count: controls.selection.len(),
            formation_type: battle[first].formation().map(|formation| battle[formation].kind),
        });
        if selected != self.followed
            && let Some(Selected { first, .. }) = selected
        {
            self.subject = Some(match controls.sole_formation(battle) {
                Some(formation) => Subject { kind: Kind::Formation, id: battle[formation].kind },
                None => Subject { kind: Kind::Unit, id: battle[first].kind },
            });
        }
        self.followed = selected;
    }

    fn choose_subject(&mut self, ui: &mut Ui, view: View, intents: &mut Intents) -> Option<Subject> {
        let before = self.subject;
        self.follow_selection(view);
        let rules = view.rules();
        let mut subject = match self.subject {
            Some(subject) if rules.about(subject.kind, subject.id).is_some() => subject,
            _ => first_on_the_field(view.battle())?,
        };
        ui.horizontal(|ui| {
            choose_kind(ui, rules, &mut subject);
            choose_id(ui, rules, &mut subject);
        });

        self.subject = Some(subject);
        if self.subject != before {
            intents.push(OddsIntent::ForgetCurve);
        }
        self.subject
    }
}

fn choose_kind(ui: &mut Ui, rules: &Ruleset, subject: &mut Subject) {
    let list = ComboBox::from_id_salt("kind").width(92.0).selected_text(capitalised(subject.kind.as_str()));
    let list = list.show_ui(ui, |ui| {
        for kind in KINDS {
            let Some(&first) = rules.names.ids(kind).first() else { continue };
            let is_chosen = subject.kind == kind;
            if ui.selectable_label(is_chosen, capitalised(kind.as_str())).clicked() && !is_chosen {
                *subject = Subject { kind, id: first };
            }
        }
    });
    traced("kind", list.response);
}

fn choose_id(ui: &mut Ui, rules: &Ruleset, subject: &mut Subject) {
    let kind = subject.kind;
    let own_name = |id| rules.about(kind, id).map_or("", |about| &about.name);
    let name_of = |id| group_of(rules, Subject { kind, id }).unwrap_or(own_name(id));
    let title = RichText::new(name_of(subject.id)).font(theme::bold(14.0));
    let list = ComboBox::from_id_salt("subject").width(ui.available_width()).height(420.0).truncate();
    let list = list.selected_text(title).show_ui(ui, |ui| {
        let mut ids = rules.names.ids(kind).to_vec();
        if kind == Kind::Setting {
            ids.sort_by_key(|&id| name_of(id));
        }
        for id in ids {
            if listed_with(rules, Subject { kind, id })[0] == id {
                ui.selectable_value(&mut subject.id, id, name_of(id));
            }
        }
    });
    traced("subject", list.response);
}

/// Says whether Paint was clicked.
fn show_origin_row(ui: &mut Ui, rules: &Ruleset, subject: Subject, intents: &mut Intents) -> bool {
    if let Some(about) = rules.about(subject.kind, subject.id) {
        faults::link(ui, &about.origin.to_string(), intents);
    }
    if subject.kind == Kind::Unit
        && traced("New unit", ui.small_button("New unit…"))
            .on_hover_text("Make a unit that is based on this one")
            .clicked()
    {
        intents.push(WindowIntent::EditUnit(subject.id));
    }
    if subject.kind != Kind::Formation {
        return false;
    }
    traced("Paint", ui.small_button("Paint…")).on_hover_text("Draw a new shape with these numbers").clicked()
}

fn show_number(ui: &mut Ui, view: View, in_force: &Number, intents: &mut Intents) {
    // The slider of a tuned number keeps the scale of its file's value, or it would move under the pointer.
    let tuned = view.workspace.tuning.find(in_force);
    let number = tuned.map_or(in_force, |tuned| &tuned.original);
    let before = tuned.map_or(number.value, |tuned| tuned.value);
    let Scale { range, step } = Scale::of(view.rules(), number);
    let mut value = before;

    ui.spacing_mut().item_spacing.y = 0.0;
    ui.horizontal(|ui| {
        show_label(ui, view.rules(), number, tuned.is_some());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().button_padding.y = 0.0;
            let field = DragValue::new(&mut value)
                .speed(step)
                .update_while_editing(false)
                .custom_formatter(|value, _| number_format::format(number, value))
                .custom_parser(|text| number_format::parse(number, text));
            ui.add(field);
        });
    });
    ui.spacing_mut().slider_width = ui.available_width() - 4.0;
    ui.spacing_mut().interact_size.y = 13.0;
    ui.spacing_mut().slider_rail_height = 4.0;
    let slider = Slider::new(&mut value, range.clone()).show_value(false).step_by(step).clamping(SliderClamping::Edits);
    let slider = traced(&number.path().to_string(), ui.add(slider));
    ui.add_space(3.0);

    if value != before || slider.is_pointer_button_down_on() {
        intents.push(OddsIntent::Plot { number: Box::new(number.clone()), range, step });
    }
    if value != before {
        // Steps of 0.01 leave float noise, which would be written into the user's file.
        intents.push(RulesIntent::Tune(Box::new(number.clone()), (value * 1e6).round() / 1e6));
    }
}

fn show_label(ui: &mut Ui, rules: &Ruleset, number: &Number, is_tuned: bool) {
    let (mark, mut hint) = match number.source {
        NumberSource::Default => ("default", "Its definition leaves this out, so Write adds an override".to_owned()),
        NumberSource::Literal(_) => ("", format!("Written at {}", number.origin)),
        NumberSource::BuiltIn => {
            ("", format!("Built in, at {}. Write puts an override in your own mod", number.origin))
        }
        NumberSource::Computed => ("computed", format!("Computed at {}, so Write adds an override", number.origin)),
        NumberSource::Set => ("set", "Set on the command line, or by the save".to_owned()),
    };
    let mut label = number_format::label(number);
    if number.kind == Kind::Setting {
        let about = &rules.settings[number.id].about;
        label.clone_from(&about.name);
        hint = format!("{}\nsetting.{}\n{hint}", about.description, about.id);
    }
    ui.colored_label(if is_tuned { GOLD } else { TEXT }, label).on_hover_text(&hint);
    ui.label(RichText::new(mark).small().color(FAINT)).on_hover_text(&hint);
}

fn show_write_and_revert(ui: &mut Ui, tuning: &Tuning, intents: &mut Intents) {
    let changes: Vec<String> =
        tuning.numbers.iter().map(|tuned| format!("{} = {}", tuned.original.path(), tuned.value)).collect();
    let write = widgets::main_button_if(ui, !changes.is_empty(), "Write", vec2(150.0, 22.0));
    if write.on_hover_text(changes.join("\n")).clicked() {
        intents.push(RulesIntent::WriteNumbers);
    }
    let revert = ui.add_enabled(tuning.can_revert(), Button::new("Revert").min_size(vec2(ui.available_width(), 22.0)));
    if traced("Revert", revert).on_hover_text("The numbers not yet written, or else the last Write").clicked() {
        intents.push(RulesIntent::Revert);
    }
}
