//! Turns a battle and a camera into a list of things to draw. Nothing here reads input or needs a display.

pub mod animation;
pub mod art;
pub mod banners;
pub mod camera;
pub mod canvas;
pub mod drawings;
mod effects;
mod fog;
pub mod gauges;
mod ground;
mod landscape;
mod mark_shapes;
pub mod marks;
mod noise;
mod outlines;
pub mod picture;
pub mod raster;
pub mod renderer;
pub mod scene;
pub mod soldiers;
mod sprite_sheet;
mod units;
