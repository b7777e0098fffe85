//! Outcomes of tests, and totals of them.

use std::iter::Sum;
use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Passed,
    /// It failed, and then passed when the runner itself tried it again.
    PassedOnRetry,
    Failed,
    /// This includes ignored, pending, disabled and incomplete tests.
    Skipped,
    /// It is marked as expected to fail or as a to-do, whether it then failed or not.
    ExpectedFailure,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts {
    pub passed: u32,
    /// How many of the `passed` tests failed first, and passed only when the runner tried them again.
    pub passed_on_retry: u32,
    /// This counts tests. It counts neither failed assertions nor errors outside the tests.
    pub failed: u32,
    pub skipped: u32,
    pub expected_failures: u32,
    /// Tests that a filter left out.
    pub deselected: u32,
}

impl Counts {
    pub fn add(&mut self, outcome: Outcome, number: u32) {
        let count = match outcome {
            Outcome::Passed => &mut self.passed,
            Outcome::PassedOnRetry => {
                self.passed_on_retry = self.passed_on_retry.saturating_add(number);
                &mut self.passed
            }
            Outcome::Failed => &mut self.failed,
            Outcome::Skipped => &mut self.skipped,
            Outcome::ExpectedFailure => &mut self.expected_failures,
        };
        *count = count.saturating_add(number);
    }

    /// Returns the number of tests that passed or failed.
    pub fn judged(&self) -> u32 {
        self.passed.saturating_add(self.failed)
    }

    /// Returns the number of tests that were not deselected.
    pub fn total(&self) -> u32 {
        self.judged().saturating_add(self.skipped).saturating_add(self.expected_failures)
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut sum = Self::default();
        all.for_each(|counts| sum += counts);
        sum
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.add(Outcome::Passed, other.passed);
        self.add(Outcome::Failed, other.failed);
        self.add(Outcome::Skipped, other.skipped);
        self.add(Outcome::ExpectedFailure, other.expected_failures);
        self.passed_on_retry = self.passed_on_retry.saturating_add(other.passed_on_retry);
        self.deselected = self.deselected.saturating_add(other.deselected);
    }
}
