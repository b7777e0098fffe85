//! Why a Rust test failed, from what it printed. libtest and nextest both show this text.
//!
//! Known limit: A library that puts the backtrace in its error makes the reason depend on `RUST_BACKTRACE`.

use crate::testlog::languages::printed::Printed;
use crate::testlog::{Detail, Place, Reason};
use crate::text::AnyOf;

/// How color-eyre starts a panic, which then names no thread.
const HOOKED_PANIC: &str = "The application panicked (crashed).";
/// All that assert2, googletest and `panic_any` fail with. Why has been printed before.
const WORDLESS: [&str; 4] =
    ["assertion failed", "check failed", "Error: See failure output above", "Box<dyn Any>"];
/// What is in the last panic of proptest and of quickcheck.
const SHRUNK: [&str; 2] = ["minimal failing input: ", "[quickcheck] TEST FAILED"];

/// Picks the panic messages, or the returned error, out of one test's output.
#[derive(Default)]
pub(crate) struct Panics {
    reason: Reason,
    in_message: bool,
    /// Before Rust 1.73 the message is quoted, and its location follows it.
    is_quoted: bool,
    /// Where the first panic was, unless that is in a library.
    file: Option<String>,
    /// The last line of a doctest's program, which can exit without a panic.
    last_line: Option<String>,
    /// A hook has printed the panic, with a label before its message and its place.
    is_hooked: bool,
    /// Where the latest panic starts in the message.
    latest: usize,
    printed: Printed,
}

impl Panics {
    /// The thread, and what follows "panicked at ", in `thread 'name' (7) panicked at src/lib.rs:3:5:`.
    pub(crate) fn start(line: &str) -> Option<(&str, &str)> {
        let (thread, rest) = line.strip_prefix("thread '")?.split_once("' ")?;
        Some((thread, rest.split_once("panicked at ")?.1))
    }

    /// Whether the line starts a failure and does not say whose.
    pub(crate) fn is_anonymous_start(line: &str) -> bool {
        is_returned_error(line) || line == HOOKED_PANIC
    }

    pub(crate) fn read(&mut self, line: &str) {
        let line = line.trim_start();
        if line == HOOKED_PANIC {
            (self.in_message, self.is_hooked, self.latest) = (true, true, self.message().len());
        } else if let Some(message) = line.strip_prefix("Message:").filter(|_| self.is_hooked) {
            self.reason.push(message);
        } else if let Some(place) = line.strip_prefix("Location: ").filter(|_| self.is_hooked) {
            self.note_file(place);
            self.in_message = false;
        } else if let Some((_, rest)) = Self::start(line) {
            self.latest = self.message().len();
            (self.in_message, self.is_quoted) = (true, rest.starts_with('\''));
            if let Some(message) = rest.strip_prefix('\'') {
                self.read_message(message);
            } else {
                self.note_file(rest);
                // On a terminal, a line that just fills the width runs into the next.
                rest.split_once(": ").into_iter().for_each(|(_, message)| self.read_message(message));
            }
        } else if ends_message(line) {
            self.in_message = false;
        } else if let Some(note) = line.strip_prefix("note: ").filter(|note| note.contains("panic")) {
            // `should_panic` was disappointed. Newer versions add where, which is only a line number.
            self.reason.push(note.split_once(" at ").map_or(note, |(note, _)| note));
            self.in_message = true;
        } else if self.in_message || is_returned_error(line) || is_compile_error(line) {
            // expect-test prints its diff under that line, and then panics without a word.
            self.in_message |= is_returned_error(line) || line.starts_with("error: expect test failed");
            self.read_message(line);
        } else if let Some(label) = super::label(line).filter(|_| self.reason.message().starts_with("error"))
        {
            self.reason.push_detail(Detail::Explanation, label);
        } else if line.starts_with("Test executable failed") {
            self.last_line = Some(String::new());
        } else if let Some(last_line) = self.last_line.as_mut().filter(|_| !line.is_empty()) {
            line.clone_into(last_line);
        } else {
            self.read_printed(line);
        }
    }

