//! The search for lines that may be errors.

use aho_corasick::packed::Searcher;

use super::job;

/// Finds the lines that may be errors, or a CI system's word on a step, with one vectorised search.
pub(super) struct Alarms(Option<Searcher>);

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
    "✗",
    "✘",
    "✖",
    "❌",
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
    job::GITHUB_STEP,
    job::GITHUB_CLEAN_UP,
    job::GITLAB_SCRIPT,
    job::TRAVIS_START,
];

impl Default for Alarms {
    fn default() -> Self {
        Self(Searcher::new(STEMS.iter().chain(PHRASES)))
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
                Some((at, STEMS.iter().chain(PHRASES).position(|pattern| text[at..].starts_with(pattern))?))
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
