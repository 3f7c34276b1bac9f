//! The marks on the field that do not depend on the pointer: standing orders, reach, engagements and targets.

use crate::ai::{ScoreMap, score_map};
use crate::grid::{Rect, Route, Tile};
use crate::rules::combat::{Engagement, engagement, targeting};
use crate::rules::command::{orders, skill_orders};
use crate::rules::movement::{footing, reach};
use crate::rules::state::{Actor, Order, Phase, UnitId};
use crate::rules::{Battle, stats};
use crate::script::without_printing;
use crate::ui::documents::games::Games;
use crate::ui::input::controls::{Aim, Controls};
use crate::ui::input::skills::{area_mark, range_marks};
use crate::ui::render::canvas::Ink;
use crate::ui::render::marks::Mark;
use crate::ui::theme::{GOLD_INK, HOSTILE_INK};

const MAX_ORDER_ARROWS: usize = 60;
/// When one unit is selected, the threats of the enemies within this many tiles of it are shown.
const THREAT_RADIUS: u32 = 12;
/// A melee weapon's reach is shown for no more tiles than this.
const MAX_SHOWN_REACH: u32 = 8;

pub fn marks(games: &Games, controls: &Controls) -> Vec<Mark> {
    let battle = games.visible_battle();
    let mut marks = order_arrows(games, controls);
    for &waypoint in &controls.waypoints {
        marks.push(Mark::Destination(waypoint, None));
    }

    if let Some(Aim::Skill(skill)) = controls.aim {
        marks.extend(range_marks(games, controls, skill));
        return marks;
    }

    match controls.sole_unit() {
        Some(unit) if controls.shows_scores => marks.extend(score_marks(battle, unit)),
        Some(unit) => mark_surroundings(battle, unit, &mut marks),
        None => {}
    }
    if let Some(attacker) = controls.attacker(games) {
        for enemy in targeting::targets(battle, attacker).unwrap_or_default() {
            marks.push(Mark::Target(battle[enemy].at, Ink::WHITE));
        }
    }
    marks
}

/// How the unit's stance scores each tile that it can reach. A stance that fails here says why when it really plays.
fn score_marks(battle: &Battle, unit: UnitId) -> Vec<Mark> {
    let Ok(Some(ScoreMap { scores, best })) = without_printing(|| score_map(battle, unit)) else { return Vec::new() };
    let lowest = scores.iter().map(|&(_, score)| score).fold(f64::MAX, f64::min);
    let highest = scores.iter().map(|&(_, score)| score).fold(f64::MIN, f64::max);

    let mut marks = vec![Mark::Target(best, Ink::WHITE)];
    for (tile, score) in scores {
        let share = if highest > lowest { (score - lowest) / (highest - lowest) } else { 1.0 };
        marks.push(Mark::Score { tile, score, share: share as f32 });
    }
    marks
}

/// An actor's route through some stops, beginning with its own tile. It jumps straight to a stop that it cannot reach.
pub(super) fn route_through(battle: &Battle, actor: Actor, stops: impl IntoIterator<Item = Tile>) -> Vec<Tile> {
    let mut tiles = vec![battle.state().place_of(actor)];
    let footing = footing::of(battle, actor);
    for stop in stops {
        match Route::over(&footing, tiles[tiles.len() - 1], stop) {
            Some(leg) => tiles.extend(leg.tiles),
            None => tiles.push(stop),
        }
    }
    tiles
}

/// Arrows for the standing orders of all the player's formations, and of those units that are selected.
fn order_arrows(games: &Games, controls: &Controls) -> Vec<Mark> {
    let battle = games.visible_battle();
    let selected = controls.own_actors(games);
    let formations = battle.formations().filter(|&formation| games.is_human(battle[formation].side));
    let selected_units = controls.own_units(games).into_iter().map(Actor::Unit);

    let mut marks = Vec::new();
    for actor in formations.map(Actor::from).chain(selected_units) {
        if marks.len() < MAX_ORDER_ARROWS {
            let is_selected = matches!(actor, Actor::Unit(_)) || selected.contains(&actor);
            mark_order(battle, actor, if is_selected { 0.9 } else { 0.55 }, &mut marks);
        }
    }
    marks
}

fn mark_order(battle: &Battle, actor: Actor, opacity: f32, marks: &mut Vec<Mark>) {
    let hostile = HOSTILE_INK.faded(opacity);
    match battle.state().order_of(actor) {
        Some(Order::Move(journey)) => {
            let stops = journey.via.iter().copied().chain([journey.goal]);
            marks.push(Mark::Route { tiles: route_through(battle, actor, stops), ink: GOLD_INK.faded(opacity) });
        }
        Some(Order::Attack { assault, .. }) => {
            let area = orders::present_area(battle, battle.state().side_of(actor), *assault);
            marks.push(Mark::Route { tiles: route_through(battle, actor, [area.centre]), ink: hostile });
        }
        Some(&Order::Skill(skill, target)) => {
            let place = battle.state().place_of(actor);
            let aim = skill_orders::aim_of(battle, actor, target);
            marks.push(area_mark(battle, skill, aim, opacity));
            if aim != place {
                marks.push(Mark::Route { tiles: vec![place, aim], ink: hostile });
            }
        }
        None => {}
    }
}

/// Marks where a unit can move to, what the enemies near it threaten, and what its own weapon reaches.
fn mark_surroundings(battle: &Battle, unit: UnitId, marks: &mut Vec<Mark>) {
    if battle.phase() == Phase::Move && !battle[unit].turn.moved {
        for tile in reach::tiles(battle, unit).unwrap_or_default() {
            marks.push(Mark::Tint(tile, Ink::WHITE.faded(0.2)));
        }
    }

    let nearby = Rect::around(battle[unit].at, THREAT_RADIUS);
    for enemy in battle.occupancy().within(nearby, battle.enemies_of(battle[unit].side)) {
        mark_engaged_tiles(battle, enemy.unit, marks);
        mark_weapon_reach(battle, enemy.unit, marks);
    }
    mark_weapon_reach(battle, unit, marks);
}

/// Marks the empty tiles on which a unit would be engaged by this enemy.
fn mark_engaged_tiles(battle: &Battle, enemy: UnitId, marks: &mut Vec<Mark>) {
    for (tile, strength) in engagement::engaged_tiles(battle, enemy).unwrap_or_default() {
        if battle.unit_at(tile).is_none() {
            let direction = battle[enemy].at.direction_to(tile).unwrap_or(battle[enemy].facing);
            marks.push(Mark::Engaged { tile, direction, is_full: strength == Engagement::Full });
        }
    }
}

/// Marks the tiles ahead of a unit that its melee weapon reaches, except the first, which any weapon does.
fn mark_weapon_reach(battle: &Battle, unit: UnitId, marks: &mut Vec<Mark>) {
    let direction = battle[unit].facing;
    let range = stats::melee_range(battle, unit).unwrap_or(0).min(MAX_SHOWN_REACH);
    let mut tile = battle[unit].at.step(direction);
    for _ in 1..range {
        tile = tile.step(direction);
        marks.push(Mark::WeaponReach { tile, direction });
    }
}
