//! Small pictures of scenarios, for the start screen.

use crate::files::Document;
use crate::history::Summary;
use crate::platform::{Done, IS_PAGE, Job, Work};
use crate::project::Opened;
use crate::rules::{Battle, Fault};
use crate::script::{Library, LoadOptions, is_shared_file, without_printing};
use crate::ui::render::animation::Animation;
use crate::ui::render::camera::Camera;
use crate::ui::render::canvas::Image;
use crate::ui::render::marks::Mark;
use crate::ui::render::raster;
use crate::ui::render::renderer::Renderer;
use crate::ui::render::scene::Scene;
use crate::ui::theme::GOLD_INK;
use egui::{Pos2, Rect, vec2};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// In pixels.
pub const SIZE: [usize; 2] = [464, 260];

#[derive(Serialize, Deserialize)]
pub enum Source {
    /// A scenario or a save.
    Text(Document),
    /// A file that has yet to be read.
    File(PathBuf),
    /// There is no picture, and this is said instead.
    Words(String),
}

pub struct Thumbnail {
    /// Its source's place in the list.
    pub index: usize,
    /// What it shows, in a sentence, or why it does not open.
    pub caption: String,
    pub image: Option<Image>,
}

/// Each piece is one picture.
#[derive(Serialize, Deserialize)]
struct Drawing {
    library: Library,
    options: LoadOptions,
    sources: Vec<Source>,
}

impl Work for Drawing {
    /// The caption, and the pixels.
    type Output = (String, Option<Vec<[u8; 4]>>);

    const IS_URGENT: bool = true;

    fn pieces(&self) -> u64 {
        self.sources.len() as u64
    }

    fn work_on(&self, piece: u64, _stop: &AtomicBool) -> Result<Self::Output, Vec<Fault>> {
        let document = match &self.sources[piece as usize] {
            Source::Text(document) => document.clone(),
            Source::File(path) => Opened::find(&self.library, path)?,
            Source::Words(words) => return Ok((words.clone(), None)),
        };
        let (caption, image) = without_printing(|| draw(&self.library, &self.options, &document))?;
        Ok((caption, Some(image.pixels)))
    }
}

/// Pictures that are being drawn. The drawing stops when this is dropped.
pub struct Thumbnails(Job<Drawing>);

impl Thumbnails {
    pub fn start(library: Library, options: LoadOptions, mut sources: Vec<Source>) -> Self {
        for source in &mut sources {
            let Source::File(path) = source else { continue };
            if is_shared_file(path) {
                // Drawing it would run a stranger's mods before the user has chosen to.
                *source = Source::Words("A shared battle, which has its own mods in it.".to_owned());
            } else if IS_PAGE {
                // A Web Worker cannot read the page's files.
                *source =
                    Opened::find(&library, path).map_or_else(|fault| Source::Words(refusal(&fault)), Source::Text);
            }
        }
        Self(Job::start(Drawing { library, options, sources }))
    }

    pub fn take(&mut self) -> Option<Thumbnail> {
        let Done { piece, result } = self.0.take()?;
        let (caption, pixels) = result.unwrap_or_else(|faults| (refusal(&faults[0]), None));
        Some(Thumbnail { index: piece as usize, caption, image: pixels.map(|pixels| Image::new(SIZE, pixels)) })
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }
}

fn refusal(fault: &Fault) -> String {
    format!("It does not open: {}", fault.message)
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

fn draw(library: &Library, options: &LoadOptions, document: &Document) -> Result<(String, Image), Vec<Fault>> {
    let opened = Opened::parse(document)?;
    let (rules, loaded) = opened.load(library, options)?;
    let started = opened.start(&rules, &loaded.saved_mods())?;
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
