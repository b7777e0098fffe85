//! Judging output that no reader knows, by its exit code and its excerpt.

use std::collections::HashSet;

use docket_core::run::{Excerpt, State};

use super::{Case, Match, Verdict};
use crate::side::Side;

const NO_SINGLE_TESTS: &str = "single tests (no test runner reports this failure)";

pub(super) fn check_same(case: &mut Case<'_>) {
    let (first, second) = (case.first, case.second);
    case.skip(NO_SINGLE_TESTS.into());
    let exits = first.reading.header().zip(second.reading.header()).and_then(|(a, b)| a.exit.zip(b.exit));
    if let Some((before, after)) = exits.filter(|(before, after)| before != after) {
        case.find(Verdict::DifferentFailure, format!("the exit code was {before}, and then {after}"))
            .quote(Some(first.excerpt_text()), Some(second.excerpt_text()));
        return;
    }
    if case.question.matching == Match::Test {
        case.find(
            Verdict::Inconclusive,
            "neither log names its tests, so --match test has nothing to compare".into(),
        );
        return;
    }
    let [only_first, only_second] = [false, true].map(|is_reversed| unmatched(case, is_reversed));
    if only_first.is_some() || only_second.is_some() {
        case.find(Verdict::DifferentFailure, "the errors, or the lines around them, differ".into())
            .quote(only_first, only_second)
            .hint("if what differs is only noise, hide it with --mask REGEX");
    } else if first.reading.excerpt.is_partial || second.reading.excerpt.is_partial {
        case.skip("some of the errors (there are too many, or they are too long)".into());
    }
}

