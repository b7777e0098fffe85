//! The lines of one test binary, from `running N tests` to its summary or its death.

use std::collections::HashSet;

use super::{RUNNER, split_expectation, test_name};
use crate::testlog::clean::Line;
use crate::testlog::languages::rust::panic::Panics;
use crate::testlog::{Counts, Detail, Ending, ErrorKind, Expectation, Map, Name, Outcome, Reason, Run};
use crate::text::AnyOf;

const JOIN_ERRORS: [&str; 3] = ["Any { .. }", "JoinError::Panic", "a scoped thread panicked"];

pub(super) struct Target {
    pub(super) run: Run,
    /// From `running N tests`.
    pub(super) planned: u32,
    /// How many libtest runs a test has started inside this one.
    pub(super) nested: u32,
    pub(super) section: Section,
    /// By test, as it is printed.
    output: Map<String, Panics>,
    /// Whose output the present lines are.
    speaker: Option<String>,
    /// What the running test is expected to do.
    expectation: Option<Expectation>,
    /// With `--nocapture`, an error that a test has returned. It names no thread, so the next to fail is blamed.
    returned: Option<Panics>,
    /// What the one test that is running has printed past the capture.
    uncaptured: Option<Panics>,
    /// What trybuild has printed, past the capture, of the files that failed. Its panic only counts them.
    ui_failures: Reason,
    is_in_ui_failure: bool,
    /// The last line to get past the capture, other than a panic.
    last_line: String,
}

#[derive(PartialEq)]
pub(super) enum Section {
    Results,
    /// Captured output, where nothing is libtest's own but the headings.
    Output,
    /// The closing list of names.
    Failures(Vec<String>),
}

impl Target {
    pub(super) fn new(target: String, planned: u32) -> Self {
        let run = Run { target, ..Run::new(&RUNNER) };
        let (section, output) = (Section::Results, Map::default());
        Self {
            run,
            planned,
            nested: 0,
            section,
            output,
            speaker: None,
            expectation: None,
            returned: None,
            uncaptured: None,
            ui_failures: Reason::default(),
            is_in_ui_failure: false,
            last_line: String::new(),
        }
    }

    pub(super) fn read(&mut self, line: &Line<'_>) {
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
            let uncaptured = self.uncaptured.take().unwrap_or_default();
            self.output.entry(test.clone()).or_insert(uncaptured).read(line);
        }
    }

    /// `test name ... ok`. With `--nocapture`, what tests print comes in between, and inside such a line.
    fn read_result(&mut self, line: &str) {
        let mut rest = line;
        if let Some((name, result)) = line.strip_prefix("test ").and_then(|rest| rest.split_once(" ...")) {
            self.run.running = Some(test_name(name));
            (self.speaker, self.expectation) = (None, Some(split_expectation(name).1));
            rest = result.trim_ascii_start();
            self.is_in_ui_failure = matches!(rest, "mismatch" | "error");
        } else if let Some(name) = line.strip_suffix(" --- FAILED") {
            // Another test may have left its line unended. Only a doctest's name has spaces.
            let name = name.rsplit_once(' ').filter(|_| !name.contains(" - ")).map_or(name, |(_, name)| name);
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
            // A doctest's output comes later, under a heading.
            let uncaptured = self.uncaptured.take().filter(|_| !name.as_str().contains(" - "));
            if outcome == Outcome::Failed
                && let Some(printed) = self.returned.take().or(uncaptured)
            {
                self.output.entry(name.to_string()).or_insert(printed);
            }
            let test = self.run.tests.entry(name).or_default();
            test.counts.add(outcome, 1);
            (test.expectation, self.speaker) = (self.expectation.take(), None);
        } else if Panics::is_anonymous_start(rest) && self.speaker.is_none() {
            // With one thread, the test that is running has been named.
            self.speaker = self.run.running.as_ref().map(Name::to_string);
            match self.speaker {
                Some(_) => self.read_output(rest),
                None => self.returned.insert(Panics::default()).read(rest),
            }
        } else if let Some((thread, _)) = Panics::start(rest) {
            let running = self.run.running.as_ref().filter(|_| thread == "main" || is_spawned(thread));
            self.speaker = Some(running.map_or(thread, Name::as_str).into());
            self.read_output(rest);
        } else if let Some(test) =
            rest.strip_suffix(" has overflowed its stack").and_then(|it| it.split('\'').nth(1))
        {
            self.run.explain(test_name(test), Reason::new("stack overflow"));
        } else if rest.trim_start().starts_with("process didn't exit successfully") {
            self.crash(rest.rsplit_once("` (").map_or(rest, |(_, how)| how.trim_end_matches(')')));
        } else if let Some(error) = self.returned.as_mut().filter(|_| self.speaker.is_none()) {
            error.read_causes(rest);
        } else if rest.starts_with("error: test failed")
            || !self.speaker.as_ref().and_then(|it| self.output.get(it)).is_some_and(Panics::is_in_message)
        {
            self.speaker = None;
            if self.run.running.is_some() || self.planned == 1 {
                self.uncaptured.get_or_insert_default().read_uncaptured(rest);
            }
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
            Some((_, panics)) => {
                panics.message().lines().for_each(|line| reason.push_detail(Detail::Output, line))
            }
            // A program that another signal stops had no time for a word about it.
            None if how.contains_any(&["exit ", "SIGABRT"]) => {
                reason.push_detail(Detail::LastWords, &self.last_line)
            }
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

    pub(super) fn into_run(mut self) -> Run {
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
            let is_doctest = |name: &str| name.contains(" - ") && !name.contains("(line ");
            let listed: HashSet<_> = listed.iter().collect();
            self.output.retain(|name, _| listed.contains(name) || is_doctest(name));
        }
        for (name, panics) in self.output {
            let name = test_name(&name);
            if self.run.tests.get(&name).is_some_and(|test| test.counts.failed > 0) {
                let mut reason = panics.finish();
                // Uncaptured, a spawned thread's panic names no test. It is that of the test which joined it.
                if let Some(mut first) =
                    spawned.clone().filter(|_| reason.message().contains_any(&JOIN_ERRORS))
                {
                    reason.message().lines().for_each(|line| first.push(line));
                    reason = first;
                }
                if reason.message().ends_with(" tests failed") {
                    reason.push_detail(Detail::Output, self.ui_failures.message());
                }
                self.run.explain(name, reason);
            }
        }
        self.run
    }
}

/// A test's own thread has its name.
fn is_spawned(thread: &str) -> bool {
    thread == "<unnamed>" || thread.starts_with("tokio-")
}

fn outcome(result: &str) -> Option<Outcome> {
    // `--report-time` adds ` <0.001s>`.
    match result.split_once(" <").map_or(result, |(word, _)| word) {
        "ok" => Some(Outcome::Passed),
        "FAILED" => Some(Outcome::Failed),
        word if word == "ignored" || word.starts_with("ignored, ") => Some(Outcome::Skipped),
        _ => None,
    }
}
