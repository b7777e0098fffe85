//! Private keys in PEM form.

use super::Confidence;
use super::cursor::{Alphabet, Cursor, Match, Miss, Secret, require};
use super::words::is_phrase;

/// The dashes that precede a PEM block's `BEGIN`.
pub(super) const DASHES: &[u8] = b"-----";

/// A PEM block that holds a private key, where the cursor stands after `BEGIN `.
///
/// Its lines may be quoted, indented or prefixed by a test runner. If its end never comes, the match stops
/// with the key's digits, so that the rest of the output is kept.
pub(super) fn block(marker: usize, mut cursor: Cursor<'_>) -> Match {
    /// How far past the last of the key's digits its end line, or more digits, may be.
    const PATIENCE: usize = 256;
    let is_label = |byte: u8| byte == b' ' || Alphabet::Capitals.has(byte);
    require(cursor.text[..marker].ends_with(DASHES))?;
    let label = cursor.take_while(is_label)?;
    require(memchr::memmem::find(label, b"PRIVATE KEY").is_some() && cursor.eat(DASHES)?)?;
    let start = marker - DASHES.len();
    let ends_line = |cursor: &Cursor<'_>| Ok(matches!(cursor.peek()?, None | Some(b'\r' | b'\n' | b'\\')));
    // A first line in the middle of a sentence is only talk of a key, unless digits follow.
    let mut confidence = ends_line(&cursor)?.then_some(Confidence::Low);
    let (mut end, mut lines_since) = (cursor.at, 0);
    while cursor.at - end < PATIENCE && lines_since <= 4 {
        if cursor.eat(b"-----END ")? {
            cursor.take_while(is_label)?;
            cursor.eat(DASHES)?;
            end = cursor.at;
            break;
        }
        let starts_line = cursor.behind().ends_with(b"\n");
        let digits = cursor.take(Alphabet::Base64)?;
        let is_next = cursor.at - digits.len() - end <= 2;
        let is_dense = digits.len() >= 48 || (digits.len() >= 16 && is_next);
        let is_last_line = starts_line && is_next && digits.len() % 4 == 0 && digits.ends_with(b"=");
        if (is_dense || is_last_line) && digits.iter().any(u8::is_ascii_alphanumeric) && !is_phrase(digits) {
            (confidence, end, lines_since) = (Some(Confidence::High), cursor.at, 0);
        } else if digits.is_empty() {
            let Some(byte) = cursor.peek()? else { break };
            lines_since += usize::from(byte == b'\n');
            cursor.at += 1;
        }
    }
    confidence.map(|confidence| Secret { range: start..end, confidence }).ok_or(Miss::No)
}
