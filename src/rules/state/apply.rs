//! What each event does to the state.

use super::journal::Change;
use crate::grid::Tile;
use crate::rules::content::Id;
use crate::rules::limits;
use crate::rules::state::{
    Actor, Event, Formation, FormationId, Journal, Life, Message, Phase, Progress, Seat, SideId, Unit, UnitId, UnitTurn,
};

impl Journal {
    fn unit(&mut self, id: UnitId, edit: impl FnOnce(&mut Unit)) {
        let mut unit = Box::new(self.state().units[id.index()].clone());
        edit(&mut unit);
        self.write(Change::Unit(id, unit));
    }

    fn unit_turn(&mut self, id: UnitId, edit: impl FnOnce(&mut UnitTurn)) {
        let mut turn = self.state().units[id.index()].turn;
        edit(&mut turn);
        self.write(Change::UnitTurn(id, turn));
    }

    fn formation(&mut self, id: FormationId, edit: impl FnOnce(&mut Formation)) {
        let mut formation = Box::new(self.state().formations[id.index()].clone());
        edit(&mut formation);
        self.write(Change::Formation(id, formation));
    }

    fn progress(&mut self, edit: impl FnOnce(&mut Progress)) {
        let mut progress = self.state().progress;
        edit(&mut progress);
        self.write(Change::Progress(progress));
    }

    /// Tells each member where it now sits.
    fn point_members_at_seats(&mut self, formation: FormationId) {
        let seated: Vec<_> = self.state().formations[formation.index()].seated().collect();
        for (slot, unit) in seated {
            let seat = Some(Seat { formation, slot });
            if self.state().units[unit.index()].seat != seat {
                self.write(Change::Seat(unit, seat));
            }
        }
    }

