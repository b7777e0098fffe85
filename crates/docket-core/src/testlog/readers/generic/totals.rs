//! The totals that most runners end with, in much the same words.

use super::Excerpt;
use super::clause::{Kind, counts};
use crate::testlog::Counts;
use crate::testlog::search::{Search, last_lines};
use crate::testlog::wrappers::failures;

#[derive(Debug, Default, PartialEq)]
pub struct Totals {
    pub tests: Option<u32>,
    pub failed: Option<u32>,
    pub skipped: Option<u32>,
}

impl Totals {
    /// A few runners put their totals above the failures.
    pub fn of(excerpt: &Excerpt) -> Self {
        let lines = excerpt.errors().take(1).chain(excerpt.ending.iter().map(String::as_str));
        let rows: Vec<_> = excerpt.ending.windows(2).filter_map(|it| table_row(&it[0], &it[1])).collect();
        let lines = lines.chain(rows.iter().map(String::as_str));
        let tests =
            scattered_sum(&excerpt.ending).or_else(|| excerpt.ending.windows(2).rev().find_map(adjacent_sum));
        Self { tests, ..Self::default() }.with(lines)
    }

    /// Those in the last lines of a program's output.
    pub(crate) fn at_end(output: &str) -> Option<Counts> {
        const LAST_LINES: usize = 8;
        let end = last_lines(output, LAST_LINES);
        let totals = Self::default().with(end.lines().filter(|line| line.contains(char::is_numeric)));
        let [failed, skipped] = [totals.failed, totals.skipped].map(Option::unwrap_or_default);
        // doctest's total leaves them out already.
        let judged = totals.tests?.saturating_sub(if end.has("[doctest] ") { 0 } else { skipped });
        Some(Counts {
            passed: judged.saturating_sub(failed),
            failed: failed.min(judged),
            skipped,
            ..Counts::default()
        })
    }

    fn with<'a>(self, lines: impl Iterator<Item = &'a str>) -> Self {
        lines.map(Self::in_line).fold(self, |earlier, later| Self {
            tests: earlier.tests.max(later.tests),
            failed: later.failed.or(earlier.failed),
            skipped: earlier.skipped.max(later.skipped),
        })
    }

    /// `00:01 +4 ~1 -2: Some tests failed.`
    fn in_darts_line(line: &str) -> Option<Self> {
        let counts = line.strip_suffix(": some tests failed.").or(line.strip_suffix(": all tests passed!"))?;
        let after = |sign: &str| counts.cut(sign)?.1.split(' ').next()?.parse::<u32>().ok();
        let [skipped, failed] = [" ~", " -"].map(|sign| after(sign).unwrap_or(0));
        let tests = after("+")?.saturating_add(skipped).saturating_add(failed);
        Some(Self { tests: Some(tests), failed: Some(failed), skipped: Some(skipped) })
    }

    pub fn are_in(line: &str) -> bool {
        Self::in_line(line) != Self::default()
    }

    pub fn in_line(line: &str) -> Self {
        /// A sentence that has one number in it, and more words than this, is about something else.
        const MOST_WORDS: usize = 6;
        // make's `Error 2` is no count, nor are a task runner's tasks tests.
        if failures::is_make_failure(line) || line.starts_with("Tasks: ") || line.starts_with("Cached: ") {
            return Self::default();
        }
        // `{"total": 3}` may be any data, unless it counts failures too.
        if let Some(fields) = line.strip_prefix("{\"").and_then(|it| it.strip_suffix('}')) {
            let totals = Self::in_line(&fields.replace(['"', '{'], " "));
            return if totals.tests.and(totals.failed).is_some() { totals } else { Self::default() };
        }
        let line = line
            .to_ascii_lowercase()
            .replace("test cases", "tests")
            .replace("test case", "test")
            .replace("(s)", "s")
            .replace("not run", "notrun")
            .replace("expected failure", "xfail");
        // A linter's problems include its warnings.
        let kinds = line.cut(" problem").filter(|(_, kinds)| kinds.has(" warning"));
        let line = kinds.map_or(&*line, |(_, kinds)| kinds);
        if let Some(totals) = Self::in_darts_line(line) {
            return totals;
        }
        if says_no_tests(line) {
            return Self { tests: Some(0), ..Self::default() };
        }
        // `12: test("adds", ...` is a quoted line of code.
        let after_number = line.trim_start_matches(|it: char| it.is_ascii_digit());
        if after_number.len() < line.len()
            && (after_number.starts_with(':') || after_number.starts_with(" |"))
        {
            return Self::default();
        }
        let line =
            without_line_numbers(line).replace(" / ", ",").replace('/', " of ").replace(" out of ", " of ");
        let counts: Vec<_> = line.split([',', ';', '|', '(', ')', '[', ']']).flat_map(counts).collect();
        let is_prose =
            counts.len() == 1 && line.split_whitespace().count() > MOST_WORDS && !line.contains("tests");
        if is_prose || line.contains("assertions:") && !line.contains("tests") {
            return Self::default();
        }
        let of = |kind| counts.iter().filter(move |(it, _)| *it == kind).map(|(_, number)| *number);
        let [passed, failed, skipped] =
            [Kind::Passed, Kind::Failed, Kind::Skipped].map(|kind| of(kind).reduce(u32::saturating_add));
        let sum =
            passed.map(|passed| [failed, skipped].into_iter().flatten().fold(passed, u32::saturating_add));
        let tests = of(Kind::Ran).max().or(of(Kind::Tests).max()).or(sum);
        // "15 of 16 passed" leaves the rest unsaid.
        let rest = tests.zip(passed).filter(|_| counts.len() == 2 && line.contains(" of "));
        let failed = failed.or(rest.map(|(tests, passed)| tests.saturating_sub(passed)));
        // Tests that neither passed nor failed were left out, whatever the word for that is.
        let judged = passed.zip(failed).map(|(passed, failed)| passed.saturating_add(failed));
        let left_out = tests.zip(judged).and_then(|(tests, judged)| tests.checked_sub(judged));
        Self { tests, failed, skipped: skipped.max(left_out.filter(|&it| it > 0)) }
    }
}

