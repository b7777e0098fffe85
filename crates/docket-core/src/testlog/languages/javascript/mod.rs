//! What the JavaScript runners have in common.

mod crash;
pub(crate) mod inspected;
pub(crate) mod mocha;
pub(crate) mod node_test;
mod stack;
pub(crate) mod vitest;

pub(crate) use self::crash::Crash;
pub(crate) use self::stack::{
    is_cause, is_excerpt, is_frame, locate, opens_properties, thrown, without_call_log, without_stack,
};

use crate::testlog::ErrorKind;
use crate::testlog::clean::indent;

/// The titles of the suites around a test, in a listing that shows nesting by indentation.
#[derive(Default)]
pub(crate) struct Outline {
    /// The titles, joined.
    path: String,
    /// The indentation of each title, and the length of the path before it.
    levels: Vec<(usize, usize)>,
}

impl Outline {
    pub(crate) fn enter(&mut self, indent: usize, separator: &str, title: &str) {
        self.around(indent);
        self.levels.push((indent, self.path.len()));
        self.path.extend([if self.path.is_empty() { "" } else { separator }, title]);
    }

    /// Leaves the suites that a line with this indentation is outside of, and gives the others.
    pub(crate) fn around(&mut self, indent: usize) -> &str {
        while let Some((_, length)) = self.levels.pop_if(|(level, _)| *level >= indent) {
            self.path.truncate(length);
        }
        &self.path
    }

    pub(crate) fn depth(&self) -> usize {
        self.levels.len()
    }
}

/// The indentation and the title in a suite's line. A level is two spaces, so an odd one is the title's own.
pub(crate) fn split_suite(line: &str) -> (usize, &str) {
    let depth = indent(line) / 2 * 2;
    (depth, &line[depth..])
}

/// `15ms`, `15 ms`, `1.5s` or `2m`.
pub(crate) fn is_duration(text: &str) -> bool {
    let unit = text.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
    unit.len() < text.len() && matches!(unit.trim_ascii_start(), "ms" | "s" | "m" | "h")
}

/// The title and the duration in `adds up (15 ms)`.
pub(crate) fn split_duration(text: &str) -> (&str, Option<&str>) {
    let timed = || {
        let (title, duration) = text.strip_suffix(')')?.rsplit_once('(')?;
        // A line without a duration has lost the title's trailing spaces too.
        Some((title.strip_suffix(' ')?.trim_ascii_end(), Some(duration))).filter(|_| is_duration(duration))
    };
    timed().unwrap_or((text, None))
}

/// `TypeError [ERR_INVALID_URL]: Invalid URL` without its code, and the code. Node.js adds it to an error's stack,
/// so reporters that print the name and the message do not show it.
pub(crate) fn split_code(heading: &str) -> Option<(String, &str)> {
    let (name, message) = heading.split_once(": ")?;
    let (name, code) = name.strip_suffix(']')?.split_once(" [")?;
    (!name.contains(' ')).then(|| ([name, ": ", message].concat(), code))
}

pub(crate) fn is_script(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| {
        matches!(extension, "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" | "coffee")
    })
}

/// Jest and Vitest word a failed tear-down as they do a file that did not load. Only the code excerpt shows
/// that no test was kept from running.
pub(crate) fn suite_error_kind<'a>(lines: impl Iterator<Item = &'a str>) -> ErrorKind {
    let mut above = Vec::new();
    for line in lines {
        if stack::is_caret(line) {
            // What follows the caret is not around the statement that failed.
            let statement =
                above.pop().map(|it: &str| &it[..it.floor_char_boundary(line.len() + "afterAll(".len())]);
            let mut hooks = above.into_iter().chain(statement).filter_map(|line| line.rsplit_once("All("));
            let is_tear_down = hooks.next_back().is_some_and(|(hook, _)| hook.ends_with("after"));
            return if is_tear_down { ErrorKind::Other } else { ErrorKind::Load };
        }
        above.push(line);
    }
    ErrorKind::Load
}
