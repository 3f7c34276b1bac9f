//! What the player has selected, and the order that he is in the middle of giving.

use std::collections::BTreeSet;

use crate::grid::Tile;
use crate::rules::Battle;
use crate::rules::cache::SideSet;
use crate::rules::content::Id;
use crate::rules::state::{Actor, Entry, FormationId, Phase, UnitId};
use crate::ui::documents::games::Games;
use crate::ui::input::actors::units_of;
use crate::ui::input::gesture::Gesture;

/// What the next left click is for, when it is not for selecting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// It chooses the area of an Attack.
    Attack,
    /// It chooses the target on which the selected troops use a skill.
    Skill(Id),
    /// It chooses the formation that the selected units join.
    Join,
}

#[derive(Clone, Default, PartialEq)]
pub struct Controls {
    pub selection: BTreeSet<UnitId>,
    /// The tiles that the next Move will go through.
    pub waypoints: Vec<Tile>,
    pub aim: Option<Aim>,
    /// A unit, and the weapon that the player has picked for its next attack.
    pub weapon: Option<(UnitId, Id)>,
    /// Whether the field shows how the selected unit's stance scores its moves.
    pub shows_scores: bool,
    /// The selection that is stored under each digit key.
    groups: [BTreeSet<UnitId>; 10],
}

fn is_alive_and_known(battle: &Battle, actor: Actor) -> bool {
    battle.state().knows(actor) && battle.state().is_alive(actor)
}

impl Controls {
    /// Drops any unit that is dead or out of sight from the selection, and stops aiming a skill if none is left.
    pub fn tidy(&mut self, battle: &Battle) {
        self.selection.retain(|&unit| is_alive_and_known(battle, Actor::Unit(unit)));
        if self.selection.is_empty() && matches!(self.aim, Some(Aim::Skill(_))) {
            self.aim = None;
        }
    }

    /// Cancels one thing: the aim if there is one, or else the waypoints, or else the selection.
    pub fn cancel(&mut self) {
        if self.aim.is_some() {
            self.aim = None;
        } else if !self.waypoints.is_empty() {
            self.waypoints.clear();
        } else {
            self.selection.clear();
        }
    }

    pub fn select(&mut self, battle: &Battle, actor: Actor) {
        self.aim = None;
        self.waypoints.clear();
        self.selection = units_of(battle, actor).collect();
    }

    /// Adds an actor's units to the selection, or takes them out if they are all in it.
    pub fn add_or_remove(&mut self, battle: &Battle, actor: Actor) {
        let units: BTreeSet<UnitId> = units_of(battle, actor).collect();
        if units.is_subset(&self.selection) {
            self.selection.retain(|unit| !units.contains(unit));
        } else {
            self.selection.extend(units);
        }
    }

    /// Selects the units under a click or in a dragged box. Unless `any_side` is set, the player's own are preferred.
    ///
    /// A click on a member selects its whole formation, and a second click selects that member alone. Shift adds to
    /// the selection, except that a Shift-click on a selected formation or loose unit removes it.
    pub fn change_selection(&mut self, games: &Games, gesture: &Gesture, any_side: bool) {
        let battle = games.visible_battle();
        let mut picked: BTreeSet<UnitId> =
            battle.occupancy().within(gesture.rect(), SideSet::ALL).map(|found| found.unit).collect();
        let is_own = |&unit: &UnitId| games.is_human(battle[unit].side);
        if !any_side && picked.iter().any(is_own) {
            picked.retain(is_own);
        }

        if !gesture.is_drag()
            && let Some(&clicked) = picked.first()
        {
            if gesture.shift {
                self.add_or_remove(battle, battle.state().mover(clicked));
                return;
            }
            let is_second_click = self.selection.contains(&clicked) && self.sole_formation(battle).is_some();
            if !is_second_click {
                picked = units_of(battle, battle.state().mover(clicked)).collect();
            }
        }

        self.waypoints.clear();
        if !gesture.shift {
            self.selection.clear();
        }
        self.selection.extend(picked);
    }

    pub fn store_group(&mut self, number: usize) {
        self.groups[number] = self.selection.clone();
    }

    pub fn recall_group(&mut self, number: usize, battle: &Battle) {
        self.selection = self.groups[number].clone();
        self.tidy(battle);
    }

    /// The formations of the selected units, and those of the units that are loose, whatever their side.
    pub fn selected_actors(&self, battle: &Battle) -> Vec<Actor> {
        let actors: BTreeSet<Actor> = self.selection.iter().map(|&unit| battle.state().mover(unit)).collect();
        actors.into_iter().collect()
    }

    /// The selected units that the player commands.
    pub fn own_units(&self, games: &Games) -> Vec<UnitId> {
        self.selection.iter().copied().filter(|&unit| games.commands(unit.into())).collect()
    }

    /// The selected formations and loose units that the player commands.
    pub fn own_actors(&self, games: &Games) -> Vec<Actor> {
        self.selected_actors(games.visible_battle()).into_iter().filter(|&actor| games.commands(actor)).collect()
    }

    /// The selected unit, if exactly one is selected.
    pub fn sole_unit(&self) -> Option<UnitId> {
        if self.selection.len() == 1 { self.selection.first().copied() } else { None }
    }

    /// The selected formation, if the selection is all of its members and nobody else.
    pub fn sole_formation(&self, battle: &Battle) -> Option<FormationId> {
        let first = *self.selection.first()?;
        let formation = battle[first].formation()?;
        if battle[formation].members().count() != self.selection.len() {
            return None;
        }
        let are_all_members = self.selection.iter().all(|&unit| battle[unit].formation() == Some(formation));
        if are_all_members { Some(formation) } else { None }
    }

    /// The unit whose turn it is to attack, if it is selected and the player commands it.
    pub fn attacker(&self, games: &Games) -> Option<UnitId> {
        let Entry { actor: Actor::Unit(unit), phase: Phase::Attack } = games.battle().active()? else { return None };
        if self.selection.contains(&unit) && games.commands(unit.into()) { Some(unit) } else { None }
    }

    pub fn picked_weapon(&self, unit: UnitId) -> Option<Id> {
        let (owner, weapon) = self.weapon?;
        if owner == unit { Some(weapon) } else { None }
    }
}
