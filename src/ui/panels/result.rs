//! Who won and why, and where the battle turned.

use crate::rules::state::UnitId;
use crate::rules::stats::flees;
use egui::{Align2, RichText, Sense, Ui, vec2};
use std::collections::BTreeMap;

use super::timeline;
use super::widgets::{self, heading, traced};
use crate::history::{Game, LogEntry, Summary};
use crate::rules::state::Life;
use crate::rules::{Battle, capitalised};
use crate::ui::app::{App, Mode};
use crate::ui::theme::{self, FAINT, GOLD, side_ink};

const MOST_POINTS: usize = 6;

/// What mods have noted, each with its turn, and how many fell in each turn.
fn notes_and_deaths(game: &Game) -> (Vec<(u32, String)>, BTreeMap<u32, usize>) {
    let mut turn = 1;
    let mut notes = Vec::new();
    let mut fallen = BTreeMap::new();
    for deed in &game.record().deeds {
        match deed {
            LogEntry::Turn(next) => turn = *next,
            LogEntry::Note(text) | LogEntry::About(_, text) => notes.push((turn, capitalised(text))),
            LogEntry::Died(_) => *fallen.entry(turn).or_insert(0) += 1,
            _ => {}
        }
    }
    (notes, fallen)
}

pub type Story = (String, Vec<(u32, String)>);

/// Why it ended, and the turning points before that: the bloodiest turn, and the notes nearest to it.
pub(in crate::ui) fn story(game: &Game) -> Story {
    let battle = game.battle();
    let (mut points, fallen) = notes_and_deaths(game);
    let why = battle.state().verdict().unwrap_or_default().to_owned();
    // What was said to the player is no turning point, and nor is what had happened before.
    let mut said: std::collections::BTreeSet<String> =
        battle.state().messages.iter().map(|message| capitalised(&message.text)).collect();
    points.retain(|(_, text)| said.insert(text.clone()));
    if let Some((worst, count)) = fallen.into_iter().max_by_key(|&(_, count)| count).filter(|&(_, count)| count > 1) {
        points.insert(0, (worst, format!("The bloodiest turn: {count} fall")));
        points.sort_by_key(|point| point.0.abs_diff(worst));
    }
    points.truncate(MOST_POINTS);
    points.sort_by_key(|point| point.0);
    (why, points)
}

/// How this battle compares with the real one that its scenario stands for, if there was one.
pub(in crate::ui) fn against_the_record(battle: &Battle) -> Vec<String> {
    let script = battle.state().script.map(|script| &battle.rules().scenarios[script]);
    let Some(recorded) = script.and_then(|script| script.recorded.as_ref()) else { return Vec::new() };
    let is_as_recorded = battle.state().winner() == Some(&recorded.winner);
    let mut lines =
        vec![format!("{} won the real battle{}.", recorded.winner, if is_as_recorded { " too" } else { "" })];
    for side in battle.sides() {
        let name = &battle[side].name;
        let men = || battle.state().units.iter().filter(|unit| unit.side == side);
        let dead = 100.0 * men().filter(|unit| unit.life == Life::Dead).count() as f64 / men().count().max(1) as f64;
        lines.push(match recorded.dead.iter().find(|(known, _)| known == name) {
            Some((_, share)) => format!("{name}: {dead:.0}% dead here, and about {:.0}% then.", 100.0 * share),
            None => format!("{name}: {dead:.0}% dead here. Its real losses are not known."),
        });
    }
    lines
}

pub fn show(app: &mut App, context: &egui::Context) {
    let battle = app.session.battle();
    let revision = Some(app.session.game.revision());
    let is_due =
        battle.outcome().is_some() && battle.state().progress.contested && app.panels.result_dismissed != revision;
    if is_due && app.mode == Mode::Play && !app.animation.is_running() && !app.panels.what_if.is_open() {
        let corner = app.camera.focus.right_center() - vec2(widgets::MARGIN, 0.0);
        widgets::card(context, "result", Align2::RIGHT_CENTER, corner, |ui| {
            ui.set_width(330.0);
            result(app, ui);
        });
    }
}

fn result(app: &mut App, ui: &mut Ui) {
    let game = &app.session.game;
    let battle = app.session.battle();
    app.panels.story.take_if(|(revision, _)| *revision != game.revision());
    let (why, points) = app.panels.story.get_or_insert_with(|| (game.revision(), story(game))).1.clone();
    ui.label(RichText::new(Summary::headline_of(battle)).font(theme::bold(20.0)).color(GOLD));
    ui.label(why);
    ui.add_space(4.0);
    for side in battle.sides().take(8) {
        let own = || (0..battle.state().units.len() as u32).map(UnitId).filter(|&unit| battle[unit].side == side);
        let running = own().filter(|&unit| battle[unit].alive() && flees(battle, unit)).count();
        let standing = battle.occupancy().living(side) as usize - running;
        let lost = battle.state().lost(side);
        let running = if running > 0 { format!(", {running} running") } else { String::new() };
        ui.colored_label(side_ink(side), format!("{}: {standing} standing{running}, {lost} lost", battle[side].name));
        let fallen = widgets::by_type(battle, own().filter(|&unit| battle[unit].life == Life::Dead));
        if !fallen.is_empty() {
            ui.label(RichText::new(format!("Fallen: {fallen}")).small().color(FAINT));
        }
    }
    let comparison = against_the_record(battle);
    if !comparison.is_empty() {
        heading(ui, "Against the record");
    }
    for line in comparison {
        ui.label(line);
    }
    heading(ui, "Strength, turn by turn");
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::hover());
    let rect = rect.shrink(3.0);
    let stops = game.last_turn() + 1;
    let mut revisited = None;
    ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, FAINT));
    for (turn, _) in &points {
        ui.painter().vline(
            rect.left() + rect.width() * *turn as f32 / (stops - 1) as f32,
            rect.y_range(),
            (1.0, GOLD.gamma_multiply(0.3)),
        );
    }
    timeline::draw_strength(ui, game, rect, stops);
    points.first().into_iter().for_each(|_| heading(ui, "Turning points"));
    for (turn, text) in &points {
        ui.horizontal(|ui| {
            revisited =
                revisited.or(ui.link(format!("Turn {turn}")).on_hover_text("Go back to it").clicked().then_some(*turn));
            ui.add(egui::Label::new(text).truncate());
        });
    }
    if revisited.is_some() && app.session.game.scrub(revisited).is_ok() {
        app.after_jump();
    }
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        if widgets::main_button(ui, "Again", vec2(80.0, 22.0)).on_hover_text("With the next seed (Enter)").clicked() {
            app.play_again();
        }
        if traced("Change the set-up", ui.button("Change the set-up")).on_hover_text("E").clicked() {
            app.switch_to(Mode::SetUp);
        }
        if traced("Clip", ui.button("Clip")).on_hover_text("Write this battle as a GIF").clicked() {
            app.write_clip();
        }
        if ui.button("Close").clicked() {
            app.panels.result_dismissed = Some(app.session.game.revision());
        }
    });
}
