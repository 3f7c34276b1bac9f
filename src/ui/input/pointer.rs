//! The mouse on the board: panning, zooming, and gestures.

use super::controls::Gesture;
use crate::grid::Tile;
use crate::ui::render::camera::Camera;
use egui::{Event, PointerButton, Pos2};

/// A press that moves less than this many points is a click.
const DRAG: f32 = 7.0;

#[derive(Default)]
pub struct Pointer {
    pressed: Option<(Pos2, PointerButton, bool)>,
    /// Where it is, while over the board or dragging from it.
    pub position: Option<Pos2>,
    /// The tiles that it has been dragged over.
    trail: Vec<Tile>,
}

impl Pointer {
    fn gesture_to(&self, camera: &Camera, end: Pos2) -> Option<Gesture> {
        let (start, button, shift) = self.pressed.filter(|pressed| pressed.1 != PointerButton::Middle)?;
        let from = camera.tile_at(start);
        let way = end - start;
        let dragged =
            Tile::default().direction_to(Tile::new(way.x as i32, way.y as i32)).filter(|_| way.length() > DRAG);
        let to = if dragged.is_some() { camera.tile_at(end) } else { from };
        let trail = if dragged.is_some() { [&self.trail[..], &[to]].concat() } else { vec![from] };
        Some(Gesture { from, to, trail, dragged, secondary: button == PointerButton::Secondary, shift })
    }

    /// The gesture that releasing now would make, or else a click where it is.
    pub fn pending(&self, camera: &Camera) -> Option<Gesture> {
        let position = self.position?;
        let at = camera.tile_at(self.position?);
        let click = || Gesture { from: at, to: at, trail: vec![at], dragged: None, secondary: false, shift: false };
        self.gesture_to(camera, position).or_else(|| self.pressed.is_none().then(click))
    }

    /// Says whether there was a drag to give up.
    pub fn cancel(&mut self) -> bool {
        self.pressed.take().is_some()
    }

    /// With every tile between, since a fast hand skips some.
    fn extend_trail(&mut self, to: Tile) {
        while let Some(next) = self.trail.last().and_then(|&last| Some(last.step(last.direction_to(to)?))) {
            self.trail.push(next);
        }
    }

    /// Goes through the raw events, so that a whole click or drag between two frames is not lost.
    pub fn read(&mut self, context: &egui::Context, camera: &mut Camera) -> Vec<Gesture> {
        let viewport = camera.viewport;
        let on_board = |position: Pos2| {
            viewport.contains(position)
                && context.layer_id_at(position).is_none_or(|layer| layer == egui::LayerId::background())
        };
        let (events, mut last) = context.input(|input| (input.events.clone(), input.pointer.latest_pos()));
        let mut gestures = Vec::new();
        let mut previous = self.position;
        for event in events {
            match event {
                Event::PointerButton { pos, button, pressed: true, modifiers } if on_board(pos) => {
                    (self.pressed, previous) = (Some((pos, button, modifiers.shift)), Some(pos));
                    self.trail = vec![camera.tile_at(pos)];
                }
                Event::PointerButton { pos, button, pressed: false, .. }
                    if self.pressed.is_some_and(|pressed| pressed.1 == button) =>
                {
                    // One that is let go outside the window ends at its edge.
                    self.extend_trail(camera.tile_at(viewport.clamp(pos)));
                    gestures.extend(self.gesture_to(camera, viewport.clamp(pos)));
                    self.pressed = None;
                }
                Event::PointerMoved(position) => {
                    if let (Some((_, PointerButton::Middle, _)), Some(previous)) = (self.pressed, previous) {
                        camera.pan(position - previous);
                    }
                    if self.pressed.is_some() {
                        self.extend_trail(camera.tile_at(viewport.clamp(position)));
                    }
                    (previous, last) = (Some(position), Some(position));
                }
                Event::MouseWheel { delta, .. } => {
                    last.filter(|&position| on_board(position))
                        .into_iter()
                        .for_each(|position| camera.zoom_by(1.2_f32.powf(delta.y), position));
                }
                _ => {}
            }
        }
        self.position = last
            .filter(|&position| self.pressed.is_some() || on_board(position))
            .map(|position| viewport.clamp(position));
        gestures
    }
}
