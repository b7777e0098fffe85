//! One line of a log.

use super::prefix;
use super::recent::Recent;

/// A line without colour, redraws or a CI system's prefixes.
#[derive(Clone, Copy)]
pub(crate) struct Clean<'a> {
    /// The line with the label of its task, if it has one.
    pub(crate) text: &'a str,
    /// The line without the labels that can be recognised by their form alone.
    pub(crate) bare: &'a str,
    /// The length of the first such label with its space, or 0.
    pub(crate) label_length: usize,
    pub(crate) is_annotation: bool,
    pub(crate) is_unended: bool,
}

impl<'a> Clean<'a> {
    #[inline]
    pub(crate) fn new(line: &'a str) -> Self {
        let (text, label_length, bare) = prefix::strip(line);
        Self { text, bare, label_length, is_annotation: false, is_unended: false }
    }

    /// Returns the same line with only `rest`, which is what is left of it behind a label.
    #[inline]
    pub(crate) fn with_text(&self, rest: &'a str) -> Self {
        // `bare` has no prefixes, so it need not be searched for them again.
        if rest.len() == self.bare.len() {
            return Self { text: rest, label_length: 0, ..*self };
        }
        Self { is_annotation: self.is_annotation, is_unended: self.is_unended, ..Self::new(rest) }
    }

    pub(crate) fn has_known_label(&self) -> bool {
        self.label_length > 0
    }
}

/// A line as a reader gets it.
pub(crate) struct Line<'a> {
    /// The line with its indentation, and without trailing space.
    pub(crate) text: &'a str,
    /// The line without its indentation too.
    pub(crate) trimmed: &'a str,
    /// The lines before this one.
    pub(crate) recent: &'a Recent,
    /// GitHub marks the line as an error. A problem matcher recognised it, or the runner asked for the mark.
    pub(crate) is_annotation: bool,
    /// The log ends without ending this line. It was cut here, or a paste lost its last line break.
    pub(crate) is_unended: bool,
}

impl<'a> Line<'a> {
    pub(crate) fn new(text: &'a str, recent: &'a Recent) -> Self {
        Self { text, trimmed: text.trim_ascii_start(), recent, is_annotation: false, is_unended: false }
    }

    pub(crate) fn indent(&self) -> usize {
        self.text.len() - self.trimmed.len()
    }

    /// Returns the line before this one, which is empty at the start of the log.
    pub(crate) fn previous(&self) -> &'a str {
        self.recent.iter().next().unwrap_or_default()
    }

    /// Whether this summary may have been cut before its count of skips. That is ruled out if the line has its
    /// line break, or if the log has a name or a dot for each of the `passed` tests.
    pub(crate) fn may_hide_skips(&self, passed: u32, named: u32) -> bool {
        let has_dots = |line: &str| {
            line.bytes().all(|it| b".*".contains(&it)) && line.matches('.').count() == passed as usize
        };
        self.is_unended && named < passed && !self.recent.iter().take(4).any(has_dots)
    }
}

pub(crate) fn indent(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// Whether `text` is a number such as `12` or `-0.25`.
pub(crate) fn is_decimal(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    digits.starts_with(|first: char| first.is_ascii_digit())
        && digits.bytes().all(|it| it.is_ascii_digit() || it == b'.')
}

/// Splits `3 passed` into its number and its words.
pub(crate) fn counted(text: &str) -> Option<(u32, &str)> {
    let (number, words) = text.trim().split_once(' ')?;
    Some((number.parse().ok()?, words))
}
