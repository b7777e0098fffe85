//! The output of one test's process, as nextest quotes it.

use super::panic::Panics;
use crate::testlog::clean::counted;
use crate::testlog::{Detail, Name, Reason};
use crate::text::AnyOf;

/// What one attempt at a test printed.
pub(crate) struct Output {
    pub(crate) name: Name,
    /// The signal or the timeout, for a test that did not simply fail.
    pub(crate) death: Option<String>,
    pub(crate) stream: Stream,
    panics: Panics,
    /// libtest's note that `should_panic` was disappointed.
    notes: Panics,
    last_line: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stream {
    None,
    Stdout,
    Notes,
    Stderr,
}

/// The heading `stderr ───`, which has also been `──── STDERR: name` and `--- TRY 1 STDERR: name ---`.
pub(crate) fn stream(text: &str) -> Option<Stream> {
    let inner = text.trim_matches(['─', '-', ' ']);
    let word = inner.strip_prefix("TRY ").and_then(counted).map_or(inner, |(_, rest)| rest);
    match word.split(':').next()? {
        _ if inner.len() == text.len() => None,
        "stdout" | "STDOUT" => Some(Stream::Stdout),
        "stderr" | "STDERR" | "output" | "OUTPUT" => Some(Stream::Stderr),
        _ => None,
    }
}

/// The reason in what a JUnit report has of a test's two streams.
pub(crate) fn reason_in(test: &str, [stdout, stderr]: &[String; 2]) -> Reason {
    let mut output = Output::new(Name::new(test), None);
    for (stream, text) in [(Stream::Stdout, stdout), (Stream::Stderr, stderr)] {
        output.stream = stream;
        text.lines().for_each(|line| output.read(line.trim_ascii_start()));
    }
    output.into_reason()
}

impl Output {
    pub(crate) fn new(name: Name, death: Option<String>) -> Self {
        let (panics, notes, last_line) = Default::default();
        Self { name, death, stream: Stream::None, panics, notes, last_line }
    }

    pub(crate) fn read(&mut self, text: &str) {
        // Where nextest takes the colours out of a test's output, the tabs go with them.
        let untabbed = text.contains('\t').then(|| text.replace('\t', ""));
        let text = untabbed.as_deref().unwrap_or(text);
        let is_frame = matches!(text, "" | "FAILED" | "running 1 test")
            || text.bytes().all(|it| it == b'-') && text.len() == 12
            || text.starts_with_any(&["────────────", "(test ", "test result: ", "warning: "]);
        if let Some(stream) = stream(text) {
            self.stream = stream;
        } else if self.stream == Stream::None || is_frame {
        } else if text == "failures:" {
            self.stream = Stream::Stdout;
        } else if text.starts_with("---- ") && text.ends_with(" stdout ----") {
            self.stream = Stream::Notes;
        } else if self.stream == Stream::Notes {
            self.notes.read(text);
        } else {
            // libtest's `test name ... ` can come in front.
            let text =
                text.strip_prefix("test ").and_then(|it| it.split_once(" ...")).map_or(text, |it| it.1);
            if text == " FAILED" {
            } else if self.stream == Stream::Stderr {
                self.panics.read(text);
                text.clone_into(&mut self.last_line);
            } else if text != self.name.title() {
                self.panics.read_printed(text);
            }
        }
    }

    pub(crate) fn into_reason(self) -> Reason {
        let parts = [self.panics.finish(), self.notes.finish()];
        let wordless =
            if self.last_line.is_empty() { parts[0].clone() } else { Reason::new(&self.last_line) };
        let mut parts = parts.into_iter().filter(|part| !part.is_unseen());
        let mut printed = parts.next().unwrap_or(wordless);
        parts.for_each(|notes| notes.message().lines().for_each(|text| printed.push(text)));
        match self.death {
            Some(death) => {
                let mut reason = Reason::new(&death);
                // How far a test gets before it is stopped is chance.
                if death.starts_with("SIG") && !printed.is_unseen() {
                    printed.message().lines().for_each(|text| reason.push_detail(Detail::Output, text));
                }
                reason
            }
            None => printed,
        }
    }
}
