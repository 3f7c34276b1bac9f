//! Changing a mod's setting in the middle of a battle.

use crate::rules::content::{Id, TunableValue};
use crate::rules::edit::Losses;
use crate::rules::formation::refit;
use crate::rules::state::Event;
use crate::rules::{Battle, Failure, Fault, Refusal};
use std::rc::Rc;

/// Gives a setting a new value. Formations whose layouts read it are seated again, as after a reload.
pub fn choose(battle: &mut Battle, setting: Id, value: &TunableValue) -> Result<(), Failure> {
    let rules = Rc::clone(battle.rules());
    let before = battle.state().chosen.clone();
    let tunable = &rules.settings[setting].tunable;
    tunable.check(value).map_err(|problem| Refusal::Unsuitable(format!("`{setting}` {problem}")))?;

    let mut after = before.clone();
    after.insert(setting, value.clone());
    battle.transact(|battle| -> Result<(), Fault> {
        battle.emit(Event::Chosen(after));
        battle.privileged(|battle, _| {
            for formation in battle.formations().collect::<Vec<_>>() {
                refit::fit_to_rules(battle, formation, (&rules, &before), &mut Losses::default())?;
            }
            Ok(())
        })
    })?;
    Ok(())
}
