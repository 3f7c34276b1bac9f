//! The names of sounds. The engine only checks them, and the window plays them.

use crate::rules::content::Id;
use crate::rules::{Fault, string_enum};

string_enum! {
    /// The sounds that the window makes itself, unless a mod has a file of the same name.
    StockSound {
        March = "march",
        Hooves = "hooves",
        Clash = "clash",
        Volley = "volley",
        Thud = "thud",
        Charge = "charge",
        Waver = "waver",
        Rout = "rout",
        Rally = "rally",
        Victory = "victory",
        Defeat = "defeat",
        Click = "click",
        Order = "order",
        Refusal = "refusal",
    }
}

pub fn find_sound(name: &str, known: &[Id]) -> Result<Id, Fault> {
    match known.iter().find(|sound| sound.as_str() == name) {
        Some(&sound) => Ok(sound),
        None => {
            let fault = Fault::unknown("sound", name, known.iter().map(Id::as_str));
            let others = fault.hint.clone().unwrap_or_default();
            Err(fault.hint(format!("a mod's sound NAME is its file `sounds/NAME.wav`; {others}")))
        }
    }
}
