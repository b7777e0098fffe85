//! One failed test's output, as gotestsum's summary and JUnit reports quote it.

use super::line::{self, Trailer};
use super::message::{Crash, Log, Unlogged};
use super::race::Races;
use super::suites::Suite;
use crate::testlog::Reason;

#[derive(Default)]
pub(crate) struct Quoted {
    is_example: bool,
    log: Log,
    /// testify's messages start with an empty line.
    has_logged: bool,
    crash: Option<Crash>,
    printed: Reason,
    suite: Suite,
    races: Races,
    pub(crate) is_not_built: bool,
}

impl Quoted {
    pub(crate) fn new(test: &str) -> Self {
        Self { is_example: test.starts_with("Example"), ..Self::default() }
    }

    pub(crate) fn read(&mut self, text: &str) {
        let (trimmed, is_indented) = (text.trim_ascii_start(), text.starts_with([' ', '\t']));
        if let Some(crash) = &mut self.crash {
            crash.read(text);
        } else if let Some(crash) = Crash::start(text) {
            self.crash = Some(crash);
        } else if let Some(trailer) = Trailer::parse(text) {
            self.is_not_built = trailer.status == line::Status::NotBuilt;
        } else if let Some(message) = line::logged(trimmed).filter(|_| is_indented) {
            self.log.start(message);
            self.has_logged = true;
        } else if line::is_framing(trimmed) {
        } else if (is_indented && self.has_logged && !self.races.is_open() && !self.suite.is_open())
            || self.is_example
        {
            self.log.read(trimmed);
        } else {
            self.suite.read(trimmed, self.printed.message().rsplit('\n').next().unwrap_or_default());
            self.races.read(text);
            self.printed.push(text);
        }
    }

    /// Whether it may have failed only because a subtest did.
    pub(crate) fn is_silent(&self) -> bool {
        self.log.is_empty() && self.crash.is_none()
    }

    pub(crate) fn reason(&self) -> Reason {
        let mut log = self.log.clone();
        self.crash.iter().for_each(|crash| log.add_crash(crash));
        let (suite, races) = (self.suite.failures(), self.races.writers());
        log.printed = Unlogged { last_words: self.printed.message().into(), suite, races };
        if self.is_not_built && self.printed.is_empty() { Reason::unseen() } else { log.reason(true) }
    }
}

/// The reason in the text of a JUnit report's failure, if that is a Go test's.
pub(crate) fn reason_in(test: &str, text: &str) -> Option<Reason> {
    let is_gos = |line: &str| {
        line::Turn::parse(line).is_some()
            || line::Verdict::parse(line).is_some()
            || (line.contains("_test.go:") && line::logged(line).is_some())
    };
    text.lines().map(str::trim_ascii_start).any(is_gos).then(|| {
        let mut quoted = Quoted::new(test);
        // Older writers drop the indentation, which tells a message from what was printed.
        let is_flush =
            text.lines().any(|line| line::logged(line).is_some() && !line.starts_with([' ', '\t']));
        text.lines().for_each(|line| quoted.read(&[if is_flush { " " } else { "" }, line].concat()));
        quoted.reason()
    })
}
