//! Everything that happens in a battle, in words, for `acies run --log`.
//!
//! It says what the saved log does, and also what that leaves out for brevity: reasons, orders, statuses and effects.

use crate::history::LogEntry;
use crate::rules::command::Target;
use crate::rules::state::{Actor, Event, Order, Topic, UnitId};
use crate::rules::{Battle, format_number};
use serde::Serialize;

#[derive(Serialize)]
pub struct Line {
    pub turn: u32,
    pub text: String,
}

/// The lines for some events that began in `turn`, with actors named as they are in `battle`.
pub fn narrate(battle: &Battle, events: &[Event], mut turn: u32) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut unsaid = 0;
    for index in 0..=events.len() {
        let detail = events.get(index).and_then(|event| describe_detail(battle, event));
        if detail.is_none() && index < events.len() {
            continue;
        }

        // The events since the last detail go to the log together, so that a walk is one line.
        let mut entries = Vec::new();
        LogEntry::record(&events[unsaid..index], &mut entries);
        for entry in entries {
            if let LogEntry::Turn(begun) = entry {
                turn = begun;
            }
            lines.push(Line { turn, text: entry.describe(battle) });
        }
        lines.extend(detail.map(|text| Line { turn, text }));
        unsaid = index + 1;
    }
    lines
}

/// An order, as in "is ordered to move to (3, 4)".
pub fn describe_order(battle: &Battle, order: &Order) -> String {
    match order {
        Order::Move(journey) if journey.withdraws => format!("withdraw to {}", journey.goal),
        Order::Move(journey) => format!("move to {}", journey.goal),
        Order::Attack { assault, .. } => match assault.quarry {
            Some(quarry) if battle.state().knows(quarry) => format!("attack {}", battle.label(quarry)),
            _ => format!("attack around {}", assault.area.centre),
        },
        &Order::Skill(skill, target) => format!("use {}{}", battle.rules().skills.name(skill), on(battle, target)),
    }
}

fn on(battle: &Battle, target: Target) -> String {
    match target {
        Target::Unit(unit) if battle.state().knows(unit.into()) => format!(" on {}", battle.label(unit.into())),
        Target::Unit(_) | Target::None => String::new(),
        Target::Tile(tile) => format!(" on {tile}"),
    }
}

/// Gives nothing for an event that the saved log describes well enough, or that is only bookkeeping.
fn describe_detail(battle: &Battle, event: &Event) -> Option<String> {
    let rules = battle.rules();
    let name = |unit: UnitId| battle.label(unit.into());
    Some(match *event {
        Event::Explained { topic, reason: Some(ref reason) } => match topic {
            Topic::Plan(side) => format!("{}'s plan: {reason}", battle[side].name),
            Topic::Role(actor) => format!("{}'s part: {reason}", battle.label(actor)),
            Topic::LastAction(actor) => format!("{}: {reason}", battle.label(actor)),
            Topic::Verdict => reason.to_string(),
        },
        Event::OrderSet { actor, order: Some(ref order) } => {
            format!("{} is to {}", battle.label(actor), describe_order(battle, order))
        }
        Event::StanceSet { actor, stance: Some(stance) } => {
            format!("{} takes the stance {}", battle.label(actor), rules.stances.name(stance))
        }
        Event::SkillUsed { unit, formation, skill, target, .. } => {
            let user = formation.map_or(Actor::Unit(unit), Actor::Formation);
            format!("{} uses {}{}", battle.label(user), rules.skills.name(skill), on(battle, target))
        }
        Event::Healed { unit, amount, .. } => format!("{} regains {} health", name(unit), format_number(amount)),
        Event::StatusAdded { unit, ref status } => format!("{} gains {}", name(unit), rules.statuses.name(status.id)),
        Event::StatusRemoved { unit, status } => format!("{} loses {}", name(unit), rules.statuses.name(status)),
        Event::Spawned { unit, ref body } => format!("{} arrives at {}", name(unit), body.at),
        Event::Removed { unit } => format!("{} leaves the field", name(unit)),
        Event::Joined { unit, formation } => format!("{} joins {}", name(unit), battle.label(formation.into())),
        Event::TerrainSet { tile, terrain, .. } => format!("{tile} becomes {}", rules.terrains.name(terrain)),
        _ => return None,
    })
}
