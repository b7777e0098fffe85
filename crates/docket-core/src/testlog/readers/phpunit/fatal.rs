//! The errors that end PHP, or PHPUnit, without a summary.

use super::RUNNER;
use crate::testlog::{Ending, ErrorKind, Reason, Run};
use crate::text::AnyOf;

/// How many lines after such an error may still be about it.
const REACH: u32 = 60;
/// From PHPUnit 10 on, a test file that cannot be loaded gives this, before any banner.
pub(super) const INTERNAL_ERROR: &str = "An error occurred inside PHPUnit";

pub(super) struct Fatal {
    reason: Reason,
    /// Whether it is known to come from PHPUnit's process, and not from some other script's.
    pub(super) is_phpunits: bool,
    distance: u32,
    is_in_message: bool,
    /// An exception's message can hold blank lines, and runs up to its trace.
    is_exception: bool,
}

impl Fatal {
    pub(super) fn start(line: &str, is_after_banner: bool) -> Option<Self> {
        const REFUSALS: [&str; 5] = [
            "Error in bootstrap script: ",
            INTERNAL_ERROR,
            "Cannot open file ",
            "Cannot open bootstrap",
            "Test file \"",
        ];
        // Nearly every line of a run comes here.
        if !line.starts_with(|it: char| it == '.' || it.is_ascii_uppercase()) {
            return None;
        }
        let is_phpunits = is_after_banner || line.starts_with(INTERNAL_ERROR);
        // It is printed wherever the progress line had got to.
        let start = line.trim_start_matches(['.', 'E', 'S', 'I', 'R', 'W', 'D', 'N']).trim_start_matches('F');
        let is_fatal = start.starts_with_any(&[
            "PHP Fatal error: ",
            "PHP Parse error: ",
            "atal error: ",
            "Parse error: ",
        ]);
        let message = if is_fatal {
            line.split_once(" error: ")?.1
        } else {
            Some(line).filter(|_| is_phpunits && line.starts_with_any(&REFUSALS))?
        };
        let is_exception = message.trim_start().starts_with("Uncaught ");
        Some(Self {
            reason: Reason::new(without_line_number(message)),
            is_phpunits,
            distance: 0,
            is_in_message: !is_fatal || is_exception,
            is_exception,
        })
    }

    /// Returns whether more lines could be about it.
    pub(super) fn read(&mut self, line: &str) -> bool {
        self.distance = self.distance.saturating_add(1);
        self.is_phpunits = self.is_phpunits || line.contains("PHPUnit") || line.contains("phpunit");
        self.is_in_message &= !(line.starts_with('#')
            || line.starts_with_any(&["Location: ", "Stack trace:"])
            || (line.is_empty() && self.distance > 1 && !self.is_exception));
        if self.is_in_message {
            self.reason.push(line);
        }
        self.distance < REACH
    }

    /// A syntax error in a test file has no trace to say whose it is, and nothing follows it but its echo.
    pub(super) fn ends_the_log(&self) -> bool {
        self.is_phpunits || self.distance <= 2
    }

    pub(super) fn into_run(self) -> Run {
        let mut run = Run { ending: Ending::StoppedEarly, ..Run::new(&RUNNER) };
        run.add_error(ErrorKind::Load, "", self.reason);
        run
    }
}

/// A line number is noise, but `on line 7` does not look like one.
fn without_line_number(message: &str) -> &str {
    message.rsplit_once(" on line ").map_or(message, |(message, _)| message)
}
