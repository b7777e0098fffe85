//! The totals that most runners end with, in much the same words.

use super::pattern;
use crate::testlog::Counts;

/// Totals are looked for in this many lines at the end of an output.
const LAST_LINES: usize = 32;
/// A line with one count and more words than this is a sentence about something else.
const MOST_WORDS: usize = 8;

pattern! {
    /// `2 of 6 checks failed` or `15/16 ok`.
    RATIO = r"\b(\d+)(?:/| of | out of )(\d+) (?:(?:test|check|spec)s? )?([a-z]+)"
}

pattern! {
    /// `6 tests`, or `2 tests failed`, which counts failures.
    NUMBER_FIRST = r"(?:^|[ (\[])(\d+) (?:(?:test|check|spec|case)s? (passed|failed|skipped)|([a-z]+))"
}

pattern! {
    /// `Tests run: 6` or `Failed=2`.
    LABEL_FIRST = r"(?:^|[ ,;(\[|\t])([a-z]+) *[:=\t][ \t]*(\d+)\b"
}

pattern! {
    NO_TESTS = r"^(?:there were )?no (?:tests|specs) (?:ran|found|to run|executed|were)"
}

/// What one line counts.
#[derive(Clone, Copy, Default, PartialEq)]
struct Tally {
    tests: Option<u32>,
    passed: Option<u32>,
    failed: Option<u32>,
    skipped: Option<u32>,
}

/// Returns the totals at the end of an output. `marked` counts its marks, which stand in for what the
/// totals leave out.
pub(crate) fn totals(lines: &[&str], marked: Counts) -> Option<Counts> {
    let mut tallies = lines.iter().rev().take(LAST_LINES).filter_map(|line| Tally::of(line));
    let last = tallies.find(|tally| {
        tally.tests.or(tally.passed).is_some() || (marked.passed > 0 && tally.failed.is_some())
    })?;
    // Totals with several counts on a line are repeated for each program. Others have a line for each count.
    let tally = if last.size() > 2 || last.tests.and(last.failed).is_some() {
        let mut alike: Vec<_> =
            lines.iter().filter_map(|line| Tally::of(line)).filter(|it| it.kinds() == last.kinds()).collect();
        alike.dedup_by(|a, b| a == b && a.failed > Some(0));
        alike.into_iter().reduce(|a, b| a.merge(b, u32::saturating_add))?
    } else {
        let tallies = lines.iter().rev().take(LAST_LINES).filter_map(|line| Tally::of(line));
        tallies.fold(last, |later, earlier| later.merge(earlier, |later, _| later))
    };
    let skipped = tally.skipped.unwrap_or(0);
    let rest =
        |known: Option<u32>| Some(tally.tests?.saturating_sub(known.unwrap_or(0)).saturating_sub(skipped));
    let failed = tally.failed.or(tally.passed.and(rest(tally.passed))).unwrap_or(0);
    let passed = tally.passed.or(rest(Some(failed)).filter(|&rest| rest > 0)).unwrap_or(marked.passed);
    Some(Counts { passed, failed, skipped: skipped.max(marked.skipped), ..Counts::default() })
}

pub(crate) fn has_totals(line: &str) -> bool {
    Tally::of(line).is_some()
}

pub(super) fn counts_no_failure(line: &str) -> bool {
    Tally::of(line).is_some_and(|tally| tally.failed == Some(0))
}

