//! What the index says of one folder, and of one file.

use docket_core::manifest::{Blob, ObjectId};
use gix::index::entry::{Flags, Stage};

use super::Index;
use super::layout::{Entry, Fields};
use crate::platform::Metadata;
use crate::tree;

/// The entries in and below one folder, or a run of them.
#[derive(Clone, Copy, Default)]
pub struct Span<'a> {
    index: Option<&'a Index>,
    entries: &'a [Entry],
    /// The length of the folder's path, with which every entry's starts.
    depth: usize,
}

impl<'a> Span<'a> {
    pub(super) fn all(index: &'a Index) -> Self {
        Self { index: Some(index), entries: &index.layout.entries, depth: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Each entry, with its path from the folder.
    pub fn iter(self) -> impl Iterator<Item = (&'a [u8], Tracked<'a>)> {
        self.entries.iter().filter_map(move |entry| Some((self.name(entry), self.tracked(entry)?)))
    }

    /// Splits off the entries of one child, and drops all before them. A folder's name ends in `/`.
    ///
    /// Children are asked for in order, so the next entry is nearly always the one.
    pub fn take(&mut self, name: &[u8]) -> Self {
        let is_alone = |file: Tracked<'_>| file.stage() == Stage::Unconflicted;
        let length = match self.entries {
            [next, ..] if self.name(next) == name && self.tracked(next).is_some_and(is_alone) => 1,
            _ => self.seek(name),
        };
        let (entries, rest) = self.entries.split_at(length);
        self.entries = rest;
        Self { index: self.index, entries, depth: self.depth + name.len() }
    }

    /// Drops the entries before a child's, and counts the child's.
    fn seek(&mut self, name: &[u8]) -> usize {
        if self.entries.first().is_some_and(|entry| self.name(entry) < name) {
            self.entries = &self.entries[self.entries.partition_point(|entry| self.name(entry) < name)..];
        }
        if name.ends_with(b"/") {
            self.entries.partition_point(|entry| self.name(entry).starts_with(name))
        } else {
            self.entries.iter().take_while(|entry| self.name(entry) == name).count()
        }
    }

    /// The file that [`Self::take`] split off. In a conflict that is our side of it, as for git.
    pub fn file(&self) -> Option<Tracked<'a>> {
        let is_ours = |entry: &&Entry| self.tracked(entry).is_some_and(|it| it.stage() == Stage::Ours);
        let (first, others) = self.entries.split_first()?;
        self.tracked(others.iter().find(is_ours).unwrap_or(first))
    }

    pub fn has_submodule(mut self, name: &[u8]) -> bool {
        self.take(name).file().is_some_and(Tracked::is_submodule)
    }

    fn name(&self, entry: &Entry) -> &'a [u8] {
        let path = self.index.map(|index| index.layout.path(entry, index.body()));
        path.and_then(|path| path.get(self.depth..)).unwrap_or_default()
    }

    fn tracked(&self, entry: &Entry) -> Option<Tracked<'a>> {
        let index = self.index?;
        Some(Tracked { fields: entry.fields(index.body(), index.kind)?, written: index.written })
    }
}

#[derive(Clone, Copy)]
pub struct Tracked<'a> {
    fields: Fields<'a>,
    /// When the index was written, in seconds and nanoseconds.
    written: (u32, u32),
}

impl Tracked<'_> {
    pub(super) fn stage(self) -> Stage {
        self.fields.flags.stage()
    }

    pub fn is_submodule(self) -> bool {
        self.fields.mode().is_submodule()
    }

    pub fn skips_worktree(self) -> bool {
        self.fields.flags.contains(Flags::SKIP_WORKTREE)
    }

    /// Nothing for a submodule.
    pub fn blob(self) -> Option<Blob> {
        Some(Blob { mode: tree::mode_of(self.fields.mode().to_tree_entry_mode()?.kind())?, id: self.id() })
    }

    pub fn id(self) -> ObjectId {
        tree::id_of(gix::oid::from_bytes_unchecked(self.fields.id))
    }

    /// Whether the file need not be read. Git reads one that is from the same second as the index, and
    /// so applies any attributes that have changed since; to give git's id, we do too.
    pub fn vouches_for(self, file: &Metadata) -> bool {
        file.modified.0 < self.written.0 && self.is_unchanged(file)
    }

    /// Whether the file is the one that git hashed.
    ///
    /// `core.trustctime` and `core.checkStat` are not honoured: they could only hide an edit.
    pub fn is_unchanged(self, file: &Metadata) -> bool {
        let stored = self.fields;
        // Git does not keep such entries up to date.
        let is_neglected =
            stored.flags.intersects(Flags::ASSUME_VALID | Flags::SKIP_WORKTREE | Flags::INTENT_TO_ADD);
        // An edit just after git read the file, within one tick of the clock, would leave the times as they
        // were. When git rewrites an index that holds such an entry, it marks it with a size of zero.
        let is_marked = stored.size() == 0 && !gix::oid::from_bytes_unchecked(stored.id).is_empty_blob();
        let is_racy = file.modified >= self.written || is_marked;
        !is_neglected
            && !is_racy
            && self.stage() == Stage::Unconflicted
            && stored.modified() == file.modified
            && stored.changed() == file.changed
            && (stored.inode(), stored.size()) == (file.inode as u32, file.size as u32)
    }
}
