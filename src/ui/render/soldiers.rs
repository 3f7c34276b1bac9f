//! Soldiers from above, put together from discs and lines so that they are sharp at any zoom.

use egui::{Pos2, Rect, Vec2, vec2};

use super::Scene;
use super::art::{Art, Gear, Look, Mount};
use super::banners::readings;
use super::canvas::{Canvas, Cell, Ink};
use crate::grid::Facing;
use crate::rules::state::{Life, SideId, Unit, UnitId};
use crate::rules::stats;
use crate::ui::theme::{self, side_colour};

/// Points to a tile below which a soldier is a dot, and below which a formation is only its block.
pub const FIGURES: f32 = 10.0;
pub const DOTS: f32 = 5.0;
/// With more in view, they are dots at any zoom, and mods' gauges are not asked.
const MOST_FIGURES: usize = 3000;
const MOST_GAUGES: usize = 300;

const DARK: Ink = Ink::of([34, 30, 28]);
const STEEL: Ink = Ink::of([226, 230, 234]);
const WOOD: Ink = Ink::of([104, 74, 44]);
const HIDE: Ink = Ink::of([238, 220, 170]);

#[derive(Clone, Copy)]
pub struct Figure {
    pub look: Look,
    pub side: SideId,
    /// A unit vector.
    pub ahead: Vec2,
    /// From -1 to 1, as its feet swing.
    pub stride: f32,
    /// From 0 to 1, as its blow goes home.
    pub thrust: f32,
    pub flees: bool,
    pub opacity: f32,
}

pub fn heading(facing: Facing) -> Vec2 {
    vec2(facing.offset().x as f32, facing.offset().y as f32).normalized()
}

impl Figure {
    pub fn at_rest(look: Look, side: SideId, facing: Facing) -> Self {
        Self { look, side, ahead: heading(facing), stride: 0.0, thrust: 0.0, flees: false, opacity: 1.0 }
    }

    pub fn of(art: &Art, unit: &Unit) -> Self {
        Self::at_rest(art.look(unit.kind), unit.side, unit.facing)
    }

    /// It about fills a square of `size`.
    pub fn draw(&self, canvas: &mut Canvas, centre: Pos2, size: f32) {
        let mut pen = Pen { canvas, figure: self, centre: centre + self.ahead * (0.16 * size * self.thrust), size };
        pen.canvas.spot(
            Cell::GLOW,
            centre + Vec2::splat(0.07 * size),
            0.5 * size,
            Ink::BLACK.faded(0.4 * self.opacity),
        );
        match (self.look.emblem, self.look.mount) {
            (Some(emblem), _) => pen.token(emblem),
            (None, Mount::Foot) => pen.man(),
            (None, Mount::Engine) => pen.engine(),
            (None, mount) => {
                pen.beast(mount);
                pen.centre -= self.ahead * (size * if mount == Mount::Chariot { 0.28 } else { 0.06 });
                pen.size *= 0.74;
                pen.man();
            }
        }
    }
}

/// Draws in a figure's own terms: to its right, and ahead of it, in tiles.
struct Pen<'a> {
    canvas: &'a mut Canvas,
    figure: &'a Figure,
    centre: Pos2,
    size: f32,
}

