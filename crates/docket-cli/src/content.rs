//! The content of files that git lacks, kept privately in the evidence folder.
//!
//! A manifest names each file's blob. With this store, the tree of a log can be rebuilt although it was dirty, or
//! had no repository at all. Secrets are masked first, and content that lost any cannot be used to rebuild a file.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use docket_core::manifest::{Manifest, ObjectId, TreePath};
use docket_core::secrets::Masker;

/// A larger file is not kept.
const FILE_LIMIT: u64 = 4 << 20;
/// The most that one tree may add.
const TREE_LIMIT: u64 = 64 << 20;
/// Past this, the oldest content is deleted.
const STORE_LIMIT: u64 = 256 << 20;
/// What a file takes on disk at the least.
const BLOCK: u64 = 4096;

pub struct Store(PathBuf);

impl Store {
    pub fn in_folder(evidence_folder: &Path) -> Self {
        Self(evidence_folder.join(".content"))
    }

    /// The content exactly as it was.
    pub fn exact(&self, id: ObjectId) -> Option<Vec<u8>> {
        fs::read(self.path(id, false)).ok()
    }

    /// The content, perhaps with secrets masked.
    pub fn masked(&self, id: ObjectId) -> Option<Vec<u8>> {
        self.exact(id).or_else(|| fs::read(self.path(id, true)).ok())
    }

    /// Keeps the files at `paths` under `root`, in that order, as far as the limits allow.
    pub fn keep<'a>(
        &self,
        root: &Path,
        manifest: &Manifest,
        paths: impl IntoIterator<Item = &'a TreePath>,
        masker: &dyn Fn() -> Option<Masker>,
    ) -> io::Result<()> {
        let (mut tree_size, mut has_grown) = (0, false);
        for path in paths {
            let file = root.join(path);
            let Some((blob, metadata)) = manifest.get(path).zip(file.symlink_metadata().ok()) else {
                continue;
            };
            if metadata.len() > FILE_LIMIT {
                continue;
            }
            tree_size += metadata.len().max(BLOCK);
            if tree_size > TREE_LIMIT {
                break;
            }
            if [false, true].iter().any(|&is_masked| self.path(blob.id, is_masked).exists()) {
                continue;
            }
            if !std::mem::replace(&mut has_grown, true) {
                self.make_room()?;
            }
            let content = match metadata.is_symlink() {
                true => fs::read_link(&file)?.into_os_string().into_vec(),
                false => fs::read(&file)?,
            };
            let mut masked = Vec::new();
            match masker() {
                Some(mut masker) => masker.finish(&content, &mut masked),
                None => masked.clone_from(&content),
            }
            self.write(&self.path(blob.id, masked != content), &masked)?;
        }
        Ok(())
    }

    fn path(&self, id: ObjectId, is_masked: bool) -> PathBuf {
        self.0.join(format!("{id}{}", if is_masked { ".masked" } else { "" }))
    }

    /// A file gets its name only when it is whole.
    fn write(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        let draft = self.0.join(format!("{}.tmp", std::process::id()));
        OpenOptions::new()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(0o600)
            .open(&draft)?
            .write_all(content)?;
        fs::rename(draft, path)
    }

    /// Makes the store's folder, and deletes old content until one more tree fits.
    fn make_room(&self) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
        let entries = fs::read_dir(&self.0)?.flatten();
        let mut files: Vec<_> =
            entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
        files.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
        let mut size = TREE_LIMIT;
        for (metadata, path) in files {
            size += metadata.len().max(BLOCK);
            if size > STORE_LIMIT {
                let _ = fs::remove_file(path);
            }
        }
        fs::write(self.0.join(".gitignore"), "*\n")
    }
}
