//! Secrets that carry their own marker.

use super::cursor::{Alphabet, Cursor, Match, require};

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
    Ok(start..cursor.at)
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
    Ok(marker - before..cursor.at)
}

pub(super) fn jwt(start: usize, mut cursor: Cursor<'_>) -> Match {
    require(ends_between_words(&cursor.text[..start]))?;
    require(cursor.take_while(|byte| Alphabet::Base64Url.has(byte))?.len() >= 7 && cursor.eat(b".")?)?;
    let rest = cursor.take(Alphabet::Dotted)?;
    // Claims this long may run past all that is looked at.
    require(rest.len() >= 1024 || (rest.len() >= 10 && rest.contains(&b'.')))?;
    Ok(start..cursor.at)
}

/// Whether what follows `text` starts a word. `\n`, `%20` and colour codes end in letters but part words.
fn ends_between_words(text: &[u8]) -> bool {
    match text {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'[' | b'0'..=b'9', b'm'] | [.., b'[', b'K'] => true,
        [.., b'%', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

/// Whether this reads as words, like a test's name or `your-token-here`, which no issuer generates.
pub(super) fn is_phrase(text: &[u8]) -> bool {
    let parts = || text.split(|byte| !byte.is_ascii_alphanumeric());
    let is_word = |part: &[u8]| {
        let letters = &part[..part.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
        let in_one_case =
            letters.iter().skip(1).all(u8::is_ascii_lowercase) || letters.iter().all(u8::is_ascii_uppercase);
        part.len() < 16 && in_one_case && part[letters.len()..].iter().all(u8::is_ascii_digit)
    };
    let is_spelled = |part: &&[u8]| part.len() > 1 && part.iter().all(u8::is_ascii_alphabetic);
    parts().all(is_word) && parts().filter(is_spelled).count() >= 2
}
