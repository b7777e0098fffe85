//! Offering each line to the readers that may want it, and settling whose run it was.
//!
//! Readers work side by side and know nothing of each other. When one finishes a run, whatever the others
//! found inside it was printed by its tests, and is dropped.

use std::collections::HashSet;
use std::ops::{BitOrAssign, Range};
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::crash;
use super::cues::{Cues, Readers};
use super::remarks::Remarks;
use crate::testlog::clean::{Clean, Label, Line, Recent, abridged};
use crate::testlog::readers::{Claim, READERS, Reader};
use crate::testlog::wrappers::{Headings, announces_retry};
use crate::testlog::{Ending, Reason, Run, Runner};

const _: () = assert!(READERS.len() <= Readers::BITS as usize);

const LINES_BEFORE_A_RETRY: u64 = 32;

/// The runs found so far.
#[derive(Default)]
pub(crate) struct Runs {
    /// The task whose lines these are.
    task: String,
    headings: Headings,
    /// What the process of the present run is said to have died of.
    crash: Option<Reason>,
    /// Up to this line, one may say that the step of the last run is tried again.
    may_retry_until: u64,
    is_retrying: bool,
    /// Each with the number of its first line.
    found: Vec<(u64, Arc<Run>)>,
    /// A long log tends to repeat itself, and memory should follow the tests and not the bytes.
    distinct: HashSet<Arc<Run>, FixedState>,
    /// The line where the reader at work took up its claim.
    claimed_at: u64,
    /// The number of the present line.
    line: u64,
    closed: bool,
    closed_before_line: bool,
    /// Who has more to print, if it is the runner that it seems to be.
    awaited: Option<&'static Runner>,
}

/// All that the readers found in a log.
#[derive(Default)]
pub(crate) struct Found {
    /// In order, task by task.
    pub(crate) runs: Vec<Arc<Run>>,
    pub(crate) remarks: Vec<Remarks>,
    /// A runner that seems to have had more to print. Only an exit code can show that it had not.
    pub(crate) awaited: Option<&'static Runner>,
}

impl Found {
    pub(crate) fn append(&mut self, mut other: Self) {
        self.runs.append(&mut other.runs);
        self.remarks.append(&mut other.remarks);
        self.awaited = self.awaited.or(other.awaited);
    }
}

/// What became of a line.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fate {
    /// It is surely part of a run.
    pub(crate) is_claimed: bool,
    /// A run ended with it or just before it.
    pub(crate) has_closed: bool,
    /// Its label is that of a task which has printed before.
    pub(crate) is_a_tasks: bool,
}

impl BitOrAssign for Fate {
    fn bitor_assign(&mut self, other: Self) {
        self.is_claimed |= other.is_claimed;
        self.has_closed |= other.has_closed;
        self.is_a_tasks |= other.is_a_tasks;
    }
}

impl Runs {
    /// Adds a run, and drops what other readers have found since this reader took up its claim.
    pub(crate) fn close(&mut self, run: Run) {
        if run.ending != Ending::CutOff {
            self.found.truncate(self.found.partition_point(|(start, _)| *start < self.claimed_at));
            self.closed = true;
        }
        self.add(run);
    }

    /// Like `close`, for a run whose end shows only in the line after it. That line may start another's.
    pub(crate) fn close_before_line(&mut self, run: Run) {
        let on_this_line = self.found.split_off(self.found.partition_point(|(start, _)| *start < self.line));
        self.close(run);
        self.found.extend(on_this_line);
        self.closed_before_line = std::mem::take(&mut self.closed);
    }

    /// Adds a run that cannot have printed another: a build error, a cached or skipped target.
    pub(crate) fn add(&mut self, mut run: Run) {
        if let Some(reason) = self.crash.take_if(|_| run.ending == Ending::CutOff) {
            run.crash(reason);
        }
        // Few runners count retries in their totals.
        let named = run.named_counts().passed_on_retry;
        if let Some(counts) = &mut run.counts {
            counts.passed_on_retry = counts.passed_on_retry.max(named);
        }
        run.task.clone_from(&self.task);
        run.follows_a_retry = std::mem::take(&mut self.is_retrying);
        self.may_retry_until = self.line + LINES_BEFORE_A_RETRY;
        run.heading = self.headings.current(self.found.len());
        let run = self.distinct.get(&run).cloned().unwrap_or_else(|| {
            let run = Arc::new(run);
            self.distinct.insert(Arc::clone(&run));
            run
        });
        let start = self.found.last().map_or(0, |(start, _)| *start).max(self.claimed_at);
        self.found.push((start, run));
    }

    /// Says that the log should not end here, where the signs are too weak to call a run cut off.
    pub(crate) fn await_more(&mut self, runner: &'static Runner) {
        self.awaited = Some(runner);
    }

    pub(crate) fn stop_awaiting(&mut self, runner: &Runner) {
        self.awaited.take_if(|awaited| *awaited == runner);
    }

    /// Takes back the latest run, for a reader that has found that it closed on a line that a test printed.
    pub(crate) fn reopen_if(&mut self, was_premature: impl FnOnce(&Run) -> bool) -> Option<Run> {
        let (_, run) = self.found.pop_if(|(_, run)| was_premature(run))?;
        // The set and `run` are two holders; any more are earlier runs that were just like it.
        if Arc::strong_count(&run) <= 2 {
            self.distinct.remove(&run);
        }
        Some(Arc::unwrap_or_clone(run))
    }
}

