//! Who plays next in this phase, in a duel.

use crate::rules::content::Stat;
use crate::rules::state::{Actor, Phase, UnitId};
use crate::rules::turn::initiative;
use crate::rules::{Battle, format_number, stats};
use crate::ui::intent::{FieldIntent, Intents};
use crate::ui::panels::troops;
use crate::ui::render::soldiers::Figure;
use crate::ui::view::View;
use egui::{Align2, Color32, FontId, Response, RichText, Ui, vec2};

const TOKEN_SIZE: f32 = 30.0;
const GAP: f32 = 4.0;
/// Those for whom there is no room are counted up to this many.
const MOST_COUNTED: usize = 999;

pub fn show(ui: &mut Ui, view: View, width: f32, intents: &mut Intents) {
    let battle = view.battle();
    let active = view.games().battle().active().map(|entry| entry.actor);
    let rule = match battle.phase() {
        Phase::Move => "The lowest roll\nmoves first",
        Phase::Attack => "The highest roll\nstrikes first",
    };
    let room = ((width - 130.0) / (TOKEN_SIZE + GAP)).max(0.0) as usize;
    let mut queue =
        battle.state().phase_queue().filter_map(|actor| Some((actor, initiative::initiative_unit(battle, actor)?)));

    ui.horizontal_top(|ui| {
        ui.label(RichText::new(rule).size(11.5));
        ui.spacing_mut().item_spacing.x = GAP;
        for (place, (actor, roller)) in queue.by_ref().take(room).enumerate() {
            let token = token_with_roll(ui, view, roller, place == 0 && active == Some(actor));
            if token.on_hover_text(explain_roll(battle, actor, roller)).clicked() {
                intents.push(FieldIntent::SelectAndReveal(actor));
            }
        }

        let more = match queue.take(MOST_COUNTED).count() {
            0 => return,
            MOST_COUNTED => format!("+{MOST_COUNTED}…"),
            count => format!("+{count}"),
        };
        ui.painter().text(
            ui.cursor().left_center(),
            Align2::LEFT_CENTER,
            more,
            FontId::proportional(13.0),
            Color32::GRAY,
        );
    });
}

fn token_with_roll(ui: &mut Ui, view: View, unit: UnitId, is_active: bool) -> Response {
    let art = &view.field.art;
    let unit = &view.battle()[unit];
    let token = troops::token(ui, art, Figure::of(art, unit), TOKEN_SIZE, is_active);
    let under = token.rect.center_bottom() - vec2(0.0, 2.0);
    let roll = format_number(unit.turn.roll);
    ui.painter().text(under, Align2::CENTER_TOP, roll, FontId::proportional(10.5), Color32::LIGHT_GRAY);
    token
}

fn explain_roll(battle: &Battle, actor: Actor, roller: UnitId) -> String {
    let roll = battle[roller].turn.roll;
    let initiative = stats::value(battle, roller, Stat::Initiative);
    let weight = stats::value(battle, roller, Stat::ArmourWeight);
    format!(
        "{}\nroll {} = initiative {} - armour weight {} + {}",
        battle.label(actor),
        format_number(roll),
        format_number(initiative),
        format_number(weight),
        format_number(roll - initiative + weight)
    )
}
