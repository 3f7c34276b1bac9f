//! Forming, joining, leaving, changing type and disbanding.

use super::{PlacedSlot, Seating};
use crate::grid::{Facing, Tile};
use crate::rules::refusal::require;
use crate::rules::*;
use std::rc::Rc;

impl Battle {
    /// Changes of membership are for the movement phase and the unmoved, unless a skill or handler makes them.
    fn check_unmoved(&self, actor: Actor) -> Result<(), Refusal> {
        if self.privilege == 0 {
            require(self.outcome().is_none(), Refusal::BattleOver)?;
            require(self.phase() == Phase::Move, Refusal::WrongPhase(Phase::Move))?;
            let moved = match actor {
                Actor::Unit(unit) => self[unit].turn.moved,
                Actor::Formation(formation) => self[formation].moved,
            };
            require(!moved, Refusal::AlreadyMoved)?;
        }
        require(self.is_alive(actor), Refusal::NotAllowed("it is no longer on the board"))
    }

    pub fn members(&self, formation: FormationId) -> Vec<UnitId> {
        self[formation].members().collect()
    }

    /// How units would be seated as a new formation: by default around where they stand, facing as most do.
    pub fn check_form(
        &self,
        kind: Id,
        units: &[UnitId],
        at: Option<Tile>,
        facing: Option<Facing>,
    ) -> Result<Seating, Failure> {
        let mut units = units.to_vec();
        units.sort_unstable();
        units.dedup();
        units.iter().try_for_each(|&unit| self.check_unmoved(Actor::Unit(unit)))?;
        let one_side = units.iter().all(|&unit| self[unit].side == self[units[0]].side);
        require(one_side, Refusal::NotAllowed("a formation's units must be of one side"))?;
        if let Some(at) = at {
            require(self.ground().bounds().contains(at), Refusal::OffMap(at))?;
        }
        let ahead = units.iter().fold(Tile::default(), |sum, &unit| sum.step(self[unit].facing));
        let facing = facing.or(Tile::default().direction_to(ahead)).unwrap_or_default();
        let middle = Tile::centre_of(units.iter().map(|&unit| self[unit].at)).unwrap_or_default();

        let mut seating = self.choose_following_next(kind, &units, at.unwrap_or(middle), facing)?;
        seating.check_enough(self.rules())?;
        if at.is_none() {
            let seated =
                seating.seats.iter().zip(seating.slots.iter()).filter_map(|(unit, slot)| Some(((*unit)?, slot)));
            let anchors = seated.map(|(unit, slot)| self[unit].at - slot.tile(Tile::default(), facing));
            let anchor = Tile::centre_of(anchors).unwrap_or(middle);
            let on_foot = |tile| self.ground().connected(self[units[0]].at, tile);
            let anchor = self.nearest_tile(anchor, facing, on_foot).unwrap_or(middle);
            if self.rules().formations[seating.kind].slot_rules.is_empty() {
                seating.anchor = anchor;
            } else {
                seating = self.choose_following_next(kind, &units, anchor, facing)?;
                seating.check_enough(self.rules())?;
            }
        }
        Ok(seating)
    }

    /// Those who may not join, or find no slot, stay as they are.
    pub fn form(&mut self, kind: Id, units: &[UnitId], options: FormOptions) -> Result<FormationId, Failure> {
        let mut seating = self.check_form(kind, units, options.at, options.facing)?;
        self.share_out(&mut seating)?;
        self.check_name_free(options.name.as_deref())?;
        self.transact(|battle| {
            let recruits: Vec<UnitId> = seating.seats.iter().flatten().copied().collect();
            battle.release(&recruits)?;
            Ok(battle.create_formation(battle[recruits[0]].side, options.name.as_deref(), seating))
        })
    }

    pub(in crate::rules) fn create_formation(
        &mut self,
        side: SideId,
        name: Option<&str>,
        seating: Seating,
    ) -> FormationId {
        let formation = FormationId(self.state().formations.len() as u32);
        let Seating { kind, anchor, facing, slots, seats, .. } = seating;
        let moved = self.turn() > 0 && seats.iter().flatten().all(|&unit| self[unit].turn.moved);
        let (name, holes, stance, order, area) = (name.map(Rc::from), Vec::new(), None, None, None);
        let body =
            Formation { name, kind, form: kind, side, anchor, facing, slots, seats, holes, stance, order, moved, area };
        self.emit(Event::Formed { formation, body: Box::new(body) });
        for unit in self.members(formation) {
            self.note_joined(unit, formation);
        }
        self.displaced.push(Actor::Formation(formation));
        formation
    }

