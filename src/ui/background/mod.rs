//! Work that is done in the background, so that the window goes on drawing. Each kind is a `platform::Work`.

pub mod clip;
pub mod judge;
pub mod lab_run;
pub mod odds;
pub mod odds_count;
pub mod planner;
pub mod price_run;
pub mod rules_cache;
pub mod thumbnails;
