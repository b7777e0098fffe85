//! The neutral model that every reader fills.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::AddAssign;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use crate::testlog::readers::{JUNIT_XML, RUSTC, TAP};
use crate::testlog::wrappers::Heading;
use crate::testlog::{Name, Reason};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Runner {
    pub name: &'static str,
    /// What to add to the command so that it names every test, such as `-v`.
    pub verbose_flag: &'static str,
}

impl Runner {
    /// Whether it is only a format, such as TAP, which any runner can write.
    pub fn is_a_format(&self) -> bool {
        [&JUNIT_XML, &TAP].contains(&self)
    }

    pub fn is_a_compiler(&self) -> bool {
        self == &RUSTC
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Passed,
    /// It failed, and then passed when the runner itself tried it again.
    PassedOnRetry,
    Failed,
    /// Also ignored, pending, disabled and incomplete.
    Skipped,
    /// Marked as expected to fail, or as a to-do, whatever it then did.
    ExpectedFailure,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts {
    pub passed: u32,
    /// How many of the `passed` tests failed first, and passed only when the runner tried them again.
    pub passed_on_retry: u32,
    /// Tests, not failed assertions, and without [`Error`]s. As many must pass for the run to be fixed.
    pub failed: u32,
    pub skipped: u32,
    pub expected_failures: u32,
    /// Filtered out or excluded.
    pub deselected: u32,
}

impl Counts {
    pub fn add(&mut self, outcome: Outcome, number: u32) {
        let count = match outcome {
            Outcome::Passed => &mut self.passed,
            Outcome::PassedOnRetry => {
                self.passed_on_retry = self.passed_on_retry.saturating_add(number);
                &mut self.passed
            }
            Outcome::Failed => &mut self.failed,
            Outcome::Skipped => &mut self.skipped,
            Outcome::ExpectedFailure => &mut self.expected_failures,
        };
        *count = count.saturating_add(number);
    }

    /// Those that ran and were judged.
    pub fn judged(&self) -> u32 {
        self.passed.saturating_add(self.failed)
    }

    /// All but the deselected.
    pub fn total(&self) -> u32 {
        self.judged().saturating_add(self.skipped).saturating_add(self.expected_failures)
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.add(Outcome::Passed, other.passed);
        self.add(Outcome::Failed, other.failed);
        self.add(Outcome::Skipped, other.skipped);
        self.add(Outcome::ExpectedFailure, other.expected_failures);
        self.passed_on_retry = self.passed_on_retry.saturating_add(other.passed_on_retry);
        self.deselected = self.deselected.saturating_add(other.deselected);
    }
}

/// What became of the tests with one name. There is usually one, but most runners allow twins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Test {
    pub counts: Counts,
    /// Each distinct reason, in no particular order. None where the log only names the failure.
    pub reasons: Vec<Reason>,
    /// What the test asks of its code, where the runner says.
    pub demand: Option<Demand>,
}

impl Test {
    /// The worst outcome among the tests of this name.
    pub fn outcome(&self) -> Outcome {
        match self.counts {
            Counts { failed: 1.., .. } => Outcome::Failed,
            Counts { passed_on_retry: 1.., .. } => Outcome::PassedOnRetry,
            Counts { passed: 1.., .. } => Outcome::Passed,
            Counts { expected_failures: 1.., .. } => Outcome::ExpectedFailure,
            _ => Outcome::Skipped,
        }
    }
}

/// What a log, or one run in it, shows of its tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evidence {
    /// Every test that passed is named, so a test that is not named did not pass.
    pub has_names: bool,
    /// The number of tests with each outcome is known.
    pub has_totals: bool,
    /// The output goes on to its end, and is not cut off.
    pub has_end: bool,
}

/// A test that failed passes at once if it demands something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Demand {
    Success,
    Panic,
    Compilation,
    CompileError,
}

