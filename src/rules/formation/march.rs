//! A formation's Move: its form and facing for the turn, and how far its anchor gets.

use super::Seating;
use super::walks::{Footing, Walker};
use crate::grid::{Facing, Rect, Route, Tile};
use crate::rules::stats::Standing;
use crate::rules::*;

/// How far along its route a formation looks to choose its facing.
const LOOK_AHEAD: usize = 8;

/// What a Move would come to, for showing before it is given.
pub struct Forecast {
    pub route: Vec<Tile>,
    /// How much of the route this turn covers, at most.
    pub this_turn: usize,
    pub halted_by_contact: bool,
    pub marches: bool,
    /// The slots at the goal.
    pub at_rest: Seating,
}

/// The first part of the way, long enough for this turn.
struct Way {
    route: Route,
    /// For each waypoint that it reaches, how many tiles lead there.
    waypoints_at: Vec<usize>,
    reaches_goal: bool,
}

/// What a formation looks like for one move.
pub(super) struct Array {
    pub form: Id,
    pub facing: Facing,
    /// If everyone is to be seated anew.
    pub seating: Option<Seating>,
}

impl Battle {
    fn way(&self, start: Tile, journey: &Journey, enough: usize) -> Option<Way> {
        let mut way = Way { route: Route::default(), waypoints_at: Vec::new(), reaches_goal: false };
        let mut from = start;
        for &waypoint in journey.via.iter().chain([&journey.goal]) {
            if way.route.tiles.len() > enough {
                return Some(way);
            }
            let leg = Route::over(self.ground(), from, waypoint)?;
            way.route.tiles.extend(leg.tiles);
            way.route.cost += leg.cost;
            way.waypoints_at.push(way.route.tiles.len());
            from = waypoint;
        }
        way.reaches_goal = true;
        Some(way)
    }

    /// A member's steps in a form. One that is about to change form has no slot of that form to be near.
    pub(in crate::rules) fn steps_in_form(&self, unit: UnitId, form: Id) -> Result<u32, Fault> {
        if self[unit].formation().is_some_and(|formation| self[formation].form == form) {
            return self.steps(unit);
        }
        self.steps_at_speed(unit, self.stat_standing(unit, Stat::Speed, Some(Standing { form, held: None })))
    }

    /// The steps of the slowest member.
    pub fn pace(&self, formation: FormationId, form: Id) -> Result<u32, Fault> {
        let slowest = |pace: Option<u32>, unit| Ok(Some(pace.unwrap_or(u32::MAX).min(self.steps_in_form(unit, form)?)));
        self[formation].members().try_fold(None, slowest).map(Option::unwrap_or_default)
    }

    fn arrives(&self, way: &Way, pace: u32) -> bool {
        way.reaches_goal && way.route.affordable(self.ground(), pace) == way.route.tiles.len()
    }

    /// The facing along the first tiles of a route.
    pub(super) fn heading(&self, formation: FormationId, ahead: &[Tile]) -> Facing {
        let Formation { anchor, facing, .. } = self[formation];
        ahead.iter().take(LOOK_AHEAD).next_back().map_or(facing, |&tile| facing.steered(tile - anchor))
    }

    /// Its own shape at a facing. Turning alone never costs a member its seat: the old seating stays instead.
    pub(super) fn own_array(&self, formation: FormationId, facing: Facing) -> Result<Array, Fault> {
        self.array_in(formation, self[formation].kind, facing)
    }

    fn array_in(&self, formation: FormationId, form: Id, facing: Facing) -> Result<Array, Fault> {
        let same_form = self[formation].form == form;
        if same_form && self[formation].facing == facing {
            return Ok(Array { form, facing, seating: None });
        }
        let seating = self.choose_slots(form, &self.members(formation), self[formation].anchor, facing)?;
        Ok(Array { form, facing, seating: Some(seating).filter(|seating| !same_form || seating.left_out.is_empty()) })
    }

    fn marching_array(&self, formation: FormationId, facing: Facing) -> Result<Array, Fault> {
        if let Some(form) = self.rules().formations[self[formation].kind].marches_as {
            let array = self.array_in(formation, form, facing)?;
            if array.seating.as_ref().is_none_or(|seating| seating.left_out.is_empty()) {
                return Ok(array);
            }
        }
        self.own_array(formation, facing)
    }

