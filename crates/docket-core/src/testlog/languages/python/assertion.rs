//! The reason in an exception's lines, where pytest explains an `assert`.
//!
//! Known limit: The operands below an assertion (`where 404 = <Response>.status`) count only if it shows no value, a
//! length or an exit code.

use super::traceback::{is_diff_hint, sort_members};
use crate::testlog::{CUT, Detail, Reason};
use crate::text::AnyOf;

/// An assertion up to this long shows its values whole at every verbosity.
const UNCUT_LENGTH: usize = 40;

/// An exception's first line, the same in every traceback style.
pub(crate) fn headline(line: &str) -> String {
    // pytest drops the type before a rewritten `assert` only when the values hold no quotes.
    let line = line.trim();
    let line =
        line.strip_prefix("AssertionError: ").filter(|rest| rest.starts_with("assert")).unwrap_or(line);
    if line.starts_with("assert ") { mark_cuts(line) } else { line.into() }
}

/// pytest shortens values to `[1, 2, ...]` and `'abc...xyz'`, less so the more verbose it is.
fn mark_cuts(line: &str) -> String {
    let line = line.replace(", ...", "...");
    let mut pieces = line.split("...");
    let first = pieces.next().unwrap_or_default().to_owned();
    // In `0....0.1`, the value's own dot can be on either side of the cut.
    pieces.fold(first, |text, piece| format!("{text}{CUT}{}", piece.trim_start_matches('.')))
}

/// Sorts an exception's lines into what every verbosity shows, and details that only some do.
pub(crate) fn explain(lines: &[impl AsRef<str>], mut reason: Reason) -> Reason {
    let mut lines: Vec<&str> = lines.iter().map(|line| line.as_ref().trim()).collect();
    // A syntax error comes after the code that it points at.
    let start =
        if lines.first().is_some_and(|line| line.starts_with("File \"")) { lines.len() - 1 } else { 0 };
    if start > 1 {
        reason.push_detail(Detail::Source, lines[1]);
    }
    // pytest-mock says the same again below this, in some styles.
    lines.truncate(
        lines.iter().position(|line| *line == "pytest introspection follows:").unwrap_or(lines.len()),
    );
    lines.retain(|line| !line.is_empty() && !is_diff_hint(line));
    if !lines.iter().any(|line| line.starts_with("assert ") || line.starts_with("AssertionError: assert ")) {
        sort_members(&mut lines);
    }
    let mut lines = lines.into_iter().skip(start);
    let mut assertion = headline(lines.next().unwrap_or_default());
    reason.push(&assertion);
    while !assertion.starts_with("assert ") {
        let Some(line) = lines.next() else { return reason };
        if line.starts_with("assert ") {
            assertion = mark_cuts(line);
            reason.push_detail(Detail::Assertion, &assertion);
        } else {
            reason.push_detail(Detail::Explanation, line);
        }
    }
    let (operands, comparison): (Vec<_>, Vec<_>) = lines.partition(|line| {
        line.starts_with("+ ") && matches!(line[1..].split_whitespace().next(), Some("where" | "and"))
    });
    // Operands are full of noise, so they count only where the assertion itself shows no value, or only a length.
    let is_bare = is_bare(&assertion);
    let telling = operands.iter().filter(|line| is_bare || line.contains(" = len("));
    telling.for_each(|line| reason.push_detail(Detail::Operands, &mark_cuts(line)));
    for operand in &operands {
        reason.push_detail(Detail::LastWords, last_words(&mark_cuts(operand)).unwrap_or_default());
    }
    // A plugin's own wording, as in `assert [+ received] == [- snapshot]`, leaves the values to the lines below.
    let has_values = is_bare || assertion.contains(|it: char| it.is_numeric() || it == '\'' || it == '"');
    if assertion.contains(CUT)
        || assertion.contains("approx")
        || assertion.len() > UNCUT_LENGTH
        || !has_values
    {
        explain_comparison(&comparison, &mut reason);
    }
    reason
}

/// Whether an assertion shows nothing but truth values. NumPy and PyTorch have their own.
pub(crate) fn is_bare(assertion: &str) -> bool {
    const WORDS: [&str; 11] =
        ["", "assert", "not", "and", "or", "False", "True", "None", "np.False_", "np.True_", "tensor"];
    !assertion.is_empty() && assertion.split([' ', '(', ')']).all(|word| WORDS.contains(&word))
}

/// Why a program failed, from the operand of an assertion on its exit code: Click's exception, or the last line of
/// a subprocess's stderr.
fn last_words(operand: &str) -> Option<&str> {
    if let Some(result) = operand.strip_suffix(">.exit_code") {
        return Some(result.split_once("<Result ")?.1);
    }
    let process = operand.strip_suffix(").returncode")?.strip_suffix(['\'', '"'])?.trim_end_matches("\\n");
    let after = |mark: &str| process.rfind(mark).map(|at| at + mark.len());
    let stderr = after("stderr=").and_then(|at| Some(at + process[at..].find(['\'', '"'])? + 1));
    let cut = process.rfind(CUT);
    // With only stdout captured, the last string is not why it failed.
    stderr.or(cut)?;
    process.get(stderr.max(cut).max(after("\\n"))?..)
}

/// Where the assertion's values are cut short, the difference may show only in the comparison below it:
/// the items that differ, then with enough verbosity a diff. Either can itself be cut short.
fn explain_comparison(lines: &[&str], reason: &mut Reason) {
    const REMARKS: [&str; 4] = ["Use -v", "...Full output", "Omitting ", "Skipping "];
    let has = |start: &str| lines.iter().any(|line| line.starts_with(start));
    let is_truncated = has("...Full output truncated");
    let is_change = |line: &&str| line.starts_with(['-', '+']);
    let diff_start = lines.iter().position(|line| line.starts_with("Full diff:") || is_change(line));

    let is_diff_of_text = diff_start.is_some() && !has("Full diff:");
    let mut items =
        if is_diff_of_text { Vec::new() } else { lines[..diff_start.unwrap_or(lines.len())].to_vec() };
    // `-vv` also lists what is alike.
    let mut is_alike = false;
    items.retain(|line| {
        if line.ends_with(':') {
            is_alike = matches!(*line, "Common items:" | "Matching attributes:");
        }
        !is_alike && !line.starts_with_any(&REMARKS)
    });
    sort_members(&mut items);
    let kind = match items.first() {
        _ if is_truncated && diff_start.is_none() => Detail::FirstDifferingItems,
        Some(first) if first.starts_with("Differing ") => Detail::AllDifferences,
        _ => Detail::DifferingItems,
    };
    items.iter().for_each(|line| reason.push_detail(kind, &mark_cuts(line)));

    let skipped = if has("Skipping ") { CUT.to_string() } else { String::new() };
    let changes: Vec<_> = lines.iter().copied().filter(is_change).map(|line| line.split_at(1)).collect();
    for (at, (sign, text)) in changes.iter().enumerate() {
        let (gap, text) = (if text.is_empty() { "" } else { " " }, text.trim_start());
        let is_last_shown = is_truncated && at + 1 == changes.len();
        let text = if is_last_shown {
            format!("{}{CUT}", text.trim_end_matches('.'))
        } else {
            format!("{text}{skipped}")
        };
        reason.push_detail(Detail::Diff, &format!("{sign}{gap}{skipped}{text}"));
    }
}
