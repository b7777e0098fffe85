//! A JUnit report or TAP beside a runner's own output. They may name and count the same tests differently.

use docket_core::testlog::{Run, Runner};

use crate::checks::Case;
use crate::finding::{Findings, Verdict};

const HINT: &str = "run the tests with the same reporter both times";

/// The runner that the second log starts with, unless the first log has it too.
pub(super) fn new_runner(case: &Case<'_>) -> Option<&'static Runner> {
    let runner = case.second.reading.runs.first()?.runner;
    case.first.reading.runs.iter().all(|run| run.runner != runner).then_some(runner)
}

/// Whether the new runner's output may be this run in another format.
pub(super) fn may_hide(runner: &Runner, before: &Run) -> bool {
    (before.runner.is_a_format() || runner.is_a_format()) && before.has_tested()
}

pub(super) fn check(case: &Case<'_>, findings: &mut Findings, before: &Run, is_patch_known: bool) {
    let (first, second) = (&case.first.reading, &case.second.reading);
    match (&first.runs[..], &second.runs[..]) {
        ([_], [after]) if are_comparable(before, after) => {
            let found = findings.refusals.len();
            super::check_run(case, findings, before, after, is_patch_known);
            findings.refusals.get_mut(found).map(|finding| finding.hint(HINT));
        }
        _ if findings.refusals.is_empty() => {
            let text = format!(
                "{} and {} are from different reporters, and do not show that every test still runs",
                case.first.name, case.second.name
            );
            findings.refuse(Verdict::Inconclusive, text).hint(HINT);
        }
        _ => {}
    }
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
