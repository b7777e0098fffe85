//! The numbered failures after Mocha's summary.

use crate::testlog::clean::{Line, indent};
use crate::testlog::languages::block::Block;
use crate::testlog::languages::javascript::is_frame;
use crate::testlog::languages::javascript::mocha::{blame, reason};
use crate::testlog::{Name, Run};

/// The indentation of a failure's own frames. Frames quoted in its message have less.
const STACK_INDENT: usize = 6;
/// The indentation of a title's second line. Each further line has two more.
const TITLE_INDENT: usize = 7;

pub(crate) struct Failures {
    expected: u32,
    /// The number of the failure that is being read.
    number: u32,
    /// Its suites, then its title, which is on its own only from version 4 on.
    titles: Vec<String>,
    error: Block,
    has_stack: bool,
}

impl Failures {
    pub(super) fn new(expected: u32) -> Self {
        Self { expected, number: 0, titles: Vec::new(), error: Block::default(), has_stack: false }
    }

    pub(super) fn read(&mut self, line: &Line<'_>, run: &mut Run) {
        let heading = line.trimmed.split_once(") ").filter(|(number, _)| {
            line.indent() == 2
                && number.parse() == Ok(u64::from(self.number) + 1)
                && self.number < self.expected
        });
        if let Some((_, title)) = heading {
            let next =
                Self { number: self.number + 1, titles: vec![title.into()], ..Self::new(self.expected) };
            std::mem::replace(self, next).finish(run);
        } else if let Some(title) = self.next_title(line) {
            self.titles.push(title.into());
        } else {
            self.has_stack |= line.indent() == STACK_INDENT && is_frame(line.text);
            self.error.push(line.text);
        }
    }

    /// A title can start with spaces of its own. After a colon, which ends the last one, they may be an error's.
    fn next_title<'a>(&self, line: &Line<'a>) -> Option<&'a str> {
        let depth = TITLE_INDENT + 2 * self.titles.len() - 2;
        let is_unfinished = || self.titles.last().is_some_and(|title| !title.ends_with(':'));
        let fits = line.indent() == depth || line.indent() > depth && is_unfinished();
        line.text.get(depth..).filter(|_| self.error.is_empty() && fits)
    }

    pub(super) fn are_all_in(&self) -> bool {
        self.number == self.expected && self.has_stack
    }

    /// Whether the list ended before `line`. Mocha leaves blank lines after it, which some CI systems drop.
    pub(super) fn is_followed_by(&self, line: &Line<'_>) -> bool {
        if !line.text.is_empty() {
            let previous = line.recent.iter().find(|it| !it.is_empty()).unwrap_or_default();
            return self.are_all_in()
                && line.indent() == 0
                && indent(previous) == STACK_INDENT
                && is_frame(previous);
        }
        let blanks = 1 + line.recent.iter().take_while(|it| it.is_empty()).count();
        self.number == self.expected && blanks >= if self.has_stack { 2 } else { 3 }
    }

    pub(super) fn finish(mut self, run: &mut Run) {
        let Some(title) = self.titles.pop() else { return };
        let name = Name::within(&self.titles.join(" "), " ", title.strip_suffix(':').unwrap_or(&title));
        blame(run, name, self.error.reason(reason));
    }
}
