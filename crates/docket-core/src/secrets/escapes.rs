//! Reading one character that a program has escaped: with backslashes, with `%`, or as an HTML entity.

use super::cursor::{Cursor, Match};

/// The bytes that can start an escape.
pub(super) const STARTS: [u8; 3] = *b"\\%&";

/// Text that is escaped three times over has seven backslashes before a quote.
const MOST_BACKSLASHES: usize = 8;

/// What an escape stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unescaped {
    Byte(u8),
    Character(char),
}

impl Unescaped {
    pub fn bytes(self, buffer: &mut [u8; 4]) -> &[u8] {
        match self {
            Self::Byte(byte) => {
                buffer[0] = byte;
                &buffer[..1]
            }
            Self::Character(character) => character.encode_utf8(buffer).as_bytes(),
        }
    }

    pub fn first_byte(self) -> u8 {
        self.bytes(&mut [0; 4])[0]
    }
}

/// Reads the escape at the cursor. If there is none, the cursor stays where it is.
#[inline]
pub(super) fn read(cursor: &mut Cursor<'_>) -> Match<Option<Unescaped>> {
    if cursor.peek()?.is_some_and(|byte| STARTS.contains(&byte)) { read_from_start(cursor) } else { Ok(None) }
}

fn read_from_start(cursor: &mut Cursor<'_>) -> Match<Option<Unescaped>> {
    let mut ahead = *cursor;
    let unescaped = match ahead.next()? {
        Some(b'\\') => after_backslash(&mut ahead)?,
        Some(b'%') => after_percent(&mut ahead)?,
        Some(b'&') => after_ampersand(&mut ahead)?,
        _ => None,
    };
    if unescaped.is_some() {
        *cursor = ahead;
    }
    Ok(unescaped)
}

/// Reads one character, escaped or not, and returns its first byte.
pub(super) fn next_byte(cursor: &mut Cursor<'_>) -> Match<Option<u8>> {
    match read(cursor)? {
        Some(unescaped) => Ok(Some(unescaped.first_byte())),
        None => cursor.next(),
    }
}

/// All of `text`, with every escape undone.
pub(super) fn undo(text: &[u8]) -> Vec<u8> {
    let (mut cursor, mut plain) = (Cursor::over(text), Vec::with_capacity(text.len()));
    while let Some(&byte) = text.get(cursor.at) {
        if let Ok(Some(unescaped)) = read(&mut cursor) {
            plain.extend(unescaped.bytes(&mut [0; 4]));
        } else {
            plain.push(byte);
            cursor.at += 1;
        }
    }
    plain
}

/// A run of backslashes counts as one, so that it does not matter how often the text was escaped.
fn after_backslash(cursor: &mut Cursor<'_>) -> Match<Option<Unescaped>> {
    cursor.take_up_to(MOST_BACKSLASHES - 1, |byte| byte == b'\\')?;
    let after_run = *cursor;
    let unescaped = match cursor.next()? {
        Some(b'n') => Some(Unescaped::Byte(b'\n')),
        Some(b'r') => Some(Unescaped::Byte(b'\r')),
        Some(b't') => Some(Unescaped::Byte(b'\t')),
        Some(b'x') => byte(number(cursor, 16, 2..=2)?),
        Some(b'u') => unicode(cursor)?,
        Some(b'0'..=b'3') => {
            *cursor = after_run;
            byte(number(cursor, 8, 3..=3)?)
        }
        Some(other) if other == b' ' || other.is_ascii_punctuation() => Some(Unescaped::Byte(other)),
        _ => None,
    };
    if unescaped.is_none() {
        *cursor = after_run;
    }
    Ok(unescaped.or(Some(Unescaped::Byte(b'\\'))))
}

/// The rest of `\u00e9`, of `\u{e9}`, or of a pair of surrogates.
fn unicode(cursor: &mut Cursor<'_>) -> Match<Option<Unescaped>> {
    if cursor.eat(b"{")? {
        let code = number(cursor, 16, 1..=6)?;
        return Ok(if cursor.eat(b"}")? { character(code) } else { None });
    }
    let Some(first) = number(cursor, 16, 4..=4)? else { return Ok(None) };
    let is_high_surrogate = (0xD800..0xDC00).contains(&first);
    let second = if is_high_surrogate && cursor.eat(b"\\u")? { number(cursor, 16, 4..=4)? } else { None };
    let units = [Some(first), second].into_iter().flatten().map(|unit| unit as u16);
    Ok(char::decode_utf16(units).next().and_then(Result::ok).map(Unescaped::Character))
}

fn after_percent(cursor: &mut Cursor<'_>) -> Match<Option<Unescaped>> {
    Ok(byte(number(cursor, 16, 2..=2)?))
}

fn after_ampersand(cursor: &mut Cursor<'_>) -> Match<Option<Unescaped>> {
    for (name, byte) in [("amp;", b'&'), ("apos;", b'\''), ("gt;", b'>'), ("lt;", b'<'), ("quot;", b'"')] {
        if cursor.eat(name.as_bytes())? {
            return Ok(Some(Unescaped::Byte(byte)));
        }
    }
    if !cursor.eat(b"#")? {
        return Ok(None);
    }
    let radix = if cursor.eat(b"x")? { 16 } else { 10 };
    let code = number(cursor, radix, 1..=7)?;
    Ok(if cursor.eat(b";")? { character(code) } else { None })
}

fn number(
    cursor: &mut Cursor<'_>,
    radix: u32,
    length: std::ops::RangeInclusive<usize>,
) -> Match<Option<u32>> {
    let digit = |byte: u8| char::from(byte).to_digit(radix);
    let digits = cursor.take_up_to(*length.end(), |byte| digit(byte).is_some())?;
    let value = digits.iter().filter_map(|&byte| digit(byte)).fold(0, |value, digit| value * radix + digit);
    Ok(length.contains(&digits.len()).then_some(value))
}

fn byte(code: Option<u32>) -> Option<Unescaped> {
    code?.try_into().ok().map(Unescaped::Byte)
}

fn character(code: Option<u32>) -> Option<Unescaped> {
    char::from_u32(code?).map(Unescaped::Character)
}
