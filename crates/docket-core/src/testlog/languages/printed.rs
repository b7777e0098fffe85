//! What a test printed before it failed. That is mostly noise, so it counts only where the failure itself says little.
//!
//! Known limits: The runner must say whose output it is. `pytest -s`, unittest without `-b`, and `--nocapture` with
//! several threads do not.

use std::collections::VecDeque;

use super::pattern;
use crate::testlog::{Detail, Reason};

const LAST_LINES: usize = 30;

pattern! {
    /// A line with which a table of cases reports a mismatch.
    COMPLAINT = "FAIL|xpected[ :]|ismatch|MISMATCH|, want "
}

#[derive(Default)]
pub(crate) struct Printed {
    /// Uncaptured output also has that of child processes, so it is held only against its like.
    pub(crate) is_uncaptured: bool,
    complaints: Reason,
    /// Every failed test has one, so it grows as needed. `Recent` would take its full size for each.
    last: VecDeque<String>,
}

impl Printed {
    pub(crate) fn read(&mut self, line: &str) {
        if COMPLAINT.is_match(line) {
            self.complaints.push(line);
        }
        if !line.is_empty() {
            let oldest = if self.last.len() == LAST_LINES { self.last.pop_front() } else { None };
            let mut kept = oldest.unwrap_or_default();
            line.clone_into(&mut kept);
            self.last.push_back(kept);
        }
    }

    fn kind(&self) -> Detail {
        if self.is_uncaptured { Detail::UncapturedOutput } else { Detail::Output }
    }

    /// Adds the mismatches that a table of cases prints before it asserts a flag.
    pub(crate) fn add_complaints_to(&self, reason: &mut Reason) {
        reason.push_detail(self.kind(), self.complaints.message());
    }

    /// Adds the last line, where a test has passed on the output of a program that failed.
    pub(crate) fn add_last_line_to(&self, reason: &mut Reason) {
        self.last.back().into_iter().for_each(|line| reason.push_detail(self.kind(), line));
    }

    /// Adds the last lines, for a library that prints its report and then fails without a word of it.
    pub(crate) fn add_last_lines_to(&self, reason: &mut Reason) {
        self.last.iter().for_each(|line| reason.push_detail(self.kind(), line));
    }
}
