//! What the results of `node --test` mean, whichever reporter prints them.

use super::{Crash, is_script};
use crate::testlog::{Counts, Detail, ErrorKind, Name, Outcome, Reason, Run, Runner};

pub(crate) const RUNNER: Runner = Runner::new("node:test", "--test-reporter=spec");

#[derive(Default)]
pub(crate) struct Results {
    pub(crate) crash: Crash,
    /// The summary so far, from its `tests` line on.
    summary: Option<Counts>,
    /// Files that failed as a whole, which the summary counts as tests.
    failed_files: u32,
    /// Errors that came after their tests had ended. They fail a file, whose own error says nothing.
    late_errors: Reason,
}

/// How the process of a file ended, if the result that this comes with is that of a whole file.
pub(crate) enum Death {
    Crash(Reason),
    /// With the line that it printed last, if any.
    Exit(String),
}

impl Results {
    pub(crate) fn take_death(&mut self, last_line: Option<&str>) -> Death {
        self.crash.take().map_or_else(|| Death::Exit(last_line.unwrap_or_default().into()), Death::Crash)
    }

    /// Older versions put each file's tests under its path, which differs between hosts.
    pub(crate) fn suite_title(title: &str) -> &str {
        if title.starts_with('/') && is_script(title) { "" } else { title }
    }

    /// A file that defines no test is reported as one.
    pub(crate) fn record(&mut self, name: Name, outcome: Outcome, run: &mut Run) {
        run.record(file_name(&name).map(Name::new).unwrap_or(name), outcome);
    }

    pub(crate) fn fail(&mut self, name: Name, reason: Reason, death: Death, run: &mut Run) {
        let Some(file) = file_name(&name).filter(|_| reason.message() == "test failed") else {
            return run.explain(name, reason);
        };
        self.failed_files = self.failed_files.saturating_add(1);
        match death {
            Death::Crash(crash) => run.add_error(ErrorKind::Load, file, crash),
            Death::Exit(last_line) if self.late_errors.is_empty() => {
                let mut reason = Reason::unseen();
                reason.push_detail(Detail::LastWords, &last_line);
                run.add_error(ErrorKind::Other, file, reason);
            }
            Death::Exit(_) => run.add_error(ErrorKind::Other, file, self.late_errors.clone()),
        }
    }

    /// Reads what follows `ℹ ` or `# `. On the last line of the summary, returns the totals.
    pub(crate) fn read_note(&mut self, note: &str) -> Option<Counts> {
        let (word, rest) = note.split_once(' ')?;
        let outcome = match word {
            "pass" => Outcome::Passed,
            "fail" | "cancelled" => Outcome::Failed,
            "skipped" => Outcome::Skipped,
            "todo" => Outcome::ExpectedFailure,
            "tests" => {
                self.summary = rest.parse::<u32>().ok().map(|_| Counts::default());
                return None;
            }
            "duration_ms" => return self.summary.take(),
            "Error:" | "Warning:" if rest.contains(" asynchronous activity ") => {
                self.late_errors.push(rest);
                return None;
            }
            _ => return None,
        };
        self.summary.as_mut()?.add(outcome, rest.parse().ok()?);
        None
    }

    /// Corrects the totals, and returns the crash that the output ends with.
    pub(crate) fn finish(mut self, counts: &mut Option<Counts>) -> Option<Reason> {
        counts.iter_mut().for_each(|counts| counts.failed = counts.failed.saturating_sub(self.failed_files));
        self.crash.take()
    }
}

/// The last part of a name that is a path. Versions and reporters differ on the rest.
fn file_name(name: &Name) -> Option<&str> {
    let path = name.as_str();
    let is_path = is_script(path) && (path.starts_with('/') || !path.contains(' '));
    path.rsplit(['/', '\\']).next().filter(|_| is_path)
}
