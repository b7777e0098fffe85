//! Why a Go test failed: what it logged, or how the process died.

use super::line;
use crate::testlog::clean::Recent;
use crate::testlog::{Detail, Place, Reason};
use crate::text::AnyOf;

/// What one test logged. Go prints `t.Log` and `t.Error` alike, so both count.
#[derive(Clone, Default)]
pub(crate) struct Log {
    reason: Reason,
    pub(crate) printed: Unlogged,
    in_frames: bool,
}

/// What was printed before a verdict, and not logged.
#[derive(Clone, Default)]
pub(crate) struct Unlogged {
    /// A test can print why it fails, and log nothing.
    pub(crate) last_words: String,
    /// The failures of a suite that the test ran.
    pub(crate) suite: String,
    pub(crate) races: String,
}

impl Log {
    pub(crate) fn start(&mut self, text: &str) {
        self.in_frames = false;
        self.read(text);
    }

    /// Takes the panic that ended the test.
    pub(crate) fn add_crash(&mut self, crash: &Crash) {
        crash.reason.message().lines().for_each(|text| self.start(text));
        crash.reason.places().iter().for_each(|(kind, place)| self.reason.locate(*kind, place));
    }

    /// Takes a further line of a message. testify sets its messages in labelled fields.
    pub(crate) fn read(&mut self, text: &str) {
        let field = text.split_once(':').filter(|(_, rest)| rest.trim_start_matches(' ').starts_with('\t'));
        match field {
            Some(("Error Trace" | "Test", _)) => self.in_frames = true,
            Some(("Error" | "Messages", rest)) => {
                self.in_frames = false;
                self.reason.push(rest);
            }
            _ if self.in_frames || is_goroutine(text) => self.in_frames = true,
            // go-cmp draws its diffs with either kind of space, so that nobody relies on them.
            _ if text.contains('\u{A0}') => self.reason.push(&text.replace('\u{A0}', " ")),
            _ => self.reason.push(text),
        }
    }

    /// Reads a line that the test wrote to `t.Output()`. With `-v`, any indented line that it prints looks the same.
    pub(crate) fn read_output(&mut self, text: &str) {
        self.reason.push_detail(Detail::Explanation, text);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.reason.is_empty()
    }

    pub(crate) fn reason(&self, is_verbose: bool) -> Reason {
        let Unlogged { last_words, suite, races } = &self.printed;
        if !self.is_empty() || !suite.is_empty() {
            let mut reason = self.reason.clone();
            suite.lines().for_each(|text| reason.push(text));
            if reason.message().contains("race detected during") {
                reason.push_detail(Detail::Explanation, races);
            }
            return reason;
        }
        // Only `-v` sets one test's output apart from the others', so the two kinds are never compared.
        let kind = if is_verbose { Detail::Output } else { Detail::UncapturedOutput };
        let mut reason = self.reason.clone();
        reason.push("failed without a message");
        last_words.lines().for_each(|text| reason.push_detail(kind, text));
        reason
    }
}

pub(crate) fn is_goroutine(text: &str) -> bool {
    // testify has a label before the stack of a panic that it caught.
    let text = text.strip_prefix("Panic stack:").map_or(text, str::trim_ascii_start);
    text.starts_with("goroutine ") && text.ends_with("]:")
}

/// A panic, or an error that the runtime cannot recover from.
#[derive(Clone, Default)]
pub(crate) struct Crash {
    pub(crate) reason: Reason,
    /// `testing` caught it and printed a verdict for the test before it let the process die.
    pub(crate) was_caught: bool,
    /// The tests that a timeout names.
    pub(crate) overdue: Vec<String>,
    /// Whether the frames so far have all been those of Go's own packages.
    is_in_runtime: bool,
    part: Part,
    /// Whether a goroutine's outermost frame has been seen.
    pub(crate) has_whole_stack: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Message,
    Overdue,
    Gap,
    /// The frames of the goroutine that crashed.
    Frames,
    Rest,
}

