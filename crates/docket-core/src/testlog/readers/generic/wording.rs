//! How programs in general word their errors.

use crate::testlog::clean::REPORTS;
use crate::testlog::read::crash;
use crate::testlog::search::Search;

/// What a sanitizer or GoogleMock says as it fails a process whose tests have all passed.
pub(super) fn is_leak_report(line: &str) -> bool {
    (line.starts_with("SUMMARY: ") && line.has("Sanitizer: ") && !line.has("UndefinedBehavior"))
        || line.has(" leaked mock object")
}

/// What a runner prints after the summary of a green run, which cannot be why the command failed.
pub(super) fn is_sign_off(line: &str) -> bool {
    const STARTS: &[&str] = &[
        "Ran all test suites",
        "DONE ",
        "FLAKY ",
        "Consider enabling configuration cache",
        "[INFO] ",
        "Total Test time ",
        "The following tests did not run",
        "YOU HAVE ",
        "[  SKIPPED ] ",
        "# tests ",
        "# pass ",
        "# fail 0",
        "# todo ",
        "# ok",
        "All tests successful",
        "Files=",
        "Result: PASS",
        "<?xml ",
    ];
    line.starts_with_any(STARTS)
        || line.starts_with_any(&REPORTS)
        || line.ends_with_any(&[" (Skipped)", " (Disabled)"])
        || line.has(" actionable task")
}

/// A linter's `fees.py:6:5: F841 unused variable`, which may have no alarming word.
pub(super) fn is_finding(line: &str) -> bool {
    // Below a warning, GCC indents its `required from here`.
    let Some((place, _)) = line.cut(": ").filter(|(place, rest)| !place.has(" ") && !rest.starts_with(' '))
    else {
        return false;
    };
    let mut parts = place.rsplit(':');
    parts.by_ref().take(2).all(|it| it.parse::<u32>().is_ok())
        && parts.next().is_some_and(|file| file.has("."))
}

/// The number in `(pid 4242)`.
pub(super) fn process_id(line: &str) -> Option<&str> {
    leading_id(line.cut("(pid ")?.1)
}

/// The number in a logger's `INFO [4242]`. After `ERROR`, that could be the error's code.
pub(super) fn logged_id(line: &str) -> Option<&str> {
    let rest = ["INFO ", "DEBUG "].iter().find_map(|it| line.strip_prefix(it))?;
    leading_id(rest.trim_start().strip_prefix('[')?)
}

fn leading_id(text: &str) -> Option<&str> {
    text.split([')', ']']).next().filter(|id| id.parse::<u32>().is_ok_and(|it| it > 999))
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
            "code: 'MODULE_NOT_FOUND'",
            "npm ERR!",
            "npm error",
            "ninja: build stopped",
        ])
        || is_startup_error(line)
        || crash::signal_in(line).is_some()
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
        "no required module provides",
        "missing go.sum entry",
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
