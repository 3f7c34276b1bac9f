//! A battle: its state and caches under a ruleset. Only what nearly every caller needs is a method here; each
//! rule is a function in the folder of its topic.

mod copies;
mod transaction;

use crate::grid::{Ground, Rect, Tile};
use crate::rules::cache::{Occupancy, SideSet, SightHints, StatCache, UnitStats};
use crate::rules::combat::sight;
use crate::rules::command::{Command, autoplay, check, execute};
use crate::rules::content::{Gaits, Ruleset, Terrain, UnitType};
use crate::rules::edit::{Setup, SetupError, setup};
use crate::rules::formation::titles;
use crate::rules::state::{Actor, Entry, Event, FormationId, Journal, Outcome, Phase, SideId, State, UnitId};
use crate::rules::stats::modifiers;
use crate::rules::turn::plans;
use crate::rules::{Failure, Fault};
use std::cell::Cell;
use std::ops::Index;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

pub struct Battle {
    rules: Rc<Ruleset>,
    pub(super) journal: Journal,

    pub(super) sight: SightHints,
    /// Tells this battle's Lua handles from another's. It differs between runs, so no rule may depend on it.
    serial: u32,
    /// Events whose handlers have not run yet.
    pub(super) unhandled: Vec<Event>,
    /// Actors whose place in the turn may have changed.
    pub(super) to_requeue: Vec<Actor>,
    /// Every event since the last `take_events_into`. None until that is first called, so that unwatched battles keep none.
    pub(super) recorded: Option<Vec<Event>>,
    /// What mods logged and said while the battle was set up.
    pub(super) setup_events: Vec<Event>,
    pub(super) open_transactions: u32,
    /// How many skills and handlers are running. They may form and disband in any phase.
    pub(super) running_scripts: u32,
    /// A fault that a hook raised in the middle of a search. It is kept until the search's caller asks for it.
    deferred: Cell<Option<Fault>>,
    /// In a copy, the side whose knowledge it holds.
    viewpoint: Option<SideId>,
}

impl Battle {
    /// Places everyone and starts the first turn.
    pub fn new(rules: Rc<Ruleset>, setup: &Setup) -> Result<Self, SetupError> {
        setup::start(rules, setup)
    }

    /// Continues from a state, which the caller has checked to be valid.
    pub fn resume(rules: Rc<Ruleset>, state: State) -> Self {
        static SERIALS: AtomicU32 = AtomicU32::new(1);
        Self::from_journal(rules, Journal::new(state), SERIALS.fetch_add(1, Ordering::Relaxed))
    }

    fn from_journal(rules: Rc<Ruleset>, journal: Journal, serial: u32) -> Self {
        let mut battle = Self {
            rules,
            journal,
            sight: SightHints::default(),
            serial,
            viewpoint: None,
            unhandled: Vec::new(),
            to_requeue: Vec::new(),
            recorded: None,
            setup_events: Vec::new(),
            open_transactions: 0,
            running_scripts: 0,
            deferred: Cell::default(),
        };
        sight::note_all_sight(&mut battle);
        battle
    }

    #[inline]
    pub fn rules(&self) -> &Rc<Ruleset> {
        &self.rules
    }

