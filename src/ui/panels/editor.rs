//! The editor's palette and settings.

use super::widgets::{self, heading, traced};
use crate::history::{Action, Edit};
use crate::rules::content::{Terrain, UnitType};
use crate::rules::limits;
use crate::rules::state::{Settings, Side, SideId, State};
use crate::ui::app::App;
use crate::ui::atlas::Token;
use crate::ui::editor::Tool;
use crate::ui::theme::{self, GOLD, side_ink};
use egui::{Button, DragValue, RichText, TextEdit, Ui};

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

    fn edits_from(&self, now: &Self) -> Vec<Action> {
        let given = |text: &String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let side = |[name, faction, team]: &[String; 3]| Side {
            name: name.trim().to_owned(),
            faction: given(faction),
            team: given(team),
            commander: None,
        };
        let edits = [
            (self.sides != now.sides).then(|| Edit::Sides(self.sides.iter().map(side).collect())),
            (self.settings != now.settings).then_some(Edit::Settings(self.settings)),
            (self.size != now.size).then_some(Edit::Resize(self.size[0], self.size[1])),
        ];
        edits.into_iter().flatten().map(Action::Edit).collect()
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    palette(app, ui);
    settings(app, ui);
}

fn palette(app: &mut App, ui: &mut Ui) {
    let (atlas, battle, editor) = (app.atlas(ui.ctx()), app.session.battle(), &mut app.editor);
    let rules = battle.rules();
    editor.side = SideId(editor.side.0.min(battle.state().sides.len() as u32 - 1));
    ui.horizontal_wrapped(|ui| {
        ui.selectable_value(&mut editor.tool, Tool::Hand, "Move");
        ui.selectable_value(&mut editor.tool, Tool::Eraser, "Remove");
        ui.separator();
        battle.sides().for_each(|side| {
            drop(ui.selectable_value(&mut editor.side, side, RichText::new(&battle[side].name).color(side_ink(side))))
        });
    });
    widgets::facing_choice(ui, &mut editor.facing);
    ui.weak(match editor.tool {
        Tool::Hand => "Drag a unit or formation to move it. Right-click or right-drag turns it.",
        Tool::Formation(_) => "Click to place it, or drag to give it a facing too.",
        _ => "Click a tile, or drag over many.",
    });
    heading(ui, "Units");
    ui.horizontal_wrapped(|ui| {
        for UnitType { about, .. } in rules.units.iter() {
            let plain = Token::new(about.id, editor.side, None);
            let token = if editor.tool == Tool::Unit(about.id) { Token { rim: GOLD, ..plain } } else { plain };
            if traced(&about.id, widgets::token(ui, &atlas, token, 30.0))
                .on_hover_text(format!("{}\n{}", about.name, about.description))
                .clicked()
            {
                editor.tool = Tool::Unit(about.id);
            }
        }
    });
    heading(ui, "Terrain");
    ui.horizontal_wrapped(|ui| {
        for Terrain { about, colour, .. } in rules.terrains.iter() {
            let label =
                RichText::new(&about.name).color(theme::colour(*colour).lerp_to_gamma(egui::Color32::WHITE, 0.5));
            traced(&about.id, ui.selectable_value(&mut editor.tool, Tool::Terrain(about.id), label));
        }
    });
    heading(ui, "Elevation");
    ui.horizontal_wrapped(|ui| {
        for level in 0..=limits::LEVEL {
            traced(
                &format!("level {level}"),
                ui.selectable_value(&mut editor.tool, Tool::Level(level), level.to_string()),
            );
        }
    });
    heading(ui, "Formations");
    ui.horizontal_wrapped(|ui| {
        for formation in rules.formations.iter() {
            if ui
                .selectable_value(&mut editor.tool, Tool::Formation(formation.about.id), &formation.about.name)
                .clicked()
                && editor.troops.is_empty()
            {
                editor.troops = widgets::sample_roster(rules, formation);
            }
        }
    });
    if matches!(editor.tool, Tool::Formation(_)) {
        widgets::roster_sliders(ui, rules, &mut editor.troops);
    }
}

fn settings(app: &mut App, ui: &mut Ui) {
    let now = Draft::of(app.session.battle().state());
    app.panels.drafts.0.take_if(|(began_as, _)| *began_as != now);
    let (_, draft) = app.panels.drafts.0.get_or_insert_with(|| (now.clone(), now.clone()));
    heading(ui, "Scenario");
    let scenario = &mut app.session.opened.scenario;
    app.session.unsaved |= ui.add(TextEdit::singleline(&mut scenario.name).hint_text("Name")).changed();
    for texts in &mut draft.sides {
        ui.horizontal(|ui| {
            for (text, hint) in texts.iter_mut().zip(["Side", "No faction", "No team"]) {
                ui.add(TextEdit::singleline(text).desired_width(82.0).hint_text(hint));
            }
        });
    }
    ui.horizontal(|ui| {
        if ui.button("Add a side").clicked() {
            draft.sides.push([format!("Side {}", draft.sides.len() + 1), String::new(), String::new()]);
        }
        if ui.add_enabled(draft.sides.len() > 1, Button::new("Remove the last")).clicked() {
            draft.sides.pop();
        }
    });
    ui.horizontal(|ui| {
        ui.add(DragValue::new(&mut draft.settings.seed).prefix("seed "));
        ui.add(DragValue::new(&mut draft.settings.turn_limit).range(1..=limits::TURNS).suffix(" turns"));
        ui.checkbox(&mut draft.settings.dice, "Dice");
    });
    let edits = ui.horizontal(|ui| {
        ui.label("Map");
        draft.size.iter_mut().for_each(|side| drop(ui.add(DragValue::new(side).range(1..=limits::MAP_SIDE))));
        ui.add_enabled(*draft != now, Button::new("Apply settings")).clicked().then(|| draft.edits_from(&now))
    });
    app.perform(Ok(edits.inner.unwrap_or_default()));
    if ui.button("Save as scenario…").clicked() {
        app.panels.choose_file_to_save(&app.session, false, None);
    }
}
