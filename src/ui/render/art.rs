//! Decides how each type of unit and terrain looks.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::rules::content::{Category, Id, Ruleset, Sprite, Stat, Terrain, UnitType, Weapon, WeaponType};
use crate::script::Library;
use crate::ui::render::canvas::{Cell, Image};
use crate::ui::render::sprite_sheet::SheetBuilder;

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
}

impl Art {
    pub fn new(rules: &Ruleset, library: &Library) -> Self {
        let mut sheet = SheetBuilder::default();
        let mut looks = FxHashMap::default();
        for unit in rules.units.iter() {
            let mut look = look_of(unit);
            if let Some(image) = custom_image(library, unit.sprite.as_ref()) {
                look.emblem = sheet.add_emblem(image);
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

        Self { sheet: Rc::new(sheet.build()), looks, surfaces }
    }

    /// A type that is no longer in the rules is drawn as an unarmed man.
    pub fn look(&self, unit: Id) -> Look {
        match self.looks.get(&unit) {
            Some(&look) => look,
            None => Look { mount: Mount::Foot, gear: Gear::Satchel, is_leader: false, emblem: None },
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

fn main_weapon(unit: &UnitType) -> Option<&WeaponType> {
    let preferred = unit.weapons.iter().find(|weapon| Some(weapon.kind) == unit.weapon);
    preferred.or(unit.weapons.first())
}

/// A stat as the main weapon gives it, or else as the unit does.
fn base_stat(unit: &UnitType, stat: Stat) -> f64 {
    let of_weapon = main_weapon(unit).and_then(|weapon| weapon.stat(stat));
    let of_unit = stat.position().map(|index| unit.stats[index]);
    of_weapon.or(of_unit).unwrap_or(0.0)
}

/// The name of a stock sprite says what to draw. Whatever it leaves open is guessed from the unit's stats.
fn look_of(unit: &UnitType) -> Look {
    let mount = mount_of(unit);
    Look { mount, gear: gear_of(unit, mount), is_leader: unit.category == Category::Lead, emblem: None }
}

fn mount_of(unit: &UnitType) -> Mount {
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
    let Some(weapon) = main_weapon(unit) else { return Gear::Satchel };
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
