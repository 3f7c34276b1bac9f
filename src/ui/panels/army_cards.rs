//! A card for each of the player's formations, down the left of the field.

use crate::rules::command::orders;
use crate::rules::state::{FormationId, Order, UnitId};
use crate::rules::{Battle, capitalised, stats};
use crate::ui::intent::{FieldIntent, Intents};
use crate::ui::panels::layout::{self, ARMY_CARDS_WIDTH, MARGIN, TOP_BAR_HEIGHT};
use crate::ui::panels::troops;
use crate::ui::panels::widgets::traced;
use crate::ui::render::canvas::Canvas;
use crate::ui::render::gauges::readings;
use crate::ui::render::soldiers::Figure;
use crate::ui::theme::{self, BAD, FAINT, GOLD, PANEL, TEXT};
use crate::ui::view::View;
use egui::text::LayoutJob;
use egui::{
    Align2, Area, Color32, FontId, Id, Pos2, Rect, Response, ScrollArea, Sense, StrokeKind, Ui, Vec2, pos2, vec2,
};

const CARD: Vec2 = vec2(ARMY_CARDS_WIDTH - MARGIN - 4.0, 54.0);
const GAP: f32 = 3.0;
const TOKEN_SIZE: f32 = 30.0;
/// Where the words and bars begin, from the card's left edge.
const TEXT_LEFT: f32 = 40.0;
const MOST_GAUGES: usize = 2;
/// The row of orders lies over this much of the field's foot.
const ROOM_FOR_ORDERS: f32 = 42.0;

pub fn show(context: &egui::Context, view: View, intents: &mut Intents) {
    if !layout::has_army_cards(view) {
        return;
    }
    let battle = view.battle();
    let own: Vec<FormationId> = battle.formations().filter(|&id| view.games().is_human(battle[id].side)).collect();
    let height = view.field.camera.focus.height() - ROOM_FOR_ORDERS;

    Area::new(Id::unique("army cards")).fixed_pos(pos2(MARGIN, TOP_BAR_HEIGHT)).show(context, |ui| {
        ui.spacing_mut().item_spacing.y = GAP;
        let list = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        list.show_rows(ui, CARD.y, own.len() + 1, |ui, rows| {
            for row in rows {
                match own.get(row) {
                    Some(&formation) => formation_card(ui, view, formation, intents),
                    None => loose_card(ui, view, intents),
                }
            }
        });
    });
}

fn blank_card(ui: &mut Ui, name: &str, is_selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
    let fill = if response.hovered() { Color32::from_gray(56) } else { PANEL };
    let rim = if is_selected { GOLD } else { Color32::from_gray(52) };
    ui.painter().rect(rect, 7.0, fill, (1.5, rim), StrokeKind::Inside);
    traced(&format!("card {name}"), response)
}

/// Draws as much of one line as fits between `corner` and the card's right edge.
fn write(ui: &Ui, card: Rect, corner: Pos2, text: &str, font: FontId, colour: Color32) {
    let mut line = LayoutJob::simple(text.to_owned(), font, colour, card.right() - corner.x - 4.0);
    line.wrap.max_rows = 1;
    line.wrap.break_anywhere = true;
    ui.painter().galley(corner, ui.painter().layout_job(line), colour);
}

/// Draws a figure, with the number of men under it, and the name beside it.
fn draw_head(ui: &Ui, view: View, card: Rect, figure: Figure, name: &str, men: usize) {
    let token = Rect::from_min_size(card.min + vec2(5.0, 5.0), Vec2::splat(TOKEN_SIZE));
    ui.painter().rect_filled(token, 5.0, troops::GRASS);
    let mut canvas = Canvas::default();
    figure.draw(&mut canvas, token.center(), 0.8 * TOKEN_SIZE);
    troops::paint(&ui.painter().with_clip_rect(token), &view.field.art, &canvas);
    ui.painter().text(token.center_bottom() + vec2(0.0, 1.0), Align2::CENTER_TOP, men, theme::bold(12.0), TEXT);
    write(ui, card, card.min + vec2(TEXT_LEFT, 3.0), name, theme::bold(12.0), TEXT);
}

