//! Works out and draws the outline around each formation, which also shows its front.

use std::collections::BTreeMap;

use egui::{Pos2, Rect, Vec2, pos2};

use crate::rules::state::{FormationId, UnitId};
use crate::ui::render::camera::MIN_ZOOM_FOR_DOTS;
use crate::ui::render::canvas::{Canvas, Ink, corners_of};
use crate::ui::render::scene::Scene;
use crate::ui::render::soldiers::{has_alternate_shapes, heading};
use crate::ui::theme::{GOLD_INK, side_colour};

/// A member who is more than this many tiles from his slot is a straggler.
const MAX_DISTANCE_FROM_SLOT: u32 = 2;

/// A formation's shape on the screen.
pub(super) struct Outline {
    pub formation: FormationId,
    /// The number of members that the player may know of, stragglers included.
    pub member_count: usize,
    pub bounds: Rect,
    /// Whether every member is selected.
    pub is_selected: bool,
    forward: Vec2,
    /// These run from the formation's left to its right.
    slices: Vec<Slice>,
}

/// The two points at which a line from front to back crosses the outline.
#[derive(Clone, Copy)]
struct Slice {
    front: Pos2,
    back: Pos2,
}

/// The screen positions of a formation's members. One of these is reused for all formations, to save allocations.
#[derive(Default)]
struct MemberPositions {
    enclosed: Vec<Pos2>,
    stragglers: Vec<Pos2>,
}

/// The outlines of the formations that the units belong to.
pub(super) fn outlines_of(scene: &Scene, units: &[UnitId]) -> Vec<Outline> {
    let mut formations: Vec<FormationId> = units.iter().filter_map(|&unit| scene.battle[unit].formation()).collect();
    // The members of a formation mostly follow one another, so the first `dedup` leaves little to sort.
    formations.dedup();
    formations.sort_unstable();
    formations.dedup();

    let mut positions = MemberPositions::default();
    formations.into_iter().map(|formation| Outline::new(scene, formation, &mut positions)).collect()
}

impl Outline {
    fn new(scene: &Scene, id: FormationId, positions: &mut MemberPositions) -> Self {
        let formation = &scene.battle[id];
        let MemberPositions { enclosed, stragglers } = positions;
        enclosed.clear();
        stragglers.clear();

        let mut is_selected = true;
        for (slot, unit) in formation.seated() {
            if formation.slot_tile(slot).distance(scene.battle[unit].at) <= MAX_DISTANCE_FROM_SLOT {
                enclosed.push(scene.screen_position(unit));
            } else {
                stragglers.push(scene.screen_position(unit));
            }
            is_selected = is_selected && scene.selection.contains(&unit);
        }
        let member_count = enclosed.len() + stragglers.len();

        // Stragglers would stretch the outline over ground that the formation does not hold. So they are left out,
        // unless they are the majority.
        if stragglers.len() > enclosed.len() {
            enclosed.append(stragglers);
        }

        let forward = heading(formation.facing);
        let zoom = scene.camera.zoom;
        let slices = if zoom < MIN_ZOOM_FOR_DOTS {
            block_slices(enclosed, forward, zoom)
        } else {
            fitted_slices(enclosed, forward, zoom)
        };
        let mut bounds = Rect::NOTHING;
        for point in points_of(&slices) {
            bounds.extend_with(point);
        }
        Self { formation: id, member_count, bounds, is_selected, forward, slices }
    }

    /// The test is also made along the formation's own axes, so that the corners beside a slanting one count as free.
    pub fn overlaps(&self, rect: Rect) -> bool {
        if !self.bounds.intersects(rect) {
            return false;
        }
        let left = self.forward.rot90();
        let own = bounds_along_axes(points_of(&self.slices), self.forward, left);
        let other = bounds_along_axes(corners_of(rect), self.forward, left);
        own.intersects(other)
    }

    pub fn draw(&self, scene: &Scene, canvas: &mut Canvas) {
        let side = scene.battle[self.formation].side;
        let zoom = scene.camera.zoom;
        let is_block = zoom < MIN_ZOOM_FOR_DOTS;

        let fill = side_colour(side).faded(if is_block { 0.92 } else { 0.24 });
        for pair in self.slices.windows(2) {
            canvas.convex_polygon(&[pair[0].front, pair[1].front, pair[1].back, pair[0].back], fill);
        }

        let ink = if self.is_selected { GOLD_INK } else { side_colour(side) };
        let width = (0.06 * zoom).clamp(1.0, 2.2);
        let border = self.border();
        if has_alternate_shapes(side) && !is_block && !self.is_selected {
            canvas.dashed_path(&border, width, 0.22 * zoom + 2.0, ink);
        } else {
            canvas.path(&border, width, ink);
        }

        let front = &border[..self.slices.len()];
        if is_block {
            canvas.path(front, 1.2, Ink::WHITE);
        } else {
            canvas.path(front, 1.8 * width, ink);
        }
        self.draw_pointer(scene, canvas, ink);
    }

