//! The lines of Mocha's spec and list reporters, among which are whatever the tests print.

use super::RUNNER;
use crate::testlog::clean::{Line, indent};
use crate::testlog::languages::javascript::{Outline, is_duration, is_frame, split_duration, split_suite};
use crate::testlog::{Name, Outcome, Run};

/// No real suite is nested deeper.
const DEEPEST: usize = 64;

#[derive(Default)]
pub(crate) struct Listing {
    results: Vec<(Name, Outcome)>,
    /// Where in the results the latest run may have started. Those before it could be a build tool's ticks.
    start: usize,
    outline: Outline,
    /// Lines since the last result that could be titles of suites, by rising indentation.
    titles: Vec<(usize, String)>,
    /// Blank lines in a row. A run starts with two, and a top-level suite comes after one.
    blanks: usize,
    may_leave_suite: bool,
    /// Some task runners drop them all.
    has_blanks: bool,
    /// Inside an object that a test is printing.
    in_object: bool,
    /// The lines so far are as at the start of a run: two blank ones, then only titles.
    is_at_start: bool,
    is_sure: bool,
    shows_failure: bool,
    /// Whether any line looked like a failure, even if it may have been another program's.
    pub(super) has_numbered_line: bool,
    doubtful: Option<Doubtful>,
}

/// The last line, where it read as a failed or pending test. `1) Login` is a suite if the next line is under it.
struct Doubtful {
    indent: usize,
    text: String,
    is_pending: bool,
    /// These are as they were before the line.
    shows_failure: bool,
    has_numbered_line: bool,
    titles: Vec<(usize, String)>,
}

impl Listing {
    /// A listing whose first result is `line`. The titles above it have already gone by.
    pub(super) fn starting_at(line: &Line<'_>) -> Option<Self> {
        let (outcome, _) = result(line.text)?;
        let earlier: Vec<_> = line.recent.iter().collect();
        // Lists and numbered steps are everywhere, so only a tick counts without Mocha's opening.
        let opening = earlier.windows(2).position(|pair| pair == ["", ""]);
        if opening.is_none() && outcome != Outcome::Passed {
            return None;
        }
        let mut listing = Self::default();
        for text in earlier[..opening.map_or(earlier.len(), |at| at + 2)].iter().rev() {
            listing.read(text);
        }
        listing.read(line.text);
        Some(listing)
    }

    /// Says whether the line is a result.
    pub(super) fn read(&mut self, line: &str) -> bool {
        if let Some(suite) =
            self.doubtful.take().filter(|it| it.indent + 2 == indent(line) && result(line).is_some())
        {
            self.results.pop_if(|_| suite.is_pending);
            (self.shows_failure, self.has_numbered_line) = (suite.shows_failure, suite.has_numbered_line);
            self.titles = suite.titles;
            self.titles.retain(|(indent, _)| *indent < suite.indent);
            self.titles.push((suite.indent, suite.text));
        }
        // Output without a final newline, and the list reporter's name of the running test, can precede one.
        let glued = || result(&line[line[..line.rfind("  ✔ ")?].trim_end().len()..]);
        let (depth, (outcome, title)) = match (result(line), line.contains('✔').then(glued).flatten()) {
            (Some(result), _) if !self.in_object || result.0 != Outcome::Skipped => (indent(line), result),
            (_, Some(result)) => (0, result),
            _ => {
                self.read_other(line);
                return false;
            }
        };
        if outcome != Outcome::Passed {
            self.doubtful = Some(Doubtful {
                indent: depth,
                text: line[depth..].into(),
                is_pending: outcome == Outcome::Skipped,
                shows_failure: self.shows_failure,
                has_numbered_line: self.has_numbered_line,
                titles: self.titles.clone(),
            });
        }
        // A suite's tests come before the suites in it, so new titles count only if they reach this depth.
        let is_placed = self.titles.iter().any(|(indent, _)| indent + 2 == depth);
        for (indent, title) in self.titles.drain(..).filter(|(indent, _)| is_placed && *indent < depth) {
            self.outline.enter(indent, " ", &title);
        }
        self.is_sure |= self.is_at_start && is_placed && outcome == Outcome::Passed;
        (self.blanks, self.may_leave_suite, self.in_object) = (0, false, false);
        if outcome == Outcome::Failed {
            self.has_numbered_line = true;
            self.shows_failure |= self.is_sure || self.is_at_start;
            self.is_sure |= self.is_at_start && is_placed && line.trim_start().starts_with("1) ");
        } else {
            let name = self.name(depth, title);
            self.results.push((name, outcome));
        }
        self.is_at_start &= depth == 2;
        true
    }

    /// A test whose suites are not all known is named without them.
    fn name(&mut self, indent: usize, title: &str) -> Name {
        if indent <= 2 {
            return Name::new(title);
        }
        let name = Name::within(self.outline.around(indent), " ", title);
        if self.outline.depth() == indent / 2 - 1 { name } else { Name::new(title) }
    }

    fn read_other(&mut self, line: &str) {
        if line.is_empty() {
            self.blanks += 1;
            (self.may_leave_suite, self.has_blanks) = (true, true);
            // Titles always lead straight to a result, unless a test prints in between.
            self.is_at_start = self.blanks >= 2;
            if self.blanks >= 2 && !self.is_sure {
                (self.start, self.shows_failure) = (self.results.len(), false);
                self.titles.clear();
            }
            return;
        }
        self.blanks = 0;
        let (depth, title) = split_suite(line);
        let is_title = depth > self.titles.last().map_or(0, |(indent, _)| *indent)
            && depth <= 2 * DEEPEST
            && (depth > 2 || self.may_leave_suite || !self.has_blanks || self.outline.depth() == 0)
            && !self.in_object
            && !is_frame(line);
        if is_title {
            self.titles.push((depth, title.into()));
        } else if indent(line) == 0 {
            self.in_object = line.ends_with(['{', '[']);
        }
        self.is_at_start &= is_title;
    }

    pub(super) fn is_sure(&self) -> bool {
        self.is_sure
    }

    pub(super) fn shows_failure(&self) -> bool {
        self.shows_failure
    }

    /// The passed and pending tests of a run in which `passed` tests passed.
    pub(super) fn take_run(&mut self, passed: u32) -> Run {
        let passes = self.results.iter().filter(|(_, outcome)| *outcome == Outcome::Passed).count();
        let start = std::mem::take(&mut self.start);
        let mut run = Run::new(&RUNNER);
        for (name, outcome) in self.results.drain(..).skip(if passes > passed as usize { start } else { 0 }) {
            run.record(name, outcome);
        }
        run
    }

    /// Takes back the results of a run that was not over after all.
    pub(super) fn resume(&mut self, run: Run) {
        for (name, test) in run.tests {
            self.results.extend(std::iter::repeat_n((name, Outcome::Passed), test.counts.passed as usize));
        }
    }
}

/// `✔ adds (45ms)`, `- adds` or `3) adds`. The list reporter has `✔ cart adds: 45ms`.
fn result(line: &str) -> Option<(Outcome, &str)> {
    let (mark, title) = line.strip_prefix("  ")?.trim_ascii_start().split_once(' ')?;
    let outcome = match mark {
        "✔" | "✓" | "√" => Outcome::Passed,
        "-" => Outcome::Skipped,
        _ => mark.strip_suffix(')')?.parse::<u32>().ok().map(|_| Outcome::Failed)?,
    };
    let listed =
        title.rsplit_once(':').filter(|(_, time)| indent(line) <= 3 && is_duration(time.trim_start()));
    Some((outcome, listed.map_or_else(|| split_duration(title).0, |(title, _)| title)))
}
