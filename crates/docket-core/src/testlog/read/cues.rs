//! Which idle readers a line could be meant for.

use crate::testlog::readers::{Cue, READERS};

/// A set of readers, a bit each.
pub(super) type Readers = u32;

/// How many bytes of a cue are compared. A reader checks the rest itself.
const DEPTH: usize = 8;

#[derive(Default)]
pub(super) struct Cues {
    starts: Table,
    ends: Table,
    empty: Readers,
}

impl Cues {
    pub(super) fn of_all_readers() -> Self {
        let mut cues = Self::default();
        for (index, new) in READERS.iter().enumerate() {
            new().cues().iter().for_each(|cue| cues.add(cue, index));
        }
        cues
    }

    fn add(&mut self, cue: &Cue, reader: usize) {
        match cue {
            Cue::Start(text) => self.starts.add(text.bytes(), reader),
            Cue::End(text) => self.ends.add(text.bytes().rev(), reader),
            Cue::Empty => self.empty |= 1 << reader,
        }
    }

    pub(super) fn find(&self, trimmed: &str) -> Readers {
        let bytes = trimmed.as_bytes();
        let (start, end) = match (bytes.first_chunk(), bytes.last_chunk()) {
            (Some(&start), Some(&end)) => (u64::from_le_bytes(start), u64::from_be_bytes(end)),
            _ if bytes.is_empty() => return self.empty,
            _ => {
                let append = |word: u64, &byte: &u8| word << 8 | u64::from(byte);
                (bytes.iter().rev().fold(0, append), bytes.iter().fold(0, append))
            }
        };
        self.starts.find(start) | self.ends.find(end)
    }
}

/// Holds a line against every cue at once, so that idle readers cost next to nothing.
struct Table {
    /// For each place and each byte, a bit for every cue that allows the byte there.
    allowed: Box<[[u128; 256]; DEPTH]>,
    /// The reader of each cue.
    readers: Vec<Readers>,
}

impl Default for Table {
    fn default() -> Self {
        Self { allowed: Box::new([[0; 256]; DEPTH]), readers: Vec::new() }
    }
}

impl Table {
    fn add(&mut self, mut cue: impl Iterator<Item = u8>, reader: usize) {
        let bit = 1_u128.checked_shl(self.readers.len() as u32).expect("the readers have at most 128 cues");
        for place in self.allowed.iter_mut() {
            let bytes = match cue.next() {
                Some(b'0'..=b'9') => b'0'..=b'9',
                Some(byte) => byte..=byte,
                None => 0..=u8::MAX,
            };
            bytes.for_each(|byte| place[usize::from(byte)] |= bit);
        }
        self.readers.push(1 << reader);
    }

    /// `word` has the line's outermost byte lowest.
    #[inline(always)]
    fn find(&self, word: u64) -> Readers {
        let allowed = |place: usize| self.allowed[place][usize::from(word.to_le_bytes()[place])];
        let mut cues = allowed(0) & allowed(1) & allowed(2);
        if cues == 0 {
            return 0;
        }
        cues &= allowed(3) & allowed(4) & allowed(5) & allowed(6) & allowed(7);
        let mut readers = 0;
        while let Some(cue) = cues.checked_ilog2() {
            readers |= self.readers[cue as usize];
            cues ^= 1 << cue;
        }
        readers
    }
}
