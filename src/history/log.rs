//! The deeds of a battle: a short, stable account of its events, for the log and for comparing replays.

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
    /// Adds the deeds of one command's events. A walk of several steps is one deed.
    pub(super) fn record(events: &[Event], deeds: &mut Vec<Self>) {
        let first = deeds.len();
        let mut seated_as = None;
        for event in events {
            let deed = match *event {
                Event::TurnStarted { turn } => Self::Turn(turn),
                Event::Stepped { unit, to, pushed: true, .. } => Self::Pushed(unit, to),
                Event::Stepped { unit, to, .. } => {
                    if matches!(deeds[first..].last(), Some(&Self::Moved(walker, _)) if walker == unit) {
                        deeds.pop();
                    }
                    Self::Moved(unit, to)
                }
                Event::Attacked { attacker, target, hit: true, damage, .. } => Self::Hit(attacker, target, damage),
                Event::Attacked { attacker, target, .. } => Self::Missed(attacker, target),
                Event::SkillUsed { unit, skill, .. } => Self::Used(unit, skill),
                Event::Died { unit, .. } => Self::Died(unit),
                Event::Formed { formation, ref body } => Self::Formed(formation, body.form),
                Event::Seated { form, .. } => {
                    seated_as = Some(form);
                    continue;
                }
                Event::FormationChanged { formation, old_form, .. } => {
                    Self::Formed(formation, seated_as.unwrap_or(old_form))
                }
                Event::Disbanded { formation } => Self::Disbanded(formation),
                Event::Logged(ref text, Some(actor)) => Self::About(actor, text.as_str().into()),
                Event::Logged(ref text, None) | Event::Said(ref text) => Self::Note(text.as_str().into()),
                Event::BattleEnded(outcome) => Self::Ended(outcome),
                _ => continue,
            };
            deeds.push(deed);
        }
    }

    pub fn is_movement(&self) -> bool {
        matches!(self, Self::Moved(..) | Self::Pushed(..))
    }

    /// In words, naming actors as they are in `battle`.
    pub fn describe(&self, battle: &Battle) -> String {
        let label = |actor| match actor {
            _ if !battle.state().knows(actor) => "someone".to_owned(),
            Actor::Unit(unit) if battle[unit].life == Life::Unseen => "someone unseen".to_owned(),
            _ => battle.label(actor),
        };
        let unit = |unit: &UnitId| label(Actor::Unit(*unit));
        let body = |formation: &FormationId| label(Actor::Formation(*formation));
        match self {
            Self::Turn(turn) => format!("Turn {turn} begins"),
            Self::Moved(walker, to) => format!("{} moves to {to}", unit(walker)),
            Self::Pushed(pushed, to) => format!("{} is pushed to {to}", unit(pushed)),
            Self::Hit(attacker, target, damage) => {
                format!("{} hits {} for {}", unit(attacker), unit(target), format_number(*damage))
            }
            Self::Missed(attacker, target) => format!("{} misses {}", unit(attacker), unit(target)),
            Self::Used(user, skill) => format!("{} uses {}", unit(user), battle.rules().skills.name(*skill)),
            Self::Died(fallen) => format!("{} falls", unit(fallen)),
            Self::Formed(formation, form) => {
                format!("{} forms {}", body(formation), battle.rules().formations.name(*form))
            }
            Self::Disbanded(formation) => format!("{} breaks up", body(formation)),
            Self::Note(text) | Self::About(_, text) => text.to_string(),
            Self::Ended(Outcome::Won(side)) => {
                format!("{} wins", battle.state().sides.get(side.index()).map_or("someone", |side| &side.name))
            }
            Self::Ended(Outcome::Draw) => "The battle is a draw".to_owned(),
        }
    }
}
