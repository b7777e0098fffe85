//! What a rule is, and what it yields.

use std::ops::Range;

use docket_cli::secrets::mask;
use docket_core::named_enum;
use docket_core::text::shorten;

use crate::source::Source;

/// How many findings one rule gives for a list. A pasted key file would otherwise bury every other finding.
pub const MOST_SHOWN: usize = 20;
/// The most of a user's value, or of their line, that a finding shows.
const QUOTE_WIDTH: usize = 80;
const EXCERPT_WIDTH: usize = 160;

named_enum! {
    pub enum Severity {
        Error = "error",
        /// Stops the gate only under `--strict`.
        Warning = "warning",
    }
}

/// All that `--explain` says of a rule.
pub struct Rule {
    /// Names the defect, not the remedy.
    pub name: &'static str,
    pub severity: Severity,
    /// The defect in a few lower-case words, as it reads after `reject: `.
    pub summary: &'static str,
    /// What it catches, what it lets through, and why that matters.
    pub explanation: &'static str,
    pub wrong: &'static str,
    pub right: &'static str,
}

pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
    /// What to write or do instead.
    pub help: String,
    /// The field at fault.
    pub key: Option<String>,
    /// Where the fault is, if not in the record itself.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub excerpt: Option<Excerpt>,
}

/// The line at fault, and the part of it to point at.
pub struct Excerpt {
    pub text: String,
    pub marked: Range<usize>,
}

impl Rule {
    pub fn finding(&'static self, message: impl Into<String>, help: impl Into<String>) -> Finding {
        Finding {
            rule: self,
            severity: self.severity,
            message: message.into(),
            help: help.into(),
            key: None,
            file: None,
            line: None,
            excerpt: None,
        }
    }
}

impl Finding {
    pub fn about(self, key: impl ToString) -> Self {
        Self { key: Some(key.to_string()), ..self }
    }

    /// Points at the last `words` on a line of `source`, or at the whole line if they are not there.
    pub fn at(self, source: &Source, line: usize, words: &str) -> Self {
        let excerpt = source.line(line).map(|text| Excerpt::new(text, words));
        Self { line: Some(line), excerpt, ..self }
    }

    pub fn in_file(self, name: impl ToString) -> Self {
        Self { file: Some(name.to_string()), ..self }
    }
}

impl Excerpt {
    fn new(line: &str, words: &str) -> Self {
        let line = line.trim();
        let start = line.rfind(words).filter(|_| !words.is_empty());
        let marked = start.map_or(0..line.len(), |start| start..start + words.len());
        // A record can be one long line, of which only the neighbourhood helps.
        let skipped = match marked.start {
            start if start > EXCERPT_WIDTH / 2 => line.floor_char_boundary(start - EXCERPT_WIDTH / 4),
            _ => 0,
        };
        let ellipsis = if skipped > 0 { "…" } else { "" };
        let text = format!("{ellipsis}{}", shorten(&line[skipped..], EXCERPT_WIDTH));
        let moved = |offset: usize| text.ceil_char_boundary(offset - skipped + ellipsis.len());
        Self { marked: moved(marked.start)..moved(marked.end), text }
    }
}

/// A user's words as a message shows them. They are masked first, since half of a secret is no longer recognised.
pub fn quote(words: &str) -> String {
    format!("'{}'", shorten(&mask(words), QUOTE_WIDTH))
}
