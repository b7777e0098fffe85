//! Gathering what is known of the trees behind two logs. This reads the disk, so that the checks need not.

use std::path::Path;

use docket_cli::content::Store;
use docket_cli::evidence;
use docket_cli::tree::{Root, TreeFp};
use docket_core::classify::{Classifier, Role};
use docket_core::log::{Record, tree_changes};
use docket_core::manifest::{Change, ChangeKind, Manifest};
use docket_core::shell;
use docket_core::source::Language;

use super::{Contents, Patch, suspicious};
use crate::side::Side;

pub struct Trees {
    pub patch: Patch,
    pub classifier: Classifier,
    /// The text of the test files, if a rule for suspicious source needs it.
    pub test_files: Vec<String>,
    pub currency: Currency,
}

/// Whether the second log still describes the tree that it was captured in.
pub enum Currency {
    /// The gate is not running in that tree, nor in one with the same files.
    Elsewhere,
    Current,
    ChangedSince(Vec<Change>),
    /// Why the tree cannot be read now.
    Unreadable(String),
}

impl Trees {
    /// `None` unless both logs have manifests.
    pub fn between(first: &Side, second: &Side) -> Option<Self> {
        let (old, new) = (first.tree()?, second.tree()?);
        let changes = tree_changes(old, new);
        let here = std::env::current_dir().ok();
        let root = here.map(|here| Root::of_copy(Some(new.1), &here));
        let is_described_tree = root.as_ref().is_some_and(|root| was_captured_in(new.0, &root.path));
        let current = root.as_ref().filter(|root| is_described_tree || root.has_git).and_then(|root| {
            Some(TreeFp::find()?.list(root, Some(new.1), &[]).map(|listing| listing.manifest))
        });
        let folders = [first, second].into_iter().filter_map(|side| side.file.as_deref()?.parent());
        let contents = Contents {
            carried: vec![&new.0.contents, &old.0.contents],
            stores: folders.chain([&*evidence::folder()]).map(Store::in_folder).collect(),
            root: root.as_ref().map(|root| &*root.path),
            current: current.as_ref().and_then(|listing| listing.as_ref().ok()),
        };

        let words = shell::split(&first.reading.header()?.cmd).unwrap_or_default();
        let command: Vec<_> = words.iter().map(|word| String::from_utf8_lossy(word).into_owned()).collect();
        let folder = old.0.folder.as_ref().map(|folder| folder.to_text()).unwrap_or_default();
        let mut classifier = contents.classifier(old.1, &command, &folder);
        first.test_names().for_each(|name| classifier.note_test(name.as_str()));
        let patch_of = |changes: Vec<Change>, manifests: [&Manifest; 2]| {
            // Tracked data is never looked into, and can be large.
            let is_wanted = |Change { kind, path }: &&Change| {
                Language::of(&path.to_text()).is_some()
                    || *kind == ChangeKind::Added
                    || manifests[1].untracked.contains(path)
            };
            let paths = || changes.iter().filter(is_wanted).map(|change| &change.path);
            let texts = manifests.iter().flat_map(|manifest| contents.texts(manifest, paths())).collect();
            let mut patch = Patch::new(changes, manifests, &texts);
            patch.classify(&classifier);
            patch
        };
        let patch = patch_of(changes, [old.1, new.1]);

        let currency = match &current {
            Some(Err(error)) if is_described_tree => Currency::Unreadable(error.message().into()),
            // `--since` captures its passing run first, and in a copy. That log is current if the files here match it.
            Some(Ok(now)) if is_described_tree || second.is_older_than(first) => {
                let mut since = patch_of(changes_since_run(new, now), [new.1, now]);
                since.files.retain(|file| {
                    // A note or a report that was saved beside the code did not take part in the run.
                    match file.role {
                        Role::Prose | Role::Stray => false,
                        Role::Source => file.kind != ChangeKind::Added || Language::of(&file.name).is_some(),
                        _ => true,
                    }
                });
                if since.files.is_empty() {
                    Currency::Current
                } else if is_described_tree {
                    Currency::ChangedSince(since.changes())
                } else {
                    Currency::Elsewhere
                }
            }
            _ => Currency::Elsewhere,
        };
        let needs_tests = suspicious::needs_test_files(&patch);
        let test_files = if needs_tests { contents.test_files(new.1, &classifier) } else { Vec::new() };
        Some(Self { patch, classifier, test_files, currency })
    }
}

/// Whether a log was captured on this host, in the tree at `root`.
fn was_captured_in(record: &Record, root: &Path) -> bool {
    let recorded_root = match (&record.tree_dir, &record.folder) {
        (Some(folder), _) => Path::new(&record.cwd).join(folder).canonicalize().ok(),
        (None, Some(folder)) => record.cwd.strip_suffix(&*folder.to_text()).map(Into::into),
        (None, None) => Some(record.cwd.clone().into()),
    };
    recorded_root.as_deref() == Some(root)
        && record.host.as_bytes() == rustix::system::uname().nodename().to_bytes()
}

/// What has changed since a run ended. What the run wrote itself is left out.
fn changes_since_run((record, manifest): (&Record, &Manifest), now: &Manifest) -> Vec<Change> {
    let mut changes = tree_changes((record, manifest), (&Record::default(), now));
    changes.retain(|Change { path, .. }| {
        record.run_change(path).is_none()
            || record.run_results.get(path) != now.get(path).map(|blob| &blob.id)
    });
    changes
}
