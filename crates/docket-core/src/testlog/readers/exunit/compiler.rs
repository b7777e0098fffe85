//! An Elixir file that did not compile. Test files are compiled after ExUnit has announced its run.

use super::RUNNER;
use super::failure::is_frame;
use crate::testlog::clean::Line;
use crate::testlog::readers::Runs;
use crate::testlog::{Ending, ErrorKind, Reason, Run};

#[derive(Default)]
pub(super) struct Compiler {
    /// Since Elixir 1.15 the errors come first, and the report only refers to them.
    errors: Reason,
    last_error_line: u64,
    /// The file and the reason, from `== Compilation error in file lib/fee.ex ==` on.
    report: Option<(String, Reason)>,
}

impl Compiler {
    /// Says whether the line was part of a report.
    pub(super) fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> bool {
        /// An `error:` further back than this is another program's.
        const REACH: u64 = 100;
        if let Some((_, reason)) = &mut self.report {
            if line.indent() > 0 || line.text.starts_with("** (") {
                if !is_frame(line.trimmed) && !line.text.contains(['│', '└']) {
                    reason.push(line.text);
                }
                return true;
            }
            self.finish(runs);
        }
        let file = line.text.strip_prefix("== Compilation error ").and_then(|it| it.split_once("file "));
        if file.is_none() && !line.trimmed.starts_with("error: ") {
            return false;
        }
        if line.recent.count() - std::mem::replace(&mut self.last_error_line, line.recent.count()) > REACH {
            self.errors = Reason::default();
        }
        match file {
            Some((_, file)) => {
                self.report = Some((file.trim_end_matches(" ==").into(), std::mem::take(&mut self.errors)));
            }
            None => self.errors.push(line.text),
        }
        self.report.is_some()
    }

    pub(super) fn finish(&mut self, runs: &mut Runs) {
        if let Some((file, reason)) = self.report.take() {
            let ending = if reason.is_empty() { Ending::CutOff } else { Ending::Finished };
            let mut run = Run { ending, ..Run::new(&RUNNER) };
            run.add_error(ErrorKind::Load, &file, reason);
            runs.add(run);
        }
    }
}
