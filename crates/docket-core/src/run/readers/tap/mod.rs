//! The Test Anything Protocol, as bats, tape, node:test, Mocha, Vitest, node-tap and Perl print it.

mod diagnostics;
mod point;
mod prove;
mod stream;
mod tally;

use super::{Claim, Cue, Line, Reader, Runs};
use crate::run::Runner;
use point::{Point, plan};
use prove::EarlyDiagnostics;
use stream::{Progress, Stream};

/// For the producers that have no other reporter, or that a green run does not tell apart.
pub(super) const RUNNER: Runner = Runner { name: "TAP", verbose_flag: "" };

#[derive(Default)]
pub(super) struct Tap {
    stream: Option<Stream>,
    /// The number of results in the last stream. If the count goes on, its plan was a test's output.
    last_count: u32,
    early: EarlyDiagnostics,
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
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if self.stream.is_none() {
            if self.early.read(line.trimmed) {
                return Claim::Maybe;
            }
            self.stream = self.open(line.text);
        }
        let Some(stream) = &mut self.stream else { return Claim::None };
        match stream.read(line) {
            Progress::Going if stream.is_sure() => Claim::Sure,
            Progress::Going => Claim::Maybe,
            Progress::Ended => {
                self.finish(runs);
                Claim::None
            }
            Progress::EndedBefore => {
                if let Some(stream) = self.take_stream() {
                    runs.close_before_line(stream.into_run());
                }
                self.read(line, runs)
            }
        }
    }

    fn finish(&mut self, runs: &mut Runs) {
        if let Some(stream) = self.take_stream() {
            runs.close(stream.into_run());
        }
    }
}

impl Tap {
    fn open(&mut self, line: &str) -> Option<Stream> {
        let count = match Point::parse(line).and_then(|point| point.number) {
            Some(1) => 0,
            Some(number) if self.last_count > 0 && number.checked_sub(1) == Some(self.last_count) => {
                self.last_count
            }
            _ if is_version(line) || plan(line).is_some() || line.starts_with("# Subtest: ") => 0,
            _ => return None,
        };
        Some(Stream::after(count, std::mem::take(&mut self.early)))
    }

    fn take_stream(&mut self) -> Option<Stream> {
        self.stream.take().filter(Stream::is_sure).inspect(|stream| self.last_count = stream.count())
    }
}

fn is_version(line: &str) -> bool {
    line.strip_prefix("TAP version ").is_some_and(|version| version.parse::<u8>().is_ok())
}
