//! The numbered failures after Mocha's summary.

use crate::testlog::languages::block::Block;
use crate::testlog::languages::javascript::{indent, is_frame, thrown};
use crate::testlog::readers::Line;
use crate::testlog::search::Search;
use crate::testlog::{ErrorKind, Name, Reason, Run};

/// The indentation of a failure's own frames. Frames quoted in its message have less.
const STACK_INDENT: usize = 6;
/// That of a title's second line. Each further line has two more.
const TITLE_INDENT: usize = 7;

pub(crate) struct Failures {
    expected: u32,
    /// That of the failure being read.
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
        let heading = line.trimmed.cut(") ").filter(|(number, _)| {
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

/// Counts a failure, unless it is a hook's, which Mocha reports as if it were a test's.
pub(crate) fn blame(run: &mut Run, name: Name, reason: Reason) {
    match hook(name.as_str()) {
        Some((kind, subject)) => run.add_error(kind, subject, reason),
        None if name.as_str() == "Uncaught error outside test suite" => {
            run.add_error(ErrorKind::Other, "", reason)
        }
        None => {
            run.explain(name, reason);
            let failed = &mut run.counts.get_or_insert_default().failed;
            *failed = failed.saturating_add(1);
        }
    }
}

pub(crate) fn is_hook(title: &str) -> bool {
    hook(title).is_some()
}

/// The suite and hook in `cart "before all" hook for "adds"`. Which test came next is a matter of order.
fn hook(title: &str) -> Option<(ErrorKind, &str)> {
    const HOOKS: [(&str, ErrorKind); 4] = [
        ("\"before all\" hook", ErrorKind::Load),
        ("\"before each\" hook", ErrorKind::Load),
        ("\"after each\" hook", ErrorKind::Other),
        ("\"after all\" hook", ErrorKind::Other),
    ];
    HOOKS.iter().find_map(|(words, kind)| Some((*kind, &title[..title.find(words)? + words.len()])))
}

/// The error's own words are the message. What the TAP reporter leaves out is detail.
pub(crate) fn reason(lines: &[&str]) -> Reason {
    let lines: Vec<_> = lines.iter().map(|line| line.trim().trim_start_matches("Uncaught ")).collect();
    thrown(&lines, |line| match line {
        "+ expected - actual" => Some("diff"),
        "actual expected" => Some("inline diff"),
        _ => line.starts_with("Caused by: ").then_some("cause"),
    })
}
