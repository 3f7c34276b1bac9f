//! What each event does to the state.

use super::journal::{Change, StoredEntry};
use crate::grid::Tile;
use crate::rules::content::{Id, Slot};
use crate::rules::limits;
use crate::rules::state::{
    Actor, Event, Formation, FormationId, Journal, Life, Message, Phase, Progress, Seat, SideId, Status, Unit, UnitId,
    UnitTurn,
};
use std::sync::Arc;

impl Journal {
    fn update_unit(&mut self, id: UnitId, edit: impl FnOnce(&mut Unit)) {
        let mut unit = Box::new(self.state().units[id.index()].clone());
        edit(&mut unit);
        self.write(Change::Unit(id, unit));
    }

    fn update_unit_turn(&mut self, id: UnitId, edit: impl FnOnce(&mut UnitTurn)) {
        let mut turn = self.state().units[id.index()].turn;
        edit(&mut turn);
        self.write(Change::UnitTurn(id, turn));
    }

    fn update_formation(&mut self, id: FormationId, edit: impl FnOnce(&mut Formation)) {
        let mut formation = Box::new(self.state().formations[id.index()].clone());
        edit(&mut formation);
        self.write(Change::Formation(id, formation));
    }

    fn update_progress(&mut self, edit: impl FnOnce(&mut Progress)) {
        let mut progress = self.state().progress;
        edit(&mut progress);
        self.write(Change::Progress(progress));
    }

    /// Makes each member's `seat` agree with the formation's `seats`.
    fn sync_member_seats(&mut self, formation: FormationId) {
        let seated: Vec<_> = self.state().formations[formation.index()].seated().collect();
        for (slot, unit) in seated {
            let seat = Some(Seat { formation, slot });
            if self.state().units[unit.index()].seat != seat {
                self.write(Change::Seat(unit, seat));
            }
        }
    }

