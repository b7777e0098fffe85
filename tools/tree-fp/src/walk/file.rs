//! One file's mode and id: from the index where it vouches for the file, otherwise from the disk.

use std::io;
use std::os::fd::AsFd;

use docket_core::manifest::{Blob, Manifest, Mode, ObjectId, TreePath};
use rustix::fs::FileType;

use super::listing::{Child, ChildKind, lstat};
use super::scope::Scope;
use super::{Folder, Walk};
use crate::blob::{Content, Conversion, LineEnds};
use crate::ignore::Subject;
use crate::index::Tracked;
use crate::platform::Metadata;

impl Walk<'_> {
    /// Nothing for a file that does not count.
    pub(super) fn file(
        &self,
        folder: &Folder<'_>,
        child: &Child<'_>,
        path: &[u8],
    ) -> io::Result<Option<Blob>> {
        if child.kind == ChildKind::OutsideCheckout {
            return Ok(self.absent_file(child, path, folder.scope));
        }
        let tracked = child.tracked.file();
        let is_tracked = tracked.is_some() || folder.scope.is_tracked_by_nested(path);
        if !self.counts(path, is_tracked, folder.scope) {
            return Ok(None);
        }
        let (id, metadata) = match self.cached(folder, child, tracked)? {
            Some(cached) => cached,
            None => self.hash(folder, child, path, tracked)?,
        };
        if !is_tracked {
            // `tree-fp > note` has to give what `tree-fp --expect-file note` will.
            if self.stdout.is_some_and(|stdout| stdout.is_same_file(&metadata)) && !self.listed.contains(path)
            {
                return Ok(None);
            }
            if self.request.mark_untracked && self.request.repository.is_some() {
                self.findings().untracked.insert(TreePath(path.into()));
            }
        }
        if self.request.mark_modified && tracked.is_some_and(|tracked| tracked.id() != id) {
            self.findings().modified.insert(TreePath(path.into()));
        }
        let on_disk = mode_on_disk(&metadata);
        let mode = self.mode(path, on_disk, tracked);
        if self.request.for_manifest && mode != on_disk {
            self.findings().disk_modes.insert(TreePath(path.into()), on_disk);
        }
        if self.request.for_manifest && on_disk != Mode::Symlink {
            self.note_local_line_ends(folder, child, path, id)?;
        }
        Ok(Some(Blob { mode, id }))
    }

    /// A file outside a sparse checkout is what the index says it is.
    pub(super) fn absent_file(&self, child: &Child<'_>, path: &[u8], scope: &Scope) -> Option<Blob> {
        let blob = child.tracked.file().filter(|_| !child.is_folder())?.blob()?;
        self.counts(path, true, scope).then(|| {
            self.findings().outside_checkout.insert(TreePath(path.into()));
            blob
        })
    }

    fn cached(
        &self,
        folder: &Folder<'_>,
        child: &Child<'_>,
        tracked: Option<Tracked<'_>>,
    ) -> io::Result<Option<(ObjectId, Metadata)>> {
        let Some(tracked) = tracked.filter(|_| !self.request.rehash) else { return Ok(None) };
        let metadata = lstat(folder.handle.as_fd(), child.name)?;
        Ok(tracked.vouches_for(&metadata).then(|| (tracked.id(), metadata)))
    }

    fn hash(
        &self,
        folder: &Folder<'_>,
        child: &Child<'_>,
        path: &[u8],
        tracked: Option<Tracked<'_>>,
    ) -> io::Result<(ObjectId, Metadata)> {
        let handle = folder.handle.as_fd();
        if child.kind == ChildKind::Symlink {
            let target = rustix::fs::readlinkat(handle, child.name, Vec::new())?;
            return Ok((Content::Bytes(target.into_bytes()).id(self.kind)?, lstat(handle, child.name)?));
        }
        let (content, metadata) = Content::open(handle, child.name)?;
        let conversion = self.conversion(path, folder.scope);
        if conversion == Conversion::default() {
            return Ok((content.id(self.kind)?, metadata));
        }
        // Only the index knows what a filter made of the file, so it is believed as far as it can be.
        let unchanged = tracked.filter(|tracked| !self.request.rehash && tracked.is_unchanged(&metadata));
        if let Some(tracked) = unchanged.filter(|_| conversion.unsupported().is_some()) {
            return Ok((tracked.id(), metadata));
        }
        let known = tracked.map(Tracked::id).or_else(|| self.source(path).map(|(_, _, blob)| blob.id));
        let id = self.converted_id(&content, &conversion, known)?;
        if let Some(attribute) = conversion.unsupported().filter(|_| known != Some(id)) {
            self.findings().unconverted.insert(TreePath(path.into()), attribute);
        }
        Ok((id, metadata))
    }

    /// `known` is the id that the index has for the file, or the manifest that stands in for it.
    fn converted_id(
        &self,
        content: &Content,
        conversion: &Conversion,
        known: Option<ObjectId>,
    ) -> io::Result<ObjectId> {
        let id = conversion.id(content, self.kind)?;
        let Some(known) = known.filter(|&known| known != id) else { return Ok(id) };
        // A file may have been stored as it is, before its attributes were set or where LFS was missing.
        // Bytes that are exactly the known ones can hide no edit.
        let repository = self.request.repository;
        if (repository.is_none() || conversion.is_lfs()) && content.id(self.kind)? == known {
            return Ok(known);
        }
        // Where it is left to git, a file that was committed with CRLF stays that way.
        let automatic = LineEnds::NormalisedInText;
        if conversion.line_ends == automatic
            && (conversion.encoding.is_some() || automatic.count_removed(content)? > 0)
            && let Some(stored) = repository.and_then(|repository| repository.blob(known))
            && automatic.count_removed(&Content::Bytes(stored))? > 0
        {
            return Conversion { line_ends: LineEnds::Kept, ..conversion.clone() }.id(content, self.kind);
        }
        Ok(id)
    }

    fn conversion(&self, path: &[u8], scope: &Scope) -> Conversion {
        let conversion =
            scope.attributes.conversion(Subject::new(path, self.settings.case), self.settings.autocrlf);
        match self.source(path) {
            Some((manifest, path, _)) if manifest.crlf.contains(&path) => {
                Conversion { line_ends: LineEnds::Normalised, ..conversion }
            }
            _ => conversion,
        }
    }

    /// Notes a file that lost its CRs to a setting that a copy of the tree will not have.
    fn note_local_line_ends(
        &self,
        folder: &Folder<'_>,
        child: &Child<'_>,
        path: &[u8],
        id: ObjectId,
    ) -> io::Result<()> {
        let inherits_any = self.request.like.is_some_and(|like| !like.crlf.is_empty());
        if !self.settings.autocrlf && !self.has_local_attributes && !inherits_any {
            return Ok(());
        }
        let here = self.conversion(path, folder.scope);
        let shipped =
            folder.scope.shipped_attributes.conversion(Subject::new(path, self.settings.case), false);
        if here.line_ends == LineEnds::Kept || here.line_ends == shipped.line_ends || here.is_lfs() {
            return Ok(());
        }
        let (content, _) = Content::open(folder.handle.as_fd(), child.name)?;
        if here.line_ends.count_removed(&content)? > 0 && here.id(&content, self.kind)? == id {
            self.findings().crlf.insert(TreePath(path.into()));
        }
        Ok(())
    }

    /// The mode that git would store, given that it may have been told not to trust the disk.
    fn mode(&self, path: &[u8], on_disk: Mode, tracked: Option<Tracked<'_>>) -> Mode {
        if let Some((manifest, path, blob)) = self.source(path) {
            return if manifest.disk_modes.get(&path) == Some(&on_disk) { blob.mode } else { on_disk };
        }
        if on_disk == Mode::Symlink || self.settings.symlinks && self.settings.file_mode {
            return on_disk;
        }
        match tracked.and_then(Tracked::blob).map(|blob| blob.mode) {
            Some(Mode::Symlink) if !self.settings.symlinks => Mode::Symlink,
            _ if self.settings.file_mode => on_disk,
            Some(Mode::Executable) => Mode::Executable,
            _ => Mode::File,
        }
    }

    /// In a copy with no repository, the manifest of its source and what that says of a file.
    fn source(&self, path: &[u8]) -> Option<(&Manifest, TreePath, Blob)> {
        let manifest = self.request.like.filter(|_| self.request.repository.is_none())?;
        let path = TreePath(path.into());
        manifest.files.get(&path).map(|&blob| (manifest, path, blob))
    }
}

fn mode_on_disk(metadata: &Metadata) -> Mode {
    match metadata.kind {
        FileType::Symlink => Mode::Symlink,
        _ if metadata.is_executable => Mode::Executable,
        _ => Mode::File,
    }
}
