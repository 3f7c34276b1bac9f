//! Draws the layers of a scene in order.

use std::rc::Rc;
use std::time::Duration;

use crate::rules::Battle;
use crate::rules::cache::SideSet;
use crate::rules::state::UnitId;
use crate::script::Library;
use crate::ui::render::art::Art;
use crate::ui::render::banners::BannerPlaces;
use crate::ui::render::canvas::Canvas;
use crate::ui::render::corpses::draw_corpses;
use crate::ui::render::drawings::Drawings;
use crate::ui::render::effects::draw_effects;
use crate::ui::render::fog::Fog;
use crate::ui::render::ground::Ground;
use crate::ui::render::mark_shapes::{Layer, caption_scores, draw_marks};
use crate::ui::render::outlines::outlines_of;
use crate::ui::render::picture::Picture;
use crate::ui::render::scene::Scene;
use crate::ui::render::units::draw_units;

/// Units this many tiles outside the view are drawn too, because their animation may still be inside it.
const VIEW_MARGIN: u32 = 8;

/// Holds the caches that last from one picture to the next.
#[derive(Default)]
pub struct Renderer {
    art: Option<Rc<Art>>,
    /// The revision of the rules that `art` was made from.
    art_revision: u64,
    ground: Ground,
    fog: Fog,
    banner_places: BannerPlaces,
    pub drawings: Drawings,
}

impl Renderer {
    /// The art for the battle's rules. It is made again whenever their revision changes.
    pub fn art(&mut self, battle: &Battle, library: &Library, rules_revision: u64) -> Rc<Art> {
        if self.art_revision != rules_revision {
            self.art_revision = rules_revision;
            self.art = None;
        }
        let art = self.art.get_or_insert_with(|| Rc::new(Art::new(battle.rules(), library)));
        Rc::clone(art)
    }

    /// Spends about `time_limit` at most on painting ground, and leaves the rest of it for later pictures.
    pub fn picture(&mut self, scene: &Scene, library: &Library, time_limit: Duration) -> Picture {
        let art = self.art(scene.battle, library, scene.rules_revision());
        let (ground, is_finished) = self.ground.patches(scene, &art, time_limit);
        let units = units_in_view(scene);

        let mut canvas = Canvas::default();
        let mut captions = Vec::new();
        draw_corpses(scene, &art, &mut canvas);
        self.fog.draw(scene, &mut canvas);
        self.drawings.draw(scene, &mut canvas, &mut captions);
        let outlines = outlines_of(scene, &units);
        for outline in &outlines {
            outline.draw(scene, &mut canvas);
        }
        draw_marks(scene, &art, &mut canvas, Layer::UnderUnits);
        draw_units(scene, &art, &units, &mut canvas);
        draw_marks(scene, &art, &mut canvas, Layer::OverUnits);
        caption_scores(scene, &mut captions);
        draw_effects(scene, &art, &mut canvas, &mut captions);

        let banners = self.banner_places.place(scene, &outlines);
        Picture { ground, canvas, art, banners, captions, is_finished }
    }
}

/// The units are sorted, so that two that overlap are drawn in the same order in every frame.
fn units_in_view(scene: &Scene) -> Vec<UnitId> {
    let area = scene.camera.visible().grown(VIEW_MARGIN);
    let mut units: Vec<UnitId> = scene.battle.occupancy().within(area, SideSet::ALL).map(|found| found.unit).collect();
    units.sort_unstable();
    units
}
