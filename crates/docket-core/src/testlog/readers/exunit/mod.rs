//! ExUnit, under `mix test`. Before Elixir 1.17 nothing marks the start of its run.

mod compiler;
mod failure;
mod line;
mod term;

use self::compiler::Compiler;
use self::failure::Failure;
use self::line::{Subject, is_ending, module, subject, summary, test_name, traced};
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line};
use crate::testlog::{Counts, Ending, ErrorKind, Name, Outcome, Run, Runner};

const RUNNER: Runner = Runner::new("ExUnit", "--trace");

#[derive(Default)]
pub(super) struct ExUnit {
    session: Option<Session>,
    /// What the last summary closed, while a test may yet turn out to have printed it.
    closed: Option<Closed>,
    compiler: Compiler,
}

struct Closed {
    module: String,
    had_banner: bool,
    /// The number of the line after the summary.
    next_line: u64,
}

struct Session {
    run: Run,
    has_banner: bool,
    /// From `--trace`: the module that is running, and how many tests were named before it.
    module: String,
    module_start: usize,
    /// `--trace` lists a test that fails like one that passes, and then gives the failure.
    traced: Option<Name>,
    failure: Option<(Subject, Failure)>,
    /// `Finished in` has been seen, or the list of the slowest tests has begun.
    is_ending: bool,
}

impl Reader for ExUnit {
    fn cues(&self) -> &'static [Cue] {
        &[
            Cue::Start("Running ExUnit"),
            Cue::Start("Randomized with seed "),
            Cue::Start("0) "),
            Cue::Start("* "),
            Cue::End(".exs]"),
            Cue::Start("Finished in "),
            Cue::Start("There are no tests"),
            Cue::Start("error: "),
            Cue::Start("== Compilation error"),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if self.compiler.read(line, runs) {
            self.session = None;
            return Claim::Sure;
        }
        if line.text.starts_with("Running ExUnit with seed: ") {
            self.finish(runs);
            (self.session, self.closed) = (Some(Session { has_banner: true, ..Session::new() }), None);
        } else if line.text.starts_with("Randomized with seed ") {
            self.closed = None;
        } else if line.text == "There are no tests to run" {
            self.session = None;
            runs.add(Run { counts: Some(Counts::default()), ending: Ending::Finished, ..Run::new(&RUNNER) });
        } else if self.session.is_none() {
            self.session = self.resume(line, runs).or_else(|| is_activity(line).then(Session::new));
        }
        let Some(session) = &mut self.session else { return Claim::None };
        session.read(line);
        if let Some(session) = self.session.take_if(|session| session.run.counts.is_some()) {
            self.close(session, line, runs);
            return Claim::Maybe;
        }
        match &self.session {
            Some(session) if session.is_sure() => Claim::Sure,
            Some(session) if session.is_hopeful(line) => Claim::Maybe,
            _ => {
                self.session = None;
                Claim::None
            }
        }
    }

    fn finish(&mut self, runs: &mut Runs) {
        self.compiler.finish(runs);
        if let Some(session) = self.session.take().filter(Session::is_sure) {
            runs.add(session.run);
        }
    }
}

impl ExUnit {
    /// Takes back a run whose results go on right after its summary.
    fn resume(&mut self, line: &Line<'_>, runs: &mut Runs) -> Option<Session> {
        let is_dots = !line.text.is_empty() && line.text.bytes().all(|it| b".*?".contains(&it));
        let Closed { module, had_banner, .. } = self.closed.take_if(|closed| {
            closed.next_line == line.recent.count() && (is_dots || traced(line).is_some())
        })?;
        let run = runs.reopen_if(|run| run.runner == &RUNNER)?;
        let (module_start, run) = (run.tests.len(), Run { counts: None, ending: Ending::CutOff, ..run });
        Some(Session { run, has_banner: had_banner, module, module_start, ..Session::new() })
    }

