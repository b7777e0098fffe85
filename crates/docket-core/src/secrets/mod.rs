//! Finding credentials by their shape, in a text or a stream.

mod context;
mod cursor;
mod markers;
mod scanner;
mod shapes;
mod stream;
#[cfg(test)]
mod tests;
mod token;
mod variables;

use std::borrow::Cow;
use std::ops::Range;

use scanner::{Piece, Scanner};
pub use shapes::KINDS;
pub use stream::{Census, Masker, Sighting};
pub use variables::{is_secret_variable, values_to_mask};

/// How every mask starts: `[redacted:KIND]`.
pub const MASK_START: &str = "[redacted:";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// One of [`KINDS`].
    pub kind: &'static str,
    pub range: Range<usize>,
}

/// Every secret in `text`, in order. Secrets that overlap count as one.
pub fn find(text: &[u8]) -> Vec<Found> {
    let (mut found, mut at) = (Vec::new(), 0);
    Scanner::default().finish(text, |piece| match piece {
        Piece::Plain(bytes) => at += bytes.len(),
        Piece::Secret(kind) => found.push(Found { kind, range: at..at }),
        Piece::Hidden(bytes) => {
            at += bytes.len();
            if let Some(last) = found.last_mut() {
                last.range.end = at;
            }
        }
    });
    found
}

/// `text` with `[redacted:KIND]` in place of each secret.
pub fn mask(text: &str) -> Cow<'_, str> {
    let (mut masker, mut masked) = (Masker::default(), Vec::new());
    masker.finish(text.as_bytes(), &mut masked);
    match masker.redactions() {
        0 => Cow::Borrowed(text),
        _ => Cow::Owned(String::from_utf8_lossy(&masked).into_owned()),
    }
}