    /// Takes an array, with walks measured to where the anchor is going. Gives those who are to walk.
    pub(super) fn take_array(
        &mut self,
        formation: FormationId,
        array: Array,
        bound_for: Tile,
    ) -> Result<Vec<Walker>, Fault> {
        let steps = self[formation].members().map(|unit| Ok((unit, self.steps_in_form(unit, array.form)?)));
        let steps = steps.collect::<Result<Vec<_>, Fault>>()?;
        if self[formation].facing != array.facing {
            self.emit(Event::Anchored { formation, anchor: self[formation].anchor, facing: array.facing });
        }
        match array.seating {
            Some(mut seating) => {
                seating.anchor = bound_for;
                self.share_out(&mut seating)?;
                self.take_form(formation, self[formation].kind, seating);
                self.keep_minimum(formation)?;
            }
            None => self.fill_holes(formation)?,
        }
        let still_members = steps.into_iter().filter(|&(unit, _)| self[unit].formation() == Some(formation));
        let mut walkers = Vec::with_capacity(self[formation].seats.len());
        for (unit, steps) in still_members {
            walkers.push(self.walker(unit, steps)?);
        }
        walkers.sort_by_key(|walker| walker.slot);
        Ok(walkers)
    }

    /// The slots that are taken, as offsets from the anchor, with who takes them.
    pub(super) fn footprint(&self, formation: FormationId, array: &Array) -> Vec<(Tile, UnitId)> {
        let own = (&self[formation].slots, &self[formation].seats);
        let (slots, seats) = array.seating.as_ref().map_or(own, |seating| (&seating.slots, &seating.seats));
        slots
            .iter()
            .zip(seats)
            .filter_map(|(slot, unit)| Some((slot.tile(Tile::default(), array.facing), (*unit)?)))
            .collect()
    }

    /// Whether nothing impassable lies between. A slot that hangs over a river makes no contact on the far bank.
    pub(super) fn on_same_ground(&self, anchor: Tile, tile: Tile) -> bool {
        anchor.line_to(tile).all(|between| self.ground().passable(between))
    }

    /// How many tiles of a route the anchor can take before its front makes contact.
    pub(super) fn until_contact(&self, formation: FormationId, footprint: &[(Tile, UnitId)], route: &[Tile]) -> usize {
        let Formation { anchor, side, .. } = self[formation];
        let extent = footprint.iter().map(|(offset, _)| offset.distance(Tile::default())).max().unwrap_or(0);
        let swept = route.iter().fold(Rect::at(anchor), |rect, &tile| rect.including(tile)).grown(extent + 1);
        if self.occupancy().within(swept, Sides::against(side)).next().is_none() {
            return route.len();
        }
        let mut from = anchor;
        for (taken, &to) in route.iter().enumerate() {
            let way = from.direction_to(to).unwrap_or_default();
            // Enemies behind the anchor never hold it back, or a formation could not retreat.
            let meets = |at: Tile, directions: usize| {
                let ahead = |tile: Tile| {
                    (tile - at).dot(way.offset()) > 0
                        && self.enemy_at(side, tile).is_some()
                        && self.on_same_ground(at, tile)
                };
                footprint
                    .iter()
                    .any(|&(offset, _)| way.fan().take(directions).any(|step| ahead((at + offset).step(step))))
            };
            if meets(from, 1) {
                return taken;
            }
            if meets(to, 3) && !meets(from, 3) {
                return taken + 1;
            }
            from = to;
        }
        route.len()
    }

    /// Moves the anchor along a route, but slows rather than leave a free member more than a turn behind.
    /// Gives the number of tiles taken.
    pub(super) fn advance_in_step(&mut self, formation: FormationId, walkers: &[Walker], route: &[Tile]) -> usize {
        let mut taken = route.len();
        while taken > 1 {
            let goals = self.slot_goals(formation, walkers, route[taken - 1], Footing::Passing);
            let free = walkers.iter().zip(goals).filter(|(walker, _)| walker.is_free());
            let lag = |(walker, goal): (&Walker, Tile)| {
                let (direct, allowed) = (walker.start.distance(goal), 2 * walker.steps);
                let open = direct > allowed || self.ground().is_open(Rect::at(walker.start).including(goal));
                let cost = if open { direct } else { Route::over(self.ground(), walker.start, goal)?.cost };
                Some(cost.saturating_sub(allowed) as usize)
            };
            match free.filter_map(lag).max() {
                Some(lag) if lag > 0 => taken = taken.saturating_sub(lag.div_ceil(2)).max(1),
                _ => break,
            }
        }
        self.move_anchor(formation, &route[..taken]);
        taken
    }

