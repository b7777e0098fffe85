//! Checks a report or TAP against a runner's own output. The two may name and count the same tests differently.

use docket_core::testlog::{Run, Runner};

use super::Pair;
use crate::checks::{Case, hints};
use crate::finding::{Findings, Verdict};

/// Returns the runner that the second log starts with, unless the first log has it too.
pub(super) fn new_runner(case: &Case<'_>) -> Option<&'static Runner> {
    let runner = case.second.reading.runs.first()?.runner;
    case.first.reading.runs.iter().all(|run| run.runner != runner).then_some(runner)
}

/// Whether the new runner's output may be this run in another format.
pub(super) fn may_hide(runner: &Runner, before: &Run) -> bool {
    (before.runner.is_a_format() || runner.is_a_format()) && before.has_tested()
}

pub(super) fn check(case: &Case<'_>, before: &Run) -> Findings {
    let findings = match (&case.first.reading.runs[..], &case.second.reading.runs[..]) {
        ([_], [after]) if are_comparable(before, after) => super::check_pair(case, Pair { before, after }),
        _ => {
            let [first, second] = case.sides().map(|side| &side.name);
            let text = format!(
                "{first} and {second} are from different reporters, and do not show that every test still runs"
            );
            Findings::refusal(Verdict::Inconclusive, text)
        }
    };
    findings.with_hint(hints::SAME_REPORTER)
}

/// Only names show that these are the same tests. And a format that counts more, such as groups of tests, would
/// make up for a deleted test that has no name.
fn are_comparable(before: &Run, after: &Run) -> bool {
    let counts_no_more =
        before.totals().zip(after.totals()).is_some_and(|(was, is)| is.total() <= was.total());
    after.names_every_pass()
        && before.named_counts().judged() > 0
        && (before.names_every_pass() || counts_no_more)
}
