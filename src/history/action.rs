//! What a player can do to a battle. Stances' choices are not recorded: a replay asks them again.

use crate::grid::{Facing, Tile};
use crate::rules::command::{Command, Move, Target, orders, skill_orders};
use crate::rules::content::{Id, Kind, TunableValue, TunableValues};
use crate::rules::edit::{FormationSetup, UnitSetup, editor, effects, settings, setup};
use crate::rules::formation::{FormOptions, membership};
use crate::rules::movement::group;
use crate::rules::state::{Actor, Entry, FormationId, Settings, Side, SideId, UnitId};
use crate::rules::turn::plans;
use crate::rules::{Battle, Failure, Refusal};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Play(Command),
    Order(Actor, Command),
    OrderGroup {
        units: Vec<UnitId>,
        order: Move,
        width: Option<u32>,
    },
    Form(Id, Vec<UnitId>),
    Join(FormationId, UnitId),
    Leave(UnitId),
    Become(FormationId, Id),
    Disband(FormationId),
    Params(FormationId, TunableValues),
    /// Changes one of a mod's settings.
    Choose(Id, TunableValue),
    SetStance(Actor, Option<Id>),
    /// Keeps a skill from the stance, or with false gives it back.
    ReserveSkill(Actor, Id, bool),
    /// Gives a side a commander, or takes its own away.
    Appoint(SideId, Option<Id>),
    Edit(Edit),
    Console(String),
    /// The rules were swapped here. A replay has one ruleset throughout, so it passes over this.
    Reload,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    PlaceUnit(SideId, UnitSetup),
    PlaceFormation(SideId, FormationSetup),
    /// The formation and its men go, and new ones take their place.
    Replace(FormationId, FormationSetup),
    Relocate(Actor, Tile, Facing),
    Remove(Vec<UnitId>),
    Paint(Vec<Tile>, Id),
    Level(Vec<Tile>, u8),
    Resize(i32, i32),
    Sides(Vec<Side>),
    Settings(Settings),
}

/// An action, and when it was taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub turn: u32,
    /// Who was to act. It is None if the battle was over.
    pub active: Option<Entry>,
    pub action: Action,
    /// The turn's plans had yet to be made.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub before_plans: bool,
}

impl Action {
    /// Returns what the console printed, if anything.
    pub fn perform(&self, battle: &mut Battle) -> Result<String, Failure> {
        // An action from a file, or from a battle that went another way, may name what this one does not have.
        if !self.references_exist(battle) {
            return Err(Refusal::NotAllowed("it names something that is not in this battle").into());
        }
        match self {
            Self::Play(command) => battle.play(command)?,
            Self::Order(actor, command) => orders::give(battle, *actor, command)?,
            Self::OrderGroup { units, order, width } => group::order(battle, units, order, *width)?,
            Self::Form(kind, units) => {
                membership::form(battle, *kind, units, FormOptions::default())?;
            }
            Self::Join(formation, unit) => membership::join(battle, *formation, *unit)?,
            Self::Leave(unit) => {
                let formation = battle[*unit].formation().ok_or(Refusal::NotAllowed("that unit is not a member"))?;
                membership::leave(battle, formation, *unit)?;
            }
            Self::Become(formation, kind) => membership::change_type(battle, *formation, *kind)?,
            Self::Params(formation, changes) => membership::set_params(battle, *formation, changes)?,
            Self::Choose(setting, value) => settings::choose(battle, *setting, value)?,
            Self::Disband(formation) => membership::disband(battle, *formation)?,
            Self::SetStance(actor, stance) => effects::set_stance(battle, *actor, *stance)?,
            Self::ReserveSkill(actor, skill, is_reserved) => {
                skill_orders::reserve(battle, *actor, *skill, *is_reserved)?
            }
            Self::Appoint(side, commander) => plans::appoint(battle, *side, *commander)?,
            Self::Edit(edit) => editor::apply(battle, |battle| edit.perform(battle))?,
            Self::Console(code) => {
                let rules = Rc::clone(battle.rules());
                return Ok(rules.scripts.console(battle, code, &[])?);
            }
            Self::Reload => {}
        }
        Ok(String::new())
    }