impl Tally {
    fn of(line: &str) -> Option<Self> {
        if line.len() > 200 || !(line.contains(|it: char| it.is_ascii_digit()) || line.contains("o ")) {
            return None;
        }
        let line = line
            .trim()
            .to_ascii_lowercase()
            .replace("(s)", "s")
            .replace("test case", "test")
            .replace("executed ", "tests: ");
        let mut tally = Self::default();
        if NO_TESTS.is_match(&line) {
            tally.tests = Some(0);
        } else if let Some(ratio) = RATIO.captures(&line) {
            tally.add(&ratio[3], &ratio[1])?;
            let (all, part) = (ratio[2].parse::<u32>().ok()?, ratio[1].parse().ok()?);
            (tally.tests, tally.failed) =
                (Some(all), tally.failed.or(tally.passed.map(|_| all.saturating_sub(part))));
        } else {
            let mut by_label = Self::default();
            LABEL_FIRST.captures_iter(&line).for_each(|it| _ = by_label.add(&it[1], &it[2]));
            for count in NUMBER_FIRST.captures_iter(&line) {
                tally.add(count.get(2).or(count.get(3))?.as_str(), &count[1]);
            }
            // In `Tests: 4 Failed: 2`, the 4 is not a count of failures.
            tally = if by_label.size() >= tally.size() { by_label } else { tally };
        }
        let kinds = tally.size();
        let is_sentence = kinds == 1 && !line.contains('=') && line.split_whitespace().count() > MOST_WORDS;
        let is_quoted_source =
            line.split_once(" | ").is_some_and(|(number, _)| number.parse::<u32>().is_ok());
        (kinds > 0 && !is_sentence && !is_quoted_source && !line.contains("assertions:")).then_some(tally)
    }

    /// Returns `None` if the word counts nothing.
    fn add(&mut self, word: &str, number: &str) -> Option<()> {
        let count = match word {
            "test" | "tests" | "run" | "runs" | "example" | "examples" | "spec" | "specs" | "check"
            | "checks" | "scenario" | "scenarios" | "total" => &mut self.tests,
            "ok" | "pass" | "passed" | "passing" | "success" | "successes" => &mut self.passed,
            "fail" | "failed" | "failing" | "failure" | "failures" | "error" | "errors" => &mut self.failed,
            "skip" | "skips" | "skipped" | "pending" | "pendings" | "ignored" | "omissions" | "todo"
            | "xfail" | "undefined" => &mut self.skipped,
            _ => return None,
        };
        *count = Some(count.unwrap_or(0).saturating_add(number.parse().ok()?));
        Some(())
    }

    fn kinds(&self) -> [bool; 4] {
        [self.tests, self.passed, self.failed, self.skipped].map(|count| count.is_some())
    }

    fn size(&self) -> usize {
        self.kinds().iter().filter(|&&is_counted| is_counted).count()
    }

    fn merge(self, other: Self, both: fn(u32, u32) -> u32) -> Self {
        let merge = |a: Option<u32>, b: Option<u32>| a.zip(b).map(|(a, b)| both(a, b)).or(a).or(b);
        Self {
            tests: merge(self.tests, other.tests),
            passed: merge(self.passed, other.passed),
            failed: merge(self.failed, other.failed),
            skipped: merge(self.skipped, other.skipped),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn totals_are_read_in_common_wordings() {
        for (output, expected) in [
            ("6 tests, 9 assertions, 2 failures, 0 errors, 1 pendings", Some([3, 2, 1])),
            ("Files=2, Tests=6,  0 wallclock secs", Some([6, 0, 0])),
            ("Tests run: 6, Failures: 2, Skipped: 0", Some([4, 2, 0])),
            ("All tests passed (9 assertions in 5 test cases)", Some([5, 0, 0])),
            (
                "test cases: 3 | 1 passed | 1 failed | 1 skipped\nassertions: 9 | 8 passed | 1 failed",
                Some([1, 1, 1]),
            ),
            ("1 of 6 checks failed", Some([5, 1, 0])),
            ("15/16 checks ok", Some([15, 1, 0])),
            (" 9 pass\n 1 fail\nRan 10 tests across 1 file.", Some([9, 1, 0])),
            ("Tests: 2, Failed: 0, Skipped: 0\nTests: 5, Failed: 1, Skipped: 0", Some([6, 1, 0])),
            ("No tests ran", Some([0, 0, 0])),
            ("page 3 of 4", None),
            ("check 3 failed", None),
            ("app.js is 2140 bytes", None),
            ("the parser will be run on 2 examples from the manual", None),
        ] {
            let totals = super::totals(&output.lines().collect::<Vec<_>>(), Default::default());
            assert_eq!(totals.map(|it| [it.passed, it.failed, it.skipped]), expected, "{output}");
        }
    }
}
