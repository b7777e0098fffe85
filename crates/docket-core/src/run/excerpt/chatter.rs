//! Lines that come and go with verbosity, caches and test order, and say nothing of a failure.

use crate::run::Outcome;
use crate::run::search::Search;

pub(super) fn is_chatter(line: &str) -> bool {
    is_drawing(line)
        || is_pass(line)
        || is_frame(line)
        || is_quoted_code(line)
        || (is_build_step(line) && !line.has_any(&[" failed", "error: ", " denied"]))
        || is_progress(line)
        || (is_warning(line) && !is_failure(line))
}

/// A line drawn across the page, which parts one test's report from the next.
pub(super) fn is_rule(line: &str) -> bool {
    line.len() >= 20 && line.bytes().all(|it| b"=-_~*".contains(&it))
}

/// A line from which on `+ text` is a difference, and not a command that a shell traces.
pub(super) fn opens_diff(line: &str) -> bool {
    line.starts_with_any(&["@@ -", "+++ ", "- ", "+ actual", "+ expected"])
}

/// `3c3` or `4,6d3`, which is all that plain `diff` puts above the lines that differ.
pub(super) fn opens_plain_diff(line: &str) -> bool {
    let is_range =
        |it: &str| it.starts_with(char::is_numeric) && it.bytes().all(|it| it.is_ascii_digit() || it == b',');
    line.len() < 16
        && line.split_once(['a', 'c', 'd']).is_some_and(|(old, new)| is_range(old) && is_range(new))
}

/// What a line says of one check.
pub(super) fn outcome(line: &str) -> Option<Outcome> {
    if is_skip(line) {
        Some(Outcome::Skipped)
    } else if is_pass(line) {
        Some(Outcome::Passed)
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
        "... passed",
        "...passed",
        "... Ok",
        "...ok",
        " = .",
        " ✔",
        " ✓",
        " [OK]",
    ];
    // `Passed in:` introduces a value, and `expected an error, got ok` is no pass.
    (line.starts_with_any(STARTS) && !line.ends_with(':') && !line.starts_with("PASSW"))
        || (without_duration(line).ends_with_any(ENDS)
            && !is_failure(line)
            && !line.has_any(&["got ", "got: ", "ctual: ", "xpected: ", "but was"]))
}

/// A line without the `(12ms)`, `[0.5 s]` or `0.01s` at its end.
fn without_duration(line: &str) -> &str {
    // `prove --timer` also says how the time was spent.
    let line = line.strip_suffix(" CPU)").and_then(|it| it.cut_last(" (")).map_or(line, |(rest, _)| rest);
    let Some(rest) = line.trim_end_matches([')', ']']).strip_suffix('s') else { return line };
    let number = rest.strip_suffix(['m', 'u', 'µ', 'n']).unwrap_or(rest).trim_ascii_end();
    let before = number.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    if before.len() < number.len() { before.trim_end_matches([' ', '(', '[']) } else { line }
}

/// A line that reports one check as failed.
pub(super) fn is_failure(line: &str) -> bool {
    line.starts_with_any(&["FAIL", "[FAIL", "(fail)", "not ok", "AssertionError", "✗", "✘", "✖", "❌"])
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
    ]) && !is_total()
        || line.ends_with_any(&[": skipped", "... skipped", " SKIPPED", "[SKIPPED]"])
}

/// What a test printed on the line of the dots, whose number follows the order of the tests.
pub(super) fn after_dots(line: &str) -> &str {
    if let Some(rest) = after_count(line).filter(|rest| rest.starts_with('#')) {
        return rest;
    }
    let marks = &line[..line.bytes().take_while(|it| b".+-FES*".contains(it)).count()];
    let rest = &line[marks.trim_end_matches(char::is_alphabetic).len()..];
    if marks.len() < line.len() && marks.has_any(&["...", "++++"]) && rest.starts_with(char::is_alphabetic) {
        rest
    } else {
        line
    }
}

/// What follows the count that `prove` keeps on a terminal: `t/fee.t .. 1/6`.
fn after_count(line: &str) -> Option<&str> {
    let (_, count) =
        line.cut(".. ").filter(|(file, _)| !file.trim_end_matches(['.', ' ']).has_any(&[": ", ", "]))?;
    let rest = count.trim_start_matches(|it: char| it.is_ascii_digit()).strip_prefix('/')?;
    Some(rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == '?').trim_start())
}

/// A dot or a letter for each test.
pub(super) fn is_dots(line: &str) -> bool {
    line.has(".") && line.bytes().all(|it| b".FESOP*".contains(&it))
}

/// `[]` and `""` have no letters either, but they are values.
fn is_drawing(line: &str) -> bool {
    let is_value = line.len() <= 4 && line.contains(['[', '{', '(', '"', '\'']);
    is_dots(line) || !(is_value || line.contains(char::is_alphanumeric))
}

