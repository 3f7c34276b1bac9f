//! What background work must be like, so that it can run on a thread or in a Web Worker.

use crate::rules::{Fault, catch_panic};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::atomic::AtomicBool;

/// A thread that runs mods needs this much stack for the deepest Lua that the limits allow.
pub const STACK_BYTES: usize = 16 << 20;

/// Work that comes in pieces, such as one battle for each seed. The pieces are begun in order, on several cores.
///
/// A Web Worker shares no memory and no files with the page. So the work must hold all that it needs, and both it and
/// its output are copied as bytes.
pub trait Work: Serialize + DeserializeOwned + Send + Sync + 'static {
    type Output: Serialize + DeserializeOwned + Send + 'static;

    /// Whether the user is waiting for it. Urgent work never queues behind other work.
    const IS_URGENT: bool = false;

    fn pieces(&self) -> u64;

    /// Once `stop` is set, nobody will read the result, so it may return early with anything.
    fn work_on(&self, piece: u64, stop: &AtomicBool) -> Result<Self::Output, Vec<Fault>>;
}

/// A piece that has been done.
pub struct Done<W: Work> {
    pub piece: u64,
    pub result: Result<W::Output, Vec<Fault>>,
}

/// A bug in background work must not cost the user his battle, so a panic becomes a fault.
pub(super) fn do_piece<W: Work>(work: &W, piece: u64, stop: &AtomicBool) -> Result<W::Output, Vec<Fault>> {
    catch_panic("working in the background", || work.work_on(piece, stop))?
}

/// Fields are written with their names, because some of the types leave out the fields that are empty.
pub(super) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("work and its output are plain data")
}

pub(super) fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> T {
    rmp_serde::from_slice(bytes).expect("the same program wrote these bytes")
}
