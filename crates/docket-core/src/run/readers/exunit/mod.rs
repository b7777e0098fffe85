//! ExUnit, under `mix test`. Before Elixir 1.17 nothing marks the start of its run.

mod compiler;
mod failure;

use self::compiler::Compiler;
use self::failure::Failure;
use super::{Claim, Cue, Line, Reader, Runs, counted};
use crate::run::{Counts, Ending, ErrorKind, Name, Outcome, Run, Runner};

const RUNNER: Runner = Runner { name: "ExUnit", verbose_flag: "--trace" };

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

enum Subject {
    Test(Name),
    SetUp(String),
}

impl Reader for ExUnit {
    fn cues(&self) -> &'static [Cue] {
        &[
            Cue::Start("Running ExUnit"),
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
        } else if line.text == "There are no tests to run" {
            self.session = None;
            runs.add(Run { counts: Some(Counts::default()), ending: Ending::Finished, ..Run::new(&RUNNER) });
        } else if self.session.is_none() {
            self.session = self.resume(line, runs).or_else(|| is_activity(line).then(Session::new));
        }
        let Some(session) = &mut self.session else { return Claim::None };
        session.read(line);
        if let Some(Session { run, module, has_banner, .. }) =
            self.session.take_if(|it| it.run.counts.is_some())
        {
            self.closed = Some(Closed { module, had_banner: has_banner, next_line: line.recent.count() + 1 });
            runs.close(run);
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
    /// Takes back a run that goes on after its summary: at once, or without the banner of a new one.
    fn resume(&mut self, line: &Line<'_>, runs: &mut Runs) -> Option<Session> {
        let is_result = line.text.starts_with('.') || traced(line).is_some();
        let Closed { module, had_banner, .. } = self.closed.take_if(|closed| {
            (is_result && closed.next_line == line.recent.count()) || (closed.had_banner && is_activity(line))
        })?;
        let run = runs.reopen_if(|run| run.runner == &RUNNER)?;
        let (module_start, run) = (run.tests.len(), Run { counts: None, ending: Ending::CutOff, ..run });
        Some(Session { run, has_banner: had_banner, module, module_start, ..Session::new() })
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
            && (counts.failed > 0 || !self.run.is_red())
        {
            self.run.counts = Some(counts);
            if self.run.ending == Ending::CutOff {
                self.run.ending = Ending::Finished;
            }
        }
    }

    fn end_failure(&mut self) {
        match self.failure.take().filter(|(_, failure)| failure.is_recognised()) {
            Some((Subject::Test(name), failure)) => {
                if let Some(traced) = self.traced.take().filter(|traced| traced.title() == name.title()) {
                    let counts = &mut self.run.tests.entry(traced).or_default().counts;
                    counts.passed = counts.passed.saturating_sub(1);
                }
                self.run.record(name.clone(), Outcome::Failed);
                self.run.explain(name, failure.finish());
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

fn is_ending(text: &str) -> bool {
    (text.starts_with("Finished in ") && text.contains(" seconds") && !text.contains("files took"))
        || (text.starts_with("Top ") && text.ends_with("% of total time:"))
}

/// A doctest's number shifts when one is added before it.
fn test_name(module: &str, printed: &str) -> Name {
    let title = match printed.strip_prefix("test ") {
        Some(title) => title,
        None if printed.starts_with("doctest ") => {
            printed.rsplit_once(" (").map_or(printed, |(title, _)| title)
        }
        None => printed,
    };
    Name::within(module, " > ", title)
}

/// What `  1) test rounds up (Shop.FeeTest)` or `  0) Shop.FeeTest: failure on setup_all ...` is about.
fn subject(line: &Line<'_>) -> Option<Subject> {
    let digits = line.trimmed.bytes().take_while(u8::is_ascii_digit).count();
    let rest = line.trimmed[digits..].strip_prefix(") ").filter(|_| digits > 0 && line.indent() < 3)?;
    if let Some((module, _)) = rest.split_once(": failure on setup_all callback") {
        return Some(Subject::SetUp(module.into()));
    }
    let (title, module) = rest.strip_suffix(')')?.rsplit_once(" (")?;
    is_module(module).then(|| Subject::Test(test_name(module, title)))
}

fn is_module(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_uppercase() || it == ':') && !text.contains(' ')
}

/// `Shop.FeeTest [test/fee_test.exs]`.
fn module(text: &str) -> Option<&str> {
    Some(text.strip_suffix(".exs]")?.split_once(" [")?.0).filter(|module| is_module(module))
}

/// `  * test rounds up (0.01ms) [L#4]`, where older versions have no line number.
fn traced<'a>(line: &Line<'a>) -> Option<(&'a str, Outcome)> {
    let rest = line.text.strip_prefix("  * ")?;
    let rest = match rest.rsplit_once(" [L#") {
        Some((rest, _)) => rest,
        None => Some(rest).filter(|rest| rest.starts_with("test ") || rest.starts_with("doctest "))?,
    };
    let (title, note) = rest.strip_suffix(')')?.rsplit_once(" (")?;
    match note {
        "skipped" | "excluded" => Some((title, Outcome::Skipped)),
        _ => note.strip_suffix("ms")?.parse::<f32>().ok().map(|_| (title, Outcome::Passed)),
    }
}

/// `1 doctest, 6 tests, 2 failures, 1 excluded`, where the total holds the excluded tests; `5 tests, 0 failures
/// (1 excluded)` from 1.19, where it does not; and `Result: 4/6 passed (4/6 tests), 1 skipped` from 1.20.
/// Tests that a failed `setup_all` made invalid count as failed, so that a fix has to bring them back.
fn summary(text: &str) -> Option<Counts> {
    let number = |kind: &str| {
        let mut parts = text.split([',', '(', ')']).filter_map(counted);
        parts.find(|(_, words)| words.starts_with(kind)).map(|(number, _)| number)
    };
    let [invalid, skipped, deselected] = ["invalid", "skipped", "excluded"].map(|it| number(it).unwrap_or(0));
    let (passed, failures) = if let Some(result) = text.strip_prefix("Result: ") {
        let (ratio, _) =
            result.split_once(' ').filter(|(_, it)| it.starts_with("passed") || it.starts_with("test"))?;
        let (passed, ran) = ratio.split_once('/').unwrap_or((ratio, ratio));
        let passed = passed.parse::<u32>().ok()?;
        (passed, ran.parse::<u32>().ok()?.saturating_sub(passed))
    } else {
        let failures = number("failure")?;
        let kinds = text.split(',').map_while(counted).take_while(|(_, words)| !words.starts_with("failure"));
        let total = kinds.fold(0, |total: u32, (number, _)| total.saturating_add(number));
        let excluded = if text.contains("excluded)") { 0 } else { deselected };
        ([failures, invalid, skipped, excluded].into_iter().fold(total, u32::saturating_sub), failures)
    };
    Some(Counts {
        passed,
        failed: failures.saturating_add(invalid),
        skipped,
        deselected,
        ..Counts::default()
    })
}
