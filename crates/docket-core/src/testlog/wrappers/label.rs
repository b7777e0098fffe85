//! The name that a task runner puts before each line of a task's output: `[web] `, `@shop/web: `, `web-1  | `.
//!
//! Any line can start like that. It takes a second line with the same label to show that it is one.

use crate::testlog::clean::{Clean, after_space};

const LONGEST: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Label<'a> {
    /// The label as it is printed, up to the space that ends it.
    pub(crate) mark: &'a str,
    /// Without the padding, which changes as tasks with longer names start.
    pub(crate) name: &'a str,
    /// What the task printed.
    pub(crate) rest: &'a str,
}

impl<'a> Label<'a> {
    #[inline(always)]
    pub(crate) fn of(clean: &Clean<'a>) -> Option<Self> {
        let (line, bytes) = (clean.text, clean.text.as_bytes());
        if clean.has_known_label() {
            let mark = bytes[..clean.label_length].trim_ascii_end();
            return Self::ending_at(line, mark.len() - 1, true);
        }
        let is_end = |&at: &usize| match (bytes[at], bytes.get(at + 1)) {
            // GNU parallel's `--tag`.
            (b'\t', _) => true,
            // An empty line has lost its space.
            (end, None | Some(b' ')) => end != b']' || line.trim_ascii_start().starts_with('['),
            _ => false,
        };
        let start = &bytes[..bytes.len().min(LONGEST)];
        // memchr looks for at most three bytes at once.
        let end = memchr::memchr3_iter(b':', b'|', b']', start).find(is_end);
        let end =
            memchr::memchr2_iter(b'>', b'\t', &start[..end.unwrap_or(start.len())]).find(is_end).or(end)?;
        Self::ending_at(line, end, false)
    }

    /// Whether it is written as Docker Compose and kubectl write theirs.
    pub(crate) fn is_container(&self) -> bool {
        self.mark.ends_with('|') || self.mark.starts_with("[pod/")
    }

    /// Whether it could as well be the first cell of a table's row. Compose numbers a service's containers from 1.
    pub(crate) fn may_be_a_cell(&self) -> bool {
        self.mark.ends_with('|') && !self.name.ends_with("-1") && !self.name.ends_with("_1")
    }

    /// Returns `line`, which starts with this label, without its well-known labels. The first cell of a table's row
    /// looks like a container's label, and is kept, also behind a real label.
    pub(crate) fn text_to_keep(&self, line: &Clean<'a>) -> &'a str {
        if self.may_be_a_cell() {
            return line.text;
        }
        let inner = (self.rest.len() > line.bare.len()).then(|| Clean::new(self.rest));
        let row = inner.filter(|inner| Self::of(inner).is_some_and(|label| label.may_be_a_cell()));
        row.map_or(line.bare, |row| row.text)
    }

    #[inline(always)]
    fn ending_at(line: &'a str, at: usize, is_known: bool) -> Option<Self> {
        let (mark, rest) = line.split_at(at + 1);
        let name = line[..at].trim_ascii();
        let name = match name.as_bytes() {
            [b'[', .., b']'] => name[1..name.len() - 1].trim_ascii(),
            [b'[', ..] => name[1..].trim_ascii(),
            _ => name,
        };
        let is_task = match name.as_bytes().first() {
            // act puts a bar after the name of a job, or in place of it.
            None => mark.ends_with('|'),
            Some(b'a'..=b'z' | b'A'..=b'Z') => is_known || !is_level(name),
            Some(b'@' | b'+' | b'.' | b'/' | b'_') => true,
            Some(_) => name.starts_with(char::is_alphanumeric),
        };
        let rest = if line.as_bytes()[at] == b'\t' { rest } else { after_space(rest)? };
        is_task.then_some(Self { mark, name, rest })
    }
}

/// Whether this is how a logger or a test runner starts its own lines.
#[inline(never)]
fn is_level(name: &str) -> bool {
    let words: &[&str] = match name.len() {
        2 | 3 => &["ok", "run"],
        4 => &["info", "warn", "note", "pass", "fail"],
        5 => &["error", "debug", "trace"],
        6 | 7 => &["warning", "stdout", "stderr", "passed", "failed", "skipped"],
        _ => &[],
    };
    words.iter().any(|word| word.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::{Clean, Label};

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
            ("debug | ", "debug"),
            ("  | ", ""),
            ("shop-1.0> ", "shop-1.0"),
            ("web\t", "web"),
        ] {
            let line = format!("{mark}  got: 1");
            let label = Label::of(&Clean::new(&line)).expect(mark);
            assert_eq!((label.name, label.rest), (name, "  got: 1"));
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
            assert!(Label::of(&Clean::new(line)).is_none(), "{line}");
        }
    }
}
