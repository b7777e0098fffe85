//! Decides what identifies a task in two logs, so that one package's test cannot stand in for another's.

use std::collections::HashSet;

use docket_core::testlog::{Failure, Heading, Reading, Run, WITHIN};

use super::headings;

/// What tells the tasks of two logs apart.
#[derive(Clone, Copy)]
pub enum Tasks {
    WholeLabels,
    /// Only the innermost label counts, as when one of the runs was in a container.
    InnermostLabels,
    /// The headings above the runs count. This holds the length of each checkout's path.
    Headings([usize; 2]),
    /// There is one task, or only one log has labels, or the labels are containers' names or process ids.
    Ignored,
}

impl Tasks {
    pub fn between(readings: [&Reading; 2]) -> Self {
        headings::checkout_lengths(readings).map_or_else(|| Self::by_labels(readings), Self::Headings)
    }

    /// As [`Self::between`], without regard to headings.
    pub fn by_labels(readings: [&Reading; 2]) -> Self {
        let keys = |tasks: Self| {
            readings.map(|reading| {
                let labels = reading.runs.iter().map(|run| &run.task).chain(&reading.failed_tasks);
                labels.map(|label| tasks.of_label(label)).collect::<HashSet<_>>()
            })
        };
        for tasks in [Self::WholeLabels, Self::InnermostLabels] {
            let [first, second] = keys(tasks);
            if first.iter().any(|task| !task.is_empty() && second.contains(task)) {
                return if first.len() + second.len() > 2 { tasks } else { Self::Ignored };
            }
        }
        // The first run may have stopped at its first package, which the second no longer tests.
        let is_a_name = |task: &&str| !task.is_empty() && !task.contains(|it: char| it.is_ascii_digit());
        let have_names = keys(Self::InnermostLabels).iter().all(|tasks| tasks.iter().any(is_a_name));
        if have_names { Self::InnermostLabels } else { Self::Ignored }
    }

    /// Returns the task's name in both logs, which is empty if tasks are not told apart.
    pub fn of_label(self, label: &str) -> &str {
        match self {
            Self::WholeLabels => label,
            Self::InnermostLabels => label.rsplit(WITHIN).next().unwrap_or(label),
            Self::Headings(_) | Self::Ignored => "",
        }
    }

    /// `side` is the index of the log that the run is in.
    pub fn of_run(self, side: usize, run: &Run) -> &str {
        self.of(side, &run.task, run.heading.as_ref())
    }

    pub fn of_failure(self, side: usize, failure: &Failure) -> &str {
        self.of(side, &failure.task, failure.heading.as_ref())
    }

    fn of<'a>(self, side: usize, label: &'a str, heading: Option<&'a Heading>) -> &'a str {
        match (self, heading) {
            (Self::Headings(checkouts), Some(heading)) => headings::name(heading, checkouts[side]),
            _ => self.of_label(label),
        }
    }
}
