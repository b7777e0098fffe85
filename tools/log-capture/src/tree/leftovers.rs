//! Telling what captured runs left behind from what people wrote.

use std::collections::HashMap;
use std::fs::{self, File};

use docket_cli::evidence;
use docket_cli::tree::Root;
use docket_core::classify::{Installations, is_by_product, is_code_or_configuration};
use docket_core::log::{self, Record};
use docket_core::manifest::{ChangeKind, Manifest, ObjectId, TreePath};
use docket_core::shell;

use super::ignored;
use crate::stored::StoredLog;

/// Every content that a captured run gave to a file, according to the logs at hand.
#[derive(Default)]
pub struct History(HashMap<(TreePath, ObjectId), Origin>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Rewritten,
    MadeByOtherCommand,
    MadeByThisCommand,
}

impl History {
    /// Reads the headers in the evidence folder. A log that cannot be read only means that less is left out.
    pub fn read(cmd: &str, like: Option<&StoredLog>) -> Self {
        let mut history = Self::default();
        let paths =
            fs::read_dir(evidence::folder()).into_iter().flatten().flatten().map(|entry| entry.path());
        let logs = paths.filter(|path| path.extension().is_some_and(|it| it == "log") && path.is_file());
        for header in logs.filter_map(|path| File::open(path).and_then(log::read_header).ok()?) {
            history.add(header.record.unwrap_or_default(), shell::same_command(&header.cmd, cmd));
        }
        if let Some(log) = like {
            history.add(log.record.clone(), true);
        }
        history
    }

    fn add(&mut self, mut record: Record, is_this_command: bool) {
        let made = if is_this_command { Origin::MadeByThisCommand } else { Origin::MadeByOtherCommand };
        let written = record.run_changes.into_iter().filter_map(|change| {
            let id = record.run_results.remove(&change.path)?;
            Some(((change.path, id), if change.kind == ChangeKind::Added { made } else { Origin::Rewritten }))
        });
        for (file, origin) in record.left_out.into_iter().map(|file| (file, made)).chain(written) {
            let known = self.0.entry(file).or_insert(origin);
            *known = origin.max(*known);
        }
    }

    /// Whether a captured run wrote this very content there.
    pub fn wrote(&self, path: &TreePath, id: ObjectId) -> bool {
        self.0.contains_key(&(path.clone(), id))
    }

    /// The files of `now` that a run made and nobody has changed since.
    ///
    /// Code that another command made is no leftover: that command may have applied a patch, or generated
    /// sources that a replay needs.
    pub fn leftovers<'a>(&self, now: &'a Manifest) -> Vec<&'a TreePath> {
        let installations = Installations::in_tree(now);
        let is_leftover = |path: &TreePath, id| match self.0.get(&(path.clone(), id)) {
            Some(Origin::MadeByThisCommand) => true,
            Some(Origin::MadeByOtherCommand) => {
                !is_code_or_configuration(&path.to_text())
                    || is_by_product(&path.to_text())
                    || installations.hold(path)
            }
            Some(Origin::Rewritten) | None => false,
        };
        let files = now.files.iter().chain(&now.hidden);
        files.filter(|(path, blob)| is_leftover(path, blob.id)).map(|(path, _)| path).collect()
    }
}

/// The lockfiles that came with `log` from outside its tree, and are still as it recorded them.
pub fn shipped_lockfiles<'a>(log: &'a StoredLog, root: &Root) -> impl Iterator<Item = &'a TreePath> {
    let is_outside = |path| log.manifest.as_ref().is_some_and(|manifest| manifest.get(path).is_none());
    let locks = log.record.locks.iter().filter(move |(path, _)| is_outside(*path));
    locks
        .filter(|(path, hash)| ignored::hash_file(&root.join(path)).ok() == Some(**hash))
        .map(|(path, _)| path)
}