/// A failure that is no single test's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Error {
    pub kind: ErrorKind,
    /// The file, class or package, spelled as in the scope of its tests. Empty if there is none.
    pub subject: String,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// It kept tests from running, and they are not counted: a compile, import or suite set-up error.
    /// A fix must bring more passing tests.
    Load,
    /// Any other: a crash, a failed tear-down, an unhandled rejection.
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ending {
    /// The runner's closing line never came. This is the default because unknown is not success.
    #[default]
    CutOff,
    /// Every result seems to be in, but this reporter has no closing line. The exit code must vouch for it.
    Unconfirmed,
    Finished,
    /// The runner gave up after a failure, as it was told to or because it crashed, and said so. Or its task was
    /// stopped when another failed.
    StoppedEarly,
    /// The result is an earlier run's.
    Cached {
        /// The runner caches nothing but passes, so this very code has passed.
        is_proven_pass: bool,
    },
    /// The target was passed over, in the runner's words: `NO-SOURCE`, `no test files`.
    NotRun(&'static str),
}

/// One run of one target: a pytest session, a cargo test binary, a Go package, a Gradle task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub runner: &'static Runner,
    /// The same on every host. Empty where the log does not say; such runs are paired in order.
    pub target: String,
    /// The label on its lines, where a task runner ran it beside others. Empty if there is none.
    pub task: String,
    pub(crate) heading: Option<Heading>,
    /// A line between it and the run before says that a step is tried again.
    pub(crate) follows_a_retry: bool,
    /// The runner names its targets on another stream than their results, so a name can be a neighbour's.
    pub may_be_misnamed: bool,
    pub ending: Ending,
    /// The tests that the log names, in its order.
    pub tests: IndexMap<Name, Test, FixedState>,
    /// The runner's own totals.
    pub counts: Option<Counts>,
    /// How many tests a run that stopped early had set out to run, where the runner says.
    pub planned: Option<u32>,
    /// How many suites it had set out to run, under a runner that stops only between them.
    pub planned_suites: Option<u32>,
    /// The runner can stop at its first failure without saying so, as `mocha --bail` does.
    pub may_stop_silently: bool,
    /// The skips cannot all be tests: some are subtests, or classes. So `passed` counts all that ran and did not
    /// fail, skipped tests included.
    pub has_more_skips_than_tests: bool,
    /// The totals count a test that failed only because its subtest did, which is not among the names.
    pub counts_parents: bool,
    /// How many subtests passed or failed, where the runner counts them apart from its tests.
    pub subtests: Option<u32>,
    /// Every file or class that ran, with its totals if they are shown. Empty unless the log lists them all.
    pub suites: IndexMap<String, Option<Counts>, FixedState>,
    /// The outcomes in running order, from a progress line whose order is the same in every run.
    pub progress: Vec<Outcome>,
    pub errors: Vec<Error>,
    /// In a run that is cut off: the test that had started. It is blamed if the process crashed.
    /// In one that stopped early: the test that was running, where the failure is not put down to it.
    pub running: Option<Name>,
    /// With the flags of this run, the runner prints nothing at all when it is green (`mvn -q`).
    pub silent_when_green: bool,
    /// The runner can name skipped tests and not passing ones, so that no pass in the log is not none at all.
    pub may_hide_passes: bool,
}

impl Run {
    pub fn new(runner: &'static Runner) -> Self {
        Self {
            runner,
            target: String::new(),
            task: String::new(),
            heading: None,
            follows_a_retry: false,
            may_be_misnamed: false,
            ending: Ending::default(),
            tests: IndexMap::default(),
            counts: None,
            planned: None,
            planned_suites: None,
            may_stop_silently: false,
            has_more_skips_than_tests: false,
            counts_parents: false,
            subtests: None,
            suites: IndexMap::default(),
            progress: Vec::new(),
            errors: Vec::new(),
            running: None,
            silent_when_green: false,
            may_hide_passes: false,
        }
    }

    /// Counts one result.
    pub fn record(&mut self, name: Name, outcome: Outcome) {
        self.tests.entry(name).or_default().counts.add(outcome, 1);
    }

    /// Records that a test passed when the runner tried it again. This replaces the results of its earlier attempts.
    pub fn pass_on_retry(&mut self, name: Name) {
        let mut test = Test::default();
        test.counts.add(Outcome::PassedOnRetry, 1);
        self.tests.insert(name, test);
    }

