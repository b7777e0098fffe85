//! Pairs the lines of two excerpts, whose checks may have run in another order.

use std::collections::{HashMap, HashSet};

use docket_core::testlog::{Excerpt, ExcerptLine, Role};

use super::{FIRST, Like, Likes, SECOND};
use crate::noise::Comparer;

pub struct Excerpts<'a> {
    lines: [Vec<&'a ExcerptLine>; 2],
    likes: Likes<'a, str>,
}

impl<'a> Excerpts<'a> {
    pub fn new(excerpts: [&'a Excerpt; 2], comparer: Comparer<'a>) -> Self {
        // `running check_b` shows how far a run got, but only beside a log that has such lines too.
        let lines = [FIRST, SECOND].map(|side| {
            let their_words: HashSet<_> =
                excerpts[1 - side].lines.iter().flat_map(|line| &line.progress).collect();
            let is_compared =
                |line: &&ExcerptLine| line.progress.as_ref().is_none_or(|it| their_words.contains(it));
            excerpts[side].lines.iter().filter(is_compared).collect::<Vec<_>>()
        });
        let texts = lines.each_ref().map(|lines| lines.iter().map(|line| line.text.as_str()).collect());
        Self { lines, likes: Likes::new(texts, comparer) }
    }

    /// Returns each error of one log and each line of its context, with what the other log has of it.
    pub fn required_lines(&self, side: usize) -> impl Iterator<Item = (&'a str, Like)> {
        let required = self.lines[side].iter().enumerate().filter(|(_, line)| line.role >= Role::Context);
        required.map(move |(at, line)| (line.text.as_str(), self.likes.find(side, at)))
    }

    /// Returns what the other log has of each error of one log.
    pub fn errors(&self, side: usize) -> impl Iterator<Item = Like> {
        let errors = (0..self.lines[side].len()).filter(move |&at| self.lines[side][at].role >= Role::Error);
        errors.map(move |at| self.likes.find(side, at))
    }

    /// Returns two lines that differ and are in the same place. A verbose run only adds lines, so something else
    /// happened there, although neither line has a word of error.
    pub fn replaced_line(&self) -> Option<[&'a str; 2]> {
        let is_missing = |side: usize, at: usize| self.likes.find_quickly(side, at) == Like::Missing;
        let lengths = self.lines.each_ref().map(Vec::len);
        (0..lengths[FIRST]).filter(|&first| is_missing(FIRST, first)).find_map(|first| {
            let below = if first + 1 < lengths[FIRST] { self.like_of(first + 1)? } else { lengths[SECOND] };
            let second = below.checked_sub(1).filter(|&second| is_missing(SECOND, second))?;
            self.likes.noise_between([first, second]).is_none().then(|| self.texts([first, second]))
        })
    }

    /// Two checks that swap their values leave the same lines. This follows both logs from each line that they have
    /// once, and returns two lines where they part at a value.
    pub fn swapped_value(&self) -> Option<[&'a str; 2]> {
        let shapes =
            self.lines.each_ref().map(|lines| lines.iter().map(|it| shape(&it.text)).collect::<Vec<_>>());
        let mut counts = HashMap::<_, usize>::new();
        shapes[FIRST].iter().for_each(|shape| *counts.entry(shape).or_default() += 1);
        let is_required =
            |side: usize, at: usize| self.lines[side].get(at).is_some_and(|it| it.role >= Role::Context);
        let mut second = None;
        for first in 0..self.lines[FIRST].len() {
            let is_same_shape =
                |&at: &usize| is_required(SECOND, at) && shapes[SECOND][at] == shapes[FIRST][first];
            second = second.map(|at| at + 1).filter(is_same_shape);
            match second {
                _ if !is_required(FIRST, first) => second = None,
                // Results such as `case 3 failed` may simply have come in another order.
                Some(_) if self.lines[FIRST][first].is_result => second = None,
                Some(second) if self.likes.noise_between([first, second]).is_none() => {
                    return Some(self.texts([first, second]));
                }
                _ => {}
            }
            if counts[&shapes[FIRST][first]] == 1 {
                second = self.like_of(first).or(second);
            }
        }
        None
    }

    fn like_of(&self, first: usize) -> Option<usize> {
        match self.likes.find_quickly(FIRST, first) {
            Like::At(second, _) => Some(second),
            Like::Missing | Like::Unknown => None,
        }
    }

    fn texts(&self, [first, second]: [usize; 2]) -> [&'a str; 2] {
        [&self.lines[FIRST][first].text, &self.lines[SECOND][second].text]
    }
}

/// Returns a line without its numbers and paths, which is enough to tell which check it is about.
pub fn shape(line: &str) -> String {
    let words = line.split_whitespace().filter(|word| !word.contains('/'));
    let parts = words.flat_map(|word| word.split(|it: char| !it.is_alphanumeric() && it != '_'));
    parts.filter(|part| !part.starts_with(char::is_numeric)).collect()
}
