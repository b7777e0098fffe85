//! Whether two texts give the same reason.
//!
//! They are walked side by side. Where they part, one of the rules in `noise` must account for both
//! sides, or else they differ. Looking at both lets a rule do what masking each alone cannot: two paths
//! are the same file if they end alike, and two times are clock readings unless only the date moved.

mod pair;
mod paths;
mod rules;

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::ops::Range;

use docket_cli::{Error, Result};
use docket_core::testlog::{CUT, Reason};
use regex_lite::Regex;

use self::pair::{Expectation, Pair, may_hold_expectation};
use self::rules::NOISE;

/// How many ways of filling in cut text are tried for one pair, which bounds the time that it takes.
const MOST_ATTEMPTS: usize = 200_000;
const MOST_CUTS: usize = 200;
const MOST_EXPECTATIONS: usize = 32;

pub struct Sameness {
    masks: Vec<Regex>,
    /// Compiled on first use: most comparisons are of equal texts.
    patterns: [OnceCell<Regex>; NOISE.len()],
}

impl Sameness {
    pub fn new(masks: &[String]) -> Result<Self> {
        let compile = |mask: &String| {
            Regex::new(mask)
                .map_err(|error| Error::new(format!("--mask '{mask}' is not a regular expression: {error}")))
        };
        Ok(Self {
            masks: masks.iter().map(compile).collect::<Result<_>>()?,
            patterns: [const { OnceCell::new() }; _],
        })
    }

    /// `folders` are the two checkouts, where the logs record them.
    pub fn between<'a>(&'a self, folders: Option<[&'a str; 2]>) -> Comparer<'a> {
        Comparer { sameness: self, folders, spans_formats: false }
    }

    fn masked<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.masks.iter().fold(Cow::Borrowed(text), |text, mask| match mask.replace_all(&text, "<masked>") {
            Cow::Owned(masked) => Cow::Owned(masked),
            Cow::Borrowed(_) => text,
        })
    }

    /// Where a rule's pattern matches: its first group, or all of it.
    fn spans(&self, rule: usize, line: &str) -> Vec<Range<usize>> {
        let compile = || Regex::new(NOISE[rule].pattern).expect("a test compiles every pattern");
        let span = |groups: regex_lite::Captures<'_>| {
            groups.iter().skip(1).flatten().next().or(groups.get(0)).map(|it| it.range())
        };
        self.patterns[rule].get_or_init(compile).captures_iter(line).filter_map(span).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    sameness: &'a Sameness,
    folders: Option<[&'a str; 2]>,
    /// One log is a JUnit report and the other is not, so they join the parts of a name differently.
    pub spans_formats: bool,
}

impl Comparer<'_> {
    /// Whether two failures are the same but for noise: each reason of either has its like in the other.
    pub fn same_failure(self, first: &[Reason], second: &[Reason]) -> bool {
        first.iter().all(|left| second.iter().any(|right| self.same_reason(left, right)))
            && second.iter().all(|right| first.iter().any(|left| self.same_reason(left, right)))
    }

    pub fn same_reason(self, left: &Reason, right: &Reason) -> bool {
        let agree = |left, right| shared(left, right).all(|(_, left, right)| self.same_text(left, right));
        let is_cut = |reason: &Reason| reason.message().ends_with(CUT);
        let same_without_stumps = || {
            shared(left.details(), right.details()).next().is_some()
                && self.same_text(&without_stumps(left), &without_stumps(right))
        };
        let same_but_for_quotes = || {
            let messages = [left.message(), right.message()];
            messages.iter().any(|it| it.starts_with("assert ") && it.contains(CUT))
                && self
                    .same_text(&rules::with_plain_quotes(messages[0]), &rules::with_plain_quotes(messages[1]))
        };
        // pytest 7 sorts the keys of a dictionary that it cuts short, and under `-vv` does neither.
        let is_told_by_items = || {
            left.message().contains(CUT) != right.message().contains(CUT)
                && [left, right]
                    .iter()
                    .all(|it| it.message().starts_with("assert {") && it.details().iter().any(lists_all))
        };
        (self.same_text(left.message(), right.message())
            || same_without_stumps()
            || same_but_for_quotes()
            || is_told_by_items())
            && (left.overflows_like(right) || is_cut(left) || is_cut(right))
            && agree(left.details(), right.details())
            && agree(left.places(), right.places())
    }

