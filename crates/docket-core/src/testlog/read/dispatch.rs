//! Offers each line to the readers that may want it, and settles whose run it was.
//!
//! Readers work side by side and know nothing of each other. When one closes a run, whatever the others
//! found inside that run was printed by its tests, and is dropped.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::crash;
use crate::testlog::clean::{Clean, Cues, Line, Recent, abridged};
use crate::testlog::readers::{Claim, Closing, READERS, Reader, Runs};
use crate::testlog::wrappers::{Headings, Label, Notice, announces_retry};
use crate::testlog::{Attempt, Run, Runner};

/// A line that announces a retry counts only within this many lines after a run.
const LINES_BEFORE_A_RETRY: u64 = 32;

/// The value of each cue is the index of its reader.
static CUES: LazyLock<Cues<usize>> = LazyLock::new(|| {
    let cues = READERS.iter().map(|row| (row.new_reader)().cues());
    Cues::new(cues.enumerate().flat_map(|(index, cues)| cues.iter().map(move |cue| (*cue, index))))
});

/// Whether a line could start a run of some runner.
pub(super) fn is_cue(line: &str) -> bool {
    CUES.is_match(line.trim_ascii_start())
}

/// All that the readers found.
#[derive(Default)]
pub(super) struct Found {
    pub(super) runs: Vec<Arc<Run>>,
    pub(super) awaited: Option<&'static Runner>,
    pub(super) report_fault: Option<String>,
}

/// What became of a line.
#[derive(Clone, Copy, Default)]
pub(super) struct Fate {
    /// It is surely part of a run.
    pub(super) is_claimed: bool,
    /// A run ended with it or just before it.
    pub(super) ends_run: bool,
}

struct Slot {
    reader: Box<dyn Reader>,
    claim: Claim,
    /// The number of the line where the claim began.
    claimed_at: u64,
}

pub(super) struct Dispatcher {
    slots: Vec<Slot>,
    /// The indexes of the readers that have a claim, in order. During a line, those that it is a cue for too.
    active: Vec<usize>,
    /// Whether any of the claims is sure.
    is_sure: bool,
    runs: Runs,
    headings: Headings,
    recent: Recent,
}

impl Dispatcher {
    pub(super) fn new(task: String) -> Self {
        let slots =
            READERS.iter().map(|row| Slot { reader: (row.new_reader)(), claim: Claim::None, claimed_at: 0 });
        let recent = if task.is_empty() { Recent::default() } else { Recent::for_task() };
        let mut runs = Runs::default();
        runs.task = task;
        Self {
            slots: slots.collect(),
            active: Vec::new(),
            is_sure: false,
            runs,
            headings: Headings::default(),
            recent,
        }
    }

    pub(super) fn read(&mut self, line: &Clean<'_>) -> Fate {
        self.runs.line = self.recent.count();
        if !self.is_sure {
            self.runs.crash = None;
        } else if self.runs.crash.is_none() {
            self.runs.crash = crash::reported_by_wrapper(line.text, &self.recent);
        }
        // Inside a run, an empty line is no sign of another.
        if !(self.is_sure && line.text.is_empty()) {
            CUES.find(line.text.trim_ascii_start(), |index| {
                if let Err(at) = self.active.binary_search(&index) {
                    self.active.insert(at, index);
                }
            });
        }
        let fate = if self.active.is_empty() { Fate::default() } else { self.offer(line) };
        self.recent.push(&abridged(line.text));
        fate
    }

