//! The search for lines that may be errors.

use super::sieve::Sieve;
use crate::testlog::search::alphanumeric_or;
use crate::testlog::wrappers::ci;

/// Finds the lines that may be errors, or a CI system's word on a step, with one search.
pub(super) struct Alarms(Sieve);

/// Parts of `WORDS`, mostly without their first letters so that one serves for both cases.
const STEMS: &[&str] = &[
    "rror", "RROR", "fail", "Fail", "FAIL", "atal", "FATAL", "ssertion", "xception", "anic", "raceback",
    "xpected", "ismatch", "annot", "denied", "borted", "ERR!", "SSERT", "got:", "got ", "issing",
];

const WORDS: &[&str] = &[
    "assert",
    "got",
    "missing",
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

const PHRASES: &[&str] = &[
    "Can't ",
    "can't ",
    "@@ -",
    "✗ ",
    "✘ ",
    "[✘]",
    "✖ ",
    "❌ ",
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
    "› exit ",
    "Exited with",
    ci::GITHUB_STEP,
    ci::GITHUB_CLEAN_UP,
    ci::GITLAB_SCRIPT,
    ci::TRAVIS_START,
];

impl Default for Alarms {
    fn default() -> Self {
        Self(Sieve::new(STEMS.iter().chain(PHRASES).chain(&ci::STOPPED).copied()))
    }
}

impl Alarms {
    /// Where the first alarming line of `text` starts.
    pub(super) fn first_line(&self, text: &str) -> Option<usize> {
        let mut from = 0;
        let at = loop {
            let (offset, pattern) = self.0.find(&text[from..])?;
            if pattern >= STEMS.len() || is_alarming_word(text, from + offset) {
                break from + offset;
            }
            from += offset + STEMS[pattern].len();
        };
        Some(memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |end| end + 1))
    }
}

/// Whole words only: `libgpg-error0`, `src/error.c` and `-Werror` alarm nobody.
fn is_alarming_word(text: &str, at: usize) -> bool {
    const LONGEST: usize = 100;
    const IS_IN_WORD: [bool; 256] = alphanumeric_or(b"_-./");
    let in_word = |byte: &&u8| IS_IN_WORD[usize::from(**byte)];
    let start = at - text.as_bytes()[..at].iter().rev().take(LONGEST).take_while(in_word).count();
    let end = at + text.as_bytes()[at..].iter().take(LONGEST).take_while(in_word).count();
    let mut word = &text.as_bytes()[start..end];
    while let [b'.' | b'-', rest @ ..] | [rest @ .., b'.' | b'-'] = word {
        word = rest;
    }
    WORDS.iter().any(|known| word.len() == known.len() && word.eq_ignore_ascii_case(known.as_bytes()))
        || word.last_chunk() == Some(b"Error")
        || word.last_chunk() == Some(b"Exception")
}
