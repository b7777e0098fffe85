//! What a capture does about the files that changed since an earlier run of its command.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;

use docket_cli::content::Store;
use docket_cli::{build_caches, evidence, git, output};
use docket_core::classify::{Installations, Role, role_of_path};
use docket_core::log;
use docket_core::manifest::{Change, ChangeKind, Manifest, ObjectId};
use docket_core::shell;
use docket_core::source::Language;

use crate::plan::Plan;
use crate::redaction::Redaction;
use crate::stored::StoredLog;

/// The most that one version of a file, and all of them together, may add to a header.
const CARRIED_FILE_LIMIT: usize = 1 << 20;
const CARRIED_LIMIT: usize = 2 << 20;

/// The manifest of the newest finished log of `cmd` in the evidence folder, if its tree is neither of these.
pub fn last_other_tree(cmd: &str, now: &Manifest, like: Option<&Manifest>) -> Option<Manifest> {
    let entries = fs::read_dir(evidence::folder()).ok()?.flatten();
    let logs = entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "log"));
    let mut logs: Vec<(_, PathBuf)> =
        logs.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path()))).collect();
    logs.sort();
    let (path, header) =
        logs.iter().rev().filter(|(_, path)| path.is_file()).take(20).find_map(|(_, path)| {
            let header = File::open(path).and_then(log::read_header).ok()??;
            (header.exit.is_some() && shell::same_command(&header.cmd, cmd)).then_some((path, header))
        })?;
    let tree = header.record?.tree?.tree;
    if like.into_iter().chain([now]).any(|known| known.fingerprint.tree == tree) {
        return None;
    }
    Manifest::parse(&fs::read(evidence::manifest_path(path)).ok()?).ok()
}

/// Without this, a run could test what a build cache kept of another tree.
pub fn invalidate_build_caches(plan: &Plan, changes: &[Change]) {
    for Change { path, .. } in changes.iter().filter(|change| change.kind != ChangeKind::Deleted) {
        if let Err(error) = build_caches::invalidate(&plan.root.join(path)) {
            output::warn(format_args!("a build cache may not see that {path} changed: {}", error.kind()));
        }
    }
}

/// Both versions of each changed source file, masked, so that the log can be judged on any host.
pub fn carried_content(
    plan: &Plan,
    (like, earlier): (&StoredLog, &Manifest),
    now: &Manifest,
    changes: &[Change],
    redaction: &Redaction,
) -> BTreeMap<ObjectId, String> {
    let installations = Installations::in_tree(now);
    let paths = changes.iter().map(|change| &change.path).filter(|path| {
        let text = path.to_text();
        Language::is_code(&text) && role_of_path(&text) == Role::Source && !installations.hold(path)
    });
    let old: Vec<_> = paths.clone().filter_map(|path| Some((path, earlier.get(path)?.id))).collect();
    let (store, mut in_git) =
        (Store::in_folder(&evidence::folder()), git::read_blobs(&plan.root.path, old.clone()));
    let old = old.into_iter().filter_map(|(_, id)| {
        let carried_before = || like.record.contents.get(&id).map(|text| text.clone().into_bytes());
        Some((id, in_git.remove(&id).or_else(|| store.masked(id)).or_else(carried_before)?))
    });
    let new = paths.filter_map(|path| {
        let file = plan.root.join(path);
        let is_small =
            file.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() <= CARRIED_FILE_LIMIT as u64);
        Some((now.get(path)?.id, fs::read(is_small.then_some(file)?).ok()?))
    });
    let mut size = 0;
    let texts = new.chain(old).filter(|(_, bytes)| bytes.len() <= CARRIED_FILE_LIMIT && !bytes.contains(&0));
    let fitting = texts.take_while(|(_, bytes)| {
        size += bytes.len();
        size <= CARRIED_LIMIT
    });
    fitting.map(|(id, bytes)| (id, redaction.bytes(&bytes))).collect()
}
