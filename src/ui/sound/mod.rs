//! What the player hears. Nothing here needs a sound device: `platform` hands the mix to one.

pub mod mixer;
pub mod soundscape;
mod stock;
mod synthesis;
