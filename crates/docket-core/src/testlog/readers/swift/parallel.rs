//! XCTest with parallel workers, whose own lines are mostly hidden.

use super::Session;
use super::xctest::{XcTest, status};
use crate::testlog::clean::Line;
use crate::testlog::{Ending, Run};

/// `swift test --parallel` lists each test without its outcome, and then prints the output of those that failed. A
/// skip looks like a pass, so the list has only the standing of suites. xcodebuild lists outcomes, but no reasons.
pub(super) struct Parallel {
    cases: XcTest,
    /// All that is listed has run.
    is_whole: bool,
}

impl Parallel {
    /// `has_verdict` says that xcodebuild has printed its verdict already.
    pub(super) fn starting_at(text: &str, has_verdict: bool) -> Option<Self> {
        let is_xcodebuilds = text.starts_with("Test ")
            && status(text, "Test suite '").or(status(text, "Test case '")).is_some();
        (is_xcodebuilds || progress(text).is_some())
            .then(|| Self { cases: XcTest::new(), is_whole: has_verdict })
    }
}

impl Session for Parallel {
    fn read(&mut self, line: &Line<'_>) -> bool {
        if let Some((is_last, test)) = progress(line.text) {
            self.cases.run.suites.insert(test.into(), None);
            self.is_whole = is_last;
        } else if let Some((name, word)) =
            status(line.text, "Test case '").or(status(line.text, "Test Case '"))
        {
            self.cases.read_case(name, word);
        } else if is_verdict(line.text) {
            self.is_whole = true;
            return true;
        } else {
            self.cases.read_output(line.text);
        }
        false
    }

    fn into_run(self: Box<Self>) -> Run {
        let mut run = Box::new(self.cases).into_run();
        if self.is_whole && run.ending == Ending::CutOff && run.running.is_none() {
            run.ending = Ending::Finished;
        }
        run
    }
}

pub(super) fn is_verdict(text: &str) -> bool {
    text.starts_with("** TEST ") && text.ends_with("ED **") && !text.contains("BUILD")
}

/// Reads `[2/3] Testing DepotTests.FeeTests/testLate`, and says whether that test is the last.
fn progress(text: &str) -> Option<(bool, &str)> {
    let (count, test) = text.strip_prefix('[')?.split_once("] Testing ")?;
    let (done, all) = count.split_once('/').filter(|_| test.contains('/') && !test.contains(' '))?;
    Some((done == all, test))
}
