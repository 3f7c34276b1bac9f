//! Work that is being done in the background, while the window goes on drawing.

use crate::platform::system::Running;
use crate::platform::work::{Done, Work, from_bytes, to_bytes};

/// The work stops when this is dropped.
pub struct Job<W: Work> {
    running: Running<W>,
    pieces: u64,
    taken: u64,
}

impl<W: Work> Job<W> {
    pub fn start(mut work: W) -> Self {
        // Unit tests copy everything as the page must, so that they fail if something is lost on the way.
        if cfg!(test) {
            work = from_bytes(&to_bytes(&work));
        }
        Self { pieces: work.pieces(), taken: 0, running: Running::start(work) }
    }

    /// Gives a piece that has been done, without waiting for one. They come in no certain order.
    pub fn take(&mut self) -> Option<Done<W>> {
        let mut done = self.running.take()?;
        if cfg!(test) {
            done.result = from_bytes(&to_bytes(&done.result));
        }
        self.taken += 1;
        Some(done)
    }

    /// Whether every piece has been taken.
    pub fn is_finished(&self) -> bool {
        self.taken == self.pieces
    }

    pub fn share_done(&self) -> f32 {
        self.taken as f32 / self.pieces.max(1) as f32
    }
}
