//! What lies between a name and its value, as configuration files, code and dumps of data write it.
//!
//! That can be as little as `=`, or as much as Go's `":[]string{"` or the three lines of a PHP array.

use super::name::{Name, Role};
use crate::secrets::cursor::{Cursor, Match, Miss, require};
use crate::secrets::{Confidence, escapes, words};

const LONGEST: usize = 160;

/// Words that a language prints around a string or a list of strings.
const WRAPPERS: &[&str] = &["array", "b", "some", "str", "string", "u", "value"];

pub(super) struct Gap {
    pub link: Link,
    pub name_is_quoted: bool,
    /// The quote that opens the value.
    pub quote: Option<u8>,
}

/// What ties a value to its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    /// `--token VALUE`, or just a sentence.
    Space,
    /// `("name", "value")`, or just a list.
    Comma,
    /// `name=value`, with no space.
    BareEquals,
    /// Any other use of `=` or `:`, or an XML element.
    Assignment,
}

impl Gap {
    /// Moves the cursor from the end of the name to the start of its value.
    pub fn read(name: &Name<'_>, role: Role, cursor: &mut Cursor<'_>) -> Match<Self> {
        let (start, mut link, mut name_is_quoted) = (cursor.at, Link::Space, false);
        // Only inside a list can the value be on a later line.
        let mut is_in_list = false;
        let quote = loop {
            require(cursor.at - start <= LONGEST)?;
            let is_linked = link != Link::Space;
            let mut ahead = *cursor;
            match escapes::next_byte(&mut ahead).map_err(Miss::before_secret)?.ok_or(Miss::No)? {
                quote @ (b'"' | b'\'' | b'`') if !is_linked && cursor.at == start => {
                    name_is_quoted = quote != b'`'
                }
                quote @ (b'"' | b'\'' | b'`') => {
                    // In `{"name": "Authorization", "value": "…"}`, the value is one member further on.
                    if link == Link::Comma && ahead.eat(b"value")? {
                        escapes::next_byte(&mut ahead)?;
                    } else {
                        *cursor = ahead;
                        break Some(quote);
                    }
                }
                // A password can start with any punctuation.
                _ if link == Link::BareEquals
                    && role == Role::Password
                    && !ahead.behind().ends_with(b">") =>
                {
                    require(cursor.peek()? != Some(b'='))?;
                    break None;
                }
                b'=' if cursor.at == start => link = Link::BareEquals,
                b':' if ahead.peek().map_err(Miss::before_secret)? == Some(b':') => return Err(Miss::No),
                b':' | b'=' => link = Link::Assignment,
                b'>' if is_linked || name.before.ends_with(b"<") => {
                    (link, is_in_list) = (Link::Assignment, is_linked);
                }
                b',' if name_is_quoted && !is_linked => link = Link::Comma,
                b' ' | b'\t' if link == Link::BareEquals => return Err(Miss::No),
                b' ' | b'\t' | b']' => {}
                b'(' | b'[' | b'{' if is_linked => is_in_list = true,
                b'&' | b')' if is_linked => {}
                // Kubernetes writes `name: DB_PASSWORD`, and `value: …` on the next line.
                b'\r' | b'\n' if is_in_list || name.before.ends_with(b"- name: ") => {}
                b'\x1b' => skip_colour(&mut ahead)?,
                _ => {
                    ahead = *cursor;
                    if !skip_wrapper(&mut ahead, is_in_list)? {
                        break None;
                    }
                }
            }
            *cursor = ahead;
        };
        let is_valid = match link {
            Link::Space => {
                !name_is_quoted && !cursor.behind()[start..].contains(&b'\n') && cursor.text[start] == b' '
            }
            Link::Comma => quote.is_some(),
            Link::BareEquals | Link::Assignment => true,
        };
        require(is_valid).map(|()| Self { link, name_is_quoted, quote })
    }

    /// How sure we are of a generated-looking `value` after this gap.
    pub fn confidence(&self, name: &Name<'_>, value: &[u8]) -> Confidence {
        let is_loose = matches!(self.link, Link::Space | Link::Comma) && !name.is_flag() && !name.is_bearer();
        if is_loose || name.is_vague_key() || words::is_example(value) {
            Confidence::Medium
        } else {
            super::password_confidence(value)
        }
    }
}

/// Steps over the rest of a terminal's colour code.
fn skip_colour(cursor: &mut Cursor<'_>) -> Match<()> {
    cursor.take_up_to(24, |byte| byte.is_ascii_digit() || b"[;".contains(&byte))?;
    require(cursor.eat(b"m")?)
}

/// Steps over a word such as `string` or the `b` of `b"…"`, or over a list's length or index.
fn skip_wrapper(cursor: &mut Cursor<'_>, is_in_list: bool) -> Match<bool> {
    let word = cursor.take_up_to(7, |byte| byte.is_ascii_alphanumeric())?;
    let is_count = is_in_list && (1..=4).contains(&word.len()) && word.iter().all(u8::is_ascii_digit);
    Ok((is_count || words::is_any_of(word, WRAPPERS))
        && cursor.peek()?.is_some_and(|next| b" \r\n\"'\\:=()[]{".contains(&next)))
}