    /// Changes only the rules. `edit::reload::adapt` then makes the state fit them.
    pub fn swap_rules(&mut self, rules: Rc<Ruleset>) -> Rc<Ruleset> {
        self.deferred.take();
        let old = std::mem::replace(&mut self.rules, rules);
        self.journal.clear_caches();
        sight::note_all_sight(self);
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
    pub(super) fn stat_cache(&self) -> &StatCache {
        self.journal.stat_cache()
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        self.state().map.bounds()
    }

    #[inline]
    pub fn ground(&self, gaits: Gaits) -> &Ground {
        self.journal.landscape().ground(&self.state().map, &self.rules, gaits, None)
    }

    /// The air, for fliers who land as these gaits stand and who can cross `glide` tiles without landing.
    pub fn air(&self, gaits: Gaits, glide: u32) -> &Ground {
        self.journal.landscape().ground(&self.state().map, &self.rules, gaits, Some(glide))
    }

    /// Whether nothing between two tiles hides one from the other.
    #[inline]
    pub fn clear_line(&self, from: Tile, to: Tile) -> bool {
        self.journal.landscape().skyline(&self.state().map, &self.rules).clear_line(from, to)
    }

    /// Whether the area has nothing that blocks sight, so that every line within it is clear.
    #[inline]
    pub fn has_no_obstacles(&self, area: Rect) -> bool {
        self.journal.landscape().skyline(&self.state().map, &self.rules).has_no_obstacles(area)
    }

    /// A side's allies, including the side itself.
    #[inline]
    pub fn allies_of(&self, side: SideId) -> SideSet {
        self.occupancy().allies_of(side)
    }

    #[inline]
    pub fn enemies_of(&self, side: SideId) -> SideSet {
        self.allies_of(side).others()
    }

    /// Whether a unit is of a side or of its allies.
    #[inline]
    pub fn is_friend(&self, side: SideId, unit: UnitId) -> bool {
        self.allies_of(side).meets(SideSet::only(self[unit].side))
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

    /// Who is to act, and in which phase. None once the battle is over.
    pub fn active(&self) -> Option<Entry> {
        self.state().still_to_act().next()
    }

    #[inline]
    pub fn unit_at(&self, tile: Tile) -> Option<UnitId> {
        self.occupancy().at(tile)
    }

    #[inline]
    pub fn enemy_at(&self, side: SideId, tile: Tile) -> Option<UnitId> {
        self.unit_at(tile).filter(|&unit| !self.is_friend(side, unit))
    }

    #[inline]
    pub fn terrain_at(&self, tile: Tile) -> Option<&Terrain> {
        self.state().map.terrain(tile).map(|id| &self.rules.terrains[id])
    }

    /// The living units, in the order in which they were placed.
    pub fn units(&self) -> impl Iterator<Item = UnitId> {
        (0..self.state().units.len() as u32).map(UnitId).filter(|&unit| self[unit].alive())
    }

    pub fn formations(&self) -> impl Iterator<Item = FormationId> {
        (0..self.state().formations.len() as u32).map(FormationId).filter(|&formation| self[formation].alive())
    }

    pub fn sides(&self) -> impl Iterator<Item = SideId> + use<> {
        (0..self.state().sides.len() as u32).map(SideId)
    }

    #[inline]
    pub fn kind_of(&self, unit: UnitId) -> &UnitType {
        &self.rules().units[self[unit].kind]
    }

    #[inline]
    pub(super) fn stats_of(&self, unit: UnitId) -> &UnitStats {
        self.stat_cache().stats[unit.index()].get_or_init(|| modifiers::unit_stats(self.state(), self.rules(), unit))
    }

    #[inline]
    pub fn commander(&self, formation: FormationId) -> Option<UnitId> {
        *self.stat_cache().commanders[formation.index()].get_or_init(|| self[formation].commander())
    }

    /// This also fills the cache, so that the next call notices any entry that should have been dropped in between.
    #[cfg(test)]
    pub fn assert_stat_cache_is_fresh(&self) {
        for unit in self.units() {
            assert_eq!(*self.stats_of(unit), modifiers::unit_stats(self.state(), self.rules(), unit), "{unit:?}");
        }
        for formation in self.formations() {
            assert_eq!(self.commander(formation), self[formation].commander());
        }
    }

    /// An actor's name, or else its type's name and its number.
    pub fn label(&self, actor: Actor) -> String {
        let name = match actor {
            Actor::Unit(id) => &self[id].name,
            Actor::Formation(id) => &self[id].name,
        };
        if let Some(name) = name {
            return name.to_string();
        }

        match actor {
            Actor::Unit(id) => format!("{} {}", self.rules.units.name(self[id].kind), id.index() + 1),
            Actor::Formation(id) => titles::describe(self, &self[id], id.index()),
        }
    }

    /// Checks whether the command could be played now, without changing anything.
    pub fn check(&self, command: &Command) -> Result<(), Failure> {
        self.raise_deferred(check::plan(self, command)).map(drop)
    }

    /// Plays a command for the active unit or formation.
    pub fn play(&mut self, command: &Command) -> Result<(), Failure> {
        self.make_plans()?;
        match execute::play(self, command) {
            Err(Failure::Fault(fault)) => Err(self.add_moment(fault).into()),
            played => played,
        }
    }

    /// Lets the commanders plan, if they have yet to.
    pub fn make_plans(&mut self) -> Result<(), Fault> {
        plans::make(self).map_err(|fault| self.add_moment(fault))
    }

    pub fn awaits_plans(&self) -> bool {
        self.state().plans_due && self.outcome().is_none()
    }

    /// Lets the commanders plan, or else the active actor's standing order or stance play.
    pub fn play_on(&mut self) -> Result<(), Fault> {
        if self.awaits_plans() { self.make_plans() } else { autoplay::play_on(self) }
    }

    /// Lets orders and stances play until `turns` turns have ended, or the battle has. It calls `after` after each
    /// entry.
    pub fn run(&mut self, turns: u32, mut after: impl FnMut(&mut Self)) -> Result<(), Fault> {
        let until = self.turn().saturating_add(turns);
        while self.outcome().is_none() && self.turn() < until {
            self.play_on()?;
            after(self);
        }
        Ok(())
    }

    /// Says in a fault which turn and seed bring it back, unless it already does.
    #[cold]
    pub fn add_moment(&self, mut fault: Fault) -> Fault {
        fault.moment.get_or_insert((self.turn(), self.state().settings.seed));
        fault
    }

    pub fn digest(&self) -> String {
        self.state().digest()
    }

    /// Calls a hook from inside a search, which has no way to return an error. A fault is kept for `raise_deferred`, and until
    /// then this returns None without calling any more hooks.
    pub(super) fn defer_fault<T>(&self, ask: impl FnOnce() -> Result<T, Fault>) -> Option<T> {
        if let Some(earlier) = self.deferred.take() {
            self.deferred.set(Some(earlier));
            return None;
        }
        match ask() {
            Ok(answer) => Some(answer),
            Err(fault) => {
                self.deferred.set(Some(fault));
                None
            }
        }
    }

    /// Returns `result`, or the deferred fault if a hook failed while the result was worked out.
    #[inline(always)]
    pub fn raise_deferred<T, E: From<Fault>>(&self, result: Result<T, E>) -> Result<T, E> {
        let Some(fault) = self.deferred.take() else { return result };
        // The cached reach may have been worked out without that hook's answers.
        self.stat_cache().reach.take();
        Err(fault.into())
    }
}

/// `battle[unit]` is short for `battle.state()[unit]`, and so for formations and sides.
impl<I> Index<I> for Battle
where
    State: Index<I>,
{
    type Output = <State as Index<I>>::Output;

    #[inline]
    fn index(&self, id: I) -> &Self::Output {
        &self.state()[id]
    }
}