    fn move_anchor(&mut self, formation: FormationId, route: &[Tile]) {
        if let Some(&anchor) = route.last() {
            self.emit(Event::Anchored { formation, anchor, facing: self[formation].facing });
        }
    }

    /// The array for this turn's part of a way, how many tiles its pace pays for, and whether that is a march.
    fn plan_travel(&self, formation: FormationId, journey: &Journey, way: &Way) -> Result<(Array, usize, bool), Fault> {
        if self.arrives(way, self.pace(formation, self[formation].kind)?) {
            let array = self.own_array(formation, journey.facing.unwrap_or(self[formation].facing))?;
            return Ok((array, way.route.tiles.len(), false));
        }
        let first_leg = way.waypoints_at.iter().copied().find(|&end| end > 0).unwrap_or(0);
        let array = self.marching_array(formation, self.heading(formation, &way.route.tiles[..first_leg]))?;
        let paid = way.route.affordable(self.ground(), self.pace(formation, array.form)?);
        Ok((array, paid, true))
    }

    pub fn forecast(&self, formation: FormationId, journey: &Journey) -> Result<Option<Forecast>, Fault> {
        let Some(way) = self.way(self[formation].anchor, journey, usize::MAX) else { return Ok(None) };
        let (array, paid, marches) = self.plan_travel(formation, journey, &way)?;
        let this_turn = self.until_contact(formation, &self.footprint(formation, &array), &way.route.tiles[..paid]);
        let facing = journey.facing.unwrap_or(self[formation].facing);
        let at_rest = self.choose_slots(self[formation].kind, &self.members(formation), journey.goal, facing)?;
        Ok(Some(Forecast { route: way.route.tiles, this_turn, halted_by_contact: this_turn < paid, marches, at_rest }))
    }

    /// One turn of a Move. Gives what is left of it: it is done once the formation has arrived and formed up.
    pub(in crate::rules) fn travel(
        &mut self,
        formation: FormationId,
        journey: &Journey,
    ) -> Result<Option<Journey>, Fault> {
        let Formation { anchor, kind, .. } = self[formation];
        let enough = LOOK_AHEAD + 4 * self.pace(formation, kind)? as usize;
        let Some(way) = self.way(anchor, journey, enough) else { return self.close_up(formation).map(|()| None) };
        let (array, paid, marches) = self.plan_travel(formation, journey, &way)?;
        let clear = self.until_contact(formation, &self.footprint(formation, &array), &way.route.tiles[..paid]);
        let route = &way.route.tiles[..clear];

        let mut walkers = self.take_array(formation, array, route.last().copied().unwrap_or(anchor))?;
        let taken = if marches {
            self.advance_in_step(formation, &walkers, route)
        } else {
            self.move_anchor(formation, route);
            route.len()
        };
        let arrived = way.reaches_goal && taken == way.route.tiles.len();
        self.aim_at_slots(formation, &mut walkers, if arrived { Footing::AtRest } else { Footing::Passing });
        let forming = self.walk_together(&mut walkers, marches)?;
        self.face_as_slots(&walkers);
        self.emit(Event::MoveEnded(Actor::Formation(formation)));

        // A march that reaches the goal has yet to take its own shape there.
        let done = arrived && !marches && !forming;
        let passed = way.waypoints_at.iter().filter(|&&end| end <= taken).count().min(journey.via.len());
        Ok((!done).then(|| Journey { via: journey.via[passed..].to_vec(), ..journey.clone() }))
    }

    /// A pass: the anchor stays, and members close up on their slots.
    pub(in crate::rules) fn close_up(&mut self, formation: FormationId) -> Result<(), Fault> {
        let Formation { anchor, facing, form, kind, .. } = self[formation];
        let on_the_way = matches!(self.order_of(Actor::Formation(formation)), Some(Order::Move(_)));
        let array = self.array_in(formation, if on_the_way { form } else { kind }, facing)?;
        let mut walkers = self.take_array(formation, array, anchor)?;
        self.aim_at_slots(formation, &mut walkers, Footing::AtRest);
        self.walk_together(&mut walkers, false)?;
        self.face_as_slots(&walkers);
        self.emit(Event::MoveEnded(Actor::Formation(formation)));
        Ok(())
    }
}
