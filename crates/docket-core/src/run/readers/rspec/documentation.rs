//! The outline that `--format documentation` prints: groups and examples, told apart only by indentation.
//!
//! It looks like any indented text, and examples print into it. So it is only held until the report comes,
//! and believed if it agrees with the report in every total and every failing name.

use super::{example_name, follows_empty_line, is_progress};
use crate::run::lines::Line;
use crate::run::{Name, Outcome, Run};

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
        const MOST_BYTES: usize = 16 * 1024 * 1024;
        let depth = line.indent() / 2;
        if line.text.is_empty() {
            self.patience = self.patience.max(2);
        } else if line.indent() == 0 && is_progress(line.text) || self.text.len() > MOST_BYTES {
            self.give_up();
        } else if line.indent() == 0 && follows_empty_line(line) {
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

    /// The examples that passed, or none if the outline is not that of `run`.
    pub(super) fn passes(&self, run: &Run) -> Vec<Name> {
        let counts = run.counts.unwrap_or_default();
        let examples = self.examples();
        // What came before the run may look like an outline too.
        let Some(start) = examples.len().checked_sub(counts.total() as usize) else { return Vec::new() };
        let is_whole = examples.get(start).is_some_and(|first| first.opens_group);
        let is_reported = |example: &Example| {
            example.outcome != Outcome::Failed
                || run.tests.get(&example.name).is_some_and(|it| it.counts.failed > 0)
        };
        if !is_whole || !examples[start..].iter().all(is_reported) {
            return Vec::new();
        }
        let passed = examples.into_iter().skip(start).filter(|example| example.outcome == Outcome::Passed);
        let names: Vec<_> = passed.map(|example| example.name).collect();
        if names.len() == counts.passed as usize { names } else { Vec::new() }
    }

    /// The lines that have no deeper line below them.
    fn examples(&self) -> Vec<Example> {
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
            let marked = |mark: &str, outcome| Some((text.rsplit_once(mark)?.0, outcome));
            let (description, outcome) = marked(" (FAILED - ", Outcome::Failed)
                .or_else(|| marked(" (PENDING: ", Outcome::Skipped))
                .unwrap_or((text, Outcome::Passed));
            let name = example_name(&(groups.join(" ") + description));
            examples.push(Example { name, outcome, opens_group: std::mem::take(&mut opens_group) });
        }
        examples
    }
}

struct Example {
    name: Name,
    outcome: Outcome,
    /// It is the first of a top-level group.
    opens_group: bool,
}
