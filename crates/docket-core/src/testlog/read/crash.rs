//! Tells a runner whose process died from a log that lost its last lines.

use crate::testlog::clean::Recent;
use crate::testlog::languages::{last_words, signal};
use crate::testlog::wrappers::Notice;
use crate::testlog::{Detail, Reason};

pub(super) fn reason(signal: &str, last_words: Option<&str>) -> Reason {
    let mut reason = Reason::new(signal);
    reason.push_detail(Detail::LastWords, last_words.unwrap_or_default());
    reason
}

/// Returns the crash that a wrapper reports with this line, which comes in the middle of a run.
pub(super) fn reported_by_wrapper(line: &str, recent: &Recent) -> Option<Reason> {
    Notice::of(line).filter(Notice::is_failure)?;
    Some(reason(signal_in([line].into_iter().chain(recent.iter()))?, last_words::at_end(recent)))
}

/// Returns the crash that the output ends with.
pub(super) fn at_end(recent: &Recent) -> Option<Reason> {
    Some(reason(signal_in(recent.iter())?, last_words::at_end(recent)))
}

/// Looks for a signal in the last lines, latest first. If the run went on after it, only a test's subprocess died.
fn signal_in<'a>(lines: impl Iterator<Item = &'a str>) -> Option<&'static str> {
    for line in lines.map(str::trim_ascii_start).filter(|line| !line.is_empty()) {
        if let Some(signal) = signal::reported_by_shell(line) {
            return Some(signal);
        }
        if let Some(signal) = Notice::of(line)?.exit().and_then(signal::behind_exit) {
            return Some(signal);
        }
    }
    None
}
