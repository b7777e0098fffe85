//! Asking `tree-fp` for a manifest.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;

use docket_core::classify::{Installations, is_by_product};
use docket_core::manifest::{Fingerprint, Manifest, ObjectId, TreePath};
use docket_core::source::Language;
use tempfile::NamedTempFile;

use super::Root;
use crate::{Context, Error, Result, programs};

pub struct TreeFp(PathBuf);

pub struct Listing {
    pub manifest: Manifest,
    /// The tracked files that differ from git's index.
    modified: BTreeSet<TreePath>,
    /// What `tree-fp` had to say about the tree, already safe to show.
    pub remarks: String,
}

impl TreeFp {
    pub fn find() -> Option<Self> {
        programs::find_tool("tree-fp").map(Self)
    }

    pub fn required(flag: &str) -> Result<Self> {
        programs::require_tool("tree-fp", flag).map(Self)
    }

    /// The id of the tree's content, which is quicker to get than a list of its files.
    pub fn content_id(&self, root: &Root) -> Result<ObjectId> {
        let mut command = Command::new(&self.0);
        let line = programs::output(command.args((!root.has_git).then_some("--plain")).arg(&root.path), b"")?;
        let fingerprint = Fingerprint::parse(&String::from_utf8_lossy(&line.stdout));
        Ok(fingerprint.ok_or_else(|| Error::new("cannot read what tree-fp printed"))?.tree)
    }

    /// The tree now. The files in `like` count even where ignored; those in `omit` do not, unless tracked.
    pub fn list(&self, root: &Root, like: Option<&Manifest>, omit: &[&TreePath]) -> Result<Listing> {
        let mut command = Command::new(&self.0);
        command.args(["--manifest", "--mark-untracked", "--mark-modified"]);
        command.args((!root.has_git).then_some("--plain")).args(like.iter().flat_map(|_| ["--like", "-"]));
        let omitted = (!omit.is_empty()).then(|| write_list(omit)).transpose();
        let omitted = omitted.context(|| "cannot write a temporary file".into())?;
        if let Some(file) = &omitted {
            command.arg("--omit").arg(file.path());
        }
        let like = like.map(Manifest::to_string).unwrap_or_default();
        let output = programs::output(command.arg(&root.path), like.as_bytes())?;
        let mut manifest =
            Manifest::parse(&output.stdout).context(|| "cannot read what tree-fp printed".into())?;
        let modified = std::mem::take(&mut manifest.modified);
        Ok(Listing { manifest, modified, remarks: String::from_utf8_lossy(&output.stderr).into_owned() })
    }
}

fn write_list(paths: &[&TreePath]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new()?;
    file.write_all(&paths.iter().flat_map(|path| path.0.iter().copied().chain([0])).collect::<Vec<_>>())?;
    Ok(file)
}

impl Listing {
    /// The files whose content git does not have, without caches and installed packages. Code comes first.
    pub fn lacking_in_git(&self, root: &Root) -> Vec<&TreePath> {
        let Manifest { files, untracked, hidden, .. } = &self.manifest;
        let mut paths: Vec<_> = match root.has_git {
            true => self.modified.iter().chain(untracked).chain(hidden.keys()).collect(),
            false => files.keys().chain(hidden.keys()).collect(),
        };
        if !paths.is_empty() {
            let installations = Installations::in_tree(&self.manifest);
            paths.retain(|path| !installations.hold(path) && !is_by_product(&path.to_text()));
            paths.sort_by_cached_key(|path| !Language::is_code(&path.to_text()));
        }
        paths
    }
}
