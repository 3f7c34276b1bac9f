//! The battle log: a short, stable account of the events, for the player to read and for comparing replays.

use crate::grid::Tile;
use crate::rules::content::Id;
use crate::rules::state::{Actor, Event, FormationId, Life, Outcome, UnitId};
use crate::rules::{Battle, format_number};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LogEntry {
    Turn(u32),
    Moved(UnitId, Tile),
    Pushed(UnitId, Tile),
    Hit(UnitId, UnitId, f64),
    Missed(UnitId, UnitId),
    /// Damage that came from no blow, and who dealt it if anyone did.
    Hurt(UnitId, Option<UnitId>, f64),
    Used(UnitId, Id),
    Died(UnitId),
    Formed(FormationId, Id),
    Disbanded(FormationId),
    Note(Box<str>),
    /// A note about one unit or formation.
    About(Actor, Box<str>),
    Ended(Outcome),
}

impl LogEntry {
    /// Adds one command's events to the log. A walk of several steps becomes one entry.
    pub(super) fn record(events: &[Event], log: &mut Vec<Self>) {
        let first = log.len();
        let mut new_form = None;
        for event in events {
            let entry = match *event {
                Event::TurnStarted { turn } => Self::Turn(turn),
                Event::Stepped { unit, to, pushed: true, .. } => Self::Pushed(unit, to),
                Event::Stepped { unit, to, .. } => {
                    if matches!(log[first..].last(), Some(&Self::Moved(walker, _)) if walker == unit) {
                        log.pop();
                    }
                    Self::Moved(unit, to)
                }
                Event::Attacked { attacker, target, hit: true, damage, .. } => Self::Hit(attacker, target, damage),
                Event::Attacked { attacker, target, .. } => Self::Missed(attacker, target),
                Event::Damaged { unit, amount, source, weapon: None, .. } => Self::Hurt(unit, source, amount),
                Event::SkillUsed { unit, skill, .. } => Self::Used(unit, skill),
                Event::Died { unit, .. } => Self::Died(unit),
                Event::Formed { formation, ref body } => Self::Formed(formation, body.form),
                Event::Seated { form, .. } => {
                    new_form = Some(form);
                    continue;
                }
                Event::FormationChanged { formation, old_form, .. } => {
                    Self::Formed(formation, new_form.unwrap_or(old_form))
                }
                Event::Disbanded { formation } => Self::Disbanded(formation),
                Event::Logged(ref text, Some(actor)) => Self::About(actor, text.as_str().into()),
                Event::Logged(ref text, None) | Event::Said(ref text) => Self::Note(text.as_str().into()),
                Event::BattleEnded(outcome) => Self::Ended(outcome),
                _ => continue,
            };
            log.push(entry);
        }
    }

    pub fn is_movement(&self) -> bool {
        matches!(self, Self::Moved(..) | Self::Pushed(..))
    }

    /// The entry in words, with actors named as they are in `battle`.
    pub fn describe(&self, battle: &Battle) -> String {
        let unit = |unit: &UnitId| name_of(battle, Actor::Unit(*unit));
        let formation = |formation: &FormationId| name_of(battle, Actor::Formation(*formation));
        match self {
            Self::Turn(turn) => format!("Turn {turn} begins"),
            Self::Moved(walker, to) => format!("{} moves to {to}", unit(walker)),
            Self::Pushed(pushed, to) => format!("{} is pushed to {to}", unit(pushed)),
            Self::Hit(attacker, target, damage) => {
                format!("{} hits {} for {}", unit(attacker), unit(target), format_number(*damage))
            }
            Self::Missed(attacker, target) => format!("{} misses {}", unit(attacker), unit(target)),
            Self::Hurt(hurt, source, damage) => {
                let from = source.map(|source| format!(" from {}", unit(&source))).unwrap_or_default();
                format!("{} takes {} damage{from}", unit(hurt), format_number(*damage))
            }
            Self::Used(user, skill) => format!("{} uses {}", unit(user), battle.rules().skills.name(*skill)),
            Self::Died(fallen) => format!("{} falls", unit(fallen)),
            Self::Formed(id, form) => {
                format!("{} forms {}", formation(id), battle.rules().formations.name(*form))
            }
            Self::Disbanded(id) => format!("{} breaks up", formation(id)),
            Self::Note(text) | Self::About(_, text) => text.to_string(),
            Self::Ended(Outcome::Won(side)) => {
                let winner = battle.state().sides.get(side.index()).map_or("someone", |side| &side.name);
                format!("{winner} wins")
            }
            Self::Ended(Outcome::Draw) => "The battle is a draw".to_owned(),
        }
    }
}

fn name_of(battle: &Battle, actor: Actor) -> String {
    if !battle.state().knows(actor) {
        return "someone".to_owned();
    }
    match actor {
        Actor::Unit(unit) if battle[unit].life == Life::Unseen => "someone unseen".to_owned(),
        _ => battle.label(actor),
    }
}
