//! The totals that end a session.

use crate::testlog::clean::{counted, is_decimal};
use crate::testlog::{Counts, Outcome};

/// `2 failed, 4 passed, 1 warning in 0.28s`, with errors counted as failed.
pub(super) fn parse(line: &str) -> Option<Counts> {
    if !matches!(line.as_bytes(), [b'0'..=b'9' | b'n', .., b's' | b')']) {
        return None;
    }
    let (items, time) = line.rsplit_once(" in ")?;
    let time = time.split_once(" (").map_or(time, |(seconds, _)| seconds);
    time.strip_suffix(" seconds").or_else(|| time.strip_suffix('s')).filter(|seconds| is_decimal(seconds))?;
    let mut counts = Counts::default();
    let mut is_known = items == "no tests ran";
    for item in items.split(", ").filter(|item| *item != "no tests ran") {
        is_known |= add(counted(item)?, &mut counts);
    }
    is_known.then_some(counts)
}

/// Returns the number in front of `words`, such as the 3 in `3 subtests passed`.
pub(super) fn number_before(words: &str, summary: &str) -> Option<u32> {
    summary.split_once(words)?.0.rsplit(' ').next()?.parse().ok()
}

/// Says whether the words are pytest's own, and not a plugin's.
pub(super) fn add((number, words): (u32, &str), counts: &mut Counts) -> bool {
    match words {
        "passed" => counts.passed = number,
        "failed" | "error" | "errors" => counts.add(Outcome::Failed, number),
        "skipped" => counts.skipped = number,
        "xfailed" | "xpassed" => counts.add(Outcome::ExpectedFailure, number),
        "deselected" => counts.deselected = number,
        "warning" | "warnings" => {}
        _ => return false,
    }
    true
}
