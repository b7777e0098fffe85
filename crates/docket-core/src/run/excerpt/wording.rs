//! How programs in general word their errors, and their chatter.

use aho_corasick::packed::Searcher;

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

fn contains_any(line: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| line.contains(part))
}

/// Finds the lines that may be errors, or a CI system's word on a step, with one vectorised search.
pub(super) struct Alarms(Option<Searcher>);

/// Parts of `WORDS`, mostly without their first letters so that one serves for both cases.
const STEMS: [&str; 17] = [
    "rror", "RROR", "fail", "Fail", "FAIL", "atal", "FATAL", "ssertion", "xception", "anic", "raceback",
    "xpected", "ismatch", "annot", "denied", "borted", "ERR!",
];

const WORDS: [&str; 19] = [
    "error",
    "errors",
    "err",
    "fail",
    "fails",
    "failed",
    "failing",
    "failure",
    "failures",
    "fatal",
    "assertion",
    "panic",
    "panicked",
    "traceback",
    "expected",
    "mismatch",
    "cannot",
    "denied",
    "aborted",
];

const PHRASES: [&str; 12] = [
    "not found",
    "No such file",
    "not ok ",
    "Segmentation",
    "undefined ",
    ": *** ",
    "timed out",
    "TIMEOUT",
    "exit code",
    "exited with",
    "Exited with",
    STEP_START,
];

const STEP_START: &str = "##[group]Run ";

impl Default for Alarms {
    fn default() -> Self {
        Self(Searcher::new(STEMS.iter().chain(&PHRASES)))
    }
}

impl Alarms {
    /// Where the first alarming line of `text` starts.
    pub(super) fn first_line(&self, text: &str) -> Option<usize> {
        let mut from = 0;
        let at = loop {
            let (offset, pattern) = self.find(&text[from..])?;
            if pattern >= STEMS.len() || is_alarming_word(text, from + offset) {
                break from + offset;
            }
            from += offset + STEMS[pattern].len();
        };
        Some(memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |end| end + 1))
    }

    /// The place and number of the first pattern in `text`.
    fn find(&self, text: &str) -> Option<(usize, usize)> {
        match &self.0 {
            Some(searcher) => searcher.find(text).map(|found| (found.start(), found.pattern().as_usize())),
            // This processor has no suitable vector instructions.
            None => text.char_indices().find_map(|(at, _)| {
                Some((at, STEMS.iter().chain(&PHRASES).position(|pattern| text[at..].starts_with(pattern))?))
            }),
        }
    }
}

/// Whole words only: `libgpg-error0`, `src/error.c` and `-Werror` alarm nobody.
fn is_alarming_word(text: &str, at: usize) -> bool {
    const LONGEST: usize = 100;
    let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-./".contains(byte);
    let start = at - text.as_bytes()[..at].iter().rev().take(LONGEST).take_while(in_word).count();
    let end = at + text.as_bytes()[at..].iter().take(LONGEST).take_while(in_word).count();
    let word = text[start..end].trim_matches(['.', '-']);
    WORDS.iter().any(|known| word.eq_ignore_ascii_case(known))
        || word.ends_with("Error")
        || word.ends_with("Exception")
}

pub(super) fn is_step_start(line: &str) -> bool {
    line.starts_with(STEP_START)
}

