//! One frame: input, time, the field's picture, and the panels over it.

use crate::rules::content::StockSound;
use crate::ui::app::apply::apply;
use crate::ui::app::files;
use crate::ui::app::state::App;
use crate::ui::input::keys::Shortcut;
use crate::ui::intent::{FieldIntent, Intents, Mode};
use crate::ui::panels::{layout, pointer_advice, settings};
use crate::ui::render::labels;
use crate::ui::render::marks::Mark;
use crate::ui::render::picture::Picture;
use crate::ui::theme::GOLD_INK;
use crate::ui::view::View;
use crate::ui::{right_to_left, shortcuts};
use egui::output::OutputEvent;
use std::time::Duration;

/// Each frame has at least this long to paint ground that has come into view.
const PAINTING_TIME: Duration = Duration::from_millis(10);

/// Gives the field, which is to be drawn under egui's shapes.
pub fn run(app: &mut App, context: &egui::Context) -> Picture {
    app.update_visibility();
    // Gestures come first, because a key in the same frame as a release was pressed after it.
    read_pointer(app, context);
    read_keys(app, context);

    let seconds = f64::from(context.input(|input| input.unstable_dt)).clamp(1e-4, 0.1);
    advance_time(app, seconds);
    update_background_work(app);
    let picture = draw_field(app, context, seconds);

    for intent in show_panels(app, context, &picture).into_vec() {
        apply(app, intent);
    }
    play_sounds(app, context, seconds);
    // A setting is written once its slider is let go.
    if !context.input(|input| input.pointer.any_down()) {
        app.save_preferences();
    }
    right_to_left::reorder_painted_text(context);
    app.keyboard.end_frame(context);
    picture
}

fn place_camera(app: &mut App, context: &egui::Context) {
    let free = layout::free_part(app.view(), context);
    app.field.place_camera(context, free, &app.workspace.games);
}

fn read_pointer(app: &mut App, context: &egui::Context) {
    place_camera(app, context);
    for gesture in app.field.pointer.read(context, &mut app.field.camera) {
        app.modes.play.briefing.close_unless_it_asks(&app.workspace.games);
        let is_a_click = gesture.dragged.is_none() && !app.view().is_editing;
        let is_selecting = !gesture.secondary && app.field.controls.aim.is_none();
        match app.field.banner_under_pointer() {
            Some(formation) if is_a_click && is_selecting => {
                apply(app, FieldIntent::Pick { actor: formation.into(), adds: gesture.shift });
            }
            Some(_) if is_a_click => {
                apply(app, FieldIntent::Gesture(app.field.redirected_from_banner(app.view().battle(), gesture)));
            }
            _ => apply(app, FieldIntent::Gesture(gesture)),
        }
    }
}

fn play_sounds(app: &mut App, context: &egui::Context, seconds: f64) {
    let game = app.workspace.games.shown();
    for &cue in app.playback.animation.due_cues() {
        if cue.at.is_none_or(|tile| game.is_in_sight(tile)) {
            app.soundscape.hear(cue, &app.field.camera);
        }
    }
    let is_a_click = |event: &OutputEvent| matches!(event, OutputEvent::Clicked(_));
    if context.output(|output| output.events.iter().any(is_a_click)) {
        app.soundscape.play(StockSound::Click);
    }
    app.voices = app.soundscape.take_voices(seconds, app.preferences.gain(), &app.workspace.mods.in_force);
}

fn read_keys(app: &mut App, context: &egui::Context) {
    for shortcut in app.keyboard.read(context) {
        let is_briefing = app.mode() == Mode::Play && app.modes.play.briefing.is_open(app.view());
        if app.shared.has_modal() && !shortcut.is_a_setting() {
            continue;
        } else if is_briefing && matches!(shortcut, Shortcut::GoOn | Shortcut::Auto | Shortcut::Cancel) {
            app.modes.play.briefing.close();
            continue;
        } else if is_briefing && matches!(shortcut, Shortcut::RunOn | Shortcut::HandOver | Shortcut::Step) {
            app.modes.play.briefing.close();
        }
        if let Some(intent) = shortcuts::intent_of(shortcut, app.view()) {
            apply(app, intent);
        }
    }
}

