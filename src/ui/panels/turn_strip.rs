//! The order of the phase.

use super::widgets;
use crate::rules::content::Stat;
use crate::rules::state::Phase;
use crate::rules::turn::initiative;
use crate::rules::{format_number, stats};
use crate::ui::app::App;
use crate::ui::render::soldiers::Figure;
use egui::{Align2, Color32, FontId, RichText, Ui, vec2};

const TOKEN: f32 = 30.0;

pub fn show(app: &mut App, ui: &mut Ui, width: f32) {
    let art = app.art();
    let battle = app.session.view();
    let rule =
        if battle.phase() == Phase::Move { "The lowest roll\nmoves first" } else { "The highest roll\nstrikes first" };
    let mut picked = None;
    ui.horizontal_top(|ui| {
        ui.label(RichText::new(rule).size(11.5));
        ui.spacing_mut().item_spacing.x = 4.0;
        let room = ((width - 130.0) / (TOKEN + 4.0)).max(0.0) as usize;
        let mut queue =
            battle.state().phase_queue().filter_map(|actor| Some((actor, initiative::roller_of(battle, actor)?)));
        for (place, (actor, unit)) in queue.by_ref().take(room).enumerate() {
            let is_active = place == 0 && app.session.battle().active().is_some_and(|entry| entry.actor == actor);
            let response = widgets::token(ui, &art, Figure::of(&art, &battle[unit]), TOKEN, is_active);
            let roll = format_number(battle[unit].turn.roll);
            ui.painter().text(
                response.rect.center_bottom() - vec2(0.0, 2.0),
                Align2::CENTER_TOP,
                &roll,
                FontId::proportional(10.5),
                Color32::LIGHT_GRAY,
            );
            let reason = || {
                let initiative = stats::value(battle, unit, Stat::Initiative);
                let weight = stats::value(battle, unit, Stat::ArmourWeight);
                let die = format_number(battle[unit].turn.roll - initiative + weight);
                format!(
                    "{}\nroll {roll} = initiative {} - armour weight {} + {die}",
                    battle.label(actor),
                    format_number(initiative),
                    format_number(weight)
                )
            };
            picked = picked.or(response.on_hover_ui(|ui| drop(ui.label(reason()))).clicked().then_some(actor));
        }
        let more = queue.take(999).count();
        if more > 0 {
            let text = if more < 999 { format!("+{more}") } else { "+999…".to_owned() };
            ui.painter().text(
                ui.cursor().left_center(),
                Align2::LEFT_CENTER,
                text,
                FontId::proportional(13.0),
                Color32::GRAY,
            );
        }
    });
    if let Some(actor) = picked {
        app.controls.select(battle, actor);
        app.camera.reveal(battle.state().place_of(actor));
    }
}
