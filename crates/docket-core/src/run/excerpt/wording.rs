//! How programs in general word their errors.

use crate::run::search::Search;

pub(super) fn is_make_failure(line: &str) -> bool {
    line.starts_with_any(&["make", "gmake"]) && line.has(": *** ")
}

/// What a sanitizer or GoogleMock says as it fails a process whose tests have all passed.
pub(super) fn is_leak_report(line: &str) -> bool {
    (line.starts_with("SUMMARY: ") && line.has("Sanitizer: ") && !line.has("UndefinedBehavior"))
        || line.has(" leaked mock object")
}

/// A wrapper's report that something inside it failed.
pub(super) fn is_epilogue(line: &str) -> bool {
    (is_make_failure(line) && crash(line).is_none() || line.ends_with("] Aborted"))
        || line.starts_with_any(&[
            "npm ERR!",
            "npm error",
            "ninja: build stopped",
            "error Command failed",
            "BUILD FAILED",
            "Traceback ",
        ])
}

/// A line that a program prints as it gives up.
pub(super) fn is_final_error(line: &str) -> bool {
    let line = line.strip_prefix("E ").map_or(line, str::trim_start);
    let first_word = line.split([':', ' ']).next().unwrap_or_default();
    // Node.js signs off with its version only when it dies of an uncaught error.
    line.starts_with("Node.js v")
        || first_word.ends_with("Error")
        || first_word.ends_with("Exception")
        || matches!(first_word, "FAIL" | "FAILED")
        || line.starts_with_any(&[
            "error: ",
            "error[",
            "ERROR: ",
            "fatal: ",
            "npm ERR!",
            "npm error",
            "ninja: build stopped",
        ])
        || is_startup_error(line)
        || crash(line).is_some()
}

pub(super) fn is_startup_error(line: &str) -> bool {
    line.has_any(&[
        "command not found",
        ": not found",
        "ModuleNotFoundError",
        "ImportError",
        "SyntaxError",
        "No module named",
        "Cannot find module",
        "Cannot find package",
        ".sh: No such file",
        "LoadError",
        "No matching distribution",
        "Unable to locate package",
        "Can't locate",
        "can't find package",
        "' not found:",
        ": .: cannot open",
        "compilation aborted",
        "ClassNotFoundException",
        "fatal error: ",
        ": error: ",
        "undefined reference",
        "No rule to make",
        "error while loading shared",
    ])
}

pub(super) fn crash(line: &str) -> Option<&'static str> {
    let line = line.trim_end_matches(" (core dumped)");
    let signals =
        ["Segmentation fault", "Aborted", "Bus error", "Illegal instruction", "Floating point exception"];
    signals.into_iter().find(|signal| line.ends_with(signal) || line.contains(&format!(" {signal}  ")))
}
