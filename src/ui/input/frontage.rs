//! One drag along a front gives troops a place, a width and a facing.
//!
//! When several formations are selected, they keep their layout, stretched or squeezed to the front that was drawn.

use std::f32::consts::FRAC_PI_4;

use egui::emath::Rot2;
use egui::vec2;

use crate::grid::{Facing, Rect, Tile};
use crate::history::Action;
use crate::rules::Battle;
use crate::rules::command::{Command, Move};
use crate::rules::content::{FormationType, Slot, TunableValue, TunableValues, rows};
use crate::rules::formation::{Seating, membership};
use crate::rules::movement::{footing, placement};
use crate::rules::state::{Actor, UnitId};
use crate::ui::input::actors::facing_of;
use crate::ui::input::gesture::Gesture;

/// When a formation is fitted to a width, no more than this many values of each parameter are tried.
const MAX_VALUES_TRIED: u32 = 17;
/// A drag over fewer tiles than this sets only the facing.
const MIN_WIDTH: u32 = 3;
const NEARLY_ABREAST: i32 = 1;

/// The line on which the player wants the front rank to stand.
#[derive(Clone, Copy)]
pub struct Frontage {
    pub middle: Tile,
    /// The end at which the drag began, brought onto a straight line through the middle.
    left_end: Tile,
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
        let along = |tiles: u32| Tile::new(tiles as i32, 0).turned_to(facing.unwrap_or_default());
        let is_straight = gesture.from + along(length - 1) == gesture.to;
        let left_end = if is_straight { gesture.from } else { middle - along((length - 1) / 2) };
        Self { middle, left_end, facing, width }
    }

    /// The same line, as men would stand on it who face the other way.
    pub fn turned_round(self) -> Self {
        let right_end = self.tile_at(self.width.unwrap_or(1) as i32 - 1, 0);
        Self { left_end: right_end, facing: self.facing.map(|facing| facing.turned(4)), ..self }
    }

    /// The tile that is so far along the line from its left end, and so far behind it.
    fn tile_at(&self, along: i32, behind: i32) -> Tile {
        let facing = self.facing.unwrap_or_default();
        self.left_end + Tile::new(along, 0).turned_to(facing) + Tile::new(0, behind).turned_to(facing)
    }

    /// Where the anchor goes for slots of this `extent` to stand in the middle of their part of the front.
    pub fn anchor_for(&self, part: Part, extent: Rect) -> Tile {
        let spare = part.width as i32 - extent.width();
        self.tile_at(part.start + spare / 2 - extent.min.x, part.behind - extent.min.y)
    }
}

/// The stretch of a front that one body of troops is to take.
#[derive(Clone, Copy)]
pub struct Part {
    start: i32,
    width: u32,
    behind: i32,
}

impl Part {
    pub fn whole(width: u32) -> Self {
        Self { start: 0, width, behind: 0 }
    }
}

fn extent_of<'a>(slots: impl Iterator<Item = &'a Slot>) -> Rect {
    let tiles = slots.map(|slot| Rect::at(Tile::new(slot.right, slot.back)));
    tiles.reduce(|extent, tile| extent.including(tile.min)).unwrap_or(Rect::at(Tile::default()))
}

/// The box around the occupied slots, as they lie from the anchor, or `None` if someone was left without a slot.
pub fn extent_if_all_seated(seating: &Seating) -> Option<Rect> {
    if !seating.left_out.is_empty() {
        return None;
    }
    Some(extent_of(seating.occupied().map(|(slot, _)| &seating.slots[slot])))
}

/// The change of one parameter that brings a formation nearest to a width. It is empty if no change does better. The
/// other parameters go back to their defaults only if that comes nearer still.
///
/// `extent_with` gives the formation's extent after a change, or `None` if that change will not do.
pub fn params_for_width(
    kind: &FormationType,
    width: u32,
    extent_with: impl Fn(&TunableValues) -> Option<Rect>,
) -> TunableValues {
    // The width itself comes first, and then half of it for men who stand apart, since one of these is often right.
    let likely = [width, width / 2, width.div_ceil(2)];
    let mut candidates = vec![TunableValues::new()];
    for number in likely.into_iter().chain(0..MAX_VALUES_TRIED) {
        let value = TunableValue::Number(number.into());
        for param in kind.params.iter().filter(|param| param.tunable.check(&value).is_ok()) {
            candidates.push(TunableValues::from([(param.name, value.clone())]));
        }
    }

    let defaults: TunableValues = kind.params.iter().map(|param| (param.name, param.tunable.default.clone())).collect();
    for change in candidates.clone() {
        let mut from_defaults = defaults.clone();
        from_defaults.extend(change);
        candidates.push(from_defaults);
    }

    let mut best = TunableValues::new();
    let mut least_error = u32::MAX;
    for params in candidates {
        let error = extent_with(&params).map_or(u32::MAX, |extent| width.abs_diff(extent.width() as u32));
        if error < least_error {
            best = params;
            least_error = error;
        }
        if least_error == 0 {
            break;
        }
    }
    best
}

