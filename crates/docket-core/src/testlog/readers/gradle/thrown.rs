//! The exception under a failed test, in either `exceptionFormat`.

use crate::testlog::languages::jvm::{self, Trace};
use crate::testlog::{CUT, Reason};

#[derive(Default)]
pub(super) struct Thrown {
    trace: Trace,
    format: Format,
}

#[derive(Default)]
enum Format {
    #[default]
    Unknown,
    /// The first line is only a type. It has no message if frames follow, and a hidden one otherwise.
    Undecided(String),
    /// The default: `java.io.IOException at CartTest.java:11`, and the same for each cause.
    Short,
    Full,
}

impl Thrown {
    /// `line` has no indentation.
    pub(super) fn read(&mut self, line: &str) {
        if line.is_empty() {
            return;
        }
        if let Format::Undecided(_) = self.format {
            // Gradle leaves out the frames that an exception shares with its cause, which can be all.
            self.decide(jvm::is_frame(line) || line == "Caused by:");
        }
        match (&self.format, short_type(line)) {
            (Format::Unknown, Some(kind)) if kind == line => self.format = Format::Undecided(kind.into()),
            (Format::Unknown, Some(kind)) => self.read_short(kind),
            (Format::Short, Some(kind)) if kind.starts_with("Caused by: ") => self.read_short(kind),
            (Format::Short, _) => {}
            _ => {
                self.format = Format::Full;
                self.trace.read(line);
            }
        }
    }

    fn decide(&mut self, has_frames: bool) {
        match std::mem::replace(&mut self.format, Format::Full) {
            Format::Undecided(kind) if has_frames => self.trace.read(&kind),
            Format::Undecided(kind) => self.read_short(&kind),
            _ => {}
        }
    }

    fn read_short(&mut self, kind: &str) {
        self.format = Format::Short;
        self.trace.read(&format!("{kind}:{CUT}"));
    }

    pub(super) fn finish(mut self) -> Reason {
        self.decide(false);
        self.trace.finish()
    }
}

/// The line without its place, if it is a type and at most a place.
fn short_type(line: &str) -> Option<&str> {
    let (kind, place) = line.rsplit_once(" at ").unwrap_or((line, ""));
    let class = kind.strip_prefix("Caused by: ").unwrap_or(kind);
    let is_place = place.is_empty() || (!place.contains(' ') && place.contains('.'));
    (jvm::is_class_name(class) && class.contains('.') && is_place).then_some(kind)
}
