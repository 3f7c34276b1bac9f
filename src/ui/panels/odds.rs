//! The live odds: the figure, its baseline, and the curve of a number.

use crate::rules::Battle;
use crate::rules::content::Kind;
use crate::rules::state::{SideId, UnitId};
use crate::script::authoring::Number;
use crate::ui::background::odds::Curve;
use crate::ui::background::odds_count::{Findings, Tally};
use crate::ui::intent::{Intents, OddsIntent};
use crate::ui::panels::number_format;
use crate::ui::panels::widgets::{self, heading, traced};
use crate::ui::theme::{self, BAD, FAINT, GOLD, TEXT, side_ink};
use crate::ui::trace::trace;
use crate::ui::view::View;
use egui::{Align2, FontId, Label, Mesh, RichText, Sense, Shape, Ui, pos2, vec2};

/// The odds are given for the player's side, or else for the first.
fn side_of_interest(view: View) -> SideId {
    view.battle().sides().find(|&side| view.games().is_human(side)).unwrap_or(SideId(0))
}

fn format_share(tally: &Tally, side: SideId) -> String {
    if tally.battles == 0 { "…".to_owned() } else { format!("{:.0}%", 100.0 * tally.share(side)) }
}

fn format_margin(tally: &Tally, side: SideId) -> String {
    let [low, high] = tally.interval(side);
    if tally.battles == 0 { String::new() } else { format!("±{:.0}", (50.0 * (high - low)).max(1.0)) }
}

/// The figure alone, for the top bar.
pub fn show_in_brief(ui: &mut Ui, view: View) {
    let Some(findings) = view.odds.now() else { return };
    let side = side_of_interest(view);
    let tally = &findings.tallies[0];
    let share = format_share(tally, side);
    let margin = format_margin(tally, side);

    let [low, high] = tally.interval(side).map(|bound| 100.0 * bound);
    let name = &view.battle()[side].name;
    let against = if view.game().watchers().is_some() { " and only the enemies in sight" } else { "" };
    let hint = format!(
        "{name} wins {share} of {} battles played on from here, with stances on every side{against}: \
         {low:.0} to {high:.0}%, 95 times in 100",
        tally.battles
    );
    let text = RichText::new(format!("wins {share} {margin}")).font(theme::bold(13.5)).color(side_ink(side));
    ui.add_sized([100.0, 20.0], Label::new(text)).on_hover_text(hint);
    trace(|| format!("odds {share} {margin} of {}", tally.battles));
}

/// `numbers` are those on show, with the values in force. The curve marks the value of its own among them.
pub fn show(ui: &mut Ui, view: View, numbers: &[Number], intents: &mut Intents) {
    let Some(findings) = view.odds.now() else { return };
    let side = side_of_interest(view);
    let name = &view.battle()[side].name;
    if let Some(curve) = view.odds.curve() {
        heading(ui, format!("{name} wins, by {}", number_format::label(&curve.number).to_lowercase()));
        let in_force = numbers.iter().find(|number| number.path() == curve.number.path()).unwrap_or(&curve.number);
        draw_curve(ui, &curve, side, in_force.value);
        ui.colored_label(GOLD, describe_crossing(view.battle(), &curve, side));
    } else if view.game().watchers().is_some() {
        heading(ui, format!("{name} beats those in sight"));
    } else {
        heading(ui, format!("{name} wins from here"));
    }

    let baseline = view.odds.baseline();
    ui.horizontal(|ui| show_figure(ui, &findings.tallies[0], baseline.as_ref(), side));
    if let Some(Findings { problem: Some(problem), .. }) = &baseline {
        ui.colored_label(BAD, "The pinned rules cannot play this position").on_hover_text(problem);
    }
    if let Some(problem) = &findings.problem {
        ui.colored_label(BAD, problem);
    }
    ui.horizontal(|ui| show_buttons(ui, baseline.is_some(), view.odds.shows_deaths, intents));
}

