//! A formation as one body: its outline, and its front.

use std::collections::BTreeMap;

use egui::{Pos2, Rect, Vec2, pos2};

use super::Scene;
use super::canvas::{Canvas, Ink};
use super::soldiers::{DOTS, heading};
use crate::rules::state::{FormationId, UnitId};
use crate::ui::theme::{self, side_colour};

pub(super) struct Body {
    pub formation: FormationId,
    /// Those of its members who are shown.
    pub count: usize,
    pub extent: Rect,
    pub is_selected: bool,
    ahead: Vec2,
    /// The foremost and the hindmost point of its edge, at places from its left to its right.
    cuts: Vec<[Pos2; 2]>,
}

pub(super) fn in_view(scene: &Scene, units: &[UnitId]) -> Vec<Body> {
    let battle = scene.battle;
    let mut formations: Vec<FormationId> = units.iter().filter_map(|&unit| battle[unit].formation()).collect();
    formations.dedup();
    formations.sort_unstable();
    formations.dedup();
    let mut near = Vec::new();
    let mut far = Vec::new();
    let body = |formation: FormationId| {
        let own = &battle[formation];
        let mut is_selected = true;
        near.clear();
        far.clear();
        for (slot, unit) in own.seated() {
            // A straggler would stretch it over ground that the formation does not hold.
            let places = if own.slot_tile(slot).distance(battle[unit].at) <= 2 { &mut near } else { &mut far };
            places.push(scene.place_of(unit));
            is_selected = is_selected && scene.selection.contains(&unit);
        }
        let count = near.len() + far.len();
        let ahead = heading(own.facing);
        let zoom = scene.camera.zoom;
        if near.len() < far.len() {
            near.append(&mut far);
        }
        let cuts = if zoom < DOTS { block(&near, ahead, zoom) } else { cuts(&near, ahead, zoom) };
        Body { formation, count, extent: Rect::from_points(cuts.as_flattened()), is_selected, ahead, cuts }
    };
    formations.into_iter().map(body).collect()
}

/// A rectangle round them all, for a body that is too small on the screen to show more.
fn block(places: &[Pos2], ahead: Vec2, tile: f32) -> Vec<[Pos2; 2]> {
    let right = -ahead.rot90();
    let mut own = Rect::NOTHING;
    places.iter().for_each(|place| own.extend_with(pos2(place.to_vec2().dot(right), place.to_vec2().dot(ahead))));
    let own = own.expand(0.5 * tile);
    let cut = |across: f32| [own.max.y, own.min.y].map(|along| (right * across + ahead * along).to_pos2());
    vec![cut(own.min.x), cut(own.max.x)]
}

/// An edge that follows the first and last man of each file, so that two bodies at grips do not overlap.
fn cuts(places: &[Pos2], ahead: Vec2, tile: f32) -> Vec<[Pos2; 2]> {
    let right = -ahead.rot90();
    let origin = places.first().copied().unwrap_or_default();
    // On a slant, two files make one, or the edge would be a saw.
    let pitch = tile * (ahead.x.abs() + ahead.y.abs());
    let mut files = BTreeMap::new();
    for &place in places {
        let own = pos2((place - origin).dot(right), (place - origin).dot(ahead));
        files.entry((own.x / pitch + 0.25).round() as i32).or_insert(Rect::NOTHING).extend_with(own);
    }
    let cut = |across: f32, file: &Rect, margin: f32| {
        [file.max.y + margin * tile, file.min.y - margin * tile].map(|along| origin + right * across + ahead * along)
    };
    let mut cuts = Vec::new();
    for (place, file) in files.values().enumerate() {
        if place == 0 {
            cuts.extend([(0.5, 0.3), (0.45, 0.42)].map(|(out, margin)| cut(file.min.x - out * tile, file, margin)));
        }
        cuts.extend([cut(file.min.x - 0.32 * tile, file, 0.48), cut(file.max.x + 0.32 * tile, file, 0.48)]);
        if place + 1 == files.len() {
            cuts.extend([(0.45, 0.42), (0.5, 0.3)].map(|(out, margin)| cut(file.max.x + out * tile, file, margin)));
        }
    }
    // A straight stretch needs only its ends.
    let is_level =
        |one: &[Pos2; 2], other: &[Pos2; 2]| (0..2).all(|end| (one[end] - other[end]).dot(ahead).abs() < 0.01);
    let is_needed = |&at: &usize| {
        at == 0 || at + 1 == cuts.len() || !is_level(&cuts[at - 1], &cuts[at]) || !is_level(&cuts[at], &cuts[at + 1])
    };
    (0..cuts.len()).filter(is_needed).map(|at| cuts[at]).collect()
}

impl Body {
    /// Judged along its own front too, so that the corners beside a slanting body count as free.
    pub fn meets(&self, rect: Rect) -> bool {
        let along = |points: &[Pos2]| {
            points.iter().fold(Rect::NOTHING, |mut extent, point| {
                extent.extend_with(pos2(point.to_vec2().dot(self.ahead), point.to_vec2().dot(self.ahead.rot90())));
                extent
            })
        };
        let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
        self.extent.intersects(rect) && along(self.cuts.as_flattened()).intersects(along(&corners))
    }

    pub fn draw(&self, scene: &Scene, canvas: &mut Canvas) {
        let formation = &scene.battle[self.formation];
        let zoom = scene.camera.zoom;
        let colour = side_colour(formation.side);
        let ahead = heading(formation.facing);
        let edge = if self.is_selected { theme::GOLD_INK } else { colour };
        let width = (0.06 * zoom).clamp(1.0, 2.2);
        let fill = colour.faded(if zoom < DOTS { 0.92 } else { 0.24 });
        self.cuts.windows(2).for_each(|pair| canvas.convex(&[pair[0][0], pair[1][0], pair[1][1], pair[0][1]], fill));
        let face: Vec<Pos2> = self.cuts.iter().map(|cut| cut[0]).collect();
        let closed: Vec<Pos2> =
            face.iter().chain(self.cuts.iter().rev().map(|cut| &cut[1])).chain(face.first()).copied().collect();
        match formation.side.0 % 2 {
            1 if zoom >= DOTS && !self.is_selected => canvas.dashes(&closed, width, 0.22 * zoom + 2.0, edge),
            _ => canvas.path(&closed, width, edge),
        }
        let front = if zoom < DOTS { Ink::WHITE } else { edge };
        canvas.path(&face, if zoom < DOTS { 1.2 } else { 1.8 * width }, front);
        // A pointer, unless an enemy stands where it would.
        let middle = self.extent.center();
        let tip = middle + ahead * face.iter().map(|&point| (point - middle).dot(ahead)).fold(0.0, f32::max);
        let size = (0.24 * zoom).max(3.0);
        if scene.battle.unit_at(scene.camera.tile_at(tip + ahead * size)).is_none() {
            canvas.triangle([tip + ahead * size * 1.2, tip + ahead.rot90() * size, tip - ahead.rot90() * size], edge);
        }
    }
}
