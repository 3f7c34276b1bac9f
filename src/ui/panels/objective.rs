//! The lines at the top of the field: the objective, what mods have lately said, the commanders' plans, and any overlay
//! that fails.

use crate::rules::state::Topic;
use crate::ui::intent::Mode;
use crate::ui::panels::log;
use crate::ui::theme::{BAD, GOLD, side_ink};
use crate::ui::view::View;
use egui::{Align2, Area, Color32, Frame, Id, Order, RichText, TextStyle, TextWrapMode, WidgetText};

const MOST_MESSAGES: usize = 4;

fn lines(view: View) -> Vec<RichText> {
    let battle = view.battle();
    let mut lines = Vec::new();
    let objective = view.games().scenario().objective(battle);
    if !objective.is_empty() {
        lines.push(RichText::new(objective).color(GOLD));
    }

    // The messages are those of this turn or, if it has none yet, of the one before.
    let messages = &battle.state().messages;
    let turn = messages.last().map_or(0, |message| message.turn).max(battle.turn() - 1);
    for message in &messages[messages.len().saturating_sub(MOST_MESSAGES)..] {
        if message.turn == turn {
            lines.push(RichText::new(&*message.text).color(Color32::WHITE));
        }
    }

    for side in battle.sides() {
        if let Some(plan) = battle.state().reasons.get(&Topic::Plan(side)) {
            lines.push(RichText::new(format!("{} is {plan}", battle[side].name)).color(side_ink(side)));
        }
    }
    if view.mode == Mode::Design
        && let Some(why) = log::latest_reason(view)
    {
        lines.push(RichText::new(why).italics());
    }
    for fault in view.field.renderer.drawings.faults() {
        lines.push(RichText::new(fault.to_string()).color(BAD));
    }
    lines
}

pub fn show(context: &egui::Context, view: View) {
    if view.is_editing || view.battle().outcome().is_some() {
        return;
    }
    let lines = lines(view);
    if lines.is_empty() {
        return;
    }

    let free = view.field.camera.focus;
    let width = (free.width() - 480.0).clamp(200.0, 620.0);
    let area = Area::new(Id::unique("objective")).pivot(Align2::CENTER_TOP).fixed_pos(free.center_top());
    area.order(Order::Background).interactable(false).show(context, |ui| {
        Frame::popup(ui.style()).multiply_with_opacity(0.88).show(ui, |ui| {
            for line in lines {
                let wrapped = WidgetText::from(line).into_galley(ui, Some(TextWrapMode::Wrap), width, TextStyle::Body);
                ui.label(wrapped);
            }
        });
    });
}
