//! All that was read from one log.

use std::collections::HashSet;
use std::sync::Arc;

use super::State;
use crate::digest::Sha256;
use crate::log::{Contents, Header, Record};
use crate::testlog::{Evidence, Excerpt, Failure, Map, Name, Reason, Run, RunnerKind};

#[derive(Debug)]
pub struct Reading {
    pub contents: Contents,
    /// The hash of the file's text, with line ends as `\n`.
    pub sha256: Sha256,
    pub state: State,
    /// The runs in the order of the log, task by task. Equal runs share one allocation.
    pub runs: Vec<Arc<Run>>,
    /// What is kept of the output outside the runs. If only tasks failed, it is of their output alone.
    pub excerpt: Excerpt,
    /// The tasks that failed although none of their tests did.
    pub failed_tasks: Vec<String>,
    pub(super) exit: Option<i32>,
}

impl Reading {
    pub fn header(&self) -> Option<&Header> {
        self.contents.header.as_ref()
    }

    pub fn record(&self) -> Option<&Record> {
        self.header()?.record.as_ref()
    }

    /// Returns the exit code that was recorded, or else one that a CI system reports in the text.
    pub fn exit(&self) -> Option<i32> {
        self.exit
    }

    /// Whether the runs come from a report, such as JUnit XML, and not from a runner's own output.
    pub fn is_report(&self) -> bool {
        self.runs.last().is_some_and(|run| run.runner.kind == RunnerKind::Report)
    }

    /// Returns `None` where the log cannot tell.
    pub fn failed(&self) -> Option<bool> {
        match self.state {
            State::Green => Some(false),
            State::TestsFailed | State::CommandFailed => Some(true),
            State::Unreadable(_) => None,
        }
    }

    /// Returns what the log shows of its tests. It has names or totals only if every run that tested something does.
    /// Marks in output that no reader knows count as totals.
    pub fn evidence(&self) -> Evidence {
        let has_end = !matches!(self.state, State::Unreadable(_));
        let mut runs = self.distinct_runs().filter(|run| run.has_tested()).map(Run::evidence).peekable();
        if runs.peek().is_none() {
            let has_totals = !self.runs.is_empty() || self.excerpt.results.totals().is_some();
            return Evidence { has_names: false, has_totals, has_end };
        }
        runs.fold(Evidence { has_names: true, has_totals: true, has_end }, |all, run| Evidence {
            has_names: all.has_names && run.has_names,
            has_totals: all.has_totals && run.has_totals,
            has_end,
        })
    }

    /// Returns each run once, however often the log repeats it.
    pub fn distinct_runs(&self) -> impl Iterator<Item = &Run> {
        let mut seen = HashSet::new();
        self.runs.iter().filter(move |run| seen.insert(Arc::as_ptr(run))).map(Arc::as_ref)
    }

    /// Returns the number of failures in the runs that count their failures and name none.
    pub fn unnamed_failures(&self) -> usize {
        let names_none = |run: &&Run| run.errors.is_empty() && run.failing().next().is_none();
        self.distinct_runs()
            .filter(names_none)
            .filter_map(|run| run.counts)
            .map(|it| it.failed as usize)
            .sum()
    }

    /// Returns what the test runners report as failed, in the order of the log. A name comes once for each package.
    pub fn failures(&self) -> Vec<Failure> {
        let mut failures = Map::<_, Vec<Reason>>::default();
        for run in self.distinct_runs() {
            let package = (&run.task, &run.heading);
            for (name, test) in run.failing() {
                failures
                    .entry((name.clone(), package, None))
                    .or_default()
                    .extend(test.reasons.iter().cloned());
            }
            for error in &run.errors {
                let subject =
                    [&error.subject, &run.target, run.runner.name].into_iter().find(|it| !it.is_empty());
                let name = Name::new(subject.unwrap_or_default());
                failures.entry((name, package, Some(error.kind))).or_default().push(error.reason.clone());
            }
        }
        let mut all = Vec::with_capacity(failures.len());
        for ((name, (task, heading), error), mut reasons) in failures {
            reasons.sort_unstable();
            reasons.dedup();
            reasons.resize_with(reasons.len().max(1), Reason::unseen);
            all.push(Failure { name, task: task.clone(), heading: heading.clone(), error, reasons });
        }
        all
    }
}
