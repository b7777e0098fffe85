//! The reason under a `●` heading.

use std::ops::Range;

use crate::testlog::languages::javascript::{is_excerpt, is_frame, thrown};
use crate::testlog::{Detail, Reason};
use crate::text::AnyOf;

/// How many unchanged lines Jest shows on each side of a change.
const CONTEXT: usize = 5;

/// `--expand` shows all of a diff's unchanged lines and none of its `@@` marks, so neither is in the message.
pub(super) fn reason(lines: &[&str]) -> Reason {
    let diff = diff_in(lines);
    let is_near_a_change = |at: usize| {
        let near = at.saturating_sub(CONTEXT).max(diff.start)..diff.end.min(at + 1 + CONTEXT);
        lines[near].iter().any(|line| is_change(line))
    };
    let is_kept = |&at: &usize| !diff.contains(&at) || (!is_mark(lines[at]) && is_near_a_change(at));
    let kept: Vec<_> = (0..lines.len()).filter(is_kept).map(|at| lines[at]).collect();
    let mut reason = thrown(&kept, |line| (line == "Cause:").then_some(Detail::Cause));
    lines[diff]
        .iter()
        .filter(|line| is_mark(line))
        .for_each(|line| reason.push_detail(Detail::DiffPositions, line));
    reason
}

fn diff_in(lines: &[&str]) -> Range<usize> {
    let start =
        lines.iter().position(|line| line.starts_with("    + Received")).map_or(lines.len(), |at| at + 1);
    let is_unchanged = |line: &str| line.starts_with("      ") && !is_excerpt(line) && !is_frame(line);
    let is_in_diff = |line: &&&str| line.is_empty() || is_change(line) || is_mark(line) || is_unchanged(line);
    start..start + lines[start..].iter().take_while(is_in_diff).count()
}

fn is_change(line: &str) -> bool {
    line.starts_with_any(&["    -", "    +"])
}

fn is_mark(line: &str) -> bool {
    line.starts_with("    @@ -")
}
