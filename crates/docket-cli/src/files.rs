//! Writing records so that a crash, a full disk or a second writer never leaves half of one.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Seek, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::input::read_limited;
use crate::{Context, Error, Result};

/// The mode of an ordinary new file, before the umask.
pub const SHARED: u32 = 0o666;

/// Writes `path` whole or not at all, over whatever is there. A new file gets `mode`.
pub fn replace(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let result = match fs::metadata(&target) {
        // Renaming over a device or a pipe, such as /dev/stdout, would destroy it.
        Ok(metadata) if !metadata.is_file() => fs::write(&target, bytes),
        _ => Draft::write(&target, bytes, mode).and_then(|draft| draft.replace(&target)),
    };
    result.context(|| format!("cannot write {}", path.display()))
}

/// Writes `path` whole unless it exists, and says whether it did.
pub fn create(path: &Path, bytes: &[u8], mode: u32) -> Result<bool> {
    match Draft::write(path, bytes, mode).and_then(|draft| draft.create(path)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        result => result.map(|()| true).context(|| format!("cannot write {}", path.display())),
    }
}

/// A record that no other Docket tool can change until this is dropped.
pub struct Locked {
    path: PathBuf,
    file: File,
}

impl Locked {
    /// Waits for the lock on an existing record.
    ///
    /// The lock is on the record itself, so a killed process leaves nothing to clean up.
    pub fn open(path: &Path) -> Result<Self> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::new(format!("{} is not a regular file", path.display())));
        }
        let attempt = || -> io::Result<Self> {
            let path = fs::canonicalize(path)?;
            loop {
                // NFS grants an exclusive lock only on a file that is open for writing.
                let file =
                    OpenOptions::new().read(true).write(true).open(&path).or_else(|_| File::open(&path))?;
                file.lock()?;
                // The holder before us may have put a new file in its place.
                if file.metadata()?.ino() == fs::metadata(&path)?.ino() {
                    return Ok(Self { path, file });
                }
            }
        };
        attempt().context(|| format!("cannot open {}", path.display()))
    }

    pub fn read(&mut self, limit: u64) -> Result<Vec<u8>> {
        let size = self.file.rewind().and_then(|()| self.file.metadata());
        let size = size.context(|| format!("cannot read {}", self.path.display()))?.len();
        read_limited(&self.file, size, limit, &self.path.display())
    }

    /// Replaces the record, and goes on holding the lock.
    pub fn replace(&mut self, bytes: &[u8]) -> Result<()> {
        let attempt = || -> io::Result<File> {
            let draft = Draft::write(&self.path, bytes, SHARED)?;
            let file = draft.file.try_clone()?;
            file.lock()?;
            draft.replace(&self.path)?;
            Ok(file)
        };
        self.file = attempt().context(|| format!("cannot write {}", self.path.display()))?;
        Ok(())
    }
}

/// A finished file under a temporary name, which is removed on drop.
struct Draft {
    path: PathBuf,
    file: File,
}

impl Draft {
    fn write(target: &Path, bytes: &[u8], mode: u32) -> io::Result<Self> {
        let mut attempt = 0;
        let mut draft = loop {
            let path = target.with_file_name(format!(".docket-{}-{attempt}.tmp", std::process::id()));
            match OpenOptions::new().read(true).write(true).create_new(true).mode(mode).open(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
                file => break Self { file: file?, path },
            }
        };
        if let Ok(existing) = fs::metadata(target) {
            draft.file.set_permissions(existing.permissions())?;
        }
        draft.file.write_all(bytes)?;
        draft.file.sync_all()?;
        Ok(draft)
    }

    fn replace(self, target: &Path) -> io::Result<()> {
        fs::rename(&self.path, target)?;
        sync_folder_of(target);
        Ok(())
    }

    fn create(self, target: &Path) -> io::Result<()> {
        match fs::hard_link(&self.path, target) {
            // Some file systems have no hard links. There, claim the name first and then fill it.
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                File::create_new(target)?;
                self.replace(target)
            }
            result => result.inspect(|()| sync_folder_of(target)),
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Makes a new name survive a power cut, where the file system allows it.
fn sync_folder_of(path: &Path) {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn create_never_overwrites_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("record");
        assert!(create(&path, b"first", SHARED).unwrap());
        assert!(!create(&path, b"second", SHARED).unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"first");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn replace_keeps_the_mode_and_follows_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let (path, link) = (folder.path().join("record"), folder.path().join("link"));
        create(&path, b"first", 0o600).unwrap();
        std::os::unix::fs::symlink(&path, &link).unwrap();
        replace(&link, b"second", SHARED).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"second");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn no_update_is_lost_under_the_lock() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("record");
        create(&path, b"", SHARED).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let mut record = Locked::open(&path).unwrap();
                    for _ in 0..2 {
                        let bytes = record.read(100).unwrap();
                        record.replace(&[&bytes[..], b"x"].concat()).unwrap();
                    }
                });
            }
        });
        assert_eq!(fs::read(&path).unwrap().len(), 16);
    }
}
