//! Vitest's default, verbose and dot reporters.
//!
//! The failures go to stderr and the summary to stdout. A CI system reads the two apart, and may mix them.

mod failure;
mod listing;

use self::failure::Failures;
use self::listing::Listing;
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::languages::javascript::vitest::RUNNER;
use crate::testlog::{Counts, Ending, ErrorKind, Outcome, Reason, Run};

#[derive(Default)]
pub(super) struct Vitest(Option<Session>);

struct Session {
    run: Run,
    /// Banners without a summary yet. A task runner can interleave the runs of several packages, without labels.
    unfinished: u32,
    /// What a test prints comes under a heading, and ends with a blank line.
    in_output: bool,
    /// Settled at the first heading, since pnpm keeps the lines of spaces that a test prints.
    has_blank_lines: Option<bool>,
    listing: Listing,
    failures: Failures,
    /// From `Test Files`.
    files: Counts,
    /// The files, and the tests with their total, in a summary that is not over yet.
    summary: (Option<Counts>, Option<(Counts, u32)>),
    /// How many lines have come since the summary, while the report of failures is still awaited.
    overtime: Option<u32>,
    has_errors: bool,
}

impl Reader for Vitest {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("RUN  v"), Cue::Start("DEV  v"), Cue::Start("⎯⎯"), Cue::Start("Test Files  ")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        /// The two streams are never this far apart.
        const LONGEST_WAIT: u32 = 2000;
        let is_late = |session: &Session| {
            session.overtime.is_some_and(|it| it > LONGEST_WAIT || is_banner(line.trimmed))
        };
        if self.0.as_ref().is_some_and(is_late) {
            self.finish(runs);
        }
        let session = match &mut self.0 {
            Some(session) => session,
            None if is_banner(line.trimmed) => self.0.insert(Session::new(Run::new(&RUNNER), 0)),
            None if failure::opens_report(line.text) || line.text.starts_with(" Test Files  ") => {
                // With no banner of its own, this is the rest of a run that closed on a test's words.
                let earlier = runs.reopen_if(|run| run.runner == &RUNNER && !run.is_red());
                let run = earlier.unwrap_or_else(|| Run::new(&RUNNER));
                self.0.insert(Session::new(Run { ending: Ending::CutOff, counts: None, ..run }, 1))
            }
            None => return Claim::None,
        };
        // Vitest repeats each failure as an annotation, on stdout.
        if !line.is_annotation {
            session.read(line);
        }
        if session.unfinished > 0 {
            return Claim::Sure;
        }
        if session.run.counts.is_none_or(|counts| counts.failed == 0) || session.failures.is_complete() {
            self.finish(runs);
            return Claim::None;
        }
        // The totals stand in for the run until its failures are in, so that it is red whatever follows.
        if session.overtime.is_none() {
            runs.close(Run { ending: session.run.ending, counts: session.run.counts, ..Run::new(&RUNNER) });
        }
        *session.overtime.get_or_insert(0) += 1;
        Claim::Maybe
    }

    fn finish(&mut self, runs: &mut Runs) {
        match self.0.take() {
            Some(session) if session.overtime.is_some() => {
                runs.reopen_if(|run| run.runner == &RUNNER && run.counts == session.run.counts);
                runs.add(session.into_run());
            }
            Some(session) => runs.close(session.into_run()),
            None => {}
        }
    }
}

impl Session {
    fn new(run: Run, unfinished: u32) -> Self {
        let (listing, failures, files) = Default::default();
        Self {
            run,
            unfinished,
            in_output: false,
            has_blank_lines: None,
            listing,
            failures,
            files,
            summary: (None, None),
            overtime: None,
            has_errors: false,
        }
    }

