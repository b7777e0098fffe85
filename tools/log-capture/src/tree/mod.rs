//! Recording the tree that a run started from, and what the run did to it.

mod earlier;
pub mod ignored;
mod leftovers;
mod packages;

use std::collections::BTreeSet;

use docket_cli::content::Store;
use docket_cli::tree::TreeFp;
use docket_cli::{Result, evidence, output};
use docket_core::classify::is_by_product;
use docket_core::log::Record;
use docket_core::manifest::{Change, ChangeKind, Manifest, TreePath};

use crate::plan::Plan;
use crate::redaction::Redaction;
pub use ignored::hash_file;
pub use leftovers::History;

/// The most that each list of files may add to a header, which readers hold in memory.
const LIST_BYTES: usize = 6 << 20;

pub struct Snapshot<'a> {
    plan: &'a Plan,
    tree_fp: &'a TreeFp,
    /// The tree as it is recorded.
    pub manifest: Manifest,
    /// The same with the leftovers in it, if there are any.
    on_disk: Option<Manifest>,
}

impl<'a> Snapshot<'a> {
    /// `None` if the tree goes unrecorded. Only a tree that was asked for by name is worth refusing to run for.
    pub fn take(
        plan: &'a Plan,
        cmd: &str,
        redaction: &Redaction,
        record: &mut Record,
    ) -> Result<Option<Self>> {
        let Some(tree_fp) = &plan.tree_fp else { return Ok(None) };
        match Self::take_with(tree_fp, plan, cmd, redaction) {
            Err(error) if plan.tree_dir.is_none() => {
                output::warn(format_args!("the tree is unrecorded: {}", error.message()));
                record.tree_error = Some(redaction.text(error.message()));
                Ok(None)
            }
            Err(error) => Err(error),
            Ok(snapshot) => {
                snapshot.follow_earlier_run(cmd, redaction, record);
                Ok(Some(snapshot))
            }
        }
    }

    /// Acts on what changed since the `--like` log, and since the last log of this command.
    fn follow_earlier_run(&self, cmd: &str, redaction: &Redaction, record: &mut Record) {
        let (plan, now) = (self.plan, &self.manifest);
        if let Some((like, earlier)) = plan.like.as_ref().zip(like_manifest(plan)) {
            let changes = earlier.changes_to(now);
            earlier::invalidate_build_caches(plan, &changes);
            record.contents = earlier::carried_content(plan, (like, earlier), now, &changes, redaction);
        }
        if let Some(last) = earlier::last_other_tree(cmd, now, like_manifest(plan)) {
            earlier::invalidate_build_caches(plan, &last.changes_to(now));
        }
    }

    fn take_with(tree_fp: &'a TreeFp, plan: &'a Plan, cmd: &str, redaction: &Redaction) -> Result<Self> {
        let like = like_manifest(plan);
        let listing = tree_fp.list(&plan.root, like, &[])?;
        output::explain(&listing.remarks);
        let is_evidence = evidence_test(plan);
        let lacking = listing.lacking_in_git(&plan.root).into_iter().filter(|path| !is_evidence(path));
        let store = Store::in_folder(&evidence::folder());
        if let Err(error) = store.keep(&plan.root.path, &listing.manifest, lacking, &|| redaction.masker()) {
            output::warn(format_args!("the content of uncommitted files is not kept: {}", error.kind()));
        }
        let now = listing.manifest;

        let mut omit: BTreeSet<&TreePath> = BTreeSet::new();
        let may_omit = |path: &&TreePath| {
            let is_tracked =
                plan.root.has_git && now.files.contains_key(path) && !now.untracked.contains(path);
            now.get(path).is_some() && !is_tracked && like.is_none_or(|like| like.get(path).is_none())
        };
        let candidates: Vec<_> = now.files.keys().chain(now.hidden.keys()).filter(may_omit).collect();
        if !candidates.is_empty() {
            omit.extend(History::read(cmd, plan.like.as_ref()).leftovers(&now));
            omit.extend(plan.like.iter().flat_map(|log| leftovers::shipped_lockfiles(log, &plan.root)));
            omit.extend(candidates.into_iter().filter(|path| is_evidence(path)));
        }
        let omit: Vec<_> = omit.into_iter().filter(may_omit).collect();
        let (mut manifest, on_disk) = if omit.is_empty() {
            (now, None)
        } else {
            let mut manifest = tree_fp.list(&plan.root, like, &omit)?.manifest;
            manifest.hidden.retain(|path, _| omit.binary_search(&path).is_err());
            (manifest, Some(now))
        };
        // A copy with no repository knows what was untracked only from the log that it came with.
        if let Some(like) = like.filter(|_| !plan.root.has_git) {
            manifest.untracked =
                like.untracked.iter().filter(|path| manifest.files.contains_key(path)).cloned().collect();
        }
        Ok(Self { plan, tree_fp, manifest, on_disk })
    }

