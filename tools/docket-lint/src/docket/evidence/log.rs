//! What a docket needs to know of a log, read in one pass however long the log is.

use std::io::{self, Read};
use std::path::Path;

use docket_cli::secrets::{census, mask, masker};
use docket_cli::{Context, Error, Result, evidence};
use docket_core::digest::Sha256;
use docket_core::log::{Damage, Header, Record};
use docket_core::manifest::Fingerprint;
use docket_core::secrets::{Census, Sighting};
use docket_core::testlog::{self, Name, State};
use docket_core::text::decode_stream;

use crate::rule::quote;

/// How much of each end of the output is kept.
const KEPT: usize = 1 << 20;
const MOST_NAMED: usize = 3;

/// Every text in it is masked.
pub struct Log {
    pub name: String,
    /// As `replay-gate` hashes it.
    pub sha256: Sha256,
    pub header: Option<Header>,
    pub state: State,
    pub failing: Vec<Failure>,
    /// Whether something in `failing` is a file or package that did not build or load, and not a test.
    pub has_load_error: bool,
    /// The first line that reads as an error, outside any run of tests.
    pub first_error: Option<String>,
    pub secrets: Vec<Sighting>,
    /// The output as a person saw it, without the middle of a long one.
    pub text: String,
}

pub struct Failure {
    pub name: String,
    /// Empty where the log does not say.
    pub reason: String,
}

impl Log {
    pub fn read(argument: &Path) -> Result<Self> {
        let input = evidence::find_log(argument.as_os_str())?;
        let (source, mut census, mut ends) = (input.open()?, census(), Ends::default());
        let mut lines = testlog::Lines::default();
        let watch = |piece: &[u8]| lines.feed(piece, |line| ends.push(line));
        let reading = decode_stream(source)
            .and_then(|source| testlog::read_with(Watched { source, census: &mut census }, masker(), watch))
            .context(|| format!("cannot read {input}"))?;
        lines.finish(|line| ends.push(line));
        if let Some(damage @ Damage::NewerFormat(_)) = &reading.contents.damage {
            return Err(Error::new(format!("cannot read {input}: {damage}")));
        }
        let failing = reading.failures().into_iter().map(|failure| {
            let messages = failure.reasons.iter().map(|reason| reason.message().trim_matches(testlog::CUT));
            let reason = messages.collect::<Vec<_>>().join("\n").trim().replace(testlog::CUT, "...");
            Failure { name: mask(failure.name.as_str()).into(), reason: mask(&reason).into() }
        });
        Ok(Self {
            name: input.to_string(),
            sha256: reading.sha256,
            failing: failing.collect(),
            has_load_error: reading.failures().iter().any(|failure| failure.error.is_some()),
            first_error: reading.excerpt.errors().next().map(|line| mask(line).into()),
            header: reading.contents.header.map(|header| Header { cmd: mask(&header.cmd).into(), ..header }),
            state: reading.state,
            secrets: census.finish(),
            text: mask(&(ends.head + &ends.tail)).into(),
        })
    }

    pub fn record(&self) -> Option<&Record> {
        self.header.as_ref()?.record.as_ref()
    }

    pub fn tree(&self) -> Option<Fingerprint> {
        self.record()?.tree
    }
}

/// Whether a person who wrote `wanted` means the test that a runner calls `name`.
pub fn names_test(wanted: &str, name: &str) -> bool {
    // A docket does not keep a doubled space.
    let single_spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    Name::new(&single_spaced(name)).is_called(&single_spaced(wanted))
}

/// The first few names, for a message.
pub fn list_of(failing: &[Failure]) -> String {
    let names: Vec<String> = failing.iter().take(MOST_NAMED).map(|failure| quote(&failure.name)).collect();
    match failing.len() {
        0 => "nothing".into(),
        1..=MOST_NAMED => names.join(", "),
        all => format!("{} and {} more", names.join(", "), all - MOST_NAMED),
    }
}

/// A stream whose secrets are counted as it is read.
struct Watched<'a, R> {
    source: R,
    census: &'a mut Census,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.census.push(&buffer[..length]);
        Ok(length)
    }
}

/// The first and the last lines of a stream.
#[derive(Default)]
struct Ends {
    head: String,
    tail: String,
}

impl Ends {
    fn push(&mut self, line: &str) {
        let end = if self.head.len() < KEPT { &mut self.head } else { &mut self.tail };
        end.extend([line, "\n"]);
        if self.tail.len() > 2 * KEPT {
            let middle = self.tail.floor_char_boundary(self.tail.len() - KEPT);
            let cut = self.tail[..middle].rfind('\n').unwrap_or(middle);
            self.tail.replace_range(..cut, "[...]");
        }
    }
}
