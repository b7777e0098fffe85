//! Lines that come and go with verbosity, caches and test order, and say nothing of a failure.

use super::marks::{is_failure, is_pass, without_duration};
use crate::testlog::search::Search;

pub(super) fn is_chatter(line: &str) -> bool {
    is_drawing(line)
        || is_pass(line)
        || is_frame(line)
        || is_quoted_code(line)
        || (is_build_step(line) && !line.has_any(&[" failed", "error: ", " denied"]))
        || is_progress(line)
        || is_shadow_memory(line)
        || (is_warning(line) && !is_failure(line))
}

/// A row of AddressSanitizer's map around a bad address, which shifts with the address.
fn is_shadow_memory(line: &str) -> bool {
    let row = line.trim_start_matches("=>").strip_prefix("0x").and_then(|row| row.cut(":"));
    row.is_some_and(|(address, bytes)| {
        address.len() >= 12 && bytes.trim_end_matches(']').len() == 16 * " 00".len()
    })
}

/// A line drawn across the page, which parts one test's report from the next.
pub(super) fn is_rule(line: &str) -> bool {
    line.len() >= 20 && line.chars().all(|it| "=-_~*─━═".contains(it))
}

/// A line from which on `+ text` is a difference, and not a command that a shell traces.
pub(super) fn opens_diff(line: &str) -> bool {
    line.starts_with_any(&["@@ -", "+++ ", "- ", "+ actual", "+ expected"]) && !is_lone_duration(line)
        // pre-commit's notes on a hook.
        && !line.starts_with_any(&["- hook id: ", "- duration: ", "- exit code: "])
}

/// `3c3` or `4,6d3`, which is all that plain `diff` puts above the lines that differ.
pub(super) fn opens_plain_diff(line: &str) -> bool {
    let is_range =
        |it: &str| it.starts_with(char::is_numeric) && it.bytes().all(|it| it.is_ascii_digit() || it == b',');
    line.len() < 16
        && line.split_once(['a', 'c', 'd']).is_some_and(|(old, new)| is_range(old) && is_range(new))
}

/// A line without what is drawn around it, which follows the terminal's width and the order of the tests.
pub(super) fn bare(line: &str) -> &str {
    let is_stroke = |it: char| it == ' ' || ('\u{2500}'..='\u{257F}').contains(&it);
    let branch = line.trim_start_matches(|it| is_stroke(it) || "|+'`-".contains(it));
    let inside = line.trim_matches(is_stroke);
    // A test may well assert a drawing, so only a result's branch, a title's rule and a wide frame go.
    if line[..line.len() - branch.len()].ends_with_any(&["─ ", "-- "])
        && branch.has_any(&["✔", "✘", "[OK]", "[X]"])
    {
        branch
    } else if line.ends_with_any(&["──────", "══════", "   │"]) && !inside.contains('│') && !inside.is_empty()
    {
        inside
    } else if line.starts_with("nox > * ") {
        // nox gives a session's time only if it was a second or more.
        line.cut(", took ").map_or(line, |(result, _)| result)
    } else {
        after_dots(line)
    }
}

/// What a test printed on the line of the dots, whose number follows the order of the tests.
fn after_dots(line: &str) -> &str {
    if let Some(rest) = after_count(line).filter(|rest| rest.starts_with('#')) {
        return rest;
    }
    let marks = &line[..line.bytes().take_while(|it| b".+-FES*".contains(it)).count()];
    let rest = &line[marks.trim_end_matches(char::is_alphabetic).len()..];
    if !marks.is_empty() && !marks.contains(['+', '-', '*']) && line[marks.len()..].starts_with("  ") {
        // It is indented, which only shows behind a mark.
        line[marks.len()..].trim_ascii_start()
    } else if marks.len() < line.len()
        && marks.has_any(&["..", "++++"])
        && rest.starts_with(char::is_alphabetic)
    {
        rest
    } else {
        line
    }
}

/// What follows the count that `prove` keeps on a terminal: `t/fee.t .. 1/6`.
fn after_count(line: &str) -> Option<&str> {
    let (_, count) =
        line.cut(".. ").filter(|(file, _)| !file.trim_end_matches(['.', ' ']).has_any(&[": ", ", "]))?;
    // A note can come before the first count does.
    if count.starts_with("# ") {
        return Some(count);
    }
    let rest = count.trim_start_matches(|it: char| it.is_ascii_digit()).strip_prefix('/')?;
    Some(rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == '?').trim_start())
}

/// A dot or a letter for each test.
pub(super) fn is_dots(line: &str) -> bool {
    let marks = if line.has("...") { ".·FESOP*-UAx" } else { ".·FESOP*" };
    line.contains(['.', '·']) && line.chars().all(|it| marks.contains(it))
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
    let is_a_row =
        || rest[1..].has(" | ") || (rest.contains(char::is_numeric) && !rest.contains(char::is_alphabetic));
    rest.starts_with('|') && ((rest.len() < line.len() && !is_a_row()) || rest.has_any(&["^", "~~", "--"]))
}

/// The number in `12:` or `=> 12:` at the start of a line, and where that ends.
pub(super) fn gutter(line: &str) -> Option<(u64, usize)> {
    let (start, rest) = line.cut(":")?;
    let number: u32 = start.trim_start_matches(['=', '>', ' ']).parse().ok()?;
    (rest.is_empty() || rest.starts_with(' ')).then_some((number.into(), start.len() + 1))
}

/// The code in `12 let fee = 1`, under an error at `fee.ts:12:5`.
pub(super) fn quoted_below<'a>(error: &str, line: &'a str) -> Option<&'a str> {
    let (number, code) = line.cut(" ")?;
    let mut place = error.cut(" ")?.0.split(':').skip(1);
    (number.parse::<u32>().is_ok() && place.next()? == number && place.next().is_some()).then_some(code)
}

