//! The name that a task runner puts before each line of a task's output: `[web] `, `@shop/web: `, `web-1  | `.
//!
//! Any line can start like that. It takes a second line with the same label to show that it is one.

use super::prefix::{after_space, strip};
use crate::run::search::places;

const LONGEST: usize = 80;

#[derive(Clone, Copy)]
pub(in crate::run) struct Label<'a> {
    /// As the line has it, up to the space that ends it.
    pub(in crate::run) mark: &'a str,
    /// What the task printed.
    pub(in crate::run) rest: &'a str,
}

impl<'a> Label<'a> {
    #[inline(always)]
    pub(in crate::run) fn of(line: &'a str) -> Option<Self> {
        places(&line.as_bytes()[..line.len().min(LONGEST)], *b":|]>\t").find_map(|at| {
            let (mark, rest) = line.split_at(at + 1);
            let rest = match line.as_bytes()[at] {
                // GNU parallel's `--tag`.
                b'\t' => Some(rest),
                b']' if !mark.trim_ascii_start().starts_with('[') => None,
                // An empty line has lost its space.
                _ => after_space(rest),
            };
            Some(Self { mark, rest: rest? })
        })
    }

    /// Without the padding, which changes as tasks with longer names start.
    pub(in crate::run) fn name(&self) -> &'a str {
        let name = self.mark[..self.mark.len() - 1].trim_ascii();
        name.strip_prefix('[').map_or(name, |name| name.strip_suffix(']').unwrap_or(name).trim_ascii())
    }

    /// Whether it can be a task's, and is not how a logger or a runner starts its own lines.
    pub(in crate::run) fn is_plausible(&self) -> bool {
        const NO_TASKS: [&str; 16] = [
            "debug", "trace", "info", "note", "warn", "warning", "error", "stdout", "stderr", "run", "ok",
            "pass", "passed", "fail", "failed", "skipped",
        ];
        let name = self.name();
        match name.chars().next() {
            // act puts a bar after the name of a job, or in place of it.
            None => self.mark.ends_with("|"),
            Some(first) if first.is_alphanumeric() || "@+./_".contains(first) => {
                !NO_TASKS.iter().any(|word| word.eq_ignore_ascii_case(name))
            }
            Some(_) => false,
        }
    }
}

/// The line, and what is left of it as one label after another is taken off.
pub(in crate::run) fn behind_labels(line: &str) -> impl Iterator<Item = &str> {
    const DEEPEST: usize = 3;
    std::iter::successors(Some(strip(line)), |line| Label::of(line).map(|label| strip(label.rest)))
        .take(DEEPEST + 1)
}

#[cfg(test)]
mod tests {
    use super::Label;

    #[test]
    fn a_label_has_a_name_and_leaves_the_indentation() {
        for (mark, name) in [
            ("[0] ", "0"),
            ("[test:web ] ", "test:web"),
            ("[@shop/web]: ", "@shop/web"),
            ("     [exec] ", "exec"),
            ("packages/web test:unit: ", "packages/web test:unit"),
            ("Step #1 - \"test\": ", "Step #1 - \"test\""),
            ("ci-7 make[4121]: ", "ci-7 make[4121]"),
            ("app-1   | ", "app-1"),
            ("  | ", ""),
            ("shop-1.0> ", "shop-1.0"),
            ("web\t", "web"),
        ] {
            let line = format!("{mark}  got: 1");
            let label = Label::of(&line).filter(Label::is_plausible).expect(mark);
            assert_eq!((label.name(), label.rest), (name, "  got: 1"));
        }
    }

    #[test]
    fn a_runners_own_lines_have_none() {
        for line in [
            "[INFO] x",
            "[ RUN      ] A.b",
            "[------] x",
            "--- FAIL: TestA",
            "> Task",
            "a.py::t[1] ok",
            "\tat",
        ] {
            assert!(!Label::of(line).is_some_and(|label| label.is_plausible()), "{line}");
        }
    }
}
