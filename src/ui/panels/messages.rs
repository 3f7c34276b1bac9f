//! What the player must be told, over the board: faults, a reload that is held back, mods' words, notices, and the controls.

use super::widgets::{heading, source, traced};
use crate::rules::state::Topic;
use crate::ui::app::{App, Mode};
use crate::ui::input::keys::HELP;
use crate::ui::theme::{BAD, GOLD, GOOD, side_ink};
use egui::{Align2, Area, Frame, RichText, Stroke, Ui, vec2};

pub fn show(app: &mut App, context: &egui::Context) {
    let viewport = app.camera.focus;
    let status = &app.session.status;
    if !status.errors.is_empty()
        || status.failure.is_some()
        || status.held_back.is_some()
        || app.session.frozen.is_some()
    {
        Area::new("trouble".into()).pivot(Align2::CENTER_TOP).fixed_pos(viewport.center_top() + vec2(0.0, 8.0)).show(
            context,
            |ui| {
                Frame::popup(ui.style()).stroke(Stroke::new(1.5, BAD)).show(ui, |ui| {
                    ui.set_width((viewport.width() - 60.0).clamp(100.0, 680.0));
                    trouble(app, ui);
                });
            },
        );
    }
    briefing(app, context);
    if let Some(notice) = &app.notice {
        let area = Area::new("notice".into())
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(viewport.center_bottom() - vec2(0.0, 48.0));
        area.interactable(false).show(context, |ui| {
            let ink = if notice.is_refusal { BAD } else { GOOD };
            let text = ui.painter().layout(
                notice.text.clone(),
                egui::FontId::proportional(14.0),
                ink,
                (viewport.width() - 60.0).max(100.0),
            );
            Frame::popup(ui.style()).show(ui, |ui| ui.label(text));
        });
    }
    let help = egui::Window::new("Controls")
        .open(&mut app.panels.help_open)
        .collapsible(false)
        .resizable(false)
        .default_width(520.0);
    help.anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0)).show(context, |ui| {
        egui::Grid::new("controls").min_row_height(14.0).spacing([24.0, 1.0]).show(ui, |ui| {
            for (title, rows) in HELP {
                ui.label(RichText::new(title).strong().color(GOLD));
                ui.end_row();
                for (keys, meaning) in rows {
                    ui.strong(*keys);
                    ui.label(*meaning);
                    ui.end_row();
                }
            }
        });
        ui.separator();
        ui.label("Amber chevrons mark tiles that an enemy holds: two in front of him, one at his side. Entering either ends a move.\nA dashed line is the reach of a spear.");
    });
}

/// The objective, what mods have said on this turn or else the last, and any overlay that fails.
fn briefing(app: &App, context: &egui::Context) {
    const MOST_SHOWN: usize = 4;
    let battle = app.session.view();
    let viewport = app.camera.focus;
    let objective = app.session.opened.scenario.objective(battle);
    let said = &battle.state().messages;
    let latest = said.last().map_or(0, |message| message.turn).max(battle.turn() - 1);
    let recent = said[said.len().saturating_sub(MOST_SHOWN)..].iter().filter(|message| message.turn == latest);
    let mut lines: Vec<RichText> =
        (!objective.is_empty()).then(|| RichText::new(objective).color(GOLD)).into_iter().collect();
    lines.extend(recent.map(|message| RichText::new(&*message.text).color(egui::Color32::WHITE)));
    for side in battle.sides() {
        let plan = battle.state().reasons.get(&Topic::Plan(side));
        lines.extend(plan.map(|plan| RichText::new(format!("{} is {plan}", battle[side].name)).color(side_ink(side))));
    }
    lines.extend(
        super::log::last_reason(app).filter(|_| app.mode == Mode::Design).map(|why| RichText::new(why).italics()),
    );
    lines.extend(app.renderer.drawings.faults().map(|fault| RichText::new(fault.to_string()).color(BAD)));
    if !lines.is_empty() && !app.is_editing() && battle.outcome().is_none() {
        let area = Area::new("briefing".into())
            .pivot(Align2::CENTER_TOP)
            .fixed_pos(viewport.center_top())
            .order(egui::Order::Background);
        area.interactable(false).show(context, |ui| {
            let font = egui::TextStyle::Body;
            let width = (viewport.width() - 480.0).clamp(200.0, 620.0);
            let wrapped = |ui: &Ui, line: RichText| {
                egui::WidgetText::from(line).into_galley(ui, Some(egui::TextWrapMode::Wrap), width, font.clone())
            };
            Frame::popup(ui.style())
                .multiply_with_opacity(0.88)
                .show(ui, |ui| lines.into_iter().for_each(|line| drop(ui.label(wrapped(ui, line)))));
        });
    }
}

fn trouble(app: &mut App, ui: &mut Ui) {
    let session = &mut app.session;
    if let Some(why) = &session.frozen {
        ui.colored_label(BAD, format!("This is the last position, which cannot be played on: {why}"));
    }
    if let Some(first) = session.status.errors.first() {
        ui.strong("The mods have a mistake, so the old rules stay");
        source(ui, first, BAD);
        if session.status.errors.len() > 1 {
            ui.weak(format!("and {} more, in the Mods panel", session.status.errors.len() - 1));
        }
    } else if let Some(failure) = &session.status.failure {
        ui.strong("A mod failed. The battle is as it was, and waits until the mod is mended");
        source(ui, failure, BAD);
        session.status.failure.take_if(|_| ui.button("Try again").clicked());
    }
    if let Some(held_back) = &session.status.held_back {
        heading(ui, "The reload is held back");
        held_back.losses.iter().take(6).for_each(|loss| drop(ui.label(loss)));
        ui.horizontal(|ui| {
            if traced("Apply anyway", ui.button("Apply anyway")).clicked() {
                session.apply_anyway();
                app.controls.tidy(session.view());
            }
            session.status.held_back.take_if(|_| ui.button("Keep the old rules").clicked());
        });
    }
}