    /// A closed path that runs along the front from left to right, and returns along the back.
    fn border(&self) -> Vec<Pos2> {
        let mut border = Vec::with_capacity(2 * self.slices.len() + 1);
        border.extend(self.slices.iter().map(|slice| slice.front));
        border.extend(self.slices.iter().rev().map(|slice| slice.back));
        if let Some(first) = self.slices.first() {
            border.push(first.front);
        }
        border
    }

    /// Draws a triangle ahead of the front to show the facing, unless a unit stands there.
    fn draw_pointer(&self, scene: &Scene, canvas: &mut Canvas, ink: Ink) {
        let forward = self.forward;
        let middle = self.bounds.center();
        let to_front = self.slices.iter().map(|slice| (slice.front - middle).dot(forward)).fold(0.0, f32::max);
        let base = middle + forward * to_front;
        let size = (0.24 * scene.camera.zoom).max(3.0);

        let tile_ahead = scene.camera.tile_at(base + forward * size);
        if scene.battle.unit_at(tile_ahead).is_none() {
            let sideways = forward.rot90() * size;
            canvas.triangle([base + forward * size * 1.2, base + sideways, base - sideways], ink);
        }
    }
}

fn points_of(slices: &[Slice]) -> impl Iterator<Item = Pos2> {
    slices.iter().flat_map(|slice| [slice.front, slice.back])
}

/// The bounding box of some points, in coordinates that are measured along two unit vectors.
fn bounds_along_axes(points: impl IntoIterator<Item = Pos2>, x_axis: Vec2, y_axis: Vec2) -> Rect {
    let mut bounds = Rect::NOTHING;
    for point in points {
        bounds.extend_with(pos2(point.to_vec2().dot(x_axis), point.to_vec2().dot(y_axis)));
    }
    bounds
}

/// A plain rectangle around the members, for a formation that is too small on the screen to show more.
fn block_slices(members: &[Pos2], forward: Vec2, zoom: f32) -> Vec<Slice> {
    let right = -forward.rot90();
    let block = bounds_along_axes(members.iter().copied(), right, forward).expand(0.5 * zoom);
    let to_screen = |x: f32, y: f32| (right * x + forward * y).to_pos2();
    let slice_at = |x: f32| Slice { front: to_screen(x, block.max.y), back: to_screen(x, block.min.y) };
    vec![slice_at(block.min.x), slice_at(block.max.x)]
}

/// An outline that follows the first and last man of each file, so that two formations in melee do not overlap.
fn fitted_slices(members: &[Pos2], forward: Vec2, zoom: f32) -> Vec<Slice> {
    // In the formation's own coordinates, `x` is to the right of its first member and `y` is ahead of him.
    let right = -forward.rot90();
    let origin = members.first().copied().unwrap_or_default();
    let to_screen = |x: f32, y: f32| origin + right * x + forward * y;

    // When the formation faces a diagonal, two files count as one, or its edge would be jagged.
    let file_width = zoom * (forward.x.abs() + forward.y.abs());
    let mut files = BTreeMap::new();
    for &member in members {
        let local = pos2((member - origin).dot(right), (member - origin).dot(forward));
        let file_number = (local.x / file_width + 0.25).round() as i32;
        files.entry(file_number).or_insert(Rect::NOTHING).extend_with(local);
    }

    let mut slices = Vec::new();
    for (index, file) in files.values().enumerate() {
        let slice_at = |x: f32, margin: f32| Slice {
            front: to_screen(x, file.max.y + margin * zoom),
            back: to_screen(x, file.min.y - margin * zoom),
        };
        // The first and last files have two more slices each, which round the outline's corners.
        if index == 0 {
            slices.push(slice_at(file.min.x - 0.5 * zoom, 0.3));
            slices.push(slice_at(file.min.x - 0.45 * zoom, 0.42));
        }
        slices.push(slice_at(file.min.x - 0.32 * zoom, 0.48));
        slices.push(slice_at(file.max.x + 0.32 * zoom, 0.48));
        if index + 1 == files.len() {
            slices.push(slice_at(file.max.x + 0.45 * zoom, 0.42));
            slices.push(slice_at(file.max.x + 0.5 * zoom, 0.3));
        }
    }
    simplified(&slices, forward)
}

/// Leaves out the slices inside a straight stretch, which needs only its two ends.
fn simplified(slices: &[Slice], forward: Vec2) -> Vec<Slice> {
    let are_abreast = |one: Pos2, other: Pos2| (one - other).dot(forward).abs() < 0.01;
    let are_level = |one: Slice, other: Slice| are_abreast(one.front, other.front) && are_abreast(one.back, other.back);

    let mut kept = Vec::new();
    for (index, &slice) in slices.iter().enumerate() {
        let is_at_an_end = index == 0 || index + 1 == slices.len();
        if is_at_an_end || !are_level(slices[index - 1], slice) || !are_level(slice, slices[index + 1]) {
            kept.push(slice);
        }
    }
    kept
}
