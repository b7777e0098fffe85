//! GoogleTest, whether its binary is run directly or by CTest.
//!
//! Known limit: What a test prints after a failed check is part of its reason.

use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::languages::cpp::{failure, tagged};
use crate::testlog::languages::last_words;
use crate::testlog::readers::{Claim, Reader, Runs};
use crate::testlog::{Counts, Detail, Ending, ErrorKind, Name, Outcome, Reason, Run, Runner};

const RUNNER: Runner = Runner::new("GoogleTest", "--gtest_brief=0");

#[derive(Default)]
pub(crate) struct GoogleTest {
    cases: Cases,
}

impl Reader for GoogleTest {
    fn cues(&self) -> &'static [Cue] {
        &[
            Cue::Start("[====="),
            Cue::End("total)"),
            Cue::Start("[ RUN "),
            Cue::Start("[  FAILED"),
            Cue::Start("YOU HAVE "),
            Cue::End(": Failure"),
            Cue::End(": Skipped"),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        if let Some(run) = self.cases.read(line.text) {
            runs.close(run);
        } else if let Some(postscript) = Postscript::parse(line.text).filter(|_| !self.cases.has_started)
            && let Some(mut run) = runs.reopen_if(|run| run.runner == &RUNNER)
        {
            postscript.amend(&mut run);
            runs.add(run);
        }
        match &self.cases {
            Cases { has_started: true, .. } => Claim::Sure,
            cases if cases.total.is_some() || cases.has_failed || cases.has_skipped => Claim::Maybe,
            _ => Claim::None,
        }
    }

    fn finish(&mut self, runs: &mut Runs) {
        // Nothing marks where a binary died, so what came after may be other runs.
        std::mem::take(&mut self.cases).unfinished(None, "").into_iter().for_each(|run| runs.add(run));
    }
}

/// One pass of a test binary over its cases. `--gtest_brief` prints only the failures and the totals.
pub(super) struct Cases {
    run: Run,
    has_started: bool,
    /// The failures since the last result.
    reason: Reason,
    has_failed: bool,
    has_skipped: bool,
    in_message: bool,
    /// What a process says as it aborts, since the last result.
    last_words: Reason,
    /// From `6 tests from 3 test suites ran.`
    total: Option<u32>,
}

impl Default for Cases {
    fn default() -> Self {
        let (has_started, reason, has_failed, in_message, last_words, total) = Default::default();
        Self {
            run: Run::new(&RUNNER),
            has_skipped: false,
            has_started,
            reason,
            has_failed,
            in_message,
            last_words,
            total,
        }
    }
}

impl Cases {
    /// Gives the run when its totals are in.
    pub(super) fn read(&mut self, text: &str) -> Option<Run> {
        let Some((before, tag, rest)) = tagged(text).filter(|(_, tag, rest)| self.is_own(tag, rest)) else {
            self.read_output(text);
            return None;
        };
        if !before.is_empty() {
            self.read_output(before);
        }
        match tag {
            "RUN" => self.start(rest),
            "OK" => self.conclude(rest, Outcome::Passed),
            "SKIPPED" => self.conclude(rest, Outcome::Skipped),
            "FAILED" => self.conclude(rest, Outcome::Failed),
            "PASSED" => return self.end(counted(rest)?.0),
            _ if rest.starts_with("Running ") && rest.contains(" from ") => {
                *self = Self { has_started: true, ..Self::default() };
                self.run.planned = counted(&rest["Running ".len()..]).map(|(planned, _)| planned);
            }
            _ if rest.contains(" ran.") => self.total = counted(rest).map(|(total, _)| total),
            _ => self.in_message = false,
        }
        None
    }

    /// While a test runs, only a line that names it can be GoogleTest's.
    fn is_own(&self, tag: &str, rest: &str) -> bool {
        match &self.run.running {
            Some(name) => name.as_str() == case_name(rest),
            // cmocka has the same tags, and no suite in its names.
            None if tag == "RUN" => rest.contains('.'),
            None => !matches!(tag, "OK" | "SKIPPED" | "FAILED") || (tag == "FAILED" && self.has_failed),
        }
    }

