//! Changing a mod's setting in the middle of a battle.

use crate::rules::content::{Id, TunableValue};
use crate::rules::edit::Losses;
use crate::rules::formation::refit;
use crate::rules::state::Event;
use crate::rules::{Battle, Failure, Refusal};
use std::rc::Rc;

/// Formations whose layouts read it are seated anew, as after a reload.
pub fn choose(battle: &mut Battle, setting: Id, value: &TunableValue) -> Result<(), Failure> {
    let rules = Rc::clone(battle.rules());
    let before = battle.state().chosen.clone();
    rules.settings[setting]
        .tunable
        .check(value)
        .map_err(|problem| Refusal::Unsuitable(format!("`{setting}` {problem}")))?;
    Ok(battle.transact(|battle| {
        battle.emit(Event::Chosen(before.clone().into_iter().chain([(setting, value.clone())]).collect()));
        battle.privileged(|battle, _| {
            let mut formations = battle.formations().collect::<Vec<_>>().into_iter();
            formations.try_for_each(|formation| {
                refit::fit_to_rules(battle, formation, (&rules, &before), &mut Losses::default())
            })
        })
    })?)
}
