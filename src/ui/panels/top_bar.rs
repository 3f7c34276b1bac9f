//! The menu, the modes, and how the sides stand.

use egui::{Align2, Button, Rect, RichText, Sense, Ui, pos2, vec2};

use super::Intent;
use super::widgets::{self, MARGIN, card, traced};
use crate::files::Player;
use crate::history::Action;
use crate::rules::format_number;
use crate::rules::state::{Phase, SideId};
use crate::ui::app::{App, Mode};
use crate::ui::input::keys::Shortcut;
use crate::ui::theme::{self, FAINT, side_colour, side_ink};

const MOST_SIDES: usize = 6;

pub fn show(app: &mut App, context: &egui::Context, free: Rect) {
    let modes = card(context, "modes", Align2::LEFT_TOP, pos2(MARGIN, MARGIN), |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.menu_button("☰", |ui| menu(app, ui));
            for (mode, label) in
                [(Mode::SetUp, "Set up"), (Mode::Play, "Play"), (Mode::Design, "Design"), (Mode::Lab, "Lab")]
            {
                if traced(label, ui.selectable_label(app.mode == mode, label)).clicked() {
                    app.switch_to(mode);
                }
            }
        });
        ui.min_rect().right()
    });
    card(context, "score", Align2::CENTER_TOP, pos2(free.center().x.max(modes + 290.0), MARGIN), |ui| {
        ui.horizontal(|ui| {
            score(app, ui);
            super::odds::in_brief(app, ui);
        });
    });
    if app.mode == Mode::SetUp {
        card(context, "fight", Align2::RIGHT_TOP, pos2(free.right() - MARGIN, MARGIN), |ui| {
            if widgets::main_button(ui, "Fight", vec2(84.0, 22.0)).on_hover_text("Enter").clicked() {
                app.fight();
            }
        });
    }
}

fn score(app: &mut App, ui: &mut Ui) {
    let battle = app.session.view();
    let is_setting_up = app.mode == Mode::SetUp;
    let cost = |side| {
        battle.units().filter(|&unit| battle[unit].side == side).fold(0.0, |sum, unit| sum + battle.kind_of(unit).cost)
    };
    let weights: Vec<f64> =
        if is_setting_up { battle.sides().map(cost).collect() } else { app.session.game.strength() };
    let stage = match battle.phase() {
        _ if battle.outcome().is_some() => "Over",
        _ if app.session.is_thinking() => "Planning",
        _ if app.pace.awaits_orders(&app.session) => "Orders",
        Phase::Move => "Movement",
        Phase::Attack => "Fighting",
    };
    if !is_setting_up {
        ui.add_sized(
            [58.0, 20.0],
            egui::Label::new(
                RichText::new(format!("Turn {}", battle.turn())).font(theme::bold(14.0)).color(theme::TEXT),
            ),
        );
        ui.add_sized([70.0, 20.0], egui::Label::new(RichText::new(stage).color(FAINT)));
    }
    for side in battle.sides().take(MOST_SIDES) {
        let battle = app.session.view();
        let name: String = battle[side].name.chars().take(16).collect();
        let you = if app.session.is_human(side) { " (you)" } else { "" };
        let cost =
            if is_setting_up { format!(", cost {}", format_number(weights[side.index()])) } else { String::new() };
        let seen = if app.session.game.is_hidden(side) { " seen" } else { "" };
        let label = RichText::new(format!("{name}{you}  {}{seen}{cost}", battle.occupancy().living(side)))
            .color(side_ink(side));
        traced(
            &format!("side {}", side.0),
            ui.menu_button(label, |ui| side_menu(app, ui, side)).response.on_hover_text("Who plays this side"),
        );
        if side.0 == 0 {
            balance(ui, &weights, if app.mode == Mode::Design { 80.0 } else { 150.0 });
        }
    }
}

