//! Draws the units of a scene in as much detail as the zoom allows, with their selection rings and bars.

use egui::{Pos2, Rect, vec2};

use crate::rules::state::{Life, Outcome, UnitId};
use crate::rules::stats;
use crate::ui::render::art::Art;
use crate::ui::render::camera::{MIN_ZOOM_FOR_DOTS, MIN_ZOOM_FOR_FIGURES};
use crate::ui::render::canvas::{Canvas, Cell, Ink};
use crate::ui::render::gauges::{bar_ink, readings};
use crate::ui::render::scene::Scene;
use crate::ui::render::soldiers::{DARK, Figure, has_alternate_shapes};
use crate::ui::theme::{GOLD_INK, side_colour};

/// With more units than this in view, they are drawn as dots at any zoom.
const MAX_FIGURES: usize = 3000;
/// With more units than this in view, mods' gauges are not read.
const MAX_UNITS_WITH_GAUGES: usize = 300;
const MAX_GAUGES_PER_UNIT: usize = 3;
const MIN_ZOOM_FOR_BARS: f32 = 1.5 * MIN_ZOOM_FOR_FIGURES;

const NO_HEALTH: Ink = Ink::of([240, 96, 80]);
const FULL_HEALTH: Ink = Ink::of([140, 214, 120]);

pub(super) fn draw_units(scene: &Scene, art: &Art, units: &[UnitId], canvas: &mut Canvas) {
    let zoom = scene.camera.zoom;
    if zoom < MIN_ZOOM_FOR_FIGURES || units.len() > MAX_FIGURES {
        draw_dots(scene, units, canvas);
        return;
    }

    for &unit in units {
        if needs_selection_ring(scene, unit) {
            canvas.spot(Cell::RING, scene.screen_position(unit), 0.62 * zoom, GOLD_INK);
        }
    }

    for unit in scene.animation.falling_units() {
        if is_death_visible(scene, unit) {
            draw_figure(scene, art, unit, canvas);
        }
    }
    for &unit in units {
        draw_figure(scene, art, unit, canvas);
    }

    if zoom >= MIN_ZOOM_FOR_BARS && scene.animation.finale().is_none() {
        let with_gauges = units.len() <= MAX_UNITS_WITH_GAUGES;
        for &unit in units {
            draw_bars(scene, unit, with_gauges, canvas);
        }
    }
}

fn draw_dots(scene: &Scene, units: &[UnitId], canvas: &mut Canvas) {
    let zoom = scene.camera.zoom;
    let radius = (0.46 * zoom).max(1.5);
    for &unit in units {
        // From this far out, a formation's block stands for the members who are in their places.
        if zoom < MIN_ZOOM_FOR_DOTS && scene.battle.state().in_place(unit) {
            continue;
        }
        let side = scene.battle[unit].side;
        let cell = if has_alternate_shapes(side) { Cell::BALL } else { Cell::DISC };
        let ink = if scene.selection.contains(&unit) { GOLD_INK } else { side_colour(side).mixed(Ink::BLACK, 0.15) };
        canvas.spot(cell, scene.screen_position(unit), radius, ink);
    }
}

/// When a whole formation is selected, its outline shows that, and its members need no rings.
fn needs_selection_ring(scene: &Scene, unit: UnitId) -> bool {
    if !scene.selection.contains(&unit) {
        return false;
    }
    let Some(formation) = scene.battle[unit].formation() else { return true };
    !scene.battle[formation].members().all(|member| scene.selection.contains(&member))
}

fn is_death_visible(scene: &Scene, unit: UnitId) -> bool {
    let battle = scene.battle;
    battle.state().knows(unit.into()) && battle[unit].life != Life::Unseen && !scene.is_fogged(battle[unit].at)
}

fn draw_figure(scene: &Scene, art: &Art, unit: UnitId, canvas: &mut Canvas) {
    let is_fleeing = stats::flees(scene.battle, unit);
    let at_rest = Figure { is_fleeing, ..Figure::of(art, &scene.battle[unit]) };
    let mut figure = scene.animation.pose(unit, at_rest);
    let mut position = scene.screen_position(unit);
    if !scene.battle[unit].alive() {
        figure.opacity = 1.0 - scene.animation.fallen(unit);
    } else if let Some(progress) = scene.animation.finale() {
        play_finale(scene, unit, progress, &mut figure, &mut position);
    }
    figure.draw(canvas, position, scene.camera.zoom);
}

/// As the battle ends, those who flee run on until they are out of sight, and the winners shake their weapons.
fn play_finale(scene: &Scene, unit: UnitId, progress: f32, figure: &mut Figure, position: &mut Pos2) {
    const TILES_RUN: f32 = 7.0;

    let battle = scene.battle;
    let own_phase = unit.0 as f32;
    if figure.is_fleeing {
        *position += figure.forward * (TILES_RUN * progress * scene.camera.zoom);
        figure.stride = (progress * 60.0 + own_phase).sin();
        figure.opacity = (2.0 - 2.0 * progress).min(1.0);
    } else if matches!(battle.outcome(), Some(Outcome::Won(winner)) if battle.is_friend(winner, unit)) {
        figure.thrust = (progress * 14.0 + own_phase).sin().abs() * (progress * std::f32::consts::PI).sin();
    }
}

/// Draws a unit's health, and above it each of its gauges that is not empty.
fn draw_bars(scene: &Scene, unit: UnitId, with_gauges: bool, canvas: &mut Canvas) {
    let zoom = scene.camera.zoom;
    let position = scene.screen_position(unit);
    let mut row = 0;

    // In a formation only the badly hurt show their health, or the bars would hide the fight.
    let health = scene.battle[unit].health.share() as f32;
    let shown_below = if scene.battle[unit].seat.is_some() { 0.4 } else { 0.999 };
    if health < shown_below {
        draw_bar(canvas, bar_rect(position, zoom, row), health, NO_HEALTH.mixed(FULL_HEALTH, health));
        row += 1;
    }

    if !with_gauges {
        return;
    }
    for (gauge, reading) in readings(scene.battle, unit.into()).take(MAX_GAUGES_PER_UNIT) {
        let Ok(reading) = reading else { continue };
        let share = reading.share as f32;
        if share > 0.0 {
            draw_bar(canvas, bar_rect(position, zoom, row), share, bar_ink(gauge, &reading));
            row += 1;
        }
    }
}

/// Rows are counted upward from the bottom of the unit's tile.
fn bar_rect(unit_position: Pos2, zoom: f32, row: u32) -> Rect {
    let centre = unit_position + vec2(0.0, 0.42 * zoom - 3.0 * row as f32);
    Rect::from_center_size(centre, vec2(0.56 * zoom, 2.0))
}

fn draw_bar(canvas: &mut Canvas, rect: Rect, share: f32, ink: Ink) {
    canvas.rect(rect.expand(0.6), DARK.faded(0.7));
    canvas.rect(rect.with_max_x(rect.left() + rect.width() * share), ink);
}
