//! Bringing the copy up to date with the checkout, in one parallel walk over both.

use std::collections::HashSet;
use std::ffi::{CStr, OsStr};
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use docket_cli::{Error, Result, build_caches, evidence};
use docket_core::manifest::{Manifest, TreePath};
use rayon::prelude::*;
use rustix::fs::FileType;

use super::Relocation;
use super::files::Folder;
use crate::replay::at_path;
use crate::replay::cache::{SIZE_LIMIT, remove};
use crate::replay::versions::have_same_bytes;

pub(super) struct Sync<'a> {
    pub(super) checkout: &'a Path,
    pub(super) copy: &'a Path,
    pub(super) manifest: &'a Manifest,
    pub(super) relocation: &'a Relocation,
    /// The changed files, which are put in place afterwards.
    pub(super) changed: HashSet<&'a Path>,
    pub(super) left_out: HashSet<&'a Path>,
    pub(super) extent: Extent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    FirstCopy,
    Everything,
    /// Between two runs. Installed packages are not looked at, which saves most of the time.
    ChangedInCopySince((i64, i64)),
}

#[derive(Default)]
pub(super) struct Summary {
    pub(super) bytes: u64,
    /// The folders of build output in the copy, which are left as they are.
    pub(super) caches: Vec<PathBuf>,
}

/// What kind of folder is being copied, which decides whether its files may hold the checkout's path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    Project,
    /// A virtual environment or `node_modules`, where the installer has written scripts and links to the project.
    Installation,
    /// The code of an installed package.
    Package,
}

