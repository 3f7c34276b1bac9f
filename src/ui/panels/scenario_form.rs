//! A scenario's name, sides, size and seed.

use crate::history::Edit;
use crate::rules::limits;
use crate::rules::state::{Settings, Side, State};
use crate::ui::documents::saving::SaveKind;
use crate::ui::intent::{FileIntent, GameIntent, Intents, Mode};
use crate::ui::view::View;
use egui::{Button, DragValue, TextEdit, Ui};

/// An empty faction or team means that the side has none.
#[derive(Clone, Default, PartialEq)]
struct SideDraft {
    name: String,
    faction: String,
    team: String,
}

/// Settings that are being typed, and that take effect together.
#[derive(Clone, PartialEq)]
struct Draft {
    sides: Vec<SideDraft>,
    settings: Settings,
    width: i32,
    height: i32,
}

#[derive(Default)]
pub struct ScenarioForm {
    draft: Option<Draft>,
    /// The battle's settings when the draft was begun. If those change, it is begun again.
    began_as: Option<Draft>,
}

fn unless_empty(text: &str) -> Option<String> {
    let text = text.trim();
    if text.is_empty() { None } else { Some(text.to_owned()) }
}

impl Draft {
    fn of(state: &State) -> Self {
        let side_draft = |side: &Side| SideDraft {
            name: side.name.clone(),
            faction: side.faction.clone().unwrap_or_default(),
            team: side.team.clone().unwrap_or_default(),
        };
        let sides = state.sides.iter().map(side_draft).collect();
        Self { sides, settings: state.settings, width: state.map.width, height: state.map.height }
    }

    /// The edits that would give a battle these settings.
    fn edits_for(&self, state: &State) -> Vec<Edit> {
        let now = Self::of(state);
        let mut edits = Vec::new();
        if self.sides != now.sides {
            let mut sides = Vec::new();
            for (index, side) in self.sides.iter().enumerate() {
                sides.push(Side {
                    name: side.name.trim().to_owned(),
                    faction: unless_empty(&side.faction),
                    team: unless_empty(&side.team),
                    commander: state.sides.get(index).and_then(|side| side.commander),
                });
            }
            edits.push(Edit::Sides(sides));
        }
        if self.settings != now.settings {
            edits.push(Edit::Settings(self.settings));
        }
        if self.width != now.width || self.height != now.height {
            edits.push(Edit::Resize(self.width, self.height));
        }
        edits
    }

    fn show_sides(&mut self, ui: &mut Ui) {
        for side in &mut self.sides {
            ui.horizontal(|ui| {
                ui.add(TextEdit::singleline(&mut side.name).desired_width(54.0).hint_text("Side"));
                ui.add(TextEdit::singleline(&mut side.faction).desired_width(54.0).hint_text("No faction"));
                ui.add(TextEdit::singleline(&mut side.team).desired_width(54.0).hint_text("No team"));
            });
        }
        ui.horizontal(|ui| {
            if ui.button("Add a side").clicked() {
                self.sides.push(SideDraft { name: format!("Side {}", self.sides.len() + 1), ..SideDraft::default() });
            }
            if ui.add_enabled(self.sides.len() > 1, Button::new("Drop the last")).clicked() {
                self.sides.pop();
            }
        });
    }
}

impl ScenarioForm {
    pub fn show(&mut self, ui: &mut Ui, view: View, intents: &mut Intents) {
        let state = view.battle().state();
        let now = Draft::of(state);
        if self.began_as.as_ref() != Some(&now) {
            self.began_as = Some(now.clone());
            self.draft = None;
        }
        let draft = self.draft.get_or_insert_with(|| now.clone());

        let mut name = view.games().scenario().name.clone();
        if ui.add(TextEdit::singleline(&mut name).hint_text("Name")).changed() {
            intents.push(GameIntent::Rename(name));
        }
        draft.show_sides(ui);
        ui.horizontal_wrapped(|ui| {
            ui.add(DragValue::new(&mut draft.settings.seed).prefix("seed "));
            ui.add(DragValue::new(&mut draft.settings.turn_limit).range(1..=limits::TURNS).suffix(" turns"));
            ui.checkbox(&mut draft.settings.dice, "Dice");
        });
        ui.horizontal_wrapped(|ui| {
            ui.label("Map");
            ui.add(DragValue::new(&mut draft.width).range(1..=limits::MAP_SIDE));
            ui.add(DragValue::new(&mut draft.height).range(1..=limits::MAP_SIDE));
            if ui.add_enabled(*draft != now, Button::new("Apply settings")).clicked() {
                intents.push(draft.edits_for(state));
            }
        });
        if ui.button("Save as a set-up…").clicked() {
            let kind = if view.mode == Mode::SetUp { SaveKind::SetUp } else { SaveKind::Position };
            intents.push(FileIntent::ChooseFileToSave(kind));
        }
    }
}
