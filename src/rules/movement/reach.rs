//! Where a unit can move this turn, and by which path.

use crate::grid::{Facings, FloodFill, Patch, Rect, Route, Tile};

use crate::rules::combat::{Engagement, Holds, engagement, sight};
use crate::rules::content::{Gaits, Stat};
use crate::rules::hooks::{HookContext, HookKind};
use crate::rules::movement::{ambush, footing, placement};
use crate::rules::state::UnitId;
use crate::rules::{Battle, Failure, Fault, Refusal, hooks, stats};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// Where a unit's steps and engagement let it walk, including tiles that friends stand on.
#[derive(Clone)]
pub struct Reach {
    start: Tile,
    fill: FloodFill,
    /// Neighbours that a full engagement rules out.
    forbidden: Facings,
    /// Enemies that were left out of it, since the unit's side does not see them.
    unseen: Vec<UnitId>,
    /// The tiles that a flier can cross, but not land on.
    no_landing: FxHashSet<Tile>,
}

impl Reach {
    /// The start is among these.
    pub fn tiles(&self) -> Vec<Tile> {
        let mut tiles = Vec::with_capacity(self.fill.most_tiles());
        self.fill.visit_tiles(|tile, _| {
            if self.allows(tile) {
                tiles.push(tile);
            }
        });
        tiles
    }

    #[inline]
    fn allows(&self, tile: Tile) -> bool {
        if self.forbidden == Facings::NONE && self.no_landing.is_empty() {
            return true;
        }
        let mut forbidden = self.forbidden;
        !forbidden.any(|direction| self.start.step(direction) == tile) && !self.no_landing.contains(&tile)
    }

    pub fn cost(&self, tile: Tile) -> Option<u32> {
        let cost = self.fill.cost(tile)?;
        if self.allows(tile) { Some(cost) } else { None }
    }

    pub fn path_to(&self, tile: Tile) -> Option<Vec<Tile>> {
        if self.allows(tile) { self.fill.path_to(tile) } else { None }
    }

    /// Where a move can end, and at what cost: the start, and every tile that nobody is seen to hold.
    pub fn ends(&self, battle: &Battle) -> Vec<(Tile, u32)> {
        let mut ends = Vec::with_capacity(self.fill.most_tiles());
        self.fill.visit_tiles(|tile, cost| {
            let looks_free = battle.unit_at(tile).is_none_or(|unit| self.unseen.contains(&unit));
            if (looks_free || tile == self.start) && self.allows(tile) {
                ends.push((tile, cost));
            }
        });
        ends
    }
}

/// The steps that a unit has this turn.
pub fn steps_of(battle: &Battle, unit: UnitId) -> Result<u32, Fault> {
    steps_at_speed(battle, unit, stats::value(battle, unit, Stat::Speed))
}

pub(in crate::rules) fn steps_at_speed(battle: &Battle, unit: UnitId, speed: f64) -> Result<u32, Fault> {
    let steps = f64::from(stats::whole_on_turn(speed, battle.turn()));
    let steps = hooks::apply(battle, HookKind::Steps, Some(unit), HookContext::Unit(unit), steps)?;
    Ok(if battle[unit].turn.halted { 0 } else { steps.clamp(0.0, 1e6) as u32 })
}

/// A unit's reach as far as its side can tell, which leaves unseen enemies out.
pub fn of(battle: &Battle, unit: UnitId) -> Result<Rc<Reach>, Fault> {
    if let Some((cached_unit, reach)) = &*battle.stat_cache().reach.borrow()
        && *cached_unit == unit
    {
        return Ok(Rc::clone(reach));
    }

    let steps = steps_of(battle, unit)?;
    let holds = engagement::holds_at(battle, unit, battle[unit].at)?;
    let unseen = ambush::unseen_enemies(battle, unit, Rect::around(battle[unit].at, steps));
    let reach = Rc::new(search(battle, unit, steps, &holds, unseen)?);
    battle.stat_cache().reach.replace(Some((unit, Rc::clone(&reach))));
    Ok(reach)
}

/// A unit's true reach, which takes unseen enemies into account. It is for a move that is under way.
pub(in crate::rules) fn with_steps(battle: &Battle, unit: UnitId, steps: u32, holds: &Holds) -> Result<Reach, Fault> {
    search(battle, unit, steps, holds, Vec::new())
}

fn search(battle: &Battle, unit: UnitId, steps: u32, holds: &Holds, unseen: Vec<UnitId>) -> Result<Reach, Fault> {
    if battle.kind_of(unit).flies {
        return Ok(search_the_air(battle, unit, steps, unseen));
    }
    let start = battle[unit].at;
    let side = battle[unit].side;
    let steps = if holds.by.is_empty() { steps } else { steps.min(1) };
    let footing = footing::of(battle, unit);

    let mut patch = Patch::new(footing.ground, Rect::around(start, steps));
    let looks_open = |tile| battle.enemy_at(side, tile).is_none_or(|other| unseen.contains(&other));
    let could_lead_on = |tile: Tile| tile.distance(start) < steps && looks_open(tile);
    for enemy in battle.occupancy().within(Rect::around(start, steps), battle.enemies_of(side)) {
        if unseen.contains(&enemy.unit) {
            continue;
        }
        patch.add_wall(enemy.at);

        let context = HookContext::Contact { unit, enemy: enemy.unit };
        let stops_the_unit = steps > 1
            && !holds.slipped.contains(&enemy.unit)
            && hooks::apply(battle, HookKind::StoppedBy, Some(unit), context, true)?;
        if stops_the_unit {
            for direction in engagement::ways_engaged(battle, enemy.unit, could_lead_on)? {
                patch.stop_at(enemy.at.step(direction));
            }
        }
    }

    let forbidden = forbidden_directions(battle, start, holds)?;
    Ok(Reach {
        start,
        fill: patch.flood_fill(&footing, start, steps),
        forbidden,
        unseen,
        no_landing: FxHashSet::default(),
    })
}

