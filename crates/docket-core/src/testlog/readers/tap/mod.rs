//! The Test Anything Protocol, as bats, tape, node:test, Mocha, Vitest, node-tap and Perl print it.

mod diagnostics;
mod point;
mod prove;
mod stream;
mod tally;

use super::{Claim, Cue, Line, Reader, Runs};
use crate::testlog::Runner;
use point::{Point, plan};
use prove::{EarlyDiagnostics, Stderr};
use stream::{Progress, Stream};

/// For the producers that have no other reporter, or that a green run does not tell apart.
pub(crate) const RUNNER: Runner = Runner { name: "TAP", verbose_flag: "" };

const MOST_UNLOADED: usize = 1000;

#[derive(Default)]
pub(super) struct Tap {
    stream: Option<Stream>,
    /// The number of results in the last stream. If the count goes on, its plan was a test's output.
    last_count: u32,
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
            if self.early.read(line.trimmed) {
                return Claim::Maybe;
            }
            self.stream = self.open(line);
            if self.stream.is_some() && self.is_prove_verbose {
                runs.await_more(&prove::PROVE);
            }
            if line.text == "No subtests run" && self.unloaded.len() < MOST_UNLOADED {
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
        self.stream.take().filter(Stream::is_sure).inspect(|stream| self.last_count = stream.count())
    }
}

fn is_version(line: &str) -> bool {
    line.strip_prefix("TAP version ").is_some_and(|version| version.parse::<u8>().is_ok())
}
