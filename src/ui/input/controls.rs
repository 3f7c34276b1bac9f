//! Turning the player's gestures into actions.

use super::frontage::{self, Frontage};
use crate::grid::{Facing, Rect, Tile};
use crate::history::Action;
use crate::rules::cache::SideSet;
use crate::rules::combat::engagement;
use crate::rules::command::{Command, Move, Target};
use crate::rules::content::{Id, TargetKind};
use crate::rules::movement::reach;
use crate::rules::state::{Actor, Area, Assault, Entry, FormationId, Phase, UnitId};
use crate::rules::{Battle, Failure, Refusal};
use crate::ui::table::session::Session;
use std::collections::BTreeSet;

/// The radius of an Attack that is given by a click rather than by dragging out an area.
const CLICKED_RADIUS: u32 = 2;

/// A press and release on the board, in tiles.
#[derive(Clone, Debug, PartialEq)]
pub struct Gesture {
    pub from: Tile,
    pub to: Tile,
    /// The tiles that it passed over.
    pub trail: Vec<Tile>,
    /// The way it was dragged, if it was.
    pub dragged: Option<Facing>,
    pub secondary: bool,
    pub shift: bool,
}

impl Gesture {
    pub fn area(&self) -> Area {
        Area {
            centre: self.from,
            radius: if self.dragged.is_some() { self.from.distance(self.to) } else { CLICKED_RADIUS },
        }
    }

    pub fn rect(&self) -> Rect {
        Rect::at(self.from).including(self.to)
    }
}

/// What the next left click is for, when it is not for selecting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    Attack,
    Skill(Actor, Id),
    Join,
}

#[derive(Clone, Default, PartialEq)]
pub struct Controls {
    pub selection: BTreeSet<UnitId>,
    pub waypoints: Vec<Tile>,
    pub aim: Option<Aim>,
    pub fog: bool,
    /// The weapon that the player has picked for the next attack.
    pub weapon: Option<(UnitId, Id)>,
    groups: [BTreeSet<UnitId>; 10],
}

impl Controls {
    pub fn with_fog(fog: bool) -> Self {
        Self { fog, ..Self::default() }
    }

    /// What moves when the selected do, of any side.
    pub fn actors(&self, battle: &Battle) -> Vec<Actor> {
        self.selection.iter().map(|&unit| battle.state().mover(unit)).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// An Attack on the ground that an enemy, or his whole formation, stands on.
    pub fn assault_on(&self, session: &Session, enemy: UnitId) -> Result<Vec<Action>, &'static str> {
        let battle = session.view();
        let places = || units_of(battle, battle.state().mover(enemy)).map(|unit| battle[unit].at);
        let centre = Tile::centre_of(places()).unwrap_or(battle[enemy].at);
        let radius = places().map(|at| at.distance(centre)).max().unwrap_or(0) + CLICKED_RADIUS;
        self.orders(session, |_| Command::AttackArea(Assault::on(Area { centre, radius })))
    }

    /// Forgets those who are gone, or out of sight.
    pub fn tidy(&mut self, battle: &Battle) {
        let is_there = |unit: &UnitId| battle.state().knows(Actor::Unit(*unit)) && battle[*unit].alive();
        self.selection.retain(is_there);
        self.aim = self.aim.filter(|aim| !matches!(aim, &Aim::Skill(user, _) if !(battle.state().knows(user) && battle.state().is_alive(user))));
    }

    pub fn cancel(&mut self) {
        if self.aim.take().is_none() && std::mem::take(&mut self.waypoints).is_empty() {
            self.selection.clear();
        }
    }

    pub fn select(&mut self, battle: &Battle, actor: Actor) {
        (self.aim, self.waypoints) = (None, Vec::new());
        self.selection = units_of(battle, actor).collect();
    }

    pub fn store_group(&mut self, number: usize) {
        self.groups[number] = self.selection.clone();
    }

    pub fn recall_group(&mut self, number: usize, battle: &Battle) {
        self.selection = self.groups[number].clone();
        self.tidy(battle);
    }

