//! Whether a log passed or failed: its runs held against its exit code.

use std::sync::Arc;

use super::{Reading, crash};
use crate::testlog::{Ending, Run, Runner, in_task};
use crate::text::count;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    /// It ran to its end and nothing failed. That includes a run of no tests.
    Green,
    /// A test runner reports failures.
    TestsFailed,
    /// No test runner reports a failure, but the command failed. Only the excerpt can say why.
    CommandFailed,
    /// Why neither can be told, as a clause such as "it is cut off".
    Unreadable(String),
}

impl Reading {
    /// A run with no closing line is whole after all if it crashed or was stopped, or if its exit code vouches.
    pub(super) fn settle_unfinished_runs(&mut self, last_words: &str) {
        let crash = self.exit().and_then(crash::signal_behind).or_else(|| self.excerpt.crash());
        let exit = self.header().and_then(|header| header.exit);
        // Only a full record proves that nothing is missing from the end of the file.
        let is_whole =
            self.record().is_some() || self.header().is_some_and(|header| header.cmd.contains(" -qq"));
        // A task runner stops the other tasks when one fails, and then says that it failed.
        let has_given_up = self.has_given_up();
        let red_runs = self.runs.iter().filter(|run| run.ending != Ending::CutOff && run.is_red());
        let failed_task = red_runs
            .map(|run| &*run.task)
            .chain(self.failed_tasks())
            .find(|task| has_given_up && !task.is_empty())
            .map(String::from);
        let has_exit = self.exit().is_some();
        let was_stopped = |run: &Run| {
            !run.task.is_empty()
                && (has_exit || self.remarks.iter().any(|it| it.is_over && it.task == run.task))
                && !run.is_red()
                && failed_task.as_ref().is_some_and(|task| *task != run.task)
        };
        for run in &mut self.runs {
            match (run.ending, crash) {
                (Ending::CutOff | Ending::Unconfirmed, None) if was_stopped(run) => {
                    Arc::make_mut(run).ending = Ending::StoppedEarly;
                }
                (Ending::CutOff, Some(signal)) => Arc::make_mut(run).crash(crash::reason(signal, last_words)),
                (Ending::Unconfirmed, _) => {
                    let is_vouched = exit.is_some_and(|exit| if run.is_red() { exit != 0 } else { is_whole });
                    Arc::make_mut(run).ending = if is_vouched { Ending::Finished } else { Ending::CutOff };
                }
                _ => {}
            }
        }
    }

    pub(super) fn assess(
        &self,
        awaited: Option<&Runner>,
        is_blank: bool,
        is_binary: bool,
    ) -> Result<State, String> {
        if let Some(why) =
            self.contents.damage.as_ref().map(ToString::to_string).or_else(|| self.header()?.cut_short())
        {
            return Err(why);
        }
        if let Some(run) = self.runs.iter().find(|run| run.ending == Ending::CutOff) {
            let (runner, place) = (run.runner.name, in_task(&run.task));
            return Err(format!(
                "{runner}{place} never printed its summary, so the run or the log was cut short"
            ));
        }
        if let Some(runner) = awaited.filter(|_| self.exit().is_none()) {
            return Err(format!("it stops in the middle of {}'s output, and has no exit code", runner.name));
        }
        let failed = self
            .distinct_runs()
            .filter_map(|run| run.counts)
            .fold(0, |sum, it| it.failed.saturating_add(sum));
        match self.exit() {
            // Mocha exits with the number of failures.
            Some(exit) if exit.cast_unsigned() == failed => {}
            Some(124) => return Err("the run timed out (exit 124)".into()),
            Some(exit @ (129 | 130 | 131 | 137 | 141 | 143)) => {
                return Err(format!("the run was killed (exit {exit})"));
            }
            _ => {}
        }
        if self.distinct_runs().any(Run::is_red) {
            return Ok(State::TestsFailed);
        }
        if self.runs.is_empty() {
            return self.assess_without_runs(is_blank, is_binary);
        }
        let passed =
            self.distinct_runs().map(|run| run.totals().map_or(1, |totals| totals.passed as usize)).sum();
        let was_skipped = self.runs.iter().all(|run| matches!(run.ending, Ending::NotRun(_)));
        // Many runners fail when they find no test to run.
        let found_none = || (passed == 0 || was_skipped) && self.excerpt.errors().all(is_about_no_tests);
        if !self.has_given_up() || found_none() {
            Ok(State::Green)
        } else if self.excerpt.after_the_tests().next().is_some() {
            Ok(State::CommandFailed)
        } else {
            let failure = self.exit().map_or("ends in failure".into(), |exit| format!("exit {exit}"));
            Err(format!("it shows {} passing and none failing, yet {failure}", count(passed, "test")))
        }
    }

    fn assess_without_runs(&self, is_blank: bool, is_binary: bool) -> Result<State, String> {
        match self.exit() {
            _ if is_binary => Err("it is binary, not a test log".into()),
            // A check that prints nothing looks like lost output, unless its length was recorded.
            _ if is_blank && self.record().is_none() => Err("it is empty".into()),
            Some(0) => Ok(State::Green),
            Some(_) => Ok(State::CommandFailed),
            None if self.excerpt.ends_in_failure() || self.has_given_up() => Ok(State::CommandFailed),
            None => Err("it has neither a test runner's summary nor an exit code".into()),
        }
    }
}

fn is_about_no_tests(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    ["no test", "exit code", "errors while running"].iter().any(|words| line.contains(words))
}
