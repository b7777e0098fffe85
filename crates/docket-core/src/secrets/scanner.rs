//! Dividing a stream into plain text and secrets, alike however it is split.

use std::collections::VecDeque;

use super::cursor::{Alphabet, Cursor, Match, Miss, Secret, require};
use super::shapes::{self, Form, SHAPES, Shape};
use super::{Confidence, Known, known, markers, named, private_key, token, url};

/// How far past a marker we look, and so the most that is ever held back. A longer token is still masked.
const LOOK_AHEAD: usize = 32 * 1024;
/// The most of a secret that can precede its marker, and so the most that a rule may look back.
pub(super) const LOOK_BEHIND: usize = 76;
/// How much is scanned at a time. Each pass over so little finds it still in the processor's cache.
const STRIDE: usize = 32 * 1024;
/// The longest unfinished word that is let go when the stream pauses.
const HARMLESS_WORD: usize = 16;

pub(super) enum Piece<'a> {
    Plain(&'a [u8]),
    /// A secret of this kind starts here.
    Secret(&'static str, Confidence),
    /// Another secret was found that overlaps the one that started last.
    Overlap(&'static str, Confidence),
    /// Part of the secret that started last.
    Hidden(&'a [u8]),
}

struct Hit {
    kind: &'static str,
    secret: Secret,
    /// It filled the whole look-ahead, and so goes on for as long as its characters do.
    runs_on: bool,
}

/// All positions are in `window`.
#[derive(Default)]
pub(super) struct Scanner {
    known: Known,
    /// What is not yet decided, after a little of what is.
    window: Vec<u8>,
    /// Every marker before this has been judged.
    judged: usize,
    /// Some of what follows `judged` may be part of that marker's secret.
    may_have_begun: bool,
    /// Every known value that starts before this has been found.
    searched: usize,
    /// Secrets not yet handed on, by their starts.
    hits: VecDeque<Hit>,
    handed_on: usize,
    /// Where the last secret that was handed on ends, and whether it may go further.
    hidden_until: usize,
    runs_on: bool,
}

impl Scanner {
    pub fn new(known: Known) -> Self {
        Self { known, ..Self::default() }
    }

    pub fn push(&mut self, bytes: &[u8], mut sink: impl FnMut(Piece<'_>)) {
        for bytes in bytes.chunks(STRIDE) {
            self.scan(bytes, true);
            let settled = self.first_undecided().min(self.unfinished_word());
            self.hand_on(settled, &mut sink);
        }
    }

    pub fn finish(&mut self, bytes: &[u8], mut sink: impl FnMut(Piece<'_>)) {
        let (most, last) = bytes.split_at(bytes.len().saturating_sub(STRIDE));
        self.push(most, &mut sink);
        self.scan(last, false);
        self.hand_on(self.window.len(), sink);
    }

    /// Lets go of a short last word that is held only because a marker might yet follow it.
    pub fn pause(&mut self, sink: impl FnMut(Piece<'_>)) {
        let end = self.window.len();
        // Most words end in a letter that some prefix or value starts with.
        let only_ends_word =
            |at: usize| end - at <= 2 && self.window[..at].last().is_some_and(u8::is_ascii_alphanumeric);
        let in_token = self.may_have_begun && !only_ends_word(self.judged);
        let in_value =
            self.known.is_promising(&self.window[self.searched..]) && !only_ends_word(self.searched);
        let word =
            self.window.iter().rev().take(HARMLESS_WORD + 1).take_while(|&&it| Alphabet::Base64.has(it));
        if !in_token && !in_value && word.count() <= HARMLESS_WORD {
            self.hand_on(end, sink);
        }
    }

    fn scan(&mut self, bytes: &[u8], more_may_come: bool) {
        self.forget_settled();
        self.window.extend_from_slice(bytes);
        let earlier_hits = self.hits.len();
        self.scan_for_shapes(more_may_come);
        let cursor = Cursor { text: &self.window, at: self.searched, more_may_come };
        let found = |secret| self.hits.push_back(Hit { kind: known::KIND, secret, runs_on: false });
        self.searched = self.known.scan(cursor, found);
        if self.hits.len() > earlier_hits {
            self.hits.make_contiguous().sort_by_key(|hit| (hit.secret.range.start, shapes::rank(hit.kind)));
        }
    }

    fn scan_for_shapes(&mut self, more_may_come: bool) {
        while let Some((at, rows)) = markers::next(&self.window, self.judged) {
            let end = self.window.len().min(at + LOOK_AHEAD);
            let is_full = end == at + LOOK_AHEAD;
            let cursor = Cursor { text: &self.window[..end], at, more_may_come: more_may_come && !is_full };
            let (earlier_hits, mut worst) = (self.hits.len(), Miss::No);
            for shape in rows.map(|row| &SHAPES[row]) {
                match match_shape(shape, cursor) {
                    Ok(secret) => {
                        let runs_on = is_full && secret.range.end == end;
                        self.hits.push_back(Hit { kind: shape.kind, secret, runs_on });
                    }
                    Err(miss) => worst = worst.max(miss),
                }
            }
            if worst != Miss::No {
                self.hits.truncate(earlier_hits);
                (self.judged, self.may_have_begun) = (at, worst == Miss::Undecided);
                return;
            }
            self.judged = at + 1;
        }
        (self.judged, self.may_have_begun) = (self.window.len(), false);
    }

    fn first_undecided(&self) -> usize {
        self.judged.min(self.searched)
    }

    /// Where a secret could start whose marker is not yet judged.
    fn unfinished_word(&self) -> usize {
        let before = self.window[..self.judged].iter().rev().take(LOOK_BEHIND);
        self.judged - before.take_while(|byte| byte.is_ascii_graphic()).count()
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
            let hit = self.hits.pop_front_if(|hit| hit.secret.range.start < settled);
            let plain_until = hit.as_ref().map_or(settled, |hit| hit.secret.range.start);
            if plain_until > self.handed_on {
                sink(Piece::Plain(&self.window[self.handed_on..plain_until]));
                self.handed_on = plain_until;
            }
            let Some(Hit { kind, secret: Secret { range, confidence }, runs_on }) = hit else { return };
            let piece = if range.start >= self.hidden_until { Piece::Secret } else { Piece::Overlap };
            sink(piece(kind, confidence));
            if range.end >= self.hidden_until {
                self.hidden_until = range.end;
                self.runs_on |= runs_on;
            }
        }
    }

    fn forget_settled(&mut self) {
        let first_hit = self.hits.front().map_or(usize::MAX, |hit| hit.secret.range.start);
        let count = self.first_undecided().saturating_sub(LOOK_BEHIND).min(self.handed_on).min(first_hit);
        self.window.drain(..count);
        self.judged -= count;
        self.handed_on -= count;
        self.hidden_until = self.hidden_until.saturating_sub(count);
        self.searched -= count;
        for Hit { secret: Secret { range, .. }, .. } in &mut self.hits {
            *range = range.start - count..range.end - count;
        }
    }
}

fn match_shape(shape: &Shape, mut cursor: Cursor<'_>) -> Match {
    let start = cursor.at;
    let is_name = matches!(shape.form, Form::Issued(_) | Form::Named(_));
    for marker in shape.markers {
        if cursor.eat(marker.as_bytes()).map_err(|miss| if is_name { miss.before_secret() } else { miss })? {
            break;
        }
    }
    require(cursor.at > start)?;
    match shape.form {
        Form::Prefixed(ref token) => token::prefixed(token, start, cursor),
        Form::Signed { before, after, alphabet } => token::signed((before, after), alphabet, start, cursor),
        Form::Issued(shortest) => named::issued(shortest, start, cursor),
        Form::Named(role) => named::assigned(role, start, cursor),
        Form::Jwt => token::jwt(start, cursor),
        Form::PrivateKey => private_key::block(start, cursor),
        Form::UrlPassword(divider) => url::password(divider, cursor),
        Form::GoDsn => url::password_before(start, cursor),
        Form::CurlUser => url::user_option(start, cursor),
    }
}
