//! Decides how each type of unit and terrain looks.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::rules::content::{Category, Id, Looks, Ruleset, Sprite, Stat, Terrain, UnitType, Weapon};
use crate::script::Library;
use crate::ui::render::canvas::{Cell, Image};
use crate::ui::render::sprite_sheet::{Cutout, SheetBuilder};

/// A unit with no sprite is drawn as a rider if it is at least this fast.
const MIN_RIDER_SPEED: f64 = 6.0;
/// A melee weapon is drawn as a spear if it reaches at least this far.
const MIN_SPEAR_RANGE: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mount {
    Foot,
    Horse,
    Chariot,
    Elephant,
    SiegeEngine,
}

/// What a soldier is drawn carrying.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gear {
    Sword,
    Spear,
    Bow,
    Javelin,
    Gun,
    /// The gear of a unit that has no weapon.
    Satchel,
}

/// How a type of unit is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub mount: Mount,
    pub gear: Gear,
    pub is_leader: bool,
    /// A mod's own picture, which is drawn instead of a soldier.
    pub emblem: Option<Cell>,
    pub figure: Option<OwnFigure>,
    pub flies: bool,
}

/// A mod's picture of a whole unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OwnFigure {
    pub body: Cutout,
    /// What is drawn over the body in the side's colour.
    pub livery: Cutout,
    /// In tiles.
    pub size: f32,
}

/// What is painted on a terrain besides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Cover {
    Plain,
    Trees,
    Water,
    Boulders,
}

/// How a type of terrain is painted.
#[derive(Clone)]
pub struct Surface {
    pub colour: [f32; 3],
    pub cover: Cover,
    /// A mod's own picture, which is laid on each tile.
    pub texture: Option<Rc<Image>>,
}

pub struct Art {
    /// The sprite sheet that every `Cell` refers to.
    pub sheet: Rc<Image>,
    looks: FxHashMap<Id, Look>,
    surfaces: FxHashMap<Id, Surface>,
    /// The missiles and effects of weapons and skills.
    cutouts: BTreeMap<Sprite, Cutout>,
}

impl Art {
    pub fn new(rules: &Ruleset, library: &Library) -> Self {
        let mut sheet = SheetBuilder::default();
        let mut looks = FxHashMap::default();
        for unit in rules.units.iter() {
            let mut look = look_of(unit);
            if let Some(image) = custom_image(library, unit.sprite.as_ref()) {
                look.emblem = sheet.add(image).map(|emblem| emblem.cell);
            }
            if let Some(image) = custom_image(library, unit.figure.as_ref()) {
                look.figure = own_figure(&mut sheet, &image, unit.figure_size as f32);
            }
            looks.insert(unit.about.id, look);
        }

        let mut surfaces = FxHashMap::default();
        for terrain in rules.terrains.iter() {
            let surface = Surface {
                colour: terrain.colour.map(f32::from),
                cover: cover_of(terrain),
                texture: custom_image(library, terrain.sprite.as_ref()).map(Rc::new),
            };
            surfaces.insert(terrain.about.id, surface);
        }

        let mut cutouts = BTreeMap::new();
        let of_weapons = rules.units.iter().flat_map(|unit| &unit.weapons).map(|weapon| &weapon.looks);
        for Looks { missile, effect, .. } in of_weapons.chain(rules.skills.iter().map(|skill| &skill.looks)) {
            for sprite in missile.iter().chain(effect) {
                if !cutouts.contains_key(sprite)
                    && let Some(cutout) = custom_image(library, Some(sprite)).and_then(|image| sheet.add(image))
                {
                    cutouts.insert(sprite.clone(), cutout);
                }
            }
        }

        Self { sheet: Rc::new(sheet.build()), looks, surfaces, cutouts }
    }

    pub fn cutout(&self, sprite: &Sprite) -> Option<Cutout> {
        self.cutouts.get(sprite).copied()
    }

    /// A type that is no longer in the rules is drawn as an unarmed man.
    pub fn look(&self, unit: Id) -> Look {
        match self.looks.get(&unit) {
            Some(&look) => look,
            None => Look {
                mount: Mount::Foot,
                gear: Gear::Satchel,
                is_leader: false,
                emblem: None,
                figure: None,
                flies: false,
            },
        }
    }

    /// A terrain that is no longer in the rules is painted grey.
    pub fn surface(&self, terrain: Id) -> Surface {
        match self.surfaces.get(&terrain) {
            Some(surface) => surface.clone(),
            None => Surface { colour: [128.0; 3], cover: Cover::Plain, texture: None },
        }
    }
}

/// The name of a stock sprite or the path of a mod's file. It is empty if there is no sprite.
fn sprite_name(sprite: Option<&Sprite>) -> &str {
    sprite.map_or("", |sprite| sprite.file.as_str())
}

