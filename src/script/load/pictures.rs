//! Reading the fields that name a mod's pictures and sounds.

use crate::rules::Fault;
use crate::rules::content::{Id, Looks, STOCK_FIGURES, STOCK_GROUND, Sprite, find_sound};
use crate::script::mods::library::Library;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::LocatedValue;

/// A picture is a PNG file of the mod that names it.
pub fn read_picture(value: &LocatedValue, library: &Library) -> Result<Sprite, Fault> {
    read_file_or_name(value, library, "picture", &[])
}

/// A sprite is such a picture, or a stock name.
pub fn read_sprite(value: &LocatedValue, library: &Library) -> Result<Sprite, Fault> {
    read_file_or_name(value, library, "sprite", &[STOCK_FIGURES.as_slice(), &STOCK_GROUND].concat())
}

pub fn read_looks(fields: &mut Fields, library: &Library, sounds: &[Id]) -> Looks {
    Looks {
        missile: fields.get("missile", |value| read_picture(value, library)),
        effect: fields.get("effect", |value| read_picture(value, library)),
        sound: fields.get("sound", |value| find_sound(&value.string()?, sounds)),
    }
}

fn read_file_or_name(value: &LocatedValue, library: &Library, what: &str, names: &[&str]) -> Result<Sprite, Fault> {
    let sprite = Sprite { mod_id: value.place.mod_id().to_owned(), file: value.string()? };
    if names.contains(&sprite.file.as_str()) {
        return Ok(sprite);
    }

    let images = library.mods.get(&sprite.mod_id).map(|source| &source.images);
    let Some(image) = images.and_then(|images| images.get(&sprite.file)) else {
        let mut known: Vec<&str> = images.into_iter().flatten().map(|(file, _)| file.as_str()).collect();
        known.extend(names);
        let fault = Fault::unknown(what, &sprite.file, known);
        if fault.hint.is_some() {
            return Err(fault);
        }
        return Err(fault.hint("give the path of a PNG file within the mod, as in \"art/mage.png\""));
    };
    match image.problem() {
        Some(problem) => Err(Fault::new(format!("{} {problem}", sprite.file))),
        None => Ok(sprite),
    }
}
