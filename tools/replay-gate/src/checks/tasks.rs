//! Tasks that failed outside their tests, or that were stopped.

use std::collections::HashSet;

use docket_core::testlog::{Ending, Run};

use super::Case;
use crate::finding::{Findings, Verdict, some_of};

/// The same tasks must have failed outside their tests.
pub(super) fn check_same(case: &Case<'_>, findings: &mut Findings) {
    let sides = [case.first, case.second];
    let tasks = case.tasks;
    for (side, other) in [(sides[0], sides[1]), (sides[1], sides[0])] {
        let theirs: HashSet<_> = other.reading.failed_tasks().map(|task| tasks.key(task)).collect();
        let is_new = |task: &&str| !tasks.key(task).is_empty() && !theirs.contains(tasks.key(task));
        let only_here = some_of(side.reading.failed_tasks().filter(is_new));
        if !only_here.is_empty() && case.question.tests.is_empty() {
            findings.refuse(
                Verdict::DifferentFailure,
                format!("{only_here} failed outside any test only in {}", side.name),
            );
        }
    }
    let failed = some_of(sides[0].reading.failed_tasks());
    if !sides[0].reading.focus.is_empty() {
        findings.skip(format!("the output of tasks other than {failed}"));
    } else if !failed.is_empty() {
        findings.skip(format!("why {failed} failed (no test runner reports it)"));
    }
}

/// A task that was stopped might have failed too.
pub fn check_stopped(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let was_stopped =
        |run: &&Run| !run.task.is_empty() && run.ending == Ending::StoppedEarly && !run.is_red();
    for side in [case.first, case.second] {
        let tasks = some_of(side.reading.distinct_runs().filter(was_stopped).map(|run| &run.task));
        if !tasks.is_empty() {
            findings.skip(format!("the rest of {tasks} (stopped in {} when another task failed)", side.name));
        }
    }
    findings
}
