//! Finding the one place in a file where a hunk belongs.

use std::collections::HashMap;

use super::change::{Hunk, indentation};

/// A file's lines, indexed so that finding a hunk does not take a pass over all of them.
pub struct Index<'a> {
    /// Without their line ends.
    pub lines: Vec<&'a str>,
    /// For each line without the white space around it, where it occurs.
    positions: HashMap<&'a str, Vec<usize>>,
}

pub enum Location {
    At(usize),
    /// The first two places that it could be.
    Ambiguous([usize; 2]),
    /// It only adds lines, and does not say where.
    NoContext,
    Absent,
}

impl<'a> Index<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines: Vec<&str> = text.lines().collect();
        let mut positions: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, line) in lines.iter().enumerate() {
            positions.entry(line.trim()).or_default().push(index);
        }
        Self { lines, positions }
    }

    pub fn positions(&self, line: &str) -> &[usize] {
        self.positions.get(line.trim()).map_or(&[], Vec::as_slice)
    }

    /// Where the hunk starts, among the places that `is_free` allows. The hunk before it started at `previous`.
    ///
    /// An exact match wins over one that differs in trailing white space, and that over one that is indented
    /// otherwise. Any other difference is no match.
    pub fn locate(&self, hunk: &Hunk, previous: Option<usize>, is_free: impl Fn(usize) -> bool) -> Location {
        let old: Vec<&str> = hunk.old_lines().collect();
        let Some((offset, rarest)) =
            old.iter().map(|line| self.positions(line)).enumerate().min_by_key(|(_, it)| it.len())
        else {
            return self
                .insertion_point(hunk)
                .filter(|&at| is_free(at))
                .map_or(Location::NoContext, Location::At);
        };
        let views: [fn(&str) -> &str; 3] = [|line| line, str::trim_end, str::trim];
        for view in views {
            let matches_at = |&start: &usize| {
                let found = self.lines.get(start..).and_then(|rest| rest.get(..old.len()));
                found.is_some_and(|found| found.iter().zip(&old).all(|(found, old)| view(found) == view(old)))
                    && is_free(start)
            };
            let matches_from = |from: usize| {
                let candidates = &rarest[rarest.partition_point(|&at| at < from + offset)..];
                let mut matches = candidates.iter().map(|at| at - offset).filter(matches_at);
                (matches.next(), matches.next())
            };
            let at_end = self.lines.len().checked_sub(old.len()).filter(|_| hunk.place.is_at_end);
            if let Some(start) = hunk.place.start.into_iter().chain(at_end).find(matches_at) {
                return Location::At(start);
            }
            let ambiguous = match matches_from(0) {
                (Some(first), Some(second)) => [first, second],
                (Some(only), None) => return Location::At(only),
                (None, _) => continue,
            };
            let under_heading = self.heading(hunk).and_then(|heading| match matches_from(heading) {
                (_, Some(second)) if self.is_inside(heading, second) => None,
                (first, _) => first,
            });
            let in_order = || match matches_from(previous.filter(|_| hunk.place.follows_previous)? + 1) {
                (only, None) => only,
                _ => None,
            };
            return under_heading.or_else(in_order).map_or(Location::Ambiguous(ambiguous), Location::At);
        }
        Location::Absent
    }

    /// Where a hunk with no old lines goes.
    fn insertion_point(&self, hunk: &Hunk) -> Option<usize> {
        if self.lines.is_empty() || hunk.place.is_at_end {
            return Some(self.lines.len());
        }
        hunk.place.start.filter(|&start| start <= self.lines.len()).or_else(|| Some(self.heading(hunk)? + 1))
    }

    /// The line of the hunk's innermost heading. The outermost must occur only once.
    fn heading(&self, hunk: &Hunk) -> Option<usize> {
        let (outermost, inner) = hunk.place.headings.split_first()?;
        let &[first] = self.positions(outermost) else { return None };
        inner.iter().try_fold(first, |above, heading| {
            let positions = self.positions(heading);
            positions.get(positions.partition_point(|&at| at <= above)).copied()
        })
    }

    /// Whether all of the lines from `heading` down to `line` are indented under it.
    fn is_inside(&self, heading: usize, line: usize) -> bool {
        let depth = indentation(self.lines[heading]).len();
        self.lines[heading + 1..=line]
            .iter()
            .all(|line| line.trim().is_empty() || indentation(line).len() > depth)
    }
}
