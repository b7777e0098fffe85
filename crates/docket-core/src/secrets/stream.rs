//! Masking or counting the secrets in a stream of any length, in constant memory.

use super::MASK_START;
use super::scanner::{Piece, Scanner};

/// Copies a stream with `[redacted:KIND]` in place of each secret.
///
/// It holds back only what may yet prove to be part of one.
#[derive(Default)]
pub struct Masker {
    scanner: Scanner,
    redactions: u64,
}

impl Masker {
    /// Masks these values as well as the known shapes. Their kind is `env`.
    pub fn with_values(values: impl IntoIterator<Item = Vec<u8>>) -> Self {
        Self { scanner: Scanner::with_values(values), redactions: 0 }
    }

    /// Takes the next bytes, and appends to `masked` what is now decided.
    pub fn push(&mut self, bytes: &[u8], masked: &mut Vec<u8>) {
        self.scanner.push(bytes, write_to(masked, &mut self.redactions));
    }

    /// For a stream that has gone quiet: gives up a short last word, such as the end of a prompt,
    /// unless it is the start of a known prefix or value.
    pub fn pause(&mut self, masked: &mut Vec<u8>) {
        self.scanner.pause(write_to(masked, &mut self.redactions));
    }

    /// Takes the last bytes, and appends all that is left.
    pub fn finish(&mut self, bytes: &[u8], masked: &mut Vec<u8>) {
        self.scanner.finish(bytes, write_to(masked, &mut self.redactions));
    }

    pub fn redactions(&self) -> u64 {
        self.redactions
    }
}

fn write_to(masked: &mut Vec<u8>, redactions: &mut u64) -> impl FnMut(Piece<'_>) {
    |piece| match piece {
        Piece::Plain(bytes) => masked.extend_from_slice(bytes),
        Piece::Secret(kind) => {
            masked.extend([MASK_START, kind, "]"].iter().flat_map(|part| part.bytes()));
            *redactions += 1;
        }
        Piece::Hidden(_) => {}
    }
}

/// Counts the secrets in a stream, without copying it.
#[derive(Default)]
pub struct Census {
    scanner: Scanner,
    newlines: u64,
    sightings: Vec<Sighting>,
}

/// The secrets of one kind in a stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub kind: &'static str,
    /// The line of the first, counted from 1.
    pub line: u64,
    pub count: u64,
}

impl Census {
    pub fn push(&mut self, bytes: &[u8]) {
        self.scanner.push(bytes, count_in(&mut self.sightings, &mut self.newlines));
    }

    /// Each kind that was seen, in the order of first sight.
    pub fn finish(mut self) -> Vec<Sighting> {
        self.scanner.finish(b"", count_in(&mut self.sightings, &mut self.newlines));
        self.sightings
    }
}

fn count_in(sightings: &mut Vec<Sighting>, newlines: &mut u64) -> impl FnMut(Piece<'_>) {
    |piece| match piece {
        Piece::Plain(bytes) | Piece::Hidden(bytes) => {
            *newlines += memchr::memchr_iter(b'\n', bytes).count() as u64
        }
        Piece::Secret(kind) => match sightings.iter_mut().find(|sighting| sighting.kind == kind) {
            Some(sighting) => sighting.count += 1,
            None => sightings.push(Sighting { kind, line: *newlines + 1, count: 1 }),
        },
    }
}
