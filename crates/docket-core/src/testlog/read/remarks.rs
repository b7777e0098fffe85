//! What a task printed outside its runs, which says why it failed if no test did.

use crate::testlog::readers::generic::{Backlog, Excerpt};
use crate::testlog::search::Search;

/// How much of the end is kept, at least.
const KEPT: usize = 64 * 1024;
/// The exit codes of a task that was terminated, interrupted or killed.
const STOPPED: [i32; 3] = [143, 130, 137];
/// What comes before the exit code, in a task runner's last line about a task.
pub(super) const EXITED: [&str; 2] = ["xited with code ", "exited (exit code "];

#[derive(Debug, Default)]
pub(crate) struct Remarks {
    pub(crate) task: String,
    /// Whole lines, since the task's last run.
    text: String,
    is_partial: bool,
    has_exit_line: bool,
    pub(crate) has_failed: bool,
    /// The log goes on past the task's end, so a run that it left unfinished was stopped and not cut off.
    pub(crate) is_over: bool,
    pub(crate) has_runs: bool,
    /// One of its runs failed or is cut off, so these lines need not be the reason.
    pub(super) is_explained: bool,
}

impl Remarks {
    pub(super) fn push(&mut self, line: &str) {
        if self.text.len() > 2 * KEPT {
            let start = self.text.floor_char_boundary(self.text.len() - KEPT);
            self.text.drain(..self.text[start..].place("\n").map_or(start, |end| start + end + 1));
            self.is_partial = true;
        }
        self.text.push_str(line);
        self.text.push('\n');
    }

    pub(super) fn restart(&mut self) {
        self.text.clear();
        self.is_partial = false;
    }

    /// Settles whether the task failed. Only a task runner's or a package manager's word counts, since `make: ` and
    /// `sh: ` are labels too, and what is behind them is not all of a failure.
    pub(super) fn close(&mut self, task: &str) {
        const LAST_WORDS: &[&str] = &[
            "npm error",
            "npm ERR!",
            "ELIFECYCLE",
            "error: script \"",
            "ERROR  command ",
            "ERROR: command finished with error",
            "Node.js v",
        ];
        self.task = task.into();
        let text = self.text.trim_ascii_end();
        let (earlier, last) = text.cut_last("\n").unwrap_or(("", text));
        if let Some((_, status)) = EXITED.iter().find_map(|it| last.cut(it)) {
            let code = status.split(')').next().and_then(|code| code.parse().ok()).unwrap_or(STOPPED[0]);
            (self.has_exit_line, self.has_failed) = (true, code != 0 && !STOPPED.contains(&code));
            // The line itself can hold a duration.
            self.text = format!("{earlier}\nexited with code {code}\n");
        } else {
            let was_stopped = earlier.has_any(&["npm error signal SIGTERM", "npm error signal SIGINT"]);
            // pnpm's labels are a folder and a script.
            let is_pnpms = last == "Failed" && task.has(" ");
            self.has_failed = is_pnpms || (last.trim_start().starts_with_any(LAST_WORDS) && !was_stopped);
        }
    }

    pub(crate) fn has_failed_outside_tests(&self) -> bool {
        self.has_failed && !self.is_explained
    }

    /// A task runner says of every task how it exited. If it is said of only one, some program did.
    pub(crate) fn doubt_a_lone_exit(tasks: &mut [Self]) {
        let mut with_exit_line = tasks.iter_mut().filter(|task| task.has_exit_line);
        if let (Some(only), None) = (with_exit_line.next(), with_exit_line.next()) {
            only.has_failed &= only.is_explained;
        }
    }

    /// What stands out in these tasks' lines, as if nothing else had been printed.
    pub(crate) fn excerpt(tasks: &[&Self]) -> Excerpt {
        let mut backlog = Backlog::default();
        tasks.iter().flat_map(|task| task.text.lines()).for_each(|line| backlog.push(line));
        let mut excerpt = backlog.finish();
        excerpt.is_partial |= tasks.iter().any(|task| task.is_partial);
        excerpt
    }
}
