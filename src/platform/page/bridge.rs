//! The functions that the page's scripts give the program.
//!
//! Messages wait in numbered inboxes until the program takes them. Inbox 0 has the page's requests, and each job has
//! an inbox for its results. In a Web Worker, inbox 0 has the work.

#![allow(unsafe_code)]

pub const MAIN_INBOX: u32 = 0;

/// What a Web Worker calls to do a piece of work. It is told whether the work is not that of its last call.
pub type WorkerEntry = extern "C" fn(piece: u32, is_new: bool);

unsafe extern "C" {
    /// The length of the next message in an inbox, or -1 if there is none.
    safe fn acies_next_length(inbox: u32) -> i32;
    fn acies_take(inbox: u32, buffer: *mut u8);
    fn acies_tell(json: *const u8, json_length: usize, attachment: *const u8, attachment_length: usize);
    fn acies_start_job(entry: WorkerEntry, work: *const u8, length: usize, pieces: u32, is_urgent: bool) -> u32;
    pub safe fn acies_stop_job(job: u32);
    fn acies_finish_piece(result: *const u8, length: usize);
}

pub fn take_message(inbox: u32) -> Option<Vec<u8>> {
    let length = usize::try_from(acies_next_length(inbox)).ok()?;
    let mut message = vec![0; length];
    // SAFETY: the script writes the message whose length it has just given.
    unsafe { acies_take(inbox, message.as_mut_ptr()) };
    Some(message)
}

pub fn take_page_request() -> Option<Vec<u8>> {
    take_message(MAIN_INBOX)
}

pub fn tell_page(json: &str, attachment: &[u8]) {
    // SAFETY: the script only copies these bytes, and does so before it returns.
    unsafe { acies_tell(json.as_ptr(), json.len(), attachment.as_ptr(), attachment.len()) }
}

/// Gives the number of the job and of its inbox. `entry` is valid in a Web Worker too, since that runs the same module.
pub fn start_job(entry: WorkerEntry, work: &[u8], pieces: u32, is_urgent: bool) -> u32 {
    // SAFETY: the script only copies these bytes, and does so before it returns.
    unsafe { acies_start_job(entry, work.as_ptr(), work.len(), pieces, is_urgent) }
}

pub fn finish_piece(result: &[u8]) {
    // SAFETY: the script only copies these bytes, and does so before it returns.
    unsafe { acies_finish_piece(result.as_ptr(), result.len()) }
}
