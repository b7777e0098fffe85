//! Why something failed, in the runner's words.

use std::fmt;

use crate::testlog::search::Search;
use crate::text::shorten;

/// Stands where the runner, or a quiet reporter, left text out. It matches whatever another log has there.
/// It is a noncharacter, so an ellipsis that a test prints is never taken for it.
pub const CUT: char = '\u{FDD0}';

/// How much of a message is kept. The rest is folded into a hash, so that it still tells two apart.
const LIMIT: usize = 64 * 1024;
/// A line of minified code can be of any length.
const LONGEST_PLACE: usize = 300;

/// The part of a failure that is the same whenever the same thing goes wrong: the error, its values and
/// where it was raised, without line numbers, timings and most captured output.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reason {
    message: String,
    details: Vec<(&'static str, String)>,
    places: Vec<(&'static str, String)>,
    overflow: Overflow,
}

impl Reason {
    /// A reason from the lines of `message`.
    pub fn new(message: &str) -> Self {
        message.lines().collect()
    }

    /// The reason of a failure that the log only names.
    pub fn unseen() -> Self {
        Self { message: CUT.into(), ..Self::default() }
    }

    /// Adds a line to the message, which every reporter of the runner must yield alike.
    /// Indentation and blank lines are dropped.
    pub fn push(&mut self, line: &str) {
        append(&mut self.message, line, &mut self.overflow);
    }

    /// Adds a line that only some reporters or verbosities show. Details of a kind are compared only where
    /// both logs have that kind.
    pub fn push_detail(&mut self, kind: &'static str, line: &str) {
        if line.trim().is_empty() {
            return;
        }
        let index = self.details.iter().position(|(known, _)| *known == kind).unwrap_or_else(|| {
            self.details.push((kind, String::new()));
            self.details.len() - 1
        });
        // A detail may be missing altogether, so its overflow cannot be held against the other log.
        append(&mut self.details[index].1, line, &mut Overflow::default());
    }

    /// Says where the failure was raised, once the message is in. Like a detail, a place of one kind is compared
    /// only where both logs have it.
    pub(crate) fn locate(&mut self, kind: &'static str, place: &str) {
        /// These strike wherever the code happens to be.
        const ANYWHERE: &[&str] = &[
            "imeout",
            "imed out",
            "StackOverflow",
            "ecursion",
            "call stack",
            "OutOfMemory",
            "MemoryError",
            "Interrupt",
        ];
        let first_line = self.message.cut("\n").map_or(&*self.message, |(first, _)| first);
        if !first_line.has_any(ANYWHERE) {
            self.push_place(kind, place);
        }
    }

    /// Adds a place that counts whatever the failure is.
    pub(crate) fn push_place(&mut self, kind: &'static str, place: &str) {
        if self.places.iter().all(|(known, _)| *known != kind) {
            self.places.push((kind, shorten(place.trim(), LONGEST_PLACE).into()));
        }
    }

    /// Keeps the later lines of a test's title, which tell it from others that start alike.
    pub(crate) fn continue_title(&mut self, rest: &str) {
        if !rest.trim().is_empty() {
            self.push_place("title", rest);
        }
    }

    pub fn places(&self) -> &[(&'static str, String)] {
        &self.places
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn details(&self) -> &[(&'static str, String)] {
        &self.details
    }

    pub fn is_empty(&self) -> bool {
        self.message.is_empty()
    }

    /// Whether the log leaves out all of the message. There may still be details.
    pub(crate) fn is_unseen(&self) -> bool {
        self.message.chars().eq([CUT])
    }

    /// Whether what did not fit in the two messages is the same.
    pub fn overflows_like(&self, other: &Self) -> bool {
        self.overflow == other.overflow
    }
}

fn append(text: &mut String, line: &str, overflow: &mut Overflow) {
    let line = line.trim();
    if text.len() >= LIMIT {
        overflow.add(line.as_bytes());
    } else if !line.is_empty() {
        if !text.is_empty() {
            text.push('\n');
        }
        text.push_str(line);
    }
}

impl<S: AsRef<str>> FromIterator<S> for Reason {
    fn from_iter<I: IntoIterator<Item = S>>(lines: I) -> Self {
        let mut reason = Self::default();
        lines.into_iter().for_each(|line| reason.push(line.as_ref()));
        reason
    }
}

/// The message, its details and its places, for people.
impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_unseen() && self.details.is_empty() {
            return formatter.write_str("(the log does not say why)");
        }
        let mut text = self.message.clone();
        for line in self.details.iter().flat_map(|(_, detail)| detail.lines()) {
            text.extend(["\n", line]);
        }
        // A folder is a place of its own, since a log may lack it, and its file comes next.
        let mut is_in_folder = false;
        for (kind, place) in &self.places {
            text.extend([if is_in_folder { "" } else { "\n> " }, place]);
            is_in_folder = kind.ends_with(" folder");
        }
        formatter.write_str(&text.trim_start().replace(CUT, "..."))
    }
}

/// A running hash (FNV-1a) of text that is too long to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Overflow(pub(crate) u64);

impl Overflow {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.0 =
            bytes.iter().fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_past_the_limit_still_counts() {
        let long = |last: &str| Reason::new(&format!("{}{last}", "same line\n".repeat(10_000)));
        assert_eq!(long("1").message(), long("2").message());
        assert!(long("1").overflows_like(&long("1")));
        assert!(!long("1").overflows_like(&long("2")));
    }
}
