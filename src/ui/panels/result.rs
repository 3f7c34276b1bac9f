//! The card that ends a battle: who won and why, and where it turned.

use crate::history::{Game, LogEntry, Summary};
use crate::rules::state::{Life, SideId, UnitId};
use crate::rules::{Battle, capitalised};
use crate::ui::documents::games::Games;
use crate::ui::intent::{FileIntent, GameIntent, Intents, Mode, TimeIntent, WindowIntent};
use crate::ui::panels::challenge_card::next_button;
use crate::ui::panels::layout::MARGIN;
use crate::ui::panels::widgets::{self, button, heading};
use crate::ui::panels::{finale, timeline, troops};
use crate::ui::theme::{self, FAINT, GOLD, side_colour, side_ink};
use crate::ui::view::View;
use egui::{Align2, Color32, Label, RichText, Sense, Ui, vec2};
use std::collections::{BTreeMap, BTreeSet};

const MOST_TURNING_POINTS: usize = 6;
const MOST_SIDES: usize = 8;

#[derive(Debug)]
pub struct TurningPoint {
    pub turn: u32,
    pub text: String,
}

/// The bloodiest turn, and the notes that mods have logged nearest to it.
pub fn turning_points(game: &Game) -> Vec<TurningPoint> {
    // What was said to the player is no turning point, and nor is what has happened before.
    let mut said: BTreeSet<String> =
        game.battle().state().messages.iter().map(|message| capitalised(&message.text)).collect();
    let mut points = Vec::new();
    let mut deaths_by_turn = BTreeMap::new();
    let mut turn = 1;
    for entry in &game.record().log {
        match entry {
            LogEntry::Turn(next) => turn = *next,
            LogEntry::Died(_) => *deaths_by_turn.entry(turn).or_insert(0) += 1,
            LogEntry::Note(text) | LogEntry::About(_, text) => {
                let text = capitalised(text);
                if said.insert(text.clone()) {
                    points.push(TurningPoint { turn, text });
                }
            }
            _ => {}
        }
    }

    if let Some((bloodiest, count)) = deaths_by_turn.into_iter().max_by_key(|&(_, count)| count)
        && count > 1
    {
        points.insert(0, TurningPoint { turn: bloodiest, text: format!("{count} men fall, the most of any turn") });
        points.sort_by_key(|point| point.turn.abs_diff(bloodiest));
    }
    points.truncate(MOST_TURNING_POINTS);
    points.sort_by_key(|point| point.turn);
    points
}

/// Every unit that a side has had, the dead too.
fn all_units_of(battle: &Battle, side: SideId) -> Vec<UnitId> {
    (0..battle.state().units.len() as u32).map(UnitId).filter(|&unit| battle[unit].side == side).collect()
}

/// How this battle compares with the real one that its scenario stands for, if there was one.
pub fn against_the_record(battle: &Battle) -> Vec<String> {
    let Some(script) = battle.state().script else { return Vec::new() };
    let Some(recorded) = &battle.rules().scenarios[script].recorded else { return Vec::new() };
    let too = if battle.state().winner() == Some(&recorded.winner) { " too" } else { "" };
    let mut lines = vec![format!("{} won the real battle{too}.", recorded.winner)];
    for side in battle.sides() {
        let name = &battle[side].name;
        let men = all_units_of(battle, side).len();
        let percent = 100.0 * Headcount::of(battle, side).fallen as f64 / men.max(1) as f64;
        lines.push(match recorded.dead.iter().find(|(known, _)| known == name) {
            Some((_, share)) => format!("{name}: {percent:.0}% dead here, and about {:.0}% then.", 100.0 * share),
            None => format!("{name}: {percent:.0}% dead here. Its real losses are not known."),
        });
    }
    lines
}

#[derive(Default)]
pub struct ResultCard {
    /// The revision of the finished battle whose result the player has closed.
    closed_at: Option<u64>,
    points: Vec<TurningPoint>,
    /// The revision of the battle that `points` are of.
    points_of: Option<u64>,
}

impl ResultCard {
    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        let game = view.game();
        let revision = Some(game.revision());
        let is_over = game.battle().outcome().is_some() && game.battle().state().progress.contested;
        if !is_over || self.closed_at == revision || view.playback.animation.is_in_finale() {
            return;
        }
        if self.points_of != revision {
            self.points = turning_points(game);
            self.points_of = revision;
        }

