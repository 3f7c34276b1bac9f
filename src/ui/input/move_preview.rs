//! Previews a Move: its route, where everyone would stand, and how long it would take.

use crate::grid::{Facing, Rect, Tile};
use crate::history::Action;
use crate::rules::combat::{Engagement, engagement, sight};
use crate::rules::command::{Command, Move, orders};
use crate::rules::formation::{deployment, march};
use crate::rules::movement::{footing, group, reach};
use crate::rules::state::{Actor, FormationId, Journey, UnitId};
use crate::rules::{Battle, Failure};
use crate::ui::input::guides::route_through;
use crate::ui::input::previews::{Preview, member_places};
use crate::ui::render::canvas::Ink;
use crate::ui::render::marks::Mark;
use crate::ui::theme::GOLD_INK;

/// The places of a larger group of loose units are not worked out.
const MAX_GROUP_SIZE: usize = 200;
/// An enemy within this many tiles of a march's route is in its way.
const MARCH_CLEARANCE: u32 = 2;

/// Adds one action to a preview. An action that is not a Move adds nothing.
pub fn preview_move(
    preview: &mut Preview,
    battle: &Battle,
    own_units: &[UnitId],
    action: &Action,
) -> Result<(), Failure> {
    match action {
        Action::Play(Command::Move(Move { to: Some(goal), facing, .. })) => {
            if let Some(&unit) = own_units.first() {
                preview_immediate_move(preview, battle, unit, *goal, *facing)?;
            }
        }
        Action::Order(actor, Command::Move(order)) => preview_standing_order(preview, battle, *actor, order)?,
        &Action::Order(actor, Command::Withdraw(place)) => {
            orders::check_withdrawal(battle, actor, place)?;
            preview.marks.push(Mark::Route { tiles: route_through(battle, actor, [place]), ink: GOLD_INK.faded(0.75) });
            preview.add_line("Withdraw to here");
            preview.add_line("They step back with their faces to the enemy.");
        }
        Action::OrderGroup { units, order, width } if units.len() <= MAX_GROUP_SIZE => {
            let (tiles, facing) = group::places(battle, units, order, *width)?;
            for tile in tiles {
                preview.marks.push(Mark::Destination(tile, Some(facing)));
            }
        }
        _ => {}
    }
    Ok(())
}

/// Previews a move that the active unit would make at once, and warns if it would end up engaged.
fn preview_immediate_move(
    preview: &mut Preview,
    battle: &Battle,
    unit: UnitId,
    goal: Tile,
    facing: Option<Facing>,
) -> Result<(), Failure> {
    let mut tiles = vec![battle[unit].at];
    tiles.extend(reach::path_for(battle, unit, goal)?);
    let last_step_from = tiles[tiles.len().saturating_sub(2)];
    preview.marks.push(Mark::Destination(goal, facing.or(last_step_from.direction_to(goal))));
    preview.marks.push(Mark::Route { tiles, ink: Ink::WHITE.faded(0.8) });

    let adjacent_enemies = goal.neighbours().filter_map(|tile| battle.enemy_at(battle[unit].side, tile));
    let strongest = adjacent_enemies.filter_map(|enemy| engagement::engages(battle, enemy, goal).ok()).max();
    match strongest {
        Some(Engagement::Full) => {
            preview.add_line("He would be face to face with an enemy, and could then only step aside.")
        }
        Some(Engagement::Partial) => {
            preview.add_line("He would be at an enemy's side, and could then take only one step.")
        }
        _ => {}
    }
    Ok(())
}

fn preview_standing_order(preview: &mut Preview, battle: &Battle, actor: Actor, order: &Move) -> Result<(), Failure> {
    let journey = orders::check_journey(battle, actor, order)?;
    let route = route_through(battle, actor, journey.via.iter().copied().chain([journey.goal]));
    let cost: u32 = footing::of(battle, actor).steps(route[0], &route[1..]).flatten().sum();
    preview.marks.push(Mark::Route { tiles: route.clone(), ink: GOLD_INK.faded(0.75) });

    match actor {
        Actor::Unit(unit) => {
            preview.marks.push(Mark::Destination(journey.goal, journey.facing));
            let steps_per_turn = reach::steps_of(battle, unit)?.max(1);
            let turns = cost.div_ceil(steps_per_turn).max(1);
            preview.add_line(format!("He would be there in {}.", turns_in_words(turns)));
            Ok(())
        }
        Actor::Formation(formation) => preview_formation_move(preview, battle, formation, &journey, &route, cost),
    }
}

/// `cost` is the number of steps that the whole of `route` takes.
fn preview_formation_move(
    preview: &mut Preview,
    battle: &Battle,
    formation: FormationId,
    journey: &Journey,
    route: &[Tile],
    cost: u32,
) -> Result<(), Failure> {
    let Some(forecast) = march::forecast(battle, formation, journey)? else { return Ok(()) };
    for place in member_places(&forecast.at_rest) {
        preview.marks.push(Mark::Destination(place.tile, Some(place.facing)));
    }

    let kind = battle[formation].kind;
    let marching_kind = battle.rules().formations[kind].marches_as.unwrap_or(kind);
    let steps_per_turn = deployment::pace(battle, formation, marching_kind)?.max(1);

    // A ring shows how far a march will have got when this turn ends.
    if forecast.marches
        && let Some(&tile) = forecast.route.get(forecast.this_turn.saturating_sub(1))
    {
        preview.marks.push(Mark::Target(tile, GOLD_INK));
    }

    if forecast.halted_by_contact {
        preview.add_line("They would run into the enemy this turn.");
    } else if forecast.marches {
        let turns = cost.div_ceil(steps_per_turn) + 1;
        preview.add_line(format!("A march of about {}", turns_in_words(turns)));
        preview.add_line(match enemy_in_the_way(battle, formation.into(), route) {
            Some(enemy) => format!(
                "{} is in their way. Hold Shift and right-click to add waypoints around it.",
                battle.label(enemy)
            ),
            None => "They cannot fight on the way.".to_owned(),
        });
    } else {
        preview.add_line("They would be there this turn, ready to fight.");
    }
    Ok(())
}

/// The first enemy that a march would run into. Those near either end of the route do not count.
fn enemy_in_the_way(battle: &Battle, actor: Actor, route: &[Tile]) -> Option<Actor> {
    let side = battle.state().side_of(actor);
    let margin = MARCH_CLEARANCE as usize + 1;
    let end = route.len().saturating_sub(margin);
    for &tile in route.iter().take(end).skip(margin) {
        let enemies = sight::seen_enemies(battle, side, Rect::around(tile, MARCH_CLEARANCE));
        if let Some(&enemy) = enemies.first() {
            return Some(battle.state().mover(enemy));
        }
    }
    None
}

fn turns_in_words(count: u32) -> String {
    if count == 1 { "1 turn".to_owned() } else { format!("{count} turns") }
}
