//! Catching the signals that ask us to stop, and telling whether the command got them too.
//!
//! Under a terminal the command shares our process group, so that it can read the keyboard and be suspended
//! with us. A signal to that group, such as Ctrl-C, reaches it by itself, while one to us alone must be passed
//! on. The system does not say which it was. So an idle copy of this process stays in the group as a witness.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, IntoRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Duration;
use std::{mem, ptr, thread};

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ, c_int};
use rustix::process::{Pid, WaitOptions, waitpid};

use super::Signal;

const REQUESTS_TO_STOP: [c_int; 4] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];
/// `timeout` and others signal a process and then its group. That is one request, not two.
const ONE_REQUEST: Duration = Duration::from_millis(20);
/// Added to a signal's number when it is the witness that reports it.
const WITNESSED: u8 = 128;

/// The socket to which the handler writes each signal's number.
static REPORTS: AtomicI32 = AtomicI32::new(-1);
static OUR_PID: AtomicI32 = AtomicI32::new(0);

pub struct Signals {
    reports: UnixStream,
    witness: Option<Witness>,
    first: Cell<Option<Signal>>,
}

impl Signals {
    /// Must be called once, before any thread is started or any file is locked.
    pub fn catch() -> io::Result<Self> {
        let (reports, handler_end) = UnixStream::pair()?;
        reports.set_nonblocking(true)?;
        handler_end.set_nonblocking(true)?;
        REPORTS.store(handler_end.into_raw_fd(), Relaxed);
        OUR_PID.store(std::process::id().cast_signed(), Relaxed);
        let has_terminal = File::open("/dev/tty").is_ok();
        // XFSZ is caught so that a file size limit is an error that we can report.
        for number in REQUESTS_TO_STOP.into_iter().chain([SIGCHLD, SIGXFSZ]) {
            let before = set_action(number, report as extern "C" fn(c_int) as libc::sighandler_t);
            // `nohup` and a script's `&` ignore signals to keep the terminal's away from a job.
            let is_shield = number == SIGHUP || (has_terminal && matches!(number, SIGINT | SIGQUIT));
            if before == libc::SIG_IGN && is_shield {
                set_action(number, libc::SIG_IGN);
            }
        }
        Ok(Self { reports, witness: has_terminal.then(Witness::start).transpose()?, first: Cell::new(None) })
    }

    /// The witness, if there is a terminal and so a process group to share.
    pub(super) fn witness(&self) -> Option<Pid> {
        self.witness.as_ref().map(|witness| witness.pid)
    }

    /// The first request to stop that has come so far.
    pub fn first_received(&self) -> Option<Signal> {
        self.take_unshared();
        self.first.get()
    }

    /// The requests to stop that came since the last call, and that the command did not get by itself.
    pub(super) fn take_unshared(&self) -> Vec<Signal> {
        let mut reports = Vec::new();
        let _ = (&self.reports).read_to_end(&mut reports);
        let Some(&first) = reports.iter().find(|&&number| REQUESTS_TO_STOP.contains(&number.into())) else {
            return Vec::new();
        };
        self.first.set(self.first.get().or(Some(Signal(first.into()))));
        thread::sleep(ONE_REQUEST);
        self.witness.iter().for_each(Witness::let_report);
        let _ = (&self.reports).read_to_end(&mut reports);
        let is_unshared = |&number: &c_int| {
            reports.contains(&(number as u8)) && !reports.contains(&(number as u8 | WITNESSED))
        };
        REQUESTS_TO_STOP.into_iter().filter(is_unshared).map(Signal).collect()
    }

    /// Ends this process as `signal` would have. QUIT is left to the exit status, since it would dump core.
    pub fn die_of(self, signal: Signal) {
        drop(self);
        if signal.0 != SIGQUIT {
            set_action(signal.0, libc::SIG_DFL);
            // SAFETY: `raise` has no preconditions.
            unsafe { libc::raise(signal.0) };
        }
    }
}

/// Readable once a signal has come or a child has ended.
impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reports.as_fd()
    }
}

fn set_action(number: c_int, handler: libc::sighandler_t) -> libc::sighandler_t {
    // SAFETY: all zeroes is a valid `sigaction`, and the only function ever installed is `report`.
    unsafe {
        let (mut action, mut before): (libc::sigaction, libc::sigaction) = mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (handler, libc::SA_RESTART);
        libc::sigaction(number, &action, &mut before);
        before.sa_sigaction
    }
}

extern "C" fn report(number: c_int) {
    // SAFETY: both calls are allowed in a signal handler, and the socket is never closed.
    unsafe {
        let report = number as u8 | if libc::getpid() == OUR_PID.load(Relaxed) { 0 } else { WITNESSED };
        libc::write(REPORTS.load(Relaxed), ptr::from_ref(&report).cast(), 1);
    }
}

/// A child that shares our handler, and otherwise only echoes bytes until we are gone.
struct Witness {
    pid: Pid,
    link: UnixStream,
}

impl Witness {
    fn start() -> io::Result<Self> {
        let (link, far_end) = UnixStream::pair()?;
        link.set_read_timeout(Some(Duration::from_secs(1)))?;
        // SAFETY: there is no other thread yet, and the child makes only system calls before it exits.
        let pid = unsafe {
            let pid = libc::fork();
            if pid == 0 {
                libc::close(link.as_raw_fd());
                let (socket, mut byte) = (far_end.as_raw_fd(), 0u8);
                let byte = ptr::from_mut(&mut byte).cast();
                while libc::read(socket, byte, 1) == 1 && libc::write(socket, byte, 1) == 1 {}
                libc::_exit(0);
            }
            pid
        };
        Ok(Self { pid: Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?, link })
    }

    /// Returns once the witness has run, and so has reported any signal that it was sent.
    fn let_report(&self) {
        let _ = (&self.link).write_all(&[0]).and_then(|()| (&self.link).read_exact(&mut [0]));
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        let _ = self.link.shutdown(Shutdown::Both);
        let _ = waitpid(Some(self.pid), WaitOptions::UNTRACED);
    }
}
