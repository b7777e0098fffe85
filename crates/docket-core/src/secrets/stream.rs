//! Masking the secrets in a stream of any length, in constant memory.

use super::scanner::{Piece, Scanner};
use super::{Known, MASK_START};

/// Copies a stream with `[redacted:KIND]` in place of each secret.
///
/// It holds back only what may yet prove to be part of one.
#[derive(Default)]
pub struct Masker {
    scanner: Scanner,
    redactions: u64,
}

impl Masker {
    /// Masks the `known` values too. Their kind is `env`.
    pub fn new(known: Known) -> Self {
        Self { scanner: Scanner::new(known), redactions: 0 }
    }

    pub fn with_values(values: impl IntoIterator<Item = Vec<u8>>) -> Self {
        Self::new(Known::of_values(values))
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
        Piece::Secret(kind, _) => {
            masked.extend([MASK_START, kind, "]"].iter().flat_map(|part| part.bytes()));
            *redactions += 1;
        }
        Piece::Overlap(..) | Piece::Hidden(_) => {}
    }
}