    fn close(&mut self, session: Session, line: &Line<'_>, runs: &mut Runs) {
        let Session { mut run, module, has_banner, .. } = session;
        // Every run prints its seed, first or last. Of two summaries with no seed between, a test printed one.
        if self.closed.is_some()
            && let Some(start) = runs.reopen_if(|run| run.runner == &RUNNER)
        {
            start.tests.into_iter().for_each(|(name, test)| _ = run.tests.entry(name).or_insert(test));
            run.errors.extend(start.errors);
        }
        self.closed = Some(Closed { module, had_banner: has_banner, next_line: line.recent.count() + 1 });
        runs.close(run);
    }
}

impl Session {
    fn new() -> Self {
        let (has_banner, module, module_start, traced, failure, is_ending) = Default::default();
        Self { run: Run::new(&RUNNER), has_banner, module, module_start, traced, failure, is_ending }
    }

    fn is_sure(&self) -> bool {
        self.has_banner
            || !self.run.tests.is_empty()
            || !self.run.errors.is_empty()
            || self.failure.as_ref().is_some_and(|(_, failure)| failure.is_recognised())
    }

    /// Whether a session that has shown nothing of ExUnit's own may still do so.
    fn is_hopeful(&self, line: &Line<'_>) -> bool {
        let is_near_timing =
            self.is_ending && (line.indent() > 0 || line.text.is_empty() || is_ending(line.text));
        self.failure.is_some() || !self.module.is_empty() || is_near_timing
    }

    fn read(&mut self, line: &Line<'_>) {
        if self.failure.as_mut().is_some_and(|(_, failure)| failure.read(line)) {
            return;
        }
        self.end_failure();
        if let Some(subject) = subject(line) {
            self.failure = Some((subject, Failure::default()));
            self.is_ending = false;
        } else if let Some(module) = module(line.text) {
            (self.module, self.module_start, self.is_ending) = (module.into(), self.run.tests.len(), false);
        } else if let Some((title, outcome)) =
            traced(line).filter(|_| !self.is_ending || line.text.contains(" [L#"))
        {
            let name = test_name(&self.module, title);
            self.traced = Some(name.clone()).filter(|_| outcome == Outcome::Passed);
            self.run.record(name, outcome);
        } else if is_ending(line.text) {
            self.is_ending = true;
        } else if line.text.starts_with("--max-failures reached") {
            self.run.ending = Ending::StoppedEarly;
        } else if let Some(counts) = self.is_ending.then(|| summary(line.text)).flatten()
            && self.agrees_with(counts)
            && (counts.total() > counts.passed
                || !line.may_hide_skips(counts.passed, self.run.named_counts().passed))
        {
            self.run.counts = Some(counts);
            if self.run.ending == Ending::CutOff {
                self.run.ending = Ending::Finished;
            }
        }
    }

    /// Failures with no text are the summary of a runner that words it alike, such as Gleam's.
    fn agrees_with(&self, counts: Counts) -> bool {
        if counts.failed > 0 { self.is_sure() } else { !self.run.is_red() }
    }

    fn end_failure(&mut self) {
        match self.failure.take().filter(|(_, failure)| failure.is_recognised()) {
            Some((Subject::Test(name), failure)) => {
                if let Some(traced) = self.traced.take().filter(|traced| traced.title() == name.title()) {
                    let counts = &mut self.run.tests.entry(traced).or_default().counts;
                    counts.passed = counts.passed.saturating_sub(1);
                }
                self.run.fail(name, failure.finish());
            }
            Some((Subject::SetUp(module), failure)) => {
                // `--trace` has listed the module's tests as if they had run.
                self.run.tests.values_mut().skip(self.module_start).for_each(|test| test.counts.passed = 0);
                self.module_start = self.run.tests.len();
                self.run.add_error(ErrorKind::Other, &module, failure.finish());
            }
            None => {}
        }
    }
}

fn is_activity(line: &Line<'_>) -> bool {
    is_ending(line.text) || subject(line).is_some() || module(line.text).is_some() || traced(line).is_some()
}
