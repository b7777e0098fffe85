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
/// The size of the hashed set, which lets few samples pass by chance but must fit the processor's cache.
const BITS_PER_GRAM: usize = 1024;
const MOST_BITS: usize = 1 << 21;
/// How many samples are taken with no branch between them.
const BATCH: usize = 16;
const STEP: usize = SHORTEST - GRAM + 1;

pub(super) struct Sieve {
    /// The length of the shortest piece that can count, and of a gram. Only a value that the user has
    /// named can be shorter than [`SHORTEST`].
    shortest: usize,
    pub gram: usize,
    /// The hashed set of grams. Its length is a power of two.
    bits: Vec<u64>,
    /// The bytes that a text may have escaped within a value.
    pub escapable: [bool; 256],
}

impl Sieve {
    pub fn new(spellings: &[Spelling]) -> Self {
        let shortest = spellings.iter().map(|spelling| spelling.bytes.len()).fold(SHORTEST, usize::min);
        let gram = shortest.min(GRAM);
        let grams = spellings.iter().map(|spelling| spelling.bytes.len()).sum::<usize>();
        let bits = vec![0; (grams * BITS_PER_GRAM).next_power_of_two().min(MOST_BITS) / 64];
        let mut sieve = Self { shortest, gram, bits, escapable: [false; 256] };
        for spelling in spellings {
            for at in spelling.starts().flat_map(|start| start..=start + shortest - gram) {
                let (word, bit) = sieve.slot(first_eight(&spelling.bytes[at..]), gram);
                sieve.bits[word] |= 1 << bit;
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

    /// Whether a piece may start with the gram at the start of `bytes`.
    pub fn may_have(&self, bytes: &[u8]) -> bool {
        let (word, bit) = self.slot(first_eight(bytes), self.gram);
        self.bits[word] >> bit & 1 != 0
    }

    /// The word and the bit of the set for the first `gram` of these bytes.
    #[inline(always)]
    fn slot(&self, bytes: [u8; 8], gram: usize) -> (usize, u64) {
        // Shifting the multiplier pushes the bytes after the gram out of the product.
        let hash = u64::from_le_bytes(bytes).wrapping_mul(0x9E37_79B9_7F4A_7C15 << (8 * (8 - gram)));
        ((hash >> 43) as usize & (self.bits.len() - 1), hash >> 58)
    }

    /// Runs of places, from the cursor on, that together hold the start of every piece. They are sorted.
    pub fn suspects(&self, cursor: Cursor<'_>) -> Vec<Range<usize>> {
        let up_to = |last: usize, count: usize| (last + 1).saturating_sub(count)..last + 1;
        let (text, mut suspects) = (cursor.text, Vec::new());
        let (step, mut at) = (self.shortest - self.gram + 1, cursor.at);
        while at + self.gram <= text.len() {
            if step == STEP {
                at += self.clear_length(&text[at..]);
            }
            for _ in 0..BATCH.min((text.len() - at) / step + 1) {
                if self.may_have(&text[at..]) {
                    suspects.push(up_to(at, step));
                }
                at += step;
            }
        }
        // A piece that the end cuts short may have no whole gram at a sampled place.
        suspects.push(text.len().saturating_sub(self.shortest)..text.len());

        let [first, second, third] = escapes::STARTS;
        for at in memchr::memchr3_iter(first, second, third, &text[cursor.at..]).map(|at| cursor.at + at) {
            match escapes::read(&mut Cursor { at, ..cursor }) {
                Ok(None) => {}
                Ok(Some(escape)) if !self.escapable[usize::from(escape.first_byte())] => {}
                Ok(Some(_)) | Err(_) => suspects.push(up_to(at, self.shortest)),
            }
        }
        suspects.sort_by_key(|run| run.start);
        suspects
    }

    /// How many bytes at the start of `text` are whole batches in which no sample passes. This is the hot loop.
    #[inline(never)]
    fn clear_length(&self, text: &[u8]) -> usize {
        let is_clear = |batch: &[u8; BATCH * STEP + 8]| {
            let slots = (0..BATCH).map(|index| self.slot(first_eight(&batch[index * STEP..]), GRAM));
            slots.fold(0, |passes, (word, bit)| passes | self.bits[word] >> bit) & 1 == 0
        };
        let mut length = 0;
        while text[length..].first_chunk().is_some_and(is_clear) {
            length += BATCH * STEP;
        }
        length
    }
}

/// The first eight bytes, with zeros for any that are missing.
#[inline(always)]
pub(super) fn first_eight(bytes: &[u8]) -> [u8; 8] {
    match bytes.first_chunk() {
        Some(&eight) => eight,
        None => std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)),
    }
}
