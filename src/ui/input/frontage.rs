//! One drag along a front gives troops a place, a width and a facing.
//!
//! When several formations are selected, they keep their layout and wheel as one.

use std::f32::consts::FRAC_PI_4;

use egui::emath::Rot2;
use egui::vec2;

use crate::grid::{Facing, Tile};
use crate::history::Action;
use crate::rules::Battle;
use crate::rules::command::{Command, Move};
use crate::rules::content::{FormationType, TunableValue, TunableValues};
use crate::rules::formation::{Seating, membership};
use crate::rules::movement::{footing, placement};
use crate::rules::state::{Actor, FormationId, UnitId};
use crate::ui::input::actors::facing_of;
use crate::ui::input::gesture::Gesture;

/// When a formation is fitted to a width, no more than this many values of each parameter are tried.
const MAX_VALUES_TRIED: usize = 16;
/// A drag over fewer tiles than this sets only the facing.
const MIN_WIDTH: u32 = 3;

/// The line on which the player wants the front rank to stand.
#[derive(Clone, Copy)]
pub struct Frontage {
    pub middle: Tile,
    /// This is `None` after a click.
    pub facing: Option<Facing>,
    /// This is `None` after a click or a very short drag.
    pub width: Option<u32>,
}

impl Frontage {
    /// A front is dragged from its left end to its right end, as its own men would see it.
    pub fn of(gesture: &Gesture) -> Self {
        let middle = Tile::centre_of([gesture.from, gesture.to]).unwrap_or(gesture.from);
        let facing = gesture.dragged.map(|direction| direction.turned(-2));
        let length = gesture.from.distance(gesture.to) + 1;
        let width = if length >= MIN_WIDTH { Some(length) } else { None };
        Self { middle, facing, width }
    }
}

/// How many tiles wide the occupied slots are, or `None` if someone was left without a slot.
pub fn width_if_all_seated(seating: &Seating) -> Option<u32> {
    if !seating.left_out.is_empty() {
        return None;
    }

    let occupied = seating.seats.iter().zip(seating.slots.iter()).filter(|(seat, _)| seat.is_some());
    let columns = occupied.map(|(_, slot)| slot.right);
    let Some(leftmost) = columns.clone().min() else { return Some(0) };
    let rightmost = columns.max().unwrap_or(leftmost);
    Some(rightmost.abs_diff(leftmost) + 1)
}

/// The change of one parameter that brings a formation nearest to a width. It is empty if no change does better.
///
/// `width_with` gives the formation's width after a change, or `None` if that change will not do.
pub fn params_for_width(
    kind: &FormationType,
    width: u32,
    width_with: impl Fn(&TunableValues) -> Option<u32>,
) -> TunableValues {
    let mut candidates = vec![TunableValues::new()];
    for param in &kind.params {
        let min = param.tunable.min.unwrap_or(1.0).ceil();
        let max = param.tunable.max.unwrap_or(f64::MAX);
        let numbers = (0..MAX_VALUES_TRIED).map(|step| min + step as f64).take_while(|&number| number <= max);
        for number in numbers {
            let value = TunableValue::Number(number);
            if param.tunable.check(&value).is_ok() {
                candidates.push(TunableValues::from([(param.name, value)]));
            }
        }
    }

    let error_with = |params: &TunableValues| width_with(params).map_or(u32::MAX, |actual| actual.abs_diff(width));
    candidates.into_iter().min_by_key(error_with).unwrap_or_default()
}

/// A part of the selection that gets one order: a formation, or all the loose units together.
struct Group {
    /// The formation, or the first of the loose units.
    actor: Actor,
    position: Tile,
}

/// The orders that bring formations and loose units to a frontage.
pub fn orders_to_reach(battle: &Battle, actors: &[Actor], front: Frontage, waypoints: &[Tile]) -> Vec<Action> {
    let mut groups = Vec::new();
    let mut loose_units: Vec<UnitId> = Vec::new();
    for &actor in actors {
        match actor {
            Actor::Formation(_) => groups.push(Group { actor, position: battle.state().place_of(actor) }),
            Actor::Unit(unit) => loose_units.push(unit),
        }
    }
    if let Some(position) = Tile::centre_of(loose_units.iter().map(|&unit| battle[unit].at)) {
        groups.push(Group { actor: loose_units[0].into(), position });
    }

    let centre = Tile::centre_of(groups.iter().map(|group| group.position)).unwrap_or(front.middle);
    let last_leg = front.middle - waypoints.last().copied().unwrap_or(centre);
    let old_facing = average_facing(battle, &groups);
    let new_facing = front.facing.unwrap_or(old_facing.steer_toward(last_leg));
    let eighths = new_facing as i32 - old_facing as i32;

    // Only a single group is fitted to the width of the drag.
    let is_single_group = groups.len() == 1;
    let width = if is_single_group { front.width } else { None };

    let mut actions = Vec::new();
    for Group { actor, position } in groups {
        let facing = facing_of(battle, actor).turned(eighths);
        let offset = rotated(position - centre, eighths);
        let own_tile = |shared: Tile| {
            if is_single_group {
                shared
            } else {
                reachable_near(battle, actor, shared + offset, facing).unwrap_or(shared)
            }
        };
        let to = Some(own_tile(front.middle));
        let via = waypoints.iter().copied().map(own_tile).collect();
        let order = Move { to, via, facing: Some(facing) };

        match actor {
            Actor::Unit(_) => actions.push(Action::OrderGroup { units: loose_units.clone(), order, width }),
            Actor::Formation(formation) => {
                if let Some(width) = width
                    && let Some(resize) = resize_action(battle, formation, width)
                {
                    actions.push(resize);
                }
                actions.push(Action::Order(actor, Command::Move(order)));
            }
        }
    }
    actions
}

fn average_facing(battle: &Battle, groups: &[Group]) -> Facing {
    let mut sum = Tile::default();
    for group in groups {
        sum = sum.step(facing_of(battle, group.actor));
    }
    Tile::default().direction_to(sum).unwrap_or_default()
}

/// An offset turned clockwise by some eighths of a circle, to the nearest tile.
fn rotated(offset: Tile, eighths: i32) -> Tile {
    let turned = Rot2::from_angle(eighths as f32 * FRAC_PI_4) * vec2(offset.x as f32, offset.y as f32);
    Tile::new(turned.x.round() as i32, turned.y.round() as i32)
}

/// The nearest tile that an actor can walk to. So a group whose place in the layout is in a river stands on the bank.
fn reachable_near(battle: &Battle, actor: Actor, tile: Tile, facing: Facing) -> Option<Tile> {
    let start = battle.state().place_of(actor);
    let is_reachable = |candidate| {
        footing::ground_of(battle, actor).passable(candidate)
            && footing::ways_of(battle, actor).connected(start, candidate)
    };
    placement::nearest_tile(battle.bounds(), tile, facing, is_reachable)
}

/// The action that brings a formation nearest to a width, or `None` if no change would bring it nearer.
fn resize_action(battle: &Battle, formation: FormationId, width: u32) -> Option<Action> {
    let kind = &battle.rules().formations[battle[formation].kind];
    let params = params_for_width(kind, width, |params| {
        let (_, seating) = membership::check_params(battle, formation, params).ok()?;
        width_if_all_seated(&seating)
    });
    if params.is_empty() { None } else { Some(Action::Params(formation, params)) }
}
