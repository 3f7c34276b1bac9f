//! The card of a challenge: its terms and its hint in the set-up, and the army's score while he watches.

use crate::files::{DesignTask, Scenario};
use crate::lab::challenge::{PLAYER, Terms, cost_of_army};
use crate::lab::judging::{BATTLES, Medal, Score, WINS_FOR_BRONZE, WINS_FOR_SILVER, cost_for_gold};
use crate::rules::content::{Id, Kind};
use crate::rules::{StringEnum, capitalised, format_number};
use crate::ui::background::judge::Verdict;
use crate::ui::documents::attempt::Attempt;
use crate::ui::intent::{Departure, GameIntent, Intents, Mode, RulesIntent, WindowIntent};
use crate::ui::panels::layout::{self, CARD_PADDING, CHALLENGE_WIDTH, MARGIN, TOP_BAR_HEIGHT};
use crate::ui::panels::widgets::{self, button, heading};
use crate::ui::theme::{self, BAD, FAINT, GOLD, TEXT};
use crate::ui::view::View;
use egui::{Align2, Color32, Pos2, Rect, RichText, Sense, Ui, pos2, vec2};

const WIDTH: f32 = CHALLENGE_WIDTH - CARD_PADDING;

#[derive(Default)]
pub struct ChallengeCard {
    shows_hint: bool,
}

pub fn colour_of(medal: Medal) -> Color32 {
    match medal {
        Medal::Bronze => Color32::from_rgb(205, 134, 82),
        Medal::Silver => Color32::from_rgb(206, 212, 220),
        Medal::Gold => GOLD,
    }
}

/// A disc on a ribbon, with a pip for each step, so that medals can be told apart without their colours.
pub fn draw_medal(painter: &egui::Painter, centre: Pos2, radius: f32, medal: Medal) {
    for way in [-1.0, 1.0] {
        painter.line_segment(
            [centre, centre + vec2(0.6 * way, -1.5) * radius],
            (0.6 * radius, Color32::from_rgb(176, 52, 44)),
        );
    }
    let dark = colour_of(medal).lerp_to_gamma(Color32::BLACK, 0.5);
    painter.circle(centre, radius, colour_of(medal), (1.5, dark));
    let steps = medal as u32;
    for pip in 0..=steps {
        let across = (pip as f32 - steps as f32 / 2.0) * 0.48 * radius;
        painter.circle_filled(centre + vec2(across, 0.0), 0.17 * radius, dark);
    }
}

/// A bar that is filled to `share`, with a tick in a medal's colour at each of `goals`.
fn bar_with_goals(ui: &mut Ui, share: f32, goals: &[(f32, Medal)]) {
    let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 14.0), Sense::hover());
    let bar = rect.shrink2(vec2(0.0, 3.0));
    let x_of = |share: f32| bar.left() + bar.width() * share.clamp(0.0, 1.0);
    ui.painter().rect_filled(bar, 3.0, Color32::from_gray(64));
    ui.painter().rect_filled(Rect::from_x_y_ranges(bar.left()..=x_of(share), bar.y_range()), 3.0, theme::GOOD);
    for &(goal, medal) in goals {
        ui.painter().vline(x_of(goal), rect.y_range(), (2.5, colour_of(medal)));
    }
}

impl ChallengeCard {
    /// Gives the formation that the player has asked to paint a new shape from, if he has.
    pub fn show_in_set_up(&mut self, context: &egui::Context, view: View, intents: &mut Intents) -> Option<Id> {
        let attempt = view.games().attempt.as_ref()?;
        let terms = view.terms()?;
        let corner = pos2(context.content_rect().right() - MARGIN, TOP_BAR_HEIGHT);
        widgets::card(context, "challenge", Align2::RIGHT_TOP, corner, |ui| {
            ui.set_width(WIDTH);
            ui.label(RichText::new(&attempt.original.scenario.name).font(theme::bold(18.0)).color(GOLD));
            ui.label(&attempt.original.scenario.description);
            let wants_to_paint = show_design_task(ui, view, attempt, &terms, intents);
            show_budget(ui, view, &terms);
            show_best(ui, view, attempt, intents);
            self.show_hint(ui, &attempt.challenge.hint);
            wants_to_paint
        })
    }

