//! The report of failures that Vitest prints before its summary, between rules.

use crate::testlog::clean::Line;
use crate::testlog::languages::block::Block;
use crate::testlog::languages::javascript::vitest::{file_name, reason, test_name};
use crate::testlog::languages::javascript::{is_frame, suite_error_kind};
use crate::testlog::{ErrorKind, Reason, Run};
use crate::text::AnyOf;

#[derive(Default)]
pub(super) struct Failures {
    section: Option<Section>,
    /// The `FAIL` headings that share the error being read.
    headings: Vec<String>,
    error: Option<Block>,
    /// Hooks that failed in a suite. They kept tests from running only if some were then skipped.
    hooks: Vec<(ErrorKind, String, Reason)>,
    /// Whether the latest rule was the last of its section, as `[2/2]` is.
    is_at_end: bool,
    has_tests: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Suites,
    Tests,
    Unhandled,
    Startup,
}

impl Failures {
    /// Says whether the line is part of the report.
    pub(super) fn read(&mut self, line: &Line<'_>, run: &mut Run) -> bool {
        if let Some(title) = rule(line.text) {
            self.end_error(run);
            self.section = section(title).or(self.section);
            self.is_at_end =
                title.trim_matches(['[', ']']).split_once('/').is_none_or(|(number, of)| number == of);
            let has_no_heading = matches!(section(title), Some(Section::Unhandled | Section::Startup));
            self.error = (has_no_heading && title != "Unhandled Errors").then(Block::default);
        } else if let Some(heading) = line.text.strip_prefix(" FAIL  ").filter(|_| self.section.is_some()) {
            if self.error.as_ref().is_some_and(|error| !error.is_empty()) {
                self.end_error(run);
            }
            self.headings.push(heading.into());
            self.has_tests |= self.section == Some(Section::Tests);
            self.error = Some(Block::default());
        } else if self.ends_error(line) {
            self.end_error(run);
        } else if let Some(error) = &mut self.error {
            // An empty line may be stdout's, and must not break a code excerpt in two.
            if !line.text.is_empty() {
                error.push(line.text);
            }
        } else {
            return false;
        }
        true
    }

    /// Errors outside tests have no rule straight after them.
    fn ends_error(&self, line: &Line<'_>) -> bool {
        match self.section {
            Some(Section::Unhandled) => line.text.starts_with_any(&[
                "This error originated in ",
                "The latest test that ",
                "This error was caught after ",
            ]),
            Some(Section::Startup) => is_frame(line.text),
            _ => false,
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.is_at_end && self.error.is_none() && self.has_tests
    }

    /// No summary follows such an error.
    pub(super) fn failed_to_start(&self) -> bool {
        self.section == Some(Section::Startup) && self.error.is_none()
    }

    fn end_error(&mut self, run: &mut Run) {
        let Some(error) = self.error.take() else { return };
        let reason = error.reason(reason);
        match self.section {
            Some(Section::Unhandled) => run.add_error(ErrorKind::Other, "", reason.clone()),
            Some(Section::Startup) => run.add_error(ErrorKind::Load, "", reason.clone()),
            _ => {}
        }
        for heading in self.headings.drain(..) {
            let kind = || suite_error_kind(error.lines());
            match heading.split_once(" [ ") {
                _ if self.section == Some(Section::Tests) => run.explain(test_name(&heading), reason.clone()),
                Some((file, _)) => run.add_error(kind(), &file_name(file), reason.clone()),
                None => self.hooks.push((kind(), test_name(&heading).to_string(), reason.clone())),
            }
        }
    }

    pub(super) fn finish(mut self, run: &mut Run) {
        self.end_error(run);
        let all_ran = run.counts.is_some_and(|counts| counts.skipped == 0);
        for (kind, suite, reason) in self.hooks {
            run.add_error(if all_ran { ErrorKind::Other } else { kind }, &suite, reason);
        }
    }
}

pub(super) fn opens_report(line: &str) -> bool {
    rule(line).and_then(section).is_some()
}

/// The title inside a rule, which may be empty.
fn rule(line: &str) -> Option<&str> {
    Some(line.strip_prefix('⎯')?.strip_suffix('⎯')?.trim_matches(['⎯', ' ']))
}

fn section(title: &str) -> Option<Section> {
    match title.trim_end_matches(|it: char| it.is_ascii_digit() || it == ' ') {
        "Failed Suites" => Some(Section::Suites),
        "Failed Tests" => Some(Section::Tests),
        "Startup Error" => Some(Section::Startup),
        title => {
            (title.starts_with("Unhandled ") || title.starts_with("Uncaught ")).then_some(Section::Unhandled)
        }
    }
}
