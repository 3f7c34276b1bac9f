//! Standing orders: giving them, and a loose unit's way of following a Move.

use super::refusal::require;
use super::*;
use crate::grid::{Facing, Guide, Patch, Rect, Route, Tile};
use std::rc::Rc;

impl Battle {
    pub fn order_of(&self, actor: Actor) -> Option<&Order> {
        match actor {
            Actor::Unit(unit) => self[unit].order.as_deref(),
            Actor::Formation(formation) => self[formation].order.as_deref(),
        }
    }

    pub(super) fn set_order(&mut self, actor: Actor, order: Option<Order>) {
        if self.order_of(actor) != order.as_ref() && self.is_alive(actor) {
            self.emit(Event::OrderSet { actor, order: order.map(Rc::new) });
        }
    }

    pub fn check_journey(&self, actor: Actor, order: &Move) -> Result<Journey, Refusal> {
        require(order.via.len() <= limits::WAYPOINTS, Refusal::NotAllowed("a Move has at most 1024 waypoints"))?;
        let start = self.place_of(actor);
        let mut via: Vec<Tile> = order.via.iter().copied().chain(order.to).collect();
        via.dedup();
        let mut from = start;
        for &tile in via.iter().skip_while(|&&tile| tile == start) {
            self.check_ground(tile)?;
            require(self.ground().connected(from, tile), Refusal::NoWay(tile))?;
            from = tile;
        }
        let goal = via.pop().unwrap_or(start);
        let along_last_leg = via.last().unwrap_or(&start).direction_to(goal);
        let facing = order.facing.or(along_last_leg.filter(|_| matches!(actor, Actor::Formation(_))));
        Ok(Journey { via, goal, facing })
    }

    pub(super) fn check_assault(&self, assault: Assault) -> Result<Assault, Refusal> {
        let Area { centre, radius } = assault.area;
        require(self.ground().bounds().contains(centre), Refusal::OffMap(centre))?;
        // No distance past the size of a map means anything more.
        let bounded = |distance: u32| distance.min(limits::MAP_SIDE as u32);
        let (advance, step_out) = (assault.advance.map(bounded), bounded(assault.step_out));
        Ok(Assault { area: Area { centre, radius: bounded(radius) }, advance, step_out, ..assault })
    }

    /// Sets a standing Move or Attack, or ends one. It is free, and moves nobody.
    pub fn give_order(&mut self, actor: Actor, command: &Command) -> Result<(), Failure> {
        require(self.is_alive(actor), Refusal::NotAllowed("it is no longer on the board"))?;
        let is_member = matches!(actor, Actor::Unit(unit) if self[unit].seat.is_some());
        require(!is_member, Refusal::NotAllowed("a member follows its formation's order"))?;
        let order = match command {
            Command::Pass | Command::Hold => None,
            Command::Move(order) => Some(Order::Move(self.check_journey(actor, order)?)),
            &Command::AttackArea(assault) => Some(Order::Attack { assault: self.check_assault(assault)?, met: false }),
            _ => return Err(Refusal::NotAllowed("only a Move or an Attack on an area can stand as an order").into()),
        };
        self.change(|battle| battle.set_order(actor, order))
    }

    /// Follows the actor's Move, if one stands, and drops an Attack that is done. Says whether it has moved.
    pub(super) fn follow_order(&mut self, actor: Actor) -> Result<bool, Fault> {
        let Some(order) = self.order_of(actor).cloned() else { return Ok(false) };
        let journey = match order {
            Order::Move(ref journey) => journey,
            Order::Attack { assault, met } => {
                let side = self.side_of(actor);
                let area = (self.place_of(actor), assault.area.rect());
                let enemies = self.nearest_seen_enemy(side, area, |_| true, |_| 0).is_some();
                let done = !enemies && (met || assault.area.contains(self.place_of(actor)));
                self.set_order(actor, (!done).then_some(Order::Attack { assault, met: met || enemies }));
                return Ok(false);
            }
        };
        let left = match actor {
            Actor::Unit(unit) => self.walk_journey(unit, journey)?,
            Actor::Formation(formation) => self.travel(formation, journey)?,
        };
        // A handler may have given a new order on the way.
        if self.order_of(actor) == Some(&order) {
            self.set_order(actor, left.map(Order::Move));
        }
        Ok(true)
    }

    /// How far the tiles that a unit could reach with `steps` are from a goal. The way keeps clear of enemies,
    /// and of friends for which `in_the_way` holds, where it can. None if terrain leaves no way.
    pub fn guide(&self, unit: UnitId, goal: Tile, steps: u32, in_the_way: impl Fn(UnitId) -> bool) -> Option<Guide> {
        let (start, ground) = (self[unit].at, self.ground());
        let nearby = Rect::around(start, steps + 1);
        let obstructs =
            |tile: Tile| tile != goal && self.unit_at(tile).is_some_and(|other| other != unit && in_the_way(other));
        if ground.is_open(nearby.including(goal)) && !start.line_to(goal).take(4 * steps as usize + 4).any(obstructs) {
            return Some(Guide::straight(goal));
        }
        if start != goal && !ground.connected(start, goal) {
            return None;
        }
        // Friends can be passed through, but a walker with one step cannot get beyond one.
        let toll = |tile: Tile| match self.enemy_at(self[unit].side, tile) {
            _ if !obstructs(tile) => 0,
            None if steps > ground.cost(tile).unwrap_or(1) => 1,
            _ => 40,
        };
        let patience = 400 + 16 * start.distance(goal) as usize;
        let around = Route::priced(start, goal, patience, |tile| Some(ground.cost(tile)? + toll(tile)));
        let patch = Patch::new(ground, nearby);
        Some(match around {
            Some(route) => patch.guide(start, &route, |tile| ground.cost(tile).unwrap_or(1) + toll(tile)),
            None => patch.guide(start, &Route::over(ground, start, goal)?, |tile| ground.cost(tile).unwrap_or(1)),
        })
    }

