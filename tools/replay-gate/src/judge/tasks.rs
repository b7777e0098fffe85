//! Whether two logs label their tasks alike, so that a test of one package cannot stand in for another's.

use std::collections::HashSet;

use docket_core::run::{Ending, Run, WITHIN};

use super::{Case, Verdict, some_of};
use crate::side::Side;

/// How much of a label tells tests apart.
#[derive(Clone, Copy)]
pub(super) enum Tasks {
    Whole,
    /// Only one of the runs was in a container, say.
    Innermost,
    /// There is one task, or only one log has labels, or they are a container's or hold a process id.
    Ignored,
}

impl Tasks {
    pub(super) fn between(first: &Side, second: &Side) -> Self {
        let keys = |tasks: Self| {
            [first, second].map(|side| {
                let with_runs = side.reading.runs.iter().map(|run| &*run.task);
                with_runs
                    .chain(side.reading.failed_tasks())
                    .map(|task| tasks.key(task))
                    .collect::<HashSet<_>>()
            })
        };
        for tasks in [Self::Whole, Self::Innermost] {
            let [first, second] = keys(tasks);
            if first.iter().any(|task| !task.is_empty() && second.contains(task)) {
                return if first.len() + second.len() > 2 { tasks } else { Self::Ignored };
            }
        }
        // The first run may have stopped at its first package, which the second no longer tests.
        let is_a_name = |task: &&str| !task.is_empty() && !task.contains(|it: char| it.is_ascii_digit());
        let have_names = keys(Self::Innermost).iter().all(|tasks| tasks.iter().any(is_a_name));
        if have_names { Self::Innermost } else { Self::Ignored }
    }

    pub(super) fn key(self, task: &str) -> &str {
        match self {
            Self::Whole => task,
            Self::Innermost => task.rsplit(WITHIN).next().unwrap_or(task),
            Self::Ignored => "",
        }
    }
}

/// The same tasks must have failed outside their tests.
pub(super) fn check_same(case: &mut Case<'_>) {
    let sides = [case.first, case.second];
    let tasks = case.tasks;
    for (side, other) in [(sides[0], sides[1]), (sides[1], sides[0])] {
        let theirs: HashSet<_> = other.reading.failed_tasks().map(|task| tasks.key(task)).collect();
        let is_new = |task: &&str| !tasks.key(task).is_empty() && !theirs.contains(tasks.key(task));
        let only_here = some_of(side.reading.failed_tasks().filter(is_new));
        if !only_here.is_empty() && case.question.tests.is_empty() {
            case.find(
                Verdict::DifferentFailure,
                format!("{only_here} failed outside any test only in {}", side.name),
            );
        }
    }
    let failed = some_of(sides[0].reading.failed_tasks());
    if !sides[0].reading.focus.is_empty() {
        case.skip(format!("the output of tasks other than {failed}"));
    } else if !failed.is_empty() {
        case.skip(format!("why {failed} failed (no test runner reports it)"));
    }
}

/// A task that was stopped might have failed too.
pub(super) fn note_stopped(case: &mut Case<'_>) {
    let was_stopped =
        |run: &&Run| !run.task.is_empty() && run.ending == Ending::StoppedEarly && !run.is_red();
    for side in [case.first, case.second] {
        let tasks = some_of(side.reading.distinct_runs().filter(was_stopped).map(|run| &run.task));
        if !tasks.is_empty() {
            case.skip(format!("the rest of {tasks} (stopped in {} when another task failed)", side.name));
        }
    }
}
