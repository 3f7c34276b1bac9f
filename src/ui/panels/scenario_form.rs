//! A scenario's name, sides, size and seed.

use crate::history::{Action, Edit};
use crate::rules::limits;
use crate::rules::state::{Settings, Side, State};
use crate::ui::app::App;
use crate::ui::table::work::Piece;
use egui::{Button, DragValue, TextEdit, Ui};

/// Settings being typed, which take effect together.
#[derive(Default)]
pub struct Drafts(Option<(Draft, Draft)>);

#[derive(Clone, PartialEq)]
struct Draft {
    /// Name, faction and team.
    sides: Vec<[String; 3]>,
    settings: Settings,
    size: [i32; 2],
}

impl Draft {
    fn of(state: &State) -> Self {
        let texts = |side: &Side| {
            [Some(&side.name), side.faction.as_ref(), side.team.as_ref()].map(|text| text.cloned().unwrap_or_default())
        };
        let sides = state.sides.iter().map(texts).collect();
        Self { sides, settings: state.settings, size: [state.map.width, state.map.height] }
    }

    fn edits_from(&self, now: &Self, state: &State) -> Vec<Action> {
        let given = |text: &String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let side = |(place, [name, faction, team]): (usize, &[String; 3])| Side {
            name: name.trim().to_owned(),
            faction: given(faction),
            team: given(team),
            commander: state.sides.get(place).and_then(|side| side.commander),
        };
        let edits = [
            (self.sides != now.sides).then(|| Edit::Sides(self.sides.iter().enumerate().map(side).collect())),
            (self.settings != now.settings).then_some(Edit::Settings(self.settings)),
            (self.size != now.size).then_some(Edit::Resize(self.size[0], self.size[1])),
        ];
        edits.into_iter().flatten().map(Action::Edit).collect()
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let now = Draft::of(app.session.battle().state());
    app.panels.drafts.0.take_if(|(began_as, _)| *began_as != now);
    let (_, draft) = app.panels.drafts.0.get_or_insert_with(|| (now.clone(), now.clone()));

    let scenario = &mut app.session.opened.scenario;
    app.session.game.is_unsaved |= ui.add(TextEdit::singleline(&mut scenario.name).hint_text("Name")).changed();
    for texts in &mut draft.sides {
        ui.horizontal(|ui| {
            for (text, hint) in texts.iter_mut().zip(["Side", "No faction", "No team"]) {
                ui.add(TextEdit::singleline(text).desired_width(54.0).hint_text(hint));
            }
        });
    }
    ui.horizontal(|ui| {
        if ui.button("Add a side").clicked() {
            draft.sides.push([format!("Side {}", draft.sides.len() + 1), String::new(), String::new()]);
        }
        if ui.add_enabled(draft.sides.len() > 1, Button::new("Drop the last")).clicked() {
            draft.sides.pop();
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.add(DragValue::new(&mut draft.settings.seed).prefix("seed "));
        ui.add(DragValue::new(&mut draft.settings.turn_limit).range(1..=limits::TURNS).suffix(" turns"));
        ui.checkbox(&mut draft.settings.dice, "Dice");
    });
    let edits = ui.horizontal_wrapped(|ui| {
        ui.label("Map");
        draft.size.iter_mut().for_each(|side| drop(ui.add(DragValue::new(side).range(1..=limits::MAP_SIDE))));
        ui.add_enabled(*draft != now, Button::new("Apply settings"))
            .clicked()
            .then(|| draft.edits_from(&now, app.session.battle().state()))
    });
    app.perform(Ok(edits.inner.unwrap_or_default()));
    if ui.button("Save as scenario…").clicked() {
        let piece = if app.session.is_setting_up() { Piece::SetUp } else { Piece::Position };
        app.panels.choose_file_to_save(&app.session, piece, None);
    }
}
