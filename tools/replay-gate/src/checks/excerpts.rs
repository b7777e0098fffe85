//! Whether two excerpts tell of the same failure, though their tests may have run in another order.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use docket_core::testlog::{CUT, Excerpt, ExcerptLine, Role, Totals};

use super::verbosity;
use crate::noise::Comparer;

/// Setting every line against every other is quadratic, so the search gives up after this many pairs.
const MOST_COMPARISONS: usize = 30_000;
/// A few lines are enough for a verdict.
const MOST_QUOTED: usize = 4;
/// How many lines above an error its test's name may stand.
const HEADING: usize = 4;

pub(super) enum Likeness {
    Same,
    /// What each has that the other lacks.
    Differs([Option<String>; 2]),
    TooMany,
}

pub(super) fn compare(excerpts: [&Excerpt; 2], comparer: Comparer<'_>) -> Likeness {
    let pair = Pair::new(excerpts, comparer);
    let missing = [0, 1].map(|side| {
        let lines: Vec<_> = pair.missing(side).take(MOST_QUOTED).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    });
    if missing.iter().any(Option::is_some) {
        Likeness::Differs(missing)
    } else if let Some(lines) =
        pair.replaced_line().or_else(|| pair.moved_value()).or_else(|| moved_error(excerpts))
    {
        Likeness::Differs(lines.map(|line| Some(line.into())))
    } else if pair.is_spent() {
        Likeness::TooMany
    } else {
        Likeness::Same
    }
}

/// Whether the second shows all that tells of the first's failure.
pub(super) fn recurs(excerpts: [&Excerpt; 2], comparer: Comparer<'_>) -> bool {
    let pair = Pair::new(excerpts, comparer);
    let matters = |line: &ExcerptLine| (pair.is_short || line.role > Role::Nearby) && !line.is_epilogue();
    let mut lines = pair.lines[0].iter().enumerate();
    lines.all(|(at, line)| !matters(line) || pair.find(0, at).is_some())
}

/// A line without its words that hold digits or paths, which is enough to tell which check it is about.
pub(super) fn shape(line: &str) -> String {
    line.split_whitespace().filter(|word| !word.contains(|it: char| it.is_numeric() || it == '/')).collect()
}

