//! A battle as a GIF, drawn without a display.

use super::render::animation::Animation;
use super::render::camera::Camera;
use super::render::canvas::Image;
use super::render::{Renderer, Scene, raster};
use super::table::pace::pause_after;
use super::table::session::Session;
use super::{panels, theme};
use crate::files::Output;
use crate::grid::Rect;
use crate::history::{Replay, Step};
use crate::lab::Variant;
use crate::rules::state::Entry;
use crate::rules::{Battle, Fault};
use color_quant::NeuQuant;
use rustc_hash::FxHashMap;
use std::thread::JoinHandle;
use std::time::Duration;

/// In hundredths of a second.
const FRAME: u16 = 7;
const LAST_FRAME: u16 = 250;
/// A battle plays at this speed, or faster if it would last longer than so many seconds.
const SPEED: f64 = 1.0;
const LONGEST: f64 = 20.0;
const UNCHANGED: u8 = 255;

pub struct Clip {
    pub battle: Variant,
    /// The player's commands, and the turn and entry to stop at.
    pub steps: Vec<Step>,
    pub stop: Option<(u32, Option<Entry>)>,
    pub size: (u32, u32),
}

struct Reel {
    encoder: gif::Encoder<Vec<u8>>,
    palette: NeuQuant,
    known: FxHashMap<[u8; 4], u8>,
    shown: Vec<u8>,
}

impl Reel {
    /// What is not ground counts for more in the palette, or the troops would be drawn in shades of grass.
    fn new(frame: &Image, ground: &Image) -> Result<Self, gif::EncodingError> {
        let weight = |(at, pixel): (usize, &[u8; 4])| {
            std::iter::repeat_n(*pixel, if *pixel == ground.pixels[at] { usize::from(at % 7 == 0) } else { 3 })
        };
        let palette = NeuQuant::new(
            1,
            UNCHANGED.into(),
            frame.pixels.iter().enumerate().flat_map(weight).collect::<Vec<_>>().as_flattened(),
        );
        let mut encoder =
            gif::Encoder::new(Vec::new(), frame.size[0] as u16, frame.size[1] as u16, &palette.color_map_rgb())?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, palette, known: FxHashMap::default(), shown: vec![UNCHANGED; frame.pixels.len()] })
    }

    fn add(&mut self, frame: &Image, delay: u16) -> Result<(), gif::EncodingError> {
        let changed = |(pixel, shown): (&[u8; 4], &mut u8)| {
            let index = *self.known.entry(*pixel).or_insert_with(|| self.palette.index_of(pixel) as u8);
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        };
        let indices: Vec<u8> = frame.pixels.iter().zip(&mut self.shown).map(changed).collect();
        let frame =
            gif::Frame::from_indexed_pixels(frame.size[0] as u16, frame.size[1] as u16, indices, Some(UNCHANGED));
        self.encoder.write_frame(&gif::Frame { delay, dispose: gif::DisposalMethod::Keep, ..frame })
    }
}

impl Clip {
    pub const SIZE: (u32, u32) = (800, 450);

    /// The battle on the table as far as it has come, or all of it if it has not begun.
    pub(super) fn of(session: &Session) -> Self {
        let battle = session.battle();
        let record = session.game.record();
        let stop = battle.active().filter(|_| battle.turn() > 1).map(|entry| (battle.turn(), Some(entry)));
        let battle =
            Variant::new("", &session.library_in_force, &session.options_in_force, session.opened.scenario.clone());
        Self { battle, steps: record.steps.clone(), stop, size: Self::SIZE }
    }

    /// To the first free name in the working folder. Gives what to tell the user.
    pub(super) fn write_in_background(self) -> std::io::Result<JoinHandle<Result<String, Fault>>> {
        std::thread::Builder::new().stack_size(16 << 20).spawn(move || {
            crate::script::capture_printed();
            let gif = self.to_gif().map_err(|mut faults| faults.swap_remove(0))?;
            let name = (1..)
                .map(|number| format!("clip-{number}.gif"))
                .find(|name| !std::path::Path::new(name).exists())
                .unwrap_or_default();
            Output::Clip.write(name.as_ref(), &gif).map(|()| format!("Wrote {name}"))
        })
    }

