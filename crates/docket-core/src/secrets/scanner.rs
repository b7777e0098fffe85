//! Dividing a stream into plain text and secrets, alike however it is split.

use std::collections::VecDeque;
use std::ops::Range;

use memchr::memmem::Finder;

use super::cursor::{Alphabet, Cursor, Match, Miss, require};
use super::shapes::{Form, SHAPES, Shape};
use super::{context, markers, token};

/// How far past a marker we look, and so the most that is ever held back. A longer token is still masked.
const LOOK_AHEAD: usize = 32 * 1024;
/// The most of a secret that can precede its marker.
const LOOK_BEHIND: usize = 76;
/// The longest unfinished word that is let go when the stream pauses.
const HARMLESS_WORD: usize = 16;

pub(super) enum Piece<'a> {
    Plain(&'a [u8]),
    /// A secret of this kind starts here.
    Secret(&'static str),
    /// Part of the secret that started last.
    Hidden(&'a [u8]),
}

struct Hit {
    kind: &'static str,
    range: Range<usize>,
    /// It filled the whole look-ahead, and so goes on for as long as its characters do.
    runs_on: bool,
}

/// A secret that is known by value.
struct Known {
    finder: Finder<'static>,
    /// Every occurrence that starts before this has been found.
    searched: usize,
}

/// All positions are in `window`.
#[derive(Default)]
pub(super) struct Scanner {
    known: Vec<Known>,
    /// What is not yet decided, after a little of what is.
    window: Vec<u8>,
    /// Every marker before this has been judged.
    judged: usize,
    /// Secrets not yet handed on, by their starts.
    hits: VecDeque<Hit>,
    handed_on: usize,
    /// Where the last secret that was handed on ends, and whether it may go further.
    hidden_until: usize,
    runs_on: bool,
}

impl Scanner {
    pub fn with_values(values: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let values = values.into_iter().filter(|value| !value.is_empty());
        let known = values.map(|value| Known { finder: Finder::new(&value).into_owned(), searched: 0 });
        Self { known: known.collect(), ..Self::default() }
    }

    pub fn push(&mut self, bytes: &[u8], sink: impl FnMut(Piece<'_>)) {
        self.scan(bytes, true);
        let settled = self.first_undecided().min(self.unfinished_word());
        self.hand_on(settled, sink);
    }

    pub fn finish(&mut self, bytes: &[u8], sink: impl FnMut(Piece<'_>)) {
        self.scan(bytes, false);
        self.hand_on(self.window.len(), sink);
    }

    /// Lets go of a short last word that is held only because a marker might yet follow it.
    pub fn pause(&mut self, sink: impl FnMut(Piece<'_>)) {
        let end = self.window.len();
        let undecided = self.first_undecided();
        // Most words end in a letter that some prefix starts with.
        let ends_word =
            end - undecided <= 2 && self.window[..undecided].last().is_some_and(u8::is_ascii_alphanumeric);
        if (undecided == end || ends_word) && end - self.unfinished_word() <= HARMLESS_WORD {
            self.hand_on(end, sink);
        }
    }

    fn scan(&mut self, bytes: &[u8], more_may_come: bool) {
        self.forget_settled();
        self.window.extend_from_slice(bytes);
        let earlier_hits = self.hits.len();
        self.scan_for_shapes(more_may_come);
        self.scan_for_values();
        if self.hits.len() > earlier_hits {
            self.hits.make_contiguous().sort_by_key(|hit| (hit.range.start, rank(hit.kind)));
        }
    }

    fn scan_for_shapes(&mut self, more_may_come: bool) {
        while let Some((at, rows)) = markers::next(&self.window, self.judged) {
            let end = self.window.len().min(at + LOOK_AHEAD);
            let is_full = end == at + LOOK_AHEAD;
            let cursor = Cursor { text: &self.window[..end], at, more_may_come: more_may_come && !is_full };
            let earlier_hits = self.hits.len();
            for shape in rows.map(|row| &SHAPES[row]) {
                match match_shape(shape, cursor) {
                    Ok(range) => {
                        self.hits.push_back(Hit {
                            kind: shape.kind,
                            runs_on: is_full && range.end == end,
                            range,
                        });
                    }
                    Err(Miss::No) => {}
                    Err(Miss::Undecided) => {
                        self.hits.truncate(earlier_hits);
                        self.judged = at;
                        return;
                    }
                }
            }
            self.judged = at + 1;
        }
        self.judged = self.window.len();
    }

    fn scan_for_values(&mut self) {
        let window = &self.window[..];
        for Known { finder, searched } in &mut self.known {
            let value = finder.needle();
            while let Some(offset) = finder.find(&window[*searched..]) {
                let start = *searched + offset;
                self.hits.push_back(Hit { kind: "env", range: start..start + value.len(), runs_on: false });
                *searched = start + 1;
            }
            let too_late = (window.len() + 1).saturating_sub(value.len()).max(*searched);
            *searched =
                (too_late..window.len()).find(|&at| value.starts_with(&window[at..])).unwrap_or(window.len());
        }
    }

    fn first_undecided(&self) -> usize {
        self.known.iter().map(|known| known.searched).fold(self.judged, usize::min)
    }

    /// Where a secret could start whose marker is not yet judged.
    fn unfinished_word(&self) -> usize {
        let before = self.window[..self.judged].iter().rev();
        let run = |alphabet: Alphabet, most| {
            before.clone().take(most).take_while(|&&byte| alphabet.has(byte)).count()
        };
        self.judged - run(Alphabet::Base64, LOOK_BEHIND).max(run(Alphabet::Unreserved, context::DASHES.len()))
    }

    fn hand_on(&mut self, settled: usize, mut sink: impl FnMut(Piece<'_>)) {
        loop {
            if self.runs_on {
                let rest = &self.window[self.hidden_until..];
                self.hidden_until += rest.iter().take_while(|&&byte| Alphabet::Token68.has(byte)).count();
                self.runs_on = self.hidden_until == self.window.len();
            }
            if self.hidden_until > self.handed_on {
                sink(Piece::Hidden(&self.window[self.handed_on..self.hidden_until]));
                self.handed_on = self.hidden_until;
            }
            let hit = self.hits.pop_front_if(|hit| hit.range.start < settled);
            let plain_until = hit.as_ref().map_or(settled, |hit| hit.range.start);
            if plain_until > self.handed_on {
                sink(Piece::Plain(&self.window[self.handed_on..plain_until]));
                self.handed_on = plain_until;
            }
            let Some(hit) = hit else { return };
            if hit.range.start >= self.hidden_until {
                sink(Piece::Secret(hit.kind));
            }
            if hit.range.end >= self.hidden_until {
                self.hidden_until = hit.range.end;
                self.runs_on |= hit.runs_on;
            }
        }
    }

    fn forget_settled(&mut self) {
        let first_hit = self.hits.front().map_or(usize::MAX, |hit| hit.range.start);
        let count = self.first_undecided().saturating_sub(LOOK_BEHIND).min(self.handed_on).min(first_hit);
        self.window.drain(..count);
        self.judged -= count;
        self.handed_on -= count;
        self.hidden_until = self.hidden_until.saturating_sub(count);
        self.known.iter_mut().for_each(|known| known.searched -= count);
        self.hits.iter_mut().for_each(|hit| hit.range = hit.range.start - count..hit.range.end - count);
    }
}

/// Of two secrets that start together, the one that says more about itself gives the kind.
fn rank(kind: &str) -> u8 {
    match kind {
        "env" => 2,
        "auth-header" | "url-password" => 1,
        _ => 0,
    }
}

fn match_shape(shape: &Shape, mut cursor: Cursor<'_>) -> Match {
    let start = cursor.at;
    for marker in shape.markers {
        if cursor.eat(marker.as_bytes())? {
            break;
        }
    }
    require(cursor.at > start)?;
    match shape.form {
        Form::Prefixed(ref token) => token::prefixed(token, start, cursor),
        Form::Signed { before, after, alphabet } => token::signed((before, after), alphabet, start, cursor),
        Form::Named(shortest) => context::named(shortest, cursor),
        Form::Jwt => token::jwt(start, cursor),
        Form::PrivateKey => context::private_key(start, cursor),
        Form::UrlPassword => context::url_password(cursor),
        Form::Authorization => context::authorization(cursor),
    }
}
