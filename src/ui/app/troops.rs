//! Carrying out orders, edits and selections.

use crate::files::Player;
use crate::history::{Action, Edit};
use crate::rules::content::StockSound;
use crate::rules::edit::FormationSetup;
use crate::rules::state::{Actor, FormationId, SideId, UnitId};
use crate::ui::app::state::App;
use crate::ui::app::switching;
use crate::ui::input::brush::Tool;
use crate::ui::input::gesture::Gesture;
use crate::ui::intent::{FieldIntent, GameIntent};
use crate::ui::trace::trace;

pub fn apply_to_game(app: &mut App, intent: GameIntent) {
    let games = &mut app.workspace.games;
    match intent {
        GameIntent::Act(actions) => act(app, actions),
        GameIntent::RunLua(code) => run_lua(app, code),
        GameIntent::SetPlayer(side, player) => {
            games.shown_mut().mark_for_undo();
            games.set_player(side, player);
        }
        GameIntent::TakeSide(chosen) => {
            let sides: Vec<SideId> = games.battle().sides().collect();
            for side in sides {
                games.set_player(side, if chosen == Some(side) { Player::Human } else { Player::Ai });
            }
        }
        GameIntent::Rename(name) => games.rename(name),
        GameIntent::Replace(formation, setup) => replace_formation(app, formation, *setup),
        GameIntent::Fight => switching::fight(app),
        GameIntent::Restart => switching::restart(app, None),
        GameIntent::RestartWithNextSeed => {
            let seed = games.battle().state().settings.seed.wrapping_add(1);
            switching::restart(app, Some(seed));
        }
        GameIntent::SetUpBestArmy => {
            if let Err(why) = switching::set_up_best_army(app) {
                app.refuse(why);
            }
        }
        GameIntent::BackToEarlierBattle => {
            app.workspace.go_back_to_earlier_battle();
            switching::after_another_game(app);
        }
    }
}

/// Does these as one step for undo, and says why if any is refused.
pub fn act(app: &mut App, actions: Vec<Action>) {
    let mut any_done = false;
    for action in actions {
        let is_an_order =
            matches!(action, Action::Order(..) | Action::OrderGroup { .. } | Action::Form(..) | Action::Become(..));
        match app.workspace.act(action, any_done) {
            Ok(_) => {
                any_done = true;
                if is_an_order {
                    app.soundscape.play(StockSound::Order);
                }
                app.playback.animate(&app.workspace.games);
            }
            Err(why) => app.refuse(why),
        }
    }
}

pub fn replace_formation(app: &mut App, formation: FormationId, mut setup: FormationSetup) {
    let games = &app.workspace.games;
    if let Some(attempt) = &games.attempt {
        attempt.fit_in_zone(games.battle(), formation, &mut setup);
    }
    edit_and_select(app, vec![Edit::Replace(formation, setup)]);
}

/// If the edits make one new formation, it is selected, so that it can be given its name and its men.
fn edit_and_select(app: &mut App, edits: Vec<Edit>) {
    let count_before = app.workspace.games.battle().state().formations.len();
    let is_one_edit = edits.len() == 1;
    act(app, edits.into_iter().map(Action::Edit).collect());
    let battle = app.workspace.games.battle();
    if is_one_edit && battle.state().formations.len() == count_before + 1 {
        app.field.controls.select(battle, FormationId(count_before as u32).into());
    }
}

fn run_lua(app: &mut App, code: String) {
    let answer = app.workspace.run_lua(&code);
    app.playback.animate(&app.workspace.games);
    trace(|| format!("console {}", answer.as_ref().unwrap_or_else(|problem| problem)));
    app.modes.design.console.add_answer(code, answer);
}

pub fn apply_to_field(app: &mut App, intent: FieldIntent) {
    let brush = app.modes.brush_mut(app.mode());
    let games = &app.workspace.games;
    let battle = games.visible_battle();
    let controls = &mut app.field.controls;
    match intent {
        FieldIntent::Gesture(gesture) => apply_gesture(app, &gesture),
        FieldIntent::Pick { actor, adds: false } => controls.select(battle, actor),
        FieldIntent::Pick { actor, adds: true } => controls.add_or_remove(battle, actor),
        FieldIntent::SelectLoose => {
            let is_own_and_loose = |&unit: &UnitId| battle[unit].seat.is_none() && games.commands(Actor::Unit(unit));
            controls.selection = battle.units().filter(is_own_and_loose).collect();
        }
        FieldIntent::SelectAndReveal(actor) => {
            controls.select(battle, actor);
            app.field.camera.reveal(battle.state().place_of(actor));
        }
        FieldIntent::SelectAll => {
            let is_wanted = |side| brush.as_ref().map_or(games.is_human(side), |brush| brush.side == side);
            controls.selection = battle.units().filter(|&unit| is_wanted(battle[unit].side)).collect();
        }
        FieldIntent::StoreGroup(number) => controls.store_group(number),
        FieldIntent::RecallGroup(number) => controls.recall_group(number, battle),
        FieldIntent::Aim(aim) => controls.aim = aim,
        FieldIntent::PickWeapon(weapon) => controls.weapon = weapon,
        FieldIntent::UseSkill(skill) => {
            let actions = controls.use_skill(games, skill);
            act(app, actions);
        }
        FieldIntent::ShowScores(shows) => controls.shows_scores = shows,
        FieldIntent::NextSide => {
            if let Some(brush) = brush.filter(|_| games.attempt.is_none()) {
                brush.side = SideId((brush.side.0 + 1) % battle.state().sides.len() as u32);
            }
        }
        FieldIntent::CopySelection => {
            if controls.selection.is_empty() {
                app.refuse("Select what to copy first.");
            } else if let Some(brush) = brush {
                brush.tool = Tool::Stamp;
            }
        }
        FieldIntent::SetFog(has_fog) => app.field.has_fog = has_fog,
        FieldIntent::ShowOverlay(overlay, is_shown) => app.field.renderer.drawings.switch(overlay, is_shown),
        FieldIntent::FitMap => app.field.camera.fits = true,
        FieldIntent::LookAt(tile) => app.field.camera.look_at(tile),
        FieldIntent::Pan(by) => app.field.camera.pan(by),
    }
}

/// A gesture is an edit if the mode has a brush, and otherwise an order or a selection.
fn apply_gesture(app: &mut App, gesture: &Gesture) {
    let brush = app.modes.brush(app.mode());
    let games = &app.workspace.games;
    let controls = &mut app.field.controls;
    match brush {
        Some(brush) => match brush.edits(games.battle(), controls, gesture) {
            Some(edits) => edit_and_select(app, edits),
            None => controls.change_selection(games, gesture, true),
        },
        None => match controls.interpret(games, gesture) {
            Ok(actions) => act(app, actions),
            Err(why) => app.refuse(why),
        },
    }
}