    // This is inlined together with `emit`, so that each caller compiles to only the arm of its own event.
    #[inline(always)]
    #[expect(clippy::too_many_lines, reason = "one exhaustive match, with a short arm for each event")]
    pub(in crate::rules) fn apply(&mut self, event: &Event) {
        match *event {
            Event::TurnStarted { turn } => self.start_turn(turn),
            Event::Rolled { unit, roll, draw } => {
                self.write(Change::UnitTurn(unit, UnitTurn { roll, draw, ..UnitTurn::default() }));
            }
            Event::TurnOrdered(ref entries) => self.write(Change::Queue(entries.iter().rev().copied().collect())),
            Event::Queued { position, entry } => self.write(Change::QueueEntry(position, Some(entry))),
            Event::Unqueued { position } => self.write(Change::QueueEntry(position, None)),
            Event::PhaseStarted(phase) => self.update_progress(|progress| progress.phase = phase),
            Event::TurnTallied => self.update_progress(|progress| {
                progress.unit_turns += u64::from(progress.living_at_turn_start);
                progress.living_at_turn_start = 0;
            }),
            Event::BattleEnded(outcome) => self.update_progress(|progress| progress.outcome = Some(outcome)),
            Event::BattleReopened { contested } => self.update_progress(|progress| {
                progress.outcome = None;
                progress.contested = contested;
            }),

            Event::Spawned { ref body, .. } => self.add_unit(body.clone()),
            Event::Stepped { unit, from, to, pushed } => self.step_unit(unit, from, to, pushed),
            Event::SetDown { unit, at, facing } => self.write(Change::Pose(unit, at, facing)),
            Event::Turned { unit, facing } => self.write(Change::Pose(unit, self.state()[unit].at, facing)),
            Event::Walked { unit, tiles, travel } => self.update_unit_turn(unit, |turn| {
                turn.walked = turn.walked.saturating_add(tiles);
                turn.travel = turn.travel + travel;
            }),
            Event::MeterSet { unit, meter, value, alters_stats } => {
                self.write(Change::Meter { unit, meter, value, alters_stats });
            }
            Event::Halted { unit } => self.update_unit_turn(unit, |turn| turn.halted = true),
            Event::MoveSpent { unit, marched } => self.update_unit_turn(unit, |turn| {
                turn.moved = true;
                turn.marched = marched;
            }),
            Event::MoveEnded(Actor::Formation(id)) => self.write(Change::FormationMoved(id, true)),
            Event::AttacksSpent { unit } => self.update_unit_turn(unit, |turn| turn.acted = true),

            Event::Attacked { attacker, free, .. } => self.count_attack(attacker, free),
            Event::Damaged { unit, health, .. } | Event::Healed { unit, health, .. } => {
                self.write(Change::Health(unit, health));
            }
            Event::Died { unit, .. } => self.update_unit(unit, |unit| end_life(unit, Life::Dead)),
            Event::Removed { unit } => self.update_unit(unit, |unit| end_life(unit, Life::Removed)),
            Event::SkillUsed { formation: Some(id), skill, ready_on, .. } => {
                self.update_formation(id, |formation| set_entry(&mut formation.ready_on, skill, ready_on))
            }
            Event::SkillUsed { unit, skill, ready_on, .. } => {
                self.update_unit(unit, |unit| set_entry(&mut unit.ready_on, skill, ready_on))
            }
            Event::AmmoUsed { unit, weapon, used } => {
                self.update_unit(unit, |unit| set_entry(&mut unit.ammo_used, weapon, used))
            }
            Event::ParamsSet { formation, ref params } => {
                self.update_formation(formation, |formation| formation.params = params.clone())
            }
            Event::Said(ref text) => self.add_message(text),
            Event::PlansDue(due) => self.write(Change::PlansDue(due)),
            Event::Explained { topic, ref reason } => self.write(Change::Reason(topic, reason.clone())),
            Event::SkillReserved { user, skill, is_reserved } => self.write(Change::Reserved(user, skill, is_reserved)),
            Event::ScriptDropped => self.write(Change::Script(None)),
            Event::Chosen(ref chosen) => self.write(Change::Chosen(chosen.clone())),
            Event::StatusAdded { unit, ref status } => self.replace_status(unit, status.id, Some(status)),
            Event::StatusRemoved { unit, status } => self.replace_status(unit, status, None),
            Event::StanceSet { actor: Actor::Unit(id), stance } => self.update_unit(id, |unit| unit.stance = stance),
            Event::StanceSet { actor: Actor::Formation(id), stance } => {
                self.update_formation(id, |formation| formation.stance = stance)
            }
            Event::OrderSet { actor: Actor::Unit(id), ref order } => self.write(Change::UnitOrder(id, order.clone())),
            Event::OrderSet { actor: Actor::Formation(id), ref order } => {
                self.update_formation(id, |formation| formation.order = order.clone());
            }

            Event::Formed { formation, ref body } => {
                self.write(Change::LastFormation(Some(body.clone())));
                self.sync_member_seats(formation);
            }
            Event::Seated { formation: id, kind, form, ref slots, ref seats } => {
                self.update_formation(id, |formation| {
                    formation.kind = kind;
                    formation.form = form;
                    replace_seating(formation, slots.clone(), seats.clone());
                });
                self.sync_member_seats(id);
            }
            Event::Left { unit, formation } => self.vacate_seat(unit, formation),
            Event::SeatsSwapped { formation: id, slots: [one, other] } => {
                self.update_formation(id, |formation| formation.seats.swap(one, other));
                self.sync_member_seats(id);
            }
            Event::Bent { formation, ref slots } => self.write(Change::ShiftedSlots(formation, slots.clone())),
            Event::HolesSet { formation, ref holes } => {
                self.update_formation(formation, |formation| formation.holes = holes.clone())
            }
            Event::Anchored { formation, anchor, facing } => self.write(Change::Anchor(formation, anchor, facing)),
            Event::AreaChosen { formation, area, advancing } => {
                self.write(Change::FormationAttack(formation, Some(area), advancing));
            }
            Event::Disbanded { formation } => self.update_formation(formation, |formation| {
                replace_seating(formation, [].into(), Vec::new());
                formation.order = None;
            }),

            Event::DiceDrawn { stream, ref dice } => self.write(Change::Dice(stream, dice.clone())),
            Event::Stored { table, ref key, ref value } => {
                self.write(Change::Stored(table, Box::new(StoredEntry { key: key.clone(), value: value.clone() })));
            }
            Event::TableMade => self.write(Change::LastTable(self.state().storage.last_table + 1)),
            Event::Marked { tile, ref mark } => self.write(Change::Mark(tile, mark.clone().map(Box::new))),
            Event::MapChanged(ref map) => self.write(Change::Map(map.clone())),
            Event::TerrainSet { tile, terrain, .. } => self.set_terrain(tile, terrain),
            Event::SidesChanged(ref sides) => self.write(Change::Sides(sides.clone())),
            Event::SettingsChanged(settings) => self.write(Change::Settings(settings)),

            // These only tell handlers and the window what the events around them did.
            Event::BattleStarted
            | Event::TurnEnded { .. }
            | Event::MoveEnded(Actor::Unit(_))
            | Event::FormationChanged { .. }
            | Event::Joined { .. }
            | Event::GaveGround { .. }
            | Event::Logged(..)
            | Event::Announced(_)
            | Event::Recorded(_) => {}
        }
    }

