//! The menu, the modes, and how the sides stand.

use crate::files::Player;
use crate::history::Action;
use crate::platform::IS_PAGE;
use crate::rules::state::{Phase, SideId};
use crate::rules::{Battle, format_number};
use crate::ui::documents::saving::SaveKind;
use crate::ui::input::keys::for_this_keyboard;
use crate::ui::intent::{
    Departure, FieldIntent, FileIntent, GameIntent, Intent, Intents, Mode, OddsIntent, TimeIntent, WindowIntent,
};
use crate::ui::panels::layout::MARGIN;
use crate::ui::panels::odds;
use crate::ui::panels::widgets::{self, card, traced};
use crate::ui::theme::{self, FAINT, TEXT, side_colour, side_ink};
use crate::ui::view::View;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align2, Button, Color32, Label, PopupCloseBehavior, Rect, Response, RichText, Sense, Ui, pos2, vec2};

const MODES: [(Mode, &str); 4] =
    [(Mode::SetUp, "Set up"), (Mode::Play, "Play"), (Mode::Design, "Design"), (Mode::Lab, "Lab")];
/// In a narrower window, Design has no room for the bar between the sides.
const LEAST_WIDTH_FOR_BAR: f32 = 1200.0;
const MOST_SIDES: usize = 6;
const LONGEST_SIDE_NAME: usize = 16;

pub fn show(context: &egui::Context, view: View, intents: &mut Intents) {
    let right_of_modes = card(context, "modes", Align2::LEFT_TOP, pos2(MARGIN, MARGIN), |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            traced("menu", menu_button(ui, "☰".into(), |ui| main_menu(ui, view, intents)));
            for (mode, label) in MODES {
                if traced(label, ui.selectable_label(view.mode == mode, label)).clicked() {
                    intents.push(WindowIntent::SwitchTo(mode));
                }
            }
        });
        ui.min_rect().right()
    });

    let middle = view.field.camera.focus.center().x.max(right_of_modes + 290.0);
    card(context, "score", Align2::CENTER_TOP, pos2(middle, MARGIN), |ui| {
        ui.horizontal(|ui| {
            if view.mode != Mode::SetUp {
                turn_and_stage(ui, view);
            }
            sides(ui, view, intents);
            odds::show_in_brief(ui, view);
        });
    });
}

/// The menu stays open while its boxes are ticked.
fn menu_button(ui: &mut Ui, label: RichText, contents: impl FnOnce(&mut Ui)) -> Response {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (response, _) = MenuButton::new(label).config(config).ui(ui, contents);
    response
}

fn turn_and_stage(ui: &mut Ui, view: View) {
    let battle = view.battle();
    let stage = if battle.outcome().is_some() {
        "Over"
    } else if view.games().battle().awaits_plans() {
        "Planning"
    } else if view.playback.awaits_orders(view.games()) {
        "Orders"
    } else if battle.phase() == Phase::Move {
        "Movement"
    } else {
        "Fighting"
    };
    let turn = RichText::new(format!("Turn {}", battle.turn())).font(theme::bold(14.0)).color(TEXT);
    ui.add_sized([58.0, 24.0], Label::new(turn));
    ui.add_sized([70.0, 24.0], Label::new(RichText::new(stage).color(FAINT)));
}

fn cost_by_side(battle: &Battle) -> Vec<f64> {
    let mut costs = vec![0.0; battle.state().sides.len()];
    for unit in battle.units() {
        costs[battle[unit].side.index()] += battle.kind_of(unit).cost;
    }
    costs
}

fn sides(ui: &mut Ui, view: View, intents: &mut Intents) {
    let battle = view.battle();
    let weights = if view.mode == Mode::SetUp { cost_by_side(battle) } else { view.game().strength() };
    for side in battle.sides().take(MOST_SIDES) {
        let mut label: String = battle[side].name.chars().take(LONGEST_SIDE_NAME).collect();
        if view.games().is_human(side) {
            label += " (you)";
        }
        label += &format!("  {}", battle.occupancy().living(side));
        if view.game().is_hidden(side) {
            label += " seen";
        }
        if view.mode == Mode::SetUp {
            let cost = weights[side.index()];
            label += &format!(", cost {}", format_number(cost));
            if let Some(budget) = view.games().budget.filter(|_| view.games().is_human(side)) {
                let over = if cost > f64::from(budget) { " (too much)" } else { "" };
                label += &format!(" of {budget}{over}");
            }
        }

        let button =
            menu_button(ui, RichText::new(label).color(side_ink(side)), |ui| side_menu(ui, view, side, intents));
        traced(&format!("side {}", side.0), button.on_hover_text("Click to choose who plays this side."));
        let is_cramped = view.mode == Mode::Design && ui.ctx().content_rect().width() < LEAST_WIDTH_FOR_BAR;
        if side.0 == 0 && !is_cramped {
            balance_bar(ui, &weights, if view.mode == Mode::Design { 80.0 } else { 150.0 });
        }
    }
}

