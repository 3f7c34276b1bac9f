//! Images in, an animated GIF out.

use crate::rules::Fault;
use crate::ui::render::canvas::Image;
use color_quant::NeuQuant;
use rustc_hash::FxHashMap;

/// The palette's last index is transparent, and stands for a pixel that is as it was in the frame before.
const UNCHANGED: u8 = 255;

pub struct GifWriter {
    encoder: gif::Encoder<Vec<u8>>,
    palette: NeuQuant,
    /// The palette's index for each colour that has been met.
    indices: FxHashMap<[u8; 4], u8>,
    /// The index that each pixel now shows.
    shown: Vec<u8>,
}

fn to_fault(error: gif::EncodingError) -> Fault {
    Fault::new(error.to_string())
}

/// Pixels that are not bare ground count for much more, or the troops would be drawn in shades of grass.
fn palette_for(sample: &Image, ground: &Image) -> NeuQuant {
    let mut weighted = Vec::new();
    for (index, pixel) in sample.pixels.iter().enumerate() {
        if *pixel != ground.pixels[index] {
            weighted.extend([*pixel; 3]);
        } else if index % 7 == 0 {
            weighted.push(*pixel);
        }
    }
    NeuQuant::new(1, UNCHANGED.into(), weighted.as_flattened())
}

impl GifWriter {
    /// The palette is made for `sample`. `ground` is the same picture without its troops.
    pub fn new(sample: &Image, ground: &Image) -> Result<Self, Fault> {
        let palette = palette_for(sample, ground);
        let [width, height] = sample.size.map(|side| side as u16);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette.color_map_rgb()).map_err(to_fault)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(to_fault)?;
        Ok(Self { encoder, palette, indices: FxHashMap::default(), shown: vec![UNCHANGED; sample.pixels.len()] })
    }

    /// `delay` is in hundredths of a second.
    pub fn add(&mut self, image: &Image, delay: u16) -> Result<(), Fault> {
        let mut changes = Vec::with_capacity(image.pixels.len());
        for (pixel, shown) in image.pixels.iter().zip(&mut self.shown) {
            let index = *self.indices.entry(*pixel).or_insert_with(|| self.palette.index_of(pixel) as u8);
            changes.push(if *shown == index { UNCHANGED } else { index });
            *shown = index;
        }
        let [width, height] = image.size.map(|side| side as u16);
        let mut frame = gif::Frame::from_indexed_pixels(width, height, changes, Some(UNCHANGED));
        frame.delay = delay;
        frame.dispose = gif::DisposalMethod::Keep;
        self.encoder.write_frame(&frame).map_err(to_fault)
    }

    pub fn finish(self) -> Result<Vec<u8>, Fault> {
        self.encoder.into_inner().map_err(to_fault)
    }
}
