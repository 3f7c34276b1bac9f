//! The mouse on the board: panning, zooming, and gestures.

use super::camera::Camera;
use super::controls::Gesture;
use crate::grid::Tile;
use egui::{Event, PointerButton, Pos2};

/// A press that moves less than this many points is a click.
const DRAG: f32 = 7.0;

#[derive(Default)]
pub struct Pointer {
    pressed: Option<(Pos2, PointerButton, bool)>,
    /// Where it is, while over the board or dragging from it.
    pub position: Option<Pos2>,
}

impl Pointer {
    fn gesture_to(&self, camera: &Camera, end: Pos2) -> Option<Gesture> {
        let (start, button, shift) = self.pressed.filter(|pressed| pressed.1 != PointerButton::Middle)?;
        let (from, way) = (camera.tile_at(start), end - start);
        let dragged =
            Tile::default().direction_to(Tile::new(way.x as i32, way.y as i32)).filter(|_| way.length() > DRAG);
        let to = if dragged.is_some() { camera.tile_at(end) } else { from };
        Some(Gesture { from, to, dragged, secondary: button == PointerButton::Secondary, shift })
    }

    /// The gesture that releasing now would make.
    pub fn unfinished(&self, camera: &Camera) -> Option<Gesture> {
        self.gesture_to(camera, self.position?)
    }

    /// Goes through the raw events, so that a whole click or drag between two frames is not lost.
    pub fn read(&mut self, ui: &egui::Ui, camera: &mut Camera) -> Vec<Gesture> {
        let viewport = camera.viewport;
        let on_board = |position: Pos2| {
            viewport.contains(position) && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == ui.layer_id())
        };
        let (events, mut last) = ui.input(|input| (input.events.clone(), input.pointer.latest_pos()));
        let mut gestures = Vec::new();
        let mut previous = self.position;
        for event in events {
            match event {
                Event::PointerButton { pos, button, pressed: true, modifiers } if on_board(pos) => {
                    (self.pressed, previous) = (Some((pos, button, modifiers.shift)), Some(pos));
                }
                Event::PointerButton { pos, button, pressed: false, .. }
                    if self.pressed.is_some_and(|pressed| pressed.1 == button) =>
                {
                    gestures.extend(self.gesture_to(camera, pos));
                    self.pressed = None;
                }
                Event::PointerMoved(position) => {
                    if let (Some((_, PointerButton::Middle, _)), Some(previous)) = (self.pressed, previous) {
                        camera.pan(position - previous);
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
        self.position = last.filter(|&position| self.pressed.is_some() || on_board(position));
        gestures
    }
}