    /// Gives a reason why a test failed, whether or not the failure has been recorded yet.
    /// A runner that prints a failure twice may have it explained twice.
    pub fn explain(&mut self, name: Name, reason: Reason) {
        /// Past this many, later reasons are appended to the last, so that time and memory stay bounded.
        const MOST_REASONS: usize = 100;
        let test = self.tests.entry(name).or_default();
        test.counts.failed = test.counts.failed.max(1);
        if let Some(last) = test.reasons.get_mut(MOST_REASONS) {
            reason.message().lines().for_each(|line| last.push(line));
        } else if !test.reasons.contains(&reason) {
            test.reasons.reserve_exact(1);
            test.reasons.push(reason);
        }
    }

    pub fn add_error(&mut self, kind: ErrorKind, subject: &str, reason: Reason) {
        let error = Error { kind, subject: subject.into(), reason };
        // Repeats come close together, and a full search would be quadratic.
        if !self.errors.iter().rev().take(100).any(|known| *known == error) {
            self.errors.push(error);
        }
    }

    /// Ends a run whose process died, and blames the test that was running.
    pub(crate) fn crash(&mut self, reason: Reason) {
        match self.running.take() {
            Some(name) => self.explain(name, reason),
            None => self.add_error(ErrorKind::Other, "", reason),
        }
        self.ending = Ending::StoppedEarly;
    }

    /// The totals of the tests that are named.
    pub fn named_counts(&self) -> Counts {
        self.tests.values().fold(Counts::default(), |mut sum, test| {
            sum += test.counts;
            sum
        })
    }

    /// Whether the log names every test that passed, so that one it does not name did not pass.
    pub fn names_every_pass(&self) -> bool {
        let named = self.named_counts().passed;
        self.counts.map_or(named > 0, |counts| named >= counts.passed)
    }

    /// Hashes that stand for its tests, in any order: their names and their files, as far as the log lists them.
    pub fn rosters(&self) -> impl Iterator<Item = u64> {
        let total = self.totals().filter(|_| self.ending == Ending::Finished).map(|totals| totals.total());
        let names = self.names_every_pass().then(|| hash_in_any_order(self.tests.keys()));
        let files = (!self.suites.is_empty()).then(|| hash_in_any_order(self.suites.keys()));
        let roster =
            move |list: Option<u64>| Some(FixedState::default().hash_one((self.runner.name, total?, list?)));
        [names, files].into_iter().filter_map(roster)
    }

    /// How many tests there were of each kind, where the log shows that.
    pub fn totals(&self) -> Option<Counts> {
        let is_whole =
            |named: &Counts| named.passed > 0 || (!self.may_hide_passes && named.total() > named.failed);
        self.counts.or_else(|| Some(self.named_counts()).filter(is_whole))
    }

    pub fn evidence(&self) -> Evidence {
        Evidence {
            has_names: self.names_every_pass(),
            has_totals: self.totals().is_some(),
            has_end: self.ending != Ending::CutOff,
        }
    }

    /// Whether a test passed or failed here, or may have where the log has no totals.
    pub fn has_tested(&self) -> bool {
        !matches!(self.ending, Ending::NotRun(_)) && self.totals().is_none_or(|totals| totals.judged() > 0)
    }

    pub fn failing(&self) -> impl Iterator<Item = (&Name, &Test)> {
        self.tests.iter().filter(|(_, test)| test.counts.failed > 0)
    }

    pub fn is_red(&self) -> bool {
        !self.errors.is_empty()
            || self.counts.is_some_and(|counts| counts.failed > 0)
            || self.failing().next().is_some()
    }
}

/// Stands between a task's label and that of a task within it.
pub const WITHIN: &str = " > ";

/// What to put after a name to say whose it is: ` (in @shop/web)`, or nothing.
pub fn in_task(task: &str) -> String {
    if task.is_empty() { String::new() } else { format!(" (in {task})") }
}

/// Like equality, this does not depend on the order of the tests.
impl Hash for Run {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let (tests, suites) = (hash_in_any_order(&self.tests), hash_in_any_order(&self.suites));
        let place = (&self.target, &self.task, &self.heading);
        (place, self.counts, tests, &self.errors, suites, &self.progress).hash(hasher);
    }
}

fn hash_in_any_order(items: impl IntoIterator<Item = impl Hash>) -> u64 {
    items.into_iter().map(|item| FixedState::default().hash_one(item)).fold(0, u64::wrapping_add)
}
