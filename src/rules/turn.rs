//! Initiative, the order of a turn, its end, and victory.

use super::*;
use std::cmp::Ordering;

impl State {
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
}

impl Battle {
    /// Who is to act, and in which phase. None once the battle is over.
    pub fn active(&self) -> Option<Entry> {
        self.still_to_act().next()
    }

    /// The rest of the turn, the active entry first.
    pub fn still_to_act(&self) -> impl Iterator<Item = Entry> {
        let queue = if self.outcome().is_none() { &self.state().queue[..] } else { &[] };
        queue.iter().rev().copied().filter(|&entry| self.state().is_due(entry))
    }

    /// Whether an entry is among those still to act.
    pub fn is_to_come(&self, entry: Entry) -> bool {
        // The queue is searched only under a hook, which may leave anyone out. A unit that arrived in this attack
        // phase has no entry either, yet counts as still to act.
        let is_queued = || !self.has_hook(HookKind::TurnOrder, None) || self.state().queue.contains(&entry);
        self.outcome().is_none() && self.state().knows(entry.actor) && self.state().is_due(entry) && is_queued()
    }

    /// Who is still to act in this phase.
    pub fn queue(&self) -> impl Iterator<Item = Actor> {
        self.still_to_act().take_while(|entry| entry.phase == self.phase()).map(|entry| entry.actor)
    }

    /// The unit at whose roll an actor moves.
    pub fn commander_of(&self, actor: Actor) -> Option<UnitId> {
        match actor {
            Actor::Unit(unit) => Some(unit),
            Actor::Formation(formation) => self.commander(formation),
        }
    }

    /// Less moves earlier and acts later.
    fn by_roll(&self, one: UnitId, other: UnitId) -> Ordering {
        self.roll_rank(one).cmp(&self.roll_rank(other))
    }

    /// The roll, the draw and the id in one number, which sorts far faster than the three.
    fn roll_rank(&self, unit: UnitId) -> u128 {
        let UnitTurn { roll, draw, .. } = self[unit].turn;
        let ordered = if roll.is_sign_negative() { !roll.to_bits() } else { roll.to_bits() | 1 << 63 };
        u128::from(ordered) << 64 | u128::from(draw) << 32 | u128::from(unit.0)
    }

    pub(super) fn roll_initiative(&mut self, units: &[UnitId]) -> Result<(), Fault> {
        let thrown: Vec<(u64, u32)> = match self.state().settings.dice {
            true => {
                self.draw(Stream::Rules, |dice| units.iter().map(|_| (dice.roll(10), dice.bits() as u32)).collect())
            }
            false => vec![(0, 0); units.len()],
        };
        for (&unit, (die, draw)) in units.iter().zip(thrown) {
            let roll = self.stat(unit, Stat::Initiative) - self.stat(unit, Stat::ArmourWeight) + die as f64;
            let roll = self.hooked(HookKind::Roll, Some(unit), HookContext::Unit(unit), roll)?;
            // Adding zero turns -0 into 0, which would otherwise sort apart.
            self.emit(Event::Rolled { unit, roll: roll + 0.0, draw });
        }
        Ok(())
    }

    pub(super) fn start_turn(&mut self) -> Result<(), Fault> {
        self.emit(Event::TurnStarted { turn: self.turn() + 1 });
        let mut units: Vec<UnitId> = self.units().collect();
        self.roll_initiative(&units)?;
        units.sort_by_cached_key(|&unit| self.roll_rank(unit));

        let leads = |&&unit: &&UnitId| self[unit].formation().is_none_or(|id| self.commander(id) == Some(unit));
        let moves = units.iter().filter(leads).map(|&unit| Entry { actor: self.mover(unit), phase: Phase::Move });
        let attacks = units.iter().rev().map(|&unit| Entry { actor: Actor::Unit(unit), phase: Phase::Attack });
        let entries: Vec<Entry> = moves.chain(attacks).collect();
        let entries = self.hooked(HookKind::TurnOrder, None, HookContext::Battle, entries)?;
        let first_phase = entries.first().map_or(Phase::Move, |entry| entry.phase);
        self.emit(Event::TurnOrdered(entries));
        self.displaced.clear();
        self.run_handlers()?;
        self.emit(Event::PhaseStarted(first_phase));
        Ok(())
    }

    fn end_turn(&mut self) -> Result<(), Fault> {
        let turn = self.turn();
        for unit in self.units().collect::<Vec<_>>() {
            if self[unit].health.share() < 1.0 {
                self.restore(unit, self.stat(unit, Stat::Regen));
            }
            if self[unit].statuses.is_empty() {
                continue;
            }
            let ended = self[unit].statuses.iter().filter(|status| status.last_turn.is_some_and(|last| last <= turn));
            for status in ended.map(|status| status.id).collect::<Vec<_>>() {
                self.emit(Event::StatusRemoved { unit, status });
            }
        }
        let faded = self.state().marks.iter().filter(|(_, mark)| mark.last_turn <= turn).map(|(&tile, _)| tile);
        for tile in faded.collect::<Vec<_>>() {
            self.emit(Event::Marked { tile, mark: None });
        }
        self.emit(Event::TurnEnded { turn });
        self.run_handlers()?;
        self.sweep_storage();
        self.emit(Event::TurnTallied);
        Ok(())
    }