    fn show_hint(&mut self, ui: &mut Ui, hint: &str) {
        if hint.is_empty() {
            return;
        }
        ui.add_space(6.0);
        if self.shows_hint {
            ui.label(RichText::new(hint).italics().color(TEXT));
        } else if button(ui, "Give me a hint").clicked() {
            self.shows_hint = true;
        }
    }
}

fn show_design_task(ui: &mut Ui, view: View, attempt: &Attempt, terms: &Terms, intents: &mut Intents) -> Option<Id> {
    let design = attempt.challenge.design.as_ref()?;
    let battle = view.battle();
    let owner = attempt.original.scenario.owner.as_deref();
    let like = view.rules().names.resolve_in_scenario(Kind::Formation, &design.like, owner).ok()?;
    heading(ui, "Your design");
    if let Some(why) = terms.fault_of_design(battle) {
        ui.colored_label(GOLD, why);
    }

    if design.task == DesignTask::Shape {
        ui.small(format!(
            "It gets the bonus and penalty of the {}, whatever its file says.",
            view.rules().formations.name(like)
        ));
        let own = battle.formations().find(|&formation| battle[formation].side == PLAYER);
        let present_shape = own.map_or(like, |formation| battle[formation].kind);
        return if button(ui, "Paint a shape…").clicked() { Some(present_shape) } else { None };
    }
    let list = if design.task == DesignTask::Stance { "stances" } else { "shapes" };
    ui.small(format!(
        "Edit the Lua and save it. Then select your troops, and choose it from the list of {list} below."
    ));
    if !design.starter.is_empty() && button(ui, "Open my Lua file").clicked() {
        intents.push(RulesIntent::EditStarter);
    }
    let pointed_at = ui.ctx().pointer_latest_pos().map(|pointer| view.field.camera.tile_at(pointer));
    ui.small(match pointed_at.filter(|&tile| battle.bounds().contains(tile)) {
        Some(tile) => format!("The pointer is on x = {}, y = {}.", tile.x, tile.y),
        None => "Point at a tile to see its x and y.".to_owned(),
    });
    None
}

fn show_budget(ui: &mut Ui, view: View, terms: &Terms) {
    let cost = cost_of_army(view.battle());
    let gold = cost_for_gold(terms.budget);
    heading(ui, format!("You have spent {} of {}", format_number(cost), format_number(terms.budget)));
    bar_with_goals(ui, (cost / terms.budget) as f32, &[((gold / terms.budget) as f32, Medal::Gold)]);
    ui.small(format!(
        "Your army fights by its stances, {BATTLES} times over. Win {WINS_FOR_BRONZE} for bronze, or {WINS_FOR_SILVER} for \
         silver. Gold is silver for {} or less.",
        format_number(gold)
    ));
}

fn show_best(ui: &mut Ui, view: View, attempt: &Attempt, intents: &mut Intents) {
    if let Verdict::Scored(score) = &view.judge.verdict {
        heading(ui, "Your last try");
        ui.label(format!("It won {}, and cost {}.", score.wins, format_number(score.cost)));
    }
    let Some(best) = view.workspace.medals.best(&attempt.id) else { return };
    heading(ui, "Your best");
    let medal = best.medal.map_or("no medal", StringEnum::as_str);
    let text = format!("It won {}, and cost {}: {medal}.", best.wins, format_number(best.cost));
    ui.colored_label(best.medal.map_or(FAINT, colour_of), text);
    if button(ui, "Go back to that army").clicked() {
        intents.push(GameIntent::SetUpBestArmy);
    }
}

