//! Drawing the map, the units and their motion.

use super::animation::Sight;
use super::app::App;
use super::atlas::{Atlas, Batch, Picture, Token};
use super::gauges;
use super::theme::{self, side_colour};
use crate::grid::{self, Facing, Tile};
use crate::rules::cache::SideSet;
use crate::rules::combat::sight;
use crate::rules::state::{Actor, Map, SideId, Unit, UnitId};
use egui::{
    Align2, Color32, ColorImage, FontId, Painter, Pos2, Rect, Stroke, TextureHandle, TextureOptions, pos2, vec2,
};
use std::sync::Arc;

/// Below this many points a tile, terrain is plain colour, and there are no health bars or banners.
const DETAIL: f32 = 11.0;
/// Higher ground fades toward this.
const SUNLIGHT: Color32 = Color32::from_rgb(240, 226, 170);
/// Fog is shaded only while no more tiles than this are in view. Enemies are hidden at any zoom.
const MOST_FOGGED_TILES: i32 = 30_000;

/// The revisions of the rules and the battle, the tiles in view, and whose sight it is.
type FogKey = (u64, u64, grid::Rect, Vec<SideId>);

/// What is slow to draw and seldom changes.
#[derive(Default)]
pub struct Backdrop {
    /// A pixel for each tile.
    ground: Option<(Arc<Map>, u64, TextureHandle)>,
    fog: Option<(FogKey, Vec<Tile>)>,
}

/// Text that stays readable on any ground.
pub fn caption(painter: &Painter, at: Pos2, anchor: Align2, text: impl ToString, ink: Color32, ground: Color32) {
    let galley = painter.layout(text.to_string(), FontId::proportional(12.5), ink, 330.0);
    let rect = anchor.anchor_size(at, galley.size());
    let inside = painter.clip_rect().shrink(6.0);
    let rect =
        rect.translate((inside.max - rect.max).min(vec2(0.0, 0.0)) + (inside.min - rect.min).max(vec2(0.0, 0.0)));
    painter.rect_filled(rect.expand2(vec2(4.0, 1.5)), 3.0, ground);
    painter.galley(rect.min, galley, ink);
}

impl App {
    pub(super) fn draw_board(&mut self, ui: &egui::Ui) {
        let (painter, atlas) = (ui.painter_at(self.camera.viewport), self.atlas(ui.ctx()));
        self.draw_ground(&painter, &atlas);
        self.refresh_drawings();
        self.draw_overlay_figures(&painter);
        self.draw_under_units(&painter, &atlas);
        self.draw_units(&painter, &atlas);
        self.draw_banners(&painter);
        self.draw_overlay_texts(&painter);
        self.draw_effects(&painter, &atlas);
        self.draw_over_units(&painter, &atlas);
    }

    /// The sides whose sight limits the picture. The editor sees everything.
    pub(super) fn watchers(&self) -> Option<Vec<SideId>> {
        self.controls.watchers(&self.session).filter(|_| !self.is_editing())
    }

    fn draw_ground(&mut self, painter: &Painter, atlas: &Atlas) {
        let (watchers, battle, camera) = (self.watchers(), self.session.battle(), self.camera);
        let (map, rules_revision) = (&battle.state().map, self.session.rules_revision);
        self.backdrop.ground.take_if(|(drawn, revision, _)| !Arc::ptr_eq(drawn, map) || *revision != rules_revision);
        let (.., texture) = self.backdrop.ground.get_or_insert_with(|| {
            let colours: Vec<Color32> =
                map.legend.iter().map(|&id| theme::colour(battle.rules().terrains[id].colour)).collect();
            let lit = |(tile, &position): (Tile, &u8)| {
                colours[usize::from(position)].lerp_to_gamma(SUNLIGHT, 1.0 - 0.87_f32.powi(map.level(tile).into()))
            };
            let pixels = map.bounds().tiles().zip(&map.tiles).map(lit).collect();
            let image = ColorImage { size: [map.width as usize, map.height as usize], pixels };
            (Arc::clone(map), rules_revision, painter.ctx().load_texture("ground", image, TextureOptions::NEAREST))
        });
        let bounds = battle.bounds();
        painter.image(
            texture.id(),
            camera.area(bounds),
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );

        let (visible, mut batch) = (camera.visible().within(bounds), atlas.batch(painter, camera.zoom));
        if camera.zoom >= DETAIL {
            for tile in visible.tiles() {
                if let Some(picture) = map.terrain(tile).and_then(|id| atlas.terrain(id)) {
                    batch.picture(picture, camera.square(tile), Color32::WHITE);
                }
            }
            let (whole, line) = (camera.area(visible), Color32::from_black_alpha(26));
            for x in (visible.min.x..=visible.max.x).map(|x| camera.square(Tile::new(x, 0)).left().round()) {
                batch.picture(Picture::SOLID, Rect::from_x_y_ranges(x..=x + 1.0, whole.y_range()), line);
            }
            for y in (visible.min.y..=visible.max.y).map(|y| camera.square(Tile::new(0, y)).top().round()) {
                batch.picture(Picture::SOLID, Rect::from_x_y_ranges(whole.x_range(), y..=y + 1.0), line);
            }
        }
        if camera.zoom >= 5.0 && !map.elevation.is_empty() {
            visible.tiles().for_each(|tile| draw_contours(&mut batch, map, tile, camera.square(tile)));
        }
        if let Some(sides) = watchers.filter(|_| visible.width() * visible.height() <= MOST_FOGGED_TILES) {
            let key = (rules_revision, self.session.game.revision(), visible, sides.clone());
            self.backdrop.fog.take_if(|(drawn_for, _)| *drawn_for != key);
            let unseen = || {
                visible
                    .tiles()
                    .filter(|&tile| !sides.iter().any(|&side| sight::sees_tile(battle, side, tile)))
                    .collect()
            };
            for &tile in &self.backdrop.fog.get_or_insert_with(|| (key, unseen())).1 {
                batch.picture(Picture::SOLID, camera.square(tile), Color32::from_black_alpha(120));
            }
        }
        for (&tile, mark) in battle.state().marks.iter().filter(|(tile, _)| visible.contains(**tile)) {
            batch.picture(
                Picture::SOLID,
                camera.square(tile).shrink(1.0),
                theme::colour(mark.colour).gamma_multiply(0.45),
            );
        }
        batch.finish(painter);
    }

