//! Reads the mouse on the board, which pans, zooms and makes gestures.

use egui::{Event, Modifiers, PointerButton, Pos2, Rect};

use crate::grid::Tile;
use crate::ui::input::gesture::Gesture;
use crate::ui::render::camera::Camera;

/// A press that moves no more than this many points is a click.
const DRAG_THRESHOLD: f32 = 7.0;
const ZOOM_PER_NOTCH: f32 = 1.2;
/// Most of a zoom is done in this many seconds.
const ZOOM_TIME: f32 = 0.06;
/// What is left of a zoom is done at once when it is less than this.
const LEAST_NOTCHES: f32 = 0.02;

/// A button that was pressed on the board, and is still down.
#[derive(Clone, Copy)]
struct Press {
    start: Pos2,
    button: PointerButton,
    modifiers: Modifiers,
}

#[derive(Default)]
pub struct Pointer {
    press: Option<Press>,
    /// Where the pointer is, as long as it is over the board or is dragging from it.
    pub position: Option<Pos2>,
    /// The tiles that it has passed over since the press.
    trail: Vec<Tile>,
    is_command_down: bool,
    /// The notches of the wheel that the camera has yet to zoom by, and the point that it zooms around.
    zoom_to_come: Option<(f32, Pos2)>,
}

impl Pointer {
    /// Pans and zooms the camera, and returns the gestures that ended in this frame.
    ///
    /// It goes through the raw events, so that a whole click or drag between two frames is not lost.
    pub fn read(&mut self, context: &egui::Context, camera: &mut Camera) -> Vec<Gesture> {
        let viewport = camera.viewport;
        let events = context.input(|input| input.events.clone());
        let mut latest = context.input(|input| input.pointer.latest_pos());
        let mut pan_from = self.position;
        let mut gestures = Vec::new();

        for event in events {
            match event {
                Event::PointerButton { pos, button, pressed: true, modifiers }
                    if is_on_board(context, viewport, pos) =>
                {
                    self.press = Some(Press { start: pos, button, modifiers });
                    self.trail = vec![camera.tile_at(pos)];
                    pan_from = Some(pos);
                }
                Event::PointerButton { pos, button, pressed: false, .. } if self.is_down(button) => {
                    // A drag that is released outside the window ends at the window's edge.
                    if let Some(gesture) = self.release(camera, viewport.clamp(pos)) {
                        gestures.push(gesture);
                    }
                }
                Event::PointerMoved(position) => {
                    self.drag(camera, pan_from, position);
                    pan_from = Some(position);
                    latest = Some(position);
                }
                Event::MouseWheel { delta, .. } => {
                    if let Some(position) = latest
                        && is_on_board(context, viewport, position)
                    {
                        let waiting = self.zoom_to_come.map_or(0.0, |(notches, _)| notches);
                        self.zoom_to_come = Some((waiting + delta.y, position));
                    }
                }
                _ => {}
            }
        }

        self.zoom(camera, context.input(|input| input.stable_dt));
        self.is_command_down = context.input(|input| input.modifiers.command);

        self.position = None;
        if let Some(position) = latest
            && (self.press.is_some() || is_on_board(context, viewport, position))
        {
            self.position = Some(viewport.clamp(position));
        }
        gestures
    }

    /// Zooms by a part of what the wheel has asked for, so that the picture glides rather than jumps.
    fn zoom(&mut self, camera: &mut Camera, seconds: f32) {
        let Some((notches, around)) = self.zoom_to_come.take() else { return };
        let share = if notches.abs() < LEAST_NOTCHES { 1.0 } else { (seconds / ZOOM_TIME).min(1.0) };
        camera.zoom_by(ZOOM_PER_NOTCH.powf(notches * share), around);
        if share < 1.0 {
            self.zoom_to_come = Some((notches * (1.0 - share), around));
        }
    }

    pub fn is_zooming(&self) -> bool {
        self.zoom_to_come.is_some()
    }

    /// The gesture that releasing the button now would make. With no button down, it is a click where the pointer is.
    pub fn pending(&self, camera: &Camera) -> Option<Gesture> {
        let position = self.position?;
        if self.press.is_some() {
            self.gesture_ending_at(camera, position)
        } else {
            Some(Gesture { command: self.is_command_down, ..Gesture::click(camera.tile_at(position)) })
        }
    }

    /// Gives up the press that is in progress, and returns whether there was one.
    pub fn cancel(&mut self) -> bool {
        self.press.take().is_some()
    }

    fn is_down(&self, button: PointerButton) -> bool {
        self.press.is_some_and(|press| press.button == button)
    }

    fn drag(&mut self, camera: &mut Camera, from: Option<Pos2>, to: Pos2) {
        if self.is_down(PointerButton::Middle)
            && let Some(from) = from
        {
            camera.pan(to - from);
        }
        if self.press.is_some() {
            self.extend_trail(camera.tile_at(camera.viewport.clamp(to)));
        }
    }

    fn release(&mut self, camera: &Camera, position: Pos2) -> Option<Gesture> {
        self.extend_trail(camera.tile_at(position));
        let gesture = self.gesture_ending_at(camera, position);
        self.press = None;
        gesture
    }

    /// Adds every tile on the way to `to`, since a fast mouse skips some.
    fn extend_trail(&mut self, to: Tile) {
        while let Some(&last) = self.trail.last()
            && let Some(direction) = last.direction_to(to)
        {
            self.trail.push(last.step(direction));
        }
    }

    /// The middle button only pans, so it makes no gesture.
    fn gesture_ending_at(&self, camera: &Camera, end: Pos2) -> Option<Gesture> {
        let press = self.press?;
        if press.button == PointerButton::Middle {
            return None;
        }

        let mut gesture = Gesture::click(camera.tile_at(press.start));
        gesture.secondary = press.button == PointerButton::Secondary;
        gesture.shift = press.modifiers.shift;
        gesture.command = press.modifiers.command;

        let movement = end - press.start;
        if movement.length() > DRAG_THRESHOLD {
            gesture.dragged = Tile::default().direction_to(Tile::new(movement.x as i32, movement.y as i32));
            gesture.to = camera.tile_at(end);
            gesture.trail = [&self.trail[..], &[gesture.to]].concat();
        }
        Some(gesture)
    }
}

/// Whether a position is in the window, and not over a panel.
fn is_on_board(context: &egui::Context, viewport: Rect, position: Pos2) -> bool {
    viewport.contains(position)
        && context.layer_id_at(position).is_none_or(|layer| layer == egui::LayerId::background())
}
