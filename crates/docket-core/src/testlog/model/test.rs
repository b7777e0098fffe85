//! The results of single tests, and the failures that belong to no test.

use super::{Counts, Heading, Name, Outcome, Reason};

/// The results of the tests that have one name. There is usually one, but most runners allow duplicates.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Test {
    pub counts: Counts,
    /// Each distinct reason, in no particular order. Empty where the log only names the failure.
    pub reasons: Vec<Reason>,
    /// `None` where the runner does not say.
    pub expectation: Option<Expectation>,
}

impl Test {
    /// The worst outcome among the tests of this name.
    pub fn outcome(&self) -> Outcome {
        match self.counts {
            Counts { failed: 1.., .. } => Outcome::Failed,
            Counts { passed_on_retry: 1.., .. } => Outcome::PassedOnRetry,
            Counts { passed: 1.., .. } => Outcome::Passed,
            Counts { expected_failures: 1.., .. } => Outcome::ExpectedFailure,
            _ => Outcome::Skipped,
        }
    }
}

/// What a test expects of its code. A failing test can be made to pass by changing only this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expectation {
    Success,
    Panic,
    Compilation,
    CompileError,
}

/// A failure that belongs to no single test.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Error {
    pub kind: ErrorKind,
    /// The file, class or package, spelled as in the scope of its tests. Empty if there is none.
    pub subject: String,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// A compile, import or set-up error. It kept tests from running, so a fix must bring more passing tests.
    Load,
    /// Any other error, such as a crash, a failed tear-down or an unhandled rejection.
    Other,
}

/// A failing test or an [`Error`], with the place of its run.
#[derive(Clone, Debug)]
pub struct Failure {
    pub name: Name,
    pub task: String,
    pub heading: Option<Heading>,
    /// `None` for a test.
    pub error: Option<ErrorKind>,
    /// There is at least one.
    pub reasons: Vec<Reason>,
}