impl Pen<'_> {
    fn at(&self, (right, ahead): (f32, f32)) -> Pos2 {
        self.centre + (self.figure.ahead * ahead - self.figure.ahead.rot90() * right) * self.size
    }

    fn oval(&mut self, cell: Cell, place: (f32, f32), (wide, long): (f32, f32), ink: Ink) {
        let ahead = self.figure.ahead * self.size / 0.88;
        let ink = ink.faded(self.figure.opacity);
        self.canvas.stamp(cell, self.at(place), ahead.rot90() * wide, ahead * long, ink);
    }

    fn edged(&mut self, place: (f32, f32), (wide, long): (f32, f32), ink: Ink) {
        self.oval(Cell::DISC, place, (wide + 0.035, long + 0.035), DARK);
        self.oval(Cell::BALL, place, (wide, long), ink);
    }

    fn stroke(&mut self, from: (f32, f32), to: (f32, f32), width: f32, ink: Ink) {
        self.canvas.line(self.at(from), self.at(to), width * self.size, ink.faded(self.figure.opacity));
    }

    fn man(&mut self) {
        let Figure { look, side, stride, flees, .. } = *self.figure;
        if stride != 0.0 && look.mount == Mount::Foot {
            [-1.0, 1.0]
                .into_iter()
                .for_each(|foot| self.oval(Cell::DISC, (0.12 * foot, 0.2 * stride * foot), (0.07, 0.11), DARK));
        }
        if flees {
            self.stroke((0.24, 0.0), (0.24, 0.62), 0.035, DARK);
            self.stroke((0.26, 0.5), (0.56, 0.5), 0.22, Ink::WHITE);
        } else {
            self.gear(look.gear);
        }
        self.edged((0.0, -0.02), (0.3, 0.19), side_colour(side).mixed(Ink::WHITE, 0.08));
        self.oval(
            Cell::BALL,
            (0.0, 0.0),
            (0.135, 0.135),
            if look.leads { theme::GOLD_INK } else { Ink::of([214, 216, 216]) },
        );
        if look.leads {
            self.stroke((0.0, -0.2), (0.0, 0.12), 0.06, Ink::WHITE);
        }
        // Oblong shields and round ones tell the sides apart without colour.
        match look.gear {
            Gear::Sword | Gear::Spear if flees => {}
            Gear::Sword | Gear::Spear if side.0 % 2 == 0 => {
                self.stroke((-0.35, 0.25), (0.17, 0.25), 0.18, DARK);
                self.stroke((-0.32, 0.25), (0.14, 0.25), 0.1, HIDE);
            }
            Gear::Sword | Gear::Spear => {
                self.edged((-0.15, 0.22), (0.17, 0.14), HIDE);
                self.oval(Cell::DISC, (-0.15, 0.22), (0.05, 0.05), DARK);
            }
            _ if side.0 % 2 == 1 => self.oval(Cell::DISC, (0.0, 0.0), (0.055, 0.055), DARK),
            _ => {}
        }
    }

    fn gear(&mut self, gear: Gear) {
        let out = 0.3 * self.figure.thrust;
        match gear {
            Gear::Sword => self.stroke((0.27, 0.05), (0.27 - out, 0.5 + out), 0.06, STEEL),
            Gear::Spear | Gear::Javelin => {
                let tip = out + if gear == Gear::Spear { 0.8 } else { 0.42 };
                self.stroke((0.27, tip - 1.0), (0.27, tip - 0.12), 0.045, WOOD);
                self.stroke((0.27, tip - 0.16), (0.27, tip + 0.04), 0.06, STEEL);
            }
            Gear::Bow => {
                let bow =
                    [(-0.34, 0.16), (-0.22, 0.32), (0.0, 0.4), (0.22, 0.32), (0.34, 0.16)].map(|place| self.at(place));
                self.canvas.path(&bow, 0.06 * self.size, WOOD.faded(self.figure.opacity));
                self.stroke((0.0, 0.1), (0.0, 0.5), 0.03, STEEL);
            }
            Gear::Gun => self.stroke((0.16, -0.1), (0.1, 0.66 - out), 0.06, DARK),
            Gear::Satchel => self.edged((0.0, -0.24), (0.16, 0.11), Ink::WHITE),
        }
    }

    fn beast(&mut self, mount: Mount) {
        let nod = 0.04 * self.figure.stride;
        if mount == Mount::Elephant {
            let grey = Ink::of([150, 150, 156]);
            self.stroke((0.0, 0.4), (2.0 * nod, 0.78), 0.11, grey.mixed(DARK, 0.3));
            [-0.13, 0.13].into_iter().for_each(|tusk| self.stroke((tusk, 0.42), (1.4 * tusk, 0.72), 0.05, Ink::WHITE));
            self.edged((0.0, -0.12), (0.38, 0.48), grey);
            self.edged((0.0, 0.32), (0.4, 0.13), grey);
            return self.edged((0.0, 0.4), (0.17, 0.17), grey);
        }
        let coat = Ink::of([128, 88, 56]);
        let pair = [-0.15, 0.15];
        let (places, girth) = if mount == Mount::Chariot { (&pair[..], 0.12) } else { (&[0.0][..], 0.18) };
        for &right in places {
            self.stroke((right, -0.4), (right + nod, -0.6), 0.06, DARK);
            self.edged((right, -0.04), (girth, 0.43), coat);
            self.edged((right, 0.46 + nod), (0.085, 0.17), coat);
        }
        if mount == Mount::Chariot {
            [-0.36, 0.36].into_iter().for_each(|wheel| self.stroke((wheel, -0.52), (wheel, -0.06), 0.09, DARK));
            self.stroke((-0.3, -0.3), (0.3, -0.3), 0.36, WOOD);
        }
    }

    fn engine(&mut self) {
        for right in [-0.3, 0.3] {
            self.stroke((right, -0.38), (right, 0.38), 0.14, DARK);
        }
        self.stroke((-0.26, 0.0), (0.26, 0.0), 0.44, side_colour(self.figure.side));
        self.stroke((0.0, -0.42), (0.0, 0.55 - 0.5 * self.figure.thrust), 0.14, WOOD.mixed(DARK, 0.4));
        self.edged((0.0, -0.4), (0.1, 0.1), STEEL);
    }

    fn token(&mut self, emblem: Cell) {
        self.canvas.triangle(
            [(0.0, 0.62), (-0.2, 0.32), (0.2, 0.32)].map(|place| self.at(place)),
            Ink::WHITE.faded(self.figure.opacity),
        );
        self.edged((0.0, 0.0), (0.4, 0.4), side_colour(self.figure.side));
        self.canvas.spot(emblem, self.centre, 0.3 * self.size, Ink::WHITE.faded(self.figure.opacity));
    }
}