    fn offer(&mut self, &Clean { text, is_annotation, is_unended, .. }: &Clean<'_>) -> Fate {
        let line = Line { is_annotation, is_unended, ..Line::new(text, &self.recent) };
        let number = self.runs.line;
        let (mut closed, mut closed_before) = (None, None);
        for &index in &self.active {
            let slot = &mut self.slots[index];
            if slot.claim == Claim::None {
                slot.claimed_at = number;
            }
            self.runs.claimed_at = slot.claimed_at;
            slot.claim = slot.reader.read(&line, &mut self.runs);
            match self.runs.closing.take() {
                Some(Closing::WithLine) => {
                    closed = Some((index, std::mem::replace(&mut slot.claimed_at, number + 1)));
                    break;
                }
                Some(Closing::BeforeLine) => {
                    closed_before = Some((index, std::mem::replace(&mut slot.claimed_at, number)))
                }
                None => {}
            }
        }
        self.update_claims();
        let is_claimed = closed.is_some() || self.is_sure;
        if let Some((owner, start)) = closed {
            self.dismiss_others(Some(owner), start..u64::MAX);
        }
        if let Some((owner, start)) = closed_before {
            self.dismiss_others(Some(owner), start..number);
        }
        Fate { is_claimed, ends_run: closed.or(closed_before).is_some() }
    }

    fn update_claims(&mut self) {
        self.active.retain(|&index| self.slots[index].claim != Claim::None);
        self.is_sure = self.active.iter().any(|&index| self.slots[index].claim == Claim::Sure);
    }

    /// Looks for what a wrapper says about the next run, in the line that was just read and was no part of a run.
    pub(super) fn read_unclaimed(&mut self, text: &str, notice: Option<&Notice>) {
        let runs = &mut self.runs;
        if runs.added_at.is_some_and(|at| runs.line < at + LINES_BEFORE_A_RETRY) && announces_retry(text) {
            runs.attempt = Attempt::Retry;
        }
        let Some(notice) = notice else { return };
        if let Some(heading) = Headings::name(notice) {
            // npm quotes the script below its heading, in a line that looks like a heading of Yarn's.
            if !self.recent.iter().nth(1).is_some_and(|above| above.starts_with("> ")) {
                runs.heading = heading.map(|heading| (heading, runs.count()));
            }
        } else if self.headings.change_directory(notice) {
            (runs.heading, runs.directory) = (None, self.headings.directory());
        }
    }

    /// Takes the label of a line that was no part of a run.
    pub(super) fn read_label(&mut self, label: &Label<'_>) {
        if let Some(heading) = Headings::name_in_label(label) {
            self.runs.heading = Some((heading, self.runs.count()));
        }
    }

    /// Ends the claims that were only guesses, and those that began inside the lines of `owner`'s run.
    fn dismiss_others(&mut self, owner: Option<usize>, run: Range<u64>) {
        for &index in self.active.iter().filter(|&&index| Some(index) != owner) {
            let slot = &mut self.slots[index];
            if slot.claimed_at < run.end && (slot.claim != Claim::Sure || slot.claimed_at >= run.start) {
                (slot.reader, slot.claim) = ((READERS[index].new_reader)(), Claim::None);
            }
        }
        self.update_claims();
    }

    /// Ends every claim, because the lines have turned out to be a task's.
    pub(super) fn dismiss_all(&mut self) {
        self.dismiss_others(None, 0..u64::MAX);
    }

    pub(super) fn is_idle(&self) -> bool {
        self.active.is_empty()
    }

    pub(super) fn is_sure(&self) -> bool {
        self.is_sure
    }

    pub(super) fn task(&self) -> &str {
        &self.runs.task
    }

    pub(super) fn recent(&self) -> &Recent {
        &self.recent
    }

    pub(super) fn finish(mut self) -> Found {
        self.runs.crash = self.runs.crash.take().or_else(|| crash::at_end(&self.recent));
        // The outermost claim goes first, since closing its run dismisses those inside it.
        let rank = |slot: &Slot| (slot.claim != Claim::Sure, slot.claimed_at);
        while let Some(&index) = self.active.iter().min_by_key(|&&index| rank(&self.slots[index])) {
            let slot = &mut self.slots[index];
            (self.runs.claimed_at, slot.claim) = (slot.claimed_at, Claim::None);
            slot.reader.finish(&mut self.runs);
            self.update_claims();
            if self.runs.closing.take() == Some(Closing::WithLine) {
                self.dismiss_others(None, self.runs.claimed_at..u64::MAX);
            }
        }
        let (awaited, report_fault) = (self.runs.awaited, self.runs.report_fault.take());
        Found { runs: self.runs.into_runs(), awaited, report_fault }
    }
}
