//! Secrets that carry their own marker.

use super::cursor::{Alphabet, Cursor, Match, require};
use super::words::is_phrase;

/// What follows a prefix, and what may precede it.
pub(super) struct Token {
    pub start: Start,
    pub alphabet: Alphabet,
    pub shortest: usize,
    pub longest: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Anywhere,
    Word,
    /// As a word, and touching no Base64 on either side.
    Alone,
}

pub(super) fn prefixed(token: &Token, start: usize, mut cursor: Cursor<'_>) -> Match {
    let before = &cursor.text[..start];
    let is_base64_sign = |byte: Option<u8>| token.start == Start::Alone && matches!(byte, Some(b'+' | b'/'));
    require(token.start == Start::Anywhere || ends_between_words(before))?;
    require(!is_base64_sign(before.last().copied()))?;
    let body = cursor.take(token.alphabet)?;
    require((token.shortest..=token.longest).contains(&body.len()) && !is_phrase(body))?;
    let next = cursor.peek()?;
    require(!is_base64_sign(next) && !next.is_some_and(|byte| byte.is_ascii_alphanumeric()))?;
    Ok(cursor.secret_from(start))
}

pub(super) fn signed(
    (before, after): (usize, usize),
    alphabet: Alphabet,
    marker: usize,
    mut cursor: Cursor<'_>,
) -> Match {
    require(marker >= before && cursor.text[marker - before..marker].iter().all(|&byte| alphabet.has(byte)))?;
    let rest = cursor.take(alphabet)?;
    // Four Base64 digits turn up by chance in any large dump, but not just before its padding.
    require(rest.len() >= after && (alphabet != Alphabet::Base64 || rest[..after].ends_with(b"==")))?;
    Ok(cursor.secret_from(marker - before))
}

pub(super) fn jwt(start: usize, mut cursor: Cursor<'_>) -> Match {
    require(ends_between_words(&cursor.text[..start]))?;
    require(cursor.take_while(|byte| Alphabet::Base64Url.has(byte))?.len() >= 7 && cursor.eat(b".")?)?;
    let rest = cursor.take(Alphabet::Dotted)?;
    // Claims this long may run past all that is looked at.
    require(rest.len() >= 1024 || (rest.len() >= 10 && rest.contains(&b'.')))?;
    Ok(cursor.secret_from(start))
}

/// Whether what follows `text` starts a word. `\n`, `%20` and colour codes end in letters but part words.
pub(super) fn ends_between_words(text: &[u8]) -> bool {
    match text {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'[' | b'0'..=b'9', b'm'] | [.., b'[', b'K'] => true,
        [.., b'%', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}
