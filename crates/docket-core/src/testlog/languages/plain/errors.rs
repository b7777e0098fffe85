//! Recognises the lines that may be errors.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::testlog::languages::signal;
use crate::text::AnyOf;

/// A line is an error if it has one of these as a whole word, in any case, or a word that ends in `Error` or `Exception`.
const WORDS: &[&str] = &[
    "aborted",
    "assert",
    "assertion",
    "cannot",
    "denied",
    "error",
    "errors",
    "expected",
    "fail",
    "failed",
    "failing",
    "fails",
    "failure",
    "failures",
    "fatal",
    "got",
    "mismatch",
    "missing",
    "panic",
    "panicked",
    "traceback",
];

/// What is searched for to find those words. A search that ignores case is several times slower.
const STEMS: &[&str] = &[
    "borted", "ssert", "SSERT", "annot", "denied", "rror", "RROR", "xpected", "fail", "Fail", "FAIL", "atal",
    "FATAL", "got:", "got ", "ismatch", "issing", "anic", "raceback", "xception",
];

/// A line is also an error if it has one of these anywhere.
const PHRASES: &[&str] = &[
    "Can't ",
    "can't ",
    "not found",
    "No such file",
    "not ok ",
    "undefined ",
    "timed out",
    "Segmentation",
    ": *** ",
    "exit code",
    "ERR!",
    "@@ -",
    "✗ ",
    "✘ ",
    "✖ ",
    "❌ ",
];

static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let search =
        AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(STEMS.iter().chain(PHRASES));
    search.expect("the words are far too few to overflow an automaton")
});

/// Returns the offset of the first word of error in a text of any number of lines.
pub(super) fn first_error(text: &str) -> Option<usize> {
    let mut matches = SEARCH.find_iter(text);
    let error =
        matches.find(|it| it.pattern().as_usize() >= STEMS.len() || is_error_word(word_at(text, it.start())));
    error.map(|it| it.start())
}

/// Paths and flags count as one word, so that `src/error.c` and `-Werror=all` are not errors.
fn word_at(text: &str, at: usize) -> &str {
    const LONGEST: usize = 100;
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/');
    let before = text[..at].bytes().rev().take(LONGEST).take_while(is_in_word).count();
    let after = text[at..].bytes().take(LONGEST).take_while(is_in_word).count();
    text[at - before..at + after].trim_matches(['.', '-'])
}

fn is_error_word(word: &str) -> bool {
    WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)) || word.ends_with_any(&["Error", "Exception"])
}

/// Whether an error says that a program, module or header is missing, or that the code did not compile.
pub(super) fn is_startup_error(line: &str) -> bool {
    line.contains_any(&[
        "command not found",
        ": not found",
        ".sh: No such file",
        ": .: cannot open",
        "No rule to make",
        "error while loading shared",
        "fatal error: ",
        ": error: ",
        "undefined reference",
        "SyntaxError",
        "ModuleNotFoundError",
        "ImportError",
        "No module named",
        "No matching distribution",
        "Cannot find module",
        "Cannot find package",
        "LoadError",
        "Can't locate",
        "ClassNotFoundException",
        "no required module provides",
        "missing go.sum entry",
    ])
}

/// Whether a runtime, a sanitizer or a shell prints this line only as a process dies.
pub(crate) fn is_fatal(line: &str) -> bool {
    line.strip_prefix("Node.js v").is_some_and(|version| !version.contains(' '))
        || line.starts_with_any(&[
            "Fatal Python error: ",
            "PHP Fatal error: ",
            "Error: Jest: Got error running",
        ])
        || (line.starts_with("SUMMARY: ")
            && line.contains("Sanitizer: ")
            && !line.contains("UndefinedBehavior"))
        || line.contains(" leaked mock object")
        || line.ends_with(", in collect_unraisable")
        || signal::reported_by_shell(line).is_some()
}

/// Whether a program that ends with this line has failed.
pub(crate) fn is_final_error(line: &str) -> bool {
    let line = line.strip_prefix("E ").map_or(line, str::trim_start);
    let first_word = line.split([':', ' ']).next().unwrap_or_default();
    first_word.ends_with_any(&["Error", "Exception"])
        || matches!(first_word, "FAIL" | "FAILED")
        || line.starts_with_any(&["error: ", "error[", "ERROR: ", "fatal: "])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_has_a_stem_and_counts_only_when_whole() {
        WORDS.iter().for_each(|word| assert!(first_error(&format!("it {word}: 1")).is_some(), "{word}"));
        assert_eq!(first_error("cc -Werror src/error.c libgpg-error0 forgot it"), None);
    }
}
