//! One unit's move: where it can go, and walking there.

use super::engagement::Holds;
use super::refusal::require;
use super::stats::whole_on_turn;
use super::*;
use crate::grid::{Facing, Facings, Patch, Rect, Route, Spread, Tile};
use std::rc::Rc;

/// Where a unit's steps and engagement let it walk, whoever of its friends stands there.
#[derive(Clone)]
pub struct Reach {
    start: Tile,
    spread: Spread,
    /// Neighbours that a full engagement rules out.
    forbidden: Facings,
}

impl Reach {
    /// The start too.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.spread.tiles().map(|(tile, _)| tile).filter(|&tile| self.allows(tile))
    }

    #[inline]
    fn allows(&self, tile: Tile) -> bool {
        let mut forbidden = self.forbidden;
        !forbidden.any(|direction| self.start.step(direction) == tile)
    }

    pub fn cost(&self, tile: Tile) -> Option<u32> {
        self.spread.cost(tile).filter(|_| self.allows(tile))
    }

    pub fn path_to(&self, tile: Tile) -> Option<Vec<Tile>> {
        self.cost(tile).and_then(|_| self.spread.path_to(tile))
    }

    /// Where a move can end, and at what cost: the start, and every tile that nobody holds.
    pub fn ends<'a>(&'a self, battle: &'a Battle) -> impl Iterator<Item = (Tile, u32)> + 'a {
        self.spread
            .tiles()
            .filter(|&(tile, _)| self.allows(tile) && (tile == self.start || battle.unit_at(tile).is_none()))
    }
}

impl Battle {
    /// The steps that a unit has this turn.
    pub fn steps(&self, unit: UnitId) -> Result<u32, Fault> {
        self.steps_at_speed(unit, self.stat(unit, Stat::Speed))
    }

    pub(super) fn steps_at_speed(&self, unit: UnitId, speed: f64) -> Result<u32, Fault> {
        let steps = f64::from(whole_on_turn(speed, self.turn()));
        let steps = self.hooked(HookKind::Steps, Some(unit), HookContext::Unit(unit), steps)?;
        Ok(if self[unit].turn.halted { 0 } else { steps.clamp(0.0, 1e6) as u32 })
    }

    pub fn reach(&self, unit: UnitId) -> Result<Rc<Reach>, Fault> {
        if let Some((_, reach)) = self.memo().reach.borrow().as_ref().filter(|known| known.0 == unit) {
            return Ok(Rc::clone(reach));
        }
        let reach = Rc::new(self.reach_with(unit, self.steps(unit)?, &self.holds_at(unit, self[unit].at)?)?);
        self.memo().reach.replace(Some((unit, Rc::clone(&reach))));
        Ok(reach)
    }

    pub(super) fn reach_with(&self, unit: UnitId, steps: u32, holds: &Holds) -> Result<Reach, Fault> {
        let (start, side) = (self[unit].at, self[unit].side);
        let steps = if holds.by.is_empty() { steps } else { steps.min(1) };
        let mut patch = Patch::new(self.ground(), Rect::around(start, steps));
        for enemy in self.occupancy().within(Rect::around(start, steps), Sides::against(side)) {
            patch.wall(enemy.at);
            let context = HookContext::Contact { unit, enemy: enemy.unit };
            if steps > 1
                && !holds.slipped.contains(&enemy.unit)
                && self.hooked(HookKind::StoppedBy, Some(unit), context, true)?
            {
                for direction in self.may_engage(enemy.unit) {
                    let tile = enemy.at.step(direction);
                    let could_lead_on = tile.distance(start) < steps && self.enemy_at(side, tile).is_none();
                    if could_lead_on && self.engages_toward(enemy.unit, direction)? != Engagement::None {
                        patch.stop_at(tile);
                    }
                }
            }
        }
        let mut forbidden = Facings::default();
        for direction in if holds.strongest() == Engagement::Full { Facings::ALL } else { Facings::default() } {
            if self.engagement_forbids(holds, start, start.step(direction))?.is_some() {
                forbidden = forbidden.with(direction);
            }
        }
        Ok(Reach { start, spread: patch.spread(start, steps), forbidden })
    }

    /// The other tiles where a move now could end, row by row.
    pub fn reachable(&self, unit: UnitId) -> Result<Vec<Tile>, Fault> {
        if !self[unit].alive() {
            return Ok(Vec::new());
        }
        Ok(self.reach(unit)?.ends(self).map(|(tile, _)| tile).filter(|&tile| tile != self[unit].at).collect())
    }