    /// Takes a line that is the test's own.
    pub(crate) fn read_printed(&mut self, line: &str) {
        if let Some((_, change)) = line.split_once('│').filter(|(_, rest)| rest.starts_with(['+', '-'])) {
            // insta's panic only names the snapshot.
            self.reason.push_detail(Detail::Diff, change);
        } else if self.reason.is_empty() {
            self.printed.read(line);
        }
    }

    /// Takes a line that got past the capture while only this test ran.
    pub(crate) fn read_uncaptured(&mut self, line: &str) {
        self.printed.is_uncaptured = true;
        self.read_printed(line.trim_start());
    }

    /// Takes a line from among the output of all tests, if it is in the list under a returned error.
    pub(crate) fn read_causes(&mut self, line: &str) {
        self.in_message &= matches!(line, "" | "Caused by:") || line.starts_with("    ");
        if self.in_message {
            self.reason.push(line);
        }
    }

    fn read_message(&mut self, line: &str) {
        let is_location =
            |text: &str| text.contains(".rs:") && text.ends_with(|it: char| it.is_ascii_digit());
        match line.rsplit_once("', ").filter(|(_, rest)| self.is_quoted && is_location(rest)) {
            Some((message, place)) => {
                self.reason.push(message);
                self.note_file(place);
                self.in_message = false;
            }
            None => self.reason.push(line),
        }
    }

    fn note_file(&mut self, place: &str) {
        // Cargo gives the workspace's own files relative paths.
        let is_own = |file: &str| !file.starts_with(['/', '\\', '<']) && !file.contains(':');
        if let Some((file, _)) =
            place.split_once(".rs:").filter(|(file, _)| self.file.is_none() && is_own(file))
        {
            self.file = Some(file.replace('\\', "/") + ".rs");
        }
    }

    pub(crate) fn message(&self) -> &str {
        self.reason.message()
    }

    pub(crate) fn is_in_message(&self) -> bool {
        self.in_message
    }

    pub(crate) fn finish(mut self) -> Reason {
        // A property test panics at each failing input that it comes across, and last with the smallest.
        if let Some(last) = self.message().get(self.latest..).filter(|it| it.contains_any(&SHRUNK)) {
            self.reason = last.lines().take_while(|line| !line.starts_with("successes: ")).collect();
        }
        self.file.iter().for_each(|file| self.reason.locate(Place::CodeFile, file));
        if is_bare(self.message()) {
            self.printed.add_complaints_to(&mut self.reason);
        } else if self.message().ends_with(".success()") {
            self.printed.add_last_line_to(&mut self.reason);
        } else if WORDLESS.contains(&self.message()) {
            self.printed.add_last_lines_to(&mut self.reason);
        } else if self.reason.is_empty() {
            self.reason = Reason::unseen();
            match self.last_line {
                Some(last_line) => self.reason.push_detail(Detail::LastWords, &last_line),
                // A panic hook of the project's own may have printed anything.
                None => self.printed.add_last_lines_to(&mut self.reason),
            }
        }
        self.reason
    }
}

/// Whether it is what `assert!(all_ok)` or `panic!()` says, at the end of a table of cases.
fn is_bare(message: &str) -> bool {
    let is_word =
        |text: &str| text.trim_start_matches('!').bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    message == "explicit panic" || message.strip_prefix("assertion failed: ").is_some_and(is_word)
}

/// eyre starts on the next line.
fn is_returned_error(line: &str) -> bool {
    line.starts_with("Error: ") || line == "Error:"
}

fn ends_message(line: &str) -> bool {
    line.starts_with_any(&[
        "note: run with `RUST_BACKTRACE",
        "note: Run with `RUST_BACKTRACE",
        "note: Some details",
        "stack backtrace:",
        "Stack backtrace:",
        "Backtrace omitted. ",
    ]) || line.contains("━ BACKTRACE ━")
}

/// A doctest can fail to compile.
fn is_compile_error(line: &str) -> bool {
    line.starts_with("error[E") || (line.starts_with("error: ") && !line.starts_with("error: aborting"))
}
