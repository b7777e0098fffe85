//! Walks two texts side by side. Where they part, one rule must account for both sides.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use docket_core::testlog::CUT;

use super::Noise;
use super::difference::{Difference, Expectation, may_hold_expectation};
use super::rules::MATCHERS;

/// These bound the time that one pair of texts takes. Past them, the texts count as different.
const MOST_ATTEMPTS: usize = 200_000;
const MOST_CUTS: usize = 200;
/// How many of a text's expected values a difference is held against.
const MOST_EXPECTATIONS: usize = 32;

/// Returns the kinds of noise in which two texts differ, or `None` if they differ in anything else.
pub(super) fn noise_between(texts: [&str; 2], checkouts: Option<[&str; 2]>) -> Option<Noise> {
    let walk = Walk {
        texts: texts.map(Text::new),
        checkouts,
        attempts: Cell::new(0),
        expectations: for_each_rule(),
    };
    walk.go_on([0, 0], 0)
}

/// A value for each rule, which is computed when it is first needed.
type ByRule<T> = Vec<OnceCell<T>>;

fn for_each_rule<T>() -> ByRule<T> {
    MATCHERS.iter().map(|_| OnceCell::new()).collect()
}

struct Text<'a> {
    text: &'a str,
    lines: Vec<TextLine>,
}

struct TextLine {
    range: Range<usize>,
    /// Where each rule matches. Most lines hold no difference, and are never searched.
    spans: OnceCell<ByRule<Vec<Range<usize>>>>,
}

impl<'a> Text<'a> {
    fn new(text: &'a str) -> Self {
        let mut start = 0;
        let line = |line: &str| {
            let range = start..start + line.len();
            start = range.end + 1;
            TextLine { range, spans: OnceCell::new() }
        };
        Self { text, lines: text.split('\n').map(line).collect() }
    }

    /// Returns the match of a rule that touches the offset `at`, and the line that it is in.
    fn match_at(&self, at: usize, rule: usize) -> Option<[Range<usize>; 2]> {
        let TextLine { range, spans } =
            self.lines.get(self.lines.partition_point(|line| line.range.end < at))?;
        let spans = spans.get_or_init(for_each_rule)[rule]
            .get_or_init(|| MATCHERS[rule].spans(&self.text[range.clone()]));
        let span = spans.get(spans.partition_point(|span| range.start + span.end < at))?;
        (range.start + span.start <= at)
            .then(|| [range.start + span.start..range.start + span.end, range.clone()])
    }
}

struct Walk<'a> {
    texts: [Text<'a>; 2],
    checkouts: Option<[&'a str; 2]>,
    /// How many ways to fill in a cut have been tried.
    attempts: Cell<usize>,
    expectations: ByRule<Vec<Expectation<'a>>>,
}

impl<'a> Walk<'a> {
    /// Compares the texts from the offsets `at` on. `cuts` is the number of cuts before them.
    fn go_on(&self, mut at: [usize; 2], cuts: usize) -> Option<Noise> {
        let mut noise = Noise::new();
        loop {
            let rests = [0, 1].map(|side| &self.texts[side].text[at[side]..]);
            let shared =
                rests[0].bytes().zip(rests[1].bytes()).take_while(|(left, right)| left == right).count();
            let shared = rests[0].floor_char_boundary(shared);
            // A text that ends in a cut agrees with whatever the other goes on to say.
            let ends_in_cut = rests.iter().any(|rest| rest.len() == shared && rest.ends_with(CUT));
            if ends_in_cut || rests.iter().all(|rest| rest.len() == shared) {
                return Some(noise);
            }
            let start = at;
            at = start.map(|start| start + shared);
            if let Some(side) = rests.iter().position(|rest| rest[shared..].starts_with(CUT))
                && let Some(mut later) = self.go_on_after_cut(at, side, cuts)
            {
                noise.append(&mut later);
                return Some(noise);
            }
            let (rule, next) =
                (0..MATCHERS.len()).find_map(|rule| Some((rule, self.past_noise(rule, start, at)?)))?;
            noise.insert(MATCHERS[rule].rule.name);
            at = next;
        }
    }

    /// Tries each amount of the other text in place of the cut on `side`.
    fn go_on_after_cut(&self, at: [usize; 2], side: usize, cuts: usize) -> Option<Noise> {
        let (resume, other) = (at[side] + CUT.len_utf8(), self.texts[1 - side].text);
        let Some(next) = self.texts[side].text[resume..].chars().next() else { return Some(Noise::new()) };
        other[at[1 - side]..].match_indices([CUT, next]).find_map(|(offset, _)| {
            let attempts = self.attempts.replace(self.attempts.get() + 1);
            let other_at = at[1 - side] + offset;
            let at = if side == 0 { [resume, other_at] } else { [other_at, resume] };
            (attempts < MOST_ATTEMPTS && cuts < MOST_CUTS).then(|| self.go_on(at, cuts + 1))?
        })
    }

    /// The texts agree from `start` and part at `at`. If a rule takes that for noise, returns where both go on.
    fn past_noise(&self, rule: usize, start: [usize; 2], at: [usize; 2]) -> Option<[usize; 2]> {
        let [left, line] = self.texts[0].match_at(at[0], rule)?;
        let [right, _] = self.texts[1].match_at(at[1], rule)?;
        let is_aligned = at[0] - left.start.max(start[0]) == at[1] - right.start.max(start[1]);
        let (text, next) = (self.texts[0].text, [left.end, right.end]);
        let difference = Difference {
            before: &text[line.start..left.start],
            left: &text[left],
            right: &self.texts[1].text[right],
            line: &text[line],
            text,
            expectations: self.expectations[rule].get_or_init(|| self.find_expectations(rule)),
            checkouts: self.checkouts,
        };
        (is_aligned && next != at && (MATCHERS[rule].rule.is_noise)(&difference)).then_some(next)
    }

    fn find_expectations(&self, rule: usize) -> Vec<Expectation<'a>> {
        let (mut found, mut above) = (Vec::new(), "");
        for line in self.texts[0].text.split('\n') {
            if found.len() < MOST_EXPECTATIONS && may_hold_expectation(line, above) {
                for span in MATCHERS[rule].spans(line).into_iter().take(MOST_EXPECTATIONS) {
                    found.push(Expectation { before: &line[..span.start], value: &line[span] });
                }
            }
            above = line;
        }
        found.retain(|it| self.texts[1].text.contains(it.value));
        found
    }
}
