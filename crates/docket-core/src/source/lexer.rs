//! A lexer for every language but Rust. It knows words, numbers, strings and comments, and never fails.

use super::{Kind, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Comments {
    Slashes,
    Hash,
    /// A shell has `$#` and `${#name}`.
    HashAfterSpace,
}

pub(super) fn tokens(text: &str, comments: Comments) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let follows_space = text[..start].chars().next_back().is_none_or(char::is_whitespace);
        let (kind, length) = if first.is_whitespace() || first == '\u{FEFF}' {
            (None, first.len_utf8())
        } else if let Some(length) = comment_length(rest, comments, follows_space) {
            // These comments are instructions.
            ((rest.starts_with("#!") || rest.starts_with("//go:")).then_some(Kind::Text), length)
        } else if let Some(length) = string_length(rest) {
            (Some(Kind::Text), length)
        } else if first.is_ascii_digit() {
            (Some(Kind::Number), length_while(rest, |it| is_in_word(it) || it == '.'))
        } else if is_in_word(first) {
            (Some(Kind::Word), length_while(rest, is_in_word))
        } else {
            // An escaped slash or quote, as in a regular expression, starts no comment or string.
            let is_escape = first == '\\' && rest[1..].starts_with(['/', '"', '\'', '`', '#', '\\']);
            (Some(Kind::Symbol), first.len_utf8() + usize::from(is_escape))
        };
        tokens.extend(kind.map(|kind| Token { kind, text: &rest[..length], start }));
        start += length;
    }
    tokens
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn length_while(text: &str, holds: impl Fn(char) -> bool) -> usize {
    text.find(|character| !holds(character)).unwrap_or(text.len())
}

fn comment_length(text: &str, comments: Comments, follows_space: bool) -> Option<usize> {
    let is_line_comment = match comments {
        Comments::Slashes if text.starts_with("/*") => {
            return Some(text[2..].find("*/").map_or(text.len(), |length| length + 4));
        }
        Comments::Slashes => text.starts_with("//"),
        Comments::Hash => text.starts_with('#'),
        Comments::HashAfterSpace => text.starts_with('#') && follows_space,
    };
    is_line_comment.then(|| length_while(text, |character| character != '\n' && character != '\r'))
}

/// A string in single or double quotes ends with its line at the latest, so a stray quote spoils one line only.
fn string_length(text: &str) -> Option<usize> {
    let prefix = text.bytes().take(2).take_while(|letter| b"rbfuRBFU".contains(letter)).count();
    let quote =
        ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| text[prefix..].starts_with(quote))?;
    let spans_lines = quote.len() == 3 || quote == "`";
    let bytes = text.as_bytes();
    let mut at = prefix + quote.len();
    while let Some(&byte) = bytes.get(at) {
        if bytes[at..].starts_with(quote.as_bytes()) {
            return Some(at + quote.len());
        } else if byte == b'\n' && !spans_lines {
            return Some(at);
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    Some(text.len())
}
