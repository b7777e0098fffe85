//! Whether two logs label their tasks alike, so that a test of one package cannot stand in for another's.

use std::collections::HashSet;

use docket_core::testlog::WITHIN;

use crate::side::Side;

/// How much of a label tells tests apart.
#[derive(Clone, Copy)]
pub enum Tasks {
    Whole,
    /// Only one of the runs was in a container, say.
    Innermost,
    /// There is one task, or only one log has labels, or they are a container's or hold a process id.
    Ignored,
}

impl Tasks {
    pub fn between(first: &Side, second: &Side) -> Self {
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

    pub fn key(self, task: &str) -> &str {
        match self {
            Self::Whole => task,
            Self::Innermost => task.rsplit(WITHIN).next().unwrap_or(task),
            Self::Ignored => "",
        }
    }
}
