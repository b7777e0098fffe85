//! A position among the lines of a reply, and Markdown's code fences.

use crate::patch::change::indentation;

const SPACES: &str = "                ";

#[derive(Clone, Copy)]
pub struct Cursor<'l, 'a> {
    rest: &'l [&'a str],
    /// The number of the next line. The first is 1.
    pub number: usize,
}

impl<'l, 'a> Cursor<'l, 'a> {
    pub fn new(lines: &'l [&'a str]) -> Self {
        Self { rest: lines, number: 1 }
    }

    pub fn rest(&self) -> &'l [&'a str] {
        self.rest
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.rest.first().copied()
    }

    /// Moves past the next `count` lines, or as many as there are, and returns them.
    pub fn advance(&mut self, count: usize) -> &'l [&'a str] {
        let taken;
        (taken, self.rest) = self.rest.split_at(count.min(self.rest.len()));
        self.number += taken.len();
        taken
    }
}

/// A line such as ` ```python`.
pub struct Fence<'a> {
    pub indent: &'a str,
    marks: &'a str,
    /// What follows the marks: a language, and sometimes a path.
    pub info: &'a str,
}

impl<'a> Fence<'a> {
    pub fn read(line: &'a str) -> Option<Self> {
        let text = line.trim();
        let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let (marks, info) = text.split_at(text.len() - text.trim_start_matches(mark).len());
        (marks.len() >= 3 && !info.contains('`')).then(|| Self {
            indent: indentation(line),
            marks,
            info: info.trim(),
        })
    }

    /// Also reads a fence that opens a list item, on the line of its number.
    pub fn read_in_prose(line: &'a str) -> Option<Self> {
        let after_number = line.trim_start().trim_start_matches(char::is_numeric).strip_prefix(". ");
        Self::read(line).or_else(|| {
            Some(Self {
                indent: &SPACES[..(line.len() - after_number?.len()).min(SPACES.len())],
                ..Self::read(after_number?)?
            })
        })
    }

    /// Whether `other` has the marks and the indentation to close this fence.
    pub fn pairs_with(&self, other: &Self) -> bool {
        other.marks.starts_with(self.marks) && other.indent.len() < self.indent.len() + 4
    }
}

/// `line` without as much of `indent` as it starts with.
pub fn unindented<'a>(line: &'a str, indent: &str) -> &'a str {
    let shared = line.chars().zip(indent.chars()).take_while(|(ours, theirs)| ours == theirs);
    &line[shared.map(|(character, _)| character.len_utf8()).sum()..]
}
