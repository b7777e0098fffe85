//! The forms in which programs print a value, and how much of one gives the value away.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};

use super::{Place, SHORTEST};
use crate::secrets::cursor::{Cursor, Match};
use crate::secrets::{Confidence, escapes, token, words};

/// How many bytes of a piece must be hard to guess. This keeps `password` from counting as a piece of
/// `my-password-x7Kq`, and `sk-ant-api03-` as a piece of a key.
const TELLING: u32 = 6;
/// A piece of a value that is mostly words counts if it has this length and stands next to an ellipsis,
const SHORTEST_CUT: usize = 10;
/// or if it has this length and is half of the value.
const SHORTEST_UNCUT: usize = 20;
/// Values longer than this, such as keys and JWTs, have headers that they share with harmless text.
const LONG_VALUE: usize = 128;
const LONGEST_HEADER: usize = 40;

pub(super) struct Spelling {
    pub bytes: Vec<u8>,
    /// For each length, how many of that many first bytes are hard to guess.
    telling: Vec<u32>,
    /// The value is mostly words, and this is not an encoding of it.
    is_phrase: bool,
    place: Place,
}

/// Every spelling of `value`.
pub(super) fn of(value: &[u8], place: Place) -> Vec<Spelling> {
    let mut spellings: Vec<_> =
        quotings(value).into_iter().map(|text| Spelling::plain(text, place)).collect();
    if value.len() >= SHORTEST {
        let hard = words::unpredictable(value);
        spellings.extend((0..3).flat_map(|lead| base64(value, &hard, lead)));
        let encodings = [hex::encode(value), hex::encode_upper(value)];
        spellings.extend(encodings.map(|hex| Spelling::encoded(hex.as_bytes(), &hard, |byte| byte * 2)));
    }
    spellings.retain(|spelling| !spelling.bytes.is_empty());
    spellings.sort_unstable_by(|left, right| left.bytes.cmp(&right.bytes));
    spellings.dedup_by(|left, right| left.bytes == right.bytes);
    spellings
}

/// The value as it is, and after the changes that reading escapes does not undo.
fn quotings(value: &[u8]) -> Vec<Vec<u8>> {
    // Shells, SQL, CSV and HTML forms, in that order.
    const CHANGES: [(u8, &[u8]); 5] =
        [(b'\'', br"'\''"), (b'\'', br#"'"'"'"#), (b'\'', b"''"), (b'"', b"\"\""), (b' ', b"+")];
    let changed = CHANGES.map(|(from, to)| Vec::from_iter(value.split(|&byte| byte == from)).join(to));
    // A value with an escape in it is read as the text is. If the text escapes that escape, it reads as given.
    let mut texts: Vec<_> =
        changed.into_iter().chain([value.to_vec()]).flat_map(|it| [escapes::undo(&it), it]).collect();
    texts.sort_unstable();
    texts.dedup();
    texts
}

/// The value in Base64, when it follows `lead` bytes of a group of three, as a password follows `user:`.
fn base64(value: &[u8], hard: &[bool], lead: usize) -> Vec<Spelling> {
    let bytes = [&[0; 2][..lead], value].concat();
    // The digits at either end depend on the neighbouring bytes.
    let own = (lead * 4).div_ceil(3)..bytes.len() * 4 / 3;
    let place = |byte: usize| ((lead + byte) * 4).div_ceil(3) - own.start;
    let spellings = [STANDARD.encode(&bytes), URL_SAFE.encode(&bytes)].into_iter().flat_map(|text| {
        let (middle, to_the_end) = (&text.as_bytes()[own.clone()], &text.as_bytes()[own.start..]);
        [middle, to_the_end].map(|digits| Spelling::encoded(digits, hard, place))
    });
    spellings.collect()
}

impl Spelling {
    fn plain(mut bytes: Vec<u8>, place: Place) -> Self {
        // A last backslash would be read together with whatever follows the value.
        bytes.truncate(bytes.iter().rposition(|&byte| byte != b'\\').map_or(bytes.len(), |last| last + 1));
        let telling = running_count(words::unpredictable(&bytes));
        Self { is_phrase: telling[bytes.len()] < 2 * TELLING, bytes, telling, place }
    }

    /// `place` gives the digit that stands for each byte of the value.
    fn encoded(digits: &[u8], hard: &[bool], place: impl Fn(usize) -> usize) -> Self {
        let mut flags = vec![false; digits.len()];
        for (byte, &is_hard) in hard.iter().enumerate() {
            flags[place(byte).min(digits.len() - 1)] = is_hard;
        }
        Self { bytes: digits.into(), telling: running_count(flags), is_phrase: false, place: Place::Anywhere }
    }

    /// The offsets at which a piece that counts can start.
    pub fn starts(&self) -> impl Iterator<Item = usize> {
        let later = 1..(self.bytes.len() + 1).saturating_sub(SHORTEST);
        let can_start = |&at: &usize| {
            self.telling[at + 1] > self.telling[at]
                || (self.is_phrase && !self.bytes[at].is_ascii_whitespace())
        };
        std::iter::once(0).chain(later.filter(can_start))
    }

    /// Whether the `piece` of this spelling gives the value away. In the text it runs from `start` to the cursor.
    pub fn judge(&self, piece: Range<usize>, start: usize, after: Cursor<'_>) -> Match<Option<Confidence>> {
        let (length, whole, before) = (piece.len(), self.bytes.len(), &after.text[..start]);
        let counts = match self.place {
            Place::Alone => length == whole && stands_alone(before, after)?,
            Place::Anywhere if length == whole => true,
            Place::Anywhere
                if length >= SHORTEST && self.telling[piece.end] - self.telling[piece.start] >= TELLING =>
            {
                true
            }
            Place::Anywhere if self.is_phrase && length >= SHORTEST_CUT => {
                (length >= SHORTEST_UNCUT && length * 2 >= whole) || is_at_a_cut(before, after)?
            }
            Place::Anywhere => false,
        };
        let may_be_header = whole > LONG_VALUE && length < LONGEST_HEADER;
        Ok(counts.then_some(if may_be_header { Confidence::Low } else { Confidence::High }))
    }
}

fn running_count(flags: Vec<bool>) -> Vec<u32> {
    let mut counts = vec![0];
    for flag in flags {
        counts.push(counts[counts.len() - 1] + u32::from(flag));
    }
    counts
}

/// Whether the text between `before` and `after` is no part of a path or of a longer name.
fn stands_alone(before: &[u8], mut after: Cursor<'_>) -> Match<bool> {
    let joins = |near: Option<u8>, far: Option<u8>| match near {
        Some(b'_' | b'/') => true,
        Some(b'.' | b'-') => far.is_some_and(|byte| byte.is_ascii_alphanumeric()),
        _ => near == Some(b':') && far == near,
    };
    let mut behind = before.iter().rev().copied();
    let next = after.next()?;
    let second = if matches!(next, Some(b'.' | b'-' | b':')) { after.next()? } else { None };
    Ok(token::ends_between_words(before)
        && !joins(behind.next(), behind.next())
        && !next.is_some_and(|byte| byte.is_ascii_alphanumeric())
        && !joins(next, second))
}

/// Whether a test runner shortened the text here, with an ellipsis or with unittest's `[12 chars]`.
fn is_at_a_cut(before: &[u8], mut after: Cursor<'_>) -> Match<bool> {
    Ok(["...", "…", " chars]"].iter().any(|mark| before.ends_with(mark.as_bytes()))
        || after.eat(b"...")?
        || after.eat("…".as_bytes())?
        || (after.eat(b"[")? && after.peek()?.is_some_and(|byte| byte.is_ascii_digit())))
}
