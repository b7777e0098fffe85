//! `--files`: what a replay on another host needs, if it is still as the log recorded it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use docket_cli::tree::{Root, TreeFp};
use docket_cli::{Context, Error, Result, Status, output, secrets};
use docket_core::classify::is_by_product;
use docket_core::manifest::{Change, Manifest, TreePath};
use docket_core::secrets::Origin;

use crate::flags::Options;
use crate::stored::StoredLog;
use crate::tree::{History, hash_file};

pub fn list(argument: &Path, options: &Options, operands: &[OsString]) -> Result<Status> {
    if !operands.is_empty() || *options != (Options { files: options.files.clone(), ..Options::default() }) {
        return Err(Error::usage("--files takes no command and no other option"));
    }
    let log = StoredLog::open(argument)?;
    let manifest = manifest_of(&log)?;
    let here = std::env::current_dir().context(|| "cannot find the working folder".into())?;
    let root = Root::of_copy(Some(manifest), &here);
    let now = TreeFp::required("--files")?.list(&root, Some(manifest), &[])?.manifest;
    refuse_changes(&log, manifest, &now, &root)?;

    let recorded = manifest.files.keys().chain(manifest.hidden.keys()).filter(|path| now.get(path).is_some());
    let files: BTreeSet<_> = recorded.chain(log.record.locks.keys()).collect();
    // With no git, a file that was there before the run counts as tracked unless the manifest says otherwise.
    let tracking = if root.has_git { &now } else { manifest };
    let is_tracked =
        |path: &TreePath| tracking.files.contains_key(path) && !tracking.untracked.contains(path);
    let mut shipment = Vec::from_iter(files.iter().map(|path| Item::in_tree(path, is_tracked(path))));
    shipment.extend(log.files().iter().map(|file| Item::evidence(file, &root)));
    refuse_secrets(&shipment, &root)?;
    refuse_private_names(files.iter().copied().filter(|path| !root.has_git || !is_tracked(path)))?;

    // A name with `..` in it would do for GNU tar, but bsdtar refuses to unpack one.
    if here != root.path {
        output::note(format_args!("the names are relative to {0}, so give tar -C {0}", root.path.display()));
    }
    output::print_with(|stdout| {
        shipment
            .iter()
            .try_for_each(|item| stdout.write_all(&[item.name.as_os_str().as_bytes(), b"\0"].concat()))
    })?;
    Ok(Status::YES)
}

/// A file to send.
struct Item {
    /// Relative to the tree's root, or absolute for evidence that is kept outside the tree.
    name: PathBuf,
    origin: Origin,
}

impl Item {
    fn in_tree(path: &TreePath, is_tracked: bool) -> Self {
        Self { name: path.as_ref().into(), origin: Origin::of_file(&path.to_text(), is_tracked) }
    }

    fn evidence(file: &Path, root: &Root) -> Self {
        let name = match root.locate(file) {
            Some(path) => path.as_ref().into(),
            None => file.canonicalize().unwrap_or_else(|_| file.into()),
        };
        Self { name, origin: Origin::New }
    }
}

fn refuse_secrets(shipment: &[Item], root: &Root) -> Result<()> {
    let mut leaks = Vec::new();
    for item in shipment {
        let path = root.path.join(&item.name);
        // A link is sent as a link, whatever it points to.
        if path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
            leaks.extend(secrets::search_file(&item.name.to_string_lossy(), &path, item.origin)?);
        }
    }
    match secrets::refusal(&leaks) {
        Some(error) => {
            Err(error.hint("otherwise remove it, or have git ignore its file; after any edit, capture again"))
        }
        None => Ok(()),
    }
}

fn refuse_private_names<'a>(untracked: impl Iterator<Item = &'a TreePath>) -> Result<()> {
    let is_private = |name: &str| looks_private(name) && !secrets::is_allowed_file(name);
    let private: Vec<_> = untracked.filter(|path| is_private(&path.to_text())).collect();
    if private.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!("untracked files that may hold secrets would be sent: {}", some_of(&private)))
        .hint("add them to .gitignore and capture again, or 'git add' those that are safe to share")
        .hint(format!("or name those that are safe in {}", secrets::ALLOW_VARIABLE)))
}

fn manifest_of(log: &StoredLog) -> Result<&Manifest> {
    let refuse = |why: &str| Error::new(format!("cannot list the files of {}: {why}", log.input));
    match &log.manifest {
        _ if log.input.path().is_none() => Err(refuse("the log must be a file, to be sent with them")),
        _ if log.record.tree_dir.is_some() => Err(refuse("its command ran outside its tree")),
        None if log.record.tree.is_some() => {
            Err(refuse("its manifest is missing").hint("capture the run again"))
        }
        None => Err(refuse("it recorded no tree")
            .hint("capture inside a git worktree or with --tree DIR, with tree-fp installed")),
        Some(manifest) => Ok(manifest),
    }
}

/// Files that were added since are not sent, and so do not matter. Nor does what runs rewrite and git does not track.
fn refuse_changes(log: &StoredLog, manifest: &Manifest, now: &Manifest, root: &Root) -> Result<()> {
    let history = History::read(&log.cmd, Some(log));
    let is_harmless = |path: &TreePath| {
        let by_run = match now.get(path) {
            Some(blob) => history.wrote(path, blob.id),
            None => log.record.run_change(path).is_some(),
        };
        let is_untracked = manifest.untracked.contains(path);
        (is_untracked && by_run) || (is_by_product(&path.to_text()) && (is_untracked || !root.has_git))
    };
    let changes = manifest.changes_to(now);
    let files = changes
        .iter()
        .map(|Change { path, .. }| path)
        .filter(|path| manifest.get(path).is_some() && !is_harmless(path));
    let locks =
        log.record.locks.iter().filter(|(path, hash)| hash_file(&root.join(path)).ok() != Some(**hash));
    let changed: BTreeSet<_> = files.chain(locks.map(|(path, _)| path)).collect();
    if changed.is_empty() {
        return Ok(());
    }
    let error = Error::new(format!(
        "files have changed since {} was captured: {}",
        log.input,
        some_of(&Vec::from_iter(changed.iter().copied()))
    ));
    Err(if changed.iter().any(|path| log.record.run_change(path).is_some()) {
        error.hint("the run itself rewrote some of them; restore them, or capture again")
    } else {
        error.hint("restore them, or capture again")
    })
}

/// Whether a file is named like a store of secrets, which may be binary or hold values of no known shape.
fn looks_private(path: &str) -> bool {
    const NAMES: [&str; 9] = [
        ".envrc",
        ".git-credentials",
        ".netrc",
        ".pgpass",
        ".pypirc",
        "id_dsa",
        "id_ecdsa",
        "id_ed25519",
        "id_rsa",
    ];
    const ENDINGS: [&str; 8] = ["env", "jks", "key", "keystore", "p12", "pem", "pfx", "ppk"];
    const TEMPLATES: [&str; 4] = ["dist", "example", "sample", "template"];
    let path = path.to_ascii_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    NAMES.contains(&name)
        || ENDINGS.contains(&ending)
        || (name.starts_with(".env.") && !TEMPLATES.contains(&ending))
}

fn some_of(paths: &[&TreePath]) -> String {
    const SHOWN: usize = 10;
    let names: Vec<_> = paths.iter().take(SHOWN).map(ToString::to_string).collect();
    match paths.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
