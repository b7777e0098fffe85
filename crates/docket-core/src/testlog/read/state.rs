//! Settles whether a log passed or failed, by holding its runs against its exit code.

use std::sync::Arc;

use super::task_end::TaskEnd;
use super::tasks::Ended;
use super::unclaimed::Unclaimed;
use super::{Reading, crash};
use crate::digest::Sha256;
use crate::log::Contents;
use crate::testlog::languages::{plain, signal};
use crate::testlog::{Ending, Excerpt, Role, Run, in_task};
use crate::text::{AnyOf, count};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    /// The command ran to its end and nothing failed. That includes a run of no tests.
    Green,
    /// A test runner reports failures.
    TestsFailed,
    /// No test runner reports a failure, but the command failed. Only the excerpt can say why.
    CommandFailed,
    /// The log cannot tell. This holds the reason, as a clause such as "it is cut off".
    Unreadable(String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Blank,
    Binary,
    Text,
}

/// All that is known at the end of the output.
pub(super) struct End {
    pub(super) ended: Ended,
    pub(super) unclaimed: Unclaimed,
    pub(super) content: Content,
    /// What a process printed as it died, if the last lines have that.
    pub(super) last_words: Option<String>,
}

impl End {
    pub(super) fn into_reading(mut self, contents: Contents, sha256: Sha256) -> Reading {
        TaskEnd::discount_a_lone_exit_line(&mut self.ended.tasks);
        let exit = contents.header.as_ref().map_or(self.unclaimed.exit, |header| header.exit);
        let has_failed = self.has_failed(exit);
        // The order in which tasks end is chance.
        let mut failed: Vec<_> =
            self.ended.tasks.iter().filter(|it| has_failed && it.has_failed_outside_tests()).collect();
        failed.sort_by_key(|task| &task.name);
        let excerpt = match failed[..] {
            [] => Unclaimed::excerpt(&[&self.unclaimed], !has_failed),
            _ => Excerpt {
                shows_cause: true,
                ..Unclaimed::excerpt(&Vec::from_iter(failed.iter().map(|task| &task.unclaimed)), false)
            },
        };
        let failed_tasks = failed.iter().map(|task| task.name.clone()).collect();
        let runs = std::mem::take(&mut self.ended.found.runs);
        let mut reading =
            Reading { contents, sha256, state: State::Green, runs, excerpt, failed_tasks, exit };
        self.settle_unfinished_runs(&mut reading);
        reading.state =
            self.check_whole(&reading).and_then(|()| self.state(&reading)).unwrap_or_else(State::Unreadable);
        reading
    }

    /// Without an exit code, what the wrappers say stands in for one.
    fn has_failed(&self, exit: Option<i32>) -> bool {
        let is_reported =
            || self.unclaimed.reports_failure() || self.ended.tasks.iter().any(|task| task.has_failed);
        exit.map_or_else(is_reported, |exit| exit != 0)
    }

    /// A run without its closing line is whole after all if it crashed, if its task was stopped, or if it has no
    /// such line and the exit code confirms its result.
    fn settle_unfinished_runs(&self, reading: &mut Reading) {
        let (exit, has_failed) = (reading.exit, self.has_failed(reading.exit));
        let signal = exit.and_then(signal::behind_exit);
        // Only a full record proves that nothing is missing from the end of the file.
        let is_whole =
            reading.record().is_some() || reading.header().is_some_and(|it| it.cmd.contains(" -qq"));
        let has_header = reading.header().is_some();

        // A task runner stops the other tasks when one fails.
        let red_runs = reading.runs.iter().filter(|run| run.ending != Ending::CutOff && run.is_red());
        let mut failed_tasks = red_runs.map(|run| &run.task).chain(&reading.failed_tasks);
        let failed_task = failed_tasks.find(|task| has_failed && !task.is_empty()).cloned();
        let was_stopped = |run: &Run| {
            let is_over =
                exit.is_some() || self.ended.tasks.iter().any(|it| it.is_over && it.name == run.task);
            is_over
                && !run.task.is_empty()
                && !run.is_red()
                && failed_task.as_ref().is_some_and(|it| *it != run.task)
        };

        for run in &mut reading.runs {
            match (run.ending, signal) {
                (Ending::CutOff | Ending::Unconfirmed, None) if was_stopped(run) => {
                    Arc::make_mut(run).ending = Ending::StoppedEarly;
                }
                (Ending::CutOff, Some(signal)) => {
                    Arc::make_mut(run).crash(crash::reason(signal, self.last_words.as_deref()))
                }
                (Ending::Unconfirmed, _) => {
                    let is_confirmed = has_header && if run.is_red() { has_failed } else { is_whole };
                    Arc::make_mut(run).ending = if is_confirmed { Ending::Finished } else { Ending::CutOff };
                }
                _ => {}
            }
        }
    }