    // Inlined with `emit`, so that each caller keeps only its own arm.
    #[inline(always)]
    pub(in crate::rules) fn apply(&mut self, event: &Event) {
        match *event {
            Event::TurnStarted { turn } => self.start_turn(turn),
            Event::Rolled { unit, roll, draw } => {
                self.write(Change::UnitTurn(unit, UnitTurn { roll, draw, ..UnitTurn::default() }));
            }
            Event::TurnOrdered(ref entries) => self.write(Change::Queue(entries.iter().rev().copied().collect())),
            Event::Queued { position, entry } => self.write(Change::QueueEntry(position, Some(entry))),
            Event::Unqueued { position } => self.write(Change::QueueEntry(position, None)),
            Event::PhaseStarted(phase) => self.progress(|progress| progress.phase = phase),
            Event::TurnTallied => self.progress(|progress| {
                progress.unit_turns += u64::from(std::mem::take(&mut progress.living_at_turn_start));
            }),
            Event::BattleEnded(outcome) => self.progress(|progress| progress.outcome = Some(outcome)),
            Event::BattleReopened { contested } => {
                self.progress(|progress| (progress.outcome, progress.contested) = (None, contested));
            }

            Event::Spawned { ref body, .. } => {
                self.write(Change::LastUnit(Some(body.clone())));
                if !self.state().progress.contested && self.occupancy().has_enemies_standing() {
                    self.progress(|progress| progress.contested = true);
                }
            }
            Event::Stepped { unit, from, to, pushed } => {
                let kept = self.state().units[unit.index()].facing;
                self.write(Change::Pose(unit, to, if pushed { kept } else { from.direction_to(to).unwrap_or(kept) }));
            }
            Event::SetDown { unit, at, facing } => self.write(Change::Pose(unit, at, facing)),
            Event::Turned { unit, facing } => {
                self.write(Change::Pose(unit, self.state().units[unit.index()].at, facing))
            }
            Event::Walked { unit, tiles, travel } => self.unit_turn(unit, |turn| {
                turn.walked = turn.walked.saturating_add(tiles);
                turn.travel = turn.travel + travel;
            }),
            Event::MeterSet { unit, meter, value, alters_stats } => {
                self.write(Change::Meter { unit, meter, value, alters_stats })
            }
            Event::Halted { unit } => self.unit_turn(unit, |turn| turn.halted = true),
            Event::MoveSpent { unit, marched } => {
                self.unit_turn(unit, |turn| (turn.moved, turn.marched) = (true, marched))
            }
            Event::MoveEnded(Actor::Formation(id)) => {
                self.write(Change::FormationMoved(id, true));
            }
            Event::AttacksSpent { unit } => self.unit_turn(unit, |turn| turn.acted = true),

            Event::Attacked { attacker, free, .. } => {
                self.progress(|progress| progress.attacks += 1);
                self.unit_turn(attacker, |turn| turn.attacks += u32::from(!free));
            }
            Event::Damaged { unit, health, .. } | Event::Healed { unit, health, .. } => {
                self.write(Change::Health(unit, health));
            }
            Event::Died { unit, .. } => self.unit(unit, |unit| end_life(unit, Life::Dead)),
            Event::Removed { unit } => self.unit(unit, |unit| end_life(unit, Life::Removed)),
            Event::SkillUsed { formation: Some(id), skill, ready_on, .. } => {
                self.formation(id, |formation| note(&mut formation.ready_on, skill, ready_on))
            }
            Event::SkillUsed { unit, skill, ready_on, .. } => {
                self.unit(unit, |unit| note(&mut unit.ready_on, skill, ready_on))
            }
            Event::AmmoUsed { unit, weapon, used } => self.unit(unit, |unit| note(&mut unit.ammo_used, weapon, used)),
            Event::ParamsSet { formation, ref params } => {
                self.formation(formation, |body| body.params = params.clone())
            }
            Event::Said(ref text) => {
                let earlier = &self.state().messages;
                let turn = self.state().progress.turn.max(1);
                let kept = &earlier[earlier.len().saturating_sub(limits::MESSAGES - 1)..];
                self.write(Change::Messages([kept, &[Message { turn, text: text.as_str().into() }]].concat()));
            }
            Event::PlansDue(due) => self.write(Change::PlansDue(due)),
            Event::Explained { topic, ref reason } => self.write(Change::Reason(topic, reason.clone())),
            Event::ScriptDropped => self.write(Change::Script(None)),
            Event::Chosen(ref chosen) => self.write(Change::Chosen(chosen.clone())),
            Event::StatusAdded { unit, ref status } => self.unit(unit, |unit| {
                unit.statuses.retain(|other| other.id != status.id);
                unit.statuses.push(status.clone());
            }),
            Event::StatusRemoved { unit, status } => self.unit(unit, |unit| unit.statuses.retain(|s| s.id != status)),
            Event::StanceSet { actor: Actor::Unit(id), stance } => self.unit(id, |unit| unit.stance = stance),
            Event::StanceSet { actor: Actor::Formation(id), stance } => self.formation(id, |body| body.stance = stance),
            Event::OrderSet { actor: Actor::Unit(id), ref order } => self.unit(id, |unit| unit.order = order.clone()),
            Event::OrderSet { actor: Actor::Formation(id), ref order } => {
                self.formation(id, |formation| formation.order = order.clone());
            }

            Event::Formed { formation, ref body } => {
                self.write(Change::LastFormation(Some(body.clone())));
                self.point_members_at_seats(formation);
            }
            Event::Seated { formation: id, kind, form, ref slots, ref seats } => {
                self.formation(id, |formation| {
                    (formation.kind, formation.form) = (kind, form);
                    (formation.slots, formation.seats, formation.holes) = (slots.clone(), seats.clone(), Vec::new());
                });
                self.point_members_at_seats(id);
            }
            Event::Left { unit, formation } => {
                if let Some(Seat { slot, .. }) = self.state().units[unit.index()].seat {
                    self.write(Change::Seat(unit, None));
                    self.formation(formation, |formation| {
                        formation.seats[slot] = None;
                        formation.holes.push(slot);
                    });
                }
            }
            Event::SeatsSwapped { formation: id, slots: [one, other] } => {
                self.formation(id, |formation| formation.seats.swap(one, other));
                self.point_members_at_seats(id);
            }
            Event::Bent { formation, ref slots } => self.formation(formation, |body| body.slots = slots.clone()),
            Event::HolesSet { formation, ref holes } => self.formation(formation, |body| body.holes = holes.clone()),
            Event::Anchored { formation, anchor, facing } => self.write(Change::Anchor(formation, anchor, facing)),
            Event::AreaChosen { formation, area, advancing } => {
                self.write(Change::FormationAttack(formation, Some(area), advancing));
            }
            Event::Disbanded { formation } => self.formation(formation, |formation| {
                (formation.slots, formation.seats, formation.holes) = ([].into(), Vec::new(), Vec::new());
                formation.order = None;
            }),

            Event::DiceDrawn { stream, ref dice } => self.write(Change::Dice(stream, dice.clone())),
            Event::Stored { table, ref key, ref value } => {
                self.write(Change::Stored(table, Box::new((key.clone(), value.clone()))));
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
            | Event::Recorded(_) => {}
        }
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
        self.progress(|progress| {
            (progress.turn, progress.phase, progress.living_at_turn_start) = (turn, Phase::Move, living);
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
    (unit.life, unit.health.points, unit.order) = (life, 0.0, None);
}

fn note(list: &mut Vec<(Id, u32)>, id: Id, number: u32) {
    list.retain(|&(other, _)| other != id);
    list.push((id, number));
}
