//! Taking a label: one run at a time, and no earlier log lost.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use docket_cli::{Context, Error, Result, evidence};

/// A new, empty and locked file at `path`. What was there gets a numbered name.
pub fn claim(path: &Path) -> Result<File> {
    let folder = evidence::folder();
    make_folder(&folder)?;
    // Two runs must not both find the label free. Where a folder cannot be locked, creating the file decides.
    let _turn = File::open(&folder).inspect(|folder| _ = folder.lock());
    if path.symlink_metadata().is_ok() {
        refuse_if_busy(path)?;
        set_aside(path).context(|| format!("cannot set aside the earlier {}", path.display()))?;
    }
    let file = create_private(path).context(|| format!("cannot write {}", path.display()))?;
    // A file system with no locks should still take a log.
    let _ = file.try_lock();
    Ok(file)
}

pub fn create_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(path)
}

/// Makes the evidence folder, with a `.gitignore` unless that would hide someone's other files.
pub fn make_folder(folder: &Path) -> Result<()> {
    let ignore = folder.join(".gitignore");
    if ignore.exists() {
        return Ok(());
    }
    let make = || {
        fs::create_dir_all(folder)?;
        let mut entries = fs::read_dir(folder)?.flatten();
        if folder.ends_with(evidence::DEFAULT_FOLDER)
            || entries.all(|entry| evidence::is_log_or_manifest(&entry.path()))
        {
            fs::write(&ignore, "*\n").inspect_err(|_| _ = fs::remove_file(&ignore))?;
        }
        io::Result::Ok(())
    };
    make().context(|| format!("cannot write to {}", folder.display()))
}

fn refuse_if_busy(path: &Path) -> Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Error::new(format!("{} is not a regular file", path.display())));
    }
    if let Ok(Err(TryLockError::WouldBlock)) = File::open(path).map(|file| file.try_lock_shared()) {
        return Err(Error::new(format!("another run is still writing {}", path.display()))
            .hint("wait for it to end, or use another label"));
    }
    Ok(())
}

fn set_aside(path: &Path) -> io::Result<()> {
    let numbered = free_numbered_name(path);
    fs::rename(path, &numbered)?;
    match fs::rename(evidence::manifest_path(path), evidence::manifest_path(&numbered)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// `LABEL.N.log` for a free N that follows a taken one, found by halving since a loop can leave thousands.
fn free_numbered_name(path: &Path) -> PathBuf {
    let name = |number: u64| path.with_extension(format!("{number}.log"));
    let is_taken = |number| name(number).symlink_metadata().is_ok();
    let (mut taken, mut free) = (0, 1);
    while is_taken(free) {
        (taken, free) = (free, free.saturating_mul(2));
    }
    while free - taken > 1 {
        let middle = taken.midpoint(free);
        if is_taken(middle) { taken = middle } else { free = middle }
    }
    name(free)
}