fn balance_bar(ui: &mut Ui, weights: &[f64], width: f32) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 9.0), Sense::hover());
    let total = weights.iter().sum::<f64>().max(1e-9);
    let mut left = rect.left();
    ui.painter().rect_filled(rect, 4.0, Color32::from_gray(60));
    for (side, weight) in weights.iter().enumerate() {
        let right = left + rect.width() * (weight / total) as f32;
        let part = ui.painter().with_clip_rect(Rect::from_x_y_ranges(left..=(right - 1.0).max(left), rect.y_range()));
        part.rect_filled(rect, 4.0, side_colour(SideId(side as u32)));
        left = right;
    }
    response.on_hover_text("This is each side's share of the strength on the field.");
}

fn side_menu(ui: &mut Ui, view: View, side: SideId, intents: &mut Intents) {
    let current = if view.games().is_human(side) { Player::Human } else { Player::Ai };
    for (player, label) in [(Player::Human, "You give the orders"), (Player::Ai, "It plays by itself")] {
        if traced(label, ui.radio(player == current, label)).clicked() {
            intents.push(GameIntent::SetPlayer(side, player));
        }
    }

    widgets::heading(ui, "Commander");
    let appointed = view.battle()[side].commander;
    let mut choice = |id, name: &str, description: &str| {
        if traced(name, ui.radio(appointed == id, name)).on_hover_text(description).clicked() {
            intents.push(Action::Appoint(side, id));
        }
    };
    choice(None, "None", "Each formation thinks for itself.");
    for commander in view.rules().commanders.iter() {
        choice(Some(commander.about.id), &commander.about.name, &commander.about.description);
    }
}

fn main_menu(ui: &mut Ui, view: View, intents: &mut Intents) {
    ui.set_min_width(250.0);
    let mut item = |label: &str, keys: &str, is_enabled: bool, intent: Intent| {
        if traced(label, ui.add_enabled(is_enabled, Button::new(label).shortcut_text(for_this_keyboard(keys))))
            .clicked()
        {
            ui.close();
            intents.push(intent);
        }
    };
    let has_battle = view.mode != Mode::SetUp;
    let save = |kind| FileIntent::ChooseFileToSave(kind).into();
    item("Choose a battle…", "", true, FileIntent::ShowStartScreen.into());
    item("Custom battle…", "", true, FileIntent::ChooseCustomBattle.into());
    item("New empty field", "", true, Departure::to_empty_field().into());
    item("Open…", "Ctrl+O", true, FileIntent::ChooseFileToOpen.into());
    item("Save battle…", if has_battle { "Ctrl+S" } else { "" }, has_battle, save(SaveKind::Battle));
    item("Save set-up…", if has_battle { "" } else { "Ctrl+S" }, true, save(SaveKind::SetUp));
    item("Save position as a set-up…", "Ctrl+Shift+S", has_battle, save(SaveKind::Position));
    item("Share with its mods…", "", true, FileIntent::ChooseFileToShare.into());
    item("Undo", "Ctrl+Z", view.game().can_undo(), TimeIntent::Undo.into());
    item("Redo", "Ctrl+Y", view.game().can_redo(), TimeIntent::Redo.into());
    item("Restart", "", true, GameIntent::Restart.into());
    item("Restart with other dice", "", true, GameIntent::RestartWithNextSeed.into());
    item("Back to the last battle", "", view.games().can_go_back(), GameIntent::BackToEarlierBattle.into());
    item("What if: replay with my changes to the rules", "F5", !view.is_editing, WindowIntent::StartWhatIf.into());
    item("Save as an animated GIF", "", has_battle, FileIntent::WriteClip.into());
    item("Formation workshop", "K", true, WindowIntent::ToggleWorkshop.into());
    item("Settings…", "", true, WindowIntent::ToggleSettings.into());
    item("Controls", "F1", true, WindowIntent::ToggleHelp.into());
    if !IS_PAGE {
        item("Quit", "Ctrl+Q", true, Departure::Quit.into());
    }

    ui.separator();
    if let Some(is_on) = widgets::checkbox(ui, view.field.has_fog, "Fog of war (F)", "") {
        intents.push(FieldIntent::SetFog(is_on));
    }
    if let Some(is_on) = widgets::checkbox(ui, view.odds.is_shown_in_play, "Show the odds of winning", "") {
        intents.push(OddsIntent::ShowInPlay(is_on));
    }
    if let Some(is_on) = widgets::checkbox(ui, view.playback.is_duel(view.games()), "Ask me for each move", "") {
        intents.push(TimeIntent::AskEachMove(is_on));
    }
    if let Some(is_on) = widgets::checkbox(ui, view.playback.asks_each_attack, "Ask me for each attack", "") {
        intents.push(TimeIntent::AskEachAttack(is_on));
    }
}