    fn note_joined(&mut self, unit: UnitId, formation: FormationId) {
        self.set_order(Actor::Unit(unit), None);
        self.emit(Event::Joined { unit, formation });
    }

    pub fn check_join(&self, formation: FormationId, unit: UnitId) -> Result<Seating, Failure> {
        self.check_unmoved(Actor::Formation(formation))?;
        self.check_unmoved(Actor::Unit(unit))?;
        let Formation { kind, side, anchor, facing, .. } = self[formation];
        require(self[unit].side == side, Refusal::NotAllowed("a formation's units must be of one side"))?;
        require(self[unit].formation() != Some(formation), Refusal::NotAllowed("it is a member already"))?;
        self.check_admitted(unit, kind)?;

        let everyone: Vec<UnitId> = self[formation].members().chain([unit]).collect();
        let seating = self.choose_following_next(kind, &everyone, anchor, facing)?;
        let rank = |unit| (self.kind_of(unit).category, self.kind_of(unit).cost);
        // A newcomer never displaces its equal.
        if let Some((_, refusal)) = seating.left_out.iter().find(|&&(other, _)| rank(other) == rank(unit)) {
            return Err(refusal.clone().into());
        }
        seating.check_enough(self.rules())?;
        Ok(seating)
    }

    pub fn join(&mut self, formation: FormationId, unit: UnitId) -> Result<(), Failure> {
        let seating = self.check_join(formation, unit)?;
        self.transact(|battle| {
            battle.release(&[unit])?;
            battle.take_seats(formation, seating)?;
            battle.note_joined(unit, formation);
            Ok(())
        })
    }

    pub fn leave(&mut self, formation: FormationId, unit: UnitId) -> Result<(), Failure> {
        self.check_unmoved(Actor::Unit(unit))?;
        require(self[unit].formation() == Some(formation), Refusal::NotAllowed("that unit is not a member"))?;
        Ok(self.transact(|battle| battle.lose_member(unit))?)
    }

    pub fn check_become(&self, formation: FormationId, kind: Id) -> Result<Seating, Failure> {
        self.check_unmoved(Actor::Formation(formation))?;
        let Formation { kind: from, anchor, facing, .. } = self[formation];
        require(
            !self.rules().formations[from].cannot_become.contains(&kind),
            Refusal::CannotBecome { from, to: kind },
        )?;
        let seating = self.choose_following_next(kind, &self.members(formation), anchor, facing)?;
        seating.check_enough(self.rules())?;
        Ok(seating)
    }

    pub fn change_type(&mut self, formation: FormationId, kind: Id) -> Result<(), Failure> {
        let seating = self.check_become(formation, kind)?;
        Ok(self.transact(|battle| battle.take_seats(formation, seating))?)
    }

    pub fn disband(&mut self, formation: FormationId) -> Result<(), Failure> {
        self.check_unmoved(Actor::Formation(formation))?;
        self.change(|battle| battle.dissolve(formation))
    }

    /// Seats everyone anew in the form in use. Those who find no slot go loose.
    pub fn reseat(&mut self, formation: FormationId) -> Result<(), Failure> {
        require(self[formation].alive(), Refusal::NotAllowed("it has been disbanded"))?;
        Ok(self.transact(|battle| battle.seat_anew(formation, battle[formation].form))?)
    }

    /// Two members change slots and tiles, whatever their engagement.
    pub fn swap_members(&mut self, formation: FormationId, one: UnitId, other: UnitId) -> Result<(), Failure> {
        let slot_of = |unit: UnitId| {
            let seat = self[unit].seat.filter(|seat| seat.formation == formation);
            seat.map(|seat| seat.slot).ok_or(Refusal::NotAllowed("that unit is not a member"))
        };
        let (slots, form) = ([slot_of(one)?, slot_of(other)?], self[formation].form);
        for (unit, slot) in [(one, slots[1]), (other, slots[0])] {
            let (placed, category) = (self.placed_slot(formation, slot), self.kind_of(unit).category);
            require(placed.slot.accepts.has(category), Refusal::NoSlot { formation: form, category })?;
            self.refusing_rule(form, unit, placed)?.map_or(Ok(()), |rule| Err(Refusal::SlotRuleRefuses(rule)))?;
        }
        self.transact(|battle| {
            let facings = [battle[other].facing, battle[one].facing];
            battle.emit(Event::SeatsSwapped { formation, slots });
            battle.swap_tiles(one, other)?;
            battle.turn_to(one, facings[0]);
            battle.turn_to(other, facings[1]);
            battle.displaced.push(Actor::Formation(formation));
            Ok(())
        })
    }

