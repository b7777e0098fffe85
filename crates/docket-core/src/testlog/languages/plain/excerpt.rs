//! Picks the errors out of an output, with their context.

use std::borrow::Cow;

use super::errors::{first_error, is_fatal, is_startup_error};
use super::{kinds, mark, totals};
use crate::testlog::clean::indent;
use crate::testlog::{ExcerptLine, Outcome, Reason, Role};
use crate::text::AnyOf;

/// How many lines before an error, after an error, and at the end of the output are context.
const BEFORE: usize = 2;
const AFTER: usize = 12;
const LAST: usize = 3;
/// In an output of up to this many lines, the other lines are kept too.
const SHORT_OUTPUT: usize = 100;
/// In a longer one, this many are kept on each side of the context, so that another log's context is found there.
const NEARBY: usize = 12;

/// A line that is not dropped.
struct Candidate<'a> {
    text: Cow<'a, str>,
    indent: usize,
    /// An empty line or a rule lies between this line and the candidate before it.
    starts_paragraph: bool,
    role: Option<Role>,
}

pub(crate) fn excerpt_lines(output: &[&str]) -> Vec<ExcerptLine> {
    let mut lines = candidates(output);
    let errors: Vec<_> = (0..lines.len()).filter(|&at| lines[at].role.is_some()).collect();
    for (&error, next) in errors.iter().zip(errors.iter().copied().skip(1).chain([lines.len()])) {
        let lead_up =
            lines[..=error].iter().rev().take(BEFORE).take_while(|line| !line.starts_paragraph).count();
        let end = end_of_context(&lines[..next], error);
        raise(&mut lines, error.saturating_sub(lead_up)..end, Role::Context);
        raise(&mut lines, error.saturating_sub(BEFORE + NEARBY)..end + NEARBY, Role::Nearby);
    }
    let length = lines.len();
    let last_lines = length.saturating_sub(LAST).max(errors.last().copied().unwrap_or(0));
    raise(&mut lines, last_lines..length, Role::Context);
    let nearby = if length <= SHORT_OUTPUT { length } else { LAST + NEARBY };
    raise(&mut lines, length - nearby..length, Role::Nearby);
    let keep = |line: Candidate<'_>| {
        let role = line.role?;
        let progress = (role < Role::Error).then(|| kinds::progress_word(&line.text)).flatten();
        let is_result = line.text.contains_any(&["fail", "Fail", "FAIL"]) || mark(&line.text).is_some();
        Some(ExcerptLine { text: line.text.into(), role, is_result, progress })
    };
    lines.into_iter().filter_map(keep).collect()
}

/// Returns the errors of a program's output with their context, as the reason why it failed.
pub(crate) fn reason(output: &[&str]) -> Reason {
    let lines = excerpt_lines(output).into_iter().filter(|line| line.role >= Role::Context);
    lines.map(|line| line.text).collect::<Reason>().or_unseen()
}

fn candidates<'a>(output: &[&'a str]) -> Vec<Candidate<'a>> {
    // Where a program dies without a word, its warnings and the last check that it passed are all there is to go by.
    let has_error =
        output.iter().any(|line| is_error(line) && !is_fatal(line.trim()) && !kinds::is_warning(line));
    let has_died =
        !has_error || output.iter().any(|line| is_fatal(line.trim()) || line.contains("exit code: -"));
    let last_before_death =
        output.iter().rposition(|line| !line.is_empty() && !is_fatal(line.trim())).filter(|_| has_died);

    let (mut lines, mut starts_paragraph) = (Vec::new(), true);
    for (at, line) in output.iter().enumerate() {
        let text = kinds::without_dots(line.trim());
        let is_pass = mark(text).is_some_and(|(_, outcome)| outcome == Outcome::Passed);
        if text.is_empty()
            || kinds::is_dropped(line, output.get(at + 1).unwrap_or(&""))
            || (has_error && kinds::is_warning(line))
        {
            starts_paragraph |= text.is_empty() || text.len() >= 20 && !text.contains(char::is_alphanumeric);
        } else if !is_pass || last_before_death == Some(at) {
            let role = error_role(text).filter(|_| !is_pass);
            lines.push(Candidate { text: text.into(), indent: indent(line), starts_paragraph, role });
            starts_paragraph = false;
        }
    }
    // A bare `FAIL` is about the line above it, unless it ends the output.
    for at in 1..lines.len().saturating_sub(1) {
        if lines[at].role.is_some() && lines[at].text.chars().all(char::is_alphabetic) {
            lines[at].text = [&lines[at - 1].text, " ", &lines[at].text].concat().into();
        }
    }
    lines
}

/// Whether a line has a word of error, or is a linter's finding. Totals that count no failure are neither.
pub(crate) fn is_error(line: &str) -> bool {
    (first_error(line).is_some() && !totals::counts_no_failure(line))
        || (kinds::is_finding(line.trim()) && !kinds::is_warning(line))
}

fn error_role(line: &str) -> Option<Role> {
    is_error(line).then(|| if is_startup_error(line) { Role::StartupError } else { Role::Error })
}

/// Returns the end of the lines that follow an error. A diff, or a value that is indented below it, counts whole.
fn end_of_context(lines: &[Candidate<'_>], error: usize) -> usize {
    let error_indent = lines[error].indent;
    let goes_on = |line: &Candidate<'_>| {
        line.indent > error_indent
            || (line.indent > 0 && !line.starts_paragraph)
            || line.text.starts_with(['+', '-', '<', '>'])
    };
    let mut others = (error + 1..lines.len()).filter(|&at| !goes_on(&lines[at]));
    others.nth(AFTER).unwrap_or(lines.len())
}

/// Gives the lines in `range` at least this role.
fn raise(lines: &mut [Candidate<'_>], range: std::ops::Range<usize>, role: Role) {
    for line in lines.iter_mut().take(range.end).skip(range.start) {
        line.role = line.role.max(Some(role));
    }
}
