//! `swift test` and `xcodebuild test`, which run XCTest and then Swift Testing.

mod parallel;
mod testing;
mod xctest;

use self::parallel::Parallel;
use self::testing::Testing;
use self::xctest::XcTest;
use super::{Claim, Reader, Runs};
use crate::testlog::Run;
use crate::testlog::clean::{Cue, Line};

/// What reads the output of one of the frameworks, from its first line on.
trait Session {
    /// Returns whether the run is over with this line.
    fn read(&mut self, line: &Line<'_>) -> bool;

    fn into_run(self: Box<Self>) -> Run;
}

#[derive(Default)]
pub(super) struct Swift {
    session: Option<Box<dyn Session>>,
    /// xcodebuild's verdict is on stderr, and can come before the results of its parallel workers.
    has_verdict: bool,
}

impl Reader for Swift {
    fn cues(&self) -> &'static [Cue] {
        &[
            Cue::Start("Test Suite '"),
            Cue::Start("Test suite '"),
            Cue::Start("Test case '"),
            Cue::Start("[0/"),
            Cue::Start("** TEST "),
            Cue::End(testing::START),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if line.text.ends_with(testing::START) {
            self.finish(runs);
            self.session = Some(Box::new(Testing::new()));
        } else if self.session.is_none() {
            self.has_verdict |= parallel::is_verdict(line.text);
            let parallel =
                || Some(Box::new(Parallel::starting_at(line.text, self.has_verdict)?) as Box<dyn Session>);
            self.session = parallel().or_else(|| Some(Box::new(XcTest::starting_at(line.text)?)));
        }
        if self.session.as_mut().is_some_and(|session| session.read(line)) {
            self.finish(runs);
        }
        if self.session.is_some() { Claim::Sure } else { Claim::None }
    }

    fn finish(&mut self, runs: &mut Runs) {
        self.session.take().into_iter().for_each(|session| runs.close(session.into_run()));
    }
}

/// Returns the message of the runtime's error, if the line is one: `Fee.swift:1: Fatal error: no rates`.
fn fatal_error(line: &str) -> Option<&str> {
    ["Fatal error: ", "Precondition failed", "Assertion failed"]
        .iter()
        .find_map(|words| Some(&line[line.find(words)?..]))
}

/// Whether the package manager or xcodebuild says that the tests' process has died.
fn reports_death(line: &str) -> bool {
    line.starts_with("error: Exited with ") || line.starts_with("Restarting after unexpected exit")
}
