//! The cache folder, which has a locked slot for each checkout that the gate has run in.
//!
//! ```text
//! $XDG_CACHE_HOME/docket/copies/HASH/
//!     lock       held for a whole call; its time is that of the last use
//!     checkout   a link to the user's tree
//!     size       what the slot took on disk after its last use
//!     files/     the scratch copy, at the checkout's own path below this folder
//!     versions/  the old and the new version of each changed file
//! ```

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use docket_cli::{Error, Result, output};
use docket_core::digest::Sha256;

use super::at_path;

/// The most that one copy, and all of them together, may take.
pub(super) const SIZE_LIMIT: u64 = 20 << 30;
const MOST_COPIES: usize = 8;
const LONGEST_IDLE: Duration = Duration::from_secs(30 * 24 * 3600);

/// Makes the private folder `$XDG_CACHE_HOME/docket/NAME`, and returns its path through no link.
pub fn cache_folder(name: &str) -> Result<PathBuf> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let home = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
    let top =
        home.ok_or_else(|| Error::new("there is no cache folder").hint("set XDG_CACHE_HOME"))?.join("docket");
    let make = || {
        DirBuilder::new().recursive(true).mode(0o700).create(top.join(name))?;
        // CI systems often keep the cache inside the checkout, and backup programs pass over a tagged folder.
        for (file, text) in
            [(".gitignore", "*\n"), ("CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n")]
        {
            if !top.join(file).metadata().is_ok_and(|it| it.len() > 0) {
                fs::write(top.join(file), text)?;
            }
        }
        top.join(name).canonicalize()
    };
    at_path(make(), "write to", &top)
        .map_err(|error| error.hint("set XDG_CACHE_HOME to a folder with free space"))
}

pub(super) struct Slot {
    pub(super) folder: PathBuf,
    pub(super) lock: File,
}

impl Slot {
    /// Waits until no other call uses the slot of `checkout`.
    pub(super) fn open(checkout: &Path) -> Result<Self> {
        let copies = cache_folder("copies")?;
        let folder = copies.join(Sha256::of(checkout.as_os_str().as_encoded_bytes()).short());
        let lock = at_path(lock_slot(&folder), "lock", &folder)?;
        let _ = symlink(checkout, folder.join("checkout"));
        let _ = lock.set_len(0).and_then(|()| lock.set_modified(SystemTime::now()));
        evict(&copies);
        Ok(Self { folder, lock })
    }

    pub(super) fn record_size(&self, bytes: u64) {
        let _ = fs::write(self.folder.join("size"), bytes.to_string());
    }
}

fn lock_slot(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = File::options().append(true).create(true).open(folder.join("lock"))?;
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        output::note("waiting for another call on this tree to end");
        lock.lock()?;
    }
    Ok(lock)
}

/// Empties the idle slots whose checkout is gone, and the least recently used ones past the limits.
fn evict(copies: &Path) {
    let slots = fs::read_dir(copies).into_iter().flatten().flatten().map(|entry| entry.path());
    let slots = slots.filter(|slot| slot.join("checkout").is_symlink());
    let mut slots: Vec<_> =
        slots.filter_map(|slot| Some((slot.join("lock").metadata().ok()?.modified().ok()?, slot))).collect();
    slots.sort();
    let (mut total, mut kept) = (0, 0);
    for (last_use, slot) in slots.iter().rev() {
        let size: u64 =
            fs::read_to_string(slot.join("size")).ok().and_then(|it| it.parse().ok()).unwrap_or(0);
        let is_wanted =
            slot.join("checkout").exists() && last_use.elapsed().is_ok_and(|idle| idle < LONGEST_IDLE);
        if (is_wanted && kept < MOST_COPIES && total + size <= SIZE_LIMIT)
            || super::in_place::is_unrestored(slot)
        {
            (total, kept) = (total + size, kept + 1);
        } else if let Some(_lock) = File::open(slot.join("lock")).ok().filter(|lock| lock.try_lock().is_ok())
        {
            // The lock file stays, since another call may be about to wait on it.
            let entries = fs::read_dir(slot).into_iter().flatten().flatten();
            entries.filter(|entry| entry.file_name() != "lock").for_each(|entry| _ = remove(&entry.path()));
        } else {
            (total, kept) = (total + size, kept + 1);
        }
    }
}

/// Removes whatever is at `path`, if anything. It follows no link.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(metadata) if !metadata.is_dir() => fs::remove_file(path),
        // A run can leave read-only folders, as Go's module cache is.
        Ok(_) => fs::remove_dir_all(path).or_else(|_| {
            fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
            fs::read_dir(path)?.try_for_each(|entry| remove(&entry?.path()))?;
            fs::remove_dir(path)
        }),
    }
}
