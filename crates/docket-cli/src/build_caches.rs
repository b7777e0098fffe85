//! Making sure that build caches see a changed file.
//!
//! Cargo and make rebuild only for a file that is newer than their output, so they miss one that was moved into
//! place with an old time. Python's bytecode is stale only if the file's size or its time in whole seconds differs.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Makes a file that was changed at some time new to the caches. If it was simply written to, it keeps its time.
pub fn invalidate(file: &Path) -> io::Result<()> {
    let metadata = file.symlink_metadata()?;
    let was_moved_or_backdated =
        (metadata.mtime(), metadata.mtime_nsec()) < (metadata.ctime(), metadata.ctime_nsec());
    if was_moved_or_backdated { make_new(file) } else { remove_bytecode(file) }
}

/// Gives a file the present time. That is later than any time by the coarser clock that stamps a build's output.
pub fn make_new(file: &Path) -> io::Result<()> {
    if file.symlink_metadata()?.is_file() {
        File::open(file)?.set_modified(SystemTime::now())?;
    }
    remove_bytecode(file)
}

fn remove_bytecode(file: &Path) -> io::Result<()> {
    let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else { return Ok(()) };
    let Some(module) = name.as_encoded_bytes().strip_suffix(b"py").filter(|it| it.ends_with(b".")) else {
        return Ok(());
    };
    let elsewhere = std::env::var_os("PYTHONPYCACHEPREFIX")
        .map(|prefix| PathBuf::from(prefix).join(folder.strip_prefix("/").unwrap_or(folder)));
    let caches = elsewhere.into_iter().chain([folder.join("__pycache__")]);
    for entry in caches.flat_map(fs::read_dir).flatten().flatten() {
        let name = entry.file_name();
        if name.as_encoded_bytes().starts_with(module) && name.as_encoded_bytes().ends_with(b".pyc") {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
