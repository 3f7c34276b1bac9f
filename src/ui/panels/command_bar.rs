//! The bar along the bottom: what the selection can be told to do, the battle's course, and ending the turn.

use std::collections::BTreeSet;

use egui::{Align2, Button, Rect, RichText, ScrollArea, Ui, vec2};

use super::widgets::{self, MARGIN, card, traced};
use super::{formation_bar, timeline, tunables, turn_strip};
use crate::grid::Tile;
use crate::history::Action;
use crate::rules::combat::{skills, weapons};
use crate::rules::command::{Command, autoplay};
use crate::rules::content::{Id, Stance};
use crate::rules::state::{Actor, Entry, FormationId, Phase, UnitId};
use crate::rules::stats;
use crate::ui::app::App;
use crate::ui::input::controls::Aim;
use crate::ui::input::keys::Shortcut;
use crate::ui::table::pace::SPEEDS;
use crate::ui::theme::{FAINT, GOLD};

/// The tiles that the Withdraw button takes a formation back.
const WITHDRAWAL: i32 = 8;

const HEIGHT: f32 = 50.0;
/// Of the buttons at the right.
const BUTTONS: f32 = 262.0;

pub fn show(app: &mut App, context: &egui::Context, free: Rect) {
    let has_own = !app.is_editing() && !app.controls.own_units(&app.session).is_empty();
    let width = (free.width() - 2.0 * MARGIN - 20.0).clamp(BUTTONS + 120.0, 1500.0);
    let foot = egui::pos2(free.center().x, context.screen_rect().bottom() - MARGIN);
    card(context, "command bar", Align2::CENTER_BOTTOM, foot, |ui| {
        ui.horizontal(|ui| {
            let left = 0.72 * (width - BUTTONS);
            ui.allocate_ui(vec2(left, HEIGHT), |ui| {
                ui.set_min_size(vec2(left, HEIGHT));
                if app.pace.awaited(&app.session).is_some()
                    && app.pace.is_duel(&app.session)
                    && app.controls.selection.len() < 2
                {
                    turn_strip::show(app, ui, left);
                } else if has_own {
                    ui.style_mut().always_scroll_the_only_direction = true;
                    ui.spacing_mut().scroll = egui::style::ScrollStyle {
                        floating_allocated_width: 0.0,
                        dormant_handle_opacity: 0.7,
                        ..egui::style::ScrollStyle::thin()
                    };
                    shapes(app, ui, left);
                } else {
                    ui.add(egui::Label::new(RichText::new(hint(app)).color(FAINT)).wrap());
                }
            });
            timeline::show(app, ui, vec2(width - BUTTONS - left, HEIGHT));
            time(app, ui);
        });
    });
    if has_own {
        card(
            context,
            "orders",
            Align2::LEFT_BOTTOM,
            egui::pos2(foot.x - width / 2.0 - 10.0, foot.y - HEIGHT - 19.0),
            |ui| {
                ui.horizontal(|ui| {
                    prompt(app, ui);
                    orders(app, ui);
                });
            },
        );
    }
}

/// With a button that shows the next of them, where they do not all fit.
fn shapes(app: &mut App, ui: &mut Ui, width: f32) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut bar = ScrollArea::horizontal().max_width(width - 24.0).show(ui, |ui| formation_bar::show(app, ui));
    let hidden = bar.content_size.x - bar.inner_rect.width();
    let is_at_end = bar.state.offset.x >= hidden - 1.0;
    let more = Button::new(if is_at_end { "⏴" } else { "⏵" }).small();
    if hidden > 1.0 && ui.add_sized([20.0, HEIGHT], more).on_hover_text("More formations").clicked() {
        bar.state.offset.x = if is_at_end { 0.0 } else { hidden.min(bar.state.offset.x + 0.8 * width) };
        bar.state.store(ui.ctx(), bar.id);
    }
}

fn hint(app: &App) -> &str {
    let has_side = app.session.view().sides().any(|side| app.session.is_human(side));
    match has_side {
        _ if app.is_editing() => "The battle waits while you edit it.",
        true => {
            "Click your troops. Right-click to move or attack, or right-drag to draw their new front. F1 lists the controls."
        }
        false => "Both sides play by themselves. Click a side's name in the top bar to take it over.",
    }
}

