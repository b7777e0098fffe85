//! Where the value that is given to a name ends, and what surrounds it.

use std::ops::Range;

use super::gap::Gap;
use super::name::{Name, Role};
use crate::secrets::cursor::{Cursor, Match};
use crate::secrets::{escapes, words};

/// How far the closing quote or semicolon of a value with spaces in it may be.
const LONGEST_WITH_SPACES: usize = 64;

/// How many signs of assignment one value can hold. Without a limit, each name in `token=token=…` would read all
/// the rest of the line.
const MOST_ASSIGNMENTS: usize = 8;

pub(super) struct Value<'a> {
    pub text: &'a [u8],
    pub range: Range<usize>,
    /// What joins it to other `key=value` fields: `;` in ADO.NET and ODBC, `&` in JDBC, a space in libpq.
    pub joined_by: Option<u8>,
    /// A comma or a closing bracket follows it.
    pub is_argument: bool,
}

impl<'a> Value<'a> {
    pub fn read(name: &Name<'_>, gap: &Gap, role: Role, mut cursor: Cursor<'a>) -> Match<Self> {
        let start = cursor.at;
        let separator = previous_separator(name.before).filter(|_| role == Role::Password);
        let closer = match (gap.quote, cursor.peek()?, separator) {
            (Some(quote), ..) => Some(quote),
            // ODBC puts braces around a value with a semicolon in it.
            (None, Some(b'{'), Some(b';')) => Some(b'}'),
            (None, _, separator) => separator.filter(|&separator| separator == b';'),
        };
        let is_enclosed = match closer.filter(|_| role == Role::Password) {
            Some(closer) => skip_to(closer, &mut cursor)?,
            None => false,
        };
        if is_enclosed {
            cursor.eat(b"}")?;
        } else {
            skip_word(gap, role, &mut cursor)?;
        }
        let mut text = &cursor.text[start..cursor.at];
        while let (false, [rest @ .., b'.' | b',' | b':' | b')' | b']' | b'}' | b'>']) = (is_enclosed, text) {
            text = rest;
        }
        let range = start..start + text.len();
        let is_argument = cursor.text[range.end..cursor.at].iter().any(|byte| b",)".contains(byte));
        if is_enclosed && gap.quote.is_some() {
            escapes::next_byte(&mut cursor)?;
        }
        let joined_by = match separator {
            None if role == Role::Password && !is_argument => next_separator(b";& ", cursor)?,
            separator => separator,
        };
        Ok(Self { text, range, joined_by, is_argument })
    }

    /// Whether this says where the secret is: a placeholder, a template, a path or a URL.
    pub fn is_reference(&self) -> bool {
        let is_template = match self.text {
            [b'$' | b'#' | b'%' | b'{', b'{' | b'(', ..] | [b'<' | b'[' | b' ', ..] => true,
            [b'{', inner @ .., b'}'] => !words::looks_generated(inner) && !inner.contains(&b';'),
            [b'{' | b'%' | b':' | b'@' | b'$' | b'+' | b',' | b')' | b'.', rest @ ..] => {
                !words::looks_generated(rest)
            }
            _ => false,
        };
        let has = |part: &[u8]| memchr::memmem::find(self.text, part).is_some();
        is_template
            || has(b"${")
            || has(b"://")
            || self.text.starts_with(b"arn:")
            || has(crate::secrets::MASK_START.as_bytes())
            || words::is_placeholder(self.text)
            || words::is_path(self.text)
    }

    /// Whether this reads as code, like `hash(input)`, `Vec<u8>` or `Kind::Utf16BE`.
    pub fn is_expression(&self) -> bool {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.&*!".contains(byte);
        let (name, rest) = self.text.split_at(self.text.iter().take_while(is_in_name).count());
        let goes_on = matches!(rest, [b'(' | b'[' | b'<' | b'{', ..] | [b':', b':', ..] | [b'-', b'>', ..]);
        let is_member = name.contains(&b'.')
            && name.split(|&byte| byte == b'.').next().is_some_and(words::is_short_words);
        goes_on || is_member
    }
}

/// What joins this field to the previous one of a connection string, if there is such a field.
fn previous_separator(before: &[u8]) -> Option<u8> {
    match before {
        [.., separator @ (b';' | b'&' | b'?')] | [.., separator @ b';', b' '] => Some(*separator),
        [.., b',' | b'(' | b'=' | b':', b' '] => None,
        [rest @ .., b' '] => rest.rsplit(|&byte| byte == b' ').next()?.contains(&b'=').then_some(b' '),
        _ => None,
    }
}

/// Which of `separators` comes next, if `key=` follows it.
fn next_separator(separators: &[u8], mut cursor: Cursor<'_>) -> Match<Option<u8>> {
    let Some(separator) = escapes::next_byte(&mut cursor)?.filter(|byte| separators.contains(byte)) else {
        return Ok(None);
    };
    // ADO.NET has keys such as `User Id`.
    let is_in_key =
        |byte: u8| byte.is_ascii_alphabetic() || byte == b'_' || (byte, separator) == (b' ', b';');
    let key = cursor.take_up_to(32, is_in_key)?;
    Ok((key.last().is_some_and(u8::is_ascii_alphabetic) && cursor.eat(b"=")?).then_some(separator))
}

/// Moves to `closer` if it is close by on this line, and returns whether it was.
fn skip_to(closer: u8, cursor: &mut Cursor<'_>) -> Match<bool> {
    let mut ahead = *cursor;
    while ahead.at - cursor.at <= LONGEST_WITH_SPACES {
        let here = ahead;
        match escapes::next_byte(&mut ahead)? {
            // A closing quote or brace is not followed by a letter, so such a one is part of the value.
            Some(byte) if byte == closer && (byte == b';' || !is_in_word(&ahead)?) => {
                *cursor = here;
                return Ok(true);
            }
            Some(b'"' | b'\'') if closer == b';' && !is_in_word(&ahead)? => break,
            None | Some(b'\r' | b'\n') => break,
            Some(_) => {}
        }
    }
    Ok(false)
}

/// Moves to the end of a value that has no spaces in it.
fn skip_word(gap: &Gap, role: Role, cursor: &mut Cursor<'_>) -> Match<()> {
    let (is_bare, mut assignments) = (gap.quote.is_none(), 0);
    loop {
        let mut ahead = *cursor;
        let is_percent_escape = cursor.peek()? == Some(b'%');
        let byte = escapes::next_byte(&mut ahead)?;
        assignments += usize::from(matches!(byte, Some(b'=' | b':' | b'>' | b' ')));
        let ends = match byte {
            None => true,
            Some(_) if assignments > MOST_ASSIGNMENTS => true,
            Some(_) if is_percent_escape => false,
            Some(b'"' | b'\'' | b'`') => role == Role::Token || !is_in_word(&ahead)?,
            Some(b'<') => ahead.peek()? == Some(b'/'),
            Some(b';') => is_bare,
            Some(b'&' | b',') => {
                is_bare && (role == Role::Token || next_separator(b"&,", *cursor)?.is_some())
            }
            Some(byte) => byte <= b' ' || (role == Role::Token && !byte.is_ascii()),
        };
        if ends {
            return Ok(());
        }
        *cursor = ahead;
    }
}

fn is_in_word(cursor: &Cursor<'_>) -> Match<bool> {
    Ok(cursor.peek()?.is_some_and(|byte| byte.is_ascii_alphanumeric()))
}
