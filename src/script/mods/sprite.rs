//! A mod's PNG file.

use serde::{Deserialize, Serialize};
use std::io::Cursor;
use std::sync::OnceLock;

const LARGEST_SIDE: u32 = 512;

#[derive(Serialize, Deserialize)]
pub struct SpriteFile {
    bytes: Vec<u8>,
    /// This is kept so that the many loads of a lab decode each file once.
    #[serde(skip)]
    problem: OnceLock<Option<String>>,
}

impl SpriteFile {
    pub fn new(bytes: &[u8]) -> Self {
        Self { bytes: bytes.to_vec(), problem: OnceLock::new() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Why it cannot be drawn, in words that follow its name.
    pub fn problem(&self) -> Option<&str> {
        self.problem.get_or_init(|| self.decode().err()).as_deref()
    }

    fn decode(&self) -> Result<(), String> {
        let mut decoder = png::Decoder::new(Cursor::new(&self.bytes));
        let header = decoder.read_header_info().map_err(|error| format!("is not a PNG file: {error}"))?;
        let (width, height) = header.size();
        if width.max(height) > LARGEST_SIDE {
            return Err("is past the limit of 512 × 512 pixels".to_owned());
        }

        let damaged = |error: png::DecodingError| format!("is cut short or damaged: {error}");
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
        reader.next_frame(&mut pixels).map_err(damaged)?;
        reader.finish().map_err(damaged)
    }
}
