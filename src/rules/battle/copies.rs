//! Copies of a battle that hold only what one side knows. They answer to the original's handles.

use std::rc::Rc;

use super::Battle;
use crate::rules::combat::sight;
use crate::rules::state::{Actor, Dice, Health, Life, SideId, State, Topic, Unit, UnitTurn};

impl Battle {
    /// Unseen enemies are not on the board, and the others' orders and reasons are not known.
    pub fn through_eyes_of(&self, side: SideId) -> Self {
        self.copy_holding(self.known_to(&[side]), side)
    }

    /// The same view, for a player who may have several sides.
    pub fn as_seen_by(&self, sides: &[SideId]) -> Self {
        Self::on(Rc::clone(&self.rules), self.journal.beside(self.known_to(sides)), self.serial)
    }

    /// A view to play on in. It has dice of its own, and no commanders.
    pub fn fork(&self, side: SideId, seed: u64) -> Self {
        self.copy_holding(Self::played_apart(self.known_to(&[side]), seed), side)
    }

    /// As `fork`, with nothing more hidden than is hidden here.
    pub fn rehearsal(&self, seed: u64) -> Self {
        Self::on(
            Rc::clone(&self.rules),
            self.journal.beside(Self::played_apart(self.state().clone(), seed)),
            self.serial,
        )
    }

    fn played_apart(mut state: State, seed: u64) -> State {
        // Not the scenario's seed as it is, which would give the rolls that the battle began with.
        state.dice = Dice::streams(seed ^ 0x666F_726B_0000_0000);
        (state.settings.seed, state.plans_due) = (seed, false);
        state.sides.iter_mut().for_each(|side| side.commander = None);
        state
    }

    pub fn viewpoint(&self) -> Option<SideId> {
        self.viewpoint
    }

    fn copy_holding(&self, state: State, side: SideId) -> Self {
        Self { viewpoint: Some(side), ..Self::on(Rc::clone(&self.rules), self.journal.beside(state), self.serial) }
    }

    fn known_to(&self, sides: &[SideId]) -> State {
        let mut state = self.state().clone();
        let mut sees_any = false;
        let is_enemy = |other: SideId| sides.iter().all(|&side| self.allies_of(other) != self.allies_of(side));
        for id in self.units().filter(|&unit| is_enemy(self[unit].side)) {
            let unit = &mut state.units[id.index()];
            unit.order = None;
            if sides.iter().any(|&side| sight::sees(self, side, id)) {
                sees_any = true;
                continue;
            }
            if let Some(seat) = unit.seat {
                state.formations[seat.formation.index()].seats[seat.slot] = None;
            }
            state.marks.remove(&unit.at);
            *unit = unseen(unit.side);
        }
        for body in state.formations.iter_mut().filter(|body| is_enemy(body.side)) {
            (body.order, body.area) = (None, None);
            if body.members().next().is_none() {
                (body.name, body.kind, body.form, body.anchor, body.facing) = Default::default();
                (body.slots, body.seats, body.holes, body.stance, body.params) = Default::default();
            }
        }
        state.reasons.retain(|&topic, _| match topic {
            Topic::Verdict => true,
            Topic::Plan(whose) => !is_enemy(whose),
            Topic::Role(actor) | Topic::LogEntry(actor) => {
                self.state().knows(actor) && !is_enemy(self.state().side_of(actor))
            }
        });
        state.queue.retain(
            |entry| !matches!(entry.actor, Actor::Unit(unit) if state.units[unit.index()].life == Life::Unseen),
        );
        // Otherwise it would be won at once, for want of an enemy.
        state.progress.contested &= sees_any;
        state
    }
}

fn unseen(side: SideId) -> Unit {
    let (name, kind, at, facing, stance, order, seat, statuses, ready_on, ammo_used) = Default::default();
    let life = Life::Unseen;
    let health = Health { points: 0.0, out_of: 1.0 };
    let turn = UnitTurn::default();
    Unit {
        name,
        kind,
        side,
        at,
        facing,
        life,
        health,
        stance,
        order,
        seat,
        statuses,
        ready_on,
        turn,
        ammo_used,
        meters: Vec::new(),
    }
}
