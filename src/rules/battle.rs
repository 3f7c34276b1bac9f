//! A battle: its state under a ruleset, and the plainest questions about it.

use super::journal::Journal;
use super::memo::Memo;
use super::occupancy::Occupancy;
use super::sight::SightHints;
use super::*;
use crate::grid::{Ground, Surface, Tile};
use std::ops::Index;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

pub struct Battle {
    rules: Rc<Ruleset>,
    pub(super) journal: Journal,
    ground: Ground,
    /// The map that `ground` was made from.
    ground_of: Rc<Map>,
    pub(super) sight: SightHints,
    /// Tells this battle's handles from another's. Never reaches a decision.
    serial: u32,
    /// Events whose handlers have yet to run.
    pub(super) unhandled: Vec<Event>,
    /// Actors whose place in the turn may have changed.
    pub(super) displaced: Vec<Actor>,
    /// Every event since the last `swap_events`, once someone has asked.
    pub(super) witnessed: Option<Vec<Event>>,
    pub(super) open_transactions: u32,
    /// How many skills and handlers are running. They may form and disband in any phase.
    pub(super) privilege: u32,
}

fn ground_for(map: &Map, rules: &Ruleset) -> Ground {
    let surface = |&id: &Id| Surface { cost: rules.terrains[id].cost, hides: rules.terrains[id].hides };
    let surfaces: Vec<Surface> = map.legend.iter().map(surface).collect();
    Ground::new(map.width, map.height, |tile| surfaces[usize::from(map.tiles[(tile.y * map.width + tile.x) as usize])])
}

impl Battle {
    /// Goes on from a state, which must be one that a battle could be in.
    pub fn resume(rules: Rc<Ruleset>, state: State) -> Self {
        static SERIALS: AtomicU32 = AtomicU32::new(1);
        let mut battle = Self {
            ground: ground_for(&state.map, &rules),
            ground_of: Rc::clone(&state.map),
            rules,
            journal: Journal::new(state),
            sight: SightHints::default(),
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            unhandled: Vec::new(),
            displaced: Vec::new(),
            witnessed: None,
            open_transactions: 0,
            privilege: 0,
        };
        battle.note_all_sight();
        battle
    }

    #[inline]
    pub fn rules(&self) -> &Rc<Ruleset> {
        &self.rules
    }

    /// Changes the rules and nothing else. `history` brings the state into line with them.
    pub fn swap_rules(&mut self, rules: Rc<Ruleset>) -> Rc<Ruleset> {
        self.ground = ground_for(&self.ground_of, &rules);
        let old = std::mem::replace(&mut self.rules, rules);
        self.journal.clear_memo();
        self.note_all_sight();
        old
    }

    #[inline]
    pub fn state(&self) -> &State {
        self.journal.state()
    }

    #[inline]
    pub fn occupancy(&self) -> &Occupancy {
        self.journal.occupancy()
    }

    #[inline]
    pub(super) fn memo(&self) -> &Memo {
        self.journal.memo()
    }

    #[inline]
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    pub fn serial(&self) -> u32 {
        self.serial
    }

    pub fn turn(&self) -> u32 {
        self.state().progress.turn
    }

    pub fn phase(&self) -> Phase {
        self.state().progress.phase
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.state().progress.outcome
    }

    pub fn winner(&self) -> Option<&str> {
        if let Some(Outcome::Won(side)) = self.outcome() { Some(&self[side].name) } else { None }
    }

    /// The turns that have ended, with the one in which the battle did.
    pub fn turns_played(&self) -> u32 {
        self.turn() - u32::from(self.outcome().is_none())
    }

    #[inline]
    pub fn unit_at(&self, tile: Tile) -> Option<UnitId> {
        self.occupancy().at(tile)
    }

    #[inline]
    pub fn enemy_at(&self, side: SideId, tile: Tile) -> Option<UnitId> {
        self.unit_at(tile).filter(|&unit| self[unit].side != side)
    }

    #[inline]
    pub fn terrain_at(&self, tile: Tile) -> Option<&Terrain> {
        self.state().map.terrain(tile).map(|id| &self.rules.terrains[id])
    }

    /// The living, in order of placing.
    pub fn units(&self) -> impl Iterator<Item = UnitId> {
        (0..self.state().units.len() as u32).map(UnitId).filter(|&unit| self[unit].alive())
    }

    pub fn formations(&self) -> impl Iterator<Item = FormationId> {
        (0..self.state().formations.len() as u32).map(FormationId).filter(|&formation| self[formation].alive())
    }

    pub fn sides(&self) -> impl Iterator<Item = SideId> + use<> {
        (0..self.state().sides.len() as u32).map(SideId)
    }

    /// Each side's health, added up.
    pub fn strength(&self) -> Vec<f64> {
        let mut strength = vec![0.0; self.state().sides.len()];
        self.units().for_each(|unit| strength[self[unit].side.index()] += self.hp(unit));
        strength
    }

    pub fn lost(&self, side: SideId) -> usize {
        self.state().units.iter().filter(|unit| unit.side == side && unit.life == Life::Dead).count()
    }

    #[inline]
    pub fn is_alive(&self, actor: Actor) -> bool {
        match actor {
            Actor::Unit(unit) => self[unit].alive(),
            Actor::Formation(formation) => self[formation].alive(),
        }
    }

    pub fn side_of(&self, actor: Actor) -> SideId {
        match actor {
            Actor::Unit(unit) => self[unit].side,
            Actor::Formation(formation) => self[formation].side,
        }
    }

    pub fn place_of(&self, actor: Actor) -> Tile {
        match actor {
            Actor::Unit(unit) => self[unit].at,
            Actor::Formation(formation) => self[formation].anchor,
        }
    }

    /// What moves when this unit does: its formation, or itself.
    pub fn mover(&self, unit: UnitId) -> Actor {
        self[unit].formation().map_or(Actor::Unit(unit), Actor::Formation)
    }

    /// Its name, or else its type's name and its number.
    pub fn label(&self, actor: Actor) -> String {
        let (name, kind, number) = match actor {
            Actor::Unit(id) => (&self[id].name, self.rules.units.name(self[id].kind), id.0),
            Actor::Formation(id) => (&self[id].name, self.rules.formations.name(self[id].kind), id.0),
        };
        name.as_ref().map_or_else(|| format!("{kind} {}", number + 1), ToString::to_string)
    }

    /// A hash of the whole state.
    pub fn digest(&self) -> String {
        let bytes = postcard::to_stdvec(self.state()).expect("the state is plain data");
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes))
    }

    pub(super) fn refresh_ground(&mut self) {
        if !Rc::ptr_eq(&self.ground_of, &self.state().map) {
            self.ground_of = Rc::clone(&self.state().map);
            self.ground = ground_for(&self.ground_of, &self.rules);
        }
    }
}

macro_rules! indexed {
    ($($id:ty => $list:ident: $item:ty),+) => {$(
        impl Index<$id> for Battle {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.state().$list[id.index()]
            }
        }
    )+};
}
indexed!(UnitId => units: Unit, FormationId => formations: Formation, SideId => sides: Side);