fn formation_card(ui: &mut Ui, view: View, id: FormationId, intents: &mut Intents) {
    let battle = view.battle();
    let Some(commander) = battle.commander(id) else { return };
    let name = battle.label(id.into());
    let is_selected = battle[id].members().all(|unit| view.field.controls.selection.contains(&unit));
    let response = blank_card(ui, &name, is_selected);
    let card = response.rect;

    let troops = battle[id].title.map_or(battle[commander].kind, |title| title.troops);
    let figure = Figure::at_rest(view.field.art.look(troops), battle[id].side, battle[id].facing);
    draw_head(ui, view, card, figure, &name, battle[id].members().count());
    let mut hint = vec![format!("{name}, in {}", battle.rules().formations.name(battle[id].kind))];
    draw_gauges(ui, battle, id, card, &mut hint);
    let (doing, colour) = activity(battle, id);
    write(ui, card, card.min + vec2(TEXT_LEFT, 35.0), &doing, FontId::proportional(11.0), colour);

    hint.push("Click to select, Shift-click to add, or double-click to go there.".to_owned());
    let response = response.on_hover_text(hint.join("\n"));
    if response.double_clicked() {
        intents.push(FieldIntent::LookAt(battle[id].anchor));
    } else if response.clicked() {
        intents.push(FieldIntent::Pick { actor: id.into(), adds: ui.input(|input| input.modifiers.shift) });
    }
}

/// Draws a bar for each gauge, and adds its reading in words to `hint`.
fn draw_gauges(ui: &Ui, battle: &Battle, id: FormationId, card: Rect, hint: &mut Vec<String>) {
    let shown = readings(battle, id.into()).filter_map(|(gauge, reading)| Some((gauge, reading.ok()?)));
    for (row, (gauge, reading)) in shown.take(MOST_GAUGES).enumerate() {
        let corner = card.min + vec2(TEXT_LEFT, 22.0 + 7.0 * row as f32);
        let bar = Rect::from_min_size(corner, vec2(card.width() - TEXT_LEFT - 8.0, 5.0));
        ui.painter().rect_filled(bar, 2.0, Color32::from_gray(72));
        let filled = bar.with_max_x(bar.left() + bar.width() * reading.share as f32);
        ui.painter().rect_filled(filled, 2.0, theme::colour(reading.colour.unwrap_or(gauge.colour)));

        let label = reading.label.as_ref().map(|label| format!(", {label}")).unwrap_or_default();
        hint.push(format!("{}: {:.0}%{label}", gauge.about.name, 100.0 * reading.share));
    }
}

/// What a formation is doing, in a few words, and their colour.
fn activity(battle: &Battle, id: FormationId) -> (String, Color32) {
    let rules = battle.rules();
    if battle.outcome().is_some() {
        return ("Standing".to_owned(), FAINT);
    }
    if let Some(status) = orders::status_ignoring_player(battle, id.into()) {
        return (capitalised(&status.about.name), BAD);
    }
    let words = match battle.state().order_of(id.into()) {
        Some(Order::Move(journey)) if journey.withdraws => "Withdrawing".to_owned(),
        Some(Order::Move(_)) => "Moving".to_owned(),
        Some(Order::Attack { assault, .. }) => match assault.quarry {
            Some(quarry) if battle.state().knows(quarry) => format!("Attacking {}", battle.label(quarry)),
            _ => "Attacking".to_owned(),
        },
        Some(&Order::Skill(skill, _)) => format!("Using {}", rules.skills.name(skill)),
        None => return (activity_without_order(battle, id), FAINT),
    };
    (words, GOLD)
}

fn activity_without_order(battle: &Battle, id: FormationId) -> String {
    let formation = &battle[id];
    let is_beside_an_enemy =
        |unit: UnitId| battle.occupancy().enemies_around(formation.side, battle[unit].at).next().is_some();
    if formation.members().any(is_beside_an_enemy) {
        return "Fighting".to_owned();
    }
    match formation.stance {
        Some(stance) => battle.rules().stances.name(stance).to_owned(),
        None if battle[formation.side].commander.is_some() => "Under the commander".to_owned(),
        None => "No orders".to_owned(),
    }
}

/// One card stands for all the player's men who are in no formation.
fn loose_card(ui: &mut Ui, view: View, intents: &mut Intents) {
    let battle = view.battle();
    let is_own_and_loose = |&unit: &UnitId| battle[unit].seat.is_none() && view.games().is_human(battle[unit].side);
    let loose: Vec<UnitId> = battle.units().filter(is_own_and_loose).collect();
    let Some(&first) = loose.first() else { return };
    let running = loose.iter().filter(|&&unit| stats::flees(battle, unit)).count();

    let is_selected = loose.iter().all(|unit| view.field.controls.selection.contains(unit));
    let response = blank_card(ui, "Loose men", is_selected);
    let card = response.rect;
    draw_head(ui, view, card, Figure::of(&view.field.art, &battle[first]), "Loose men", loose.len());
    let (words, colour) =
        if running > 0 { (format!("{running} running away"), BAD) } else { ("In no formation".to_owned(), FAINT) };
    write(ui, card, card.min + vec2(TEXT_LEFT, 22.0), &words, FontId::proportional(11.0), colour);

    if response.double_clicked() {
        intents.push(FieldIntent::LookAt(battle[first].at));
    } else if response.clicked() {
        intents.push(FieldIntent::SelectLoose);
    }
}
