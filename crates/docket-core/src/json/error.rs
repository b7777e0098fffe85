//! Why a text is not JSON, in the words of the mistake that was made.

use std::fmt;

use super::NESTING_LIMIT;

/// Shown as `line 3, column 7: a comment, which JSON does not allow`. It quotes no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub place: Place,
    pub cause: Cause,
}

/// Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Empty,
    CutOff,
    /// The key is as it may be shown.
    RepeatedKey {
        key: String,
        first_line: usize,
    },
    Comment,
    SmartQuote,
    SingleQuote,
    TrailingComma,
    NotFinite,
    Overflow,
    MalformedNumber,
    LoneSurrogate,
    UnknownEscape,
    UnclosedString,
    ControlCharacter,
    InvisibleCharacter(char),
    PythonLiteral,
    Yaml,
    CodeFence,
    ConflictMarker,
    TooDeep,
    TrailingText,
    Expected(&'static str),
}

impl Place {
    /// The place of the byte at `offset`.
    pub fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            line: memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1,
            column: before[line_start..].chars().count() + 1,
        }
    }
}

impl Cause {
    /// Names the mistake that `rest` starts with, if it is one that people often make.
    pub(super) fn recognise(rest: &str) -> Option<Self> {
        let starts = |starts: &[&str]| starts.iter().any(|start| rest.starts_with(start));
        Some(match rest.chars().next() {
            None => Self::CutOff,
            Some(first) if is_smart_quote(first) => Self::SmartQuote,
            Some('\'') => Self::SingleQuote,
            Some(first) if is_invisible(first) => Self::InvisibleCharacter(first),
            _ if starts(&["//", "/*", "#"]) => Self::Comment,
            _ if starts(&["NaN", "Infinity", "-Infinity"]) => Self::NotFinite,
            _ if starts(&["True", "False", "None"]) => Self::PythonLiteral,
            _ if starts(&["```"]) => Self::CodeFence,
            _ if starts(&["<<<<<<<", "=======", ">>>>>>>"]) => Self::ConflictMarker,
            _ => return None,
        })
    }

    /// What to do about it.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Empty | Self::CutOff => "check that whatever wrote it ran to the end",
            Self::RepeatedKey { .. } => "keep the one that is meant, since readers disagree on which wins",
            Self::Comment => "remove the comment",
            Self::SmartQuote | Self::SingleQuote => "put keys and strings in straight double quotes: \"",
            Self::TrailingComma => "remove the comma",
            Self::NotFinite | Self::Overflow => "write a finite number, a string or null",
            Self::MalformedNumber => "write numbers as 0, -12, 0.5 or 1e-7",
            Self::LoneSurrogate => "write the whole character, or both halves of its pair",
            Self::UnknownEscape => "write a backslash as \\\\",
            Self::UnclosedString => "close the string with \", or write a line break in it as \\n",
            Self::ControlCharacter => "write it as an escape, such as \\t",
            Self::InvisibleCharacter(_) => "remove it, or put a plain space there",
            Self::PythonLiteral => "write true, false or null",
            Self::Yaml => "convert it to JSON",
            Self::CodeFence => "remove the ``` lines around the JSON",
            Self::ConflictMarker => "finish the merge",
            Self::TooDeep => "flatten it",
            Self::TrailingText => "keep one value in the file, or put them all in a list",
            Self::Expected(_) => "look there for a missing comma, quote or bracket",
        }
    }
}

pub(super) fn is_smart_quote(character: char) -> bool {
    matches!(character, '“' | '”' | '„' | '‘' | '’' | '«' | '»' | '＂')
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

/// Whether a text that is not JSON starts as YAML does: with `---`, `- item` or `key:`.
pub(super) fn looks_like_yaml(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.next().is_some_and(|line| {
        let is_key = |key: &str| key.chars().all(|it| it.is_alphanumeric() || "_-$.\"".contains(it));
        let has_key = line
            .split_once(':')
            .is_some_and(|(key, value)| is_key(key) && (value.is_empty() || value.starts_with(' ')));
        has_key || ["---", "- ", "%YAML"].iter().any(|start| line.starts_with(start))
    })
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Empty => "it is empty",
            Self::CutOff => "the JSON is cut off",
            Self::RepeatedKey { key, first_line } => {
                return write!(formatter, "repeated key \"{key}\", first given on line {first_line}");
            }
            Self::Comment => "a comment, which JSON does not allow",
            Self::SmartQuote => "a smart quote, which JSON does not allow",
            Self::SingleQuote => "a single quote, which JSON does not allow",
            Self::TrailingComma => "a trailing comma, which JSON does not allow",
            Self::NotFinite => "NaN or Infinity, which JSON does not allow",
            Self::Overflow => "a number that overflows a 64-bit float",
            Self::MalformedNumber => "a malformed number",
            Self::LoneSurrogate => "a lone surrogate, which is half of a character",
            Self::UnknownEscape => "an escape that JSON does not have",
            Self::UnclosedString => "a string that is not closed on its line",
            Self::ControlCharacter => "a tab or other control character in a string",
            Self::InvisibleCharacter(character) => {
                return write!(formatter, "an invisible character, U+{:04X}", u32::from(*character));
            }
            Self::PythonLiteral => "Python's True, False or None, which JSON spells otherwise",
            Self::Yaml => "this looks like YAML, not JSON",
            Self::CodeFence => "a Markdown code fence",
            Self::ConflictMarker => "a merge conflict marker",
            Self::TooDeep => return write!(formatter, "nesting deeper than the limit of {NESTING_LIMIT}"),
            Self::TrailingText => "more text after the end of the JSON",
            Self::Expected(what) => return write!(formatter, "expected {what}"),
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.cause)
    }
}

impl std::error::Error for Error {}
