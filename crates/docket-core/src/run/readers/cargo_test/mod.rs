//! `cargo test`, which prints a libtest run for each target.

mod events;

use super::rust_panic::Panics;
use super::{Claim, Cue, Line, Map, Reader, Runs, counted};
use crate::run::last_words::LAST_WORDS;
use crate::run::search::Search;
use crate::run::{Counts, Demand, Ending, ErrorKind, Name, Outcome, Reason, Run, Runner};

const RUNNER: Runner = Runner { name: "cargo test", verbose_flag: "cargo test without -q" };

const JOIN_ERRORS: [&str; 3] = ["Any { .. }", "JoinError::Panic", "a scoped thread panicked"];

#[derive(Default)]
pub(super) struct CargoTest {
    /// Cargo names a target on stderr just before libtest starts on stdout.
    next_target: String,
    target: Option<Target>,
    events: events::Events,
}

struct Target {
    run: Run,
    /// From `running N tests`.
    planned: u32,
    /// How many libtest runs a test has started inside this one.
    nested: u32,
    section: Section,
    /// By test, as it is printed.
    output: Map<String, Panics>,
    /// Whose output the present lines are.
    speaker: Option<String>,
    /// That of the test that is running.
    demand: Option<Demand>,
    /// With `--nocapture`, an error that a test has returned. It names no thread, so the next to fail is blamed.
    returned: Option<Panics>,
    /// What trybuild has printed, past the capture, of the files that failed. Its panic only counts them.
    ui_failures: Reason,
    is_in_ui_failure: bool,
    /// The last line to get past the capture, other than a panic.
    last_line: String,
}

#[derive(PartialEq)]
enum Section {
    Results,
    /// Captured output, where nothing is libtest's own but the headings.
    Output,
    /// The closing list of names.
    Failures(Vec<String>),
}

impl Reader for CargoTest {
    fn cues(&self) -> &'static [Cue] {
        use Cue::Start;
        &[
            Start("Running "),
            Start("Doc-tests "),
            Start("running "),
            Start("test result"),
            Start(events::START),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if self.target.is_none() && self.events.read(line.text, &mut self.next_target, runs) {
            return Claim::Sure;
        }
        let in_output = self.target.as_ref().is_some_and(|target| target.section == Section::Output);
        // Cargo's own lines are on stderr, which a CI system may put anywhere among libtest's.
        if let Some(name) = target_name(line) {
            self.next_target = name;
            return if self.target.is_some() { Claim::Sure } else { Claim::None };
        } else if self.target.as_ref().is_some_and(|it| it.section != Section::Results)
            && is_farewell(line.text)
        {
            return Claim::Sure;
        } else if in_output {
            // Nothing to recognise: the lines belong to the target below.
        } else if let Some(planned) = planned(line.text) {
            self.start(planned, runs);
        } else if let Some(counts) = summary(line.text) {
            self.end(counts, runs);
        }
        let Some(target) = &mut self.target else { return Claim::None };
        target.read(line);
        if target.run.ending == Ending::StoppedEarly {
            self.finish(runs);
            return Claim::None;
        }
        Claim::Sure
    }

    fn finish(&mut self, runs: &mut Runs) {
        if let Some(target) = self.target.take() {
            runs.close(target.into_run());
        }
        self.events.finish(runs);
    }
}

impl CargoTest {
    fn start(&mut self, planned: u32, runs: &mut Runs) {
        if let Some(target) = self.target.as_mut().filter(|_| self.next_target.is_empty()) {
            target.nested = target.nested.saturating_add(1);
            return;
        }
        self.finish(runs);
        let run =
            Run { target: std::mem::take(&mut self.next_target), may_be_misnamed: true, ..Run::new(&RUNNER) };
        let (section, output) = (Section::Results, Map::default());
        self.target = Some(Target {
            run,
            planned,
            nested: 0,
            section,
            output,
            speaker: None,
            demand: None,
            returned: None,
            ui_failures: Reason::default(),
            is_in_ui_failure: false,
            last_line: String::new(),
        });
    }

    fn end(&mut self, counts: Counts, runs: &mut Runs) {
        match &mut self.target {
            Some(target) if target.nested > 0 => target.nested -= 1,
            Some(target)
                if counts.total() == target.planned
                    || counts.failed > 0 && target.section != Section::Results =>
            {
                target.run.counts = Some(counts);
                target.run.ending = Ending::Finished;
                self.finish(runs);
            }
            Some(_) => {}
            // A summary with no start of its own: the one before it was printed by a test.
            None => {
                let was_premature = |run: &Run| {
                    run.runner == &RUNNER
                        && !run.is_red()
                        && run.counts.is_some_and(|it| it.total() == counts.total())
                };
                if let Some(run) = runs.reopen_if(was_premature) {
                    runs.close(Run { counts: Some(counts), ..run });
                }
            }
        }
    }
}

