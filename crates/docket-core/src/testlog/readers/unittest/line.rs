//! What a single line of unittest's output says.

use crate::testlog::Outcome;
use crate::testlog::clean::{counted, is_decimal};
use crate::text::AnyOf;

/// Failures are taken from their blocks, which a stray word cannot imitate.
pub(super) fn outcome(result: &str) -> Option<Outcome> {
    match result {
        "ok" => Some(Outcome::Passed),
        "expected failure" => Some(Outcome::ExpectedFailure),
        "SKIP" => Some(Outcome::Skipped),
        _ => result.starts_with_any(&["skipped '", "skipped \"", "SKIP: "]).then_some(Outcome::Skipped),
    }
}

pub(super) fn shows_failure(line: &str) -> bool {
    matches!(line, "FAIL" | "ERROR") || line.ends_with_any(&["... FAIL", "... ERROR"])
}

/// What a test printed can follow its traceback. Under nose, so can the reports of coverage and of timings.
pub(super) fn ends_traceback(line: &str) -> bool {
    let is_timing = |(test, time): (&str, &str)| {
        test.contains(".test")
            && (!test.contains(' ') || test.contains("% "))
            && time.strip_suffix('s').is_some_and(is_decimal)
    };
    matches!(line, "Stdout:" | "Stderr:" | "Slowest test durations")
        || line.contains("- >> begin captured ")
        || (line.starts_with("Name  ") && line.contains("  Stmts  "))
        || line.rsplit_once(": ").is_some_and(is_timing)
}

/// Rules are 70 wide. Output that lacks a final newline can precede one.
pub(super) fn ends_in_rule(line: &str, rule: char) -> bool {
    let before = line.trim_end_matches(rule);
    // pytest's `=== 1 failed ===` is none, though tox follows it with `ERROR: `.
    line.len() - before.len() >= 20 && !before.starts_with(rule)
}

pub(super) fn ran(line: &str) -> Option<u32> {
    let (number, words) = counted(line.strip_prefix("Ran ")?)?;
    (words.starts_with("test in ") || words.starts_with("tests in ")).then_some(number)
}

pub(super) fn heading(line: &str) -> Option<(String, &str)> {
    let title =
        ["FAIL: ", "ERROR: ", "UNEXPECTED SUCCESS: "].iter().find_map(|word| line.strip_prefix(word))?;
    Some(test_id(title).unwrap_or_else(|| (title.into(), "")))
}

/// The dotted id in `test_a (module.Class.test_a)`, and what follows. Before Python 3.11 the method is not
/// repeated in the brackets.
pub(super) fn test_id(line: &str) -> Option<(String, &str)> {
    let (method, rest) = line.split_at(dotted_length(line));
    let rest = rest.strip_prefix(" (")?;
    let (owner, rest) = rest.split_at(dotted_length(rest));
    let rest = rest
        .strip_prefix(')')
        .filter(|_| !method.is_empty() && owner.starts_with(|it: char| !it.is_numeric()))?;
    let is_repeated = owner.strip_suffix(method).is_some_and(|class| class.ends_with('.'));
    Some((if is_repeated { owner.into() } else { [owner, ".", method].concat() }, rest))
}

pub(super) fn dotted_length(text: &str) -> usize {
    text.find(|it: char| !(it.is_alphanumeric() || it == '_' || it == '.')).unwrap_or(text.len())
}
