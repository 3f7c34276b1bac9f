//! Copies of a battle that hold only what one side knows. The original's Lua handles are valid in them.

use super::Battle;
use crate::grid::{Facing, Tile};
use crate::rules::combat::sight;
use crate::rules::content::Ruleset;
use crate::rules::content::{Id, TunableValues};
use crate::rules::state::{Actor, Dice, Formation, Health, Life, SideId, State, Topic, Unit, UnitId, UnitTurn};
use std::rc::Rc;
use std::sync::Arc;

impl Battle {
    /// A copy without the enemies that the side cannot see, and without its enemies' orders and reasons.
    pub fn copy_for_side(&self, side: SideId) -> Self {
        self.copy_with_viewpoint(self.state_known_to(&[side]), side)
    }

    /// Like `copy_for_side`, for a player who may have several sides.
    pub fn copy_for_player(&self, sides: &[SideId]) -> Self {
        self.copy_with(self.state_known_to(sides))
    }

    /// A copy of what a side knows, in which to simulate the turns ahead. It has its own dice, and no commanders.
    pub fn fork(&self, side: SideId, seed: u64) -> Self {
        let mut state = self.state_known_to(&[side]);
        prepare_for_simulation(&mut state, seed);
        self.copy_with_viewpoint(state, side)
    }

    /// Like `fork`, but it hides nothing that is not already hidden in this battle.
    pub fn fork_without_hiding(&self, seed: u64) -> Self {
        let mut state = self.state().clone();
        prepare_for_simulation(&mut state, seed);
        self.copy_with(state)
    }

    /// A battle that stands still at some line of Lua. Effects work on it, but run no handlers and never move the turn on.
    pub fn frozen(rules: Rc<Ruleset>, state: State) -> Self {
        Self { open_transactions: 1, ..Self::resume(rules, state) }
    }

    pub fn viewpoint(&self) -> Option<SideId> {
        self.viewpoint
    }

    fn copy_with(&self, state: State) -> Self {
        Self::from_journal(Rc::clone(&self.rules), self.journal.beside(state), self.serial)
    }

    fn copy_with_viewpoint(&self, state: State, side: SideId) -> Self {
        Self { viewpoint: Some(side), ..self.copy_with(state) }
    }

    fn state_known_to(&self, sides: &[SideId]) -> State {
        let mut state = self.state().clone();
        let is_enemy = |other: SideId| sides.iter().all(|&side| self.allies_of(other) != self.allies_of(side));

        let mut sees_any_enemy = false;
        for unit in self.units().filter(|&unit| is_enemy(self[unit].side)) {
            if sides.iter().any(|&side| sight::sees(self, side, unit)) {
                sees_any_enemy = true;
                state.units[unit.index()].order = None;
            } else {
                hide_unit(&mut state, unit);
            }
        }

        for formation in state.formations.iter_mut().filter(|formation| is_enemy(formation.side)) {
            formation.order = None;
            formation.area = None;
            if formation.members().next().is_none() {
                hide_formation(formation);
            }
        }

        state.reasons.retain(|&topic, _| match topic {
            Topic::Verdict => true,
            Topic::Plan(side) => !is_enemy(side),
            Topic::Role(actor) | Topic::LastAction(actor) => {
                self.state().knows(actor) && !is_enemy(self.state().side_of(actor))
            }
        });
        state.queue.retain(|entry| match entry.actor {
            Actor::Unit(unit) => state.units[unit.index()].life != Life::Unseen,
            Actor::Formation(_) => true,
        });

        // A copy with no enemy in it would otherwise be won at once.
        if !sees_any_enemy {
            state.progress.contested = false;
        }
        state
    }
}

fn prepare_for_simulation(state: &mut State, seed: u64) {
    // The seed is scrambled, since the scenario's own seed would repeat the rolls that the battle began with.
    state.dice = Dice::streams(seed ^ 0x666F_726B_0000_0000);
    state.settings.seed = seed;
    state.plans_due = false;
    for side in &mut state.sides {
        side.commander = None;
    }
}

/// Erases all that the state says of a unit, except its side.
fn hide_unit(state: &mut State, id: UnitId) {
    let unit = &mut state.units[id.index()];
    if let Some(seat) = unit.seat {
        state.formations[seat.formation.index()].seats[seat.slot] = None;
    }
    state.marks.remove(&unit.at);

    *unit = Unit {
        name: None,
        kind: Id::default(),
        side: unit.side,
        at: Tile::default(),
        facing: Facing::default(),
        life: Life::Unseen,
        health: Health { points: 0.0, out_of: 1.0 },
        stance: None,
        order: None,
        seat: None,
        statuses: Vec::new(),
        ready_on: Vec::new(),
        turn: UnitTurn::default(),
        ammo_used: Vec::new(),
        meters: Vec::new(),
    };
}

/// Erases what a formation is and where it stands, for one that has no member in sight.
fn hide_formation(formation: &mut Formation) {
    formation.name = None;
    formation.kind = Id::default();
    formation.form = Id::default();
    formation.anchor = Tile::default();
    formation.facing = Facing::default();
    formation.slots = Arc::default();
    formation.seats = Vec::new();
    formation.holes = Vec::new();
    formation.stance = None;
    formation.params = TunableValues::new();
}
