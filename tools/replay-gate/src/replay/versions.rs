//! The old and the new version of each changed file, and putting one of them into a tree.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use docket_cli::{Error, Result, build_caches, git};
use docket_core::manifest::{Blob, Change, ChangeKind, Mode, TreePath};
use docket_core::source::{Language, SourceFile};
use docket_core::text::decode;

use super::cache::{Slot, remove};
use super::{Base, at_path};
use crate::finding::some_of;
use crate::patch::{ChangedFile, Patch, TEXT_LIMIT};

/// No language can load this, and no data format allows it.
const UNLOADABLE: &str =
    "\u{1}) ] } replay-gate made this file unloadable, to see whether the tests load it ( [ {\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Version {
    Old,
    New,
    OldCodeWithNewTests,
    NewCodeWithOldTests,
    Unloadable,
}

/// Two folders, which hold the versions at the files' own paths.
pub(super) struct Versions {
    old: PathBuf,
    new: PathBuf,
}

/// What a version of a file is.
#[derive(PartialEq, Eq)]
enum Content {
    Absent,
    Link(PathBuf),
    File {
        bytes: Vec<u8>,
        is_executable: bool,
    },
    /// A file that is too large to hold in memory.
    Large(PathBuf),
}

impl Versions {
    /// The versions that were last staged in this slot.
    pub(super) fn in_slot(slot: &Slot) -> Self {
        Self { old: slot.folder.join("versions/old"), new: slot.folder.join("versions/new") }
    }

    /// Copies both versions of each changed file into the slot, so that later edits do not reach the runs.
    pub(super) fn stage(slot: &Slot, base: &Base, changes: &[Change]) -> Result<Self> {
        let (versions, folder) = (Self::in_slot(slot), slot.folder.join("versions"));
        at_path(remove(&folder).and_then(|()| fs::create_dir_all(&versions.old)), "write to", &folder)?;
        let mut in_git: BTreeMap<PathBuf, Vec<(&TreePath, Blob)>> = BTreeMap::new();
        for Change { kind, path } in changes {
            if *kind != ChangeKind::Deleted {
                let copied =
                    Content::read(&base.root.join(path)).and_then(|it| it.write(&versions.new, path));
                at_path(copied, "copy", &base.root.join(path))?;
            }
            let Some(&blob) = base.manifest.get(path) else { continue };
            if let Some(bytes) = base.store.exact(blob.id) {
                at_path(Content::of_blob(blob, bytes).write(&versions.old, path), "write to", &folder)?;
            } else if let Some(repository) = git::worktree_around(&base.root.join(path)) {
                in_git.entry(repository.into()).or_default().push((path, blob));
            }
        }
        for (repository, files) in in_git {
            let below_root = repository.strip_prefix(&base.root.path).unwrap_or(Path::new(""));
            // What git cannot supply is reported below.
            let _ = check_out(&repository, below_root, &files, &versions.old, &folder.join("index"));
        }
        let old_paths =
            changes.iter().map(|change| &change.path).filter(|path| base.manifest.get(path).is_some());
        let missing: Vec<_> =
            old_paths.filter(|path| versions.old.join(path).symlink_metadata().is_err()).collect();
        if missing.is_empty() {
            return Ok(versions);
        }
        let error = Error::new(format!("cannot get what {} held in {}", some_of(missing), base.name));
        Err(match base.log {
            None if base.manifest.fingerprint.head.is_some() => {
                error.hint(format!("check for free space in {}; in a partial clone, fetch the content with: git diff {}", folder.display(), base.name))
            }
            _ => error.hint("a capture keeps no file that is very large or holds a secret; commit the old tree and name that commit"),
        })
    }

    /// The patch that the staged versions make up.
    pub(super) fn patch(&self, changes: Vec<Change>) -> Result<Patch> {
        let mut files = Vec::new();
        for Change { kind, path } in changes {
            let read =
                |folder: &Path| at_path(Content::read(&folder.join(&path)), "read", &folder.join(&path));
            let (old, new) = (read(&self.old)?, read(&self.new)?);
            if old != new {
                let texts = old.text().zip(new.text()).map(<[String; 2]>::from);
                files.push(ChangedFile::new(kind, path, texts));
            }
        }
        Ok(Patch { files })
    }

    /// Gives each of `files` under `root` its version. What is written is new to build caches.
    pub(super) fn put(&self, root: &Path, files: &[(&TreePath, Version)]) -> Result<()> {
        // Deletions come first, since a file can take the place of a folder.
        for is_deleting in [true, false] {
            for &(path, version) in files {
                let put = || {
                    let content = self.content(path, version)?;
                    let is_due =
                        (content == Content::Absent) == is_deleting && !self.is_at(root, path, &content)?;
                    if is_due { content.write(root, path) } else { Ok(()) }
                };
                at_path(put(), "write", &root.join(path))?;
            }
        }
        Ok(())
    }

    /// Whether the file under `root` is one that [`Self::put`] could have left there.
    pub(super) fn is_a_version(&self, root: &Path, path: &TreePath) -> bool {
        let versions =
            [Version::Old, Version::New, Version::OldCodeWithNewTests, Version::NewCodeWithOldTests];
        let mut contents = versions.into_iter().flat_map(|version| self.content(path, version));
        self.is_at(root, path, &Content::Absent).unwrap_or(false)
            || contents.any(|it| self.is_at(root, path, &it).unwrap_or(false))
    }

    fn is_at(&self, root: &Path, path: &TreePath, content: &Content) -> io::Result<bool> {
        let is_behind_link =
            path.as_ref().ancestors().skip(1).any(|it| it != "" && root.join(it).is_symlink());
        Ok(match (if is_behind_link { Content::Absent } else { Content::read(&root.join(path))? }, content) {
            (Content::Large(found), Content::Large(wanted)) => have_same_bytes(&found, wanted)?,
            (found, wanted) => found == *wanted,
        })
    }

