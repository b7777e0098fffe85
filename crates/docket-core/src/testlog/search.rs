//! Searching one line.
//!
//! `str::split_once` builds a two-way searcher for each call, and `memchr` chooses its instructions for each.
//! Both suit long texts. On a line of a log, that preparation costs several times as much as the search.

use wide::u8x16;

const BLOCK: usize = 16;

/// The searches of `str`, for needles of a few bytes. A needle must not be empty.
pub(super) trait Search {
    /// Like `find`.
    fn place(&self, needle: &str) -> Option<usize>;
    /// Like `rfind`.
    fn last_place(&self, needle: &str) -> Option<usize>;
    /// Like `contains`.
    fn has(&self, needle: &str) -> bool;
    /// Like `split_once`.
    fn cut(&self, needle: &str) -> Option<(&str, &str)>;
    /// Like `rsplit_once`.
    fn cut_last(&self, needle: &str) -> Option<(&str, &str)>;

    fn has_any(&self, needles: &[&str]) -> bool;
    fn starts_with_any(&self, starts: &[&str]) -> bool;
    fn ends_with_any(&self, ends: &[&str]) -> bool;
}

impl Search for str {
    fn place(&self, needle: &str) -> Option<usize> {
        let (text, needle) = (self.as_bytes(), needle.as_bytes());
        let (last_start, mut block) = (text.len().checked_sub(needle.len())?, 0);
        while block <= last_start {
            let mut starts = likely_starts(text, block, needle);
            while starts != 0 {
                let at = block + starts.trailing_zeros() as usize;
                if is_at(text, at, needle) {
                    return Some(at);
                }
                starts &= starts - 1;
            }
            block += BLOCK;
        }
        None
    }

    fn last_place(&self, needle: &str) -> Option<usize> {
        let (text, needle) = (self.as_bytes(), needle.as_bytes());
        let mut block = text.len().checked_sub(needle.len())?;
        loop {
            block = block.saturating_sub(BLOCK - 1);
            let mut starts = likely_starts(text, block, needle);
            while let Some(offset) = starts.checked_ilog2() {
                let at = block + offset as usize;
                if is_at(text, at, needle) {
                    return Some(at);
                }
                starts ^= 1 << offset;
            }
            block = block.checked_sub(1)?;
        }
    }

    fn has(&self, needle: &str) -> bool {
        self.place(needle).is_some()
    }

    fn cut(&self, needle: &str) -> Option<(&str, &str)> {
        self.place(needle).map(|at| (&self[..at], &self[at + needle.len()..]))
    }

    fn cut_last(&self, needle: &str) -> Option<(&str, &str)> {
        self.last_place(needle).map(|at| (&self[..at], &self[at + needle.len()..]))
    }

    fn has_any(&self, needles: &[&str]) -> bool {
        needles.iter().any(|needle| self.has(needle))
    }

    fn starts_with_any(&self, starts: &[&str]) -> bool {
        // One byte rules out most, without a call to compare the rest.
        let Some(first) = self.as_bytes().first() else { return false };
        starts.iter().any(|start| start.as_bytes().first() == Some(first) && self.starts_with(start))
    }

    fn ends_with_any(&self, ends: &[&str]) -> bool {
        let Some(last) = self.as_bytes().last() else { return false };
        ends.iter().any(|end| end.as_bytes().last() == Some(last) && self.ends_with(end))
    }
}

/// The places where any of the `wanted` bytes is, in order.
#[inline(always)]
pub(super) fn places<const N: usize>(text: &[u8], wanted: [u8; N]) -> impl Iterator<Item = usize> {
    let (mut next_block, mut found) = (0, 0_u32);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while found == 0 {
                if next_block >= text.len() {
                    return None;
                }
                found = matches(text, next_block, wanted);
                next_block += BLOCK;
            }
            let at = next_block - BLOCK + found.trailing_zeros() as usize;
            found &= found - 1;
            Some(at)
        },
    )
}

/// Like `places` and then `find`, which a build that is optimised for size would not inline.
#[inline(always)]
pub(super) fn first_place<const N: usize>(
    text: &[u8],
    wanted: [u8; N],
    fits: impl Fn(usize) -> bool,
) -> Option<usize> {
    let mut block = 0;
    while block < text.len() {
        let mut found = matches(text, block, wanted);
        while found != 0 {
            let at = block + found.trailing_zeros() as usize;
            if fits(at) {
                return Some(at);
            }
            found &= found - 1;
        }
        block += BLOCK;
    }
    None
}