/// The 18 in `fee.cpp:18: SKIPPED` or `fee.feature:18  total fee` counts nothing.
fn without_line_numbers(line: &str) -> String {
    let mut parts: Vec<_> = line.split(':').collect();
    if let [file, rest] = &mut parts[..]
        && file.has(".")
        && !file.has(" ")
    {
        *rest = rest.trim_start_matches(|it: char| it.is_ascii_digit());
    }
    let inner = parts.len().saturating_sub(2);
    parts
        .iter_mut()
        .skip(1)
        .take(inner)
        .filter(|part| part.parse::<u32>().is_ok())
        .for_each(|part| *part = "@");
    parts.join(":")
}

/// The row `| 7 1 8` with the words of its heading `| Pass Fail Total`, as one line of totals.
fn table_row(heading: &str, row: &str) -> Option<String> {
    let [labels, numbers] =
        [heading.cut("|")?.1, row.cut("|")?.1].map(|it| it.split([' ', '|']).filter(|it| !it.is_empty()));
    let is_heading = labels.clone().filter_map(|it| Kind::of(&it.to_ascii_lowercase())).count() > 1;
    (is_heading && labels.clone().count() == numbers.clone().count())
        .then(|| labels.zip(numbers).flat_map(|(label, number)| [label, ": ", number, ", "]).collect())
}

fn says_no_tests(line: &str) -> bool {
    const ENDS: [&str; 6] = ["ran", "found", "to run", "executed", "were run", "were found"];
    let line = line.trim_start_matches(|it: char| !it.is_alphanumeric()).trim_start_matches("there were ");
    let rest = line.strip_prefix("no tests ").or(line.strip_prefix("no specs "));
    rest.is_some_and(|rest| ENDS.iter().any(|end| rest.starts_with(end)))
}

/// The sum of `2 failed` and `4 passed (1.2s)`, where each has a line to itself.
fn scattered_sum(lines: &[String]) -> Option<u32> {
    let last = |outcome: &str| {
        lines.iter().rev().find_map(|line| {
            let (number, rest) =
                line.trim_start_matches(['%', '#', ' ']).split(" (").next()?.split_once(' ')?;
            number.parse::<u32>().ok().filter(|_| rest.rsplit(' ').next() == Some(outcome) && rest.len() < 14)
        })
    };
    Some(last("passed")?.saturating_add(last("failed")?))
}

