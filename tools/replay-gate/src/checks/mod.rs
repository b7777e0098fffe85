//! The checks. Each is a pure function from a [`Case`] to its findings, and none parses log text.

pub mod context;
pub mod currency;
pub mod evasion;
mod generic;
pub mod gone;
pub mod hints;
pub mod inputs;
pub mod namesakes;
mod quotes;
pub mod retries;
pub mod same;
pub mod scope;
pub mod tasks;

use docket_core::log::tree_changes;
use docket_core::manifest::Change;
use docket_core::named_enum;
use docket_core::testlog::{Failure, Name};

use crate::align::Tasks;
use crate::noise::{Comparer, Sameness};
use crate::patch::{Accepted, Allowed, Trees};
use crate::side::Side;

named_enum! {
    pub enum Mode {
        Reproduced = "reproduced",
        Fixed = "fixed",
    }
}

named_enum! {
    /// What must be the same for a failure to count as reproduced.
    pub enum Match {
        Reason = "reason",
        Test = "test",
        Any = "any",
    }
}

named_enum! {
    /// What must agree before two outputs are comparable.
    pub enum Context {
        Tree = "tree",
        Lock = "lock",
        Command = "command",
    }
}

pub struct Question {
    pub mode: Mode,
    /// The tests that the question is narrowed to. Empty for all.
    pub tests: Vec<String>,
    pub matching: Match,
    pub sameness: Sameness,
    pub allowed: Allowed,
    pub accepted: Accepted,
    pub ignored: Vec<Context>,
    pub strict: bool,
}

/// A question and the two logs that it is about.
pub struct Case<'a> {
    pub question: &'a Question,
    pub first: &'a Side,
    pub second: &'a Side,
    /// The patch, where both logs have manifests.
    pub changed: Option<Vec<Change>>,
    /// With `--fixed`, all that is known of the patch.
    pub trees: Option<&'a Trees>,
    pub comparer: Comparer<'a>,
    pub tasks: Tasks,
}

impl<'a> Case<'a> {
    pub fn new(question: &'a Question, [first, second]: [&'a Side; 2], trees: Option<&'a Trees>) -> Self {
        let mut comparer = question.sameness.between(context::checkouts(first, second));
        comparer.spans_formats = first.reading.is_report() != second.reading.is_report();
        let changed = first.tree().zip(second.tree()).map(|(first, second)| tree_changes(first, second));
        Self {
            question,
            first,
            second,
            changed,
            trees,
            comparer,
            tasks: Tasks::between([&first.reading, &second.reading]),
        }
    }

    /// The first log, as an argument to `--since` or `--like`.
    pub fn first_as_argument(&self) -> String {
        self.first.file.as_ref().map_or("LABEL".into(), |_| docket_core::shell::join([&self.first.name]))
    }

    pub fn sides(&self) -> [&'a Side; 2] {
        [self.first, self.second]
    }

    /// Whether the question is about this test.
    pub fn is_asked(&self, name: &Name) -> bool {
        self.question.tests.is_empty() || self.question.tests.iter().any(|test| name.is_covered_by(test))
    }

    /// Returns the failures in the first log that the question is about.
    pub fn asked_failures(&self) -> Vec<&'a Failure> {
        self.first.failures.iter().filter(|failure| self.is_asked(&failure.name)).collect()
    }
}
