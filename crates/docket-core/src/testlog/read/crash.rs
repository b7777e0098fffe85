//! How a log shows that a runner's process died, and did not merely lose its last lines.

use crate::testlog::Reason;
use crate::testlog::clean::Recent;
use crate::testlog::languages::last_words::{self, LAST_WORDS};
use crate::testlog::search::Search;
use crate::testlog::wrappers::ci::exit_code;
use crate::testlog::wrappers::failures::is_epilogue;

/// Those that a bug raises, with the words that a shell has for them. macOS numbers a bus error 10.
const SIGNALS: [(i32, &str); 6] = [
    (4, "Illegal instruction"),
    (6, "Aborted"),
    (7, "Bus error"),
    (8, "Floating point exception"),
    (10, "Bus error"),
    (11, "Segmentation fault"),
];

pub(crate) fn signal_behind(exit: i32) -> Option<&'static str> {
    SIGNALS.iter().find(|(number, _)| number + 128 == exit).map(|(_, words)| *words)
}

/// The signal that a line ends with, or that bash names before the command.
pub(crate) fn signal_in(line: &str) -> Option<&'static str> {
    let line = line.trim_end_matches(" (core dumped)");
    let is_named = |signal: &&str| line.ends_with(signal) || line.has(&format!(" {signal}  "));
    SIGNALS.iter().map(|(_, words)| *words).find(is_named)
}

pub(crate) fn reason(signal: &str, last_words: &str) -> Reason {
    let mut reason = Reason::new(signal);
    reason.push_detail(LAST_WORDS, last_words);
    reason
}

/// The signal that a line names, or that a wrapper's line gives as an exit code.
pub(crate) fn signal_told_by(line: &str) -> Option<&'static str> {
    signal_in(line).or_else(|| signal_behind(exit_in(line)?))
}

/// The crash that is reported with this line, which comes amid a run.
#[inline(always)]
pub(crate) fn reported(line: &str, recent: &Recent) -> Option<Reason> {
    // Only those matter here after which a log goes on: CI systems, make and package managers.
    match line.as_bytes().first_chunk()? {
        b"make" | b"gmak" | b"npm " | b"erro" | b"ELIF" | b"Proc" | b"The " | b"Bash" | b"Exit" => {}
        [b'#', b'0'..=b'9', ..] => {}
        b"ERRO" if line.starts_with("ERROR: ") => {}
        _ => return None,
    }
    by_a_wrapper(line, recent).map(|signal| with_last_words(signal, recent))
}

/// The crash that the output ends with.
pub(crate) fn at_end(recent: &Recent) -> Option<Reason> {
    in_last_lines(recent).map(|signal| with_last_words(signal, recent))
}

fn with_last_words(signal: &str, recent: &Recent) -> Reason {
    reason(signal, last_words::at_end(recent).unwrap_or_default())
}

#[inline(never)]
fn by_a_wrapper(line: &str, recent: &Recent) -> Option<&'static str> {
    let has_ended = || exit_code(line).is_some() || is_epilogue(line);
    let by_make = signal_in(line).filter(|_| line.has(": *** ["));
    by_make
        .or_else(|| signal_behind(exit_in(line)?))
        .or_else(|| has_ended().then(|| in_last_lines(recent))?)
}

/// The signal that a wrapper gives above its closing lines, or that a shell reports last.
fn in_last_lines(recent: &Recent) -> Option<&'static str> {
    const CLOSING_LINES: usize = 5;
    let lines = || recent.iter().map(str::trim_ascii_start).filter(|line| !line.is_empty());
    let by_its_code = lines().take(CLOSING_LINES).find_map(exit_in).and_then(signal_behind);
    let is_a_wrappers = |line: &&str| is_epilogue(line) && signal_in(line).is_none();
    by_its_code.or_else(|| by_a_shell(lines().find(|line| !is_a_wrappers(line))?))
}

/// The exit code that a wrapper or a CI system gives for what it ran. Python's -11 is a shell's 139.
fn exit_in(line: &str) -> Option<i32> {
    /// How the line starts, and what comes before the code: tox, make, Task, just or Yarn, nox, pre-commit, Lefthook.
    const FORMS: [(&str, &str); 8] = [
        ("", ": FAIL code "),
        ("make", "] Error "),
        ("gmake", "] Error "),
        ("task: Failed to run task ", ": exit status "),
        ("error", " with exit code "),
        ("nox > Command ", " with exit code "),
        ("- exit code: ", ": "),
        ("exit status ", "status "),
    ];
    let mut forms = FORMS.iter().filter(|(start, _)| line.starts_with(start));
    let Some((_, rest)) = forms.find_map(|(_, lead)| line.cut_last(lead)) else { return exit_code(line) };
    let code: i32 = rest.split([' ', '.', ':']).next()?.parse().ok().filter(|_| !rest.has("(ignored)"))?;
    Some(if code < 0 { 128_i32.saturating_sub(code) } else { code })
}

/// The signal that a shell reports. It is a test's subprocess that died if the run goes on.
fn by_a_shell(line: &str) -> Option<&'static str> {
    let signal = signal_in(line)?;
    // The runner may have left its line unended. Of these words, only `Aborted` is also an ordinary one.
    let (before, _) = line.cut(signal)?;
    let is_report = signal != "Aborted"
        || before.has_any(&[": line ", ": *** ["])
        || before.ends_with("... ")
        || before.bytes().all(|it| b".FEs".contains(&it));
    is_report.then_some(signal)
}
