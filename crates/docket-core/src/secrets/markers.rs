//! Skipping quickly to the places where a secret might be.
//!
//! There are two sieves. The coarse one reads two bytes at a step and clears whole blocks.
//! The fine one reads what is left byte by byte, and names the shapes worth trying.

use std::sync::LazyLock;

use super::shapes::SHAPES;

const BLOCK: usize = 32;
/// How many bytes of a marker either sieve compares.
const DEPTH: usize = 4;
/// A shorter text is done before the coarse sieve would be built.
const LONG_TEXT: usize = 8 * 1024;

/// For each pair of bytes, the groups of markers in which it can be the first pair, and the second.
type Pairs = [[u32; 2]; 1 << 16];

/// The first place at or after `from` where a marker may start, even one that the end of `text` cuts short,
/// with the rows of the shapes that it may belong to.
pub(super) fn next(text: &[u8], mut from: usize) -> Option<(usize, impl Iterator<Item = usize> + use<>)> {
    let found = |at, start: &[u8]| {
        let rows = (0..start.len()).fold(!0, |rows, depth| rows & FINE[depth][usize::from(start[depth])]);
        (rows != 0).then(|| (at, set_bits(rows)))
    };
    let coarse = (text.len() >= LONG_TEXT).then(|| &**COARSE);
    while let Some((block, coarse)) = text[from..].first_chunk().zip(coarse) {
        if !is_clear(block, coarse)
            && let Some(marker) =
                set_bits(suspects(block, coarse)).find_map(|at| found(from + at, &block[at..][..DEPTH]))
        {
            return Some(marker);
        }
        from += BLOCK;
    }
    (from..text.len()).find_map(|at| found(at, &text[at..text.len().min(at + DEPTH)]))
}

fn set_bits(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// Whether no marker starts in the first `BLOCK` of these bytes. This is the hot loop.
#[inline(always)]
fn is_clear(bytes: &[u8; BLOCK + DEPTH], coarse: &Pairs) -> bool {
    matching_groups(bytes, coarse).fold(0, |all, groups| all | groups) == 0
}

/// A bit for each of the first `BLOCK` places at which a marker may start.
#[inline(never)]
fn suspects(bytes: &[u8; BLOCK + DEPTH], coarse: &Pairs) -> u128 {
    // A marker starts at the first of its two pairs, or one byte to either side.
    let around = |(index, groups): (usize, u32)| (u64::from(groups != 0) * 0b111) << (2 * index);
    let places = matching_groups(bytes, coarse).enumerate().map(around).fold(0, |all, places| all | places);
    (places >> 1 & ((1 << BLOCK) - 1)).into()
}

/// For each even place, the groups of markers that the two pairs from there on fit.
#[inline(always)]
fn matching_groups(bytes: &[u8; BLOCK + DEPTH], coarse: &Pairs) -> impl Iterator<Item = u32> {
    let entry = move |index: usize| &coarse[pair_index(bytes.as_chunks().0[index])];
    (0..=BLOCK / 2).map(move |index| entry(index)[0] & entry(index + 1)[1])
}

const fn pair_index(pair: [u8; 2]) -> usize {
    u16::from_le_bytes(pair) as usize
}

/// For each of a marker's first bytes and each value that it can have, a bit for each shape that fits.
static FINE: [[u128; 256]; DEPTH] = {
    let mut fits = [[0; 256]; DEPTH];
    let mut row = 0;
    while row < SHAPES.len() {
        let mut cell = 0;
        while cell < SHAPES[row].markers.len() * DEPTH * 256 {
            let (marker, depth, byte) = (cell / 256 / DEPTH, cell / 256 % DEPTH, cell % 256);
            let marker = SHAPES[row].markers[marker].as_bytes();
            if depth >= marker.len() || marker[depth] as usize == byte {
                fits[depth][byte] |= 1 << row;
            }
            cell += 1;
        }
        row += 1;
    }
    fits
};

/// A marker is entered twice: as it falls at an even place, and at an odd one.
///
/// Built at compile time, this would add 512 KiB to every binary.
static COARSE: LazyLock<Box<Pairs>> = LazyLock::new(|| {
    let mut table: Box<Pairs> = vec![[0; 2]; 1 << 16].try_into().expect("the length is the type's");
    for marker in SHAPES.iter().flat_map(|shape| shape.markers) {
        let (even, odd) = match *marker.as_bytes() {
            [a, b, c, d, e, ..] => ([a, b, c, d], [b, c, d, e]),
            [a, b, c, d] => ([a, b, c, d], [b, c, d, ANY]),
            [a, b, c] => ([a, b, c, ANY], [ANY, a, b, c]),
            [a, b] => ([a, b, ANY, ANY], [ANY, a, b, ANY]),
            _ => unreachable!("a test finds every marker, so each has at least two bytes"),
        };
        enter(&mut table, even);
        enter(&mut table, odd);
    }
    table
});

/// Stands for any byte. Markers are ASCII, so none has it.
const ANY: u8 = 0xFF;

fn enter(table: &mut Pairs, pattern: [u8; DEPTH]) {
    // Any first pair of a group passes with any second, so the vaguer patterns are kept apart.
    let group = match pattern {
        [_, _, ANY, ANY] => 0,
        [ANY, _, _, ANY] => 1,
        [ANY, byte, _, _] => 2 + byte % 7,
        [_, _, byte, ANY] => 9 + byte % 11,
        [_, a, b, _] => 20 + (a + b) % 12,
    };
    let values = |byte| if byte == ANY { 0..=255 } else { byte..=byte };
    for (side, &[first, second]) in pattern.as_chunks().0.iter().enumerate() {
        for first in values(first) {
            values(second).for_each(|second| table[pair_index([first, second])][side] |= 1 << group);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_marker_is_found_at_every_place_in_a_block() {
        for (row, shape) in SHAPES.iter().enumerate() {
            for marker in shape.markers {
                for (place, padding) in (0..2 * BLOCK + 2).flat_map(|place| [(place, 9), (place, LONG_TEXT)])
                {
                    let text = format!("{:place$}{marker}", "") + &" ".repeat(padding);
                    let (at, mut rows) = next(text.as_bytes(), 0).unwrap();
                    assert!(at == place && rows.any(|it| it == row), "{marker} at {place}");
                }
            }
        }
    }
}
