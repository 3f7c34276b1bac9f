//! Draws the dead, each at its own size.

use egui::{Pos2, Vec2};

use crate::rules::state::{Life, SideId, UnitId};
use crate::ui::render::art::{Art, Look, Mount};
use crate::ui::render::camera::MIN_ZOOM_FOR_DOTS;
use crate::ui::render::canvas::{Canvas, Cell, Ink};
use crate::ui::render::scene::Scene;
use crate::ui::render::soldiers::{DARK, ELEPHANT, HORSE, STEEL, WOOD};
use crate::ui::theme::side_colour;

/// The dead are faint, so that they are not mistaken for the living.
const OPACITY: f32 = 0.55;

pub(super) fn draw_corpses(scene: &Scene, art: &Art, canvas: &mut Canvas) {
    if scene.camera.zoom < MIN_ZOOM_FOR_DOTS {
        return;
    }

    let view = scene.camera.visible();
    for (id, unit) in (0..).map(UnitId).zip(&scene.battle.state().units) {
        if unit.life != Life::Dead || !view.contains(unit.at) || scene.is_fogged(unit.at) {
            continue;
        }
        // The direction looks random, but is the same in every frame.
        let toward_head = Vec2::angled(id.0 as f32 * 2.4) * scene.camera.zoom;
        let centre = scene.camera.centre_of(unit.at) + toward_head.rot90() * 0.15;
        let opacity = OPACITY * scene.animation.fallen(id);
        Corpse { canvas, centre, toward_head, opacity }.draw(art.look(unit.kind), unit.side);
    }
}

struct Corpse<'a> {
    canvas: &'a mut Canvas,
    centre: Pos2,
    /// This is one tile long.
    toward_head: Vec2,
    opacity: f32,
}

impl Corpse<'_> {
    /// Distances are in tiles: `along` toward the head, and `across` to one side.
    fn point(&self, along: f32, across: f32) -> Pos2 {
        self.centre + self.toward_head * along + self.toward_head.rot90() * across
    }

    fn oval(&mut self, centre: Pos2, half_length: f32, half_width: f32, ink: Ink) {
        let along = self.toward_head * half_length;
        let across = self.toward_head.rot90() * half_width;
        self.canvas.sprite(Cell::DISC, centre, along, across, ink.mixed(DARK, 0.35).faded(self.opacity));
    }

    fn line(&mut self, from: Pos2, to: Pos2, width: f32, ink: Ink) {
        self.canvas.line(from, to, width * self.toward_head.length(), ink.mixed(DARK, 0.35).faded(self.opacity));
    }

    fn draw(&mut self, look: Look, side: SideId) {
        if let Some(figure) = look.figure {
            let size = figure.size * self.toward_head.length();
            let ink = Ink::WHITE.mixed(DARK, 0.55).faded(self.opacity);
            figure.body.draw(self.canvas, self.centre, self.toward_head.normalized(), size, ink);
            return;
        }
        match look.mount {
            Mount::Foot => self.draw_man(0.0, side),
            Mount::Horse => {
                self.draw_animal(0.48, 0.22, HORSE);
                self.draw_man(-0.36, side);
            }
            Mount::Chariot => {
                self.draw_animal(0.48, 0.22, HORSE);
                self.oval(self.point(-0.5, -0.2), 0.24, 0.24, WOOD);
                self.draw_man(-0.4, side);
            }
            Mount::Elephant => {
                self.draw_animal(0.68, 0.46, ELEPHANT);
                self.line(self.point(0.8, 0.1), self.point(1.05, 0.35), 0.06, Ink::WHITE);
                self.oval(self.point(0.0, -0.2), 0.24, 0.2, side_colour(side));
            }
            Mount::SiegeEngine => {
                self.line(self.point(-0.45, -0.3), self.point(0.5, 0.2), 0.16, WOOD);
                self.line(self.point(-0.3, 0.35), self.point(0.25, -0.4), 0.16, side_colour(side));
                self.oval(self.point(0.3, 0.4), 0.2, 0.2, DARK);
            }
        }
    }

    fn draw_man(&mut self, across: f32, side: SideId) {
        self.oval(self.point(0.0, across), 0.32, 0.14, side_colour(side));
        self.oval(self.point(0.33, across), 0.1, 0.1, STEEL);
    }

    /// It lies on its side, with its legs out.
    fn draw_animal(&mut self, half_length: f32, half_width: f32, ink: Ink) {
        for along in [-0.6, -0.35, 0.35, 0.6].map(|share| share * half_length) {
            self.line(
                self.point(along, 0.8 * half_width),
                self.point(1.2 * along, half_width + 0.22),
                half_width / 3.0,
                ink,
            );
        }
        self.oval(self.centre, half_length, half_width, ink);
        self.oval(self.point(1.15 * half_length, 0.05), 0.4 * half_length, 0.5 * half_width, ink);
    }
}