#[derive(Default)]
pub(crate) struct Dispatcher {
    readers: Vec<(Box<dyn Reader>, u64)>,
    /// Who has claimed the present lines, and who of them is sure.
    claiming: Readers,
    sure: Readers,
    runs: Runs,
    recent: Recent,
}

impl Dispatcher {
    pub(crate) fn new(task: String) -> Self {
        let readers = READERS.iter().map(|new| (new(), 0)).collect();
        let recent = if task.is_empty() { Recent::default() } else { Recent::of_a_task() };
        Self { readers, recent, runs: Runs { task, ..Runs::default() }, ..Self::default() }
    }

    pub(crate) fn read(
        &mut self,
        &Clean { text, is_annotation, is_unended, .. }: &Clean<'_>,
        cues: &Cues,
    ) -> Fate {
        let line = Line { is_annotation, is_unended, ..Line::new(text, &self.recent) };
        let number = self.recent.count();
        if self.sure == 0 {
            self.runs.crash = None;
        } else if let Some(reason) = crash::reported(line.trimmed, &self.recent) {
            self.runs.crash.get_or_insert(reason);
        }
        // Inside a run, an empty line is no sign of another.
        let cued = if self.sure != 0 && text.is_empty() { 0 } else { cues.find(line.trimmed) };
        let (mut closed, mut closed_before) = (None, None);
        self.runs.line = number;
        for index in members(self.claiming | cued) {
            let (bit, (reader, claimed_at)) = (1 << index, &mut self.readers[index]);
            if self.claiming & bit == 0 {
                *claimed_at = number;
            }
            self.runs.claimed_at = *claimed_at;
            let claim = reader.read(&line, &mut self.runs);
            self.claiming = if claim == Claim::None { self.claiming & !bit } else { self.claiming | bit };
            self.sure = if claim == Claim::Sure { self.sure | bit } else { self.sure & !bit };
            if std::mem::take(&mut self.runs.closed) {
                closed = Some((index, std::mem::replace(claimed_at, number + 1)));
                break;
            }
            if std::mem::take(&mut self.runs.closed_before_line) {
                closed_before = Some((index, std::mem::replace(claimed_at, number)));
            }
        }
        let is_claimed = closed.is_some() || self.is_sure();
        if let Some((owner, start)) = closed {
            self.dismiss_others(owner, start..u64::MAX);
        }
        if let Some((owner, start)) = closed_before {
            self.dismiss_others(owner, start..number);
        }
        if !is_claimed {
            self.runs.headings.read(text, &self.recent, self.runs.found.len());
            self.runs.is_retrying |= number < self.runs.may_retry_until && announces_retry(text);
        }
        self.recent.push(&abridged(text));
        Fate { is_claimed, has_closed: closed.or(closed_before).is_some(), is_a_tasks: false }
    }

    /// Ends the claims that were only guesses, or that began inside the run that has just closed.
    fn dismiss_others(&mut self, owner: usize, run: Range<u64>) {
        for index in members(self.claiming & !(1 << owner)) {
            let start = self.readers[index].1;
            if start < run.end && (self.sure & (1 << index) == 0 || start >= run.start) {
                self.dismiss(index);
            }
        }
    }

    /// The lines that were claimed here have turned out to be a task's.
    pub(crate) fn dismiss_all(&mut self) {
        members(self.claiming).for_each(|index| self.dismiss(index));
    }

    fn dismiss(&mut self, index: usize) {
        self.readers[index].0 = READERS[index]();
        self.claiming &= !(1 << index);
        self.sure &= !(1 << index);
    }

    /// Takes the label of a line that was no part of a run.
    pub(crate) fn read_label(&mut self, label: &Label<'_>) {
        self.runs.headings.read_label(label, self.runs.found.len());
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.claiming == 0
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.sure != 0
    }

    pub(crate) fn task(&self) -> &str {
        &self.runs.task
    }

    pub(crate) fn recent(&self) -> &Recent {
        &self.recent
    }

    pub(crate) fn finish(mut self) -> Found {
        self.runs.crash = self.runs.crash.take().or_else(|| crash::at_end(&self.recent));
        // The outermost goes first, since closing its run dismisses those inside it.
        while let Some(index) =
            members(self.claiming).min_by_key(|&it| (self.sure & (1 << it) == 0, self.readers[it].1))
        {
            let (reader, start) = &mut self.readers[index];
            self.runs.claimed_at = *start;
            reader.finish(&mut self.runs);
            self.claiming &= !(1 << index);
            if std::mem::take(&mut self.runs.closed) {
                self.dismiss_others(index, self.runs.claimed_at..u64::MAX);
            }
        }
        let runs = self.runs.found.into_iter().map(|(_, run)| run).collect();
        Found { runs, remarks: Vec::new(), awaited: self.runs.awaited }
    }
}

fn members(mut readers: Readers) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (readers != 0).then(|| readers.trailing_zeros() as usize)?;
        readers &= readers - 1;
        Some(index)
    })
}
