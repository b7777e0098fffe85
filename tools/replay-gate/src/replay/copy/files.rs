//! The system calls that copy one file. They go by folder handles, which spares the kernel a walk along each path.

use std::ffi::{CStr, CString};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, Stat, Timespec, Timestamps};

use super::Relocation;

/// A larger file is never searched for the checkout's path.
const RELOCATION_LIMIT: u64 = 1 << 20;

/// An open folder, and the names and kinds of its entries in the order of their names.
pub(super) struct Folder {
    handle: OwnedFd,
    pub(super) entries: Vec<(CString, FileType)>,
}

/// What tells whether a copy is up to date.
#[derive(Clone, Copy)]
pub(super) struct Status {
    pub(super) size: u64,
    pub(super) mode: Mode,
    pub(super) modified: (i64, i64),
    /// When the file's content, name or mode last changed. Nobody can set this time.
    pub(super) changed: (i64, i64),
}

impl From<Stat> for Status {
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
    fn from(stat: Stat) -> Self {
        Self {
            size: stat.st_size as u64,
            mode: Mode::from_raw_mode(stat.st_mode) & (Mode::RWXU | Mode::RWXG | Mode::RWXO),
            modified: (stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: (stat.st_ctime as i64, stat.st_ctime_nsec as i64),
        }
    }
}

impl Folder {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let handle = rustix::fs::open(path, flags, Mode::empty())?;
        let mut entries = Vec::new();
        for entry in Dir::new(handle.try_clone()?)? {
            let entry = entry?;
            let name = entry.file_name();
            let kind = match entry.file_type() {
                _ if name == c"." || name == c".." => continue,
                FileType::Unknown => FileType::from_raw_mode(
                    rustix::fs::statat(&handle, name, AtFlags::SYMLINK_NOFOLLOW)?.st_mode,
                ),
                kind => kind,
            };
            entries.push((name.to_owned(), kind));
        }
        entries.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        Ok(Self { handle, entries })
    }

    pub(super) fn kind_of(&self, name: &CStr) -> Option<FileType> {
        self.entries.binary_search_by(|(other, _)| (**other).cmp(name)).ok().map(|at| self.entries[at].1)
    }

    pub(super) fn status_of(&self, name: &CStr) -> io::Result<Status> {
        Ok(rustix::fs::statat(&self.handle, name, AtFlags::SYMLINK_NOFOLLOW)?.into())
    }

    pub(super) fn open_file(&self, name: &CStr) -> io::Result<File> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(rustix::fs::openat(&self.handle, name, flags, Mode::empty())?.into())
    }

    /// Makes a new file here from `source`, with its mode and its time.
    pub(super) fn copy_file(
        &self,
        name: &CStr,
        mut source: File,
        status: Status,
        relocation: Option<&Relocation>,
    ) -> io::Result<()> {
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut copy = File::from(rustix::fs::openat(&self.handle, name, flags, status.mode)?);
        let mut relocated = None;
        let mut bytes = Vec::new();
        if let Some(relocation) = relocation.filter(|_| status.size <= RELOCATION_LIMIT) {
            bytes.reserve_exact(status.size as usize + 1);
            (&mut source).take(status.size).read_to_end(&mut bytes)?;
            // A path of another length would damage a binary file.
            relocated = relocation.apply(&bytes).filter(|_| !bytes.contains(&0));
        }
        if let Some(relocated) = relocated {
            copy.write_all(&relocated)?;
        } else if status.size > 0 && !clone(source.as_fd(), copy.as_fd()) {
            copy.write_all(&bytes)?;
            if (bytes.len() as u64) < status.size {
                io::copy(&mut source, &mut copy)?;
            }
        }
        let time = Timespec { tv_sec: status.modified.0, tv_nsec: status.modified.1 as _ };
        rustix::fs::fchmod(&copy, status.mode)?;
        Ok(rustix::fs::futimens(&copy, &Timestamps { last_access: time, last_modification: time })?)
    }
}

/// Shares the blocks of `source` with `copy`, where the file system can.
#[cfg(target_os = "linux")]
fn clone(source: BorrowedFd<'_>, copy: BorrowedFd<'_>) -> bool {
    static HAS_FAILED: AtomicBool = AtomicBool::new(false);
    let is_cloned = !HAS_FAILED.load(Ordering::Relaxed) && rustix::fs::ioctl_ficlone(copy, source).is_ok();
    HAS_FAILED.store(!is_cloned, Ordering::Relaxed);
    is_cloned
}

#[cfg(not(target_os = "linux"))]
fn clone(_: BorrowedFd<'_>, _: BorrowedFd<'_>) -> bool {
    false
}

/// The present time by the clock that stamps files, which lags the system's. It is read off a new file at `marker`.
pub(super) fn now(marker: &Path) -> io::Result<(i64, i64)> {
    fs::write(marker, "\n")?;
    marker.metadata().map(|metadata| (metadata.ctime(), metadata.ctime_nsec()))
}
