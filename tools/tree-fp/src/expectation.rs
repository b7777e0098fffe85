//! What a tree is expected to be. Whatever is empty, damaged or in doubt is an error, never a pass.

use std::ffi::OsStr;

use docket_cli::{Context, Error, Input, RECORD_LIMIT, Result};
use docket_core::manifest::{Change, ChangeKind, FINGERPRINT_KEY, Fingerprint, Manifest};
use docket_core::text;

use crate::script_form::ScriptFingerprint;
use crate::snapshot::Snapshot;
use crate::tree;

/// Trees have no size limit, so this only keeps an endless input from taking all memory.
const MANIFEST_LIMIT: u64 = 4 << 30;

#[derive(Debug, PartialEq, Eq)]
pub enum Expectation {
    Content(Fingerprint),
    Script(ScriptFingerprint),
}

impl Expectation {
    pub fn from_argument(argument: &OsStr) -> Result<Self> {
        Self::parse(&argument.to_string_lossy(), "EXPECTED")
    }

    pub fn read(input: &Input) -> Result<Self> {
        Self::parse(&text::decode(&input.read(RECORD_LIMIT)?), &input.to_string())
    }

    /// Reads a lone fingerprint, or a note in which a line starts with `tree_fingerprint=`.
    fn parse(text: &str, source: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{FEFF}').trim().to_ascii_lowercase();
        if text.is_empty() {
            return Err(Error::new(format!("{source} is empty, so there is nothing to compare with"))
                .hint("store a fingerprint with: tree-fp --save FILE"));
        }
        let mut values = text.lines().filter_map(|line| line.trim().strip_prefix(FINGERPRINT_KEY));
        let value = values.next().unwrap_or(&text);
        if values.any(|other| other.trim() != value.trim()) {
            return Err(Error::new(format!("{source} holds more than one fingerprint"))
                .hint("keep only the line that this tree should match"));
        }
        let content = Fingerprint::parse(value).map(Self::Content);
        content.or_else(|| ScriptFingerprint::parse(value.trim()).map(Self::Script)).ok_or_else(|| {
            Error::new(format!("{source} is not a fingerprint"))
                .hint("give HEAD:TREE or TREE as tree-fp printed it, with all 40 or 64 digits of each")
        })
    }
}

/// Reads a manifest whose files add up to the TREE on its first line.
pub fn read_manifest(input: &Input) -> Result<Manifest> {
    let bytes = input.read(MANIFEST_LIMIT)?;
    // A name can end in a space. Only TREE can tell that from a space that pasting added.
    let retry_trimmed = |problem| {
        let text = text::decode(&bytes);
        let lines: Vec<_> = text.split(['\r', '\n']).map(str::trim_end).collect();
        parse_whole(lines.join("\n").as_bytes()).map_err(|_| problem)
    };
    parse_whole(&bytes)
        .or_else(retry_trimmed)
        .context(|| format!("cannot use {input} as a manifest"))
        .map_err(|error| error.hint("make it again with: tree-fp --manifest"))
}

fn parse_whole(bytes: &[u8]) -> Result<Manifest, String> {
    let manifest = Manifest::parse(bytes)?;
    let stated = manifest.fingerprint.tree;
    if tree::id_of_listing(&manifest.files, tree::kind_of(stated)).ok() != Some(stated) {
        return Err("it was cut off or edited, for its files do not add up to its fingerprint".into());
    }
    Ok(manifest)
}

pub fn changes_since(manifest: &Manifest, snapshot: &Snapshot) -> Vec<Change> {
    if manifest.fingerprint.tree == snapshot.fingerprint.tree && snapshot.findings.hidden.is_empty() {
        return Vec::new();
    }
    let mut changes = manifest.changes_to(&snapshot.manifest());
    // Hidden rules are not shipped, and once they are gone whatever they hid shows as added.
    changes.retain(|change| change.kind != ChangeKind::Deleted || manifest.files.contains_key(&change.path));
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Expectation, String> {
        let text = text.replace("ONE", &"a1".repeat(20)).replace("TWO", &"B2".repeat(20));
        Expectation::parse(&text, "it").map_err(|error| error.message().to_owned())
    }

    #[test]
    fn a_note_may_surround_the_line() {
        assert!(matches!(parse("ONE:TWO"), Ok(Expectation::Content(_))));
        assert_eq!(parse("Monday\r\n  TREE_FINGERPRINT=ONE:TWO\r\nstill red"), parse("ONE:TWO"));
    }

    #[test]
    fn doubt_is_refused() {
        assert_eq!(
            parse("tree_fingerprint=ONE\ntree_fingerprint=TWO"),
            Err("it holds more than one fingerprint".into())
        );
        for text in ["tree_fingerprint=", ":", "ONE:", ":TWO", "none", "none:", "a1a1a1a", "ONE\nTWO"] {
            assert_eq!(parse(text), Err("it is not a fingerprint".into()), "{text}");
        }
    }
}