/// Lines that come and go with verbosity, caches and test order, and say nothing of a failure.
pub(super) fn is_chatter(line: &str) -> bool {
    const BUILD_STEPS: &[&str] = &[
        "cc ",
        "gcc ",
        "g++ ",
        "c++ ",
        "clang ",
        "clang++ ",
        "ld ",
        "ar ",
        "rm -",
        "mkdir ",
        "cd ",
        "+ ",
        "$ ",
        "Compiling ",
        "Building ",
        "Linking ",
        "Downloading ",
        "Downloaded ",
        "Installing ",
        "Finished ",
        "Collecting ",
        "Run options:",
        "npm error A complete log",
        "npm ERR! A complete log",
        "npm warn",
        "npm WARN",
        "npm notice",
        "##[",
        "[command]",
    ];
    const FRAMES: &[&str] = &["at ", "from /", "File \"", "--> ", "= note", "= help", "In file included"];
    const PASSES: &[&str] =
        &["ok ", "ok:", "OK ", "PASS", "pass:", "Passed ", "✓", "✔", "[ OK", "[PASS", "[ok"];
    let is_drawing = !line.contains(char::is_alphanumeric)
        || (line.contains('.') && line.bytes().all(|it| b".FES".contains(&it)));
    let is_code = line.trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ').starts_with('|');
    let is_echoed_command = line.starts_with("./") && !line.contains(':');
    let is_diff = line.starts_with("+ ")
        && !line[2..].starts_with(|it: char| it.is_ascii_lowercase() || it == '.' || it == '/');
    is_drawing
        || is_code
        || is_echoed_command
        || (starts_with_any(line, BUILD_STEPS) && !is_diff)
        || starts_with_any(line, FRAMES)
        || starts_with_any(line, PASSES)
        || [" ok", " OK", " PASSED", " PASS", " = ."].iter().any(|end| line.ends_with(end))
        || contains_any(
            line,
            &["warning: ", "Warning: ", ": note: ", ": In function", "ing directory ", "%] Buil", "%] Link"],
        )
}

pub(super) fn is_make_failure(line: &str) -> bool {
    starts_with_any(line, &["make", "gmake"]) && line.contains(": *** ")
}

/// A wrapper's report that something inside it failed.
pub(super) fn is_epilogue(line: &str) -> bool {
    (is_make_failure(line) && crash(line).is_none() || line.ends_with("] Aborted"))
        || starts_with_any(
            line,
            &["npm ERR!", "npm error", "ninja: build stopped", "error Command failed", "Traceback "],
        )
}

/// The exit code in a CI system's line about a step or job.
pub(super) fn job_exit(line: &str) -> Option<i32> {
    let rest = match line.as_bytes().first()? {
        b'P' => line.strip_prefix("Process completed with exit code "),
        b'B' => line.strip_prefix("Bash exited with code '"),
        b'D' => line.strip_prefix("Done. Your build exited with "),
        b'T' if line.starts_with("The command \"") => {
            line.rsplit_once(" exited with ").map(|(_, rest)| rest).filter(|rest| *rest != "0.")
        }
        b'E' => [
            "ERROR: Job failed: exit code ",
            "ERROR: script returned exit code ",
            "Exited with code exit status ",
            "Error: Process completed with exit code ",
        ]
        .iter()
        .find_map(|start| line.strip_prefix(start)),
        _ => None,
    }?;
    rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}

/// A line that a program prints as it gives up.
pub(super) fn is_final_error(line: &str) -> bool {
    let line = line.strip_prefix("E ").map_or(line, str::trim_start);
    let first_word = line.split([':', ' ']).next().unwrap_or_default();
    first_word.ends_with("Error")
        || first_word.ends_with("Exception")
        || matches!(first_word, "FAIL" | "FAILED")
// Node.js signs off with its version only when it dies of an uncaught error.
|| line.starts_with("Node.js v")
        || starts_with_any(
            line,
            &["error: ", "error[", "ERROR: ", "fatal: ", "npm ERR!", "npm error", "ninja: build stopped"],
        )
        || is_startup_error(line)
        || crash(line).is_some()
}

pub(super) fn is_startup_error(line: &str) -> bool {
    contains_any(
        line,
        &[
            "command not found",
            ": not found",
            "ModuleNotFoundError",
            "ImportError",
            "SyntaxError",
            "No module named",
            "Cannot find module",
            "LoadError",
            "fatal error: ",
            ": error: ",
            "undefined reference",
            "No rule to make",
            "error while loading shared",
        ],
    )
}

pub(super) fn crash(line: &str) -> Option<&'static str> {
    let line = line.trim_end_matches(" (core dumped)");
    let signals =
        ["Segmentation fault", "Aborted", "Bus error", "Illegal instruction", "Floating point exception"];
    signals.into_iter().find(|signal| line.ends_with(signal) || line.contains(&format!(" {signal}  ")))
}
