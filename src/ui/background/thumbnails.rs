//! Small pictures of scenarios, for the start screen.

use crate::files::Document;
use crate::project::Opened;
use crate::rules::catch_panic;
use crate::script::{Library, LoadOptions, build_scenario};
use crate::ui::background::thread;
use crate::ui::render::animation::Animation;
use crate::ui::render::camera::Camera;
use crate::ui::render::canvas::Image;
use crate::ui::render::raster;
use crate::ui::render::renderer::Renderer;
use crate::ui::render::scene::Scene;
use egui::{Pos2, Rect, vec2};
use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// In pixels.
pub const SIZE: [usize; 2] = [464, 260];

pub struct Thumbnail {
    /// The scenario's place in the list.
    pub index: usize,
    /// A script gives its scenario a name and a description only when it is run, so they come with the picture.
    pub name: String,
    pub description: String,
    pub image: Image,
}

/// Draws the scenarios one by one. One that cannot be built is left out.
pub fn draw_in_background(library: Library, options: LoadOptions, scenarios: Vec<Document>) -> Receiver<Thumbnail> {
    let (sender, receiver) = channel();
    thread::spawn(move || {
        for (index, document) in scenarios.iter().enumerate() {
            let drawn = catch_panic("a scenario was being drawn", || draw(&library, &options, document, index));
            if let Ok(Some(thumbnail)) = drawn
                && sender.send(thumbnail).is_err()
            {
                return;
            }
        }
    });
    receiver
}

fn draw(library: &Library, options: &LoadOptions, document: &Document, index: usize) -> Option<Thumbnail> {
    let opened = Opened::parse(document).ok()?;
    let rules = library.load(&opened.load_options(library, options)).rules?;
    let scenario = build_scenario(&opened.scenario, &rules).ok()?;
    let battle = scenario.battle(&rules, document).ok()?;

    let mut camera = Camera::default();
    let whole = Rect::from_min_size(Pos2::ZERO, vec2(SIZE[0] as f32, SIZE[1] as f32));
    camera.frame(whole, whole.expand(12.0), battle.bounds());
    let scene = Scene {
        battle: &battle,
        revisions: (0, 0),
        camera,
        animation: &Animation::default(),
        selection: &BTreeSet::new(),
        watchers: None,
        marks: &[],
        covered: &[],
    };
    let picture = Renderer::default().picture(&scene, library, Duration::from_secs(5));
    let image = raster::rasterise(&picture, SIZE);
    Some(Thumbnail { index, name: scenario.name.clone(), description: scenario.description.clone(), image })
}
