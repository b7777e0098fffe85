//! Paths from the tree's root, as bytes. A folder's path ends in `/`, and the root's is empty.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

#[derive(Default)]
pub struct PathSet {
    sorted: Vec<Vec<u8>>,
}

impl PathSet {
    pub fn contains(&self, path: &[u8]) -> bool {
        self.first_from(path) == Some(path)
    }

    pub fn has_any_in(&self, folder: &[u8]) -> bool {
        self.first_from(folder).is_some_and(|path| path.starts_with(folder))
    }

    fn first_from(&self, path: &[u8]) -> Option<&[u8]> {
        self.sorted.get(self.sorted.partition_point(|other| other.as_slice() < path)).map(Vec::as_slice)
    }
}

impl FromIterator<Vec<u8>> for PathSet {
    fn from_iter<I: IntoIterator<Item = Vec<u8>>>(paths: I) -> Self {
        let mut sorted = Vec::from_iter(paths);
        sorted.sort_unstable();
        Self { sorted }
    }
}

/// Where `path`, which need not exist yet, lies in the tree at the resolved path `root`.
pub fn within(root: &Path, path: &Path) -> Option<Vec<u8>> {
    let resolved = path.canonicalize().ok().or_else(|| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    })?;
    let mut relative = resolved.strip_prefix(root).ok()?.as_os_str().as_bytes().to_vec();
    if resolved.is_dir() && !relative.is_empty() {
        relative.push(b'/');
    }
    Some(relative)
}

pub fn to_system(path: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(path))
}

/// A path or name without the `/` that marks a folder.
pub fn bare(path: &[u8]) -> &[u8] {
    path.strip_suffix(b"/").unwrap_or(path)
}
