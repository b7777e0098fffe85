//! Telling whether stdout was open when the program started.
//!
//! Before `main`, Rust's runtime opens `/dev/null` in place of a closed stdout, and it also ignores the error
//! from one that is read-only. Either way a write seems to succeed, so the check has to run even earlier.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

#[used]
#[expect(unsafe_code, reason = "only the loader runs code before Rust's runtime does")]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = inspect;

extern "C" fn inspect() {
    #[expect(unsafe_code, reason = "std has no call that takes a descriptor which may be closed")]
    // SAFETY: F_GETFL takes no pointer and changes nothing.
    let flags = unsafe { libc::fcntl(libc::STDOUT_FILENO, libc::F_GETFL) };
    IS_CLOSED.store(flags == -1 || flags & libc::O_ACCMODE == libc::O_RDONLY, Ordering::Relaxed);
}

pub fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}