impl Crash {
    pub(crate) fn start(text: &str) -> Option<Self> {
        let starts = ["panic: ", "fatal error: ", "*** Test killed", "SIGSEGV: ", "SIGABRT: "];
        starts.iter().any(|start| text.starts_with(start)).then(|| {
            // A fatal error is noticed by whichever goroutine comes by.
            let mut crash = Self { is_in_runtime: text.starts_with("panic: "), ..Self::default() };
            crash.read(text);
            crash
        })
    }

    /// Whether frames followed. A line that only starts with "panic: " may be one that a test printed.
    pub(crate) fn has_frames(&self) -> bool {
        matches!(self.part, Part::Frames | Part::Rest)
    }

    pub(crate) fn read(&mut self, text: &str) {
        let text = text.trim_ascii_start();
        self.has_whole_stack |= text.starts_with_any(&["created by ", "main.main(", "runtime.goexit("]);
        self.part = match self.part {
            Part::Rest => Part::Rest,
            Part::Frames if text.is_empty() => Part::Rest,
            Part::Frames => self.read_frame(text),
            _ if is_goroutine(text) => Part::Frames,
            // A panic's value can hold a blank line. Under a fatal error's, the runtime's own frames follow.
            Part::Message if text.is_empty() && self.is_in_runtime => Part::Message,
            _ if text.is_empty() || text.starts_with("[signal ") || text.starts_with("PC=") => Part::Gap,
            Part::Gap => Part::Gap,
            Part::Message if text == "running tests:" => Part::Overdue,
            Part::Message => {
                let (message, marker) = text.split_once(" [recovered").unzip();
                self.reason.push(message.unwrap_or(text));
                self.was_caught = marker.is_some();
                if self.was_caught { Part::Gap } else { Part::Message }
            }
            Part::Overdue => {
                self.overdue.extend(text.split_once(" (").map(|(name, _)| name.into()));
                Part::Overdue
            }
        };
    }

    /// Without `-v`, only a frame such as `example.com/shop.TestQuote.func1()` tells whose goroutine it was.
    fn read_frame(&mut self, text: &str) -> Part {
        if let Some(function) = own_function(text).filter(|_| self.is_in_runtime) {
            self.reason.locate(Place::Function, function);
            self.is_in_runtime = false;
        }
        let Some(at) = text.find(".Test").filter(|_| !self.was_caught) else { return Part::Frames };
        self.reason.push_detail(
            Detail::TestFunction,
            text[at + 1..].split(['.', '(', ' ']).next().unwrap_or_default(),
        );
        Part::Rest
    }
}

/// The `shop.Total` of the frame `example.com/shop.Total.func1(0x2)`, unless it is one of Go's own.
pub(crate) fn own_function(frame: &str) -> Option<&str> {
    let (function, _) = frame.strip_suffix(')')?.rsplit_once('(')?;
    let is_gos =
        function.starts_with_any(&["panic", "runtime", "testing.", "reflect.", "internal/", "sync."]);
    // Closures are numbered differently where they were inlined.
    let function = function.split_once(".func").map_or(function, |(outer, _)| outer);
    (!is_gos).then(|| function.rsplit_once('/').map_or(function, |(_, name)| name))
}

/// The last few lines that the code printed for itself, in order.
pub(crate) fn last_words(recent: &Recent) -> Vec<&str> {
    const MOST: usize = 8;
    let is_closing = |text: &str| {
        matches!(text, "" | "PASS" | "FAIL")
            || text.starts_with_any(&["exit status ", "coverage: ", "-test.shuffle ", "go: downloading "])
    };
    let printed = recent.iter().take_while(|text| !line::is_framing(text));
    let mut words: Vec<_> = printed.filter(|text| !is_closing(text)).take(MOST).collect();
    words.reverse();
    words
}
