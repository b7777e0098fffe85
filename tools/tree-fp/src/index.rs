//! Git's index: which files are tracked, and which of them need not be read again.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use docket_cli::{Context, Error, Result};
use docket_core::manifest::{Blob, Mode, ObjectId};
use gix::index::entry::{Flags, Stage};
use gix::index::{Entry, State, decode};

use crate::platform::Metadata;
use crate::repository::Repository;
use crate::tree;

pub struct Index(gix::index::File);

impl Index {
    /// Git does not check the checksum, but one flipped bit in an id would give a fingerprint of nothing
    /// on disk. Beside the parsing, on a core that has nothing else to do yet, the check is free.
    pub fn read(repository: &Repository) -> Result<Self> {
        let git = repository.git();
        let (path, kind) = (git.git_dir().join("index"), git.object_hash());
        let (index, holds) = rayon::join(|| Self::parse(repository, &path), || checksum_holds(&path, kind));
        if !holds.context(|| format!("cannot read {}", path.display()))? {
            return Err(damaged(&path, "its checksum is wrong"));
        }
        let index = index?;
        // With `index.skipHash` there is no checksum, and the order is all that can be checked.
        if index.0.checksum().is_none() && index.0.verify_entries().is_err() {
            return Err(damaged(&path, "its entries are out of order"));
        }
        Ok(index)
    }

    fn parse(repository: &Repository, path: &Path) -> Result<Self> {
        let git = repository.git();
        // Only gix can tell which shared file a split index builds on, so it checks such an index itself.
        let mut neighbours = fs::read_dir(git.git_dir()).into_iter().flatten().flatten();
        let is_split = neighbours.any(|it| it.file_name().as_encoded_bytes().starts_with(b"sharedindex."));
        let file =
            gix::index::File::at_or_default(path, git.object_hash(), !is_split, decode::Options::default());
        let mut index = Self(file.map_err(|error| damaged(path, error.probable_cause()))?);
        if index.0.is_sparse() {
            index.expand_folders(repository)?;
        }
        Ok(index)
    }

    /// A sparse index has one entry for a whole folder outside the checkout. This gives each file its own.
    fn expand_folders(&mut self, repository: &Repository) -> Result<()> {
        let folders = self.0.entries().iter().filter(|entry| entry.mode.is_sparse());
        let folders: Vec<_> = folders.map(|entry| (entry.path(&self.0).to_vec(), entry.id)).collect();
        self.0.remove_entries(|_, _, entry| entry.mode.is_sparse());
        for (folder, id) in folders {
            for (path, blob) in repository.files_in(tree::id_of(&id))?.files {
                let mode = match blob.mode {
                    Mode::File => gix::index::entry::Mode::FILE,
                    Mode::Executable => gix::index::entry::Mode::FILE_EXECUTABLE,
                    Mode::Symlink => gix::index::entry::Mode::SYMLINK,
                };
                let id = gix::ObjectId::from_bytes_or_panic(blob.id.as_bytes());
                let path = [folder.as_slice(), &path.0].concat();
                self.0.dangerously_push_entry(
                    Default::default(),
                    id,
                    Flags::SKIP_WORKTREE,
                    mode,
                    path[..].into(),
                );
            }
        }
        self.0.sort_entries();
        Ok(())
    }

    pub fn all(&self) -> Span<'_> {
        Span { state: Some(&self.0), entries: self.0.entries(), depth: 0 }
    }
}

/// An index that is missing, or has zeros for a checksum, has none to fail.
fn checksum_holds(path: &Path, kind: gix::hash::Kind) -> io::Result<bool> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(true),
        file => file?,
    };
    let mut checksum = kind.null();
    let Some(length) = file.metadata()?.len().checked_sub(kind.len_in_bytes() as u64) else {
        return Ok(false);
    };
    file.read_exact_at(checksum.as_mut_slice(), length)?;
    if checksum.is_null() {
        return Ok(true);
    }
    let mut body = BufReader::with_capacity(64 * 1024, (&file).take(length));
    let mut hasher = gix::hash::hasher(kind);
    while let chunk @ [_, ..] = body.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        body.consume(length);
    }
    Ok(hasher.try_finalize().is_ok_and(|id| id == checksum))
}

