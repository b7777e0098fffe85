//! A running command, with all that it has started.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{self, Pid, WaitOptions};

use super::{Signal, Signals, processes};
use crate::ending::End;

pub struct Job<'a> {
    leader: Pid,
    signals: &'a Signals,
}

impl<'a> Job<'a> {
    /// Starts `command` in a process group of its own, unless it must share ours to use the terminal.
    pub fn start(command: &mut Command, signals: &'a Signals) -> io::Result<Self> {
        match signals.witness() {
            Some(_) => processes::adopt_orphans(),
            None => _ = command.process_group(0),
        }
        Ok(Self { leader: Pid::from_child(&command.spawn()?), signals })
    }

    /// How the command ended, the first time that this is asked after it has.
    pub fn try_end(&self) -> Option<End> {
        let mut end = None;
        // Adopted orphans are reaped here too.
        while let Ok(Some((pid, status))) = process::wait(WaitOptions::NOHANG) {
            if pid == self.leader {
                let killed = status.terminating_signal().map(|number| End::Killed(Signal(number)));
                end = killed.or(status.exit_status().map(|status| End::Exited(status as u8)));
            }
        }
        end
    }

    /// Passes on the requests to stop that reached only us.
    pub fn relay_signals(&self) {
        self.signals.take_unshared().into_iter().for_each(|signal| self.signal(signal));
    }

    /// Signals the command's process group. If that is ours too, we and our callers are spared.
    pub fn signal(&self, signal: Signal) {
        let Some(signal) = process::Signal::from_named_raw(signal.0) else { return };
        // A process that has gone meanwhile needs no signal.
        match self.signals.witness() {
            None => _ = process::kill_process_group(self.leader, signal),
            Some(witness) => {
                for pid in processes::our_descendants(self.leader).into_iter().filter(|&pid| pid != witness) {
                    let _ = process::kill_process(pid, signal);
                }
            }
        }
    }
}