/// For each byte, whether it is an ASCII letter, a digit or one of `others`.
pub(super) const fn alphanumeric_or(others: &[u8]) -> [bool; 256] {
    let (mut table, mut at) = ([false; 256], 0);
    while at < table.len() {
        table[at] |= (at as u8).is_ascii_alphanumeric();
        if at < others.len() {
            table[others[at] as usize] = true;
        }
        at += 1;
    }
    table
}

/// The last `count` lines of a text whose lines are all ended.
pub(super) fn last_lines(text: &str, count: usize) -> &str {
    &text[memchr::memrchr_iter(b'\n', text.as_bytes()).nth(count).map_or(0, |end| end + 1)..]
}

/// Where the lines of a long text end. Most lines need one look at 64 bytes, which spares a branch that
/// the processor could not predict.
#[inline(always)]
pub(super) fn line_ends(text: &[u8], mut on_end: impl FnMut(usize)) {
    let (groups, rest) = text.as_chunks::<{ 4 * BLOCK }>();
    let mut last = [0; 4 * BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    for (number, group) in groups.iter().chain([&last]).enumerate() {
        let block = |at: usize| u64::from(matches(group, at, *b"\n")) << at;
        let mut found = block(0) | block(BLOCK) | block(2 * BLOCK) | block(3 * BLOCK);
        while found != 0 {
            on_end(number * group.len() + found.trailing_zeros() as usize);
            found &= found - 1;
        }
    }
}

/// A bit for each place in a block where the needle's first and last bytes fit.
#[inline(always)]
fn likely_starts(text: &[u8], block: usize, needle: &[u8]) -> u32 {
    match *needle {
        [] => 0,
        [only] => matches(text, block, [only]),
        [first, .., last] => matches(text, block, [first]) & matches(text, block + needle.len() - 1, [last]),
    }
}

#[inline(always)]
fn is_at(text: &[u8], at: usize, needle: &[u8]) -> bool {
    needle.len() <= 2 || text[at..].iter().zip(needle).all(|(byte, wanted)| byte == wanted)
}

/// A bit for each of the 16 bytes from `at` on that is wanted.
#[inline(always)]
fn matches<const N: usize>(text: &[u8], at: usize, wanted: [u8; N]) -> u32 {
    const { assert!(N <= 5) };
    let (block, before) = match (text.get(at..).and_then(<[u8]>::first_chunk), text.last_chunk()) {
        (Some(&block), _) => (u8x16::from_array(block), 0),
        (None, Some(&last)) => (u8x16::from_array(last), at + BLOCK - text.len()),
        (None, None) => (u8x16::from_array(at_end_of_block(text).to_le_bytes()), at + BLOCK - text.len()),
    };
    // A loop would not be unrolled in a build that is optimised for size.
    let equal = |number: usize| block.simd_eq(u8x16::splat(wanted[number % N]));
    (equal(0) | equal(1) | equal(2) | equal(3) | equal(4)).to_bitmask() >> before
}

/// A block that ends with a shorter text, its first byte lowest.
fn at_end_of_block(text: &[u8]) -> u128 {
    match (text.first_chunk(), text.last_chunk()) {
        (Some(&first), Some(&last)) => {
            u128::from(u64::from_le_bytes(first)) << (8 * (BLOCK - text.len()))
                | u128::from(u64::from_le_bytes(last)) << 64
        }
        _ => u128::from(text.iter().fold(0, |block: u64, &byte| block >> 8 | u64::from(byte) << 56)) << 64,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_search_agrees_with_that_of_str() {
        let mut random = fastrand::Rng::with_seed(11);
        let mut text = |length: std::ops::Range<usize>| -> String {
            (0..random.usize(length)).map(|_| *random.choice(&['a', 'a', 'b', '\0', 'é']).unwrap()).collect()
        };
        for _ in 0..20_000 {
            let (text, needle) = (text(0..50), &*text(1..6));
            assert_eq!(text.cut(needle), text.split_once(needle), "{needle:?} in {text:?}");
            assert_eq!(text.cut_last(needle), text.rsplit_once(needle), "{needle:?} in {text:?}");
            assert_eq!(text.starts_with_any(&["c", needle]), text.starts_with(needle));
            assert_eq!(text.ends_with_any(&["c", needle]), text.ends_with(needle));
            assert_eq!(
                first_place(text.as_bytes(), *b"b", |at| at > 20),
                text.match_indices('b').map(|it| it.0).find(|&at| at > 20)
            );
            let expected = text.match_indices(['b', '\0']).map(|(at, _)| at);
            assert!(places(text.as_bytes(), [b'b', 0]).eq(expected), "{text:?}");
        }
    }
}
