//! Skipping quickly to the places where a piece of a known value might start.
//!
//! If the first bytes of a piece are written plainly, then one of the short runs in them (a *gram*) starts at
//! a sampled place, and is in a hashed set. If they are not, an escape is nearby.

use std::ops::Range;

use super::SHORTEST;
use super::spelling::Spelling;
use crate::secrets::cursor::Cursor;
use crate::secrets::escapes;

/// With [`SHORTEST`] at 8, this lets us sample every fourth byte.
const GRAM: usize = 5;
/// About one sample in this many passes by chance.
const BITS_PER_GRAM: usize = 512;
const MOST_BITS: usize = 1 << 23;

pub(super) struct Sieve {
    /// The length of the shortest piece that can count, of a gram, and of the step between samples.
    shortest: usize,
    pub gram: usize,
    step: usize,
    bits: Vec<u64>,
    /// The bytes that a text may have escaped within a value.
    pub escapable: [bool; 256],
}

impl Sieve {
    pub fn new(spellings: &[Spelling]) -> Self {
        let shortest = spellings.iter().map(|spelling| spelling.bytes.len()).fold(SHORTEST, usize::min);
        let gram = shortest.min(GRAM);
        let size = spellings.iter().map(|spelling| spelling.bytes.len()).sum::<usize>() * BITS_PER_GRAM;
        let bits = vec![0; size.next_power_of_two().min(MOST_BITS) / 64];
        let mut sieve = Self { shortest, gram, step: shortest - gram + 1, bits, escapable: [false; 256] };
        for spelling in spellings {
            for at in spelling.starts().flat_map(|start| start..=start + shortest - gram) {
                let (word, bit) = sieve.slot(sieve.key(&spelling.bytes[at..]));
                sieve.bits[word] |= bit;
            }
            sieve.admit_escapes(&spelling.bytes);
        }
        sieve
    }

    /// Programs escape anything but letters and digits. A value can also hold an escape of its own.
    fn admit_escapes(&mut self, bytes: &[u8]) {
        for (at, &byte) in bytes.iter().enumerate().filter(|(_, byte)| !byte.is_ascii_alphanumeric()) {
            self.escapable[usize::from(byte)] = true;
            if let Ok(Some(own)) = escapes::read(&mut Cursor::over(&bytes[at..])) {
                self.escapable[usize::from(own.first_byte())] = true;
            }
        }
    }

    /// The first gram of `bytes` as a number that sorts as the bytes do. Missing bytes are zero.
    pub fn key(&self, bytes: &[u8]) -> u64 {
        let placed = bytes.iter().take(self.gram).zip((0..8).rev());
        placed.fold(0, |key, (&byte, place)| key | u64::from(byte) << (8 * place))
    }

    pub fn may_have(&self, key: u64) -> bool {
        let (word, bit) = self.slot(key);
        self.bits[word] & bit != 0
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> (usize, u64) {
        let hash = (key >> 24).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
        ((hash >> 6) as usize & (self.bits.len() - 1), 1 << (hash & 63))
    }

    /// Runs of places, from the cursor on, that together hold the start of every piece. They are sorted.
    pub fn suspects(&self, cursor: Cursor<'_>) -> Vec<Range<usize>> {
        let up_to = |last: usize, count: usize| (last + 1).saturating_sub(count)..last + 1;
        let (text, mut suspects) = (cursor.text, Vec::new());
        let mask = !0 << (8 * (8 - self.gram));
        let mut at = cursor.at;
        while let Some(&sample) = text.get(at..).and_then(|rest| rest.first_chunk()) {
            if self.may_have(u64::from_be_bytes(sample) & mask) {
                suspects.push(up_to(at, self.step));
            }
            at += self.step;
        }
        // The end is too short to sample.
        suspects.push(at.saturating_sub(self.step)..text.len());

        let [first, second, third] = escapes::STARTS;
        for at in memchr::memchr3_iter(first, second, third, &text[cursor.at..]).map(|at| cursor.at + at) {
            let escape = escapes::read(&mut Cursor { at, ..cursor });
            if escape.is_err()
                || escape.is_ok_and(|it| it.is_some_and(|it| self.escapable[usize::from(it.first_byte())]))
            {
                suspects.push(up_to(at, self.shortest));
            }
        }
        suspects.sort_by_key(|run| run.start);
        suspects
    }
}
