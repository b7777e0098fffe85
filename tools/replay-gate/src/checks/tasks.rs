//! Tasks that failed outside their tests, or that were stopped.

use std::collections::HashSet;

use docket_core::testlog::{Ending, Run, State};

use super::Case;
use crate::finding::{Findings, Verdict, some_of};

/// The same tasks must have failed outside their tests.
pub(super) fn check_same(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let key = |task| case.tasks.of_label(task);
    for (side, other) in [(case.first, case.second), (case.second, case.first)] {
        let theirs: HashSet<_> = other.reading.failed_tasks.iter().map(|task| key(task)).collect();
        let only_here = some_of(
            side.reading
                .failed_tasks
                .iter()
                .filter(|task| !key(task).is_empty() && !theirs.contains(key(task))),
        );
        if !only_here.is_empty() && case.question.tests.is_empty() {
            findings.refuse(
                Verdict::DifferentFailure,
                format!("{only_here} failed outside any test only in {}", side.name),
            );
        }
    }
    let failed = some_of(&case.first.reading.failed_tasks);
    match case.first.reading.state {
        _ if failed.is_empty() => {}
        State::CommandFailed => findings.skip(format!("the output of tasks other than {failed}")),
        _ => findings.skip(format!("why {failed} failed (no test runner reports it)")),
    }
    findings
}

/// A task that was stopped might have failed too.
pub fn check_stopped(case: &Case<'_>) -> Findings {
    let mut findings = Findings::default();
    let was_stopped =
        |run: &&Run| !run.task.is_empty() && run.ending == Ending::StoppedEarly && !run.is_red();
    for side in case.sides() {
        let tasks = some_of(side.reading.distinct_runs().filter(was_stopped).map(|run| &run.task));
        if !tasks.is_empty() {
            findings.skip(format!("the rest of {tasks} (stopped in {} when another task failed)", side.name));
        }
    }
    findings
}