    /// Returns why the log is not that of a whole run, if it is not.
    fn check_whole(&self, reading: &Reading) -> Result<(), String> {
        let damage = reading.contents.damage.as_ref().map(ToString::to_string);
        let fault =
            damage.or_else(|| reading.header()?.cut_short()).or(self.ended.found.report_fault.clone());
        fault.map_or(Ok(()), Err)?;
        if let Some(run) = reading.runs.iter().find(|run| run.ending == Ending::CutOff) {
            let (runner, place) = (run.runner.name, in_task(&run.task));
            return Err(format!(
                "{runner}{place} never printed its summary, so the run or the log was cut short"
            ));
        }
        if let Some(runner) =
            self.ended.found.awaited.filter(|_| reading.exit.is_none() && !self.unclaimed.reports_failure())
        {
            return Err(format!("it stops in the middle of {}'s output, and has no exit code", runner.name));
        }
        let counts = reading.distinct_runs().filter_map(|run| run.counts);
        let failed = counts.fold(0, |sum, counts| counts.failed.saturating_add(sum));
        match reading.exit {
            // Some runners exit with the number of failures.
            Some(exit) if exit.cast_unsigned() == failed => Ok(()),
            Some(124) => Err("the run timed out (exit 124)".into()),
            Some(exit @ (129 | 130 | 131 | 137 | 141 | 143)) => {
                Err(format!("the run was killed (exit {exit})"))
            }
            _ => Ok(()),
        }
    }

    fn state(&self, reading: &Reading) -> Result<State, String> {
        if reading.distinct_runs().any(Run::is_red) {
            return Ok(State::TestsFailed);
        }
        if reading.runs.is_empty() {
            return self.state_without_runs(reading);
        }
        // Many runners fail when they find no test to run.
        let is_about_no_tests = |line: &str| {
            line.to_ascii_lowercase().contains_any(&["no test", "errors while running", "build failed"])
        };
        let found_no_tests =
            !reading.distinct_runs().any(Run::has_tested) && reading.excerpt.errors().all(is_about_no_tests);
        if !self.has_failed(reading.exit) || found_no_tests {
            Ok(State::Green)
        } else if reading.excerpt.errors().next().is_some() || self.has_failed(None) {
            Ok(State::CommandFailed)
        } else {
            let passed =
                reading.distinct_runs().filter_map(Run::totals).map(|totals| totals.passed as usize).sum();
            let exit = reading.exit.unwrap_or_default();
            Err(format!("it shows {} passing and none failing, yet exit {exit}", count(passed, "test")))
        }
    }

    fn state_without_runs(&self, reading: &Reading) -> Result<State, String> {
        let last_lines = |number| reading.excerpt.lines.iter().rev().take(number);
        let ends_in_error = || {
            last_lines(3).any(|line| plain::is_final_error(&line.text))
                || last_lines(20).any(|line| line.role == Role::StartupError)
        };
        match (self.content, reading.exit) {
            (Content::Binary, _) => Err("it is binary, not a test log".into()),
            // A check that prints nothing looks like lost output, unless the length of its output was recorded.
            (Content::Blank, _) if reading.record().is_none() => Err("it is empty".into()),
            (_, Some(0)) => Ok(State::Green),
            (_, exit) if self.has_failed(exit) || ends_in_error() => Ok(State::CommandFailed),
            _ if self.unclaimed.is_quoted() => {
                Err("every line of it is indented or quoted, so no test runner's output is recognised".into())
            }
            _ => Err("it has neither a test runner's summary nor an exit code".into()),
        }
    }
}