pub fn show_in_play(context: &egui::Context, view: View, intents: &mut Intents) {
    let Some(attempt) = &view.games().attempt else { return };
    let left = if layout::has_army_cards(view) { view.field.camera.focus.left() } else { MARGIN };
    widgets::card(context, "challenge", Align2::LEFT_TOP, pos2(left, TOP_BAR_HEIGHT), |ui| {
        ui.set_width(WIDTH);
        ui.label(RichText::new(&attempt.original.scenario.name).font(theme::bold(18.0)).color(GOLD));
        match &view.judge.verdict {
            Verdict::NotTried => {}
            Verdict::Running(run) => {
                let (wins, battles) = run.so_far();
                show_wins(ui, wins, battles);
            }
            Verdict::Scored(score) => show_score(ui, view, attempt, score, intents),
            Verdict::Failed(why) => {
                ui.colored_label(BAD, why);
            }
        }
        ui.add_space(6.0);
        if widgets::main_button(ui, "Change my army", vec2(WIDTH, 24.0)).on_hover_text("E").clicked() {
            intents.push(WindowIntent::SwitchTo(Mode::SetUp));
        }
        if matches!(&view.judge.verdict, Verdict::Scored(score) if score.medal.is_some()) {
            next_button(ui, &attempt.original.scenario, "On to the next challenge", intents);
        }
    });
}

fn show_wins(ui: &mut Ui, wins: u64, battles: u64) {
    let so_far = if battles < BATTLES { " so far" } else { "" };
    ui.label(RichText::new(format!("Your army wins {wins} of {battles}{so_far}")).font(theme::bold(14.0)).color(TEXT));
    let goal = |wins: u64| wins as f32 / BATTLES as f32;
    let goals = [(goal(WINS_FOR_BRONZE), Medal::Bronze), (goal(WINS_FOR_SILVER), Medal::Silver)];
    bar_with_goals(ui, wins as f32 / battles.max(1) as f32, &goals);
}

fn show_score(ui: &mut Ui, view: View, attempt: &Attempt, score: &Score, intents: &mut Intents) {
    show_wins(ui, score.wins, score.battles);
    if let Some(why) = &score.disqualified {
        ui.colored_label(BAD, format!("It can earn no medal. {why}"));
        if !view.judge.meddling_mods.is_empty() && button(ui, "Switch that mod off").clicked() {
            for id in &view.judge.meddling_mods {
                intents.push(RulesIntent::SwitchMod(id.clone(), false));
            }
        }
        return;
    }

    if let Some(medal) = score.medal {
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(36.0, 46.0), Sense::hover());
            draw_medal(ui.painter(), rect.center_bottom() - vec2(0.0, 17.0), 16.0, medal);
            ui.label(RichText::new(capitalised(medal.as_str())).font(theme::bold(22.0)).color(colour_of(medal)));
        });
        if !attempt.challenge.lesson.is_empty() {
            heading(ui, "The idea behind this challenge");
            ui.label(&attempt.challenge.lesson);
        }
    }
    let gold = format_number(cost_for_gold(score.budget));
    let next_step = match score.medal {
        None => format!("Win {WINS_FOR_BRONZE} for bronze."),
        Some(Medal::Bronze) => format!("Win {WINS_FOR_SILVER} for silver."),
        Some(Medal::Silver) => format!("It costs {}. Do as well with {gold} for gold.", format_number(score.cost)),
        Some(Medal::Gold) => format!("It costs {}. Can you do it for less?", format_number(score.cost)),
    };
    ui.colored_label(FAINT, next_step);
}

/// Offers the scenario that follows this one.
pub fn next_button(ui: &mut Ui, scenario: &Scenario, label: &str, intents: &mut Intents) {
    let Some(next) = &scenario.next else { return };
    if widgets::traced("Next", ui.add_sized([ui.available_width(), 24.0], egui::Button::new(label))).clicked() {
        intents.push(Departure::OpenFile(next.into()));
    }
}
