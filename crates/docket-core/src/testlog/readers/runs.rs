//! The runs that the readers have found so far.

use std::collections::HashSet;
use std::sync::Arc;

use foldhash::fast::FixedState;

use crate::testlog::{Attempt, Ending, Heading, Reason, Run, Runner};

/// Readers call the methods. The fields are for the code that offers them lines.
#[derive(Default)]
pub(crate) struct Runs {
    /// The task whose lines these are.
    pub(crate) task: String,
    /// The latest heading, and the number of runs before it. It applies only to the next run, since nothing marks
    /// the end of a script and a second run may be another command's.
    pub(crate) heading: Option<(Heading, usize)>,
    /// The heading of any run that has no other.
    pub(crate) directory: Option<Heading>,
    /// The attempt of the next run.
    pub(crate) attempt: Attempt,
    /// What the process of the present run is reported to have died of.
    pub(crate) crash: Option<Reason>,
    /// The number of the present line.
    pub(crate) line: u64,
    /// The number of the line where the claim of the present reader began.
    pub(crate) claimed_at: u64,
    /// The number of the line where the latest run was added.
    pub(crate) added_at: Option<u64>,
    pub(crate) closing: Option<Closing>,
    /// A runner that seems to have more to print. Only an exit code can show that it has not.
    pub(crate) awaited: Option<&'static Runner>,
    /// What is wrong with a report that was printed among other output.
    pub(crate) report_fault: Option<String>,
    /// Each run with the number of its first line.
    found: Vec<(u64, Arc<Run>)>,
    /// A long log tends to repeat itself, so equal runs share their memory.
    distinct: HashSet<Arc<Run>, FixedState>,
}

/// Where a run has just been closed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Closing {
    WithLine,
    BeforeLine,
}

impl Runs {
    /// Adds a run. What other readers have found since its claim began was printed by its tests, and is dropped.
    pub(super) fn close(&mut self, run: Run) {
        if run.ending != Ending::CutOff {
            self.found.truncate(self.found.partition_point(|(start, _)| *start < self.claimed_at));
            self.closing = Some(Closing::WithLine);
        }
        self.add(run);
    }

    /// As `close`, for a run whose end shows only in the line after it. That line may start another run.
    pub(super) fn close_before_line(&mut self, run: Run) {
        let on_this_line = self.found.split_off(self.found.partition_point(|(start, _)| *start < self.line));
        self.close(run);
        self.found.extend(on_this_line);
        self.closing = self.closing.and(Some(Closing::BeforeLine));
    }

    /// Adds a run that cannot have printed another, such as a build error or a cached target.
    pub(super) fn add(&mut self, mut run: Run) {
        if let Some(reason) = self.crash.take_if(|_| run.ending == Ending::CutOff) {
            run.crash(reason);
        }
        // Few runners count retries in their totals.
        let named = run.named_counts().passed_on_retry;
        if let Some(counts) = &mut run.counts {
            counts.passed_on_retry = counts.passed_on_retry.max(named);
        }
        let heading = self.heading.as_ref().filter(|(_, earlier)| *earlier == self.found.len());
        run.heading = heading.map(|(heading, _)| heading).or(self.directory.as_ref()).cloned();
        run.task.clone_from(&self.task);
        run.attempt = std::mem::take(&mut self.attempt);
        let run = self.distinct.get(&run).cloned().unwrap_or_else(|| {
            let run = Arc::new(run);
            self.distinct.insert(Arc::clone(&run));
            run
        });
        let start = self.found.last().map_or(0, |(start, _)| *start).max(self.claimed_at);
        self.found.push((start, run));
        self.added_at = Some(self.line);
    }

    /// Says that the log should not end here, where the signs are too weak to call a run cut off.
    pub(super) fn await_more(&mut self, runner: &'static Runner) {
        self.awaited = Some(runner);
    }

    pub(super) fn stop_awaiting(&mut self, runner: &Runner) {
        self.awaited.take_if(|awaited| *awaited == runner);
    }

    /// Takes back the latest run, for a reader that has found that it closed it on a line that a test printed.
    pub(super) fn reopen_if(&mut self, was_premature: impl FnOnce(&Run) -> bool) -> Option<Run> {
        let (_, run) = self.found.pop_if(|(_, run)| was_premature(run))?;
        // The set and `run` hold two references. Any others are earlier runs that are equal to it.
        if Arc::strong_count(&run) <= 2 {
            self.distinct.remove(&run);
        }
        Some(Arc::unwrap_or_clone(run))
    }

    pub(crate) fn count(&self) -> usize {
        self.found.len()
    }

    pub(crate) fn into_runs(self) -> Vec<Arc<Run>> {
        self.found.into_iter().map(|(_, run)| run).collect()
    }
}
