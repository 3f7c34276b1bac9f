//! Decides what each formation's banner says, and finds a place for it that covers no troops.

use egui::{Pos2, Rect, Vec2, vec2};
use rustc_hash::FxHashMap;

use crate::grid::Facing;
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
const MAX_NAME_LENGTH: usize = 20;
const MAX_GAUGES: usize = 2;
/// A gauge's label becomes the banner's tag when the gauge is below this share.
const LOW_GAUGE: f64 = 0.7;
const HEIGHT: f32 = 28.0;

pub struct Banner {
    pub formation: FormationId,
    pub rect: Rect,
    /// The middle of the formation, to which a cord runs.
    pub foot: Pos2,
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

/// The side of each formation on which its banner last stood. If there is no room at the rear, it stays there.
#[derive(Default)]
pub(super) struct BannerPlaces(FxHashMap<FormationId, Facing>);

impl BannerPlaces {
    /// Makes a banner for each formation. One for which there is no room beside its men stands over their rear.
    pub fn place(&mut self, scene: &Scene, outlines: &[Outline]) -> Vec<Banner> {
        let only_selected = outlines.len() > MAX_BANNERS || scene.camera.zoom < MIN_ZOOM_FOR_DOTS;
        let wanted = outlines.iter().filter(|outline| !only_selected || outline.is_selected);

        let mut placed: Vec<Banner> = Vec::new();
        for outline in wanted.take(MAX_BANNERS) {
            let mut banner = banner_of(scene.battle, outline);
            let size = banner.rect.size();
            let rear = scene.battle[outline.formation].facing.turned(4);
            let last_side = self.0.get(&outline.formation).copied();
            let rect_on = |side: Facing| rect_beside(outline, size, heading(side));
            let mut sides = [rear].into_iter().chain(last_side).chain(rear.nearest_first());

            let rect = match sides.find(|&side| is_free(scene, rect_on(side), outlines, &placed)) {
                Some(side) => {
                    self.0.insert(outline.formation, side);
                    rect_on(side)
                }
                None => Rect::from_center_size(rect_on(rear).center().lerp(outline.bounds.center(), 0.4), size),
            };
            if is_in_view_and_alone(scene, rect, &placed) {
                banner.rect = Rect::from_min_size(rect.min.round(), size);
                placed.push(banner);
            }
        }
        placed
    }
}

/// The banner has its final size, but has still to be moved to a free place.
fn banner_of(battle: &Battle, outline: &Outline) -> Banner {
    let formation = &battle[outline.formation];
    let name = shortened(&battle.label(outline.formation.into()));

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
        foot: outline.bounds.center(),
        side: formation.side,
        count: outline.member_count,
        name,
        gauges,
        tag,
        is_selected: outline.is_selected,
    }
}

/// A long name loses its middle, since its end is often what tells it from its neighbours'.
fn shortened(name: &str) -> String {
    const KEPT_AT_THE_END: usize = 6;

    let letters: Vec<char> = name.chars().collect();
    if letters.len() <= MAX_NAME_LENGTH {
        return name.to_owned();
    }
    let start = String::from_iter(&letters[..MAX_NAME_LENGTH - KEPT_AT_THE_END - 1]);
    let end = String::from_iter(&letters[letters.len() - KEPT_AT_THE_END..]);
    format!("{start}…{end}")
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

/// Slides a rectangle out from the middle of a formation until it is clear of it.
fn rect_beside(outline: &Outline, size: Vec2, direction: Vec2) -> Rect {
    const STEP: f32 = 4.0;
    const MAX_STEPS: u32 = 400;

    let rect_at = |distance: f32| Rect::from_center_size(outline.bounds.center() + direction * distance, size);
    let mut distances = (0..MAX_STEPS).map(|step| STEP * step as f32);
    let clear_distance = distances.find(|&distance| !outline.overlaps(rect_at(distance).expand(4.0)));
    rect_at(clear_distance.unwrap_or(0.0))
}

/// Whether a rectangle is in view, and clear of other banners and of panels.
fn is_in_view_and_alone(scene: &Scene, rect: Rect, placed: &[Banner]) -> bool {
    scene.camera.focus.contains_rect(rect)
        && !placed.iter().any(|banner| banner.rect.expand(2.0).intersects(rect))
        && !scene.covered.iter().any(|panel| panel.intersects(rect))
}

/// Whether it is also clear of formations and units.
fn is_free(scene: &Scene, rect: Rect, outlines: &[Outline], placed: &[Banner]) -> bool {
    is_in_view_and_alone(scene, rect, placed)
        && !outlines.iter().any(|outline| outline.overlaps(rect.expand(2.0)))
        && !covers_a_unit(scene, rect)
}

fn covers_a_unit(scene: &Scene, rect: Rect) -> bool {
    let tiles = scene.camera.tiles_under(rect);
    scene.battle.occupancy().within(tiles, SideSet::ALL).next().is_some()
}
