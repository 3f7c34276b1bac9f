//! Background work in Web Workers. `web/src/jobs.js` hands the pieces out.

use crate::platform::page::bridge::{MAIN_INBOX, acies_stop_job, finish_piece, start_job, take_message};
use crate::platform::work::{Done, Work, do_piece, from_bytes, to_bytes};
use crate::rules::Fault;
use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::atomic::AtomicBool;

thread_local! {
    /// The work of which this Web Worker last did a piece.
    static LATEST_WORK: RefCell<Box<dyn Any>> = RefCell::new(Box::new(()));
}

/// This runs in a Web Worker. Nothing can set a flag there while it runs, so the page stops it by ending the worker.
extern "C" fn work_in_worker<W: Work>(piece: u32, is_new: bool) {
    if is_new {
        let bytes = take_message(MAIN_INBOX).expect("new work comes with its bytes");
        LATEST_WORK.set(Box::new(from_bytes::<W>(&bytes)));
    }
    let result = LATEST_WORK.with_borrow(|work| {
        let work: &W = work.downcast_ref().expect("the page says when the work is new");
        do_piece(work, piece.into(), &AtomicBool::new(false))
    });
    finish_piece(&to_bytes(&result));
}

pub struct Running<W> {
    job: u32,
    work: PhantomData<W>,
}

impl<W: Work> Running<W> {
    pub fn start(work: W) -> Self {
        let job = start_job(work_in_worker::<W>, &to_bytes(&work), work.pieces() as u32, W::IS_URGENT);
        Self { job, work: PhantomData }
    }

    /// A message is the number of a piece, and then its result. The result is missing if its worker crashed.
    pub fn take(&mut self) -> Option<Done<W>> {
        let message = take_message(self.job)?;
        let (number, bytes) = message.split_first_chunk()?;
        let result = if bytes.is_empty() {
            Err(Fault::new("the browser could not finish the work, and may have run out of memory").into())
        } else {
            from_bytes(bytes)
        };
        Some(Done { piece: u32::from_le_bytes(*number).into(), result })
    }
}

impl<W> Drop for Running<W> {
    fn drop(&mut self) {
        acies_stop_job(self.job);
    }
}
