//! A folder's children, in git's order and under the names that git knows them by.

use std::io;
use std::ops::Range;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;

use gix::glob::pattern::Case;
use rustix::fs::{AtFlags, FileType, Mode, OFlags};

use crate::index::Span;
use crate::paths;
use crate::platform::{self, Metadata};
use crate::repository::Settings;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChildKind {
    File,
    Symlink,
    Folder,
    /// A file or folder that a sparse checkout leaves off the disk.
    OutsideCheckout,
}

pub struct Child<'a> {
    /// A folder's ends in `/`, which also makes byte order git's order.
    pub name: &'a [u8],
    pub kind: ChildKind,
    pub tracked: Span<'a>,
}

impl Child<'_> {
    pub fn is_folder(&self) -> bool {
        self.name.ends_with(b"/")
    }
}

#[derive(Default)]
pub struct Listing {
    /// All the names end to end, which saves an allocation for each.
    names: Vec<u8>,
    entries: Vec<(Range<usize>, ChildKind)>,
    pub has_git: bool,
}

pub fn open_folder(parent: BorrowedFd<'_>, path: &Path) -> io::Result<OwnedFd> {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    Ok(rustix::fs::openat(parent, path, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?)
}

pub fn lstat(folder: BorrowedFd<'_>, name: &[u8]) -> io::Result<Metadata> {
    Ok(rustix::fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?.into())
}

impl Listing {
    /// Leaves out what git cannot store: `.git`, pipes, sockets and devices.
    pub fn read(folder: BorrowedFd<'_>, tracked: Span<'_>, settings: &Settings) -> io::Result<Self> {
        let mut listing =
            Self { names: Vec::with_capacity(1000), entries: Vec::with_capacity(40), has_git: false };
        let mut untyped = Vec::new();
        platform::read_folder(folder, |name, file_type| match name {
            b"." | b".." => {}
            b".git" => listing.has_git = true,
            _ if file_type == FileType::Unknown => untyped.push(name.to_vec()),
            _ => listing.push_found(name, file_type, settings),
        })?;
        for name in untyped {
            match lstat(folder, &name) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                metadata => listing.push_found(&name, metadata?.kind, settings),
            }
        }
        listing.sort();
        if settings.case == Case::Fold {
            listing.adopt_tracked_spellings(folder, tracked);
        }
        if settings.sparse_checkout {
            listing.add_outside_checkout(tracked);
        }
        Ok(listing)
    }

    /// The children of a folder that is not on the disk.
    pub fn outside_checkout(tracked: Span<'_>) -> Self {
        let mut listing = Self::default();
        listing.add_outside_checkout(tracked);
        listing
    }

    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.entries.iter().map(|(name, _)| &self.names[name.clone()])
    }

    pub fn kind_of(&self, name: &[u8]) -> Option<ChildKind> {
        let position =
            self.entries.binary_search_by(|(other, _)| self.names[other.clone()].cmp(name)).ok()?;
        Some(self.entries[position].1)
    }

    /// Pairs each child with its entries in the index.
    pub fn children<'a>(&'a self, mut tracked: Span<'a>) -> Vec<Child<'a>> {
        let child = |(name, &(_, kind))| Child { name, kind, tracked: tracked.take(name) };
        self.names().zip(&self.entries).map(child).collect()
    }

    fn push_found(&mut self, name: &[u8], file_type: FileType, settings: &Settings) {
        let kind = match file_type {
            FileType::RegularFile => ChildKind::File,
            FileType::Symlink => ChildKind::Symlink,
            FileType::Directory => ChildKind::Folder,
            _ => return,
        };
        let text = settings.precompose_unicode.then(|| str::from_utf8(name).ok()).flatten();
        let composed = text.map(|text| gix::utils::str::precompose(text.into()));
        self.push(composed.as_deref().map_or(name, str::as_bytes), kind);
    }

    fn push(&mut self, name: &[u8], kind: ChildKind) {
        let start = self.names.len();
        self.names.extend_from_slice(name);
        if kind == ChildKind::Folder {
            self.names.push(b'/');
        }
        self.entries.push((start..self.names.len(), kind));
    }

    fn sort(&mut self) {
        let names = &self.names;
        self.entries.sort_unstable_by(|(left, _), (right, _)| names[left.clone()].cmp(&names[right.clone()]));
    }

    /// The children that the index has and the listing lacks, given the entries to consider.
    fn missing<'a>(&self, paths: impl Iterator<Item = &'a [u8]>) -> Vec<&'a [u8]> {
        let child = |path: &'a [u8]| memchr::memchr(b'/', path).map_or(path, |slash| &path[..=slash]);
        let mut names: Vec<_> = paths.map(child).collect();
        names.dedup();
        names.retain(|name| self.kind_of(name).is_none());
        names
    }

    /// Where the file system takes `readme` for the tracked `README`, git keeps the tracked name.
    fn adopt_tracked_spellings(&mut self, folder: BorrowedFd<'_>, tracked: Span<'_>) {
        for name in self.missing(tracked.iter().map(|(path, _)| path)) {
            let Ok(wanted) = lstat(folder, paths::bare(name)) else { continue };
            let is_alias = |other: &[u8]| {
                other.eq_ignore_ascii_case(name)
                    && lstat(folder, paths::bare(other)).is_ok_and(|found| found.is_same_file(&wanted))
            };
            let alias = self.names().position(is_alias);
            // Two tracked names for one file both stay, as they do for git.
            if let Some(position) = alias {
                let (other, kind) = self.entries[position].clone();
                if { tracked }.take(&self.names[other]).is_empty() {
                    self.entries.remove(position);
                }
                self.push(paths::bare(name), kind);
                self.sort();
            }
        }
    }

    fn add_outside_checkout(&mut self, tracked: Span<'_>) {
        let skipped = tracked.iter().filter(|(_, entry)| entry.skips_worktree()).map(|(path, _)| path);
        let mut absent = self.missing(skipped);
        // A file can have taken a folder's name, or the reverse.
        absent.retain(|&name| {
            let bare = paths::bare(name);
            self.kind_of(bare).or_else(|| self.kind_of(&[bare, b"/"].concat())).is_none()
        });
        absent.into_iter().for_each(|name| self.push(name, ChildKind::OutsideCheckout));
        self.sort();
    }
}
