//! Summarising installed packages without reading them, since they can take gigabytes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use docket_core::digest::Sha256;
use docket_core::log::Packages;

/// Summarises each of `folders` that is a `node_modules` or a virtual environment, by its path from `root`.
pub fn summarise(root: &Path, folders: Vec<PathBuf>) -> BTreeMap<String, Packages> {
    let package_folders = folders.into_iter().flat_map(|folder| match folder.ends_with("node_modules") {
        true => vec![folder],
        false => site_packages(&folder),
    });
    let mut summaries = BTreeMap::new();
    for folder in package_folders {
        let name = folder.strip_prefix(root).unwrap_or(&folder).display().to_string();
        summaries.entry(name).or_insert_with(|| summary_of(&folder));
    }
    summaries
}

fn site_packages(folder: &Path) -> Vec<PathBuf> {
    let versions = folder.join("pyvenv.cfg").exists().then(|| fs::read_dir(folder.join("lib")));
    versions
        .into_iter()
        .flatten()
        .flatten()
        .flatten()
        .map(|version| version.path().join("site-packages"))
        .collect()
}

fn summary_of(top: &Path) -> Packages {
    let mut summary = Packages { sizes: 0, times: 0, oldest: u64::MAX };
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(top.join(&folder)).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if is_rewritten_without_a_change(&name.to_string_lossy()) {
                continue;
            }
            let path = folder.join(name);
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if let Ok(metadata) = entry.metadata() {
                let since_epoch =
                    metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
                let modified = since_epoch.unwrap_or_default().as_nanos() as u64;
                // Sums do not depend on the order of a folder's entries.
                summary.sizes = summary.sizes.wrapping_add(hash(&path, metadata.len()));
                summary.times = summary.times.wrapping_add(hash(&path, modified));
                summary.oldest = summary.oldest.min(modified);
            }
        }
    }
    summary
}

/// Caches, the package manager's own notes, and the link to a project that is installed as editable.
fn is_rewritten_without_a_change(name: &str) -> bool {
    (name.starts_with('.') && name != ".pnpm")
        || name.starts_with("__editable__")
        || name == "__pycache__"
        || [".dist-info", ".pth"].iter().any(|ending| name.ends_with(ending))
}

fn hash(path: &Path, number: u64) -> u64 {
    Sha256::of([path.as_os_str().as_encoded_bytes(), &number.to_le_bytes()].concat()).first_word()
}
