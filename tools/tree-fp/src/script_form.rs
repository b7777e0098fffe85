//! The fingerprint of `tree_fingerprint.py`: HEAD, and 12 digits of a hash of `git status`.
//!
//! Old notes still hold these. Checking one is the only thing that runs git.

use std::process::{Command, Stdio};

use docket_cli::{Context, Error, Result, output};
use docket_core::digest::Sha256;
use docket_core::manifest::ObjectId;

use crate::repository::Repository;
use crate::snapshot::Snapshot;

#[derive(Debug, PartialEq, Eq)]
pub struct ScriptFingerprint {
    head: ObjectId,
    status: String,
}

impl ScriptFingerprint {
    /// Reads lower-case `HEAD:12hex`.
    pub fn parse(text: &str) -> Option<Self> {
        let (head, status) = text.split_once(':')?;
        let is_status = status.len() == 12 && status.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_status.then_some(Self { head: ObjectId::from_hex(head)?, status: status.into() })
    }
}

/// How the repository differs from `expected`, by the script's measure.
pub fn compare(
    expected: &ScriptFingerprint,
    repository: Option<&Repository>,
    snapshot: &Snapshot,
) -> Result<Vec<String>> {
    let repository = repository.ok_or_else(|| {
        Error::new("a fingerprint in the script's old form can only be checked in a git repository")
            .hint("take a new one at the source with: tree-fp")
    })?;
    let mut filters = repository.own_filters();
    filters.extend(snapshot.findings.nested_filters.iter().cloned());
    let head = git(repository, &filters, &["rev-parse", "HEAD"])?;
    let status = Sha256::of(git(repository, &filters, &["status", "--porcelain=v1", "-uall"])?).short();

    output::warn(
        "this fingerprint is in the script's old form, which covers the names of changed files but not \
         their content: it misses a second edit to a modified or untracked file",
    );
    output::hint("replace it with the line that tree-fp prints");
    let mut differences = Vec::new();
    if head != expected.head.to_string() {
        differences.push(format!("HEAD differs: expected {}, found {head}", expected.head));
    }
    if status != expected.status {
        differences
            .push(format!("the hash of git status differs: expected {}, found {status}", expected.status));
    }
    Ok(differences)
}

/// What git prints, trimmed as the script trims it. Git may neither write nor run the repository's commands.
fn git(repository: &Repository, filters: &[String], arguments: &[&str]) -> Result<String> {
    let mut command = Command::new("git");
    command.args(["--no-optional-locks", "-c", "core.fsmonitor="]);
    for filter in filters {
        // `-c` would take the `=` for the end of the key, and leave the filter on.
        if filter.contains(['=', char::REPLACEMENT_CHARACTER]) {
            return Err(Error::new(format!("cannot keep git status from running the filter '{filter}'")));
        }
        for setting in ["clean=", "process=", "required=false"] {
            command.arg("-c").arg(format!("filter.{filter}.{setting}"));
        }
    }
    command.args(arguments).current_dir(&repository.root).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    if !repository.is_named_by_environment {
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    }
    let output = command.env_remove("GIT_INDEX_FILE").output();
    let output =
        output.context(|| "cannot run git, which a fingerprint in the script's old form needs".into())?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        let reason = stderr.lines().next().unwrap_or_default();
        return Err(Error::new(format!("git {} failed: {reason}", arguments.join(" "))));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}