    /// The selected units that the player commands.
    pub fn own_units(&self, session: &Session) -> Vec<UnitId> {
        self.selection.iter().copied().filter(|&unit| session.commands(unit.into())).collect()
    }

    /// What moves when those units do: their formations, and those that are loose.
    pub fn own_actors(&self, session: &Session) -> Vec<Actor> {
        self.actors(session.view()).into_iter().filter(|&actor| session.commands(actor)).collect()
    }

    /// The formation that is the whole selection, if one is.
    pub fn sole_formation(&self, battle: &Battle) -> Option<FormationId> {
        let formation = battle[*self.selection.first()?].formation()?;
        let is_whole = battle[formation].members().count() == self.selection.len();
        (is_whole && self.selection.iter().all(|&unit| battle[unit].formation() == Some(formation)))
            .then_some(formation)
    }

    /// The player's unit that is to attack now, if it is selected.
    pub fn attacker(&self, session: &Session) -> Option<UnitId> {
        let Entry { actor: Actor::Unit(unit), phase: Phase::Attack } = session.battle().active()? else { return None };
        (self.selection.contains(&unit) && session.commands(unit.into())).then_some(unit)
    }

    pub fn picked_weapon(&self, unit: UnitId) -> Option<Id> {
        self.weapon.filter(|picked| picked.0 == unit).map(|picked| picked.1)
    }

    pub fn attack_on(&self, session: &Session, enemy: UnitId) -> Command {
        let picked = self.attacker(session).and_then(|unit| self.picked_weapon(unit));
        picked.map_or(Command::Attack(enemy), |weapon| Command::AttackWith(enemy, weapon))
    }

    pub fn form(&self, session: &Session, kind: Id) -> Action {
        match self.sole_formation(session.view()) {
            Some(formation) => Action::Become(formation, kind),
            None => Action::Form(kind, self.own_units(session)),
        }
    }

    pub fn use_skill(&mut self, session: &Session, user: Actor, skill: Id) -> Vec<Action> {
        if session.view().rules().skills[skill].target == TargetKind::None {
            return vec![skill_action(user, skill, Target::None)];
        }
        self.aim = Some(Aim::Skill(user, skill));
        Vec::new()
    }

