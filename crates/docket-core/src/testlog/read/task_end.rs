//! How a task ended, by its last lines.

use std::sync::Arc;

use super::unclaimed::Unclaimed;
use crate::testlog::languages::plain;
use crate::testlog::wrappers::{Meaning, Notice, task_exit};
use crate::testlog::{Ending, Run};

pub(super) struct TaskEnd {
    pub(super) name: String,
    pub(super) unclaimed: Unclaimed,
    pub(super) has_failed: bool,
    /// The log goes on past the task's end, so a run that it left unfinished was stopped and not cut off.
    pub(super) is_over: bool,
    has_exit_line: bool,
    /// One of its runs failed or is cut off, which explains a failure of the task.
    has_bad_run: bool,
}

impl TaskEnd {
    /// `last_lines` start with the latest.
    pub(super) fn new(name: String, last_lines: &[String], runs: &[Arc<Run>], unclaimed: Unclaimed) -> Self {
        let last = last_lines.first().map_or("", |line| line.trim());
        let exit = task_exit(last);
        // `make: ` and `sh: ` look like labels too, so only a package manager's or a runtime's last line counts.
        let reports_failure = || {
            let was_stopped = last_lines.iter().any(|line| line.starts_with("npm error signal "));
            let is_trailer =
                Notice::of(last).is_some_and(|it| matches!(it.meaning, Meaning::Trailer | Meaning::Failed));
            // pnpm's labels are a directory and a script.
            let is_pnpms = last == "Failed" && name.contains(' ');
            is_pnpms || plain::is_fatal(last) || (is_trailer && !was_stopped)
        };
        Self {
            has_failed: exit.map_or_else(reports_failure, |code| code.is_some_and(|code| code != 0)),
            is_over: exit.is_some(),
            has_exit_line: exit.is_some(),
            has_bad_run: runs.iter().any(|run| run.is_red() || run.ending == Ending::CutOff),
            name,
            unclaimed,
        }
    }

    pub(super) fn has_failed_outside_tests(&self) -> bool {
        self.has_failed && !self.has_bad_run
    }

    /// A task runner says of every task how it exited. If that is said of only one, a program said it of its child.
    pub(super) fn discount_a_lone_exit_line(tasks: &mut [Self]) {
        let mut with_exit_line = tasks.iter_mut().filter(|task| task.has_exit_line);
        if let (Some(only), None) = (with_exit_line.next(), with_exit_line.next()) {
            only.has_failed &= only.has_bad_run;
        }
    }
}