fn show_figure(ui: &mut Ui, tally: &Tally, baseline: Option<&Findings>, side: SideId) {
    let share = RichText::new(format_share(tally, side)).font(theme::bold(26.0)).color(TEXT);
    ui.add_sized([66.0, 34.0], Label::new(share));

    let mut details = format!("{} from {} battles", format_margin(tally, side), tally.battles);
    if tally.draws > 0 {
        details += &format!(", {} drawn", tally.draws);
    }
    if let Some(pinned) = baseline.map(|baseline| &baseline.tallies[0])
        && pinned.battles > 0
    {
        details += &format!("\n{} {} under the pinned rules", format_share(pinned, side), format_margin(pinned, side));
    }
    ui.label(RichText::new(details).size(11.5).color(FAINT));
}

fn show_buttons(ui: &mut Ui, is_pinned: bool, shows_deaths: bool, intents: &mut Intents) {
    let pin = traced("Pin", ui.add(widgets::toggle("Pin", is_pinned)));
    if pin.on_hover_text("Keep the rules as they are now, to compare with").clicked() {
        intents.push(if is_pinned { OddsIntent::Unpin } else { OddsIntent::Pin });
    }
    let heat = traced("Where men fall", ui.add(widgets::toggle("Where men fall", shows_deaths)));
    if heat.on_hover_text("Over all these battles").clicked() {
        intents.push(OddsIntent::ShowDeaths(!shows_deaths));
    }
}

fn describe_crossing(battle: &Battle, curve: &Curve, side: SideId) -> String {
    if let Some(even) = curve.even_at(side) {
        format!("Even at about {}", number_format::format(&curve.number, even))
    } else if !curve.is_known() {
        "Counting…".to_owned()
    } else if is_on_both_sides(battle, side, &curve.number) {
        "Never even: the enemy has it too".to_owned()
    } else {
        "Not even anywhere in this range".to_owned()
    }
}

/// Whether a side and its enemies both field the unit or formation that a number belongs to.
fn is_on_both_sides(battle: &Battle, side: SideId, number: &Number) -> bool {
    let has_it = |&unit: &UnitId| match number.kind {
        Kind::Unit => battle[unit].kind == number.id,
        Kind::Formation => battle[unit].formation().is_some_and(|formation| battle[formation].kind == number.id),
        _ => false,
    };
    let holders: Vec<UnitId> = battle.units().filter(has_it).collect();
    holders.iter().any(|&unit| battle.is_friend(side, unit))
        && holders.iter().any(|&unit| !battle.is_friend(side, unit))
}

/// Draws the side's share of wins against the number, in a band of its 95% interval, with a line at the value `now`.
fn draw_curve(ui: &mut Ui, curve: &Curve, side: SideId, now: f64) {
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::hover());
    let [first, .., last] = &curve.points[..] else { return };
    let low = first.value;
    let high = last.value;
    let rect = whole.with_max_y(whole.bottom() - 14.0).shrink(3.0);
    let at = |value: f64, share: f64| {
        let across = ((value - low) / (high - low)).clamp(0.0, 1.0);
        rect.lerp_inside(vec2(across as f32, 1.0 - share as f32))
    };

    let mut band = Mesh::default();
    for (index, point) in curve.points.iter().enumerate() {
        for bound in point.tally.interval(side) {
            band.colored_vertex(at(point.value, bound), GOLD.gamma_multiply(0.16));
        }
        if index > 0 {
            let lower = 2 * index as u32;
            band.add_triangle(lower - 2, lower - 1, lower);
            band.add_triangle(lower - 1, lower, lower + 1);
        }
    }
    let painter = ui.painter();
    painter.add(band);
    painter.extend(Shape::dashed_line(&[at(low, 0.5), at(high, 0.5)], (1.0, FAINT), 3.0, 3.0));
    let line = curve.points.iter().map(|point| at(point.value, point.tally.share(side))).collect();
    painter.add(Shape::line(line, (1.8, GOLD)));
    painter.vline(at(now, 0.0).x, rect.y_range(), (1.0, TEXT));
    if let Some(even) = curve.even_at(side) {
        painter.circle_filled(at(even, 0.5), 3.5, GOLD);
    }

    let note = |place, corner, text: String| painter.text(place, corner, text, FontId::proportional(10.5), FAINT);
    note(at(low, 0.5), Align2::LEFT_BOTTOM, "50%".to_owned());
    note(pos2(rect.left(), whole.bottom()), Align2::LEFT_BOTTOM, number_format::format(&curve.number, low));
    note(pos2(rect.right(), whole.bottom()), Align2::RIGHT_BOTTOM, number_format::format(&curve.number, high));
}
