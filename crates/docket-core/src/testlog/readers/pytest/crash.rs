//! The stacks that are printed as pytest's process dies: by Python on a fatal signal, or by pytest-timeout's
//! thread. Under xdist the run goes on, and reports that itself.
//!
//! Known limits: Only `-v` names the test that died. Without it, two cases of one parametrised test are taken for the
//! same.

use crate::testlog::languages::origin::is_library;
use crate::testlog::languages::python::file_of;
use crate::testlog::languages::python::section::framed;
use crate::testlog::{Detail, Reason};
use crate::text::AnyOf;

#[derive(Default)]
pub(super) struct Crash {
    stage: Stage,
    reason: Reason,
    /// The project's outermost function under pytest's own. It stands in for the test, when that is a fixture.
    entry: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Alive,
    /// Python's stacks, innermost frame first, have not yet reached pytest's own frames.
    Signalled,
    /// The stack has reached pytest's own frames. The stacks of other threads can follow.
    Killed,
    /// In pytest-timeout's report, whose stacks start with the outermost frame.
    Overdue {
        is_in_main_thread: bool,
        is_under_pytest: bool,
    },
    TimedOut,
}

impl Crash {
    /// On a line that starts a report, gives what came before that.
    pub(super) fn read<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        if let Some((before, signal)) = line.split_once("Fatal Python error: ") {
            *self = Self { stage: Stage::Signalled, reason: Reason::new(signal), entry: String::new() };
            return Some(before);
        }
        match (self.stage, before_timeout_rule(line)) {
            // The signal method lists only the other threads, and lets the run go on.
            (Stage::Overdue { is_under_pytest, .. }, Some(_)) => {
                self.stage = if is_under_pytest { Stage::TimedOut } else { Stage::Alive };
            }
            (_, Some(before)) => {
                let stage = Stage::Overdue { is_in_main_thread: false, is_under_pytest: false };
                *self = Self { stage, reason: Reason::new("Timeout"), entry: String::new() };
                return Some(before);
            }
            (Stage::Alive | Stage::TimedOut, None) => {}
            (_, None) => self.read_stack(line),
        }
        None
    }

    fn read_stack(&mut self, line: &str) {
        let frame = frame(line);
        let own = frame.filter(|(path, _)| !is_library(path)).map(|(_, function)| function);
        match &mut self.stage {
            // Python shows at most a hundred frames.
            Stage::Signalled if line == "  ..." || line.contains_any(&["_pytest", "Extension modules: "]) => {
                self.stage = Stage::Killed;
            }
            Stage::Signalled => own.into_iter().for_each(|function| self.entry = function.into()),
            Stage::Overdue { is_in_main_thread, is_under_pytest } => {
                if let Some(title) = framed(line, b'~') {
                    *is_in_main_thread = title.starts_with("Stack of MainThread");
                }
                if !*is_in_main_thread {
                    return;
                }
                *is_under_pytest |= line.contains("_pytest");
                if let Some(function) = own.filter(|_| *is_under_pytest && self.entry.is_empty()) {
                    self.entry = function.into();
                }
            }
            _ => {}
        }
        if let Some((_, function)) = frame.filter(|(_, function)| function.starts_with("test")) {
            self.reason.push_detail(Detail::TestFunction, function);
        }
    }

    pub(super) fn is_alive(&self) -> bool {
        self.stage == Stage::Alive
    }

    /// Whether the log must go on to show where the crash was.
    pub(super) fn is_unfinished(&self) -> bool {
        self.stage == Stage::Signalled
    }

    pub(super) fn reason(mut self) -> Option<Reason> {
        if self.reason.details().is_empty() {
            self.reason.push_detail(Detail::TestFunction, &self.entry);
        }
        matches!(self.stage, Stage::Signalled | Stage::Killed | Stage::TimedOut).then_some(self.reason)
    }
}

/// What stands before `+++ Timeout +++`, which does not start a line of its own.
fn before_timeout_rule(line: &str) -> Option<&str> {
    let start = line.strip_suffix('+')?.trim_end_matches('+').strip_suffix("+ Timeout ")?;
    Some(start.trim_end_matches('+'))
}

/// The path and the function in `  File "shop.py", line 3 in total`.
fn frame(line: &str) -> Option<(&str, &str)> {
    let path = file_of(line.strip_prefix("  ")?)?;
    Some((path, line.rsplit_once(", line ")?.1.split_once(" in ")?.1))
}
