//! Carrying out changes to the rules.

use crate::history::Action;
use crate::rules::capitalised;
use crate::rules::content::{Id, Slot};
use crate::script::authoring::UnitDraft;
use crate::ui::app::state::App;
use crate::ui::app::switching;
use crate::ui::app::troops;
use crate::ui::input::brush::Tool;
use crate::ui::intent::{Mode, RulesIntent, Tab};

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
    if let Some(painter) = &mut app.modes.design.painter {
        painter.problem = written.as_ref().err().map(|fault| capitalised(&fault.to_string()));
    }
    let Ok((new_type, notice)) = written else { return };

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