struct Pair<'a> {
    lines: [&'a [ExcerptLine]; 2],
    by_text: [HashMap<&'a str, Vec<usize>>; 2],
    by_shape: [HashMap<String, Vec<usize>>; 2],
    /// Which lines one side has only for being more verbose.
    extras: [Vec<bool>; 2],
    is_short: bool,
    comparer: Comparer<'a>,
    comparisons: Cell<usize>,
}

impl<'a> Pair<'a> {
    fn new(excerpts: [&'a Excerpt; 2], comparer: Comparer<'a>) -> Self {
        let lines = excerpts.map(|excerpt| &excerpt.lines[..]);
        let (mut by_text, mut by_shape): ([HashMap<_, Vec<_>>; 2], [HashMap<_, Vec<_>>; 2]) =
            Default::default();
        for side in 0..2 {
            for (at, line) in lines[side].iter().enumerate() {
                by_text[side].entry(line.text.as_str()).or_default().push(at);
                by_shape[side].entry(shape(&line.text)).or_default().push(at);
            }
        }
        let is_short = excerpts.iter().all(|excerpt| excerpt.is_short);
        let extras = [0, 1].map(|side| verbosity::extras(excerpts[side], excerpts[1 - side]));
        Self { lines, by_text, by_shape, extras, is_short, comparer, comparisons: Cell::new(0) }
    }

    fn text(&self, side: usize, at: usize) -> &'a str {
        &self.lines[side][at].text
    }

    fn is_spent(&self) -> bool {
        self.comparisons.get() > MOST_COMPARISONS
    }

    /// Once the search has given up, nothing more is found to differ.
    fn agree(&self, first: usize, second: usize) -> bool {
        let untimed = [self.lines[0][first].untimed(), self.lines[1][second].untimed()];
        let (first, second) = (self.text(0, first), self.text(1, second));
        // Some runners say how long a check took only on a terminal, or only if it was slow.
        if first == untimed[1]
            || second == untimed[0]
            || (untimed[0] == untimed[1] && Totals::in_line(untimed[0]).tests.is_some())
        {
            return true;
        }
        self.comparisons.update(|count| count + usize::from(first != second));
        self.is_spent() || self.comparer.same_text(&with_cut(after_dot(first)), &with_cut(after_dot(second)))
    }

    /// Where the other side has a line's like. The search starts where the same order would put it.
    fn find(&self, side: usize, at: usize) -> Option<usize> {
        let (text, other) = (self.text(side, at), 1 - side);
        if let Some(equal) = self.by_text[other].get(text) {
            return equal.first().copied();
        }
        let shape = shape(text);
        let rank = self.by_shape[side][&shape].partition_point(|&it| it < at);
        let likely = self.by_shape[other].get(&shape).map_or(&[][..], Vec::as_slice);
        let (earlier, later) = likely.split_at(rank.min(likely.len()));
        // Noise seldom changes a line's shape. Only a line that must recur is worth a search of all the rest.
        let is_worth_it = self.is_short || self.lines[side][at].role > Role::Nearby;
        let unlikely = 0..if is_worth_it { self.lines[other].len() } else { 0 };
        let mut candidates = later.iter().chain(earlier).copied().chain(unlikely);
        candidates.find(|&it| if side == 0 { self.agree(at, it) } else { self.agree(it, at) })
    }

    /// The telling lines of one side that the other has nowhere.
    fn missing(&self, side: usize) -> impl Iterator<Item = &'a str> {
        let is_missing = move |&(at, line): &(usize, &ExcerptLine)| {
            line.role > Role::Nearby && !self.extras[side][at] && self.find(side, at).is_none()
        };
        self.lines[side].iter().enumerate().filter(is_missing).map(|(_, line)| line.text.as_str())
    }

    /// Verbosity only adds lines. Where each side has its own in the same place, something else happened,
    /// though no word of it raised an alarm.
    fn replaced_line(&self) -> Option<[&'a str; 2]> {
        let own_lines = |side: usize| -> Vec<usize> {
            let lines = self.lines[side];
            let is_heading =
                |at: usize| lines[at..].iter().take(1 + HEADING).any(|it| it.role == Role::Error);
            // What a test prints follows the dot or letter of whichever ran before it.
            let bare = |line: &'a ExcerptLine| line.text.trim_start_matches(['.', 'F', 'E', 'S']);
            let theirs: HashSet<_> = self.lines[1 - side].iter().map(bare).collect();
            (0..lines.len())
                .filter(|&at| !theirs.contains(bare(&lines[at])))
                .filter(|&at| !(self.extras[side][at] && lines[at].role == Role::Error))
                .filter(|&at| (self.is_short || is_heading(at)) && self.find(side, at).is_none())
                .collect()
        };
        let go_on_alike = |first: usize, second: usize| match [
            first + 1 < self.lines[0].len(),
            second + 1 < self.lines[1].len(),
        ] {
            [true, true] => self.agree(first + 1, second + 1),
            [first_goes_on, second_goes_on] => first_goes_on == second_goes_on,
        };
        let (firsts, seconds) = (own_lines(0), own_lines(1));
        firsts.into_iter().find_map(|first| {
            let &second = seconds.iter().find(|&&second| go_on_alike(first, second))?;
            (!self.is_spent()).then(|| [self.text(0, first), self.text(1, second)])
        })
    }

    /// Two tests that swap their values leave the same lines. So from each line that both sides have once,
    /// the lines that follow without a break must not part at a number.
    fn moved_value(&self) -> Option<[&'a str; 2]> {
        let is_unique = |side: usize, at: usize| self.by_shape[side][&shape(self.text(side, at))].len() == 1;
        let goes_on = |side: usize, at: usize| {
            let lines = self.lines[side];
            lines
                .get(at + 1)
                .is_some_and(|next| next.role > Role::Nearby && next.number <= lines[at].number + 2)
        };
        let mut anchors =
            (0..self.lines[0].len()).filter(|&at| self.lines[0][at].role > Role::Nearby && is_unique(0, at));
        let mut reached = 0;
        anchors.find_map(|anchor| {
            let mut first = Some(anchor).filter(|&at| at >= reached)?;
            let mut second = self.find(0, first).filter(|&at| is_unique(1, at))?;
            while goes_on(0, first) && goes_on(1, second) {
                (first, second, reached) = (first + 1, second + 1, first + 1);
                if !self.agree(first, second) {
                    let lines = [self.text(0, first), self.text(1, second)];
                    // One-line reports such as `case 3 failed` may simply have come in another order.
                    let is_report = lines[0].to_ascii_lowercase().contains("fail");
                    return (!is_report && without_numbers(lines[0]) == without_numbers(lines[1]))
                        .then_some(lines);
                }
            }
            None
        })
    }
}

/// The two headings of an error that is under another one in each log, though each log has both.
fn moved_error(excerpts: [&Excerpt; 2]) -> Option<[&str; 2]> {
    let [first, second] = excerpts.map(|it| &it.lines[..]);
    let has = |side: usize, heading: &str| excerpts[side].listing.iter().flatten().any(|it| it.1 == heading);
    // A closing `FAILED` stays where it is, below whichever test ran last.
    let from_end =
        |lines: &[ExcerptLine], line: &ExcerptLine| lines.last().map(|it| it.number.abs_diff(line.number));
    first.iter().find_map(|ours| {
        let heading = ours.heading()?;
        let mut likes = second.iter().filter(|theirs| theirs.text == ours.text);
        if likes.clone().any(|theirs| theirs.heading() == Some(heading)) || !has(1, heading) {
            return None;
        }
        let other = likes.find(|theirs| from_end(second, theirs) != from_end(first, ours))?.heading()?;
        has(0, other).then_some([heading, other])
    })
}

/// What a test prints can follow the dot of the one before it.
fn after_dot(line: &str) -> &str {
    line.strip_prefix('.')
        .filter(|it| it.starts_with(char::is_alphabetic) && it.contains(": "))
        .unwrap_or(line)
}

/// A runner may have cut the line to the width of its terminal.
fn with_cut(line: &str) -> Cow<'_, str> {
    line.strip_suffix('…').map_or(line.into(), |start| format!("{start}{CUT}").into())
}

/// Digits in a name, as in `test_3`, stay.
fn without_numbers(line: &str) -> Vec<&str> {
    let words = line.split(|it: char| !it.is_alphanumeric() && it != '_');
    words.filter(|word| !word.chars().all(char::is_numeric)).collect()
}