    fn draw_units(&self, painter: &Painter, atlas: &Atlas) {
        let (battle, camera, watchers) = (self.session.battle(), self.camera, self.watchers());
        let on_screen = battle.occupancy().within(camera.visible().grown(8), SideSet::ALL).map(|found| found.unit);
        let seen = on_screen.filter(|&unit| {
            watchers.as_ref().is_none_or(|sides| sides.iter().any(|&side| sight::sees(battle, side, unit)))
        });
        let placed: Vec<(UnitId, Pos2)> =
            seen.map(|unit| (unit, camera.to_screen(self.animation.position(unit, battle[unit].at)))).collect();
        let mut batch = atlas.batch(painter, 0.6 * camera.zoom);
        // Members stand on a shared plate, which loose units lack and stragglers have only faintly.
        for &(unit, centre) in placed.iter().filter(|(unit, _)| battle[*unit].seat.is_some() && camera.zoom >= 5.0) {
            let plate = side_colour(battle[unit].side)
                .lerp_to_gamma(Color32::BLACK, 0.35)
                .gamma_multiply(if battle.state().in_place(unit) { 0.7 } else { 0.2 });
            batch.picture(Picture::SOLID, Rect::from_center_size(centre, vec2(camera.zoom, camera.zoom)), plate);
        }
        let active = battle.active().map(|entry| entry.actor).filter(|_| !self.is_editing());
        for &(unit, centre) in &placed {
            let mut token = Token::of(&battle[unit]);
            if self.controls.selection.contains(&unit) {
                let is_active = active == Some(Actor::Unit(unit)) || active == Some(battle.state().mover(unit));
                token.rim = if is_active { theme::GOLD } else { Color32::WHITE };
            }
            batch.token(token, centre, camera.zoom);
        }
        for &(unit, centre) in placed.iter().filter(|_| camera.zoom >= DETAIL) {
            draw_condition(&mut batch, &battle[unit], centre, camera.zoom);
        }
        batch.finish(painter);
        for &(unit, centre) in placed.iter().filter(|_| camera.zoom >= DETAIL) {
            let bar = Rect::from_center_size(centre - vec2(0.0, 0.44 * camera.zoom), vec2(0.74 * camera.zoom, 2.5));
            gauges::draw_bars(painter, battle, Actor::Unit(unit), bar);
        }
    }

    fn draw_banners(&self, painter: &Painter) {
        let (battle, visible) = (self.session.battle(), self.camera.visible().grown(4));
        let in_view = battle
            .formations()
            .filter(|&formation| self.camera.zoom >= DETAIL && visible.contains(battle[formation].anchor));
        let mut taken: Vec<Rect> = Vec::new();
        for formation in in_view {
            let body = &battle[formation];
            let shown =
                body.members().filter(|&unit| self.is_editing() || self.controls.is_visible(&self.session, unit));
            let places = shown.map(|unit| self.camera.to_screen(self.animation.position(unit, battle[unit].at)));
            let extent = Rect::from_points(&places.collect::<Vec<_>>());
            if extent.is_finite() {
                let form = battle.rules().formations.name(body.form);
                let text = body
                    .name
                    .as_ref()
                    .filter(|name| !form.contains(&***name))
                    .map_or(form.to_owned(), |name| format!("{name} · {form}"));
                let room = |at: Pos2| {
                    Align2::CENTER_BOTTOM.anchor_size(at, vec2(7.0 * text.chars().count() as f32 + 30.0, 25.0))
                };
                let above = extent.center_top() - vec2(0.0, 0.5 * self.camera.zoom + 4.0);
                let below = extent.center_bottom() + vec2(0.0, 0.5 * self.camera.zoom + 28.0);
                let places = [above, below, above - vec2(0.0, 26.0), below + vec2(0.0, 26.0)];
                let at = places
                    .into_iter()
                    .find(|&at| taken.iter().all(|other| !other.intersects(room(at))))
                    .unwrap_or(above);
                taken.push(room(at));
                let bar = Rect::from_center_size(at - vec2(0.0, 21.0), vec2(64.0, 5.0));
                let labels = gauges::draw_bars(painter, battle, Actor::Formation(formation), bar);
                let text = [vec![text], labels].concat().join(" · ");
                caption(
                    painter,
                    at,
                    Align2::CENTER_BOTTOM,
                    text,
                    Color32::WHITE,
                    side_colour(body.side).gamma_multiply(0.75),
                );
            }
        }
    }

