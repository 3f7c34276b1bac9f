//! Draws one soldier from above. He is made of discs and lines, so that he is sharp at any zoom.

use egui::{Pos2, Vec2, vec2};

use crate::grid::Facing;
use crate::rules::state::{SideId, Unit};
use crate::ui::render::art::{Art, Gear, Look, Mount, OwnFigure};
use crate::ui::render::canvas::{Canvas, Cell, DISC_RADIUS, Ink};
use crate::ui::theme::{GOLD_INK, side_colour};

pub(super) const DARK: Ink = Ink::of([34, 30, 28]);
pub(super) const STEEL: Ink = Ink::of([226, 230, 234]);
const HELMET: Ink = Ink::of([214, 216, 216]);
pub(super) const WOOD: Ink = Ink::of([104, 74, 44]);
const SHIELD: Ink = Ink::of([238, 220, 170]);
pub(super) const HORSE: Ink = Ink::of([128, 88, 56]);
pub(super) const ELEPHANT: Ink = Ink::of([150, 150, 156]);

/// A soldier in a pose, ready to be drawn.
#[derive(Clone, Copy)]
pub struct Figure {
    pub look: Look,
    pub side: SideId,
    /// The direction in which he faces, as a unit vector.
    pub forward: Vec2,
    /// This swings between -1 and 1 as he walks.
    pub stride: f32,
    /// This rises from 0 to 1 as he strikes, and then falls again.
    pub thrust: f32,
    pub is_fleeing: bool,
    pub opacity: f32,
}

/// A facing as a unit vector on the screen.
pub fn heading(facing: Facing) -> Vec2 {
    let offset = facing.offset();
    vec2(offset.x as f32, offset.y as f32).normalized()
}

/// Every second side is drawn with other shapes, so that the sides can be told apart without their colours.
pub(super) fn has_alternate_shapes(side: SideId) -> bool {
    side.index() % 2 == 1
}

impl Figure {
    pub fn at_rest(look: Look, side: SideId, facing: Facing) -> Self {
        Self { look, side, forward: heading(facing), stride: 0.0, thrust: 0.0, is_fleeing: false, opacity: 1.0 }
    }

    pub fn of(art: &Art, unit: &Unit) -> Self {
        Self::at_rest(art.look(unit.kind), unit.side, unit.facing)
    }

    /// Draws the figure so that it roughly fills a square whose side is `size`.
    pub fn draw(&self, canvas: &mut Canvas, centre: Pos2, size: f32) {
        let height = if self.look.flies { 0.3 } else { 0.07 };
        let shadow_centre = centre + Vec2::splat(height * size);
        canvas.spot(Cell::GLOW, shadow_centre, 0.5 * size, Ink::BLACK.faded(0.4 * self.opacity));

        let lunge = self.forward * (0.16 * size * self.thrust);
        let mut pen = Pen { canvas, figure: self, centre: centre + lunge, size };
        if let Some(figure) = self.look.figure {
            pen.draw_own_figure(figure);
            return;
        }
        if let Some(emblem) = self.look.emblem {
            pen.draw_emblem(emblem);
            return;
        }
        match self.look.mount {
            Mount::Foot => pen.draw_man(),
            Mount::Horse => {
                pen.draw_horse(0.0, 0.18);
                pen.draw_rider(0.06);
            }
            Mount::Chariot => {
                pen.draw_chariot();
                pen.draw_rider(0.28);
            }
            Mount::Elephant => {
                pen.draw_elephant();
                pen.draw_rider(0.06);
            }
            Mount::SiegeEngine => pen.draw_siege_engine(),
        }
    }
}

/// Draws in a figure's own coordinates: `x` is to its right, `y` is ahead of it, and 1 is the figure's size.
struct Pen<'a> {
    canvas: &'a mut Canvas,
    figure: &'a Figure,
    centre: Pos2,
    size: f32,
}

