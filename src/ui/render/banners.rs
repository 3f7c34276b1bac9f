//! Decides what each formation's banner says, and finds a place for it that covers no troops.

use egui::{Rect, Vec2, vec2};

use crate::rules::cache::SideSet;
use crate::rules::content::{Gauge, Reading};
use crate::rules::state::{FormationId, SideId};
use crate::rules::{Battle, capitalised};
use crate::ui::render::camera::MIN_ZOOM_FOR_DOTS;
use crate::ui::render::canvas::Ink;
use crate::ui::render::gauges::{bar_ink, readings};
use crate::ui::render::outlines::Outline;
use crate::ui::render::scene::Scene;
use crate::ui::render::soldiers::heading;

/// With more formations than this in view, only the selected ones get banners.
const MAX_BANNERS: usize = 40;
const MAX_NAME_LENGTH: usize = 18;
const MAX_GAUGES: usize = 2;
/// A gauge's label becomes the banner's tag when the gauge is below this share.
const LOW_GAUGE: f64 = 0.7;
const HEIGHT: f32 = 28.0;

pub struct Banner {
    pub formation: FormationId,
    pub rect: Rect,
    pub side: SideId,
    /// The number of the formation's members.
    pub count: usize,
    pub name: String,
    /// How full each bar is, from 0 to 1, and its colour.
    pub gauges: Vec<(f32, Ink)>,
    /// A word for the formation's condition, taken from a status or from a low gauge.
    pub tag: Option<String>,
    pub is_selected: bool,
}

/// Makes a banner for each formation. One for which there is no room nearby is left out.
pub(super) fn place_banners(scene: &Scene, outlines: &[Outline]) -> Vec<Banner> {
    let only_selected = outlines.len() > MAX_BANNERS || scene.camera.zoom < MIN_ZOOM_FOR_DOTS;
    let wanted = outlines.iter().filter(|outline| !only_selected || outline.is_selected);

    let mut placed = Vec::new();
    for outline in wanted.take(MAX_BANNERS) {
        let mut banner = banner_of(scene.battle, outline);
        if let Some(rect) = find_room(scene, outline, banner.rect.size(), outlines, &placed) {
            banner.rect = Rect::from_min_size(rect.min.round(), rect.size());
            placed.push(banner);
        }
    }
    placed
}

/// The banner has its final size, but has still to be moved to a free place.
fn banner_of(battle: &Battle, outline: &Outline) -> Banner {
    let formation = &battle[outline.formation];
    let name = shortened(formation.name.as_deref().unwrap_or(battle.rules().formations.name(formation.kind)));

    let gauge_readings: Vec<(&Gauge, Reading)> = readings(battle, outline.formation.into())
        .filter_map(|(gauge, reading)| Some((gauge, reading.ok()?)))
        .take(MAX_GAUGES)
        .collect();
    let gauges =
        gauge_readings.iter().map(|(gauge, reading)| (reading.share as f32, bar_ink(gauge, reading))).collect();
    let tag = status_tag(battle, outline.formation).or_else(|| low_gauge_tag(&gauge_readings));

    let mut width = 42.0 + estimated_width(&name).max(40.0);
    if let Some(tag) = &tag {
        width += estimated_width(tag) + 10.0;
    }

    Banner {
        formation: outline.formation,
        rect: Rect::from_min_size(outline.bounds.min, vec2(width, HEIGHT)),
        side: formation.side,
        count: outline.member_count,
        name,
        gauges,
        tag,
        is_selected: outline.is_selected,
    }
}

fn shortened(name: &str) -> String {
    let mut short: String = name.chars().take(MAX_NAME_LENGTH).collect();
    if short.len() < name.len() {
        short.push('…');
    }
    short
}

/// The name of the last temporary status that the formation's commander has.
fn status_tag(battle: &Battle, formation: FormationId) -> Option<String> {
    let commander = battle.commander(formation)?;
    let status = battle[commander].statuses.iter().rfind(|status| status.last_turn.is_some())?;
    Some(battle.rules().statuses.name(status.id).to_owned())
}

fn low_gauge_tag(gauge_readings: &[(&Gauge, Reading)]) -> Option<String> {
    for (_, reading) in gauge_readings {
        if reading.share < LOW_GAUGE
            && let Some(label) = &reading.label
        {
            return Some(capitalised(label));
        }
    }
    None
}

/// The renderer has no fonts, so it guesses a text's width. East Asian characters are about twice as wide as others.
fn estimated_width(text: &str) -> f32 {
    const FIRST_WIDE_CHARACTER: char = '\u{2E80}';
    text.chars().map(|character| if character >= FIRST_WIDE_CHARACTER { 13.0 } else { 7.2 }).sum()
}

/// Looks behind the formation first, then on its other sides, and then again further out.
fn find_room(scene: &Scene, outline: &Outline, size: Vec2, outlines: &[Outline], placed: &[Banner]) -> Option<Rect> {
    let rear = scene.battle[outline.formation].facing.turned(4);
    let zoom = scene.camera.zoom;
    for gap in [0.0, zoom, 2.5 * zoom] {
        for direction in rear.nearest_first() {
            let rect = rect_beside(outline, size, heading(direction), gap);
            if is_free(scene, rect, outlines, placed) {
                return Some(rect);
            }
        }
    }
    None
}

/// Slides a rectangle out from the middle of a formation until it is clear of it, and then `gap` further.
fn rect_beside(outline: &Outline, size: Vec2, direction: Vec2, gap: f32) -> Rect {
    const STEP: f32 = 4.0;
    const MAX_STEPS: u32 = 400;

    let rect_at = |distance: f32| Rect::from_center_size(outline.bounds.center() + direction * distance, size);
    let mut distances = (0..MAX_STEPS).map(|step| STEP * step as f32);
    let clear_distance = distances.find(|&distance| !outline.overlaps(rect_at(distance).expand(4.0)));
    rect_at(clear_distance.unwrap_or(0.0) + gap)
}

/// Whether a rectangle is in view, and clear of other banners, panels, formations and units.
fn is_free(scene: &Scene, rect: Rect, outlines: &[Outline], placed: &[Banner]) -> bool {
    scene.camera.focus.contains_rect(rect)
        && !placed.iter().any(|banner| banner.rect.expand(2.0).intersects(rect))
        && !scene.covered.iter().any(|panel| panel.intersects(rect))
        && !outlines.iter().any(|outline| outline.overlaps(rect.expand(2.0)))
        && !covers_a_unit(scene, rect)
}

fn covers_a_unit(scene: &Scene, rect: Rect) -> bool {
    let tiles = scene.camera.tiles_under(rect);
    scene.battle.occupancy().within(tiles, SideSet::ALL).next().is_some()
}