fn damaged(path: &Path, reason: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot read the index {}: {reason}", path.display()))
        .hint("if it is damaged, move it aside and run 'git reset'; or add --plain to do without it")
}

/// The entries in and below one folder, or a run of them.
#[derive(Clone, Copy, Default)]
pub struct Span<'a> {
    state: Option<&'a State>,
    entries: &'a [Entry],
    /// The length of the folder's path, with which every entry's starts.
    depth: usize,
}

impl<'a> Span<'a> {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Each entry, with its path from the folder.
    pub fn iter(self) -> impl Iterator<Item = (&'a [u8], Tracked<'a>)> {
        self.entries
            .iter()
            .filter_map(move |entry| Some((self.name(entry), Tracked::new(self.state?, entry))))
    }

    /// Splits off the entries of one child, and drops all before them. A folder's name ends in `/`.
    ///
    /// Children are asked for in order, so the next entry is nearly always the one.
    pub fn take(&mut self, name: &[u8]) -> Self {
        let length = match self.entries {
            [next, ..] if next.stage_raw() == 0 && self.name(next) == name => 1,
            _ => self.seek(name),
        };
        let (entries, rest) = self.entries.split_at(length);
        self.entries = rest;
        Self { state: self.state, entries, depth: self.depth + name.len() }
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
        let ours = self.entries.iter().find(|entry| entry.stage() == Stage::Ours);
        Some(Tracked::new(self.state?, ours.or(self.entries.first())?))
    }

    pub fn has_submodule(mut self, name: &[u8]) -> bool {
        self.take(name).file().is_some_and(Tracked::is_submodule)
    }

    fn name(&self, entry: &Entry) -> &'a [u8] {
        self.state.and_then(|state| entry.path(state).get(self.depth..)).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
pub struct Tracked<'a> {
    entry: &'a Entry,
    /// When the index was written, in seconds and nanoseconds.
    written: (u32, u32),
}

impl<'a> Tracked<'a> {
    fn new(state: &State, entry: &'a Entry) -> Self {
        let written = state.timestamp();
        Self { entry, written: (written.unix_seconds() as u32, written.nanoseconds()) }
    }

    pub fn is_submodule(self) -> bool {
        self.entry.mode.is_submodule()
    }

    pub fn skips_worktree(self) -> bool {
        self.entry.flags.contains(Flags::SKIP_WORKTREE)
    }

    /// Nothing for a submodule.
    pub fn blob(self) -> Option<Blob> {
        Some(Blob { mode: tree::mode_of(self.entry.mode.to_tree_entry_mode()?.kind())?, id: self.id() })
    }

    pub fn id(self) -> ObjectId {
        tree::id_of(&self.entry.id)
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
        let Entry { stat, flags, id, .. } = self.entry;
        // Git does not keep such entries up to date.
        let is_neglected =
            flags.intersects(Flags::ASSUME_VALID | Flags::SKIP_WORKTREE | Flags::INTENT_TO_ADD);
        // An edit just after git read the file, within one tick of the clock, would leave the times as they
        // were. When git rewrites an index that holds such an entry, it marks it with a size of zero.
        let is_racy = file.modified >= self.written || (stat.size == 0 && !id.is_empty_blob());
        !is_neglected
            && !is_racy
            && self.entry.stage() == Stage::Unconflicted
            && (stat.mtime.secs, stat.mtime.nsecs) == file.modified
            && (stat.ctime.secs, stat.ctime.nsecs) == file.changed
            && (stat.ino, stat.size) == (file.inode as u32, file.size as u32)
    }
}
