//! The words and signs with which a line reports one check as passed, failed or skipped.

use crate::testlog::Outcome;
use crate::testlog::search::Search;

/// What a line says of one check.
pub(super) fn outcome(line: &str) -> Option<Outcome> {
    if is_skip(line) {
        Some(Outcome::Skipped)
    } else if is_pass(line) {
        // `perl -c` and `ruby -c` say this of each file that a build reads.
        (!line.ends_with("yntax OK")).then_some(Outcome::Passed)
    } else {
        is_failure(line).then_some(Outcome::Failed)
    }
}

/// A line that reports one check as passed.
pub(super) fn is_pass(line: &str) -> bool {
    const STARTS: &[&str] = &[
        "ok ",
        "ok:",
        "OK ",
        "OK:",
        "PASS",
        "pass:",
        "pass ",
        "Passed ",
        "passed  ",
        "SUCCESS  ",
        "[✓]",
        "✓",
        "✔",
        "✅",
        "[ OK",
        "[OK",
        "[       OK ]",
        "[PASS",
        "[ok",
        "[pass",
        "(pass)",
    ];
    const ENDS: &[&str] = &[
        " ok",
        " OK",
        " PASSED",
        " PASS",
        ": Passed",
        ": passed",
        ": success",
        ": SUCCESS",
        "... passed",
        "...passed",
        "... Ok",
        "...ok",
        " = .",
        " ✔",
        " ✓",
        " [OK]",
        " [✔]",
        "| PASS |",
    ];
    // `Passed in:` introduces a value, and `expected an error, got ok` is no pass.
    (line.starts_with_any(STARTS) && !line.ends_with(':') && !line.starts_with("PASSW"))
        || (without_duration(line).ends_with_any(ENDS)
            && !is_failure(line)
            && !is_status(line)
            && !line.has_any(&["got ", "got: ", "ctual: ", "xpected: ", "but was"]))
}

/// HTTP's `200 OK`.
fn is_status(line: &str) -> bool {
    let code = line.strip_suffix(" OK").and_then(|rest| rest.rsplit(' ').next());
    code.is_some_and(|code| code.len() == 3 && code.parse::<u16>().is_ok())
}

/// A line without the `(12ms)`, `[0.5 s]` or `0.01s` at its end.
pub fn without_duration(line: &str) -> &str {
    // `prove --timer` also says how the time was spent.
    let line = line.strip_suffix(" CPU)").and_then(|it| it.cut_last(" (")).map_or(line, |(rest, _)| rest);
    let Some(rest) = line.trim_end_matches([')', ']']).strip_suffix('s') else { return line };
    let number = rest.strip_suffix(['m', 'u', 'µ', 'n']).unwrap_or(rest).trim_ascii_end();
    let before = number.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    let start = before.trim_end_matches([' ', '(', '[']);
    if before.len() < number.len() { start.strip_suffix(" in").unwrap_or(start) } else { line }
}

/// A line that reports one check as failed.
pub(super) fn is_failure(line: &str) -> bool {
    line.starts_with_any(&[
        "FAIL",
        "[FAIL",
        "(fail)",
        "not ok",
        "AssertionError",
        "✗",
        "[✗]",
        "✘",
        "✖",
        "❌",
        "× ",
        "✕",
    ])
}

/// A line that reports one check as skipped.
fn is_skip(line: &str) -> bool {
    let is_total = || {
        line.trim_start_matches(|it: char| !it.is_ascii_whitespace())
            .trim_start()
            .starts_with(char::is_numeric)
    };
    line.starts_with_any(&[
        "SKIP ",
        "SKIP:",
        "SKIPPED ",
        "[SKIP",
        "skip ",
        "skip:",
        "skipped ",
        "Skipped ",
        "skipping ",
        "Skipping ",
        "(skip)",
        "- [skip]",
        "UNSUPPORTED: ",
        "XFAIL",
        "IGNORED",
        "PENDING",
    ]) && !is_total()
        || line.ends_with_any(&[
            ": skipped",
            "... skipped",
            " SKIPPED",
            "  SKIP",
            "[SKIPPED]",
            "[ SKIP ]",
            "| SKIP |",
            "(skipped)",
            "[skipped]",
        ])
        || line.has_any(&[": Test skipped", " # SKIP", " # skip"])
        || heads_skips(line)
}

/// `Pending:`, `Ignored test:` or `Skipped Tests (2):`.
fn heads_skips(line: &str) -> bool {
    const WORDS: [&str; 5] = ["skipped", "ignored", "pending", "disabled", "unsupported"];
    let (first, rest) = line.split_once([' ', ':']).unwrap_or_default();
    line.ends_with(':')
        && (rest.is_empty() || rest.starts_with_any(&["test", "Test"]))
        && WORDS.iter().any(|word| word.eq_ignore_ascii_case(first))
}
