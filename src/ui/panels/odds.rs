//! The live odds: the figure, its baseline, and the curve of a number.

use super::rules::shown;
use super::widgets::{self, heading, traced};
use crate::rules::Battle;
use crate::rules::content::Kind;
use crate::rules::state::{SideId, UnitId};
use crate::script::authoring::Number;
use crate::ui::app::App;
use crate::ui::table::odds::{Curve, Tally};
use crate::ui::theme::{self, BAD, FAINT, GOLD, TEXT, side_ink};
use egui::{Align2, FontId, RichText, Sense, Shape, Ui, pos2, vec2};

/// The player's, or else the first.
fn side_of_interest(app: &App) -> SideId {
    app.session.view().sides().find(|&side| app.session.is_human(side)).unwrap_or(SideId(0))
}

fn figure(tally: &Tally, side: SideId) -> [String; 2] {
    let [low, high] = tally.interval(side);
    match tally.battles {
        0 => ["…".to_owned(), String::new()],
        _ => [format!("{:.0}%", 100.0 * tally.share(side)), format!("±{:.0}", (50.0 * (high - low)).max(1.0))],
    }
}

/// For the top bar.
pub fn in_brief(app: &App, ui: &mut Ui) {
    let Some(findings) = app.odds.now() else { return };
    let side = side_of_interest(app);
    let tally = &findings.tallies[0];
    let [share, margin] = figure(tally, side);
    let [low, high] = tally.interval(side).map(|bound| 100.0 * bound);
    let name = &app.session.view()[side].name;
    let text = RichText::new(format!("wins {share} {margin}")).font(theme::bold(13.5)).color(side_ink(side));
    let against = if app.session.game.watchers().is_some() { " and only the enemies in sight" } else { "" };
    let hint = format!(
        "{name} wins {share} of {} battles played on from here, with stances on every side{against}: {low:.0} to {high:.0}%, 95 times in 100",
        tally.battles
    );
    ui.add_sized([100.0, 20.0], egui::Label::new(text)).on_hover_text(hint);
    crate::ui::trace(|| format!("odds {share} {margin} of {}", tally.battles));
}

fn draw_curve(ui: &mut Ui, curve: &Curve, side: SideId, now: f64) {
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::hover());
    let Some((low, high)) = curve
        .points
        .first()
        .zip(curve.points.last())
        .map(|(first, last)| (first.0, last.0))
        .filter(|(low, high)| low < high)
    else {
        return;
    };
    let rect = whole.with_max_y(whole.bottom() - 14.0).shrink(3.0);
    let painter = ui.painter();
    let at = |value: f64, share: f64| {
        rect.lerp_inside(vec2(((value - low) / (high - low)).clamp(0.0, 1.0) as f32, 1.0 - share as f32))
    };
    let note = |place, corner, text: String| painter.text(place, corner, text, FontId::proportional(10.5), FAINT);
    for pair in curve.points.windows(2) {
        let corner = |(point, bound): (usize, usize)| at(pair[point].0, pair[point].1.interval(side)[bound]);
        let mut band = egui::Mesh::default();
        [(0, 0), (0, 1), (1, 1), (1, 0)]
            .map(corner)
            .into_iter()
            .for_each(|place| band.colored_vertex(place, GOLD.gamma_multiply(0.16)));
        band.indices.extend([0, 1, 2, 0, 2, 3]);
        painter.add(band);
    }
    painter.extend(Shape::dashed_line(&[at(low, 0.5), at(high, 0.5)], (1.0, FAINT), 3.0, 3.0));
    painter.add(Shape::line(
        curve.points.iter().map(|(value, tally)| at(*value, tally.share(side))).collect(),
        (1.8, GOLD),
    ));
    painter.vline(at(now, 0.0).x, rect.y_range(), (1.0, TEXT));
    curve.even_at(side).into_iter().for_each(|even| _ = painter.circle_filled(at(even, 0.5), 3.5, GOLD));
    note(at(low, 0.5), Align2::LEFT_BOTTOM, "50%".to_owned());
    note(pos2(rect.left(), whole.bottom()), Align2::LEFT_BOTTOM, shown(&curve.number, low));
    note(pos2(rect.right(), whole.bottom()), Align2::RIGHT_BOTTOM, shown(&curve.number, high));
}

/// Whether a side and its enemies both field the unit or formation that a number belongs to.
fn is_on_both_sides(battle: &Battle, side: SideId, number: &Number) -> bool {
    let has_it = |&unit: &UnitId| match number.kind {
        Kind::Unit => battle[unit].kind == number.id,
        Kind::Formation => battle[unit].formation().is_some_and(|body| battle[body].kind == number.id),
        _ => false,
    };
    [true, false]
        .into_iter()
        .all(|is_ours| battle.units().filter(has_it).any(|unit| battle.is_friend(side, unit) == is_ours))
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(findings) = app.odds.now() else { return };
    let side = side_of_interest(app);
    let tally = &findings.tallies[0];
    let baseline = app.odds.baseline();
    let name = &app.session.view()[side].name;
    match app.odds.curve() {
        None if app.session.game.watchers().is_some() => heading(ui, format!("{name} beats those in sight")),
        None => heading(ui, format!("{name} wins from here")),
        Some(curve) => {
            heading(ui, format!("{name} wins, by {}", super::rules::label(&curve.number).to_lowercase()));
            let turned = app.session.desk.turned.iter().find(|(number, _)| number.path() == curve.number.path());
            draw_curve(ui, &curve, side, turned.map_or(curve.number.value, |turned| turned.1));
            let even = curve.even_at(side).map(|even| format!("Even at about {}", shown(&curve.number, even)));
            let otherwise = match curve.is_known() {
                true if is_on_both_sides(app.session.view(), side, &curve.number) => "Never even: the enemy has it too",
                true => "Not even anywhere in this range",
                false => "Counting…",
            };
            ui.label(RichText::new(even.unwrap_or(otherwise.to_owned())).color(GOLD));
        }
    }
    let [share, margin] = figure(tally, side);
    ui.horizontal(|ui| {
        ui.add_sized([66.0, 34.0], egui::Label::new(RichText::new(share).font(theme::bold(26.0)).color(TEXT)));
        let draws = if tally.draws > 0 { format!(", {} drawn", tally.draws) } else { String::new() };
        let pinned = baseline
            .as_ref()
            .filter(|pinned| pinned.battles > 0)
            .map(|pinned| format!("\n{} under the pinned rules", figure(pinned, side).join(" ")));
        ui.label(
            RichText::new(format!("{margin} from {} battles{draws}{}", tally.battles, pinned.unwrap_or_default()))
                .size(11.5)
                .color(FAINT),
        );
    });
    if let Some(problem) = app.odds.baseline_problem() {
        ui.colored_label(BAD, "The pinned rules cannot play this position").on_hover_text(problem);
    }
    findings.problem.iter().for_each(|problem| drop(ui.colored_label(BAD, problem)));
    ui.horizontal(|ui| {
        let pin = ui
            .add(widgets::toggle("Pin", baseline.is_some()))
            .on_hover_text("Keep the rules as they are now, to compare with");
        if traced("Pin", pin).clicked() {
            app.odds.pin(baseline.is_none().then_some(&app.session));
        }
        let heat =
            ui.add(widgets::toggle("Where men fall", app.odds.shows_deaths)).on_hover_text("Over all these battles");
        app.odds.shows_deaths ^= traced("Where men fall", heat).clicked();
    });
}
