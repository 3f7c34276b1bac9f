//! Questions that the state answers without the rules.

use crate::grid::Tile;
use crate::rules::content::{Id, PlacedSlot};
use crate::rules::state::{
    Actor, Entry, Formation, FormationId, Life, Order, Outcome, Phase, Side, SideId, State, Topic, Unit, UnitId,
};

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
        let Unit { at, seat, .. } = self.units[unit.index()];
        seat.is_some_and(|seat| at.distance(self.formations[seat.formation.index()].slot_tile(seat.slot)) <= 1)
    }

    /// Whether an entry's actor is there, and has yet to act in that phase.
    pub fn is_due(&self, entry: Entry) -> bool {
        match entry.actor {
            Actor::Unit(id) => {
                let unit = &self.units[id.index()];
                let done =
                    if entry.phase == Phase::Move { unit.turn.moved || unit.seat.is_some() } else { unit.turn.acted };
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

    /// The first listed of a side and its allies.
    pub fn first_ally(&self, side: SideId) -> SideId {
        let team = &self[side].team;
        self.sides
            .iter()
            .position(|other| team.is_some() && other.team == *team)
            .map_or(side, |first| SideId(first as u32))
    }

    /// Why the battle ended, if it has.
    pub fn verdict(&self) -> Option<&str> {
        self.progress.outcome.and(self.reasons.get(&Topic::Verdict)).map(|reason| &**reason)
    }

    pub fn winner(&self) -> Option<&str> {
        if let Some(Outcome::Won(side)) = self.progress.outcome { Some(&self[side].name) } else { None }
    }

    /// The turns that have ended, counting the one in which the battle ended.
    pub fn turns_played(&self) -> u32 {
        self.progress.turn - u32::from(self.progress.outcome.is_none())
    }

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

    /// The latest unit, else formation, of that name.
    pub fn named(&self, name: &str) -> Option<Actor> {
        self.unit_named(name).map(Actor::Unit).or_else(|| self.formation_named(name).map(Actor::Formation))
    }

    pub fn unit_named(&self, name: &str) -> Option<UnitId> {
        self.units.iter().rposition(|unit| unit.name.as_deref() == Some(name)).map(|at| UnitId(at as u32))
    }

    pub fn formation_named(&self, name: &str) -> Option<FormationId> {
        let formations = &self.formations;
        formations.iter().rposition(|body| body.name.as_deref() == Some(name)).map(|at| FormationId(at as u32))
    }

    /// The turns until a skill is ready: 0 when it is.
    pub fn cooldown(&self, user: impl Into<Actor>, skill: Id) -> u32 {
        let ready_on = match user.into() {
            Actor::Unit(unit) => &self[unit].ready_on,
            Actor::Formation(formation) => &self[formation].ready_on,
        };
        let used = ready_on.iter().find(|entry| entry.0 == skill);
        used.map_or(0, |entry| entry.1.saturating_sub(self.progress.turn))
    }

    pub fn members(&self, formation: FormationId) -> Vec<UnitId> {
        self[formation].members().collect()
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
