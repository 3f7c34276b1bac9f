//! One frame: input, time, the field's picture, and the panels over it.

use crate::ui::app::apply::apply;
use crate::ui::app::state::App;
use crate::ui::intent::{FieldIntent, Intents, Mode};
use crate::ui::panels::{layout, pointer_advice};
use crate::ui::render::labels;
use crate::ui::render::marks::Mark;
use crate::ui::render::picture::Picture;
use crate::ui::view::View;
use crate::ui::{right_to_left, shortcuts};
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
    right_to_left::reorder_painted_text(context);
    app.keyboard.end_frame(context);
    picture
}

fn place_camera(app: &mut App, context: &egui::Context) {
    app.field.place_camera(context, layout::free_part(app.mode(), context), &app.workspace.games);
}

fn read_pointer(app: &mut App, context: &egui::Context) {
    place_camera(app, context);
    for gesture in app.field.pointer.read(context, &mut app.field.camera) {
        let is_plain_click = gesture.dragged.is_none() && !gesture.secondary && !app.view().is_editing;
        match app.field.banner_under_pointer() {
            Some(formation) if is_plain_click => apply(app, FieldIntent::Select(formation.into())),
            _ => apply(app, FieldIntent::Gesture(gesture)),
        }
    }
}

fn read_keys(app: &mut App, context: &egui::Context) {
    for shortcut in app.keyboard.read(context) {
        if !app.shared.has_modal()
            && let Some(intent) = shortcuts::intent_of(shortcut, app.view())
        {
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
    app.modes.lab.update(&app.workspace);
    app.modes.design.console.collect_printed();

    if let Some(clip) = app.clip.take_if(|clip| clip.is_finished()) {
        match clip.join() {
            Ok(Ok(notice)) => app.tell(notice),
            Ok(Err(fault)) => app.refuse(fault),
            Err(_) => app.refuse("The clip could not be drawn"),
        }
    }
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
    let gesture = field.pointer.pending(&field.camera).filter(|gesture| games.battle().bounds().contains(gesture.from));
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

fn draw_field(app: &mut App, context: &egui::Context, seconds: f64) -> Picture {
    // The input may have changed the mode or the map since the camera was last placed.
    place_camera(app, context);
    update_hints(app);
    // Where frames are slow anyway, more of each goes to the ground, or it would stay coarse for seconds.
    let painting_time = PAINTING_TIME.max(Duration::from_secs_f64(seconds / 2.0));
    let heat = heat_map(app);
    app.field.picture(&app.workspace, &app.playback.animation, &heat, &layout::covered(context), painting_time)
}

fn show_panels(app: &mut App, context: &egui::Context, picture: &Picture) -> Intents {
    let (view, modes, shared) = app.split_for_panels();
    let mut intents = Intents::default();
    if let Some(start_screen) = &mut shared.start_screen {
        start_screen.show(context, shared.dialog.is_some(), &mut intents);
    } else {
        labels::draw_captions(context, picture);
        labels::draw_banners(context, picture);
        pointer_advice::show(context, view, picture);
        shared.show_bars(context, view, &mut intents);
        modes.show(context, view, shared.what_if.is_open(), &mut intents);
        shared.show_windows(context, view, &mut intents);
    }
    if let Some(dialog) = &mut shared.dialog {
        dialog.show(context, view, &mut intents);
    }
    intents
}
