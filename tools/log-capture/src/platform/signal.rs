//! Signals by number and name.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal(pub(super) libc::c_int);

impl Signal {
    pub const CONT: Self = Self(libc::SIGCONT);
    pub const KILL: Self = Self(libc::SIGKILL);
    pub const TERM: Self = Self(libc::SIGTERM);

    /// What a shell reports for a process that died of it.
    pub fn status(self) -> u8 {
        128 | self.0 as u8
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.0 {
            libc::SIGABRT => "ABRT",
            libc::SIGALRM => "ALRM",
            libc::SIGBUS => "BUS",
            libc::SIGFPE => "FPE",
            libc::SIGHUP => "HUP",
            libc::SIGILL => "ILL",
            libc::SIGINT => "INT",
            libc::SIGKILL => "KILL",
            libc::SIGPIPE => "PIPE",
            libc::SIGQUIT => "QUIT",
            libc::SIGSEGV => "SEGV",
            libc::SIGSYS => "SYS",
            libc::SIGTERM => "TERM",
            libc::SIGTRAP => "TRAP",
            libc::SIGUSR1 => "USR1",
            libc::SIGUSR2 => "USR2",
            libc::SIGXCPU => "XCPU",
            libc::SIGXFSZ => "XFSZ",
            number => return number.fmt(formatter),
        })
    }
}