    /// This turn's part of a loose unit's way to a far place. None if there is no way.
    pub fn path_toward(&self, unit: UnitId, goal: Tile) -> Result<Option<Vec<Tile>>, Fault> {
        let (start, steps) = (self[unit].at, self.steps(unit)?);
        let stride = start.line_to(goal).take(steps as usize).last().unwrap_or(start);
        if self.ground().is_open(Rect::at(start).including(goal))
            && self.unit_at(stride).is_none()
            && let Some(path) = self.plain_path(unit, stride, steps)
        {
            return Ok(Some(path));
        }
        // Friends who are on their way somewhere will not stay in the way.
        let stays = |other: UnitId| {
            self[other].side != self[unit].side || !matches!(self.order_of(self.mover(other)), Some(Order::Move(_)))
        };
        let Some(guide) = self.guide(unit, goal, steps, stays) else { return Ok(None) };
        let reach = self.reach(unit)?;
        let best = reach
            .ends(self)
            .map(|(tile, _)| tile)
            .min_by_key(|&tile| (guide.rank(tile), tile != start, (goal - start).cross(tile - start)));
        Ok(reach.path_to(best.unwrap_or(start)))
    }

    /// Gives what is left of the journey.
    fn walk_journey(&mut self, unit: UnitId, journey: &Journey) -> Result<Option<Journey>, Fault> {
        let mut left = journey.clone();
        let passed = |battle: &Self, waypoint: Tile| {
            battle[unit].at.distance(waypoint) <= u32::from(battle.unit_at(waypoint).is_some())
        };
        while left.via.first().is_some_and(|&waypoint| passed(self, waypoint)) {
            left.via.remove(0);
        }
        let next = left.via.first().copied().unwrap_or(left.goal);
        let Some(path) = self.path_toward(unit, next)? else {
            return self.take_move(unit, &[], None).map(|()| None);
        };
        // Where someone has come to rest on the goal, getting no nearer is arriving.
        let taken = self.unit_at(next).is_some_and(|other| self.order_of(self.mover(other)).is_none());
        let stuck = path.is_empty() && taken && self.steps(unit)? > 0 && self.engagement(unit)? == Engagement::None;
        let end = path.last().copied().unwrap_or(self[unit].at);
        let arrives = left.via.is_empty() && (end == left.goal || stuck);
        self.take_move(unit, &path, journey.facing.filter(|_| arrives))?;
        if !left.via.is_empty() && (stuck || passed(self, next)) {
            left.via.remove(0);
        }
        Ok((!arrives || self[unit].at != end).then_some(left))
    }

    /// Where each unit of a group would stand at the end of a Move, in rows `width` wide, and facing which way.
    pub fn group_places(
        &self,
        units: &[UnitId],
        order: &Move,
        width: Option<u32>,
    ) -> Result<(Vec<Tile>, Facing), Refusal> {
        let start = Tile::centre_of(units.iter().map(|&unit| self[unit].at)).ok_or(Refusal::NotAllowed("no units"))?;
        let goal = order.to.or(order.via.last().copied()).unwrap_or(start);
        if order.to.is_some() || !order.via.is_empty() {
            self.check_ground(goal)?;
        }
        let previous = order.via.iter().rev().find(|&&tile| tile != goal).unwrap_or(&start);
        let facing = order.facing.or(previous.direction_to(goal)).unwrap_or(self[units[0]].facing);
        let width = width.unwrap_or_else(|| (2.0 * units.len() as f64).sqrt().ceil() as u32);

        let mut sorted = units.to_vec();
        sorted.sort_unstable();
        let outsider_at = |tile| self.unit_at(tile).is_some_and(|other| sorted.binary_search(&other).is_err());
        let drawn: Vec<Tile> = formation::rows(width, units.len()).iter().map(|slot| slot.tile(goal, facing)).collect();
        let usable = |tile| self.ground().connected(goal, tile) && !outsider_at(tile);
        let places = self.stand_ins(&drawn, facing, usable);
        let from: Vec<Tile> = units.iter().map(|&unit| self[unit].at).collect();
        Ok((formation::least_walk(&from, &places).into_iter().map(|place| places[place]).collect(), facing))
    }

    /// Gives each loose unit a standing Move to its own place.
    pub fn order_group(&mut self, units: &[UnitId], order: &Move, width: Option<u32>) -> Result<(), Failure> {
        let (places, facing) = self.group_places(units, order, width)?;
        let via = &order.via[..order.via.len().saturating_sub(usize::from(order.to.is_none()))];
        self.transact(|battle| {
            units.iter().zip(places).try_for_each(|(&unit, place)| {
                let own = Move { to: Some(place), via: via.to_vec(), facing: Some(facing) };
                battle.give_order(Actor::Unit(unit), &Command::Move(own))
            })
        })
    }
}
