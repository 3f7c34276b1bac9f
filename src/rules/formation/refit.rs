//! Fitting a formation to reloaded rules.

use super::Roster;
use super::walks::Footing;
use crate::rules::conform::{Cause, Losses};
use crate::rules::*;

impl Battle {
    /// Where a reload changed the slots, seats everyone anew, and sets down those who are not engaged.
    pub(in crate::rules) fn refit(
        &mut self,
        formation: FormationId,
        old: &Ruleset,
        losses: &mut Losses,
    ) -> Result<(), Fault> {
        if !self[formation].alive() {
            return Ok(());
        }
        let Formation { kind, form, anchor, facing, .. } = self[formation];
        let (members, label) = (self.members(formation), self.label(Actor::Formation(formation)));
        let form = if self.rules().formations[kind].marches_as == Some(form) { form } else { kind };
        let changed = form != self[formation].form || self.slots_changed(formation, old)?;
        if changed && form == kind {
            let seating = self.choose_following_next(kind, &members, anchor, facing)?;
            self.take_seats(formation, seating)?;
        } else if changed {
            self.seat_anew(formation, form)?;
        }
        if self[formation].alive() {
            self.keep_minimum(formation)?;
        }
        for unit in members.into_iter().filter(|&unit| self[unit].seat.is_none()) {
            losses.note(Cause::Slots(label.clone()), self, Actor::Unit(unit));
        }
        if self[formation].alive() && (changed || self[formation].kind != kind) {
            self.set_down_in_slots(formation)?;
        }
        Ok(())
    }

    /// Losses leave holes that a fresh layout would not have, so the two rulesets are compared on one roster.
    fn slots_changed(&self, formation: FormationId, old: &Ruleset) -> Result<bool, Fault> {
        let form = self[formation].form;
        let mut roster = Roster::default();
        for (slot, unit) in self[formation].seated() {
            let category = self.kind_of(unit).category;
            if self.check_admitted(unit, form).is_err() || !self[formation].slots[slot].accepts.has(category) {
                return Ok(true);
            }
            roster.0[category as usize] += 1;
        }
        let (before, after) = (&old.formations[form], &self.rules().formations[form]);
        let slots = after.slots_for(roster, &*self.rules().scripts)?;
        let as_before = before.slots_for(roster, &*old.scripts).is_ok_and(|old_slots| old_slots == slots);
        Ok(before.slot_rules != after.slot_rules || !(as_before || slots == self[formation].slots))
    }

    fn set_down_in_slots(&mut self, formation: FormationId) -> Result<(), Fault> {
        let mut walkers = self[formation].members().map(|unit| self.walker(unit, 0)).collect::<Result<Vec<_>, _>>()?;
        for walker in &mut walkers {
            walker.spent = !walker.holds.by.is_empty();
        }
        self.aim_at_slots(formation, &mut walkers, Footing::AtRest);
        for walker in
            walkers.iter().filter(|walker| !walker.spent && self.check_ground(walker.goal).is_ok()).collect::<Vec<_>>()
        {
            self.emit(Event::SetDown { unit: walker.unit, at: walker.goal, facing: walker.facing });
        }
        self.make_room()
    }
}
