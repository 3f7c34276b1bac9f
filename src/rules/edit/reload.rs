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

/// Brings the state into line with rules that have just been swapped in. Returns what the battle lost by that.
pub fn adapt(battle: &mut Battle, old_rules: &Ruleset) -> Result<Vec<Loss>, Failure> {
    let mut losses = Losses::default();
    let chosen = battle.state().chosen.clone();
    battle.transact(|battle| {
        battle.privileged(|battle, _| {
            drop_unknown_content(battle, &mut losses)?;
            for formation in battle.formations().collect::<Vec<_>>() {
                refit::fit_to_rules(battle, formation, (old_rules, &chosen), &mut losses)?;
            }
            leave_impassable_ground(battle, &mut losses)
        })
    })?;
    Ok(losses.into_list())
}

/// Takes out of the battle everything that the rules no longer define.
fn drop_unknown_content(battle: &mut Battle, losses: &mut Losses) -> Result<(), Failure> {
    let rules = Rc::clone(battle.rules());
    disband_unknown_formations(battle, &rules, losses);
    remove_unknown_statuses_and_units(battle, &rules, losses)?;
    reset_unknown_stances(battle, &rules, losses);
    dismiss_unknown_commanders(battle, &rules, losses)?;
    drop_unknown_script(battle, &rules, losses);
    replace_unknown_terrain(battle, &rules, losses)
}

fn disband_unknown_formations(battle: &mut Battle, rules: &Ruleset, losses: &mut Losses) {
    for formation in battle.formations().collect::<Vec<_>>() {
        let kind = battle[formation].kind;
        if rules.formations.find(kind).is_none() {
            losses.note(Cause::Formation(kind), battle, Actor::Formation(formation));
            ranks::dissolve(battle, formation);
        }
    }
}

fn remove_unknown_statuses_and_units(battle: &mut Battle, rules: &Ruleset, losses: &mut Losses) -> Result<(), Failure> {
    for unit in battle.units().collect::<Vec<_>>() {
        let statuses = battle[unit].statuses.iter().map(|status| status.id);
        let unknown: Vec<Id> = statuses.filter(|&id| rules.statuses.find(id).is_none()).collect();
        for status in unknown {
            losses.note(Cause::Status(status), battle, Actor::Unit(unit));
            battle.emit(Event::StatusRemoved { unit, status });
        }

        let kind = battle[unit].kind;
        if rules.units.find(kind).is_none() {
            losses.note(Cause::Unit(kind), battle, Actor::Unit(unit));
            effects::take_off_board(battle, unit)?;
        }
    }
    Ok(())
}

fn reset_unknown_stances(battle: &mut Battle, rules: &Ruleset, losses: &mut Losses) {
    let units = battle.units().map(|unit| (Actor::Unit(unit), battle[unit].stance));
    let formations = battle.formations().map(|formation| (Actor::Formation(formation), battle[formation].stance));
    let stances: Vec<_> = units.chain(formations).collect();
    for (actor, stance) in stances {
        if let Some(stance) = stance
            && rules.stances.find(stance).is_none()
        {
            losses.note(Cause::Stance(stance), battle, actor);
            battle.emit(Event::StanceSet { actor, stance: None });
        }
    }
}

fn dismiss_unknown_commanders(battle: &mut Battle, rules: &Ruleset, losses: &mut Losses) -> Result<(), Failure> {
    for side in battle.sides() {
        if let Some(commander) = battle[side].commander
            && rules.commanders.find(commander).is_none()
        {
            losses.note_without_actor(Cause::Commander(commander));
            plans::appoint(battle, side, None)?;
        }
    }
    Ok(())
}

fn drop_unknown_script(battle: &mut Battle, rules: &Ruleset, losses: &mut Losses) {
    if let Some(script) = battle.state().script
        && rules.scenarios.find(script).is_none()
    {
        losses.note_without_actor(Cause::Script(script));
        battle.emit(Event::ScriptDropped);
    }
}

/// Unknown terrain becomes open ground.
fn replace_unknown_terrain(battle: &mut Battle, rules: &Ruleset, losses: &mut Losses) -> Result<(), Failure> {
    let map = Arc::clone(&battle.state().map);
    let gone: Vec<Id> = map.legend.iter().copied().filter(|&id| rules.terrains.find(id).is_none()).collect();
    if gone.is_empty() {
        return Ok(());
    }
    let Some(open) = rules.open_ground() else { return Ok(()) };

    for &id in &gone {
        losses.note_without_actor(Cause::Terrain { gone: id, open });
    }
    let terrain_at = |tile| map.terrain(tile).filter(|id| !gone.contains(id)).unwrap_or(open);
    editor::redraw(battle, map.width, map.height, terrain_at)
}

fn leave_impassable_ground(battle: &mut Battle, losses: &mut Losses) -> Result<(), Failure> {
    let stranded: Vec<_> =
        battle.units().filter(|&unit| !placement::can_stand(battle, unit, battle[unit].at)).collect();
    for unit in stranded {
        losses.note(Cause::Ground, battle, Actor::Unit(unit));
        terrain::displace(battle, unit)?;
    }
    Ok(())
}