    fn verdict(&self, at_limit: bool) -> Result<Option<Outcome>, Fault> {
        let verdict = match self.occupancy().sides_standing() {
            0 => Some(Outcome::Draw),
            1 if self.state().progress.contested => {
                self.sides().find(|&side| self.occupancy().living(side) > 0).map(Outcome::Won)
            }
            _ => at_limit.then_some(Outcome::Draw),
        };
        let verdict = self.hooked(HookKind::Victory, None, HookContext::Battle, verdict)?;
        // No hook can keep a battle going past its limit, or with nobody left to act.
        Ok(verdict.or((at_limit || self.occupancy().sides_standing() == 0).then_some(Outcome::Draw)))
    }

    fn end_if_decided(&mut self, at_limit: bool) -> Result<bool, Fault> {
        let Some(outcome) = self.verdict(at_limit)? else { return Ok(false) };
        self.emit(Event::TurnTallied);
        self.emit(Event::BattleEnded(outcome));
        self.run_handlers()?;
        Ok(true)
    }

    /// After any change: runs handlers, then moves on to the next entry that is due, or ends the battle.
    pub(super) fn settle(&mut self) -> Result<(), Fault> {
        let mut empty_turns = 0;
        loop {
            self.run_handlers()?;
            self.requeue_displaced(None);
            if self.outcome().is_some() || self.end_if_decided(false)? {
                return Ok(());
            }
            while let Some(&entry) = self.state().queue.last()
                && !self.state().is_due(entry)
            {
                self.emit(Event::Unqueued { position: self.state().queue.len() - 1 });
            }
            match self.state().queue.last() {
                Some(entry) if entry.phase == self.phase() => return Ok(()),
                Some(entry) => self.emit(Event::PhaseStarted(entry.phase)),
                None => {
                    empty_turns += 1;
                    if empty_turns > 1000 {
                        return Err(Fault::new("1000 turns in a row had nobody in them")
                            .hint("a `turn_order` hook must leave someone to act"));
                    }
                    self.end_turn()?;
                    if self.end_if_decided(self.turn() >= self.state().settings.turn_limit.min(limits::TURNS))? {
                        return Ok(());
                    }
                    self.start_turn()?;
                }
            }
        }
    }

    /// Gives those who formed, left or changed commander their move at the right roll.
    /// An actor in the middle of its own entry stays active.
    pub(super) fn requeue_displaced(&mut self, stays_active: Option<Entry>) {
        if self.displaced.is_empty() {
            return;
        }
        let mut displaced = std::mem::take(&mut self.displaced);
        displaced.sort_unstable();
        displaced.dedup();
        let stays_active = stays_active.filter(|&entry| self.state().is_due(entry));
        let entry_of = |actor| Entry { actor, phase: Phase::Move };
        displaced.retain(|&actor| self.state().is_due(entry_of(actor)) && stays_active != Some(entry_of(actor)));
        // An order that a hook has set is not by roll, so those who have a place in it keep that place.
        if self.has_hook(HookKind::TurnOrder, None) {
            displaced.retain(|&actor| !self.state().queue.contains(&entry_of(actor)));
        }
        if displaced.is_empty() || self.state().queue.iter().rev().all(|entry| entry.phase == Phase::Attack) {
            return;
        }
        for position in (0..self.state().queue.len()).rev() {
            let entry = self.state().queue[position];
            if entry.phase == Phase::Move && displaced.binary_search(&entry.actor).is_ok() {
                self.emit(Event::Unqueued { position });
            }
        }
        for actor in displaced {
            let Some(unit) = self.commander_of(actor) else { continue };
            let comes_later = |&other: &Entry| {
                let quicker = || self.commander_of(other.actor).is_some_and(|other| self.by_roll(other, unit).is_gt());
                stays_active != Some(other)
                    && (other.phase == Phase::Attack || (self.state().is_due(other) && quicker()))
            };
            let position = self.state().queue.iter().rposition(comes_later).map_or(0, |position| position + 1);
            self.emit(Event::Queued { position, entry: entry_of(actor) });
        }
    }

    /// A unit that arrives in the movement phase takes part in this turn; one that arrives later waits for the next.
    pub(super) fn enter_turn(&mut self, unit: UnitId) -> Result<(), Fault> {
        self.roll_initiative(&[unit])?;
        if self.phase() == Phase::Attack {
            self.emit(Event::MoveSpent { unit, marched: false });
            return Ok(());
        }
        let slower = |entry: &Entry| match *entry {
            Entry { actor: Actor::Unit(other), phase: Phase::Attack } => self.by_roll(other, unit).is_lt(),
            _ => false,
        };
        let position = self.state().queue.iter().rposition(slower).map_or(0, |position| position + 1);
        self.emit(Event::Queued { position, entry: Entry { actor: Actor::Unit(unit), phase: Phase::Attack } });
        self.displaced.push(Actor::Unit(unit));
        Ok(())
    }
}
