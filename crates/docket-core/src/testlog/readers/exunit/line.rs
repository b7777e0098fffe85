//! The lines that ExUnit itself prints.

use crate::testlog::clean::{Line, counted, is_decimal};
use crate::testlog::{Counts, Name, Outcome};

pub(super) enum Subject {
    Test(Name),
    SetUp(String),
}

pub(super) fn is_ending(text: &str) -> bool {
    (text.starts_with("Finished in ") && text.contains(" seconds") && !text.contains("files took"))
        || (text.starts_with("Top ") && text.ends_with("% of total time:"))
}

/// A doctest's number shifts when one is added before it.
pub(super) fn test_name(module: &str, printed: &str) -> Name {
    let title = match printed.strip_prefix("test ") {
        Some(title) => title,
        None if printed.starts_with("doctest ") => {
            printed.rsplit_once(" (").map_or(printed, |(title, _)| title)
        }
        None => printed,
    };
    Name::within(module, " > ", title)
}

/// What `  1) test rounds up (Shop.FeeTest)` or `  0) Shop.FeeTest: failure on setup_all ...` is about.
pub(super) fn subject(line: &Line<'_>) -> Option<Subject> {
    let digits = line.trimmed.bytes().take_while(u8::is_ascii_digit).count();
    let rest = line.trimmed[digits..].strip_prefix(") ").filter(|_| digits > 0 && line.indent() < 3)?;
    if let Some((module, _)) = rest.split_once(": failure on setup_all callback") {
        return Some(Subject::SetUp(module.into()));
    }
    let (title, module) = rest.strip_suffix(')')?.rsplit_once(" (")?;
    is_module(module).then(|| Subject::Test(test_name(module, title)))
}

fn is_module(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_uppercase() || it == ':') && !text.contains(' ')
}

/// `Shop.FeeTest [test/fee_test.exs]`.
pub(super) fn module(text: &str) -> Option<&str> {
    Some(text.strip_suffix(".exs]")?.split_once(" [")?.0).filter(|module| is_module(module))
}

/// `  * test rounds up (0.01ms) [L#4]`, where older versions have no line number.
pub(super) fn traced<'a>(line: &Line<'a>) -> Option<(&'a str, Outcome)> {
    let rest = line.text.strip_prefix("  * ")?;
    let rest = match rest.rsplit_once(" [L#") {
        Some((rest, _)) => rest,
        None => Some(rest).filter(|rest| rest.starts_with("test ") || rest.starts_with("doctest "))?,
    };
    let (title, note) = rest.strip_suffix(')')?.rsplit_once(" (")?;
    match note {
        "skipped" | "excluded" => Some((title, Outcome::Skipped)),
        _ => is_decimal(note.strip_suffix("ms")?).then_some((title, Outcome::Passed)),
    }
}

/// `1 doctest, 6 tests, 2 failures, 1 excluded`, where the total holds the excluded tests; `5 tests, 0 failures
/// (1 excluded)` from 1.19, where it does not; and `Result: 4/6 passed (4/6 tests), 1 skipped` from 1.20.
/// Tests that a failed `setup_all` made invalid count as failed, so that a fix has to bring them back.
pub(super) fn summary(text: &str) -> Option<Counts> {
    let number = |kind: &str| {
        let mut parts = text.split([',', '(', ')']).filter_map(counted);
        parts.find(|(_, words)| words.starts_with(kind)).map(|(number, _)| number)
    };
    let [invalid, skipped, deselected] = ["invalid", "skipped", "excluded"].map(|it| number(it).unwrap_or(0));
    let (passed, failures) = if let Some(result) = text.strip_prefix("Result: ") {
        let (ratio, _) =
            result.split_once(' ').filter(|(_, it)| it.starts_with("passed") || it.starts_with("test"))?;
        let (passed, ran) = ratio.split_once('/').unwrap_or((ratio, ratio));
        let passed = passed.parse::<u32>().ok()?;
        (passed, ran.parse::<u32>().ok()?.saturating_sub(passed))
    } else {
        // Ruby's test-unit and Crystal have much the same line, with words that ExUnit never uses.
        let is_foreign = ["assertion", "error", "example"].into_iter().any(|kind| number(kind).is_some());
        let failures = number("failure").filter(|_| !is_foreign)?;
        let kinds = text.split(',').map_while(counted).take_while(|(_, words)| !words.starts_with("failure"));
        let total = kinds.fold(0, |total: u32, (number, _)| total.saturating_add(number));
        let excluded = if text.contains("excluded)") { 0 } else { deselected };
        ([failures, invalid, skipped, excluded].into_iter().fold(total, u32::saturating_sub), failures)
    };
    Some(Counts {
        passed,
        failed: failures.saturating_add(invalid),
        skipped,
        deselected,
        ..Counts::default()
    })
}