    /// The straight path, when nothing on or beside it could matter. Saves searching for the commonest moves.
    pub(super) fn plain_path(&self, unit: UnitId, to: Tile, steps: u32) -> Option<Vec<Tile>> {
        let (from, side) = (self[unit].at, self[unit].side);
        let area = Rect::at(from).including(to);
        let plain = from.distance(to) <= steps
            && self.ground().bounds().contains(to)
            && self.ground().is_open(area)
            && self.occupancy().within(area.grown(1), Sides::against(side)).next().is_none();
        plain.then(|| from.line_to(to).collect())
    }

    pub(super) fn check_ground(&self, tile: Tile) -> Result<(), Refusal> {
        require(self.ground().bounds().contains(tile), Refusal::OffMap(tile))?;
        require(self.ground().passable(tile), Refusal::Impassable(tile))
    }

    pub fn check_vacant(&self, tile: Tile) -> Result<(), Refusal> {
        self.check_ground(tile)?;
        require(self.unit_at(tile).is_none(), Refusal::Occupied(tile))
    }

    /// The path of a move that the unit could make now, or why it could not.
    pub fn path_for(&self, unit: UnitId, to: Tile) -> Result<Vec<Tile>, Failure> {
        let from = self[unit].at;
        if to == from {
            return Ok(Vec::new());
        }
        let holds = self.holds_at(unit, from)?;
        if let Some(refusal) = self.engagement_forbids(&holds, from, to)? {
            return Err(refusal.into());
        }
        self.check_vacant(to)?;
        let steps = self.steps(unit)?;
        if let Some(path) = self.plain_path(unit, to, steps) {
            return Ok(path);
        }
        self.reach(unit)?.path_to(to).ok_or_else(|| {
            Failure::Refused(match Route::over(self.ground(), from, to) {
                None => Refusal::NoWay(to),
                Some(Route { cost, .. }) if cost > steps => Refusal::TooManySteps { tile: to, cost, steps },
                Some(_) => Refusal::Barred(to),
            })
        })
    }

    /// Walks a path that has been checked, with handlers between the steps. They may kill, push or halt the
    /// walker; one that is halted on a friend's tile goes on to the next free one.
    pub(super) fn walk(&mut self, unit: UnitId, path: &[Tile]) -> Result<(), Fault> {
        if !self.is_handled(EventKind::UnitStepped) {
            for &to in path {
                self.emit(Event::Stepped { unit, from: self[unit].at, to, pushed: false });
            }
            return Ok(());
        }
        let mut from = self[unit].at;
        for &to in path {
            let walker = &self[unit];
            let halts = walker.turn.halted && self.unit_at(from) == Some(unit);
            if halts || !walker.alive() || walker.at != from || self.enemy_at(walker.side, to).is_some() {
                break;
            }
            self.emit(Event::Stepped { unit, from, to, pushed: false });
            self.run_handlers()?;
            from = to;
        }
        Ok(())
    }

    /// After a move that handlers cut short, pushes anyone who shares a tile to the nearest free one.
    pub(super) fn make_room(&mut self) -> Result<(), Fault> {
        while let Some(&crowded) = self.occupancy().passing().first() {
            let backward = self[crowded.unit].facing.turned(4);
            match self.nearest_tile(crowded.at, backward, |tile| self.check_vacant(tile).is_ok()) {
                Some(to) => self.emit(Event::Stepped { unit: crowded.unit, from: crowded.at, to, pushed: true }),
                None => self.take_off_board(crowded.unit)?,
            }
        }
        Ok(())
    }

    /// The tile on the map nearest to `near` that `suits`. Of equals, the first clockwise from `first`.
    pub fn nearest_tile(&self, near: Tile, first: Facing, suits: impl Fn(Tile) -> bool) -> Option<Tile> {
        let bounds = self.ground().bounds();
        let centre = bounds.clamp(near);
        (0..bounds.width().max(bounds.height())).find_map(|radius| {
            centre
                .ring(radius, first)
                .filter(|&tile| bounds.contains(tile) && suits(tile))
                .min_by_key(|&t| t.spread(near))
        })
    }

    pub(super) fn turn_to(&mut self, unit: UnitId, facing: Facing) {
        if self[unit].alive() && self[unit].facing != facing {
            self.emit(Event::Turned { unit, facing });
        }
    }
}
