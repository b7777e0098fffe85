//! Why something failed, in the runner's words.

use std::fmt;

use super::{Detail, Place, fold_into};
use crate::text::AnyOf;

/// Stands where a runner left text out, and matches whatever another log has there.
/// It is a Unicode noncharacter, so an ellipsis that a test prints is never taken for it.
pub const CUT: char = '\u{FDD0}';

/// How much of a message or a detail is kept. The rest is compared by its checksum.
const LONGEST_TEXT: usize = 64 * 1024;
/// The same for a place. A line of minified code can be of any length.
const LONGEST_PLACE: usize = 300;

/// The part of a failure that is the same whenever the same thing goes wrong: the error, its values and
/// where it was raised. It has no line numbers or timings, and little of the captured output.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reason {
    message: String,
    details: Vec<(Detail, String)>,
    places: Vec<(Place, String)>,
}

impl Reason {
    pub fn new(message: &str) -> Self {
        message.lines().collect()
    }

    /// Returns the reason of a failure that the log only names.
    pub fn unseen() -> Self {
        Self { message: CUT.into(), ..Self::default() }
    }

    /// Returns this reason, or [`Self::unseen`] if it has no message.
    pub(crate) fn or_unseen(self) -> Self {
        if self.is_empty() { Self::unseen() } else { self }
    }

    /// Adds a line to the message, which must come out the same under every reporter of the runner.
    /// Indentation and blank lines are dropped.
    pub fn push(&mut self, line: &str) {
        append(&mut self.message, line);
    }

    pub fn push_detail(&mut self, kind: Detail, line: &str) {
        if line.trim().is_empty() {
            return;
        }
        match self.details.iter_mut().find(|(known, _)| *known == kind) {
            Some((_, text)) => append(text, line),
            None => self.details.push((kind, line.trim().into())),
        }
    }

    /// Records where the failure was raised, unless its message shows that it could have struck anywhere.
    pub(crate) fn locate(&mut self, kind: Place, place: &str) {
        /// Parts of the names of timeouts, overflows and interruptions, in either case.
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
        if !self.message.lines().next().unwrap_or_default().contains_any(ANYWHERE) {
            self.push_place(kind, place);
        }
    }

    /// Records a place that counts whatever the failure is. The first of each kind is kept.
    pub(crate) fn push_place(&mut self, kind: Place, place: &str) {
        let place = place.trim();
        if place.is_empty() || self.places.iter().any(|(known, _)| *known == kind) {
            return;
        }
        let (kept, rest) = place.split_at(place.floor_char_boundary(LONGEST_PLACE));
        let (_, text) = self.places.push_mut((kind, kept.into()));
        if !rest.is_empty() {
            fold_into(text, rest);
        }
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn details(&self) -> &[(Detail, String)] {
        &self.details
    }

    pub fn places(&self) -> &[(Place, String)] {
        &self.places
    }

    pub fn is_empty(&self) -> bool {
        self.message.is_empty()
    }

    /// Whether the log leaves out all of the message. There may still be details.
    pub(crate) fn is_unseen(&self) -> bool {
        self.message.chars().eq([CUT])
    }
}

fn append(text: &mut String, line: &str) {
    let line = line.trim();
    if line.is_empty() {
        return;
    }
    if text.len() >= LONGEST_TEXT {
        fold_into(text, line);
    } else {
        text.extend([if text.is_empty() { "" } else { "\n" }, line]);
    }
}

impl<S: AsRef<str>> FromIterator<S> for Reason {
    fn from_iter<I: IntoIterator<Item = S>>(lines: I) -> Self {
        let mut reason = Self::default();
        lines.into_iter().for_each(|line| reason.push(line.as_ref()));
        reason
    }
}

/// Shows the message, its details, and each place after a `>`.
impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_unseen() && self.details.is_empty() {
            return formatter.write_str("(the log does not say why)");
        }
        let mut text = self.message.clone();
        for (_, detail) in &self.details {
            text.extend(["\n", detail]);
        }
        let mut follows_directory = false;
        for (kind, place) in &self.places {
            text.extend([if follows_directory { "" } else { "\n> " }, place]);
            follows_directory = matches!(kind, Place::TestDirectory | Place::CodeDirectory);
        }
        formatter.write_str(&text.trim_start().replace(CUT, "..."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_past_the_limit_still_counts() {
        let reasons = |value: &str| {
            let lines = format!("{}{value}\nlast line", "same line\n".repeat(10_000));
            let (mut with_detail, mut with_place) = (Reason::default(), Reason::default());
            lines.lines().for_each(|line| with_detail.push_detail(Detail::Diff, line));
            with_place.push_place(Place::Statement, &lines);
            [Reason::new(&lines), with_detail, with_place]
        };
        assert_eq!(reasons("1"), reasons("1"));
        for (one, two) in reasons("1").iter().zip(&reasons("2")) {
            assert!(one != two && one.to_string().len() < LONGEST_TEXT + 100);
        }
    }
}
