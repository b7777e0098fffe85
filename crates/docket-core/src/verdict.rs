//! The verdict as JSON, which `replay-gate` writes and `docket-lint` reads. `docs/formats/verdict.md` describes it.
//!
//! Keys may be added within a version, so each one that a release has added must have a default.

use serde::{Deserialize, Serialize};

pub const FORMAT: &str = "replay-gate/1";

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    /// The first log. With `--since`, the run of the old source with the new tests.
    pub captured: Log,
    /// The second log. With `--since`, the run of the new tree.
    pub replay: Log,
    #[serde(default)]
    pub same_hash: bool,
    pub format: String,
    pub mode: Mode,
    pub verdict: String,
    #[serde(default)]
    pub reasons: Vec<String>,
    #[serde(default)]
    pub hints: Vec<String>,
    #[serde(default)]
    pub not_checked: Vec<String>,
    /// The names that were given with `--test`.
    #[serde(default)]
    pub tests: Vec<String>,
    /// The files and tests for which an `--accept` made a difference.
    #[serde(default)]
    pub accepted: Vec<String>,
    #[serde(default)]
    pub changed: Vec<Changed>,
    #[serde(flatten)]
    pub since: Option<Since>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Reproduced,
    Fixed,
    Since,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Log {
    #[serde(default)]
    pub sha256: String,
    /// `None` where the log cannot tell.
    pub failed: Option<bool>,
    pub cmd: Option<String>,
    pub tree_fingerprint: Option<String>,
    pub failing: Vec<Failing>,
    /// Where the command failed outside any test: the lines that tell why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Failing {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    #[serde(default)]
    pub reason: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Changed {
    pub status: String,
    pub path: String,
}

/// The keys that only `--since` has.
#[derive(Debug, Serialize, Deserialize)]
pub struct Since {
    /// The fingerprint of the old tree.
    pub base: String,
    pub runs: Vec<Run>,
    #[serde(flatten)]
    pub groups: Groups,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    /// The log's path.
    pub log: String,
    /// `old`, `new` or `unloadable`.
    pub source: String,
    /// `old` or `new`.
    pub tests: String,
    pub exit: Option<i32>,
    pub sha256: String,
    pub tree_fingerprint: Option<String>,
}

/// The names of the tests, by what the runs showed of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Groups {
    pub proofs: Vec<String>,
    /// These did not build or load on the old source.
    pub weak_proofs: Vec<String>,
    pub regressed: Vec<String>,
    pub still_failing: Vec<String>,
    pub expectation_changed: Vec<String>,
    pub evaded: Vec<String>,
    pub old_failures: Vec<String>,
    pub dropped: Vec<String>,
    pub flaky: Vec<String>,
}
