//! What pytest or `unittest -b` captured of a test's output, for a failure that is only a symptom.

use super::Traceback;
use super::assertion::{headline, is_bare};
use crate::testlog::languages::printed::Printed;
use crate::testlog::{Detail, Reason};
use crate::text::AnyOf;

pub(crate) struct Output {
    symptom: Symptom,
    printed: Printed,
    in_stderr: bool,
    in_traceback: bool,
    /// The first line of the last exception that was printed or logged with its traceback.
    caught: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Symptom {
    /// A flag is asserted, as at the end of a table of cases that prints its mismatches.
    Flag,
    /// A subprocess failed, and said why on stderr.
    ExitCode,
    /// An application answers 500 whatever it caught, and only its log says what that was.
    Assertion,
    None,
}

impl Output {
    /// `error` has the lines of the test's own exception.
    pub(crate) fn new(error: &[String]) -> Self {
        let first = headline(error.first().map_or("", String::as_str));
        let is_exit_code =
            |line: &String| line.ends_with(".returncode") || line.ends_with("= subprocess.call");
        let symptom = if is_bare(&first) || matches!(&*first, "Failed" | "AssertionError: False is not true")
        {
            Symptom::Flag
        } else if first.contains("CalledProcessError: ") || error.iter().any(is_exit_code) {
            Symptom::ExitCode
        } else if first.starts_with_any(&["assert ", "AssertionError"]) {
            Symptom::Assertion
        } else {
            Symptom::None
        };
        Self {
            symptom,
            printed: Printed::default(),
            in_stderr: false,
            in_traceback: false,
            caught: String::new(),
        }
    }

    /// Takes a heading such as `Captured stderr call`.
    pub(crate) fn enter(&mut self, heading: &str) {
        self.in_stderr = matches!(heading, "Captured stderr call" | "Stderr:");
    }

    /// Whether any line could matter, and not only a heading or the start of a traceback.
    pub(crate) fn is_listening(&self) -> bool {
        self.in_traceback
            || self.symptom == Symptom::Flag
            || (self.symptom == Symptom::ExitCode && self.in_stderr)
    }

    pub(crate) fn read(&mut self, line: &str) {
        if Traceback::is_start(line) {
            self.in_traceback = self.symptom != Symptom::None;
        } else if self.in_traceback && !line.starts_with(' ') {
            self.in_traceback = false;
            line.clone_into(&mut self.caught);
        }
        if !self.in_traceback && self.is_listening() {
            self.printed.read(line);
        }
    }

    pub(crate) fn add_to(&self, reason: &mut Reason) {
        reason.push_detail(Detail::LoggedException, &self.caught);
        match self.symptom {
            Symptom::Flag => self.printed.add_complaints_to(reason),
            Symptom::ExitCode => self.printed.add_last_line_to(reason),
            Symptom::Assertion | Symptom::None => {}
        }
    }
}
