//! The tree that the failure was captured on: this clone's own files, or the copy that came in a pack.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use docket_cli::tree::{Root, TreeFp};
use docket_cli::{Context, output, programs, secrets};
use docket_core::manifest::{Manifest, TreePath};
use docket_core::secrets::Origin;

use super::archive;
use super::folder::{RECEIVED, hash_file};
use super::session::Session;
use super::step::Step;
use super::stop::{Result, refuse};
use crate::patch::Tree;
use crate::rule::MOST_SHOWN;

/// The manifest of this clone's tree as docket-capture left it, with whatever its runs wrote.
pub const AFTER_CAPTURE: &str = "steps/tree";

/// A received tree is unpacked afresh for each step. If it stayed on disk, test runners would find its tests.
pub fn tree(session: &Session) -> Result<Tree> {
    if !session.folder.has(RECEIVED) {
        return Ok(session.clone.clone());
    }
    let unpacked = session.folder.temporary("received");
    if !unpacked.exists() {
        archive::unpack(&session.folder.path(RECEIVED), &unpacked)?;
    }
    Ok(Tree { root: unpacked.join(archive::WORK), ..session.clone.clone() })
}

/// Writes the tree as a tar, for the scratch host.
pub fn write_tar(session: &Session, path: &Path) -> Result<()> {
    let (root, files) = files_to_send(session)?;
    let members: Vec<_> = files.iter().map(|file| (file.clone(), root.join(file))).collect();
    Ok(archive::write_tar(path, &members)?)
}

/// The tree's root, and the files that may leave the machine. Refuses if one of them holds a secret.
pub fn files_to_send(session: &Session) -> Result<(PathBuf, Vec<PathBuf>)> {
    if session.folder.has(RECEIVED) {
        let unpacked = session.folder.temporary("sent");
        let files = archive::unpack(&session.folder.path(RECEIVED), &unpacked)?.work;
        let root = unpacked.join(archive::WORK);
        let untracked = session.folder.manifest("before.tree")?.untracked;
        refuse_secrets(files.iter().filter(|file| !root.join(file).is_symlink()).map(|file| {
            let (name, is_tracked) = (
                file.display().to_string(),
                !untracked.contains(&TreePath(file.as_os_str().as_bytes().into())),
            );
            let origin = Origin::of_file(&name, is_tracked);
            (name, root.join(file), origin)
        }))?;
        return Ok((root, files));
    }
    let (root, logs) = (
        &session.clone.root,
        std::path::absolute(&session.folder.0).context(|| "cannot find the evidence".into())?,
    );
    let mut command = Command::new(programs::require_tool("log-capture", "docket.mk")?);
    command.arg("--files").arg(logs.join("before.log")).env("RETRY_LOGS_DIR", &logs).current_dir(root);
    let list = command.stderr(Stdio::inherit()).output().context(|| "cannot run log-capture".into())?;
    if !list.status.success() {
        return refuse(
            "the tree cannot be sent as it is",
            format!("do as log-capture says above, then make docket-{}", session.step),
        );
    }
    let mut files: Vec<PathBuf> = list
        .stdout
        .split(|&byte| byte == 0)
        .filter(|name| !name.is_empty())
        .map(|name| OsStr::from_bytes(name).into())
        .collect();
    // The list ends with the log and its manifest, which are not part of the tree.
    files.truncate(files.len().saturating_sub(2));
    Ok((root.clone(), files))
}

/// Searches files of the evidence folder by content.
pub fn refuse_secrets_in_evidence(session: &Session, names: &[String]) -> Result<()> {
    refuse_secrets(names.iter().map(|name| {
        // A model makes up passwords for its tests, as people do.
        let origin = if name.ends_with(".patch") || name == "reply.txt" {
            Origin::TrackedOrSample
        } else {
            Origin::New
        };
        (session.folder.show(name), session.folder.path(name), origin)
    }))
}

/// Each file comes with the name to report it by.
fn refuse_secrets(files: impl Iterator<Item = (String, PathBuf, Origin)>) -> Result<()> {
    let mut leaks = Vec::new();
    for (name, path, origin) in files {
        leaks.extend(secrets::search_file(&name, &path, origin)?);
    }
    secrets::refusal(&leaks).map_or(Ok(()), |error| Err(error.into()))
}

pub fn note_after_capture(session: &Session) -> Result<()> {
    Ok(session
        .folder
        .write(AFTER_CAPTURE, list_like(session, &session.folder.manifest("before.tree")?)?.to_string())?)
}

/// Refuses if this clone's files are the captured tree, and have changed. A new commit of the same content is no change.
pub fn check_unchanged(session: &Session) -> Result<()> {
    if session.folder.has(RECEIVED) {
        return Ok(());
    }
    let then = session.folder.manifest(AFTER_CAPTURE)?;
    let now = list_like(session, &then)?;
    let changes = then.changes_to(&now);
    let files = changes
        .iter()
        .filter(|change| !is_bytecode(&change.path))
        .map(|change| format!("{}\t{}\n", change.kind, change.path));
    // Lockfiles count even where git ignores them.
    let locks = session
        .folder
        .header("before.log")?
        .and_then(|header| header.record)
        .map(|record| record.locks)
        .unwrap_or_default();
    let hash = |path: &TreePath| hash_file(&session.clone.root.join(path)).ok();
    let locks = locks
        .iter()
        .filter(|&(path, recorded)| !now.files.contains_key(path) && hash(path) != Some(*recorded));
    let changed: String =
        files.chain(locks.map(|(path, _)| format!("M\t{path}\n"))).take(MOST_SHOWN).collect();
    if changed.is_empty() {
        return Ok(());
    }
    output::explain(&changed);
    let next = match session.journal.has_passed(Step::Send) {
        true => "put the tree back until the docket is closed, or make docket-abandon",
        false => "make docket-capture",
    };
    refuse("the tree has changed since docket-capture", next)
}

/// Running the tests by hand writes these, and changes nothing that is tested.
fn is_bytecode(path: &TreePath) -> bool {
    path.to_text().contains("__pycache__/") && path.0.ends_with(b".pyc")
}

/// This clone's tree, with the files counted as in an earlier manifest.
fn list_like(session: &Session, manifest: &Manifest) -> Result<Manifest> {
    Ok(TreeFp::required("docket.mk")?.list(&Root::around(&session.clone.root), Some(manifest), &[])?.manifest)
}
