//! What went wrong, as Gradle says at the end of a failed build.

use super::BUILD;
use crate::testlog::clean::Recent;
use crate::testlog::languages::jvm::Diagnostics;
use crate::testlog::{Detail, Ending, ErrorKind, Reason, Run};
use crate::text::AnyOf;

#[derive(Default)]
pub(super) struct Problems {
    problems: Vec<Problem>,
    is_in_message: bool,
    pub(super) diagnostics: Diagnostics,
    /// The last lines that the first task to fail printed, latest first.
    output: Vec<String>,
}

#[derive(Default)]
struct Problem {
    /// Empty where the build failed before any task ran.
    task: String,
    reason: Reason,
}

impl Problems {
    /// Takes in a line of the build that is not indented.
    pub(super) fn read(&mut self, line: &str) {
        if line == "* What went wrong:" {
            self.problems.push(Problem::default());
            self.is_in_message = true;
        } else if line.starts_with("e: ") || line.contains(": error: ") {
            self.diagnostics.read(line);
        } else if line.contains(": warning: ") {
            self.diagnostics.end_error();
        }
    }

    /// Returns whether the line is part of the message under `* What went wrong:`.
    pub(super) fn read_message(&mut self, line: &str) -> bool {
        // The next heading is usually `* Try:`, which Gradle leaves out when it has no advice to give.
        self.is_in_message &= !line.starts_with_any(&["* ", "Deprecated Gradle features", "BUILD FAILED"]);
        // The message is on stderr, so a CI job can have a heading from stdout in the middle of it.
        let is_message = self.is_in_message && !line.starts_with("> Task :");
        let Some(problem) = self.problems.last_mut().filter(|_| is_message) else { return false };
        if let Some((task, _)) =
            line.strip_prefix("Execution failed for task '").and_then(|it| it.split_once('\''))
        {
            task.clone_into(&mut problem.task);
        } else if let Some((before, worker)) = line.split_once("Gradle Test Executor ") {
            let after = worker.trim_start_matches(|it: char| it.is_ascii_digit());
            problem
                .reason
                .push(&format!("{}Gradle Test Executor{after}", before.trim_start_matches([' ', '>'])));
        } else {
            problem.reason.push(line.trim_start_matches([' ', '>']));
        }
        true
    }

    pub(super) fn remember_output(&mut self, recent: &Recent) {
        if self.output.is_empty() {
            let lines =
                recent.iter().filter(|line| !line.is_empty()).skip_while(|line| line.ends_with(" FAILED"));
            self.output =
                lines.take_while(|line| !line.starts_with([':', '>'])).take(5).map(Into::into).collect();
        }
    }

    /// The errors that failing tests do not account for. A task that found no tests is marked as not run.
    pub(super) fn finish(self, tasks: &mut [Run]) -> Run {
        let mut build = Run::new(&BUILD);
        let mut has_compiler_failed = false;
        for Problem { task, mut reason } in self.problems {
            let message = reason.message();
            let name = task.rsplit(':').next().unwrap_or_default();
            let is_test_failure = message.starts_with("There were failing tests");
            let found_no_tests =
                message.starts_with("No tests found") || message.contains("did not discover any tests");
            let mut own = tasks.iter_mut().filter(|run| run.target == task || run.target.is_empty());
            if is_test_failure && own.any(|run| run.is_red()) {
            } else if let Some(run) = own.next().filter(|_| found_no_tests) {
                run.ending = Ending::NotRun("no tests found");
            } else if name.contains("ompile") && !self.diagnostics.is_empty() {
                has_compiler_failed = true;
            } else {
                // Gradle only says that the task's command failed.
                if message.starts_with("Process 'command ") {
                    self.output.iter().rev().for_each(|line| reason.push_detail(Detail::Output, line));
                }
                let kind = if name.is_empty() || name.contains("ompile") {
                    ErrorKind::Load
                } else {
                    ErrorKind::Other
                };
                build.add_error(kind, &task, reason);
            }
        }
        if has_compiler_failed {
            self.diagnostics.add_to(&mut build);
        }
        build
    }
}