    /// Looks at the tree again, and notes what was left out of it and what the run changed.
    pub fn record_changes(&self, record: &mut Record) {
        let after = match self.tree_fp.list(&self.plan.root, like_manifest(self.plan), &[]) {
            Ok(listing) => listing.manifest,
            Err(error) => {
                output::warn(format_args!("what the run changed is unrecorded: {}", error.message()));
                record.run_changes_partial = true;
                return;
            }
        };
        let is_evidence = evidence_test(self.plan);
        let is_recorded = |path: &TreePath| self.manifest.get(path).is_some();
        if let Some(on_disk) = &self.on_disk {
            let left_out = on_disk.files.iter().filter(|(path, _)| {
                !is_recorded(path) && !is_by_product(&path.to_text()) && !is_evidence(path)
            });
            let mut fits = budget();
            record.left_out = left_out
                .take_while(|(path, _)| fits(path))
                .map(|(path, blob)| (path.clone(), blob.id))
                .collect();
        }

        let mut changes = self.on_disk.as_ref().unwrap_or(&self.manifest).changes_to(&after);
        changes.retain(|change| !is_evidence(&change.path));
        // If the list must be cut, changes to the recorded tree matter most.
        changes.sort_by_key(|change| !is_recorded(&change.path));
        let mut fits = budget();
        for Change { kind, path } in changes {
            if !fits(&path) {
                record.run_changes_partial = true;
                break;
            }
            record.run_results.extend(after.get(&path).map(|blob| (path.clone(), blob.id)));
            // A leftover that is written again is still a leftover.
            let kind =
                if kind == ChangeKind::Modified && !is_recorded(&path) { ChangeKind::Added } else { kind };
            record.run_changes.push(Change { kind, path });
        }
        record.run_changes.sort_by(|left, right| left.path.cmp(&right.path));
    }
}

fn like_manifest(plan: &Plan) -> Option<&Manifest> {
    plan.like.as_ref()?.manifest.as_ref()
}

/// Tells the capture's own files: logs that no `.gitignore` hides, and whatever our output is redirected to.
fn evidence_test(plan: &Plan) -> impl Fn(&TreePath) -> bool {
    let root = &plan.root;
    let folder = evidence::folder().canonicalize().ok();
    let like: Vec<_> =
        plan.like.iter().flat_map(|log| log.files()).filter_map(|file| root.locate(&file)).collect();
    let is_our_output = evidence::redirection_test();
    move |path| {
        let file = root.join(path);
        like.contains(path)
            || (evidence::is_log_or_manifest(&file) && file.parent() == folder.as_deref())
            || is_our_output(&file)
    }
}

/// Says of each path in turn whether its line still fits in the list.
fn budget() -> impl FnMut(&TreePath) -> bool {
    const REST_OF_LINE: usize = 80;
    let mut spent = 0;
    move |path| {
        spent += path.to_string().len() + REST_OF_LINE;
        spent <= LIST_BYTES
    }
}
