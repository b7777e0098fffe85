//! Running a command to its end.
//!
//! This thread minds the process, its signals and its time. Another moves the output, so that a stalled
//! disk or terminal cannot delay a timeout.

mod delivery;
mod pump;

use std::io;
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use docket_cli::{Context, Result, output};
use docket_core::secrets::Masker;

use crate::ending::End;
use crate::launch::{Launch, Unstarted};
use crate::platform::{self, Job, Signal, Signals};
use pump::{Pump, Pumped};

/// How long a command has to act on TERM before it gets KILL.
const TIME_TO_STOP: Duration = Duration::from_secs(2);

pub struct Run<'a> {
    pub launch: Launch<'a>,
    pub timeout: Option<Duration>,
    pub masker: Option<Masker>,
    pub mirror: bool,
}

pub struct Outcome {
    pub end: End,
    pub leftover_process: bool,
    /// `None` if masking was off.
    pub redactions: Option<u64>,
}

impl Run<'_> {
    /// Hands the masked output to `store`. If that fails, the command is stopped.
    pub fn complete(
        self,
        signals: &Signals,
        store: impl FnMut(&[u8]) -> Result<()> + Send,
    ) -> Result<Outcome> {
        let cannot_run = || "cannot set up the command's output".into();
        let (reader, writer) = io::pipe().context(cannot_run)?;
        // Each side tells the other that it is done by closing its end.
        let (link, pump_link) = UnixStream::pair().context(cannot_run)?;
        let outcome = |end, pumped: Pumped| Outcome {
            end,
            leftover_process: pumped.is_held_open,
            redactions: pumped.redactions,
        };
        if let Some(signal) = signals.first_received() {
            return Ok(outcome(End::Killed(signal), Pump::new(self.masker, false, store).finish(b"")?));
        }
        let job = match self.launch.start(&writer, signals) {
            Ok(job) => job,
            Err(Unstarted { status, message }) => {
                // The reason is the run's only output, and is shown even where output is not.
                let line = format!("log-capture: {}\n", docket_core::text::for_terminal(&message));
                return Ok(outcome(
                    End::Exited(status),
                    Pump::new(self.masker, true, store).finish(line.as_bytes())?,
                ));
            }
        };
        drop(writer);
        let pump = Pump::new(self.masker, self.mirror, store);
        thread::scope(|scope| {
            let pump = thread::Builder::new().spawn_scoped(scope, move || pump.drain(reader, pump_link));
            let pump = pump.inspect_err(|_| job.signal(Signal::KILL)).context(cannot_run)?;
            let (end, pumped) = supervise(&job, signals, self.timeout, pump, &link)?;
            Ok(outcome(end, pumped))
        })
    }
}

/// What is next done to a command that has not ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Running { until: Option<Instant> },
    Stopping { until: Instant },
    Killed,
}

fn supervise(
    job: &Job<'_>,
    signals: &Signals,
    timeout: Option<Duration>,
    pump: ScopedJoinHandle<'_, Result<Pumped>>,
    link: &UnixStream,
) -> Result<(End, Pumped)> {
    let mut stage = Stage::Running { until: timeout.and_then(|limit| Instant::now().checked_add(limit)) };
    let (mut pump, mut pumped, mut end) = (Some(pump), None, None);
    loop {
        let deadline = match stage {
            Stage::Running { until } => until.filter(|_| end.is_none()),
            Stage::Stopping { until } => Some(until),
            Stage::Killed => None,
        };
        let [_, is_pump_done] =
            platform::wait_for([Some(signals.as_fd()), pump.as_ref().map(|_| link.as_fd())], deadline);
        job.relay_signals();
        if let Some(ended) = job.try_end() {
            end = Some(ended);
            let _ = link.shutdown(Shutdown::Write);
        }
        if let Some(pump) = pump.take_if(|_| is_pump_done) {
            pumped = Some(pump.join().expect("a panic ends the process"));
        }

        let is_due = deadline.is_some_and(|deadline| deadline <= Instant::now());
        let has_failed = matches!(pumped, Some(Err(_)));
        match stage {
            Stage::Running { .. } if has_failed || (is_due && end.is_none()) => {
                job.signal(Signal::TERM);
                // A stopped process cannot act on it.
                job.signal(Signal::CONT);
                stage = Stage::Stopping { until: Instant::now() + TIME_TO_STOP };
            }
            Stage::Stopping { .. } if is_due => {
                if end.is_none() {
                    output::note("the command ignored TERM, so it gets KILL");
                }
                job.signal(Signal::KILL);
                stage = Stage::Killed;
            }
            _ => {}
        }

        if let Some(end) = end
            && let Some(pumped) = pumped.take()
        {
            if matches!(stage, Stage::Running { .. }) {
                return Ok((end, pumped?));
            }
            // Nothing of a stopped command is left running.
            job.signal(Signal::KILL);
            return Ok((End::TimedOut, pumped?));
        }
    }
}
