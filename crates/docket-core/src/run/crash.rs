//! How a log shows that a runner's process died, and did not merely lose its last lines.

use super::Reason;
use super::excerpt::{exit_code, is_epilogue};
use super::last_words::{self, LAST_WORDS};
use super::lines::Recent;
use super::search::Search;

/// Those that a bug raises, with the words that a shell has for them. macOS numbers a bus error 10.
const SIGNALS: [(i32, &str); 6] = [
    (4, "Illegal instruction"),
    (6, "Aborted"),
    (7, "Bus error"),
    (8, "Floating point exception"),
    (10, "Bus error"),
    (11, "Segmentation fault"),
];

pub(super) fn signal_behind(exit: i32) -> Option<&'static str> {
    SIGNALS.iter().find(|(number, _)| number + 128 == exit).map(|(_, words)| *words)
}

/// The signal that a line ends with, or that bash names before the command.
pub(super) fn signal_in(line: &str) -> Option<&'static str> {
    let line = line.trim_end_matches(" (core dumped)");
    let is_named = |signal: &&str| line.ends_with(signal) || line.has(&format!(" {signal}  "));
    SIGNALS.iter().map(|(_, words)| *words).find(is_named)
}

pub(super) fn reason(signal: &str, last_words: &str) -> Reason {
    let mut reason = Reason::new(signal);
    reason.push_detail(LAST_WORDS, last_words);
    reason
}

/// The crash that a wrapper or a CI system reports with this line, which comes amid a run.
#[inline(always)]
pub(super) fn reported(line: &str, recent: &Recent) -> Option<Reason> {
    match line.as_bytes().first_chunk()? {
        b"make" | b"gmak" | b"npm " | b"erro" | b"ELIF" | b"Proc" | b"The " | b"Bash" | b"Exit" => {}
        b"ERRO" if line.starts_with("ERROR: ") => {}
        _ => return None,
    }
    by_a_wrapper(line, recent).map(|signal| with_last_words(signal, recent))
}

/// The crash that the output ends with.
pub(super) fn at_end(recent: &Recent) -> Option<Reason> {
    by_a_shell(recent).map(|signal| with_last_words(signal, recent))
}

fn with_last_words(signal: &str, recent: &Recent) -> Reason {
    reason(signal, last_words::at_end(recent).unwrap_or_default())
}

#[inline(never)]
fn by_a_wrapper(line: &str, recent: &Recent) -> Option<&'static str> {
    let exit = exit_code(line);
    let signal = if line.has(": *** [") {
        signal_in(line).or_else(|| signal_behind(line.cut_last("] Error ")?.1.parse().ok()?))
    } else {
        exit.and_then(signal_behind)
    };
    signal.or_else(|| if exit.is_some() || is_epilogue(line) { by_a_shell(recent) } else { None })
}

/// The signal that a shell reports in the latest line. It is a test's subprocess that died if the run goes on.
fn by_a_shell(recent: &Recent) -> Option<&'static str> {
    let line = recent.iter().find(|line| !line.is_empty())?;
    let signal = signal_in(line)?;
    // The runner may have left its line unended. Of these words, only `Aborted` is also an ordinary one.
    let (before, _) = line.cut(signal)?;
    let is_report = signal != "Aborted"
        || before.has_any(&[": line ", ": *** ["])
        || before.ends_with("... ")
        || before.bytes().all(|it| b".FEs".contains(&it));
    is_report.then_some(signal)
}
