//! The `key=value` lines at the top of a log.

use std::collections::BTreeMap;

use crate::digest::Sha256;
use crate::manifest::{Change, ChangeKind, Fingerprint, TreePath};

pub(super) const FORMAT_KEY: &str = "format=log-capture/";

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
    /// The signal that killed the command, such as `SEGV`.
    pub signal: Option<String>,
    /// The signal that `log-capture` itself was sent, such as `INT`.
    pub interrupted: Option<String>,
    pub timed_out: bool,
    pub host: String,
    pub system: String,
    /// Where in the tree the command ran; `None` at its root.
    pub folder: Option<TreePath>,
    pub program: String,
    pub env_names: Vec<String>,
    pub tree: Option<Fingerprint>,
    pub manifest_sha256: Option<Sha256>,
    /// How the run itself changed the tree.
    pub run_changes: Vec<Change>,
    pub locks: BTreeMap<TreePath, Sha256>,
    pub probes: Vec<Probe>,
    pub output_bytes: Option<u64>,
    pub output_sha256: Option<Sha256>,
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
    /// Takes in one header line, or returns `None` if its value is malformed. Unknown keys are passed over.
    pub(super) fn set(&mut self, key: &str, value: &str) -> Option<()> {
        match key {
            "signal" => self.signal = Some(value.into()),
            "interrupted" => self.interrupted = Some(value.into()),
            "timed_out" => self.timed_out = true,
            "host" => self.host = value.into(),
            "system" => self.system = value.into(),
            "folder" => self.folder = Some(TreePath::parse(value)?),
            "program" => self.program = value.into(),
            "env" => self.env_names = value.split_whitespace().map(String::from).collect(),
            "tree_fingerprint" if value == "unrecorded" => {}
            "tree_fingerprint" => self.tree = Some(Fingerprint::parse(value)?),
            "manifest_sha256" => self.manifest_sha256 = Some(Sha256::from_hex(value)?),
            "run_changed" => {
                let (kind, path) = value.split_once(' ')?;
                self.run_changes
                    .push(Change { kind: ChangeKind::from_name(kind)?, path: TreePath::parse(path)? });
            }
            "lock" => {
                let (hash, path) = value.split_once(' ')?;
                self.locks.insert(TreePath::parse(path)?, Sha256::from_hex(hash)?);
            }
            "probe" => self.probes.push(Probe { command: value.into(), output: String::new() }),
            "probe_output" => self.probes.last_mut()?.output = value.into(),
            "output_bytes" => self.output_bytes = Some(value.parse().ok()?),
            "output_sha256" => self.output_sha256 = Some(Sha256::from_hex(value)?),
            _ => {}
        }
        Some(())
    }
}
