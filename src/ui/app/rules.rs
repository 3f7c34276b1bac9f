//! Carrying out changes to the rules.

use crate::history::Action;
use crate::lab::challenge::PLAYER;
use crate::rules::capitalised;
use crate::rules::content::{Id, Slot};
use crate::script::authoring::UnitDraft;
use crate::ui::app::state::App;
use crate::ui::app::switching;
use crate::ui::app::{files, troops};
use crate::ui::input::brush::Tool;
use crate::ui::input::copying::setup_like;
use crate::ui::intent::{FileIntent, Mode, RulesIntent, Tab};
use std::path::Path;

pub fn apply(app: &mut App, intent: RulesIntent) {
    let workspace = &mut app.workspace;
    match intent {
        RulesIntent::Tune(number, value) => {
            if let Err(why) = workspace.tune(&number, value) {
                app.refuse(why);
            }
        }
        RulesIntent::WriteNumbers => match workspace.write_numbers() {
            Ok(notice) => app.tell(notice),
            Err(why) => app.refuse(why),
        },
        RulesIntent::Revert => {
            if let Err(fault) = workspace.revert() {
                app.refuse(fault);
            }
        }
        RulesIntent::WriteShape { original, name, slots } => write_shape(app, original, &name, &slots),
        RulesIntent::WriteUnit { draft, then_place } => write_unit(app, &draft, then_place),
        RulesIntent::EditStarter => edit_starter(app),
        RulesIntent::SwitchMod(id, is_on) => {
            workspace.switch_mod(&id, is_on);
            workspace.reload();
        }
        RulesIntent::SwitchRule(id, is_on) => {
            workspace.mods.switch_rule(id, is_on);
            workspace.reload();
        }
        RulesIntent::ForceHeldBackReload => workspace.force_held_back_reload(),
        RulesIntent::KeepOldRules => workspace.mods.status.held_back = None,
    }
}

/// If a formation of the original type is selected, it takes the new shape.
fn write_shape(app: &mut App, original: Id, name: &str, slots: &[Slot]) {
    let written = app.workspace.write_shape(original, name, slots);
    for painter in [&mut app.modes.design.painter, &mut app.modes.set_up.painter].into_iter().flatten() {
        painter.problem = written.as_ref().err().map(|fault| capitalised(&fault.to_string()));
    }
    let Ok((new_type, notice)) = written else { return };

    if app.mode() == Mode::SetUp {
        app.tell(format!("{notice}. Your formation takes it, with a man for each slot"));
        give_shape_to_army(app, new_type, slots.len() as u32);
        return;
    }
    let battle = app.workspace.games.visible_battle();
    match app.field.controls.sole_formation(battle) {
        Some(selected) if battle[selected].kind == original => {
            app.tell(format!("{notice}, and the selected troops take the new shape"));
            troops::act(app, vec![Action::Become(selected, new_type)]);
        }
        _ => app.tell(notice),
    }
}

/// To place the unit, the editor closes and the brush takes it.
fn write_unit(app: &mut App, draft: &UnitDraft, then_place: bool) {
    let (unit, notice) = match app.workspace.write_unit(draft) {
        Ok(written) => written,
        Err(fault) => return app.refuse(fault),
    };
    if !then_place {
        return app.tell(notice);
    }

    app.shared.unit_editor = None;
    if app.mode() != Mode::SetUp {
        switching::switch_to(app, Mode::Design);
        app.modes.design.open_tab(Tab::Edit);
    }
    if let Some(brush) = app.modes.brush_mut(app.mode()) {
        brush.tool = Tool::Unit(unit);
    }
    app.tell(format!("{notice}. Click the field to place it"));
}

/// In a design challenge, the player's formation takes a new shape. It is filled with as many men as he may have.
fn give_shape_to_army(app: &mut App, shape: Id, slots: u32) {
    let battle = app.workspace.games.battle();
    let Some(terms) = app.view().terms() else { return };
    let Some(formation) = battle.formations().find(|&formation| battle[formation].side == PLAYER) else { return };
    let mut setup = setup_like(battle, formation, battle[formation].anchor, battle[formation].facing);
    setup.kind = shape;
    setup.name = battle[formation].name.as_deref().map(str::to_owned);
    setup.params.clear();
    if let [(unit, most)] = terms.units[..] {
        setup.units = vec![(unit, slots.min(most.unwrap_or(slots)))];
    }
    troops::replace_formation(app, formation, setup);

    let battle = app.workspace.games.battle();
    if battle.formations().any(|formation| battle[formation].kind == shape) {
        app.modes.set_up.painter = None;
    }
}

fn edit_starter(app: &mut App) {
    let Some(attempt) = &app.workspace.games.attempt else { return };
    let Some(design) = attempt.challenge.design.clone() else { return };
    let name = Path::new(&attempt.original.document.origin.file)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    match app.workspace.write_starter(&name, &design.starter) {
        Ok(path) => files::apply(app, FileIntent::OpenInEditor(path.display().to_string())),
        Err(fault) => app.refuse(fault),
    }
}
