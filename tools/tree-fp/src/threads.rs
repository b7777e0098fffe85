//! The threads that the walk runs on.

use std::io;
use std::num::NonZero;
use std::sync::LazyLock;

use docket_cli::{Context, Result};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::platform;

/// Beyond this, threads mostly wait for each other in the kernel.
const MOST_THREADS: usize = 16;
/// As much as the main thread has.
const STACK_SIZE: usize = 8 << 20;

/// The walk recurses for each folder in a path. A path this long has at most 200, which any stack holds.
pub const LONG_PATH: usize = 400;
/// Enough for the 2,000 folders that the system allows in a path. Only what is used takes memory.
const LARGE_STACK_SIZE: usize = 128 << 20;

/// The calling thread works too: in a small repository, starting a thread is much of the cost.
pub fn start() -> Result<()> {
    let threads = std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
    let spawn = |worker: ThreadBuilder| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(|| worker.run())?;
        platform::move_to_another_core(&thread);
        Ok(())
    };
    let pool = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(spawn).use_current_thread();
    // The global pool would wait for its threads to come up. Parallel work finds this one through the
    // calling thread, so it is never dropped.
    pool.build().map(std::mem::forget).context(|| "cannot start threads".into())
}

/// Runs `work`, and all that it would share out, on one thread with room for any depth of folders.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    static POOL: LazyLock<Result<ThreadPool, ThreadPoolBuildError>> =
        LazyLock::new(|| ThreadPoolBuilder::new().num_threads(1).stack_size(LARGE_STACK_SIZE).build());
    POOL.as_ref().map_err(|error| io::Error::other(error.to_string()))?.install(work)
}
