//! Python's unittest, which Django's runner and nose also print like.
//!
//! Known limits: `-f` stops at the first failure without saying so. The totals do not say whether a skip is a test's or
//! a subtest's, so a fix that lets a test reach its skipped subtests shows as more skips.

mod line;
mod nose;

use self::line::{ends_in_rule, ends_traceback, heading, outcome, ran, shows_failure, test_id};
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line};
use crate::testlog::languages::python::{Output, Traceback};
use crate::testlog::{Counting, Counts, EarlyStop, Ending, ErrorKind, Name, Outcome, Reason, Run, Runner};

const RUNNER: Runner = Runner { early_stop: EarlyStop::Silent, ..Runner::new("unittest", "-v") };

#[derive(Default)]
pub(super) struct Unittest(Option<Session>);

struct Session {
    run: Run,
    is_sure: bool,
    /// The failure block that is being read.
    block: Option<Block>,
    /// From `Ran N tests`, which the verdict line must follow.
    ran: Option<u32>,
    /// Modules that failed to import, which unittest counts as tests.
    false_tests: u32,
    /// The listing's next result is that of a subtest.
    in_subtest: bool,
    /// The listing's next line is a docstring, which can read like an id: `Rounding (banker)`.
    awaits_docstring: bool,
    /// The listing's last line was a failure, unless a test printed the word.
    seems_failed: bool,
    nose: nose::Listing,
}

struct Block {
    id: String,
    /// What tells a subtest from its siblings: `(i=2)`.
    subtest: String,
    /// `None` until the rule under the heading, which a docstring line may precede.
    traceback: Option<Traceback>,
    /// With `--buffer`, what the test printed follows its traceback.
    output: Option<Output>,
    /// nose heads the failure of a suite's set-up and that of its tear-down alike.
    is_tear_down: bool,
}

impl Reader for Unittest {
    fn cues(&self) -> &'static [Cue] {
        use Cue::{End, Start};
        &[Start("test_"), End(" ok"), Start("FAIL: "), Start("ERROR: "), Start("UNEXPECTED"), Start("Ran 0")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        let follows = |rule| line.recent.iter().next().is_some_and(|previous| ends_in_rule(previous, rule));
        let heading = heading(line.text).filter(|_| follows('='));
        // With `--buffer`, a failing test's output is echoed as it fails, long before the real summary.
        let is_echo = || {
            self.0.as_ref().is_none_or(|it| it.block.is_none())
                && line.recent.iter().any(|it| it == "Stdout:")
        };
        // A CI system may put a line of stdout in between.
        let is_under_rule = || line.recent.iter().take(3).any(|previous| ends_in_rule(previous, '-'));
        let ran = ran(line.text).filter(|_| is_under_rule() && !is_echo());
        let is_listed = || test_id(line.text).is_some() || nose::starts_with_function(line.text);
        if self.0.is_none() && heading.is_none() && ran.is_none() && !is_listed() {
            return Claim::None;
        }
        let session = self.0.get_or_insert_with(Session::new);
        if let Some(counts) = session.ran.and_then(|ran| session.verdict(line.text, ran)) {
            if line.text == "OK" && line.may_hide_skips(counts.passed, session.run.named_counts().passed) {
                return Claim::Sure;
            }
            session.end_block();
            let counts = session.reconcile(counts);
            std::mem::take(&mut session.nose).add_to(&mut session.run, counts);
            session.run.counts = Some(counts);
            session.run.ending = Ending::Finished;
            session.is_sure = true;
            self.finish(runs);
            return Claim::None;
        }
        // Twisted's trial, among others, has the same `Ran` line, and reports in its own way.
        if session.has_only_ran() && !line.text.is_empty() && heading.is_none() {
            self.0 = None;
            return Claim::None;
        }
        if let Some((id, subtest)) = heading {
            session.end_block();
            let traceback = line.text.starts_with("UNEXPECTED").then(|| {
                let mut traceback = Traceback::default();
                traceback.read("unexpected success");
                traceback
            });
            session.block =
                Some(Block { id, subtest: subtest.into(), traceback, output: None, is_tear_down: false });
            session.is_sure = true;
        } else if ran.is_some() {
            session.ran = ran;
            session.is_sure = true;
        } else if let Some(block) = &mut session.block {
            block.read(line.text);
        } else {
            session.read_listing(line.text);
        }
        if session.is_sure { Claim::Sure } else { Claim::Maybe }
    }

    fn finish(&mut self, runs: &mut Runs) {
        if let Some(mut session) = self.0.take().filter(|session| session.is_sure) {
            session.end_block();
            runs.close(session.run);
        }
    }
}

impl Session {
    fn new() -> Self {
        Self {
            run: Run::new(&RUNNER),
            is_sure: false,
            block: None,
            ran: None,
            false_tests: 0,
            in_subtest: false,
            awaits_docstring: false,
            seems_failed: false,
            nose: nose::Listing::default(),
        }
    }

    fn has_only_ran(&self) -> bool {
        self.ran.is_some() && self.block.is_none() && self.run.tests.is_empty() && self.run.running.is_none()
    }

