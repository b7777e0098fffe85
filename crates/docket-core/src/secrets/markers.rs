//! Skipping quickly to the places where a secret might be.

use super::shapes::SHAPES;

/// How many of a marker's first bytes are compared.
const DEPTH: usize = 4;

/// For each of a marker's first bytes and each value that it can have, a bit for each shape that fits.
static FITS: [[u64; 256]; DEPTH] = {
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

/// The first place at or after `from` where a marker may start, even one that the end of `text` cuts short,
/// with the rows of the shapes that it may belong to.
pub(super) fn next(text: &[u8], from: usize) -> Option<(usize, impl Iterator<Item = usize>)> {
    let fitting =
        |start: &[u8]| start.iter().zip(&FITS).fold(!0, |rows, (&byte, fits)| rows & fits[usize::from(byte)]);
    let whole = text[from..].windows(DEPTH).position(|start| fitting(start) != 0).map(|offset| from + offset);
    let at = whole.or_else(|| {
        (from.max(text.len().saturating_sub(DEPTH - 1))..text.len()).find(|&at| fitting(&text[at..]) != 0)
    })?;
    let rows: u64 = fitting(&text[at..]);
    Some((at, (0..SHAPES.len()).filter(move |row| rows >> row & 1 == 1)))
}
