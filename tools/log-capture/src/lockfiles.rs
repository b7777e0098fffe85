//! Finding and hashing lockfiles, whether git ignores them or not.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use docket_cli::output;
use docket_core::digest::{Hasher, Sha256};
use docket_core::log::{Installations, is_by_product};
use docket_core::manifest::{Manifest, TreePath};

use crate::plan::Plan;

#[rustfmt::skip]
const NAMES: &[&str] = &[
    ".terraform.lock.hcl", "Cargo.lock", "Gemfile.lock", "Package.resolved", "Pipfile.lock", "Podfile.lock",
    "bun.lock", "bun.lockb", "cabal.project.freeze", "composer.lock", "conan.lock", "conda-lock.yml",
    "deno.lock", "flake.lock", "gems.locked", "go.sum", "go.work.sum", "gradle.lockfile", "mix.lock",
    "npm-shrinkwrap.json", "package-lock.json", "packages.lock.json", "pdm.lock", "pixi.lock",
    "pnpm-lock.yaml", "poetry.lock", "pubspec.lock", "pylock.toml", "rebar.lock", "renv.lock",
    "requirements.lock", "requirements.txt", "stack.yaml.lock", "uv.lock", "yarn.lock",
];

/// The lockfiles in the manifest's folders and from the working folder up to the root, and those asked for.
pub fn hash(plan: &Plan, manifest: Option<&Manifest>) -> BTreeMap<TreePath, Sha256> {
    let root = &plan.root;
    let mut folders: BTreeSet<&Path> = [Path::new("")].into();
    folders.extend(plan.cwd.strip_prefix(&root.path).into_iter().flat_map(Path::ancestors));
    if let Some(manifest) = manifest {
        let installations = Installations::in_tree(manifest);
        let own = manifest.files.keys().filter(|path| !installations.hold(path) && !is_by_product(path));
        folders.extend(own.flat_map(|path| crate::tree::as_path(path).ancestors().skip(1)));
    }
    let entries = folders.iter().flat_map(|folder| fs::read_dir(root.path.join(folder))).flatten().flatten();
    let found = entries.filter(|entry| NAMES.iter().any(|name| entry.file_name() == *name));
    let mut paths: BTreeSet<_> = found.filter_map(|entry| root.relative(&entry.path())).collect();
    paths.extend(plan.like.iter().flat_map(|log| log.record.locks.keys()).chain(&plan.locks).cloned());

    let mut hashes = BTreeMap::new();
    for path in paths {
        match hash_file(&root.join(&path)) {
            Ok(hash) => _ = hashes.insert(path, hash),
            Err(error) => output::warn(format_args!("the lockfile {path} is not recorded: {}", error.kind())),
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