    fn draw_effects(&self, painter: &Painter, atlas: &Atlas) {
        let (battle, camera, watchers) = (self.session.battle(), self.camera, self.watchers());
        let mut batch = atlas.batch(painter, 0.6 * camera.zoom);
        let is_seen =
            |tile| watchers.as_ref().is_none_or(|sides| sides.iter().any(|&side| sight::sees_tile(battle, side, tile)));
        for (effect, part) in self.animation.effects().filter(|(effect, _)| is_seen(effect.at)) {
            let at = camera.centre_of(effect.at);
            match effect.sight {
                Sight::Shot { from } => {
                    let from = camera.centre_of(from);
                    let flight =
                        |part: f32| from.lerp(at, part) - vec2(0.0, part * (1.0 - part) * from.distance(at) * 0.5);
                    let length = (0.7 * camera.zoom / from.distance(at).max(1.0)).min(0.5);
                    painter.line_segment(
                        [flight((part - length).max(0.0)), flight(part)],
                        Stroke::new(2.0, Color32::from_rgb(255, 244, 214)),
                    );
                }
                Sight::Swing { from } => {
                    let from = camera.centre_of(from);
                    painter.line_segment(
                        [from.lerp(at, 0.3), from.lerp(at, 0.4 + 0.55 * part)],
                        Stroke::new(3.0, theme::GOLD),
                    );
                }
                Sight::Text { ref text, harmful } if camera.zoom >= DETAIL => {
                    let (ink, fade) = (if harmful { theme::BAD } else { Color32::WHITE }, (3.0 - 3.0 * part).min(1.0));
                    let ground = Color32::from_black_alpha(170).gamma_multiply(fade);
                    caption(
                        painter,
                        at - vec2(0.0, camera.zoom * (0.3 + 0.6 * part)),
                        Align2::CENTER_CENTER,
                        text,
                        ink.gamma_multiply(fade),
                        ground,
                    );
                }
                Sight::Fall(unit) if battle.state().knows(Actor::Unit(unit)) => {
                    batch.token(
                        Token { opacity: 1.0 - part * part, ..Token::of(&battle[unit]) },
                        at,
                        camera.zoom * (1.0 - 0.4 * part * part),
                    );
                }
                _ => {}
            }
        }
        batch.finish(painter);
    }
}

/// A health bar for the wounded, and a pip for a status.
fn draw_condition(batch: &mut Batch, unit: &Unit, centre: Pos2, size: f32) {
    let share = unit.health.share() as f32;
    if share < 0.999 {
        let bar = Rect::from_center_size(centre + vec2(0.0, 0.38 * size), vec2(0.74 * size, (0.1 * size).max(2.5)));
        batch.picture(Picture::SOLID, bar.expand(0.7), Color32::BLACK);
        let colour = [theme::BAD, theme::GOLD, theme::GOOD][(share * 3.0) as usize];
        batch.picture(Picture::SOLID, bar.with_max_x(bar.left() + bar.width() * share), colour);
    }
    if !unit.statuses.is_empty() {
        let pip = Rect::from_center_size(centre + vec2(0.32, -0.32) * size, vec2(0.26, 0.26) * size);
        batch.picture(Picture::token(SideId(3)), pip, Color32::from_rgb(120, 240, 255));
    }
}

/// A shadow on each edge of a tile that has higher ground beyond it.
fn draw_contours(batch: &mut Batch, map: &Map, tile: Tile, square: Rect) {
    for (way, edge) in [
        (Facing::N, square.split_top_bottom_at_fraction(0.14).0),
        (Facing::S, square.split_top_bottom_at_fraction(0.92).1),
        (Facing::W, square.split_left_right_at_fraction(0.14).0),
        (Facing::E, square.split_left_right_at_fraction(0.92).1),
    ] {
        let rise = map.rise(tile.step(way), tile);
        if rise > 0 {
            batch.picture(Picture::SOLID, edge, Color32::from_black_alpha(50 + 20 * rise as u8));
        }
    }
}
