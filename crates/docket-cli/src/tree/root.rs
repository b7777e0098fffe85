//! Where a tree starts, and paths within it.

use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use docket_core::manifest::{Manifest, TreePath};

use crate::{Context, Error, Result, git};

#[derive(Clone)]
pub struct Root {
    /// Absolute, and through no link.
    pub path: PathBuf,
    pub has_git: bool,
}

impl Root {
    /// The git worktree that holds `folder`, or else `folder` itself.
    pub fn around(folder: &Path) -> Self {
        let worktree = git::worktree_around(folder);
        Self { path: worktree.unwrap_or(folder).into(), has_git: worktree.is_some() }
    }

    pub fn named(folder: &Path) -> Result<Self> {
        let path = folder.canonicalize().context(|| format!("cannot read the tree {}", folder.display()))?;
        if !path.is_dir() {
            return Err(Error::new(format!("the tree {} is not a folder", folder.display())));
        }
        Ok(Self::around(&path))
    }

    /// Where the tree of a manifest is, seen from `here`. An unpacked copy has no `.git` to mark its root,
    /// and may lie inside another repository, so it is known by its files.
    pub fn of_copy(manifest: Option<&Manifest>, here: &Path) -> Self {
        let around = Self::around(here);
        let mut candidates = here.ancestors().take_while(|folder| !around.has_git || *folder != around.path);
        match manifest.and_then(|manifest| candidates.find(|folder| holds_most(folder, manifest))) {
            Some(copy) => Self { path: copy.into(), has_git: false },
            None => around,
        }
    }

    pub fn join(&self, path: &TreePath) -> PathBuf {
        self.path.join(path)
    }

    /// An absolute path as the tree names it; `None` for the root itself and for what is outside.
    pub fn relative(&self, absolute: &Path) -> Option<TreePath> {
        let below = absolute.strip_prefix(&self.path).ok()?;
        let stays_inside = below.components().all(|part| matches!(part, Component::Normal(_)));
        (stays_inside && below != "").then(|| TreePath(below.as_os_str().as_bytes().into()))
    }

    /// Like [`Self::relative`], for a path as a user typed it. The file need not exist.
    pub fn locate(&self, path: &Path) -> Option<TreePath> {
        let path = std::path::absolute(path).ok()?;
        let resolve = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
        self.relative(&path.ancestors().skip(1).find_map(resolve)?)
    }
}

/// Whether more than half of a sample of the manifest's files are under `folder`.
fn holds_most(folder: &Path, manifest: &Manifest) -> bool {
    let sample = manifest.files.keys().step_by(manifest.files.len() / 32 + 1);
    let size = sample.len();
    sample.filter(|path| folder.join(path).symlink_metadata().is_ok()).count() * 2 > size
}
