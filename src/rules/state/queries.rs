//! Questions that the state answers without the rules.

use crate::grid::Tile;
use crate::rules::content::{Id, PlacedSlot};
use crate::rules::state::{
    Actor, Entry, Formation, FormationId, Life, Order, Outcome, Phase, Side, SideId, State, Topic, Unit, UnitId,
};

use std::sync::Arc;

impl State {
    /// A hash of the whole state.
    pub fn digest(&self) -> String {
        let bytes = postcard::to_stdvec(self).expect("the state is plain data");
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes))
    }

    /// Whether the actor has ever been in this battle. An undo can take one back out.
    #[inline]
    pub fn knows(&self, actor: Actor) -> bool {
        match actor {
            Actor::Unit(unit) => unit.index() < self.units.len(),
            Actor::Formation(formation) => formation.index() < self.formations.len(),
        }
    }

    /// Whether a unit is a member, and near enough to its slot to have the bonus.
    pub fn in_place(&self, unit: UnitId) -> bool {
        let Some(seat) = self[unit].seat else { return false };
        let slot_tile = self[seat.formation].slot_tile(seat.slot);
        self[unit].at.distance(slot_tile) <= 1
    }

    /// Whether an entry's actor is alive, and has yet to act in that phase.
    pub fn is_due(&self, entry: Entry) -> bool {
        match entry.actor {
            Actor::Unit(id) => {
                let unit = &self.units[id.index()];
                let done = match entry.phase {
                    // A member moves with its formation.
                    Phase::Move => unit.turn.moved || unit.seat.is_some(),
                    Phase::Attack => unit.turn.acted,
                };
                unit.alive() && !done
            }
            Actor::Formation(id) => {
                let formation = &self.formations[id.index()];
                entry.phase == Phase::Move && formation.alive() && !formation.moved
            }
        }
    }

    /// The rest of the turn, the active entry first.
    pub fn still_to_act(&self) -> impl Iterator<Item = Entry> {
        let queue = if self.progress.outcome.is_none() { &self.queue[..] } else { &[] };
        queue.iter().rev().copied().filter(|&entry| self.is_due(entry))
    }

    /// Who is still to act in this phase.
    pub fn phase_queue(&self) -> impl Iterator<Item = Actor> {
        self.still_to_act().take_while(|entry| entry.phase == self.progress.phase).map(|entry| entry.actor)
    }

    /// The first side that is on the same team as this one, which may be the side itself.
    pub fn first_ally(&self, side: SideId) -> SideId {
        let team = &self[side].team;
        if team.is_none() {
            return side;
        }
        let first = self.sides.iter().position(|other| other.team == *team);
        first.map_or(side, |index| SideId(index as u32))
    }

    /// Why the battle ended, if it has.
    pub fn verdict(&self) -> Option<&str> {
        self.progress.outcome?;
        self.reasons.get(&Topic::Verdict).map(Arc::as_ref)
    }

    pub fn winner(&self) -> Option<&str> {
        if let Some(Outcome::Won(side)) = self.progress.outcome { Some(&self[side].name) } else { None }
    }

    /// The turns that have ended, counting the one in which the battle ended.
    pub fn turns_played(&self) -> u32 {
        if self.progress.outcome.is_some() { self.progress.turn } else { self.progress.turn - 1 }
    }

    /// How many of a side's units have died.
    pub fn lost(&self, side: SideId) -> usize {
        self.units.iter().filter(|unit| unit.side == side && unit.life == Life::Dead).count()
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

    pub fn order_of(&self, actor: Actor) -> Option<&Order> {
        match actor {
            Actor::Unit(unit) => self[unit].order.as_deref(),
            Actor::Formation(formation) => self[formation].order.as_deref(),
        }
    }

    pub fn has_status(&self, unit: UnitId, status: Id) -> bool {
        self[unit].statuses.iter().any(|held| held.id == status)
    }

    /// The newest unit of that name, or failing that the newest formation.
    pub fn named(&self, name: &str) -> Option<Actor> {
        self.unit_named(name).map(Actor::Unit).or_else(|| self.formation_named(name).map(Actor::Formation))
    }

    pub fn unit_named(&self, name: &str) -> Option<UnitId> {
        let index = self.units.iter().rposition(|unit| unit.name.as_deref() == Some(name))?;
        Some(UnitId(index as u32))
    }

    pub fn formation_named(&self, name: &str) -> Option<FormationId> {
        let index = self.formations.iter().rposition(|formation| formation.name.as_deref() == Some(name))?;
        Some(FormationId(index as u32))
    }

    /// The turns until a skill is ready: 0 when it is.
    pub fn cooldown(&self, user: impl Into<Actor>, skill: Id) -> u32 {
        let ready_on = match user.into() {
            Actor::Unit(unit) => &self[unit].ready_on,
            Actor::Formation(formation) => &self[formation].ready_on,
        };
        match ready_on.iter().find(|&&(id, _)| id == skill) {
            Some(&(_, ready_turn)) => ready_turn.saturating_sub(self.progress.turn),
            None => 0,
        }
    }

    pub fn members(&self, formation: FormationId) -> Vec<UnitId> {
        let mut members = Vec::with_capacity(self[formation].seats.len());
        members.extend(self[formation].members());
        members
    }

    /// A unit's own number, or the mean of a formation's members.
    #[inline]
    pub fn mean_of(&self, actor: Actor, of: impl Fn(UnitId) -> f64) -> f64 {
        let formation = match actor {
            Actor::Unit(unit) => return of(unit),
            Actor::Formation(formation) => &self[formation],
        };
        let mut total = 0.0;
        let mut count = 0;
        for unit in formation.members() {
            total += of(unit);
            count += 1;
        }
        if count == 0 { 0.0 } else { total / f64::from(count) }
    }

    pub fn placed_slot(&self, formation: FormationId, index: usize) -> PlacedSlot<'_> {
        PlacedSlot { index, slot: &self[formation].slots[index], tile: self[formation].slot_tile(index) }
    }
}

macro_rules! indexed {
    ($($id:ty => $list:ident: $item:ty),+) => {$(
        impl std::ops::Index<$id> for State {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$list[id.index()]
            }
        }
    )+};
}
indexed!(UnitId => units: Unit, FormationId => formations: Formation, SideId => sides: Side);
