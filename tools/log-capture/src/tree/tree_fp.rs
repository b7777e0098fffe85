//! Asking `tree-fp` for a manifest.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use docket_cli::{Context, Error, Result};
use docket_core::manifest::{Manifest, TreePath};
use tempfile::NamedTempFile;

use super::Root;
use crate::launch;

pub struct TreeFp(PathBuf);

pub struct Listing {
    pub manifest: Manifest,
    /// What `tree-fp` had to say about the tree, already safe to show.
    pub remarks: String,
}

impl TreeFp {
    /// Looks beside this program first, since that one is of the same release.
    pub fn find() -> Option<Self> {
        let beside = std::env::current_exe().ok().map(|path| path.with_file_name("tree-fp"));
        let on_path = || launch::search("tree-fp".as_ref(), &std::env::var_os("PATH")?, Path::new("."));
        beside.filter(|path| path.is_file()).or_else(on_path).map(Self)
    }

    pub fn required(flag: &str) -> Result<Self> {
        Self::find().ok_or_else(|| {
            Error::new(format!("{flag} needs tree-fp, which is neither beside log-capture nor on PATH"))
                .hint("install tree-fp in the same folder as log-capture")
        })
    }

    /// The tree now. The files in `like` count even where ignored; those in `omit` do not, unless tracked.
    pub fn list(&self, root: &Root, like: Option<&Manifest>, omit: &[&TreePath]) -> Result<Listing> {
        let run = || {
            let mut command = Command::new(&self.0);
            command.args(["--manifest", "--mark-untracked"]).args((!root.has_git).then_some("--plain"));
            command.args(like.iter().flat_map(|_| ["--like", "-"]));
            let mut omitted = (!omit.is_empty()).then(NamedTempFile::new).transpose()?;
            if let Some(file) = &mut omitted {
                file.write_all(
                    &omit.iter().flat_map(|path| path.0.iter().copied().chain([0])).collect::<Vec<_>>(),
                )?;
                command.arg("--omit").arg(file.path());
            }
            command.arg(&root.path).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            let mut child = command.spawn()?;
            if let Some((mut stdin, like)) = child.stdin.take().zip(like) {
                // If it stops reading, its status says why.
                let _ = stdin.write_all(like.to_string().as_bytes());
            }
            child.wait_with_output()
        };
        let output = run().context(|| format!("cannot run {}", self.0.display()))?;
        let remarks = String::from_utf8_lossy(&output.stderr).into_owned();
        if !output.status.success() {
            let why = remarks.lines().find_map(|line| line.strip_prefix("tree-fp: error: "));
            return Err(Error::new(format!(
                "tree-fp failed: {}",
                why.map_or(output.status.to_string(), String::from)
            )));
        }
        let manifest =
            Manifest::parse(&output.stdout).context(|| "cannot read what tree-fp printed".into())?;
        Ok(Listing { manifest, remarks })
    }
}