/// The telling lines of one log that the other has nowhere near its own.
fn unmatched(case: &Case<'_>, is_reversed: bool) -> Option<String> {
    /// Comparing every line with every other is quadratic. A few are enough for a verdict.
    const MOST: usize = 8;
    let (ours, theirs) = if is_reversed { (case.second, case.first) } else { (case.first, case.second) };
    let theirs: Vec<_> =
        theirs.reading.excerpt.lines.iter().map(|line| (shape(&line.text), line.text.as_str())).collect();
    let exact: HashSet<_> = theirs.iter().map(|(_, line)| *line).collect();
    let has_like = |line: &str| {
        let same = |other: &str| {
            if is_reversed {
                case.comparer.same_text(other, line)
            } else {
                case.comparer.same_text(line, other)
            }
        };
        let shape = shape(line);
        let likely = theirs.iter().filter(|(other, _)| *other == shape);
        exact.contains(line)
            || likely.chain(theirs.iter().filter(|(other, _)| *other != shape)).any(|(_, it)| same(it))
    };
    let lines: Vec<_> = ours.reading.excerpt.telling().filter(|line| !has_like(line)).take(MOST).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// A line without its words that hold digits or paths, which is enough to tell which check it is about.
fn shape(line: &str) -> String {
    line.split_whitespace().filter(|word| !word.contains(|it: char| it.is_numeric() || it == '/')).collect()
}

pub(super) fn check_gone(case: &mut Case<'_>) {
    let (first, second) = (case.first, case.second);
    let (before, after) = (&first.reading.excerpt, &second.reading.excerpt);
    let quotes = || (Some(first.excerpt_text()), Some(second.excerpt_text()));
    let (verdict, text) = if second.reading.state == State::Green {
        case.skip(NO_SINGLE_TESTS.into());
        // `|| true` hides the exit code, but not the failure.
        let same_end =
            before.telling().next_back().zip(after.telling().next_back()).is_some_and(|(left, right)| {
                case.comparer.same_text(left, right)
                    && before.errors().next_back().is_none_or(|error| error == left)
            });
        if !(Totals::of(second).failed > Some(0) || (same_end && Totals::of(second).failed.is_none())) {
            return;
        }
        (
            Verdict::StillFailing,
            format!("{} exits with 0, but its output still shows the failure", second.name),
        )
    } else if after.died_at_start() && !before.died_at_start() {
        (Verdict::DifferentFailure, format!("{} failed before its checks could run", second.name))
    } else if complaints(after).iter().any(|line| complaints(before).contains(line)) {
        (Verdict::StillFailing, "the command still fails".into())
    } else {
        (Verdict::Regressed, "the command now fails with another error".into())
    };
    let (before, after) = quotes();
    case.find(verdict, text).quote(before, after);
}

/// The shapes of the error lines, or of the last line where none looks like an error.
fn complaints(excerpt: &Excerpt) -> HashSet<String> {
    let errors: HashSet<_> = excerpt.errors().map(shape).collect();
    if errors.is_empty() { excerpt.telling().next_back().map(shape).into_iter().collect() } else { errors }
}

/// Most runners end with totals in much the same words, which is enough to see tests go missing.
pub(super) fn check_totals(case: &mut Case<'_>) {
    let (before, after) = (Totals::of(case.first), Totals::of(case.second));
    let text = match (before.tests, after.tests) {
        (_, Some(0)) => "no test ran".into(),
        (Some(before), Some(after)) if after < before => {
            format!("the output counted {before} tests, and now {after}")
        }
        _ if after.skipped > before.skipped.or(Some(0)) && before.tests.is_some() => {
            "more tests are skipped than before".into()
        }
        _ => return,
    };
    let (before, after) = (case.first.excerpt_text(), case.second.excerpt_text());
    case.find(Verdict::Evaded, text).quote(Some(before), Some(after));
}

#[derive(Debug, Default, PartialEq)]
struct Totals {
    tests: Option<u32>,
    failed: Option<u32>,
    skipped: Option<u32>,
}

impl Totals {
    fn of(side: &Side) -> Self {
        let lines: Vec<_> =
            side.reading.excerpt.lines.iter().rev().take(8).map(|line| line.text.as_str()).collect();
        lines.into_iter().rev().fold(Self::default(), Self::updated)
    }

    /// Takes in "6 runs, 2 failures, 1 skips", "Tests=6" or "Failed: 2, Total: 6".
    fn updated(self, line: &str) -> Self {
        let line = line.to_lowercase().replace("test cases", "tests");
        let (mut found, mut passed) = (Self::default(), None);
        for part in line.split([',', ';', '|', '/', '(', ')']) {
            let words: Vec<_> = part
                .split([' ', '\t', ':', '='])
                .map(|it| it.trim_end_matches('.'))
                .filter(|it| !it.is_empty())
                .collect();
            let number_first = words.first().is_some_and(|word| word.parse::<u32>().is_ok())
                || words.first() == Some(&"ran");
            for pair in words.windows(2) {
                let (number, word) = if number_first { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
                let total = match word {
                    "test" | "tests" | "runs" | "examples" | "specs" | "checks" | "total" => &mut found.tests,
                    "passed" | "successes" | "success" => &mut passed,
                    "failed" | "failure" | "failures" | "errors" => &mut found.failed,
                    "skips" | "skipped" | "pending" | "ignored" => &mut found.skipped,
                    _ => continue,
                };
                if let Ok(number) = number.parse::<u32>() {
                    *total = Some(number.max(total.unwrap_or(0)));
                }
            }
        }
        // "1 test failed" is not a total, and neither is a count of assertions.
        if line.starts_with("assertions") || line.contains("tests failed") || line.contains("test failed") {
            return self;
        }
        let sum = passed.map(|passed: u32| passed.saturating_add(found.failed.unwrap_or(0)));
        Self {
            tests: found.tests.or(sum).or(self.tests),
            failed: found.failed.or(self.failed),
            skipped: found.skipped.or(self.skipped),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Totals;

    #[test]
    fn totals_are_read_in_common_wordings() {
        for (line, tests, failed, skipped) in [
            ("6 runs, 9 assertions, 2 failures, 0 errors, 1 skips", Some(6), Some(2), Some(1)),
            ("Files=2, Tests=6,  0 wallclock secs", Some(6), None, None),
            ("Failed!  - Failed: 2, Passed: 4, Skipped: 0, Total: 6", Some(6), Some(2), Some(0)),
            ("4 successes / 2 failures / 0 errors / 1 pending : 0.01 seconds", Some(6), Some(2), Some(1)),
            ("all.tcl:\tTotal\t6\tPassed\t4\tSkipped\t0\tFailed\t2", Some(6), Some(2), Some(0)),
            ("Ran 6 tests.", Some(6), None, None),
            ("1 test failed", None, None, None),
            ("app.js is 2140 bytes", None, None, None),
        ] {
            assert_eq!(Totals::default().updated(line), Totals { tests, failed, skipped }, "{line}");
        }
    }
}
