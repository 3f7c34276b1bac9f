//! Work that is done on other threads, so that the window goes on drawing.

pub mod clip;
pub mod judge;
pub mod lab_run;
pub mod odds;
pub mod odds_count;
pub mod planner;
pub mod price_run;
pub mod thread;
pub mod thumbnails;
