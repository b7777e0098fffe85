//! How Mocha words a failure, in its own reporters and in TAP.

use super::thrown;
use crate::testlog::{Detail, EarlyStop, ErrorKind, Name, Reason, Run, Runner};

pub(crate) const RUNNER: Runner =
    Runner { early_stop: EarlyStop::Silent, ..Runner::new("Mocha", "--reporter spec") };

/// Counts a failure, unless it is a hook's, which Mocha reports as if it were a test's.
pub(crate) fn blame(run: &mut Run, name: Name, reason: Reason) {
    match hook(name.as_str()) {
        Some((kind, subject)) => run.add_error(kind, subject, reason),
        None if name.as_str() == "Uncaught error outside test suite" => {
            run.add_error(ErrorKind::Other, "", reason)
        }
        None => {
            run.explain(name, reason);
            let failed = &mut run.counts.get_or_insert_default().failed;
            *failed = failed.saturating_add(1);
        }
    }
}

pub(crate) fn is_hook(title: &str) -> bool {
    hook(title).is_some()
}

/// The suite and hook in `cart "before all" hook for "adds"`. Which test came next is a matter of order.
fn hook(title: &str) -> Option<(ErrorKind, &str)> {
    const HOOKS: [(&str, ErrorKind); 4] = [
        ("\"before all\" hook", ErrorKind::Load),
        ("\"before each\" hook", ErrorKind::Load),
        ("\"after each\" hook", ErrorKind::Other),
        ("\"after all\" hook", ErrorKind::Other),
    ];
    HOOKS.iter().find_map(|(words, kind)| Some((*kind, &title[..title.find(words)? + words.len()])))
}

/// The error's own words are the message. What the TAP reporter leaves out is detail.
pub(crate) fn reason(lines: &[&str]) -> Reason {
    let lines: Vec<_> = lines.iter().map(|line| line.trim().trim_start_matches("Uncaught ")).collect();
    thrown(&lines, |line| match line {
        "+ expected - actual" => Some(Detail::Diff),
        "actual expected" => Some(Detail::InlineDiff),
        _ => line.starts_with("Caused by: ").then_some(Detail::Cause),
    })
}
