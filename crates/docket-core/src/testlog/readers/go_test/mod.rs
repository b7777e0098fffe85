//! `go test`, which prints a run for each package, as text or as JSON events.
//!
//! Known limits: `t.Log` looks like `t.Error`, so both are part of a reason. A test binary that is run by hand has no
//! closing line, and looks cut off unless the log has an exit code.

mod events;
mod gotestsum;
mod package;

use self::events::Events;
use self::gotestsum::{Summary, Totals};
use self::package::Package;
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line};
use crate::testlog::languages::go::compiler::Diagnostics;
use crate::testlog::languages::go::line::Trailer;
use crate::testlog::{Run, Runner};

const RUNNER: Runner = Runner { uncached_flag: "-count=1", ..Runner::new("go test", "-v") };

#[derive(Default)]
pub(super) struct GoTest {
    /// Text names a package only on its last line, but never mixes two.
    package: Package,
    interrupted: Option<Interrupted>,
    events: Events,
    diagnostics: Diagnostics,
    summary: Option<Summary>,
}

/// A package whose last line came in the middle of a test. Either the test died, or it printed that line.
struct Interrupted {
    package: Package,
    /// How many runs to take back if the test turns out to be alive.
    runs_since: usize,
}

impl Reader for GoTest {
    fn cues(&self) -> &'static [Cue] {
        &[
            Cue::Start("=== "),
            Cue::Start("DONE 0"),
            Cue::Start("--- "),
            Cue::End(".00s)"),
            Cue::Start("ok  "),
            Cue::Start("ok\t"),
            Cue::Start("FAIL"),
            Cue::Start("?  "),
            Cue::Start("?\t"),
            Cue::Start("# "),
            Cue::Start("panic: "),
            Cue::Start("fatal error: "),
            Cue::Start("Benchmark"),
            Cue::End("seconds]"),
            Cue::Start("WARNING: DATA RACE"),
            Cue::Start("PANIC: "),
            Cue::Start("Line 0"),
            Cue::Start("{\"Time\":"),
            Cue::Start("{\"Action\":"),
            Cue::Start("{\"ImportPath\":"),
        ]
    }

    fn one_line_runs(&self) -> &'static [&'static str] {
        &["ok  \t", "?   \t"]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if self.summary.is_none() && line.text.starts_with(['=', 'D']) && self.package.running() == 0 {
            self.summary = Summary::start(line.text, line.recent);
        }
        if self.summary.is_some() {
            return self.read_summary(line.text, runs);
        }
        let is_event = line.text.starts_with("{\"")
            && !self.package.has_started()
            && self.events.read(line.text, &mut self.diagnostics, runs);
        if !is_event {
            self.read_text(line, runs);
        }
        if self.package.has_started() || self.events.is_open() {
            Claim::Sure
        } else if self.package.has_clues() || self.diagnostics.is_open() {
            Claim::Maybe
        } else {
            Claim::None
        }
    }

    fn finish(&mut self, runs: &mut Runs) {
        if self.summary.take().is_some() {
            return runs.close(Run::new(&gotestsum::RUNNER));
        }
        // Without its last line a package has no known end, so it cannot be said to hold other runs.
        if self.package.has_started() {
            if self.package.is_amid_a_crash() {
                runs.await_more(&RUNNER);
            }
            runs.add(std::mem::take(&mut self.package).without_trailer());
        }
        self.events.finish(runs);
    }
}

impl GoTest {
    fn read_summary(&mut self, text: &str, runs: &mut Runs) -> Claim {
        let Some(totals) = Totals::parse(text) else {
            self.summary.iter_mut().for_each(|summary| summary.read(text));
            return Claim::Sure;
        };
        // Some formats quote the failed tests as they go, with no last line for their package.
        std::mem::take(self).summary.into_iter().for_each(|summary| summary.close(&totals, runs));
        Claim::None
    }

    fn read_text(&mut self, line: &Line<'_>, runs: &mut Runs) {
        if let Some(trailer) = Trailer::parse(line.text) {
            return self.close(&trailer, line, runs);
        }
        if !self.package.has_started() {
            if self.diagnostics.read(line.text) {
                return;
            }
            if line.text == "FAIL" && !self.package.has_clues() {
                // The last line of the whole command.
                self.diagnostics = Diagnostics::default();
            }
            self.resume_if_alive(line.text, runs);
        }
        self.package.read(line.text, line.recent);
    }

    fn close(&mut self, trailer: &Trailer<'_>, line: &Line<'_>, runs: &mut Runs) {
        self.diagnostics.end();
        let package = std::mem::take(&mut self.package);
        if package.running() > 0 {
            self.interrupted = Some(Interrupted { package: package.clone(), runs_since: 1 });
        } else if let Some(interrupted) = &mut self.interrupted {
            interrupted.runs_since += 1;
        }
        runs.close(package.into_run(trailer, &self.diagnostics, line.recent));
    }

    fn resume_if_alive(&mut self, text: &str, runs: &mut Runs) {
        if let Some(Interrupted { package, runs_since }) =
            self.interrupted.take_if(|interrupted| interrupted.package.awaits(text))
        {
            (0..runs_since).for_each(|_| _ = runs.reopen_if(|run| run.runner == &RUNNER));
            self.package = package;
        }
    }
}
