//! The reason in a `<failure>` or `<error>`, whose text is in the style of whichever runner wrote it.

use crate::testlog::clean::drawn;
use crate::testlog::languages::origin::Origin;
use crate::testlog::languages::python::{Traceback, section};
use crate::testlog::languages::rust::panic::Panics;
use crate::testlog::languages::xml::{Event, Text};
use crate::testlog::languages::{cpp, go, javascript, jvm, php, rust};
use crate::testlog::{Detail, Reason};
use crate::text::AnyOf;

#[derive(Default)]
pub(super) struct Failure {
    pub(super) message: String,
    kind: String,
    text: Text,
    /// The text is all that the test printed.
    is_output: bool,
    /// The test's stdout and stderr, once they have started. nextest's own text is only the last panic.
    streams: [Option<Text>; 2],
}

impl Failure {
    pub(super) fn new(message: &str, kind: &str) -> Self {
        Self {
            message: without_colour(before_captured(message)).trim().into(),
            kind: kind.into(),
            ..Self::default()
        }
    }

    pub(super) fn of_output() -> Self {
        Self { is_output: true, ..Self::default() }
    }

    pub(super) fn says_nothing(&self) -> bool {
        matches!(&*self.message, "" | "Failed") && self.text.start().is_empty()
    }

    pub(super) fn is_nextests(&self) -> bool {
        self.kind.starts_with("test failure")
    }

    /// Says that the text to come is the test's stdout, or its stderr.
    pub(super) fn start_stream(&mut self, is_stderr: bool) {
        self.streams[usize::from(is_stderr)] = Some(Text::default());
    }

    pub(super) fn add_text(&mut self, event: &Event<'_>) {
        self.streams.iter_mut().flatten().next_back().unwrap_or(&mut self.text).add(event);
    }

    pub(super) fn is_json(&self) -> bool {
        self.text.start().starts_with(b"{")
    }

    pub(super) fn is_traceback(&self) -> bool {
        self.text.start().starts_with(b"Traceback (")
    }

    pub(super) fn reason(&self, test: &str, is_pytest: bool) -> Reason {
        if self.is_nodes_stand_in() {
            return Reason::unseen();
        }
        if let [Some(stdout), Some(stderr)] = &self.streams {
            return rust::process::reason_in(
                test,
                &[stdout, stderr].map(|text| without_colour(&text.decoded())),
            );
        }
        let text = without_colour(&self.text.decoded());
        let text = before_captured(&text);
        let has_line = |wanted: fn(&str) -> bool| text.lines().any(wanted);
        let is_python = is_pytest
            || text.trim_start().lines().next().is_some_and(Traceback::is_start)
            || (text.contains(".py:") && has_line(|line| line.starts_with("E   ")));
        let mut reason = if is_python {
            let marked: Vec<_> = self.message.lines().map(|line| format!("E {line}")).collect();
            section::reason_in(text.lines()).or_else(|| section::reason_in(marked.iter().map(String::as_str)))
        } else if has_line(|line| Panics::start(line.trim_start()).is_some()) {
            let mut panics = Panics::default();
            text.lines().for_each(|line| panics.read(line));
            Some(panics.finish())
        } else if self.is_output {
            cpp::failures_in(text)
        } else {
            go::quoted::reason_in(test, text)
        }
        .unwrap_or_else(|| self.general_reason(text));
        if let Some(overflow) = self.text.overflow() {
            reason.push(&overflow.to_string());
        }
        reason.or_unseen()
    }

    /// node:test leaves out why a file died or a suite's hook failed, and words every such failure alike.
    fn is_nodes_stand_in(&self) -> bool {
        self.kind == "cancelledByParent" || (self.kind == "testCodeFailure" && self.message == "test failed")
    }

    /// The text, and before it whatever the attributes add.
    fn general_reason(&self, text: &str) -> Reason {
        let mut reason = Reason::default();
        let mut text = text.trim_start();
        // jest-junit has no attributes, and shows the type only along with the stack.
        if let Some((kind, rest)) = text.split_once(": ")
            && self.message.is_empty()
            && self.kind.is_empty()
            && kind.ends_with("Error")
            && kind.chars().all(char::is_alphanumeric)
        {
            reason.push_detail(Detail::ErrorType, &format!("({kind})"));
            text = rest;
        }
        // Some writers drop or change the line ends in an attribute, and node:test escapes its quotes twice.
        let squeezed = |text: &str| text.replace("&quot;", "\"").split_whitespace().collect::<String>();
        let said = squeezed(text);
        let attributes = [&self.kind, &self.message].into_iter().filter(|it| !said.contains(&squeezed(it)));
        attributes
            .map(String::as_str)
            .chain([text])
            .flat_map(telling_lines)
            .for_each(|line| reason.push(line));
        let (mut origin, lines) = (Origin::default(), text.lines().map(str::trim).collect::<Vec<_>>());
        if lines
            .iter()
            .any(|line| jvm::is_frame(line) && line.contains_any(&[".java:", ".kt:", ".scala:", ".groovy:"]))
        {
            let own = lines.iter().take_while(|line| !line.starts_with("Caused by:"));
            own.for_each(|line| jvm::add_frame(&mut origin, line));
        } else {
            let own = lines.iter().take_while(|line| **line != "Caused by");
            own.for_each(|line| php::add_frame(&mut origin, line));
            javascript::locate(&mut reason, &lines);
        }
        origin.add_to(&mut reason);
        reason
    }
}

/// nose adds what a test printed to its error.
fn before_captured(text: &str) -> &str {
    text.split_once("-------------------- >> begin captured ").map_or(text, |(error, _)| error)
}

/// Escape is not allowed in XML, so writers spell it out.
fn without_colour(text: &str) -> String {
    let text = ["#x1B[", "#x1b[", "&#27;[", "&amp#27;[", "\u{FFFD}["]
        .iter()
        .fold(text.to_owned(), |text, spelling| text.replace(spelling, "\x1b["));
    drawn(&text.replace('\r', "\n"))
}

/// The lines that are neither frames nor code. Some runners put the values after the frames.
fn telling_lines(text: &str) -> impl Iterator<Item = &str> {
    javascript::without_stack(&text.lines().collect::<Vec<_>>()).into_iter().filter(|line| !is_frame(line))
}

/// Whether a trimmed line is a frame that is not in JavaScript's form, or only a place such as `src/cart.cc:3`.
fn is_frame(line: &str) -> bool {
    let is_ruby = line
        .split_once(":in ")
        .is_some_and(|(file, rest)| rest.starts_with(['`', '\'']) && file.contains(".rb:"));
    let is_dotnet = line.starts_with("at ") && line.contains(":line ");
    let file = line.trim_end_matches(|it: char| it.is_ascii_digit() || it == ':');
    let is_source =
        javascript::is_script(file) || file.ends_with_any(&[".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"]);
    let is_place = is_source && line[file.len()..].starts_with(':') && !line.contains(' ');
    is_ruby || is_dotnet || is_place || line == "unknown file" || jvm::is_frame(line) || php::is_frame(line)
}
