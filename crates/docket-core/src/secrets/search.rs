//! Finding the lines of a stream whose secrets are reason enough not to send it.

use super::scanner::{Piece, Scanner};
use super::{Confidence, Known, shapes};
use crate::classify::{Role, role_of_path};

/// Where a text comes from. A team has already chosen to share what it tracks, and it fills its *samples*
/// (tests, examples and documentation) with made-up passwords, so those get the benefit of the doubt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A prompt, a log, or any other file.
    #[default]
    New,
    TrackedOrSample,
    TrackedSample,
}

impl Origin {
    pub fn of_file(path: &str, is_tracked: bool) -> Self {
        const FOLDERS: &[&str] =
            &["benches", "demo", "doc", "docs", "example", "examples", "sample", "samples"];
        let is_sample = matches!(role_of_path(path), Role::Test | Role::Prose)
            || path.split('/').any(|folder| FOLDERS.contains(&folder))
            || path.rsplit('/').next() == Some("conftest.py");
        match (is_tracked, is_sample) {
            (true, true) => Self::TrackedSample,
            (false, false) => Self::New,
            _ => Self::TrackedOrSample,
        }
    }

    fn refuses(self, kind: &str, confidence: Confidence) -> bool {
        match self {
            Self::New => confidence >= Confidence::Medium,
            Self::TrackedOrSample => confidence == Confidence::High,
            Self::TrackedSample => confidence == Confidence::High && !shapes::is_generic(kind),
        }
    }
}

/// Reports the secrets in a stream by line, without copying it.
#[derive(Default)]
pub struct Search {
    scanner: Scanner,
    place: Place,
}

#[derive(Default)]
struct Place {
    origin: Origin,
    newlines: u64,
    /// The secret that started last has been reported.
    is_reported: bool,
}

impl Search {
    pub fn new(known: Known, origin: Origin) -> Self {
        Self { scanner: Scanner::new(known), place: Place { origin, ..Place::default() } }
    }

    /// Takes the next bytes, and calls `found` with the line (from 1) and the kind of each secret.
    pub fn push(&mut self, bytes: &[u8], mut found: impl FnMut(u64, &'static str)) {
        self.scanner.push(bytes, |piece| self.place.advance(piece, &mut found));
    }

    pub fn finish(mut self, mut found: impl FnMut(u64, &'static str)) {
        self.scanner.finish(b"", |piece| self.place.advance(piece, &mut found));
    }
}

impl Place {
    fn advance(&mut self, piece: Piece<'_>, found: &mut impl FnMut(u64, &'static str)) {
        match piece {
            Piece::Plain(bytes) | Piece::Hidden(bytes) => {
                self.newlines += memchr::memchr_iter(b'\n', bytes).count() as u64;
            }
            Piece::Overlap(..) if self.is_reported => {}
            Piece::Secret(kind, confidence) | Piece::Overlap(kind, confidence) => {
                self.is_reported = self.origin.refuses(kind, confidence);
                if self.is_reported {
                    found(self.newlines + 1, kind);
                }
            }
        }
    }
}

/// Counts a [`Search`]'s secrets by kind, in constant memory.
#[derive(Default)]
pub struct Census {
    search: Search,
    sightings: Vec<Sighting>,
}

/// The secrets of one kind in a stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub kind: &'static str,
    /// The line of the first, counted from 1.
    pub line: u64,
    pub count: u64,
}

impl Census {
    pub fn new(known: Known) -> Self {
        Self { search: Search::new(known, Origin::New), sightings: Vec::new() }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.search.push(bytes, count_in(&mut self.sightings));
    }

    /// Each kind that was seen, in the order of first sight.
    pub fn finish(mut self) -> Vec<Sighting> {
        self.search.finish(count_in(&mut self.sightings));
        self.sightings
    }
}

fn count_in(sightings: &mut Vec<Sighting>) -> impl FnMut(u64, &'static str) {
    |line, kind| match sightings.iter_mut().find(|sighting| sighting.kind == kind) {
        Some(sighting) => sighting.count += 1,
        None => sightings.push(Sighting { kind, line, count: 1 }),
    }
}
