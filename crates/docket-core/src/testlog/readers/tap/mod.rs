//! The Test Anything Protocol, as bats, tape, node:test, Mocha, Vitest, node-tap and Perl print it.
//!
//! Known limit: tape's assertions are named after the last `#` comment, even one that a test printed.

mod bats;
mod diagnostics;
mod point;
mod prove;
mod stream;
mod tally;

pub(super) use self::bats::Bats;
use self::point::{Point, bail_out, plan};
use self::prove::{EarlyDiagnostics, Stderr};
use self::stream::{Progress, Stream};
use crate::testlog::clean::{Cue, Line};
use crate::testlog::readers::{Claim, Reader, Runs};
use crate::testlog::{ErrorKind, Outcome, Reason, Runner, RunnerKind};

/// For the producers that have no other reporter, or that a green run does not tell apart.
const RUNNER: Runner = Runner { kind: RunnerKind::Protocol, ..Runner::new("TAP", "") };

#[derive(Default)]
pub(super) struct Tap {
    stream: Option<Stream>,
    /// The number of results in the last stream. If the count goes on, its plan was a test's output.
    last_count: u32,
    /// The last stream was of version 14, whose producers do not let tests print into it.
    was_strict: bool,
    early: EarlyDiagnostics,
    /// The scripts that printed no result under `prove`. Only if it is verbose are they runs: otherwise the other
    /// scripts' failures are not read, and the generic reader must have them all.
    unloaded: Vec<Stderr>,
    is_prove_verbose: bool,
}

impl Reader for Tap {
    fn cues(&self) -> &'static [Cue] {
        use Cue::Start;
        &[
            Start("TAP version"),
            Start("1..0"),
            Start("ok 0"),
            Start("not ok"),
            Start("Bail out!"),
            Start("BAIL OUT!"),
            Start("# Subtest"),
            Start("#   Failed"),
            Start("# Test 0"),
            Start("# Failed"),
            Start("No subtests run"),
            Start("Result: "),
            Start("FAILED--"),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if prove::is_farewell(line.text) {
            runs.stop_awaiting(&prove::PROVE);
        }
        if self.stream.is_none() {
            self.check_after_plan(line, runs);
            if self.early.read(line.trimmed) {
                return Claim::Maybe;
            }
            self.stream = self.open(line);
            if self.stream.is_some() && self.is_prove_verbose {
                runs.await_more(&prove::PROVE);
            }
            if line.text == "No subtests run" {
                self.unloaded.extend(Stderr::above(line.recent));
                self.add_unloaded(runs);
            }
        }
        let Some(stream) = &mut self.stream else { return Claim::None };
        match stream.read(line) {
            Progress::Going if stream.is_sure() => Claim::Sure,
            Progress::Going => Claim::Maybe,
            Progress::Ended => {
                self.close(runs);
                Claim::None
            }
            Progress::EndedBefore => {
                if let Some(stream) = self.take_stream() {
                    runs.close_before_line(stream.into_run());
                    self.add_unloaded(runs);
                }
                self.read(line, runs)
            }
        }
    }

    fn finish(&mut self, runs: &mut Runs) {
        if self.stream.as_ref().is_some_and(Stream::is_unfinished) {
            runs.await_more(&RUNNER);
        }
        self.close(runs);
    }
}

impl Tap {
    fn close(&mut self, runs: &mut Runs) {
        if let Some(stream) = self.take_stream() {
            runs.close(stream.into_run());
            self.add_unloaded(runs);
        }
    }

    /// A stream that has met its plan still fails if it bails out, or goes on with a failure.
    fn check_after_plan(&self, line: &Line<'_>, runs: &mut Runs) {
        let is_failure = || {
            Point::parse(line.text).is_some_and(|it| it.outcome == Outcome::Failed && it.number != Some(1))
        };
        if (bail_out(line.text).is_some() || (self.was_strict && is_failure()))
            && let Some(mut run) = runs.reopen_if(|run| run.runner == &RUNNER)
        {
            run.add_error(ErrorKind::Other, "", Reason::new(line.text));
            runs.add(run);
        }
    }

    fn open(&mut self, &Line { text: line, recent, .. }: &Line<'_>) -> Option<Stream> {
        let count = match Point::parse(line).and_then(|point| point.number) {
            Some(1) => 0,
            Some(number) if self.last_count > 0 && number.checked_sub(1) == Some(self.last_count) => {
                self.last_count
            }
            _ if is_version(line) || plan(line).is_some() || line.starts_with("# Subtest: ") => 0,
            _ => return None,
        };
        let stderr = Stderr::above(recent);
        self.is_prove_verbose = stderr.is_some();
        Some(Stream::after(count, std::mem::take(&mut self.early), stderr))
    }

    fn add_unloaded(&mut self, runs: &mut Runs) {
        if self.is_prove_verbose {
            self.unloaded.drain(..).for_each(|stderr| runs.add(stderr.into_run()));
        }
    }

    fn take_stream(&mut self) -> Option<Stream> {
        self.stream
            .take()
            .filter(Stream::is_sure)
            .inspect(|stream| (self.last_count, self.was_strict) = (stream.count(), stream.is_strict()))
    }
}

fn is_version(line: &str) -> bool {
    line.strip_prefix("TAP version ").is_some_and(|version| version.parse::<u8>().is_ok())
}
