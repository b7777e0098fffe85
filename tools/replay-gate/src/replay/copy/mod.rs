//! The scratch copy: the user's whole tree, ignored files included, kept from one call to the next.

mod files;
mod relocation;
mod repository;
mod surroundings;
mod sync;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use docket_cli::tree::Root;
use docket_cli::{Result, evidence};
use docket_core::manifest::{Manifest, TreePath};

pub(super) use self::relocation::Relocation;
use self::sync::{Extent, Sync};
use super::at_path;
use super::cache::{Slot, remove};
use super::versions::{Version, Versions};

pub(super) struct ScratchCopy {
    checkout: Root,
    slot: PathBuf,
    root: PathBuf,
    relocation: Relocation,
    /// When the copy was last brought up to date in this call, by the file system's clock.
    synced_at: Option<(i64, i64)>,
    bytes: u64,
    /// The build caches that runs have made in the copy.
    caches: HashSet<PathBuf>,
}

impl ScratchCopy {
    pub(super) fn new(slot: &Slot, checkout: &Root) -> Self {
        let root = slot.folder.join("files").join(checkout.path.strip_prefix("/").unwrap_or(&checkout.path));
        Self {
            relocation: Relocation::new(&checkout.path, &root),
            checkout: checkout.clone(),
            slot: slot.folder.clone(),
            root,
            synced_at: None,
            bytes: 0,
            caches: HashSet::new(),
        }
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn relocation(&self) -> &Relocation {
        &self.relocation
    }

    /// Makes the copy equal to the checkout, but for the versions of the changed files. What an earlier run wrote
    /// is undone, so that it cannot decide the next.
    pub(super) fn lay_out(
        &mut self,
        manifest: &Manifest,
        versions: &Versions,
        files: &[(&TreePath, Version)],
    ) -> Result<PathBuf> {
        let is_first_run = self.synced_at.is_none();
        let laid_out = self.sync(manifest, files).and_then(|()| versions.put(&self.root, files));
        laid_out.map_err(|error| {
            // Half a copy would only keep a full disk full.
            let _ = remove(&self.slot.join("files"));
            error.hint(
                "make room in $XDG_CACHE_HOME, or commit everything and add --in-place, which needs no copy",
            )
        })?;
        if self.checkout.has_git {
            if is_first_run {
                repository::create(&self.checkout.path, &self.root)?;
            }
            repository::stage(&self.root, files.iter().map(|(path, _)| *path));
        }
        self.synced_at = Some(at_path(files::now(&self.slot.join("synced")), "write to", &self.slot)?);
        Ok(self.root.clone())
    }

    fn sync(&mut self, manifest: &Manifest, files: &[(&TreePath, Version)]) -> Result<()> {
        let extent = match self.synced_at {
            Some(time) => Extent::ChangedInCopySince(time),
            None if self.root.exists() => Extent::Everything,
            None => Extent::FirstCopy,
        };
        if self.synced_at.is_none() {
            at_path(
                surroundings::link(&self.checkout.path, &self.slot.join("files")),
                "write to",
                &self.slot,
            )?;
        }
        let left_out = [evidence::folder().canonicalize().ok(), self.slot.ancestors().nth(2).map(Into::into)];
        let summary = Sync {
            checkout: &self.checkout.path,
            copy: &self.root,
            manifest,
            relocation: &self.relocation,
            changed: files.iter().map(|(path, _)| path.as_ref()).collect(),
            left_out: left_out
                .iter()
                .flatten()
                .filter_map(|it| it.strip_prefix(&self.checkout.path).ok())
                .collect(),
            extent,
        }
        .run()?;
        self.bytes = self.bytes.max(summary.bytes);
        self.caches.extend(summary.caches);
        Ok(())
    }

    /// About what the copy takes on disk.
    pub(super) fn size(&self) -> u64 {
        let (mut bytes, mut folders) = (self.bytes, Vec::from_iter(self.caches.iter().cloned()));
        folders.push(self.slot.join("output"));
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                match entry.metadata() {
                    Ok(metadata) if metadata.is_dir() => folders.push(entry.path()),
                    metadata => bytes += metadata.map_or(0, |it| it.len()),
                }
            }
        }
        bytes
    }
}
