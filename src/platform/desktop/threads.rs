//! Background work on threads.

use crate::platform::work::{Done, STACK_BYTES, Work, do_piece};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex};
use thread_priority::{ThreadPriority, set_current_thread_priority};

type Task = Box<dyn FnOnce() + Send>;

/// Threads that take tasks strictly in turn. In a pool of `rayon`, a long job would keep a later one waiting.
struct Pool {
    queue: Sender<Task>,
    threads: usize,
}

static URGENT: LazyLock<Pool> = LazyLock::new(|| Pool::start(2, false));
static PATIENT: LazyLock<Pool> =
    LazyLock::new(|| Pool::start(std::thread::available_parallelism().map_or(1, usize::from), true));

impl Pool {
    fn start(threads: usize, gives_way: bool) -> Self {
        let (queue, tasks) = channel();
        let tasks = Arc::new(Mutex::new(tasks));
        for _ in 0..threads {
            let tasks = Arc::clone(&tasks);
            let run = move || {
                if gives_way {
                    // Where the system refuses this, the window only runs less smoothly.
                    let _ = set_current_thread_priority(ThreadPriority::Min);
                }
                while let Some(task) = wait_for_task(&tasks) {
                    task();
                }
            };
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).expect("the system can start a thread");
        }
        Self { queue, threads }
    }
}

fn wait_for_task(tasks: &Mutex<Receiver<Task>>) -> Option<Task> {
    tasks.lock().ok()?.recv().ok()
}

fn pool_for<W: Work>() -> &'static Pool {
    if W::IS_URGENT { &URGENT } else { &PATIENT }
}

struct Shared<W: Work> {
    work: W,
    next_piece: AtomicU64,
    stop: AtomicBool,
    results: Sender<Done<W>>,
}

pub struct Running<W: Work> {
    shared: Arc<Shared<W>>,
    results: Receiver<Done<W>>,
}

/// Goes to the back of the queue after each piece, so that all jobs share the threads evenly.
fn queue_next_piece<W: Work>(shared: Arc<Shared<W>>) {
    let task = move || {
        let piece = shared.next_piece.fetch_add(1, Relaxed);
        if piece >= shared.work.pieces() || shared.stop.load(Relaxed) {
            return;
        }
        let result = do_piece(&shared.work, piece, &shared.stop);
        if shared.results.send(Done { piece, result }).is_ok() {
            queue_next_piece(shared);
        }
    };
    pool_for::<W>().queue.send(Box::new(task)).expect("the threads of a pool never end");
}

impl<W: Work> Running<W> {
    pub fn start(work: W) -> Self {
        let (sender, results) = channel();
        let shared = Arc::new(Shared { work, next_piece: 0.into(), stop: false.into(), results: sender });
        for _ in 0..pool_for::<W>().threads {
            queue_next_piece(Arc::clone(&shared));
        }
        Self { shared, results }
    }

    pub fn take(&mut self) -> Option<Done<W>> {
        self.results.try_recv().ok()
    }
}

impl<W: Work> Drop for Running<W> {
    fn drop(&mut self) {
        self.shared.stop.store(true, Relaxed);
    }
}
