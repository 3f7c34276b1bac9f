//! The marks on the field that do not depend on the pointer: standing orders, reach, engagements and targets.

use crate::ai::skill_targets;
use crate::grid::{Rect, Route, Tile};
use crate::rules::combat::{Engagement, engagement, targeting};
use crate::rules::command::Target;
use crate::rules::movement::{footing, reach};
use crate::rules::state::{Actor, Order, Phase, UnitId};
use crate::rules::{Battle, stats};
use crate::ui::documents::games::Games;
use crate::ui::input::controls::{Aim, Controls};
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

    if let Some(unit) = controls.sole_unit() {
        mark_surroundings(battle, unit, &mut marks);
    }

    for target in possible_targets(games, controls) {
        match target {
            Target::Unit(unit) => marks.push(Mark::Target(battle[unit].at, Ink::WHITE)),
            Target::Tile(tile) => marks.push(Mark::Tint(tile, GOLD_INK.faded(0.25))),
            Target::None => {}
        }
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

/// Arrows for the standing orders of all the player's formations, and of those loose units that are selected.
fn order_arrows(games: &Games, controls: &Controls) -> Vec<Mark> {
    let battle = games.visible_battle();
    let selected = controls.own_actors(games);
    let formations = battle.formations().filter(|&formation| games.is_human(battle[formation].side));
    let loose_units = selected.iter().copied().filter(|actor| matches!(actor, Actor::Unit(_)));
    let actors = formations.map(Actor::from).chain(loose_units);
    actors.filter_map(|actor| order_arrow(battle, actor, selected.contains(&actor))).take(MAX_ORDER_ARROWS).collect()
}

fn order_arrow(battle: &Battle, actor: Actor, is_selected: bool) -> Option<Mark> {
    let opacity = if is_selected { 0.9 } else { 0.55 };
    let arrow = match battle.state().order_of(actor)? {
        Order::Move(journey) => {
            let stops = journey.via.iter().copied().chain([journey.goal]);
            Mark::Route { tiles: route_through(battle, actor, stops), ink: GOLD_INK.faded(opacity) }
        }
        Order::Attack { assault, .. } => {
            Mark::Route { tiles: route_through(battle, actor, [assault.area.centre]), ink: HOSTILE_INK.faded(opacity) }
        }
    };
    Some(arrow)
}

/// The targets of the skill that is being aimed, or else those of the unit whose turn it is to attack.
fn possible_targets(games: &Games, controls: &Controls) -> Vec<Target> {
    let battle = games.visible_battle();
    if let Some(Aim::Skill(user, skill)) = controls.aim {
        return skill_targets(battle, user, skill).unwrap_or_default();
    }
    let Some(attacker) = controls.attacker(games) else { return Vec::new() };
    let enemies = targeting::targets(battle, attacker).unwrap_or_default();
    enemies.into_iter().map(Target::Unit).collect()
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