    pub fn same_text(self, left: &str, right: &str) -> bool {
        if left == right {
            return true;
        }
        let (left, right) = (self.sameness.masked(left), self.sameness.masked(right));
        let agree = |left: &str, right: &str| {
            let texts = [Text::new(left), Text::new(right)];
            Walk {
                comparer: self,
                texts,
                attempts: Cell::new(0),
                expectations: [const { OnceCell::new() }; _],
            }
            .agrees_from([0, 0], 0)
        };
        agree(&left, &right)
            || rules::with_sorted_maps(&left)
                .zip(rules::with_sorted_maps(&right))
                .is_some_and(|(l, r)| agree(&l, &r))
    }

    /// A test's name with what varies between runs blanked, for pairing tests whose names hold such things.
    pub fn name_key(self, name: &str) -> String {
        let mut key = self.sameness.masked(name).into_owned();
        if self.spans_formats {
            let (path, parameters) = key.split_at(key.find('[').unwrap_or(key.len()));
            let path = path.replace(".py::", ".");
            let parts = path.split([':', '/', '\\', '.', '>', '›', ' ']).filter(|part| !part.is_empty());
            key = parts.chain([parameters]).collect::<Vec<_>>().join(" ");
        }
        // TestDox words `test_adds_up`, `testAddsUp` and `adds_up` alike.
        if let Some((class, method)) = key.split_once("Test::").filter(|(class, _)| !class.contains(".py::"))
        {
            let (method, data_set) = method.split_at(method.find(' ').unwrap_or(method.len()));
            key = [class, method.replace('_', "").to_ascii_lowercase().trim_start_matches("test"), data_set]
                .join(" ");
        }
        for rule in (0..NOISE.len()).filter(|&rule| NOISE[rule].occurs_in_names) {
            self.sameness.spans(rule, &key).into_iter().rev().for_each(|span| key.replace_range(span, "*"));
        }
        key
    }
}

/// Whether some of two reasons that agree could not be compared, because a log leaves it out.
pub fn is_partly_unseen(left: &Reason, right: &Reason) -> bool {
    /// These kinds of detail stand beside the message, and do not show what was cut from it.
    const ASIDES: [&str; 4] = ["cause", "caught", "printed", "uncaptured"];
    let is_cut = |reason: &Reason| reason.message().contains(CUT);
    let mut kinds = shared(left.details(), right.details()).map(|(kind, ..)| kind);
    if is_cut(left) || is_cut(right) {
        return kinds.all(|kind| ASIDES.contains(&kind));
    }
    !left.details().is_empty() && !right.details().is_empty() && kinds.next().is_none()
}

/// Whether this is pytest's list of all that differs between two values.
fn lists_all((kind, text): &(&str, String)) -> bool {
    *kind == "items" && text.starts_with("Differing ")
}

/// A message without what is left of the words that were cut in two, where its details have them whole.
/// Half of a UUID or a path does not look like noise.
fn without_stumps(reason: &Reason) -> String {
    // A stump that is not among all that differs is the same on both sides.
    let is_shown = |stump: &str| {
        reason
            .details()
            .iter()
            .any(|detail| lists_all(detail) || (stump.len() > 2 && detail.1.contains(stump)))
    };
    let is_in_word = |it: char| it.is_alphanumeric() || "-_:./".contains(it);
    let (mut text, mut pieces) = (String::new(), reason.message().split(CUT).peekable());
    while let Some(mut piece) = pieces.next() {
        let rest = piece.trim_start_matches(is_in_word);
        if text.ends_with(CUT) && is_shown(&piece[..piece.len() - rest.len()]) {
            piece = rest;
        }
        if pieces.peek().is_none() {
            return text + piece;
        }
        let start = piece.trim_end_matches(is_in_word);
        text.push_str(if is_shown(&piece[start.len()..]) { start } else { piece });
        text.push(CUT);
    }
    text
}

/// Each kind that both reasons have, with its two texts.
fn shared<'a>(
    left: &'a [(&str, String)],
    right: &'a [(&str, String)],
) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
    left.iter()
        .filter_map(|(kind, left)| Some((*kind, &**left, &*right.iter().find(|(other, _)| other == kind)?.1)))
}

/// A text, with each line's noise found only if a difference falls in that line.
struct Text<'a> {
    text: &'a str,
    lines: Vec<(Range<usize>, Spans)>,
}

/// Where each rule matches in one line.
type Spans = [OnceCell<Vec<Range<usize>>>; NOISE.len()];

impl<'a> Text<'a> {
    fn new(text: &'a str) -> Self {
        let mut start = 0;
        let line = |line: &str| {
            let range = start..start + line.len();
            start = range.end + 1;
            (range, [const { OnceCell::new() }; _])
        };
        Self { text, lines: text.split('\n').map(line).collect() }
    }

