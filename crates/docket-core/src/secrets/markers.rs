//! Skipping quickly to the places where a secret might be.
//!
//! Two sieves, both built at compile time. The coarse one reads two bytes at a step and clears whole blocks.
//! The fine one reads what is left byte by byte, and names the shapes worth trying.

use super::shapes::SHAPES;

const BLOCK: usize = 32;
/// How many bytes of a marker either sieve compares.
const DEPTH: usize = 4;

/// The first place at or after `from` where a marker may start, even one that the end of `text` cuts short,
/// with the rows of the shapes that it may belong to.
pub(super) fn next(text: &[u8], mut from: usize) -> Option<(usize, impl Iterator<Item = usize> + use<>)> {
    let found = |at, start: &[u8]| {
        let rows = (0..start.len()).fold(!0, |rows, depth| rows & FINE[depth][usize::from(start[depth])]);
        (rows != 0).then(|| (at, set_bits(rows)))
    };
    while let Some(block) = text[from..].first_chunk() {
        if !is_clear(block)
            && let Some(marker) = (0..BLOCK).find_map(|at| found(from + at, &block[at..at + DEPTH]))
        {
            return Some(marker);
        }
        from += BLOCK;
    }
    (from..text.len()).find_map(|at| found(at, &text[at..text.len().min(at + DEPTH)]))
}

fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// Whether no marker starts in the first `BLOCK` of these bytes.
#[inline(always)]
fn is_clear(bytes: &[u8; BLOCK + DEPTH]) -> bool {
    let (mut previous, mut matched) = (0, 0);
    for &[first, second] in bytes.as_chunks().0 {
        let groups = COARSE[pair_index(first, second)];
        matched |= previous >> GROUPS & groups;
        previous = groups;
    }
    matched == 0
}

/// Markers are ASCII, so the top bits are dropped to halve the table.
const fn pair_index(first: u8, second: u8) -> usize {
    (u16::from_le_bytes([first, second]) & 0x7F7F) as usize
}

/// For each of a marker's first bytes and each value that it can have, a bit for each shape that fits.
static FINE: [[u64; 256]; DEPTH] = {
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

const GROUPS: u8 = 32;

/// For each pair of bytes, the groups of markers in which it can be the first pair (the high half) and the
/// second (the low half). A marker is entered twice: as it falls at an even place, and at an odd one.
static COARSE: [u64; 1 << 15] = {
    let mut table = [0; 1 << 15];
    let mut row = 0;
    while row < SHAPES.len() {
        let mut index = 0;
        while index < SHAPES[row].markers.len() {
            let (even, odd) = match *SHAPES[row].markers[index].as_bytes() {
                [a, b] => ([a, b, ANY, ANY], [ANY, a, b, ANY]),
                [a, b, c] => ([a, b, c, ANY], [ANY, a, b, c]),
                [a, b, c, d] => ([a, b, c, d], [b, c, d, ANY]),
                [a, b, c, d, e, ..] => ([a, b, c, d], [b, c, d, e]),
                _ => panic!("a marker has at least two bytes"),
            };
            enter(&mut table, even);
            enter(&mut table, odd);
            index += 1;
        }
        row += 1;
    }
    table
};

const ANY: u8 = 0xFF;

const fn enter(table: &mut [u64; 1 << 15], pattern: [u8; DEPTH]) {
    // Any first pair of a group passes with any second, so the vaguer patterns are kept apart.
    let group = match pattern {
        [_, _, ANY, ANY] => 0,
        [ANY, _, _, ANY] => 1,
        [ANY, byte, _, _] => 2 + byte % 7,
        [_, _, byte, ANY] => 9 + byte % 11,
        [_, a, b, _] => 20 + (a + b) % 12,
    };
    mark(table, pattern[0], pattern[1], 1 << GROUPS << group);
    mark(table, pattern[2], pattern[3], 1 << group);
}

const fn mark(table: &mut [u64; 1 << 15], first: u8, second: u8, bit: u64) {
    if first != ANY && second != ANY {
        table[pair_index(first, second)] |= bit;
        return;
    }
    let mut byte = 0;
    while byte < 128 {
        if first == ANY {
            mark(table, byte, second, bit)
        } else {
            mark(table, first, byte, bit)
        }
        byte += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_marker_is_found_at_every_place_in_a_block() {
        for (row, shape) in SHAPES.iter().enumerate() {
            for marker in shape.markers {
                for place in 0..2 * BLOCK + 2 {
                    let text = format!("{:place$}{marker}{:99}", "", "");
                    let (at, mut rows) = next(text.as_bytes(), 0).unwrap();
                    assert!(at == place && rows.any(|it| it == row), "{marker} at {place}");
                }
            }
        }
    }
}
