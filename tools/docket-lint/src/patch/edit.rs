//! Applying hunks to the text of one file.
//!
//! Hunks are placed against the text as it was, which is what their numbers refer to, and applied together in one
//! round. A hunk that builds on an earlier one's result starts a new round.

use std::collections::{BTreeMap, HashSet};

use super::change::{Hunk, Sign};
use super::indents::Indents;
use super::locate::{Index, Location};
use super::problem::{Cause, Problem};
use crate::words::whole_word_matches;

/// Each round takes a pass over the file.
const MOST_ROUNDS: usize = 100;

pub fn apply(path: &str, text: &str, mut hunks: &[Hunk]) -> Result<String, Problem> {
    let mut text = text.to_owned();
    for _ in 0..MOST_ROUNDS {
        let mut round = Round::new(&text);
        let mut placed = 0;
        let failure = hunks.iter().find_map(|hunk| round.place(path, hunk).inspect(|()| placed += 1).err());
        text = match failure {
            None => return Ok(round.finish()),
            Some(cause @ Cause::Ambiguous { .. }) => return Err(cause.at(hunks[placed].line)),
            Some(_) if placed > 0 => round.finish(),
            Some(cause) => {
                placed = 1;
                replace_within_lines(path, &text, &hunks[0])
                    .unwrap_or(Err(cause))
                    .map_err(|it| it.at(hunks[0].line))?
            }
        };
        hunks = &hunks[placed..];
    }
    match hunks.first() {
        Some(hunk) => Err(Cause::TooManyRounds { path: path.into(), limit: MOST_ROUNDS }.at(hunk.line)),
        None => Ok(text),
    }
}

/// Applies a search-and-replace block that starts or ends in the middle of a line, if it matches at all.
fn replace_within_lines(path: &str, text: &str, hunk: &Hunk) -> Option<Result<String, Cause>> {
    let old = hunk.old_lines().collect::<Vec<_>>().join(line_end(text));
    let new = hunk.new_lines().collect::<Vec<_>>().join(line_end(text));
    let mut matches = whole_word_matches(text, &old).filter(|_| hunk.is_search && !old.trim().is_empty());
    let first = matches.next()?;
    Some(match matches.next() {
        None => Ok([&text[..first], &new, &text[first + old.len()..]].concat()),
        Some(second) => {
            let lines = [first, second].map(|at| text[..at].matches('\n').count() + 1);
            Err(Cause::Ambiguous { path: path.into(), lines })
        }
    })
}

/// The line end that most of `text` has.
pub fn line_end(text: &str) -> &'static str {
    if text.matches("\r\n").count() * 2 > text.matches('\n').count() { "\r\n" } else { "\n" }
}

/// Lines of the file, up to `end`, and what takes their place.
#[derive(PartialEq, Eq)]
struct Splice {
    end: usize,
    lines: Vec<String>,
}

struct Round<'a> {
    text: &'a str,
    index: Index<'a>,
    /// By their first line.
    splices: BTreeMap<usize, Splice>,
    /// The lines that they add, without the white space around them.
    added: HashSet<&'a str>,
    /// Where the last hunk started.
    previous: Option<usize>,
    final_newline: bool,
}

impl<'a> Round<'a> {
    fn new(text: &'a str) -> Self {
        let final_newline = text.is_empty() || text.ends_with('\n');
        Self {
            text,
            index: Index::new(text),
            splices: BTreeMap::new(),
            added: HashSet::new(),
            previous: None,
            final_newline,
        }
    }

    fn place(&mut self, path: &str, hunk: &Hunk<'a>) -> Result<(), Cause> {
        let not_found =
            |missing: Option<&str>| Cause::NotFound { path: path.into(), missing: missing.map(Into::into) };
        // What a block searches for may be what an earlier block wrote, even if the file has it elsewhere too.
        let may_follow_on = hunk.is_search
            && !self.added.is_empty()
            && hunk.old_lines().all(|line| self.added.contains(line.trim()));
        let trimmed = hunk.without_blank_edges();
        for hunk in [hunk, &trimmed].into_iter().filter(|_| !may_follow_on) {
            let fits = |start| {
                self.splices_of(hunk, start).is_some_and(|all| all.iter().all(|it| self.has_room_for(it)))
            };
            let start = match self.index.locate(hunk, self.previous, fits) {
                Location::At(start) => start,
                Location::Ambiguous(starts) => {
                    return Err(Cause::Ambiguous { path: path.into(), lines: starts.map(|start| start + 1) });
                }
                Location::NoContext => return Err(Cause::NoContext(path.into())),
                Location::Absent => continue,
            };
            self.splices.extend(self.splices_of(hunk, start).unwrap_or_default());
            self.added.extend(
                hunk.lines.iter().filter(|(sign, _)| *sign == Sign::Added).map(|(_, line)| line.trim()),
            );
            self.previous = Some(start);
            if start + hunk.old_lines().count() == self.index.lines.len() {
                self.final_newline = hunk.final_newline.unwrap_or(self.final_newline);
            }
            return Ok(());
        }
        Err(not_found(trimmed.old_lines().find(|line| self.index.positions(line).is_empty())))
    }

    /// Whether a splice overlaps no other. A reply may show the very same change twice.
    fn has_room_for(&self, (start, splice): &(usize, Splice)) -> bool {
        match self.splices.range(..splice.end.max(start + 1)).next_back() {
            Some((other_start, other)) if other_start == start => other == splice,
            Some((_, other)) => other.end <= *start,
            None => true,
        }
    }

    /// A splice for each run of changed lines, if the hunk starts at `start`. `None` if its indentation cannot be mapped.
    fn splices_of(&self, hunk: &Hunk, start: usize) -> Option<Vec<(usize, Splice)>> {
        let indents = Indents::learn(hunk.old_lines().zip(self.index.lines[start..].iter().copied()))?;
        let (mut splices, mut at) = (Vec::new(), start);
        for run in hunk.lines.chunk_by(|left, right| (left.0 == Sign::Context) == (right.0 == Sign::Context))
        {
            let end = at + run.iter().filter(|(sign, _)| *sign != Sign::Added).count();
            if run[0].0 != Sign::Context {
                let added = run.iter().filter(|(sign, _)| *sign == Sign::Added);
                let lines = added.map(|(_, line)| indents.translate(line)).collect::<Option<_>>()?;
                splices.push((at, Splice { end, lines }));
            }
            at = end;
        }
        Some(splices)
    }

    fn finish(self) -> String {
        let (old, line_end) = (self.text.split_inclusive('\n').collect::<Vec<_>>(), line_end(self.text));
        let (mut new, mut at) = (String::new(), 0);
        let keep = |new: &mut String, lines: &[&str]| {
            new.extend(lines.iter().copied());
            if lines.last().is_some_and(|last| !last.ends_with('\n')) {
                new.push_str(line_end);
            }
        };
        for (&start, splice) in &self.splices {
            keep(&mut new, &old[at..start]);
            new.extend(splice.lines.iter().flat_map(|line| [line, line_end]));
            at = splice.end;
        }
        keep(&mut new, &old[at..]);
        if !self.final_newline {
            new.truncate(new.strip_suffix("\r\n").or(new.strip_suffix('\n')).unwrap_or(&new).len());
        }
        new
    }
}
