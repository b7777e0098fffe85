//! The lines that Vitest prints as files and tests finish.

use super::counts_in;
use crate::testlog::clean::{Line, counted};
use crate::testlog::languages::javascript::vitest::{file_name, test_name};
use crate::testlog::languages::javascript::{Outline, is_duration, is_script};
use crate::testlog::{Counts, Map, Name, Outcome, Run};

#[derive(Default)]
pub(super) struct Listing {
    files: Map<String, Option<Counts>>,
    /// The file, then the suites, that the present lines are under.
    outline: Outline,
    /// The last line, with its indentation. It is a suite's if the next one is deeper.
    last: Option<(usize, Name, Option<Outcome>)>,
}

impl Listing {
    /// Says whether the line is part of the listing.
    pub(super) fn read(&mut self, line: &Line<'_>, run: &mut Run) -> bool {
        let Some((mark, rest)) = line.trimmed.split_at_checked('✓'.len_utf8()) else { return false };
        let outcome = match mark {
            "✓" | "√" if rest.contains(" (retry x") => Some(Outcome::PassedOnRetry),
            "✓" | "√" => Some(Outcome::Passed),
            "↓" | "□" => Some(Outcome::Skipped),
            // Failures are taken from their blocks, which every reporter prints.
            "❯" | "× " => None,
            _ => return false,
        };
        let (indent, text) = (line.indent(), without_notes(rest.trim_ascii_start()));
        self.settle(indent, run);
        if indent > 1 {
            let path = self.outline.around(indent).to_owned();
            // Vitest 4 indents a test under suites that it does not show.
            let is_placed = self.outline.depth() == indent / 2;
            let name = if is_placed { test_name(&[&path, " > ", text].concat()) } else { Name::new(text) };
            self.last = Some((indent, name, outcome.filter(|_| !path.is_empty())));
        } else if let Some((file, counts)) = file_line(text) {
            self.outline.enter(indent, "", &file);
            self.files.insert(file, counts);
        } else if let Some(outcome) = outcome.filter(|_| indent == 1) {
            let name = test_name(text);
            if !name.scope().is_empty() {
                run.record(name, outcome);
            }
        }
        true
    }

    fn settle(&mut self, next_indent: usize, run: &mut Run) {
        let Some((indent, name, outcome)) = self.last.take() else { return };
        match (name.title().strip_suffix(')').and_then(|it| it.rsplit_once(" (")), outcome) {
            (Some((suite, size)), _) if next_indent > indent && size.parse::<u32>().is_ok() => {
                self.outline.enter(indent, " > ", suite);
            }
            (_, Some(outcome)) => run.record(name, outcome),
            _ => {}
        }
    }

    pub(super) fn finish(mut self, files: Counts, run: &mut Run) {
        self.settle(0, run);
        if self.files.len() == files.total() as usize {
            run.suites = self.files;
        }
        // Before version 3, a terminal gets the whole listing anew with each result.
        if run.counts.is_some_and(|counts| run.named_counts().passed > counts.passed) {
            run.tests.values_mut().for_each(|test| test.counts.passed = test.counts.passed.min(1));
        }
    }
}

/// `test/cart.test.js (3 tests | 1 failed)`, or `test/cart.test.js (3)`.
fn file_line(text: &str) -> Option<(String, Option<Counts>)> {
    let (file, parts) = text.strip_suffix(')')?.rsplit_once('(')?;
    if !is_script(file.trim_end()) || file.contains(" > ") {
        return None;
    }
    let counts = parts.split('|').next().and_then(counted).map(|(total, _)| {
        let others = counts_in(parts);
        Counts { passed: total.saturating_sub(others.total()), ..others }
    });
    Some((file_name(file), counts))
}

/// A line without the `12ms (retry x1) 40 MB heap used` at its end.
fn without_notes(mut text: &str) -> &str {
    if let Some((rest, _)) = text.strip_suffix(" MB heap used").and_then(|it| it.rsplit_once(' ')) {
        text = rest;
    }
    while let Some((rest, note)) = text.strip_suffix(')').and_then(|it| it.rsplit_once(" ("))
        && (note.starts_with("retry x") || note.starts_with("repeat x"))
    {
        text = rest;
    }
    let timed = text.rsplit_once(' ').filter(|(_, last)| last.ends_with("ms") && is_duration(last));
    timed.map_or(text, |(rest, _)| rest).trim_ascii_end()
}
