//! Offering each line to the readers that may want it, and settling whose run it was.
//!
//! Readers work side by side and know nothing of each other. When one finishes a run, whatever the others
//! found inside it was printed by its tests, and is dropped.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::excerpt::{Backlog, Excerpt};
use super::lines::{Line, Recent};
use super::readers::{Claim, Cue, READERS, Reader};
use super::{Ending, Run};

/// A set of readers, a bit each.
type Readers = u32;
const _: () = assert!(READERS.len() <= Readers::BITS as usize);

/// The runs found so far.
#[derive(Default)]
pub(super) struct Runs {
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
}

impl Runs {
    /// Adds a run, and drops what other readers have found since this reader took up its claim.
    pub(super) fn close(&mut self, run: Run) {
        if run.ending != Ending::CutOff {
            self.found.truncate(self.found.partition_point(|(start, _)| *start < self.claimed_at));
            self.closed = true;
        }
        self.add(run);
    }

    /// Like `close`, for a run whose end shows only in the line after it. That line may start another's.
    pub(super) fn close_before_line(&mut self, run: Run) {
        let on_this_line = self.found.split_off(self.found.partition_point(|(start, _)| *start < self.line));
        self.close(run);
        self.found.extend(on_this_line);
        self.closed_before_line = std::mem::take(&mut self.closed);
    }

    /// Adds a run that cannot have printed another: a build error, a cached or skipped target.
    pub(super) fn add(&mut self, run: Run) {
        let run = self.distinct.get(&run).cloned().unwrap_or_else(|| {
            let run = Arc::new(run);
            self.distinct.insert(Arc::clone(&run));
            run
        });
        let start = self.found.last().map_or(0, |(start, _)| *start).max(self.claimed_at);
        self.found.push((start, run));
    }

    /// Takes back the latest run, for a reader that has found that it closed on a line that a test printed.
    pub(super) fn reopen_if(&mut self, was_premature: impl FnOnce(&Run) -> bool) -> Option<Run> {
        let (_, run) = self.found.pop_if(|(_, run)| was_premature(run))?;
        // The set and `run` are two holders; any more are earlier runs that were just like it.
        if Arc::strong_count(&run) <= 2 {
            self.distinct.remove(&run);
        }
        Some(Arc::unwrap_or_clone(run))
    }
}

pub(super) struct Dispatcher {
    readers: Vec<(Box<dyn Reader>, u64)>,
    /// Who has claimed the present lines, and who of them is sure.
    claiming: Readers,
    sure: Readers,
    starts: CueTable,
    ends: CueTable,
    cued_by_empty: Readers,
    runs: Runs,
    recent: Recent,
    unclaimed: Backlog,
}

impl Dispatcher {
    pub(super) fn new() -> Self {
        let readers: Vec<_> = READERS.iter().map(|new| (new(), 0)).collect();
        let (mut starts, mut ends, mut cued_by_empty) = (CueTable::new(), CueTable::new(), 0);
        for (index, (reader, _)) in readers.iter().enumerate() {
            for cue in reader.cues() {
                match cue {
                    Cue::Start(text) => starts.insert(text.bytes(), index),
                    Cue::End(text) => ends.insert(text.bytes().rev(), index),
                    Cue::Empty => cued_by_empty |= 1 << index,
                }
            }
        }
        let (runs, recent, unclaimed) = Default::default();
        Self { readers, claiming: 0, sure: 0, starts, ends, cued_by_empty, runs, recent, unclaimed }
    }

    pub(super) fn read(&mut self, text: &str) {
        let (line, number) = (Line::new(text, &self.recent), self.recent.count());
        let cued = match line.trimmed {
            // Inside a run, an empty line is no sign of another.
            "" if self.sure != 0 => 0,
            "" => self.cued_by_empty,
            trimmed => self.starts.find(trimmed.bytes()) | self.ends.find(trimmed.bytes().rev()),
        };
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
                self.unclaimed.restart();
            }
        }
        match closed {
            Some((owner, start)) => {
                self.dismiss_others(owner, start..u64::MAX);
                self.unclaimed.restart();
            }
            None if self.sure == 0 => self.unclaimed.push(text),
            None => {}
        }
        if let Some((owner, start)) = closed_before {
            self.dismiss_others(owner, start..number);
        }
        self.recent.push(text);
    }

    /// Ends the claims that were only guesses, or that began inside the run that has just closed.
    fn dismiss_others(&mut self, owner: usize, run: Range<u64>) {
        for index in members(self.claiming & !(1 << owner)) {
            let start = self.readers[index].1;
            if start < run.end && (self.sure & (1 << index) == 0 || start >= run.start) {
                self.readers[index].0 = READERS[index]();
                self.claiming &= !(1 << index);
                self.sure &= !(1 << index);
            }
        }
    }

    /// The runs in order, and what stands out in the output after the last of them.
    pub(super) fn finish(mut self) -> (Vec<Arc<Run>>, Excerpt) {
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
        (self.runs.found.into_iter().map(|(_, run)| run).collect(), self.unclaimed.finish())
    }
}

fn members(mut readers: Readers) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (readers != 0).then(|| readers.trailing_zeros() as usize)?;
        readers &= readers - 1;
        Some(index)
    })
}

/// A trie of cues. Most lines leave it within a byte or two, so idle readers cost next to nothing.
struct CueTable {
    /// For each node, the node that each byte leads to. The root is 0, which no byte leads to.
    next: Vec<[u16; 256]>,
    cued: Vec<Readers>,
}

impl CueTable {
    /// Enough to tell cues from ordinary lines. A reader checks the rest itself.
    const DEPTH: usize = 6;

    fn new() -> Self {
        Self { next: vec![[0; 256]], cued: vec![0] }
    }

    fn insert(&mut self, cue: impl Iterator<Item = u8>, reader: usize) {
        let mut node = 0;
        for byte in cue.take(Self::DEPTH).map(usize::from) {
            if self.next[node][byte] == 0 {
                let digits = usize::from(b'0')..=usize::from(b'9');
                let bytes = if digits.contains(&byte) { digits } else { byte..=byte };
                let child = self.next.len() as u16;
                self.next[node][bytes].fill(child);
                self.next.push([0; 256]);
                self.cued.push(0);
            }
            node = self.next[node][byte].into();
        }
        self.cued[node] |= 1 << reader;
    }

    fn find(&self, line: impl Iterator<Item = u8>) -> Readers {
        let (mut node, mut readers) = (0, 0);
        for byte in line {
            node = self.next[node][usize::from(byte)].into();
            if node == 0 {
                break;
            }
            readers |= self.cued[node];
        }
        readers
    }
}
