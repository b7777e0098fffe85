//! Vitest's default, verbose and dot reporters.

mod failure;
mod listing;

pub(super) use failure::{reason, test_name};

use super::{Claim, Cue, Line, Reader, Runs, counted};
use crate::run::search::Search;
use crate::run::{Counts, Ending, ErrorKind, Outcome, Reason, Run, Runner};
use failure::Failures;
use listing::Listing;

pub(super) const RUNNER: Runner = Runner { name: "Vitest", verbose_flag: "--reporter=verbose" };

#[derive(Default)]
pub(super) struct Vitest(Option<Session>);

struct Session {
    run: Run,
    /// Banners without a summary yet. A task runner can interleave the runs of several packages.
    unfinished: u32,
    /// What a test prints comes under a heading, and ends with a blank line.
    in_output: bool,
    listing: Listing,
    failures: Failures,
    /// From `Test Files`.
    files: Counts,
    /// The files, the tests and their total, in a summary that is not over yet.
    summary: Option<(Counts, (Counts, u32))>,
    has_errors: bool,
}

impl Reader for Vitest {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("RUN  v"), Cue::Start("DEV  v"), Cue::Start("⎯⎯"), Cue::Start("Test Files  ")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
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
        session.read(line);
        if session.unfinished > 0 {
            return Claim::Sure;
        }
        self.finish(runs);
        Claim::None
    }

    fn finish(&mut self, runs: &mut Runs) {
        if let Some(session) = self.0.take() {
            runs.close(session.into_run());
        }
    }
}

impl Session {
    fn new(run: Run, unfinished: u32) -> Self {
        let (listing, failures, files) = Default::default();
        Self { run, unfinished, in_output: false, listing, failures, files, summary: None, has_errors: false }
    }

    fn read(&mut self, line: &Line<'_>) {
        let text = line.trimmed;
        if self.in_output {
            self.in_output = !text.is_empty();
        } else if self.failures.read(line, &mut self.run) {
            if self.failures.failed_to_start() {
                (self.unfinished, self.run.ending) = (0, Ending::StoppedEarly);
            }
        } else if self.listing.read(line, &mut self.run) {
        } else if is_output_heading(text) {
            self.in_output = true;
        } else if is_banner(text) {
            self.unfinished = self.unfinished.saturating_add(1);
        } else if text.starts_with("No test files found, exiting") {
            self.end_summary(Counts::default(), 0);
        } else if let Some(tests) = totals(text, "Tests  ") {
            // The running totals on a terminal have one space after their labels.
            if let Some((files, _)) = line.recent.iter().next().and_then(|it| totals(it, "Test Files  ")) {
                self.summary = Some((files, tests));
            }
        } else if let Some((files, (tests, planned))) = self.summary {
            self.has_errors |= text.starts_with("Errors  ");
            if text.starts_with("Duration  ") || text.starts_with("Time  ") {
                self.files += files;
                self.end_summary(tests, planned);
            }
        }
    }

    fn end_summary(&mut self, tests: Counts, planned: u32) {
        *self.run.counts.get_or_insert_default() += tests;
        self.summary = None;
        self.unfinished = self.unfinished.saturating_sub(1);
        if self.unfinished == 0 {
            let has_bailed = tests.failed > 0 && tests.total() < planned;
            self.run.ending = if has_bailed { Ending::StoppedEarly } else { Ending::Finished };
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

/// The counts and the total in `LABEL1 failed | 2 passed (3)`.
fn totals(line: &str, label: &str) -> Option<(Counts, u32)> {
    let text = line.trim_ascii_start().strip_prefix(label)?.trim_ascii_start();
    if text == "no tests" {
        return Some((Counts::default(), 0));
    }
    let (parts, total) = text.strip_suffix(')')?.cut_last("(")?;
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

/// A project's name comes before a file as `|web| `, or padded with spaces when there is colour.
fn file_name(printed: &str) -> String {
    let words: Vec<_> = printed.split_whitespace().map(|word| word.trim_matches('|')).collect();
    words.join(" ")
}