    pub fn to_gif(&self) -> Result<Vec<u8>, Vec<Fault>> {
        let rules = self.battle.rules()?;
        let begin = || {
            Ok::<_, Vec<Fault>>(Replay::new(
                self.battle.begin(&rules, self.battle.scenario.settings().seed)?,
                &self.steps,
                self.stop,
            ))
        };
        let (seconds, area) = survey(begin()?)?;
        let size = [self.size.0 as usize, self.size.1 as usize];
        let whole = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size[0] as f32, size[1] as f32));
        let mut replay = begin()?;
        let mut animation = Animation::default();
        let mut renderer = Renderer::default();
        let camera = Camera::showing(whole, whole.with_min_y(34.0), area);
        let context = egui::Context::default();
        theme::apply(&context);
        let step = f64::from(FRAME) / 100.0 * SPEED.max(seconds / LONGEST);
        let mut wait = 0.6;
        let mut goes_on = true;
        let mut reel = None;
        let unwritable = |error: gif::EncodingError| Fault::new(error.to_string());
        loop {
            while goes_on && wait <= 0.0 {
                goes_on = replay.advance()?;
                wait += if goes_on { pause_after(replay.game(), &mut animation) } else { 0.0 };
            }
            let battle = replay.game().battle();
            let revisions = (0, replay.game().revision());
            let selection = &Default::default();
            let scene = Scene {
                battle,
                revisions,
                camera,
                animation: &animation,
                selection,
                watchers: None,
                marks: &[],
                covered: &[],
            };
            let mut picture = renderer.picture(&scene, &self.battle.library, Duration::MAX);
            let mut frame = raster::rasterise(&picture, size);
            let input = egui::RawInput { screen_rect: Some(whole), ..Default::default() };
            let words = context.run(input, |context| panels::caption_a_clip(context, battle, &picture)).shapes;
            raster::overlay(&mut frame, &context.tessellate(words, 1.0), &context.fonts(|fonts| fonts.image()));
            let reel = match &mut reel {
                Some(reel) => reel,
                None => {
                    picture.canvas.quads.clear();
                    reel.insert(Reel::new(&frame, &raster::rasterise(&picture, size)).map_err(unwritable)?)
                }
            };
            let is_last = !goes_on && !animation.is_running();
            reel.add(&frame, if is_last { LAST_FRAME } else { FRAME }).map_err(unwritable)?;
            if is_last {
                break;
            }
            animation.advance(step);
            wait -= step;
        }
        Ok(reel.map(|reel| reel.encoder.into_inner()).transpose().map_err(unwritable)?.unwrap_or_default())
    }
}

/// How long the battle takes to show, and the ground that it is fought on.
fn survey(mut replay: Replay) -> Result<(f64, Rect), Fault> {
    // Those who run would draw the picture out to the map's edge.
    let held = |battle: &Battle, area: Option<Rect>| {
        let fighting =
            battle.units().filter(|&unit| !crate::rules::stats::flees(battle, unit)).map(|unit| battle[unit].at);
        fighting.fold(area, |area, at| Some(area.map_or(Rect::at(at), |area| area.including(at))))
    };
    let mut seconds = 0.0;
    let mut turn = 0;
    let mut area = None;
    loop {
        let battle = replay.game().battle();
        if std::mem::replace(&mut turn, battle.turn()) != battle.turn() {
            area = held(battle, area);
        }
        if !replay.advance()? {
            return Ok((seconds, area.map_or(replay.game().battle().bounds(), |area| area.grown(1))));
        }
        seconds += pause_after(replay.game(), &mut Animation::default());
    }
}
