//! The one place where what a panel, a key or a gesture asks for is carried out.

use crate::ui::app::state::App;
use crate::ui::app::{files, rules, switching, time, troops};
use crate::ui::input::brush::Tool;
use crate::ui::intent::{Intent, Mode, OddsIntent, WindowIntent};
use crate::ui::panels::unit_editor::UnitEditor;
use crate::ui::panels::what_if::WhatIf;

pub fn apply(app: &mut App, intent: impl Into<Intent>) {
    match intent.into() {
        Intent::Game(intent) => troops::apply_to_game(app, intent),
        Intent::Field(intent) => troops::apply_to_field(app, intent),
        Intent::Time(intent) => time::apply(app, intent),
        Intent::Rules(intent) => rules::apply(app, intent),
        Intent::File(intent) => files::apply(app, intent),
        Intent::Odds(intent) => apply_to_odds(app, intent),
        Intent::Window(intent) => apply_to_window(app, intent),
    }
    app.update_visibility();
}

fn apply_to_odds(app: &mut App, intent: OddsIntent) {
    match intent {
        OddsIntent::Pin => app.odds.pin(&app.workspace.mods.in_force),
        OddsIntent::Unpin => app.odds.unpin(),
        OddsIntent::Plot { number, range, step } => app.odds.plot(*number, range, step),
        OddsIntent::ForgetCurve => app.odds.forget_curve(),
        OddsIntent::ShowDeaths(shows) => app.odds.shows_deaths = shows,
        OddsIntent::ShowInPlay(shows) => app.odds.is_shown_in_play = shows,
    }
}

fn apply_to_window(app: &mut App, intent: WindowIntent) {
    match intent {
        WindowIntent::SwitchTo(mode) => switching::switch_to(app, mode),
        WindowIntent::OpenTab(tab) => {
            switching::switch_to(app, Mode::Design);
            app.modes.design.open_tab(tab);
        }
        WindowIntent::ToggleHelp => app.shared.is_help_open = !app.shared.is_help_open,
        WindowIntent::ToggleWorkshop => app.shared.workshop.is_open = !app.shared.workshop.is_open,
        WindowIntent::ToggleSettings => app.shared.is_settings_open = !app.shared.is_settings_open,
        WindowIntent::SetPreferences(preferences) => {
            if preferences.speed != app.preferences.speed {
                app.playback.speed = preferences.speed;
            }
            app.preferences = preferences.within_limits();
        }
        WindowIntent::StartWhatIf => {
            if app.check_fog_is_off() {
                app.shared.what_if = WhatIf::start(&app.workspace);
            }
        }
        WindowIntent::EditUnit(original) => {
            app.shared.unit_editor = Some(UnitEditor::new(app.view().rules(), original))
        }
        WindowIntent::Cancel => cancel(app),
        WindowIntent::Refuse(why) => app.refuse(why),
    }
}

fn cancel(app: &mut App) {
    app.playback.animation.skip();
    app.playback.take_back_control();
    if app.field.pointer.cancel() {
        return;
    }
    let closed_a_window = app.shared.close_windows();
    let closed_the_painter = app.modes.design.painter.take().or(app.modes.set_up.painter.take()).is_some();
    if closed_a_window || closed_the_painter {
        return;
    }
    if let Some(brush) = app.modes.brush_mut(app.mode()) {
        brush.tool = Tool::Hand;
    }
    app.field.controls.cancel();
}
