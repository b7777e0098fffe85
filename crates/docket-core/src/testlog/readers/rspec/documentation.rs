//! The outline that `--format documentation` prints: groups and examples, told apart only by indentation.
//!
//! It looks like any indented text, and examples print into it. So it is only held until the report comes,
//! and believed if it agrees with the report in every total and every failing name.

use super::{example_name, follows_empty_line, is_progress, record_pass};
use crate::testlog::clean::Line;
use crate::testlog::{Outcome, Run};

#[derive(Default)]
pub(super) struct Outline {
    /// The lines that fit, with their indentation.
    text: String,
    /// A line that is a top-level group if the next one that fits is just below it.
    group: String,
    depth: usize,
    /// How many more lines may go by that do not fit, before the outline is given up.
    patience: usize,
}

impl Outline {
    pub(super) fn read(&mut self, line: &Line<'_>) {
        const PATIENCE: usize = 2000;
        const MOST_BYTES: usize = 8 * 1024 * 1024;
        let depth = line.indent() / 2;
        if line.text.is_empty() {
            self.patience = self.patience.max(2);
        } else if line.indent() == 0 && is_progress(line.text) || self.text.len() > MOST_BYTES {
            self.give_up();
        } else if line.text.starts_with("Top ") && line.text.contains(" slowest ") {
            // `--profile` lists examples in the shape of an outline.
            self.group.clear();
            self.depth = 0;
        } else if line.indent() == 0 && follows_empty_line(line) && !line.text.contains(".rb:") {
            line.text.clone_into(&mut self.group);
            // What a `before(:context)` hook prints comes between a group and its first example.
            self.patience = self.patience.max(PATIENCE / 100);
        } else if line.indent() == 2 && !self.group.is_empty() {
            self.text.extend([&self.group, "\n", line.text, "\n"]);
            (self.depth, self.patience) = (1, PATIENCE);
            self.group.clear();
        } else if line.indent() == 2 * depth && (1..=self.depth + 1).contains(&depth) && self.depth > 0 {
            self.text.extend([line.text, "\n"]);
            (self.depth, self.patience) = (depth, PATIENCE);
            self.group.clear();
        } else if self.patience > 1 {
            self.patience -= 1;
        } else {
            self.give_up();
        }
    }

    fn give_up(&mut self) {
        self.text.clear();
        self.group.clear();
        (self.depth, self.patience) = (0, 0);
    }

    pub(super) fn is_open(&self) -> bool {
        self.patience > 0
    }

    /// Names the examples that passed, unless the outline is not that of `run`.
    pub(super) fn record_passes(&self, run: &mut Run) {
        let (counts, examples) = (run.counts.unwrap_or_default(), self.examples());
        // What came before the run may look like an outline too.
        let Some(start) = examples.len().checked_sub(counts.total() as usize) else { return };
        let with = |outcome| examples[start..].iter().filter(move |example| example.outcome == outcome);
        let is_reported = |example: &Example<'_>| {
            let name = example_name(&[&example.group, example.description].concat());
            run.tests.get(&name).is_some_and(|test| test.counts.failed > 0)
        };
        if examples.get(start).is_some_and(|first| first.opens_group)
            && with(Outcome::Passed).count() == counts.passed as usize
            && with(Outcome::Failed).all(is_reported)
        {
            with(Outcome::Passed).for_each(|example| record_pass(run, &example.group, example.description));
        }
    }

    /// The lines that have no deeper line below them.
    fn examples(&self) -> Vec<Example<'_>> {
        let depth = |text: &str| (text.len() - text.trim_ascii_start().len()) / 2;
        let (mut examples, mut groups, mut opens_group) = (Vec::new(), Vec::new(), false);
        let mut lines = self.text.lines().peekable();
        while let Some(text) = lines.next() {
            groups.truncate(depth(text));
            opens_group |= groups.is_empty();
            if lines.peek().is_some_and(|next| depth(next) > depth(text)) {
                groups.push(text.trim_ascii_start());
                continue;
            }
            let marked = |mark: &str, outcome| Some((text.strip_suffix(')')?.rsplit_once(mark)?.0, outcome));
            let (description, outcome) = marked(" (FAILED - ", Outcome::Failed)
                .or_else(|| marked(" (PENDING: ", Outcome::Skipped))
                .unwrap_or((text, Outcome::Passed));

            examples.push(Example {
                group: groups.join(" "),
                description,
                outcome,
                opens_group: std::mem::take(&mut opens_group),
            });
        }
        examples
    }
}

struct Example<'a> {
    group: String,
    /// With its indentation.
    description: &'a str,
    outcome: Outcome,
    /// It is the first of a top-level group.
    opens_group: bool,
}
