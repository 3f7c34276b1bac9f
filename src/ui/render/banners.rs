//! What each formation's banner says, and a place for it that covers no troops.

use egui::{Rect, Vec2, vec2};

use super::Scene;
use super::bodies::Body;
use super::canvas::Ink;
use super::soldiers::{DOTS, heading};
use crate::grid;
use crate::rules::cache::SideSet;
use crate::rules::content::{Gauge, Reading};
use crate::rules::state::{Actor, FormationId, SideId};
use crate::rules::{Battle, Fault, capitalised};

const MOST_BANNERS: usize = 40;
const LONGEST_NAME: usize = 18;

pub struct Banner {
    pub formation: FormationId,
    pub rect: Rect,
    pub side: SideId,
    pub count: usize,
    pub name: String,
    pub gauges: Vec<(f32, Ink)>,
    /// What is the matter with it, in a word.
    pub tag: Option<String>,
    pub is_selected: bool,
}

/// The gauges that have something to say of an actor.
pub fn readings(battle: &Battle, actor: Actor) -> impl Iterator<Item = (&Gauge, Result<Reading, Fault>)> {
    battle.rules().gauges.iter().filter_map(move |gauge| Some((gauge, gauge.read(battle, actor).transpose()?)))
}

fn banner_of(battle: &Battle, body: &Body) -> Banner {
    let formation = &battle[body.formation];
    let name = formation.name.as_deref().unwrap_or(battle.rules().formations.name(formation.kind));
    let name: String = name.chars().take(LONGEST_NAME).chain(name.chars().nth(LONGEST_NAME).map(|_| '…')).collect();
    let read: Vec<_> = readings(battle, body.formation.into())
        .filter_map(|(gauge, reading)| Some((gauge, reading.ok()?)))
        .take(2)
        .collect();
    let status = battle
        .commander(body.formation)
        .and_then(|unit| battle[unit].statuses.iter().rfind(|status| status.last_turn.is_some()));
    let tag = status.map(|status| battle.rules().statuses.name(status.id).to_owned());
    let tag = tag.or_else(|| {
        read.iter().find_map(|(_, reading)| reading.label.as_deref().filter(|_| reading.share < 0.7).map(capitalised))
    });
    let letters = |text: &str| text.chars().map(|letter| if letter > '\u{2E7F}' { 13.0 } else { 7.2 }).sum::<f32>();
    let width = 42.0 + letters(&name).max(40.0) + tag.as_deref().map_or(0.0, |tag| letters(tag) + 10.0);
    let gauges = read
        .iter()
        .map(|(gauge, reading)| (reading.share as f32, Ink::of(reading.colour.unwrap_or(gauge.colour))))
        .collect();
    let rect = Rect::from_min_size(body.extent.min, vec2(width, 28.0));
    let side = formation.side;
    Banner {
        formation: body.formation,
        rect,
        side,
        count: body.count,
        name,
        gauges,
        tag,
        is_selected: body.is_selected,
    }
}

/// Behind the formation if there is room, else beside it. One with no room anywhere near is left out.
pub(super) fn place(scene: &Scene, bodies: &[Body]) -> Vec<Banner> {
    let battle = scene.battle;
    let camera = scene.camera;
    let mut placed = Vec::<Banner>::new();
    let is_crowded = bodies.len() > MOST_BANNERS || camera.zoom < DOTS;
    for body in bodies.iter().filter(|body| !is_crowded || body.is_selected).take(MOST_BANNERS) {
        let banner = banner_of(battle, body);
        let rear = battle[body.formation].facing.turned(4);
        let is_free = |rect: &Rect| {
            let tiles = grid::Rect { min: camera.tile_at(rect.min), max: camera.tile_at(rect.max) };
            camera.focus.contains_rect(*rect)
                && placed.iter().all(|other| !other.rect.expand(2.0).intersects(*rect))
                && scene.covered.iter().all(|panel| !panel.intersects(*rect))
                && bodies.iter().all(|other| !other.meets(rect.expand(2.0)))
                && battle.occupancy().within(tiles, SideSet::ALL).next().is_none()
        };
        let beside = |(gap, way): (f32, Vec2)| {
            let at = |out: f32| Rect::from_center_size(body.extent.center() + way * out, banner.rect.size());
            let clear = (0..400).map(|step| 4.0 * step as f32).find(|&out| !body.meets(at(out).expand(4.0)));
            at(clear.unwrap_or(0.0) + gap)
        };
        let ways = || rear.fan().map(heading);
        let spots = [0.0, camera.zoom, 2.5 * camera.zoom].into_iter().flat_map(|gap| ways().map(move |way| (gap, way)));
        if let Some(rect) = spots.map(beside).find(is_free) {
            placed.push(Banner { rect: Rect::from_min_size(rect.min.round(), rect.size()), ..banner });
        }
    }
    placed
}
