//! Swift Testing. Its lines start with a symbol, which differs between systems.

use super::{Session, fatal_error, reports_death};
use crate::testlog::clean::{Line, counted};
use crate::testlog::{Ending, ErrorKind, Map, Name, Outcome, Place, Reason, Run, Runner};

const RUNNER: Runner = Runner::new("Swift Testing", "");
pub(super) const START: &str = " Test run started.";

pub(super) struct Testing {
    run: Run,
    /// The issues of the tests that are running. Tests run at once, so their lines are mixed.
    issues: Map<String, Vec<Reason>>,
    /// The test of the issue that the present lines add comments to.
    commented: Option<String>,
    fatal: Option<Reason>,
}

impl Testing {
    pub(super) fn new() -> Self {
        Self { run: Run::new(&RUNNER), issues: Map::default(), commented: None, fatal: None }
    }

    /// Reads what follows `Test `.
    fn read_event(&mut self, event: &str) {
        let Some((name, rest)) = split_name(event) else { return };
        // Since Swift 6.1, a parameterised test says how many cases it has.
        let rest = rest
            .split_once(" test cases ")
            .or(rest.split_once(" test case "))
            .filter(|_| rest.starts_with("with "))
            .map_or(rest, |it| it.1);
        if let Some(issue) = rest.strip_prefix("recorded an issue") {
            self.issues.entry(name.into()).or_default().push(reason(issue));
            self.commented = Some(name.into());
        } else if rest.starts_with("failed after ") {
            self.run.record(Name::new(name), Outcome::Failed);
            self.issues
                .swap_remove(name)
                .into_iter()
                .flatten()
                .for_each(|it| self.run.explain(Name::new(name), it));
        } else if rest.starts_with("passed after ") {
            let outcome =
                if rest.contains(" known issue") { Outcome::ExpectedFailure } else { Outcome::Passed };
            self.run.record(Name::new(name), outcome);
        } else if rest.starts_with("skipped") || rest.starts_with("was cancelled") {
            self.run.record(Name::new(name), Outcome::Skipped);
        }
    }

    /// Reads `3 tests in 1 suite failed after 0.007 seconds with 1 issue.`
    fn end(&mut self, totals: &str) {
        let Some((total, words)) = counted(totals) else { return };
        let mut counts = self.run.named_counts();
        // Only failures are listed under `--quiet`.
        counts.add(Outcome::Passed, total.saturating_sub(counts.total()));
        (self.run.counts, self.run.ending) = (Some(counts), Ending::Finished);
        if words.contains(" failed after ") && !self.run.is_red() {
            self.run.add_error(
                ErrorKind::Other,
                "",
                self.issues.drain(..).flat_map(|it| it.1).next().unwrap_or_else(Reason::unseen),
            );
        }
    }
}

impl Session for Testing {
    fn read(&mut self, line: &Line<'_>) -> bool {
        let (symbol, rest) =
            line.text.split_once(' ').filter(|(symbol, _)| !symbol.is_ascii()).unwrap_or(("", line.text));
        let rest = rest.trim_start();
        if let Some(event) = rest.strip_prefix("Test ").filter(|_| !symbol.is_empty()) {
            self.commented = None;
            match event.strip_prefix("run with ") {
                Some(totals) => self.end(totals),
                None => self.read_event(event),
            }
        } else if let Some(message) = fatal_error(line.text) {
            self.fatal = Some(Reason::new(message));
        } else if reports_death(line.text) {
            self.run.crash(self.fatal.take().unwrap_or_else(Reason::unseen));
        } else if rest.starts_with("Passing ")
            || rest.starts_with("Suite ")
            || symbol.is_empty() && line.indent() == 0
        {
            self.commented = None;
        } else if let Some(issue) =
            self.commented.as_ref().and_then(|name| self.issues.get_mut(name)?.last_mut())
        {
            issue.push(rest);
        }
        self.run.ending != Ending::CutOff
    }

    fn into_run(mut self: Box<Self>) -> Run {
        self.fatal.into_iter().for_each(|reason| self.run.crash(reason));
        self.run
    }
}

/// Splits `"A day is free" passed ...` or `oneDay() passed ...` after the name, and removes the quotes.
fn split_name(event: &str) -> Option<(&str, &str)> {
    match event.strip_prefix('"') {
        Some(quoted) => quoted.split_once("\" "),
        None => event.split_at_checked(event.find(") ")? + 1).map(|(name, rest)| (name, rest.trim_start())),
    }
}

/// Reads ` with 1 argument days → 4 at Fees.swift:7:54: Expectation failed: ...`.
fn reason(issue: &str) -> Reason {
    let located = issue
        .split_once(".swift:")
        .and_then(|(before, after)| Some((before.rsplit_once(" at ")?, after.split_once(": ")?.1)));
    let ((arguments, file), message) = located.unwrap_or((("", ""), issue));
    let mut reason = Reason::new(message);
    reason.push_place(Place::Subtest, arguments);
    // A name is unique only within its suite, which the line does not show.
    reason.push_place(
        Place::TestFile,
        &if file.is_empty() { String::new() } else { [file, ".swift"].concat() },
    );
    reason
}
