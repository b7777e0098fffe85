//! The text under a failed test, made the same for every terminal width and with or without colour.

use super::term::normalised;
use crate::testlog::clean::Line;
use crate::testlog::{Detail, Reason};
use crate::text::AnyOf;

/// The indentation of a failure's own lines.
const MARGIN: usize = 5;

#[derive(Default)]
pub(super) struct Failure {
    reason: Reason,
    is_recognised: bool,
    part: Part,
    /// A line, with the lines that it was wrapped onto.
    paragraph: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Message,
    /// Frames, and the clauses that were tried, which are marked one way with colour and another without.
    Source,
    Log,
}

impl Failure {
    /// Says whether the line belongs here.
    pub(super) fn read(&mut self, line: &Line<'_>) -> bool {
        let text = line.trimmed;
        if line.indent() < MARGIN && !text.is_empty() {
            return false;
        }
        if !self.is_recognised {
            // A test's place comes first. A module has none.
            self.is_recognised =
                text.contains(".ex") || text.starts_with("nofile:") || text.starts_with("** (");
            if !text.starts_with("** (") {
                return self.is_recognised || text.starts_with("Parameters: ");
            }
        }
        let is_outer = line.indent() == MARGIN;
        match self.part {
            Part::Log => {}
            _ if is_outer && text == "The following output was logged:" => self.part = Part::Log,
            _ if text == "stacktrace:" || text.starts_with("Attempted function clauses") => {
                self.part = Part::Source
            }
            // A built-in function's error says which argument is bad, and only its frame says what that was.
            Part::Source
                if text.starts_with(':')
                    && text.ends_with(')')
                    && line.previous().ends_with("stacktrace:") =>
            {
                self.reason.push_detail(Detail::Operands, text);
            }
            Part::Source if !is_outer => {}
            _ if is_frame(text) => {}
            _ => {
                self.part = Part::Message;
                self.add(text);
            }
        }
        true
    }

    /// A term is broken over lines to fit the terminal, so lines are joined while a bracket is open.
    fn add(&mut self, text: &str) {
        const LONGEST: usize = 16 * 1024;
        let is_label = text.starts_with_any(&[
            "code:",
            "left:",
            "right:",
            "hint:",
            "mailbox:",
            "pattern:",
            "value:",
            "Failure #",
        ]);
        let goes_on = self.paragraph.ends_with([',', '{', '[', '(', ':', '>', '='])
            || self.paragraph.starts_with("code:")
            || text.starts_with(['}', ']', ')']);
        if (is_label && !self.paragraph.ends_with([',', '{', '[']))
            || !goes_on
            || self.paragraph.len() > LONGEST
        {
            self.flush();
        } else if !text.is_empty()
            && !self.paragraph.ends_with(['{', '[', '('])
            && !text.starts_with(['}', ']', ')'])
        {
            self.paragraph.push(' ');
        }
        self.paragraph.push_str(text);
    }

    fn flush(&mut self) {
        let paragraph = std::mem::take(&mut self.paragraph);
        match paragraph.strip_prefix("code:") {
            Some(code) => self.reason.push_detail(Detail::Source, code),
            None => self.reason.push(&normalised(&paragraph)),
        }
    }

    pub(super) fn is_recognised(&self) -> bool {
        self.is_recognised
    }

    pub(super) fn finish(mut self) -> Reason {
        self.flush();
        self.reason.or_unseen()
    }
}

/// `test/fee_test.exs:8`.
fn is_place(text: &str) -> bool {
    text.rsplit_once(':').is_some_and(|(file, line)| file.contains(".ex") && line.parse::<u32>().is_ok())
}

/// `(elixir 1.19.5) lib/file.ex:435: File.read!/1`, which an exit's message can hold.
pub(super) fn is_frame(text: &str) -> bool {
    let rest = text.strip_prefix('(').and_then(|it| it.split_once(") ")).map_or(text, |(_, rest)| rest);
    rest.split_once(": ")
        .is_some_and(|(place, _)| !place.contains(' ') && (is_place(place) || place.contains(".erl:")))
}