fn advance_time(app: &mut App, seconds: f64) {
    if app.is_held() {
        app.playback.animation.advance(seconds);
    } else {
        app.playback.advance(&mut app.workspace, seconds);
    }
    app.update_visibility();
    if app.view().is_editing {
        app.field.forget_prompt();
    } else {
        app.field.prompt(&app.workspace.games, &app.playback);
    }
}

fn wants_odds(view: View) -> bool {
    let is_shown = view.mode == Mode::Design || (view.mode == Mode::Play && view.odds.is_shown_in_play);
    let is_undecided = view.battle().outcome().is_none() && view.battle().state().progress.contested;
    is_shown && is_undecided && view.workspace.missing_mods.is_none()
}

/// The lab and the console go on whichever mode is on show.
fn update_background_work(app: &mut App) {
    if wants_odds(app.view()) {
        let moment = app.view().moment();
        app.odds.update(&app.workspace, moment);
    } else {
        app.odds.stop();
    }
    app.judge.update(&mut app.workspace);
    app.modes.lab.update(&app.workspace);
    app.modes.design.console.collect_printed();

    files::finish_clip(app);
    let notices = std::mem::take(&mut app.workspace.notices);
    if !notices.is_empty() {
        app.tell(notices.join("\n"));
    }
}

fn update_hints(app: &mut App) {
    let view = app.view();
    let revisions = (app.workspace.revision(), view.moment());
    let takes_orders = !view.is_running() && view.battle().outcome().is_none();
    let brush = app.modes.brush(view.mode);

    let games = &app.workspace.games;
    let field = &mut app.field;
    let mut gesture =
        field.pointer.pending(&field.camera).filter(|gesture| games.battle().bounds().contains(gesture.from));
    if brush.is_none() {
        gesture = gesture.map(|gesture| field.redirected_from_banner(games.visible_battle(), gesture));
    }
    match brush {
        Some(brush) => field.hints.update_for_edits(games.visible_battle(), brush, &field.controls, gesture),
        None if takes_orders => field.hints.update_for_orders(games, revisions, &field.controls, gesture),
        None => field.hints.update_for_orders(games, revisions, &field.controls, None),
    }
}

/// Where men fall in the battles that the odds are counted from, if the user has asked to see that.
fn heat_map(app: &App) -> Vec<Mark> {
    if !app.odds.shows_deaths {
        return Vec::new();
    }
    let deaths = app.odds.now().unwrap_or_default().deaths;
    let most = deaths.values().copied().max().unwrap_or(1) as f32;
    deaths.into_iter().map(|(tile, count)| Mark::Heat(tile, count as f32 / most)).collect()
}

/// The zone of the challenge that is being tried, or of the one that is being made.
fn zone_mark(app: &App) -> Option<Mark> {
    if app.mode() != Mode::SetUp {
        return None;
    }
    let tried = app.workspace.games.attempt.as_ref().map(|attempt| attempt.challenge.zone());
    Some(Mark::Area(tried.or(app.modes.set_up.challenge_form.zone())?, GOLD_INK))
}

fn draw_field(app: &mut App, context: &egui::Context, seconds: f64) -> Picture {
    // The input may have changed the mode or the map since the camera was last placed.
    place_camera(app, context);
    update_hints(app);
    // Where frames are slow anyway, more of each goes to the ground, or it would stay coarse for seconds.
    let painting_time = PAINTING_TIME.max(Duration::from_secs_f64(seconds / 2.0));
    let mut heat = heat_map(app);
    heat.extend(zone_mark(app));
    app.field.picture(&app.workspace, &app.playback.animation, &heat, &layout::covered(context), painting_time)
}

fn show_panels(app: &mut App, context: &egui::Context, picture: &Picture) -> Intents {
    let (view, modes, shared) = app.split_for_panels();
    let mut intents = Intents::default();
    if let Some(start_screen) = &mut shared.start_screen {
        start_screen.show(context, view, shared.dialog.is_some() || shared.is_settings_open, &mut intents);
    } else {
        labels::draw_captions(context, picture);
        labels::draw_banners(context, picture);
        pointer_advice::show(context, view, picture);
        shared.show_bars(context, view, &mut intents);
        modes.show(context, view, shared.what_if.is_open(), &mut intents);
        shared.show_windows(context, view, &mut intents);
    }
    settings::show(context, view, &mut shared.is_settings_open, &mut intents);
    if let Some(dialog) = &mut shared.dialog {
        dialog.show(context, view, &mut intents);
    }
    intents
}
