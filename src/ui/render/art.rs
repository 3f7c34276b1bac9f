//! How each type of unit and terrain looks, and the one sheet that holds every picture.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::canvas::{CELL, COLUMNS, Cell, Image};
use crate::rules::content::{Category, Id, Ruleset, Sprite, Stat, Terrain, UnitType, Weapon};
use crate::script::Library;

const MOST_CELLS: usize = 64 * COLUMNS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mount {
    Foot,
    Horse,
    Chariot,
    Elephant,
    Engine,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gear {
    Sword,
    Spear,
    Bow,
    Javelin,
    Gun,
    Satchel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub mount: Mount,
    pub gear: Gear,
    pub leads: bool,
    /// A mod's own picture, which takes the figure's place.
    pub emblem: Option<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Cover {
    Plain,
    Trees,
    Water,
    Boulders,
}

#[derive(Clone)]
pub struct Surface {
    pub colour: [f32; 3],
    pub cover: Cover,
    /// A mod's own picture, laid on each tile.
    pub texture: Option<Rc<Image>>,
}

pub struct Art {
    pub sheet: Rc<Image>,
    looks: FxHashMap<Id, Look>,
    surfaces: FxHashMap<Id, Surface>,
}

/// A stock sprite's name says what to draw. With none, the stats do.
fn look_of(unit: &UnitType) -> Look {
    let stock = unit.sprite.as_ref().map_or("", |sprite| sprite.file.as_str());
    let main = unit.weapons.iter().find(|weapon| Some(weapon.kind) == unit.weapon).or(unit.weapons.first());
    let stat = |stat: Stat| {
        main.and_then(|weapon| weapon.stat(stat)).or(stat.position().map(|at| unit.stats[at])).unwrap_or(0.0)
    };
    let mount = match stock {
        "horse" | "horse_bow" => Mount::Horse,
        "wheel" => Mount::Chariot,
        "elephant" => Mount::Elephant,
        "catapult" => Mount::Engine,
        "" if stat(Stat::Speed) >= 6.0 => Mount::Horse,
        _ => Mount::Foot,
    };
    let gear = match main.map(|weapon| weapon.kind) {
        None => Gear::Satchel,
        Some(Weapon::Missile) if matches!(stock, "javelin" | "pilum") => Gear::Javelin,
        Some(Weapon::Missile) if matches!(stock, "" | "bow" | "horse_bow") => Gear::Bow,
        Some(Weapon::Missile) => Gear::Gun,
        Some(Weapon::Melee) if stock == "spear" || stat(Stat::Range) >= 2.0 || mount != Mount::Foot => Gear::Spear,
        Some(Weapon::Melee) => Gear::Sword,
    };
    Look { mount, gear, leads: unit.category == Category::Lead, emblem: None }
}

fn cover_of(terrain: &Terrain) -> Cover {
    match (terrain.sprite.as_ref().map_or("", |sprite| sprite.file.as_str()), terrain.passable, terrain.hides) {
        ("forest", ..) | ("", true, true) => Cover::Trees,
        ("water", ..) | ("", false, false) => Cover::Water,
        ("rock", ..) | ("", false, true) => Cover::Boulders,
        _ => Cover::Plain,
    }
}

fn decoded(bytes: &[u8]) -> Option<Image> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    let mut reader = decoder.read_info().ok()?;
    let mut samples = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut samples).ok()?;
    let pixel = |samples: &[u8]| match *samples {
        [red, green, blue, alpha] => [red, green, blue, alpha],
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => [0; 4],
    };
    let pixels = samples[..frame.buffer_size()].chunks(frame.color_type.samples()).map(pixel).collect();
    Some(Image::new([frame.width as usize, frame.height as usize], pixels))
}

/// At a point of the square from -1 to 1.
type Painting = Box<dyn Fn(f32, f32) -> [u8; 4]>;

/// In the order of `Cell`'s constants. They stop short of the rim, so that a small one is still round.
fn stock_paintings() -> Vec<Painting> {
    fn shape(paint: fn(f32, f32, f32) -> (f32, f32)) -> Painting {
        Box::new(move |x, y| {
            let (light, opacity) = paint(x, y, x.hypot(y));
            [light, light, light, opacity].map(|share| (255.0 * share.clamp(0.0, 1.0)) as u8)
        })
    }
    fn within(radius: f32, from_centre: f32) -> f32 {
        ((radius - from_centre) * CELL as f32 / 2.0 + 0.5).clamp(0.0, 1.0)
    }
    vec![
        shape(|_, _, r| (1.0, within(0.88, r))),
        shape(|_, _, r| (1.0, (1.0 - r * r).max(0.0).powi(2))),
        shape(|_, _, r| (1.05 - 0.45 * r * r, within(0.88, r))),
        shape(|_, _, r| (1.0, within(0.88, r) - within(0.76, r))),
        shape(|x, y, r| (1.0, (within(0.88, r) - within(0.74, r)) * f32::from((8.0 * y.atan2(x)).sin() > -0.4))),
    ]
}

impl Art {
    pub fn new(rules: &Ruleset, library: &Library) -> Self {
        let own = |sprite: &Option<Sprite>| {
            decoded(library.sprite(sprite.as_ref().filter(|own| own.file.ends_with(".png"))?)?)
        };
        let mut paintings = stock_paintings();
        let mut looks = FxHashMap::default();
        for unit in rules.units.iter() {
            let emblem = own(&unit.sprite).filter(|_| paintings.len() < MOST_CELLS).map(|image| {
                paintings.push(Box::new(move |x, y| {
                    let [x, y] =
                        [(x, 0), (y, 1)].map(|(along, axis)| ((along + 1.0) / 2.0 * image.size[axis] as f32) as usize);
                    image.pixels[y * image.size[0] + x]
                }));
                Cell(paintings.len() - 1)
            });
            looks.insert(unit.about.id, Look { emblem, ..look_of(unit) });
        }
        let size = [CELL * COLUMNS, CELL * paintings.len().div_ceil(COLUMNS).next_power_of_two()];
        let pixel = |at: usize| {
            let x = at % size[0];
            let y = at / size[0];
            let within = |along: usize| ((along % CELL) as f32 + 0.5) / CELL as f32 * 2.0 - 1.0;
            paintings.get(y / CELL * COLUMNS + x / CELL).map_or([255, 255, 255, 0], |paint| paint(within(x), within(y)))
        };
        let surface = |terrain: &Terrain| {
            let surface = Surface {
                colour: terrain.colour.map(f32::from),
                cover: cover_of(terrain),
                texture: own(&terrain.sprite).map(Rc::new),
            };
            (terrain.about.id, surface)
        };
        let sheet = Rc::new(Image::new(size, (0..size[0] * size[1]).map(pixel).collect()));
        Self { sheet, looks, surfaces: rules.terrains.iter().map(surface).collect() }
    }

    pub fn look(&self, unit: Id) -> Look {
        self.looks.get(&unit).copied().unwrap_or(Look {
            mount: Mount::Foot,
            gear: Gear::Satchel,
            leads: false,
            emblem: None,
        })
    }

    pub fn surface(&self, terrain: Id) -> Surface {
        self.surfaces.get(&terrain).cloned().unwrap_or(Surface {
            colour: [128.0; 3],
            cover: Cover::Plain,
            texture: None,
        })
    }
}