    pub fn placed_slot(&self, formation: FormationId, index: usize) -> PlacedSlot<'_> {
        PlacedSlot { index, slot: &self[formation].slots[index], tile: self[formation].slot_tile(index) }
    }

    /// Takes the seating's type as its own. Slots are shared out only now, since checks have no need of that.
    pub(in crate::rules) fn take_seats(&mut self, formation: FormationId, mut seating: Seating) -> Result<(), Fault> {
        self.share_out(&mut seating)?;
        self.take_form(formation, seating.kind, seating);
        Ok(())
    }

    /// Takes the seating's slots, as a formation of type `kind`.
    pub(super) fn take_form(&mut self, formation: FormationId, kind: Id, seating: Seating) {
        for &(unit, _) in &seating.left_out {
            self.let_go(unit);
        }
        let (old_kind, old_form, form) = (self[formation].kind, self[formation].form, seating.kind);
        self.emit(Event::Seated { formation, kind, form, slots: seating.slots, seats: seating.seats });
        if (kind, form) != (old_kind, old_form) {
            self.emit(Event::FormationChanged { formation, old_kind, old_form });
        }
        self.displaced.push(Actor::Formation(formation));
    }

    pub(in crate::rules) fn seat_anew(&mut self, formation: FormationId, form: Id) -> Result<(), Fault> {
        let Formation { kind, anchor, facing, .. } = self[formation];
        let mut seating = self.choose_slots(form, &self.members(formation), anchor, facing)?;
        self.share_out(&mut seating)?;
        self.take_form(formation, kind, seating);
        self.keep_minimum(formation)
    }

    fn let_go(&mut self, unit: UnitId) {
        if let Some(formation) = self[unit].formation() {
            self.emit(Event::Left { unit, formation });
            self.displaced.extend([Actor::Unit(unit), Actor::Formation(formation)]);
        }
    }

    pub(in crate::rules) fn lose_member(&mut self, unit: UnitId) -> Result<(), Fault> {
        self.release(&[unit])
    }

    /// Takes units out of whatever formations they are in.
    fn release(&mut self, units: &[UnitId]) -> Result<(), Fault> {
        let mut weakened: Vec<FormationId> = units.iter().filter_map(|&unit| self[unit].formation()).collect();
        weakened.sort_unstable();
        weakened.dedup();
        units.iter().for_each(|&unit| self.let_go(unit));
        weakened.into_iter().try_for_each(|formation| self.keep_minimum(formation))
    }

    /// Below its minimum a formation becomes its `prior`, and so on down, or disbands.
    pub(in crate::rules) fn keep_minimum(&mut self, formation: FormationId) -> Result<(), Fault> {
        let Formation { mut kind, anchor, facing, .. } = self[formation];
        let members = self.members(formation);
        if members.len() >= self.rules().formations[kind].min.max(1) {
            return Ok(());
        }
        while let Some(prior) = self.rules().formations[kind].prior {
            let seating = self.choose_slots(prior, &members, anchor, facing)?;
            if seating.check_enough(self.rules()).is_ok() {
                return self.take_seats(formation, seating);
            }
            kind = prior;
        }
        self.dissolve(formation);
        Ok(())
    }

    pub(in crate::rules) fn dissolve(&mut self, formation: FormationId) {
        for unit in self.members(formation) {
            self.let_go(unit);
        }
        self.emit(Event::Disbanded { formation });
    }

    /// Each hole draws the last member after it that is free and accepted there. The gap that this one leaves
    /// draws nobody, so a loss moves one member at most.
    pub(super) fn fill_holes(&mut self, formation: FormationId) -> Result<(), Fault> {
        if self[formation].holes.is_empty() {
            return Ok(());
        }
        let mut holes = self[formation].holes.clone();
        holes.sort_unstable();
        let mut waiting = Vec::new();
        let mut filled = Vec::new();
        for hole in holes {
            let (mut filler, mut some_are_pinned) = (None, false);
            for (slot, unit) in self[formation].seated().rev().take_while(|&(slot, _)| slot > hole) {
                if !filled.contains(&slot)
                    && self.fits(self[formation].form, unit, self.placed_slot(formation, hole))?
                {
                    if self.engagement(unit)? == Engagement::None {
                        filler = Some(slot);
                        break;
                    }
                    some_are_pinned = true;
                }
            }
            match filler {
                Some(slot) => self.emit(Event::SeatsSwapped { formation, slots: [hole, slot] }),
                None => waiting.extend(some_are_pinned.then_some(hole)),
            }
            filled.push(hole);
        }
        if waiting != self[formation].holes {
            self.emit(Event::HolesSet { formation, holes: waiting });
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct FormOptions {
    pub at: Option<Tile>,
    pub facing: Option<Facing>,
    pub name: Option<String>,
}
