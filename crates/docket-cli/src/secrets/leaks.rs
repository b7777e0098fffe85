//! Searching content that is about to leave the machine, and refusing to send it.

use std::collections::BTreeSet;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use docket_core::secrets::{Origin, Search};
use docket_core::text::{self, count};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::false_alarms::{allowing, is_allowed_kind, marked_lines};
use super::{ALLOW_MARKER, ALLOW_VARIABLE, KNOWN, is_allowed_file};
use crate::{Context, Error, Result};

/// How many leaks a refusal names.
const SHOWN: usize = 10;

/// Where a secret is, without the secret.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leak {
    pub file: String,
    /// Counted from 1.
    pub line: u64,
    pub kind: &'static str,
}

impl fmt::Display for Leak {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, line {}: {}", self.file, self.line, self.kind)
    }
}

/// The secrets in `content`, which the user knows as `file`, except those that the user has called false alarms.
pub fn search(file: &str, content: &[u8]) -> Vec<Leak> {
    let text = text::decode(content);
    search_with(file, Origin::New, || Ok(text.as_bytes())).expect("reading from memory cannot fail")
}

/// As [`search`], for a file of any size at `path`.
pub fn search_file(file: &str, path: &Path, origin: Origin) -> Result<Vec<Leak>> {
    let open = || {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(File::open(path)?);
        Ok(BufReader::with_capacity(64 * 1024, decoded))
    };
    search_with(file, origin, open).context(|| format!("cannot read {file}"))
}

/// Nearly all content has no secret, so `open` is called again to look for markers only if it has one.
fn search_with<R: BufRead>(
    file: &str,
    origin: Origin,
    open: impl Fn() -> io::Result<R>,
) -> io::Result<Vec<Leak>> {
    let mut found = BTreeSet::new();
    let mut note = |line, kind| found.extend((!is_allowed_kind(kind)).then_some((line, kind)));
    let (mut content, mut search) = (open()?, Search::new(KNOWN.clone(), origin));
    while let piece @ [_, ..] = content.fill_buf()? {
        let length = piece.len();
        search.push(piece, &mut note);
        content.consume(length);
    }
    search.finish(&mut note);
    if found.is_empty() || is_allowed_file(file) {
        return Ok(Vec::new());
    }
    let (marked, lines) = (marked_lines(open()?)?, BTreeSet::from_iter(found.iter().map(|&(line, _)| line)));
    // A marker that excuses its own line does not also excuse the next.
    let is_excused =
        |line| marked.contains(&line) || (marked.contains(&(line - 1)) && !lines.contains(&(line - 1)));
    let leaks = found.into_iter().filter(|&(line, _)| !is_excused(line));
    Ok(leaks.map(|(line, kind)| Leak { file: file.into(), line, kind }).collect())
}

/// The error for a tool that will not send these leaks, or `None` if there are none.
pub fn refusal(leaks: &[Leak]) -> Option<Error> {
    let shown = leaks.get(..SHOWN).unwrap_or(leaks);
    let mut places = Vec::from_iter(shown.iter().map(Leak::to_string));
    places.extend((leaks.len() > SHOWN).then(|| format!("and {} more", leaks.len() - SHOWN)));
    let files = allowing(shown.iter().map(|leak| &*leak.file));
    let message =
        format!("what looks like {} would be sent: {}", count(leaks.len(), "secret"), places.join("; "));
    let error = Error::new(message).hint(format!(
        "for a false alarm, set {ALLOW_VARIABLE}='{files}', or write {ALLOW_MARKER} in a comment on that line"
    ));
    (!leaks.is_empty()).then_some(error)
}
