//! XCTest's own lines, on Linux and on Apple's systems.

use super::{Session, fatal_error, reports_death};
use crate::testlog::clean::Line;
use crate::testlog::{Ending, Name, Outcome, Reason, Run, Runner};

pub(super) const RUNNER: Runner = Runner::new("XCTest", "no --parallel");

pub(super) struct XcTest {
    pub(super) run: Run,
    /// How many suites have started and not ended.
    depth: u32,
    /// The failures of the test that is running.
    reason: Reason,
    /// The runtime writes this to stderr, so it can come before the lines of earlier tests.
    fatal_error: Option<Reason>,
    is_in_message: bool,
    is_expected_to_fail: bool,
}

impl XcTest {
    pub(super) fn new() -> Self {
        Self {
            run: Run::new(&RUNNER),
            depth: 0,
            reason: Reason::default(),
            fatal_error: None,
            is_in_message: false,
            is_expected_to_fail: false,
        }
    }

    pub(super) fn starting_at(text: &str) -> Option<Self> {
        (text.starts_with("Test Suite '") && text.contains("' started at ")).then(Self::new)
    }

    pub(super) fn read_case(&mut self, name: &str, word: &str) {
        let (name, reason) = (test_name(name), std::mem::take(&mut self.reason));
        let has_failed = |run: &Run| run.tests.get(&name).is_some_and(|test| test.counts.failed > 0);
        (self.run.running, self.is_in_message) = (None, false);
        match word {
            "started" => (self.run.running, self.is_expected_to_fail) = (Some(name), false),
            // With `-retry-tests-on-failure`, each attempt has its own lines.
            "passed" if has_failed(&self.run) => self.run.pass_on_retry(name),
            "passed" if self.is_expected_to_fail => self.run.record(name, Outcome::ExpectedFailure),
            "passed" => self.run.record(name, Outcome::Passed),
            "skipped" => self.run.record(name, Outcome::Skipped),
            _ => self.run.explain(name, reason.or_unseen()),
        }
    }

    pub(super) fn read_output(&mut self, text: &str) {
        if let Some((_, message)) = text.split_once(": error: ").and_then(|(_, rest)| rest.split_once(" : "))
        {
            self.reason.push(message.trim_end_matches(" -"));
            self.is_in_message = true;
        } else if let Some(message) = fatal_error(text) {
            self.fatal_error.get_or_insert_default().push(message);
            self.is_in_message = false;
        } else if text.starts_with("XCTExpectFailure: ") || text.contains(": Expected failure in ") {
            self.is_expected_to_fail = true;
        } else if self.is_in_message {
            // A message can span lines, and nothing tells them from what the test prints after it.
            self.reason.push(text);
        }
    }
}

impl Session for XcTest {
    fn read(&mut self, line: &Line<'_>) -> bool {
        if let Some((name, word)) = status(line.text, "Test Case '") {
            self.read_case(name, word);
        } else if let Some((_, word)) = status(line.text, "Test Suite '") {
            self.depth =
                if word == "started" { self.depth.saturating_add(1) } else { self.depth.saturating_sub(1) };
        } else if self.depth == 0 && line.trimmed.starts_with("Executed ") {
            // These totals count failed assertions, and not tests.
            (self.run.counts, self.run.ending) = (Some(self.run.named_counts()), Ending::Finished);
        } else if reports_death(line.text) {
            self.run.crash(self.fatal_error.take().unwrap_or_else(Reason::unseen));
        } else {
            self.read_output(line.text);
        }
        self.run.ending != Ending::CutOff
    }

    fn into_run(mut self: Box<Self>) -> Run {
        if let Some(reason) = self.fatal_error.filter(|_| self.run.running.is_some()) {
            self.run.crash(reason);
        }
        self.run
    }
}

/// Returns the name and the word in `Test Case 'FeeTests.testLate' passed (0.009 seconds)`. What a test prints can
/// come before it.
pub(super) fn status<'a>(text: &'a str, start: &str) -> Option<(&'a str, &'a str)> {
    let (name, rest) = text.split_once(start)?.1.split_once("' ")?;
    let word = rest.split([' ', '.']).next()?;
    matches!(word, "started" | "passed" | "failed" | "skipped").then_some((name, word))
}

/// Returns `FeeTests.testLate` for that, for `-[Depot.FeeTests testLate]` and for `FeeTests/testLate()`.
fn test_name(printed: &str) -> Name {
    let method = printed.strip_prefix("-[").and_then(|it| it.strip_suffix(']')?.split_once(' '));
    match method {
        Some((class, method)) => {
            Name::new(&[class.rsplit('.').next().unwrap_or(class), ".", method].concat())
        }
        None => Name::new(&printed.trim_end_matches("()").replace('/', ".")),
    }
}