impl Pen<'_> {
    fn to_screen(&self, point: Vec2) -> Pos2 {
        let forward = self.figure.forward;
        self.centre + (forward * point.y - forward.rot90() * point.x) * self.size
    }

    fn oval(&mut self, cell: Cell, centre: Vec2, radii: Vec2, ink: Ink) {
        let forward = self.figure.forward * self.size / DISC_RADIUS;
        let ink = ink.faded(self.figure.opacity);
        self.canvas.sprite(cell, self.to_screen(centre), forward.rot90() * radii.x, forward * radii.y, ink);
    }

    fn outlined_oval(&mut self, centre: Vec2, radii: Vec2, ink: Ink) {
        self.oval(Cell::DISC, centre, radii + Vec2::splat(0.035), DARK);
        self.oval(Cell::BALL, centre, radii, ink);
    }

    fn line(&mut self, from: Vec2, to: Vec2, width: f32, ink: Ink) {
        let ink = ink.faded(self.figure.opacity);
        self.canvas.line(self.to_screen(from), self.to_screen(to), width * self.size, ink);
    }

    fn draw_man(&mut self) {
        let Figure { look, side, stride, is_fleeing, .. } = *self.figure;
        if stride != 0.0 && look.mount == Mount::Foot {
            self.draw_feet();
        }
        if is_fleeing {
            self.draw_white_flag();
        } else {
            self.draw_gear(look.gear);
        }

        let tunic = side_colour(side).mixed(Ink::WHITE, 0.08);
        self.outlined_oval(vec2(0.0, -0.02), vec2(0.3, 0.19), tunic);
        self.draw_helmet();

        let fights_with_shield = matches!(look.gear, Gear::Sword | Gear::Spear);
        if fights_with_shield {
            if !is_fleeing {
                self.draw_shield();
            }
        } else if has_alternate_shapes(side) {
            // With no shield to show his side, he has a dot on his helmet.
            self.oval(Cell::DISC, Vec2::ZERO, Vec2::splat(0.055), DARK);
        }
    }

    fn draw_feet(&mut self) {
        let right_foot = vec2(0.12, 0.2 * self.figure.stride);
        for foot in [-right_foot, right_foot] {
            self.oval(Cell::DISC, foot, vec2(0.07, 0.11), DARK);
        }
    }

    fn draw_white_flag(&mut self) {
        self.line(vec2(0.24, 0.0), vec2(0.24, 0.62), 0.035, DARK);
        self.line(vec2(0.26, 0.5), vec2(0.56, 0.5), 0.22, Ink::WHITE);
    }

    /// A leader's helmet is gold, and has a white crest.
    fn draw_helmet(&mut self) {
        let radii = Vec2::splat(0.135);
        if self.figure.look.is_leader {
            self.oval(Cell::BALL, Vec2::ZERO, radii, GOLD_INK);
            self.line(vec2(0.0, -0.2), vec2(0.0, 0.12), 0.06, Ink::WHITE);
        } else {
            self.oval(Cell::BALL, Vec2::ZERO, radii, HELMET);
        }
    }

    /// The shield is round or oblong, depending on the side.
    fn draw_shield(&mut self) {
        if has_alternate_shapes(self.figure.side) {
            let centre = vec2(-0.15, 0.22);
            self.outlined_oval(centre, vec2(0.17, 0.14), SHIELD);
            self.oval(Cell::DISC, centre, Vec2::splat(0.05), DARK);
        } else {
            self.line(vec2(-0.35, 0.25), vec2(0.17, 0.25), 0.18, DARK);
            self.line(vec2(-0.32, 0.25), vec2(0.14, 0.25), 0.1, SHIELD);
        }
    }

    fn draw_gear(&mut self, gear: Gear) {
        let swing = 0.3 * self.figure.thrust;
        match gear {
            Gear::Sword => self.line(vec2(0.27, 0.05), vec2(0.27 - swing, 0.5 + swing), 0.06, STEEL),
            Gear::Spear => self.draw_spear(swing + 0.8),
            Gear::Javelin => self.draw_spear(swing + 0.42),
            Gear::Bow => self.draw_bow(),
            Gear::Gun => self.line(vec2(0.16, -0.1), vec2(0.1, 0.66 - swing), 0.06, DARK),
            Gear::Satchel => self.outlined_oval(vec2(0.0, -0.24), vec2(0.16, 0.11), Ink::WHITE),
        }
    }

    /// `tip` is how far ahead of the man the spear's head is.
    fn draw_spear(&mut self, tip: f32) {
        self.line(vec2(0.27, tip - 1.0), vec2(0.27, tip - 0.12), 0.045, WOOD);
        self.line(vec2(0.27, tip - 0.16), vec2(0.27, tip + 0.04), 0.06, STEEL);
    }

    fn draw_bow(&mut self) {
        let curve = [vec2(-0.34, 0.16), vec2(-0.22, 0.32), vec2(0.0, 0.4), vec2(0.22, 0.32), vec2(0.34, 0.16)];
        let points = curve.map(|point| self.to_screen(point));
        self.canvas.path(&points, 0.06 * self.size, WOOD.faded(self.figure.opacity));

        // This is the arrow.
        self.line(vec2(0.0, 0.1), vec2(0.0, 0.5), 0.03, STEEL);
    }

    /// Draws a smaller man, `setback` behind the middle of his mount. The pen stays moved and scaled.
    fn draw_rider(&mut self, setback: f32) {
        self.centre -= self.figure.forward * (self.size * setback);
        self.size *= 0.74;
        self.draw_man();
    }

    /// How far an animal's head, tail or trunk has swung as it walks.
    fn sway(&self) -> f32 {
        0.04 * self.figure.stride
    }

    /// Draws the tail, the body and the head.
    fn draw_horse(&mut self, x: f32, half_width: f32) {
        let sway = self.sway();
        self.line(vec2(x, -0.4), vec2(x + sway, -0.6), 0.06, DARK);
        self.outlined_oval(vec2(x, -0.04), vec2(half_width, 0.43), HORSE);
        self.outlined_oval(vec2(x, 0.46 + sway), vec2(0.085, 0.17), HORSE);
    }

    fn draw_chariot(&mut self) {
        for horse_x in [-0.15, 0.15] {
            self.draw_horse(horse_x, 0.12);
        }
        for wheel_x in [-0.36, 0.36] {
            self.line(vec2(wheel_x, -0.52), vec2(wheel_x, -0.06), 0.09, DARK);
        }
        self.line(vec2(-0.3, -0.3), vec2(0.3, -0.3), 0.36, WOOD);
    }

    /// Draws the trunk, the tusks, the body, the ears and the head.
    fn draw_elephant(&mut self) {
        self.line(vec2(0.0, 0.4), vec2(2.0 * self.sway(), 0.78), 0.11, ELEPHANT.mixed(DARK, 0.3));
        for tusk_x in [-0.13, 0.13] {
            self.line(vec2(tusk_x, 0.42), vec2(1.4 * tusk_x, 0.72), 0.05, Ink::WHITE);
        }
        self.outlined_oval(vec2(0.0, -0.12), vec2(0.38, 0.48), ELEPHANT);
        self.outlined_oval(vec2(0.0, 0.32), vec2(0.4, 0.13), ELEPHANT);
        self.outlined_oval(vec2(0.0, 0.4), vec2(0.17, 0.17), ELEPHANT);
    }

    /// Draws the wheels, the frame, the arm and the stone.
    fn draw_siege_engine(&mut self) {
        for wheel_x in [-0.3, 0.3] {
            self.line(vec2(wheel_x, -0.38), vec2(wheel_x, 0.38), 0.14, DARK);
        }
        self.line(vec2(-0.26, 0.0), vec2(0.26, 0.0), 0.44, side_colour(self.figure.side));
        self.line(vec2(0.0, -0.42), vec2(0.0, 0.55 - 0.5 * self.figure.thrust), 0.14, WOOD.mixed(DARK, 0.4));
        self.outlined_oval(vec2(0.0, -0.4), Vec2::splat(0.1), STEEL);
    }

    /// It sways as it walks, since it has no feet to move.
    fn draw_own_figure(&mut self, own: OwnFigure) {
        let Figure { forward, side, stride, opacity, is_fleeing, .. } = *self.figure;
        let forward = (forward + forward.rot90() * (0.12 * stride)).normalized();
        let size = own.size * self.size;
        own.body.draw(self.canvas, self.centre, forward, size, Ink::WHITE.faded(opacity));
        own.livery.draw(
            self.canvas,
            self.centre,
            forward,
            size,
            side_colour(side).mixed(Ink::WHITE, 0.1).faded(opacity),
        );
        if is_fleeing {
            self.draw_white_flag();
        }
    }

    /// The emblem stays upright, so a pointer on its disc shows the facing.
    fn draw_emblem(&mut self, emblem: Cell) {
        let white = Ink::WHITE.faded(self.figure.opacity);
        let pointer = [vec2(0.0, 0.62), vec2(-0.2, 0.32), vec2(0.2, 0.32)].map(|point| self.to_screen(point));
        self.canvas.triangle(pointer, white);
        self.outlined_oval(Vec2::ZERO, Vec2::splat(0.4), side_colour(self.figure.side));
        self.canvas.spot(emblem, self.centre, 0.3 * self.size, white);
    }
}