    fn references_exist(&self, battle: &Battle) -> bool {
        let state = battle.state();
        match self {
            Self::Play(command) => command_references_exist(battle, command),
            Self::Order(actor, command) => state.knows(*actor) && command_references_exist(battle, command),
            Self::ReserveSkill(actor, ..) => state.knows(*actor),
            Self::OrderGroup { units, .. } => units_exist(battle, units),
            Self::Form(kind, units) => is_defined(battle, Kind::Formation, *kind) && units_exist(battle, units),
            Self::Join(formation, unit) => state.knows(Actor::Formation(*formation)) && state.knows(Actor::Unit(*unit)),
            Self::Leave(unit) => state.knows(Actor::Unit(*unit)),
            Self::Become(formation, kind) => {
                state.knows(Actor::Formation(*formation)) && is_defined(battle, Kind::Formation, *kind)
            }
            Self::Disband(formation) | Self::Params(formation, _) => state.knows(Actor::Formation(*formation)),
            Self::Appoint(side, commander) => {
                side_exists(battle, *side) && commander.is_none_or(|id| is_defined(battle, Kind::Commander, id))
            }
            Self::Choose(setting, _) => is_defined(battle, Kind::Setting, *setting),
            Self::SetStance(actor, stance) => state.knows(*actor) && is_valid_stance(battle, *stance),
            Self::Edit(edit) => edit.references_exist(battle),
            Self::Console(_) | Self::Reload => true,
        }
    }
}

impl Edit {
    fn perform(&self, battle: &mut Battle) -> Result<(), Failure> {
        match self {
            Self::PlaceUnit(side, setup) => effects::spawn(battle, *side, setup).map(drop),
            Self::PlaceFormation(side, setup) => {
                setup::spawn_formation(battle, *side, setup, setup::IfBlocked::Refuse).map(drop)
            }
            Self::Replace(formation, setup) => {
                let side = battle[*formation].side;
                for unit in battle.state().members(*formation) {
                    effects::remove(battle, unit)?;
                }
                effects::check_name_free(battle.state(), setup.name.as_deref())?;
                setup::spawn_formation(battle, side, setup, setup::IfBlocked::Refuse).map(drop)
            }
            Self::Relocate(actor, at, facing) => editor::relocate(battle, *actor, *at, *facing),
            Self::Remove(units) => {
                for &unit in units {
                    effects::remove(battle, unit)?;
                }
                Ok(())
            }
            Self::Paint(tiles, terrain) => editor::paint(battle, tiles, *terrain),
            Self::Level(tiles, level) => editor::set_level(battle, tiles, *level),
            Self::Resize(width, height) => editor::resize(battle, *width, *height),
            Self::Sides(sides) => editor::set_sides(battle, sides.clone()),
            Self::Settings(settings) => editor::set_settings(battle, *settings),
        }
    }

    fn references_exist(&self, battle: &Battle) -> bool {
        match self {
            Self::PlaceUnit(side, setup) => {
                side_exists(battle, *side)
                    && is_defined(battle, Kind::Unit, setup.kind)
                    && is_valid_stance(battle, setup.stance)
            }
            Self::PlaceFormation(side, setup) => side_exists(battle, *side) && is_valid_setup(battle, setup),
            Self::Replace(formation, setup) => {
                battle.state().knows((*formation).into()) && is_valid_setup(battle, setup)
            }
            Self::Relocate(actor, ..) => battle.state().knows(*actor),
            Self::Remove(units) => units_exist(battle, units),
            Self::Paint(_, terrain) => is_defined(battle, Kind::Terrain, *terrain),
            Self::Level(..) | Self::Resize(..) | Self::Sides(_) | Self::Settings(_) => true,
        }
    }
}

fn command_references_exist(battle: &Battle, command: &Command) -> bool {
    match command {
        Command::Attack(unit) | Command::AttackWith(unit, _) | Command::Skill(_, Target::Unit(unit)) => {
            battle.state().knows(Actor::Unit(*unit))
        }
        Command::Become(kind) => is_defined(battle, Kind::Formation, *kind),
        Command::Member(unit, inner) => {
            battle.state().knows(Actor::Unit(*unit)) && command_references_exist(battle, inner)
        }
        _ => true,
    }
}

fn units_exist(battle: &Battle, units: &[UnitId]) -> bool {
    units.iter().all(|&unit| battle.state().knows(Actor::Unit(unit)))
}

fn side_exists(battle: &Battle, side: SideId) -> bool {
    side.index() < battle.state().sides.len()
}

fn is_defined(battle: &Battle, kind: Kind, id: Id) -> bool {
    battle.rules().about(kind, id).is_some()
}

fn is_valid_setup(battle: &Battle, setup: &FormationSetup) -> bool {
    is_defined(battle, Kind::Formation, setup.kind)
        && setup.units.iter().all(|&(kind, _)| is_defined(battle, Kind::Unit, kind))
        && is_valid_stance(battle, setup.stance)
}

fn is_valid_stance(battle: &Battle, stance: Option<Id>) -> bool {
    stance.is_none_or(|id| is_defined(battle, Kind::Stance, id))
}