    /// `test_a (module.Class.test_a) ... ok`. A docstring line or the test's own output may come between.
    fn read_listing(&mut self, line: &str) {
        let subtest = line.strip_prefix("  ");
        let is_docstring = std::mem::take(&mut self.awaits_docstring) && !line.starts_with("test");
        let follows_failure = std::mem::replace(&mut self.seems_failed, shows_failure(line));
        if let Some((id, rest)) = test_id(subtest.unwrap_or(line)).filter(|_| !is_docstring) {
            self.awaits_docstring = rest.is_empty();
            self.in_subtest = subtest.is_some();
            self.run.running = Some(Name::new(&id));
        } else if follows_failure && line.contains(" ...") {
            self.run.running = None;
        }
        let result = line.rsplit_once(" ... ").map(|(_, result)| result);
        self.is_sure |= self.run.running.is_some() && (result.is_some() || line.ends_with(" ..."));
        let outcome = outcome(result.unwrap_or(line));
        if self.run.running.is_none() {
            return self.nose.read(line, outcome);
        }
        let Some(outcome) = outcome else { return };
        let Some(name) = self.run.running.take_if(|_| self.in_subtest || !line.starts_with(' ')) else {
            return;
        };
        let counts = &mut self.run.tests.entry(name).or_default().counts;
        counts.add(outcome, 1);
        // A test that skips a subtest gets no result of its own. It passed, unless a block says otherwise.
        if self.in_subtest {
            counts.passed = 1;
        }
    }

    fn end_block(&mut self) {
        let Some(Block { id, subtest, traceback, output, is_tear_down }) = self.block.take() else { return };
        let mut reason = traceback.map_or_else(Reason::unseen, Traceback::finish);
        reason.push(&subtest);
        output.iter().for_each(|output| output.add_to(&mut reason));
        let (owner, method) = id.rsplit_once('.').unwrap_or(("", &id));
        let unloaded = ["unittest.loader._FailedTest.", "unittest.loader.ModuleImportFailure."];
        let module = unloaded.iter().find_map(|class| id.strip_prefix(class));
        if let Some(module) = module.or(nose::is_unloaded(&id).then_some("")) {
            self.false_tests = self.false_tests.saturating_add(1);
            self.run.add_error(ErrorKind::Load, module, reason);
        } else if let Some(suite) = nose::suite_in(&id) {
            self.run.add_error(if is_tear_down { ErrorKind::Other } else { ErrorKind::Load }, suite, reason);
        } else if id == "_ErrorHolder" {
            // nose2 says neither which fixture failed nor whose.
            self.run.add_error(ErrorKind::Load, "", reason);
        } else if matches!(method, "setUpClass" | "setUpModule") {
            self.run.add_error(ErrorKind::Load, owner, reason);
        } else if matches!(method, "tearDownClass" | "tearDownModule") {
            self.run.add_error(ErrorKind::Other, owner, reason);
        } else {
            self.run.tests.entry(Name::new(&id)).or_default().counts.passed = 0;
            self.run.explain(Name::new(&id), reason);
        }
    }

    /// `OK (skipped=1)` or `FAILED (failures=1, errors=2)`, with `passed` still holding all that ran.
    fn verdict(&self, line: &str, ran: u32) -> Option<Counts> {
        let (word, details) = line.split_once(" (").unwrap_or((line, ")"));
        let is_red = self.block.is_some() || self.run.is_red();
        // A verdict that the blocks above it do not bear out was printed by a test.
        let is_borne_out = match word {
            "FAILED" => is_red || details.contains("unexpected successes"),
            "OK" | "NO TESTS RAN" => !is_red,
            _ => false,
        };
        if !is_borne_out {
            return None;
        }
        let mut counts = Counts { passed: ran, ..Counts::default() };
        for (key, number) in details.strip_suffix(')')?.split(", ").filter_map(|item| item.split_once('=')) {
            let outcome = match key {
                "skipped" | "SKIP" => Outcome::Skipped,
                "expected failures" => Outcome::ExpectedFailure,
                // Under `OK` no count is of failures, whatever a plugin calls it: `KNOWNFAIL=1`.
                _ if word == "OK" => Outcome::ExpectedFailure,
                _ => Outcome::Failed,
            };
            counts.add(outcome, number.parse().ok()?);
        }
        Some(counts)
    }

    /// The verdict line counts each failed or skipped subtest and class set-up, though `Ran` does not.
    fn reconcile(&mut self, mut counts: Counts) -> Counts {
        self.run.running = None;
        if self.run.is_red() {
            counts.failed = self.run.named_counts().failed;
        }
        let unfailed =
            counts.passed.saturating_sub(Counts { passed: self.false_tests, skipped: 0, ..counts }.total());
        if counts.skipped > unfailed {
            self.run.counting = Counting::WithSkippedSubtests;
        }
        Counts { passed: unfailed.checked_sub(counts.skipped).unwrap_or(unfailed), ..counts }
    }
}

impl Block {
    fn read(&mut self, line: &str) {
        let is_rule = ends_in_rule(line, '-') || ends_in_rule(line, '=');
        self.is_tear_down |= line.ends_with(", in teardownContext");
        match &mut self.traceback {
            None if is_rule => self.traceback = Some(Traceback::default()),
            Some(traceback) if ends_traceback(line) => {
                self.output.get_or_insert_with(|| Output::new(traceback.lines())).enter(line);
            }
            Some(traceback) if !is_rule => match &mut self.output {
                Some(output) => output.read(line),
                None => traceback.read(line),
            },
            _ => {}
        }
    }
}