    fn content(&self, path: &TreePath, version: Version) -> io::Result<Content> {
        let (code, tests) = match version {
            Version::Old => return Content::read(&self.old.join(path)),
            Version::New => return Content::read(&self.new.join(path)),
            Version::Unloadable => {
                return Ok(Content::File { bytes: UNLOADABLE.into(), is_executable: true });
            }
            Version::OldCodeWithNewTests => (&self.old, &self.new),
            Version::NewCodeWithOldTests => (&self.new, &self.old),
        };
        let (code, tests) = (Content::read(&code.join(path))?, Content::read(&tests.join(path))?);
        let (Content::File { is_executable, .. }, Some(language)) = (&code, Language::of(&path.to_text()))
        else {
            return Ok(code);
        };
        let [code_text, tests_text] = [&code, &tests].map(|it| it.text().unwrap_or_default());
        let text =
            SourceFile::new(language, &code_text).with_tests_of(&SourceFile::new(language, &tests_text));
        Ok(Content::File { bytes: text.into(), is_executable: *is_executable })
    }
}

/// Has git write blobs as a checkout would, with their line ends and filters, through an index of our own.
fn check_out(
    repository: &Path,
    prefix: &Path,
    files: &[(&TreePath, Blob)],
    into: &Path,
    index: &Path,
) -> Result<()> {
    let mut entries = Vec::new();
    for (path, Blob { mode, id }) in files {
        let path: &Path = path.as_ref();
        entries.extend(
            [
                format!("{mode} {id}\t").as_bytes(),
                path.strip_prefix(prefix).unwrap_or(path).as_os_str().as_bytes(),
                b"\0",
            ]
            .concat(),
        );
    }
    let _ = fs::remove_file(index);
    let git = || {
        let mut command = git::command(repository);
        command.env("GIT_INDEX_FILE", index).args([
            "-c",
            "core.splitIndex=false",
            "-c",
            "core.sparseCheckout=false",
        ]);
        command
    };
    git::output(git().args(["update-index", "-z", "--index-info"]), &entries)?;
    git::output(git().args(["checkout-index", "--all", "--prefix"]).arg(into.join(prefix).join("")), b"")
        .map(drop)
}

impl Content {
    fn of_blob(blob: Blob, bytes: Vec<u8>) -> Self {
        match blob.mode {
            Mode::Symlink => Self::Link(std::ffi::OsString::from_vec(bytes).into()),
            mode => Self::File { bytes, is_executable: mode == Mode::Executable },
        }
    }

    fn read(file: &Path) -> io::Result<Self> {
        Ok(match file.symlink_metadata() {
            Ok(metadata) if metadata.is_symlink() => Self::Link(fs::read_link(file)?),
            Ok(metadata) if metadata.is_file() && metadata.len() > TEXT_LIMIT as u64 => {
                Self::Large(file.into())
            }
            Ok(metadata) if metadata.is_file() => Self::File {
                bytes: fs::read(file)?,
                is_executable: metadata.permissions().mode() & 0o100 != 0,
            },
            _ => Self::Absent,
        })
    }

    /// Empty if it is absent, and `None` if it is no text.
    fn text(&self) -> Option<String> {
        match self {
            Self::Absent => Some(String::new()),
            Self::File { bytes, .. } if !bytes.contains(&0) => Some(decode(bytes).into_owned()),
            _ => None,
        }
    }

    /// Never writes through a link, which could lead into the user's files.
    fn write(&self, root: &Path, path: &TreePath) -> io::Result<()> {
        let file = root.join(path);
        let folders: Vec<_> = file.ancestors().skip(1).take_while(|folder| *folder != root).collect();
        if *self == Self::Absent {
            fs::remove_file(&file)?;
            folders.iter().take_while(|folder| fs::remove_dir(folder).is_ok()).for_each(drop);
            return Ok(());
        }
        for folder in folders.iter().rev().filter(|it| it.symlink_metadata().is_ok_and(|it| !it.is_dir())) {
            fs::remove_file(folder)?;
        }
        fs::create_dir_all(folders.first().unwrap_or(&root))?;
        let mode = file
            .symlink_metadata()
            .ok()
            .filter(|it| it.is_file())
            .map_or(0o644, |it| it.permissions().mode());
        if file.symlink_metadata().is_ok() {
            fs::remove_file(&file).or_else(|_| fs::remove_dir(&file))?;
        }
        match self {
            Self::Absent => {}
            Self::Link(target) => symlink(target, &file)?,
            Self::Large(source) => _ = fs::copy(source, &file)?,
            Self::File { bytes, is_executable } => {
                fs::write(&file, bytes)?;
                let execute = if *is_executable { (mode & 0o444) >> 2 } else { 0 };
                fs::set_permissions(&file, fs::Permissions::from_mode(mode & 0o666 | execute))?;
            }
        }
        build_caches::make_new(&file)
    }
}

pub(super) fn have_same_bytes(first: &Path, second: &Path) -> io::Result<bool> {
    const PIECE: u64 = 1 << 20;
    let mut files = [File::open(first)?, File::open(second)?];
    loop {
        let mut pieces = [Vec::new(), Vec::new()];
        for (file, piece) in files.iter_mut().zip(&mut pieces) {
            file.take(PIECE).read_to_end(piece)?;
        }
        if pieces[0] != pieces[1] || pieces[0].is_empty() {
            return Ok(pieces[0] == pieces[1]);
        }
    }
}