fn prompt(app: &App, ui: &mut Ui) {
    if let Some(Entry { actor, phase }) = app.pace.awaited(&app.session) {
        let what = if phase == Phase::Move { "move: right-click where" } else { "attack: click a marked target" };
        ui.label(RichText::new(format!("{} to {what}", app.session.view().label(actor))).color(GOLD));
    } else if app.pace.awaits_orders(&app.session) && app.pace.is_duel(&app.session) {
        ui.label(RichText::new("An order stands: change it, Halt it, or press Enter to go on").color(GOLD));
    }
}

fn time(app: &mut App, ui: &mut Ui) {
    let is_awaited = app.pace.awaited(&app.session).is_some();
    let is_paused = app.pace.paused || app.session.game.is_in_the_past();
    let pause = (if is_paused { "Resume" } else { "Pause" }, "P", Shortcut::Pause);
    let speed = (SPEEDS[app.pace.speed].0, "The speed (S)", Shortcut::Speed);
    let others = match is_awaited {
        true => [
            ("Wait", "This one passes (W)", Shortcut::Wait),
            ("Auto", "Its stance plays this one (Space)", Shortcut::Auto),
        ],
        false => [
            ("Run on", "Until something happens (R)", Shortcut::RunOn),
            ("Step", "One actor, then pause (N)", Shortcut::Step),
        ],
    };
    for column in [[pause, speed], others] {
        ui.vertical(|ui| {
            for (label, hint, shortcut) in column {
                if traced(label, ui.add_sized([68.0, 23.0], Button::new(label))).on_hover_text(hint).clicked() {
                    app.obey(shortcut);
                }
            }
        });
    }
    let label = match app.session.view().outcome() {
        Some(_) => "Again",
        None if is_awaited => "End phase",
        None => "End turn",
    };
    let is_enabled = !app.is_editing() && !app.pace.is_running(&app.session);
    if ui
        .add_enabled_ui(is_enabled, |ui| widgets::main_button(ui, label, vec2(100.0, HEIGHT)))
        .inner
        .on_hover_text("Enter")
        .clicked()
    {
        app.obey(Shortcut::GoOn);
    }
}

