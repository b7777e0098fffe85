//! How a run ended, and the status that follows from it.

use docket_cli::{Status, output};
use docket_core::log::Record;

use crate::flags::Expect;
use crate::platform::Signal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// With 126 or 127, it may never have started.
    Exited(u8),
    Killed(Signal),
    TimedOut,
}

pub struct Ending {
    pub end: End,
    /// The first signal that we were sent.
    pub interrupted: Option<Signal>,
}

impl End {
    /// As a shell reports it.
    pub fn exit(self) -> u8 {
        match self {
            Self::Exited(status) => status,
            Self::Killed(signal) => signal.status(),
            Self::TimedOut => 124,
        }
    }
}

impl Ending {
    pub fn exit(&self) -> u8 {
        self.end.exit()
    }

    pub fn record(&self, record: &mut Record) {
        record.interrupted = self.interrupted.map(|signal| signal.to_string());
        match self.end {
            End::Exited(_) => {}
            End::Killed(signal) => record.signal = Some(signal.to_string()),
            End::TimedOut => record.timed_out = true,
        }
    }

    /// A shell stops a script at Ctrl-C only if its child died of the signal, so an exit status will not do.
    pub fn signal_to_die_of(&self) -> Option<Signal> {
        self.interrupted.filter(|&signal| self.end == End::Killed(signal))
    }

    pub fn status(&self, expect: Option<Expect>) -> Status {
        match (expect, self.interrupted, self.end) {
            (None, ..) => Status(self.exit()),
            // A runner that catches Ctrl-C exits as if its tests had failed, or even passed.
            (_, Some(signal), _) => Status(signal.status()),
            (_, _, End::TimedOut | End::Exited(124..=127)) => Status(self.exit()),
            (_, _, End::Killed(_)) => Status::NO,
            (Some(Expect::Pass), _, End::Exited(0)) | (Some(Expect::Fail), _, End::Exited(1..)) => {
                Status::YES
            }
            (Some(expect), _, End::Exited(status)) => {
                output::note(format_args!("expected the command to {expect}, but it exited with {status}"));
                Status::NO
            }
        }
    }
}
