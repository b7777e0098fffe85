//! What is known of a test runner before any of its output is read.

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Runner {
    pub name: &'static str,
    /// What to add to the command so that it names every test, such as `-v`. Empty if it always does.
    pub verbose_flag: &'static str,
    /// What to add to the command so that it reuses no cached result. Empty if it has no cache.
    pub uncached_flag: &'static str,
    pub kind: RunnerKind,
    pub listing: Listing,
    pub early_stop: EarlyStop,
    pub target_names: TargetNames,
}

impl Runner {
    /// Describes a runner that behaves as most do.
    pub(crate) const fn new(name: &'static str, verbose_flag: &'static str) -> Self {
        Self {
            name,
            verbose_flag,
            uncached_flag: "",
            kind: RunnerKind::Tests,
            listing: Listing::AllOrNone,
            early_stop: EarlyStop::Announced,
            target_names: TargetNames::WithResults,
        }
    }

    /// Whether this is only a format, which many runners can write.
    pub fn is_a_format(&self) -> bool {
        matches!(self.kind, RunnerKind::Protocol | RunnerKind::Report)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RunnerKind {
    Tests,
    /// A format for results that are printed as the tests run, such as TAP.
    Protocol,
    /// A document that is written after the tests, such as JUnit XML.
    Report,
    /// It runs no tests, but its errors keep tests from running.
    Compiler,
}

/// Which tests a runner names, besides those that fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Listing {
    /// A log that names a skipped test would also name any test that passed.
    AllOrNone,
    /// Each outcome is switched on by itself, so a log can name skipped tests and leave out passing ones.
    ByOutcome,
}

/// Whether a runner says so when it stops at its first failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EarlyStop {
    Announced,
    Silent,
    /// It finishes the target that failed, and by default starts no other.
    BetweenTargets,
}

/// Where a runner prints the names of its targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TargetNames {
    WithResults,
    /// A CI system may merge the two streams late, and so put a name above another target's results.
    OnAnotherStream,
}