impl Sync<'_> {
    pub(super) fn run(&self) -> Result<Summary> {
        self.folder(Path::new(""), Zone::Project)
    }

    fn folder(&self, path: &Path, mut zone: Zone) -> Result<Summary> {
        let (from, to) = (self.checkout.join(path), self.copy.join(path));
        let mut summary = Summary::default();
        let source = match Folder::open(&from) {
            Ok(source) => source,
            // What is gone, or closed to us, is so for the user's own runs too.
            Err(error) if is_out_of_reach(&error) => return Ok(summary),
            Err(error) => return at_path(Err(error), "read", &from),
        };
        let is_environment = source.kind_of(c"pyvenv.cfg").is_some();
        if zone == Zone::Project
            && (is_environment || path.ends_with("node_modules"))
            && !self.is_tracked_folder(path)
        {
            zone = Zone::Installation;
            if matches!(self.extent, Extent::ChangedInCopySince(_)) {
                return Ok(summary);
            }
        }
        if zone == Zone::Project && source.kind_of(c"CACHEDIR.TAG").is_some() && !self.is_tracked_folder(path)
        {
            summary.caches.push(to);
            return Ok(summary);
        }
        let copy = Folder::open(&to)
            .or_else(|_| remove(&to).and_then(|()| fs::create_dir(&to)).and_then(|()| Folder::open(&to)));
        let copy = at_path(copy, "write to", &to)?;

        for (name, kind) in &copy.entries {
            let entry = path.join(os_str(name));
            if source.kind_of(name) == Some(*kind) || self.is_left_alone(&entry, zone) {
                continue;
            }
            let file = self.copy.join(&entry);
            let is_installed_by_setup = matches!(self.extent, Extent::ChangedInCopySince(_))
                && (entry.ends_with("node_modules") || file.join("pyvenv.cfg").exists());
            if source.kind_of(name).is_none()
                && *kind == FileType::Directory
                && (file.join("CACHEDIR.TAG").exists() || is_installed_by_setup)
            {
                summary.caches.push(file);
            } else {
                at_path(remove(&file), "remove", &file)?;
            }
        }
        let mut subfolders = Vec::new();
        for (name, kind) in &source.entries {
            let entry = path.join(os_str(name));
            let is_there = copy.kind_of(name) == Some(*kind);
            let synced = match kind {
                FileType::Directory
                    if self.changed.contains(&*entry) || !self.is_left_alone(&entry, zone) =>
                {
                    subfolders.push(entry);
                    continue;
                }
                _ if self.is_left_alone(&entry, zone) => continue,
                FileType::RegularFile => self.file([&source, &copy], name, &entry, is_there, zone),
                FileType::Symlink => self.link(&entry, is_there).map(|()| 0),
                _ => continue,
            };
            summary.bytes += at_path(synced, "copy", &self.checkout.join(&entry))?;
        }
        // A deep tree must not hold a handle for each level.
        drop((source, copy));

        let below = subfolders.par_iter().map(|subfolder| self.folder(subfolder, zone.of(subfolder)));
        below.try_reduce(Summary::default, Summary::add)?.add(summary)
    }

    /// Returns the file's size.
    fn file(
        &self,
        [source, copy]: [&Folder; 2],
        name: &CStr,
        path: &Path,
        is_there: bool,
        zone: Zone,
    ) -> io::Result<u64> {
        let present = is_there.then(|| copy.status_of(name)).transpose()?;
        if let (Extent::ChangedInCopySince(time), Some(present)) = (self.extent, present)
            && present.changed < time
        {
            return Ok(present.size);
        }
        let Ok(wanted) = source.status_of(name) else { return Ok(0) };
        let is_counted = || zone != Zone::Package && self.manifest.get(&tree_path(path)).is_some();
        if let Some(present) = present.filter(|it| (it.size, it.mode) == (wanted.size, wanted.mode)) {
            // An edit can keep a file's size and time, but not the time of its last change.
            if present.modified == wanted.modified && present.changed > wanted.changed {
                return Ok(wanted.size);
            }
            // Writing a source file again would cost a rebuild.
            if is_counted() && have_same_bytes(&self.checkout.join(path), &self.copy.join(path))? {
                return Ok(wanted.size);
            }
        }
        if wanted.size > SIZE_LIMIT {
            return Err(ErrorKind::FileTooLarge.into());
        }
        if is_there {
            fs::remove_file(self.copy.join(path))?;
        }
        let file = match source.open_file(name) {
            Err(error) if is_out_of_reach(&error) => return Ok(0),
            file => file?,
        };
        // A root as short as `/app` is also a common string, such as a route.
        let has_telling_path = self.checkout.components().count() > 2;
        let may_relocate =
            zone == Zone::Installation || (zone == Zone::Project && has_telling_path && !is_counted());
        copy.copy_file(name, file, wanted, may_relocate.then_some(self.relocation))?;
        // The copy's build caches may be newer than the file. Ignored files keep their times, as they may be outputs.
        if self.extent != Extent::FirstCopy && is_counted() {
            build_caches::make_new(&self.copy.join(path))?;
        }
        Ok(wanted.size)
    }

    fn link(&self, path: &Path, is_there: bool) -> io::Result<()> {
        let Ok(target) = fs::read_link(self.checkout.join(path)) else { return Ok(()) };
        // Bazel's links lead to the checkout's output, and it makes the copy's own.
        if path.as_os_str().as_bytes().starts_with(b"bazel-") && target.is_absolute() {
            return Ok(());
        }
        let (target, link) = (self.relocation.apply_to_word(target.as_os_str()), self.copy.join(path));
        if is_there && fs::read_link(&link)? == target {
            return Ok(());
        }
        remove(&link).and_then(|()| symlink(target, link))
    }

    /// Whether an entry is neither copied nor removed. Python's bytecode and Swift's modules name the place where they
    /// were compiled.
    fn is_left_alone(&self, path: &Path, zone: Zone) -> bool {
        let name = path.file_name().unwrap_or_default();
        let is_compiled =
            name == "__pycache__" || name == "ModuleCache" && path.iter().any(|it| it == ".build");
        name == ".git"
            || (zone == Zone::Project && (is_compiled || name == evidence::DEFAULT_FOLDER))
            || (zone != Zone::Package && (self.changed.contains(path) || self.left_out.contains(path)))
    }

    fn is_tracked_folder(&self, path: &Path) -> bool {
        let prefix = tree_path(&path.join(""));
        let mut files =
            self.manifest.files.range(&prefix..).take_while(|(file, _)| file.0.starts_with(&prefix.0));
        path == ""
            || (self.manifest.fingerprint.head.is_some()
                && files.any(|(file, _)| !self.manifest.untracked.contains(file)))
    }
}

impl Zone {
    /// The zone of a subfolder of a folder in this zone.
    fn of(self, subfolder: &Path) -> Self {
        let name = subfolder.file_name().unwrap_or_default().as_bytes();
        let is_among_packages = subfolder
            .parent()
            .is_some_and(|it| it.ends_with("site-packages") || it.ends_with("node_modules"));
        match self {
            _ if self != Self::Project && name == b".bin" => Self::Installation,
            Self::Installation if is_among_packages && !name.ends_with(b".dist-info") => Self::Package,
            zone => zone,
        }
    }
}

impl Summary {
    fn add(mut self, mut other: Self) -> Result<Self> {
        self.bytes += other.bytes;
        self.caches.append(&mut other.caches);
        if self.bytes > SIZE_LIMIT {
            return Err(Error::new(format!(
                "the tree takes more than {} GiB, which is the limit for a copy",
                SIZE_LIMIT >> 30
            )));
        }
        Ok(self)
    }
}

fn is_out_of_reach(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied)
}

fn os_str(name: &CStr) -> &OsStr {
    OsStr::from_bytes(name.to_bytes())
}

fn tree_path(path: &Path) -> TreePath {
    TreePath(path.as_os_str().as_bytes().into())
}