pub(super) fn draw_all(scene: &Scene, art: &Art, units: &[UnitId], canvas: &mut Canvas) {
    let battle = scene.battle;
    let size = scene.camera.zoom;
    if size < FIGURES || units.len() > MOST_FIGURES {
        for &unit in units.iter().filter(|&&unit| size >= DOTS || !battle.state().in_place(unit)) {
            let side = battle[unit].side;
            let is_selected = scene.selection.contains(&unit);
            let ink = if is_selected { theme::GOLD_INK } else { side_colour(side).mixed(Ink::BLACK, 0.15) };
            canvas.spot(
                if side.0 % 2 == 0 { Cell::DISC } else { Cell::BALL },
                scene.place_of(unit),
                (0.46 * size).max(1.5),
                ink,
            );
        }
        return;
    }
    for &unit in units.iter().filter(|unit| scene.selection.contains(unit)) {
        let is_alone = battle[unit]
            .formation()
            .is_none_or(|body| !battle[body].members().all(|fellow| scene.selection.contains(&fellow)));
        if is_alone {
            canvas.spot(Cell::RING, scene.place_of(unit), 0.62 * size, theme::GOLD_INK);
        }
    }
    let falling = scene.animation.falling().filter(|&unit| {
        battle.state().knows(unit.into()) && battle[unit].life != Life::Unseen && scene.shows_tile(battle[unit].at)
    });
    for unit in falling.chain(units.iter().copied()) {
        let figure = Figure { flees: stats::flees(battle, unit), ..Figure::of(art, &battle[unit]) };
        scene.animation.pose(unit, figure).draw(canvas, scene.place_of(unit), size);
    }
    for &unit in units.iter().filter(|_| size >= 1.5 * FIGURES) {
        // In a formation only the badly hurt show it, or the bars would hide the fight.
        let health = battle[unit].health.share() as f32;
        let is_hurt = health < if battle[unit].seat.is_some() { 0.4 } else { 0.999 };
        let wounds = is_hurt.then(|| (health, Ink::of([240, 96, 80]).mixed(Ink::of([140, 214, 120]), health)));
        let gauges = readings(battle, unit.into()).take(if units.len() <= MOST_GAUGES { 3 } else { 0 });
        let gauges = gauges.filter_map(|(gauge, reading)| {
            reading.ok().map(|it| (it.share as f32, Ink::of(it.colour.unwrap_or(gauge.colour))))
        });
        for (row, (share, ink)) in wounds.into_iter().chain(gauges.filter(|gauge| gauge.0 > 0.0)).enumerate() {
            let bar = Rect::from_center_size(
                scene.place_of(unit) + vec2(0.0, 0.42 * size - 3.0 * row as f32),
                vec2(0.56 * size, 2.0),
            );
            canvas.rect(bar.expand(0.6), DARK.faded(0.7));
            canvas.rect(bar.with_max_x(bar.left() + bar.width() * share), ink);
        }
    }
}

pub(super) fn draw_fallen(scene: &Scene, canvas: &mut Canvas) {
    let size = scene.camera.zoom;
    let visible = scene.camera.visible();
    let falling = scene.animation.falling().collect::<Vec<_>>();
    let fallen =
        (0..).map(UnitId).zip(&scene.battle.state().units).filter(|(_, unit)| unit.life == Life::Dead && size >= DOTS);
    for (id, unit) in
        fallen.filter(|(id, unit)| visible.contains(unit.at) && !falling.contains(id) && scene.shows_tile(unit.at))
    {
        let lie = Vec2::angled(id.0 as f32 * 2.4);
        let centre = scene.camera.centre_of(unit.at) + lie.rot90() * (0.15 * size);
        canvas.stamp(
            Cell::DISC,
            centre,
            lie * (0.32 * size),
            lie.rot90() * (0.14 * size),
            side_colour(unit.side).mixed(DARK, 0.4).faded(0.5),
        );
        canvas.spot(Cell::DISC, centre + lie * (0.33 * size), 0.1 * size, STEEL.faded(0.45));
    }
}