impl Target {
    fn read(&mut self, line: &Line<'_>) {
        let text = line.text;
        if let Some(test) = text.strip_prefix("---- ").and_then(|rest| rest.strip_suffix(" stdout ----")) {
            self.section = Section::Output;
            self.speaker = Some(test.into());
        } else if matches!(text, "failures:" | "successes:") && self.nested == 0 {
            self.section = Section::Failures(Vec::new());
        } else if let Section::Failures(names) = &mut self.section {
            match text.strip_prefix("    ") {
                Some(name) if line.recent.iter().find(|it| !it.starts_with("    ")) != Some("successes:") => {
                    names.push(name.into());
                }
                // The word was a test's, and its output goes on.
                None if !text.is_empty() && self.speaker.is_some() => self.section = Section::Output,
                _ => {}
            }
        } else if self.section == Section::Output {
            self.read_output(text);
        } else if self.nested == 0 {
            self.read_result(text);
        }
    }

    fn read_output(&mut self, line: &str) {
        if let Some(test) = &self.speaker {
            self.output.entry(test.clone()).or_default().read(line);
        }
    }

    /// `test name ... ok`. With `--nocapture`, what tests print comes in between, and inside such a line.
    fn read_result(&mut self, line: &str) {
        let mut rest = line;
        if let Some((name, result)) = line.strip_prefix("test ").and_then(|rest| rest.cut(" ...")) {
            self.run.running = Some(test_name(name));
            (self.speaker, self.demand) = (None, Some(split_demand(name).1));
            rest = result.trim_ascii_start();
            self.is_in_ui_failure = matches!(rest, "mismatch" | "error");
        } else if let Some(name) = line.strip_suffix(" --- FAILED") {
            self.run.running = Some(test_name(name));
            rest = "FAILED";
        }
        if self.is_in_ui_failure {
            self.ui_failures.push(line);
            self.is_in_ui_failure = !line.starts_with("note: If the ");
        }
        if let Some((name, outcome)) =
            outcome(rest).and_then(|outcome| Some((self.run.running.take()?, outcome)))
        {
            if let Some(error) = self.returned.take_if(|_| outcome == Outcome::Failed) {
                self.output.entry(name.to_string()).or_insert(error);
            }
            let test = self.run.tests.entry(name).or_default();
            test.counts.add(outcome, 1);
            (test.demand, self.speaker) = (self.demand.take(), None);
        } else if rest.starts_with("Error: ") && self.speaker.is_none() {
            self.returned.insert(Panics::default()).read(rest);
        } else if let Some((thread, _)) = Panics::start(rest) {
            let running = self.run.running.as_ref().filter(|_| thread == "main" || is_spawned(thread));
            self.speaker = Some(running.map_or(thread, Name::as_str).into());
            self.read_output(rest);
        } else if let Some(test) =
            rest.strip_suffix(" has overflowed its stack").and_then(|it| it.split('\'').nth(1))
        {
            self.run.explain(test_name(test), Reason::new("stack overflow"));
        } else if rest.trim_start().starts_with("process didn't exit successfully") {
            self.crash(rest.cut_last("` (").map_or(rest, |(_, how)| how.trim_end_matches(')')));
        } else if let Some(error) = self.returned.as_mut().filter(|_| self.speaker.is_none()) {
            error.read_causes(rest);
        } else if rest.starts_with("error: test failed")
            || !self.speaker.as_ref().and_then(|it| self.output.get(it)).is_some_and(Panics::is_in_message)
        {
            self.speaker = None;
            let printed = rest.trim_start_matches('.');
            if !printed.is_empty()
                && !printed.starts_with_any(&[" ", "error: test failed", "Caused by:", "running "])
            {
                printed.clone_into(&mut self.last_line);
            }
        } else {
            self.read_output(rest);
        }
    }

    /// The tests that never reported count as failed, so that a fix has to bring them all back.
    fn crash(&mut self, how: &str) {
        let died = if self.run.running.is_some() { "" } else { "the test binary died: " };
        let mut reason = Reason::new(&[died, how].concat());
        let unfinished = self.output.iter().rfind(|(name, _)| !self.run.tests.contains_key(&test_name(name)));
        match unfinished {
            Some((_, panics)) => panics.message().lines().for_each(|line| reason.push_detail("panics", line)),
            // A program that another signal stops had no time for a word about it.
            None if how.has_any(&["exit ", "SIGABRT"]) => reason.push_detail(LAST_WORDS, &self.last_line),
            None => {}
        }
        match self.run.running.take() {
            _ if self.run.failing().any(|(_, test)| !test.reasons.is_empty()) => {}
            Some(name) => self.run.explain(name, reason),
            None => self.run.add_error(ErrorKind::Other, "", reason),
        }
        let named = self.run.named_counts();
        let failed = self.planned.saturating_sub(named.passed).saturating_sub(named.skipped);
        self.run.counts = Some(Counts { failed, ..named });
        self.run.ending = Ending::StoppedEarly;
    }

