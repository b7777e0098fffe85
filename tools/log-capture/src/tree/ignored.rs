//! Recording what can steer a run although git may ignore it: lockfiles, stray tests and installed packages.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use docket_cli::output;
use docket_core::classify::{Installations, is_by_product, is_lockfile, role_of_path};
use docket_core::digest::{Hasher, Sha256};
use docket_core::log::Record;
use docket_core::manifest::{Manifest, TreePath};
use docket_core::source::Language;

use super::packages;
use crate::plan::Plan;

/// Looks in each folder that holds a file of the manifest, and from the working folder up to the root.
pub fn record(plan: &Plan, manifest: Option<&Manifest>, program: Option<&Path>, record: &mut Record) {
    let root = &plan.root;
    let folders = folders(plan, manifest);
    let (mut locks, mut tests, mut installations) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for folder in &folders {
        for entry in fs::read_dir(root.path.join(folder)).into_iter().flatten().flatten() {
            let path = TreePath(folder.join(entry.file_name()).as_os_str().as_bytes().into());
            let text = path.to_text();
            if is_lockfile(&text) {
                locks.insert(path);
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                installations.extend((!folders.contains(path.as_ref())).then(|| entry.path()));
            } else if Language::is_code(&text)
                && manifest.is_some_and(|manifest| manifest.get(&path).is_none())
                && role_of_path(&text).goes_with_the_tests()
            {
                tests.insert(path);
            }
        }
    }
    locks.extend(plan.like.iter().flat_map(|log| log.record.locks.keys()).chain(&plan.locks).cloned());
    record.locks = hash_all(plan, locks);
    if manifest.is_some() {
        record.ignored_tests = Some(hash_all(plan, tests));
    }
    if manifest.is_some() && plan.records_packages {
        // A virtual environment outside the tree is known by its variable, or by the program being in its `bin`.
        installations.extend(std::env::var_os("VIRTUAL_ENV").map(PathBuf::from));
        installations.extend(program.and_then(|program| Some(program.parent()?.parent()?.into())));
        record.packages = packages::summarise(&root.path, installations);
    }
}

fn folders<'a>(plan: &'a Plan, manifest: Option<&'a Manifest>) -> HashSet<&'a Path> {
    let mut folders: HashSet<&Path> = [Path::new("")].into();
    folders.extend(plan.cwd.strip_prefix(&plan.root.path).into_iter().flat_map(Path::ancestors));
    let Some(manifest) = manifest else { return folders };
    let installations = Installations::in_tree(manifest);
    for path in manifest.files.keys() {
        let above = path.as_ref().ancestors().skip(1);
        let is_known = above.clone().next().is_some_and(|parent| folders.contains(parent));
        if !is_known && !installations.hold(path) && !is_by_product(&path.to_text()) {
            folders.extend(above);
        }
    }
    folders
}

fn hash_all(plan: &Plan, paths: BTreeSet<TreePath>) -> BTreeMap<TreePath, Sha256> {
    let mut hashes = BTreeMap::new();
    for path in paths {
        match hash_file(&plan.root.join(&path)) {
            Ok(hash) => _ = hashes.insert(path, hash),
            Err(error) => output::warn(format_args!("{path} is not recorded: {}", error.kind())),
        }
    }
    hashes
}

pub fn hash_file(path: &Path) -> io::Result<Sha256> {
    // Opening a named pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut hasher = Hasher::default();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(hasher.finish())
}
