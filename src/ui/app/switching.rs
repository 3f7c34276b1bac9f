//! Changing mode, and putting another game on show.

use crate::lab::challenge::PLAYER;
use crate::ui::app::state::App;
use crate::ui::background::judge::Judge;
use crate::ui::documents::medals::Best;
use crate::ui::field::Field;
use crate::ui::input::controls::Controls;
use crate::ui::intent::Mode;
use crate::ui::modes::all::BattleMode;
use crate::ui::panels::what_if::WhatIf;
use crate::ui::trace::trace;

pub fn switch_to(app: &mut App, mode: Mode) {
    let was_setting_up = app.workspace.games.is_setting_up();
    let result = match mode {
        Mode::SetUp => open_setup(app),
        Mode::Play => close_setup(app, BattleMode::Play),
        Mode::Design => close_setup(app, BattleMode::Design),
        Mode::Lab => close_setup(app, BattleMode::Lab),
    };
    if let Err(why) = result {
        app.refuse(why);
        return;
    }
    if was_setting_up != app.workspace.games.is_setting_up() {
        after_another_game(app);
    }
    trace(|| format!("mode {mode:?}"));
}

fn open_setup(app: &mut App) -> Result<(), String> {
    app.workspace.open_setup()?;
    // A battle that is begun from the set-up opens in Play.
    app.modes.over_battle = BattleMode::Play;
    Ok(())
}

fn close_setup(app: &mut App, mode: BattleMode) -> Result<(), String> {
    let began_a_battle = app.workspace.close_setup(false)?;
    if began_a_battle {
        app.playback.paused = false;
    }
    app.modes.over_battle = mode;
    Ok(())
}

/// Begins a battle from the set-up, whether or not that has changed.
pub fn fight(app: &mut App) {
    let result = app.workspace.close_setup(true);
    after_beginning(app, result.err());
}

pub fn restart(app: &mut App, seed: Option<u64>) {
    let result = app.workspace.restart(seed);
    after_beginning(app, result.err());
}

fn after_beginning(app: &mut App, problem: Option<String>) {
    match problem {
        Some(why) => app.refuse(why),
        None => app.playback.paused = false,
    }
    if !app.workspace.games.is_setting_up() {
        after_another_game(app);
        trace(|| "battle begun".to_owned());
    }
}

/// Another game is on show, on the same field.
pub fn after_another_game(app: &mut App) {
    app.field.controls = Controls::default();
    app.field.forget_prompt();
    app.update_visibility();
    app.playback.reset(&app.workspace.games);
    app.modes.forget_battle();
    app.shared.what_if = WhatIf::Closed;
}

/// Another scenario has been opened. One with nobody in it is yet to be set up.
pub fn after_opening(app: &mut App) {
    app.field = Field::new(&app.workspace, app.field.has_fog);
    app.playback.paused = false;
    app.playback.speed = app.preferences.speed;
    app.modes.forget_scenario();
    app.shared.close_start_screen();
    after_another_game(app);
    app.judge = Judge::default();
    if app.workspace.games.attempt.is_some() {
        begin_challenge(app);
    } else if app.workspace.games.battle().state().units.is_empty() {
        switch_to(app, Mode::SetUp);
    } else {
        app.modes.play.briefing.open_for_new_scenario(&app.workspace.games);
    }
}

/// The player goes on from his best army, unless that can no longer be set out. New troops come in a formation.
fn begin_challenge(app: &mut App) {
    if set_up_best_army(app).is_err() || app.mode() != Mode::SetUp {
        switch_to(app, Mode::SetUp);
    }
    let battle = app.workspace.games.battle();
    if let Some(formation) = battle.formations().find(|&formation| battle[formation].side == PLAYER) {
        app.field.controls.select(battle, formation.into());
    }
    let first_for_sale = app.view().terms().and_then(|terms| terms.units.first().copied());
    app.modes.set_up.palette.brush.shape =
        first_for_sale.and_then(|(unit, _)| battle.rules().units[unit].default_formation);
}

pub fn set_up_best_army(app: &mut App) -> Result<(), String> {
    let best = app.workspace.games.attempt.as_ref().and_then(|attempt| app.workspace.medals.best(&attempt.id));
    let Some(army) = best.and_then(Best::army) else { return Ok(()) };
    app.workspace.set_up_army(&army)?;
    app.modes.over_battle = BattleMode::Play;
    after_another_game(app);
    Ok(())
}
