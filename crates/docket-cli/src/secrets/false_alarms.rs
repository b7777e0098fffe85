//! The two ways in which a user says that something is no secret. Both also work through make.

use std::collections::BTreeSet;
use std::io::{self, BufRead};
use std::path::Path;
use std::sync::LazyLock;

use globset::{Glob, GlobSet};

/// Holds kinds of secret, paths and globs, separated by spaces or commas.
pub const ALLOW_VARIABLE: &str = "DOCKET_ALLOW_SECRETS";
/// Goes in a comment, on the line of the false alarm or the one above.
pub const ALLOW_MARKER: &str = "docket:allow-secret";
/// A project that uses gitleaks or detect-secrets has marked its false alarms already.
const MARKERS: [&str; 3] = [ALLOW_MARKER, "gitleaks:allow", "pragma: allowlist secret"];

struct Allowed {
    entries: Vec<String>,
    globs: GlobSet,
}

static ALLOWED: LazyLock<Allowed> = LazyLock::new(|| {
    let list = std::env::var_os(ALLOW_VARIABLE).unwrap_or_default();
    let list = list.to_string_lossy();
    let entries =
        list.split([',', ' ', '\t', '\n']).map(|it| it.trim_start_matches("./").trim_end_matches('/'));
    let entries: Vec<_> = entries.filter(|entry| !entry.is_empty()).map(str::to_owned).collect();
    // An entry that is no valid glob can still be a file's exact name.
    let globs = GlobSet::new(entries.iter().flat_map(|entry| Glob::new(entry))).unwrap_or_default();
    Allowed { entries, globs }
});

/// Whether [`ALLOW_VARIABLE`] names this file, or a folder that holds it.
pub fn is_allowed_file(file: &str) -> bool {
    let is_named =
        |path: &Path| ALLOWED.entries.iter().any(|entry| path == entry) || ALLOWED.globs.is_match(path);
    Path::new(file).ancestors().any(is_named)
}

pub(super) fn is_allowed_kind(kind: &str) -> bool {
    ALLOWED.entries.iter().any(|entry| entry == kind)
}

/// A value for [`ALLOW_VARIABLE`] that also allows `files`, and that can go inside single quotes.
pub(super) fn allowing<'a>(files: impl Iterator<Item = &'a str>) -> String {
    let entries =
        files.map(|file| file.replace(|it: char| it.is_ascii_whitespace() || ",'".contains(it), "?"));
    Vec::from_iter(BTreeSet::from_iter(entries.chain(ALLOWED.entries.iter().cloned()))).join(" ")
}

/// The numbers of the lines that have a marker.
pub(super) fn marked_lines(content: impl BufRead) -> io::Result<BTreeSet<u64>> {
    let mut marked = BTreeSet::new();
    for (line, number) in content.split(b'\n').zip(1..) {
        let line = line?;
        if MARKERS.iter().any(|marker| memchr::memmem::find(&line, marker.as_bytes()).is_some()) {
            marked.insert(number);
        }
    }
    Ok(marked)
}