    fn read(&mut self, line: &Line<'_>) {
        let text = line.trimmed;
        if self.in_output {
            self.in_output = !text.is_empty();
        } else if self.read_summary(line) {
        } else if self.failures.read(line, &mut self.run) {
            if self.failures.failed_to_start() {
                (self.unfinished, self.run.ending) = (0, Ending::StoppedEarly);
            }
        } else if self.listing.read(line, &mut self.run) {
        } else if is_output_heading(text) {
            self.in_output = *self.has_blank_lines.get_or_insert(!line.recent.lacks_empty_lines());
        } else if is_banner(text) {
            self.unfinished = self.unfinished.saturating_add(1);
        } else if text.starts_with("No test files found, exiting") {
            self.end_summary(Counts::default(), 0);
        }
    }

    /// Says whether the line is part of the summary, whose labels all end in one column.
    fn read_summary(&mut self, line: &Line<'_>) -> bool {
        // The running totals on a terminal have one space after their labels.
        // Early versions have no space before the longest.
        let is_aligned =
            |label: &str| ["Test Files".len(), " Test Files".len()].contains(&(line.indent() + label.len()));
        let Some((label, value)) = line.trimmed.split_once("  ").filter(|(label, _)| is_aligned(label))
        else {
            return false;
        };
        match (label, self.summary) {
            ("Test Files", _) => self.summary = (totals(value).map(|(files, _)| files), None),
            ("Tests", (Some(_), _)) => self.summary.1 = totals(value),
            ("Errors", (_, Some(_))) => self.has_errors = true,
            ("Duration" | "Time", (Some(files), Some((tests, planned)))) => {
                self.files += files;
                self.end_summary(tests, planned);
            }
            (_, (files, _)) => return files.is_some() || label == "Snapshots",
        }
        true
    }

    fn end_summary(&mut self, tests: Counts, planned: u32) {
        *self.run.counts.get_or_insert_default() += tests;
        self.summary = (None, None);
        self.unfinished = self.unfinished.saturating_sub(1);
        if self.unfinished == 0 {
            let has_bailed = tests.failed > 0 && tests.total() < planned;
            self.run.ending = if has_bailed { Ending::StoppedEarly } else { Ending::Finished };
            self.run.planned = has_bailed.then_some(planned);
        }
    }

    fn into_run(mut self) -> Run {
        self.listing.finish(self.files, &mut self.run);
        self.failures.finish(&mut self.run);
        if !self.run.is_red() && (self.has_errors || self.files.failed > 0) {
            self.run.add_error(ErrorKind::Other, "", Reason::unseen());
        }
        self.run
    }
}

/// `RUN  v3.2.4 /home/dev/shop`.
fn is_banner(line: &str) -> bool {
    let version = line.strip_prefix("RUN  v").or_else(|| line.strip_prefix("DEV  v"));
    version.is_some_and(|version| version.starts_with(|it: char| it.is_ascii_digit()))
}

/// `stdout | test/cart.test.js > adds`. The dot reporter's marks can precede it.
fn is_output_heading(line: &str) -> bool {
    let line = line.trim_start_matches(['·', 'x', '-', '*']);
    line.starts_with("stdout | ") || line.starts_with("stderr | ")
}

/// The counts and the total in `1 failed | 2 passed (3)`.
fn totals(text: &str) -> Option<(Counts, u32)> {
    let text = text.trim_ascii_start();
    if text == "no tests" {
        return Some((Counts::default(), 0));
    }
    let (parts, total) = text.strip_suffix(')')?.rsplit_once('(')?;
    Some((counts_in(parts), total.parse().ok()?))
}

fn counts_in(parts: &str) -> Counts {
    let mut counts = Counts::default();
    for (number, kind) in parts.split('|').filter_map(counted) {
        match kind {
            "passed" => counts.add(Outcome::Passed, number),
            "failed" => counts.add(Outcome::Failed, number),
            "skipped" | "todo" => counts.add(Outcome::Skipped, number),
            "expected fail" => counts.add(Outcome::ExpectedFailure, number),
            _ => {}
        }
    }
    counts
}
