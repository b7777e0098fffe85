//! One run of one target.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;

use super::{Counts, Error, ErrorKind, Listing, Map, Name, Outcome, Reason, Runner, Test};

/// One run of one target, such as a pytest session, a Rust test binary, a Go package or a Gradle task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub runner: &'static Runner,
    /// It is the same on every host. Empty where the log does not say; such runs are paired in order.
    pub target: String,
    /// The label that a task runner put on the run's lines. Empty if there is none.
    pub task: String,
    pub heading: Option<Heading>,
    pub attempt: Attempt,
    pub verbosity: Verbosity,
    pub ending: Ending,
    /// The tests that the log names, in its order.
    pub tests: Map<Name, Test>,
    pub errors: Vec<Error>,
    /// The runner's own totals.
    pub counts: Option<Counts>,
    pub counting: Counting,
    /// How many subtests passed or failed, where the runner counts them apart from its tests.
    pub subtests: Option<u32>,
    /// Every file or class that ran, with its totals if they are shown. Empty unless the log lists them all.
    pub suites: Map<String, Option<Counts>>,
    /// How many tests a run that stopped early had set out to run, where the runner says.
    pub planned: Option<u32>,
    /// How many suites the run set out to run, under a runner that stops only between suites.
    pub planned_suites: Option<u32>,
    /// The outcomes in running order, from a progress line whose order is the same in every run.
    pub progress: Vec<Outcome>,
    /// The test that had started and not ended when the run was cut off or died.
    pub running: Option<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ending {
    /// The runner's closing line never came. This is the default, because unknown is not success.
    #[default]
    CutOff,
    /// Every result seems to be in, but this reporter has no closing line. The exit code must confirm it.
    Unconfirmed,
    Finished,
    /// The runner stopped after a failure or crashed, or its task was stopped because another task failed.
    StoppedEarly,
    /// The runner did not run the target, because it has passed before with the same inputs.
    Cached,
    /// The runner passed over the target, with these words: `NO-SOURCE`, `no test files`.
    NotRun(&'static str),
}

/// The line that names a package above its run, where packages are tested one after another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Heading {
    /// The name of a package, an environment or a job.
    Name(String),
    /// An absolute path, which starts with that of the checkout.
    Directory(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Attempt {
    #[default]
    First,
    /// A line between this run and the previous one says that a step is being retried.
    Retry,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Verbosity {
    #[default]
    Normal,
    /// With the flags of this run, the runner prints nothing at all when its tests pass.
    FailuresOnly,
}

/// What the runner's totals count, where its reader cannot correct them to count only tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Counting {
    #[default]
    Tests,
    /// A test whose subtest failed is counted as failed too, but is not among the named failures.
    WithParents,
    /// Some of the skips are of subtests or classes. `passed` then counts every test that did not fail.
    WithSkippedSubtests,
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

impl Run {
    pub fn new(runner: &'static Runner) -> Self {
        Self {
            runner,
            target: String::new(),
            task: String::new(),
            heading: None,
            attempt: Attempt::default(),
            verbosity: Verbosity::default(),
            ending: Ending::default(),
            tests: Map::default(),
            errors: Vec::new(),
            counts: None,
            counting: Counting::default(),
            subtests: None,
            suites: Map::default(),
            planned: None,
            planned_suites: None,
            progress: Vec::new(),
            running: None,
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

    /// Adds a reason why a test failed, and counts the failure if it has not been recorded yet.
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

    /// Counts one failure, with its reason.
    pub fn fail(&mut self, name: Name, reason: Reason) {
        self.record(name.clone(), Outcome::Failed);
        self.explain(name, reason);
    }

    pub fn add_error(&mut self, kind: ErrorKind, subject: &str, reason: Reason) {
        let error = Error { kind, subject: subject.into(), reason };
        // Repeats come close together, and a full search would be quadratic.
        if !self.errors.iter().rev().take(100).any(|known| *known == error) {
            self.errors.push(error);
        }
    }

    /// Adds the tests and the errors of another run.
    pub(crate) fn add_results(&mut self, tests: Map<Name, Test>, errors: Vec<Error>) {
        for (name, test) in tests {
            let known = self.tests.entry(name).or_default();
            known.counts += test.counts;
            known.reasons.extend(test.reasons);
        }
        errors.into_iter().for_each(|error| self.add_error(error.kind, &error.subject, error.reason));
    }

    /// Ends a run that was cut off because its process died, and blames the test that was running.
    pub(crate) fn crash(&mut self, reason: Reason) {
        if self.ending != Ending::CutOff {
            return;
        }
        match self.running.take() {
            Some(name) => self.explain(name, reason),
            None => self.add_error(ErrorKind::Other, "", reason),
        }
        self.ending = Ending::StoppedEarly;
    }

    /// Returns the totals of the tests that the log names.
    pub fn named_counts(&self) -> Counts {
        self.tests.values().map(|test| test.counts).sum()
    }

    /// Whether the log names every test that passed, so that one it does not name did not pass.
    pub fn names_every_pass(&self) -> bool {
        let named = self.named_counts().passed;
        self.counts.map_or(named > 0, |counts| named >= counts.passed)
    }

    /// Returns the runner's totals, or those of the named tests if the log names them all.
    pub fn totals(&self) -> Option<Counts> {
        let is_whole = |named: &Counts| {
            named.passed > 0 || (self.runner.listing == Listing::AllOrNone && named.total() > named.failed)
        };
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

    /// Returns the name of the target, or else that of the runner.
    pub fn label(&self) -> &str {
        if self.target.is_empty() { self.runner.name } else { &self.target }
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

/// Separates the label of a task from the label of a task within it.
pub const WITHIN: &str = " > ";

/// Returns the words that say which task a test is in: ` (in @shop/web)`, or nothing.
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

pub fn hash_in_any_order(items: impl IntoIterator<Item = impl Hash>) -> u64 {
    items.into_iter().map(|item| FixedState::default().hash_one(item)).fold(0, u64::wrapping_add)
}
