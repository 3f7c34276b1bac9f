//! Small pictures of scenarios, for the start screen.

use crate::files::Document;
use crate::history::Summary;
use crate::project::Opened;
use crate::rules::{Battle, Fault, catch_panic};
use crate::script::{Library, LoadOptions};
use crate::ui::background::thread;
use crate::ui::render::animation::Animation;
use crate::ui::render::camera::Camera;
use crate::ui::render::canvas::Image;
use crate::ui::render::marks::Mark;
use crate::ui::render::raster;
use crate::ui::render::renderer::Renderer;
use crate::ui::render::scene::Scene;
use crate::ui::theme::GOLD_INK;
use egui::{Pos2, Rect, vec2};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// In pixels.
pub const SIZE: [usize; 2] = [464, 260];

pub enum Source {
    Scenario(Document),
    /// A scenario or a save that has yet to be read.
    File(PathBuf),
}

pub struct Thumbnail {
    /// Its source's place in the list.
    pub index: usize,
    /// What it shows, in a sentence, or why it does not open.
    pub caption: String,
    pub image: Option<Image>,
}

/// Draws the sources one by one, until nobody waits for them.
pub fn draw_in_background(library: Library, options: LoadOptions, sources: Vec<Source>) -> Receiver<Thumbnail> {
    let (sender, receiver) = channel();
    thread::spawn(move || {
        for (index, source) in sources.into_iter().enumerate() {
            let drawn = catch_panic("a scenario was being drawn", || draw(&library, &options, source));
            let thumbnail = match drawn.flatten() {
                Ok((caption, image)) => Thumbnail { index, caption, image: Some(image) },
                Err(fault) => Thumbnail { index, caption: format!("It does not open: {}", fault.message), image: None },
            };
            if sender.send(thumbnail).is_err() {
                return;
            }
        }
    });
    receiver
}

fn caption_of(opened: &Opened, battle: &Battle) -> String {
    let sides: Vec<String> =
        battle.sides().map(|side| format!("{} has {}", battle[side].name, battle.occupancy().living(side))).collect();
    let what = match &opened.save {
        Some(_) if battle.outcome().is_some() => Summary::headline_of(battle),
        Some(_) => format!("A battle on turn {}", battle.turn()),
        None if opened.scenario.challenge.is_some() => "A challenge".to_owned(),
        None => "A set-up".to_owned(),
    };
    format!("{what}. {}.", sides.join(", and "))
}

fn draw(library: &Library, options: &LoadOptions, source: Source) -> Result<(String, Image), Fault> {
    let first = |mut faults: Vec<Fault>| faults.swap_remove(0);
    let document = match source {
        Source::Scenario(document) => document,
        Source::File(path) => Opened::find(library, &path)?,
    };
    let opened = Opened::parse(&document)?;
    let (rules, loaded) = opened.load(library, options).map_err(first)?;
    let started = opened.start(&rules, &loaded.saved_mods()).map_err(first)?;
    let battle = started.game.battle();

    let mut camera = Camera::default();
    let whole = Rect::from_min_size(Pos2::ZERO, vec2(SIZE[0] as f32, SIZE[1] as f32));
    camera.frame(whole, whole.expand(12.0), battle.bounds());
    let scene = Scene {
        battle,
        revisions: (0, 0),
        camera,
        animation: &Animation::default(),
        selection: &BTreeSet::new(),
        watchers: None,
        marks: &Vec::from_iter(
            opened.scenario.challenge.iter().map(|challenge| Mark::Area(challenge.zone(), GOLD_INK)),
        ),
        covered: &[],
    };
    let picture = Renderer::default().picture(&scene, library, Duration::from_secs(5));
    Ok((caption_of(&opened, battle), raster::rasterise(&picture, SIZE)))
}