fn balance(ui: &mut Ui, weights: &[f64], width: f32) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 9.0), Sense::hover());
    let total = weights.iter().sum::<f64>().max(1e-9);
    let mut left = rect.left();
    ui.painter().rect_filled(rect, 4.0, egui::Color32::from_gray(60));
    for (side, weight) in weights.iter().enumerate() {
        let right = left + rect.width() * (weight / total) as f32;
        let part = ui.painter().with_clip_rect(Rect::from_x_y_ranges(left..=(right - 1.0).max(left), rect.y_range()));
        part.rect_filled(rect, 4.0, side_colour(SideId(side as u32)));
        left = right;
    }
    response.on_hover_text("Each side's share of the strength that can be seen");
}

fn side_menu(app: &mut App, ui: &mut Ui, side: SideId) {
    for (player, label) in [(Player::Human, "You give the orders"), (Player::Ai, "It plays by itself")] {
        if traced(label, ui.radio(app.session.is_human(side) == (player == Player::Human), label)).clicked() {
            app.session.game.mark_for_undo();
            app.session.set_player(side, player);
        }
    }
    widgets::heading(ui, "Commander");
    let battle = app.session.view();
    let mut actions = Vec::new();
    let known = battle.rules().commanders.iter().map(|commander| &commander.about);
    let choices = known.map(|about| (Some(about.id), about.name.as_str(), about.description.as_str()));
    for (id, name, description) in [(None, "None", "Each formation thinks for itself")].into_iter().chain(choices) {
        if traced(name, ui.radio(battle[side].commander == id, name)).on_hover_text(description).clicked() {
            actions.push(Action::Appoint(side, id));
        }
    }
    app.perform(Ok(actions));
}

fn menu(app: &mut App, ui: &mut Ui) {
    type Choice = fn(&mut App);
    let game = &app.session.game;
    let items: [(&str, &str, bool, Choice); 15] = [
        ("Scenarios…", "", true, App::open_start_screen),
        ("New empty field", "", true, |app| app.intend(Intent::empty_field())),
        ("Open…", "Ctrl+O", true, |app| app.obey(Shortcut::Open)),
        ("Save battle…", "Ctrl+S", app.mode != Mode::SetUp, |app| app.obey(Shortcut::Save { as_scenario: false })),
        ("Save as scenario…", "Ctrl+Shift+S", true, |app| app.obey(Shortcut::Save { as_scenario: true })),
        ("Undo", "Ctrl+Z", game.can_undo(), App::undo),
        ("Redo", "Ctrl+Y", game.can_redo(), App::redo),
        ("Restart", "", true, |app| app.restart(None)),
        ("Restart with the next seed", "", true, App::play_again),
        ("Back to the last battle", "", app.session.has_previous(), |app| {
            app.session.back_to_previous();
            app.after_exchange();
        }),
        ("What if", "F5", app.mode != Mode::SetUp, |app| app.obey(Shortcut::WhatIf)),
        ("Write a clip", "", app.mode != Mode::SetUp, App::write_clip),
        ("Formation workshop", "K", true, |app| app.obey(Shortcut::Workshop)),
        ("Controls", "F1", true, |app| app.obey(Shortcut::Help)),
        ("Quit", "Ctrl+Q", true, |app| app.obey(Shortcut::Quit)),
    ];
    ui.set_min_width(250.0);
    for (label, shortcut, is_enabled, action) in items {
        if ui.add_enabled(is_enabled, Button::new(label).shortcut_text(shortcut)).clicked() {
            ui.close_menu();
            action(app);
        }
    }
    ui.separator();
    ui.checkbox(&mut app.controls.fog, "Fog of war (F)");
    ui.checkbox(&mut app.always_shows_odds, "Live odds in Play too");
    let mut one_by_one = app.pace.is_duel(&app.session);
    if ui.checkbox(&mut one_by_one, "Ask me for each move").changed() {
        app.pace.one_by_one = Some(one_by_one);
    }
    ui.checkbox(&mut app.pace.commands_members, "Ask me for each attack");
}
