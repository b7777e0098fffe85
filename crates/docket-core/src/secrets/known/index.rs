//! Comparing the text at a place with every spelling that could start there.

use super::SHORTEST;
use super::reading::Reading;
use super::sieve::{Sieve, first_eight};
use super::spelling::Spelling;
use crate::secrets::cursor::{Cursor, Match, Miss, Secret, require};

pub(super) struct Index {
    spellings: Vec<Spelling>,
    sieve: Sieve,
    /// Every place in a spelling where a piece can start, sorted by the bytes there.
    starts: Vec<Start>,
}

struct Start {
    /// The first eight bytes there, as a number that sorts as they do.
    key: u64,
    spelling: usize,
    offset: usize,
}

impl Index {
    pub fn new(spellings: Vec<Spelling>) -> Self {
        let sieve = Sieve::new(&spellings);
        let mut starts = Vec::new();
        for (number, spelling) in spellings.iter().enumerate() {
            let start = |offset| Start { key: key(&spelling.bytes[offset..]), spelling: number, offset };
            starts.extend(spelling.starts().map(start));
        }
        starts.sort_unstable_by_key(|start| start.key);
        Self { spellings, sieve, starts }
    }

    pub fn scan(&self, cursor: Cursor<'_>, mut found: impl FnMut(Secret)) -> usize {
        let mut reading = Reading::new(cursor, &self.sieve.escapable);
        let mut next = cursor.at;
        for suspects in self.sieve.suspects(cursor) {
            next = next.max(suspects.start);
            while next < suspects.end {
                next = match self.longest_at(next, &mut reading) {
                    Ok(secret) => {
                        // The rest of this value need not be found again, but another may overlap its end.
                        let resume = secret.range.end.saturating_sub(SHORTEST - 1).max(next + 1);
                        found(secret);
                        resume
                    }
                    Err(Miss::No) => next + 1,
                    Err(_) => return next,
                };
            }
        }
        cursor.text.len()
    }

    /// A few bytes are likely to occur somewhere in some spelling, but not at the start of one.
    pub fn is_promising(&self, tail: &[u8]) -> bool {
        tail.len() >= self.sieve.gram || self.starts_with(tail).any(|start| start.offset == 0)
    }

    fn longest_at(&self, at: usize, reading: &mut Reading<'_>) -> Match {
        reading.restart(at);
        let gram = self.sieve.gram;
        match reading.get(gram - 1) {
            Ok(last) => require(last.is_some() && self.sieve.may_have(reading.bytes()))?,
            Err(undecided) => {
                require(self.starts_with(reading.bytes()).next().is_some())?;
                return Err(undecided);
            }
        }
        let mut longest = None;
        for &Start { spelling, offset, .. } in self.starts_with(&reading.bytes()[..gram]) {
            let spelling = &self.spellings[spelling];
            let length = reading.shared_with(&spelling.bytes[offset..])?;
            let after = reading.after(length);
            let confidence = spelling.judge(offset..offset + length, at, after)?;
            longest = longest.max(confidence.map(|confidence| (after.at, confidence)));
        }
        longest.map(|(end, confidence)| Secret { range: at..end, confidence }).ok_or(Miss::No)
    }

    /// The starts that begin with `prefix`, which is no longer than a gram.
    fn starts_with(&self, prefix: &[u8]) -> impl Iterator<Item = &Start> + use<'_> {
        let lowest = key(prefix);
        let highest = lowest | u64::MAX >> (8 * prefix.len());
        let first = self.starts.partition_point(|start| start.key < lowest);
        self.starts[first..].iter().take_while(move |start| start.key <= highest)
    }
}

fn key(bytes: &[u8]) -> u64 {
    u64::from_be_bytes(first_eight(bytes))
}
