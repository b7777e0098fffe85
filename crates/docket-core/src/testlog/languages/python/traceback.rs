//! Python's own traceback, as unittest and `pytest --tb=native` print it.

use crate::testlog::languages::origin::Origin;
use crate::testlog::{CUT, Detail, Reason, fold_into};
use crate::text::AnyOf;

/// Adds a line to those of an exception. Past a limit, only their checksum is kept.
pub(super) fn hold(lines: &mut Vec<String>, line: &str) {
    const MOST_LINES: usize = 5000;
    match lines.get_mut(MOST_LINES) {
        Some(last) => fold_into(last, line.trim()),
        None => lines.push(line.into()),
    }
}

/// Picks the exception out of a traceback, line by line.
#[derive(Default)]
pub(crate) struct Traceback {
    causes: Reason,
    lines: Vec<String>,
    in_frames: bool,
    /// The file of the frame whose statement is on the next line.
    file: Option<String>,
    /// The latest frame names no function, so it is the place of a syntax error.
    is_syntax_error: bool,
    pub(crate) origin: Origin,
}

impl Traceback {
    pub(crate) fn is_start(line: &str) -> bool {
        // Quoted source is indented further, and a docstring in it can show a traceback.
        line.ends_with("Traceback (most recent call last):") && !line.starts_with("    ")
    }

    pub(crate) fn read(&mut self, line: &str) {
        // An exception group draws a gutter beside its tracebacks.
        let in_group = line.trim_start().strip_prefix("| ").filter(|_| line.starts_with("  "));
        let line = in_group.unwrap_or(line);
        if let Some(file) = self.file.take() {
            self.origin.add_inner(&file, &statement(line.strip_prefix("    ").unwrap_or_default()));
            if self.is_syntax_error && line.starts_with("    ") {
                self.causes.push_detail(Detail::Source, line);
            }
        }
        if is_chain_link(line) {
            self.causes = caused_by(&std::mem::take(self).finish());
        } else if Self::is_start(line) || line.starts_with("  File \"") {
            // An assertion's message can go on with a subprocess's traceback.
            if self.in_frames && line.starts_with("AssertionError: ") {
                self.lines.push(line.into());
            }
            (self.in_frames, self.is_syntax_error) = (true, !line.contains(", in "));
            self.file = file_of(line.trim_ascii_start()).map(String::from);
        } else if !(self.in_frames && line.starts_with(' ')) {
            self.in_frames = false;
            if !line.is_empty() && !is_diff_hint(line) {
                hold(&mut self.lines, line);
            }
        }
    }

    /// Returns the lines of the latest exception.
    pub(crate) fn lines(&self) -> &[String] {
        &self.lines
    }

    pub(crate) fn finish(self) -> Reason {
        self.finish_with(sort_members)
    }

    /// For a caller that knows where the members end, as pytest's diff follows them.
    pub(crate) fn finish_unsorted(self) -> Reason {
        self.finish_with(|_| {})
    }

    fn finish_with(mut self, arrange: fn(&mut Vec<&str>)) -> Reason {
        let mut lines: Vec<_> = self.lines.iter().map(|line| line.trim()).collect();
        arrange(&mut lines);
        lines.iter().for_each(|line| self.causes.push(line));
        self.origin.add_to(&mut self.causes);
        self.causes
    }
}

/// The line under one of a diff that points at what changed: `?    ^^ +`.
pub(crate) fn is_diff_hint(line: &str) -> bool {
    // pytest can cut it short.
    line.strip_prefix("? ").is_some_and(|marks| marks.bytes().all(|it| b" \t^+-.".contains(&it)))
}

/// The path in `File "shop.py", line 3`.
pub(crate) fn file_of(frame: &str) -> Option<&str> {
    Some(frame.strip_prefix("File \"")?.split_once("\", line ")?.0)
}

/// The statement that a frame shows. Of one that spans lines, versions and styles show different parts.
pub(crate) fn statement(line: &str) -> String {
    let line = line.trim();
    let count = |brackets: [char; 3]| line.matches(brackets).count();
    let is_whole = count(['(', '[', '{']) == count([')', ']', '}'])
        && !line.ends_with(['\\', ','])
        && !matches!(line, "" | "???");
    if is_whole { line.into() } else { CUT.into() }
}

/// Sorts the members of sets and dictionaries that an assertion lists a line each, since they come in
/// another order in every process.
pub(crate) fn sort_members(lines: &mut Vec<&str>) {
    let is_heading = |line: &&str| {
        line.ends_with_any(&[
            "but not the second:",
            "but not the first:",
            "Differing items:",
            " left set:",
            " right set:",
        ])
    };
    let Some(start) = lines.iter().position(is_heading) else { return };
    let mut end = lines.len();
    if lines[start].contains("but not the ")
        && let Some((at, (member, message))) =
            (start + 1..end).find_map(|at| Some((at, cut_message(lines[at])?)))
    {
        lines[at] = member;
        end = at + 1;
        lines.insert(end, message);
    }
    lines[start..end].split_mut(is_heading).for_each(<[_]>::sort_unstable);
}

/// unittest joins a test's own message to whichever member came last: `'b' : no such tag`.
fn cut_message(line: &str) -> Option<(&str, &str)> {
    let mut quote = None;
    let (at, _) = line.bytes().enumerate().find(|&(at, byte)| {
        match (quote, byte) {
            (None, b'\'' | b'"') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b' ' && (line[at..].starts_with(" : ") || &line[at..] == " :")
    })?;
    Some(line.split_at(at))
}

/// The sentence between an exception and the one that it led to.
pub(crate) fn is_chain_link(line: &str) -> bool {
    line.starts_with("During handling of the above exception")
        || line.starts_with("The above exception was the direct")
}

/// An empty reason that remembers the exceptions behind it.
pub(crate) fn caused_by(cause: &Reason) -> Reason {
    let mut reason = Reason::default();
    let earlier = cause.details().iter().filter(|(kind, _)| *kind == Detail::Cause);
    earlier.for_each(|(_, text)| reason.push_detail(Detail::Cause, text));
    reason.push_detail(Detail::Cause, &format!("caused by {}", cause.message()));
    reason
}
