//! Where a unit can move this turn, and by which path.

use crate::grid::{Facings, Patch, Rect, Route, Spread, Tile};

use crate::rules::combat::{Engagement, Holds, engagement, sight};
use crate::rules::content::Stat;
use crate::rules::hooks::{HookContext, HookKind};
use crate::rules::movement::{ambush, footing, placement};
use crate::rules::state::UnitId;
use crate::rules::{Battle, Failure, Fault, Refusal, hooks, stats};
use std::rc::Rc;

/// Where a unit's steps and engagement let it walk, including tiles that friends stand on.
#[derive(Clone)]
pub struct Reach {
    start: Tile,
    spread: Spread,
    /// Neighbours that a full engagement rules out.
    forbidden: Facings,
    /// Enemies that were left out of it, since the unit's side does not see them.
    unseen: Vec<UnitId>,
}

impl Reach {
    /// Includes the start.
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

    /// Where a move can end, and at what cost: the start, and every tile that nobody is seen to hold.
    pub fn ends<'a>(&'a self, battle: &'a Battle) -> impl Iterator<Item = (Tile, u32)> + 'a {
        let looks_free = |tile| battle.unit_at(tile).is_none_or(|unit| self.unseen.contains(&unit));
        self.spread.tiles().filter(move |&(tile, _)| self.allows(tile) && (tile == self.start || looks_free(tile)))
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

/// As far as its side can tell.
pub fn of(battle: &Battle, unit: UnitId) -> Result<Rc<Reach>, Fault> {
    if let Some((_, reach)) = battle.stat_cache().reach.borrow().as_ref().filter(|known| known.0 == unit) {
        return Ok(Rc::clone(reach));
    }
    let steps = steps_of(battle, unit)?;
    let holds = engagement::holds_at(battle, unit, battle[unit].at)?;
    let unseen = ambush::unseen_enemies(battle, unit, Rect::around(battle[unit].at, steps));
    let reach = Rc::new(search(battle, unit, steps, &holds, unseen)?);
    battle.stat_cache().reach.replace(Some((unit, Rc::clone(&reach))));
    Ok(reach)
}

/// As it truly is, for a move that is under way.
pub(in crate::rules) fn with_steps(battle: &Battle, unit: UnitId, steps: u32, holds: &Holds) -> Result<Reach, Fault> {
    search(battle, unit, steps, holds, Vec::new())
}

fn search(battle: &Battle, unit: UnitId, steps: u32, holds: &Holds, unseen: Vec<UnitId>) -> Result<Reach, Fault> {
    let start = battle[unit].at;
    let side = battle[unit].side;
    let steps = if holds.by.is_empty() { steps } else { steps.min(1) };
    let footing = footing::of(battle, unit);
    let mut patch = Patch::new(footing.ground, Rect::around(start, steps));
    for enemy in battle.occupancy().within(Rect::around(start, steps), battle.enemies_of(side)) {
        if unseen.contains(&enemy.unit) {
            continue;
        }
        patch.wall(enemy.at);
        let context = HookContext::Contact { unit, enemy: enemy.unit };
        if steps > 1
            && !holds.slipped.contains(&enemy.unit)
            && hooks::apply(battle, HookKind::StoppedBy, Some(unit), context, true)?
        {
            let looks_open = |tile| battle.enemy_at(side, tile).is_none_or(|other| unseen.contains(&other));
            let could_lead_on = |tile: Tile| tile.distance(start) < steps && looks_open(tile);
            for way in engagement::ways_engaged(battle, enemy.unit, could_lead_on)? {
                patch.stop_at(enemy.at.step(way));
            }
        }
    }
    let mut forbidden = Facings::default();
    for direction in if holds.strongest() == Engagement::Full { Facings::ALL } else { Facings::default() } {
        if engagement::forbids_move(battle, holds, start, start.step(direction))?.is_some() {
            forbidden = forbidden.with(direction);
        }
    }
    Ok(Reach { start, spread: patch.spread(&footing, start, steps), forbidden, unseen })
}

/// The other tiles where a move now could end, row by row.
pub fn tiles(battle: &Battle, unit: UnitId) -> Result<Vec<Tile>, Fault> {
    if !battle[unit].alive() {
        return Ok(Vec::new());
    }
    Ok(of(battle, unit)?.ends(battle).map(|(tile, _)| tile).filter(|&tile| tile != battle[unit].at).collect())
}

/// The straight path, if no terrain or enemy is on or beside it. Most moves need no search because of this.
pub(in crate::rules) fn plain_path(battle: &Battle, unit: UnitId, to: Tile, steps: u32) -> Option<Vec<Tile>> {
    straight_past(battle, unit, to, steps, |_| true)
}

/// The same, as far as the unit's side can tell.
pub(in crate::rules) fn seemingly_plain_path(battle: &Battle, unit: UnitId, to: Tile, steps: u32) -> Option<Vec<Tile>> {
    straight_past(battle, unit, to, steps, |enemy| sight::sees(battle, battle[unit].side, enemy))
}

fn straight_past(
    battle: &Battle,
    unit: UnitId,
    to: Tile,
    steps: u32,
    counts: impl Fn(UnitId) -> bool,
) -> Option<Vec<Tile>> {
    let from = battle[unit].at;
    let side = battle[unit].side;
    let area = Rect::at(from).including(to);
    let plain = from.distance(to) <= steps
        && battle.bounds().contains(to)
        && footing::of(battle, unit).is_open(area)
        && !battle.occupancy().within(area.grown(1), battle.enemies_of(side)).any(|enemy| counts(enemy.unit));
    plain.then(|| from.line_to(to).collect())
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
    match placement::check_vacant(battle, battle[unit].kind, to) {
        Err(Refusal::Occupied(_)) if !ambush::unseen_enemies(battle, unit, Rect::at(to)).is_empty() => {}
        result => result?,
    }
    let steps = steps_of(battle, unit)?;
    if let Some(path) = seemingly_plain_path(battle, unit, to, steps) {
        return Ok(path);
    }
    of(battle, unit)?.path_to(to).ok_or_else(|| {
        Failure::Refused(match Route::over(&footing::of(battle, unit), from, to) {
            None => Refusal::NoWay(to),
            Some(Route { cost, .. }) if cost > steps => Refusal::TooManySteps { tile: to, cost, steps },
            Some(_) => Refusal::Barred(to),
        })
    })
}
