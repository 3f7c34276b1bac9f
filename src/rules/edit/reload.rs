//! Bringing a battle into line with reloaded rules.

use crate::rules::content::{Id, Ruleset};
use crate::rules::edit::{Cause, Loss, Losses, editor, effects, terrain};
use crate::rules::formation::{ranks, refit};
use crate::rules::movement::placement;
use crate::rules::state::{Actor, Event};
use crate::rules::turn::plans;
use crate::rules::{Battle, Failure};
use std::rc::Rc;
use std::sync::Arc;

/// Brings the state into line with rules that have just been swapped in. Returns what that cost.
pub fn adapt(battle: &mut Battle, old_rules: &Ruleset) -> Result<Vec<Loss>, Failure> {
    let mut losses = Losses::default();
    let chosen = battle.state().chosen.clone();
    battle.transact(|battle| {
        battle.privileged(|battle, _| {
            drop_unknown(battle, &mut losses)?;
            for formation in battle.formations().collect::<Vec<_>>() {
                refit::fit_to_rules(battle, formation, (old_rules, &chosen), &mut losses)?;
            }
            leave_impassable_ground(battle, &mut losses)
        })
    })?;
    Ok(losses.into_list())
}

fn drop_unknown(battle: &mut Battle, losses: &mut Losses) -> Result<(), Failure> {
    let rules = Rc::clone(battle.rules());
    for formation in battle.formations().collect::<Vec<_>>() {
        let kind = battle[formation].kind;
        if rules.formations.find(kind).is_none() {
            losses.note(Cause::Formation(kind), battle, Actor::Formation(formation));
            ranks::dissolve(battle, formation);
        }
    }
    for unit in battle.units().collect::<Vec<_>>() {
        let unknown =
            battle[unit].statuses.iter().map(|status| status.id).filter(|&id| rules.statuses.find(id).is_none());
        for status in unknown.collect::<Vec<_>>() {
            losses.note(Cause::Status(status), battle, Actor::Unit(unit));
            battle.emit(Event::StatusRemoved { unit, status });
        }
        if rules.units.find(battle[unit].kind).is_none() {
            losses.note(Cause::Unit(battle[unit].kind), battle, Actor::Unit(unit));
            effects::take_off_board(battle, unit)?;
        }
    }
    let units = battle.units().map(|unit| (Actor::Unit(unit), battle[unit].stance));
    let formations = battle.formations().map(|formation| (Actor::Formation(formation), battle[formation].stance));
    for (actor, stance) in units.chain(formations).collect::<Vec<_>>() {
        if let Some(stance) = stance.filter(|&stance| rules.stances.find(stance).is_none()) {
            losses.note(Cause::Stance(stance), battle, actor);
            battle.emit(Event::StanceSet { actor, stance: None });
        }
    }
    for side in battle.sides() {
        if let Some(commander) = battle[side].commander.filter(|&id| rules.commanders.find(id).is_none()) {
            losses.note_for_map(Cause::Commander(commander));
            plans::appoint(battle, side, None)?;
        }
    }
    if let Some(script) = battle.state().script.filter(|&id| rules.scenarios.find(id).is_none()) {
        losses.note_for_map(Cause::Script(script));
        battle.emit(Event::ScriptDropped);
    }
    let map = Arc::clone(&battle.state().map);
    let gone: Vec<Id> = map.legend.iter().copied().filter(|&id| rules.terrains.find(id).is_none()).collect();
    if let Some(open) = rules.open_ground().filter(|_| !gone.is_empty()) {
        for &id in &gone {
            losses.note_for_map(Cause::Terrain { gone: id, open });
        }
        editor::redraw(battle, map.width, map.height, |tile| {
            map.terrain(tile).filter(|id| !gone.contains(id)).unwrap_or(open)
        })?;
    }
    Ok(())
}

fn leave_impassable_ground(battle: &mut Battle, losses: &mut Losses) -> Result<(), Failure> {
    for unit in battle.units().filter(|&unit| !placement::can_stand(battle, unit, battle[unit].at)).collect::<Vec<_>>()
    {
        losses.note(Cause::Ground, battle, Actor::Unit(unit));
        terrain::displace(battle, unit)?;
    }
    Ok(())
}
