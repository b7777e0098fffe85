//! All that depends on the operating system: signals, process groups and pipes.

mod job;
mod processes;
mod signal;
#[expect(unsafe_code, reason = "signal handlers and fork have no safe interface")]
mod signals;

use std::io::PipeReader;
use std::os::fd::BorrowedFd;
use std::time::Instant;

pub use job::Job;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
pub use signal::Signal;
pub use signals::Signals;

/// The host's name, and its system, release and processor.
pub fn host_and_system() -> (String, String) {
    let names = rustix::system::uname();
    let system = [names.sysname(), names.release(), names.machine()].map(|name| name.to_string_lossy());
    (names.nodename().to_string_lossy().into_owned(), system.join(" "))
}

/// Waits until a source can be read or has closed, and says which. It may return early with none.
pub fn wait_for<const N: usize>(
    sources: [Option<BorrowedFd<'_>>; N],
    deadline: Option<Instant>,
) -> [bool; N] {
    let mut watched: Vec<_> =
        sources.iter().flatten().map(|source| PollFd::new(source, PollFlags::IN)).collect();
    // Some systems take the wait as milliseconds in 32 bits.
    let longest = std::time::Duration::from_secs(3600);
    let wait = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).min(longest));
    let _ = poll(&mut watched, wait.and_then(|wait| Timespec::try_from(wait).ok()).as_ref());
    let mut ready = watched.iter().map(|source| !source.revents().is_empty());
    sources.map(|source| source.is_some() && ready.next() == Some(true))
}

/// Lets a pipe hold more where the system allows, so that its two ends take turns less often.
pub fn widen(pipe: &PipeReader) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
    #[cfg(not(target_os = "linux"))]
    let _ = pipe;
}
