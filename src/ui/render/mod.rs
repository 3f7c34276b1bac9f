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
pub mod gif_writer;
mod ground;
pub mod labels;
mod landscape;
mod mark_shapes;
pub mod marks;
mod noise;
mod outlines;
pub mod picture;
pub mod raster;
pub mod raster_shapes;
pub mod renderer;
pub mod scene;
pub mod soldiers;
pub mod sprite_sheet;
pub mod timing;
mod units;