/// A stack frame in the project's own code. It can be all that tells one check from another.
pub(super) fn is_own_frame(line: &str) -> bool {
    const FOREIGN: &[&str] = &[
        "node:",
        "node_modules",
        "/lib/",
        "/gems/",
        "/rustc/",
        "java.base/",
        "at org.junit",
        "at System.",
        "[C]",
    ];
    is_frame(line) && !line.has_any(FOREIGN)
}

fn is_frame(line: &str) -> bool {
    let has_place = || line.contains(['(', '<', '/']) || line.ends_with(|it: char| it.is_ascii_digit());
    (line.starts_with("at ") && !line.starts_with_any(&["at least", "at most", "at index"]) && has_place())
        || line.starts_with_any(&[
            "from /",
            "File \"",
            "--> ",
            "= note",
            "= help",
            "In file included",
            "stack traceback:",
        ])
        || line.has_any(&[": in function ", ": in main chunk"])
}

/// A compiler's `12 | code`, and the `| ^^^` under it.
fn is_quoted_code(line: &str) -> bool {
    let rest = line.trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ');
    rest.starts_with('|') && (rest.len() < line.len() || rest.has_any(&["^", "~~", "--"]))
}

/// The number in `12:` or `=> 12:` at the start of a line, and where that ends.
pub(super) fn gutter(line: &str) -> Option<(u64, usize)> {
    let (start, rest) = line.cut(":")?;
    let number: u32 = start.trim_start_matches(['=', '>', ' ']).parse().ok()?;
    (rest.is_empty() || rest.starts_with(' ')).then_some((number.into(), start.len() + 1))
}

fn is_build_step(line: &str) -> bool {
    const COMMANDS: &[&str] =
        &["cc ", "gcc ", "g++ ", "c++ ", "clang ", "clang++ ", "ld ", "ar ", "rm -", "mkdir ", "cd ", "$ "];
    const REPORTS: &[&str] = &[
        "Compiling ",
        "Building ",
        "Linking ",
        "Downloading ",
        "Downloaded ",
        "Installing ",
        "Finished ",
        "Collecting ",
        "Using cached ",
        "npm error A complete log",
        "npm ERR! A complete log",
        "npm notice",
        "##[",
        "[command]",
        "[Pipeline] ",
    ];
    let traced = line.strip_prefix("+ ").or_else(|| line.strip_prefix("++ "));
    traced.is_some_and(|it| it.starts_with(|it: char| it.is_ascii_lowercase() || "./[".contains(it)))
        || (line.starts_with("./") && !line.has(":") && !line.has_any(&[" is ", " has "]))
        || line.starts_with_any(COMMANDS)
        || line.starts_with_any(REPORTS)
        || line.has_any(&["ing directory ", "%] Buil", "%] Link"])
}

/// A runner's word on how it was started, on how far it has got, or on how long one test took.
fn is_progress(line: &str) -> bool {
    is_setting(line) || is_position(line) || is_timing(line)
}

fn is_setting(line: &str) -> bool {
    // Meson echoes a test's command, with a random value among its variables.
    let is_echo = line.starts_with(">>> ") && line.has("MALLOC_PERTURB_=");
    is_echo
        || (line.starts_with("Random") && line.has(" seed"))
        || line.starts_with_any(&["Run options:", "Started on "])
}

fn is_position(line: &str) -> bool {
    const REMARKS: &[&str] =
        &["Dubious, test returned", "ing test case \"", "ing test suite \"", "ing test module \""];
    let is_spinner = |first: char| ('\u{2801}'..='\u{28FF}').contains(&first);
    let is_tally =
        |rest: &str| rest.trim_start_matches(['.', ' ']).starts_with(char::is_numeric) && rest.has("/");
    line.starts_with(is_spinner)
        || line.cut(" .........").is_some_and(|(_, rest)| is_tally(rest))
        || (line.ends_with("..") && line.trim_end_matches('.').ends_with(' '))
        || line.ends_with("/?")
        || after_count(line) == Some("")
        || line.has_any(REMARKS)
}

fn is_timing(line: &str) -> bool {
    let is_seconds = |text: &str| text.has(".") && text.bytes().all(|it| it.is_ascii_digit() || it == b'.');
    let bracketed = line.strip_suffix(')').and_then(|it| it.cut_last(": ("));
    line.starts_with("[done in ")
        || line.ends_with_any(&[" s = F", " s = E", " s = S"])
        || line.cut(" s: ").is_some_and(|(time, _)| is_seconds(time))
        || bracketed
            .is_some_and(|(start, time)| is_seconds(time) && (start.is_empty() || start.ends_with('.')))
}

fn is_warning(line: &str) -> bool {
    line.starts_with_any(&["npm warn", "npm WARN"])
        || line.has_any(&["warning: ", "Warning: ", ": note: ", ": In function"])
}