fn orders(app: &mut App, ui: &mut Ui) {
    let battle = app.session.view();
    let units = app.controls.own_units(&app.session);
    let actors = app.controls.own_actors(&app.session);
    let formations: Vec<FormationId> =
        actors.iter().filter_map(|&actor| if let Actor::Formation(id) = actor { Some(id) } else { None }).collect();
    let mut actions = Vec::new();
    let any = !units.is_empty();
    let mut button = |label: &str, enabled: bool, on: bool, hint: &str| {
        traced(label, ui.add_enabled(enabled, widgets::toggle(label, on)).on_hover_text(hint)).clicked()
    };
    for (label, aim, hint) in
        [("Attack (A)", Aim::Attack, "Then drag out an area"), ("Join", Aim::Join, "Then click the formation to join")]
    {
        if button(label, any, app.controls.aim == Some(aim), hint) {
            app.controls.aim = Some(aim).filter(|&aim| app.controls.aim != Some(aim));
        }
    }
    if button(
        "Halt (H)",
        actors.iter().any(|&actor| battle.state().order_of(actor).is_some()),
        false,
        "End the standing order",
    ) {
        actions.extend(actors.iter().map(|&actor| Action::Order(actor, Command::Hold)));
    }
    if button("Withdraw", !formations.is_empty(), false, "Step back, face to the enemy, through any friends") {
        for &formation in &formations {
            let body = &battle[formation];
            let place = battle.bounds().clamp(body.anchor + Tile::new(0, WITHDRAWAL).turned_to(body.facing));
            actions.push(Action::Order(formation.into(), Command::Withdraw(place)));
        }
    }
    if button(
        "Leave",
        !formations.is_empty() && app.controls.sole_formation(battle).is_none(),
        false,
        "The selected members go loose",
    ) {
        actions.extend(units.iter().filter(|&&unit| battle[unit].seat.is_some()).map(|&unit| Action::Leave(unit)));
    }
    if button("Disband", !formations.is_empty(), false, "All members go loose") {
        actions.extend(formations.iter().map(|&formation| Action::Disband(formation)));
    }

    let stances: BTreeSet<Option<Id>> = actors.iter().map(|&actor| autoplay::stance_of(battle, actor)).collect();
    let current = stances.first().copied().flatten().filter(|_| stances.len() == 1);
    ui.add_enabled_ui(any, |ui| {
        let shown = current.map_or("Stance", |stance| battle.rules().stances.name(stance));
        egui::ComboBox::from_id_salt("stance").selected_text(shown).show_ui(ui, |ui| {
            for Stance { about, .. } in battle.rules().stances.iter() {
                if ui
                    .selectable_label(current == Some(about.id), &about.name)
                    .on_hover_text(&about.description)
                    .clicked()
                {
                    actions.extend(actors.iter().map(|&actor| Action::SetStance(actor, Some(about.id))));
                }
            }
        });
    });
    let formation = app.controls.sole_formation(battle).filter(|_| any);
    if let Some(formation) = formation {
        let changes =
            tunables::params(ui, &battle.rules().formations[battle[formation].kind], &battle[formation].params);
        actions.extend((!changes.is_empty()).then_some(Action::Params(formation, changes)));
        actions.extend(skill_buttons(app, ui, Actor::Formation(formation)));
    } else if let [unit] = units[..] {
        weapon_buttons(app, ui, unit);
        actions.extend(skill_buttons(app, ui, Actor::Unit(unit)));
        if let Some(formation) = app.session.view()[unit].formation() {
            actions.extend(skill_buttons(app, ui, Actor::Formation(formation)));
        }
    }

    app.perform(Ok(actions));
}

fn weapon_buttons(app: &mut App, ui: &mut Ui, unit: UnitId) {
    let battle = app.session.view();
    let picked = app.controls.picked_weapon(unit);
    for arm in stats::arms(battle, unit).iter().filter(|_| battle.kind_of(unit).weapons.len() > 1) {
        let label =
            weapons::ammo(battle, unit, arm.name).map_or(arm.name.to_string(), |left| format!("{} ({left})", arm.name));
        let button =
            ui.add_enabled(arm.usable || picked == Some(arm.name), widgets::toggle(&label, picked == Some(arm.name)));
        if traced(&arm.name, button)
            .on_hover_text("Attack with this. With none picked, the best for the target is used")
            .clicked()
        {
            app.controls.weapon = (picked != Some(arm.name)).then_some((unit, arm.name));
        }
    }
}

fn skill_buttons(app: &mut App, ui: &mut Ui, user: Actor) -> Vec<Action> {
    let battle = app.session.view();
    let mut actions = Vec::new();
    let mover = |actor| if let Actor::Unit(unit) = actor { battle.state().mover(unit) } else { actor };
    let is_active = app
        .session
        .battle()
        .active()
        .is_some_and(|entry| [entry.actor, mover(entry.actor)].contains(&user) || entry.actor == mover(user));
    for &skill in skills::skills_of(battle, user) {
        let about = &battle.rules().skills[skill].about;
        let wait = battle.state().cooldown(user, skill);
        let ready = skills::check_ready(battle, user, skill, battle.phase()).map_err(|why| why.to_string());
        let ready = ready.and_then(|()| is_active.then_some(()).ok_or("it is not its turn".to_owned()));
        let label = if wait > 0 { format!("{} ({wait})", about.name) } else { about.name.clone() };
        let response =
            ui.add_enabled(ready.is_ok(), widgets::toggle(&label, app.controls.aim == Some(Aim::Skill(user, skill))));
        let why_not = format!("{}\nNot now: {}", about.description, ready.err().unwrap_or_default());
        if traced(&skill, response).on_hover_text(&about.description).on_disabled_hover_text(why_not).clicked() {
            actions.extend(app.controls.use_skill(&app.session, user, skill));
        }
    }
    actions
}