    fn start(&mut self, name: &str) {
        if let Some(name) = self.run.running.take() {
            self.run.explain(name, Reason::new("the test binary died, and was started again"));
        }
        self.blame_set_up();
        self.run.running = Some(Name::new(name));
        self.has_started = true;
    }

    fn conclude(&mut self, rest: &str, outcome: Outcome) {
        let name = self.run.running.take().unwrap_or_else(|| Name::new(case_name(rest)));
        let reason = self.take_reason();
        if outcome == Outcome::Failed {
            self.run.fail(name, reason.or_unseen());
        } else {
            self.run.record(name, outcome);
        }
        self.has_started = true;
    }

    fn take_reason(&mut self) -> Reason {
        (self.has_failed, self.in_message, self.last_words) = Default::default();
        std::mem::take(&mut self.reason)
    }

    /// A failure between tests is in the set-up or tear-down of a suite, or of the environment.
    fn blame_set_up(&mut self) {
        if self.has_failed {
            let reason = self.take_reason();
            self.run.add_error(ErrorKind::Other, "", reason);
        }
    }

    fn read_output(&mut self, text: &str) {
        if let Some(message) = failure(text) {
            (self.has_failed, self.in_message) = (true, true);
            self.reason.push(message);
        } else if matches!(text, "Stack trace:" | "GMOCK WARNING:") || text.ends_with(": Skipped") {
            self.in_message = false;
            self.has_skipped |=
                text.strip_suffix(": Skipped").is_some_and(|place| place.ends_with(char::is_numeric));
        } else if let Some(words) = last_words::in_line(text) {
            self.last_words.push(words);
        } else if self.in_message {
            self.reason.push(text);
        }
    }

    fn end(&mut self, passed: u32) -> Option<Run> {
        let total = self.total?;
        self.blame_set_up();
        let Self { run, has_skipped, .. } = std::mem::take(self);
        // When the environment's set-up skips, no test runs, and older versions count them all as passed.
        let passed = if has_skipped && passed == total && run.tests.is_empty() { 0 } else { passed };
        let failed = run.named_counts().failed;
        let skipped = total.saturating_sub(passed).saturating_sub(failed);
        let counts = Some(Counts { passed, failed, skipped, ..Counts::default() });
        Some(Run { counts, ending: Ending::Finished, planned: None, ..run })
    }

    /// The run of a binary whose totals never came. `death` is how it ended, if that is known, and `last_line` what it
    /// printed last.
    pub(super) fn unfinished(mut self, death: Option<&str>, last_line: &str) -> Option<Run> {
        let death = Some(self.last_words.message()).filter(|words| !words.is_empty()).or(death);
        if let Some(death) = death
            && let Some(name) = self.run.running.take()
        {
            death.lines().for_each(|text| self.reason.push(text));
            if self.last_words.is_empty() && tagged(last_line).is_none() {
                self.reason.push_detail(Detail::LastWords, last_line);
            }
            self.run.explain(name, self.reason);
            self.run.ending = Ending::StoppedEarly;
        }
        self.has_started.then_some(self.run)
    }
}

/// A line after the totals that adds to them.
pub(super) enum Postscript {
    Failed(u32),
    Disabled(u32),
}

impl Postscript {
    pub(super) fn parse(text: &str) -> Option<Self> {
        if let Some(rest) = text.strip_prefix("[  FAILED  ] ") {
            return rest.ends_with(", listed below:").then(|| Some(Self::Failed(counted(rest)?.0)))?;
        }
        let (number, words) = counted(text.strip_prefix("  YOU HAVE ")?)?;
        words.starts_with("DISABLED").then_some(Self::Disabled(number))
    }

    pub(super) fn amend(self, run: &mut Run) {
        let counts = run.counts.get_or_insert_default();
        match self {
            // Failures whose own lines were lost had been taken for skips.
            Self::Failed(failed) => {
                counts.skipped = counts.skipped.saturating_sub(failed.saturating_sub(counts.failed));
                counts.failed = counts.failed.max(failed);
            }
            Self::Disabled(disabled) => counts.deselected = disabled,
        }
    }
}

/// The name in `Rows/Fee.Is/0, where GetParam() = 3 (0 ms)`.
fn case_name(rest: &str) -> &str {
    rest.split([' ', ',']).next().unwrap_or(rest)
}
