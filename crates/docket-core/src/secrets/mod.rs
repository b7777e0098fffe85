//! Finding and masking credentials, in a text or a stream. docs/secrets.md says what counts as one.
//!
//! A secret is found in one of three ways: by its issuer's shape ([`shapes`]), by the name that it is assigned
//! to ([`named`]), or because its value is [`known`]. The [`scanner`] runs all three in one pass.

mod cursor;
mod escapes;
mod known;
mod markers;
mod named;
mod private_key;
mod scanner;
mod search;
mod shapes;
mod stream;
#[cfg(test)]
mod tests;
mod token;
mod url;
mod words;

use std::borrow::Cow;
use std::ops::Range;

pub use known::{KIND as KNOWN_KIND, Known};
pub use named::is_secret_name;
use scanner::{Piece, Scanner};
pub use search::{Census, Origin, Search, Sighting};
pub use shapes::kinds;
pub use stream::Masker;

/// How every mask starts: `[redacted:KIND]`.
pub const MASK_START: &str = "[redacted:";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// One of [`kinds`].
    pub kind: &'static str,
    pub range: Range<usize>,
    pub confidence: Confidence,
}

/// How likely it is that a secret protects something. All are masked, since a needless mask costs little.
/// A needless refusal stops someone's work, so [`Origin`] asks for more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// Such as the password `postgres`, or the first line of a private key with nothing after it.
    Low,
    /// Such as the password `hunter2`, or a token that is a row of `x`.
    Medium,
    High,
}

/// Every secret in `text` that can be found without knowing its value.
pub fn find(text: &[u8]) -> Vec<Found> {
    Known::default().find(text)
}

/// `text` with `[redacted:KIND]` in place of each secret that [`find`] sees.
pub fn mask(text: &str) -> Cow<'_, str> {
    Known::default().mask(text)
}

impl Known {
    /// Every secret in `text`, these values included, in order. Secrets that overlap count as one.
    pub fn find(&self, text: &[u8]) -> Vec<Found> {
        let (mut all, mut at) = (Vec::<Found>::new(), 0);
        Scanner::new(self.clone()).finish(text, |piece| match (piece, all.last_mut()) {
            (Piece::Plain(bytes), _) => at += bytes.len(),
            (Piece::Overlap(_, confidence), Some(last)) => last.confidence = last.confidence.max(confidence),
            (Piece::Secret(kind, confidence), _) => all.push(Found { kind, range: at..at, confidence }),
            (Piece::Hidden(bytes), Some(last)) => {
                at += bytes.len();
                last.range.end = at;
            }
            (Piece::Overlap(..) | Piece::Hidden(_), None) => {}
        });
        all
    }

    /// `text` with `[redacted:KIND]` in place of each secret, these values included.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (mut masker, mut masked) = (Masker::new(self.clone()), Vec::new());
        masker.finish(text.as_bytes(), &mut masked);
        match masker.redactions() {
            0 => Cow::Borrowed(text),
            _ => Cow::Owned(String::from_utf8_lossy(&masked).into_owned()),
        }
    }
}