    fn into_run(mut self) -> Run {
        let spawned = self.output.keys().position(|thread| is_spawned(thread));
        let spawned = spawned.and_then(|at| self.output.shift_remove_index(at)).map(|(_, it)| it.finish());
        if self.run.ending == Ending::Finished {
            // The closing list has the last word on who failed: a test can print `FAILED` too.
            self.run.running = None;
            let listed = if let Section::Failures(names) = self.section { names } else { Vec::new() };
            self.run.tests.values_mut().for_each(|test| test.counts.failed = 0);
            listed.iter().for_each(|name| self.run.record(test_name(name), Outcome::Failed));
            self.run.tests.retain(|_, test| test.counts.total() > 0);
            // Uncaptured, a doctest's output goes by its name without the line.
            let is_doctest = |name: &str| name.has(" - ") && !name.has("(line ");
            self.output.retain(|name, _| {
                listed.binary_search(name).is_ok() || listed.contains(name) || is_doctest(name)
            });
        }
        for (name, panics) in self.output {
            let name = test_name(&name);
            if self.run.tests.get(&name).is_some_and(|test| test.counts.failed > 0) {
                let mut reason = panics.finish();
                // Uncaptured, a spawned thread's panic names no test. It is that of the test which joined it.
                if let Some(mut first) = spawned.clone().filter(|_| reason.message().has_any(&JOIN_ERRORS)) {
                    reason.message().lines().for_each(|line| first.push(line));
                    reason = first;
                }
                if reason.message().ends_with(" tests failed") {
                    reason.push_detail("trybuild", self.ui_failures.message());
                }
                self.run.explain(name, reason);
            }
        }
        self.run
    }
}

/// `Running unittests src/lib.rs (target/debug/deps/fees-b881456b65485163)` gives `src/lib.rs (fees)`.
fn target_name(line: &Line<'_>) -> Option<String> {
    if line.indent() == 0 {
        return None;
    }
    if line.trimmed.starts_with("Doc-tests ") {
        return Some(line.trimmed.into());
    }
    let rest = line.trimmed.strip_prefix("Running ")?;
    // `-v` gives the whole command.
    let rest = rest.strip_prefix('`').map_or(rest, |command| command.cut(" -").map_or(command, |it| it.0));
    let (source, binary) = rest.cut(" (").unwrap_or(("", rest));
    let (folder, binary) = binary.rsplit_once(['/', '\\'])?;
    let name = binary.cut_last("-").filter(|_| !folder.has("/rustc "))?.0;
    let source = source.trim_start_matches("unittests ").replace('\\', "/");
    Some(if source.is_empty() { name.into() } else { format!("{source} ({name})") })
}

/// A test's own thread has its name.
fn is_spawned(thread: &str) -> bool {
    thread == "<unnamed>" || thread.starts_with("tokio-")
}

/// `error: test failed, to rerun pass ...`, and the list of targets that `--no-fail-fast` ends with.
fn is_farewell(line: &str) -> bool {
    line.starts_with_any(&["error: test failed", "error: doctest failed", "    `-"])
        || line.ends_with_any(&[" target failed:", " targets failed:"])
}

fn planned(line: &str) -> Option<u32> {
    let (number, words) = counted(line.strip_prefix("running ")?)?;
    matches!(words.split(" (").next(), Some("test" | "tests")).then_some(number)
}

fn summary(line: &str) -> Option<Counts> {
    let (_, totals) = line.strip_prefix("test result: ")?.cut(". ")?;
    let mut counts = Counts::default();
    for (number, kind) in totals.split(';').filter_map(counted) {
        match kind {
            "passed" | "measured" => counts.add(Outcome::Passed, number),
            "failed" => counts.failed = number,
            "ignored" => counts.skipped = number,
            "filtered out" => counts.deselected = number,
            _ => {}
        }
    }
    totals.has(" measured").then_some(counts)
}

fn outcome(result: &str) -> Option<Outcome> {
    // `--report-time` adds ` <0.001s>`.
    match result.cut(" <").map_or(result, |(word, _)| word) {
        "ok" => Some(Outcome::Passed),
        "FAILED" => Some(Outcome::Failed),
        word if word == "ignored" || word.starts_with("ignored, ") => Some(Outcome::Skipped),
        _ => None,
    }
}

/// Only a test's result line says what it demands.
fn split_demand(printed: &str) -> (&str, Demand) {
    match printed.trim_ascii_end().cut_last(" - ") {
        Some((name, "should panic")) => (name, Demand::Panic),
        Some((name, "compile")) => (name, Demand::Compilation),
        Some((name, "compile fail")) => (name, Demand::CompileError),
        _ => (printed.trim_ascii_end(), Demand::Success),
    }
}

/// A name without a doctest's line number.
fn test_name(printed: &str) -> Name {
    let (name, _) = split_demand(printed);
    match name.ends_with(')').then(|| name.cut_last(" (line ")).flatten() {
        Some((doctest, _)) => Name::new(&doctest.replace('\\', "/")),
        None => Name::new(name),
    }
}