fn is_build_step(line: &str) -> bool {
    const COMMANDS: &[&str] =
        &["cc ", "gcc ", "g++ ", "c++ ", "clang ", "clang++ ", "ld ", "ar ", "rm -", "mkdir ", "cd "];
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
        || line.strip_prefix("./").is_some_and(is_a_command)
        || line.starts_with_any(COMMANDS)
        // Automake's silent rules, and the kernel's.
        || line.starts_with_any(&["CC    ", "CXX    ", "CCLD    ", "CXXLD    ", "LD    ", "AR    "])
        || (line.starts_with("make") && line.has_any(&["' is up to date.", ": Nothing to be done for "]))
        || line.strip_prefix("$ ").is_some_and(|command| !command.starts_with(char::is_numeric))
        || line.starts_with_any(REPORTS)
        || line.has_any(&["ing directory ", "%] Buil", "%] Link", "*** Waiting for unfinished jobs"])
}

/// A traced command of the kind that a script runs on its way out, whatever went wrong.
pub(super) fn is_clean_up(line: &str) -> bool {
    const COMMANDS: &[&str] =
        &["exit", "return", "false", "rm", "rmdir", "kill", "wait", "trap", "set", "cd", "popd", "cleanup"];
    // `PS4` may put a time and a place before it.
    let is_command = |word: &&str| !word.ends_with(':') && !word.starts_with(char::is_numeric);
    let command = line.strip_prefix("+ ").and_then(|it| it.split(' ').find(is_command));
    command.is_some_and(|it| COMMANDS.contains(&it) || it.ends_with_any(&["=0", "=1"]))
}

/// As opposed to a file in a list, or a sentence about one.
fn is_a_command(line: &str) -> bool {
    const PROGRAMS: &[&str] = &[".sh", ".py", ".pl", ".rb", ".exe", ".out", ".bin", ".test"];
    let is_a_file = !line.has(" ") && line.rsplit('/').next().is_some_and(|name| name.has("."));
    !line.has_any(&[":", " is ", " has "]) && (!is_a_file || line.ends_with_any(PROGRAMS))
}

/// Below such a line is a value, whatever that looks like.
pub(super) fn introduces_a_value(line: &str) -> bool {
    const LABELS: [&str; 10] =
        ["got", "actual", "received", "found", "have", "left", "right", "expected", "want", "but was"];
    line.strip_suffix(':').is_some_and(|label| LABELS.iter().any(|known| known.eq_ignore_ascii_case(label)))
}

/// A runner's word on how it was started, on how far it has got, or on how long one test took.
fn is_progress(line: &str) -> bool {
    is_setting(line) || is_position(line) || is_timing(line)
}

fn is_setting(line: &str) -> bool {
    const STARTS: &[&str] = &[
        "--seed",
        "Run options:",
        "Started on ",
        "Started by ",
        "Obtained Jenkinsfile from ",
        "Checking out Revision ",
        "You have skipped tests. Run",
        "RNG of ",
        "This run has ID ",
        "Run ID: ",
        "Running on seed ",
        "Using seed ",
    ];
    // Meson echoes a test's command, with a random value among its variables.
    let is_echo = line.starts_with(">>> ") && line.has("MALLOC_PERTURB_=");
    let is_parallelism = line.starts_with_any(&["Using ", "Running ", "running "])
        && line.ends_with_any(&[" threads", " jobs", " workers", " processes"]);
    is_echo
        || is_parallelism
        // Jenkins's agent and workspace.
        || (line.starts_with("Running on ") && line.has(" in /"))
        || (line.starts_with_any(&["Random", "Test order", "Shuffl"]) && line.has(" seed"))
        || line.has_any(&[" random seed: ", " random seed is ", " random seed = "])
        || line.starts_with_any(STARTS)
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
        || line.ends_with_any(&["/?", "]─"])
        // Wireit's, once a second.
        || (line.has("% [") && line.has(" running] "))
        || after_count(line) == Some("")
        || line.has_any(REMARKS)
}

fn is_timing(line: &str) -> bool {
    let is_seconds = |text: &str| text.has(".") && text.bytes().all(|it| it.is_ascii_digit() || it == b'.');
    let bracketed = line.strip_suffix(')').and_then(|it| it.cut_last(": ("));
    let labelled = line.cut(": ").filter(|(label, _)| ["Duration", "Time", "Elapsed"].contains(label));
    line.starts_with_any(&["[done in ", "nox > Ran ", "- duration: ", "Time:    "])
        || (line.starts_with("nox > Session ") && line.has(" was successful"))
        // GNU time's two lines.
        || line.ends_with_any(&["maxresident)k", ")pagefaults 0swaps"])
        || is_lone_duration(line)
        || labelled.is_some_and(|(_, time)| time.has(".") && without_duration(time).is_empty())
        || line.ends_with_any(&[" s = F", " s = E", " s = S"])
        || line.cut(" s: ").is_some_and(|(time, _)| is_seconds(time))
        || bracketed
            .is_some_and(|(start, time)| is_seconds(time) && (start.is_empty() || start.ends_with('.')))
}

/// The end of a test's line, `TEST(Shop, fee) - 0 ms`, where its failure came between.
fn is_lone_duration(line: &str) -> bool {
    line.strip_prefix("- ").and_then(|it| it.strip_suffix(" ms")).is_some_and(|it| it.parse::<u32>().is_ok())
}

pub(super) fn is_warning(line: &str) -> bool {
    line.starts_with_any(&["npm warn", "npm WARN"])
        || line.has_any(&["warning: ", "Warning: ", ": note: ", ": In function"])
}