    /// What a gesture asks for. The error says why it asks for nothing.
    pub fn interpret(&mut self, session: &Session, gesture: &Gesture) -> Result<Vec<Action>, &'static str> {
        let battle = session.view();
        let clicked = session.view().unit_at(gesture.from);
        let is_enemy_of = |unit: UnitId| {
            clicked.filter(|&other| !battle.is_friend(battle[unit].side, other) && gesture.dragged.is_none())
        };
        match (self.aim.take(), self.attacker(session).and_then(is_enemy_of)) {
            (Some(_), _) if gesture.secondary => Ok(Vec::new()),
            (Some(Aim::Attack), _) => self.orders(session, |_| Command::AttackArea(Assault::on(gesture.area()))),
            (Some(Aim::Skill(user, skill)), _) => {
                Ok(vec![skill_action(user, skill, clicked.map_or(Target::Tile(gesture.from), Target::Unit))])
            }
            (Some(Aim::Join), _) => {
                let formation = clicked
                    .and_then(|unit| battle[unit].formation())
                    .ok_or("Click a member of the formation to join")?;
                let newcomers =
                    self.own_units(session).into_iter().filter(|&unit| battle[unit].formation() != Some(formation));
                Ok(newcomers.map(|unit| Action::Join(formation, unit)).collect())
            }
            (None, Some(enemy)) => Ok(vec![Action::Play(self.attack_on(session, enemy))]),
            (None, None) if !gesture.secondary => {
                self.change_selection(session, gesture, false);
                Ok(Vec::new())
            }
            (None, None) if gesture.shift => {
                if !self.own_units(session).is_empty() {
                    self.waypoints.push(gesture.from);
                }
                Ok(Vec::new())
            }
            (None, None) if let Some(enemy) = self.own_units(session).first().copied().and_then(is_enemy_of) => {
                self.assault_on(session, enemy)
            }
            (None, None) => {
                let actions = self.moves(session, gesture);
                self.waypoints.clear();
                actions
            }
        }
    }

    /// A click on a member takes its whole formation, and a second click that member alone.
    pub fn change_selection(&mut self, session: &Session, gesture: &Gesture, any_side: bool) {
        let battle = session.view();
        let inside = battle.occupancy().within(gesture.rect(), SideSet::ALL).map(|found| found.unit);
        let mut picked: BTreeSet<UnitId> = inside.collect();
        if !any_side && picked.iter().any(|&unit| session.is_human(battle[unit].side)) {
            picked.retain(|&unit| session.is_human(battle[unit].side));
        }
        if let Some(&unit) = picked.first().filter(|_| gesture.dragged.is_none()) {
            if gesture.shift && self.selection.remove(&unit) {
                return;
            } else if !gesture.shift && (self.sole_formation(battle).is_none() || !self.selection.contains(&unit)) {
                picked = units_of(battle, battle.state().mover(unit)).collect();
            }
        }
        self.waypoints.clear();
        if !gesture.shift {
            self.selection.clear();
        }
        self.selection.extend(picked);
    }

    /// The same kind of order for each selected actor.
    pub fn orders(&self, session: &Session, command: impl Fn(Actor) -> Command) -> Result<Vec<Action>, &'static str> {
        let actors = self.own_actors(session);
        match actors.is_empty() {
            true if self.selection.is_empty() => Err("Select some of your units first"),
            true if self.selection.iter().any(|&unit| session.is_human(session.view()[unit].side)) => {
                Err("They will not take orders now")
            }
            true => Err("That side is not yours: click its name in the top bar to take it over"),
            false => Ok(actors.into_iter().map(|actor| Action::Order(actor, command(actor))).collect()),
        }
    }

    /// One man goes where the drag began, and faces along it. For more, the drag is their front.
    pub fn moves(&self, session: &Session, gesture: &Gesture) -> Result<Vec<Action>, &'static str> {
        let battle = session.view();
        let actors = self.own_actors(session);
        let goal = gesture.from;
        let (actor, unit) = match actors[..] {
            [] => return self.orders(session, |_| Command::Pass),
            [actor @ Actor::Unit(unit)] => (actor, unit),
            _ => return Ok(frontage::moves(battle, &actors, Frontage::of(gesture), &self.waypoints)),
        };
        // One who dodges keeps his eyes on the enemy whom he is slipping round.
        let mut foes = engagement::engagers(battle, unit).unwrap_or_default().into_iter().map(|enemy| battle[enemy].at);
        let facing = gesture.dragged.or_else(|| goal.direction_to(foes.find(|at| at.distance(goal) == 1)?));
        let command = Command::Move(Move { to: Some(goal), via: self.waypoints.clone(), facing });
        // Too far for one move makes a standing order. Any other refusal is for the player to hear.
        let is_too_far = || {
            matches!(
                reach::path_for(battle, unit, goal),
                Err(Failure::Refused(Refusal::TooManySteps { .. } | Refusal::Barred(_)))
            )
        };
        let is_active = session.battle().active() == Some(Entry { actor, phase: Phase::Move });
        Ok(vec![if is_active && self.waypoints.is_empty() && !is_too_far() {
            Action::Play(command)
        } else {
            Action::Order(actor, command)
        }])
    }
}

pub fn units_of(battle: &Battle, actor: Actor) -> impl Iterator<Item = UnitId> + use<> {
    match actor {
        Actor::Unit(unit) => vec![unit].into_iter(),
        Actor::Formation(formation) => battle.state().members(formation).into_iter(),
    }
}

pub fn skill_action(user: Actor, skill: Id, target: Target) -> Action {
    let command = Command::Skill(skill, target);
    Action::Play(if let Actor::Unit(unit) = user { Command::Member(unit, Box::new(command)) } else { command })
}
