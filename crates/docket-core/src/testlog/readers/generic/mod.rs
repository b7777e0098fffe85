//! The generic reader: what stands out in output that no runner's reader claims.

mod alarms;
mod backlog;
mod chatter;
mod clause;
mod collector;
mod marks;
mod sieve;
mod totals;
mod wording;

pub(crate) use self::backlog::Backlog;
pub use self::marks::without_duration;
pub use self::totals::Totals;
use crate::testlog::Outcome;
use crate::testlog::read::crash;
use crate::testlog::wrappers::failures;
use crate::text::shorten;

/// How many lines at the end of the output must recur in the same failure.
const LAST: usize = 3;
const LONGEST_LINE: usize = 2000;

#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub lines: Vec<ExcerptLine>,
    /// Those of the steps that failed before the last run, as under `make -k` or tox.
    pub(crate) failed_steps: Vec<ExcerptLine>,
    /// Those around the other errors before the last run, and whether they have been put among `lines`.
    pub(crate) earlier: Vec<ExcerptLine>,
    pub(crate) has_earlier: bool,
    /// The last lines, with their chatter. Totals are there, if anywhere.
    pub ending: Vec<String>,
    /// Every line, with what it says of a check, unless the output is long.
    pub listing: Option<Vec<(Option<Outcome>, String)>>,
    /// Whether the output is so short that all of it is likely to be about its checks.
    pub is_short: bool,
    /// The exit code that a CI system or `make` reports in the text.
    pub reported_exit: Option<i32>,
    /// Whether it ends with a wrapper's, a shell's or a runtime's word that the command failed.
    pub(crate) has_surrendered: bool,
    /// Whether there were more errors than could be kept.
    pub is_partial: bool,
}

#[derive(Clone, Debug)]
pub struct ExcerptLine {
    pub text: String,
    pub role: Role,
    /// Counts from an arbitrary start. Only the distance between two lines has a meaning.
    pub number: u64,
    heading: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Kept so that another log's context can be found here, wherever its window happened to fall.
    Nearby,
    /// It leads up to an error, follows one, or ends the output.
    Context,
    Error,
}

impl ExcerptLine {
    fn new(number: u64, text: &str, role: Role) -> Self {
        Self { text: shorten(text, LONGEST_LINE).into(), role, number, heading: None }
    }

    /// The line above an error that does not say whose it is: a bare `FAIL`, or one that is indented below that line.
    pub fn heading(&self) -> Option<&str> {
        self.heading.as_deref()
    }

    /// Whether it reports one check as failed.
    pub fn is_failure(&self) -> bool {
        marks::is_failure(&self.text)
    }

    /// Its text without the time that a check took.
    pub fn untimed(&self) -> &str {
        marks::without_duration(&self.text)
    }

    /// Whether it is a wrapper's, and only says that something inside failed.
    pub fn is_epilogue(&self) -> bool {
        failures::is_epilogue(&self.text)
    }
}

impl Excerpt {
    /// For a command that failed though its tests passed. Otherwise those steps may have been allowed to fail.
    pub(crate) fn include_failed_steps(&mut self) {
        self.is_partial |= self.failed_steps.len() >= collector::MOST_LINES;
        self.failed_steps.append(&mut self.lines);
        self.lines = std::mem::take(&mut self.failed_steps);
        // What follows the tests is no error, so a script may have saved an exit code for the end.
        if self.errors().next().is_none() && self.after_the_tests().any(|line| !failures::is_epilogue(line)) {
            self.include_earlier();
        }
    }

    pub(crate) fn include_earlier(&mut self) {
        self.is_partial |= self.earlier.len() >= collector::MOST_LINES;
        self.earlier.append(&mut self.lines);
        (self.lines, self.has_earlier) = (std::mem::take(&mut self.earlier), true);
    }

    /// Whether there is nothing but a wrapper's word that the command failed.
    pub fn is_only_a_surrender(&self) -> bool {
        self.has_surrendered && self.after_the_tests().all(failures::is_epilogue)
    }

    /// The telling lines that are not a test runner's last ones.
    pub(crate) fn after_the_tests(&self) -> impl Iterator<Item = &str> {
        self.telling().filter(|line| !wording::is_sign_off(line))
    }

    /// The lines that must recur for a failure to be the same.
    pub fn telling(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.with_role(Role::Context)
    }

    /// The error lines, without those of wrappers that only say that something failed.
    pub fn errors(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.with_role(Role::Error).filter(|line| !failures::is_epilogue(line))
    }

    fn with_role(&self, least: Role) -> impl DoubleEndedIterator<Item = &str> {
        self.lines.iter().filter(move |line| line.role >= least).map(|line| line.text.as_str())
    }

    /// Whether the output ends the way that only a failure does. Words in the middle prove nothing.
    pub fn ends_in_failure(&self) -> bool {
        // Under a module that it cannot find, Node.js lists those that led to it.
        let is_requirer =
            |line: &&str| line.starts_with("- /") || line.starts_with("'/") || line.get(3..5) == Some(":\\");
        let mut last = self.telling().rev().skip_while(is_requirer).take(LAST);
        self.reported_exit.map_or_else(|| last.any(wording::is_final_error), |exit| exit != 0)
    }

    /// The errors that say that a program, module or header was missing, or that the code did not compile.
    pub fn startup_errors(&self) -> impl Iterator<Item = &str> {
        self.errors().filter(|line| wording::is_startup_error(line))
    }

    /// The signal that a shell or a wrapper says a process died of.
    pub(crate) fn crash(&self) -> Option<&'static str> {
        self.telling().rev().take(LAST).find_map(crash::signal_told_by)
    }
}
