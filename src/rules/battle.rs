//! A battle: its state under a ruleset, and the transactions by which it changes.

use super::journal::Journal;
use super::occupancy::Occupancy;
use super::sight::SightHints;
use super::*;
use crate::grid::{Ground, Surface, Tile};
use std::ops::Index;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

pub struct Battle {
    rules: Rc<Ruleset>,
    journal: Journal,
    ground: Ground,
    /// The map that `ground` was made from.
    ground_of: Rc<Map>,
    pub(super) sight: SightHints,
    /// Tells this battle's handles from another's. Never reaches a decision.
    serial: u32,
    /// Events whose handlers have yet to run.
    unhandled: Vec<Event>,
    /// Actors whose place in the turn may have changed.
    pub(super) displaced: Vec<Actor>,
    /// Every event since the last `swap_events`, once someone has asked.
    witnessed: Option<Vec<Event>>,
    open_transactions: u32,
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

    /// Whether the actor has ever been in this battle. An undo can take one back out.
    pub fn knows(&self, actor: Actor) -> bool {
        match actor {
            Actor::Unit(unit) => unit.index() < self.state().units.len(),
            Actor::Formation(formation) => formation.index() < self.state().formations.len(),
        }
    }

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

    /// Applies an event, and keeps it for whoever handles or watches it.
    #[inline]
    pub(super) fn emit(&mut self, event: Event) {
        self.journal.apply(&event);
        match event {
            Event::Spawned { unit, .. } | Event::StatusAdded { unit, .. } => self.note_sight(unit),
            Event::Formed { formation, .. }
            | Event::Seated { formation, .. }
            | Event::SeatsSwapped { formation, .. } => self[formation].members().for_each(|unit| self.note_sight(unit)),
            Event::MapChanged(_) => self.refresh_ground(),
            _ => {}
        }
        if event.kind().is_some_and(|kind| self.is_handled(kind)) {
            self.unhandled.push(event.clone());
        }
        if let Some(witnessed) = &mut self.witnessed {
            witnessed.push(event);
        }
    }

    pub(super) fn is_handled(&self, kind: EventKind) -> bool {
        !self.rules.handlers[kind as usize].is_empty()
    }

    fn refresh_ground(&mut self) {
        if !Rc::ptr_eq(&self.ground_of, &self.state().map) {
            self.ground_of = Rc::clone(&self.state().map);
            self.ground = ground_for(&self.ground_of, &self.rules);
        }
    }

    /// Replaces `events` by those since the last call. None are kept before the first.
    pub fn swap_events(&mut self, events: &mut Vec<Event>) {
        events.clear();
        std::mem::swap(self.witnessed.get_or_insert_default(), events);
    }

    /// Makes a change whole or not at all. The outermost transaction also runs handlers and moves the turn on.
    pub fn transact<T, E: From<Fault>>(&mut self, change: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let checkpoint = self.checkpoint();
        let (unhandled, displaced) = (self.unhandled.len(), self.displaced.len());
        let witnessed = self.witnessed.as_ref().map_or(0, Vec::len);
        self.open_transactions += 1;
        let result = change(self).and_then(|value| {
            if self.open_transactions == 1 {
                self.settle()?;
            }
            Ok(value)
        });
        self.open_transactions -= 1;
        if result.is_err() {
            self.journal.unwind(checkpoint);
            self.refresh_ground();
            self.unhandled.truncate(unhandled);
            self.displaced.truncate(displaced);
            self.witnessed.iter_mut().for_each(|events| events.truncate(witnessed));
        }
        result
    }

    /// Runs a skill or handler, which the limits on forming up do not bind.
    pub(super) fn privileged<T>(&mut self, run: impl FnOnce(&mut Self, &dyn Scripts) -> T) -> T {
        let rules = Rc::clone(&self.rules);
        self.privilege += 1;
        let result = run(self, &*rules.scripts);
        self.privilege -= 1;
        result
    }

    #[inline]
    pub(super) fn run_handlers(&mut self) -> Result<(), Fault> {
        if self.unhandled.is_empty() { Ok(()) } else { self.handle_events(0, &mut 0) }
    }

    fn handle_events(&mut self, depth: u32, caused: &mut u32) -> Result<(), Fault> {
        let rules = Rc::clone(&self.rules);
        for event in std::mem::take(&mut self.unhandled) {
            let Some(kind) = event.kind() else { continue };
            for &handler in &rules.handlers[kind as usize] {
                *caused = if depth == 0 { 0 } else { *caused + 1 };
                if depth >= limits::EVENT_DEPTH || *caused > limits::CAUSED_HANDLERS {
                    let limit = match depth {
                        limits::EVENT_DEPTH => format!("{depth} levels of events causing events"),
                        _ => format!("{} events caused by one event", limits::CAUSED_HANDLERS),
                    };
                    return Err(Fault::new(format!("the handler of `{kind}` is past the limit of {limit}"))
                        .at(rules.scripts.origin(handler))
                        .hint("a handler's effects raise events too: return early from those that it caused"));
                }
                self.privileged(|battle, scripts| scripts.handle(handler, battle, &event))?;
                self.handle_events(depth + 1, caused)?;
            }
        }
        Ok(())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        self.journal.checkpoint()
    }

    pub fn changes_since(&self, checkpoint: Checkpoint) -> usize {
        self.journal.changes_since(checkpoint)
    }

    pub fn unwind(&mut self, checkpoint: Checkpoint) -> Undone {
        let undone = self.journal.unwind(checkpoint);
        self.after_time_travel();
        undone
    }

    /// Only straight after the `unwind` that gave `undone`, or after the redo of a later one.
    pub fn redo(&mut self, undone: Undone) {
        self.journal.redo(undone);
        self.after_time_travel();
    }

    fn after_time_travel(&mut self) {
        self.refresh_ground();
        self.note_all_sight();
    }

    /// Frees the undo log up to a checkpoint, which stays the earliest that can be unwound to.
    pub fn forget_before(&mut self, checkpoint: Checkpoint) {
        self.journal.forget_before(checkpoint);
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