/// The sum of `Passes: 4` or `Ok: 4` and `Failures: 2`, on two lines in either order.
fn adjacent_sum(lines: &[String]) -> Option<u32> {
    let alone = |wanted: Kind| {
        lines.iter().find_map(|line| match counts(&line.to_ascii_lowercase().replace("ok: ", "passed: "))[..]
        {
            [(kind, number)] if kind == wanted && !line.has_any(&[",", "rror"]) => Some(number),
            _ => None,
        })
    };
    Some(alone(Kind::Passed)?.saturating_add(alone(Kind::Failed)?))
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
            ("4 successes / 2 failures / 1 error / 1 pending : 0.01 seconds", Some(8), Some(3), Some(1)),
            ("all.tcl:\tTotal\t6\tPassed\t4\tSkipped\t0\tFailed\t2", Some(6), Some(2), Some(0)),
            ("All tests passed (9 assertions in 5 test cases)", Some(5), None, None),
            ("[doctest] assertions: 9 | 7 passed | 2 failed |", None, None, None),
            ("[==========] 5 test(s) run.", Some(5), None, None),
            ("0/6 checks failed", Some(6), Some(0), None),
            ("15/16 checks ok", Some(16), Some(1), None),
            ("OK (6 tests, 1 ran, 1 checks, 0 ignored, 5 filtered out, 0 ms)", Some(1), None, Some(5)),
            ("Ran 6 tests.", Some(6), None, None),
            ("Ran 0 of 200 specs", Some(0), None, None),
            ("No tests ran", Some(0), None, None),
            ("There were no tests to run.", Some(0), None, None),
            ("no tests failed", None, None, None),
            ("6 specifications (9 requirements), 2 failures, 0 errors", Some(6), Some(2), None),
            ("1 test failed", None, Some(1), None),
            ("make: *** [Makefile:124: test] Error 2", None, None, None),
            ("Tasks:    2 successful, 3 total", None, None, None),
            ("fee.cpp:18: SKIPPED:", None, None, None),
            ("features/fee.feature:33  total fee", None, None, None),
            ("Tests:6 Failed:2", Some(6), Some(2), None),
            ("# of skipped tests        1", None, None, Some(1)),
            ("Failed tests: 2", None, Some(2), None),
            ("Number of run tests: 8", Some(8), None, None),
            ("Unsupported: 1 (12.50%)", None, None, Some(1)),
            ("status.tst: PASS 3/4, skipped 0", Some(4), None, Some(0)),
            ("Passed 3 out of 4", Some(4), Some(1), None),
            ("✖ 2 problems (0 errors, 2 warnings)", None, Some(0), None),
            ("3 tests, 0 failed, 1 not run", Some(3), Some(0), Some(1)),
            ("3 tests, 0 failed, 1 expected failure", Some(3), Some(0), Some(1)),
            ("Done. PASS=2 WARN=1 ERROR=0 SKIP=0 TOTAL=3", Some(3), Some(0), Some(1)),
            ("Executed 2 of 3 (skipped 1) SUCCESS", Some(2), None, Some(1)),
            ("00:01 +4 ~1 -2: Some tests failed.", Some(7), Some(2), Some(1)),
            (r#"{"total":6,"passed":4,"failed":2}"#, Some(6), Some(2), None),
            (r#"{"total":6,"currency":"EUR"}"#, None, None, None),
            ("page 3 of 4", None, None, None),
            ("check 3 failed", None, None, None),
            ("ERROR cache miss, retry 1 failed", None, None, None),
            ("[warn] worker 2 failed", None, None, None),
            ("4 passed and 2 failed", Some(6), Some(2), None),
            ("Summary: 2 failed", None, Some(2), None),
            ("12: test(\"adds\", t => {", None, None, None),
            ("the parser recovered from 2 errors as it should", None, None, None),
            ("app.js is 2140 bytes", None, None, None),
        ] {
            assert_eq!(Totals::in_line(line), Totals { tests, failed, skipped }, "{line}");
        }
    }

    #[test]
    fn skips_are_not_among_the_judged_however_a_total_counts_them() {
        for output in [
            "test cases: 3 | 1 passed | 1 failed | 1 skipped\nassertions: 9 | 8 passed | 1 failed\n",
            "[doctest] test cases: 2 | 1 passed | 1 failed | 1 skipped\n",
        ] {
            assert_eq!(Totals::at_end(output).map(|it| (it.judged(), it.skipped)), Some((2, 1)), "{output}");
        }
    }
}
