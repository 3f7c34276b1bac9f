//! What is drawn on the board for the selection: reach, engagement, standing orders and targets.

use super::app::App;
use super::atlas::{Atlas, Picture};
use super::controls::Aim;
use super::theme::{self, BAD, GOLD};
use crate::ai::skill_targets;
use crate::grid::{self, Tile};

use crate::rules::combat::{Engagement, engagement, targeting};
use crate::rules::command::Target;
use crate::rules::movement::reach;
use crate::rules::state::{Order, Phase, SideId};
use egui::{Color32, Painter, Shape, Stroke, StrokeKind};

impl App {
    pub(super) fn outline(&self, painter: &Painter, area: grid::Rect, colour: Color32) {
        painter.rect(
            self.camera.area(area),
            2.0,
            colour.gamma_multiply(0.15),
            Stroke::new(1.5, colour),
            StrokeKind::Inside,
        );
    }

    /// Solid for this turn, dashed for later ones.
    pub(super) fn draw_path(&self, painter: &Painter, start: Tile, tiles: &[Tile], this_turn: usize) {
        let points: Vec<_> = [start].iter().chain(tiles).map(|&tile| self.camera.centre_of(tile)).collect();
        painter.extend(Shape::dashed_line(
            &points[this_turn..],
            Stroke::new(1.5, Color32::from_white_alpha(190)),
            5.0,
            4.0,
        ));
        painter.line(points[..=this_turn].to_vec(), Stroke::new(2.5, Color32::WHITE));
        painter.circle_filled(points[this_turn], 3.5, Color32::WHITE);
    }

    /// Reach, engagement and standing orders.
    pub(super) fn draw_under_units(&self, painter: &Painter, atlas: &Atlas) {
        let (battle, camera) = (self.session.battle(), self.camera);
        let Some(&first) = self.controls.selection.first().filter(|_| !self.is_editing()) else { return };
        let mut batch = atlas.batch(painter, camera.zoom);
        if self.controls.selection.len() == 1 && battle.phase() == Phase::Move && !battle[first].turn.moved {
            for tile in reach::tiles(battle, first).unwrap_or_default() {
                batch.picture(Picture::SOLID, camera.square(tile).shrink(0.7), theme::REACH);
            }
        }
        let enemies =
            battle.occupancy().within(camera.visible(), battle.enemies_of(battle[first].side)).map(|enemy| enemy.unit);
        for enemy in enemies.filter(|&enemy| camera.zoom >= 11.0 && self.controls.is_visible(&self.session, enemy)) {
            for (tile, engagement) in engagement::engaged_tiles(battle, enemy).unwrap_or_default() {
                // A filled square is full engagement and a small diamond partial, so colour is not the only sign.
                match engagement {
                    _ if battle.unit_at(tile).is_some_and(|unit| battle.is_friend(battle[enemy].side, unit)) => {}
                    Engagement::Full => batch.picture(
                        Picture::SOLID,
                        camera.square(tile).shrink(0.06 * camera.zoom),
                        theme::FULLY_ENGAGED.gamma_multiply(0.62),
                    ),
                    _ => batch.picture(
                        Picture::token(SideId(3)),
                        camera.square(tile).shrink(0.28 * camera.zoom),
                        theme::PARTIALLY_ENGAGED.gamma_multiply(0.75),
                    ),
                }
            }
        }
        batch.finish(painter);
        for actor in self.controls.own_actors(&self.session).into_iter().take(200) {
            match battle.state().order_of(actor) {
                Some(Order::Move(journey)) => self.draw_path(
                    painter,
                    battle.state().place_of(actor),
                    &[&journey.via[..], &[journey.goal]].concat(),
                    0,
                ),
                Some(Order::Attack { assault, .. }) => self.outline(painter, assault.area.rect(), BAD),
                None => {}
            }
        }
    }

    /// Targets, and what the pointer would do where it is.
    pub(super) fn draw_over_units(&mut self, painter: &Painter, atlas: &Atlas) {
        let battle = self.session.battle();
        let targets = match (self.controls.aim, self.controls.attacker(&self.session)) {
            (Some(Aim::Skill(unit, skill)), _) => skill_targets(battle, unit, skill).unwrap_or_default(),
            (_, Some(unit)) => {
                targeting::targets(battle, unit).unwrap_or_default().into_iter().map(Target::Unit).collect()
            }
            _ => Vec::new(),
        };
        for target in targets {
            match target {
                Target::Unit(unit) => self.outline(painter, grid::Rect::at(battle[unit].at), GOLD),
                Target::Tile(tile) => self.outline(painter, grid::Rect::at(tile), GOLD.gamma_multiply(0.4)),
                Target::None => {}
            }
        }
        self.draw_preview(painter, atlas);
    }
}
