//! What a process says as it dies, which tells one abort from another.
//!
//! Known limit: Only the last line, or a known kind of fatal message, is compared.

use crate::testlog::clean::Recent;
use crate::text::AnyOf;

/// The part that says why, of a line from `assert`, an uncaught exception, a `CHECK`, a sanitizer or `malloc`.
pub(crate) fn in_line(text: &str) -> Option<&str> {
    const STARTS: [&str; 8] = [
        "terminate called ",
        "  what(): ",
        "libc++abi",
        "Assertion failed: ",
        "SUMMARY: ",
        "free(): ",
        "malloc(): ",
        "double free or ",
    ];
    if text.starts_with_any(&STARTS) {
        return Some(text);
    }
    let marker = if text.ends_with("' failed.") { "Assertion `" } else { "Check failed: " };
    text.find(marker).map(|at| &text[at..])
}

/// The last such line of a log, or one that says `fatal`. A runner's unfinished line may come before the words.
pub(crate) fn at_end(recent: &Recent) -> Option<&str> {
    const MARKS: [&str; 5] = ["terminate called ", "fatal: ", "fatal error", "Fatal error", "FATAL"];
    recent.iter().find_map(|text| {
        in_line(text).or_else(|| MARKS.iter().find_map(|mark| text.find(mark)).map(|at| &text[at..]))
    })
}
