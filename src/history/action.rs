//! What a player can do to a battle. Stances' choices are not recorded: a replay asks them again.

use crate::grid::{Facing, Tile};
use crate::rules::command::{Command, Move, Target, orders};
use crate::rules::content::{Id, Kind, TunableValue, TunableValues};
use crate::rules::edit::{FormationSetup, UnitSetup, editor, effects, settings, setup};
use crate::rules::formation::{FormOptions, membership};
use crate::rules::movement::group;
use crate::rules::state::{Actor, Entry, FormationId, Settings, Side, SideId, UnitId};
use crate::rules::turn::plans;
use crate::rules::{Battle, Failure, Refusal};
use serde::{Deserialize, Serialize};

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
    /// Of a mod's setting.
    Choose(Id, TunableValue),
    SetStance(Actor, Option<Id>),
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
    /// None once the battle was over.
    pub active: Option<Entry>,
    pub action: Action,
    /// The turn's plans had yet to be made.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub before_plans: bool,
}

impl Action {
    /// Returns what the console printed, if anything.
    pub fn perform(&self, battle: &mut Battle) -> Result<String, Failure> {
        self.check_references(battle)?;
        match self {
            Self::Play(command) => battle.play(command)?,
            Self::Order(actor, command) => orders::give(battle, *actor, command)?,
            Self::OrderGroup { units, order, width } => group::order(battle, units, order, *width)?,
            Self::Form(kind, units) => drop(membership::form(battle, *kind, units, FormOptions::default())?),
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
            Self::Appoint(side, commander) => plans::appoint(battle, *side, *commander)?,
            Self::Edit(edit) => editor::apply(battle, |battle| edit.perform(battle))?,
            Self::Console(code) => return Ok(std::rc::Rc::clone(battle.rules()).scripts.console(battle, code)?),
            Self::Reload => {}
        }
        Ok(String::new())
    }

    /// An action from a file, or from a battle that went another way, may name what this one does not have.
    fn check_references(&self, battle: &Battle) -> Result<(), Refusal> {
        let unit = |unit: &UnitId| battle.state().knows(Actor::Unit(*unit));
        let formation = |formation: &FormationId| battle.state().knows(Actor::Formation(*formation));
        let side = |side: &SideId| side.index() < battle.state().sides.len();
        let has = |kind, id: &Id| battle.rules().about(kind, *id).is_some();
        let stance = |stance: &Option<Id>| stance.is_none_or(|id| has(Kind::Stance, &id));
        fn command_is_known(command: &Command, battle: &Battle) -> bool {
            match command {
                Command::Attack(unit) | Command::AttackWith(unit, _) | Command::Skill(_, Target::Unit(unit)) => {
                    battle.state().knows(Actor::Unit(*unit))
                }
                Command::Become(kind) => battle.rules().formations.find(*kind).is_some(),
                Command::Member(unit, own) => battle.state().knows(Actor::Unit(*unit)) && command_is_known(own, battle),
                _ => true,
            }
        }
        let known = match self {
            Self::Play(command) => command_is_known(command, battle),
            Self::Order(actor, _) | Self::Edit(Edit::Relocate(actor, ..)) => battle.state().knows(*actor),
            Self::OrderGroup { units, .. } | Self::Edit(Edit::Remove(units)) => units.iter().all(unit),
            Self::Form(kind, units) => has(Kind::Formation, kind) && units.iter().all(unit),
            Self::Join(body, newcomer) => formation(body) && unit(newcomer),
            Self::Leave(member) => unit(member),
            Self::Become(body, kind) => formation(body) && has(Kind::Formation, kind),
            Self::Disband(body) | Self::Params(body, _) => formation(body),
            Self::Appoint(to, commander) => side(to) && commander.is_none_or(|id| has(Kind::Commander, &id)),
            Self::Choose(setting, _) => has(Kind::Setting, setting),
            Self::SetStance(actor, id) => battle.state().knows(*actor) && stance(id),
            Self::Edit(Edit::PlaceUnit(to, setup)) => side(to) && has(Kind::Unit, &setup.kind) && stance(&setup.stance),
            Self::Edit(Edit::PlaceFormation(to, setup)) => {
                let units_known = setup.units.iter().all(|(kind, _)| has(Kind::Unit, kind));
                side(to) && has(Kind::Formation, &setup.kind) && units_known && stance(&setup.stance)
            }
            Self::Edit(Edit::Paint(_, terrain)) => has(Kind::Terrain, terrain),
            Self::Edit(Edit::Level(..) | Edit::Resize(..) | Edit::Sides(_) | Edit::Settings(_))
            | Self::Console(_)
            | Self::Reload => true,
        };
        if known { Ok(()) } else { Err(Refusal::NotAllowed("it names something that is not in this battle")) }
    }
}

impl Edit {
    fn perform(&self, battle: &mut Battle) -> Result<(), Failure> {
        match self {
            Self::PlaceUnit(side, setup) => effects::spawn(battle, *side, setup).map(drop),
            Self::PlaceFormation(side, setup) => {
                setup::spawn_formation(battle, *side, setup, setup::IfBlocked::Refuse).map(drop)
            }
            Self::Relocate(actor, at, facing) => editor::relocate(battle, *actor, *at, *facing),
            Self::Remove(units) => units.iter().try_for_each(|&unit| effects::remove(battle, unit)),
            Self::Paint(tiles, terrain) => editor::paint(battle, tiles, *terrain),
            Self::Level(tiles, level) => editor::set_level(battle, tiles, *level),
            Self::Resize(width, height) => editor::resize(battle, *width, *height),
            Self::Sides(sides) => editor::set_sides(battle, sides.clone()),
            Self::Settings(settings) => editor::set_settings(battle, *settings),
        }
    }
}
