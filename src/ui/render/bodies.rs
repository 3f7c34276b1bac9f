//! A formation as one body: its outline, and its front.

use egui::{Pos2, Rect, Vec2};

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
    /// Clockwise on the screen.
    outline: Vec<Pos2>,
}

pub(super) fn in_view(scene: &Scene, units: &[UnitId]) -> Vec<Body> {
    let battle = scene.battle;
    let mut formations: Vec<FormationId> = units.iter().filter_map(|&unit| battle[unit].formation()).collect();
    formations.dedup();
    formations.sort_unstable();
    formations.dedup();
    let body = |formation: FormationId| {
        let members: Vec<UnitId> = battle[formation].members().filter(|&unit| scene.shows(unit)).collect();
        // A straggler would stretch it over ground that the formation does not hold.
        let near = |unit: &&UnitId| {
            battle[**unit]
                .seat
                .is_some_and(|seat| battle[formation].slot_tile(seat.slot).distance(battle[**unit].at) <= 2)
        };
        let has_core = 2 * members.iter().filter(near).count() >= members.len();
        let places = members.iter().filter(|unit| !has_core || near(unit)).map(|&unit| scene.place_of(unit)).collect();
        let outline = padded(&hull(places), 0.56 * scene.camera.zoom);
        let is_selected = members.iter().all(|unit| scene.selection.contains(unit));
        Body { formation, count: members.len(), extent: Rect::from_points(&outline), is_selected, outline }
    };
    formations.into_iter().map(body).collect()
}

fn hull(mut points: Vec<Pos2>) -> Vec<Pos2> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let half = |points: &mut dyn Iterator<Item = &Pos2>| {
        let mut chain: Vec<Pos2> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).normalized().rot90().dot((point - b).normalized()) > -0.01)
            {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

/// Grown by a margin, with round corners.
fn padded(hull: &[Pos2], margin: f32) -> Vec<Pos2> {
    let mut outline = Vec::new();
    for (at, &corner) in hull.iter().enumerate() {
        let (before, after) = (hull[(at + hull.len() - 1) % hull.len()], hull[(at + 1) % hull.len()]);
        let first = (corner - before).rot90().angle();
        let sweep = if hull.len() == 1 {
            std::f32::consts::TAU
        } else {
            ((after - corner).rot90().angle() - first).rem_euclid(std::f32::consts::TAU)
        };
        let steps = (sweep * (margin / 5.0).clamp(0.7, 3.0)).ceil().max(1.0);
        outline
            .extend((0..=steps as u32).map(|step| corner + Vec2::angled(first + sweep * step as f32 / steps) * margin));
    }
    outline
}

impl Body {
    pub fn draw(&self, scene: &Scene, canvas: &mut Canvas) {
        let (formation, zoom) = (&scene.battle[self.formation], scene.camera.zoom);
        let (colour, ahead) = (side_colour(formation.side), heading(formation.facing));
        let (edge, width) = (if self.is_selected { theme::GOLD_INK } else { colour }, (0.06 * zoom).clamp(1.0, 2.2));
        canvas.convex(&self.outline, colour.faded(if zoom < DOTS { 0.92 } else { 0.24 }));
        let closed: Vec<Pos2> = self.outline.iter().chain(self.outline.first()).copied().collect();
        match formation.side.0 % 2 {
            1 if zoom >= DOTS && !self.is_selected => canvas.dashes(&closed, width, 0.22 * zoom + 2.0, edge),
            _ => canvas.path(&closed, width, edge),
        }
        let front = if zoom < DOTS { Ink::WHITE } else { edge };
        for pair in closed.windows(2).filter(|pair| (pair[1] - pair[0]).normalized().rot90().dot(ahead) > 0.6) {
            canvas.line(pair[0], pair[1], if zoom < DOTS { 1.2 } else { 2.0 * width }, front);
        }
        // A pointer, unless an enemy stands where it would.
        let middle = self.extent.center();
        let tip = middle + ahead * self.outline.iter().map(|&point| (point - middle).dot(ahead)).fold(0.0, f32::max);
        let size = (0.24 * zoom).max(3.0);
        if scene.battle.unit_at(scene.camera.tile_at(tip + ahead * size)).is_none() {
            canvas.triangle([tip + ahead * size * 1.2, tip + ahead.rot90() * size, tip - ahead.rot90() * size], edge);
        }
    }
}