    /// The stretch of a rule's noise that touches `at`, and the line that it is in.
    fn noise_at(&self, at: usize, rule: usize, sameness: &Sameness) -> Option<[Range<usize>; 2]> {
        let (range, spans) = self.lines.get(self.lines.partition_point(|(range, _)| range.end < at))?;
        let line = &self.text[range.clone()];
        let spans = spans[rule].get_or_init(|| sameness.spans(rule, line));
        let span = spans.get(spans.partition_point(|span| range.start + span.end < at))?;
        (range.start + span.start <= at)
            .then(|| [range.start + span.start..range.start + span.end, range.clone()])
    }
}

struct Walk<'a> {
    comparer: Comparer<'a>,
    texts: [Text<'a>; 2],
    attempts: Cell<usize>,
    expectations: [OnceCell<Vec<Expectation<'a>>>; NOISE.len()],
}

impl<'a> Walk<'a> {
    fn agrees_from(&self, mut at: [usize; 2], cuts: usize) -> bool {
        loop {
            let [left, right] = [0, 1].map(|side| &self.texts[side].text[at[side]..]);
            let shared = left.bytes().zip(right.bytes()).take_while(|(left, right)| left == right).count();
            let shared = left.floor_char_boundary(shared);
            // A text that ends in a cut agrees with whatever the other goes on to say.
            if [left, right].iter().any(|rest| rest.len() == shared && rest.ends_with(CUT)) {
                return true;
            }
            if shared == left.len() && shared == right.len() {
                return true;
            }
            let start = at;
            at = start.map(|start| start + shared);
            if let Some(side) = [left, right].iter().position(|rest| rest[shared..].starts_with(CUT))
                && self.agrees_after_cut(at, side, cuts)
            {
                return true;
            }
            match self.past_noise(start, at) {
                Some(next) => at = next,
                None => return false,
            }
        }
    }

    /// Tries each amount of the other text in place of the cut on `side`.
    fn agrees_after_cut(&self, at: [usize; 2], side: usize, cuts: usize) -> bool {
        let (resume, other) = (at[side] + CUT.len_utf8(), self.texts[1 - side].text);
        let rest = &self.texts[side].text[resume..];
        let candidates = other[at[1 - side]..].char_indices().map(|(offset, _)| at[1 - side] + offset);
        let may_resume =
            |&at: &usize| other[at..].starts_with(CUT) || other[at..].chars().next() == rest.chars().next();
        rest.is_empty()
            || candidates.filter(may_resume).any(|other_at| {
                let attempts = self.attempts.replace(self.attempts.get() + 1);
                let at = if side == 0 { [resume, other_at] } else { [other_at, resume] };
                attempts < MOST_ATTEMPTS && cuts < MOST_CUTS && self.agrees_from(at, cuts + 1)
            })
    }

    /// Where both texts go on after the noise that they part in, having agreed from `start` to `at`.
    fn past_noise(&self, start: [usize; 2], at: [usize; 2]) -> Option<[usize; 2]> {
        (0..NOISE.len()).find_map(|rule| {
            let [left, line] = self.texts[0].noise_at(at[0], rule, self.comparer.sameness)?;
            let [right, _] = self.texts[1].noise_at(at[1], rule, self.comparer.sameness)?;
            let is_aligned = at[0] - left.start.max(start[0]) == at[1] - right.start.max(start[1]);
            let text = self.texts[0].text;
            let pair = Pair {
                left: &text[left.clone()],
                right: &self.texts[1].text[right.clone()],
                before: &text[line.start..left.start],
                line: &text[line],
                text,
                expectations: self.expectations[rule].get_or_init(|| self.find_expectations(rule)),
                folders: self.comparer.folders,
            };
            let next = [left.end, right.end];
            (is_aligned && next != at && (NOISE[rule].is_noise)(&pair)).then_some(next)
        })
    }

    fn find_expectations(&self, rule: usize) -> Vec<Expectation<'a>> {
        let (mut found, mut above) = (Vec::new(), "");
        for line in self.texts[0].text.split('\n') {
            if found.len() < MOST_EXPECTATIONS && may_hold_expectation(line, above) {
                for span in self.comparer.sameness.spans(rule, line).into_iter().take(MOST_EXPECTATIONS) {
                    found.push(Expectation { before: &line[..span.start], value: &line[span] });
                }
            }
            above = line;
        }
        found.retain(|it| self.texts[1].text.contains(it.value));
        found
    }
}

#[cfg(test)]
mod tests;