/// A part of the selection that gets one order: a formation, or all the loose units together.
struct Group {
    /// The formation, or the first of the loose units.
    actor: Actor,
    units: Vec<UnitId>,
    position: Tile,
}

fn groups_of(battle: &Battle, actors: &[Actor]) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut loose_units: Vec<UnitId> = Vec::new();
    for &actor in actors {
        match actor {
            Actor::Formation(formation) => {
                groups.push(Group {
                    actor,
                    units: battle.state().members(formation),
                    position: battle[formation].anchor,
                });
            }
            Actor::Unit(unit) => loose_units.push(unit),
        }
    }
    if let Some(position) = Tile::centre_of(loose_units.iter().map(|&unit| battle[unit].at)) {
        groups.push(Group { actor: loose_units[0].into(), units: loose_units, position });
    }
    groups
}

/// Shares a front out among the groups, in proportion to the ground that they now cover as they face `facing`.
fn share_out(battle: &Battle, groups: &[Group], facing: Facing, width: u32) -> Vec<Part> {
    let along = |tile: Tile, way: Facing| (tile.dot(way.offset()) / way.offset().dot(way.offset())) as i32;
    let mut extents = Vec::new();
    for group in groups {
        let places = group.units.iter().map(|&unit| battle[unit].at);
        let turned = places.map(|at| Rect::at(Tile::new(along(at, facing.turned(2)), along(at, facing.turned(4)))));
        extents.extend(turned.reduce(|extent, tile| extent.including(tile.min)));
    }
    let Some(whole) = extents.iter().copied().reduce(|all, one| all.including(one.min).including(one.max)) else {
        return Vec::new();
    };

    let scaled = |x: i32| ((x - whole.min.x) as f32 * width as f32 / whole.width() as f32).round() as i32;
    let mut parts = Vec::new();
    for extent in extents {
        let start = scaled(extent.min.x);
        let width = (scaled(extent.max.x + 1) - start).max(1) as u32;
        // Troops who are nearly abreast are dressed on the line.
        let behind = extent.min.y - whole.min.y;
        parts.push(Part { start, width, behind: if behind <= NEARLY_ABREAST { 0 } else { behind } });
    }
    parts
}

/// The orders that bring formations and loose units to a frontage.
pub fn orders_to_reach(battle: &Battle, actors: &[Actor], front: Frontage, waypoints: &[Tile]) -> Vec<Action> {
    let groups = groups_of(battle, actors);
    let centre = Tile::centre_of(groups.iter().map(|group| group.position)).unwrap_or(front.middle);
    let last_leg = front.middle - waypoints.last().copied().unwrap_or(centre);
    let old_facing = average_facing(battle, &groups);
    let new_facing = front.facing.unwrap_or(old_facing.steer_toward(last_leg));
    let eighths = new_facing as i32 - old_facing as i32;
    // A drag that is too short to hold them all gives only the place and the facing.
    let width = front.width.filter(|&width| width >= MIN_WIDTH * groups.len() as u32);
    let parts = width.map(|width| share_out(battle, &groups, old_facing, width)).unwrap_or_default();
    let is_single_group = groups.len() == 1;

    let mut actions = Vec::new();
    for (index, Group { actor, units, position }) in groups.into_iter().enumerate() {
        let part = parts.get(index).copied();
        let mut facing = facing_of(battle, actor).turned(eighths);
        let mut offset = rotated(position - centre, eighths);
        if let Some(part) = part {
            facing = new_facing;
            offset = front.anchor_for(part, fit_to_width(battle, actor, units.len(), part.width, &mut actions))
                - front.middle;
        }

        // A single group is sent to the very tile, so that the player is told if it cannot get there.
        let own_tile = |shared: Tile| {
            let tile = shared + offset;
            if is_single_group { tile } else { reachable_near(battle, actor, tile, facing).unwrap_or(tile) }
        };
        let via = if is_single_group { waypoints.to_vec() } else { waypoints.iter().copied().map(own_tile).collect() };
        let order = Move { to: Some(own_tile(front.middle)), via, facing: Some(facing) };
        actions.push(match actor {
            Actor::Unit(_) => Action::OrderGroup { units, order, width: part.map(|part| part.width) },
            Actor::Formation(_) => Action::Order(actor, Command::Move(order)),
        });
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

/// Adds the action, if any, that brings a group nearest to a width. Returns the extent that it will then have.
fn fit_to_width(battle: &Battle, actor: Actor, men: usize, width: u32, actions: &mut Vec<Action>) -> Rect {
    let Actor::Formation(formation) = actor else { return extent_of(rows(width, men).iter()) };
    let extent_with = |params: &TunableValues| {
        let (_, seating) = membership::check_params(battle, formation, params).ok()?;
        extent_if_all_seated(&seating)
    };
    let params = params_for_width(&battle.rules().formations[battle[formation].kind], width, extent_with);
    let extent = extent_with(&params).unwrap_or_else(|| extent_of(battle[formation].slots.iter()));
    if !params.is_empty() {
        actions.push(Action::Params(formation, params));
    }
    extent
}
