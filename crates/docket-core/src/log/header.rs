//! What the top of a log says about its run.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::digest::Sha256;
use crate::manifest::{Change, ChangeKind, Fingerprint, ObjectId, TreePath};

/// The four lines that every captured log starts with, and what `log-capture` adds to them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub label: String,
    pub utc: String,
    pub cmd: String,
    /// `None` until the run has ended and all of its output is stored.
    pub exit: Option<i32>,
    /// `None` in a four-line log, whose `cmd` is also unquoted.
    pub record: Option<Record>,
}

/// What tells two runs apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub duration: Option<Duration>,
    /// The milliseconds of `utc`, which tell the order of two quick runs.
    pub utc_millis: Option<u16>,
    /// The signal that killed the command, such as `SEGV`.
    pub signal: Option<String>,
    /// The signal that `log-capture` itself was sent, such as `INT`.
    pub interrupted: Option<String>,
    pub timeout: Option<Duration>,
    pub timed_out: bool,
    /// Something that the command started still held its output open when the log was closed.
    pub leftover_process: bool,
    pub host: String,
    pub system: String,
    pub cwd: String,
    /// Where in the tree the command ran; `None` at its root.
    pub folder: Option<TreePath>,
    /// The tree, as it was given, if the command ran outside it.
    pub tree_dir: Option<String>,
    pub program: String,
    pub clean_env: bool,
    pub kept_env: Vec<String>,
    pub masked_env: Vec<String>,
    pub env_names: Vec<String>,
    pub tree: Option<Fingerprint>,
    /// Why `tree-fp` could not record the tree.
    pub tree_error: Option<String>,
    pub manifest_sha256: Option<Sha256>,
    /// What earlier runs had left behind: on disk when this one started, but not in its manifest.
    pub left_out: BTreeMap<TreePath, ObjectId>,
    /// How the run itself changed the tree, in path order.
    pub run_changes: Vec<Change>,
    /// What each file that the run added or modified held afterwards.
    pub run_results: BTreeMap<TreePath, ObjectId>,
    /// The run may have changed more than is listed.
    pub run_changes_partial: bool,
    pub locks: BTreeMap<TreePath, Sha256>,
    /// Tests and runner configuration that lie among the tree's files, but are ignored. `None` if not looked for.
    pub ignored_tests: Option<BTreeMap<TreePath, Sha256>>,
    /// Each `node_modules` and `site-packages` that the run could use.
    pub packages: BTreeMap<String, Packages>,
    /// Both versions of each source file that changed since the `--like` log, masked.
    pub contents: BTreeMap<ObjectId, String>,
    pub probes: Vec<Probe>,
    pub output_bytes: Option<u64>,
    pub output_sha256: Option<Sha256>,
    /// `None` if masking was off.
    pub redactions: Option<u64>,
}

/// A summary of a folder of installed packages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packages {
    /// A hash of each file's path and size.
    pub sizes: u64,
    /// A hash of each file's path and modification time.
    pub times: u64,
    /// The earliest of those times.
    pub oldest: u64,
}

impl Packages {
    /// Installing the same packages afresh gives every file a new time, and an edit gives only some.
    pub fn differ_from(&self, other: &Self) -> bool {
        self.sizes != other.sizes || (self.times != other.times && self.oldest == other.oldest)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    pub command: String,
    pub output: String,
}

impl Header {
    /// Why the run did not reach its own end, if it did not.
    pub fn cut_short(&self) -> Option<String> {
        match &self.record {
            _ if self.exit.is_none() => Some("the capture never finished".into()),
            Some(Record { timed_out: true, .. }) => Some("the run timed out".into()),
            Some(Record { interrupted: Some(signal), .. }) => {
                Some(format!("the run was interrupted ({signal})"))
            }
            _ => None,
        }
    }
}

impl Record {
    /// The run's own change to `path`, if it made one.
    pub fn run_change(&self, path: &TreePath) -> Option<ChangeKind> {
        let index = self.run_changes.binary_search_by(|change| change.path.cmp(path)).ok()?;
        Some(self.run_changes[index].kind)
    }
}
