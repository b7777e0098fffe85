//! Searching much text for a few dozen words at once.
//!
//! aho-corasick does this a little faster, and costs 70 KB that the binaries cannot spare.

use std::ops::Range;

const SLOTS: usize = 1 << 14;

/// Looks at three bytes in every two places, which must hit the first or second triple of any word.
pub(super) struct Sieve {
    words: Vec<&'static str>,
    /// For the hash of each triple, a bit for every word that it may belong to.
    slots: Vec<u64>,
    /// Whether a slot has any bit, in a table that fits the processor's nearest cache.
    is_used: Vec<bool>,
}

impl Sieve {
    /// For up to 64 words, of at least four bytes each.
    pub(super) fn new(words: impl IntoIterator<Item = &'static str>) -> Self {
        let (words, mut slots): (Vec<_>, _) = (words.into_iter().collect(), vec![0; SLOTS]);
        for (number, word) in words.iter().enumerate() {
            let &[a, b, c, d, ..] = word.as_bytes() else {
                unreachable!("'{word}' is too short to search for")
            };
            slots[slot(u64::from_le_bytes([a, b, c, 0, 0, 0, 0, 0]))] |= 1 << number;
            slots[slot(u64::from_le_bytes([b, c, d, 0, 0, 0, 0, 0]))] |= 1 << number;
        }
        Self { words, is_used: slots.iter().map(|&slot| slot != 0).collect(), slots }
    }

    /// The place and the number of the first word in `text`.
    pub(super) fn find(&self, text: &str) -> Option<(usize, usize)> {
        let (bytes, is_used) = (text.as_bytes(), &self.is_used[..SLOTS]);
        let mut at = 0;
        // Eight bytes hold the triples of three places.
        while let Some(window) = bytes[at..].first_chunk() {
            let window = u64::from_le_bytes(*window);
            if is_used[slot(window)] | is_used[slot(window >> 16)] | is_used[slot(window >> 32)]
                && let found @ Some(_) = self.confirm(bytes, at..at + 6)
            {
                return found;
            }
            at += 6;
        }
        self.confirm(bytes, at..bytes.len())
    }

    fn confirm(&self, bytes: &[u8], places: Range<usize>) -> Option<(usize, usize)> {
        for at in places.step_by(2) {
            let &[a, b, c] = bytes[at..].first_chunk()?;
            let candidates = self.slots[slot(u64::from_le_bytes([a, b, c, 0, 0, 0, 0, 0]))];
            if candidates == 0 {
                continue;
            }
            for start in [at.saturating_sub(1), at] {
                let mut rest = candidates;
                while rest != 0 {
                    let number = rest.trailing_zeros() as usize;
                    let word = self.words[number].as_bytes();
                    if bytes[start..].first_chunk::<4>() == word.first_chunk()
                        && bytes[start..].starts_with(word)
                    {
                        return Some((start, number));
                    }
                    rest &= rest - 1;
                }
            }
        }
        None
    }
}

/// The hash of the lowest three bytes.
#[inline(always)]
fn slot(bytes: u64) -> usize {
    ((bytes as u32).wrapping_mul(0x3779_B100) >> (32 - SLOTS.ilog2())) as usize
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_finds_what_a_plain_search_finds() {
        let (words, mut random) = (["abab", "bbca", "cabca"], fastrand::Rng::with_seed(7));
        let sieve = super::Sieve::new(words);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..24)).map(|_| random.char('a'..='c')).collect();
            let first =
                words.iter().enumerate().filter_map(|(number, word)| Some((text.find(word)?, number))).min();
            assert_eq!(sieve.find(&text), first, "{text}");
        }
    }
}
