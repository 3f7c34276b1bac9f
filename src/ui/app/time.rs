//! Carrying out what lets the battle go on, or takes it back.

use crate::ui::app::state::App;
use crate::ui::intent::TimeIntent;
use crate::ui::trace::trace;

pub fn apply(app: &mut App, intent: TimeIntent) {
    let games = &mut app.workspace.games;
    match intent {
        TimeIntent::LeavePause => games.pauses.go_on(),
        TimeIntent::EndTurn | TimeIntent::RunOn | TimeIntent::Step { .. } if games.pauses.current().is_some() => {
            games.pauses.go_on()
        }
        TimeIntent::IgnorePausedLine => games.pauses.ignore_line(),
        TimeIntent::EndTurn => {
            go_on_from_here(app);
            app.playback.end_turn(&app.workspace.games);
        }
        TimeIntent::RunOn => {
            go_on_from_here(app);
            app.playback.run_on(&app.workspace.games);
        }
        TimeIntent::HandOver(handover) => {
            games.current.game.mark_for_undo();
            app.playback.hand_over(handover);
        }
        TimeIntent::Step { then_pause } => step(app, then_pause),
        TimeIntent::TogglePause => {
            app.playback.paused = !app.playback.is_paused(games);
            app.playback.take_back_control();
            games.current.game.branch();
        }
        TimeIntent::NextSpeed => {
            app.playback.speed = app.playback.speed.next();
            app.preferences.speed = app.playback.speed;
        }
        TimeIntent::AskEachMove(asks) => app.playback.asks_each_move = Some(asks),
        TimeIntent::AskEachAttack(asks) => app.playback.asks_each_attack = asks,
        TimeIntent::TryAgain => app.workspace.mods.status.failure = None,
        TimeIntent::Undo => {
            if let Err(fault) = games.shown_mut().undo() {
                app.refuse(fault);
            }
            trace(|| format!("undone {}", app.workspace.games.battle().digest()));
            after_jump(app);
        }
        TimeIntent::Redo => {
            games.shown_mut().redo();
            after_jump(app);
        }
        TimeIntent::GoToTurn(turn) => {
            if let Err(fault) = games.current.game.go_to_turn(turn) {
                app.refuse(fault);
            }
            after_jump(app);
        }
    }
}

/// Going on from a turn in the past gives up the turns after it, until that is undone.
fn go_on_from_here(app: &mut App) {
    let game = &mut app.workspace.games.current.game;
    game.mark_for_undo();
    game.branch();
}

fn step(app: &mut App, then_pause: bool) {
    if then_pause {
        app.playback.paused = true;
    }
    app.workspace.mods.status.failure = None;
    app.workspace.games.current.game.mark_for_undo();
    app.playback.step_once(&mut app.workspace);
}

/// Another moment of the battle is now on show. It pauses there, or stances would at once play over it.
fn after_jump(app: &mut App) {
    app.field.forget_prompt();
    app.workspace.mods.status.failure = None;
    app.playback.reset(&app.workspace.games);
    if app.playback.is_running(&app.workspace) {
        app.playback.paused = true;
    }
}