/// Nothing bars a flier's way, but it lands only where it could stand.
fn search_the_air(battle: &Battle, unit: UnitId, steps: u32, unseen: Vec<UnitId>) -> Reach {
    let start = battle[unit].at;
    let mut footing = footing::of(battle, unit);
    footing.ground = battle.air(Gaits::PLAIN, u32::MAX);
    let fill = Patch::new(footing.ground, Rect::around(start, steps)).flood_fill(&footing, start, steps);

    let has_enemy = |tile| battle.enemy_at(battle[unit].side, tile).is_some_and(|enemy| !unseen.contains(&enemy));
    let mut no_landing = FxHashSet::default();
    fill.visit_tiles(|tile, _| {
        if tile != start && (has_enemy(tile) || !placement::can_stand(battle, unit, tile)) {
            no_landing.insert(tile);
        }
    });
    Reach { start, fill, forbidden: Facings::default(), unseen, no_landing }
}

/// The directions in which a full engagement forbids a step.
fn forbidden_directions(battle: &Battle, start: Tile, holds: &Holds) -> Result<Facings, Fault> {
    let mut forbidden = Facings::default();
    if holds.strongest() == Engagement::Full {
        for direction in Facings::ALL {
            if engagement::forbids_move(battle, holds, start, start.step(direction))?.is_some() {
                forbidden = forbidden.with(direction);
            }
        }
    }
    Ok(forbidden)
}

/// The other tiles where a move now could end, row by row.
pub fn tiles(battle: &Battle, unit: UnitId) -> Result<Vec<Tile>, Fault> {
    if !battle[unit].alive() {
        return Ok(Vec::new());
    }
    Ok(of(battle, unit)?
        .ends(battle)
        .into_iter()
        .map(|(tile, _)| tile)
        .filter(|&tile| tile != battle[unit].at)
        .collect())
}

/// The straight path, if no rough terrain is on it and no enemy is on or beside it. This spares most moves a search.
pub(in crate::rules) fn straight_path(battle: &Battle, unit: UnitId, to: Tile, steps: u32) -> Option<Vec<Tile>> {
    straight_path_avoiding(battle, unit, to, steps, |_| true)
}

/// The same as `straight_path`, but it ignores enemies that the unit's side does not see.
pub(in crate::rules) fn straight_path_as_seen(
    battle: &Battle,
    unit: UnitId,
    to: Tile,
    steps: u32,
) -> Option<Vec<Tile>> {
    straight_path_avoiding(battle, unit, to, steps, |enemy| sight::sees(battle, battle[unit].side, enemy))
}

fn straight_path_avoiding(
    battle: &Battle,
    unit: UnitId,
    to: Tile,
    steps: u32,
    is_obstacle: impl Fn(UnitId) -> bool,
) -> Option<Vec<Tile>> {
    let from = battle[unit].at;
    let area = Rect::at(from).including(to);
    if from.distance(to) > steps || !battle.bounds().contains(to) || !footing::of(battle, unit).is_open(area) {
        return None;
    }

    if battle.kind_of(unit).flies && !placement::can_stand(battle, unit, to) {
        return None;
    }

    let mut enemies = battle.occupancy().within(area.grown(1), battle.enemies_of(battle[unit].side));
    if enemies.any(|enemy| is_obstacle(enemy.unit)) {
        return None;
    }
    Some(from.line_to(to).collect())
}

/// The path of a move that the unit could make now, or why it could not.
pub fn path_for(battle: &Battle, unit: UnitId, to: Tile) -> Result<Vec<Tile>, Failure> {
    let from = battle[unit].at;
    if to == from {
        return Ok(Vec::new());
    }
    let holds = engagement::holds_at(battle, unit, from)?;
    if let Some(refusal) = engagement::forbids_move(battle, &holds, from, to)? {
        return Err(refusal.into());
    }
    if let Err(refusal) = placement::check_vacant(battle, battle[unit].kind, to) {
        // A refusal would give away an unseen enemy on the tile, so such a move is accepted and then cut short.
        let holds_unseen_enemy =
            matches!(refusal, Refusal::Occupied(_)) && !ambush::unseen_enemies(battle, unit, Rect::at(to)).is_empty();
        if !holds_unseen_enemy {
            return Err(refusal.into());
        }
    }

    let steps = steps_of(battle, unit)?;
    if let Some(path) = straight_path_as_seen(battle, unit, to, steps) {
        return Ok(path);
    }
    of(battle, unit)?.path_to(to).ok_or_else(|| why_out_of_reach(battle, unit, to, steps).into())
}

fn why_out_of_reach(battle: &Battle, unit: UnitId, to: Tile, steps: u32) -> Refusal {
    match Route::over(&footing::of(battle, unit), battle[unit].at, to) {
        None => Refusal::NoWay(to),
        Some(Route { cost, .. }) if cost > steps => Refusal::TooManySteps { tile: to, cost, steps },
        Some(_) => Refusal::Barred(to),
    }
}
