//! The field on the screen: where the camera is, what is selected and pointed at, and the picture of it all.

use crate::rules::Battle;
use crate::rules::state::{Entry, FormationId};
use crate::ui::documents::games::Games;
use crate::ui::documents::workspace::Workspace;
use crate::ui::input::controls::{Aim, Controls};
use crate::ui::input::gesture::Gesture;
use crate::ui::input::hints::Hints;
use crate::ui::input::pointer::Pointer;
use crate::ui::playback::control::Playback;
use crate::ui::render::animation::Animation;
use crate::ui::render::art::Art;
use crate::ui::render::camera::Camera;
use crate::ui::render::marks::Mark;
use crate::ui::render::picture::Picture;
use crate::ui::render::renderer::Renderer;
use crate::ui::render::scene::Scene;
use crate::ui::trace::trace;
use egui::Rect;
use std::rc::Rc;
use std::time::Duration;

/// How far a charge jolts the picture, in tiles, and at most in points.
const SHAKE: f32 = 0.09;
const MOST_SHAKE: f32 = 4.0;

/// What the battle is waiting for the player to do.
#[derive(Clone, Copy, PartialEq)]
enum Prompt {
    GiveOrders { turn: u32 },
    Play { turn: u32, entry: Entry },
}

pub struct Field {
    pub camera: Camera,
    pub pointer: Pointer,
    pub controls: Controls,
    pub has_fog: bool,
    pub hints: Hints,
    pub renderer: Renderer,
    /// The figures that the last picture was drawn with. Panels draw their tokens from them too.
    pub art: Rc<Art>,
    /// Whether some ground in the last picture was still coarse.
    pub is_painting: bool,
    /// Where each banner was in the last picture.
    banners: Vec<(Rect, FormationId)>,
    prompt: Option<Prompt>,
    traced_camera: Camera,
}

impl Field {
    pub fn new(workspace: &Workspace, has_fog: bool) -> Self {
        let mut renderer = Renderer::default();
        let art = renderer.art(workspace.games.battle(), &workspace.mods.in_force.library, workspace.revision());
        Self {
            camera: Camera::default(),
            pointer: Pointer::default(),
            controls: Controls::default(),
            has_fog,
            hints: Hints::default(),
            renderer,
            art,
            is_painting: true,
            banners: Vec::new(),
            prompt: None,
            traced_camera: Camera::default(),
        }
    }

    /// `free` is the part of the window that no panel is always over.
    pub fn place_camera(&mut self, context: &egui::Context, free: Rect, games: &Games) {
        self.camera.frame(context.content_rect(), free, games.battle().bounds());
        self.camera.density = context.pixels_per_point();
    }

    pub fn banner_under_pointer(&self) -> Option<FormationId> {
        let position = self.pointer.position?;
        let (_, formation) = self.banners.iter().find(|(rect, _)| rect.contains(position))?;
        Some(*formation)
    }

    /// A click on an enemy's banner, or on that of a formation to join, counts as one on its commander. Any other
    /// banner may just lie over the place that the selected troops are to go to.
    pub fn redirected_from_banner(&self, battle: &Battle, gesture: Gesture) -> Gesture {
        let pointed = self.banner_under_pointer().filter(|&formation| battle.state().knows(formation.into()));
        let Some(commander) = pointed.and_then(|formation| battle.commander(formation)) else { return gesture };
        let is_enemy =
            self.controls.selection.first().is_some_and(|&own| !battle.is_friend(battle[own].side, commander));
        if gesture.dragged.is_some() || !(is_enemy || self.controls.aim == Some(Aim::Join)) {
            return gesture;
        }
        let at = battle[commander].at;
        Gesture { from: at, to: at, trail: vec![at], ..gesture }
    }

    /// Selects whoever the battle is waiting for, once each time that it begins to wait.
    pub fn prompt(&mut self, games: &Games, playback: &Playback) {
        let battle = games.battle();
        let turn = battle.turn();
        let prompt = match playback.awaited(games) {
            Some(entry) => Some(Prompt::Play { turn, entry }),
            None if playback.awaits_orders(games) => Some(Prompt::GiveOrders { turn }),
            None => None,
        };
        if prompt == self.prompt {
            return;
        }

        self.prompt = prompt;
        match prompt {
            Some(Prompt::Play { entry: Entry { actor, phase }, .. }) => {
                trace(|| format!("waiting turn {turn} {phase} {} {}", battle.label(actor), battle.digest()));
                self.controls.select(battle, actor);
                self.camera.reveal(battle.state().place_of(actor));
            }
            Some(Prompt::GiveOrders { .. }) => trace(|| format!("waiting turn {turn} orders {}", battle.digest())),
            None => {}
        }
    }

    /// The player will be prompted again, even for what he was last prompted for.
    pub fn forget_prompt(&mut self) {
        self.prompt = None;
    }

    /// `heat` is drawn under the hints, and banners keep clear of `covered`. Ground that has come into view is painted
    /// for no longer than `painting_time`.
    pub fn picture(
        &mut self,
        workspace: &Workspace,
        animation: &Animation,
        heat: &[Mark],
        covered: &[Rect],
        painting_time: Duration,
    ) -> Picture {
        if self.traced_camera != self.camera {
            self.traced_camera = self.camera;
            trace(|| format!("board {:?} {}", self.camera.centre_of(Default::default()), self.camera.zoom));
        }

        let game = workspace.games.shown();
        let mut camera = self.camera;
        let is_seen = |tile| self.camera.visible().contains(tile) && game.is_in_sight(tile);
        camera.pan(animation.shake(is_seen) * (SHAKE * camera.zoom).min(MOST_SHAKE));
        let scene = Scene {
            battle: workspace.games.visible_battle(),
            revisions: (workspace.revision(), game.revision()),
            camera,
            animation,
            selection: &self.controls.selection,
            watchers: game.watchers(),
            marks: &[heat, &self.hints.guides, &self.hints.preview.marks].concat(),
            covered,
        };
        let picture = self.renderer.picture(&scene, &workspace.mods.in_force.library, painting_time);
        self.art = Rc::clone(&picture.art);
        self.is_painting = !picture.is_finished;
        self.banners = picture.banners.iter().map(|banner| (banner.rect, banner.formation)).collect();
        picture
    }
}