/// Magenta in a figure stands for its side's colour. A figure with none is tinted all over.
fn own_figure(sheet: &mut SheetBuilder, image: &Image, size: f32) -> Option<OwnFigure> {
    let is_magenta =
        |&[red, green, blue, alpha]: &[u8; 4]| alpha > 0 && red.abs_diff(blue) <= red / 8 && green < red / 2;
    let has_magenta = image.pixels.iter().any(is_magenta);

    let mut body = Vec::new();
    let mut livery = Vec::new();
    for pixel in &image.pixels {
        let [red, green, blue, alpha] = *pixel;
        let brightness = red.max(green).max(blue);
        let tint = if is_magenta(pixel) {
            alpha
        } else if has_magenta {
            0
        } else {
            alpha / 2
        };
        body.push(if is_magenta(pixel) { [green, green, green, alpha] } else { *pixel });
        livery.push([brightness, brightness, brightness, tint]);
    }
    let body = sheet.add(Image::new(image.size, body))?;
    let livery = sheet.add(Image::new(image.size, livery))?;
    Some(OwnFigure { body, livery, size })
}

/// A stat as the main weapon gives it, or else as the unit does.
fn base_stat(unit: &UnitType, stat: Stat) -> f64 {
    let of_weapon = unit.main_weapon().and_then(|weapon| weapon.stat(stat));
    let of_unit = stat.position().map(|index| unit.stats[index]);
    of_weapon.or(of_unit).unwrap_or(0.0)
}

/// The name of a stock sprite says what to draw. Whatever it leaves open is guessed from the unit's stats.
fn look_of(unit: &UnitType) -> Look {
    let mount = mount_of(unit);
    Look {
        mount,
        gear: gear_of(unit, mount),
        is_leader: unit.category == Category::Lead,
        emblem: None,
        figure: None,
        flies: unit.flies,
    }
}

pub fn mount_of(unit: &UnitType) -> Mount {
    match sprite_name(unit.sprite.as_ref()) {
        "horse" | "horse_bow" => Mount::Horse,
        "wheel" => Mount::Chariot,
        "elephant" => Mount::Elephant,
        "catapult" => Mount::SiegeEngine,
        "" if base_stat(unit, Stat::Speed) >= MIN_RIDER_SPEED => Mount::Horse,
        _ => Mount::Foot,
    }
}

fn gear_of(unit: &UnitType, mount: Mount) -> Gear {
    let Some(weapon) = unit.main_weapon() else { return Gear::Satchel };
    let sprite = sprite_name(unit.sprite.as_ref());
    match weapon.kind {
        Weapon::Missile => match sprite {
            "javelin" | "pilum" => Gear::Javelin,
            "" | "bow" | "horse_bow" => Gear::Bow,
            _ => Gear::Gun,
        },
        Weapon::Melee => {
            let has_long_reach = base_stat(unit, Stat::Range) >= MIN_SPEAR_RANGE;
            if sprite == "spear" || has_long_reach || mount != Mount::Foot { Gear::Spear } else { Gear::Sword }
        }
    }
}

/// The name of a stock sprite says what to paint. With no sprite, it is guessed from the terrain's rules.
fn cover_of(terrain: &Terrain) -> Cover {
    match sprite_name(terrain.sprite.as_ref()) {
        "forest" => Cover::Trees,
        "water" => Cover::Water,
        "rock" => Cover::Boulders,
        "" => guess_cover(terrain),
        _ => Cover::Plain,
    }
}

fn guess_cover(terrain: &Terrain) -> Cover {
    match terrain {
        Terrain { passable: true, hides: true, .. } => Cover::Trees,
        Terrain { passable: true, hides: false, .. } => Cover::Plain,
        Terrain { passable: false, hides: true, .. } => Cover::Boulders,
        Terrain { passable: false, hides: false, .. } => Cover::Water,
    }
}

/// The image of a sprite that is a mod's own PNG file. A stock sprite gives `None`, since only its name is used.
fn custom_image(library: &Library, sprite: Option<&Sprite>) -> Option<Image> {
    decode_png(library.sprite(sprite?)?)
}

fn decode_png(bytes: &[u8]) -> Option<Image> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    let mut reader = decoder.read_info().ok()?;
    let mut samples = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut samples).ok()?;

    let pixels = samples[..frame.buffer_size()].chunks(frame.color_type.samples()).map(to_rgba).collect();
    Some(Image::new([frame.width as usize, frame.height as usize], pixels))
}

fn to_rgba(samples: &[u8]) -> [u8; 4] {
    match *samples {
        [red, green, blue, alpha] => [red, green, blue, alpha],
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => [0; 4],
    }
}