    fn add_unit(&mut self, unit: Box<Unit>) {
        self.write(Change::LastUnit(Some(unit)));
        if !self.state().progress.contested && self.occupancy().has_enemies_standing() {
            self.update_progress(|progress| progress.contested = true);
        }
    }

    /// A unit that walks turns to face the way that it goes. One that is pushed keeps its facing.
    #[inline(always)]
    fn step_unit(&mut self, unit: UnitId, from: Tile, to: Tile, pushed: bool) {
        let old_facing = self.state()[unit].facing;
        let facing = if pushed { old_facing } else { from.direction_to(to).unwrap_or(old_facing) };
        self.write(Change::Pose(unit, to, facing));
    }

    #[inline(always)]
    fn count_attack(&mut self, attacker: UnitId, free: bool) {
        self.update_progress(|progress| progress.attacks += 1);
        self.update_unit_turn(attacker, |turn| {
            if !free {
                turn.attacks += 1;
            }
        });
    }

    /// Takes away any status with this id, and adds the new one if there is one.
    fn replace_status(&mut self, unit: UnitId, id: Id, new: Option<&Status>) {
        let others = self.state()[unit].statuses.iter().filter(|status| status.id != id);
        let statuses = others.chain(new).cloned().collect();
        self.write(Change::Statuses(unit, statuses));
    }

    /// Drops the oldest message if there is no room for the new one.
    fn add_message(&mut self, text: &str) {
        let earlier = &self.state().messages;
        let kept = &earlier[earlier.len().saturating_sub(limits::MESSAGES - 1)..];
        let message = Message { turn: self.state().progress.turn.max(1), text: text.into() };
        self.write(Change::Messages([kept, &[message]].concat()));
    }

    fn vacate_seat(&mut self, unit: UnitId, formation: FormationId) {
        let Some(Seat { slot, .. }) = self.state()[unit].seat else { return };
        self.write(Change::Seat(unit, None));
        self.update_formation(formation, |formation| {
            formation.seats[slot] = None;
            formation.holes.push(slot);
        });
    }

    fn set_terrain(&mut self, tile: Tile, terrain: Id) {
        let legend = &self.state().map.legend;
        let position = legend.iter().position(|&known| known == terrain).unwrap_or(legend.len());
        if position == legend.len() {
            self.write(Change::Legend([legend, &[terrain][..]].concat()));
        }
        self.write(Change::Tile(tile, position as u8));
    }

    fn start_turn(&mut self, turn: u32) {
        let living = (0..self.state().sides.len()).map(|side| self.occupancy().living(SideId(side as u32))).sum();
        self.update_progress(|progress| {
            progress.turn = turn;
            progress.phase = Phase::Move;
            progress.living_at_turn_start = living;
        });

        for index in 0..self.state().formations.len() {
            if self.state().formations[index].alive() {
                let formation = FormationId(index as u32);
                self.write(Change::FormationMoved(formation, false));
                self.write(Change::FormationAttack(formation, None, false));
            }
        }
    }
}

fn end_life(unit: &mut Unit, life: Life) {
    unit.life = life;
    unit.health.points = 0.0;
    unit.order = None;
}

fn replace_seating(formation: &mut Formation, slots: Arc<[Slot]>, seats: Vec<Option<UnitId>>) {
    formation.slots = slots;
    formation.seats = seats;
    formation.holes = Vec::new();
}

/// Sets the number that a list holds for an id, and moves that entry to the end.
fn set_entry(list: &mut Vec<(Id, u32)>, id: Id, number: u32) {
    list.retain(|&(other, _)| other != id);
    list.push((id, number));
}
