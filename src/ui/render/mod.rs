//! A battle and a camera in, plain drawables out. Nothing here reads input or needs a display.

pub mod animation;
pub mod art;
mod banners;
mod bodies;
pub mod camera;
pub mod canvas;
mod country;
mod drawings;
mod effects;
mod fog;
mod ground;
pub mod marks;
pub mod raster;
pub mod soldiers;

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use egui::Pos2;

pub use banners::{Banner, readings};
pub use drawings::Drawings;
pub use ground::Patch;

use self::animation::Animation;
use self::art::Art;
use self::camera::Camera;
use self::canvas::{Canvas, Ink};
use self::marks::Mark;
use crate::rules::Battle;
use crate::rules::cache::SideSet;
use crate::rules::combat::sight;
use crate::rules::state::{SideId, UnitId};
use crate::script::Library;

/// All that a picture of the field depends on.
pub struct Scene<'a> {
    /// As the player may know it.
    pub battle: &'a Battle,
    /// Of the rules and of the battle. What is slow to draw is kept until they change.
    pub revisions: (u64, u64),
    pub camera: Camera,
    pub animation: &'a Animation,
    pub selection: &'a BTreeSet<UnitId>,
    /// Under fog of war, the sides whose sight limits it.
    pub watchers: Option<&'a [SideId]>,
    pub marks: &'a [Mark],
    /// Where panels float, which is no place for a banner.
    pub covered: &'a [egui::Rect],
}

impl Scene<'_> {
    fn shows_tile(&self, tile: crate::grid::Tile) -> bool {
        self.watchers.is_none_or(|sides| sides.iter().any(|&side| sight::sees_tile(self.battle, side, tile)))
    }

    fn place_of(&self, unit: UnitId) -> Pos2 {
        self.camera.to_screen(self.animation.position(unit, self.battle[unit].at))
    }
}

pub struct Caption {
    pub at: Pos2,
    pub text: String,
    pub ink: Ink,
}

/// From the bottom up.
pub struct Picture {
    pub ground: Vec<Patch>,
    pub canvas: Canvas,
    pub art: Rc<Art>,
    pub banners: Vec<Banner>,
    pub captions: Vec<Caption>,
    /// False while some ground is still coarse.
    pub is_finished: bool,
}

/// What is kept from one picture to the next.
#[derive(Default)]
pub struct Renderer {
    art: Option<(u64, Rc<Art>)>,
    ground: ground::Ground,
    fog: fog::Fog,
    pub drawings: Drawings,
}

impl Renderer {
    pub fn art(&mut self, battle: &Battle, library: &Library, rules_revision: u64) -> Rc<Art> {
        self.art.take_if(|(revision, _)| *revision != rules_revision);
        Rc::clone(&self.art.get_or_insert_with(|| (rules_revision, Rc::new(Art::new(battle.rules(), library)))).1)
    }

    /// Ground is painted for no longer than `patience`, and the rest in later pictures.
    pub fn picture(&mut self, scene: &Scene, library: &Library, patience: Duration) -> Picture {
        let art = self.art(scene.battle, library, scene.revisions.0);
        let (ground, is_finished) = self.ground.patches(scene, &art, patience);
        let mut canvas = Canvas::default();
        let mut captions = Vec::new();
        let in_view = scene.battle.occupancy().within(scene.camera.visible().grown(8), SideSet::ALL);
        let mut units: Vec<UnitId> = in_view.map(|found| found.unit).collect();
        units.sort_unstable();

        soldiers::draw_fallen(scene, &mut canvas);
        self.fog.draw(scene, &mut canvas);
        self.drawings.draw(scene, &mut canvas, &mut captions);
        let bodies = bodies::in_view(scene, &units);
        bodies.iter().for_each(|body| body.draw(scene, &mut canvas));
        marks::draw(scene, &art, &mut canvas, false);
        soldiers::draw_all(scene, &art, &units, &mut canvas);
        marks::draw(scene, &art, &mut canvas, true);
        effects::draw(scene, &mut canvas, &mut captions);
        Picture { ground, canvas, art, banners: banners::place(scene, &bodies), captions, is_finished }
    }
}