        let corner = view.field.camera.focus.right_center() - vec2(MARGIN, 0.0);
        widgets::card(context, "result", Align2::RIGHT_CENTER, corner, |ui| {
            ui.set_width(330.0);
            show_outcome(ui, view.games());
            self.show_chart(ui, game);
            self.show_turning_points(ui, intents);
            ui.add_space(6.0);
            ui.horizontal(|ui| self.show_buttons(ui, game, intents));
            let games = view.games();
            if games.attempt.is_none() && game.battle().state().winner().is_some() && !games.has_player_lost() {
                next_button(ui, games.scenario(), "On to what comes next", intents);
            }
        });
    }

    fn show_chart(&self, ui: &mut Ui, game: &Game) {
        heading(ui, "Strength, turn by turn");
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::hover());
        let rect = rect.shrink(3.0);
        ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, FAINT));
        for point in &self.points {
            let x = rect.left() + rect.width() * point.turn as f32 / game.last_turn() as f32;
            ui.painter().vline(x, rect.y_range(), (1.0, GOLD.gamma_multiply(0.3)));
        }
        timeline::draw_strength(ui, game, rect, game.last_turn() + 1);
    }

    fn show_turning_points(&self, ui: &mut Ui, intents: &mut Intents) {
        if !self.points.is_empty() {
            heading(ui, "Turning points");
        }
        for point in &self.points {
            ui.horizontal(|ui| {
                if ui.link(format!("Turn {}", point.turn)).on_hover_text("Go back to it").clicked() {
                    intents.push(TimeIntent::GoToTurn(Some(point.turn)));
                }
                ui.add(Label::new(&point.text).wrap());
            });
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui, game: &Game, intents: &mut Intents) {
        if widgets::main_button(ui, "Again", vec2(80.0, 22.0))
            .on_hover_text("Fight it again with other dice (Enter)")
            .clicked()
        {
            intents.push(GameIntent::RestartWithNextSeed);
        }
        if button(ui, "Change the set-up").on_hover_text("Change the troops or the ground, and try again (E)").clicked()
        {
            intents.push(WindowIntent::SwitchTo(Mode::SetUp));
        }
        if button(ui, "Clip").on_hover_text("Save this battle as an animated GIF").clicked() {
            intents.push(FileIntent::WriteClip);
        }
        if button(ui, "Close").clicked() {
            self.closed_at = Some(game.revision());
        }
    }
}

fn show_outcome(ui: &mut Ui, games: &Games) {
    let battle = games.battle();
    let (title, colour) = finale::title(games);
    ui.label(RichText::new(title).font(theme::bold(22.0)).color(colour));
    ui.label(format!("{}. {}", Summary::headline_of(battle), battle.state().verdict().unwrap_or_default()));
    heading(ui, "When it was all over");
    for side in battle.sides().take(MOST_SIDES) {
        show_losses(ui, battle, side);
    }

    let comparison = against_the_record(battle);
    if !comparison.is_empty() {
        heading(ui, "Against the record");
    }
    for line in comparison {
        ui.label(line);
    }
}

/// What has become of a side's men.
#[derive(Debug, Default, PartialEq)]
pub struct Headcount {
    pub standing: usize,
    /// Those who are running, or who left the field while they were.
    pub fled: usize,
    /// Those who were taken off the field in good order.
    pub withdrawn: usize,
    pub fallen: usize,
}

impl Headcount {
    pub fn of(battle: &Battle, side: SideId) -> Self {
        let mut count = Self::default();
        for unit in all_units_of(battle, side) {
            let has_run = battle[unit].statuses.iter().any(|status| battle.rules().statuses[status.id].flees);
            match battle[unit].life {
                Life::Dead => count.fallen += 1,
                _ if has_run => count.fled += 1,
                Life::Removed => count.withdrawn += 1,
                _ => count.standing += 1,
            }
        }
        count
    }
}

/// A bar of the side's men, with those who still stand in its full colour.
fn show_losses(ui: &mut Ui, battle: &Battle, side: SideId) {
    let count = Headcount::of(battle, side);
    let colour = Color32::from(side_colour(side));
    let parts = [
        (count.standing, "standing", colour),
        (count.withdrawn, "withdrawn", colour.lerp_to_gamma(FAINT, 0.5)),
        (count.fled, "fled", colour.lerp_to_gamma(Color32::WHITE, 0.75)),
        (count.fallen, "fallen", Color32::from_gray(70)),
    ];
    let men: usize = parts.iter().map(|(number, ..)| number).sum();
    let mut words = Vec::new();
    for (number, what, _) in parts.iter().filter(|(number, ..)| *number > 0) {
        words.push(format!("{number} {what}"));
    }
    ui.colored_label(side_ink(side), format!("{} had {men}: {}", battle[side].name, words.join(", ")));

    let (mut rest, response) = ui.allocate_exact_size(vec2(ui.available_width(), 9.0), Sense::hover());
    let width_of_a_man = rest.width() / men.max(1) as f32;
    for (number, _, colour) in parts {
        let (part, after) = rest.split_left_right_at_x(rest.left() + width_of_a_man * number as f32);
        ui.painter().rect_filled(part, 0.0, colour);
        rest = after;
    }
    let dead = all_units_of(battle, side).into_iter().filter(|&unit| battle[unit].life == Life::Dead);
    if count.fallen > 0 {
        response.on_hover_text(format!("The fallen: {}", troops::count_by_type(battle, dead)));
    }
}
