//! What is drawn on the field to guide the player: routes, ghosts, reach and targets.

use egui::{Pos2, Rect, Vec2};

use super::Scene;
use super::art::Art;
use super::canvas::{Canvas, Cell, Ink, smoothed};
use super::soldiers::{Figure, heading};
use crate::grid::{self, Facing, Tile};
use crate::rules::content::Id;
use crate::rules::state::SideId;

#[derive(Clone)]
pub enum Mark {
    /// From its first tile.
    Route {
        tiles: Vec<Tile>,
        ink: Ink,
    },
    /// Where someone would stand.
    Place(Tile, Option<Facing>),
    Ghost {
        kind: Id,
        side: SideId,
        at: Tile,
        facing: Facing,
    },
    Area(grid::Rect, Ink),
    Tint(Tile, Ink),
    /// From 0 to 1.
    Heat(Tile, f32),
    /// A tile that an enemy holds, and the way from him to it.
    Held {
        tile: Tile,
        way: Facing,
        fully: bool,
    },
    /// A tile that a long weapon reaches.
    Reached {
        tile: Tile,
        way: Facing,
    },
    Target(Tile, Ink),
}

const WARNING: Ink = Ink::of([255, 176, 48]);

pub(super) fn outline(canvas: &mut Canvas, rect: Rect, ink: Ink) {
    canvas.rect(rect, ink.faded(0.12));
    let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
    corners.windows(2).for_each(|pair| canvas.line(pair[0], pair[1], 1.2, ink));
}

fn chevron(canvas: &mut Canvas, at: Pos2, way: Vec2, size: f32, ink: Ink) {
    let tip = at + way * (0.5 * size);
    let back = at - way * (0.5 * size);
    [-1.0, 1.0].into_iter().for_each(|hand| canvas.line(back + way.rot90() * (size * hand), tip, 0.4 * size, ink));
}

/// Targets and ghosts go `over` the soldiers, and all else under them.
pub(super) fn draw(scene: &Scene, art: &Art, canvas: &mut Canvas, over: bool) {
    let camera = scene.camera;
    let size = scene.camera.zoom;
    for mark in scene.marks.iter().filter(|mark| matches!(mark, Mark::Target(..) | Mark::Ghost { .. }) == over) {
        match *mark {
            Mark::Route { ref tiles, ink } => {
                // Every third tile is enough, and takes the stairs out of a slanting way.
                let kept = tiles
                    .iter()
                    .enumerate()
                    .filter(|&(at, tile)| at % 3 == 0 || at + 1 == tiles.len() || tile.distance(tiles[at - 1]) > 1);
                let points: Vec<Pos2> = kept.map(|(_, &tile)| camera.centre_of(tile)).collect();
                canvas.arrow(&smoothed(&points), (0.17 * size).clamp(1.5, 7.0), ink);
            }
            Mark::Place(tile, facing) => {
                canvas.spot(Cell::DISC, camera.centre_of(tile), 0.36 * size, Ink::WHITE.faded(0.25));
                canvas.spot(Cell::DASHED_RING, camera.centre_of(tile), 0.38 * size, Ink::WHITE.faded(0.9));
                facing
                    .into_iter()
                    .for_each(|way| chevron(canvas, camera.centre_of(tile), heading(way), 0.11 * size, Ink::WHITE));
            }
            Mark::Ghost { kind, side, at, facing } => {
                Figure { opacity: 0.6, ..Figure::at_rest(art.look(kind), side, facing) }.draw(
                    canvas,
                    camera.centre_of(at),
                    size,
                );
            }
            Mark::Area(area, ink) => outline(canvas, camera.area(area), ink),
            Mark::Tint(tile, ink) => canvas.rect(camera.square(tile).shrink(0.04 * size), ink),
            Mark::Heat(tile, heat) => {
                let ink = Ink::of([255, 214, 64]).mixed(Ink::of([200, 16, 40]), heat.sqrt());
                canvas.spot(Cell::GLOW, camera.centre_of(tile), 1.25 * size, ink.faded(0.9 * heat.sqrt()));
            }
            Mark::Held { tile, way, fully } => {
                for along in if fully { &[-0.14, 0.14][..] } else { &[0.0] } {
                    chevron(
                        canvas,
                        camera.centre_of(tile) + heading(way) * (along * size),
                        heading(way),
                        0.17 * size,
                        WARNING.faded(0.9),
                    );
                }
            }
            Mark::Reached { tile, way } => {
                let middle = camera.centre_of(tile);
                let half = heading(way) * (0.4 * size);
                canvas.dashes(&[middle - half, middle + half], 0.07 * size, 0.12 * size, WARNING);
            }
            Mark::Target(tile, ink) => canvas.spot(Cell::DASHED_RING, camera.centre_of(tile), 0.68 * size, ink),
        }
    }
}
