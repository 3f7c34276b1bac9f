//! The output of the renderer.

use std::rc::Rc;

use crate::ui::render::art::Art;
use crate::ui::render::banners::Banner;
use crate::ui::render::canvas::Canvas;
use crate::ui::render::ground::Patch;
use crate::ui::render::scene::Caption;

/// One frame of the field. Its layers are listed in the order in which they are drawn.
pub struct Picture {
    pub ground: Vec<Patch>,
    pub canvas: Canvas,
    /// Holds the sprite sheet that the canvas's quads refer to.
    pub art: Rc<Art>,
    pub banners: Vec<Banner>,
    pub captions: Vec<Caption>,
    /// False while some of the ground in view has still to be painted.
    pub is_finished: bool,
}
